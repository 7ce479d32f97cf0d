//! Counting the different solutions of each target.

use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::ledger::{Entry, Ledger, Note, Origin, Set};
use crate::dice::equation::{Form, Step};
use crate::dice::targets::locate;
use crate::dice::{Error, Rules};

/// Where the rules have codes, each list of codes is a solution.
pub fn count_codes(set: Set, targets: &[i64]) -> Result<Vec<BigUint>, Error> {
    let ledger = Ledger::<CodeLists>::fill(set, |value| locate(targets, value).ok())?;
    let mut counts = vec![BigUint::ZERO; targets.len()];
    for hit in &ledger.hits {
        counts[hit.target] = BigUint::from_slice(&ledger.notes[hit.entry as usize].0);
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
pub fn count_forms(set: Set, targets: &[i64]) -> Result<Vec<BigUint>, Error> {
    let ledger = Ledger::<Origins>::fill(set, |value| locate(targets, value).ok())?;
    let mut forms = Forms { rules: set.rules, ledger: &ledger, known: FxHashMap::default() };
    let mut solutions = vec![Vec::new(); targets.len()];
    for hit in &ledger.hits {
        solutions[hit.target].extend_from_slice(&forms.of(hit.entry));
    }
    Ok(solutions.into_iter().map(|forms| distinct(forms).len().into()).collect())
}

/// The last step of every way to a value. Most values have one, which needs no allocation.
struct Origins {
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
}

struct Forms<'a> {
    rules: &'a Rules,
    ledger: &'a Ledger<Origins>,
    known: FxHashMap<Entry, Rc<[Form]>>,
}

impl Forms<'_> {
    fn of(&mut self, entry: Entry) -> Rc<[Form]> {
        if let Some(known) = self.known.get(&entry) {
            return known.clone();
        }
        let Origins { first, others } = &self.ledger.notes[entry as usize];
        let mut forms = Vec::new();
        if first.is_none() {
            forms.push(Form::die(self.ledger.values[entry as usize].numerator()));
        }
        for origin in first.iter().chain(others) {
            let rights = self.of(origin.right);
            for left in self.of(origin.left).iter() {
                forms.extend(
                    rights.iter().map(|&right| left.step(origin.operator, right, self.rules)),
                );
            }
        }
        let forms: Rc<[Form]> = distinct(forms).into();
        self.known.insert(entry, forms.clone());
        forms
    }
}

fn distinct(mut forms: Vec<Form>) -> Vec<Form> {
    forms.sort_unstable();
    forms.dedup();
    forms
}
