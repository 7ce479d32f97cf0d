//! SQL that is valid, but does not mean what a spreadsheet's user would take it to.

use std::collections::BTreeSet;

use sqlite3_parser::ast::{Operator, UnaryOperator};

use super::functions::is_aggregate;
use super::grouping::Grouping;
use super::parse::Statement;
use super::tokens::text_of;
use super::tree::{Clause, Kind, Node};
use crate::error::Result;
use crate::query::column::Column;
use crate::query::puzzles::{self, SOLVED_BY_ALL};
use crate::query::table::Table;
use crate::results::CellType;
use crate::results::format::values_of_column;
use crate::text::format::join_list;
use crate::text::parse::format_choices;

pub const IN_DOUBLE_QUOTES: &str = "a column's name goes in double quotes, or in none";

/// Returns warnings, or fails where there can be no doubt.
pub fn lint(statement: &Statement, tables: &[&Table]) -> Result<Vec<String>> {
    let linter = Linter { statement, tables };
    statement.root.descendants().try_for_each(|node| linter.check(node))?;
    let counts = statement.root.descendants().filter_map(|node| linter.counted_condition(node));
    Ok(counts.chain(linter.solved_only()).collect())
}

struct Linter<'a> {
    statement: &'a Statement,
    tables: &'a [&'a Table],
}

fn is_comparison(node: &Node) -> bool {
    match node.kind {
        Kind::Binary(Operator::Equals | Operator::NotEquals) => true,
        Kind::Binary(_) => node.is_ordering(),
        _ => false,
    }
}

/// The numbers and texts of a constant.
fn literals(node: &Node) -> Vec<&Node> {
    let nodes = node.is_constant().then(|| node.descendants()).into_iter().flatten();
    nodes.filter(|node| node.children.is_empty()).collect()
}

