//! The expressions under `by`, `show` and `sort`, with the names and meanings of their columns.

use super::lints::IN_DOUBLE_QUOTES;
use super::parse::Statement;
use super::tokens::{SqlSource, Token, TokenKind, outermost, split_list, sql, text_of};
use super::tree::{Kind, Node};
use crate::error::{Error, Result};
use crate::query::column::{Column, in_words, label_of};
use crate::query::puzzles::{self, messages};
use crate::query::table::Table;
use crate::results::{Across, ColumnOrigin};
use crate::text::format::uncapitalize;

const ROWS: &str = "Rows: how many there are.";

#[derive(Clone)]
pub struct Term {
    /// `select (expression)`.
    statement: Statement,
    pub name: String,
    pub meaning: Option<String>,
    /// Whether `as` gave it its name.
    pub is_named: bool,
}

impl Term {
    /// An item may hold several terms, with commas between them. `*` stands for every column.
    pub fn list<'w>(
        items: impl IntoIterator<Item = &'w SqlSource>,
        from: &Table,
    ) -> Result<Vec<Self>> {
        let mut terms = Vec::new();
        for written in items {
            // So a column called `3` or `Last name` needs no quotes.
            if let Some(column) = from.column(written.text.trim()) {
                terms.push(Self::of_column(column, written)?);
                continue;
            }
            for piece in pieces(written)? {
                match (&piece[..], from.column(&text_of(&piece))) {
                    ([star], _) if star.is("*") => {
                        for column in from.visible_columns() {
                            terms.push(Self::of_column(column, written)?);
                        }
                    }
                    (_, Some(column)) => terms.push(Self::of_column(column, written)?),
                    _ => terms.push(Self::new(piece, from)?),
                }
            }
        }
        Ok(terms)
    }

    pub fn of_column(column: &Column, written: &SqlSource) -> Result<Self> {
        let statement = parse(&[Token::naming(&column.name, written)])?;
        let (name, meaning) = (column.name.clone(), column.meaning.clone());
        Ok(Self { statement, name, meaning, is_named: false })
    }

    /// The number of rows, even where a column is called `count(*)`.
    pub fn count() -> Self {
        let statement = parse(&sql("count ( * )")).expect("this is an expression");
        Self { statement, name: "count(*)".into(), meaning: Some(ROWS.into()), is_named: false }
    }

    fn new(mut tokens: Vec<Token>, from: &Table) -> Result<Self> {
        let keyword = outermost(&tokens).find(|&place| place > 0 && tokens[place].is("as"));
        let alias = match keyword.map(|place| tokens.split_off(place)).as_deref() {
            None => None,
            Some([_, name])
                if name.kind != TokenKind::Sign && !name.unquoted().trim().is_empty() =>
            {
                Some(name.unquoted().trim().to_owned())
            }
            Some(rest) => {
                return Err(rest[0].fail(messages::BAD_ALIAS));
            }
        };
        let statement = parse(&tokens)?;
        let is_named = alias.is_some();
        let mut term = Self { statement, name: text_of(&tokens), meaning: None, is_named };
        let column = term.column(from).map(|column| column.name.clone());
        term.meaning = term.meaning_of(term.node(), from);
        term.name = alias.or(column).unwrap_or(term.name);
        Ok(term)
    }

    /// Another expression, under the same name.
    pub fn with_tokens(&self, tokens: &[Token]) -> Result<Self> {
        Ok(Self { statement: parse(tokens)?, ..self.clone() })
    }

    fn node(&self) -> &Node {
        let brackets = &self.statement.root.children[0].children[0].children[0];
        match (&brackets.kind, &brackets.children[..]) {
            (Kind::Brackets, [inside]) => inside,
            _ => brackets,
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.statement.fail(self.node(), message)
    }

    pub fn one(written: &SqlSource, from: &Table) -> Result<Self> {
        let [term] = Self::list([written], from)?.try_into().map_err(|_| {
            written.error("this takes one expression; for several lines, use `series`")
        })?;
        Ok(term)
    }

    /// Its header in plain English. A name that `as` gave is the user's own word for it.
    pub fn words(&self) -> String {
        match &self.meaning {
            Some(meaning) if !self.is_named => label_of(&self.name, Some(meaning)).to_owned(),
            _ => in_words(&self.name),
        }
    }

    pub(in crate::query) fn origin(&self, across: Option<Across>) -> ColumnOrigin {
        ColumnOrigin { shown: self.name.clone(), words: self.words(), across }
    }

    pub fn is_aggregate(&self) -> bool {
        let select = self.statement.root.children[0].id();
        self.node().descendants().any(|node| node.is_aggregate_of(select))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.node().kind, Kind::Text | Kind::Number)
    }

    pub fn mentions(&self, column: &str) -> bool {
        self.node().mentions(column)
    }

    /// The column that it is, if it is just one.
    pub fn column<'t>(&self, from: &'t Table) -> Option<&'t Column> {
        column_of(self.node(), from)
    }

    /// The width, if it is `bin(x, width)`.
    pub fn bin_width(&self) -> Option<f64> {
        match (&self.node().kind, &self.node().children[..]) {
            (Kind::Call { name, .. }, [_, width @ Node { kind: Kind::Number, .. }])
                if name == "bin" =>
            {
                self.text_of(width).parse().ok()
            }
            _ => None,
        }
    }

    pub fn bracketed(&self) -> Vec<Token> {
        self.statement.tokens[1..].to_vec()
    }

    pub fn equals(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|term| &term.statement.tokens);
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b))
    }

    fn text_of(&self, node: &Node) -> String {
        text_of(self.statement.tokens_of(node))
    }
}

