//! The fast path for Countdown and its like: positive whole steps, in any order, with brackets.
//!
//! Of two positive values only the larger can have the smaller taken from it or divide it, so a
//! pair has at most four results, and a group's values are a sorted list of 32-bit numbers. The
//! last step is never built: for each value of the smaller side, each operator reaches a target
//! from just one range of the other side's list, and adding or subtracting a small value only
//! shifts a bit set. A group of all dice but one meets only that die, so its values above
//! `(highest target + 1) × (highest face + 1)` cannot matter, and are dropped.

use std::sync::Arc;

use super::cache::Cache;
use super::group::Group;
use crate::dice::targets::Layout;
use crate::dice::{Order, Rules, Targets, Usage};

/// Values below this are gathered in a bit set, which sorts them for free.
const SMALL: u32 = 1 << 17;

pub struct Countdown {
    usage: Usage,
    count: usize,
    lowest: u32,
    highest: u32,
    ceiling: u32,
    cache: Cache<Group, Values>,
}

struct Values {
    sorted: Box<[u32]>,
    /// The same values as a bit set, as far as twice the highest target.
    bits: Box<[u64]>,
}

impl Countdown {
    /// The fast path for sets of `count` of these `faces`, if the settings suit it.
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64], count: usize) -> Option<Self> {
        let suits = rules.is_like_countdown()
            && count > 1
            && matches!(targets.layout(), Layout::BySize { .. });
        if !suits {
            return None;
        }
        let highest = u32::try_from(targets.highest()).ok()?;
        let highest_face = u32::try_from(*faces.last()?).unwrap_or(u32::MAX);
        Some(Self {
            usage: rules.usage,
            count,
            lowest: targets.lowest().max(1) as u32,
            highest,
            ceiling: highest.saturating_add(1).saturating_mul(highest_face.saturating_add(1)),
            cache: Cache::default(),
        })
    }

    /// The targets that `dice` miss, unless a die is not positive or a value may pass 32 bits.
    pub fn missing(&self, dice: &[i64], targets: &Targets) -> Option<Vec<u64>> {
        let grow = |bound: u32, &die: &i64| {
            bound.checked_mul(u32::try_from(die).ok().filter(|&die| die > 0)?.max(2))
        };
        dice.iter().try_fold(1, grow)?;
        let mut missing = targets.all_missing().to_vec();
        let words = self.target_words();
        // A byte per value. Slot 0 takes what is illegal, and the last slot what is too large.
        let mut made = vec![0; words * 64 + 1];
        let mut splits: Vec<_> = unordered_splits(&Group::new(dice, Order::Any)).collect();
        splits.sort_by_key(|(small, _)| std::cmp::Reverse(small.len()));
        for (number, (small, large)) in splits.iter().enumerate() {
            let (few, many) = (self.values(small), self.values(large));
            if self.usage == Usage::Some {
                for ((word, ones), others) in
                    missing[..words].iter_mut().zip(&few.bits).zip(&many.bits)
                {
                    *word &= !(ones | others);
                }
            }
            for &x in &few.sorted {
                self.mark_sums(x, &many, &mut made, &mut missing[..words]);
                self.mark_products(x, &many.sorted, &mut made);
            }
            made[0] = 0;
            if splits.get(number + 1).is_none_or(|(next, _)| next.len() < small.len()) {
                for (word, flags) in missing.iter_mut().zip(made.chunks_exact(64)) {
                    *word &= !flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
                }
                if missing.iter().all(|&word| word == 0) {
                    break;
                }
            }
        }
        Some(missing)
    }

    fn target_words(&self) -> usize {
        self.highest as usize / 64 + 1
    }

    /// Marks the sums and differences of `x` and each of `others`, or strikes them at once.
    fn mark_sums(&self, x: u32, others: &Values, made: &mut [u8], missing: &mut [u64]) {
        let last = made.len() - 1;
        let mut mark = |value: u32| made[last.min(value as usize)] = 1;
        if x > self.highest || others.sorted.len() < missing.len() {
            for &y in between(
                &others.sorted,
                x.saturating_sub(self.highest),
                x.saturating_add(self.highest),
            ) {
                mark(x + y);
                mark(x.abs_diff(y));
            }
            return;
        }
        others
            .sorted
            .iter()
            .take_while(|&&y| y <= x.saturating_sub(self.lowest))
            .for_each(|&y| mark(x - y));
        let words = x as usize / 64;
        let bits = x % 64;
        let zero = missing[0] & 1;
        for (word, [low, high]) in missing.iter_mut().zip(others.bits[words..].array_windows()) {
            *word &= !(low >> bits | high << 1 << (63 - bits));
        }
        missing[words] &= !(others.bits[0] << bits);
        for (word, [low, high]) in missing[words + 1..].iter_mut().zip(others.bits.array_windows())
        {
            *word &= !(high << bits | low >> 1 >> (63 - bits));
        }
        // A difference of zero is not a legal step.
        missing[0] |= zero;
    }

    /// Marks the products and quotients of `x` and each of the ascending `others`.
    fn mark_products(&self, x: u32, others: &[u32], made: &mut [u8]) {
        let (low, high) = (self.lowest, self.highest);
        let mut mark = |value: u32| made[value as usize] = 1;
        if x == 1 && self.usage == Usage::Some {
            return;
        }
        others.iter().map(|&y| x * y).take_while(|&product| product <= high).for_each(&mut mark);
        let most_divisor = x / low;
        let least_dividend = x.saturating_mul(low);
        for &y in others.iter().take_while(|&&y| y <= most_divisor) {
            mark(if x.is_multiple_of(y) && x / y <= high { x / y } else { 0 });
        }
        if others.last() >= Some(&least_dividend) {
            // Dividing by multiplying, which is exact for 32-bit numbers.
            let reciprocal = u128::from(u64::MAX / u64::from(x)) + 1;
            for &y in between(others, least_dividend, x.saturating_mul(high)) {
                let quotient = ((reciprocal * u128::from(y)) >> 64) as u32;
                mark(if quotient * x == y { quotient } else { 0 });
            }
        }
    }

    /// What a group makes, ascending; with `use = "some"`, what any selection of it makes.
    fn values(&self, group: &Group) -> Arc<Values> {
        if let Some(known) = self.cache.get(group) {
            return known;
        }
        let mut gathered =
            Gathered::new(if group.len() + 1 == self.count { self.ceiling } else { u32::MAX });
        if let &[die] = group.dice() {
            gathered.add(die as u32);
        }
        for (small, large) in unordered_splits(group) {
            let (few, many) = (self.values(&small), self.values(&large));
            if self.usage == Usage::Some {
                few.sorted.iter().chain(&many.sorted).for_each(|&value| gathered.add(value));
            }
            for &x in &few.sorted {
                for &y in &many.sorted {
                    let (low, high) = (x.min(y), x.max(y));
                    gathered.add(high + low);
                    gathered.add(high - low);
                    gathered.add(high * low);
                    gathered.add(if high.is_multiple_of(low) { high / low } else { 0 });
                }
            }
        }
        let sorted = gathered.into_sorted();
        let mut bits = vec![0; 2 * self.target_words() + 1].into_boxed_slice();
        for &value in between(&sorted, 0, bits.len() as u32 * 64 - 1) {
            bits[value as usize / 64] |= 1 << (value % 64);
        }
        let bytes = size_of_val(&*sorted) + size_of_val(&*bits);
        self.cache.insert(*group, Values { sorted, bits }, bytes)
    }
}

