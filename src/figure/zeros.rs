//! Fills in the zeros of a line of counts. SQL returns no row for them, so the line would skip
//! them.

use super::terms::{Role, Terms, key_count, table_like};
use crate::error::Result;
use crate::query::{Factor, Table, Value};
use crate::results::CellType;

/// The values of `x` that rows could have had, each with an index.
enum Grid<'a> {
    /// The multiples of this width.
    Steps(f64),
    /// The values of a factor, and its column. Nothing was measured between them.
    Factor(&'a Factor, &'a str),
}

impl<'a> Grid<'a> {
    fn new(terms: &Terms<'a>, answer: &Table, factors: &'a [Factor]) -> Option<Self> {
        let x = terms.roles.get(&Role::X).filter(|x| !x.is_aggregate())?;
        let cell_type = answer.column(&Role::X.to_string())?.cell_type;
        let is_mentioned = |factor: &&Factor| factor.columns.iter().any(|name| x.mentions(name));
        match (x.bin_width(), factors.iter().find(is_mentioned)) {
            _ if cell_type == CellType::Text => None,
            (None, Some(factor)) => Some(Self::Factor(factor, &x.column(terms.from)?.name)),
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
            Self::Factor(factor, column) => factor.position(column, x).map(|index| index as i64),
        }
    }

    fn value(&self, index: i64) -> Value {
        match self {
            Self::Steps(width) => Value::from_f64(index as f64 * width),
            Self::Factor(factor, _) => factor.values[index as usize].clone(),
        }
    }
}

/// Adds a zero at each end of each run of missing values, if `y` is a count. `answer` must be
/// sorted by series and then by `x`.
pub fn insert_zeros<'a>(
    answer: &mut Table,
    terms: &Terms<'a>,
    factors: &'a [Factor],
) -> Result<()> {
    let is_count = terms.roles.get(&Role::Y).is_some_and(|y| terms.from.is_counted_by(y));
    let grid = Grid::new(terms, answer, factors).filter(|_| is_count && terms.figure.by.is_none());
    let (Some(grid), x) = (grid, key_count(answer)) else { return Ok(()) };
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    answer.for_each_row(|cells| {
        grid.index(&cells[x]).inspect(|&index| (low, high) = (low.min(index), high.max(index)));
        Ok(())
    })?;
    if low >= high {
        return Ok(());
    }
    // Extend each line over the full range of `x`, unless it may not have been measured there or
    // the axis cannot show 0.
    let extends = matches!(grid, Grid::Steps(_)) && !terms.figure.log_axes()[1];
    *answer = table_like(answer, |filled| {
        let zeros = |keys: &[Value], first: i64, last: i64| {
            let ends = [(first <= last).then_some(first), (first < last).then_some(last)];
            let rows = ends.into_iter().flatten().map(|index| {
                let mut cells = [keys, &[grid.value(index), Value::Integer(0)]].concat();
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
