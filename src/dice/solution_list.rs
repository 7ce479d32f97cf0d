//! Collects the distinct solutions of one problem.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::collector::Stop;
use super::equation::{AlgebraicForm, Expression};
use super::{Equation, Rules};

/// The different solutions of one problem, up to a limit.
pub struct SolutionList {
    pub equations: Vec<Equation>,
    /// Whether solutions may have been left out.
    pub is_truncated: bool,
    rules: Rules,
    limit: usize,
    forms: FxHashSet<AlgebraicForm>,
}

impl SolutionList {
    pub fn new(rules: Rules, limit: usize) -> Self {
        Self {
            equations: Vec::new(),
            is_truncated: false,
            rules,
            limit,
            forms: FxHashSet::default(),
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn add(&mut self, expression: &Expression) -> ControlFlow<Stop> {
        // Where the codes are the answer, every list of codes is a different one.
        let is_new =
            self.rules.has_codes() || self.forms.insert(AlgebraicForm::of(expression, &self.rules));
        if is_new && self.equations.len() == self.limit {
            self.is_truncated = true;
            return ControlFlow::Break(Stop::Done);
        }
        if is_new {
            self.equations.push(Equation::simplified_keeping_form(expression, &self.rules));
        }
        ControlFlow::Continue(())
    }
}
