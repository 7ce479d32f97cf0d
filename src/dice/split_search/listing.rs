//! Enumerates the derivations of one value, from the last step backwards.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Accounting, BudgetedSearch};
use super::part_values::values_of;
use super::{Part, SplitSearch, for_each_step, joins, root_parts};
use crate::dice::Rational;
use crate::dice::collector::Stop;
use crate::dice::equation::{AlgebraicForm, Expression};
use crate::dice::solution_list::SolutionList;

/// Building and comparing an expression takes about as long as this many steps.
const STEPS_PER_EXPRESSION: u64 = 40;

impl SplitSearch {
    /// Lists the solutions for `target`, using the fewest dice first.
    pub fn list(&self, dice: &[i64], target: i64, listing: &mut SolutionList) -> ControlFlow<Stop> {
        // Different derivations of a part may give the same solution, so each part keeps more than
        // the list's limit.
        let max_derivations = listing.limit().saturating_mul(4).saturating_add(1_000);
        let mut lister = Lister {
            budget: BudgetedSearch::new(self, Accounting::Exact),
            cache: FxHashMap::default(),
            max_derivations,
            cut_short: false,
        };
        for part in root_parts(&self.rules, dice) {
            lister.for_each_derivation(part, target.into(), &mut |derivation| {
                listing.add(&derivation)
            })?;
        }
        listing.is_truncated |= lister.cut_short;
        Continue(())
    }
}

struct Lister<'a> {
    budget: BudgetedSearch<'a>,
    cache: FxHashMap<(Part, Rational), Rc<[Expression]>>,
    max_derivations: usize,
    cut_short: bool,
}

impl Lister<'_> {
    fn for_each_derivation(
        &mut self,
        part: Part,
        value: Rational,
        visit: &mut dyn FnMut(Expression) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        let splits = self.budget.splits;
        if let &[die] = part.0.dice()
            && value == die.into()
        {
            visit(Expression::Die(die))?;
        }
        for join in joins(&splits.rules, part) {
            let sides = self.budget.sides(&join)?;
            for operator in join.operators.iter() {
                for_each_step(&splits.rules, values_of(&sides), operator, |step, [i, j]| {
                    if step.value == value {
                        let lefts = self.derivations(join.left, sides[0].values[i as usize])?;
                        let rights = self.derivations(join.right, sides[1].values[j as usize])?;
                        for (left, right) in lefts
                            .iter()
                            .flat_map(|left| rights.iter().map(move |right| (left, right)))
                        {
                            self.budget.charge(STEPS_PER_EXPRESSION)?;
                            visit(Expression::step(left.clone(), operator, right.clone()))?;
                        }
                    }
                    Continue(())
                })?;
            }
        }
        Continue(())
    }

    /// One derivation of `value` from `part` for each algebraic form.
    fn derivations(&mut self, part: Part, value: Rational) -> ControlFlow<Stop, Rc<[Expression]>> {
        if let Some(cached) = self.cache.get(&(part, value)) {
            return Continue(cached.clone());
        }
        let rules = self.budget.splits.rules;
        let max_derivations = self.max_derivations;
        let mut derivations = Vec::new();
        let mut forms = FxHashSet::default();
        let flow = self.for_each_derivation(part, value, &mut |derivation| {
            if forms.insert(AlgebraicForm::of(&derivation, &rules)) {
                derivations.push(derivation);
            }
            if derivations.len() < max_derivations {
                Continue(())
            } else {
                ControlFlow::Break(Stop::Done)
            }
        });
        match flow {
            ControlFlow::Break(Stop::Done) => self.cut_short = true,
            flow => flow?,
        }
        let derivations: Rc<[Expression]> = derivations.into();
        self.cache.insert((part, value), derivations.clone());
        Continue(derivations)
    }
}
