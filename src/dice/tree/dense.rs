//! Reachable values as bit sets, so that one instruction takes a step for 64 values.
//!
//! Values are held by size on two sides of zero. With a positive die, `+` and `-` shift a side,
//! `*` is a bit deposit and `/` a bit extract; and since `/` truncates toward zero and `%` keeps
//! the sign, both sides work alike.
//!
//! # Why dropping large values is exact
//!
//! Let `M` be the highest face. If sizes up to `W` on a side matter after a step, then only sizes
//! up to `max(W·M + M − 1, W + M)` matter before it, the *window*: a larger size stays on its side
//! and above `W` when a die is added or subtracted, and above `W` when multiplied or divided.
//! That leaves `%`, which takes any size to one below the die, on the same side. So a step knows
//! every value in its window, provided that each remainder in the window either is made from the
//! values held or cannot come from a dropped one because that side never dropped any. Otherwise
//! the step answers [`Unsure`], and the caller takes the exact route. The argument is about sizes
//! only, so it holds for large negative values as for positive ones. Bits past the window are
//! always true values, though perhaps not all of them, and so do no harm.

use super::cpu::BitOps;
use crate::dice::{Division, Operator, Operators, Rules, Targets};

/// The values dropped from a window might have made a remainder that the rest do not.
pub struct Unsure;

/// The largest sizes that matter, above and below zero.
#[derive(Debug, Clone, Copy)]
pub struct Window([u64; 2]);

impl Window {
    pub fn of_targets(targets: &Targets) -> Self {
        Self([targets.highest().max(0).unsigned_abs(), targets.lowest().min(0).unsigned_abs()])
    }

    /// The window one die earlier.
    pub fn before_step(self, highest_face: u64, operators: Operators) -> Self {
        let divisor = if operators.contains(Operator::Divide) { highest_face } else { 1 };
        let widen = |size: u64| {
            size.saturating_mul(divisor)
                .saturating_add(divisor - 1)
                .max(size.saturating_add(highest_face))
        };
        Self(self.0.map(widen))
    }
}

/// One die's step, with the masks that multiply and divide by it.
pub struct Step {
    die: usize,
    /// Per side: whether an operator moves values away from zero, and toward it.
    outward: [bool; 2],
    inward: [bool; 2],
    multiply: bool,
    remainder: bool,
    /// One per word of the `die` words that a word multiplies into.
    phases: Vec<Phase>,
    divide: bool,
}

#[derive(Clone, Copy)]
struct Phase {
    multiples: u64,
    first_multiple: u32,
    /// The bits that divide, in fields of equal quotient, and each field's top bit.
    dividends: u64,
    field_tops: u64,
    first_quotient: u32,
}

impl Step {
    /// The step for a die from 1 to 63, under rules that bit sets can follow.
    pub fn new(die: i64, rules: &Rules) -> Option<Self> {
        let has = |operator| rules.operators.contains(operator);
        if !(1..64).contains(&die)
            || rules.positive_steps
            || has(Operator::Power)
            || has(Operator::Root)
        {
            return None;
        }
        let die = die as usize;
        let phase = |word: usize| {
            let bits = |remainder| {
                (0..64)
                    .filter(|bit| (word * 64 + bit) % die == remainder)
                    .map(|bit| 1u64 << bit)
                    .sum()
            };
            let (multiples, first_multiple) = (bits(0), (word * 64).div_ceil(die) as u32);
            let (dividends, field_tops, first_quotient) = match rules.division {
                Division::Truncate => (u64::MAX, bits(die - 1) | 1 << 63, (word * 64 / die) as u32),
                _ => (multiples, multiples, first_multiple),
            };
            Phase { multiples, first_multiple, dividends, field_tops, first_quotient }
        };
        Some(Self {
            die,
            outward: [has(Operator::Add), has(Operator::Subtract)],
            inward: [has(Operator::Subtract), has(Operator::Add)],
            multiply: has(Operator::Multiply),
            remainder: has(Operator::Remainder),
            divide: has(Operator::Divide),
            phases: (0..die).map(phase).collect(),
        })
    }

