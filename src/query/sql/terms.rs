//! The expressions under `by`, `show` and `sort`, with the names and meanings of their columns.

use super::lints::QUOTING_HINT;
use super::parse::Statement;
use super::tokens::{SqlSource, Token, TokenKind, split_list, sql, text_of, top_level_indices};
use super::tree::{Node, NodeKind};
use crate::error::{Error, Result};
use crate::query::column::{Column, column_label, humanize_name};
use crate::query::puzzles::{self, messages};
use crate::query::table::Table;
use crate::results::{Across, ColumnOrigin};
use crate::text::format::uncapitalize;

const ROW_COUNT_MEANING: &str = "Rows: how many there are.";

/// A parsed expression that becomes one column of an answer.
#[derive(Clone)]
pub struct Term {
    /// `select (expression)`.
    statement: Statement,
    pub name: String,
    pub meaning: Option<String>,
    /// Whether `as` gave it its name.
    pub has_alias: bool,
}

impl Term {
    /// An item may hold several terms, with commas between them. `*` stands for every column.
    pub fn parse_list<'w>(
        items: impl IntoIterator<Item = &'w SqlSource>,
        from: &Table,
    ) -> Result<Vec<Self>> {
        let mut terms = Vec::new();
        for source in items {
            // So that a column called `3` or `Last name` needs no quotes.
            if let Some(column) = from.column(source.text.trim()) {
                terms.push(Self::from_column(column, source)?);
                continue;
            }
            for item in split_items(source)? {
                match (&item[..], from.column(&text_of(&item))) {
                    ([star], _) if star.is("*") => {
                        for column in from.visible_columns() {
                            terms.push(Self::from_column(column, source)?);
                        }
                    }
                    (_, Some(column)) => terms.push(Self::from_column(column, source)?),
                    _ => terms.push(Self::new(item, from)?),
                }
            }
        }
        Ok(terms)
    }

    pub fn from_column(column: &Column, source: &SqlSource) -> Result<Self> {
        let statement = parse(&[Token::identifier_at(&column.name, source)])?;
        let (name, meaning) = (column.name.clone(), column.meaning.clone());
        Ok(Self { statement, name, meaning, has_alias: false })
    }

    /// The number of rows, even where a column is called `count(*)`.
    pub fn count() -> Self {
        let statement = parse(&sql("count ( * )")).expect("this is an expression");
        Self {
            statement,
            name: "count(*)".into(),
            meaning: Some(ROW_COUNT_MEANING.into()),
            has_alias: false,
        }
    }

    fn new(mut tokens: Vec<Token>, from: &Table) -> Result<Self> {
        let keyword = top_level_indices(&tokens).find(|&index| index > 0 && tokens[index].is("as"));
        let alias = match keyword.map(|index| tokens.split_off(index)).as_deref() {
            None => None,
            Some([_, name])
                if name.kind != TokenKind::Symbol && !name.unquoted().trim().is_empty() =>
            {
                Some(name.unquoted().trim().to_owned())
            }
            Some(rest) => {
                return Err(rest[0].error(messages::BAD_ALIAS));
            }
        };
        let statement = parse(&tokens)?;
        let is_named = alias.is_some();
        let mut term =
            Self { statement, name: text_of(&tokens), meaning: None, has_alias: is_named };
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
            (NodeKind::Brackets, [inside]) => inside,
            _ => brackets,
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.statement.error(self.node(), message)
    }

    pub fn parse_one(source: &SqlSource, from: &Table) -> Result<Self> {
        let [term] = Self::parse_list([source], from)?.try_into().map_err(|_| {
            source.error("this takes one expression; for several lines, use `series`")
        })?;
        Ok(term)
    }

    /// Its header in plain English. An alias takes precedence over the meaning.
    pub fn header(&self) -> String {
        match &self.meaning {
            Some(meaning) if !self.has_alias => column_label(&self.name, Some(meaning)).to_owned(),
            _ => humanize_name(&self.name),
        }
    }

    pub(in crate::query) fn origin(&self, across: Option<Across>) -> ColumnOrigin {
        ColumnOrigin { shown: self.name.clone(), words: self.header(), across }
    }

    pub fn is_aggregate(&self) -> bool {
        let select = self.statement.root.children[0].id();
        self.node().descendants().any(|node| node.is_aggregate_of(select))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.node().kind, NodeKind::Text | NodeKind::Number)
    }

    pub fn mentions(&self, column: &str) -> bool {
        self.node().mentions(column)
    }

    /// The column, if the expression is nothing but one.
    pub fn column<'t>(&self, from: &'t Table) -> Option<&'t Column> {
        column_of(self.node(), from)
    }

    /// The width, if it is `bin(x, width)`.
    pub fn bin_width(&self) -> Option<f64> {
        match (&self.node().kind, &self.node().children[..]) {
            (NodeKind::Call { name, .. }, [_, width @ Node { kind: NodeKind::Number, .. }])
                if name == "bin" =>
            {
                self.text_of(width).parse().ok()
            }
            _ => None,
        }
    }

    pub fn parenthesized_tokens(&self) -> Vec<Token> {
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
    statement.resolve_without_tables();
    Ok(statement)
}

