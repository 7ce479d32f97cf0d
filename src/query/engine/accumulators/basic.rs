//! `count`, `min`, `max`, and the check that a group has one value.

use rusqlite::types::ValueRef;

use super::Accumulator;
use crate::query::engine::arguments::ArgumentResult;
use crate::query::value::Value;

#[derive(Default)]
pub struct FirstValue {
    first: Option<Value>,
    differs: bool,
}

impl Accumulator for FirstValue {
    const SKIPS_NULLS: bool = false;

    fn update(&mut self, row: &[ValueRef], _: i64) -> ArgumentResult<()> {
        match &self.first {
            Some(first) => self.differs |= !first.eq_value_ref(row[0]),
            None => self.first = Some(row[0].into()),
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.first.as_ref().map_or(0, Value::heap_bytes)
    }
}

impl FirstValue {
    pub fn differ(&mut self) -> Value {
        Value::Integer(self.differs.into())
    }

    pub fn first(&mut self) -> Value {
        self.first.take().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Count(i64);

impl Accumulator for Count {
    fn update(&mut self, _: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        self.0 += sign;
        Ok(())
    }
}

impl Count {
    pub fn count(&mut self) -> Value {
        Value::Integer(self.0)
    }
}

/// The minimum or the maximum. It cannot remove a row, so it is not used for windows.
#[derive(Default)]
pub struct MinMax<const IS_MAX: bool>(Value);

impl<const IS_MAX: bool> Accumulator for MinMax<IS_MAX> {
    fn update(&mut self, row: &[ValueRef], _: i64) -> ArgumentResult<()> {
        let order = self.0.cmp_value_ref(row[0]);
        if matches!(self.0, Value::Empty) || if IS_MAX { order.is_lt() } else { order.is_gt() } {
            self.0 = row[0].into();
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl<const IS_MAX: bool> MinMax<IS_MAX> {
    pub fn value(&mut self) -> Value {
        std::mem::take(&mut self.0)
    }
}
