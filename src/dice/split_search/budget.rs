//! The work on one set, and its budget.
//!
//! A part is charged even if the cache has it, so whether a set is within budget never depends on
//! which sets came before.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::part_values::{Cost, Made, Sides, count_steps};
use super::{Join, Part, SplitSearch, joins};
use crate::dice::collector::Stop;

const BUDGET: Cost = Cost { steps: 60_000_000, values: 4_000_000 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accounting {
    /// Each part is charged once, which takes a walk through all those below it.
    Exact,
    /// A cached part is charged its [`Made::tree_cost`] without that walk. This is never less, so
    /// it can show that a set is within budget, but not that it is over.
    Generous,
}

pub struct Work<'a> {
    pub splits: &'a SplitSearch,
    accounting: Accounting,
    /// The parts that have been charged one by one.
    parts: FxHashMap<Part, Arc<Made>>,
    cost: Cost,
}

impl<'a> Work<'a> {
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

    /// Both sides of a join, with the steps between them paid for.
    pub fn sides(&mut self, join: &Join) -> ControlFlow<Stop, Sides> {
        let sides = [self.made(join.left)?, self.made(join.right)?];
        self.charge(count_steps(join, &sides))?;
        Continue(sides)
    }

    fn made(&mut self, part: Part) -> ControlFlow<Stop, Arc<Made>> {
        if let Some(made) = self.parts.get(&part) {
            return Continue(made.clone());
        }
        let SplitSearch { rules, cache, .. } = self.splits;
        let cached = match cache.get(&part) {
            Some(made) if self.accounting == Accounting::Generous => {
                self.cost = self.cost + made.tree_cost;
                return Continue(made);
            }
            cached => cached,
        };
        let joins = joins(rules, part);
        let mut sides = Vec::with_capacity(joins.len());
        for join in &joins {
            sides.push(self.sides(join)?);
        }
        let made = match cached {
            Some(made) => made,
            None => {
                let made = match *part.0.dice() {
                    [die] => Made::die(die),
                    _ => {
                        let room = BUDGET.values.saturating_sub(self.cost.values);
                        Made::join(rules, &joins, sides, room)?
                    }
                };
                let bytes = made.heap_bytes();
                cache.insert(part, made, bytes)
            }
        };
        self.cost.values += made.values.len() as u64;
        self.charge(0)?;
        self.parts.insert(part, made.clone());
        Continue(made)
    }
}
