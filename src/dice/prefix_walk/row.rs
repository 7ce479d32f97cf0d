//! The row of dice that a walk has reached, with one level of values per die.

use super::PrefixTree;
use super::bit_sets::BitSets;
use super::cpu::BitOps;
use super::dense::Dense;
use super::lookahead::Glance;
use super::step::{Sign, with_constant_die};
use crate::dice::{Error, Face};

/// The work budget: the most values in one prefix's list.
const MAX_VALUES: usize = 1 << 21;

/// Past this many words, the bit sets after the die at `place` are too sparse to beat a list.
fn max_words(place: usize) -> usize {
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
    /// The faces that are judged already, and those of them that miss nothing. The rest of them
    /// have their bit set filled.
    struck: u64,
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

    /// Whether the prefix up to `place` makes every target. If not, [`Self::missing`] is ready.
    #[inline(always)]
    pub fn judge(&mut self, place: usize) -> Result<bool, Error> {
        let Level { struck, perfect, .. } = self.levels[place];
        if holds(struck, self.set[place]) {
            return Ok(holds(perfect, self.set[place]));
        }
        self.strike_exactly(place)?;
        Ok(self.missing(place).iter().all(|&word| word == 0))
    }

    #[inline(always)]
    pub fn missing(&self, place: usize) -> &[u64] {
        let width = self.tree.targets.all_missing().len();
        let level = &self.levels[place];
        let face = self.set[place];
        let slot = if holds(level.struck, face) { usize::from(face) + 1 } else { 0 };
        &level.missing[slot * width..][..width]
    }

    /// Some faces that make every target when they follow the prefix up to `place`.
    #[inline(always)]
    pub fn glance(&self, place: usize, ops: impl BitOps) -> u64 {
        if let Some(BitSets { steps, glance: Some(glance), .. }) = &self.tree.bit_sets
            && self.tree.is_judged(place)
            && place >= self.fixed
            && Glance::is_promising(self.missing(place))
            && let Some(before) = self.levels[..place].last().filter(|level| level.has_dense)
            && let Some(before) = before.dense.first_words()
        {
            glance.perfect_faces(before, &steps[usize::from(self.set[place])], ops)
        } else {
            0
        }
    }

    /// Gets ready for the die after `place`, whose `perfect` faces are known.
    #[inline(always)]
    pub fn descend(&mut self, place: usize, perfect: u64, ops: impl BitOps) -> Result<(), Error> {
        let tree = self.tree;
        self.levels[place].has_exact = false;
        self.levels[place + 1].struck = perfect;
        self.levels[place + 1].perfect = perfect;
        let Some(bits) = &tree.bit_sets else { return Ok(()) };
        self.levels[place].has_dense = self.begin_dense(bits, place, ops)?;
        if self.levels[place].has_dense && tree.is_judged(place + 1) {
            self.strike_every_face(bits, place + 1, ops);
        }
        Ok(())
    }

    /// Finds what each face at `place` would miss. Doing them together leaves fewer branches to guess.
    #[inline(always)]
    fn strike_every_face(&mut self, bits: &BitSets, place: usize, ops: impl BitOps) {
        let (earlier, later) = self.levels.split_at_mut(place);
        let before = &earlier[place - 1].dense;
        let level = &mut later[0];
        let targets = self.tree.targets.all_missing();
        let width = targets.len();
        let faces = match place < self.fixed {
            true => 1 << self.set[place],
            false => u64::MAX >> (64 - bits.steps.len()),
        };
        let mut open = faces & !level.struck;
        while open != 0 {
            let face = open.trailing_zeros() as usize;
            open &= open - 1;
            let step = &bits.steps[face];
            let missing = &mut level.missing[(face + 1) * width..][..width];
            let is_perfect = match (width, bits.positive_words) {
                // The size of the classroom's targets.
                (3, 3) => with_constant_die!(
                    step,
                    before.strike::<_, 3>(step, Sign::Plus, targets, missing, ops)
                ),
                _ => bits.strike_both_sides(before, step, targets, missing, ops),
            };
            level.struck |= u64::from(is_perfect.is_ok()) << face;
            level.perfect |= u64::from(matches!(is_perfect, Ok(true))) << face;
        }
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

    /// Fills the bit sets at `place` as far as one more die needs, and says whether that was
    /// affordable.
    #[inline(always)]
    fn begin_dense(
        &mut self,
        bits: &BitSets,
        place: usize,
        ops: impl BitOps,
    ) -> Result<bool, Error> {
        let step = &bits.steps[usize::from(self.set[place])];
        if place == 0 {
            let die = self.tree.faces[usize::from(self.set[0])];
            self.levels[0].dense.begin_row(die as usize, bits.words);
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
            if words > max_words(first) + bits.words[sign as usize] * 64 {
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
fn holds(faces: u64, face: Face) -> bool {
    face < 64 && faces >> face & 1 == 1
}
