//! How a strategy appears in every chart.

use super::data::JewelsData;
use crate::chart::{Axis, Chart, Pen, Row, Scale};
use crate::format::jewels::SummaryRow;
use crate::jewels::{Heuristic, Strategy};
use crate::store::Decimal;
use crate::table::Number;
use crate::text::words::grouped;

/// Bars further apart than this many times go on a log scale.
const WIDEST_PLAIN_RATIO: f64 = 100.0;

pub fn pen(strategy: Strategy) -> Pen {
    Pen::numbered(strategy as usize)
}

pub fn name(data: &JewelsData, strategy: Strategy) -> String {
    match strategy {
        Strategy::Dls => format!("dls (limit {})", grouped(data.settings.depth_limit)),
        _ if strategy.is_informed() && data.settings.heuristic != Heuristic::default() => {
            format!("{strategy} (heuristic {})", data.settings.heuristic)
        }
        _ => strategy.to_string(),
    }
}

/// The starts that a strategy failed on, though they may have a solution.
pub fn missed(row: &SummaryRow) -> u64 {
    row.cutoff + row.limit
}

/// A bar for one of a strategy's means, which says so if the mean leaves out starts.
pub fn bar(name: String, row: &SummaryRow, mean: Option<Decimal>) -> Row {
    let figure = mean.figure();
    let figure = figure.strip_suffix(".00").unwrap_or(&figure);
    let text = match mean {
        None if row.limit > 0 => "gave up at its limit of nodes".into(),
        None if row.cutoff > 0 => "ran out of depth".into(),
        None if row.starts > 0 => "no solution".into(),
        None => "no starts".into(),
        Some(_) if missed(row) > 0 => {
            format!("{figure} (solved only {} of {})", grouped(row.solved), grouped(row.starts))
        }
        Some(_) => figure.to_owned(),
    };
    Row { name, colour: pen(row.strategy).colour, value: mean.value(), text }
}

/// Draws the bars on a plain scale, unless the short ones would vanish there.
pub fn set_bars(chart: &mut Chart, label: &str, rows: &[Row]) {
    let values = rows.iter().filter_map(|row| row.value);
    let shortest = values.clone().fold(f64::INFINITY, f64::min).max(1.0);
    let is_wide = values.fold(0.0, f64::max) > WIDEST_PLAIN_RATIO * shortest;
    chart.x = Axis::new(label, if is_wide { Scale::Log } else { Scale::FromZero });
    chart.set_rows(rows);
    if is_wide {
        chart.caption += " The scale is logarithmic, so compare the numbers, not the lengths.";
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::text::named::Named;

    #[test]
    fn every_strategy_has_its_own_colour() {
        let colours = Strategy::ALL.iter().map(|&strategy| format!("{:?}", pen(strategy).colour));
        assert_eq!(HashSet::<String>::from_iter(colours).len(), Strategy::ALL.len());
    }
}
