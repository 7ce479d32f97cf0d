//! The heuristics, and the searches that use them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::*;

fn with(heuristic: Heuristic) -> Options {
    Options { heuristic, ..Options::default() }
}

#[test]
fn every_heuristic_is_admissible_and_consistent() {
    let mut random = Random::new(8);
    for round in 0..40 {
        // Some boards are too large for a table of estimates.
        let puzzle = random_puzzle(&mut random, if round % 4 == 0 { 300_000 } else { 3_000 });
        for &heuristic in Heuristic::ALL {
            let solver = Solver::new(puzzle.clone(), with(heuristic));
            let search = solver.search().unwrap();
            let estimator = search.estimator();
            let estimate = |pendant: &[u8]| estimator(search.states.pack(pendant));
            for spells in 0..60 {
                let pendant = match spells % 2 {
                    0 => scrambled(&mut random, &puzzle, spells / 2),
                    _ => random_pendant(&mut random, &puzzle),
                };
                let case = format!("{heuristic} {puzzle:?} {pendant:?}");
                if let Some(distance) = solver.start(pendant.clone()).shortest.spells() {
                    assert!(estimate(&pendant) <= distance, "{case}");
                    assert!(
                        heuristic != Heuristic::Exact || estimate(&pendant) == distance,
                        "{case}"
                    );
                }
                for cell in 0..puzzle.board.cells() as Cell {
                    assert!(
                        estimate(&pendant) <= 1 + estimate(&puzzle.apply(&pendant, &[cell])),
                        "{case}"
                    );
                }
            }
        }
    }
}

#[test]
fn mismatch_counts_the_cells_that_differ_from_the_nearest_goal() {
    let solver = Solver::new(Puzzle::default(), with(Heuristic::Mismatch));
    let search = solver.search().unwrap();
    let estimate =
        |text| search.estimator()(search.states.pack(&solver.puzzle().parse(text).unwrap()));
    assert_eq!(["RRRRRRRRR", "RRRRRRRRD", "DDDDRRREE", "DREREDEDR"].map(estimate), [0, 1, 1, 2]);
}

#[test]
fn astar_counts_as_ucs_without_a_heuristic_and_walks_straight_with_the_exact_one() {
    let mut random = Random::new(9);
    for _ in 0..60 {
        let puzzle = random_puzzle(&mut random, 20_000);
        let pendant = scrambled(&mut random, &puzzle, 6);
        let blind = Solver::new(puzzle.clone(), with(Heuristic::None));
        let exact = Solver::new(puzzle, with(Heuristic::Exact));
        let start = blind.start(pendant);
        for strategy in [Strategy::Astar, Strategy::Greedy] {
            assert_eq!(blind.solve_one(&start, strategy), blind.solve_one(&start, Strategy::Ucs));
            let expanded = outcome(&exact, &start, strategy).counts.unwrap().expanded;
            assert_eq!(Some(expanded as u32), start.shortest.spells());
        }
    }
}

/// Best-first search with a heap and whole pendants: the moves, `expanded` and `frontier`.
fn best_first(
    puzzle: &Puzzle,
    start: Pendant,
    strategy: Strategy,
    estimate: impl Fn(&[u8]) -> u32,
) -> (Option<Vec<Cell>>, u128, u128) {
    let is_astar = strategy == Strategy::Astar;
    let mut reached = HashMap::from([(start.clone(), 0)]);
    let mut frontier = BinaryHeap::from([Reverse((0, 0, 0, start, Vec::new()))]);
    let mut age = 0;
    let mut expanded = 0;
    while let Some(Reverse((_, _, _, pendant, moves))) = frontier.pop() {
        if moves.len() > reached[&pendant] {
            continue;
        }
        if puzzle.is_goal(&pendant) {
            return (Some(moves), expanded, frontier.len() as u128);
        }
        expanded += 1;
        for cell in 0..puzzle.board.cells() as Cell {
            let child = puzzle.apply(&pendant, &[cell]);
            let depth = moves.len() + 1;
            if reached.get(&child).is_none_or(|&known| is_astar && depth < known) {
                reached.insert(child.clone(), depth);
                age += 1;
                let priority = estimate(&child) + if is_astar { depth as u32 } else { 0 };
                frontier.push(Reverse((
                    priority,
                    estimate(&child),
                    age,
                    child,
                    [&moves[..], &[cell]].concat(),
                )));
            }
        }
    }
    (None, expanded, 0)
}

#[test]
fn astar_and_greedy_equal_a_plain_best_first_search() {
    let mut random = Random::new(10);
    for round in 0..120 {
        let puzzle = match round % 12 {
            0 => puzzle("3x4", "DRE", "any"),
            1..4 => Puzzle::default(),
            _ => random_puzzle(&mut random, 3_000),
        };
        let is_large = round % 12 == 0;
        let pendant = if is_large {
            scrambled(&mut random, &puzzle, 4)
        } else {
            random_pendant(&mut random, &puzzle)
        };
        let solver = Solver::new(
            puzzle.clone(),
            with(if is_large { Heuristic::Need } else { random.pick(Heuristic::ALL) }),
        );
        let search = solver.search().unwrap();
        let estimate = |pendant: &[u8]| search.estimator()(search.states.pack(pendant));
        for strategy in [Strategy::Astar, Strategy::Greedy] {
            let found = outcome(&solver, &solver.start(pendant.clone()), strategy);
            let counts = found.counts.unwrap();
            assert_eq!(
                (
                    found.solution.and_then(|solution| solution.moves),
                    counts.expanded,
                    counts.frontier
                ),
                best_first(&puzzle, pendant.clone(), strategy, estimate),
                "{strategy} {puzzle:?} {pendant:?}"
            );
        }
    }
}
