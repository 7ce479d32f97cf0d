//! The row of dice that a walk has reached, with one level of values per die.

use super::PrefixTree;
use super::bit_sets::BitSets;
use super::cpu::BitOps;
use super::dense::Dense;
use super::lookahead::Lookahead;
use super::step::{Sign, with_constant_die};
use crate::dice::{Error, Face};

/// The work budget: the maximum length of one prefix's list of values.
const MAX_VALUES: usize = 1 << 21;

/// Past this many words, the bit sets after the die at `depth` are too sparse to beat a list.
fn max_words(depth: usize) -> usize {
    1024 << (2 * depth).saturating_sub(3).min(10)
}

/// The values that the prefix up to one die reaches, in either form or both.
#[derive(Default)]
struct Level {
    dense: Dense,
    has_dense: bool,
    /// How many words of its bit set are about to be filled.
    requested_words: usize,
    exact: Vec<i64>,
    has_exact: bool,
    /// Bit sets of missing targets: one from the exact route, then one for each face here.
    missing: Vec<u64>,
    /// Masks of the faces that are already checked, and of those that miss nothing. Checked faces
    /// that miss something have their bit set in `missing`.
    checked: u64,
    perfect: u64,
}

pub struct DiceRow<'a> {
    tree: &'a PrefixTree,
    /// How many of the first dice do not vary.
    pub fixed: usize,
    pub set: Vec<Face>,
    levels: Vec<Level>,
}

impl<'a> DiceRow<'a> {
    pub fn new(tree: &'a PrefixTree, prefix: &[Face]) -> Self {
        let mut set = prefix.to_vec();
        set.resize(tree.count, 0);
        let words = tree.targets.all_missing().len()
            * (1 + tree.bit_sets.as_ref().map_or(0, |bits| bits.steps.len()));
        let levels = (0..tree.count)
            .map(|_| Level { missing: vec![0; words], ..Level::default() })
            .collect();
        Self { tree, fixed: prefix.len(), set, levels }
    }

    /// Whether the prefix up to `depth` makes every target. If not, [`Self::missing`] is ready.
    #[inline(always)]
    pub fn check(&mut self, depth: usize) -> Result<bool, Error> {
        let Level { checked, perfect, .. } = self.levels[depth];
        if contains(checked, self.set[depth]) {
            return Ok(contains(perfect, self.set[depth]));
        }
        self.check_exactly(depth)?;
        Ok(self.missing(depth).iter().all(|&word| word == 0))
    }

    #[inline(always)]
    pub fn missing(&self, depth: usize) -> &[u64] {
        let width = self.tree.targets.all_missing().len();
        let level = &self.levels[depth];
        let face = self.set[depth];
        let slot = if contains(level.checked, face) { usize::from(face) + 1 } else { 0 };
        &level.missing[slot * width..][..width]
    }

    /// Some faces that make every target when they follow the prefix up to `depth`.
    #[inline(always)]
    pub fn lookahead(&self, depth: usize, ops: impl BitOps) -> u64 {
        if let Some(BitSets { steps, lookahead: Some(lookahead), .. }) = &self.tree.bit_sets
            && self.tree.is_checked(depth)
            && depth >= self.fixed
            && Lookahead::is_promising(self.missing(depth))
            && let Some(before) = self.levels[..depth].last().filter(|level| level.has_dense)
            && let Some(before) = before.dense.first_words()
        {
            lookahead.perfect_faces(before, &steps[usize::from(self.set[depth])], ops)
        } else {
            0
        }
    }

    /// Prepares for the die after `depth`, whose `perfect` faces are known.
    #[inline(always)]
    pub fn descend(&mut self, depth: usize, perfect: u64, ops: impl BitOps) -> Result<(), Error> {
        let tree = self.tree;
        self.levels[depth].has_exact = false;
        self.levels[depth + 1].checked = perfect;
        self.levels[depth + 1].perfect = perfect;
        let Some(bits) = &tree.bit_sets else { return Ok(()) };
        self.levels[depth].has_dense = self.begin_dense(bits, depth, ops)?;
        if self.levels[depth].has_dense && tree.is_checked(depth + 1) {
            self.check_every_face(bits, depth + 1, ops);
        }
        Ok(())
    }

    /// Finds what each face at `depth` would miss. Batching them means fewer mispredicted branches.
    #[inline(always)]
    fn check_every_face(&mut self, bits: &BitSets, depth: usize, ops: impl BitOps) {
        let (earlier, later) = self.levels.split_at_mut(depth);
        let before = &earlier[depth - 1].dense;
        let level = &mut later[0];
        let targets = self.tree.targets.all_missing();
        let width = targets.len();
        let faces = if depth < self.fixed {
            1 << self.set[depth]
        } else {
            u64::MAX >> (64 - bits.steps.len())
        };
        let mut pending = faces & !level.checked;
        while pending != 0 {
            let face = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            let step = &bits.steps[face];
            let missing = &mut level.missing[(face + 1) * width..][..width];
            let is_perfect = match (width, bits.positive_words) {
                // The size of the classroom's targets.
                (3, 3) => with_constant_die!(
                    step,
                    before.find_missing::<_, 3>(step, Sign::Plus, targets, missing, ops)
                ),
                _ => bits.find_missing_on_both_sides(before, step, targets, missing, ops),
            };
            level.checked |= u64::from(is_perfect.is_ok()) << face;
            level.perfect |= u64::from(matches!(is_perfect, Ok(true))) << face;
        }
    }

