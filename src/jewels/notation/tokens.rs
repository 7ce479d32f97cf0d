//! The tokenizer for lists of spells. It is the same for every notation.

/// Words that join spells or introduce them.
const FILLER_WORDS: [&str; 13] = [
    "and", "then", "finally", "cast", "on", "at", "cell", "cells", "move", "spell", "step",
    "press", "click",
];
/// Words that follow the length of a list, as in "(4 moves)".
const LENGTH_UNITS: [&str; 3] = ["moves", "spells", "steps"];
const PUNCTUATION: &str = ",;:.->→⇒➔➜•/|\"'&+=!";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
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

/// What separates a token from the previous one, from weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Separator {
    None,
    Space,
    Punctuation,
    Bracket,
    /// A new line, a semicolon or the start.
    Line,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub separator: Separator,
    pub text: &'a str,
    /// How many brackets stay open all the way from the token before.
    pub depth: usize,
    pub follows_space: bool,
    /// Whether a colon or an equals sign follows.
    pub precedes_colon: bool,
    /// Whether it is a number followed as a list's numbering is: `1.`, `1:` or `1)`.
    pub is_label: bool,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, TokenKind::Number(_))
    }

    /// Whether it is like `x2`.
    pub fn is_x_count(&self) -> bool {
        matches!(self.kind, TokenKind::Name(x, _) if x == column_number("X"))
    }

    /// Whether it may say how often to cast what comes before.
    pub fn starts_repeat(&self) -> bool {
        matches!(self.kind, TokenKind::Times | TokenKind::Repeat(_)) || self.is_x_count()
    }
}

/// Tokenizes normalized `text`, dropping list numbering and filler words.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut separator = Separator::Line;
    let mut open_brackets = 0_usize;
    let mut depth = 0;
    let mut offset = 0;
    while let Some(first) = text[offset..].chars().next() {
        let (before, rest) = text.split_at(offset);
        if let Some(more) = separator_of(first)
            && !is_negative(before, rest)
        {
            match first {
                '(' | '[' | '{' => open_brackets += 1,
                ')' | ']' | '}' => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            separator = separator.max(more);
            depth = depth.min(open_brackets);
            offset += first.len_utf8();
            continue;
        }
        let (kind, word) = position(rest).unwrap_or_else(|| token(rest));
        offset += word.len();
        let after = &text[offset..];
        let precedes_colon = after.trim_start_matches(' ').starts_with([':', '=']);
        let is_one_of = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        if is_one_of(&LENGTH_UNITS) {
            // In `4 4 5 7 Steps: 4`, the length comes after the word.
            let ends_a_list = precedes_colon
                && matches!(&tokens[..], [.., before, last]
                    if before.is_number() && last.separator < Separator::Bracket);
            if let Some(last) = tokens.last_mut().filter(|last| last.is_number())
                && separator <= Separator::Space
                && !ends_a_list
            {
                last.kind = TokenKind::Length;
            }
            // "Moves:" opens a list, even if a form has put the whole answer on one line.
            if precedes_colon {
                separator = Separator::Line;
            }
        } else if !is_one_of(&FILLER_WORDS) {
            let is_label = matches!(kind, TokenKind::Number(_))
                && (after.starts_with(['.', ':'])
                    || (after.starts_with(')') && open_brackets == 0));
            let follows_space = before.ends_with(char::is_whitespace);
            let text = word;
            tokens.push(Token {
                kind,
                separator,
                text,
                depth,
                follows_space,
                precedes_colon,
                is_label,
            });
            (separator, depth) = (Separator::None, open_brackets);
        }
    }
    // A length is not a spell. But if it is all there is, keep it, or it would parse as an empty
    // list.
    if tokens.iter().any(|token| token.kind != TokenKind::Length) {
        tokens.retain(|token| token.kind != TokenKind::Length);
    }
    without_numbering(tokens)
}

