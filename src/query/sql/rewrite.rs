//! Rewrites the tree into the statement that SQLite runs, which does what a spreadsheet's user
//! expects: `/` and `%` keep fractions, text sorts in natural order, arithmetic rejects text that
//! is not a number, and an ungrouped value that differs within its group stops the query.
//!
//! A node is written as its own tokens around those of its children, unless a rule here says
//! otherwise. So each token keeps its location in the config, for error messages.

use sqlite3_parser::ast::Operator;

use super::functions::{AS_NUMBER, FIRST, RAISE_MIXED_GROUP, REMAINDER, VALUES_DIFFER};
use super::grouping::{AggregateCall, GroupExpr, GroupExprKind, GroupPlan, Grouping};
use super::parse::Statement;
use super::tokens::{Token, sql, text_of};
use super::tree::{Clause, Node, NodeKind, ValueClass};
use crate::error::{Error, Result};
use crate::results::CellType;

/// The collation that every column of text has.
pub const NATURAL_COLLATION: &str = "puzzlelab_natural";
/// A guard repeats its expression, so nested ones could grow exponentially.
const MAX_TOKENS_WRITTEN: usize = 3_000_000;

/// Choices of how to run a statement. None changes the answer.
#[derive(Clone, Default)]
pub struct PhysicalPlan {
    /// Whether to gather groups in a hash table where that can be done, and not by SQLite's sort.
    pub hash_groups: bool,
    /// The tables that are read from a copy in the database.
    pub materialized: Vec<String>,
}

/// The name of the copy of a table's hidden columns. An ordinary table cannot hide any from `*`.
pub fn hidden_table_name(table: &str) -> String {
    format!("{table}: hidden")
}

#[derive(Default)]
pub struct RewrittenStatement {
    pub tokens: Vec<Token>,
    /// The values that must be the same throughout a group.
    pub guarded: Vec<Vec<Token>>,
    pub group_plans: Vec<GroupPlan>,
}

pub fn rewrite(statement: &Statement, physical_plan: &PhysicalPlan) -> Result<RewrittenStatement> {
    let mut rewriter = Rewriter {
        statement,
        physical_plan,
        output: RewrittenStatement::default(),
        hashed: Vec::new(),
        substitutes: Vec::new(),
        tokens_written: 0,
    };
    let tokens = rewriter.node(&statement.root);
    if rewriter.tokens_written > MAX_TOKENS_WRITTEN {
        return Err(Error::new("the query is nested too deeply; split it into several tables"));
    }
    Ok(RewrittenStatement { tokens, ..rewriter.output })
}

type Tokens = Vec<Token>;

fn call(function: &str, arguments: &[Tokens]) -> Tokens {
    [vec![Token::name(function)], sql("("), arguments.join(&sql(",")[..]), sql(")")].concat()
}

fn bracketed(tokens: Tokens) -> Tokens {
    [sql("("), tokens, sql(")")].concat()
}

struct Rewriter<'t> {
    statement: &'t Statement,
    physical_plan: &'t PhysicalPlan,
    output: RewrittenStatement,
    /// The enclosing `SELECT`s that use hash aggregation. Their aliases are expanded.
    hashed: Vec<&'t Node>,
    /// Expressions, and the columns of the hashed groups that replace them.
    substitutes: Vec<(&'t Node, Tokens)>,
    tokens_written: usize,
}

impl<'t> Rewriter<'t> {
    fn node(&mut self, node: &'t Node) -> Tokens {
        if self.tokens_written > MAX_TOKENS_WRITTEN {
            return Tokens::new();
        }
        let substitute =
            self.substitutes.iter().find(|(expression, _)| std::ptr::eq(*expression, node));
        let tokens = match substitute {
            Some((_, column)) => column.clone(),
            None => self.rewrite_node(node),
        };
        self.tokens_written += tokens.len();
        tokens
    }