impl Linter<'_> {
    fn fail<T>(&self, node: &Node, message: impl std::fmt::Display) -> Result<T> {
        Err(self.statement.fail(node, message))
    }

    fn value_of(&self, literal: &Node) -> String {
        self.statement.tokens[literal.span.start].unquoted()
    }

    fn names_a_column(&self, literal: &Node) -> bool {
        let name = self.value_of(literal);
        self.tables.iter().any(|table| table.column(&name).is_some())
    }

    fn check(&self, node: &Node) -> Result<()> {
        (0..node.children.len()).try_for_each(|index| self.check_operand(node, index))?;
        let Some((first, rest)) = node.children.split_first() else { return Ok(()) };
        let others: Vec<&Node> = match node.kind {
            Kind::Select { .. } => return self.check_stars(node),
            Kind::Binary(Operator::Is | Operator::IsNot) | Kind::Between | Kind::In => {
                rest.iter().collect()
            }
            Kind::Case { has_base: true } => rest.chunks_exact(2).map(|pair| &pair[0]).collect(),
            _ if is_comparison(node) => {
                self.check_sides(first, &rest[0])?;
                vec![&rest[0]]
            }
            _ => return Ok(()),
        };
        others.into_iter().try_for_each(|other| {
            self.check_compared(first.bare(), other.bare())?;
            self.check_compared(other.bare(), first.bare())
        })
    }

    fn check_stars(&self, select: &Node) -> Result<()> {
        match select.children.iter().find(|child| matches!(child.kind, Kind::Star { .. })) {
            Some(star) if Grouping::of(self.statement, select).is_some() => {
                self.fail(star, "a group has many rows, so name the columns in place of *")
            }
            _ => Ok(()),
        }
    }

    fn check_sides(&self, left: &Node, right: &Node) -> Result<()> {
        // SQL reads `1 < x < 5` as `(1 < x) < 5`, which is always true.
        let earlier = if is_comparison(left) {
            Some(left)
        } else {
            is_comparison(right).then(|| &right.children[0])
        };
        if let Some(earlier) = earlier {
            return Err(self.statement.tokens[earlier.span.end]
                .fail("two comparisons need `and` or `or` between them, as in 1 < x and x < 5"));
        }
        match [left, right].map(Node::bare).into_iter().find(|it| matches!(it.kind, Kind::Null)) {
            Some(null) => {
                self.fail(null, "nothing equals an empty cell; write `is null`, or `is not null`")
            }
            None => Ok(()),
        }
    }

    /// A constant where something that differs from row to row was meant.
    fn check_operand(&self, parent: &Node, index: usize) -> Result<()> {
        let operand = &parent.children[index];
        let literals = literals(operand);
        let Some(&first) = literals.first() else { return Ok(()) };
        if parent.is_arithmetic() && matches!(operand.bare().kind, Kind::Text) {
            let cause = format!("this is text, and the same in every row; {IN_DOUBLE_QUOTES}");
            return self.fail(first, cause);
        }
        let (mut is_key, mut is_summed_up) = (false, false);
        match &parent.kind {
            Kind::Binary(Operator::Or) => {
                let cause =
                    "each side of `or` needs a comparison of its own; write it like x in (2, 3)";
                return self.fail(first, cause);
            }
            Kind::Clause(Clause::GroupBy | Clause::OrderBy | Clause::PartitionBy) => is_key = true,
            Kind::Call { name, .. } if index == 0 => {
                is_summed_up = is_aggregate(name, parent.operands().len());
                if name == "count" && matches!(first.kind, Kind::Number) {
                    return Ok(());
                }
            }
            Kind::Binary(Operator::Concat) => return Ok(()),
            _ if parent.is_arithmetic() => return Ok(()),
            _ => {}
        }
        let is_reckoned = literals.len() > 1 && !matches!(operand.kind, Kind::Brackets);
        let names_columns = || literals.iter().all(|literal| self.names_a_column(literal));
        match first.kind {
            Kind::Text if is_key || is_summed_up && names_columns() => {
                self.fail(first, format!("this is text, not the column; {IN_DOUBLE_QUOTES}"))
            }
            // `across` makes columns such as `5` and `6`.
            Kind::Number if (is_summed_up || is_reckoned) && names_columns() => {
                let number = self.value_of(first);
                self.fail(first, format!(
                    "this is a number; for the column write \"{number}\", and for the number {number}.0"
                ))
            }
            _ => Ok(()),
        }
    }

    /// A constant that the other side of its comparison can never be.
    fn check_compared(&self, constant: &Node, other: &Node) -> Result<()> {
        let Some(&last) = literals(constant).last() else { return Ok(()) };
        let is_text = matches!(constant.kind, Kind::Text);
        let may_be_text = |node: &Node| match node.kind {
            Kind::Column { .. } | Kind::Reference { .. } => {
                node.class.column().is_none() || node.class.is_text_column()
            }
            Kind::Text | Kind::Case { .. } | Kind::Cast | Kind::Collate | Kind::Query => true,
            _ => false,
        };
        let is_text_expected = !other.is_constant() && other.descendants().any(may_be_text);
        if is_text && !is_text_expected && self.names_a_column(last) {
            return self.fail(last, format!("this is text, not the column; {IN_DOUBLE_QUOTES}"));
        }
        let text = self.value_of(last);
        if is_text && other.class.is_numeric() && ["inf", "∞"].contains(&&*text.to_lowercase()) {
            return self.fail(last, "this is text; for infinity, write inf without quotes");
        }
        let Some(column @ Column { name, cell_type, meaning: Some(_), .. }) = other.class.column()
        else {
            return Ok(());
        };
        if let Some(message) = puzzles::literal_mismatch(column, is_text.then_some(&text)) {
            return self.fail(last, message);
        }
        let is_stored = self.tables.iter().all(|table| table.kind.is_some());
        if !is_text || !is_stored {
            return Ok(());
        }
        if *cell_type != CellType::Text && text.trim().parse::<f64>().is_err() {
            let message = format!(
                "`{name}` holds numbers; write a range like {name} between 2 and 4, and an empty \
                 cell like {name} is null"
            );
            return self.fail(last, message);
        }
        let known = values_of_column(name);
        if !known.is_empty() && !known.contains(&&*text) {
            let choices = format_choices(&text, &known);
            return self.fail(last, format!("`{name}` is never this; {choices}"));
        }
        Ok(())
    }

    fn counted_condition(&self, node: &Node) -> Option<String> {
        let Kind::Call { name, is_distinct: false, .. } = &node.kind else { return None };
        let inside = node.operands().first().filter(|_| name == "count")?.bare();
        let is_condition = is_comparison(inside)
            || matches!(
                inside.kind,
                Kind::Binary(Operator::Is | Operator::IsNot | Operator::And | Operator::Or)
                    | Kind::Unary(UnaryOperator::Not)
                    | Kind::Between
                    | Kind::In
                    | Kind::Predicate
            );
        is_condition.then(|| {
            let text = text_of(self.statement.tokens_of(inside));
            format!(
                "count({text}) counts the rows for which this is false too; write sum({text}) for \
                 those for which it is true"
            )
        })
    }

    /// A figure over the solved starts, where the strategies solved different ones.
    fn solved_only(&self) -> Option<String> {
        let root = &self.statement.root;
        let columns = root.descendants().filter_map(|node| node.class.column());
        let names: BTreeSet<_> =
            columns.filter(|it| it.favours_giving_up).map(|it| format!("`{}`", it.name)).collect();
        (!names.is_empty() && !root.mentions(SOLVED_BY_ALL.0))
            .then(|| puzzles::bias_warning(&join_list(names)))
    }
}
