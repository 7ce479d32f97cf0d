//! Registers the aggregate functions. They skip nulls, and reject text, which SQLite's built-in
//! ones would count as 0. Each serves SQLite's groups and windows as well as hash aggregation.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result};

use super::accumulators::{
    Accumulator, Count, FirstValue, GeometricMean, MarginOfError, MinMax, Percentile, Regression,
    Variance, WeightedSum,
};
use super::arguments::argument_error;
use super::state::QueryState;
use crate::query::sql::{FIRST, VALUES_DIFFER};
use crate::query::value::Value;

const MAX_ARGUMENTS: usize = 3;

fn all(state: &Arc<QueryState>) -> [Box<dyn DynAggregate>; 17] {
    [
        function(state, "sum", &[1], WeightedSum::sum),
        function(state, "avg", &[1], WeightedSum::mean),
        function(state, "mean", &[1, 2], WeightedSum::mean),
        function(state, "geomean", &[1], GeometricMean::mean),
        function(state, "stdev", &[1, 2], Variance::standard_deviation),
        function(state, "margin", &[1], MarginOfError::margin),
        function(state, "median", &[1, 2], Percentile::<false>::percentile),
        function(state, "percentile", &[2, 3], Percentile::<true>::percentile),
        function(state, "correl", &[2], Regression::correlation),
        function(state, "rsq", &[2], Regression::r_squared),
        function(state, "slope", &[2], Regression::slope),
        function(state, "intercept", &[2], Regression::intercept),
        function(state, VALUES_DIFFER, &[1], FirstValue::differ),
        // Only hash aggregation needs these. SQLite has its own.
        function(state, FIRST, &[], FirstValue::first),
        function(state, "count", &[], Count::count),
        function(state, "min", &[], MinMax::<false>::value),
        function(state, "max", &[], MinMax::<true>::value),
    ]
}

pub fn define(connection: &Connection, state: &Arc<QueryState>) -> Result<()> {
    all(state).iter().try_for_each(|function| function.define(connection))
}

pub fn groups_accumulator(
    name: &str,
    state: &Arc<QueryState>,
) -> Option<Box<dyn GroupsAccumulator>> {
    all(state)
        .iter()
        .find(|function| function.name() == name)
        .map(|function| function.groups_accumulator())
}

/// One function's accumulators, for many groups at once.
pub trait GroupsAccumulator: Send + UnwindSafe + RefUnwindSafe {
    /// Returns the bytes that the group takes.
    fn add_group(&mut self) -> usize;

    /// Returns by how many bytes the group grew.
    fn update(&mut self, group: usize, arguments: &[ValueRef]) -> Result<isize>;

    fn finish(self: Box<Self>) -> Vec<Value>;
}

trait DynAggregate {
    fn name(&self) -> &'static str;
    fn define(&self, connection: &Connection) -> Result<()>;
    fn groups_accumulator(&self) -> Box<dyn GroupsAccumulator>;
}

struct AggregateFunction<T> {
    name: &'static str,
    /// Each number of arguments that SQLite may call it with.
    arities: &'static [i32],
    result: fn(&mut T) -> Value,
    state: Arc<QueryState>,
}

fn function<T: Accumulator>(
    state: &Arc<QueryState>,
    name: &'static str,
    arities: &'static [i32],
    result: fn(&mut T) -> Value,
) -> Box<dyn DynAggregate> {
    Box::new(AggregateFunction { name, arities, result, state: state.clone() })
}

impl<T: Accumulator> AggregateFunction<T> {
    fn duplicate(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }

    #[inline]
    fn update(&self, accumulator: &mut T, row: &[ValueRef], sign: i64) -> Result<()> {
        if T::SKIPS_NULLS && row.iter().any(|value| matches!(value, ValueRef::Null)) {
            return Ok(());
        }
        accumulator.update(row, sign).map_err(|cause| argument_error(self.name, &cause))
    }

    #[inline]
    fn update_from_call(&self, accumulator: &mut T, call: &Context, sign: i64) -> Result<()> {
        let mut arguments = [ValueRef::Null; MAX_ARGUMENTS];
        let row = &mut arguments[..call.len()];
        row.iter_mut().enumerate().for_each(|(index, value)| *value = call.get_raw(index));
        self.update(accumulator, row, sign)
    }

    fn result(&self, accumulator: &mut T) -> Value {
        if let Some(warning) = accumulator.warning() {
            self.state.warn(warning);
        }
        (self.result)(accumulator)
    }
}

impl<T: Accumulator> DynAggregate for AggregateFunction<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn define(&self, connection: &Connection) -> Result<()> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        self.arities.iter().try_for_each(|&arguments| {
            connection.create_window_function(self.name, arguments, flags, self.duplicate())
        })
    }

    fn groups_accumulator(&self) -> Box<dyn GroupsAccumulator> {
        Box::new(PerGroup { function: self.duplicate(), groups: Vec::new() })
    }
}

impl<T: Accumulator> Aggregate<T, Value> for AggregateFunction<T> {
    fn init(&self, _: &mut Context) -> Result<T> {
        Ok(T::default())
    }

    fn step(&self, call: &mut Context, accumulator: &mut T) -> Result<()> {
        self.update_from_call(accumulator, call, 1)
    }

    fn finalize(&self, _: &mut Context, accumulator: Option<T>) -> Result<Value> {
        Ok(self.result(&mut accumulator.unwrap_or_default()))
    }
}

impl<T: Accumulator> WindowAggregate<T, Value> for AggregateFunction<T> {
    fn value(&self, accumulator: Option<&mut T>) -> Result<Value> {
        Ok(accumulator.map_or(Value::Empty, |accumulator| self.result(accumulator)))
    }

    fn inverse(&self, call: &mut Context, accumulator: &mut T) -> Result<()> {
        self.update_from_call(accumulator, call, -1)
    }
}

struct PerGroup<T> {
    function: AggregateFunction<T>,
    groups: Vec<T>,
}

impl<T: Accumulator> GroupsAccumulator for PerGroup<T> {
    fn add_group(&mut self) -> usize {
        self.groups.push(T::default());
        size_of::<T>() + size_of::<Value>()
    }

    fn update(&mut self, group: usize, arguments: &[ValueRef]) -> Result<isize> {
        let accumulator = &mut self.groups[group];
        let before = accumulator.heap_bytes();
        self.function.update(accumulator, arguments, 1)?;
        Ok(accumulator.heap_bytes() as isize - before as isize)
    }

    fn finish(self: Box<Self>) -> Vec<Value> {
        let Self { function, groups } = *self;
        groups.into_iter().map(|mut accumulator| function.result(&mut accumulator)).collect()
    }
}
