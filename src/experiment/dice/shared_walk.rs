//! One walk for the summaries of several dice counts.
//!
//! With closed targets, the walk to the highest count evaluates every shorter prefix on its way,
//! and each prefix is a set of a lower count. A chunk is a subtree, and holds the sets of every
//! count in it. A set shorter than the chunks' prefixes belongs to the first chunk whose prefix
//! starts with it. So the sets of each count still come in dictionary order, chunk after chunk.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::chunk::DiceChunk;
use super::group::{SetGroup, Walker};
use super::subtree::add_subtree;
use super::tally::DiceTally;
use crate::dice::{Face, PrefixTree};
use crate::error::Result;
use crate::experiment::DicePlan;
use crate::results::RowBuffer;

/// The maximum number of chunks that splitting slow subtrees may add.
const EXTRA_CHUNKS: usize = 2_000;

pub struct SharedWalk {
    /// Ascending, and never empty.
    counts: Vec<usize>,
    /// One per chunk, in dictionary order. Every set of the most dice starts with exactly one.
    prefixes: Vec<Vec<Face>>,
}

impl SharedWalk {
    /// Cuts the tree after `length` dice, and in its slow parts after up to `max_length`.
    ///
    /// The slow parts are those whose values stay small, such as rows of ones, since they take the
    /// most dice to become perfect. Left whole, one of them could outweigh a shard.
    pub fn new(faces: &[i64], counts: Vec<usize>, length: usize, max_length: usize) -> Self {
        let children = |prefix: Vec<Face>| {
            (0..faces.len() as Face).map(move |face| [&prefix[..], &[face]].concat())
        };
        let slowest_first = |prefix: Vec<Face>| Reverse((max_value(faces, &prefix), prefix));
        let even = (0..length).fold(vec![vec![]], |shorter: Vec<Vec<Face>>, _| {
            shorter.into_iter().flat_map(children).collect()
        });
        let max_chunks = even.len() + EXTRA_CHUNKS;
        let mut open: BinaryHeap<_> = even.into_iter().map(slowest_first).collect();
        let mut prefixes = Vec::new();
        while let Some(Reverse((_, prefix))) = open.pop() {
            if prefix.len() < max_length && prefixes.len() + open.len() + faces.len() <= max_chunks
            {
                open.extend(children(prefix).map(slowest_first));
            } else {
                prefixes.push(prefix);
            }
        }
        prefixes.sort_unstable();
        Self { counts, prefixes }
    }

    pub fn chunks(&self) -> u64 {
        self.prefixes.len() as u64
    }

    /// `tree` is that of the highest count. `walk_chunk` is the chunk's index in this walk, and
    /// `number` its index in the experiment.
    pub fn run_chunk(
        &self,
        plan: &DicePlan,
        groups: &BTreeMap<usize, SetGroup>,
        tree: &PrefixTree,
        walk_chunk: u64,
        number: u64,
    ) -> Result<(DiceTally, u64)> {
        let prefix = &self.prefixes[walk_chunk as usize];
        let begin = |count: &usize| DiceChunk::new(plan, &groups[count], number);
        let (short, long) =
            self.counts.split_at(self.counts.partition_point(|&count| count <= prefix.len()));
        let mut chunks: Vec<DiceChunk> = long.iter().map(begin).collect();
        add_subtree(plan, &mut chunks, Walker::BitSets(tree), prefix, &mut [])?;
        let faces = plan.game.supply.faces.len() as u64;
        let mut sets = long.iter().map(|count| faces.pow((count - prefix.len()) as u32)).sum();
        for count in short.iter().filter(|&&count| prefix[count..].iter().all(|&face| face == 0)) {
            let mut chunk = begin(count);
            chunk.add(&prefix[..*count], RowBuffer::end, &mut [])?;
            chunks.push(chunk);
            sets += 1;
        }
        Ok((DiceChunk::tally(chunks), sets))
    }
}

/// Roughly the largest value that a prefix makes.
fn max_value(faces: &[i64], prefix: &[Face]) -> u64 {
    let dice = prefix.iter().map(|&face| faces[usize::from(face)].unsigned_abs());
    dice.fold(0, |max_value, die| max_value.saturating_add(die).max(max_value.saturating_mul(die)))
}

#[cfg(test)]
mod tests {
    use super::super::summary;
    use super::*;
    use crate::dice::{Draw, Game, Rules, Supply, Targets};
    use crate::experiment::{Ranges, Tally};
    use crate::results::Dialect;
    use crate::testing::Random;

    fn summaries(plan: &DicePlan, tally: &DiceTally) -> Vec<String> {
        let mut tables = vec![RowBuffer::new(Dialect::Comma); 4];
        summary::write(plan, false, tally, &mut tables);
        tables.iter().map(|rows| String::from_utf8_lossy(rows.bytes()).into_owned()).collect()
    }

    fn set_by_set<'a>(plan: &'a DicePlan, groups: &'a BTreeMap<usize, SetGroup>) -> DiceTally {
        let chunk = |group: &'a SetGroup| {
            let mut chunk = DiceChunk::new(plan, group, 0);
            for rank in 0..group.space.size().unwrap() {
                chunk.add(&group.space.nth(rank), RowBuffer::end, &mut []).unwrap();
            }
            chunk
        };
        DiceChunk::tally(groups.values().map(chunk))
    }

    #[test]
    fn a_shared_walk_merged_backwards_equals_each_set_measured_alone() {
        let mut random = Random::new(1);
        for _ in 0..60 {
            let game = Game {
                rules: Rules { positive_steps: random.one_in(3), ..Rules::CLASSROOM },
                supply: Supply::new(Draw::Faces, (0..3).map(|_| random.int(0..=4))),
                targets: Targets::new(1..=random.pick(&[8, 12, 30])),
            };
            let max_dice = random.size(2..=7);
            let counts = (1..max_dice).filter(|_| !random.one_in(3)).chain([max_dice]).collect();
            let filter = random.pick(&[None, None, Some((0, 25)), Some((1, 60))]);
            let difficulty = filter.map(|(low, high)| Ranges(vec![low * 10_000..=high * 10_000]));
            let plan = DicePlan { game, counts, tables: [].into(), difficulty };
            let (supply, groups) = (&plan.game.supply, SetGroup::by_count(&plan).unwrap());
            let tree = groups[&max_dice].solver.tree().unwrap();
            let max_length = random.size(0..=max_dice - 1);
            let length = random.size(0..=max_length);
            let walk = SharedWalk::new(&supply.faces, plan.counts.clone(), length, max_length);
            let mut tally = DiceTally::default();
            let mut covered = 0;
            for chunk in (0..walk.chunks()).rev() {
                let (more, sets) = walk.run_chunk(&plan, &groups, tree, chunk, chunk).unwrap();
                tally.merge(more).unwrap();
                covered += u128::from(sets);
            }
            assert_eq!(summaries(&plan, &tally), summaries(&plan, &set_by_set(&plan, &groups)));
            assert_eq!(Some(covered), groups.values().map(|group| group.space.size()).sum());
        }
    }

    #[test]
    fn rows_of_ones_are_cut_finest() {
        let walk = SharedWalk::new(&[1, 2, 3, 4, 5, 6], vec![14], 5, 9);
        assert_eq!(walk.prefixes.first(), Some(&vec![0; 9]));
        assert_eq!(walk.prefixes.last(), Some(&vec![5; 5]));
        assert!(walk.prefixes.len() <= 7_776 + EXTRA_CHUNKS);
    }
}
