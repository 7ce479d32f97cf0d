//! Solving under any rules but a row's.
//!
//! The last step of an equation joins a value of one group of dice to a value of the rest. So the
//! values of a group follow from those of smaller groups, which many sets share. Order decides
//! how a group may split, and grouping decides what each side may be.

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
pub use integer::WholeSearch;
pub use joins::{Join, Part, joins, wholes};
pub use steps::{each_step, each_step_into};
pub use values::Values;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use self::budget::{Accounting, Work};
use self::part_values::{Made, joined, values_of};
use super::Rules;
use super::collector::{Findings, Stop};
use super::equation::Expression;

const MAX_CACHE_BYTES: usize = 200 << 20;

pub struct SplitSearch {
    rules: Rules,
    cache: Cache<Part, Made>,
    /// The smaller search that serves where [`Rules::with_only_positive_steps`] does.
    positive: OnceLock<Box<Self>>,
}

impl SplitSearch {
    pub fn new(rules: Rules) -> Self {
        Self::with_cache(rules, MAX_CACHE_BYTES)
    }

    fn with_cache(rules: Rules, max_bytes: usize) -> Self {
        Self { rules, cache: Cache::new(max_bytes), positive: OnceLock::new() }
    }

    /// Meets every value that `dice` make and `findings` can use, with the fewest dice first.
    pub fn survey(&self, dice: &[i64], findings: &mut Findings) -> ControlFlow<Stop> {
        // Other steps may give a key's first solution, or its nearest miss.
        if !findings.has_key()
            && let Some(rules) = self.rules.with_only_positive_steps(dice, findings.targets())
        {
            let positive = self
                .positive
                .get_or_init(|| Box::new(Self::with_cache(rules, MAX_CACHE_BYTES / 4)));
            match positive.survey(dice, findings) {
                Break(Stop::OverBudget) => {}
                flow => return flow,
            }
        }
        // Meeting a value twice does no harm.
        match self.survey_with(Accounting::Generous, dice, findings) {
            Break(Stop::OverBudget) => self.survey_with(Accounting::Exact, dice, findings),
            flow => flow,
        }
    }

    fn survey_with(
        &self,
        accounting: Accounting,
        dice: &[i64],
        findings: &mut Findings,
    ) -> ControlFlow<Stop> {
        let mut work = Work::new(self, accounting);
        for part in wholes(&self.rules, dice) {
            if let &[die] = part.0.dice() {
                findings.note(die.into(), || Expression::Die(die))?;
            }
            for join in joins(&self.rules, part) {
                let sides = work.sides(&join)?;
                for operator in join.operators.iter() {
                    each_step_into(
                        findings.window(),
                        &self.rules,
                        values_of(&sides),
                        operator,
                        #[inline(always)]
                        |step, operands| {
                            findings.note(step.value, || joined(&sides, operator, operands))
                        },
                    )?;
                }
            }
        }
        Continue(())
    }
}
