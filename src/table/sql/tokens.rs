//! Splitting SQL into words, numbers, quotes and signs, each of which knows where it was typed.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::failure::{Failure, Result};
use crate::text::columns::on_one_line;

/// SQL's keywords that are also the names of our columns, or likely names for a user's.
const KEYWORD_NAMES: &str = "limit order group from set table index to check default";
/// After these, as after a sign, a value must come.
pub(super) const BEFORE_A_VALUE: &str =
    "select distinct where having on by and or not is like between case when then else as";

/// Text from a config or the command line.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Written {
    pub text: String,
    /// Where it was typed, if that is known.
    #[serde(skip)]
    pub place: Option<String>,
}

impl From<&str> for Written {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), place: None }
    }
}

impl Written {
    pub fn fail(&self, message: impl std::fmt::Display) -> Failure {
        self.locate(Failure::new(message))
    }

    pub fn locate(&self, failure: Failure) -> Failure {
        match &self.place {
            Some(place) => failure.within(place),
            None => failure,
        }
    }

    /// Quotes the line, with a mark under the byte at `offset`.
    fn fail_at(&self, offset: usize, message: impl std::fmt::Display) -> Failure {
        let (before, after) = self.text.split_at(offset);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(70))..];
        let after = crate::text::typed::excerpt(after.lines().next().unwrap_or_default());
        let [before, after] = [before, &after].map(on_one_line);
        self.fail(format!("{message}\n  | {before}{after}\n  | {}^", " ".repeat(before.width())))
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        let written = Rc::new(self.clone());
        let mut tokens: Vec<Token> = Vec::new();
        let mut end = 0;
        loop {
            let start = self.text.len() - after_blanks(&self.text[end..]).len();
            let rest = &self.text[start..];
            if rest.is_empty() {
                return check_brackets(&tokens).map(|()| with_keyword_names_quoted(tokens));
            }
            let (kind, length) = first_token(rest).map_err(|cause| self.fail_at(start, cause))?;
            let text = rest[..length].to_owned();
            let origin = Some((written.clone(), start));
            tokens.push(Token { kind, text, follows_space: start > end || end == 0, origin });
            end = start + length;
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// In double quotes, or a word that must be put in them.
    Name,
    /// In single quotes.
    Text,
    Number,
    Sign,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    /// As it was typed.
    pub text: String,
    pub follows_space: bool,
    origin: Option<(Rc<Written>, usize)>,
}

impl Token {
    /// Whether it is one of these keywords or signs, which have spaces between them.
    pub fn is(&self, any: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Sign)
            && any.split(' ').any(|one| self.text.eq_ignore_ascii_case(one))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Name)
    }

    pub fn unquoted(&self) -> String {
        match self.text.split_at_checked(1) {
            Some((quote @ ("\"" | "'" | "`"), rest)) => {
                rest[..rest.len() - 1].replace(&quote.repeat(2), quote)
            }
            _ => self.text.clone(),
        }
    }

    /// Whether SQL would take the two for the same.
    pub fn equals(&self, other: &Self) -> bool {
        self.text == other.text
            || self.is_name()
                && other.is_name()
                && self.unquoted().eq_ignore_ascii_case(&other.unquoted())
    }

    /// A column's name that stands for all that was `written`.
    pub fn naming(column: &str, written: &Written) -> Self {
        let origin = Some((Rc::new(written.clone()), 0));
        Self { kind: Kind::Name, text: quoted(column), follows_space: true, origin }
    }

    pub fn is_typed(&self) -> bool {
        self.origin.is_some()
    }

    pub fn fail(&self, message: impl std::fmt::Display) -> Failure {
        match &self.origin {
            Some((written, offset)) => written.fail_at(*offset, message),
            None => Failure::new(message),
        }
    }
}

/// The tokens of the program's own SQL, in which spaces set all apart.
pub fn sql(words: &str) -> Vec<Token> {
    let token = |text: &str| {
        let kind = first_token(text).map_or(Kind::Sign, |(kind, _)| kind);
        Token { kind, text: text.to_owned(), follows_space: true, origin: None }
    };
    words.split(' ').map(token).collect()
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', " "))
}

fn after_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.split_at_checked(2) {
            Some(("--", rest)) => rest.split_once('\n').unwrap_or_default().1,
            Some(("/*", rest)) => rest.split_once("*/").unwrap_or_default().1,
            _ => return text,
        };
    }
}

