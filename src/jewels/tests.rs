use rayon::prelude::*;

use super::outcome::Provenance;
use super::puzzle::Goal;
use super::*;
use crate::testing::{Random, expected};
use crate::text::named::Named;
use crate::verdict::Verdict;

fn puzzle(board: &str, jewels: &str, goal: &str) -> Puzzle {
    let mut puzzle = Puzzle {
        board: Board::parse(board).unwrap(),
        jewels: Jewels::parse(jewels).unwrap(),
        goal: Goal::Any,
    };
    puzzle.goal = puzzle.parse_goal(goal).unwrap();
    puzzle
}

fn prepared(puzzle: &Puzzle, options: Options) -> Solver {
    let mut solver = Solver::new(puzzle.clone(), options);
    solver.prepare(&[Strategy::Bfs], u32::MAX.into());
    solver
}

fn outcome(solver: &Solver, start: &Start, strategy: Strategy) -> Outcome {
    solver.outcome(start, strategy, u32::MAX, &mut Scratch::default()).unwrap()
}

fn solve_one(
    puzzle: &Puzzle,
    start: &str,
    strategy: Strategy,
    options: Options,
) -> (Shortest, Outcome) {
    let solver = Solver::new(puzzle.clone(), options);
    let start = solver.start(puzzle.parse(start).unwrap());
    (start.shortest, solver.solve_one(&start, strategy).unwrap())
}

fn assert_replays(puzzle: &Puzzle, start: &[u8], outcome: &Outcome) {
    let solution = outcome.solution.as_ref().unwrap();
    let moves = solution.moves.as_ref().unwrap();
    assert_eq!(moves.len(), solution.length as usize);
    assert_eq!(puzzle.after(start, moves), puzzle.goals()[solution.goal]);
}

