//! The functions of many rows. They pass over empty cells, and refuse text, which SQLite's own
//! would count as 0. Each serves SQLite's groups and windows, and the hashed groups alike.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result};

use super::accumulators::{
    Count, Extreme, Logarithms, Moments, Pairs, Ranking, Spread, Tally, Total, TwoValues,
};
use super::arguments::misuse;
use super::state::Watch;
use crate::query::sql::{FIRST, TWO_VALUES};
use crate::query::value::Value;

const MAX_ARGUMENTS: usize = 3;

fn all(watch: &Arc<Watch>) -> [Box<dyn AnyFunction>; 17] {
    [
        function(watch, "sum", &[1], Total::sum),
        function(watch, "avg", &[1], Total::mean),
        function(watch, "mean", &[1, 2], Total::mean),
        function(watch, "geomean", &[1], Logarithms::mean),
        function(watch, "stdev", &[1, 2], Spread::deviation),
        function(watch, "margin", &[1], Moments::margin),
        function(watch, "median", &[1, 2], Ranking::<false>::percentile),
        function(watch, "percentile", &[2, 3], Ranking::<true>::percentile),
        function(watch, "correl", &[2], Pairs::correlation),
        function(watch, "rsq", &[2], Pairs::r_squared),
        function(watch, "slope", &[2], Pairs::slope),
        function(watch, "intercept", &[2], Pairs::intercept),
        function(watch, TWO_VALUES, &[1], TwoValues::differ),
        // Only hashed groups need these. SQLite has its own.
        function(watch, FIRST, &[], TwoValues::first),
        function(watch, "count", &[], Count::count),
        function(watch, "min", &[], Extreme::<false>::value),
        function(watch, "max", &[], Extreme::<true>::value),
    ]
}

pub fn define(connection: &Connection, watch: &Arc<Watch>) -> Result<()> {
    all(watch).iter().try_for_each(|function| function.define(connection))
}

pub fn accumulator(name: &str, watch: &Arc<Watch>) -> Option<Box<dyn Accumulator>> {
    all(watch).iter().find(|function| function.name() == name).map(|it| it.accumulator())
}

/// One function's tallies, for many groups at once.
pub trait Accumulator: Send + UnwindSafe + RefUnwindSafe {
    /// Returns the bytes that the group takes.
    fn add_group(&mut self) -> usize;

    /// Returns by how many bytes the group grew.
    fn take(&mut self, group: usize, arguments: &[ValueRef]) -> Result<isize>;

    fn finish(self: Box<Self>) -> Vec<Value>;
}

trait AnyFunction {
    fn name(&self) -> &'static str;
    fn define(&self, connection: &Connection) -> Result<()>;
    fn accumulator(&self) -> Box<dyn Accumulator>;
}

struct Function<T> {
    name: &'static str,
    /// Each number of arguments that SQLite may call it with.
    forms: &'static [i32],
    result: fn(&mut T) -> Value,
    watch: Arc<Watch>,
}

fn function<T: Tally>(
    watch: &Arc<Watch>,
    name: &'static str,
    forms: &'static [i32],
    result: fn(&mut T) -> Value,
) -> Box<dyn AnyFunction> {
    Box::new(Function { name, forms, result, watch: watch.clone() })
}

impl<T: Tally> Function<T> {
    fn duplicate(&self) -> Self {
        Self { watch: self.watch.clone(), ..*self }
    }

    #[inline]
    fn take(&self, tally: &mut T, row: &[ValueRef], sign: i64) -> Result<()> {
        if T::SKIPS_EMPTY && row.iter().any(|value| matches!(value, ValueRef::Null)) {
            return Ok(());
        }
        tally.take(row, sign).map_err(|cause| misuse(self.name, &cause))
    }

    #[inline]
    fn take_call(&self, tally: &mut T, call: &Context, sign: i64) -> Result<()> {
        let mut arguments = [ValueRef::Null; MAX_ARGUMENTS];
        let row = &mut arguments[..call.len()];
        row.iter_mut().enumerate().for_each(|(index, value)| *value = call.get_raw(index));
        self.take(tally, row, sign)
    }

    fn result(&self, tally: &mut T) -> Value {
        if let Some(doubt) = tally.doubt() {
            self.watch.warn(doubt);
        }
        (self.result)(tally)
    }
}

impl<T: Tally> AnyFunction for Function<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn define(&self, connection: &Connection) -> Result<()> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        self.forms.iter().try_for_each(|&arguments| {
            connection.create_window_function(self.name, arguments, flags, self.duplicate())
        })
    }

    fn accumulator(&self) -> Box<dyn Accumulator> {
        Box::new(Tallies { function: self.duplicate(), groups: Vec::new() })
    }
}

impl<T: Tally> Aggregate<T, Value> for Function<T> {
    fn init(&self, _: &mut Context) -> Result<T> {
        Ok(T::default())
    }

    fn step(&self, call: &mut Context, tally: &mut T) -> Result<()> {
        self.take_call(tally, call, 1)
    }

    fn finalize(&self, _: &mut Context, tally: Option<T>) -> Result<Value> {
        Ok(self.result(&mut tally.unwrap_or_default()))
    }
}

impl<T: Tally> WindowAggregate<T, Value> for Function<T> {
    fn value(&self, tally: Option<&mut T>) -> Result<Value> {
        Ok(tally.map_or(Value::Empty, |tally| self.result(tally)))
    }

    fn inverse(&self, call: &mut Context, tally: &mut T) -> Result<()> {
        self.take_call(tally, call, -1)
    }
}

struct Tallies<T> {
    function: Function<T>,
    groups: Vec<T>,
}

impl<T: Tally> Accumulator for Tallies<T> {
    fn add_group(&mut self) -> usize {
        self.groups.push(T::default());
        size_of::<T>() + size_of::<Value>()
    }

    fn take(&mut self, group: usize, arguments: &[ValueRef]) -> Result<isize> {
        let tally = &mut self.groups[group];
        let before = tally.heap_bytes();
        self.function.take(tally, arguments, 1)?;
        Ok(tally.heap_bytes() as isize - before as isize)
    }

    fn finish(self: Box<Self>) -> Vec<Value> {
        let Self { function, groups } = *self;
        groups.into_iter().map(|mut tally| function.result(&mut tally)).collect()
    }
}
