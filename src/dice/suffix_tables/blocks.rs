//! What a list of partial equations misses, with each suffix of some length: a *block*.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::partial::PartialEquation;
use super::table::{SuffixTable, TableCache};
use crate::dice::{Face, Rules, Targets, Usage};

/// How many tables are applied between checks for whether any target is left.
const TABLES_PER_CHECK: usize = 32;

#[derive(Clone, Copy)]
pub struct Limits {
    /// For all tables together.
    pub bytes: usize,
    /// For one list of partial equations.
    pub partials: usize,
}

pub struct Inputs {
    pub rules: Rules,
    pub targets: Targets,
    pub faces: Vec<i64>,
}

/// The distinct partial equations of a prefix.
pub struct Frontier<P> {
    partials: Vec<P>,
    /// Whether the equation may also start with a later die.
    may_start: bool,
    /// False once the largest have been dropped. What is made of the rest is still made.
    is_complete: bool,
}

impl<P: PartialEquation> Frontier<P> {
    /// Small values make the most targets, so a block may be empty before the large ones are
    /// needed.
    pub fn sorted(mut self) -> Self {
        self.partials.sort_unstable_by_key(P::magnitude);
        self
    }

    /// Before any die.
    pub fn start() -> Self {
        Self { partials: Vec::new(), may_start: true, is_complete: true }
    }
}

/// The suffixes of `length` dice that start with the `fixed` ones.
#[derive(Clone, Copy)]
pub struct Suffixes<'a> {
    pub length: usize,
    pub fixed: &'a [Face],
}

impl Suffixes<'_> {
    pub fn all(length: usize) -> Self {
        Self { length, fixed: &[] }
    }
}

pub struct Blocks<P> {
    pub inputs: Inputs,
    max_partials: usize,
    /// For suffixes of 1 die, 2 dice, and so on.
    caches: Vec<TableCache<P>>,
}

pub fn is_empty(missing: &[u64]) -> bool {
    missing.iter().all(|&word| word == 0)
}

impl<P: PartialEquation> Blocks<P> {
    pub fn new(inputs: Inputs, max_length: usize, limits: Limits) -> Self {
        let cache = |length| {
            // A table for one die saves so few steps that only the commonest are worth keeping.
            let parts = if length == 1 { max_length.max(12) } else { max_length };
            TableCache::new(limits.bytes / parts)
        };
        let caches = (1..=max_length).map(cache).collect();
        Self { inputs, max_partials: limits.partials, caches }
    }

    /// What one more die makes of `before`.
    pub fn after(&self, before: &Frontier<P>, die: i64) -> Frontier<P> {
        let rules = &self.inputs.rules;
        let may_skip = rules.usage == Usage::Some;
        let capacity = before.partials.len() * (rules.operators.len() + usize::from(may_skip)) + 1;
        let mut next = FxHashSet::with_capacity_and_hasher(capacity, FxBuildHasher);
        next.extend(before.may_start.then(|| P::first(die)));
        if may_skip {
            next.extend(before.partials.iter().cloned());
        }
        for operator in rules.operators.iter() {
            next.extend(
                before.partials.iter().filter_map(|partial| partial.extended(rules, operator, die)),
            );
        }
        let mut partials: Vec<P> = next.into_iter().collect();
        let fits = partials.len() <= self.max_partials;
        if !fits {
            partials.select_nth_unstable_by_key(self.max_partials, P::magnitude);
            partials.truncate(self.max_partials);
            partials.shrink_to_fit();
        }
        let (may_start, is_complete) = (before.may_start && may_skip, before.is_complete && fits);
        Frontier { partials, may_start, is_complete }
    }

    /// The targets that each suffix misses after `frontier`, and whether that is exact. If not, it
    /// is a superset.
    pub fn block(&self, frontier: &Frontier<P>, suffixes: Suffixes) -> (Vec<u64>, bool) {
        let mut missing = self.all_missing(suffixes.length - suffixes.fixed.len());
        let is_exact = self.mark_made(frontier, suffixes, &mut missing);
        (missing, is_exact)
    }

