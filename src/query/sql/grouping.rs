//! What an aggregate `SELECT` takes from each group: its keys, its aggregates, and any ungrouped
//! expressions. SQLite would silently take an ungrouped value from an arbitrary row, so each must
//! be checked to be constant in its group.

use super::parse::Statement;
use super::tree::{CallRole, Clause, Node, NodeKind, ValueClass};
use crate::results::CellType;

/// SQLite takes 1,000 arguments, and an aggregate adds up to four.
const MAX_HASHED_EXPRESSIONS: usize = 200;

pub struct Grouping<'t> {
    statement: &'t Statement,
    pub select: &'t Node,
    pub keys: Vec<&'t Node>,
    /// Those in `HAVING`, which sees every group.
    pub in_condition: Vec<GroupExpr<'t>>,
    /// Those in the results and their order, which see only the groups that pass `HAVING`.
    pub in_results: Vec<GroupExpr<'t>>,
}

/// An expression that is computed from a group's rows.
#[derive(Clone, Copy)]
pub struct GroupExpr<'t> {
    pub node: &'t Node,
    pub kind: GroupExprKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupExprKind {
    /// The same as the key at this index.
    Key(usize),
    Aggregate,
    Ungrouped,
}

/// How to gather one `SELECT`'s groups in a hash table. The collecting function takes the keys, and
/// then for each aggregate its arguments and any filter.
#[derive(Clone, Default)]
pub struct GroupPlan {
    pub name: String,
    /// For each key, whether the groups come out in its descending order.
    pub descending: Vec<bool>,
    pub aggregates: Vec<AggregateCall>,
    /// For each key and then each aggregate, the type of the table's column that it stands for.
    pub types: Vec<Option<CellType>>,
}

impl GroupPlan {
    /// The name of a column of the groups. After the keys and aggregates comes a group's position.
    pub fn column(plan: &str, index: usize) -> String {
        format!("{plan}: {index}")
    }
}

#[derive(Clone)]
pub struct AggregateCall {
    pub function: String,
    pub arguments: usize,
    pub is_distinct: bool,
    pub has_filter: bool,
}

impl<'t> Grouping<'t> {
    /// `None` unless `select` groups or aggregates.
    pub fn of(statement: &'t Statement, select: &'t Node) -> Option<Self> {
        let mut nodes = select.operands().iter().flat_map(Node::descendants);
        if select.clause(Clause::GroupBy).is_none()
            && !nodes.any(|node| node.is_aggregate_of(select.id()))
        {
            return None;
        }
        let mut grouping =
            Self { statement, select, keys: vec![], in_condition: vec![], in_results: vec![] };
        let key = |key: &'t Node| grouping.target(key).unwrap_or(key);
        grouping.keys = select.items(Clause::GroupBy).iter().map(key).collect();
        let expressions = |node| grouping.expressions(node, false);
        let condition = select.items(Clause::Having);
        let aliased =
            condition.iter().flat_map(Node::descendants).filter_map(|node| grouping.target(node));
        let in_condition = condition.iter().chain(aliased).flat_map(expressions).collect();
        let later_clauses = [Clause::Window, Clause::OrderBy].map(|clause| select.items(clause));
        let in_results = select
            .operands()
            .iter()
            .chain(later_clauses.into_iter().flatten())
            .flat_map(expressions)
            .collect();
        Some(Self { in_condition, in_results, ..grouping })
    }

