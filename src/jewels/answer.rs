//! Marking an answer that someone handed in.

use super::notation::{Order, SpellList, plain};
use super::{Cell, FirstCell, Puzzle, SetBy, Shortest};
use crate::text::named::Named;
use crate::text::typed::excerpt;
use crate::text::words::counted;
use crate::verdict::{RIGHT_WITH, Verdict};

const NO_SOLUTION: [&str; 11] = [
    "no solution",
    "no solutions",
    "no solution exists",
    "no solution found",
    "there is no solution",
    "unsolvable",
    "not solvable",
    "impossible",
    "not possible",
    "null",
    "failure",
];

const NO_SPELLS: [&str; 11] = [
    "none",
    "no moves",
    "no spells",
    "no moves needed",
    "no spells needed",
    "0 moves",
    "0 spells",
    "0 steps",
    "zero moves",
    "solved",
    "already solved",
];

fn is_among(phrases: &[&str], text: &str) -> bool {
    phrases.iter().any(|phrase| text.eq_ignore_ascii_case(phrase))
}

/// What an answer is worth, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marked {
    pub verdict: Verdict,
    /// A few words for the marker; empty if the verdict says it all.
    pub note: String,
    /// Whether the answer is that there is no solution. If that is right, it is `valid`.
    pub says_unsolvable: bool,
}

impl Marked {
    fn new(verdict: Verdict, note: impl Into<String>) -> Self {
        Self { verdict, note: note.into(), says_unsolvable: false }
    }

    fn of_no_solution(shortest: Shortest) -> Self {
        let (verdict, note) = match shortest {
            Shortest::Unsolvable => {
                (Verdict::Valid, "rightly says that there is no solution".into())
            }
            Shortest::Unknown => (Verdict::Wrong, "there is a solution".into()),
            Shortest::Spells(0) => (Verdict::Wrong, "the start is already solved".into()),
            Shortest::Spells(fewest) => {
                (Verdict::Wrong, format!("there is a solution of {}", counted(fewest, "spell")))
            }
        };
        Self { verdict, note, says_unsolvable: true }
    }
}

impl Puzzle {
    /// Marks `answer`, whose cells are named as `first_cell` says. Another notation never improves
    /// the verdict, but the note names one that would.
    pub fn mark(
        &self,
        start: &[u8],
        answer: &str,
        shortest: Shortest,
        first_cell: FirstCell,
    ) -> Marked {
        let hint = || self.notation_hint(start, answer, first_cell, SetBy::Key);
        self.mark_with(start, answer, shortest, first_cell, hint)
    }

    /// The verdict alone, which saves trying every other notation.
    pub fn verdict(
        &self,
        start: &[u8],
        answer: &str,
        shortest: Shortest,
        first_cell: FirstCell,
    ) -> Verdict {
        self.mark_with(start, answer, shortest, first_cell, || None).verdict
    }

    fn mark_with(
        &self,
        start: &[u8],
        answer: &str,
        shortest: Shortest,
        first_cell: FirstCell,
        hint: impl FnOnce() -> Option<String>,
    ) -> Marked {
        let answer = plain(answer);
        let phrase =
            SpellList::without_heading(&answer).trim_matches(|c: char| !c.is_alphanumeric());
        // A reason may follow the claim: "No solution: the parity is wrong".
        let opening = answer.split(':').next().unwrap_or_default().trim();
        if is_among(&NO_SOLUTION, phrase) || is_among(&NO_SOLUTION, opening) {
            return Marked::of_no_solution(shortest);
        }
        // Where no cell is called 0, that is a count of spells.
        let is_zero = phrase == "0" && self.is_goal(start);
        if is_among(&NO_SPELLS, phrase) || (is_zero && first_cell != FirstCell::Zero) {
            return self.mark_spells(start, &[], shortest);
        }
        let marked = match self.board.parse_cells(&answer, first_cell) {
            Ok(spells) if spells.is_empty() && !self.is_goal(start) => {
                return Marked::new(Verdict::Missing, "");
            }
            Ok(_) if is_zero => {
                return Marked::new(
                    Verdict::Wrong,
                    format!(
                        "0 is a cell here; as a count of spells it {RIGHT_WITH} first_cell = \"A1\""
                    ),
                );
            }
            Ok(spells) => self.mark_spells(start, &spells, shortest),
            Err(cause) => Marked::new(Verdict::Unreadable, cause.to_string()),
        };
        if matches!(marked.verdict, Verdict::Shortest | Verdict::Valid) {
            return marked;
        }
        Marked { note: hint().unwrap_or(marked.note), ..marked }
    }

    /// Spells commute, so they are replayed rather than compared with a known solution.
    pub fn mark_spells(&self, start: &[u8], spells: &[Cell], shortest: Shortest) -> Marked {
        let end = self.after(start, spells);
        match (self.is_goal(&end), shortest) {
            (false, Shortest::Unsolvable) if spells.is_empty() => {
                Marked::new(Verdict::Wrong, "casts no spell; \"no solution\" would be right")
            }
            (false, Shortest::Unsolvable) => Marked::new(Verdict::Wrong, "there is no solution"),
            (false, _) if spells.is_empty() => Marked::new(Verdict::Wrong, "casts no spell"),
            (false, _) => {
                Marked::new(Verdict::Wrong, format!("ends at {}", excerpt(&self.letters(&end))))
            }
            (true, Shortest::Spells(fewest)) => {
                match spells.len().saturating_sub(fewest as usize) {
                    0 => Marked::new(Verdict::Shortest, ""),
                    spare => {
                        Marked::new(Verdict::Valid, format!("{} too many", counted(spare, "spell")))
                    }
                }
            }
            (true, _) => Marked::new(Verdict::Valid, "the fewest spells are not known"),
        }
    }

    /// Says which other notation would make `answer` solve `start`, if one does.
    pub fn notation_hint(
        &self,
        start: &[u8],
        answer: &str,
        given: FirstCell,
        set_by: SetBy,
    ) -> Option<String> {
        let answer = plain(answer);
        let list = SpellList::new(self.board, &answer);
        let mut readings = [Order::Usual, Order::Swapped]
            .into_iter()
            .flat_map(|order| FirstCell::ALL.iter().map(move |&first_cell| (first_cell, order)));
        let (first_cell, order) = readings.find(|&(first_cell, order)| {
            list.read(first_cell, order)
                .is_ok_and(|spells| self.is_goal(&self.after(start, &spells)))
        })?;
        let setting = (first_cell != given).then(|| set_by.setting("first_cell", first_cell));
        let swap = (order == Order::Swapped).then(|| match first_cell {
            FirstCell::A1 => "letters for rows and numbers for columns".to_owned(),
            _ => "the column before the row".to_owned(),
        });
        let changes = Vec::from_iter(setting.into_iter().chain(swap));
        (!changes.is_empty()).then(|| format!("{RIGHT_WITH} {}", changes.join(", and ")))
    }
}