fn parse(expression: &[Token]) -> Result<Statement> {
    let mut statement = Statement::parse([&sql("select ("), expression, &sql(")")].concat())?;
    statement.resolve_alone();
    Ok(statement)
}

/// What to sort by. A term that is the name of one of the answer's columns becomes its number.
pub fn sort_terms(items: &[SqlSource], answer: &[Term], from: &Table) -> Result<Vec<Vec<Token>>> {
    let named = |text: &str, written: &SqlSource| {
        let (name, direction) = match text.trim().rsplit_once(' ') {
            Some((name, end)) if ["asc", "desc"].contains(&&*end.to_lowercase()) => {
                (name.trim(), end)
            }
            _ => (text.trim(), "asc"),
        };
        let place = answer.iter().position(|term| term.name.eq_ignore_ascii_case(name));
        let column = || Some(vec![Token::naming(&from.column(name)?.name, written)]);
        let name = place.map(|place| sql(&(place + 1).to_string())).or_else(column)?;
        Some([name, sql(direction)].concat())
    };
    let mut terms = Vec::new();
    for written in items {
        if let Some(term) = named(&written.text, written) {
            terms.push(term);
            continue;
        }
        for piece in pieces(written)? {
            let is_constant = matches!(piece[0].kind, TokenKind::Text | TokenKind::Number)
                && piece[1..].iter().all(|token| token.is("asc desc"));
            terms.push(match named(&text_of(&piece), written) {
                None if is_constant => {
                    return Err(
                        piece[0].fail(format!("this is the same in every row; {IN_DOUBLE_QUOTES}"))
                    );
                }
                named => named.unwrap_or(piece),
            });
        }
    }
    // An empty cell is no least value: a spreadsheet sorts it last.
    for term in terms.iter_mut().filter(|term| !term.iter().any(|token| token.is("nulls"))) {
        term.extend(sql("nulls last"));
    }
    Ok(terms)
}

/// The tokens between its commas.
fn pieces(written: &SqlSource) -> Result<Vec<Vec<Token>>> {
    let tokens = written.tokens()?;
    for place in outermost(&tokens).filter(|&place| place > 0 && tokens[place].is(",")) {
        if let Some([before, comma, after]) = tokens.get(place - 1..place + 2)
            && [before, after].iter().all(|token| token.kind == TokenKind::Number)
            && !after.follows_space
        {
            return Err(comma.fail("a number has no comma here; write 1000, or 0.5"));
        }
    }
    let pieces = split_list(&tokens);
    if pieces.iter().any(|piece| piece.is_empty()) {
        return Err(written.error("an expression is missing; give one, or remove the key or comma"));
    }
    Ok(pieces.into_iter().map(<[Token]>::to_vec).collect())
}

fn column_of<'t>(node: &Node, from: &'t Table) -> Option<&'t Column> {
    if let Kind::Column { source: None, name, .. } = &node.kind { from.column(name) } else { None }
}

impl Term {
    /// Plain English for a column, or for a function of one.
    fn meaning_of(&self, node: &Node, from: &Table) -> Option<String> {
        if let Some(column) = column_of(node, from) {
            return column.meaning.clone();
        }
        let Kind::Call { name: function, is_distinct: false, .. } = &node.kind else { return None };
        let arguments = node.operands();
        if arguments.len() < node.children.len() {
            return None;
        }
        if function == "count" && arguments.is_empty() {
            return Some(ROWS.into());
        }
        let second = arguments.get(1).map(|argument| self.text_of(argument));
        let label_of_argument = |index: usize| {
            let argument = arguments.get(index)?;
            let meaning = self.meaning_of(argument, from);
            let label = meaning.map(|meaning| label_of("", Some(&meaning)).to_owned());
            label.or_else(|| Some(in_words(&column_of(argument, from)?.name)))
        };
        let label = &*label_of_argument(0)?;
        // Two columns that `across` made differ only in its value.
        let pair = |between: &str| {
            let side = |place: usize| match column_of(arguments.get(place)?, from)
                .and_then(Column::across)
            {
                Some(value) => Some(value.to_owned()),
                None => label_of_argument(place).map(|label| uncapitalize(&label)),
            };
            Some(format!("{} {between} {}", side(0)?, side(1)?))
        };
        let of = uncapitalize(label);
        let label = match (&**function, second) {
            ("bin" | "round" | "floor" | "ceil", _) => label.to_owned(),
            ("mean" | "avg", None) => format!("Mean {of}"),
            ("mean", Some(_)) => format!("Weighted mean {of}"),
            ("median", None) => format!("Median {of}"),
            ("median", Some(_)) => format!("Weighted median {of}"),
            ("geomean", None) => format!("Geometric mean of {of}"),
            ("stdev", None) => format!("Standard deviation of {of}"),
            ("stdev", Some(_)) => format!("Weighted standard deviation of {of}"),
            ("margin", None) => format!("Margin of error of mean {of}"),
            ("percentile", Some(share)) if arguments.len() > 2 => {
                format!("Weighted percentile {share} of {of}")
            }
            ("percentile", Some(share)) => format!("Percentile {share} of {of}"),
            ("correl", Some(_)) => format!("Correlation of {}", pair("and")?),
            ("slope", Some(_)) => format!("Slope of {}", pair("against")?),
            ("intercept", Some(_)) => format!("Intercept of {}", pair("against")?),
            ("rsq", Some(_)) => format!("R² of {}", pair("against")?),
            ("min", None) => format!("Minimum {of}"),
            ("max", None) => format!("Maximum {of}"),
            ("sum", None) => format!("Total {of}"),
            (_, second) => puzzles::label_of_call(function, label, second.as_deref())?,
        };
        Some(label + ".")
    }
}
