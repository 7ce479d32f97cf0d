//! SQL tokens with their source locations. SQLite's tokenizer splits them. In addition, a column
//! may be called `limit` or `3_mean` without quotes, and a stray symbol gets advice.

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use sqlite3_parser::lexer::Splitter;
use sqlite3_parser::lexer::sql::{Error as SyntaxError, TokenType, Tokenizer};
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::query::puzzles::messages;
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

/// SQL's keywords that are also the names of our columns, or likely names for a user's.
const KEYWORD_NAMES: &str = "limit order group from set table index to check default";
/// After these, as after an operator, a value must come.
const BEFORE_A_VALUE: &str =
    "select distinct where having on by and or not is like between case when then else as";
/// The parser's tree is dropped recursively.
const MAX_OPEN_BRACKETS: usize = 200;

/// SQL text from a config or the command line.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SqlSource {
    pub text: String,
    /// Where it was written, if known.
    #[serde(skip)]
    pub location: Option<String>,
}

impl From<&str> for SqlSource {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), location: None }
    }
}

impl From<String> for SqlSource {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl SqlSource {
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.locate(Error::new(message))
    }

    pub fn locate(&self, error: Error) -> Error {
        match &self.location {
            Some(location) => error.or_at(location),
            None => error,
        }
    }

    /// An error that quotes the line, with a caret under the byte at `offset`.
    fn error_at(&self, offset: usize, message: impl std::fmt::Display) -> Error {
        let (before, after) = self.text.split_at(offset);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(70))..];
        let after = excerpt(after.lines().next().unwrap_or_default());
        let [before, after] = [before, &after].map(single_line);
        self.error(format!("{message}\n  | {before}{after}\n  | {}^", " ".repeat(before.width())))
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        let source = Rc::new(self.clone());
        let mut tokens: Vec<Token> = Vec::new();
        let mut end = 0;
        loop {
            let start = self.text.len() - skip_whitespace_and_comments(&self.text[end..]).len();
            let rest = &self.text[start..];
            if rest.is_empty() {
                return check_brackets(&tokens).map(|()| with_keyword_names_quoted(tokens));
            }
            let (kind, length) = first_token(rest).map_err(|cause| self.error_at(start, cause))?;
            let text = rest[..length].to_owned();
            let origin = Some((source.clone(), start));
            tokens.push(Token { kind, text, follows_space: start > end || end == 0, origin });
            end = start + length;
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// In double quotes, or a word that must be put in them.
    Name,
    /// In single quotes.
    Text,
    Number,
    Blob,
    Symbol,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// As written, with any quotes.
    pub text: String,
    pub follows_space: bool,
    origin: Option<(Rc<SqlSource>, usize)>,
}

impl Token {
    /// Whether it is one of the space-separated keywords or symbols in `any`.
    pub fn is(&self, any: &str) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Symbol)
            && any.split(' ').any(|one| self.text.eq_ignore_ascii_case(one))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Name)
    }

    pub fn unquoted(&self) -> String {
        unquoted(&self.text)
    }

    pub(super) fn for_sqlite(&self) -> Cow<'_, str> {
        let lacks_quotes = self.kind == TokenKind::Name && !self.text.starts_with(['"', '`']);
        if lacks_quotes { quote_identifier(&self.text).into() } else { (&self.text).into() }
    }

    /// Whether SQL would take the two for the same.
    pub fn equals(&self, other: &Self) -> bool {
        self.text == other.text
            || self.is_name()
                && other.is_name()
                && self.unquoted().eq_ignore_ascii_case(&other.unquoted())
    }

    /// A generated identifier.
    pub fn name(name: &str) -> Self {
        Self {
            kind: TokenKind::Name,
            text: quote_identifier(name),
            follows_space: true,
            origin: None,
        }
    }

    /// A generated identifier whose errors point at the start of `source`.
    pub fn identifier_at(column: &str, source: &SqlSource) -> Self {
        Self { origin: Some((Rc::new(source.clone()), 0)), ..Self::name(column) }
    }

    pub fn is_user_written(&self) -> bool {
        self.origin.is_some()
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        match &self.origin {
            Some((source, offset)) => source.error_at(*offset, message),
            None => Error::new(message),
        }
    }
}

/// Tokenizes internal SQL, in which a space separates every two tokens.
pub fn sql(words: &str) -> Vec<Token> {
    let token = |text: &str| {
        let kind = first_token(text).map_or(TokenKind::Symbol, |(kind, _)| kind);
        Token { kind, text: text.to_owned(), follows_space: true, origin: None }
    };
    words.split(' ').map(token).collect()
}

pub fn quote_identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', " "))
}

pub(super) fn unquoted(text: &str) -> String {
    match text.split_at_checked(1) {
        Some((quote @ ("\"" | "'" | "`"), rest)) => {
            rest[..rest.len() - 1].replace(&quote.repeat(2), quote)
        }
        _ => text.to_owned(),
    }
}

/// Tokens as the text that a parser reads.
pub struct SqlText {
    pub sql: String,
    /// The offset of each token's end.
    ends: Vec<usize>,
}

