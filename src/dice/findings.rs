//! What a solver notes as it meets the values that a set makes.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::equation::{Expression, Form};
use super::split_search::Window;
use super::targets::locate;
use super::{Equation, Rational, Rules, Targets};

/// The answer to one problem: a set and a target.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Solved(Equation),
    /// `nearest` is the closest whole value that can be made, if any can.
    Missed {
        nearest: Option<i64>,
    },
}

impl Answer {
    /// The solution, or else the nearest miss.
    pub fn parts(&self) -> (Option<&Equation>, Option<i64>) {
        match self {
            Self::Solved(equation) => (Some(equation), None),
            Self::Missed { nearest } => (None, *nearest),
        }
    }
}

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

/// The lowest and highest value met below each target and above the one before; the last entry is
/// for values above all targets.
pub struct Misses(Vec<Option<[i64; 2]>>);

impl Misses {
    pub fn new(targets: &[i64]) -> Self {
        Self(vec![None; targets.len() + 1])
    }

    /// The place of `value` among the targets. Any other value is noted as a miss.
    #[inline]
    pub fn place(&mut self, targets: &[i64], value: i64) -> Option<usize> {
        let note = |gap: usize| {
            let [lowest, highest] = self.0[gap].unwrap_or([value; 2]);
            self.0[gap] = Some([lowest.min(value), highest.max(value)]);
        };
        locate(targets, value).map_err(note).ok()
    }

    /// Each target's solution, or else its nearest miss.
    pub fn into_answers(self, targets: &[i64], solutions: Vec<Option<Equation>>) -> Vec<Answer> {
        let nearest = self.nearest(
            &mut targets.iter().zip(&solutions).filter(|it| it.1.is_some()).map(|it| *it.0),
        );
        let answer = |(&target, solution): (&i64, Option<Equation>)| {
            solution.map_or_else(|| Answer::Missed { nearest: nearest(target) }, Answer::Solved)
        };
        targets.iter().zip(solutions).map(answer).collect()
    }

    /// The closest value to a target, of the misses and the `solved` targets.
    pub fn nearest(
        self,
        solved: &mut dyn Iterator<Item = i64>,
    ) -> impl Fn(i64) -> Option<i64> + use<> {
        let mut made: Vec<i64> = self.0.into_iter().flatten().flatten().chain(solved).collect();
        made.sort();
        move |target| {
            let above = made.partition_point(|&value| value < target);
            let neighbours = &made[above.saturating_sub(1)..made.len().min(above + 1)];
            neighbours.iter().copied().min_by_key(|value| value.abs_diff(target))
        }
    }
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

/// The different solutions of one problem, up to a limit.
pub struct SolutionList {
    pub equations: Vec<Equation>,
    /// Whether the list may lack some.
    pub cut_short: bool,
    rules: Rules,
    limit: usize,
    forms: FxHashSet<Form>,
}

impl SolutionList {
    pub fn new(rules: Rules, limit: usize) -> Self {
        Self { equations: Vec::new(), cut_short: false, rules, limit, forms: FxHashSet::default() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn add(&mut self, expression: &Expression) -> ControlFlow<Stop> {
        // Where the codes are the answer, every list of codes is a different one.
        let is_new = self.rules.has_codes() || self.forms.insert(Form::of(expression, &self.rules));
        if is_new && self.equations.len() == self.limit {
            self.cut_short = true;
            return ControlFlow::Break(Stop::Satisfied);
        }
        if is_new {
            self.equations.push(Equation::write_in_form(expression, &self.rules));
        }
        ControlFlow::Continue(())
    }
}