    /// The word that `+` and `-` make from a word and its neighbours.
    #[inline(always)]
    fn shifted(&self, side: usize, below: u64, word: u64, above: u64) -> u64 {
        let keep = |wanted: bool| u64::from(wanted).wrapping_neg();
        (word << self.die | below >> (64 - self.die)) & keep(self.outward[side])
            | (word >> self.die | above << (64 - self.die)) & keep(self.inward[side])
    }

    /// The word that `/` makes from the `die` words that start `words`.
    #[inline(always)]
    fn quotients(&self, words: &[u64], ops: impl BitOps) -> u64 {
        let mut quotients = 0;
        for (&word, phase) in words.iter().zip(&self.phases) {
            // Adding all ones to a field's low bits carries into its top bit if any is set.
            let (bits, lows) = (word & phase.dividends, !phase.field_tops);
            let occupied = ((bits & lows) + lows) | bits;
            quotients |= ops.extract(occupied, phase.field_tops) << phase.first_quotient;
        }
        quotients
    }
}

#[derive(Default)]
struct Side {
    /// Bit `n` is the value of size `n`. Never empty once filled. The upper side answers for zero.
    words: Vec<u64>,
    dropped_any: bool,
}

impl Side {
    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        self.words.get(place).copied().unwrap_or(0)
    }

    /// Which of the `wanted` remainders this side makes.
    #[inline(always)]
    fn remainders(&self, step: &Step, wanted: u64) -> Result<u64, Unsure> {
        let wanted = if step.remainder { wanted & ((1 << step.die) - 1) } else { 0 };
        let mut found = self.words[0] & wanted;
        if found == wanted {
            return Ok(found);
        }
        for (place, &word) in self.words.iter().enumerate() {
            let multiples = step.phases[place % step.die].multiples;
            let mut open = wanted & !found;
            while open != 0 {
                let remainder = open.trailing_zeros();
                let pattern = multiples << remainder | multiples >> (step.die as u32 - remainder);
                found |= u64::from(word & pattern != 0) << remainder;
                open &= open - 1;
            }
            if found == wanted {
                return Ok(found);
            }
        }
        if self.dropped_any { Err(Unsure) } else { Ok(found) }
    }

    /// The words that the next step fills, and whether it drops any.
    #[inline(always)]
    fn next_extent(&self, step: &Step, window: u64) -> (usize, bool) {
        let last = self.words.len() - 1;
        let top = last as u64 * 64 + u64::from((self.words[last] | 1).ilog2());
        let die = step.die as u64;
        let reach = (top + die).max(if step.multiply { top * die } else { 0 });
        ((reach.min(window) / 64) as usize + 1, reach / 64 > window / 64)
    }
}

#[derive(Default)]
pub struct Dense([Side; 2]);

impl Dense {
    /// The words needed to hold ascending `values` within `window`.
    pub fn words_for(values: &[i64], window: Window) -> [u64; 2] {
        let largest =
            [values.last().map_or(0, |&v| v.max(0)), values.first().map_or(0, |&v| v.min(0))];
        [0, 1].map(|side| largest[side].unsigned_abs().min(window.0[side]) / 64 + 1)
    }

