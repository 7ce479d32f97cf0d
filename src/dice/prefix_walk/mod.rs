//! The fastest sweep, for rows of integers: a depth-first walk over the tree of prefixes, so that
//! sets share the work on their first dice. `suffix_tables` sweeps under more rules, and
//! `row_search` finds the solutions themselves.
//!
//! Each prefix holds the values that it reaches as bit sets (see [`dense`]). Where those would be
//! huge, or cannot decide a remainder, it falls back on a sorted list: the *exact route*.
//!
//! The targets are *closed* if, for every face, each target can be made from some target and that
//! face. Then a prefix that makes every target does so whatever follows, and its whole subtree is
//! pruned. A run of targets at least twice as long as the highest face is closed under `+` and `-`;
//! rather than rely on that, [`is_closed`] checks the definition.

mod bit_sets;
mod cpu;
mod dense;
mod lookahead;
mod row;
mod step;
mod strided_mask;
mod walk;

#[cfg(test)]
mod tests;

use self::bit_sets::BitSets;
use self::cpu::Cpu;
use self::walk::PrefixWalk;
use super::{Division, Error, Face, Rules, Targets};

/// Receives the sets of a walk in lexicographic order.
pub trait Visitor {
    /// Every set that starts with `prefix`, which may be a whole set, makes every target.
    fn perfect(&mut self, prefix: &[Face]);
    fn imperfect(&mut self, set: &[Face], missing: &[u64]);
    /// With closed targets, each prefix that misses some is also reported, before its extensions.
    /// This applies only to prefixes longer than the walk's fixed one.
    fn imperfect_prefix(&mut self, _prefix: &[Face], _missing: &[u64]) {}
}

/// Visits a walk whose prefix is a whole set.
pub struct SingleSetVisitor {
    pub missing: Vec<u64>,
}

impl SingleSetVisitor {
    pub fn new(targets: &Targets) -> Self {
        Self { missing: vec![0; targets.all_missing().len()] }
    }
}

impl Visitor for SingleSetVisitor {
    fn perfect(&mut self, _: &[Face]) {}

    fn imperfect(&mut self, _: &[Face], missing: &[u64]) {
        self.missing.copy_from_slice(missing);
    }
}

pub struct PrefixTree {
    rules: Rules,
    targets: Targets,
    faces: Vec<i64>,
    count: usize,
    closed: bool,
    bit_sets: Option<BitSets>,
    cpu: Cpu,
}

pub fn is_closed(rules: &Rules, targets: &Targets, faces: &[i64]) -> bool {
    faces.iter().all(|&face| {
        let mut missing = targets.all_missing().to_vec();
        rules.operators.iter().any(|operator| {
            for made in targets
                .values()
                .iter()
                .filter_map(|&target| rules.apply_integer(target, operator, face))
            {
                targets.mark_made(&mut missing, made);
            }
            missing.iter().all(|&word| word == 0)
        })
    })
}

impl PrefixTree {
    /// The tree of all rows of `count` of these ascending `faces`, if the rules suit it.
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64], count: usize) -> Option<Self> {
        (rules.has_codes() && rules.division != Division::Fraction && count > 0).then(|| Self {
            rules: *rules,
            targets: targets.clone(),
            faces: faces.to_vec(),
            count,
            closed: is_closed(rules, targets, faces),
            bit_sets: BitSets::new(rules, targets, faces),
            cpu: Cpu::detect(),
        })
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn has_bit_sets(&self) -> bool {
        self.bit_sets.is_some()
    }

    /// Whether a walk computes the missing targets of the prefix up to `depth`.
    #[inline(always)]
    fn is_checked(&self, depth: usize) -> bool {
        self.closed || depth + 1 == self.count
    }

    /// Visits every set that starts with `prefix`.
    pub fn walk(&self, prefix: &[Face], visitor: &mut impl Visitor) -> Result<(), Error> {
        self.cpu.run(PrefixWalk::new(self, prefix, visitor))
    }

    /// The targets that one set of this tree misses.
    pub fn missing(&self, dice: &[i64]) -> Result<Vec<u64>, Error> {
        let set: Vec<Face> =
            dice.iter().map(|die| self.faces.partition_point(|face| face < die) as Face).collect();
        let mut visitor = SingleSetVisitor::new(&self.targets);
        self.walk(&set, &mut visitor)?;
        Ok(visitor.missing)
    }
}
