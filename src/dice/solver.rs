//! Solves sets of one size, choosing the fastest algorithm that the settings allow.

use super::collector::{Collector, within_budget};
use super::solution_list::SolutionList;
use super::split_search::{IntegerSearch, SplitSearch};
use super::{Answer, Error, PrefixTree, Rules, Targets, row_search};

/// Up to this many dice, following every value of a row beats searching for the targets.
const SHORT_ROW: usize = 12;

pub struct Solver {
    rules: Rules,
    targets: Targets,
    count: usize,
    tree: Option<PrefixTree>,
    integer_search: Option<IntegerSearch>,
    split_search: SplitSearch,
}

impl Solver {
    /// A solver for sets of `count` dice, each one of the ascending `faces`.
    pub fn new(rules: Rules, targets: Targets, faces: &[i64], count: usize) -> Result<Self, Error> {
        rules.check_count(count)?;
        Ok(Self {
            tree: PrefixTree::new(&rules, &targets, faces, count),
            integer_search: IntegerSearch::new(&rules, &targets, faces, count),
            split_search: SplitSearch::new(rules),
            rules,
            targets,
            count,
        })
    }

    pub fn for_dice(rules: Rules, targets: Targets, dice: &[i64]) -> Result<Self, Error> {
        let (faces, _) = super::supply::count_copies(dice.iter().copied());
        Self::new(rules, targets, &faces, dice.len())
    }

    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// A rough upper bound on the memory for one set. Only large sets come near the work budget.
    pub fn max_bytes(&self) -> u64 {
        let is_large = self.count > if self.rules.is_row() { SHORT_ROW } else { 6 };
        let is_fast = self.integer_search.is_some() && self.rules.is_like_countdown()
            || self.tree.as_ref().is_some_and(PrefixTree::is_closed);
        if is_large && !is_fast { 300 << 20 } else { 0 }
    }

    /// The tree of all sets, where the rules allow walking it.
    pub fn tree(&self) -> Option<&PrefixTree> {
        self.tree.as_ref()
    }

    /// The bit set of the targets that `dice` cannot make.
    pub fn missing(&self, dice: &[i64]) -> Result<Vec<u64>, Error> {
        if let Some(missing) =
            self.integer_search.as_ref().and_then(|fast| fast.missing(dice, &self.targets))
        {
            return Ok(missing);
        }
        let search = || Ok(self.search(dice, Collector::new(&self.targets))?.into_missing());
        match &self.tree {
            Some(tree) if tree.is_closed() || dice.len() <= SHORT_ROW => {
                tree.missing(dice).or_else(|_| search())
            }
            Some(tree) => search().or_else(|_| tree.missing(dice)),
            None => search(),
        }
    }

    /// How many targets `dice` cannot make, counting each roll.
    pub fn unsolvable(&self, dice: &[i64]) -> Result<u32, Error> {
        Ok(self.targets.count(&self.missing(dice)?))
    }

    /// The answer for each distinct target, ascending.
    pub fn answers(&self, dice: &[i64]) -> Result<Vec<Answer>, Error> {
        Ok(self.search(dice, Collector::with_answers(&self.targets))?.into_answers(&self.rules))
    }

    /// Up to `limit` different solutions for `target`.
    pub fn solutions(
        &self,
        dice: &[i64],
        target: i64,
        limit: usize,
    ) -> Result<SolutionList, Error> {
        let mut solutions = SolutionList::new(self.rules, limit);
        let flow = if self.rules.is_row() {
            row_search::list(&self.rules, dice, target, &mut solutions)
        } else {
            self.split_search.list(dice, target, &mut solutions)
        };
        match within_budget(flow, dice) {
            Err(error) if solutions.equations.is_empty() => return Err(error),
            Err(_) => solutions.is_truncated = true,
            Ok(()) => {}
        }
        Ok(solutions)
    }

    fn search<'a>(
        &self,
        dice: &[i64],
        mut collector: Collector<'a>,
    ) -> Result<Collector<'a>, Error> {
        let flow = if self.rules.is_row() {
            row_search::search(&self.rules, dice, &mut collector)
        } else {
            self.split_search.search(dice, &mut collector)
        };
        within_budget(flow, dice).map(|()| collector)
    }
}
