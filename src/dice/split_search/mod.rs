//! Solving under any rules but a row's.
//!
//! The last step of an equation joins a value of one group of dice to a value of the rest. So the
//! values of a group follow from those of smaller groups, which many sets share. Order decides
//! how a group may split, and grouping decides what each side may be.

mod cache;
mod countdown;
mod group;
mod joins;
mod listing;

pub use countdown::Countdown;
pub use joins::{Join, Part, joins, wholes};

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::cache::Cache;
use super::equation::Expression;
use super::findings::{Findings, Stop};
use super::{Operator, Operators, Rules, Value};

/// The work budget for one set: steps tried, and values of its groups held.
const MAX_STEPS: u64 = 60_000_000;
const MAX_VALUES: usize = 4_000_000;

/// Every value that a part makes, each with one way to make it.
#[derive(Default)]
struct Made {
    values: Vec<Value>,
    /// Empty for a single die.
    origins: Vec<Origin>,
    sides: Vec<[Arc<Made>; 2]>,
}

#[derive(Clone, Copy)]
struct Origin {
    sides: u16,
    operator: Operator,
    places: [u32; 2],
}

impl Made {
    fn expression(&self, place: u32) -> Expression {
        match self.origins.get(place as usize) {
            None => Expression::Die(self.values[0].numerator()),
            Some(origin) => {
                joined(&self.sides[usize::from(origin.sides)], origin.operator, origin.places)
            }
        }
    }
}

fn joined([left, right]: &[Arc<Made>; 2], operator: Operator, places: [u32; 2]) -> Expression {
    Expression::step(left.expression(places[0]), operator, right.expression(places[1]))
}

pub struct SplitSearch {
    rules: Rules,
    cache: Cache<Part, Made>,
}

impl SplitSearch {
    pub fn new(rules: Rules) -> Self {
        Self { rules, cache: Cache::default() }
    }

    /// Meets every value that `dice` make, with the fewest dice first.
    pub fn survey(&self, dice: &[i64], findings: &mut Findings) -> ControlFlow<Stop> {
        let mut work = Work::new(self);
        for part in wholes(&self.rules, dice) {
            if let &[die] = part.0.dice() {
                findings.note(die.into(), || Expression::Die(die))?;
            }
            for join in joins(&self.rules, part) {
                let sides = work.sides(&join)?;
                self.each_step(&sides, join.operators, |value, operator, places| {
                    findings.note(value, || joined(&sides, operator, places))
                })?;
            }
        }
        Continue(())
    }

    #[inline]
    fn each_step(
        &self,
        [left, right]: &[Arc<Made>; 2],
        operators: Operators,
        mut visit: impl FnMut(Value, Operator, [u32; 2]) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        for operator in operators.iter() {
            for (i, &a) in (0..).zip(&left.values) {
                for (j, &b) in (0..).zip(&right.values) {
                    if let Ok(value) = self.rules.apply(a, operator, b) {
                        visit(value, operator, [i, j])?;
                    }
                }
            }
        }
        Continue(())
    }
}

/// The work on one set. A part is charged to the budget even if the cache has it, so whether a
/// set is within budget never depends on which sets came before.
struct Work<'a> {
    splits: &'a SplitSearch,
    parts: FxHashMap<Part, Arc<Made>>,
    steps: u64,
    values: usize,
}

impl<'a> Work<'a> {
    fn new(splits: &'a SplitSearch) -> Self {
        Self { splits, parts: FxHashMap::default(), steps: 0, values: 0 }
    }

    fn charge(&mut self, steps: u64) -> ControlFlow<Stop> {
        self.steps += steps;
        if self.steps > MAX_STEPS || self.values > MAX_VALUES {
            Break(Stop::OverBudget)
        } else {
            Continue(())
        }
    }

    /// Both sides of a join, with the steps between them paid for.
    fn sides(&mut self, join: &Join) -> ControlFlow<Stop, [Arc<Made>; 2]> {
        let sides = [self.made(join.left)?, self.made(join.right)?];
        let pairs = sides[0].values.len() as u64 * sides[1].values.len() as u64;
        self.charge(pairs * join.operators.len() as u64)?;
        Continue(sides)
    }

    fn made(&mut self, part: Part) -> ControlFlow<Stop, Arc<Made>> {
        if let Some(made) = self.parts.get(&part) {
            return Continue(made.clone());
        }
        let joins = joins(&self.splits.rules, part);
        let mut sides = Vec::with_capacity(joins.len());
        for join in &joins {
            sides.push(self.sides(join)?);
        }
        let made = match self.splits.cache.get(&part) {
            Some(made) => made,
            None => {
                let made = self.build(part, &joins, sides)?;
                let bytes = made.values.len() * (size_of::<Value>() + size_of::<Origin>())
                    + 16 * joins.len();
                self.splits.cache.insert(part, made, bytes)
            }
        };
        self.values += made.values.len();
        self.charge(0)?;
        self.parts.insert(part, made.clone());
        Continue(made)
    }

    fn build(
        &self,
        part: Part,
        joins: &[Join],
        sides: Vec<[Arc<Made>; 2]>,
    ) -> ControlFlow<Stop, Made> {
        if let &[die] = part.0.dice() {
            return Continue(Made { values: vec![die.into()], ..Made::default() });
        }
        let mut values = Vec::new();
        let mut origins = Vec::new();
        let mut seen = FxHashSet::default();
        for ((number, join), pair) in (0..).zip(joins).zip(&sides) {
            self.splits.each_step(pair, join.operators, |value, operator, places| {
                if seen.insert(value) {
                    values.push(value);
                    origins.push(Origin { sides: number, operator, places });
                }
                if self.values + values.len() > MAX_VALUES {
                    Break(Stop::OverBudget)
                } else {
                    Continue(())
                }
            })?;
        }
        values.shrink_to_fit();
        origins.shrink_to_fit();
        Continue(Made { values, origins, sides })
    }
}