fn unordered_splits(group: &Group) -> impl Iterator<Item = (Group, Group)> {
    group.splits(Order::Any).filter(|(small, large)| small <= large)
}

fn between(sorted: &[u32], low: u32, high: u32) -> &[u32] {
    let from_low = &sorted[sorted.partition_point(|&value| value < low)..];
    &from_low[..from_low.partition_point(|&value| value <= high)]
}

/// Distinct values from 1 up to a ceiling. Zero stands for an illegal step.
struct Gathered {
    small: Box<[u64; SMALL as usize / 64]>,
    large: Vec<u32>,
    ceiling: u32,
}

impl Gathered {
    fn new(ceiling: u32) -> Self {
        Self { small: Box::new([0; _]), large: Vec::new(), ceiling }
    }

    #[inline]
    fn add(&mut self, value: u32) {
        if value < SMALL {
            self.small[value as usize / 64] |= 1 << (value % 64);
        } else if value <= self.ceiling {
            self.large.push(value);
        }
    }

    fn into_sorted(mut self) -> Box<[u32]> {
        self.small[0] &= !1;
        self.large.sort_unstable();
        self.large.dedup();
        let small_count: u32 = self.small.iter().map(|word| word.count_ones()).sum();
        let mut values = Vec::with_capacity(small_count as usize + self.large.len());
        for (first, mut word) in (0..).step_by(64).zip(self.small.iter().copied()) {
            while word != 0 {
                values.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        values.extend(self.large);
        values.into()
    }
}