    fn rewrite_node(&mut self, node: &'t Node) -> Tokens {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Query, _) => self.map_children(node, |rewriter, child| match child.kind {
                // A compound's `ORDER BY` must find its keys among the results as they were
                // written.
                NodeKind::Select { .. } => {
                    let select = rewriter.select(child, node.clause(Clause::OrderBy).is_none());
                    [select, order_of_values(node, child)].concat()
                }
                _ => rewriter.node(child),
            }),
            (NodeKind::Result { alias: None }, [value]) => self.with_original_name(value),
            (NodeKind::Clause(Clause::GroupBy | Clause::OrderBy | Clause::PartitionBy), _) => {
                self.map_children(node, Self::sort_key)
            }
            (NodeKind::Column { binding: Some(binding), .. }, _)
                if let Some([table, source]) = &binding.hidden_in
                    && self
                        .physical_plan
                        .materialized
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(table)) =>
            {
                let [column, table, source] = [&binding.name, &hidden_table_name(table), source]
                    .map(|name| vec![Token::name(name)]);
                let row = [sql("where _rowid_ ="), source, sql(". _rowid_")].concat();
                bracketed([sql("select"), column, sql("from"), table, row].concat())
            }
            (NodeKind::Reference { .. }, _) if let Some(result) = self.hashed_result(node) => {
                bracketed(self.node(result))
            }
            (NodeKind::Infinity, _) => sql("1e999"),
            (NodeKind::Binary(Operator::Divide), [left, right]) => {
                [self.as_number(left), sql("* 1.0 /"), self.as_number(right)].concat()
            }
            // Adding 0 reads text as other arithmetic does.
            (NodeKind::Binary(Operator::Modulus), [left, right]) => call(
                REMAINDER,
                &[left, right].map(|side| [bracketed(self.as_number(side)), sql("+ 0")].concat()),
            ),
            _ if node.is_arithmetic() => self.map_children(node, Self::as_number),
            _ if node.is_ordering() => self.ordering(node),
            (NodeKind::Call { name, .. }, _) if name == "min" || name == "max" => self
                .map_children(node, |rewriter, child| match child.kind {
                    NodeKind::Clause(_) => rewriter.node(child),
                    _ => rewriter.in_natural_order(child),
                }),
            _ => self.map_children(node, Self::node),
        }
    }

    /// A node's tokens, with each child replaced by what `write` returns.
    fn map_children(
        &mut self,
        node: &'t Node,
        mut write: impl FnMut(&mut Self, &'t Node) -> Tokens,
    ) -> Tokens {
        let (mut tokens, mut next) = (Tokens::new(), node.span.start);
        for child in &node.children {
            tokens.extend_from_slice(&self.statement.tokens[next..child.span.start]);
            tokens.extend(write(self, child));
            next = child.span.end;
        }
        tokens.extend_from_slice(&self.statement.tokens[next..node.span.end]);
        tokens
    }

    /// SQLite names a column by its text, which must not show the rewriting.
    fn with_original_name(&mut self, value: &'t Node) -> Tokens {
        let (tokens, original) = (self.node(value), self.statement.tokens_of(value));
        let is_unchanged =
            tokens.iter().map(Token::for_sqlite).eq(original.iter().map(|token| &*token.text));
        let name = match value.without_brackets().binding() {
            _ if is_unchanged => return tokens,
            Some(binding) => binding.name.clone(),
            None => text_of(original),
        };
        [tokens, sql("as"), vec![Token::name(&name)]].concat()
    }

    /// What an alias in a hashed `SELECT` stands for.
    fn hashed_result(&self, node: &Node) -> Option<&'t Node> {
        let NodeKind::Reference { select, index } = node.kind else { return None };
        self.hashed.iter().find(|hashed| hashed.id() == select)?.children[index].children.first()
    }

    fn as_number(&mut self, operand: &'t Node) -> Tokens {
        let tokens = self.node(operand);
        if operand.class.is_text_column() { call(AS_NUMBER, &[tokens]) } else { tokens }
    }

    fn sort_key(&mut self, key: &'t Node) -> Tokens {
        let mut orders = self.hashed.iter().flat_map(|select| select.items(Clause::OrderBy));
        match key.kind {
            NodeKind::Reference { index, .. } if orders.any(|other| std::ptr::eq(other, key)) => {
                with_natural_order(sql(&(index + 1).to_string()), key)
            }
            _ => self.in_natural_order(key),
        }
    }

    fn in_natural_order(&mut self, node: &'t Node) -> Tokens {
        with_natural_order(self.node(node), node)
    }

    /// A text column that is compared with a number is read as numbers. Other text is compared in
    /// natural order.
    fn ordering(&mut self, node: &'t Node) -> Tokens {
        let (left, others) = (&node.children[0], &node.children[1..]);
        let is_number = |node: &Node| node.is_constant() && node.class.is_numeric();
        let has_user_collation = |node: &Node| matches!(node.class, ValueClass::Collated);
        self.map_children(node, |rewriter, child| {
            if !std::ptr::eq(child, left) {
                if is_number(left) { rewriter.as_number(child) } else { rewriter.node(child) }
            } else if others.iter().any(is_number) {
                rewriter.as_number(left)
            } else if others.iter().all(|other| other.class.is_numeric())
                || others.iter().any(has_user_collation)
            {
                rewriter.node(left)
            } else {
                rewriter.in_natural_order(left)
            }
        })
    }

    fn select(&mut self, select: &'t Node, may_hash: bool) -> Tokens {
        let Some(grouping) = Grouping::of(self.statement, select) else {
            return self.map_children(select, Self::node);
        };
        if may_hash && self.physical_plan.hash_groups && grouping.is_hashable() {
            return self.hashed_select(&grouping);
        }
        let rows = self.clauses(select, &[Clause::From, Clause::Where, Clause::GroupBy]);
        self.grouped_select(&grouping, rows, |rewriter, value| {
            call(VALUES_DIFFER, &[rewriter.node(value)])
        })
    }

    fn clauses(&mut self, select: &'t Node, wanted: &[Clause]) -> Tokens {
        let clauses = wanted.iter().filter_map(|&clause| select.clause(clause));
        clauses.flat_map(|clause| self.node(clause)).collect()
    }

    /// `groups` is the clauses from `FROM` to `GROUP BY`. `differs` tests whether an ungrouped
    /// expression varies in a group.
    fn grouped_select(
        &mut self,
        grouping: &Grouping<'t>,
        groups: Tokens,
        differs: impl Fn(&mut Self, &'t Node) -> Tokens,
    ) -> Tokens {
        let select = grouping.select;
        let mut guards = |expressions: &[GroupExpr<'t>]| {
            let mut cases = Tokens::new();
            for GroupExpr { node, .. } in
                expressions.iter().filter(|expression| expression.kind == GroupExprKind::Ungrouped)
            {
                let raise = call(RAISE_MIXED_GROUP, &[sql(&self.output.guarded.len().to_string())]);
                self.output.guarded.push(self.statement.tokens_of(node).to_vec());
                cases.extend([sql("when"), differs(self, node), sql("then"), raise].concat());
            }
            cases
        };
        let (before, after) = (guards(&grouping.in_condition), guards(&grouping.in_results));
        let having = if before.is_empty() && after.is_empty() {
            self.clauses(select, &[Clause::Having])
        } else {
            let condition = select.items(Clause::Having).first();
            let condition = condition.map_or_else(|| sql("1"), |condition| self.node(condition));
            let fails = [sql("when not ifnull ("), condition, sql(", 0 ) then 0")].concat();
            [sql("having case"), before, fails, after, sql("else 1 end")].concat()
        };
        let opening = &self.statement.tokens[select.span.start..select.children[0].span.start];
        let results: Vec<Tokens> =
            select.operands().iter().map(|result| self.node(result)).collect();
        let ending = self.clauses(select, &[Clause::Window, Clause::OrderBy]);
        [opening, &results.join(&sql(",")[..]), &groups, &having, &ending].concat()
    }

    /// One aggregate function collects all the rows, and a table-valued function of the same name
    /// then gives a row for each group:
    ///
    /// `select … from "groups 0"((select "groups 0"(keys, arguments) from … where …)) group by …`
    fn hashed_select(&mut self, grouping: &Grouping<'t>) -> Tokens {
        let number = self.output.group_plans.len();
        self.output.group_plans.push(GroupPlan::default());
        self.hashed.push(grouping.select);
        let name = format!("groups {number}");
        let name_of = |index: usize| vec![Token::name(&GroupPlan::column(&name, index))];
        // The plus sign takes away the affinity that any column has.
        let column = |index: usize, cell_type: Option<CellType>| match cell_type {
            Some(_) => name_of(index),
            None => [sql("+"), name_of(index)].concat(),
        };
        let type_of = |node: &Node| node.class.column().map(|column| column.cell_type);

        let mut arguments: Vec<Tokens> = grouping.keys.iter().map(|key| self.node(key)).collect();
        let mut types: Vec<_> = grouping.keys.iter().map(|key| type_of(key)).collect();
        let mut substitutes: Vec<(&Node, Tokens)> = Vec::new();
        let (mut aggregates, mut tests) = (Vec::new(), Vec::new());
        for GroupExpr { node, kind } in grouping.all_expressions() {
            let earlier =
                substitutes.iter().find(|(other, _)| grouping.is_same_expression(other, node));
            if let (GroupExprKind::Aggregate, Some((_, value))) = (kind, earlier) {
                substitutes.push((node, value.clone()));
                continue;
            }
            let mut add = |function: &str, inputs: &'t [Node], filter: &'t [Node], is_distinct| {
                arguments.extend(inputs.iter().map(|input| self.node(input)));
                let passes = |condition| [sql("not not"), bracketed(self.node(condition))].concat();
                arguments.extend(filter.iter().map(passes));
                aggregates.push(AggregateCall {
                    function: function.to_owned(),
                    arguments: inputs.len(),
                    is_distinct,
                    has_filter: !filter.is_empty(),
                });
                types.push(type_of(node).filter(|_| function == FIRST));
                column(types.len() - 1, types[types.len() - 1])
            };
            let value = match (kind, &node.kind) {
                (GroupExprKind::Key(index), _) => column(index, type_of(grouping.keys[index])),
                (GroupExprKind::Aggregate, NodeKind::Call { name, is_distinct, .. }) => {
                    add(name, node.operands(), node.items(Clause::Filter), *is_distinct)
                }
                _ => {
                    let itself = std::slice::from_ref(node);
                    tests.push((node, add(VALUES_DIFFER, itself, &[], false)));
                    add(FIRST, itself, &[], false)
                }
            };
            substitutes.push((node, value));
        }
        let rows = self.clauses(grouping.select, &[Clause::From, Clause::Where]);
        let collected = bracketed([sql("select"), call(&name, &arguments), rows].concat());
        // Grouping it again keeps SQLite from flattening it into a join, where it has no index.
        let groups =
            [sql("from"), call(&name, &[collected]), sql("group by"), name_of(types.len())];

        let outer = self.substitutes.len();
        self.substitutes.extend(substitutes);
        let tokens = self.grouped_select(grouping, groups.concat(), |_, value| {
            let test = tests.iter().find(|(node, _)| std::ptr::eq(*node, value));
            test.map(|(_, column)| column.clone()).unwrap_or_default()
        });
        self.substitutes.truncate(outer);
        self.hashed.pop();
        self.output.group_plans[number] =
            GroupPlan { name, descending: grouping.directions(), aggregates, types };
        tokens
    }
}

