//! One die's step on a bit set of magnitudes, 64 values to an instruction.
//!
//! With a positive die, `+` and `-` are shifts, `*` is a bit deposit and `/` a bit extract. Since
//! `/` truncates toward zero and `%` keeps the sign, the values above and below zero work alike.
//!
//! A die of 0 steps like a 1 with other operators: `+ 0` and `- 0` are `* 1`, and `* 0` is `% 1`.
//!
//! Functions take a constant `DIE`. From 1 to 6 it stands for that die with the classroom's
//! operators and division, and turns the masks into constants and the loops into straight code;
//! 0 stands for any step.

use super::cpu::BitOps;
use super::strided_mask::{Stride, StridedMask};
use crate::dice::{Division, Operator, Operators, Rules};

/// The values above zero, or those below.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

pub struct DieStep {
    /// From 1 to 63.
    pub die: usize,
    /// The `DIE` to call this step's functions with.
    pub constant: usize,
    /// By sign, the bits of the first word that a step may make. Any value below zero passes
    /// through that word first, so barring it keeps the whole side empty.
    pub legal: [u64; 2],
    /// By sign, all ones if an operator moves values away from zero; the other sign's moves them in.
    outward: [u64; 2],
    /// Each all ones, if the operator is allowed.
    multiplies: u64,
    divides: u64,
    pub takes_remainders: bool,
    stride: Stride,
    /// One per word of the `die` words that a word multiplies into.
    phases: Vec<Phase>,
}

#[derive(Clone, Copy)]
struct Phase {
    multiples: StridedMask,
    first_multiple: u32,
    /// The bits that `/` takes, in fields of equal quotient, and each field's top bit.
    dividends: u64,
    field_tops: StridedMask,
    first_quotient: u32,
}

impl Phase {
    const fn truncating(die: usize, word: usize) -> Self {
        let mut multiples = 0;
        let mut field_tops = 1 << 63;
        let mut bit = 0;
        while bit < 64 {
            multiples |= ((word * 64 + bit).is_multiple_of(die) as u64) << bit;
            field_tops |= ((word * 64 + bit + 1).is_multiple_of(die) as u64) << bit;
            bit += 1;
        }
        Self {
            multiples: StridedMask::new(multiples),
            first_multiple: (word * 64).div_ceil(die) as u32,
            dividends: u64::MAX,
            field_tops: StridedMask::new(field_tops),
            first_quotient: (word * 64 / die) as u32,
        }
    }

    fn exact(die: usize, word: usize) -> Self {
        let phase = Self::truncating(die, word);
        Self {
            dividends: phase.multiples.mask,
            field_tops: phase.multiples,
            first_quotient: phase.first_multiple,
            ..phase
        }
    }

    const fn table(die: usize) -> [Self; 6] {
        let mut table = [Self::truncating(1, 0); 6];
        let mut word = 0;
        while word < die {
            table[word] = Self::truncating(die, word);
            word += 1;
        }
        table
    }
}

/// The operators that do with a 1 what these do with a 0.
fn equivalents_for_zero(operators: Operators) -> Operators {
    operators.iter().fold(Operators::of(&[]), |same, operator| match operator {
        Operator::Add | Operator::Subtract => same.with(Operator::Multiply),
        Operator::Multiply => same.with(Operator::Remainder),
        _ => same,
    })
}

/// Calls a function whose first generic argument is `DIE`.
macro_rules! with_constant_die {
    ($step:expr, $receiver:ident.$function:ident $(::<_, $more:tt>)? ($($argument:expr),*)) => {
        match $step.constant {
            1 => $receiver.$function::<1 $(, $more)?>($($argument),*),
            2 => $receiver.$function::<2 $(, $more)?>($($argument),*),
            3 => $receiver.$function::<3 $(, $more)?>($($argument),*),
            4 => $receiver.$function::<4 $(, $more)?>($($argument),*),
            5 => $receiver.$function::<5 $(, $more)?>($($argument),*),
            6 => $receiver.$function::<6 $(, $more)?>($($argument),*),
            _ => $receiver.$function::<0 $(, $more)?>($($argument),*),
        }
    };
}
pub(super) use with_constant_die;

impl DieStep {
    /// The step for a face from 0 to 63, under rules that bit sets can follow.
    pub fn new(face: i64, rules: &Rules) -> Option<Self> {
        if !(0..64).contains(&face) || rules.operators.has_powers() {
            return None;
        }
        let die = face.max(1) as usize;
        let operators =
            if face == 0 { equivalents_for_zero(rules.operators) } else { rules.operators };
        let all_if = |operator| u64::from(operators.contains(operator)).wrapping_neg();
        let truncates = rules.division == Division::Truncate;
        let phase = if truncates { Phase::truncating } else { Phase::exact };
        let is_classroom = truncates && operators == Rules::CLASSROOM.operators;
        Some(Self {
            die,
            constant: if die <= 6 && is_classroom { die } else { 0 },
            legal: if rules.positive_steps { [!1, 0] } else { [u64::MAX; 2] },
            outward: [all_if(Operator::Add), all_if(Operator::Subtract)],
            multiplies: all_if(Operator::Multiply),
            divides: all_if(Operator::Divide),
            takes_remainders: operators.contains(Operator::Remainder),
            stride: Stride::new(die),
            phases: (0..die).map(|word| phase(die, word)).collect(),
        })
    }

