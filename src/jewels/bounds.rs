//! Bounds on the node counts of a correct program, and the effective branching factor.

use std::ops::RangeInclusive;

use super::Strategy;
use super::derived::nodes_above;

/// Must be printed wherever bounds are shown.
pub const BOUNDS_CONDITIONS: &str = "The bounds assume that the goal is not counted as expanded, \
    that bfs and ucs expand no state twice, that a tree search keeps repeated states, and that ids \
    counts only the nodes whose children it makes. The order of children does not matter, and nor \
    does when bfs and bfs-tree test for the goal.";

/// The ways in which students commonly write a search, and count its nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProgramKind {
    Graph,
    GraphWithGoal,
    LateMarking,
    PlainQueue,
    Deepening,
    DeepeningCalls,
}

impl ProgramKind {
    pub const ALL: [Self; 6] = [
        Self::Graph,
        Self::GraphWithGoal,
        Self::LateMarking,
        Self::PlainQueue,
        Self::Deepening,
        Self::DeepeningCalls,
    ];

    pub fn description(self) -> &'static str {
        match self {
            Self::Graph => {
                "Breadth-first or uniform-cost search that marks a state as seen when it is made, or otherwise counts no state twice. The goal is not counted"
            }
            Self::GraphWithGoal => "The same, but the goal is counted too",
            Self::LateMarking => {
                "Breadth-first search that marks a state only when it is taken from the queue, and may count it again. With or without the goal"
            }
            Self::PlainQueue => {
                "Breadth-first search with a plain queue, and no table of states. With or without the goal"
            }
            Self::Deepening => {
                "Iterative deepening that counts the nodes whose children it makes, over all its rounds. With or without the goal, and a check for loops"
            }
            Self::DeepeningCalls => {
                "Iterative deepening that counts every call, those at the depth limit too. With or without a check for loops"
            }
        }
    }

    /// Whether a student who was asked for this strategy may have written such a program.
    pub fn may_implement(self, strategy: Strategy) -> bool {
        match self {
            Self::Deepening | Self::DeepeningCalls => strategy == Strategy::Ids,
            _ => matches!(strategy, Strategy::Bfs | Strategy::BfsTree | Strategy::Ucs),
        }
    }

    /// The counts that a correct program of this kind may report. The arguments are as for
    /// [`expanded`].
    pub fn counts(
        self,
        length: u32,
        cells: u128,
        states_above: impl Fn(u32) -> Option<u128>,
    ) -> Option<RangeInclusive<u128>> {
        let bounds_of = |strategy: Strategy| {
            expanded(strategy, length, cells, &states_above).map(RangeInclusive::into_inner)
        };
        // Even with a check for loops, a round that fails meets every state within its limit.
        let states_in_rounds = |first: u32| {
            (first..first + length).map(|levels| states_above(levels).unwrap_or(0)).sum::<u128>()
        };
        let (min, max) = match self {
            Self::Graph => bounds_of(Strategy::Bfs)?,
            Self::GraphWithGoal => bounds_of(Strategy::Bfs).map(|(min, max)| (min + 1, max + 1))?,
            Self::LateMarking => (bounds_of(Strategy::Bfs)?.0, bounds_of(Strategy::BfsTree)?.1 + 1),
            Self::PlainQueue => bounds_of(Strategy::BfsTree).map(|(min, max)| (min, max + 1))?,
            Self::Deepening => (
                states_in_rounds(0) + u128::from(length),
                bounds_of(Strategy::Ids)?.1.checked_add(1)?,
            ),
            Self::DeepeningCalls => {
                let all_calls = (1..=length + 1)
                    .try_fold(0_u128, |sum, levels| sum.checked_add(nodes_above(levels, cells)?))?;
                // The rounds may begin at a limit of 1, which saves one call.
                (states_in_rounds(1) + u128::from(length), all_calls)
            }
        };
        Some(min..=max)
    }
}

/// The range of nodes that a correct program expands when the shortest solution has `length`
/// spells. `states_above(k)` counts the states that fewer than `k` spells reach.
pub fn expanded(
    strategy: Strategy,
    length: u32,
    cells: u128,
    states_above: impl Fn(u32) -> Option<u128>,
) -> Option<RangeInclusive<u128>> {
    use Strategy::*;
    let nodes_above = |levels| nodes_above(levels, cells);
    // At best the goal is a child of the first node of the level above it. At worst it is the last
    // of its own level, and is tested only on leaving the frontier.
    let level_by_level = |above: &dyn Fn(u32) -> Option<u128>| {
        let min = length.checked_sub(1).map_or(Some(0), |levels| above(levels)?.checked_add(1))?;
        Some(min..=above(length + 1)? - 1)
    };
    match strategy {
        Bfs => level_by_level(&states_above),
        BfsTree => level_by_level(&nodes_above),
        Ucs => Some(states_above(length)?..=states_above(length + 1)? - 1),
        Ids => {
            let failed_rounds =
                (0..length).try_fold(0_u128, |sum, limit| sum.checked_add(nodes_above(limit)?))?;
            Some(
                failed_rounds.checked_add(length.into())?
                    ..=failed_rounds.checked_add(nodes_above(length)?)?,
            )
        }
        _ => None,
    }
}

/// The number of states at each distance, on a board whose null space is trivial: the coefficients
/// of (1 + x + … + x^(jewels − 1))^cells.
pub fn level_sizes_without_null_space(cells: usize, jewels: u8) -> Vec<u128> {
    let jewels = usize::from(jewels);
    (0..cells).fold(vec![1], |sizes, _| {
        let mut longer = vec![0; sizes.len() + jewels - 1];
        for (spells, size) in sizes.iter().enumerate() {
            longer[spells..][..jewels].iter_mut().for_each(|sum| *sum += size);
        }
        longer
    })
}

/// The effective branching factor: the b for which b + b² + … + b^`optimal_length` is
/// `mean_generated`. The length must be above 0.
///
/// Bisection only adds and multiplies, so every machine gives the same bits.
pub fn branching_factor(mean_generated: f64, optimal_length: u32) -> f64 {
    let generated = |factor: f64| (0..optimal_length).fold(0.0, |sum, _| (sum + 1.0) * factor);
    let mut too_low = 0.0;
    let mut enough = mean_generated;
    loop {
        let middle = too_low + (enough - too_low) / 2.0;
        if !(too_low < middle && middle < enough) {
            return enough;
        }
        if generated(middle) < mean_generated {
            too_low = middle;
        } else {
            enough = middle;
        }
    }
}