impl SqlText {
    pub fn of(tokens: &[Token]) -> Self {
        let (mut sql, mut ends) = (String::new(), Vec::new());
        let mut follows_user_token = true;
        for token in tokens {
            if token.follows_space || !follows_user_token {
                sql.push(' ');
            }
            sql += &token.for_sqlite();
            ends.push(sql.len());
            follows_user_token = token.is_user_written();
        }
        Self { sql, ends }
    }

    /// The index of the token at `offset`, or the number of tokens if that is past the end.
    pub fn token_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end <= offset)
    }
}

fn skip_whitespace_and_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.split_at_checked(2) {
            Some(("--", rest)) => rest.split_once('\n').unwrap_or_default().1,
            Some(("/*", rest)) => rest.split_once("*/").unwrap_or_default().1,
            _ => return text,
        };
    }
}

/// The kind and the length of the first token.
fn first_token(text: &str) -> Result<(TokenKind, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    let word_end = |from: usize| {
        let end = text[from..].find(|c| !unicode_ident::is_xid_continue(c));
        end.map_or(text.len(), |length| from + length)
    };
    // SQLite would take any non-ASCII symbol for a letter.
    let is_unsupported = |c: char| c == '$' || !c.is_ascii() && !unicode_ident::is_xid_continue(c);
    let advice = match first {
        '\'' | '"' | '`' => {
            let unclosed = |_| format!("this quote is never closed; add the other {first}");
            return split(text).map_err(unclosed);
        }
        _ if word_end(0) > 0
            || "(),.;+-*/%<>=".contains(first)
            || ["!=", "||"].iter().any(|sign| text.starts_with(sign)) =>
        {
            if first.is_ascii_digit() && text[word_end(0)..].starts_with("..") {
                return Err(messages::NO_RANGES.into());
            }
            let word =
                text.find(|c: char| c.is_whitespace() || is_unsupported(c)).unwrap_or(text.len());
            // `across` makes names such as `3_mean` and `0.5_mean`, which are no numbers.
            return Ok(split(&text[..word]).unwrap_or_else(|_| {
                let end = word_end(0);
                (
                    TokenKind::Name,
                    if text[end..].starts_with('.') { word_end(end + 1) } else { end },
                )
            }));
        }
        '∞' => "write inf",
        '&' => "write `and` to join conditions, or || to join text",
        '|' => "write `or` to join conditions",
        '!' | '~' => "write `not`, or <> for \"differs from\"",
        '^' => "write a power as pow(x, 2)",
        '[' | '{' => messages::FIX_FOR_BRACKETS,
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

/// The first token of `text`, which starts with one.
fn split(text: &str) -> Result<(TokenKind, usize), SyntaxError> {
    let (token, length) = Tokenizer::new().split(text.as_bytes())?;
    let kind = match token.map(|(_, kind)| kind) {
        Some(TokenType::TK_STRING) => TokenKind::Text,
        Some(TokenType::TK_INTEGER | TokenType::TK_FLOAT) => TokenKind::Number,
        Some(TokenType::TK_BLOB) => TokenKind::Blob,
        _ if text.starts_with(['"', '`']) => TokenKind::Name,
        _ if text.starts_with(unicode_ident::is_xid_continue) => TokenKind::Word,
        _ => TokenKind::Symbol,
    };
    Ok((kind, length))
}

fn check_brackets(tokens: &[Token]) -> Result<()> {
    let mut open = Vec::new();
    for token in tokens {
        if token.is("(") {
            open.push(token);
            if open.len() > MAX_OPEN_BRACKETS {
                return Err(token.error("too many brackets are open here; remove some"));
            }
        } else if token.is(")") && open.pop().is_none() {
            return Err(token.error("this bracket was never opened; remove it, or add the other"));
        }
    }
    open.pop().map_or(Ok(()), |it| Err(it.error("this bracket is never closed; add the other")))
}

/// Where a value must come, `limit` is the column and not the keyword.
fn with_keyword_names_quoted(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut expects_value = true;
    for index in 0..tokens.len() {
        let is_clause = tokens.get(index + 1).is_some_and(|next| next.is("by"))
            || index > 0 && tokens[index - 1].is("distinct") && tokens[index].is("from");
        let token = &mut tokens[index];
        if expects_value && token.is(KEYWORD_NAMES) && !is_clause {
            token.kind = TokenKind::Name;
        }
        expects_value = match token.kind {
            // Where a value must come, a star is one.
            TokenKind::Symbol if token.is("*") => !expects_value,
            TokenKind::Symbol => !token.is(")"),
            _ => token.is(BEFORE_A_VALUE),
        };
    }
    tokens
}

/// The indices of the tokens outside all brackets, including the opening brackets.
pub(super) fn top_level_indices(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&index| {
        let is_outside = depth == 0;
        depth += i32::from(tokens[index].is("(")) - i32::from(tokens[index].is(")"));
        is_outside
    })
}

/// Splits at the commas outside all brackets.
pub(super) fn split_list(tokens: &[Token]) -> Vec<&[Token]> {
    let ends =
        top_level_indices(tokens).filter(|&index| tokens[index].is(",")).chain([tokens.len()]);
    let mut start = 0;
    ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// The tokens as text, spaced as the user wrote them.
pub(super) fn text_of(tokens: &[Token]) -> String {
    let pieces =
        tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, &token.text]);
    pieces.collect::<String>().trim().to_owned()
}
