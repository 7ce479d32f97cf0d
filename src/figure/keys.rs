//! A figure's keys, each declared once. Its line here is all that a config, the manifest, `like`
//! and the built-in charts need.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key_types::{Colours, Expressions, Guide, Lines, Log, Notes, Range, Reach};
use super::marks::{self, Mark};
use crate::error::{Error, Result};
use crate::query::{Question, SqlSource};
use crate::results::{ChartFormat, ChartSize, DefinitionRecord, FontSize, OutputSettings};
use crate::table::Labels;

/// The folder of user-defined figures.
pub const FOLDER: &str = "figures";

/// Reads the keys whose values have this type.
pub trait KeyReader<T> {
    fn read(&self, key: &str) -> Result<Option<T>>;
}

impl<T: DeserializeOwned> KeyReader<T> for DefinitionRecord {
    fn read(&self, key: &str) -> Result<Option<T>> {
        self.setting(key)
    }
}

/// `where` is a keyword of Rust's, so its field is `r#where`.
fn key_of(field: &'static str) -> &'static str {
    field.trim_start_matches("r#")
}

macro_rules! keys {
    ($($(#[$doc:meta])* $key:ident: $kind:ty,)+) => {
        /// A field is `None` if its key is not set. Each has a builder method of the same name.
        #[derive(Clone, Default, Serialize)]
        pub struct Figure {
            #[serde(skip)]
            pub name: String,
            /// Where it is defined, as the prefix of its errors.
            #[serde(skip)]
            pub location: String,
            /// Generated labels, which rank below `labels`.
            #[serde(skip)]
            default_labels: Vec<Labels>,
            /// Whether `labels` came from an earlier figure through `like`. If so, unused ones
            /// cause no warning.
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            pub inherits_labels: bool,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            pub inherits_colours: bool,
            $($(#[$doc])* pub $key: Option<$kind>,)+
        }

        impl Figure {
            pub fn keys() -> Vec<&'static str> {
                vec![$(key_of(stringify!($key))),+]
            }

            pub fn read<R>(name: &str, location: &str, reader: &R) -> Result<Self>
            where
                $(R: KeyReader<$kind>,)+
            {
                let mut figure = Self { name: name.into(), location: location.into(), ..Self::default() };
                $(figure.$key = KeyReader::<$kind>::read(reader, key_of(stringify!($key)))?;)+
                Ok(figure)
            }

            /// Moves from `model` each key that is unset here and that `is_wanted` accepts.
            fn fill(&mut self, model: &mut Self, is_wanted: impl Fn(&str) -> bool) {
                $(if self.$key.is_none() && is_wanted(key_of(stringify!($key))) {
                    self.$key = model.$key.take();
                })+
            }

            $(#[allow(dead_code, reason = "the built-in charts do not give every key")]
            pub fn $key(mut self, value: impl Into<$kind>) -> Self {
                self.$key = Some(value.into());
                self
            })+
        }
    };
}

keys! {
    /// The path of the built-in chart that it starts from.
    like: SqlSource,
    from: Expressions,
    sql: SqlSource,
    r#where: Expressions,

    mark: Mark,
    x: SqlSource,
    y: Expressions,
    colour: SqlSource,
    band: Expressions,
    weight: SqlSource,
    text: SqlSource,
    hollow: SqlSource,
    beneath: SqlSource,
    by: Expressions,
    series: Expressions,
    panel: Expressions,
    sort: SqlSource,
    bins: u16,
    stack: bool,
    share: bool,

    log: Log,
    x_range: Range,
    y_range: Range,
    x_reach: Reach,
    y_reach: Reach,
    colour_reach: Reach,
    own_scales: bool,
    diagonal: bool,
    guides: Vec<Guide>,
    trend: bool,

    title: String,
    subtitle: String,
    x_label: String,
    y_label: String,
    labels: Labels,
    zero: Lines,
    notes: Notes,
    remarks: Lines,

    colours: Colours,
    grey: bool,
    size: ChartSize,
    font_size: FontSize,
    outlines: bool,
    tidy: bool,
    formats: Vec<ChartFormat>,
}

/// The keys that a figure inherits from a built-in chart even if it sets `x`, `y` or `colour`.
const STRUCTURAL_KEYS: [&str; 13] = [
    "sql", "mark", "x", "y", "colour", "band", "by", "series", "panel", "log", "subtitle", "tidy",
    "x_label",
];

impl Figure {
    pub fn from_record(record: &DefinitionRecord) -> Result<Self> {
        Ok(Self {
            inherits_labels: record.setting("inherits_labels")?.unwrap_or(false),
            inherits_colours: record.setting("inherits_colours")?.unwrap_or(false),
            ..Self::read(&record.name, &format!("figure.{}", record.name), record)?
        })
    }

    /// Fills in this figure's unset keys from a built-in chart.
    pub fn with_defaults_from(mut self, mut model: Self) -> Self {
        let overrides_points = self.x.is_some() || self.y.is_some() || self.colour.is_some();
        let (overrides_x, has_headings) = (self.x.is_some(), self.has_default_headings());
        let has_log_y = self.log_axes()[1];
        let (mark, [log_x, log_y]) = (self.mark.or(model.mark), model.log_axes());
        self.default_labels.extend(model.labels.take());
        self.fill(&mut model, |key| match key {
            _ if mark.is_some_and(|mark| marks::rejects(mark, key)) => false,
            "title" | "subtitle" if !has_headings => false,
            "x_label" if overrides_x => false,
            "stack" if has_log_y => false,
            // These put 0 on a logarithmic axis.
            "x_reach" if log_x => true,
            "y_reach" if log_y => true,
            _ => !overrides_points || STRUCTURAL_KEYS.contains(&key),
        });
        self
    }

    /// Fills in unset keys from `[output]`.
    pub fn with_output_defaults(mut self, output: &OutputSettings) -> Self {
        self.size = self.size.or(output.size);
        self.grey = self.grey.or(output.grey);
        self.font_size = self.font_size.or(output.font_size);
        self.outlines = self.outlines.or(output.outlines);
        self.formats.get_or_insert_with(|| output.charts.clone());
        self
    }

    pub(super) fn with_default_labels(mut self, labels: &Labels) -> Self {
        self.default_labels.push(labels.clone());
        self
    }

    pub(super) fn all_labels(&self) -> impl Iterator<Item = &Labels> {
        self.labels.iter().chain(&self.default_labels)
    }

    pub(super) fn label_for(&self, name: &str) -> Option<&str> {
        self.all_labels().find_map(|labels| labels.get(name))
    }

    /// A value's position among the labels. Unlabelled values sort last.
    pub(super) fn label_rank(&self, name: &str) -> usize {
        if self.label_for(name).is_none() {
            return usize::MAX;
        }
        self.all_labels().flat_map(Labels::names).position(|key| key == name).unwrap_or_default()
    }

    /// False at print sizes, since a paper has captions instead.
    pub(super) fn has_default_headings(&self) -> bool {
        !self.size.is_some_and(|size| size.is_print_size())
    }

    /// The names of all the tables that it reads, and of any built-in chart that it is like.
    pub fn sources(&self) -> Vec<String> {
        let from = Expressions::all(&self.from).iter().chain(&self.like).cloned().collect();
        let Self { x, colour, weight, text, hollow, beneath, sort, .. } = self;
        let single = [x, colour, weight, text, hollow, beneath, sort].into_iter().flatten();
        let lists = [&self.r#where, &self.y, &self.band, &self.by, &self.series, &self.panel];
        let show = single.chain(lists.into_iter().flat_map(Expressions::all)).cloned().collect();
        Question { from, show, sql: self.sql.clone(), ..Question::default() }.sources()
    }

    /// Whether `x` is logarithmic, and whether `y` is.
    pub(super) fn log_axes(&self) -> [bool; 2] {
        [Log::X, Log::Y].map(|axis| self.log.is_some_and(|log| log == axis || log == Log::Both))
    }

    pub(super) fn has_binned_y(&self) -> bool {
        let mut ys = Expressions::all(&self.y).iter().filter_map(|y| y.tokens().ok());
        ys.any(|tokens| tokens.windows(2).any(|pair| pair[0].is("bin") && pair[1].is("(")))
    }

    pub(super) fn ranges(&self) -> [Option<[f64; 2]>; 2] {
        [self.x_range, self.y_range].map(|range| range.map(Range::ends))
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::at(&self.location, message)
    }
}
