//! Marking a submitted answer.

use std::iter::repeat_n;

use super::notation::{AxisOrder, FreeText, ParsedAnswer, SpellList, extract_lists};
use super::{Cell, FirstCell, Puzzle, SettingSource, Shortest};
use crate::text::format::pluralize;
use crate::text::named::Named;
use crate::text::parse::{excerpt, normalize_lookalikes};
use crate::verdict::{Assessment, Verdict};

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

fn matches_any(phrases: &[&str], text: &str) -> bool {
    phrases.iter().any(|phrase| text.eq_ignore_ascii_case(phrase))
}

/// `text` without its heading, or leading and trailing punctuation.
fn phrase(text: &str) -> &str {
    SpellList::without_heading(text).trim_matches(|c: char| !c.is_alphanumeric())
}

fn claims_no_solution(text: &str) -> bool {
    // A reason may follow the claim: "No solution: the parity is wrong".
    let opening = text.split(':').next().unwrap_or_default().trim();
    matches_any(&NO_SOLUTION, phrase(text)) || matches_any(&NO_SOLUTION, opening)
}

/// Whether `output` is a single line, apart from statistics such as `Nodes expanded: 182`.
/// Iterative deepening may print "no solution" many times and then find one.
fn is_only_a_claim(output: &str, cells: usize) -> bool {
    let is_count = |line: &str| {
        let mut numbers = line.split_whitespace().filter(|word| word.contains(char::is_numeric));
        let has_label = line.contains(char::is_alphabetic);
        let is_large =
            |word: &str| word.replace(',', "").parse().is_ok_and(|n: u128| n > cells as u128);
        has_label && numbers.next().is_some_and(is_large) && numbers.next().is_none()
    };
    output.lines().filter(|line| !line.trim().is_empty() && !is_count(line)).count() == 1
}

fn casts_no_spell(line: &str) -> bool {
    matches_any(&NO_SPELLS, phrase(line)) || line.trim_end().ends_with("[]")
}

