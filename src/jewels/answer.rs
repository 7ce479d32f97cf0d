//! Marking an answer that someone handed in.

use super::notation::{Order, Passage, SpellList, plain};
use super::{Cell, FirstCell, Puzzle, SetBy, Shortest};
use crate::text::named::Named;
use crate::text::typed::excerpt;
use crate::text::words::counted;
use crate::verdict::{Mark, Verdict};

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

fn mark_no_solution(shortest: Shortest) -> Mark {
    let (verdict, note) = match shortest {
        Shortest::Unsolvable => (Verdict::Valid, "rightly says that there is no solution".into()),
        Shortest::Unknown => (Verdict::Wrong, "there is a solution".into()),
        Shortest::Spells(0) => (Verdict::Wrong, "the start is already solved".into()),
        Shortest::Spells(fewest) => {
            (Verdict::Wrong, format!("there is a solution of {}", counted(fewest, "spell")))
        }
    };
    // Nothing could be shorter than rightly saying so.
    let earns = if verdict == Verdict::Valid { Verdict::Shortest } else { verdict };
    Mark { earns, ..Mark::new(verdict, note) }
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
    ) -> Mark {
        self.mark_with(start, answer, shortest, first_cell, Some(SetBy::Key))
    }

    /// The verdict alone, which saves trying every other notation.
    pub fn verdict(
        &self,
        start: &[u8],
        answer: &str,
        shortest: Shortest,
        first_cell: FirstCell,
    ) -> Verdict {
        self.mark_with(start, answer, shortest, first_cell, None).verdict
    }

    fn mark_with(
        &self,
        start: &[u8],
        answer: &str,
        shortest: Shortest,
        first_cell: FirstCell,
        hints: Option<SetBy>,
    ) -> Mark {
        let answer = plain(answer);
        let phrase =
            SpellList::without_heading(&answer).trim_matches(|c: char| !c.is_alphanumeric());
        // A reason may follow the claim: "No solution: the parity is wrong".
        let opening = answer.split(':').next().unwrap_or_default().trim();
        if is_among(&NO_SOLUTION, phrase) || is_among(&NO_SOLUTION, opening) {
            return mark_no_solution(shortest);
        }
        // Where no cell is called 0, that is a count of spells.
        let is_zero = phrase == "0" && self.is_goal(start);
        if is_among(&NO_SPELLS, phrase) || (is_zero && first_cell != FirstCell::Zero) {
            return self.mark_spells(start, &[], shortest);
        }
        let list = SpellList::new(self.board, &answer);
        let solves = |spells: &[Cell]| self.is_goal(&self.after(start, spells));
        let read = match list.read(first_cell, Order::Usual) {
            Ok(spells) if spells.is_empty() && !self.is_goal(start) => {
                return Mark::new(Verdict::Missing, "");
            }
            Ok(_) if is_zero => {
                let note = "0 is a cell here; as a count of spells it would be right with first_cell = \"A1\"";
                return Mark { has_other_notation: true, ..Mark::new(Verdict::Wrong, note) };
            }
            Ok(spells) if solves(&spells) => return self.mark_spells(start, &spells, shortest),
            read => read,
        };
        let may_hide_a_list = read.is_err() || !list.is_plain();
        let passage = may_hide_a_list.then(|| Passage::new(self.board, first_cell, &answer));
        if let Some(spells) = passage.as_ref().and_then(|it| it.solution(solves)) {
            return self.mark_spells(start, &spells, shortest);
        }
        // Amid words, spells that fail are not called wrong, since the words may have changed them.
        let marked = match read {
            Ok(_) if let Some(doubt) = passage.and_then(|it| it.doubt(solves)) => {
                Mark::new(Verdict::Unreadable, doubt)
            }
            Ok(spells) => self.mark_spells(start, &spells, shortest),
            Err(refusal) => Mark::new(Verdict::Unreadable, refusal.to_error().to_string()),
        };
        // A program may print its counts on other lines.
        let hint = |set_by| {
            let mut lines = answer.lines().filter(|line| line.len() < answer.len());
            let of_line =
                |line| self.hint(start, &SpellList::new(self.board, line), first_cell, set_by);
            self.hint(start, &list, first_cell, set_by).or_else(|| lines.find_map(of_line))
        };
        match hints.and_then(hint) {
            Some(note) => Mark { note, has_other_notation: true, ..marked },
            None => marked,
        }
    }

    /// Spells commute, so they are replayed rather than compared with a known solution.
    pub fn mark_spells(&self, start: &[u8], spells: &[Cell], shortest: Shortest) -> Mark {
        let end = self.after(start, spells);
        match (self.is_goal(&end), shortest) {
            (false, Shortest::Unsolvable) if spells.is_empty() => {
                Mark::new(Verdict::Wrong, "casts no spell; \"no solution\" would be right")
            }
            (false, Shortest::Unsolvable) => Mark::new(Verdict::Wrong, "there is no solution"),
            (false, _) if spells.is_empty() => Mark::new(Verdict::Wrong, "casts no spell"),
            (false, _) => {
                Mark::new(Verdict::Wrong, "ends at ".to_owned() + &excerpt(&self.letters(&end)))
            }
            (true, Shortest::Spells(fewest)) => {
                match spells.len().saturating_sub(fewest as usize) {
                    0 => Mark::new(Verdict::Shortest, ""),
                    spare => {
                        Mark::new(Verdict::Valid, format!("{} too many", counted(spare, "spell")))
                    }
                }
            }
            (true, _) => Mark::new(Verdict::Valid, "the fewest spells are not known"),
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
        let is_right =
            list.read(given, Order::Usual).is_ok_and(|it| self.is_goal(&self.after(start, &it)));
        if is_right { None } else { self.hint(start, &list, given, set_by) }
    }

    /// For a list that does not solve `start` as it is `given`.
    fn hint(
        &self,
        start: &[u8],
        list: &SpellList,
        given: FirstCell,
        set_by: SetBy,
    ) -> Option<String> {
        let mut readings = [Order::Usual, Order::Swapped]
            .into_iter()
            .flat_map(|order| FirstCell::ALL.iter().map(move |&first_cell| (first_cell, order)));
        let (first_cell, order) = readings.find(|&(first_cell, order)| {
            (first_cell, order) != (given, Order::Usual)
                && list.may_be_in(first_cell, order)
                && list
                    .read(first_cell, order)
                    .is_ok_and(|spells| self.is_goal(&self.after(start, &spells)))
        })?;
        let setting = (first_cell != given).then(|| set_by.setting("first_cell", first_cell));
        let swap = (order == Order::Swapped).then(|| match first_cell {
            FirstCell::A1 => "letters for rows and numbers for columns".to_owned(),
            _ => "the column before the row".to_owned(),
        });
        let changes = Vec::from_iter(setting.into_iter().chain(swap));
        Some(format!("would be right with {}", changes.join(", and ")))
    }
}
