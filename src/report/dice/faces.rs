//! Difficulty by face and position, and whether its pattern is more than chance.

use super::DiceReport;
use super::heat_map::{GroupedAxis, MARGINS_IN_SPAN, with_colour_range};
use crate::dice::Order;
use crate::error::Result;
use crate::report::chart_spec::BuiltInChart;
use crate::report::phrases::notes_if;
use crate::text::format::{pluralize, with_thousands_separators};

/// Reduces the contrast further if noise explains the whole chart.
const NOISE_FADE_FACTOR: f64 = 3.0;

/// The chart's cells, for the largest dice count that has any sets.
struct Cells {
    dice_count: usize,
    axis: GroupedAxis,
    /// Includes the empty cells, so that they keep their positions.
    sql: String,
}

/// How much the cells would differ if no face and no position mattered.
struct Noise {
    /// The number of sets in a typical cell.
    sets: f64,
    /// Half the 95% interval of a typical cell.
    margin: f64,
    explains_all: bool,
}

impl Cells {
    fn new(dice: &DiceReport) -> Result<Self> {
        let with_sets = dice.nonempty_rows().last().map(|row| row.dice_count);
        let dice_count = with_sets.or(dice.settings.game.count.last().copied()).unwrap_or(1);
        let source = format!("{} where dice_count = {dice_count}", dice.tables.sql_name("faces"));
        let axis = GroupedAxis::new(dice, "face", &source, dice_count)?;
        let sums = "sum(sets) as sets, mean(mean_difficulty_pct, sets) as mean_difficulty_pct";
        let sql = axis.grouped(&source, "dice_count, position", sums);
        Ok(Self { dice_count, axis, sql })
    }

    /// `None` if the sets were enumerated in full, or are all equally hard.
    fn noise(&self, dice: &DiceReport) -> Result<Option<Noise>> {
        if !dice.is_selection() {
            return Ok(None);
        }
        let Self { dice_count, sql, .. } = self;
        let facts = dice.tables.first_numeric_row(&format!(
            "select count(*), median(sets), max(deviation), max(abs(mean_difficulty_pct - middle) * sqrt(sets))
             from ({sql}), (
               select mean(difficulty_pct, sets) as middle, stdev(difficulty_pct, sets) as deviation
               from {} where dice_count = {dice_count} having count(*) > 1) where sets > 0",
            dice.tables.sql_name("histogram")
        ))?;
        Ok(facts.map(|[cells, sets, deviation, furthest]| {
            // Among many cells some stray far. By the normal tail bound exp(-z²/2), the chance that
            // any strays this many standard errors is under one in twenty.
            let bound = (2.0 * libm::log(20.0 * cells)).sqrt();
            let margin = (1.96 * deviation / sets.sqrt()).min(100.0);
            Noise { sets, margin, explains_all: furthest <= bound * deviation }
        }))
    }
}

pub fn finding(dice: &DiceReport) -> Result<Option<String>> {
    if dice.settings.game.order != Order::Fixed || !dice.is_selection() {
        return Ok(None);
    }
    let cells = Cells::new(dice)?;
    Ok(cells.noise(dice)?.filter(|noise| noise.explains_all).map(|_| {
        format!(
            "Among these sets of {}, no face in any position differs from the mean by more than \
             chance would explain.",
            pluralize(cells.dice_count, "die")
        )
    }))
}

pub fn chart(dice: &DiceReport) -> Result<BuiltInChart> {
    let cells = Cells::new(dice)?;
    let Cells { dice_count, axis, sql } = &cells;
    let facts = format!(
        "select count(*), min(mean_difficulty_pct), max(mean_difficulty_pct) from ({sql}) where sets > 0"
    );
    let [filled_cells, lowest, highest] =
        dice.tables.first_numeric_row(&facts)?.unwrap_or_default();
    let title = format!("Difficulty by face and position, with {}", pluralize(dice_count, "die"));
    let mut figure = dice.figure(title, sql.clone()).y("position").colour("mean_difficulty_pct");
    let (mut show_in_report, mut min_span) = (highest - lowest > 1e-6, 0.0);
    if let Some(Noise { sets, margin, explains_all }) = cells.noise(dice)? {
        let points =
            with_thousands_separators(format!("{margin:.0$}", if margin < 0.1 { 3 } else { 1 }));
        let typical = pluralize(sets.round(), "set");
        figure = figure.with_remarks(notes_if([
            (
                true,
                &format!(
                    "A typical cell rests on {typical}, so chance alone can move it by about \
                 {points} points."
                ),
            ),
            (
                explains_all,
                "No cell differs from the mean by more than chance would explain. Any pattern \
                 may be noise.",
            ),
        ]));
        show_in_report &= !explains_all;
        min_span = margin * MARGINS_IN_SPAN * if explains_all { NOISE_FADE_FACTOR } else { 1.0 };
    }
    let has_blanks = filled_cells > 0.0
        && (filled_cells as usize) < dice_count * axis.numbers.div_ceil(axis.group);
    let figure = with_colour_range(figure, [lowest, highest], min_span).with_remarks(notes_if([(
        has_blanks,
        "A cell is blank where no set has that face in that position.",
    )]));
    let more = if dice.summary.len() > 1 { " faces.csv has every dice count." } else { "" };
    let caption = format!(
        "Each cell is the mean difficulty of the sets with that face in that position. Darker is harder.{more}"
    );
    let figure = axis.along(figure, ("mean_difficulty_pct", "Mean difficulty (%)"));
    Ok(BuiltInChart::new("faces", caption, show_in_report, figure))
}
