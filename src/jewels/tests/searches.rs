//! The searches, their fast paths and their derived counts agree.

use rayon::prelude::*;

use super::*;
use crate::jewels::outcome::Provenance;
use crate::testing::expected_rows;

fn finds_the_shortest(strategy: Strategy) -> bool {
    use Strategy::*;
    match strategy {
        Bfs | BfsTree | Ucs | Ids | IdsOrdered | Bidirectional | Astar | Algebra => true,
        Dfs | Dls | Greedy => false,
    }
}

#[test]
fn costs_equal_the_expected_ones() {
    for row in expected_rows("pendant_costs.csv") {
        let found = solve(&row[0], Strategy::from_name(&row[1]).unwrap()).unwrap();
        let Counts { expanded, generated, frontier, stored } = found.counts;
        assert_eq!(
            [found.moves.len() as u128, expanded, generated, frontier, stored]
                .map(|n| n.to_string()),
            row[2..7],
            "{row:?}"
        );
        assert_eq!(
            if found.moves.len() > 100 { String::new() } else { found.moves.join(" ") },
            row[7]
        );
        let end =
            cast(&row[0], &found.moves.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
        assert_eq!(end, end[..1].repeat(9));
    }
}

#[test]
fn derived_equals_searched_on_the_pendant() {
    let solver = prepared(&Puzzle::default(), Options::default());
    let search = solver.search().unwrap();
    (0..19_683).into_par_iter().for_each_init(Scratch::default, |scratch, rank| {
        let start = solver.nth_start(rank);
        for strategy in searches().filter(|&strategy| Options::default().is_derivable(strategy)) {
            if strategy.is_tree_search() && start.shortest.spells() > Some(5) {
                continue;
            }
            let derived =
                Outcome { provenance: Provenance::Searched, ..outcome(&solver, &start, strategy) };
            assert_eq!(search.run(rank, strategy, scratch), derived, "{strategy} from {rank}");
            if strategy != Strategy::Dfs {
                assert_replays(solver.puzzle(), &solver.pendant(&start), &derived);
            }
        }
    });
}

#[test]
fn all_strategies_agree_on_random_boards() {
    (0..300).into_par_iter().for_each(|seed| {
        let mut random = Random::new(seed);
        let puzzle = random_puzzle(&mut random, if seed % 10 == 0 { 300_000 } else { 7_000 });
        let options = random_options(&mut random);
        let deriving = prepared(&puzzle, options.clone());
        let in_reading_order = prepared(&puzzle, Options::default());
        let untraversed = Solver::new(puzzle.clone(), options.clone());
        let searching =
            Solver::new(puzzle.clone(), Options { method: Method::Search, ..options.clone() });
        for pendant in [random_pendant(&mut random, &puzzle), scrambled(&mut random, &puzzle, 4)] {
            let start = deriving.start(pendant.clone());
            let by_algebra = searching.start(pendant.clone());
            assert_eq!(start.shortest, by_algebra.shortest, "{puzzle:?} {pendant:?}");
            for &strategy in Strategy::ALL {
                let found = outcome(&deriving, &start, strategy);
                assert_eq!(outcome(&untraversed, &by_algebra, strategy), found, "{strategy}");
                if !strategy.is_tree_search()
                    || found.counts.is_none_or(|counts| counts.generated < 300_000)
                {
                    let searched = outcome(&searching, &by_algebra, strategy);
                    assert_eq!(
                        searched,
                        Outcome { provenance: Provenance::Searched, ..found.clone() },
                        "{strategy} {puzzle:?} {pendant:?}"
                    );
                }
                match (start.shortest.spells(), strategy) {
                    (None, _) => assert_eq!(
                        (found.status, found.counts.is_none()),
                        (Status::Unsolvable, strategy.is_tree_search())
                    ),
                    (Some(min), Strategy::Dls) if min > options.depth_limit(&puzzle) => {
                        assert_eq!(found.status, Status::Cutoff)
                    }
                    (Some(min), _) => {
                        assert_replays(&puzzle, &pendant, &found);
                        let length = found.solution.unwrap().length;
                        assert!(length == min || !finds_the_shortest(strategy), "{strategy}");
                    }
                }
            }
            let first_in_reading_order =
                outcome(&in_reading_order, &in_reading_order.start(pendant), Strategy::Bfs)
                    .solution;
            assert_eq!(
                outcome(&deriving, &start, Strategy::Algebra).solution,
                first_in_reading_order
            );
        }
    });
}

#[test]
fn the_fast_searches_equal_the_plain_ones() {
    let mut random = Random::new(1);
    let mut scratch = Scratch::default();
    for round in 0..150 {
        let puzzle =
            if round % 3 == 0 { Puzzle::default() } else { random_puzzle(&mut random, 20_000) };
        let options = Options { spell_order: random_order(&mut random), ..Options::default() };
        let solver = Solver::new(puzzle.clone(), options);
        let search = solver.search().unwrap();
        for _ in 0..10 {
            let state = search.states.pack(&random_pendant(&mut random, &puzzle));
            for strategy in [Strategy::Bfs, Strategy::Bidirectional] {
                assert_eq!(
                    search.run(state, strategy, &mut scratch),
                    search.run_reference(state, strategy, &mut scratch)
                );
            }
        }
    }
}

#[test]
fn a_search_stops_after_exactly_max_nodes() {
    for strategy in searches() {
        let run = |max_nodes| {
            solve_one(
                &Puzzle::default(),
                "DREREDEDR",
                strategy,
                Options { max_nodes, method: Method::Search, ..Options::default() },
            )
            .1
        };
        let needed = run(u64::MAX).counts.unwrap().generated as u64;
        assert_eq!(run(needed).status, Status::Solved);
        let short = run(needed - 1);
        assert_eq!(
            (short.status, short.counts.unwrap().generated),
            (Status::Limit, u128::from(needed - 1))
        );
    }
    let options = Options { max_nodes: 9, ..Options::default() };
    assert!(
        solve_one(&Puzzle::default(), "DREREDEDR", Strategy::Bfs, options.clone()).1.is_derived()
    );
    let stopped = solve_one(
        &Puzzle::default(),
        "DREREDEDR",
        Strategy::Bfs,
        Options { method: Method::Search, ..options },
    )
    .1;
    assert_eq!(stopped.counts, Some(Counts { expanded: 1, generated: 9, frontier: 9, stored: 10 }));
}

#[test]
fn a_solved_start_costs_nothing() {
    for &strategy in Strategy::ALL {
        let found = solve("EEEEEEEEE", strategy).unwrap();
        assert_eq!((found.moves.len(), found.counts.expanded), (0, 0));
    }
}

#[test]
fn the_largest_searchable_boards_search() {
    let mut random = Random::new(3);
    for (board, jewels) in [("8x8", "OX"), ("5x8", "DRE"), ("4x5", "ABCDEFGHI")] {
        let puzzle = puzzle(board, jewels, "any");
        let pendant = scrambled(&mut random, &puzzle, 2);
        for strategy in
            [Strategy::Bfs, Strategy::Bidirectional, Strategy::Astar, Strategy::IdsOrdered]
        {
            assert_replays(
                &puzzle,
                &pendant,
                &solve_one(&puzzle, &puzzle.letters(&pendant), strategy, Options::default()).1,
            );
        }
    }
    assert!(!puzzle("5x13", "OX", "O").is_searchable());
}

#[test]
fn a_count_past_128_bits_is_refused() {
    let solver = Solver::new(puzzle("1x7", "ABCDEFGHI", "A"), Options::default());
    let far = solver.puzzle().apply(&[0; 7], &[0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(
        solver.outcome(&solver.start(far), Strategy::Ids, 0, &mut Scratch::default()),
        Err(Error::CountTooLarge(Strategy::Ids))
    );
}