    /// Finds what the prefix up to `depth` misses, by the exact route.
    fn check_exactly(&mut self, depth: usize) -> Result<(), Error> {
        let targets = &self.tree.targets;
        let mut missing = std::mem::take(&mut self.levels[depth].missing);
        missing[..targets.all_missing().len()].copy_from_slice(targets.all_missing());
        self.for_each_exact(depth, |value| {
            targets.mark_made(&mut missing, value);
        })?;
        self.levels[depth].missing = missing;
        Ok(())
    }

    /// Fills the bit sets at `depth` as far as one more die needs, and returns whether that was
    /// affordable.
    #[inline(always)]
    fn begin_dense(
        &mut self,
        bits: &BitSets,
        depth: usize,
        ops: impl BitOps,
    ) -> Result<bool, Error> {
        let step = &bits.steps[usize::from(self.set[depth])];
        if depth == 0 {
            let die = self.tree.faces[usize::from(self.set[0])];
            self.levels[0].dense.begin_row(die as usize, bits.words);
            return Ok(true);
        }
        if !self.levels[depth - 1].has_dense {
            return Ok(false);
        }
        for sign in [Sign::Plus, Sign::Minus] {
            let before = &self.levels[depth - 1].dense;
            let words = before.needed_for(sign, step, bits.words[sign as usize]);
            if words > before.filled(sign) && !self.fill(bits, depth - 1, sign, words, ops) {
                return Ok(false);
            }
        }
        let (earlier, later) = self.levels.split_at_mut(depth);
        let dense = &mut later[0].dense;
        if with_constant_die!(step, dense.begin(&earlier[depth - 1].dense, step, bits.words, ops))
            .is_err()
        {
            self.fill_exact(depth)?;
            let Level { dense, exact, .. } = &mut self.levels[depth];
            dense.complete_from(exact);
        }
        Ok(true)
    }

    /// Fills one side at `depth` up to `words`, and earlier levels as far as that needs.
    #[inline(always)]
    fn fill(
        &mut self,
        bits: &BitSets,
        depth: usize,
        sign: Sign,
        mut words: usize,
        ops: impl BitOps,
    ) -> bool {
        let mut first = depth;
        loop {
            if words > max_words(first) + bits.words[sign as usize] * 64 {
                return false;
            }
            self.levels[first].requested_words = words;
            let Some(before) = self.levels[..first].last() else { break };
            words = before.dense.needed_for(sign, &bits.steps[usize::from(self.set[first])], words);
            if words <= before.dense.filled(sign) {
                break;
            }
            first -= 1;
        }
        for current in first..=depth {
            let (earlier, later) = self.levels.split_at_mut(current);
            let level = &mut later[0];
            let step = &bits.steps[usize::from(self.set[current])];
            level.dense.extend(
                earlier.last().map(|before| &before.dense),
                step,
                sign,
                level.requested_words,
                ops,
            );
        }
        true
    }

    fn fill_exact(&mut self, depth: usize) -> Result<(), Error> {
        if self.levels[depth].has_exact {
            return Ok(());
        }
        let mut values = std::mem::take(&mut self.levels[depth].exact);
        values.clear();
        self.for_each_exact(depth, |value| values.push(value))?;
        // Each operator gives a run that is mostly in order, which the stable sort exploits.
        values.sort();
        values.dedup();
        if values.len() > MAX_VALUES {
            return Err(Error::OverBudget(
                self.set.iter().map(|&face| self.tree.faces[usize::from(face)]).collect(),
            ));
        }
        self.levels[depth].exact = values;
        self.levels[depth].has_exact = true;
        Ok(())
    }

    /// Visits every value of the prefix up to `depth`, by the exact route.
    #[inline(never)]
    fn for_each_exact(&mut self, depth: usize, mut visit: impl FnMut(i64)) -> Result<(), Error> {
        let rules = &self.tree.rules;
        let die = self.tree.faces[usize::from(self.set[depth])];
        let Some(before) = depth.checked_sub(1) else {
            visit(die);
            return Ok(());
        };
        self.fill_exact(before)?;
        for operator in rules.operators.iter() {
            let values = self.levels[before].exact.iter();
            values
                .filter_map(|&value| rules.apply_integer(value, operator, die))
                .for_each(&mut visit);
        }
        Ok(())
    }
}

#[inline(always)]
fn contains(faces: u64, face: Face) -> bool {
    face < 64 && faces >> face & 1 == 1
}
