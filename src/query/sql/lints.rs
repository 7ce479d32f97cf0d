//! SQL that is valid, but does not mean what a spreadsheet's user would take it to.

use std::collections::BTreeSet;

use sqlite3_parser::ast::{Operator, UnaryOperator};

use super::functions::is_aggregate;
use super::grouping::Grouping;
use super::parse::Statement;
use super::tokens::text_of;
use super::tree::{Clause, Node, NodeKind};
use crate::error::Result;
use crate::query::column::Column;
use crate::query::puzzles::{self, SOLVED_BY_ALL};
use crate::query::table::Table;
use crate::results::CellType;
use crate::results::format::values_of_column;
use crate::text::format::join_list;
use crate::text::parse::format_choices;

pub const QUOTING_HINT: &str = "a column's name goes in double quotes, or in none";

/// Returns warnings, or fails on what is certainly a mistake.
pub fn lint(statement: &Statement, tables: &[&Table]) -> Result<Vec<String>> {
    let linter = Linter { statement, tables };
    statement.root.descendants().try_for_each(|node| linter.check(node))?;
    let counts = statement.root.descendants().filter_map(|node| linter.count_of_condition(node));
    Ok(counts.chain(linter.survivorship_bias()).collect())
}

struct Linter<'a> {
    statement: &'a Statement,
    tables: &'a [&'a Table],
}

fn is_comparison(node: &Node) -> bool {
    match node.kind {
        NodeKind::Binary(Operator::Equals | Operator::NotEquals) => true,
        NodeKind::Binary(_) => node.is_ordering(),
        _ => false,
    }
}

/// The literals in a constant expression.
fn literals(node: &Node) -> Vec<&Node> {
    let nodes = node.is_constant().then(|| node.descendants()).into_iter().flatten();
    nodes.filter(|node| node.children.is_empty()).collect()
}

