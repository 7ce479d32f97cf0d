//! Verdicts on answers.

use super::*;
use crate::verdict::Verdict;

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
