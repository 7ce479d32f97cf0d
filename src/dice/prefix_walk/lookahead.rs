//! A quick proof that one more die makes a prefix perfect, for the classroom's dice and targets.
//!
//! Most long prefixes miss only a few targets, which any next die supplies. Showing that takes
//! only *some* of the prefix's values: the small positive ones that come from small positive ones
//! before it. That *sketch* is a fixed number of words, with no reaching back for large values.
//!
//! The prefix really makes every value in its sketch, so a target that follows from the sketch is
//! really made. One that does not follow proves nothing, and the walk then does the full work.

use super::cpu::BitOps;
use super::step::{Sign, Step, with_constant_die};
use crate::dice::Targets;

const SKETCH_WORDS: usize = 14;
/// The highest target whose dividends, for a 6, all lie within a sketch.
const HIGHEST_TARGET: usize = SKETCH_WORDS * 64 / 6 - 1;
const TARGET_WORDS: usize = HIGHEST_TARGET / 64 + 1;
/// After a prefix that misses more targets, a glance seldom pays.
const MAX_MISSING: u32 = 16;

pub struct Glance {
    targets: [u64; TARGET_WORDS],
}

impl Glance {
    pub const EVERY_FACE: u64 = 0b11_1111;

    pub fn new(steps: &[Step], targets: &Targets) -> Option<Self> {
        let suits = steps.iter().map(|step| step.constant).eq(1..=6)
            && targets.lowest() > 0
            && targets.highest() <= HIGHEST_TARGET as i64;
        suits.then_some(Self { targets: targets.all_missing().try_into().ok()? })
    }

    #[inline(always)]
    pub fn is_promising(missing: &[u64]) -> bool {
        missing[..TARGET_WORDS].iter().map(|word| word.count_ones()).sum::<u32>() <= MAX_MISSING
    }

    /// The faces that surely make every target, as the die after `step`. `before` holds values
    /// from before that step.
    #[inline(always)]
    pub fn perfect_faces(
        &self,
        before: &[u64; SKETCH_WORDS],
        step: &Step,
        ops: impl BitOps,
    ) -> u64 {
        let before = Sketch(before);
        let mut words = with_constant_die!(step, before.after::<_, SKETCH_WORDS>(step, ops));
        words[0] &= step.legal[Sign::Plus as usize];
        let sketch = Sketch(&words);
        // A constant die ignores the step that it is called on.
        self.all_in(sketch.after::<1, TARGET_WORDS>(step, ops))
            | self.all_in(sketch.after::<2, TARGET_WORDS>(step, ops)) << 1
            | self.all_in(sketch.after::<3, TARGET_WORDS>(step, ops)) << 2
            | self.all_in(sketch.after::<4, TARGET_WORDS>(step, ops)) << 3
            | self.all_in(sketch.after::<5, TARGET_WORDS>(step, ops)) << 4
            | self.all_in(sketch.after::<6, TARGET_WORDS>(step, ops)) << 5
    }

    /// 1 if `made` holds every target, or else 0.
    #[inline(always)]
    fn all_in(&self, made: [u64; TARGET_WORDS]) -> u64 {
        // Written out, since the compiler leaves a fold as a call.
        let [low, middle, high] = self.targets;
        let missing = low & !made[0] | middle & !made[1] | high & !made[2];
        u64::from(missing == 0)
    }
}

struct Sketch<'a>(&'a [u64; SKETCH_WORDS]);

impl Sketch<'_> {
    /// Values that `+`, `-`, `*` and `/` make of these: another sketch, or just the targets' words.
    #[inline(always)]
    fn after<const DIE: usize, const WORDS: usize>(
        &self,
        step: &Step,
        ops: impl BitOps,
    ) -> [u64; WORDS] {
        let mut made = [0; WORDS];
        // The compiler would keep a loop, and with it a lookup for every mask.
        macro_rules! unrolled {
            ($($place:literal)*) => { $(self.add_word::<DIE, WORDS>($place, &mut made, step, ops);)* };
        }
        if DIE > 0 {
            unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13);
        }
        made
    }

    /// Adds the sums and products that land in the word at `place`, and that word's quotients.
    #[inline(always)]
    fn add_word<const DIE: usize, const WORDS: usize>(
        &self,
        place: usize,
        made: &mut [u64; WORDS],
        step: &Step,
        ops: impl BitOps,
    ) {
        let from = match WORDS {
            SKETCH_WORDS => &self.0[..],
            _ => &self.0[..((HIGHEST_TARGET + 1) * DIE).div_ceil(64)],
        };
        let die = step.die::<DIE>();
        if place < WORDS {
            let below = if place > 0 { from[place - 1] } else { 0 };
            let above = from.get(place + 1).copied().unwrap_or(0);
            made[place] |= step.sums::<DIE>(Sign::Plus, [below, from[place], above])
                | step.products::<DIE>(from[place / die], place % die, ops);
        }
        if place < from.len() {
            made[place / die] |= step.quotient::<DIE>(from[place], place % die, ops);
        }
    }
}