#[test]
fn costs_equal_the_expected_ones() {
    for row in expected("pendant_costs.csv") {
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
        for strategy in Strategy::DERIVABLE {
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

fn random_puzzle(random: &mut Random, most_pendants: u128) -> Puzzle {
    loop {
        let board =
            Board { rows: random.size(1..=5), columns: random.size(1..=6), wrap: random.one_in(3) };
        let jewels =
            Jewels::parse(&"ABCDEFGHI"[..random.pick(&[2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9])]).unwrap();
        let mut puzzle = Puzzle { board, jewels, goal: Goal::Any };
        if puzzle.pendants().unwrap() <= most_pendants {
            if random.one_in(2) {
                puzzle.goal = Goal::Pattern(random_pendant(random, &puzzle));
            }
            return puzzle;
        }
    }
}

fn random_pendant(random: &mut Random, puzzle: &Puzzle) -> Pendant {
    (0..puzzle.board.cells())
        .map(|_| random.size(1..=puzzle.jewels.count().into()) as u8 - 1)
        .collect()
}

/// A start that a few spells solve.
fn scrambled(random: &mut Random, puzzle: &Puzzle, spells: usize) -> Pendant {
    let undo = |_| {
        vec![
            random.size(0..=puzzle.board.cells() - 1) as Cell;
            usize::from(puzzle.jewels.count()) - 1
        ]
    };
    puzzle.after(&puzzle.goals()[0], &(0..spells).flat_map(undo).collect::<Vec<_>>())
}

#[test]
fn all_strategies_agree_on_random_boards() {
    (0..300).into_par_iter().for_each(|seed| {
        let mut random = Random::new(seed);
        let puzzle = random_puzzle(&mut random, if seed % 10 == 0 { 300_000 } else { 7_000 });
        let options = Options {
            depth_limit: random.one_in(2).then(|| random.int(0..=6) as u32),
            goal_test: random.pick(&[None, Some(GoalTest::Generate), Some(GoalTest::Expand)]),
            ..Options::default()
        };
        let deriving = prepared(&puzzle, options);
        let searching = Solver::new(puzzle.clone(), Options { method: Method::Search, ..options });
        for pendant in [random_pendant(&mut random, &puzzle), scrambled(&mut random, &puzzle, 4)] {
            let start = deriving.start(pendant.clone());
            let by_algebra = searching.start(pendant.clone());
            assert_eq!(start.shortest, by_algebra.shortest, "{puzzle:?} {pendant:?}");
            for &strategy in Strategy::ALL {
                let found = outcome(&deriving, &start, strategy);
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
                    (Some(fewest), Strategy::Dls) if fewest > options.depth_limit(&puzzle) => {
                        assert_eq!(found.status, Status::Cutoff)
                    }
                    (Some(fewest), _) => {
                        assert_replays(&puzzle, &pendant, &found);
                        let length = found.solution.unwrap().length;
                        assert!(
                            length == fewest || matches!(strategy, Strategy::Dfs | Strategy::Dls),
                            "{strategy}"
                        );
                    }
                }
            }
            let first_in_reading_order = outcome(&deriving, &start, Strategy::Bfs).solution;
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
        let solver = Solver::new(puzzle.clone(), Options::default());
        let search = solver.search().unwrap();
        for _ in 0..10 {
            let state = search.states.pack(&random_pendant(&mut random, &puzzle));
            for strategy in [Strategy::Bfs, Strategy::Bidirectional] {
                assert_eq!(
                    search.run(state, strategy, &mut scratch),
                    search.run_plainly(state, strategy)
                );
            }
        }
    }
}

#[test]
fn a_search_stops_after_exactly_max_nodes() {
    for &strategy in &Strategy::ALL[..9] {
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
    assert!(solve_one(&Puzzle::default(), "DREREDEDR", Strategy::Bfs, options).1.is_derived());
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
fn lights_out_matches_the_published_figures() {
    for (size, (presses, nullity)) in (1..).zip([(1, 0), (4, 0), (5, 0), (4, 4), (15, 2), (28, 0)])
    {
        let puzzle = puzzle(&format!("{size}x{size}"), "OX", "O");
        let (shortest, _) =
            solve_one(&puzzle, &"X".repeat(size * size), Strategy::Algebra, Options::default());
        assert_eq!(shortest, Shortest::Spells(presses));
        assert_eq!(
            Solver::new(puzzle, Options::default()).reachable(),
            1 << (size * size - nullity)
        );
    }
    let lights_out = puzzle("5x5", "OX", "O");
    for strategy in [Strategy::Algebra, Strategy::Ids] {
        let (_, one_lit) =
            solve_one(&lights_out, &format!("X{}", "O".repeat(24)), strategy, Options::default());
        assert_eq!(one_lit.status, Status::Unsolvable);
    }
    let (_, found) =
        solve_one(&lights_out, "XXXXO/XOOOX/OOOOX/OOXOO/OXXXO", Strategy::Bfs, Options::default());
    assert_eq!(found.solution.unwrap().length, 4);
}

#[test]
fn algebra_solves_large_boards_and_admits_doubt() {
    let mut random = Random::new(2);
    for (board, jewels, wrap) in [
        ("100x100", "OX", false),
        ("39x39", "OX", false),
        ("9x10", "ABCD", true),
        ("11x11", "ABCDEF", false),
        ("1x10000", "DRE", true),
    ] {
        let mut puzzle = puzzle(board, jewels, "any");
        puzzle.board.wrap = wrap;
        let pendant = scrambled(&mut random, &puzzle, 500);
        let (shortest, found) =
            solve_one(&puzzle, &puzzle.letters(&pendant), Strategy::Algebra, Options::default());
        assert_replays(&puzzle, &pendant, &found);
        assert_eq!(shortest == Shortest::Unknown, board == "39x39", "{board}");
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
    let far = solver.puzzle().after(&[0; 7], &[0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(
        solver.outcome(&solver.start(far), Strategy::Ids, 0, &mut Scratch::default()),
        Err(Error::CountTooLarge(Strategy::Ids))
    );
}

#[test]
fn cells_are_named_as_in_a_spreadsheet() {
    let board = Board::parse("2x800").unwrap();
    assert_eq!(
        [0, 25, 26, 701, 702, 800].map(|cell| board.name(cell)),
        ["A1", "Z1", "AA1", "ZZ1", "AAA1", "A2"]
    );
    assert_eq!(board.parse_cells("a1, Z1 -> aa1b2").unwrap(), [0, 25, 26, 801]);
    for bad in ["A0", "A3", "1A", "A", "ZZZZZZZZZZZZZZZZZZZZ1", "é1"] {
        assert!(board.parse_cells(bad).is_err(), "{bad}");
    }
}

#[test]
fn wrapping_advances_a_cell_once() {
    let mut torus = puzzle("2x3", "DRE", "any");
    torus.board.wrap = true;
    assert_eq!(torus.letters(&torus.after(&[0; 6], &[0])), "RRRRDD");
}

#[test]
fn pendants_are_read_generously_but_never_misread() {
    let puzzle = Puzzle::default();
    for text in [
        "drerededr",
        "DRE/RED/EDR",
        "DRE RED EDR",
        "D R E / R E D / E D R",
        "[D,R,E,R,E,D,E,D,R]",
        "DRE\r\nRED\r\nEDR\n",
    ] {
        assert_eq!(puzzle.letters(&puzzle.parse(text).unwrap()), "DREREDEDR");
    }
    for text in ["", "DREREDED", "DREREDEDX", "DRER/ED/EDR", "DRER EDEDR"] {
        assert!(puzzle.parse(text).is_err(), "{text}");
    }
    let mut random = Random::new(4);
    let mut read = 0;
    for _ in 0..50_000 {
        let text = random.text(&["DRE", "red", "E", "/", " ", ",", "é", "B2", "\n", "3", "x"], 6);
        if let Ok(pendant) = puzzle.parse(&text) {
            assert_eq!(
                puzzle.letters(&pendant),
                text.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "")
            );
            read += 1;
        }
        assert!(
            puzzle
                .board
                .parse_cells(&text)
                .map_or(true, |cells| cells.iter().all(|&cell| cell == 4))
        );
        assert!(Board::parse(&text).map_or(true, |board| board.cells() <= 10_000));
        assert!(puzzle.parse_goal(&text).is_err() || text.contains(['E', 'e']));
    }
    assert!(read > 100);
}

#[test]
fn answers_are_replayed() {
    let puzzle = Puzzle::default();
    let verdict = |start: &str, fewest, answer| {
        Verdict::of_answer(&puzzle, &puzzle.parse(start).unwrap(), answer, Shortest::Spells(fewest))
            .name()
    };
    let answers = ["b3, c2 B2 b2", "B2 B2 C2 B3 A1 A1 A1", "B2", "D4", " ", "impossible"];
    assert_eq!(
        answers.map(|answer| verdict("DREREDEDR", 4, answer)),
        ["shortest", "valid", "wrong", "unreadable", "missing", "wrong"]
    );
    assert_eq!(verdict("EEEEEEEEE", 0, ""), "shortest");
}

#[test]
fn lookalikes_form_the_classes_that_burnside_counts() {
    let puzzle = Puzzle::default();
    let firsts = (0..19_683)
        .map(|rank| puzzle.nth(rank))
        .filter(|pendant| lookalikes(&puzzle, pendant).all(|other| other >= *pendant));
    // Only the eight symmetries without recolouring fix any pendant, since all fix the centre.
    assert_eq!(firsts.count(), (19_683 + 2 * 27 + 243 + 4 * 729) / 24);
}
