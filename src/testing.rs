//! Seeded randomness and expected values for unit tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn int(&mut self, range: std::ops::RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn size(&mut self, range: std::ops::RangeInclusive<usize>) -> usize {
        self.0.random_range(range)
    }

    pub fn one_in(&mut self, n: usize) -> bool {
        self.size(1..=n) == 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.size(0..=items.len() - 1)]
    }

    /// Concatenates random `pieces`, for fuzzing a parser.
    pub fn text(&mut self, pieces: &[&str], max_pieces: usize) -> String {
        (0..self.size(0..=max_pieces)).map(|_| self.pick(pieces)).collect()
    }
}

/// The rows of a file in `tests/data`, without its header.
pub fn expected_rows(name: &str) -> Vec<Vec<String>> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}
