//! What students' programs print, as answers.

use super::*;
use crate::verdict::Verdict;

/// One spell of a solution, as a program knows it.
struct Move {
    number: usize,
    cell: usize,
    row: usize,
    column: usize,
    name: String,
    after: String,
}

fn each(moves: &[Move], separator: &str, print: fn(&Move) -> String) -> String {
    moves.iter().map(print).collect::<Vec<_>>().join(separator)
}

fn as_digits(pendant: &str) -> String {
    let digits: Vec<String> =
        pendant.chars().map(|letter| "DRE".find(letter).unwrap().to_string()).collect();
    digits.chunks(3).map(|row| row.join(" ") + "\n").collect()
}

fn outputs(moves: &[Move]) -> Vec<(FirstCell, String)> {
    use FirstCell::{A1, One, PairFromZero, Zero};
    let length = moves.len();
    let lines = |print| each(moves, "\n", print);
    let from_zero = each(moves, ", ", |step| step.cell.to_string());
    let from_one = each(moves, " ", |step| (step.cell + 1).to_string());
    let pairs = each(moves, ", ", |step| format!("({}, {})", step.row, step.column));
    let numbered = lines(|step| format!("{}. {} -> {}", step.number, step.cell + 1, step.after));
    vec![
        (Zero, format!("([{from_zero}], 182, 583)")),
        (Zero, format!("{from_zero}, 182")),
        (One, format!("{from_one} Steps: {length}")),
        (One, format!("{length} steps: {from_one}")),
        (A1, each(moves, "; ", |step| format!("row: {}, col: {}", step.row + 1, step.column + 1))),
        (
            Zero,
            format!(
                "{{\n \"moves\": [\n{}\n ],\n \"length\": {length}\n}}",
                from_zero.replace(' ', "\n")
            ),
        ),
        (
            Zero,
            lines(|step| {
                format!("Move {}: cell {}\n{}", step.number, step.cell, as_digits(&step.after))
            }),
        ),
        (
            Zero,
            lines(|step| {
                format!("depth={} action={} state={} f=4", step.number, step.cell, step.after)
            }),
        ),
        (Zero, format!("depth 1: no solution (9 nodes)\nfound: {from_zero}")),
        (
            Zero,
            format!(
                "[{}]\nCost: {length}",
                each(moves, ", ", |step| format!("Move[row={}, col={}]", step.row, step.column))
            ),
        ),
        (One, format!("Cells:\n1 | 2 | 3\n4 | 5 | 6\n7 | 8 | 9\n{from_one}")),
        (One, format!("DFS: 1 1 1 {from_one}\nBFS: {from_one}\nNodes expanded: 182")),
        (One, format!("Homework 3 Moves: {from_one} Nodes expanded: 1,637")),
        (One, format!("Number of moves: {length}\n{}\n182", from_one.replace(' ', "\n"))),
        (
            One,
            format!(
                "Found at depth {length}\n{}",
                lines(|step| format!("Step {} - {}", step.number, step.cell + 1))
            ),
        ),
        (
            One,
            format!(
                "Depth-first\n1. 1 -> RRR\n2. 9 -> DDD\n3. 9 -> EEE\nBreadth-first\n{numbered}"
            ),
        ),
        (One, format!("**Solution**\n{}", lines(|step| format!("* {}", step.name)))),
        (
            A1,
            format!(
                "Assignment A1\n{}",
                lines(|step| format!("Casting on {}\n{}", step.name, step.after))
            ),
        ),
        (
            A1,
            lines(|step| {
                format!(
                    "Cast at row {}, column {}\nNow {}",
                    step.row + 1,
                    step.column + 1,
                    step.after
                )
            }),
        ),
        (
            A1,
            format!(
                "[{}]",
                each(moves, ", ", |step| format!("<Cell.{}: {}>", step.name, step.cell))
            ),
        ),
        (PairFromZero, format!("([{pairs}], 182)")),
        (
            PairFromZero,
            lines(|step| {
                format!("Move {} ({}, {}) gives {}", step.number, step.row, step.column, step.after)
            }),
        ),
        (
            PairFromZero,
            format!("{length}\n{}", lines(|step| format!("{} {}", step.row, step.column))),
        ),
    ]
}

#[test]
fn a_programs_output_earns_what_its_spells_do() {
    let puzzle = Puzzle::default();
    let solver = Solver::new(puzzle.clone(), Options::default());
    let mut random = Random::new(7);
    let mut tried = 0;
    for _ in 0..60 {
        let start = random_pendant(&mut random, &puzzle);
        let known = solver.start(start.clone());
        let solution = solver.solve_one(&known, Strategy::Algebra).unwrap().solution;
        let right = solution.unwrap().moves.unwrap();
        if right.len() < 2 || puzzle.board.is_every_cell_in_order(&right) {
            continue;
        }
        let longer = [&right[..1], &[4, 4, 4], &right[1..]].concat();
        let overshot = [&right[..], &[random.size(0..=8) as Cell]].concat();
        for (spells, verdicts) in [
            (&right, &[Verdict::Shortest][..]),
            (&longer, &[Verdict::Valid]),
            (&overshot, &[Verdict::Wrong, Verdict::Unreadable]),
        ] {
            let to_move = |number: usize| {
                let cell = usize::from(spells[number - 1]);
                let after = puzzle.letters(&puzzle.apply(&start, &spells[..number]));
                let name = puzzle.board.cell_name(cell as Cell);
                Move { number, cell, row: cell / 3, column: cell % 3, name, after }
            };
            let moves: Vec<Move> = (1..=spells.len()).map(to_move).collect();
            for (first_cell, output) in outputs(&moves) {
                let mark = puzzle.mark(&start, &output, known.shortest, first_cell);
                assert!(verdicts.contains(&mark.verdict), "{mark:?} for\n{output}");
                tried += 1;
            }
        }
    }
    assert!(tried > 3_000);
}