/// Its kind and its length.
fn first_token(text: &str) -> Result<(Kind, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    let word_end = |from: usize| {
        let end = text[from..].find(|c| !unicode_ident::is_xid_continue(c));
        end.map_or(text.len(), |length| from + length)
    };
    let advice = match first {
        '\'' | '"' | '`' => {
            let mut end = 0;
            while text[end..].starts_with(first) {
                let unclosed = || format!("this quote is never closed; add the other {first}");
                end += 2 + text[end + 1..].find(first).ok_or_else(unclosed)?;
            }
            return Ok((if first == '\'' { Kind::Text } else { Kind::Name }, end));
        }
        '0'..='9' | '.'
            if text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) =>
        {
            let mut end = word_end(0);
            if text[end..].starts_with("..") {
                return Err("SQL has no ranges; write it like `dice_count between 2 and 6`".into());
            }
            if text[end..].starts_with('.') {
                end = word_end(end + 1);
            }
            if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) {
                end = word_end(end + 1);
            }
            // `across` makes names such as `3_mean`.
            let is_number = text[..end].replace('_', "").parse::<f64>().is_ok();
            return Ok((if is_number { Kind::Number } else { Kind::Name }, end));
        }
        _ if word_end(0) > 0 => return Ok((Kind::Word, word_end(0))),
        _ if ["<=", ">=", "<>", "!=", "==", "||"].iter().any(|sign| text.starts_with(sign)) => {
            return Ok((Kind::Sign, 2));
        }
        '(' | ')' | ',' | '.' | ';' | '+' | '-' | '*' | '/' | '%' | '<' | '>' | '=' => {
            return Ok((Kind::Sign, 1));
        }
        '&' => "write `and` to join conditions, or || to join text",
        '|' => "write `or` to join conditions",
        '!' | '~' => "write `not`, or <> for \"differs from\"",
        '^' => "write a power as pow(x, 2)",
        '[' | '{' => {
            "write dice as text, '[1 2 3]'; a list as (1, 2, 3); and a column's name in double quotes"
        }
        '‘' | '’' | '“' | '”' | '„' | '«' | '»' => {
            "put text in straight single quotes, as in 'bfs'"
        }
        '≥' | '≤' | '≠' | '×' | '÷' | '−' | '–' => {
            "write these signs as >=, <=, <>, *, / and -"
        }
        _ => "remove it, or put the text that has it in single quotes",
    };
    Err(format!("{first:?} cannot stand here; {advice}"))
}

fn check_brackets(tokens: &[Token]) -> Result<()> {
    let mut open = Vec::new();
    for token in tokens {
        if token.is("(") {
            open.push(token);
        } else if token.is(")") && open.pop().is_none() {
            return Err(token.fail("this bracket was never opened; remove it, or add the other"));
        }
    }
    open.pop().map_or(Ok(()), |it| Err(it.fail("this bracket is never closed; add the other")))
}

/// Where a value must come, `limit` is the column and not the keyword.
fn with_keyword_names_quoted(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut wants_value = true;
    for place in 0..tokens.len() {
        let is_clause = tokens.get(place + 1).is_some_and(|next| next.is("by"))
            || place > 0 && tokens[place - 1].is("distinct") && tokens[place].is("from");
        let token = &mut tokens[place];
        if wants_value && token.is(KEYWORD_NAMES) && !is_clause {
            token.kind = Kind::Name;
        }
        wants_value = match token.kind {
            // Where a value must come, a star is one.
            Kind::Sign if token.is("*") => !wants_value,
            Kind::Sign => !token.is(")"),
            _ => token.is(BEFORE_A_VALUE),
        };
    }
    tokens
}

/// The places of the tokens that are in no brackets, with the opening brackets among them.
pub(super) fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&place| {
        let is_outside = depth == 0;
        depth += i32::from(tokens[place].is("(")) - i32::from(tokens[place].is(")"));
        is_outside
    })
}

/// The place after the bracket that closes the one at `open`.
pub(super) fn after_brackets(tokens: &[Token], open: usize) -> usize {
    outermost(&tokens[open..]).nth(1).map_or(tokens.len(), |length| open + length)
}

/// The pieces between the commas that are in no brackets.
pub(super) fn split_list(tokens: &[Token]) -> Vec<&[Token]> {
    let ends = outermost(tokens).filter(|&place| tokens[place].is(",")).chain([tokens.len()]);
    let mut start = 0;
    ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// As the user typed them.
pub(super) fn text_of(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|it| [if it.follows_space { " " } else { "" }, &it.text]);
    String::from_iter(pieces).trim().to_owned()
}