/// The keys of `ORDER BY`. The name of one of the answer's columns becomes its position.
pub fn sort_terms(items: &[SqlSource], answer: &[Term], from: &Table) -> Result<Vec<Vec<Token>>> {
    let named = |text: &str, source: &SqlSource| {
        let (name, direction) = match text.trim().rsplit_once(' ') {
            Some((name, end)) if ["asc", "desc"].contains(&&*end.to_lowercase()) => {
                (name.trim(), end)
            }
            _ => (text.trim(), "asc"),
        };
        let index = answer.iter().position(|term| term.name.eq_ignore_ascii_case(name));
        let column = || Some(vec![Token::identifier_at(&from.column(name)?.name, source)]);
        let name = index.map(|index| sql(&(index + 1).to_string())).or_else(column)?;
        Some([name, sql(direction)].concat())
    };
    let mut terms = Vec::new();
    for source in items {
        if let Some(term) = named(&source.text, source) {
            terms.push(term);
            continue;
        }
        for item in split_items(source)? {
            let is_constant = matches!(item[0].kind, TokenKind::Text | TokenKind::Number)
                && item[1..].iter().all(|token| token.is("asc desc"));
            terms.push(match named(&text_of(&item), source) {
                None if is_constant => {
                    return Err(
                        item[0].error(format!("this is the same in every row; {QUOTING_HINT}"))
                    );
                }
                named => named.unwrap_or(item),
            });
        }
    }
    // A spreadsheet sorts empty cells last, where SQLite would put them first.
    for term in terms.iter_mut().filter(|term| !term.iter().any(|token| token.is("nulls"))) {
        term.extend(sql("nulls last"));
    }
    Ok(terms)
}

/// Splits a list of expressions at its top-level commas.
fn split_items(source: &SqlSource) -> Result<Vec<Vec<Token>>> {
    let tokens = source.tokens()?;
    for index in top_level_indices(&tokens).filter(|&index| index > 0 && tokens[index].is(",")) {
        if let Some([before, comma, after]) = tokens.get(index - 1..index + 2)
            && [before, after].iter().all(|token| token.kind == TokenKind::Number)
            && !after.follows_space
        {
            return Err(comma.error("a number has no comma here; write 1000, or 0.5"));
        }
    }
    let split_items = split_list(&tokens);
    if split_items.iter().any(|item| item.is_empty()) {
        return Err(source.error("an expression is missing; give one, or remove the key or comma"));
    }
    Ok(split_items.into_iter().map(<[Token]>::to_vec).collect())
}

fn column_of<'t>(node: &Node, from: &'t Table) -> Option<&'t Column> {
    if let NodeKind::Column { source: None, name, .. } = &node.kind {
        from.column(name)
    } else {
        None
    }
}

impl Term {
    /// Plain English for a column, or for a function of one.
    fn meaning_of(&self, node: &Node, from: &Table) -> Option<String> {
        if let Some(column) = column_of(node, from) {
            return column.meaning.clone();
        }
        let NodeKind::Call { name: function, is_distinct: false, .. } = &node.kind else {
            return None;
        };
        let arguments = node.operands();
        if arguments.len() < node.children.len() {
            return None;
        }
        if function == "count" && arguments.is_empty() {
            return Some(ROW_COUNT_MEANING.into());
        }
        let second = arguments.get(1).map(|argument| self.text_of(argument));
        let label_of_argument = |index: usize| {
            let argument = arguments.get(index)?;
            let meaning = self.meaning_of(argument, from);
            let label = meaning.map(|meaning| column_label("", Some(&meaning)).to_owned());
            label.or_else(|| Some(humanize_name(&column_of(argument, from)?.name)))
        };
        let label = &*label_of_argument(0)?;
        // Two columns that `across` made differ only in its value.
        let pair = |between: &str| {
            let side = |index: usize| match column_of(arguments.get(index)?, from)
                .and_then(Column::across_value)
            {
                Some(value) => Some(value.to_owned()),
                None => label_of_argument(index).map(|label| uncapitalize(&label)),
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
            ("percentile", Some(percent)) if arguments.len() > 2 => {
                format!("Weighted percentile {percent} of {of}")
            }
            ("percentile", Some(percent)) => format!("Percentile {percent} of {of}"),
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
