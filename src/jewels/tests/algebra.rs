//! Solving without a search.

use super::*;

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
