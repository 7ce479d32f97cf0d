//! Name resolution, by SQLite's rules: which table, column or result each name refers to, which
//! `SELECT` each aggregate belongs to, and so the [`ValueClass`] of every expression.
//!
//! A name that resolves to nothing is left alone, and SQLite then reports it.

use std::rc::Rc;

use sqlite3_parser::ast::{Operator, UnaryOperator};

use super::functions::{AGGREGATES, is_aggregate, is_among, returns_number};
use super::parse::Statement;
use super::tokens::{Token, text_of};
use super::tree::{Binding, CallRole, Clause, Node, NodeKind, SelectId, ValueClass};
use crate::query::column::Column;

const ROW_NUMBERS: &str = "_rowid_ rowid oid";

/// Looks up the columns of a table by its name.
type TableLookup<'f> = dyn FnMut(&str, &Token) -> Option<Vec<Column>> + 'f;

impl Statement {
    pub fn resolve(&mut self, find: &mut TableLookup) {
        let mut resolver =
            Resolver { tokens: &self.tokens, find, ctes: Vec::new(), scopes: Vec::new() };
        resolver.query(&mut self.root);
    }

    /// Resolves what it can without knowing any table, and returns the names of those that it reads.
    pub fn resolve_without_tables(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        self.resolve(&mut |name, _| {
            names.push(name.to_owned());
            None
        });
        names
    }
}

#[derive(Clone)]
struct SourceColumn {
    name: String,
    class: ValueClass,
    is_hidden: bool,
}

/// `None` if they are unknown.
type SourceColumns = Option<Vec<SourceColumn>>;

struct FromItem {
    /// Its alias, or else its name.
    name: Option<String>,
    /// Its name in the catalog, if it is from there.
    table: Option<String>,
    fields: SourceColumns,
}

struct Scope {
    select: SelectId,
    sources: Vec<FromItem>,
    /// For each result, once they are all resolved.
    results: Vec<(Option<String>, ValueClass)>,
}

impl Scope {
    fn column(&self, qualifier: Option<&str>, name: &str) -> Option<(Binding, ValueClass)> {
        let mut sources = self
            .sources
            .iter()
            .enumerate()
            .filter(|(_, source)| qualifier.is_none_or(|wanted| source.is_called(wanted)));
        let binding = |source, name: &str, hidden_in| Binding {
            select: self.select,
            source,
            name: name.to_owned(),
            hidden_in,
        };
        let listed = sources.clone().find_map(|(index, source)| {
            let field = source
                .fields
                .iter()
                .flatten()
                .find(|field| field.name.eq_ignore_ascii_case(name))?;
            let owner = source.table.clone().zip(source.name.clone()).filter(|_| field.is_hidden);
            Some((binding(index, &field.name, owner.map(Into::into)), field.class.clone()))
        });
        if listed.is_some() || !is_among(name, ROW_NUMBERS) {
            return listed;
        }
        sources.next().map(|(index, _)| (binding(index, "rowid", None), ValueClass::Number))
    }

    fn alias(&self, name: &str) -> Option<usize> {
        let is_match = |alias: &String| alias.eq_ignore_ascii_case(name);
        self.results.iter().position(|(alias, _)| alias.as_ref().is_some_and(is_match))
    }

    /// Makes a node stand for one of the results.
    fn refer(&self, node: &mut Node, index: usize) {
        node.kind = NodeKind::Reference { select: self.select, index };
        node.class = self.results[index].1.clone();
    }
}

impl FromItem {
    fn is_called(&self, wanted: &str) -> bool {
        self.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    }
}

struct Resolver<'r, 'f> {
    tokens: &'r [Token],
    find: &'r mut TableLookup<'f>,
    /// The innermost last.
    ctes: Vec<(String, SourceColumns)>,
    scopes: Vec<Scope>,
}

impl Resolver<'_, '_> {
    fn query(&mut self, query: &mut Node) -> SourceColumns {
        let outer_ctes = self.ctes.len();
        // Each may name itself, or a later one.
        for child in &query.children {
            if let NodeKind::Cte { name, columns } = &child.kind {
                self.ctes.push((name.clone(), renamed(None, columns)));
            }
        }
        let mut all: Option<SourceColumns> = None;
        for (index, child) in query.children.iter_mut().enumerate() {
            let fields = match &child.kind {
                NodeKind::Cte { columns, .. } => {
                    let fields = self.query(&mut child.children[0]);
                    self.ctes[outer_ctes + index].1 = renamed(fields, columns);
                    continue;
                }
                NodeKind::Select { .. } => self.select(child),
                &NodeKind::Values { width } => {
                    self.expression(child);
                    let names: Vec<_> = (1..=width).map(|n| format!("column{n}")).collect();
                    renamed(None, &names)
                }
                NodeKind::Clause(Clause::OrderBy) => {
                    self.compound_order(child, all.iter().flatten().flatten());
                    continue;
                }
                _ => {
                    self.expression(child);
                    continue;
                }
            };
            all = Some(match all {
                Some(earlier) => merge_compound(earlier, fields),
                None => fields,
            });
        }
        self.ctes.truncate(outer_ctes);
        all.flatten()
    }

