//! Counts that are derived for only some starts, or without a traversal.

use super::*;

fn assert_derived_as_searched(
    puzzle: &Puzzle,
    options: &Options,
    pendant: &[u8],
    strategy: Strategy,
) {
    let [derived, searched] = [Method::Auto, Method::Search].map(|method| {
        let solver = Solver::new(puzzle.clone(), Options { method, ..options.clone() });
        outcome(&solver, &solver.start(pendant.to_vec()), strategy)
    });
    assert!(derived.is_derived() && !searched.is_derived());
    let derived = Outcome { provenance: Provenance::Searched, ..derived };
    assert_eq!(derived, searched, "{strategy} {puzzle:?} {pendant:?} {options:?}");
}

#[test]
fn graph_searches_from_unsolvable_starts_are_derived_as_searched() {
    let mut random = Random::new(41);
    let mut with_goals_apart = 0;
    let mut cases = 0;
    while cases < 120 {
        let puzzle = match cases {
            // Here some goals reach each other, and some do not.
            0..4 => Puzzle {
                board: Board { rows: 2, columns: 3, wrap: true },
                ..puzzle("2x3", "ABCD", "any")
            },
            _ => random_puzzle(&mut random, 70_000),
        };
        let pendant = random_pendant(&mut random, &puzzle);
        if Algebra::new(&puzzle).is_solvable(&pendant) {
            continue;
        }
        cases += 1;
        let goals = puzzle.goals();
        let to_first =
            Algebra::new(&Puzzle { goal: Goal::Pattern(goals[0].clone()), ..puzzle.clone() });
        with_goals_apart += usize::from(!goals.iter().all(|goal| to_first.is_solvable(goal)));
        let options = random_options(&mut random);
        for strategy in searches().filter(|strategy| !strategy.is_tree_search()) {
            assert_derived_as_searched(&puzzle, &options, &pendant, strategy);
        }
    }
    assert!(with_goals_apart > 0, "no case had goals that cannot reach each other");
}

#[test]
fn ids_ordered_is_derived_as_searched_on_boards_too_large_to_traverse() {
    let mut random = Random::new(42);
    for (board, jewels) in [("8x8", "OX"), ("5x5", "DRE"), ("4x4", "ABCDE"), ("4x5", "ABCDEFGHI")] {
        for _ in 0..5 {
            let puzzle = puzzle(board, jewels, "any");
            let options = Options { spell_order: random_order(&mut random), ..Options::default() };
            let pendant = scrambled(&mut random, &puzzle, 3);
            assert_derived_as_searched(&puzzle, &options, &pendant, Strategy::IdsOrdered);
        }
    }
}

#[test]
fn one_start_is_derived_exactly_when_its_search_would_pass_the_limit() {
    let mut random = Random::new(43);
    for _ in 0..100 {
        let puzzle = random_puzzle(&mut random, 5_000);
        let pendant = mostly_near_the_goal(&mut random, &puzzle);
        let max_nodes = random.pick(&[10, 300, 10_000]);
        let solver = Solver::new(puzzle, Options { max_nodes, ..Options::default() });
        let start = solver.start(pendant);
        for strategy in searches().filter(|&strategy| solver.derives_from(&start, strategy)) {
            let swept = outcome(&solver, &start, strategy);
            let passes = swept.counts.is_some_and(|counts| counts.generated > max_nodes.into());
            let provenance = if passes { Provenance::Derived } else { Provenance::Searched };
            assert_eq!(solver.solve_one(&start, strategy), Ok(Outcome { provenance, ..swept }));
        }
    }
}

#[test]
fn a_search_that_is_bound_to_pass_the_limit_is_not_begun() {
    let solver = Solver::new(puzzle("5x5", "OX", "O"), Options::default());
    let all_lit = solver.start(vec![1; 25]);
    let near = solver.start(solver.puzzle().apply(&[0; 25], &[3, 7, 20]));
    for strategy in [Strategy::Bfs, Strategy::Ucs] {
        assert!(solver.should_derive_first(&all_lit, strategy));
        assert!(!solver.should_derive_first(&near, strategy));
    }
}