fn separator_of(c: char) -> Option<Separator> {
    if ";\n".contains(c) {
        Some(Separator::Line)
    } else if "()[]{}".contains(c) {
        Some(Separator::Bracket)
    } else if c.is_whitespace() {
        Some(Separator::Space)
    } else {
        PUNCTUATION.contains(c).then_some(Separator::Punctuation)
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
pub fn position(text: &str) -> Option<(TokenKind, &str)> {
    const ROW: &[&str] = &["row", "r"];
    const COLUMN: &[&str] = &["column", "col", "c"];
    let is_separator = |c: char| " \t,:='\"".contains(c);
    // The number after one of `words`, and how much text is left. `R2` is a name instead.
    let labelled = |text: &str, words: &[&str]| {
        let after_word = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let word = &text[..text.len() - after_word.len()];
        words.iter().find(|known| word.eq_ignore_ascii_case(known))?;
        let digits = after_word.trim_start_matches(is_separator);
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: usize = digits[..digits.len() - rest.len()].parse().ok()?;
        (word.len() > 1 || digits.len() < after_word.len()).then_some((number, rest.len()))
    };
    let both = |first: &[&str], second: &[&str]| {
        let (one, left) = labelled(text, first)?;
        let rest = text[text.len() - left..].trim_start_matches(is_separator);
        let (other, left) = labelled(rest.strip_prefix("and ").unwrap_or(rest), second)?;
        Some((one, other, &text[..text.len() - left]))
    };
    let (row, column, matched) = match text.as_bytes().first()?.to_ascii_lowercase() {
        b'r' => both(ROW, COLUMN)?,
        b'c' => both(COLUMN, ROW).map(|(column, row, matched)| (row, column, matched))?,
        _ => return None,
    };
    Some((TokenKind::Position(row, column), matched))
}

/// The kind and text of the token that `text` begins with.
fn token(text: &str) -> (TokenKind, &str) {
    let after_letters = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let after = after_letters.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = &text[..text.len() - after.len()];
    let (letters, digits) = word.split_at(text.len() - after_letters.len());
    let number = digits.parse().unwrap_or(usize::MAX);
    let is_decimal = after.strip_prefix('.').is_some_and(starts_with_digit);
    let kind = match (letters, digits) {
        ("", "") if text.starts_with('*') => return (TokenKind::Times, "*"),
        ("", "") if text.starts_with('<') => return (TokenKind::Unknown, "<"),
        ("", "") if text.starts_with('×') => return (TokenKind::Times, "×"),
        ("", _) if digits.is_empty() || is_decimal => {
            let end = text.find(|c: char| c.is_whitespace() || ",;)]".contains(c));
            return (TokenKind::Unknown, &text[..end.unwrap_or(text.len())]);
        }
        ("", _) => TokenKind::Number(number),
        (_, "") => match letters.to_ascii_lowercase().as_str() {
            "x" | "times" => TokenKind::Times,
            "twice" => TokenKind::Repeat(2),
            "thrice" => TokenKind::Repeat(3),
            _ => TokenKind::Unknown,
        },
        _ => TokenKind::Name(column_number(letters), number),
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
    let Some(TokenKind::Number(first @ (0 | 1))) = tokens.first().map(|token| token.kind) else {
        return tokens;
    };
    // A full stop may end the last item.
    let last = tokens.len() - 1;
    tokens[last].is_label = false;
    let items: Vec<_> = tokens.chunk_by(|_, next| !next.is_label).collect();
    let is_numbered = (first..).zip(&items).all(|(number, item)| {
        item.len() > 1 && item[0].is_label && item[0].kind == TokenKind::Number(number)
    });
    if !is_numbered {
        return tokens;
    }
    let mut unnumbered = Vec::new();
    for item in items {
        unnumbered.push(Token { separator: Separator::Line, ..item[1] });
        unnumbered.extend(&item[2..]);
    }
    unnumbered
}
