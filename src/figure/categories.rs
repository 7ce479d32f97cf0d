//! An ordered set of distinct values: a chart's panels, its series, or the categories of an axis.

use std::collections::BTreeMap;

use crate::query::Value;

/// Bounds memory. Far fewer fit in a chart, but an error can report counts up to this.
pub const MAX_CATEGORIES: usize = 200_000;

/// Maps each distinct value to its index in the chart.
#[derive(Default)]
pub struct Categories(BTreeMap<Vec<Value>, usize>);

impl Categories {
    pub fn insert(&mut self, values: &[Value]) {
        if !self.0.contains_key(values) && self.0.len() <= MAX_CATEGORIES {
            self.0.insert(values.to_vec(), self.0.len());
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn index_of(&self, values: &[Value]) -> Option<usize> {
        self.0.get(values).copied()
    }

    pub fn in_order(&self) -> Vec<&[Value]> {
        let mut all = vec![&[][..]; self.len()];
        for (values, &index) in &self.0 {
            all[index] = values;
        }
        all
    }

    /// A stable sort.
    pub fn sort<K: Ord>(&mut self, key: impl Fn(&Value) -> K) {
        let mut all: Vec<_> = self.in_order().into_iter().map(<[Value]>::to_vec).collect();
        all.sort_by_cached_key(|values| values.iter().map(&key).collect::<Vec<_>>());
        self.0.extend(all.into_iter().zip(0..));
    }

    /// True for `1..4` and `1..10`, for example.
    pub fn differ_only_in_digits(&self) -> bool {
        let pattern = |values: &Vec<Value>| match &values[0] {
            Value::Text(name) => name.replace(|c: char| c.is_ascii_digit(), ""),
            _ => String::new(),
        };
        let first = self.0.keys().next().map(pattern);
        self.0.keys().all(|values| Some(pattern(values)) == first)
    }

    /// Adds the missing integers of a nearly unbroken run, so that a gap is visible.
    pub fn fill_gaps(&mut self) {
        let integer = |values: &Vec<Value>| {
            values[0]
                .number()
                .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)
                .map(|number| number as i64)
        };
        let Some(numbers) = self.0.keys().map(integer).collect::<Option<Vec<_>>>() else { return };
        let step = numbers.windows(2).map(|pair| pair[1] - pair[0]).fold(0, num_integer::gcd);
        if let [first, _, .., last] = numbers[..]
            && (last - first) / step < 2 * numbers.len() as i64
        {
            for number in (first..last).step_by(step as usize) {
                self.insert(&[Value::Integer(number)]);
            }
        }
    }
}
