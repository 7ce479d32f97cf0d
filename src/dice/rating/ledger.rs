//! Every value that each node of a plan makes, with a note on the ways to it.
//!
//! Whether a step is legal, and what it scores, depends only on the values of its sides. So the
//! ways to one value can be merged into one note before a larger node uses it. Of a node that
//! nothing uses, only the targets are kept.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::plan::{Join, Plan};
use crate::dice::equation::{Operation, Step};
use crate::dice::{Error, Operator, Rules, Value};

/// The work budget for one set: steps tried, and values held. Neither depends on the targets.
pub const MAX_STEPS: u64 = 60_000_000;
const MAX_VALUES: usize = 2_500_000;

/// A place in the ledger: one value of one node.
pub type Entry = u32;

/// The last step of one way to an entry.
#[derive(Debug, Clone, Copy)]
pub struct Origin {
    pub left: Entry,
    pub operator: Operator,
    pub right: Entry,
}

/// What is kept about the ways to one value.
pub trait Note {
    fn of_die() -> Self;
    /// The note on the ways that end in this step, from the notes on its sides.
    fn of_step(step: &Step, origin: Origin, left: &Self, right: &Self) -> Self;
    /// Takes in further ways to the same value.
    fn merge(&mut self, other: Self);
}

/// An entry that solves a problem.
pub struct Hit {
    /// The target's place among the targets.
    pub target: usize,
    pub dice_count: usize,
    pub entry: Entry,
}

/// One set of dice, ascending if the order is free, with its rules and its plan.
#[derive(Clone, Copy)]
pub struct Set<'a> {
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub dice: &'a [i64],
}

pub struct Ledger<N> {
    pub values: Vec<Value>,
    pub notes: Vec<N>,
    pub hits: Vec<Hit>,
    pub steps: u64,
}

impl<N: Note> Ledger<N> {
    /// `place` is shown every whole value that the set makes, and gives its place if it is a target.
    pub fn fill(set: Set, mut place: impl FnMut(i64) -> Option<usize>) -> Result<Self, Error> {
        // Enough for four dice, which are rated by the million.
        let room = 256;
        let mut ledger = Self {
            values: Vec::with_capacity(room),
            notes: Vec::with_capacity(room),
            hits: Vec::new(),
            steps: 0,
        };
        let mut entries: Vec<Range<Entry>> = Vec::with_capacity(set.plan.nodes.len());
        let mut seen = FxHashMap::with_capacity_and_hasher(room / 4, Default::default());
        let mut held = 0;
        for node in &set.plan.nodes {
            let first = ledger.values.len();
            if let Some(die) = node.die {
                ledger.values.push(set.dice[die].into());
                ledger.notes.push(N::of_die());
            }
            for &Join { left, operators, right } in &node.joins {
                let sides = [entries[left].clone(), entries[right].clone()];
                ledger.steps +=
                    sides[0].len() as u64 * sides[1].len() as u64 * operators.len() as u64;
                let is_within_budget = ledger.steps <= MAX_STEPS
                    && operators.iter().all(|operator| {
                        if node.is_side {
                            let end = first + MAX_VALUES.saturating_sub(held);
                            ledger.join(&sides, &mut seen, end, operator, |left, right| {
                                set.rules.apply(left, operator, right).ok()
                            })
                        } else {
                            ledger.join(&sides, &mut seen, usize::MAX, operator, |left, right| {
                                left.may_give_whole(operator, right).then_some(())?;
                                let value = set.rules.apply(left, operator, right).ok()?;
                                place(value.whole()?).map(|_| value)
                            })
                        }
                    });
                if !is_within_budget {
                    return Err(Error::TooManyToRate(set.dice.to_vec()));
                }
            }
            let made = first as Entry..ledger.values.len() as Entry;
            if node.is_whole {
                for entry in made.clone() {
                    if let Some(target) = ledger.values[entry as usize].whole().and_then(&mut place)
                    {
                        ledger.hits.push(Hit { target, dice_count: node.dice_count, entry });
                    }
                }
            }
            held += if node.is_side { made.len() } else { 0 };
            seen.clear();
            seen.shrink_to(made.len().max(room));
            entries.push(made);
        }
        Ok(ledger)
    }

    /// Enters each step between the sides to which `apply` gives a value. False if the entries
    /// would pass `end`.
    #[inline]
    fn join(
        &mut self,
        [lefts, rights]: &[Range<Entry>; 2],
        seen: &mut FxHashMap<Value, Entry>,
        end: usize,
        operator: Operator,
        mut apply: impl FnMut(Value, Value) -> Option<Value>,
    ) -> bool {
        for origin_left in lefts.clone() {
            let left = self.values[origin_left as usize];
            for origin_right in rights.clone() {
                let right = self.values[origin_right as usize];
                let Some(value) = apply(left, right) else { continue };
                let note = N::of_step(
                    &Step { operation: Operation { left, operator, right }, value },
                    Origin { left: origin_left, operator, right: origin_right },
                    &self.notes[origin_left as usize],
                    &self.notes[origin_right as usize],
                );
                match seen.entry(value) {
                    Occupied(entry) => self.notes[*entry.get() as usize].merge(note),
                    Vacant(_) if self.values.len() >= end => return false,
                    Vacant(vacancy) => {
                        vacancy.insert(self.values.len() as Entry);
                        self.values.push(value);
                        self.notes.push(note);
                    }
                }
            }
        }
        true
    }
}