    pub fn fill(&mut self, values: &[i64], window: Window) {
        for (side, words) in self.0.iter_mut().zip(Self::words_for(values, window)) {
            side.words.clear();
            side.words.resize(words as usize, 0);
            side.dropped_any = false;
        }
        for &value in values {
            let (side, size) = (&mut self.0[usize::from(value < 0)], value.unsigned_abs());
            match usize::try_from(size / 64).ok().and_then(|place| side.words.get_mut(place)) {
                Some(word) => *word |= 1 << (size % 64),
                None => side.dropped_any = true,
            }
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().flat_map(|side| &side.words).map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn words_after(&self, step: &Step, window: Window) -> usize {
        self.0[0].next_extent(step, window.0[0]).0 + self.0[1].next_extent(step, window.0[1]).0
    }

    /// The values that cross zero onto `side`.
    #[inline(always)]
    fn crossing(&self, side: usize, step: &Step) -> u64 {
        if step.outward[side] {
            self.0[1 - side].words[0].reverse_bits() >> (63 - step.die)
        } else {
            0
        }
    }

    /// Fills `next` with the values after one more die.
    #[inline(always)]
    pub fn step(
        &self,
        step: &Step,
        window: Window,
        next: &mut Self,
        ops: impl BitOps,
    ) -> Result<(), Unsure> {
        for side in 0..2 {
            let (from, (length, drops)) =
                (&self.0[side], self.0[side].next_extent(step, window.0[side]));
            let zero_is_known = if side == 1 { next.0[0].words[0] & 1 } else { 0 };
            let to = &mut next.0[side];
            to.dropped_any = from.dropped_any || drops;
            to.words.clear();
            to.words.resize(length, 0);
            shift_all(&from.words, &mut to.words, side, step);
            if step.multiply && step.die > 1 {
                for (&word, products) in from.words.iter().zip(to.words.chunks_mut(step.die)) {
                    for (product, phase) in products.iter_mut().zip(&step.phases) {
                        *product |= ops.deposit(word >> phase.first_multiple, phase.multiples);
                    }
                }
            }
            if step.die == 1 && (step.multiply || step.divide) {
                to.words.iter_mut().zip(&from.words).for_each(|(to, from)| *to |= from);
            } else if step.divide {
                for (quotients, words) in to.words.iter_mut().zip(from.words.chunks(step.die)) {
                    *quotients |= step.quotients(words, ops);
                }
            }
            to.words[0] |= self.crossing(side, step);
            let in_window = u64::MAX >> 63u64.saturating_sub(window.0[side]);
            to.words[0] |= from.remainders(step, in_window & !to.words[0] & !zero_is_known)?;
        }
        next.0[0].words[0] |= next.0[1].words[0] & 1;
        Ok(())
    }

    /// Strikes the values after one more die from `missing`, which is laid out by size.
    #[inline(always)]
    pub fn strike(
        &self,
        step: &Step,
        missing: &mut [u64],
        positive_words: usize,
        ops: impl BitOps,
    ) -> Result<(), Unsure> {
        let (above, below) = missing.split_at_mut(positive_words);
        if !below.is_empty() {
            // Zero's slot is on the upper side, but either side can make it.
            below[0] |= above[0] & 1;
            self.strike_side(1, step, below, ops)?;
            above[0] &= below[0] | !1;
            below[0] &= !1;
        }
        self.strike_side(0, step, above, ops)
    }

    #[inline(always)]
    fn strike_side(
        &self,
        side: usize,
        step: &Step,
        missing: &mut [u64],
        ops: impl BitOps,
    ) -> Result<(), Unsure> {
        let from = &self.0[side];
        missing[0] &= !self.crossing(side, step);
        let (mut below, mut word) = (0, from.words[0]);
        let (mut factor, mut phase) = (0, 0);
        for (place, missing) in missing.iter_mut().enumerate() {
            let above = from.word(place + 1);
            let mut made = step.shifted(side, below, word, above);
            if step.multiply {
                let Phase { multiples, first_multiple, .. } = step.phases[phase];
                made |= ops.deposit(from.word(factor) >> first_multiple, multiples);
            }
            if step.divide && *missing & !made != 0 {
                made |= step.quotients(from.words.get(place * step.die..).unwrap_or(&[]), ops);
            }
            *missing &= !made;
            (below, word) = (word, above);
            (factor, phase) =
                if phase + 1 == step.die { (factor + 1, 0) } else { (factor, phase + 1) };
        }
        missing[0] &= !from.remainders(step, missing[0])?;
        Ok(())
    }
}

/// Writes what `+` and `-` make, in a loop that the compiler can vectorise.
#[inline(always)]
fn shift_all(from: &[u64], to: &mut [u64], side: usize, step: &Step) {
    let word = |place: usize| from.get(place).copied().unwrap_or(0);
    for (to, near) in to[1..].iter_mut().zip(from.windows(3)) {
        *to = step.shifted(side, near[0], near[1], near[2]);
    }
    for place in [0, from.len() - 1, from.len()] {
        if let Some(to) = to.get_mut(place) {
            *to = step.shifted(side, word(place.wrapping_sub(1)), word(place), word(place + 1));
        }
    }
}
