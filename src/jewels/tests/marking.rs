//! Verdicts on answers.

use super::*;
use crate::verdict::Assessment;
use crate::verdict::Verdict::{self, *};

pub fn mark_on(puzzle: &Puzzle, start: &str, answer: &str, first_cell: FirstCell) -> Assessment {
    let pendant = puzzle.parse(start).unwrap();
    let shortest = Solver::new(puzzle.clone(), Options::default()).start(pendant.clone()).shortest;
    puzzle.mark(&pendant, answer, shortest, first_cell)
}

fn mark(start: &str, answer: &str) -> (Verdict, String) {
    let marked = mark_on(&Puzzle::default(), start, answer, FirstCell::A1);
    (marked.verdict, marked.note)
}

#[test]
fn answers_are_replayed_and_the_note_says_why() {
    for (start, answer, verdict, note) in [
        ("DREREDEDR", "b3, c2 B2 b2", Shortest, ""),
        ("DEDEEEDED", "Ｂ２", Shortest, ""),
        ("DEDEEEDED", "B2，A1，A1，A1", Valid, "3 spells too many"),
        ("DREREDEDR", "B2", Wrong, "ends at DEEEDRERR"),
        ("DREREDEDR", "A1 A1", Wrong, "ends at EDEDEDEDR"),
        ("DEDEEEDED", "C3", Wrong, "ends at DEDEEDDDR"),
        ("DREREDEDR", "no moves", Wrong, "casts no spell"),
        ("DREREDEDR", "No solution.", Wrong, "there is a solution of 4 spells"),
        ("DREREDEDR", "D4", Unreadable, "\"D4\" is not a cell of this board; use A1 to C3"),
        ("DREREDEDR", " ", Missing, ""),
        ("DREREDEDR", "Moves:", Missing, ""),
        ("EEEEEEEEE", "Help:", Unreadable, "no spells were found; the cells are A1 to C3"),
        ("DREREDEDR", "—", Missing, ""),
        ("DEDEEEDED", "Nodes expanded: 1\nSolution: B2\n10 nodes stored", Shortest, ""),
        ("DEDEEEDED", "B2 or C3", Unreadable, "read as B2 C3; ends at DDDDDRDRR"),
    ] {
        assert_eq!(mark(start, answer), (verdict, note.to_owned()), "{answer}");
    }
}

#[test]
fn a_solution_counts_whatever_stands_round_it_and_a_doubt_is_never_wrong() {
    use FirstCell::{A1, PairFromZero, Zero};
    for (first_cell, answer, verdict) in [
        (A1, "Q1: A* (HW3) found A1 A1 B3 C3 C3 in 0.2 s\nStored in memory: 1,800", Shortest),
        (A1, "BFS: A1 A1 B3 C3 C3\nIDS: C3 C3 B3 A1 A1", Shortest),
        (A1, "A1 A1 B3 C3 C3\nC3 C3 B3 A1 A1", Shortest),
        (A1, "First A1, next A1, after that B3, last of all C3 x2", Shortest),
        (A1, "A1 A1 B3 C3 C3 5", Shortest),
        (A1, "(A1, C3) x2, B3", Shortest),
        (A1, "[B3, A1 (x2), (C3) x2]", Shortest),
        (A1, "2x (A1, C3), B3", Unreadable),
        (A1, "B3, A1 and C3 twice", Unreadable),
        (A1, "BFS: A1 A1 B3 C3 C3\nIDS: A1 A1 B3 C3 C2", Shortest),
        (A1, "A1 A1 B3 C3 C3 D4", Unreadable),
        (A1, "A1 A1 B3 C3 C3\nB2", Shortest),
        (A1, "(A1 A1 B3 C3 C3) x2", Wrong),
        (A1, "A1 A1 B3 C3 C3 B2", Wrong),
        (A1, "A1 x2, B3, C2 x2", Wrong),
        (Zero, "0 0 7 8 8 (5)", Shortest),
        (Zero, "5\n0 0 7 8 8", Shortest),
        (Zero, "Problem 2: [0, 0, 7, 8, 8], 1,637", Shortest),
        (Zero, "expanded 182 nodes\n0 0 7 8 8\nLargest queue: 8", Shortest),
        (Zero, "0 0 7 8 8\n1,637 nodes generated", Shortest),
        (Zero, "5 0 0 7 8 8", Unreadable),
        (Zero, "Done! steps: 5 0 0 7 8 8", Unreadable),
        (Zero, "#1 0 0 7 8 8", Shortest),
        (A1, "Q1: 1. A1\n2. A1\n3. B3\n4. C3\n5. C3", Shortest),
        (Zero, "Moves: 0; 0; 7; 8; 8 (5)", Unreadable),
        (PairFromZero, "(0,0) (0,0) (2,1) (2,2) (2,2) (5)", Shortest),
        (Zero, "0 0 7 8 8 (3)", Shortest),
        (Zero, "0 0 7 8 8 3", Wrong),
        (PairFromZero, "((0,0), (2,2)) x2, (2,1)", Shortest),
        (PairFromZero, "(0,0) (0,0) (2,1) (2,2) (2,2)\n800", Shortest),
        (PairFromZero, "(0,0) x2 (2,1) (2,2)", Wrong),
    ] {
        let marked = mark_on(&Puzzle::default(), "DDEDRDREE", answer, first_cell);
        assert_eq!(marked.verdict, verdict, "{answer}");
    }
    assert_eq!(mark("DEDEEEDED", "B2\nB2").0, Wrong);
    assert_eq!(
        mark("DEDEEEDED", &format!("{}B2{}", "(".repeat(9), ") x99".repeat(9))).0,
        Unreadable
    );
}

