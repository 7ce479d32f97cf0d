//! What the heat maps share: an axis of numbers, grouped if there are many, and the colour range.

use super::DiceReport;
use crate::error::Result;
use crate::figure::Figure;
use crate::report::chart_spec::labels;
use crate::text::format::capitalize;

const MAX_COLUMNS: usize = 240;
/// This keeps a chart's file small.
const MAX_CELLS: usize = 6_000;
/// The colours span this many margins of error, so that noise takes only a small part of them.
pub const MARGINS_IN_SPAN: f64 = 8.0;

/// An axis with a cell for each number, or for each group of neighbouring numbers.
pub struct GroupedAxis {
    /// The SQL column of the numbers.
    column: &'static str,
    pub numbers: usize,
    /// The gap from each to the next, if that is always the same.
    pub step: Option<f64>,
    /// How many neighbouring numbers share a cell.
    pub group: usize,
}

impl GroupedAxis {
    /// `source` is a table with a `where` clause. `rows` is the number of rows in the chart.
    pub fn new(dice: &DiceReport, column: &'static str, source: &str, rows: usize) -> Result<Self> {
        let sql = format!(
            "select count(*), ifnull(min(gap), 0), ifnull(max(gap), 0) from (
               select number - lag(number) over (order by number) as gap from (select distinct {} as number from {source}))",
            column
        );
        let [numbers, min_gap, max_gap] = dice.tables.first_numeric_row(&sql)?.unwrap_or_default();
        let max_columns = MAX_COLUMNS.min(MAX_CELLS / rows.max(1)).max(1);
        let (numbers, step) = (numbers as usize, (min_gap == max_gap).then_some(min_gap));
        Ok(Self { column, numbers, step, group: numbers.div_ceil(max_columns).max(1) })
    }

    /// SQL that merges each group of `source` into one row: its `keys`, its first number, and the
    /// aggregates in `rest`.
    pub fn grouped(&self, source: &str, keys: &str, rest: &str) -> String {
        let (column, size) = (self.column, self.group);
        format!(
            "select {keys}, min({column}) as {column}, {rest} from (
               select *, row_number() over (partition by {keys} order by {column}) - 1 as place from {source}
             ) group by {keys}, bin(place, {size}) order by {keys}, min({column})"
        )
    }

    /// Puts the numbers on the x axis, as text if they are unevenly spaced, so as to leave no gaps.
    /// `metric` is the column that is drawn, and its label.
    pub fn along(&self, figure: Figure, metric: (&str, &str)) -> Figure {
        let (column, noun) = (self.column, capitalize(self.column));
        let label = match self.group {
            1 => noun,
            size => format!("{noun} (averaged in groups of {size})"),
        };
        let figure = figure.labels(labels([(column, &label), metric]));
        match self.step {
            Some(_) => figure.x(column),
            None => figure.x(format!("cast({column} as text) as {column}")).with_remarks([format!(
                "The {column}s are unevenly spaced: they stand side by side in order, not to scale."
            )]),
        }
    }
}

/// Sets the colour range to these percentages, widened to at least `min_span` points. Adds a remark
/// if the range is narrow enough to exaggerate differences.
pub fn with_colour_range(figure: Figure, [lowest, highest]: [f64; 2], min_span: f64) -> Figure {
    let [lowest, highest] = match highest - lowest {
        span if span > min_span => [lowest, highest],
        span if span > 0.0 && min_span < 100.0 => {
            let start = ((lowest + highest - min_span) / 2.0).clamp(0.0, 100.0 - min_span);
            [start, start + min_span]
        }
        _ => [0.0, 100.0],
    };
    let decimals = [50.0, 2.0, 0.2, 0.02]
        .iter()
        .take_while(|&&threshold| highest - lowest < threshold)
        .count();
    let note = format!(
        "The colours span only {lowest:.decimals$}% to {highest:.decimals$}%, not 0 to 100%."
    );
    figure.colour_reach(&[lowest, highest][..]).with_remarks((decimals > 0).then_some(note))
}
