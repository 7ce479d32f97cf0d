//! The depth-first walk over prefixes, with one level of values per die.

use super::cpu::{BitOps, Kernel};
use super::dense::{Dense, Unsure};
use super::step::{Sign, Step, with_constant_die};
use super::{BitSets, PrefixTree, Visitor};
use crate::dice::{Error, Face};

/// The work budget: the most values in one prefix's list.
const MAX_VALUES: usize = 1 << 21;

/// Past this many words, the bit sets after the die at `place` are too sparse to beat a list.
fn most_words(place: usize) -> usize {
    1024 << (2 * place).saturating_sub(3).min(10)
}

/// The values that the prefix up to one die reaches, in either form or both.
#[derive(Default)]
struct Level {
    dense: Dense,
    has_dense: bool,
    /// How far its bit set is about to be filled.
    demand: usize,
    exact: Vec<i64>,
    has_exact: bool,
    /// Bit sets of missing targets: one from the exact route, then one for each face here.
    missing: Vec<u64>,
    /// The faces for which those are filled.
    struck: u64,
}

pub struct Walk<'a, V> {
    tree: &'a PrefixTree,
    /// How many of the first dice do not vary.
    fixed: usize,
    set: Vec<Face>,
    levels: Vec<Level>,
    visitor: &'a mut V,
}

impl<V: Visitor> Kernel for Walk<'_, V> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(mut self, ops: impl BitOps) -> Self::Output {
        let tree = self.tree;
        let width = tree.targets.all_missing().len();
        let mut place = 0;
        loop {
            let is_last = place + 1 == tree.count;
            let is_judged = is_last || tree.closed;
            let face = usize::from(self.set[place]);
            let is_struck = face < 64 && self.levels[place].struck >> face & 1 == 1;
            if is_judged && !is_struck {
                self.strike_exactly(place)?;
            }
            let missing = &self.levels[place].missing
                [if is_struck { (face + 1) * width } else { 0 }..][..width];
            if is_judged && missing.iter().fold(0, |any, word| any | word) == 0 {
                self.visitor.perfect(&self.set[..self.fixed.max(place + 1)]);
            } else if is_last {
                self.visitor.imperfect(&self.set, missing);
            } else {
                self.levels[place].has_exact = false;
                self.levels[place].has_dense = match &tree.bit_sets {
                    Some(bits) => self.begin_dense(bits, place, ops)?,
                    None => false,
                };
                place += 1;
                self.levels[place].struck = 0;
                if let Some(bits) = &tree.bit_sets
                    && self.levels[place - 1].has_dense
                    && (tree.closed || place + 1 == tree.count)
                {
                    self.strike_every_face(bits, place, ops);
                }
                continue;
            }
            loop {
                if place < self.fixed {
                    return Ok(());
                }
                self.set[place] += 1;
                if usize::from(self.set[place]) < tree.faces.len() {
                    break;
                }
                self.set[place] = 0;
                let Some(earlier) = place.checked_sub(1) else { return Ok(()) };
                place = earlier;
            }
        }
    }
}

impl<'a, V> Walk<'a, V> {
    pub fn new(tree: &'a PrefixTree, prefix: &[Face], visitor: &'a mut V) -> Self {
        let mut set = prefix.to_vec();
        set.resize(tree.count, 0);
        let words = tree.targets.all_missing().len()
            * (1 + tree.bit_sets.as_ref().map_or(0, |bits| bits.steps.len()));
        let levels = (0..tree.count)
            .map(|_| Level { missing: vec![0; words], ..Level::default() })
            .collect();
        Self { tree, fixed: prefix.len(), set, levels, visitor }
    }

    /// Finds what each face at `place` would miss. Doing them together leaves no branch to guess.
    #[inline(always)]
    fn strike_every_face(&mut self, bits: &BitSets, place: usize, ops: impl BitOps) {
        let (earlier, later) = self.levels.split_at_mut(place);
        let before = &earlier[place - 1].dense;
        let level = &mut later[0];
        let targets = self.tree.targets.all_missing();
        let only = usize::from(self.set[place]);
        let faces = if place < self.fixed { only..only + 1 } else { 0..bits.steps.len() };
        let mut struck = 0;
        let width = targets.len();
        for face in faces {
            let step = &bits.steps[face];
            let missing = &mut level.missing[(face + 1) * width..][..width];
            let is_sure = match (width, bits.positive_words) {
                // The size of the classroom's targets.
                (3, 3) => with_constant_die!(
                    step,
                    before.strike::<_, 3>(step, Sign::Plus, targets, missing, ops)
                ),
                _ => strike_both_sides(before, step, bits, targets, missing, ops),
            };
            struck |= u64::from(is_sure.is_ok()) << face;
        }
        level.struck = struck;
    }

