//! A list of spells, cut into the parts that mean something in any notation.

/// Words that join spells or introduce them.
const FILLERS: [&str; 13] = [
    "and", "then", "finally", "cast", "on", "at", "cell", "cells", "move", "spell", "step",
    "press", "click",
];
/// Words that follow the length of a list, as in "(4 moves)".
const COUNTED: [&str; 3] = ["moves", "spells", "steps"];
const PUNCTUATION: &str = ",;:.->→⇒➔➜•/|\"'&+=!";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Letters and then digits: the letters as a spreadsheet counts columns, and the number.
    Name(usize, usize),
    Number(usize),
    /// `row 2, column 3`: the row, and the column.
    Position(usize, usize),
    /// `x`, `×`, `*` or "times".
    Times,
    /// "twice" or "thrice".
    Repeat(usize),
    /// How long the list is said to be.
    Length,
    Unknown,
}

/// What parts a token from the one before it, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Punctuation,
    Bracket,
    /// A new line, a semicolon or the start.
    Line,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub gap: Gap,
    pub text: &'a str,
    /// How many brackets stay open all the way from the token before.
    pub depth: usize,
    /// Whether a colon or an equals sign follows.
    pub introduces: bool,
    /// Whether it is a number followed as a list's numbering is: `1.`, `1:` or `1)`.
    pub is_label: bool,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
    }

    /// Whether it is like `x2`.
    pub fn is_count_after_x(&self) -> bool {
        matches!(self.kind, Kind::Name(x, _) if x == column_number("X"))
    }

    /// Whether it may say how often to cast what comes before.
    pub fn opens_repeat(&self) -> bool {
        matches!(self.kind, Kind::Times | Kind::Repeat(_)) || self.is_count_after_x()
    }
}

/// The tokens of plain `text`, without the numbering of a list and the words that say nothing.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut gap = Gap::Line;
    let mut open_brackets = 0_usize;
    let mut depth = 0;
    let mut place = 0;
    while let Some(first) = text[place..].chars().next() {
        let (before, rest) = text.split_at(place);
        if let Some(more) = gap_of(first)
            && !is_negative(before, rest)
        {
            match first {
                '(' | '[' | '{' => open_brackets += 1,
                ')' | ']' | '}' => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            gap = gap.max(more);
            depth = depth.min(open_brackets);
            place += first.len_utf8();
            continue;
        }
        let (kind, word) = position(rest).unwrap_or_else(|| token(rest));
        place += word.len();
        let after = &text[place..];
        let introduces = after.trim_start_matches(' ').starts_with([':', '=']);
        let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        if is_among(&COUNTED) {
            let is_length = |last: &&mut Token| matches!(last.kind, Kind::Number(_));
            if let Some(last) = tokens.last_mut().filter(is_length)
                && gap <= Gap::Space
            {
                last.kind = Kind::Length;
            }
            // "Moves:" opens a list, even if a form has put the whole answer on one line.
            if introduces {
                gap = Gap::Line;
            }
        } else if !is_among(&FILLERS) {
            let is_label = matches!(kind, Kind::Number(_))
                && (after.starts_with(['.', ':'])
                    || (after.starts_with(')') && open_brackets == 0));
            tokens.push(Token { kind, gap, text: word, depth, introduces, is_label });
            (gap, depth) = (Gap::None, open_brackets);
        }
    }
    // A length is no spell, but alone it is no list either.
    if tokens.iter().any(|token| token.kind != Kind::Length) {
        tokens.retain(|token| token.kind != Kind::Length);
    }
    without_numbering(tokens)
}

