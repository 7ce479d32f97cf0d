//! The thread-safe entry point for ratings, answer keys and solution counts.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::caches::Caches;
use super::memo::PlannedSet;
use super::plan::Plan;
use super::score::{self, Rating, SetRatings};
use super::{countdown, counting, key};
use crate::dice::{Answer, Error, Order, Rules, Targets, Usage, row_search};

/// Each method takes any dice, in any order, and any integer target. Those that take no target
/// answer for each distinct target of the game, ascending, at about the cost of one.
pub struct Rater {
    rules: Rules,
    targets: Targets,
    count: usize,
    /// The plans for `count` dice, by which of them are equal.
    plans: Vec<OnceLock<Plan>>,
    caches: Arc<Caches>,
}

impl Rater {
    /// A rater that is fastest for sets of `count` dice.
    pub fn new(rules: Rules, targets: &Targets, count: usize) -> Result<Self, Error> {
        rules.check_count(count)?;
        let plans = match (rules.order, rules.usage) {
            (Order::Any, _) => 1 << count.saturating_sub(1),
            (Order::Fixed, Usage::All) => 1,
            (Order::Fixed, Usage::Some) if count <= 6 => (1..=count).product(),
            // Equal dice may stand anywhere, so the plans of many dice seldom repeat.
            (Order::Fixed, Usage::Some) => 0,
        };
        Ok(Self {
            rules,
            targets: targets.clone(),
            count,
            plans: vec![OnceLock::new(); plans],
            caches: Caches::shared(),
        })
    }

    /// `None` if the problem has no solution.
    pub fn rating(&self, dice: &[i64], target: i64) -> Result<Option<Rating>, Error> {
        Ok(self.rate(dice, &[target])?.ratings[0])
    }

    pub fn ratings(&self, dice: &[i64]) -> Result<Vec<Option<Rating>>, Error> {
        Ok(self.ratings_with_cost(dice)?.ratings)
    }

    /// The ratings of all targets, with the work that they took.
    pub(super) fn ratings_with_cost(&self, dice: &[i64]) -> Result<SetRatings, Error> {
        self.rate(dice, self.targets.values())
    }

    /// The solution for an answer key, or else the nearest miss.
    pub fn best_answer(&self, dice: &[i64], target: i64) -> Result<Answer, Error> {
        Ok(self.best_answers_for(dice, &[target])?.remove(0))
    }

    pub fn best_answers(&self, dice: &[i64]) -> Result<Vec<Answer>, Error> {
        self.best_answers_for(dice, self.targets.values())
    }

    /// How many different solutions there are; `None` unless [`Rules::counts_solutions`].
    pub fn solution_count(&self, dice: &[i64], target: i64) -> Result<Option<BigUint>, Error> {
        Ok(self.count_solutions(dice, &[target])?.and_then(|mut counts| counts.pop()))
    }

    pub fn solution_counts(&self, dice: &[i64]) -> Result<Option<Vec<BigUint>>, Error> {
        self.count_solutions(dice, self.targets.values())
    }

    /// A rough upper bound on the memory for one set. Only large sets come near the work budget.
    pub fn max_bytes(&self) -> u64 {
        let is_large = self.count > if self.rules.is_row() { 8 } else { 5 };
        let is_countdown = self.rules.is_like_countdown() && self.count == 6;
        if is_large && !is_countdown { 300 << 20 } else { 0 }
    }

    fn rate(&self, dice: &[i64], targets: &[i64]) -> Result<SetRatings, Error> {
        self.with_set(dice, |set| match countdown::ratings(set, targets) {
            Some(ratings) => Ok(SetRatings { ratings, steps: 0 }),
            None => score::rate(
                set,
                targets,
                self.caches_for(set, targets).map(|caches| &caches.scores),
            ),
        })
    }

    fn best_answers_for(&self, dice: &[i64], targets: &[i64]) -> Result<Vec<Answer>, Error> {
        if self.rules.has_codes() {
            self.rules.check_count(dice.len())?;
            return row_search::answers(&self.rules, dice, &Targets::new(targets.iter().copied()));
        }
        self.with_set(dice, |set| {
            key::keys(set, targets, self.caches_for(set, targets).map(|caches| &caches.derivations))
        })
    }

    fn count_solutions(
        &self,
        dice: &[i64],
        targets: &[i64],
    ) -> Result<Option<Vec<BigUint>>, Error> {
        let count = |set: PlannedSet| {
            if self.rules.has_codes() {
                counting::count_codes(set, targets)
            } else {
                counting::count_forms(
                    set,
                    targets,
                    self.caches_for(set, targets).map(|caches| &caches.last_steps),
                )
            }
        };
        let is_counted = self.rules.counts_solutions(dice.len());
        is_counted.then(|| self.with_set(dice, count)).transpose()
    }

    /// Single problems come from a list or a draw, and may have little in common. The tables of a
    /// few dice are then quicker to rebuild than to cache.
    fn caches_for(&self, set: PlannedSet, targets: &[i64]) -> Option<&Caches> {
        (set.dice.len() > 4 || targets == self.targets.values()).then_some(&self.caches)
    }

    fn with_set<T>(
        &self,
        dice: &[i64],
        work: impl FnOnce(PlannedSet) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.rules.check_count(dice.len())?;
        let mut dice = Cow::Borrowed(dice);
        if self.rules.order == Order::Any && !dice.is_sorted() {
            dice.to_mut().sort_unstable();
        }
        work(PlannedSet { rules: &self.rules, plan: &self.plan(&dice), dice: &dice })
    }

    fn plan(&self, dice: &[i64]) -> Cow<'_, Plan> {
        // A fixed order of all the dice leaves no choice between equal ones.
        let equals_matter = (self.rules.order, self.rules.usage) != (Order::Fixed, Usage::All);
        let first_equal = |index: usize| {
            (0..index).find(|&other| equals_matter && dice[other] == dice[index]).unwrap_or(index)
        };
        let new_plan =
            || Plan::new(&self.rules, &(0..dice.len()).map(first_equal).collect::<Vec<_>>());
        if dice.len() != self.count || self.plans.is_empty() {
            return Cow::Owned(new_plan());
        }
        let pattern = match (self.rules.order, self.rules.usage) {
            (Order::Any, _) => {
                dice.array_windows().fold(0, |bits, [a, b]| bits << 1 | usize::from(a == b))
            }
            (Order::Fixed, Usage::All) => 0,
            // A number in the factorial base, with a digit for each die.
            (Order::Fixed, Usage::Some) => {
                (0..dice.len()).fold(0, |number, index| number * (index + 1) + first_equal(index))
            }
        };
        Cow::Borrowed(self.plans[pattern].get_or_init(new_plan))
    }
}
