//! Counting the different solutions of each target.

use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::memo::{Memo, NodeCache, PlannedSet, Summary, ValueId};
use crate::dice::equation::{AlgebraicForm, Step};
use crate::dice::split_search::LastStep;
use crate::dice::{Error, Rules};

/// Where the rules have codes, each list of codes is a solution.
pub fn count_codes(set: PlannedSet, targets: &[i64]) -> Result<Vec<BigUint>, Error> {
    let memo = Memo::<CodeListCount>::fill(set, None)?;
    let mut counts = vec![BigUint::ZERO; targets.len()];
    for hit in memo.target_hits(targets) {
        counts[hit.target] = BigUint::from_slice(&hit.summary.0);
    }
    Ok(counts)
}

/// A count in base 2^32, lowest digit first. 100 dice have at most 7^99 lists, less than 2^288.
#[derive(Clone, Copy)]
struct CodeListCount([u32; 9]);

impl Summary for CodeListCount {
    fn for_die() -> Self {
        Self(std::array::from_fn(|index| u32::from(index == 0)))
    }

    /// In a row, the right side is one die.
    #[inline]
    fn for_step(_: &Step, _: LastStep, left: &Self, _: &Self) -> Self {
        *left
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        let mut carry = false;
        for (digit, other) in self.0.iter_mut().zip(other.0) {
            (*digit, carry) = digit.carrying_add(other, carry);
        }
    }
}

/// Otherwise each [`AlgebraicForm`] is one. The form of a step follows from those of its sides, so
/// they are computed backwards from the targets, and only for the values that lead there.
pub fn count_forms(
    set: PlannedSet,
    targets: &[i64],
    cache: Option<&NodeCache<LastSteps>>,
) -> Result<Vec<BigUint>, Error> {
    let memo = Memo::fill(set, cache)?;
    let mut forms = FormFinder { rules: set.rules, memo: &memo, cache: FxHashMap::default() };
    let mut solutions = vec![Vec::new(); targets.len()];
    for hit in memo.target_hits(targets) {
        solutions[hit.target].extend(forms.of_derivations((hit.node, &hit.summary)));
    }
    Ok(solutions.into_iter().map(|forms| distinct(forms).len().into()).collect())
}

/// The last step of every derivation of a value. Most values have one, which needs no allocation.
#[derive(Clone)]
pub struct LastSteps {
    first: Option<LastStep>,
    others: Vec<LastStep>,
}

impl Summary for LastSteps {
    fn for_die() -> Self {
        Self { first: None, others: Vec::new() }
    }

    #[inline]
    fn for_step(_: &Step, last_step: LastStep, _: &Self, _: &Self) -> Self {
        Self { first: Some(last_step), others: Vec::new() }
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        self.others.extend(other.first.iter().chain(&other.others));
    }

    fn heap_bytes(&self) -> usize {
        self.others.capacity() * size_of::<LastStep>()
    }
}

struct FormFinder<'a> {
    rules: &'a Rules,
    memo: &'a Memo<'a, LastSteps>,
    cache: FxHashMap<ValueId, Rc<[AlgebraicForm]>>,
}

impl FormFinder<'_> {
    fn of(&mut self, id: ValueId) -> Rc<[AlgebraicForm]> {
        if let Some(cached) = self.cache.get(&id) {
            return cached.clone();
        }
        let forms: Rc<[AlgebraicForm]> = distinct(self.of_derivations(self.memo.read(id))).into();
        self.cache.insert(id, forms.clone());
        forms
    }

    /// The forms of these derivations of a value of `node`, with duplicates.
    fn of_derivations(
        &mut self,
        (node, LastSteps { first, others }): (usize, &LastSteps),
    ) -> Vec<AlgebraicForm> {
        let mut forms = Vec::new();
        if first.is_none() {
            forms.push(AlgebraicForm::die(self.memo.die(node)));
        }
        for &last_step in first.iter().chain(others) {
            let [lefts, rights] = self.memo.operands(node, last_step).map(|id| self.of(id));
            for left in lefts.iter() {
                forms.extend(
                    rights.iter().map(|&right| left.step(last_step.operator, right, self.rules)),
                );
            }
        }
        forms
    }
}

fn distinct(mut forms: Vec<AlgebraicForm>) -> Vec<AlgebraicForm> {
    forms.sort_unstable();
    forms.dedup();
    forms
}