#[test]
fn a_right_claim_of_no_solution_is_told_apart() {
    let pair = puzzle("1x2", "DRE", "any");
    for answer in [
        "no solution",
        "Unsolvable",
        "impossible!",
        "null",
        "Answer: no solution",
        "No solution: []",
    ] {
        let marked = mark_on(&pair, "DR", answer, FirstCell::One);
        assert_eq!((marked.verdict, marked.scored_as), (Valid, Verdict::Shortest), "{answer}");
    }
    let marked = mark_on(&pair, "DD", "1 1 1", FirstCell::One);
    assert_eq!((marked.verdict, marked.scored_as), (Valid, Valid));
    assert_eq!(mark_on(&pair, "DR", "none", FirstCell::A1).verdict, Wrong);
}

#[test]
fn a_right_answer_is_shortest_in_its_notation_and_named_in_the_others() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cases/spell-notations.csv");
    let rows: Vec<_> = csv::Reader::from_path(path).unwrap().into_records().collect();
    assert_eq!(rows.len(), 26);
    for row in rows.into_iter().map(Result::unwrap) {
        for &given in FirstCell::ALL {
            let Assessment { verdict, note, .. } =
                mark_on(&Puzzle::default(), &row[1], &row[2], given);
            let notation = match &row[0] {
                "words" => Err(Unreadable),
                "moodle-blank" => Err(Missing),
                "rowletter" => {
                    assert!(note.contains("letters for rows"), "{note}");
                    Err(Wrong)
                }
                "zero" | "zerolist" => Ok(FirstCell::Zero),
                "one" => Ok(FirstCell::One),
                "pairs0" => Ok(FirstCell::PairFromZero),
                "pairs1" => Ok(FirstCell::PairFromOne),
                "solved-zero" if given == FirstCell::Zero => Ok(FirstCell::A1),
                _ => Ok(given),
            };
            match notation {
                Err(expected) => assert_eq!(verdict, expected, "{row:?}"),
                Ok(notation) if notation == given => assert_eq!(verdict, Shortest, "{row:?}"),
                Ok(notation) => {
                    assert!(matches!(verdict, Wrong | Unreadable), "{row:?} under {given}");
                    let hint = format!("would be right with first_cell = \"{notation}\"");
                    assert!(note.ends_with(&hint), "{row:?} under {given}: {note}");
                }
            }
        }
    }
}

#[test]
fn pairs_with_the_column_first_get_a_hint() {
    let answer = "(0,0) (0,0) (0,2) (2,0) (2,0) (2,1) (2,1)";
    let marked = mark_on(&Puzzle::default(), "DERRDRRRD", answer, FirstCell::PairFromZero);
    assert_eq!(marked.verdict, Shortest);
    let swapped = "(0,0) (0,0) (2,0) (0,2) (0,2) (1,2) (1,2)";
    let marked = mark_on(&Puzzle::default(), "DERRDRRRD", swapped, FirstCell::PairFromZero);
    assert!(marked.note.ends_with("would be right with the column before the row"));
}

/// Nothing but names of cells, between the plainest punctuation.
fn read_plainly(board: &Board, text: &str) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;.->→/|[](){}\"'".contains(c)) {
        let word = word.to_uppercase();
        for name in word.as_bytes().chunk_by(|a, b| !a.is_ascii_digit() || b.is_ascii_digit()) {
            cells.push(
                (0..board.cells() as Cell)
                    .find(|&cell| board.cell_name(cell).as_bytes() == name)?,
            );
        }
    }
    Some(cells)
}

#[test]
fn plain_names_keep_their_meaning_and_no_text_panics() {
    let pieces = [
        "B2", "a1", "C3", "x2", "R2", "c2", "ON1", " ", ",", ".", "-", ">", "(", ")", "[", "'",
        "\n", "1", "0", ":", "×", "x", "é", "moves", "and",
    ];
    let mut random = Random::new(6);
    let mut read = 0;
    for round in 0..30_000 {
        let puzzle = puzzle(if round % 10 == 0 { "3x24" } else { "3x3" }, "DRE", "any");
        let text = random.text(&pieces, 6);
        if let Some(cells) = read_plainly(&puzzle.board, &text) {
            assert_eq!(puzzle.board.parse_cells(&text, FirstCell::A1), Ok(cells), "{text}");
            read += 1;
        }
        let start = random_pendant(&mut random, &puzzle);
        let marked =
            puzzle.mark(&start, &text, super::Shortest::Unknown, random.pick(FirstCell::ALL));
        assert_eq!(marked.note.is_empty(), marked.verdict == Missing, "{text}");
    }
    assert!(read > 3_000);
}