    /// The keys of a compound stand for its columns, and see no table.
    fn compound_order<'a>(
        &mut self,
        order: &mut Node,
        fields: impl Iterator<Item = &'a SourceColumn>,
    ) {
        let results = fields.map(|field| (Some(field.name.clone()), field.class.clone())).collect();
        self.scopes.push(Scope { select: order.id(), sources: Vec::new(), results });
        order.children.iter_mut().for_each(|key| self.key(key, Clause::OrderBy));
        self.scopes.pop();
    }

    fn select(&mut self, select: &mut Node) -> SourceColumns {
        let mut sources = Vec::new();
        for from in select.children.iter_mut().filter(|child| child.is_clause(Clause::From)) {
            sources.extend(from.children.iter_mut().filter_map(|node| self.source(node)));
        }
        self.scopes.push(Scope { select: select.id(), sources, results: Vec::new() });
        let count = select.operands().len();
        let (results, clauses) = select.children.split_at_mut(count);
        results.iter_mut().for_each(|result| self.expression(result));
        let fields: Option<Vec<_>> = results.iter().map(|result| self.fields_of(result)).collect();
        let named = results.iter().map(|result| match &result.kind {
            NodeKind::Result { alias } => (alias.clone(), result.class.clone()),
            _ => (None, ValueClass::Unknown),
        });
        let has_star = results.iter().any(|result| matches!(result.kind, NodeKind::Star { .. }));
        self.scopes.last_mut()?.results = named.collect();
        for clause in clauses {
            for item in &mut clause.children {
                match (&clause.kind, &item.kind) {
                    (_, NodeKind::Table { .. } | NodeKind::Derived { .. }) => {}
                    // After a star, a position is no index into the results.
                    (_, NodeKind::Number) if has_star => {}
                    (&NodeKind::Clause(kind @ (Clause::GroupBy | Clause::OrderBy)), _) => {
                        self.key(item, kind);
                    }
                    _ => self.expression(item),
                }
            }
        }
        self.scopes.pop();
        fields.map(|fields| fields.concat())
    }

    /// `None` for the condition of a join.
    fn source(&mut self, node: &mut Node) -> Option<FromItem> {
        match &node.kind {
            NodeKind::Table { name, alias } => {
                let cte = self.ctes.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name));
                let field = |column: Column| SourceColumn {
                    name: column.name.clone(),
                    is_hidden: column.is_hidden,
                    class: ValueClass::Stored(Rc::new(column)),
                };
                let fields = match cte {
                    Some((_, fields)) => fields.clone(),
                    None => (self.find)(name, &self.tokens[node.span.start])
                        .map(|columns| columns.into_iter().map(field).collect()),
                };
                let table = cte.is_none().then(|| name.clone());
                Some(FromItem { name: Some(alias.as_ref().unwrap_or(name).clone()), table, fields })
            }
            NodeKind::Derived { alias } => {
                let name = alias.clone();
                let fields = match &mut node.children[..] {
                    [query @ Node { kind: NodeKind::Query, .. }] => self.query(query),
                    others => {
                        others.iter_mut().for_each(|other| self.expression(other));
                        None
                    }
                };
                Some(FromItem { name, table: None, fields })
            }
            _ => None,
        }
    }

    fn fields_of(&self, result: &Node) -> SourceColumns {
        let name = match &result.kind {
            NodeKind::Star { source: wanted } => {
                let sources = self.scopes.last()?.sources.iter();
                let chosen = sources
                    .filter(|source| wanted.as_ref().is_none_or(|name| source.is_called(name)));
                let fields: Vec<_> =
                    chosen.map(|source| source.fields.clone()).collect::<Option<_>>()?;
                return Some(
                    fields.into_iter().flatten().filter(|field| !field.is_hidden).collect(),
                );
            }
            NodeKind::Result { alias: Some(alias) } => alias.clone(),
            _ => match &result.children[0].without_brackets().kind {
                NodeKind::Column { name, .. } => name.clone(),
                _ => text_of(&self.tokens[result.span.clone()]),
            },
        };
        Some(vec![SourceColumn { name, class: result.class.clone(), is_hidden: false }])
    }

    /// A key of `GROUP BY` or `ORDER BY` may be a result's position. In `ORDER BY`, an alias also
    /// takes precedence over a column.
    fn key(&mut self, key: &mut Node, clause: Clause) {
        let Some(scope) = self.scopes.last() else { return };
        let index = match &key.without_brackets().kind {
            NodeKind::Number => {
                let position =
                    self.tokens[key.without_brackets().span.start].text.parse::<usize>().ok();
                position
                    .and_then(|index| index.checked_sub(1))
                    .filter(|&index| index < scope.results.len())
            }
            NodeKind::Column { source: None, name, .. } if clause == Clause::OrderBy => {
                scope.alias(name)
            }
            _ => None,
        };
        match index {
            Some(index) => {
                key.children.clear();
                scope.refer(key, index);
            }
            None => self.expression(key),
        }
    }

    fn expression(&mut self, node: &mut Node) {
        match node.kind {
            NodeKind::Column { .. } => return self.column(node),
            NodeKind::Table { .. } | NodeKind::Derived { .. } => return drop(self.source(node)),
            NodeKind::Query => {
                node.class = match self.query(node).as_deref() {
                    Some([only]) if only.class.is_numeric() => ValueClass::Number,
                    Some([_, _, ..]) => ValueClass::Collated,
                    _ => ValueClass::Unknown,
                };
                return;
            }
            _ => node.children.iter_mut().for_each(|child| self.expression(child)),
        }
        if let NodeKind::Call { name, role: CallRole::Scalar, .. } = &node.kind
            && is_aggregate(name, node.operands().len())
            && let Some(scope) = self.scopes.last()
        {
            // It belongs to the innermost `SELECT` whose columns it reads.
            let selects = node.descendants().filter_map(|node| Some(node.binding()?.select));
            let owner = selects.filter(|&select| select <= scope.select).max();
            if let NodeKind::Call { role, .. } = &mut node.kind {
                *role = CallRole::Aggregate(owner.unwrap_or(scope.select));
            }
        }
        node.class = class_of(node);
    }

    fn column(&self, node: &mut Node) {
        let NodeKind::Column { source, name, binding } = &mut node.kind else { return };
        let qualifier = source.as_deref();
        for scope in self.scopes.iter().rev() {
            if let Some((found, class)) = scope.column(qualifier, name) {
                (*binding, node.class) = (Some(found), class);
                return;
            }
            if let Some(index) = scope.alias(name).filter(|_| qualifier.is_none()) {
                return scope.refer(node, index);
            }
            let is_opaque = |source: &FromItem| {
                source.fields.is_none() && qualifier.is_none_or(|name| source.is_called(name))
            };
            if let Some(source) = scope.sources.iter().position(is_opaque) {
                let name = name.clone();
                *binding = Some(Binding { select: scope.select, source, name, hidden_in: None });
                return;
            }
        }
        // CSV files write infinity as `inf`.
        if qualifier.is_none() && name.eq_ignore_ascii_case("inf") {
            (node.kind, node.class) = (NodeKind::Infinity, ValueClass::Number);
        }
    }
}

