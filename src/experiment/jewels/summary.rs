//! The summary tables of a jewels experiment.

use super::tally::{EFFORT_SCALE, JewelsTally, Solved, Totals, UNKNOWN_LENGTH};
use crate::config::JewelsPlan;
use crate::experiment::margin::margin;
use crate::failure::Result;
use crate::store::CellType::{Decimal as Fraction, Text, Whole};
use crate::store::{Decimal, Rows, Schema};

pub fn schemas() -> Vec<Schema> {
    let strategy = ("strategy", Text);
    let summary = [
        strategy,
        ("starts", Whole),
        ("solved", Whole),
        ("optimal", Whole),
        ("unsolvable", Whole),
        ("cutoff", Whole),
        ("limit", Whole),
        ("mean_length", Fraction),
        ("total_expanded", Whole),
        ("mean_expanded", Fraction),
        ("max_expanded", Whole),
        ("mean_stored", Fraction),
        ("max_stored", Whole),
        ("hardest", Text),
        ("mean_margin", Fraction),
    ];
    let by_length = [
        strategy,
        ("optimal_length", Whole),
        ("solved", Whole),
        ("mean_length", Fraction),
        ("mean_expanded", Fraction),
        ("min_expanded", Whole),
        ("max_expanded", Whole),
        ("mean_stored", Fraction),
        ("max_stored", Whole),
        ("example", Text),
    ];
    vec![
        Schema::new("summary", &summary),
        Schema::new("by_length", &by_length),
        Schema::new("effort", &[strategy, ("expanded_up_to", Whole), ("solved", Whole)]),
    ]
}

impl Solved {
    fn mean(&self, total: u128) -> Option<Decimal> {
        Decimal::ratio(total, self.count.into())
    }

    /// A figure that means nothing unless some start was solved.
    fn known<T>(&self, figure: T) -> Option<T> {
        (self.count > 0).then_some(figure)
    }
}

/// Fills one `Rows` per schema. `letters` gives a start by its number.
pub fn write(
    plan: &JewelsPlan,
    tally: &JewelsTally,
    letters: impl Fn(u64) -> String,
    tables: &mut [Rows],
) -> Result<()> {
    let [summary, by_length, effort] = tables else { return Ok(()) };
    let no_starts = Totals::default();
    let steps = tally.0.iter().map(|totals| totals.effort.len()).max().unwrap_or(0).max(1);
    let start = |number: Option<u64>| number.map(&letters).unwrap_or_default();
    for (place, strategy) in plan.strategies.iter().enumerate() {
        let totals = tally.0.get(place).unwrap_or(&no_starts);
        let mut all = Solved::NONE;
        for (&length, some) in &totals.by_length {
            all.merge(some)?;
            by_length
                .shown(strategy)
                .maybe((length != UNKNOWN_LENGTH).then_some(length))
                .number(some.count);
            by_length.decimal(some.mean(some.length)).decimal(some.mean(some.expanded));
            by_length.maybe(some.known(some.min_expanded)).maybe(some.known(some.max_expanded));
            by_length
                .decimal(some.mean(some.stored))
                .maybe(some.known(some.max_stored))
                .text(start(some.known(some.first)))
                .end();
        }
        summary.shown(strategy).number(totals.starts).number(all.count).number(totals.optimal);
        summary
            .number(totals.unsolvable)
            .number(totals.cutoff)
            .number(totals.limit)
            .decimal(all.mean(all.length));
        summary
            .maybe(all.known(all.expanded))
            .decimal(all.mean(all.expanded))
            .maybe(all.known(all.max_expanded));
        summary
            .decimal(all.mean(all.stored))
            .maybe(all.known(all.max_stored))
            .text(start(all.known(all.hardest)));
        summary
            .decimal(
                plan.narrowing
                    .draw
                    .as_ref()
                    .and_then(|_| margin(all.count, all.expanded, &totals.squares, 1.0)),
            )
            .end();
        let mut solved = 0;
        for (step, &up_to) in EFFORT_SCALE[..steps].iter().enumerate() {
            solved += totals.effort.get(step).unwrap_or(&0);
            effort.shown(strategy).number(up_to).number(solved).end();
        }
    }
    Ok(())
}
