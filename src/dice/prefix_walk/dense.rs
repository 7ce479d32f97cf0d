//! The values that a prefix reaches, as two bit sets of magnitudes that are filled only as far as
//! needed.
//!
//! # Why ignoring large values is exact
//!
//! Take one side of zero, and a die `d`. Under `+`, `-`, `*` and `/`, a magnitude below `W` after
//! the step comes from a magnitude below `max(W·d, W + d)` on the same side, or crosses zero from
//! a magnitude of at most `d` on the other. So the first words after a step follow from a bounded
//! window of words before it. That leaves `%`, which takes any magnitude to one below `d`, on the
//! same side. If the window already yields every such remainder, or holds the whole side, the rest
//! cannot matter. Otherwise the step answers [`Inconclusive`], and the caller takes the exact
//! route. The argument is about magnitudes only, so it holds for large negative values just as for
//! positive ones.

use super::cpu::BitOps;
use super::step::{DieStep, Sign, with_constant_die};

/// The values beyond a window might make a remainder that those within it do not.
pub struct Inconclusive;

#[derive(Default)]
struct Magnitudes {
    /// Bit `n` is the value of magnitude `n`. Only the positive side is authoritative for zero.
    words: Vec<u64>,
    /// How many words are valid. Later ones hold garbage, which can affect only later words still.
    filled: usize,
    /// An upper bound on the magnitudes.
    max_magnitude: u64,
}

/// Steps work in whole blocks, and may touch this many words past what they fill.
const SLACK: usize = 64;

impl Magnitudes {
    /// How many words can hold a value.
    #[inline(always)]
    fn extent(&self) -> usize {
        usize::try_from(self.max_magnitude / 64).unwrap_or(usize::MAX - 1) + 1
    }

    #[inline(always)]
    fn reserve(&mut self, words: usize) {
        if self.words.len() < words + SLACK {
            self.words.resize(words + SLACK, 0);
        }
    }

    /// The bits that `%` adds to a first word that lacks the bits `absent`.
    #[inline(always)]
    fn remainders<const DIE: usize>(
        &self,
        step: &DieStep,
        absent: u64,
    ) -> Result<u64, Inconclusive> {
        let wanted = if DIE > 0 || step.takes_remainders {
            absent & ((1 << step.die::<DIE>()) - 1)
        } else {
            0
        };
        if wanted & !self.words[0] == 0 {
            return Ok(wanted);
        }
        let found = step.remainders(&self.words[..self.filled.min(self.extent())], wanted);
        if found == wanted || self.filled >= self.extent() { Ok(found) } else { Err(Inconclusive) }
    }

    /// Fills the words up to `end`, but for what crosses zero and the remainders. A word from
    /// `before` multiplies into a block of `die` words, so blocks are the unit of work.
    #[inline(always)]
    fn fill<const DIE: usize>(
        &mut self,
        before: &Self,
        step: &DieStep,
        sign: Sign,
        end: usize,
        ops: impl BitOps,
    ) {
        self.reserve(end);
        let die = step.die::<DIE>();
        let extent = before.extent();
        let first_word = self.words[0];
        let start = self.filled / die * die;
        let from = &before.words[..];
        for (block, factor) in
            self.words[start..end.next_multiple_of(die)].chunks_exact_mut(die).zip(start / die..)
        {
            let word = if factor < extent { from[factor] } else { 0 };
            for (phase_index, product) in block.iter_mut().enumerate() {
                *product = step.products::<DIE>(word, phase_index, ops);
            }
        }
        let summed = end.min(extent.saturating_add(1));
        if start == 0 {
            self.words[0] |= step.sums::<DIE>(sign, [0, from[0], from[1]]);
        }
        if let Some(words) = self.words.get_mut(start.max(1)..summed) {
            for (word, near) in words.iter_mut().zip(from[start.max(1) - 1..].array_windows()) {
                *word |= step.sums::<DIE>(sign, *near);
            }
        }
        if let Some(words) = self.words.get_mut(start..end.min(extent.div_ceil(die))) {
            for (word, block) in words.iter_mut().zip(from[start * die..].chunks_exact(die)) {
                *word |= step.quotients::<DIE>(block, ops);
            }
        }
        if self.filled > 0 {
            self.words[0] = first_word;
        }
        self.filled = end;
    }
}

#[derive(Default)]
pub struct Dense([Magnitudes; 2]);

impl Dense {
    #[inline(always)]
    pub fn filled(&self, sign: Sign) -> usize {
        self.0[sign as usize].filled
    }

    /// The first words above zero, if this many are filled.
    #[inline(always)]
    pub fn first_words<const WORDS: usize>(&self) -> Option<&[u64; WORDS]> {
        self.0[0].words[..self.0[0].filled].first_chunk()
    }

