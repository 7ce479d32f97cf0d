//! The order in which children are generated.

use super::*;

fn in_order(puzzle: &Puzzle, spell_order: SpellOrder, options: &Options) -> Solver {
    Solver::new(puzzle.clone(), Options { spell_order, ..options.clone() })
}

#[test]
fn reverse_counts_as_reading_does_on_the_pendant_turned_round() {
    let options = Options { spell_order: SpellOrder::Reverse, ..Options::default() };
    let (_, found) = solve_one(&Puzzle::default(), "DREREDEDR", Strategy::Bfs, options);
    assert_eq!(found.counts.unwrap().expanded, 115);

    let turn = |pendant: &[u8]| -> Pendant { pendant.iter().rev().copied().collect() };
    let mut random = Random::new(51);
    for round in 0..80 {
        let puzzle =
            if round % 4 == 0 { Puzzle::default() } else { random_puzzle(&mut random, 5_000) };
        let mut turned_puzzle = puzzle.clone();
        if let Goal::Pattern(pattern) = &puzzle.goal {
            turned_puzzle.goal = Goal::Pattern(turn(pattern));
        }
        let options = Options {
            // The groups of `need` are chosen in reading order, so turning a pendant may change it.
            heuristic: random.pick(&[Heuristic::Mismatch, Heuristic::None, Heuristic::Exact]),
            method: random.pick(Method::ALL),
            max_nodes: 20_000,
            ..Options::default()
        };
        let pendant = mostly_near_the_goal(&mut random, &puzzle);
        let reverse = in_order(&puzzle, SpellOrder::Reverse, &options);
        let reading = in_order(&turned_puzzle, SpellOrder::Reading, &options);
        let last = puzzle.board.cells() as Cell - 1;
        for strategy in searches() {
            let mut expected = outcome(&reading, &reading.start(turn(&pendant)), strategy);
            let moves = expected
                .solution
                .iter_mut()
                .flat_map(|solution| solution.moves.iter_mut().flatten());
            moves.for_each(|cell| *cell = last - *cell);
            let found = outcome(&reverse, &reverse.start(pendant.clone()), strategy);
            assert_eq!(found, expected, "{strategy} {puzzle:?} {pendant:?} {options:?}");
        }
    }
}

fn names(text: &str, board: &str, first_cell: FirstCell) -> Result<String, String> {
    let board = Board::parse(board).unwrap();
    let order = SpellOrder::parse(text, &board, first_cell).map_err(|error| error.to_string())?;
    assert_eq!(
        SpellOrder::parse(&order.format(&board), &board, FirstCell::A1).as_ref(),
        Ok(&order)
    );
    Ok(FirstCell::A1.cell_names(&board, &order.cells(&board)))
}

#[test]
fn each_form_gives_its_order_and_a_shuffle_never_changes() {
    for (text, board, first_cell, expected) in [
        ("reading", "2x3", FirstCell::A1, "A1 B1 C1 A2 B2 C2"),
        ("Reverse", "2x3", FirstCell::A1, "C2 B2 A2 C1 B1 A1"),
        ("columns", "2x3", FirstCell::A1, "A1 A2 B1 B2 C1 C2"),
        ("b2, a1, B1 A2", "2x2", FirstCell::A1, "B2 A1 B1 A2"),
        ("3 0 1 2", "2x2", FirstCell::Zero, "B2 A1 B1 A2"),
        ("(2,2) (1,1) (1,2) (2,1)", "2x2", FirstCell::PairFromOne, "B2 A1 B1 A2"),
        ("1", "3x3", FirstCell::A1, "C3 C1 B2 B3 C2 A2 B1 A1 A3"),
        ("1", "3x3", FirstCell::One, "C3 C1 B2 B3 C2 A2 B1 A1 A3"),
        ("100", "2x5", FirstCell::A1, "D2 B2 E2 A2 D1 C2 C1 A1 E1 B1"),
    ] {
        assert_eq!(names(text, board, first_cell).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn a_bad_order_says_what_is_wrong() {
    for (text, cause) in [
        ("A1 B1 A2", "B2 is missing"),
        ("A1 B1 A2 B1", "B1 is listed twice"),
        ("A1 B1 A2 C2", "\"C2\" is not a cell"),
        ("backwards", "is not an order of spells"),
        ("last first", "is not an order of spells"),
        ("-1", "a whole number from 0"),
        ("", "is not an order of spells"),
        ("1..100", "vary = { spell_order = \"1..100\" }"),
    ] {
        let message = names(text, "2x2", FirstCell::A1).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
