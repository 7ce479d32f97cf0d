//! From tokens to a statement, by SQLite's own grammar.

use sqlite3_parser::ast::{Cmd, Stmt};
use sqlite3_parser::lexer::sql::{Error as SyntaxError, Parser, ParserError};
use sqlite3_parser::{Bump, FallibleIterator};

use super::errors::{READ_ONLY_MESSAGE, unexpected_token};
use super::tokens::{SqlSource, SqlText, Token, split_list, sql, top_level_indices};
use super::tree::{Clause, Node, NodeKind};
use super::tree_builder::build_tree;
use crate::error::{Error, Result};
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

const MAX_TOKENS: usize = 10_000;

/// One `SELECT`.
#[derive(Clone)]
pub struct Statement {
    pub tokens: Vec<Token>,
    pub(super) root: Node,
}

impl Statement {
    pub fn parse(mut tokens: Vec<Token>) -> Result<Self> {
        while tokens.pop_if(|last| last.is(";")).is_some() {}
        let Some(first) = tokens.first() else {
            return Err(Error::new("the query is empty; write one SELECT"));
        };
        let no_select = || {
            first.error(format!("{READ_ONLY_MESSAGE}, such as select * from \"pendant/summary\""))
        };
        if !first.is("select with values") {
            return Err(no_select());
        }
        if tokens.len() > MAX_TOKENS {
            return Err(Error::new(format!(
                "the query has more than {} words and signs; shorten it",
                with_thousands_separators(MAX_TOKENS)
            )));
        }
        let (text, arena) = (SqlText::of(&tokens), Bump::new());
        let parsed = Parser::new(&arena, text.sql.as_bytes()).next();
        let parsed = parsed.map_err(|error| syntax_error(error, &text, &tokens))?;
        if let Some(end) = tokens.iter().find(|token| token.is(";")) {
            return Err(
                end.error(format!("this starts a second statement, and {READ_ONLY_MESSAGE}"))
            );
        }
        let Some(Cmd::Stmt(Stmt::Select(query))) = parsed else { return Err(no_select()) };
        let root = build_tree(query, &tokens)?;
        Ok(Self { tokens, root })
    }

    /// Parses each expression of a config key, without its alias or sort direction. Skips those
    /// that do not parse.
    pub fn parse_expressions(source: &SqlSource) -> Vec<Self> {
        let tokens = source.tokens().unwrap_or_default();
        let parse = |item: &[Token]| {
            let is_ending = |&index: &usize| index > 0 && item[index].is("as asc desc nulls");
            let end = top_level_indices(item).find(is_ending).unwrap_or(item.len());
            Self::parse([&sql("select ("), &item[..end], &sql(")")].concat()).ok()
        };
        split_list(&tokens).into_iter().filter_map(parse).collect()
    }

    pub(super) fn tokens_of(&self, node: &Node) -> &[Token] {
        &self.tokens[node.span.clone()]
    }

    /// An error that points at the start of `node`.
    pub(super) fn error(&self, node: &Node, message: impl std::fmt::Display) -> Error {
        let tokens = self.tokens_of(node);
        tokens.iter().find(|token| token.is_user_written()).unwrap_or(&tokens[0]).error(message)
    }

    pub fn mentions_infinity(&self) -> bool {
        self.root.descendants().any(|node| matches!(node.kind, NodeKind::Infinity))
    }

    pub fn has_join(&self) -> bool {
        self.root.descendants().any(|node| node.items(Clause::From).len() > 1)
    }

    /// Whether `as` gives something this name.
    pub fn has_alias(&self, name: &str) -> bool {
        let mut nodes = self.root.descendants();
        nodes.any(
            |node| matches!(&node.kind, NodeKind::Result { alias: Some(alias) } if alias == name),
        )
    }
}

fn syntax_error(error: SyntaxError, text: &SqlText, tokens: &[Token]) -> Error {
    let SyntaxError::ParserError(cause, Some(position)) = &error else {
        return unexpected_token(tokens.len(), tokens);
    };
    let lines_before = text.sql.split_inclusive('\n').take(position.line - 1);
    let index = text.token_at(lines_before.map(str::len).sum::<usize>() + position.column - 1);
    match cause {
        ParserError::Custom(cause) => tokens[index.min(tokens.len() - 1)]
            .error(format!("SQLite cannot run this: {}; correct the query", excerpt(cause))),
        ParserError::SyntaxError(_) | ParserError::UnexpectedEof => unexpected_token(index, tokens),
    }
}