impl Linter<'_> {
    fn fail<T>(&self, node: &Node, message: impl std::fmt::Display) -> Result<T> {
        Err(self.statement.error(node, message))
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
            NodeKind::Select { .. } => return self.check_stars(node),
            NodeKind::Binary(Operator::Is | Operator::IsNot) | NodeKind::Between | NodeKind::In => {
                rest.iter().collect()
            }
            NodeKind::Case { has_base: true } => {
                rest.chunks_exact(2).map(|pair| &pair[0]).collect()
            }
            _ if is_comparison(node) => {
                self.check_sides(first, &rest[0])?;
                vec![&rest[0]]
            }
            _ => return Ok(()),
        };
        others.into_iter().try_for_each(|other| {
            self.check_compared(first.without_brackets(), other.without_brackets())?;
            self.check_compared(other.without_brackets(), first.without_brackets())
        })
    }

    fn check_stars(&self, select: &Node) -> Result<()> {
        match select.children.iter().find(|child| matches!(child.kind, NodeKind::Star { .. })) {
            Some(star) if Grouping::of(self.statement, select).is_some() => {
                self.fail(star, "a group has many rows, so name the columns in place of *")
            }
            _ => Ok(()),
        }
    }

    fn check_sides(&self, left: &Node, right: &Node) -> Result<()> {
        // SQL reads `1 < x < 5` as `(1 < x) < 5`, which is always true.
        let first_operand = if is_comparison(left) {
            Some(left)
        } else {
            is_comparison(right).then(|| &right.children[0])
        };
        if let Some(first_operand) = first_operand {
            return Err(self.statement.tokens[first_operand.span.end]
                .error("two comparisons need `and` or `or` between them, as in 1 < x and x < 5"));
        }
        match [left, right]
            .map(Node::without_brackets)
            .into_iter()
            .find(|side| matches!(side.kind, NodeKind::Null))
        {
            Some(null) => {
                self.fail(null, "nothing equals an empty cell; write `is null`, or `is not null`")
            }
            None => Ok(()),
        }
    }

    /// Rejects a constant where a column was probably meant.
    fn check_operand(&self, parent: &Node, index: usize) -> Result<()> {
        let operand = &parent.children[index];
        let literals = literals(operand);
        let Some(&first) = literals.first() else { return Ok(()) };
        if parent.is_arithmetic() && matches!(operand.without_brackets().kind, NodeKind::Text) {
            let cause = format!("this is text, and the same in every row; {QUOTING_HINT}");
            return self.fail(first, cause);
        }
        let (mut is_key, mut is_aggregated) = (false, false);
        match &parent.kind {
            NodeKind::Binary(Operator::Or) => {
                let cause =
                    "each side of `or` needs a comparison of its own; write it like x in (2, 3)";
                return self.fail(first, cause);
            }
            NodeKind::Clause(Clause::GroupBy | Clause::OrderBy | Clause::PartitionBy) => {
                is_key = true
            }
            NodeKind::Call { name, .. } if index == 0 => {
                is_aggregated = is_aggregate(name, parent.operands().len());
                if name == "count" && matches!(first.kind, NodeKind::Number) {
                    return Ok(());
                }
            }
            NodeKind::Binary(Operator::Concat) => return Ok(()),
            _ if parent.is_arithmetic() => return Ok(()),
            _ => {}
        }
        let is_arithmetic = literals.len() > 1 && !matches!(operand.kind, NodeKind::Brackets);
        let names_columns = || literals.iter().all(|literal| self.names_a_column(literal));
        match first.kind {
            NodeKind::Text if is_key || is_aggregated && names_columns() => {
                self.fail(first, format!("this is text, not the column; {QUOTING_HINT}"))
            }
            // `across` makes columns such as `5` and `6`.
            NodeKind::Number if (is_aggregated || is_arithmetic) && names_columns() => {
                let number = self.value_of(first);
                self.fail(first, format!(
                    "this is a number; for the column write \"{number}\", and for the number {number}.0"
                ))
            }
            _ => Ok(()),
        }
    }

    /// Rejects a constant that the other side of the comparison can never equal.
    fn check_compared(&self, constant: &Node, other: &Node) -> Result<()> {
        let Some(&last) = literals(constant).last() else { return Ok(()) };
        let is_text = matches!(constant.kind, NodeKind::Text);
        let may_be_text = |node: &Node| match node.kind {
            NodeKind::Column { .. } | NodeKind::Reference { .. } => {
                node.class.column().is_none() || node.class.is_text_column()
            }
            NodeKind::Text
            | NodeKind::Case { .. }
            | NodeKind::Cast
            | NodeKind::Collate
            | NodeKind::Query => true,
            _ => false,
        };
        let is_text_expected = !other.is_constant() && other.descendants().any(may_be_text);
        if is_text && !is_text_expected && self.names_a_column(last) {
            return self.fail(last, format!("this is text, not the column; {QUOTING_HINT}"));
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

    fn count_of_condition(&self, node: &Node) -> Option<String> {
        let NodeKind::Call { name, is_distinct: false, .. } = &node.kind else { return None };
        let inside = node.operands().first().filter(|_| name == "count")?.without_brackets();
        let is_condition = is_comparison(inside)
            || matches!(
                inside.kind,
                NodeKind::Binary(Operator::Is | Operator::IsNot | Operator::And | Operator::Or)
                    | NodeKind::Unary(UnaryOperator::Not)
                    | NodeKind::Between
                    | NodeKind::In
                    | NodeKind::Predicate
            );
        is_condition.then(|| {
            let text = text_of(self.statement.tokens_of(inside));
            format!(
                "count({text}) counts the rows for which this is false too; write sum({text}) for \
                 those for which it is true"
            )
        })
    }

    /// Warns of columns that cover only solved starts, unless the query allows for that.
    fn survivorship_bias(&self) -> Option<String> {
        let root = &self.statement.root;
        let columns = root.descendants().filter_map(|node| node.class.column());
        let names: BTreeSet<_> = columns
            .filter(|column| column.has_survivorship_bias)
            .map(|column| format!("`{}`", column.name))
            .collect();
        (!names.is_empty() && !root.mentions(SOLVED_BY_ALL.0))
            .then(|| puzzles::bias_warning(&join_list(names)))
    }
}
