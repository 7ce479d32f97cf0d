//! The `[figure.NAME]` sections of a config.

use super::keys::{self, Heading};
use super::raw::{RawValue, Section, Setting};
use super::tables::{Definition, read_labels};
use super::{ExperimentPlan, like};
use crate::error::{Error, Result};
use crate::figure::{
    Colours, Constant, Expressions, FOLDER, Figure, Guide, KeyReader, Lines, Log, Mark, Notes,
    Range, Reach,
};
use crate::query::SqlSource;
use crate::results::{ChartFormat, ChartSize, FontSize};
use crate::table::Labels;

pub const HEADING: &str = "figure";
/// Each guide is evaluated at hundreds of points, in every panel.
const MAX_GUIDES: usize = 50;

pub fn read(top: &Section, experiments: &[ExperimentPlan]) -> Result<Vec<Figure>> {
    let mut earlier: Vec<(&str, Section)> = Vec::new();
    let mut figures: Vec<Figure> = Vec::new();
    for mut definition in
        Definition::all(top, HEADING, &Heading::Figure.keys(), FOLDER, experiments)?
    {
        let mut like = definition.expression(keys::LIKE)?;
        let wanted = like.as_ref().map(|like| like.text.trim().to_lowercase());
        let explicit = definition.section.clone();
        // Anything else is the name of a built-in chart.
        if let Some(model) =
            figures.iter().find(|figure| Some(figure.name.to_lowercase()) == wanted)
        {
            like.clone_from(&model.like);
            definition.section =
                like::resolve(HEADING, &definition.section, &earlier, &Heading::Figure.keys())?;
        }
        definition.section.0.retain(|setting| &*setting.key != keys::LIKE.name);
        definition.condition()?;
        let mut figure = Figure::read(definition.name, &definition.location, &definition)?;
        figure.like = like;
        figure.inherits_labels = figure.labels.is_some() && explicit.get(keys::LABELS).is_none();
        figure.inherits_colours = figure.colours.is_some() && explicit.get("colours").is_none();
        check_source(&figure, &definition)?;
        figures.push(figure);
        earlier.push((definition.name, definition.section));
    }
    Ok(figures)
}

/// A figure's rows must come from exactly one of `like`, `from` and `sql`.
fn check_source(figure: &Figure, definition: &Definition) -> Result<()> {
    let [from, sql] = [keys::FROM, keys::SQL].map(|key| definition.section.get(key));
    match (&figure.like, from, sql) {
        (Some(like), Some(rows), _) | (Some(like), _, Some(rows))
            if like.text.contains(['/', '_']) =>
        {
            Err(rows.error("a built-in chart has its own rows; remove this, or `like`"))
        }
        (None, Some(from), Some(_)) => {
            Err(from.error("`sql` gives the rows; remove one of the two"))
        }
        (None, _, None) if Expressions::all(&figure.from).is_empty() => Err(Error::at(
            &definition.location,
            "it names no table to read; add a line such as from = \"pendant/starts\", or like = \"pendant/expanded\"",
        )),
        _ => Ok(()),
    }
}

/// A key's type decides how it is read.
macro_rules! readers {
    ($($kind:ty = $read:expr;)+) => {
        $(impl KeyReader<$kind> for Definition<'_> {
            fn read(&self, key: &str) -> Result<Option<$kind>> {
                let read: fn(&Definition, &Setting) -> Result<$kind> = $read;
                self.section.read(key, |setting| read(self, setting))
            }
        })+
    };
}

readers! {
    bool = |_, setting| setting.boolean();
    u16 = |_, setting| setting.number(2, 1_000);
    String = |_, setting| setting.string();
    Lines = |_, setting| lines(setting);
    SqlSource = |definition, setting| definition.sql_source(setting);
    Expressions = |definition, setting| read_items(setting, |item| definition.sql_source(item)).map(Expressions);
    Mark = |_, setting| setting.named();
    Log = |_, setting| setting.named();
    Range = |_, setting| range(setting);
    Reach = |_, setting| read_items(setting, |item| item.parse(str::parse)).map(Reach);
    Vec<Guide> = |definition, setting| guides(definition, setting);
    Labels = |_, setting| read_labels(setting);
    Notes = |_, setting| notes(setting);
    Colours = |_, setting| colours(setting);
    ChartSize = |_, setting| setting.parse(str::parse);
    FontSize = |_, setting| font_size(setting);
    Vec<ChartFormat> = |_, setting| setting.names();
}

fn read_items<T>(setting: &Setting, read: impl Fn(&Setting) -> Result<T>) -> Result<Vec<T>> {
    setting.items().iter().map(read).collect()
}

fn lines(setting: &Setting) -> Result<Lines> {
    read_items(setting, Setting::string)
}

pub fn font_size(setting: &Setting) -> Result<FontSize> {
    setting.parse(|text| text.to_owned().try_into())
}

fn range(setting: &Setting) -> Result<Range> {
    let ends = match setting.items() {
        [low, high] => [low.text()?, high.text()?],
        [both] => both.text()?.split_once("..").unwrap_or_default().into(),
        _ => ["", ""],
    };
    match ends.map(str::parse::<Constant>) {
        [Ok(low), Ok(high)] => [low, high].try_into().map_err(|cause| setting.error(cause)),
        _ => Err(setting.error(Range::ADVICE)),
    }
}

fn notes(setting: &Setting) -> Result<Notes> {
    match (&setting.value, setting.boolean()) {
        (RawValue::Text(_), Ok(are_shown)) => Ok(Notes::Automatic(are_shown)),
        _ => lines(setting).map(Notes::Custom),
    }
}

fn guides(definition: &Definition, setting: &Setting) -> Result<Vec<Guide>> {
    if setting.items().len() > MAX_GUIDES {
        return Err(setting.error(format!("a figure has at most {MAX_GUIDES} guides; remove some")));
    }
    read_items(setting, |item| guide(definition, item))
}

fn guide(definition: &Definition, setting: &Setting) -> Result<Guide> {
    const EXAMPLE: &str = "guides = [{ y = \"pow(2, x)\", label = \"doubling\" }, { x = 7 }]";
    let keys =
        setting.table(format!("each guide goes in curly brackets; write them like {EXAMPLE}"))?;
    keys.deny_unknown_keys(&["x", "y", "label"], |_| None)?;
    if keys.get("x").is_some() == keys.get("y").is_some() {
        return Err(
            setting.error(format!("a guide has either `x` or `y`; write them like {EXAMPLE}"))
        );
    }
    Ok(Guide {
        x: keys.read("x", |x| x.parse(str::parse))?,
        y: keys.read("y", |y| definition.sql_source(y))?,
        label: keys.read("label", Setting::string)?,
    })
}

fn colours(setting: &Setting) -> Result<Colours> {
    let colours = setting.table("write these like colours = { bfs = \"#0072b2\" }")?;
    colours.0.iter().try_for_each(|colour| colour.parse(Colours::parse).map(drop))?;
    read_labels(setting).map(Colours)
}
