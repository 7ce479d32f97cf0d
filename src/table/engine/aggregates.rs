//! The functions of many rows. They pass over empty cells, and refuse text, which SQLite's own
//! would count as 0. Each can also take a row away again, so that it works over a window.

use std::sync::Arc;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result};

use super::functions::misuse;
use super::limits::Watch;
use super::tallies::{Logarithms, Pairs, Ranking, Spread, Tally, Total, TwoValues};
use crate::table::sql::TWO_VALUES;
use crate::table::value::Value;

const MOST_ARGUMENTS: usize = 3;

pub fn define(connection: &Connection, watch: &Arc<Watch>) -> Result<()> {
    let definer = Definer { connection, watch };
    definer.define("sum", &[1], Total::sum)?;
    definer.define("avg", &[1], Total::mean)?;
    definer.define("mean", &[1, 2], Total::mean)?;
    definer.define("geomean", &[1], Logarithms::mean)?;
    definer.define("stdev", &[1, 2], Spread::deviation)?;
    definer.define("margin", &[1], Spread::margin)?;
    definer.define("median", &[1, 2], Ranking::<false>::percentile)?;
    definer.define("percentile", &[2, 3], Ranking::<true>::percentile)?;
    definer.define("correl", &[2], Pairs::correlation)?;
    definer.define("rsq", &[2], Pairs::r_squared)?;
    definer.define("slope", &[2], Pairs::slope)?;
    definer.define("intercept", &[2], Pairs::intercept)?;
    definer.define(TWO_VALUES, &[1], TwoValues::differ)
}

struct Definer<'a> {
    connection: &'a Connection,
    watch: &'a Arc<Watch>,
}

impl Definer<'_> {
    /// `forms` has each number of arguments that the function takes.
    fn define<T: Tally>(
        &self,
        name: &'static str,
        forms: &[i32],
        result: fn(&mut T) -> Value,
    ) -> Result<()> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        forms.iter().try_for_each(|&arguments| {
            let function = Function { name, result, watch: self.watch.clone() };
            self.connection.create_window_function(name, arguments, flags, function)
        })
    }
}

struct Function<T> {
    name: &'static str,
    result: fn(&mut T) -> Value,
    watch: Arc<Watch>,
}

/// What is kept of a group or a window.
#[derive(Default)]
struct Rows<T> {
    tally: T,
    /// The rows with a number too large to hold, which the tally never sees.
    infinite: i64,
}

impl<T: Tally> Function<T> {
    #[inline]
    fn take(&self, call: &Context, rows: &mut Rows<T>, sign: i64) -> Result<()> {
        let mut arguments = [ValueRef::Null; MOST_ARGUMENTS];
        let row = &mut arguments[..call.len()];
        row.iter_mut().enumerate().for_each(|(place, value)| *value = call.get_raw(place));
        let is_infinite =
            |value: &ValueRef| matches!(value, ValueRef::Real(it) if it.is_infinite());
        if T::NEEDS_NUMBERS && row.iter().any(|value| matches!(value, ValueRef::Null)) {
            return Ok(());
        }
        if T::NEEDS_NUMBERS && row.iter().any(is_infinite) {
            rows.infinite += sign;
            return Ok(());
        }
        rows.tally.take(row, sign).map_err(|cause| misuse(self.name, &cause))
    }

    fn result(&self, rows: &mut Rows<T>) -> Value {
        if let Some(doubt) = rows.tally.doubt() {
            self.watch.warn(doubt);
        }
        if rows.infinite > 0 {
            Value::Decimal(f64::INFINITY)
        } else {
            (self.result)(&mut rows.tally)
        }
    }
}

impl<T: Tally> Aggregate<Rows<T>, Value> for Function<T> {
    fn init(&self, _: &mut Context) -> Result<Rows<T>> {
        Ok(Rows::default())
    }

    fn step(&self, call: &mut Context, rows: &mut Rows<T>) -> Result<()> {
        self.take(call, rows, 1)
    }

    fn finalize(&self, _: &mut Context, rows: Option<Rows<T>>) -> Result<Value> {
        Ok(self.result(&mut rows.unwrap_or_default()))
    }
}

impl<T: Tally> WindowAggregate<Rows<T>, Value> for Function<T> {
    fn value(&self, rows: Option<&mut Rows<T>>) -> Result<Value> {
        Ok(rows.map_or(Value::Empty, |rows| self.result(rows)))
    }

    fn inverse(&self, call: &mut Context, rows: &mut Rows<T>) -> Result<()> {
        self.take(call, rows, -1)
    }
}