    /// Finds what the prefix up to `place` misses, by the exact route.
    fn strike_exactly(&mut self, place: usize) -> Result<(), Error> {
        let targets = &self.tree.targets;
        let mut missing = std::mem::take(&mut self.levels[place].missing);
        missing[..targets.all_missing().len()].copy_from_slice(targets.all_missing());
        self.each_exact(place, |value| {
            targets.strike(&mut missing, value);
        })?;
        self.levels[place].missing = missing;
        Ok(())
    }

    /// Fills the bit sets at `place` as far as one more die needs, and says whether that was affordable.
    #[inline(always)]
    fn begin_dense(
        &mut self,
        bits: &BitSets,
        place: usize,
        ops: impl BitOps,
    ) -> Result<bool, Error> {
        let step = &bits.steps[usize::from(self.set[place])];
        if place == 0 {
            self.levels[0].dense.begin_row(step.die, bits.words);
            return Ok(true);
        }
        if !self.levels[place - 1].has_dense {
            return Ok(false);
        }
        for sign in [Sign::Plus, Sign::Minus] {
            let before = &self.levels[place - 1].dense;
            let words = before.needed_for(sign, step, bits.words[sign as usize]);
            if words > before.known(sign) && !self.fill(bits, place - 1, sign, words, ops) {
                return Ok(false);
            }
        }
        let (earlier, later) = self.levels.split_at_mut(place);
        let dense = &mut later[0].dense;
        if with_constant_die!(step, dense.begin(&earlier[place - 1].dense, step, bits.words, ops))
            .is_err()
        {
            self.fill_exact(place)?;
            let Level { dense, exact, .. } = &mut self.levels[place];
            dense.settle(exact);
        }
        Ok(true)
    }

    /// Fills one side at `place` up to `words`, and earlier levels as far as that needs.
    #[inline(always)]
    fn fill(
        &mut self,
        bits: &BitSets,
        place: usize,
        sign: Sign,
        mut words: usize,
        ops: impl BitOps,
    ) -> bool {
        let mut first = place;
        loop {
            if words > most_words(first) + bits.words[sign as usize] * 64 {
                return false;
            }
            self.levels[first].demand = words;
            let Some(before) = self.levels[..first].last() else { break };
            words = before.dense.needed_for(sign, &bits.steps[usize::from(self.set[first])], words);
            if words <= before.dense.known(sign) {
                break;
            }
            first -= 1;
        }
        for number in first..=place {
            let (earlier, later) = self.levels.split_at_mut(number);
            let level = &mut later[0];
            let step = &bits.steps[usize::from(self.set[number])];
            level.dense.extend(
                earlier.last().map(|before| &before.dense),
                step,
                sign,
                level.demand,
                ops,
            );
        }
        true
    }

    fn fill_exact(&mut self, place: usize) -> Result<(), Error> {
        if self.levels[place].has_exact {
            return Ok(());
        }
        let mut values = std::mem::take(&mut self.levels[place].exact);
        values.clear();
        self.each_exact(place, |value| values.push(value))?;
        // Each operator gives a run that is mostly in order, which the stable sort exploits.
        values.sort();
        values.dedup();
        if values.len() > MAX_VALUES {
            return Err(Error::OverBudget(
                self.set.iter().map(|&face| self.tree.faces[usize::from(face)]).collect(),
            ));
        }
        self.levels[place].exact = values;
        self.levels[place].has_exact = true;
        Ok(())
    }

    /// Visits every value of the prefix up to `place`, by the exact route.
    #[inline(never)]
    fn each_exact(&mut self, place: usize, mut visit: impl FnMut(i64)) -> Result<(), Error> {
        let rules = &self.tree.rules;
        let die = self.tree.faces[usize::from(self.set[place])];
        let Some(before) = place.checked_sub(1) else {
            visit(die);
            return Ok(());
        };
        self.fill_exact(before)?;
        for operator in rules.operators.iter() {
            let values = self.levels[before].exact.iter();
            values
                .filter_map(|&value| rules.apply_whole(value, operator, die))
                .for_each(&mut visit);
        }
        Ok(())
    }
}

#[inline(always)]
fn strike_both_sides(
    before: &Dense,
    step: &Step,
    bits: &BitSets,
    targets: &[u64],
    missing: &mut [u64],
    ops: impl BitOps,
) -> Result<(), Unsure> {
    let (above, below) = missing.split_at_mut(bits.positive_words);
    with_constant_die!(
        step,
        before.strike::<_, 0>(step, Sign::Plus, &targets[..above.len()], above, ops)
    )?;
    if !below.is_empty() {
        before.strike::<0, 0>(step, Sign::Minus, &bits.negative_targets, below, ops)?;
        // Zero's slot is on the upper side, but either side can make it.
        above[0] &= below[0] | !1;
        below[0] &= !1;
    }
    Ok(())
}
