//! What puzzlelab is measured against: the obvious program for each job. Each returns a total
//! that is held to the same figure as puzzlelab's table, so both are known to do the same work.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use pathfinding::directed::bfs::{bfs, bfs_bidirectional};

use crate::answers;

#[derive(Clone, Copy)]
pub enum Baseline {
    PlainDice,
    PlainCountdown,
    PathfindingBfs,
    PathfindingBidirectional,
}

impl Baseline {
    pub fn named(name: &str) -> Self {
        [
            Self::PlainDice,
            Self::PlainCountdown,
            Self::PathfindingBfs,
            Self::PathfindingBidirectional,
        ]
        .into_iter()
        .find(|baseline| baseline.name() == name)
        .unwrap_or_else(|| panic!("no baseline is called {name}"))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::PlainDice => "plain-dice",
            Self::PlainCountdown => "plain-countdown",
            Self::PathfindingBfs => "pathfinding-bfs",
            Self::PathfindingBidirectional => "pathfinding-bidirectional",
        }
    }

    pub fn run(self) -> u64 {
        match self {
            Self::PlainDice => (1..=6).map(|die| unsolvable_below(&[die], 8)).sum(),
            Self::PlainCountdown => solvable_countdowns(&mut Vec::new(), &mut HashMap::new()),
            Self::PathfindingBfs => pendant_spells(false),
            Self::PathfindingBidirectional => pendant_spells(true),
        }
    }

    /// What [`Self::run`] must return.
    pub fn answer(self) -> u64 {
        match self {
            Self::PlainDice => answers::NINE_DICE_UNSOLVABLE,
            Self::PlainCountdown => answers::COUNTDOWN_SOLVABLE,
            Self::PathfindingBfs | Self::PathfindingBidirectional => answers::PENDANT_SPELLS,
        }
    }
}

/// The unsolvable targets of all sets that add `dice_to_go` dice to a prefix with these values.
fn unsolvable_below(values: &[i64], dice_to_go: u32) -> u64 {
    let with_die = |die: i64| {
        let made = values.iter().flat_map(|&v| [v + die, v - die, v * die, v / die, v % die]);
        if dice_to_go == 1 {
            let mut missed = [1; 144];
            made.for_each(|value| {
                missed.get_mut((value - 1) as usize).into_iter().for_each(|target| *target = 0)
            });
            return missed.iter().map(|&target: &u8| u64::from(target)).sum();
        }
        let mut made: Vec<_> = made.collect();
        made.sort_unstable();
        made.dedup();
        unsolvable_below(&made, dice_to_go - 1)
    };
    (1..=6).map(with_die).sum()
}

type Cache = HashMap<Vec<u64>, Rc<[u64]>>;

/// The solvable problems of all draws that extend the ascending `tiles`.
fn solvable_countdowns(tiles: &mut Vec<u64>, cache: &mut Cache) -> u64 {
    if tiles.len() == 6 {
        let mut made = [false; 1000];
        each_value(tiles, cache, &mut |value| made[value.min(1000) as usize % 1000] = true);
        return made[100..].iter().map(|&hit| u64::from(hit)).sum();
    }
    let mut total = 0;
    for tile in (1..=10).chain([25, 50, 75, 100]) {
        let copies_left =
            (if tile <= 10 { 2 } else { 1 }) - tiles.iter().filter(|&&taken| taken == tile).count();
        if copies_left > 0 && tiles.last() <= Some(&tile) {
            tiles.push(tile);
            total += solvable_countdowns(tiles, cache);
            tiles.pop();
        }
    }
    total
}

fn each_value(tiles: &[u64], cache: &mut Cache, visit: &mut impl FnMut(u64)) {
    tiles.iter().for_each(|&tile| visit(tile));
    let side = |mask: u32| {
        tiles
            .iter()
            .zip(0..)
            .filter(|(_, index)| mask >> index & 1 == 1)
            .map(|(&tile, _)| tile)
            .collect()
    };
    let pairs: BTreeSet<[Vec<u64>; 2]> =
        (1..1 << (tiles.len() - 1)).map(|mask| [side(mask), side(!mask)]).collect();
    for pair in pairs {
        let [ones, others] = pair.map(|side| values_of(side, cache));
        ones.iter().chain(&*others).for_each(|&value| visit(value));
        for &one in &*ones {
            for &other in &*others {
                let (small, large) = (one.min(other), one.max(other));
                let quotient = if large.is_multiple_of(small) { large / small } else { 0 };
                [large + small, large - small, large * small, quotient]
                    .into_iter()
                    .filter(|&value| value > 0)
                    .for_each(&mut *visit);
            }
        }
    }
}

fn values_of(tiles: Vec<u64>, cache: &mut Cache) -> Rc<[u64]> {
    if !cache.contains_key(&tiles) {
        let mut values = Vec::new();
        each_value(&tiles, cache, &mut |value| values.push(value));
        values.sort_unstable();
        values.dedup();
        cache.insert(tiles.clone(), values.into());
    }
    cache[&tiles].clone()
}

/// The spells that solve all 3x3 pendants, with states packed in 16 bits and tables of moves.
fn pendant_spells(from_both_ends: bool) -> u64 {
    const GOALS: [u16; 3] = [0, 9_841, 19_682];
    let moved = |state: u16, spell: u32, steps: u16| {
        let jewel = |cell: u32| {
            let is_touched = (cell / 3).abs_diff(spell / 3) + (cell % 3).abs_diff(spell % 3) <= 1;
            (state / 3u16.pow(8 - cell) + if is_touched { steps } else { 0 }) % 3
        };
        (0..9).fold(0, |packed, cell| packed * 3 + jewel(cell))
    };
    let table = |steps| {
        (0..19_683)
            .map(|state| std::array::from_fn(|spell| moved(state, spell as u32, steps)))
            .collect::<Vec<[u16; 9]>>()
    };
    let cast = table(1);
    let undo = table(2);
    let solve = |start: u16| {
        let children = |&state: &u16| cast[usize::from(state)];
        let path = if from_both_ends {
            bfs_bidirectional(
                &start,
                GOALS.iter().collect::<pathfinding::NodeRefs<_>>(),
                children,
                |&state| undo[usize::from(state)],
            )
        } else {
            bfs(&start, children, |state| GOALS.contains(state))
        };
        path.expect("every pendant is solvable").len() as u64 - 1
    };
    (0..19_683).map(solve).sum()
}
