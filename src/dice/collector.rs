//! What a solver notes as it meets the values that a set makes.

use std::ops::ControlFlow;

use super::answer::{Answer, Misses};
use super::equation::Expression;
use super::window::Window;
use super::{Equation, Rational, Rules, Targets};

/// Why a solver stopped before it met every value.
pub enum Stop {
    Satisfied,
    OverBudget,
}

pub struct Findings<'a> {
    targets: &'a Targets,
    missing: Vec<u64>,
    still_missing: usize,
    /// A run of the targets that holds all those missing.
    open: &'a [i64],
    key: Option<Key>,
}

/// The extra notes that an answer key needs.
struct Key {
    solutions: Vec<Option<Expression>>,
    misses: Misses,
}

impl<'a> Findings<'a> {
    pub fn new(targets: &'a Targets) -> Self {
        Self {
            targets,
            missing: targets.all_missing().to_vec(),
            still_missing: targets.values().len(),
            open: targets.values(),
            key: None,
        }
    }

    pub fn with_key(targets: &'a Targets) -> Self {
        let distinct = targets.values().len();
        let key = Key { solutions: vec![None; distinct], misses: Misses::new(targets.values()) };
        Self { key: Some(key), ..Self::new(targets) }
    }

    /// Notes that the set makes `value`. The first way to each target is kept.
    #[inline(always)]
    pub fn note(&mut self, value: Rational, how: impl FnOnce() -> Expression) -> ControlFlow<Stop> {
        let Some(value) = value.whole() else { return ControlFlow::Continue(()) };
        let is_new = self.targets.strike(&mut self.missing, value);
        if let Some(key) = &mut self.key
            && let Some(place) = key.misses.place(self.targets.values(), value)
            && is_new
        {
            key.solutions[place] = Some(how());
        }
        self.still_missing -= usize::from(is_new);
        if self.still_missing == 0 {
            ControlFlow::Break(Stop::Satisfied)
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn targets(&self) -> &Targets {
        self.targets
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// The values that are still of use: any for a key, else from the lowest missing target to the
    /// highest.
    pub fn window(&mut self) -> Window {
        if self.has_key() {
            return Window::ALL;
        }
        let is_made = |target: i64| !self.targets.is_in(&self.missing, target);
        while let [lowest, rest @ ..] = self.open
            && !rest.is_empty()
            && is_made(*lowest)
        {
            self.open = rest;
        }
        while let [rest @ .., highest] = self.open
            && !rest.is_empty()
            && is_made(*highest)
        {
            self.open = rest;
        }
        Window::spanning(self.open)
    }

    pub fn into_missing(self) -> Vec<u64> {
        self.missing
    }

    /// One answer per distinct target, ascending; none without a key.
    pub fn into_answers(self, rules: &Rules) -> Vec<Answer> {
        let Some(key) = self.key else { return Vec::new() };
        let write =
            |solution: &Option<Expression>| Some(Equation::write(solution.as_ref()?, rules));
        key.misses.into_answers(self.targets.values(), key.solutions.iter().map(write).collect())
    }
}
