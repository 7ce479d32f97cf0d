//! Exact totals over sets of dice. Everything counts what is missed, so a perfect set adds almost
//! nothing, and a whole block of sets can be counted at once before its few misses are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::{Face, Game, Order, SetSpace};
use crate::error::Result;
use crate::experiment::{Tally, add_each};

/// The totals for each dice count.
#[derive(Default, Serialize, Deserialize)]
pub struct DiceTally(pub BTreeMap<usize, SetTotals>);

#[derive(Default, Serialize, Deserialize)]
pub struct SetTotals {
    pub sets: u64,
    pub weight: u128,
    pub weighted_unsolvable: u128,
    /// Sets by their number of unsolvable targets. Entry 0 is left for the summary to work out.
    pub histogram: Vec<u64>,
    /// For each distinct target, the sets that miss it.
    pub missed: Vec<u64>,
    /// With fixed order, for each position and face: its sets, and their unsolvable targets.
    pub face_sets: Vec<u64>,
    pub face_unsolvable: Vec<u128>,
    pub easiest: Option<ExtremeSet>,
    pub hardest: Option<ExtremeSet>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ExtremeSet {
    pub unsolvable: u32,
    /// Breaks ties: each chunk offers only its first.
    chunk: u64,
    pub set: Vec<Face>,
}

impl Tally for DiceTally {
    /// The experiment has checked that no total can overflow.
    fn merge(&mut self, other: Self) -> Result<()> {
        for (count, other) in other.0 {
            let totals = self.0.entry(count).or_default();
            totals.sets += other.sets;
            totals.weight += other.weight;
            totals.weighted_unsolvable += other.weighted_unsolvable;
            add_each(&mut totals.histogram, other.histogram);
            add_each(&mut totals.missed, other.missed);
            add_each(&mut totals.face_sets, other.face_sets);
            add_each(&mut totals.face_unsolvable, other.face_unsolvable);
            totals.easiest = totals
                .easiest
                .take()
                .into_iter()
                .chain(other.easiest)
                .min_by_key(|set| (set.unsolvable, set.chunk));
            totals.hardest = totals
                .hardest
                .take()
                .into_iter()
                .chain(other.hardest)
                .min_by_key(|set| (Reverse(set.unsolvable), set.chunk));
        }
        Ok(())
    }
}

/// Builds one chunk's totals for one dice count.
pub struct Accumulator<'a> {
    game: &'a Game,
    space: &'a SetSpace,
    totals: SetTotals,
    is_weighted: bool,
    /// The faces per position, or 0 where order is free.
    faces: usize,
    face_unsolvable: Vec<u64>,
    missed: BitCounts,
    chunk: u64,
    /// The minimum of unsolvable targets so far, and the maximum plus one.
    extremes: (u32, u32),
}

impl<'a> Accumulator<'a> {
    pub fn new(game: &'a Game, space: &'a SetSpace, chunk: u64) -> Self {
        let faces = if game.rules.order == Order::Fixed { game.supply.faces.len() } else { 0 };
        let histogram = vec![0; game.targets.total() as usize + 1];
        let face_sets = vec![0; faces * space.count()];
        Self {
            game,
            space,
            is_weighted: space.weight_bound() != Some(1),
            faces,
            face_unsolvable: face_sets.clone(),
            totals: SetTotals { histogram, face_sets, ..SetTotals::default() },
            missed: BitCounts::new(game.targets.all_missing().len()),
            chunk,
            extremes: (u32::MAX, 0),
        }
    }

    /// Counts every set that starts with `prefix`, which is a whole set unless dice are rolled
    /// in fixed order.
    pub fn add_sets(&mut self, prefix: &[Face]) {
        let free = (self.space.count() - prefix.len()) as u32;
        let sets = (self.faces as u64).pow(free);
        self.totals.sets += sets;
        self.totals.weight +=
            self.space.weight(prefix) * u128::from(self.game.supply.total()).pow(free);
        if self.faces > 0 {
            let (fixed, varying) = self.totals.face_sets.split_at_mut(prefix.len() * self.faces);
            fixed
                .chunks_mut(self.faces)
                .zip(prefix)
                .for_each(|(position, &face)| position[usize::from(face)] += sets);
            varying.iter_mut().for_each(|face| *face += sets / self.faces as u64);
        }
    }

    /// Records that the sets starting with `prefix`, already counted, are perfect.
    #[inline(always)]
    pub fn record_perfect(&mut self, prefix: &[Face]) {
        if self.extremes.0 > 0 {
            self.record_extreme(prefix, 0);
        }
    }

    /// Records the misses of a set that is already counted.
    #[inline(always)]
    pub fn record_misses(&mut self, set: &[Face], missing: &[u64], unsolvable: u32) {
        self.totals.histogram[unsolvable as usize] += 1;
        self.missed.add(missing);
        if self.is_weighted {
            self.totals.weighted_unsolvable += self.space.weight(set) * u128::from(unsolvable);
        }
        if self.faces > 0 {
            for (position, &face) in set.iter().enumerate() {
                self.face_unsolvable[position * self.faces + usize::from(face)] +=
                    u64::from(unsolvable);
            }
        }
        if unsolvable < self.extremes.0 || unsolvable >= self.extremes.1 {
            self.record_extreme(set, unsolvable);
        }
    }

    #[cold]
    fn record_extreme(&mut self, prefix: &[Face], unsolvable: u32) {
        let mut set = prefix.to_vec();
        set.resize(self.space.count(), 0);
        let example = ExtremeSet { unsolvable, chunk: self.chunk, set };
        if unsolvable < self.extremes.0 {
            (self.extremes.0, self.totals.easiest) = (unsolvable, Some(example.clone()));
        }
        if unsolvable >= self.extremes.1 {
            (self.extremes.1, self.totals.hardest) = (unsolvable + 1, Some(example));
        }
    }

    pub fn finish(mut self) -> (usize, SetTotals) {
        self.missed.flush();
        self.totals.missed =
            self.game.targets.slots().map(|slot| self.missed.counts[slot]).collect();
        self.totals.face_unsolvable = self.face_unsolvable.into_iter().map(u128::from).collect();
        if !self.is_weighted {
            self.totals.weighted_unsolvable = (0..)
                .zip(&self.totals.histogram)
                .map(|(level, &sets)| level * u128::from(sets))
                .sum();
        }
        (self.space.count(), self.totals)
    }
}

/// How often each bit of a bit set was set. Bits are first summed a byte each, 64 in eight adds.
struct BitCounts {
    bytes: Vec<[u64; 8]>,
    unflushed: u8,
    counts: Vec<u64>,
}

impl BitCounts {
    fn new(words: usize) -> Self {
        Self { bytes: vec![[0; 8]; words], unflushed: 0, counts: vec![0; words * 64] }
    }

    #[inline(always)]
    fn add(&mut self, bits: &[u64]) {
        for (lanes, word) in self.bytes.iter_mut().zip(bits) {
            lanes
                .iter_mut()
                .enumerate()
                .for_each(|(shift, lane)| *lane += word >> shift & 0x0101_0101_0101_0101);
        }
        self.unflushed += 1;
        if self.unflushed == u8::MAX {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for (lanes, counts) in self
            .bytes
            .iter_mut()
            .zip(self.counts.chunks_exact_mut(64))
            .filter(|(lanes, _)| **lanes != [0; 8])
        {
            counts
                .iter_mut()
                .enumerate()
                .for_each(|(bit, count)| *count += lanes[bit % 8] >> (bit / 8 * 8) & 0xFF);
            *lanes = [0; 8];
        }
        self.unflushed = 0;
    }
}