    /// How many of this side's words a step reads to fill `words` of the next.
    #[inline(always)]
    pub fn needed_for(&self, sign: Sign, step: &DieStep, words: usize) -> usize {
        // The zeros just past the extent spare the step any test for the end.
        (words * step.die)
            .max(words + 1)
            .min(self.0[sign as usize].extent().saturating_add(step.die + 1))
    }

    /// Resets to the first die of a row.
    pub fn begin_row(&mut self, die: usize, words: [usize; 2]) {
        self.0 = words.map(|filled| Magnitudes {
            words: vec![0; filled + SLACK],
            filled,
            max_magnitude: die as u64,
        });
        self.0[0].words[0] = 1 << die;
    }

    /// Resets to one step after `before`, which must be filled as far as `words` need.
    #[inline(always)]
    pub fn begin<const DIE: usize>(
        &mut self,
        before: &Self,
        step: &DieStep,
        words: [usize; 2],
        ops: impl BitOps,
    ) -> Result<(), Inconclusive> {
        let [above, below] = &mut self.0;
        let [above_before, below_before] = &before.0;
        // Crossing zero gives at most the die, which the bound allows for.
        (above.filled, above.max_magnitude) =
            (0, step.max_magnitude_after(above_before.max_magnitude));
        (below.filled, below.max_magnitude) =
            (0, step.max_magnitude_after(below_before.max_magnitude) & step.legal[1]);
        above.fill::<DIE>(above_before, step, Sign::Plus, words[0], ops);
        below.fill::<DIE>(below_before, step, Sign::Minus, words[1], ops);
        above.words[0] |= step.crossing::<DIE>(Sign::Plus, below_before.words[0]);
        below.words[0] |= step.crossing::<DIE>(Sign::Minus, above_before.words[0]);
        let [legal_above, legal_below] = step.legal;
        above.words[0] &= legal_above;
        below.words[0] &= legal_below;
        above.words[0] |= above_before.remainders::<DIE>(step, legal_above & !above.words[0])?;
        below.words[0] |= below_before
            .remainders::<DIE>(step, legal_below & !(below.words[0] | above.words[0] & 1))?;
        above.words[0] |= below.words[0] & 1;
        Ok(())
    }

    /// Completes the first words after [`Inconclusive`], from the exact list of values.
    pub fn complete_from(&mut self, values: &[i64]) {
        for &value in values.iter().filter(|value| value.unsigned_abs() < 64) {
            self.0[usize::from(value < 0)].words[0] |= 1 << value.unsigned_abs();
        }
    }

    /// Fills one side further. `before` is the level before, unless this is the first die.
    #[inline(always)]
    pub fn extend(
        &mut self,
        before: Option<&Self>,
        step: &DieStep,
        sign: Sign,
        words: usize,
        ops: impl BitOps,
    ) {
        let side = &mut self.0[sign as usize];
        match before {
            Some(before) => with_constant_die!(
                step,
                side.fill(&before.0[sign as usize], step, sign, words, ops)
            ),
            None => {
                side.reserve(words);
                side.filled = words;
            }
        }
    }

    /// Sets `missing` to those of one side's `targets` that one more die does not make, and says
    /// whether it makes them all. The side must be filled as far as the highest target's dividends.
    /// `WORDS` is their length, or 0.
    #[inline(always)]
    pub fn find_missing<const DIE: usize, const WORDS: usize>(
        &self,
        step: &DieStep,
        sign: Sign,
        targets: &[u64],
        missing: &mut [u64],
        ops: impl BitOps,
    ) -> Result<bool, Inconclusive> {
        let die = step.die::<DIE>();
        let words = if WORDS == 0 { targets.len() } else { WORDS };
        let side = &self.0[sign as usize];
        let other = &self.0[1 - sign as usize];
        let from = &side.words[..words * die + 1];
        let targets = &targets[..words];
        let missing = &mut missing[..words];
        let mut factor = 0;
        let mut phase_index = 0;
        for index in 0..words {
            let made = step.sums::<DIE>(
                sign,
                [if index == 0 { 0 } else { from[index - 1] }, from[index], from[index + 1]],
            ) | step.products::<DIE>(from[factor], phase_index, ops)
                | step.quotients::<DIE>(&from[index * die..], ops);
            missing[index] = targets[index] & !made;
            (factor, phase_index) =
                if phase_index + 1 == die { (factor + 1, 0) } else { (factor, phase_index + 1) };
        }
        missing[0] &= !step.crossing::<DIE>(sign, other.words[0]);
        let legal = step.legal[sign as usize];
        missing[0] &= !side.remainders::<DIE>(step, missing[0] & legal)?;
        missing[0] |= targets[0] & !legal;
        Ok(missing.iter().fold(0, |any, word| any | word) == 0)
    }
}
