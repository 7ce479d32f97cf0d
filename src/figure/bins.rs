//! The bins of a histogram.
//!
//! Results often come in even steps, as difficulties do. Bins that held two steps here and three
//! there would show spikes that are not in the data, so each holds the same number of steps.

use std::collections::BTreeMap;

use super::draw::axis::round_step;
use super::spec::Figure;
use crate::failure::Result;
use crate::table::{Table, TableWriter, Value};

const MOST_STEPS: f64 = 2_000.0;
/// The most bins for values that come in steps, and for any others.
const MOST_BINS: [f64; 2] = [150.0, 50.0];

/// Equal bins, after any logarithm.
struct Bins {
    start: f64,
    width: f64,
}

/// From the number of rows at each `x` to that in each bin, whose middle `x` then is. `width` is
/// given if `x` is already the lower end of a bin.
pub fn binned(figure: &Figure, counts: &Table, width: Option<f64>) -> Result<Table> {
    let x = counts.columns.len() - 2;
    let is_log = figure.logs()[0];
    let along = |value: &Value| {
        let is_kept = |x: &f64| figure.x_range.is_none_or(|it| (it.0[0]..=it.0[1]).contains(x));
        let number =
            value.number().filter(|&x| is_kept(&x) && x.abs() < 1e300 && (x > 0.0 || !is_log))?;
        Some(if is_log { libm::log10(number) } else { number })
    };
    let (mut values, mut rows) = (Vec::new(), 0.0);
    let mut scan = counts.scan();
    while scan.advance()? {
        values.extend(along(&scan.value(x)));
        rows += scan.value(x + 1).number().unwrap_or(0.0).abs();
    }
    values.sort_by(f64::total_cmp);
    values.dedup();
    let rows = if figure.is_built_in() { f64::MAX } else { rows };
    let bins = match width.filter(|_| !is_log) {
        Some(width) => Bins { start: -width / 2e6, width },
        None => Bins::fitting(&values, rows, is_log),
    };

    let mut table =
        TableWriter::new(counts.columns.iter().map(|it| (it.name.clone(), it.meaning.clone())));
    let mut totals: BTreeMap<Vec<Value>, BTreeMap<i64, f64>> = BTreeMap::new();
    let mut left_out = 0.0;
    let mut scan = counts.scan();
    while scan.advance()? {
        let cells = scan.values();
        let count = cells[x + 1].number().unwrap_or(0.0);
        let Some(at) = along(&cells[x]) else {
            left_out += count;
            continue;
        };
        let bin = ((at - bins.start) / bins.width).floor() as i64;
        *totals.entry(cells[..x].to_vec()).or_default().entry(bin).or_default() += count;
    }
    // A bin's width is read off as the least gap between two, so some bin must have a neighbour.
    let filled =
        std::collections::BTreeSet::from_iter(totals.values().flat_map(BTreeMap::keys).copied());
    if let (Some(first), Some(totals)) = (filled.first(), totals.values_mut().next())
        && filled.len() > 1
        && !filled.iter().any(|bin| filled.contains(&bin.saturating_add(1)))
    {
        totals.insert(first + 1, 0.0);
    }
    for (keys, totals) in totals {
        for (bin, total) in totals {
            let middle =
                bins.start + (bin as f64 + 0.5) * bins.width + width.map_or(0.0, |it| it / 2e6);
            let middle = Value::of_number(if is_log { libm::pow(10.0, middle) } else { middle });
            table.add(&[&keys[..], &[middle, Value::of_number(total)]].concat())?;
        }
    }
    let mut table = table.finish()?;
    (table.name, table.key_columns) = (counts.name.clone(), counts.key_columns);
    table.warnings.clone_from(&counts.warnings);
    table.warnings.extend((left_out > 0.0).then(|| {
        let rows = crate::text::words::counted(left_out.round(), "row");
        format!("it leaves out {rows} whose `x` is empty, outside `x_range`, or not above 0 on a logarithmic axis")
    }));
    Ok(table)
}

impl Bins {
    /// `values` are different and ascending.
    fn fitting(values: &[f64], rows: f64, is_log: bool) -> Self {
        let [first, .., last] = *values else {
            return Self { start: values.first().map_or(0.0, |only| only - 0.5), width: 1.0 };
        };
        let span = last - first;
        let most = |bins: f64| (2.0 * rows.sqrt()).clamp(10.0, bins);
        let gap = values.windows(2).map(|pair| pair[1] - pair[0]).fold(span, f64::min);
        let steps = (span / gap).round();
        let step = span / steps;
        let is_on_a_step = |x: &f64| (((x - first) / step + 0.5).fract() - 0.5).abs() < 0.05;
        if is_log || steps > MOST_STEPS || !values.iter().all(is_on_a_step) {
            let width = round_step((span / most(MOST_BINS[1])).max(last.abs() * 1e-12).max(1e-290));
            return Self { start: ((first / width).floor() - 1e-7) * width, width };
        }
        let each = ((steps + 1.0) / most(MOST_BINS[0])).ceil();
        let each = if each > 1.0 { round_step(each) } else { each };
        Self { start: first - step / 2.0, width: each * step }
    }
}
