//! The `[figure.NAME]` sections of a config.

use super::keys::{
    Heading, {self},
};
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
/// Each is worked out at hundreds of points, in every panel.
const MAX_GUIDES: usize = 50;

pub fn read(top: &Section, experiments: &[ExperimentPlan]) -> Result<Vec<Figure>> {
    let mut earlier: Vec<(&str, Section)> = Vec::new();
    let mut figures: Vec<Figure> = Vec::new();
    for mut defined in Definition::all(top, HEADING, &Heading::Figure.keys(), FOLDER, experiments)?
    {
        let mut like = defined.expression(keys::LIKE)?;
        let wanted = like.as_ref().map(|like| like.text.trim().to_lowercase());
        let typed = defined.section.clone();
        // Anything else is the name of a built-in chart.
        if let Some(model) =
            figures.iter().find(|figure| Some(figure.name.to_lowercase()) == wanted)
        {
            like.clone_from(&model.like);
            defined.section =
                like::resolve(HEADING, &defined.section, &earlier, &Heading::Figure.keys())?;
        }
        defined.section.0.retain(|raw| &*raw.key != keys::LIKE.name);
        defined.condition()?;
        let mut figure = Figure::read(defined.name, &defined.location, &defined)?;
        figure.like = like;
        figure.inherits_labels = figure.labels.is_some() && typed.get(keys::LABELS).is_none();
        figure.inherits_colours = figure.colours.is_some() && typed.get("colours").is_none();
        check_source(&figure, &defined)?;
        figures.push(figure);
        earlier.push((defined.name, defined.section));
    }
    Ok(figures)
}

/// Its rows come from just one of `like`, `from` and `sql`.
fn check_source(figure: &Figure, defined: &Definition) -> Result<()> {
    let [from, sql] = [keys::FROM, keys::SQL].map(|key| defined.section.get(key));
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
            &defined.location,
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
                self.section.read(key, |raw| read(self, raw))
            }
        })+
    };
}

readers! {
    bool = |_, raw| raw.boolean();
    u16 = |_, raw| raw.number(2, 1_000);
    String = |_, raw| raw.string();
    Lines = |_, raw| lines(raw);
    SqlSource = |figure, raw| figure.sql_source(raw);
    Expressions = |figure, raw| read_items(raw, |item| figure.sql_source(item)).map(Expressions);
    Mark = |_, raw| raw.named();
    Log = |_, raw| raw.named();
    Range = |_, raw| range(raw);
    Reach = |_, raw| read_items(raw, |item| item.parse(str::parse)).map(Reach);
    Vec<Guide> = |figure, raw| guides(figure, raw);
    Labels = |_, raw| read_labels(raw);
    Notes = |_, raw| notes(raw);
    Colours = |_, raw| colours(raw);
    ChartSize = |_, raw| raw.parse(str::parse);
    FontSize = |_, raw| font_size(raw);
    Vec<ChartFormat> = |_, raw| raw.names();
}

fn read_items<T>(raw: &Setting, read: impl Fn(&Setting) -> Result<T>) -> Result<Vec<T>> {
    raw.items().iter().map(read).collect()
}

fn lines(raw: &Setting) -> Result<Lines> {
    read_items(raw, Setting::string)
}

pub fn font_size(raw: &Setting) -> Result<FontSize> {
    raw.parse(|text| text.to_owned().try_into())
}

fn range(raw: &Setting) -> Result<Range> {
    let ends = match raw.items() {
        [low, high] => [low.text()?, high.text()?],
        [both] => both.text()?.split_once("..").unwrap_or_default().into(),
        _ => ["", ""],
    };
    match ends.map(str::parse::<Constant>) {
        [Ok(low), Ok(high)] => [low, high].try_into().map_err(|cause| raw.error(cause)),
        _ => Err(raw.error(Range::ADVICE)),
    }
}

fn notes(raw: &Setting) -> Result<Notes> {
    match (&raw.value, raw.boolean()) {
        (RawValue::Text(_), Ok(are_shown)) => Ok(Notes::Automatic(are_shown)),
        _ => lines(raw).map(Notes::Custom),
    }
}

fn guides(figure: &Definition, raw: &Setting) -> Result<Vec<Guide>> {
    if raw.items().len() > MAX_GUIDES {
        return Err(raw.error(format!("a figure has at most {MAX_GUIDES} guides; remove some")));
    }
    read_items(raw, |item| guide(figure, item))
}

fn guide(figure: &Definition, raw: &Setting) -> Result<Guide> {
    const EXAMPLE: &str = "guides = [{ y = \"pow(2, x)\", label = \"doubling\" }, { x = 7 }]";
    let keys =
        raw.table(format!("each guide goes in curly brackets; write them like {EXAMPLE}"))?;
    keys.deny_unknown_keys(&["x", "y", "label"], |_| None)?;
    if keys.get("x").is_some() == keys.get("y").is_some() {
        return Err(raw.error(format!("a guide has either `x` or `y`; write them like {EXAMPLE}")));
    }
    Ok(Guide {
        x: keys.read("x", |x| x.parse(str::parse))?,
        y: keys.read("y", |y| figure.sql_source(y))?,
        label: keys.read("label", Setting::string)?,
    })
}

fn colours(raw: &Setting) -> Result<Colours> {
    let colours = raw.table("write these like colours = { bfs = \"#0072b2\" }")?;
    colours.0.iter().try_for_each(|colour| colour.parse(Colours::parse).map(drop))?;
    read_labels(raw).map(Colours)
}
