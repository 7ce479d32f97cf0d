//! What a list of partial equations misses, with each suffix of some length: a *block*.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::partial::Partial;
use super::table::{Store, Table};
use super::{Limits, Settings};
use crate::dice::Usage;

/// How many tables are struck between two looks at whether any target is left.
const TABLES_PER_CHECK: usize = 32;

/// Different partial equations that some dice make.
pub struct Reached<P> {
    partials: Vec<P>,
    /// Whether the equation may also start with a later die.
    may_start: bool,
    /// False once the largest have been dropped. What is made of the rest is still made.
    is_complete: bool,
}

impl<P: Partial> Reached<P> {
    /// The small ones make most, so a block may be empty before the others are needed.
    pub fn sorted(mut self) -> Self {
        self.partials.sort_unstable_by_key(P::size);
        self
    }

    /// Before any die.
    pub fn start() -> Self {
        Self { partials: Vec::new(), may_start: true, is_complete: true }
    }
}

pub struct Blocks<P> {
    pub settings: Settings,
    max_partials: usize,
    /// For suffixes of 1 die, 2 dice, and so on.
    stores: Vec<Store<P>>,
}

pub fn is_empty(missing: &[u64]) -> bool {
    missing.iter().all(|&word| word == 0)
}

impl<P: Partial> Blocks<P> {
    pub fn new(settings: Settings, max_length: usize, limits: Limits) -> Self {
        let stores = (0..max_length).map(|_| Store::new(limits.bytes / max_length)).collect();
        Self { settings, max_partials: limits.partials, stores }
    }

    /// What one more die makes of `before`.
    pub fn after(&self, before: &Reached<P>, die: i64) -> Reached<P> {
        let rules = &self.settings.rules;
        let may_skip = rules.usage == Usage::Some;
        let most = before.partials.len() * (rules.operators.len() + usize::from(may_skip)) + 1;
        let mut next = FxHashSet::with_capacity_and_hasher(most, FxBuildHasher);
        next.extend(before.may_start.then(|| P::first(die)));
        if may_skip {
            next.extend(before.partials.iter().cloned());
        }
        for operator in rules.operators.iter() {
            next.extend(before.partials.iter().filter_map(|it| it.then(rules, operator, die)));
        }
        let mut partials: Vec<P> = next.into_iter().collect();
        let fits = partials.len() <= self.max_partials;
        if !fits {
            partials.select_nth_unstable_by_key(self.max_partials, P::size);
            partials.truncate(self.max_partials);
            partials.shrink_to_fit();
        }
        let (may_start, is_complete) = (before.may_start && may_skip, before.is_complete && fits);
        Reached { partials, may_start, is_complete }
    }

    /// The targets that each suffix of `length` dice misses after `reached`, and whether that is
    /// exact. If not, they may miss fewer.
    pub fn block(&self, reached: &Reached<P>, length: usize) -> (Vec<u64>, bool) {
        let Settings { targets, faces, .. } = &self.settings;
        let mut missing = targets.all_missing().repeat(faces.len().pow(length as u32));
        let is_exact = self.strike(reached, length, &mut missing);
        (missing, is_exact)
    }

    fn strike(&self, reached: &Reached<P>, length: usize, missing: &mut [u64]) -> bool {
        let Settings { rules, targets, .. } = &self.settings;
        let Some(store) = self.stores[..length].last() else {
            for result in reached.partials.iter().filter_map(|it| it.result(rules)) {
                targets.strike(missing, result);
            }
            return reached.is_complete;
        };
        let mut rest = Reached { partials: Vec::new(), ..*reached };
        let tables = store.tables();
        for (index, partial) in (1..).zip(&reached.partials) {
            if let Some(table) = tables.get(partial) {
                table.strike(missing);
            } else if store.has_room()
                && let Some(table) = self.tabulate(partial, length)
            {
                table.strike(missing);
                store.insert(partial.clone(), table);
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
        self.strike_by_face(&rest, length, missing)
    }

    /// Takes the next die apart, which leaves a shorter suffix.
    fn strike_by_face(&self, reached: &Reached<P>, length: usize, missing: &mut [u64]) -> bool {
        let faces = &self.settings.faces;
        let mut is_exact = reached.is_complete;
        for (&die, missing) in faces.iter().zip(missing.chunks_mut(missing.len() / faces.len())) {
            if is_empty(missing) {
                continue;
            }
            if length == 1 {
                self.strike_last(reached, die, missing);
            } else {
                is_exact &= self.strike(&self.after(reached, die), length - 1, missing);
            }
        }
        is_exact
    }

    /// Most of all steps are last ones, and those need no list.
    fn strike_last(&self, reached: &Reached<P>, die: i64, missing: &mut [u64]) {
        let Settings { rules, targets, .. } = &self.settings;
        let mut strike = |result| _ = targets.strike(missing, result);
        reached.may_start.then(|| strike(die));
        if rules.usage == Usage::Some {
            reached.partials.iter().filter_map(|it| it.result(rules)).for_each(&mut strike);
        }
        for operator in rules.operators.iter() {
            let results =
                reached.partials.iter().filter_map(|it| it.result_with(rules, operator, die));
            results.for_each(&mut strike);
        }
    }

    /// `None` if a list on the way was too long.
    fn tabulate(&self, partial: &P, length: usize) -> Option<Table> {
        let Settings { targets, faces, .. } = &self.settings;
        let alone =
            Reached { partials: vec![partial.clone()], may_start: false, is_complete: true };
        let mut words = targets.all_missing().repeat(faces.len().pow(length as u32));
        self.strike_by_face(&alone, length, &mut words).then(|| {
            words
                .iter_mut()
                .zip(targets.all_missing().iter().cycle())
                .for_each(|(word, all)| *word ^= all);
            Table::new(words)
        })
    }
}