    #[inline(always)]
    pub fn die<const DIE: usize>(&self) -> usize {
        if DIE == 0 { self.die } else { DIE }
    }

    #[inline(always)]
    fn phase<const DIE: usize>(&self, word: usize) -> Phase {
        if DIE == 0 { self.phases[word] } else { (const { &Phase::table(DIE) })[word] }
    }

    #[inline(always)]
    fn stride<const DIE: usize>(&self) -> &Stride {
        if DIE == 0 { &self.stride } else { const { &Stride::new(if DIE == 0 { 1 } else { DIE }) } }
    }

    #[inline(always)]
    fn outward<const DIE: usize>(&self, side: usize) -> u64 {
        if DIE == 0 { self.outward[side] } else { u64::MAX }
    }

    /// An upper bound on the magnitudes after the step, given one from before it.
    #[inline(always)]
    pub fn max_magnitude_after(&self, max_magnitude: u64) -> u64 {
        let die = self.die as u64;
        max_magnitude.saturating_add(die).max(max_magnitude.saturating_mul(die) & self.multiplies)
    }

    /// The values that cross zero onto this sign's side, from the other side's first word.
    #[inline(always)]
    pub fn crossing<const DIE: usize>(&self, sign: Sign, other_side: u64) -> u64 {
        let die = self.die::<DIE>();
        let reversed = if DIE == 0 {
            other_side.reverse_bits() >> (63 - die)
        } else {
            u64::from(REVERSED[other_side as u8 as usize]) >> (7 - die)
        };
        reversed & self.outward::<DIE>(sign as usize)
    }

    /// The word that `+` and `-` make of a word and its two neighbours.
    #[inline(always)]
    pub fn sums<const DIE: usize>(&self, sign: Sign, [below, word, above]: [u64; 3]) -> u64 {
        let die = self.die::<DIE>();
        (word << die | below >> (64 - die)) & self.outward::<DIE>(sign as usize)
            | (word >> die | above << (64 - die)) & self.outward::<DIE>(1 - sign as usize)
    }

    /// One of the `die` words that `*` makes of a word.
    #[inline(always)]
    pub fn products<const DIE: usize>(
        &self,
        word: u64,
        phase_index: usize,
        ops: impl BitOps,
    ) -> u64 {
        let Phase { multiples, first_multiple, .. } = self.phase::<DIE>(phase_index);
        let factors = if DIE == 0 { word & self.multiplies } else { word };
        if DIE == 1 {
            word
        } else {
            ops.deposit(factors >> first_multiple, multiples, self.stride::<DIE>())
        }
    }

    /// The word that `/` makes of `die` words.
    #[inline(always)]
    pub fn quotients<const DIE: usize>(&self, words: &[u64], ops: impl BitOps) -> u64 {
        let mut quotients = 0;
        for (phase_index, &word) in words[..self.die::<DIE>()].iter().enumerate() {
            quotients |= self.quotient::<DIE>(word, phase_index, ops);
        }
        if DIE == 0 { quotients & self.divides } else { quotients }
    }

    /// The contribution of one of those words.
    #[inline(always)]
    pub fn quotient<const DIE: usize>(
        &self,
        word: u64,
        phase_index: usize,
        ops: impl BitOps,
    ) -> u64 {
        if DIE == 1 {
            return word;
        }
        let Phase { dividends, field_tops, first_quotient, .. } = self.phase::<DIE>(phase_index);
        // Adding all ones to a field's low bits carries into its top bit if any is set.
        let bits = word & dividends;
        let lows = !field_tops.mask;
        ops.extract(((bits & lows) + lows) | bits, field_tops, self.stride::<DIE>())
            << first_quotient
    }

    /// Which of the `wanted` remainders `%` makes of `from`.
    #[cold]
    pub fn remainders(&self, from: &[u64], wanted: u64) -> u64 {
        let mut pending = wanted;
        for (&word, phase) in from.iter().zip(self.phases.iter().cycle()) {
            let mut untried = pending;
            while untried != 0 {
                let remainder = untried.trailing_zeros();
                let multiples = phase.multiples.mask;
                let pattern = multiples << remainder | multiples >> (self.die as u32 - remainder);
                pending &= !(u64::from(word & pattern != 0) << remainder);
                untried &= untried - 1;
            }
            if pending == 0 {
                break;
            }
        }
        wanted & !pending
    }
}

/// Each byte with its bits in reverse order, which x86 has no instruction for.
const REVERSED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).reverse_bits();
        byte += 1;
    }
    table
};