    fn all_missing(&self, free_dice: usize) -> Vec<u64> {
        let Inputs { targets, faces, .. } = &self.inputs;
        targets.all_missing().repeat(faces.len().pow(free_dice as u32))
    }

    fn mark_made(&self, frontier: &Frontier<P>, suffixes: Suffixes, missing: &mut [u64]) -> bool {
        let Suffixes { length, fixed } = suffixes;
        let Inputs { rules, targets, faces } = &self.inputs;
        let Some(cache) = self.caches[..length].last() else {
            for result in frontier.partials.iter().filter_map(|partial| partial.result(rules)) {
                targets.mark_made(missing, result);
            }
            return frontier.is_complete;
        };
        let mut rest = Frontier { partials: Vec::new(), ..*frontier };
        let rank = fixed.iter().fold(0, |rank, &face| rank * faces.len() + usize::from(face));
        let (tables, start) = (cache.tables(), rank * missing.len());
        for (index, partial) in (1..).zip(&frontier.partials) {
            if let Some(table) = tables.get(partial) {
                table.mark_made(start, missing);
            } else if cache.has_room()
                && let Some(table) = self.tabulate(partial, length)
            {
                table.mark_made(start, missing);
                cache.insert(partial.clone(), table);
            } else {
                rest.partials.push(partial.clone());
            }
            if index % TABLES_PER_CHECK == 0 && is_empty(missing) {
                return true;
            }
        }
        if rest.partials.is_empty() && !rest.may_start {
            return rest.is_complete;
        }
        self.mark_made_by_face(&rest, suffixes, missing)
    }

    /// Branches on the next die, which leaves a shorter suffix.
    fn mark_made_by_face(
        &self,
        frontier: &Frontier<P>,
        suffixes: Suffixes,
        missing: &mut [u64],
    ) -> bool {
        let (faces, fixed) = match suffixes.fixed.split_first() {
            Some((&face, fixed)) => (&self.inputs.faces[usize::from(face)..][..1], fixed),
            None => (&self.inputs.faces[..], suffixes.fixed),
        };
        let shorter = Suffixes { length: suffixes.length - 1, fixed };
        let mut is_exact = frontier.is_complete;
        for (&die, missing) in faces.iter().zip(missing.chunks_mut(missing.len() / faces.len())) {
            if is_empty(missing) {
                continue;
            }
            if shorter.length == 0 {
                self.mark_made_by_last_die(frontier, die, missing);
            } else {
                is_exact &= self.mark_made(&self.after(frontier, die), shorter, missing);
            }
        }
        is_exact
    }

    /// Most steps are last steps, whose results need not be stored.
    fn mark_made_by_last_die(&self, frontier: &Frontier<P>, die: i64, missing: &mut [u64]) {
        let Inputs { rules, targets, .. } = &self.inputs;
        let mut mark_made = |result| _ = targets.mark_made(missing, result);
        if frontier.may_start {
            mark_made(die);
        }
        if rules.usage == Usage::Some {
            frontier
                .partials
                .iter()
                .filter_map(|partial| partial.result(rules))
                .for_each(&mut mark_made);
        }
        for operator in rules.operators.iter() {
            let results = frontier
                .partials
                .iter()
                .filter_map(|partial| partial.result_with(rules, operator, die));
            results.for_each(&mut mark_made);
        }
    }

    /// `None` if a list on the way was too long.
    fn tabulate(&self, partial: &P, length: usize) -> Option<SuffixTable> {
        let partials = vec![partial.clone()];
        let alone = Frontier { partials, may_start: false, is_complete: true };
        let mut words = self.all_missing(length);
        self.mark_made_by_face(&alone, Suffixes::all(length), &mut words).then(|| {
            let all = self.inputs.targets.all_missing().iter().cycle();
            words.iter_mut().zip(all).for_each(|(word, all)| *word ^= all);
            SuffixTable::new(words)
        })
    }
}