fn mark_no_solution(shortest: Shortest) -> Assessment {
    let (verdict, note) = match shortest {
        Shortest::Unsolvable => (Verdict::Valid, "rightly says that there is no solution".into()),
        Shortest::Unknown => (Verdict::Wrong, "there is a solution".into()),
        Shortest::Spells(0) => (Verdict::Wrong, "the start is already solved".into()),
        Shortest::Spells(min) => {
            (Verdict::Wrong, format!("there is a solution of {}", pluralize(min, "spell")))
        }
    };
    // A correct "no solution" earns full marks.
    let scored_as = if verdict == Verdict::Valid { Verdict::Shortest } else { verdict };
    Assessment { scored_as, ..Assessment::new(verdict, note) }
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
    ) -> Assessment {
        self.mark_with(start, answer, shortest, first_cell, Some(SettingSource::Key))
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
        hints: Option<SettingSource>,
    ) -> Assessment {
        let answer = normalize_lookalikes(answer);
        if !answer.trim().contains('\n') && claims_no_solution(&answer) {
            return mark_no_solution(shortest);
        }
        // Where no cell is called 0, that is a count of spells.
        let (phrase, is_solved) = (phrase(&answer), self.is_goal(start));
        let is_zero = phrase == "0" && is_solved;
        if matches_any(&NO_SPELLS, phrase)
            || (is_zero && first_cell != FirstCell::Zero)
            || (is_solved && answer.lines().any(casts_no_spell))
        {
            return self.mark_spells(start, &[], shortest);
        }
        let list = SpellList::new(self.board, &answer);
        let solves = |spells: &[Cell]| self.solves(start, spells);
        let is_best = |spells: &[Cell]| shortest.spells() == Some(spells.len() as u32);
        let single_list = list.read(first_cell, AxisOrder::Usual);
        match &single_list {
            Ok(spells) if spells.is_empty() && !is_solved => {
                return Assessment::new(Verdict::Missing, "");
            }
            Ok(_) if is_zero => {
                let note = "0 is a cell here; as a count of spells it would be right with first_cell = \"A1\"";
                return Assessment {
                    has_other_notation: true,
                    ..Assessment::new(Verdict::Wrong, note)
                };
            }
            Ok(spells) if is_best(spells) && !answer.contains('\n') && solves(spells) => {
                return Assessment::new(Verdict::Shortest, "");
            }
            _ => {}
        }
        let parsed = ParsedAnswer::new(self, &answer, list, single_list, first_cell);
        let lists =
            parsed.extracted.lists.iter().map(|list| &list.spells).chain(&parsed.single_list);
        if let Some(best) = lists.filter(|spells| solves(spells)).min_by_key(|spells| spells.len())
        {
            return self.mark_spells(start, best, shortest);
        }
        let free_text = parsed.free_text.as_ref();
        let hint = |set_by| self.hint(start, &parsed.list, free_text, first_cell, set_by);
        let has_claim = answer.lines().any(claims_no_solution);
        let claim_applies = || {
            shortest == Shortest::Unsolvable
                || is_only_a_claim(&answer, start.len()) && hint(SettingSource::Key).is_none()
        };
        if has_claim && !parsed.has_explicit_list() && claim_applies() {
            return mark_no_solution(shortest);
        }
        // Words beside the spells may change their meaning, so only a bare list is called wrong.
        let ambiguity =
            parsed.single_list.as_ref().map(|_| parsed.list.ambiguity(first_cell, solves));
        let verdict = if ambiguity == Some(None) { Verdict::Wrong } else { Verdict::Unreadable };
        let Some(set_by) = hints else { return Assessment::new(verdict, "") };
        let mark = match ambiguity.flatten() {
            Some(note) => Assessment::new(verdict, note),
            None => Assessment::new(verdict, self.failure_note(start, &parsed, shortest)),
        };
        let mark = match hint(set_by) {
            Some(note) => Assessment { note, has_other_notation: true, ..mark },
            None => mark,
        };
        match parsed.quote(&self.board).filter(|quote| quote != answer.trim()) {
            Some(quote) => Assessment { note: format!("read as {quote}; {}", mark.note), ..mark },
            None => mark,
        }
    }

    /// The note on an answer in which no list solves `start`.
    fn failure_note(&self, start: &[u8], parsed: &ParsedAnswer, shortest: Shortest) -> String {
        match (&parsed.single_list, &parsed.extracted.error) {
            (Some(spells), _) => self.mark_spells(start, spells, shortest).note,
            (_, Some(error)) if !parsed.has_explicit_list() => error.to_error().to_string(),
            _ if let Some((spells, _)) = parsed.main_list(&self.board) => {
                self.mark_spells(start, spells, shortest).note
            }
            _ => {
                let cells = parsed.first_cell.cell_range(&self.board);
                format!("no spells were found; the cells are {cells}")
            }
        }
    }

    /// Spells commute, so they are replayed rather than compared with a known solution.
    pub fn mark_spells(&self, start: &[u8], spells: &[Cell], shortest: Shortest) -> Assessment {
        let end = self.apply(start, spells);
        match (self.is_goal(&end), shortest) {
            (false, Shortest::Unsolvable) if spells.is_empty() => {
                Assessment::new(Verdict::Wrong, "casts no spell; \"no solution\" would be right")
            }
            (false, Shortest::Unsolvable) => {
                Assessment::new(Verdict::Wrong, "there is no solution")
            }
            (false, _) if spells.is_empty() => Assessment::new(Verdict::Wrong, "casts no spell"),
            (false, _) => Assessment::new(
                Verdict::Wrong,
                "ends at ".to_owned() + &excerpt(&self.letters(&end)),
            ),
            (true, Shortest::Spells(min)) => match spells.len().saturating_sub(min as usize) {
                0 => Assessment::new(Verdict::Shortest, ""),
                extra => Assessment::new(
                    Verdict::Valid,
                    format!("{} too many", pluralize(extra, "spell")),
                ),
            },
            (true, _) => Assessment::new(Verdict::Valid, "the fewest spells are not known"),
        }
    }

    /// Names another notation in which `answer` solves `start`, if there is one.
    pub fn notation_hint(
        &self,
        start: &[u8],
        answer: &str,
        given: FirstCell,
        set_by: SettingSource,
    ) -> Option<String> {
        let answer = normalize_lookalikes(answer);
        let list = SpellList::new(self.board, &answer);
        let is_right =
            list.read(given, AxisOrder::Usual).is_ok_and(|spells| self.solves(start, &spells));
        if is_right { None } else { self.hint(start, &list, None, given, set_by) }
    }

    /// The hint for an answer that does not solve `start` in the `given` notation, either as one
    /// list or in its `free_text`.
    fn hint(
        &self,
        start: &[u8],
        list: &SpellList,
        free_text: Option<&FreeText>,
        given: FirstCell,
        set_by: SettingSource,
    ) -> Option<String> {
        let mut notations = [AxisOrder::Usual, AxisOrder::Swapped]
            .into_iter()
            .flat_map(|order| FirstCell::ALL.iter().map(move |&first_cell| (first_cell, order)));
        let solves = |spells: &[Cell]| self.solves(start, spells);
        let other = notations.find(|&(first_cell, order)| {
            let has_solution = |free_text: &FreeText| {
                let lists = extract_lists(free_text, first_cell, order).lists;
                lists.iter().any(|list| list.is_explicit && solves(&list.spells))
            };
            (first_cell, order) != (given, AxisOrder::Usual)
                && list.may_use_notation(first_cell, order)
                && match list.read(first_cell, order) {
                    Ok(spells) if solves(&spells) => true,
                    _ => free_text.is_some_and(has_solution),
                }
        });
        let Some((first_cell, order)) = other else {
            return self.unsupported_form_hint(start, list, given).map(String::from);
        };
        let is_set = first_cell == given || first_cell == FirstCell::A1;
        let setting = (!is_set).then(|| set_by.setting("first_cell", first_cell));
        let swap = (order == AxisOrder::Swapped).then(|| match first_cell {
            FirstCell::A1 => "letters for rows and numbers for columns".to_owned(),
            _ => "the column before the row".to_owned(),
        });
        let changes: Vec<_> = setting.into_iter().chain(swap).collect();
        Some(format!("would be right with {}", changes.join(", and ")))
    }

    /// The hint for forms that parse as a list of cells, but that no setting supports.
    fn unsupported_form_hint(
        &self,
        start: &[u8],
        list: &SpellList,
        given: FirstCell,
    ) -> Option<&'static str> {
        let solves = |spells: Vec<Cell>| self.solves(start, &spells);
        let read = |first_cell| list.read(first_cell, AxisOrder::Usual).ok();
        let expand_counts = |counts: Vec<Cell>| {
            (0..).zip(counts).flat_map(|(cell, count)| repeat_n(cell, count.into())).collect()
        };
        let counts = read(FirstCell::Zero).filter(|counts| counts.len() == start.len());
        if counts.map(expand_counts).is_some_and(solves) {
            return Some("would be right as the number of spells on each cell");
        }
        let (rows, columns) = (self.board.rows as Cell, self.board.columns as Cell);
        let flipped = |cell: Cell| (rows - 1 - cell / columns) * columns + cell % columns;
        let spells = read(given)?.into_iter().map(flipped).collect();
        solves(spells).then_some("would be right with the rows counted from the bottom")
    }
}