    /// The result that an alias or a position stands for.
    pub fn target(&self, node: &Node) -> Option<&'t Node> {
        match node.kind {
            NodeKind::Reference { select, index } if select == self.select.id() => {
                self.select.children[index].children.first()
            }
            _ => None,
        }
    }

    pub fn all_expressions(&self) -> impl Iterator<Item = GroupExpr<'t>> {
        self.in_condition.iter().chain(&self.in_results).copied()
    }

    fn is_local_column(&self, node: &Node) -> bool {
        node.binding().is_some_and(|binding| binding.select == self.select.id())
    }

    /// Inside a subquery, only a single column can be taken out.
    fn expressions(&self, node: &'t Node, is_in_subquery: bool) -> Vec<GroupExpr<'t>> {
        let itself = |kind| vec![GroupExpr { node, kind }];
        let is_value = !matches!(
            node.kind,
            NodeKind::Query
                | NodeKind::Result { .. }
                | NodeKind::Clause(_)
                | NodeKind::Reference { .. }
        );
        if node.is_aggregate_of(self.select.id()) {
            return itself(GroupExprKind::Aggregate);
        }
        let may_be_one_expression = is_value && (!is_in_subquery || self.is_local_column(node));
        if may_be_one_expression
            && let Some(index) = self.keys.iter().position(|key| self.is_same_expression(key, node))
        {
            return itself(GroupExprKind::Key(index));
        }
        if self.is_local_column(node) {
            return itself(GroupExprKind::Ungrouped);
        }
        let is_in_subquery = is_in_subquery || matches!(node.kind, NodeKind::Query);
        let expressions: Vec<GroupExpr> = node
            .children
            .iter()
            .flat_map(|child| self.expressions(child, is_in_subquery))
            .collect();
        // Check the whole expression, since `x > 5` may be constant where `x` is not.
        let has_ungrouped =
            expressions.iter().any(|expression| expression.kind == GroupExprKind::Ungrouped);
        if may_be_one_expression && has_ungrouped && self.is_per_row(node) {
            itself(GroupExprKind::Ungrouped)
        } else {
            expressions
        }
    }

    fn is_per_row(&self, node: &Node) -> bool {
        let needs_group = |node: &Node| match node.kind {
            NodeKind::Call { role: CallRole::Window, .. } => true,
            _ => node.is_aggregate_of(self.select.id()) || self.target(node).is_some(),
        };
        !matches!(node.class, ValueClass::Collated) && !node.descendants().any(needs_group)
    }

    pub fn is_same_expression(&self, key: &Node, node: &Node) -> bool {
        let (key, node) = (key.without_brackets(), node.without_brackets());
        if let (Some(a), Some(b)) = (key.binding(), node.binding()) {
            return a == b;
        }
        let [a, b] = [key, node].map(|node| self.statement.tokens_of(node));
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b))
    }

    /// Whether a hash table gives what SQLite's sort would. It knows no affinity or collation but a
    /// table's, and keeps no rows, which `group_concat` needs.
    pub fn is_hashable(&self) -> bool {
        let is_plain =
            |node: &Node| !matches!(node.class, ValueClass::Collated | ValueClass::Unknown);
        let is_hashable_key =
            |key: &&Node| is_plain(key) && key.descendants().any(|node| self.is_local_column(node));
        let is_hashable_expression = |GroupExpr { node, kind }: GroupExpr| match (kind, &node.kind)
        {
            (GroupExprKind::Aggregate, NodeKind::Call { name, .. }) => {
                !["group_concat", "string_agg"].contains(&&**name)
                    && node.clause(Clause::OrderBy).is_none()
                    && !node
                        .operands()
                        .iter()
                        .any(|operand| matches!(operand.class, ValueClass::Collated))
            }
            _ => is_plain(node),
        };
        // Moving an aliased result into a subquery could change what its names refer to.
        let subqueries =
            self.select.descendants().filter(|node| matches!(node.kind, NodeKind::Query));
        let mut in_subqueries = subqueries.flat_map(Node::descendants);
        !self.keys.is_empty()
            && self.keys.len() + self.all_expressions().count() <= MAX_HASHED_EXPRESSIONS
            && self.keys.iter().all(is_hashable_key)
            && self.all_expressions().all(is_hashable_expression)
            && !in_subqueries.any(|node| self.target(node).is_some())
    }

    /// If `ORDER BY` has as many keys as `GROUP BY` and no window stands between, SQLite makes the
    /// groups in its directions, which shows in the order of ties.
    pub fn directions(&self) -> Vec<bool> {
        let order = self.select.items(Clause::OrderBy);
        let is_window =
            |node: &Node| matches!(node.kind, NodeKind::Call { role: CallRole::Window, .. });
        if order.len() != self.keys.len() || self.select.descendants().any(is_window) {
            return vec![false; self.keys.len()];
        }
        let after = |key: &Node| self.statement.tokens.get(key.span.end);
        order.iter().map(|key| after(key).is_some_and(|token| token.is("desc"))).collect()
    }
}
