//! Peak node storage and running time of a search.

use std::time::{Duration, Instant};

use super::states::States;
use super::{Outcome, Status, Strategy};

const TIMED_RUNS: u8 = 3;
const MAX_TIME_TO_REPEAT: Duration = Duration::from_millis(100);

pub struct Measurement {
    pub outcome: Outcome,
    /// The maximum of `stored`, after any expansion or at the end.
    pub peak_stored: Option<u128>,
}

/// Returns the result of `search`, and its minimum time over a few runs.
pub fn timed(search: impl Fn() -> Measurement) -> (Measurement, Duration) {
    let once = || {
        let started = Instant::now();
        (std::hint::black_box(search()), started.elapsed())
    };
    let (measured, first) = once();
    let runs = if first <= MAX_TIME_TO_REPEAT { TIMED_RUNS } else { 1 };
    let others = (1..runs).map(|_| once().1);
    (measured, others.fold(first, Duration::min))
}

/// The peak of `stored` for a derived outcome, if it can be inferred.
pub(super) fn derived_peak(
    outcome: &Outcome,
    strategy: Strategy,
    states: &States,
    depth_limit: u32,
) -> Option<u128> {
    let stored = outcome.counts?.stored;
    let cells = states.cells as u128;
    // Depth-limited searches descend the first spell's branch first, and peak at its leaf.
    let at_leaf = |depth: u32| Some(cells * u128::from(depth) + 1);
    match (strategy, &outcome.solution) {
        (
            Strategy::Bfs
            | Strategy::BfsTree
            | Strategy::Ucs
            | Strategy::Greedy
            | Strategy::Bidirectional,
            _,
        ) => Some(stored),
        (Strategy::IdsOrdered, Some(solution)) => {
            // Its first branch uses up one spell after another.
            let children = |depth: u32| cells - u128::from(depth / u32::from(states.jewels - 1));
            Some((0..solution.length).map(children).sum::<u128>() + 1)
        }
        (Strategy::Ids, Some(solution)) => at_leaf(solution.length),
        (Strategy::Dls, Some(solution))
            if solution.moves.as_ref()?.iter().all(|&cell| cell == states.order[0]) =>
        {
            at_leaf(solution.length)
        }
        (Strategy::Dls, _) if depth_limit == 0 && outcome.status == Status::Cutoff => Some(stored),
        (Strategy::Dls, _) => at_leaf(depth_limit),
        _ => None,
    }
}
