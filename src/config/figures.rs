//! The `[figure.NAME]` sections of a config.

use super::ExperimentPlan;
use super::keys::{self, Heading};
use super::like;
use super::raw::{Raw, Section, Value};
use super::tables::Defined;
use crate::failure::{Failure, Result};
use crate::figure::{FOLDER, Figure, Notes, Range};

pub const HEADING: &str = "figure";

pub fn read(top: &Section, experiments: &[ExperimentPlan]) -> Result<Vec<Figure>> {
    let mut earlier: Vec<(&str, Section)> = Vec::new();
    let mut figures: Vec<Figure> = Vec::new();
    for mut defined in Defined::all(top, HEADING, &Heading::Figure.keys(), FOLDER, experiments)? {
        let mut like = defined.expression(keys::LIKE)?;
        let wanted = like.as_ref().map(|like| like.text.trim().to_lowercase());
        // Anything else is the name of a built-in chart.
        if let Some(model) =
            figures.iter().find(|figure| Some(figure.name.to_lowercase()) == wanted)
        {
            like.clone_from(&model.like);
            defined.section =
                like::resolve(HEADING, &defined.section, &earlier, &Heading::Figure.keys())?;
        }
        defined.section.0.retain(|raw| &*raw.key != keys::LIKE.name);
        let figure = Figure { like, ..figure(&defined)? };
        match (&figure.like, defined.section.get(keys::FROM)) {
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
        from: defined.expressions(keys::FROM)?,
        filter: defined.condition()?,
        x: defined.expression(keys::X)?,
        y: match section.get(keys::Y).filter(|raw| raw.items().len() > 1) {
            Some(raw) => {
                return Err(raw.fail(
                    "a figure has one `y`; show a second with `band`, or in a figure of its own",
                ));
            }
            None => defined.expression(keys::Y)?,
        },
        colour: defined.expression(keys::COLOUR)?,
        band: defined.expressions(keys::BAND)?,
        by: defined.expressions(keys::BY)?,
        series: defined.expressions(keys::SERIES)?,
        panel: defined.expressions(keys::PANEL)?,
        mark: section.read(keys::MARK, Raw::named)?,
        log: section.read(keys::LOG, Raw::named)?,
        x_range: section.read(keys::X_RANGE, range)?,
        y_range: section.read(keys::Y_RANGE, range)?,
        diagonal: section.read(keys::DIAGONAL, Raw::truth)?,
        title: defined.text(keys::TITLE)?,
        subtitle: defined.text(keys::SUBTITLE)?,
        x_label: defined.text(keys::X_LABEL)?,
        y_label: defined.text(keys::Y_LABEL)?,
        labels: defined.labels()?,
        notes: section.read(keys::NOTES, notes)?,
        size: section.read(keys::SIZE, |raw| raw.parse(str::parse))?,
        grey: section.read(keys::GREY, Raw::truth)?,
        formats: section.read(keys::FORMATS, Raw::names)?,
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
