//! Counting the different solutions of each target.

use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::memo::{Entry, Ledger, Note, Origin, PageCache, Set};
use crate::dice::equation::{Form, Step};
use crate::dice::{Error, Rules};

/// Where the rules have codes, each list of codes is a solution.
pub fn count_codes(set: Set, targets: &[i64]) -> Result<Vec<BigUint>, Error> {
    let ledger = Ledger::<CodeLists>::fill(set, None)?;
    let mut counts = vec![BigUint::ZERO; targets.len()];
    for hit in ledger.target_hits(targets) {
        counts[hit.target] = BigUint::from_slice(&hit.note.0);
    }
    Ok(counts)
}

/// A count in base 2^32, lowest digit first. 100 dice have at most 7^99 lists, less than 2^288.
#[derive(Clone, Copy)]
struct CodeLists([u32; 9]);

impl Note for CodeLists {
    fn of_die() -> Self {
        Self(std::array::from_fn(|place| u32::from(place == 0)))
    }

    /// In a row, the right side is one die.
    #[inline]
    fn of_step(_: &Step, _: Origin, left: &Self, _: &Self) -> Self {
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

/// Otherwise each [`Form`] is one. The form of a step follows from those of its sides, so they are
/// worked out backwards from the targets, and only for the values that lead there.
pub fn count_forms(
    set: Set,
    targets: &[i64],
    cache: Option<&PageCache<Origins>>,
) -> Result<Vec<BigUint>, Error> {
    let ledger = Ledger::fill(set, cache)?;
    let mut forms = Forms { rules: set.rules, ledger: &ledger, known: FxHashMap::default() };
    let mut solutions = vec![Vec::new(); targets.len()];
    for hit in ledger.target_hits(targets) {
        solutions[hit.target].extend(forms.of_ways((hit.node, &hit.note)));
    }
    Ok(solutions.into_iter().map(|forms| distinct(forms).len().into()).collect())
}

/// The last step of every way to a value. Most values have one, which needs no allocation.
#[derive(Clone)]
pub struct Origins {
    first: Option<Origin>,
    others: Vec<Origin>,
}

impl Note for Origins {
    fn of_die() -> Self {
        Self { first: None, others: Vec::new() }
    }

    #[inline]
    fn of_step(_: &Step, origin: Origin, _: &Self, _: &Self) -> Self {
        Self { first: Some(origin), others: Vec::new() }
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        self.others.extend(other.first.iter().chain(&other.others));
    }

    fn heap_bytes(&self) -> usize {
        self.others.capacity() * size_of::<Origin>()
    }
}

struct Forms<'a> {
    rules: &'a Rules,
    ledger: &'a Ledger<'a, Origins>,
    known: FxHashMap<Entry, Rc<[Form]>>,
}

impl Forms<'_> {
    fn of(&mut self, entry: Entry) -> Rc<[Form]> {
        if let Some(known) = self.known.get(&entry) {
            return known.clone();
        }
        let forms: Rc<[Form]> = distinct(self.of_ways(self.ledger.read(entry))).into();
        self.known.insert(entry, forms.clone());
        forms
    }

    /// The forms of these ways to a value of `node`, some more than once.
    fn of_ways(&mut self, (node, Origins { first, others }): (usize, &Origins)) -> Vec<Form> {
        let mut forms = Vec::new();
        if first.is_none() {
            forms.push(Form::die(self.ledger.die(node)));
        }
        for &origin in first.iter().chain(others) {
            let [lefts, rights] = self.ledger.operands(node, origin).map(|entry| self.of(entry));
            for left in lefts.iter() {
                forms.extend(
                    rights.iter().map(|&right| left.step(origin.operator, right, self.rules)),
                );
            }
        }
        forms
    }
}

fn distinct(mut forms: Vec<Form>) -> Vec<Form> {
    forms.sort_unstable();
    forms.dedup();
    forms
}
