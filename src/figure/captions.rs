//! A chart's title, axis labels, series names and notes: the user's, or else generated from the
//! columns' meanings.

use super::chart::{Chart, Note, NoteTopic, Point};
use super::geometry;
use super::key_types::Notes;
use super::keys::Figure;
use super::summary::{AXES, PointSummary};
use super::terms::{BIN_START, Role, key_count};
use crate::query::{Column, Value, infinity_sign, with_unit, without_unit};
use crate::table::{INFINITY_NOTE, Labels};
use crate::text::format::{capitalize, uncapitalize, with_thousands_separators};
use crate::text::parse::{excerpt, format_choices};

/// For a tidy figure, not counting the note that explains ∞.
const MAX_FOOTNOTES: usize = 3;

impl Figure {
    /// A warning, if some of its text looks like LaTeX.
    pub(super) fn latex_warning(&self) -> Option<String> {
        let labels = self.labels.iter().flat_map(|it| it.names().filter_map(|name| it.get(name)));
        let guides = self.guides.iter().flatten().map(|guide| &guide.label);
        let headings = [&self.title, &self.subtitle, &self.x_label, &self.y_label];
        let mut words = headings.into_iter().chain(guides).flatten().map(|it| &**it).chain(labels);
        let warning = "its words are plain text, so LaTeX such as $x$ is drawn as it is; type letters \
             such as θ themselves";
        words.any(|text| text.matches('$').count() > 1).then(|| warning.into())
    }
}

