//! `count`, `min`, `max`, and the check that a group has one value.

use rusqlite::types::ValueRef;

use super::Tally;
use crate::query::engine::arguments::Checked;
use crate::query::value::Value;

#[derive(Default)]
pub struct TwoValues {
    first: Option<Value>,
    differs: bool,
}

impl Tally for TwoValues {
    const SKIPS_EMPTY: bool = false;

    fn take(&mut self, row: &[ValueRef], _: i64) -> Checked<()> {
        match &self.first {
            Some(first) => self.differs |= !first.is_same_as(row[0]),
            None => self.first = Some(row[0].into()),
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.first.as_ref().map_or(0, Value::heap_bytes)
    }
}

impl TwoValues {
    pub fn differ(&mut self) -> Value {
        Value::Whole(self.differs.into())
    }

    pub fn first(&mut self) -> Value {
        self.first.take().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Count(i64);

impl Tally for Count {
    fn take(&mut self, _: &[ValueRef], sign: i64) -> Checked<()> {
        self.0 += sign;
        Ok(())
    }
}

impl Count {
    pub fn count(&mut self) -> Value {
        Value::Whole(self.0)
    }
}

/// The least or the greatest value. It cannot take a row away, so it serves no window.
#[derive(Default)]
pub struct Extreme<const IS_GREATEST: bool>(Value);

impl<const IS_GREATEST: bool> Tally for Extreme<IS_GREATEST> {
    fn take(&mut self, row: &[ValueRef], _: i64) -> Checked<()> {
        let order = self.0.compare_with(row[0]);
        if matches!(self.0, Value::Empty) || if IS_GREATEST { order.is_lt() } else { order.is_gt() }
        {
            self.0 = row[0].into();
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl<const IS_GREATEST: bool> Extreme<IS_GREATEST> {
    pub fn value(&mut self) -> Value {
        std::mem::take(&mut self.0)
    }
}
