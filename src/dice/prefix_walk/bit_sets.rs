//! The setup shared by all bit sets of one tree, if its rules, faces and targets allow bit sets.

use super::cpu::BitOps;
use super::dense::{Dense, Inconclusive};
use super::lookahead::Lookahead;
use super::step::{DieStep, Sign, with_constant_die};
use crate::dice::targets::Layout;
use crate::dice::{Rules, Targets};

pub struct BitSets {
    pub steps: Vec<DieStep>,
    /// By sign, how many words every prefix fills: all that one more die can take to a target.
    pub words: [usize; 2],
    pub lookahead: Option<Lookahead>,
    pub positive_words: usize,
    /// The targets' words below zero, with zero itself added.
    negative_targets: Vec<u64>,
}

impl BitSets {
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64]) -> Option<Self> {
        let Layout::BySize { positive_words, .. } = targets.layout() else { return None };
        let steps: Vec<DieStep> =
            faces.iter().map(|&face| DieStep::new(face, rules)).collect::<Option<_>>()?;
        let max_face = steps.last()?.die;
        let extremes = [targets.highest().max(0), targets.lowest().min(0)];
        let words = extremes.map(|extreme| {
            ((extreme.unsigned_abs() as usize + 1) * max_face + max_face).div_ceil(64)
        });
        let mut negative_targets = targets.all_missing()[positive_words..].to_vec();
        if let Some(first) = negative_targets.first_mut() {
            *first |= targets.all_missing()[0] & 1;
        }
        let lookahead = Lookahead::new(&steps, targets);
        Some(Self { steps, words, lookahead, positive_words, negative_targets })
    }

    /// [`Dense::find_missing`] for any targets.
    #[inline(always)]
    pub fn find_missing_on_both_sides(
        &self,
        before: &Dense,
        step: &DieStep,
        targets: &[u64],
        missing: &mut [u64],
        ops: impl BitOps,
    ) -> Result<bool, Inconclusive> {
        let (above, below) = missing.split_at_mut(self.positive_words);
        with_constant_die!(
            step,
            before.find_missing::<_, 0>(step, Sign::Plus, &targets[..above.len()], above, ops)
        )?;
        if !below.is_empty() {
            before.find_missing::<0, 0>(step, Sign::Minus, &self.negative_targets, below, ops)?;
            // Zero's slot is on the upper side, but either side can make it.
            above[0] &= below[0] | !1;
            below[0] &= !1;
        }
        Ok(missing.iter().fold(0, |any, word| any | word) == 0)
    }
}