/// The `ORDER BY` that is added to a `SELECT DISTINCT` of a table's columns, to list their values
/// in order.
fn order_of_values(query: &Node, select: &Node) -> Tokens {
    let is_select =
        |node: &&Node| matches!(node.kind, NodeKind::Select { .. } | NodeKind::Values { .. });
    let lists_values = matches!(select.kind, NodeKind::Select { is_distinct: true })
        && query.children.iter().filter(is_select).count() == 1
        && select.items(Clause::From).len() == 1
        && [Clause::GroupBy, Clause::OrderBy].iter().all(|&clause| select.clause(clause).is_none())
        && select.operands().iter().all(|result| result.class.column().is_some());
    if !lists_values {
        return Tokens::new();
    }
    let positions: Vec<String> = (1..=select.operands().len()).map(|n| n.to_string()).collect();
    sql(&format!("order by {}", positions.join(" , ")))
}

/// A table's column has that order already, and numbers sort faster without it.
fn with_natural_order(tokens: Tokens, node: &Node) -> Tokens {
    match node.class {
        ValueClass::Computed | ValueClass::Unknown => {
            [bracketed(tokens), sql(&format!("collate {NATURAL_COLLATION}"))].concat()
        }
        ValueClass::Stored(_) | ValueClass::Number | ValueClass::Collated => tokens,
    }
}
