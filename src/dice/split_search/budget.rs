//! Computes the parts of one set, within the work budget.
//!
//! A part is charged even if the cache has it, so whether a set is within budget never depends on
//! which sets came before.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::part_values::{Cost, PartValues, Sides, count_steps};
use super::{Join, Part, SplitSearch, joins};
use crate::dice::collector::Stop;

const BUDGET: Cost = Cost { steps: 60_000_000, values: 4_000_000 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accounting {
    /// Each part is charged once, which takes a walk through all those below it.
    Exact,
    /// A cached part is charged its [`PartValues::tree_cost`] without that walk. This is never
    /// less, so it can show that a set is within budget, but not that it is over.
    UpperBound,
}

pub struct BudgetedSearch<'a> {
    pub splits: &'a SplitSearch,
    accounting: Accounting,
    /// The parts that have been charged one by one.
    parts: FxHashMap<Part, Arc<PartValues>>,
    cost: Cost,
}

impl<'a> BudgetedSearch<'a> {
    pub fn new(splits: &'a SplitSearch, accounting: Accounting) -> Self {
        Self { splits, accounting, parts: FxHashMap::default(), cost: Cost::default() }
    }

    pub fn charge(&mut self, steps: u64) -> ControlFlow<Stop> {
        self.cost.steps += steps;
        if self.cost.steps > BUDGET.steps || self.cost.values > BUDGET.values {
            Break(Stop::OverBudget)
        } else {
            Continue(())
        }
    }

    /// Both sides of a join. The steps between them are charged to the budget.
    pub fn sides(&mut self, join: &Join) -> ControlFlow<Stop, Sides> {
        let sides = [self.part_values(join.left)?, self.part_values(join.right)?];
        self.charge(count_steps(join, &sides))?;
        Continue(sides)
    }

    fn part_values(&mut self, part: Part) -> ControlFlow<Stop, Arc<PartValues>> {
        if let Some(part_values) = self.parts.get(&part) {
            return Continue(part_values.clone());
        }
        let SplitSearch { rules, cache, .. } = self.splits;
        let cached = match cache.get(&part) {
            Some(part_values) if self.accounting == Accounting::UpperBound => {
                self.cost = self.cost + part_values.tree_cost;
                return Continue(part_values);
            }
            cached => cached,
        };
        let joins = joins(rules, part);
        let mut sides = Vec::with_capacity(joins.len());
        for join in &joins {
            sides.push(self.sides(join)?);
        }
        let part_values = match cached {
            Some(part_values) => part_values,
            None => {
                let part_values = match *part.0.dice() {
                    [die] => PartValues::die(die),
                    _ => {
                        let max_values = BUDGET.values.saturating_sub(self.cost.values);
                        PartValues::join(rules, &joins, sides, max_values)?
                    }
                };
                let bytes = part_values.heap_bytes();
                cache.insert(part, part_values, bytes)
            }
        };
        self.cost.values += part_values.values.len() as u64;
        self.charge(0)?;
        self.parts.insert(part, part_values.clone());
        Continue(part_values)
    }
}
