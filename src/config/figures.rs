//! The `[figure.NAME]` sections of a config.

use super::ExperimentPlan;
use super::like::{self, LIKE};
use super::raw::{Raw, Section, Value};
use super::tables::Defined;
use crate::failure::{Failure, Result};
use crate::figure::{FOLDER, Figure, Notes, Range};

pub const HEADING: &str = "figure";
pub const KEYS: [&str; 24] = [
    "from", "where", "x", "y", "colour", "band", "by", "series", "panel", "mark", "log", "x_range",
    "y_range", "diagonal", "title", "subtitle", "x_label", "y_label", "labels", "notes", "size",
    "grey", "formats", LIKE,
];

pub fn read(top: &Section, experiments: &[ExperimentPlan]) -> Result<Vec<Figure>> {
    let mut earlier: Vec<(&str, Section)> = Vec::new();
    let mut figures: Vec<Figure> = Vec::new();
    for mut defined in Defined::all(top, HEADING, &KEYS, FOLDER, experiments)? {
        let mut like = defined.expression(LIKE)?;
        let wanted = like.as_ref().map(|like| like.text.trim().to_lowercase());
        // Anything else is the name of a built-in chart.
        if let Some(model) =
            figures.iter().find(|figure| Some(figure.name.to_lowercase()) == wanted)
        {
            like.clone_from(&model.like);
            defined.section = like::resolve(HEADING, &defined.section, &earlier, &KEYS)?;
        }
        defined.section.0.retain(|raw| &*raw.key != LIKE);
        let figure = Figure { like, ..figure(&defined)? };
        match (&figure.like, defined.section.get("from")) {
            (Some(like), Some(from)) if like.text.contains(['/', '_']) => {
                return Err(from.fail("a built-in chart has its own rows; remove this, or `like`"));
            }
            (None, _) if figure.from.as_ref().is_none_or(Vec::is_empty) => {
                let fix =
                    "add a line such as from = \"pendant/starts\", or like = \"pendant/expanded\"";
                return Err(Failure::at(
                    defined.place,
                    format!("it names no table to read; {fix}"),
                ));
            }
            _ => figures.push(figure),
        }
        earlier.push((defined.name, defined.section));
    }
    Ok(figures)
}

fn figure(defined: &Defined) -> Result<Figure> {
    let section = &defined.section;
    Ok(Figure {
        name: defined.name.to_owned(),
        place: defined.place.clone(),
        from: defined.expressions("from")?,
        filter: defined.condition()?,
        x: defined.expression("x")?,
        y: match section.get("y").filter(|raw| raw.items().len() > 1) {
            Some(raw) => {
                return Err(raw.fail(
                    "a figure has one `y`; show a second with `band`, or in a figure of its own",
                ));
            }
            None => defined.expression("y")?,
        },
        colour: defined.expression("colour")?,
        band: defined.expressions("band")?,
        by: defined.expressions("by")?,
        series: defined.expressions("series")?,
        panel: defined.expressions("panel")?,
        mark: section.read("mark", Raw::named)?,
        log: section.read("log", Raw::named)?,
        x_range: section.read("x_range", range)?,
        y_range: section.read("y_range", range)?,
        diagonal: section.read("diagonal", Raw::truth)?,
        title: defined.text("title")?,
        subtitle: defined.text("subtitle")?,
        x_label: defined.text("x_label")?,
        y_label: defined.text("y_label")?,
        labels: defined.labels()?,
        notes: section.read("notes", notes)?,
        size: section.read("size", |raw| raw.parse(str::parse))?,
        grey: section.read("grey", Raw::truth)?,
        formats: section.read("formats", Raw::names)?,
        ..Figure::default()
    })
}

fn range(raw: &Raw) -> Result<Range> {
    let ends = match raw.items() {
        [low, high] => [low.text()?, high.text()?],
        [both] => both.text()?.split_once("..").unwrap_or_default().into(),
        _ => ["", ""],
    };
    ends.map(|end| end.trim().to_owned()).try_into().map_err(|cause| raw.fail(cause))
}

fn notes(raw: &Raw) -> Result<Notes> {
    if let (Value::Text(_), Ok(are_shown)) = (&raw.value, raw.truth()) {
        return Ok(Notes::Usual(are_shown));
    }
    raw.items()
        .iter()
        .map(|line| line.text().map(String::from))
        .collect::<Result<_>>()
        .map(Notes::Own)
}
