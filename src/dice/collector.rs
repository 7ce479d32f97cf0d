//! Records which targets a search has reached, and optionally how.

use std::ops::ControlFlow;

use super::answer::{Answer, NearMisses};
use super::equation::Expression;
use super::window::Window;
use super::{Equation, Error, Rational, Rules, Targets};

/// Why a search ended early.
pub enum Stop {
    Done,
    OverBudget,
}

/// Turns a search of `dice` that ran out of budget into an error.
pub fn within_budget(flow: ControlFlow<Stop>, dice: &[i64]) -> Result<(), Error> {
    match flow {
        ControlFlow::Break(Stop::OverBudget) => Err(Error::OverBudget(dice.to_vec())),
        _ => Ok(()),
    }
}

pub struct Collector<'a> {
    targets: &'a Targets,
    missing: Vec<u64>,
    still_missing: usize,
    /// A slice of the targets that contains all the missing ones.
    missing_span: &'a [i64],
    key: Option<AnswerKey>,
}

/// What is recorded only if answers are wanted.
struct AnswerKey {
    solutions: Vec<Option<Expression>>,
    misses: NearMisses,
}

impl<'a> Collector<'a> {
    pub fn new(targets: &'a Targets) -> Self {
        Self {
            targets,
            missing: targets.all_missing().to_vec(),
            still_missing: targets.values().len(),
            missing_span: targets.values(),
            key: None,
        }
    }

    pub fn with_answers(targets: &'a Targets) -> Self {
        let distinct = targets.values().len();
        let key = AnswerKey {
            solutions: vec![None; distinct],
            misses: NearMisses::new(targets.values()),
        };
        Self { key: Some(key), ..Self::new(targets) }
    }

    /// Records that the set makes `value`. The first expression for each target is kept.
    #[inline(always)]
    pub fn record(
        &mut self,
        value: Rational,
        build_expression: impl FnOnce() -> Expression,
    ) -> ControlFlow<Stop> {
        let Some(value) = value.as_integer() else { return ControlFlow::Continue(()) };
        let is_new = self.targets.mark_made(&mut self.missing, value);
        if let Some(key) = &mut self.key
            && let Some(index) = key.misses.locate(self.targets.values(), value)
            && is_new
        {
            key.solutions[index] = Some(build_expression());
        }
        self.still_missing -= usize::from(is_new);
        if self.still_missing == 0 {
            ControlFlow::Break(Stop::Done)
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn targets(&self) -> &Targets {
        self.targets
    }

    pub fn wants_answers(&self) -> bool {
        self.key.is_some()
    }

    /// The values that still matter: all if answers are wanted, otherwise those from the lowest
    /// missing target to the highest.
    pub fn window(&mut self) -> Window {
        if self.wants_answers() {
            return Window::ALL;
        }
        let is_made = |target: i64| !self.targets.is_missing(&self.missing, target);
        while let [lowest, rest @ ..] = self.missing_span
            && !rest.is_empty()
            && is_made(*lowest)
        {
            self.missing_span = rest;
        }
        while let [rest @ .., highest] = self.missing_span
            && !rest.is_empty()
            && is_made(*highest)
        {
            self.missing_span = rest;
        }
        Window::spanning(self.missing_span)
    }

    pub fn into_missing(self) -> Vec<u64> {
        self.missing
    }

    /// One answer per distinct target, ascending. Empty unless built by [`Self::with_answers`].
    pub fn into_answers(self, rules: &Rules) -> Vec<Answer> {
        let Some(key) = self.key else { return Vec::new() };
        let write =
            |solution: &Option<Expression>| Some(Equation::simplified(solution.as_ref()?, rules));
        key.misses.into_answers(self.targets.values(), key.solutions.iter().map(write).collect())
    }
}
