//! Seeded randomness that never changes between releases.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    pub fn new(seed: i64, stream: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(
            seed as u64 ^ stream.wrapping_mul(0xD134_2543_DE82_EF95),
        ))
    }

    /// Uniform below `bound`. Implemented here, as `rand` may change its range sampling.
    pub fn below(&mut self, bound: u128) -> u128 {
        let mask = u128::MAX.checked_shr((bound - 1).leading_zeros()).unwrap_or(0);
        loop {
            let high = if mask > u64::MAX.into() { self.0.next_u64() } else { 0 };
            let bits = (u128::from(high) << 64 | u128::from(self.0.next_u64())) & mask;
            if bits < bound {
                return bits;
            }
        }
    }
}

/// A Fisher-Yates shuffle that runs only as far as it is read.
pub struct LazyShuffle {
    /// Each entry is its value XOR its index, so that zeroed memory is the identity permutation.
    entries: Vec<u32>,
    drawn: usize,
}

impl LazyShuffle {
    pub fn new(size: usize) -> Self {
        Self { entries: vec![0; size], drawn: 0 }
    }

    pub fn size(&self) -> u64 {
        self.entries.len() as u64
    }

    pub fn next(&mut self, rng: &mut SeededRng) -> Option<usize> {
        let first = self.drawn;
        let left = self.entries.len() - self.drawn;
        let chosen = first + (left > 0).then(|| rng.below(left as u128) as usize)?;
        let value = self.entries[chosen] as usize ^ chosen;
        self.entries[chosen] = (self.entries[first] as usize ^ first ^ chosen) as u32;
        self.drawn += 1;
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_of_a_shuffle_is_equally_likely() {
        let mut seen = std::collections::HashMap::new();
        for seed in 0..24_000 {
            let mut rng = SeededRng::new(seed, 3);
            let mut shuffle = LazyShuffle::new(4);
            *seen
                .entry(std::iter::from_fn(|| shuffle.next(&mut rng)).collect::<Vec<_>>())
                .or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 24);
        assert!(seen.values().all(|times| (850..1150).contains(times)), "{seen:?}");
    }
}
