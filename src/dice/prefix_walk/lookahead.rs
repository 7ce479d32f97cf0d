//! A quick proof that one more die makes a prefix perfect, for the classroom's dice and targets.
//!
//! Most long prefixes miss only a few targets, which any next die supplies. Showing that takes only
//! a subset of the prefix's values: the small positive ones that come from small positive ones
//! before it. These [`SmallValues`] are a fixed number of words, and need no earlier level
//! refilled.
//!
//! The prefix really makes every value in the subset, so a target that follows from it is really
//! made. One that does not follow proves nothing, and the walk then does the full work.

use super::cpu::BitOps;
use super::step::{DieStep, Sign, with_constant_die};
use crate::dice::Targets;

const SMALL_WORDS: usize = 14;
/// The highest target whose dividends, for a 6, all lie within [`SmallValues`].
const MAX_TARGET: usize = SMALL_WORDS * 64 / 6 - 1;
const TARGET_WORDS: usize = MAX_TARGET / 64 + 1;
/// If a prefix misses more targets than this, the lookahead seldom pays.
const MAX_MISSING: u32 = 16;

pub struct Lookahead {
    targets: [u64; TARGET_WORDS],
}

impl Lookahead {
    pub const EVERY_FACE: u64 = 0b11_1111;

    pub fn new(steps: &[DieStep], targets: &Targets) -> Option<Self> {
        let is_supported = steps.iter().map(|step| step.constant).eq(1..=6)
            && targets.lowest() > 0
            && targets.highest() <= MAX_TARGET as i64;
        is_supported.then_some(Self { targets: targets.all_missing().try_into().ok()? })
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
        before: &[u64; SMALL_WORDS],
        step: &DieStep,
        ops: impl BitOps,
    ) -> u64 {
        let before = SmallValues(before);
        let mut words = with_constant_die!(step, before.after::<_, SMALL_WORDS>(step, ops));
        words[0] &= step.legal[Sign::Plus as usize];
        let small = SmallValues(&words);
        // A constant die ignores the step that it is called on.
        self.covers_targets(small.after::<1, TARGET_WORDS>(step, ops))
            | self.covers_targets(small.after::<2, TARGET_WORDS>(step, ops)) << 1
            | self.covers_targets(small.after::<3, TARGET_WORDS>(step, ops)) << 2
            | self.covers_targets(small.after::<4, TARGET_WORDS>(step, ops)) << 3
            | self.covers_targets(small.after::<5, TARGET_WORDS>(step, ops)) << 4
            | self.covers_targets(small.after::<6, TARGET_WORDS>(step, ops)) << 5
    }

    /// 1 if `made` holds every target, or else 0.
    #[inline(always)]
    fn covers_targets(&self, made: [u64; TARGET_WORDS]) -> u64 {
        // Written out, since the compiler leaves a fold as a call.
        let [low, middle, high] = self.targets;
        let missing = low & !made[0] | middle & !made[1] | high & !made[2];
        u64::from(missing == 0)
    }
}

struct SmallValues<'a>(&'a [u64; SMALL_WORDS]);

impl SmallValues<'_> {
    /// The values that `+`, `-`, `*` and `/` make of these: all the small ones, or just the
    /// targets' words.
    #[inline(always)]
    fn after<const DIE: usize, const WORDS: usize>(
        &self,
        step: &DieStep,
        ops: impl BitOps,
    ) -> [u64; WORDS] {
        let mut made = [0; WORDS];
        // The compiler would keep a loop, and with it a lookup for every mask.
        macro_rules! unrolled {
            ($($index:literal)*) => { $(self.add_word::<DIE, WORDS>($index, &mut made, step, ops);)* };
        }
        if DIE > 0 {
            unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13);
        }
        made
    }

    /// Adds the sums and products that land in the word at `index`, and that word's quotients.
    #[inline(always)]
    fn add_word<const DIE: usize, const WORDS: usize>(
        &self,
        index: usize,
        made: &mut [u64; WORDS],
        step: &DieStep,
        ops: impl BitOps,
    ) {
        let from = match WORDS {
            SMALL_WORDS => &self.0[..],
            _ => &self.0[..((MAX_TARGET + 1) * DIE).div_ceil(64)],
        };
        let die = step.die::<DIE>();
        if index < WORDS {
            let below = if index > 0 { from[index - 1] } else { 0 };
            let above = from.get(index + 1).copied().unwrap_or(0);
            made[index] |= step.sums::<DIE>(Sign::Plus, [below, from[index], above])
                | step.products::<DIE>(from[index / die], index % die, ops);
        }
        if index < from.len() {
            made[index / die] |= step.quotient::<DIE>(from[index], index % die, ops);
        }
    }
}