#[test]
fn the_note_on_output_that_solves_nothing_quotes_its_spells() {
    use Verdict::{Unreadable, Wrong};
    for (output, verdict, note) in [
        ("Moves: 1 2 7\nNodes expanded: 102", Unreadable, "read as 1 2 7; ends at EDDDDDDRR"),
        ("Moves: 1, 2, 7", Wrong, "read as 1 2 7; ends at EDDDDDDRR"),
        ("Assignment A1\nMoves: A1 B1 A3\nDone", Unreadable, "read as A1 B1 A3; ends at EDDDDDDRR"),
        (
            "Path: 4 4 5 7\n182 nodes",
            Unreadable,
            "read as 4 4 5 7; would be right with first_cell = \"0\"",
        ),
        ("Path: B2 D4\nDone", Unreadable, "\"D4\" is not a cell of this board; use A1 to C3"),
        ("Out of memory", Unreadable, "no spells were found; the cells are 1 to 9"),
        ("No solution found.\nNodes expanded: 19683", Wrong, "there is a solution of 4 spells"),
    ] {
        let mark = marking::mark_on(&Puzzle::default(), "DREREDEDR", output, FirstCell::One);
        assert_eq!((mark.verdict, &*mark.note), (verdict, note), "{output}");
    }
}

#[test]
fn a_key_to_the_cells_is_no_list_even_where_it_would_solve_the_pendant() {
    let puzzle = Puzzle::default();
    let twice: Vec<Cell> = (0..9).chain(0..9).collect();
    let start = puzzle.letters(&puzzle.apply(&[0; 9], &twice));
    let verdict = |output| marking::mark_on(&puzzle, &start, output, FirstCell::One).verdict;
    for key in ["1 2 3\n4 5 6\n7 8 9\nSolution: 1 2", "Names\nA1 B1 C1\nA2 B2 C2\nA3 B3 C3"] {
        assert_eq!(verdict(key), Verdict::Unreadable, "{key}");
    }
    assert_eq!(verdict("Solution: 1 2 3 4 5 6 7 8 9\nNodes: 12"), verdict("9 8 7 6 5 4 3 2 1"));
    assert!(verdict("9 8 7 6 5 4 3 2 1") <= Verdict::Valid);
}

#[test]
fn lists_of_small_numbers_are_no_picture_of_the_pendant() {
    let puzzle = Puzzle::default();
    let start = puzzle.letters(&puzzle.apply(&[0; 9], &[0, 0, 1, 1, 2, 2]));
    let output = "BFS: 0 1 2\nIDS: 0 1 2\nGreedy: 2 1 0";
    assert_eq!(
        marking::mark_on(&puzzle, &start, output, FirstCell::Zero).verdict,
        Verdict::Shortest
    );
}

#[test]
fn a_search_that_says_no_solution_on_its_way_is_not_called_wrong() {
    let verdict = |output: &str| {
        marking::mark_on(&Puzzle::default(), "DREREDEDR", output, FirstCell::One).verdict
    };
    for before in ["No solution", "No solution: depth 3", "Depth limit 0\nNo solution\nNo solution"]
    {
        assert_eq!(verdict(&format!("{before}\nB2 B2 C2 B3")), Verdict::Shortest);
        for after in
            ["[4, 4, 5, 7]", "(1, 1) (1, 1) (1, 2) (2, 1)", "{'B2': 2}", "the middle", "Cast 0"]
        {
            assert_eq!(verdict(&format!("{before}\n{after}")), Verdict::Unreadable, "{after}");
        }
    }
}

#[test]
fn a_count_for_each_cell_and_rows_from_the_bottom_are_noticed() {
    for (answer, first_cell, note) in [
        ("[0, 0, 0, 0, 2, 1, 0, 1, 0]", FirstCell::Zero, "spells on each cell"),
        ("0 0 0 0 2 1 0 1 0", FirstCell::One, "spells on each cell"),
        ("B2 B2 C2 B1", FirstCell::A1, "from the bottom"),
    ] {
        let mark = marking::mark_on(&Puzzle::default(), "DREREDEDR", answer, first_cell);
        assert!(mark.has_other_notation && mark.note.ends_with(note), "{}", mark.note);
    }
}

#[test]
fn a_claim_on_a_line_of_its_own_counts() {
    let pair = puzzle("1x2", "DRE", "any");
    let earns = |start, output| marking::mark_on(&pair, start, output, FirstCell::One).scored_as;
    assert_eq!(earns("DR", "Start: DR\nNo solution found.\n3 nodes"), Verdict::Shortest);
    assert_eq!(earns("DD", "Solution: []\nNodes expanded: 0"), Verdict::Shortest);
    assert_eq!(earns("DR", "BFS: no solution\nDFS: 1 2 1"), Verdict::Unreadable);
}
