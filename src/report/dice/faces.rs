//! Difficulty by face and position, and whether its pattern is more than chance.

use super::Dice;
use super::strips::{MARGINS_IN_SPAN, Strip, span_colours};
use crate::dice::Order;
use crate::error::Result;
use crate::report::chart_spec::BuiltIn;
use crate::report::kind_report::applying;
use crate::text::format::{pluralize, with_thousands_separators};

/// A chart of nothing but noise has this many times less contrast again.
const FADING: f64 = 3.0;

/// The chart's cells, which are for the most dice that have any sets.
struct Cells {
    dice_count: usize,
    strip: Strip,
    /// Also those that no set has, so that they keep their places.
    sql: String,
}

/// How much the cells would differ if no face and no position mattered.
struct Noise {
    /// In a typical cell.
    sets: f64,
    /// Half the 95% interval of a typical cell.
    margin: f64,
    explains_all: bool,
}

impl Cells {
    fn new(dice: &Dice) -> Result<Self> {
        let with_sets = dice.filled().last().map(|row| row.dice_count);
        let dice_count = with_sets.or(dice.settings.game.count.last().copied()).unwrap_or(1);
        let source = format!("{} where dice_count = {dice_count}", dice.tables.name("faces"));
        let strip = Strip::new(dice, "face", &source, dice_count)?;
        let sums = "sum(sets) as sets, mean(mean_difficulty_pct, sets) as mean_difficulty_pct";
        let all = strip.grouped(&source, "dice_count, position", sums);
        Ok(Self { dice_count, strip, sql: all })
    }

    /// None if the sets are all that there are, or all equally hard.
    fn noise(&self, dice: &Dice) -> Result<Option<Noise>> {
        if !dice.is_selection() {
            return Ok(None);
        }
        let Self { dice_count, sql, .. } = self;
        let facts = dice.tables.fact(&format!(
            "select count(*), median(sets), max(deviation), max(abs(mean_difficulty_pct - middle) * sqrt(sets))
             from ({sql}), (
               select mean(difficulty_pct, sets) as middle, stdev(difficulty_pct, sets) as deviation
               from {} where dice_count = {dice_count} having count(*) > 1) where sets > 0",
            dice.tables.name("histogram")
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

pub fn finding(dice: &Dice) -> Result<Option<String>> {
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

pub fn chart(dice: &Dice) -> Result<BuiltIn> {
    let cells = Cells::new(dice)?;
    let Cells { dice_count, strip, sql } = &cells;
    let facts = format!(
        "select count(*), min(mean_difficulty_pct), max(mean_difficulty_pct) from ({sql}) where sets > 0"
    );
    let [filled, lowest, highest] = dice.tables.fact(&facts)?.unwrap_or_default();
    let title = format!("Difficulty by face and position, with {}", pluralize(dice_count, "die"));
    let mut figure = dice.figure(title, sql.clone()).y("position").colour("mean_difficulty_pct");
    let (mut show_in_report, mut least_span) = (highest - lowest > 1e-6, 0.0);
    if let Some(Noise { sets, margin, explains_all }) = cells.noise(dice)? {
        let points =
            with_thousands_separators(format!("{margin:.0$}", if margin < 0.1 { 3 } else { 1 }));
        let typical = pluralize(sets.round(), "set");
        figure = figure.remarking(applying([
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
        least_span = margin * MARGINS_IN_SPAN * if explains_all { FADING } else { 1.0 };
    }
    let has_blanks =
        filled > 0.0 && (filled as usize) < dice_count * strip.numbers.div_ceil(strip.group);
    let figure = span_colours(figure, [lowest, highest], least_span).remarking(applying([(
        has_blanks,
        "A cell is blank where no set has that face in that position.",
    )]));
    let more = if dice.summary.len() > 1 { " faces.csv has every dice count." } else { "" };
    let caption = format!(
        "Each cell is the mean difficulty of the sets with that face in that position. Darker is harder.{more}"
    );
    let figure = strip.along(figure, ("mean_difficulty_pct", "Mean difficulty (%)"));
    Ok(BuiltIn::new("faces", caption, show_in_report, figure))
}
