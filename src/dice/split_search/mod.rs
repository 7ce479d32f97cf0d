//! The solver for any order, precedence or brackets: everything that `row_search` does not cover.
//!
//! It is dynamic programming over subsets. The last step of an equation joins a value of one group
//! of dice to a value of the rest, so the values of a group follow from those of smaller groups,
//! which many sets share. Order decides how a group may split, and grouping decides what each side
//! may be.

mod budget;
mod cache;
mod distinct;
mod group;
mod integer;
mod joins;
mod listing;
mod part_values;
mod steps;
mod values;

pub use cache::Cache;
pub use distinct::DistinctValues;
pub use integer::IntegerSearch;
pub use joins::{Join, LastStep, Part, joins, root_parts};
pub use steps::{for_each_step, for_each_step_into};
pub use values::Values;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use self::budget::{Accounting, BudgetedSearch};
use self::part_values::{PartValues, join_expression, values_of};
use super::Rules;
use super::collector::{Collector, Stop};
use super::equation::Expression;

const MAX_CACHE_BYTES: usize = 200 << 20;

pub struct SplitSearch {
    rules: Rules,
    cache: Cache<Part, PartValues>,
    /// A cheaper search, used where [`Rules::with_only_positive_steps`] applies.
    positive: OnceLock<Box<Self>>,
}

impl SplitSearch {
    pub fn new(rules: Rules) -> Self {
        Self::with_cache(rules, MAX_CACHE_BYTES)
    }

    fn with_cache(rules: Rules, max_bytes: usize) -> Self {
        Self { rules, cache: Cache::new(max_bytes), positive: OnceLock::new() }
    }

    /// Passes `collector` every value that `dice` make and that it can use, using the fewest dice
    /// first.
    pub fn search(&self, dice: &[i64], collector: &mut Collector) -> ControlFlow<Stop> {
        // Other steps may give a key's first solution, or its nearest miss.
        if !collector.wants_answers()
            && let Some(rules) = self.rules.with_only_positive_steps(dice, collector.targets())
        {
            let positive = self
                .positive
                .get_or_init(|| Box::new(Self::with_cache(rules, MAX_CACHE_BYTES / 4)));
            match positive.search(dice, collector) {
                Break(Stop::OverBudget) => {}
                flow => return flow,
            }
        }
        // Recording a value twice is harmless.
        match self.search_with(Accounting::UpperBound, dice, collector) {
            Break(Stop::OverBudget) => self.search_with(Accounting::Exact, dice, collector),
            flow => flow,
        }
    }

    fn search_with(
        &self,
        accounting: Accounting,
        dice: &[i64],
        collector: &mut Collector,
    ) -> ControlFlow<Stop> {
        let mut budget = BudgetedSearch::new(self, accounting);
        for part in root_parts(&self.rules, dice) {
            if let &[die] = part.0.dice() {
                collector.record(die.into(), || Expression::Die(die))?;
            }
            for join in joins(&self.rules, part) {
                let sides = budget.sides(&join)?;
                for operator in join.operators.iter() {
                    for_each_step_into(
                        collector.window(),
                        &self.rules,
                        values_of(&sides),
                        operator,
                        #[inline(always)]
                        |step, operands| {
                            collector
                                .record(step.value, || join_expression(&sides, operator, operands))
                        },
                    )?;
                }
            }
        }
        Continue(())
    }
}