fn gap_of(c: char) -> Option<Gap> {
    if ";\n".contains(c) {
        Some(Gap::Line)
    } else if "()[]{}".contains(c) {
        Some(Gap::Bracket)
    } else if c.is_whitespace() {
        Some(Gap::Space)
    } else {
        PUNCTUATION.contains(c).then_some(Gap::Punctuation)
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Programs print -1 for "no solution", and that must not become cell 1.
fn is_negative(before: &str, rest: &str) -> bool {
    rest.strip_prefix('-').is_some_and(starts_with_digit)
        && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || ")]-".contains(c))
}

/// The `row 2, column 3` or `col=3, row=2` that `text` begins with, if any.
fn position(text: &str) -> Option<(Kind, &str)> {
    const ROW: &[&str] = &["row", "r"];
    const COLUMN: &[&str] = &["column", "col", "c"];
    let is_gap = |c: char| " \t,:='\"".contains(c);
    // The number after one of `words`, and how much text is left. `R2` is a name instead.
    let labelled = |text: &str, words: &[&str]| {
        let after_word = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let word = &text[..text.len() - after_word.len()];
        words.iter().find(|known| word.eq_ignore_ascii_case(known))?;
        let digits = after_word.trim_start_matches(is_gap);
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: usize = digits[..digits.len() - rest.len()].parse().ok()?;
        (word.len() > 1 || digits.len() < after_word.len()).then_some((number, rest.len()))
    };
    let both = |first: &[&str], second: &[&str]| {
        let (one, left) = labelled(text, first)?;
        let rest = text[text.len() - left..].trim_start_matches(is_gap);
        let (other, left) = labelled(rest.strip_prefix("and ").unwrap_or(rest), second)?;
        Some((one, other, &text[..text.len() - left]))
    };
    let (row, column, written) = match text.as_bytes().first()?.to_ascii_lowercase() {
        b'r' => both(ROW, COLUMN)?,
        b'c' => both(COLUMN, ROW).map(|(column, row, written)| (row, column, written))?,
        _ => return None,
    };
    Some((Kind::Position(row, column), written))
}

/// The token that `text` begins with, and how it is written.
fn token(text: &str) -> (Kind, &str) {
    let after_letters = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let after = after_letters.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = &text[..text.len() - after.len()];
    let (letters, digits) = word.split_at(text.len() - after_letters.len());
    let number = digits.parse().unwrap_or(usize::MAX);
    let is_decimal = after.strip_prefix('.').is_some_and(starts_with_digit);
    let kind = match (letters, digits) {
        ("", "") if text.starts_with('*') => return (Kind::Times, "*"),
        ("", "") if text.starts_with('<') => return (Kind::Unknown, "<"),
        ("", "") if text.starts_with('×') => return (Kind::Times, "×"),
        ("", _) if digits.is_empty() || is_decimal => {
            let end = text.find(|c: char| c.is_whitespace() || ",;)]".contains(c));
            return (Kind::Unknown, &text[..end.unwrap_or(text.len())]);
        }
        ("", _) => Kind::Number(number),
        (_, "") => match letters.to_ascii_lowercase().as_str() {
            "x" | "times" => Kind::Times,
            "twice" => Kind::Repeat(2),
            "thrice" => Kind::Repeat(3),
            _ => Kind::Unknown,
        },
        _ => Kind::Name(column_number(letters), number),
    };
    (kind, word)
}

/// A is 1, Z is 26 and AA is 27.
pub fn column_number(letters: &str) -> usize {
    letters.bytes().fold(0, |column: usize, letter| {
        column
            .saturating_mul(26)
            .saturating_add(usize::from(letter.to_ascii_uppercase() - b'A') + 1)
    })
}

/// Drops the labels of a list that is numbered in order, from 0 or 1, with something after each.
fn without_numbering(mut tokens: Vec<Token>) -> Vec<Token> {
    let Some(Kind::Number(first @ (0 | 1))) = tokens.first().map(|token| token.kind) else {
        return tokens;
    };
    // A full stop may end the last item.
    let last = tokens.len() - 1;
    tokens[last].is_label = false;
    let items = Vec::from_iter(tokens.chunk_by(|_, next| !next.is_label));
    let is_numbered = (first..).zip(&items).all(|(number, item)| {
        item.len() > 1 && item[0].is_label && item[0].kind == Kind::Number(number)
    });
    if !is_numbered {
        return tokens;
    }
    let mut unnumbered = Vec::new();
    for item in items {
        unnumbered.push(Token { gap: Gap::Line, ..item[1] });
        unnumbered.extend(&item[2..]);
    }
    unnumbered
}
