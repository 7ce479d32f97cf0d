//! Fills in the zeros of a line of counts. SQL returns no row for them, so the line would skip
//! them.

use super::terms::{Role, Terms, key_count, table_like};
use crate::error::Result;
use crate::query::{Catalog, Factor, Table, Value};
use crate::results::CellType;

/// A trend is fitted to every zero, not only to those at the ends of a run.
const MAX_FITTED_STEPS: i64 = 100_000;

/// The values of `x` that rows could have had, each with an index.
enum Grid<'a> {
    /// The multiples of this width.
    Steps(f64),
    /// The values of a factor in the whole run, of which the source had only those `measured`.
    Factor { factor: &'a Factor, column: &'a str, measured: Vec<Value> },
}

impl<'a> Grid<'a> {
    fn new(
        terms: &Terms<'a>,
        answer: &Table,
        factors: &'a [Factor],
        catalog: &Catalog,
    ) -> Option<Self> {
        let x = terms.roles.get(&Role::X).filter(|x| !x.is_aggregate())?;
        let cell_type = answer.column(&Role::X.to_string())?.cell_type;
        let is_mentioned = |factor: &&Factor| factor.columns.iter().any(|name| x.mentions(name));
        match (x.bin_width(), factors.iter().find(is_mentioned)) {
            _ if cell_type == CellType::Text => None,
            (None, Some(factor)) => {
                let column = &x.column(terms.from)?.name;
                Some(Self::Factor {
                    factor,
                    column,
                    measured: catalog.measured_values(terms.from, column),
                })
            }
            (Some(width), None) => Some(Self::Steps(width)),
            // The step of a formula that contains a bin is unknown.
            (None, None) if !x.parenthesized_tokens().iter().any(|token| token.is("bin")) => {
                (cell_type == CellType::Integer).then_some(Self::Steps(1.0))
            }
            _ => None,
        }
    }

    fn index(&self, x: &Value) -> Option<i64> {
        let number = x.number()?;
        match self {
            Self::Steps(width) => {
                Some((number / width).round()).filter(|it| it.abs() < 1e12).map(|it| it as i64)
            }
            Self::Factor { factor, column, .. } => {
                factor.position(column, x).map(|index| index as i64)
            }
        }
    }

    /// Where a line is 0, if it has no rows from index `first` to `last`.
    fn zeros(&self, first: i64, last: i64, needs_all: bool) -> Vec<Value> {
        let step = if needs_all { 1 } else { (last - first).max(1) as usize };
        match self {
            Self::Steps(width) => {
                let indices = (first..=last).step_by(step);
                indices.map(|index| Value::from_f64(index as f64 * width)).collect()
            }
            Self::Factor { factor, measured, .. } => {
                let values = (first..=last).map(|index| &factor.values[index as usize]);
                values.filter(|value| measured.contains(value)).cloned().collect()
            }
        }
    }
}

/// Adds zeros for each run of missing values, if `y` is a count. `answer` must be
/// sorted by series and then by `x`.
pub fn insert_zeros<'a>(
    answer: &mut Table,
    terms: &Terms<'a>,
    factors: &'a [Factor],
    catalog: &Catalog,
) -> Result<()> {
    let is_count = terms.roles.get(&Role::Y).is_some_and(|y| terms.from.is_counted_by(y));
    let grid = (is_count && terms.figure.by.is_none())
        .then(|| Grid::new(terms, answer, factors, catalog))
        .flatten();
    let (Some(grid), x) = (grid, key_count(answer)) else { return Ok(()) };
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    answer.for_each_row(|cells| {
        grid.index(&cells[x]).inspect(|&index| (low, high) = (low.min(index), high.max(index)));
        Ok(())
    })?;
    if low >= high {
        return Ok(());
    }
    let has_trend = terms.figure.trend == Some(true);
    if has_trend && high - low > MAX_FITTED_STEPS {
        return Err(terms.figure.error(
            "a trend of counts takes in every 0, and `x` has too many steps; use bin(x, width)",
        ));
    }
    // Extend each line over the full range of `x`, unless it may not have been measured there or
    // the axis cannot show 0.
    let extends = matches!(grid, Grid::Steps(_)) && !terms.figure.log_axes()[1];
    *answer = table_like(answer, |filled| {
        let zeros = |keys: &[Value], first: i64, last: i64| {
            let rows = grid.zeros(first, last, has_trend).into_iter().map(|x| {
                let mut cells = [keys, &[x, Value::Integer(0)]].concat();
                cells.resize(answer.columns.len(), Value::Empty);
                cells
            });
            rows.collect::<Vec<_>>()
        };
        let tail = |previous: Option<(Vec<Value>, i64)>| match previous {
            Some((keys, index)) if extends => zeros(&keys, index + 1, high),
            _ => Vec::new(),
        };
        let mut previous = None;
        answer.for_each_row(|cells| {
            let keys = &cells[..x];
            let mut before = tail(previous.take_if(|(earlier, _)| earlier != keys));
            if let Some(index) = grid.index(&cells[x]) {
                let first = match previous.replace((keys.to_vec(), index)) {
                    Some((_, earlier)) => earlier + 1,
                    None if extends => low,
                    None => index,
                };
                before.extend(zeros(keys, first, index - 1));
            }
            before.iter().chain([&cells]).try_for_each(|row| filled.add(row))
        })?;
        tail(previous).iter().try_for_each(|row| filled.add(row))
    })?;
    Ok(())
}
