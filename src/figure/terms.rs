//! A figure's SQL expressions, each with its role in the chart.

use std::collections::BTreeMap;

use super::Expressions;
use super::keys::Figure;
use crate::error::Result;
use crate::query::{SqlSource, Table, TableWriter, Term, without_unit};
use crate::results::CellType;
use crate::text::format::{capitalize, uncapitalize};
use crate::text::named::{Named, named_enum};

/// Follows the name of a series or panel whose value is where a bin starts.
pub const BIN_START: &str = " from";

named_enum! {
    /// The columns of the points that follow those of the panels and the series.
    pub enum Role {
        X = "x",
        Y = "y",
        Low = "low",
        High = "high",
        Colour = "colour",
        Q1 = "q1",
        Q3 = "q3",
        Text = "text",
        Hollow = "hollow",
        Beneath = "beneath",
        Sort = "sort_by",
        Name = "point_name",
    }
}

pub struct Terms<'a> {
    pub figure: &'a Figure,
    pub from: &'a Table,
    pub roles: BTreeMap<Role, Term>,
    pub weight: Option<Term>,
}

impl<'a> Terms<'a> {
    /// Parses the figure's expressions, with one of its `y` expressions.
    pub fn new(figure: &'a Figure, from: &'a Table, y: Option<Term>) -> Result<Self> {
        let parse = |source: Option<&SqlSource>| match source {
            Some(source) if !source.text.is_empty() => Term::parse_one(source, from).map(Some),
            _ => Ok(None),
        };
        let (low, high) = match &Term::parse_list(Expressions::all(&figure.band), from)?[..] {
            [] => (None, None),
            [low, high] => (Some(low.clone()), Some(high.clone())),
            _ => {
                let example = "[\"min(x)\", \"max(x)\"]";
                let cause = format!("`band` takes a low and a high expression, such as {example}");
                return Err(figure.error(cause));
            }
        };
        let sort = figure.sort_key().filter(|key| key.role == Role::Sort);
        let given = [
            (Role::X, parse(figure.x.as_ref())?),
            (Role::Y, y),
            (Role::Low, low),
            (Role::High, high),
            (Role::Colour, parse(figure.colour.as_ref())?),
            (Role::Text, parse(figure.text.as_ref())?),
            (Role::Hollow, parse(figure.hollow.as_ref())?),
            (Role::Beneath, parse(figure.beneath.as_ref())?),
            (Role::Sort, parse(sort.as_ref().map(|key| &key.expression))?),
        ];
        let roles = given.into_iter().filter_map(|(role, term)| Some((role, term?))).collect();
        let terms = Self { figure, from, roles, weight: parse(figure.weight.as_ref())? };
        terms.required(Role::X)?;
        Ok(terms)
    }

    pub fn required(&self, role: Role) -> Result<Term> {
        let example = if role == Role::X { "dice_count" } else { "difficulty_pct" };
        self.roles.get(&role).cloned().ok_or_else(|| {
            self.figure.error(format!("it needs `{role}`, such as {role} = \"{example}\""))
        })
    }

    /// For a mark that aggregates the rows itself.
    pub fn reject_aggregates(&self) -> Result<()> {
        let axes = [Role::X, Role::Y].into_iter().filter_map(|role| self.roles.get(&role));
        if axes.chain(&self.weight).any(Term::is_aggregate) {
            return Err(self.figure.error(
                "this `mark` sums up the rows itself; give plain columns, with no mean(…), or sum \
                 up in a [table] first",
            ));
        }
        Ok(())
    }

    /// Expands an SQL template in which `it` stands for `term`, and `times` for the weight. The
    /// result keeps the term's name.
    pub fn formula(&self, formula: &str, term: &Term) -> Result<Term> {
        let mut tokens = Vec::new();
        for token in SqlSource::from(formula).tokens()? {
            tokens.extend(match &self.weight {
                _ if token.is("it") => term.parenthesized_tokens(),
                Some(weight) if token.is("times") => weight.parenthesized_tokens(),
                _ => vec![token],
            });
        }
        term.with_tokens(&tokens)
    }

    /// The number of rows, weighted if there is a weight.
    pub fn count(&self) -> Result<Term> {
        self.weight.as_ref().map_or(Ok(Term::count()), |weight| self.formula("sum(it)", weight))
    }

    /// An expression's label on an axis or in the legend.
    pub fn label(&self, term: &Term, weights_differ: bool) -> String {
        match self.figure.label_for(&term.name) {
            Some(label) => label.to_owned(),
            None if term.has_alias => term.name.clone(),
            None => self.from.label_of_term(term, weights_differ),
        }
    }
}

/// The parsed `sort` key.
pub struct SortKey {
    /// The column to sort by.
    pub role: Role,
    expression: SqlSource,
    pub is_descending: bool,
}

impl Figure {
    pub(super) fn sort_key(&self) -> Option<SortKey> {
        let sort = self.sort.as_ref().filter(|sort| !sort.text.is_empty())?;
        let (text, is_descending) = match sort.text.trim().rsplit_once(' ') {
            Some((text, end)) if end.eq_ignore_ascii_case("desc") => (text.trim(), true),
            Some((text, end)) if end.eq_ignore_ascii_case("asc") => (text.trim(), false),
            _ => (sort.text.trim(), false),
        };
        let role = match text {
            "x" => Role::X,
            "y" => Role::Y,
            "colour" => Role::Colour,
            _ => Role::Sort,
        };
        Some(SortKey {
            role,
            expression: SqlSource { text: text.into(), ..sort.clone() },
            is_descending,
        })
    }
}

/// The number of columns that the panels and the series have together. `x` and `y` come next.
pub fn key_count(points: &Table) -> usize {
    points.columns.iter().position(|column| column.name == Role::X.name()).unwrap_or_default()
}

pub fn is_text(points: &Table, role: Role) -> bool {
    points.column(role.name()).is_some_and(|column| column.cell_type == CellType::Text)
}

/// A table with the columns of `model`, and the rows that `fill` adds.
pub fn table_like(
    model: &Table,
    fill: impl FnOnce(&mut TableWriter) -> Result<()>,
) -> Result<Table> {
    let mut rows =
        TableWriter::new(model.columns.iter().map(|it| (it.name.clone(), it.meaning.clone())));
    fill(&mut rows)?;
    let mut table = rows.finish()?;
    (table.name, table.key_columns) = (model.name.clone(), model.key_columns);
    table.warnings.clone_from(&model.warnings);
    Ok(table)
}

/// "Share of the sets (%)" for "Sets".
pub fn share_label(label: &str) -> String {
    format!("Share of the {} (%)", uncapitalize(without_unit(label)))
}

/// "Mean nodes" for "Mean nodes expanded" and "Mean nodes stored".
pub fn common_words(labels: &[String]) -> String {
    let is_in =
        |word: &str, label: &String| label.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let words = labels[0].split(' ').filter(|word| labels.iter().all(|label| is_in(word, label)));
    capitalize(&words.collect::<Vec<_>>().join(" "))
}