/// Infers a node's class from those of its children.
fn class_of(node: &Node) -> ValueClass {
    let classes = || node.children.iter().map(|child| &child.class);
    match (&node.kind, &node.children[..]) {
        (NodeKind::Result { .. } | NodeKind::Brackets, [only]) => only.class.clone(),
        (NodeKind::Brackets | NodeKind::Collate, _) => ValueClass::Collated,
        (NodeKind::Subquery, [query]) if matches!(query.class, ValueClass::Collated) => {
            ValueClass::Collated
        }
        (NodeKind::Subquery | NodeKind::Other, _) => ValueClass::Unknown,
        (NodeKind::Call { name, .. }, _) if returns_number(name) => ValueClass::Number,
        (NodeKind::Call { name, .. }, _)
            if is_among(name, AGGREGATES) && !is_among(name, "group_concat string_agg")
                || is_among(name, "min max")
                    && node.operands().iter().all(|operand| operand.class.is_numeric()) =>
        {
            ValueClass::Number
        }
        (
            NodeKind::Text
            | NodeKind::Cast
            | NodeKind::Case { .. }
            | NodeKind::Call { .. }
            | NodeKind::Unary(UnaryOperator::Positive)
            | NodeKind::Binary(Operator::Concat | Operator::ArrowRight | Operator::ArrowRightShift),
            _,
        ) => match node.kind {
            _ if classes().any(|class| matches!(class, ValueClass::Collated)) => {
                ValueClass::Collated
            }
            NodeKind::Cast => ValueClass::Unknown,
            _ => ValueClass::Computed,
        },
        _ => ValueClass::Number,
    }
}

/// Applies the column names of a common table expression, if it has any.
fn renamed(fields: SourceColumns, names: &[String]) -> SourceColumns {
    if names.is_empty() {
        return fields;
    }
    let classes = fields.into_iter().flatten().map(|field| field.class);
    let named = names.iter().zip(classes.chain(std::iter::repeat(ValueClass::Unknown)));
    Some(
        named
            .map(|(name, class)| SourceColumn { name: name.clone(), class, is_hidden: false })
            .collect(),
    )
}

/// The first `SELECT` names the columns. They keep their classes where the next agrees.
fn merge_compound(first: SourceColumns, next: SourceColumns) -> SourceColumns {
    let mut others = next.into_iter().flatten().map(|field| field.class);
    let field = |field: SourceColumn| {
        let agrees = match (&field.class, others.next()) {
            (ValueClass::Stored(a), Some(ValueClass::Stored(b))) => {
                a.cell_type == b.cell_type && a.name == b.name
            }
            (ValueClass::Number, Some(ValueClass::Number)) | (ValueClass::Collated, _) => true,
            _ => false,
        };
        if agrees { field } else { SourceColumn { class: ValueClass::Unknown, ..field } }
    };
    Some(first?.into_iter().map(field).collect())
}
