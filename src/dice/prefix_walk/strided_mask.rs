//! Bit deposit and extract without the processor's help, for masks whose bits are evenly spaced.
//!
//! To pack every `n`th bit, first move every second one next to its neighbour, then every second
//! pair, and so on: each round is one shift and one mask. Once fewer than `n` groups remain, one
//! multiplication moves them all, because its shifted copies cannot overlap, and so cannot carry.
//! Spreading takes the same moves in reverse.

/// A mask with every `n`th bit set. For extracting, bit 63 may also be set.
#[derive(Clone, Copy)]
pub struct StridedMask {
    pub mask: u64,
    first_bit: u16,
    /// The number of set bits, minus one.
    last_rank: u16,
}

impl StridedMask {
    pub const fn new(mask: u64) -> Self {
        Self {
            mask,
            first_bit: mask.trailing_zeros() as u16,
            last_rank: mask.count_ones() as u16 - 1,
        }
    }
}

/// The shifts and masks for one stride `n`, from 1 to 63.
pub struct Stride {
    /// The number of zeros between two set bits.
    gap: usize,
    rounds: usize,
    /// The positions of the selected bits after each number of rounds.
    masks: [u64; 6],
    multiplier: u64,
    /// Where the multiplication leaves the packed bits.
    packed_at: usize,
    /// As many low bits as a mask of this stride can select.
    packed: u64,
}

impl Stride {
    pub const fn new(stride: usize) -> Self {
        let gap = stride - 1;
        let ones = 64usize.div_ceil(stride);
        let mut rounds = 0;
        while gap > 0 && ones.div_ceil(1 << rounds) > gap {
            rounds += 1;
        }
        let mut masks = [0; 6];
        let mut multiplier = 0;
        let mut rank = 0;
        while rank < ones {
            let mut round = 0;
            while round <= rounds {
                masks[round] |= 1 << (rank + (rank >> round << round) * gap);
                round += 1;
            }
            multiplier |= 1 << ((rank >> rounds << rounds) * gap);
            rank += 1;
        }
        let packed_at = u64::ilog2(multiplier) as usize;
        Self { gap, rounds, masks, multiplier, packed_at, packed: u64::MAX >> (64 - ones) }
    }

    #[inline(always)]
    pub fn deposit(&self, bits: u64, strided: StridedMask) -> u64 {
        let mut bits = (bits & self.packed).wrapping_mul(self.multiplier) & self.masks[self.rounds];
        for round in (0..self.rounds).rev() {
            bits = (bits | bits << (self.gap << round)) & self.masks[round];
        }
        bits << strided.first_bit
    }

    #[inline(always)]
    pub fn extract(&self, bits: u64, strided: StridedMask) -> u64 {
        let last = ((bits & strided.mask) >> 63) << strided.last_rank;
        let mut bits = bits >> strided.first_bit & self.masks[0];
        for round in 0..self.rounds {
            bits = (bits | bits >> (self.gap << round)) & self.masks[round + 1];
        }
        bits.wrapping_mul(self.multiplier) >> self.packed_at & self.packed | last
    }
}