impl PointSummary<'_> {
    pub fn scale_label(&self, role: Role, is_log: bool) -> String {
        match self.meaning(role) {
            default if is_log && self.figure.has_default_headings() && !default.is_empty() => {
                format!("{default} (log scale)")
            }
            default => default,
        }
    }

    pub fn axis_label(&self, axis: usize) -> String {
        let given = [&self.figure.x_label, &self.figure.y_label][axis].clone();
        given.unwrap_or_else(|| self.scale_label(AXES[axis], self.figure.log_axes()[axis]))
    }

    /// The title, and the subtitle.
    pub fn headings(&self) -> [String; 2] {
        let Figure { title, subtitle, .. } = self.figure;
        let [x, y, colour] = [Role::X, Role::Y, Role::Colour]
            .map(|role| uncapitalize(without_unit(&self.meaning(role))));
        let default = match &*colour {
            _ if !self.figure.has_default_headings() => String::new(),
            "" if self.form.has_height() => format!("{y} by {x}"),
            "" => format!("{y} against {x}"),
            _ => format!("{colour} by {x} and {y}"),
        };
        let title = title.clone().unwrap_or_else(|| capitalize(default.trim()));
        [title, subtitle.clone().unwrap_or_default()]
    }

    /// Replaces a chart's notes with the figure's custom ones, or else appends the generated ones.
    pub fn add_notes(&self, chart: &mut Chart) {
        let figure = self.figure;
        let lines = |lines: &[String]| {
            lines.iter().map(|it| NoteTopic::Numbers.note(it)).collect::<Vec<_>>()
        };
        let omissions = self.omission_warnings().into_iter().map(|it| capitalize(&it) + ".");
        let infinity = chart.points().any(Point::has_infinity).then_some(INFINITY_NOTE[0]);
        let default = [
            infinity.map(|text| NoteTopic::Numbers.note(text)).into_iter().collect(),
            self.band_note().into_iter().collect(),
            lines(figure.remarks.as_deref().unwrap_or_default()),
            lines(&omissions.collect::<Vec<_>>()),
        ];
        match &figure.notes {
            Some(Notes::Custom(custom)) => chart.notes = lines(custom),
            Some(Notes::Automatic(false)) => chart.notes.clear(),
            Some(Notes::Automatic(true)) | None => chart.notes.extend(default.concat()),
        }
        chart.notes.retain(|note| !note.text.trim().is_empty());
        chart.footnotes = match &figure.notes {
            None if !figure.has_default_headings() => 0,
            None | Some(Notes::Automatic(_)) if figure.tidy == Some(true) => {
                chart.notes.len().min(MAX_FOOTNOTES + usize::from(infinity.is_some()))
            }
            _ => chart.notes.len(),
        };
    }

    fn band_note(&self) -> Option<Note> {
        let [low, high] = [Role::Low, Role::High].map(|role| uncapitalize(&self.meaning(role)));
        (!low.is_empty())
            .then(|| NoteTopic::Bands.note(geometry::of(self.mark).band_note(&low, &high)))
    }

    pub fn category_name(&self, value: &Value) -> String {
        let formatted = value.to_string();
        let is_number = value.number().is_some();
        match self.figure.label_for(&formatted) {
            // A number's label may be meant for a series.
            Some(label)
                if !is_number || self.series.index_of(std::slice::from_ref(value)).is_none() =>
            {
                label.to_owned()
            }
            _ if let Some(sign) = value.number().and_then(infinity_sign) => sign.into(),
            _ if is_number => formatted.replace('-', "−"),
            _ => formatted,
        }
    }

    pub fn panel_name(&self, values: &[Value]) -> String {
        let [name, _] = self.group_names(&self.table.columns, values);
        name
    }

    /// The full label, and the short one for use under the legend's title.
    pub fn series_names(&self, values: &[Value]) -> [String; 2] {
        let [full, short] = self.group_names(self.series_columns(), values);
        if self.series.len() > 1 { [full, short] } else { [full.clone(), full] }
    }

    /// The headings that the names of several series would otherwise repeat.
    pub fn legend_title(&self) -> String {
        let all = self.series.in_order();
        let headings = self.series_columns().iter().enumerate().filter_map(|(index, column)| {
            all.iter().find_map(|values| self.value_name(column, &values[index]).0)
        });
        let title = headings.filter(|_| all.len() > 1).collect::<Vec<_>>().join(", ");
        if title.is_empty() { title } else { title + ":" }
    }

    pub fn series_columns(&self) -> &[Column] {
        let count = key_count(self.table);
        &self.table.columns[self.table.key_columns.min(count)..count]
    }

    /// The name of a panel or series, with its columns' headings and without.
    fn group_names(&self, columns: &[Column], values: &[Value]) -> [String; 2] {
        [true, false].map(|has_headings| {
            let part = |(column, value): (&Column, _)| match self.value_name(column, value) {
                (Some(heading), name) if has_headings => {
                    let colon = if heading.ends_with(BIN_START) { "" } else { ":" };
                    format!("{heading}{colon} {name}")
                }
                (_, name) => name,
            };
            let parts = columns.iter().zip(values).map(part).filter(|part| !part.is_empty());
            parts.collect::<Vec<_>>().join(", ")
        })
    }

    /// A value's column heading, unless the value is self-explanatory, and its name.
    fn value_name<'c>(&self, column: &'c Column, value: &Value) -> (Option<&'c str>, String) {
        let formatted = value.to_string();
        let heading = Some(column.meaning.as_deref().unwrap_or(&column.name))
            .filter(|heading| !heading.is_empty() && column.name != "experiment");
        let is_renamed = self.figure.label_for(&column.name).is_some();
        let is_word =
            formatted.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*formatted);
        match value {
            _ if let Some(label) = self.figure.label_for(&formatted) => (None, label.to_owned()),
            _ if !is_renamed && let Some(name) = with_unit(&column.name, value) => (None, name),
            _ if let Some(sign) = value.number().and_then(infinity_sign) => (heading, sign.into()),
            _ if is_word || heading.is_none() => (None, formatted),
            Value::Empty => (heading, "none".into()),
            Value::Integer(number) => (heading, with_thousands_separators(number)),
            _ => (heading, formatted),
        }
    }

    /// Warnings for the keys of `labels` and `colours` that match nothing in the chart.
    pub fn unused_name_warnings(&self) -> Vec<String> {
        let (figure, columns) = (self.figure, &self.table.columns);
        let categories = [&self.panels, &self.series, &self.point_labels]
            .into_iter()
            .chain(self.categories.iter().flatten());
        let constants = self.points.constants.iter().map(|(_, value)| value.clone());
        let values = categories.flat_map(|it| it.in_order().concat()).chain(constants);
        let mut known: Vec<_> = values.map(|it| it.to_string()).collect();
        known.extend(columns.iter().map(|column| column.name.clone()));
        known.extend(figure.zero.iter().flatten().cloned());
        let is_used = |key: &str| {
            let label = figure.label_for(key).unwrap_or(key);
            known.iter().any(|name| name == key)
                || columns.iter().any(|column| column.meaning.as_deref() == Some(label))
        };
        let names: Vec<_> = known.iter().take(500).map(String::as_str).collect();
        let user_labels = figure.labels.iter().filter(|_| !figure.inherits_labels);
        let labels = user_labels.flat_map(Labels::names).filter(|key| !is_used(key));
        let mut warnings: Vec<_> = labels.map(|key| Labels::unused_warning(key, &names)).collect();
        // A built-in chart has colours for values that may not occur.
        if let (Some(colours), None, false) =
            (&figure.colours, &figure.like, figure.inherits_colours)
        {
            warnings.extend(colours.0.names().filter(|key| !is_used(key)).map(|key| {
                format!(
                    "in `colours`, `{}` names no value; {}",
                    excerpt(key),
                    format_choices(key, &names)
                )
            }));
        }
        warnings
    }
}
