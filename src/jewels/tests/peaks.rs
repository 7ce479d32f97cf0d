//! The peak of `stored`, against counting the nodes of a recorded search.

use super::*;

/// After each step, what waits and what has been expanded, or is on the path.
fn peak_of(record: &SearchRecord, strategy: Strategy, at_the_stop: u128) -> u128 {
    let stores_path_only = matches!(strategy, Strategy::Dls | Strategy::Ids | Strategy::IdsOrdered);
    let stored = (1..).zip(&record.steps).map(|(expanded, step)| {
        step.frontier_nodes.as_ref().unwrap().len()
            + if stores_path_only { record.ancestry(step.node).count() } else { expanded }
    });
    stored.map(|nodes| nodes as u128).fold(at_the_stop, u128::max)
}

#[test]
fn the_peak_is_the_most_that_any_step_leaves_stored() {
    let mut random = Random::new(21);
    let mut above_the_stop = std::collections::HashSet::new();
    for _ in 0..200 {
        let puzzle = random_puzzle(&mut random, 700);
        let pendant = mostly_near_the_goal(&mut random, &puzzle);
        let options = Options {
            depth_limit: Some(random.int(0..=4) as u32),
            max_nodes: random.pick(&[25, 2_000, 2_000]),
            ..random_options(&mut random)
        };
        let solver = Solver::new(puzzle.clone(), options.clone());
        let start = solver.start(pendant.clone());
        for strategy in searches() {
            let case = format!("{strategy} {puzzle:?} {pendant:?} {options:?}");
            let Measurement { outcome: real, peak_stored } = solver.measure(&start, strategy);
            let record = solver.record(&start, strategy, 10_000, usize::MAX);
            let plain = record
                .zip(real.counts)
                .map(|(record, counts)| peak_of(&record, strategy, counts.stored));
            assert_eq!(peak_stored, plain, "{case}");
            above_the_stop.extend(
                (peak_stored > real.counts.map(|counts| counts.stored))
                    .then_some(strategy as usize),
            );
            if real.status != Status::Limit
                && solver.derives_from(&start, strategy)
                && ![Strategy::Dfs, Strategy::Astar].contains(&strategy)
            {
                assert_eq!(
                    solver.peak_stored(&start, strategy, &outcome(&solver, &start, strategy)),
                    plain,
                    "{case}"
                );
            }
        }
    }
    assert!(above_the_stop.len() >= 4, "{above_the_stop:?}");
}
