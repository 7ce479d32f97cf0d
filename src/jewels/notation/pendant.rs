//! Parsing a pendant or a goal.

use crate::jewels::board::MAX_CELLS;
use crate::jewels::puzzle::Goal;
use crate::jewels::{Error, Pendant, Puzzle};
use crate::text::format::pluralize;
use crate::text::parse::{excerpt, normalize_lookalikes};

/// How the user changes a setting, so that a message can name the fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingSource {
    Key,
    Flag,
}

impl SettingSource {
    fn name(self, key: &str) -> String {
        match self {
            Self::Key => format!("`{key}`"),
            Self::Flag => format!("--{}", key.replace('_', "-")),
        }
    }

    pub(in crate::jewels) fn setting(self, key: &str, value: impl std::fmt::Display) -> String {
        match self {
            Self::Key => format!("{key} = \"{value}\""),
            // Parentheses need quoting in a shell.
            Self::Flag if value.to_string().contains('(') => {
                format!("{} \"{value}\"", self.name(key))
            }
            Self::Flag => format!("{} {value}", self.name(key)),
        }
    }
}

impl Puzzle {
    /// Reads `any`, one letter, or a whole pattern.
    pub fn parse_goal(&self, text: &str, set_by: SettingSource) -> Result<Goal, Error> {
        let text = normalize_lookalikes(text);
        let text = text.trim();
        if text.eq_ignore_ascii_case("any") {
            Ok(Goal::Any)
        } else if text.chars().count() == 1 {
            let jewel = self.read_jewels(text, set_by).map_err(Error::BadInput)?[0];
            Ok(Goal::Pattern(vec![jewel; self.board.cells()]))
        } else {
            self.parse_pendant(text, set_by).map(Goal::Pattern)
        }
    }

    /// Reads a pendant from a config or a file.
    pub fn parse(&self, text: &str) -> Result<Pendant, Error> {
        self.parse_pendant(text, SettingSource::Key)
    }

    /// Reads `DREREDEDR`, `dre/red/edr` or `DRE RED EDR`.
    pub fn parse_pendant(&self, text: &str, set_by: SettingSource) -> Result<Pendant, Error> {
        let rows = rows(&normalize_lookalikes(text));
        let pendant = self.read_jewels(&rows.concat(), set_by);
        let shape_error = self.shape_error(text, &rows, set_by);
        let cause = match (pendant, shape_error) {
            (Ok(pendant), None) => return Ok(pendant),
            (Ok(_), Some(shape_error)) => shape_error,
            // A pendant of another game has both errors.
            (Err(letter_error), Some(shape_error)) if grid(&rows).is_some() => {
                format!("{shape_error}. Also, {letter_error}")
            }
            (Err(letter_error), _) => letter_error,
        };
        Err(Error::BadInput(cause))
    }

    /// Why `rows` do not have the board's shape, unless they do.
    fn shape_error(&self, text: &str, rows: &[String], set_by: SettingSource) -> Option<String> {
        let board = self.board;
        let jewels: usize = rows.iter().map(|row| row.chars().count()).sum();
        let grid = grid(rows);
        if jewels == board.cells() && (rows.len() == 1 || grid == Some((board.rows, board.columns)))
        {
            return None;
        }
        let text = excerpt(text.trim());
        Some(match grid {
            Some((rows, columns)) => format!(
                "{text:?} has {rows} rows of {}, but the board is {board}; for that shape, set {}",
                pluralize(columns, "jewel"),
                set_by.setting("board", format!("{rows}x{columns}"))
            ),
            None if jewels == board.cells() => format!(
                "the rows of {text:?} do not fit the {board} board; give {} of {}",
                pluralize(board.rows, "row"),
                pluralize(board.columns, "jewel")
            ),
            None => format!(
                "{text:?} has {}, but the {board} board has {}; give one letter per cell, or set \
                 {}",
                pluralize(jewels, "jewel"),
                pluralize(board.cells(), "cell"),
                set_by.name("board")
            ),
        })
    }

    fn read_jewels(&self, letters: &str, set_by: SettingSource) -> Result<Pendant, String> {
        let read = |(index, letter): (usize, char)| {
            self.jewels.index_of(letter).ok_or_else(|| {
                format!(
                    "{letter:?}, letter {} of {:?}, is not a jewel; use only the letters {}, or \
                     set {}",
                    index + 1,
                    excerpt(letters),
                    self.jewels.letters(),
                    set_by.name("jewels")
                )
            })
        };
        letters.chars().enumerate().map(read).collect()
    }
}

/// The letters of each row. Spaces separate rows only if there is no other row separator, and some
/// word has several letters.
fn rows(text: &str) -> Vec<String> {
    const ROW_ENDS: [char; 4] = ['/', '|', ';', '\n'];
    let is_separator = |c: char| c.is_whitespace() || ",[]{}()\"'".contains(c);
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    if !text.contains(ROW_ENDS) && words.clone().any(|word| word.len() > 1) {
        return words.map(String::from).collect();
    }
    text.split(ROW_ENDS)
        .map(|row| row.replace(is_separator, ""))
        .filter(|row| !row.is_empty())
        .collect()
}

/// The rows and columns of the board that several equal rows would fill.
fn grid(rows: &[String]) -> Option<(usize, usize)> {
    let columns = rows.get(1)?.chars().count();
    let is_rectangular = rows.iter().all(|row| row.chars().count() == columns);
    (is_rectangular && rows.len() * columns <= MAX_CELLS).then_some((rows.len(), columns))
}
