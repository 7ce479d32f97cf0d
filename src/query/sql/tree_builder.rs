//! Converts the parser's AST to our tree.
//!
//! The AST has no positions. So the traversal that copies it also steps through the tokens, in the
//! order in which they were written, and gives each node its span.

use sqlite3_parser::ast::{self, Expr, Literal, OneSelect, ResultColumn, SelectTable};

use super::tokens::{Token, TokenKind, unquoted};
use super::tree::{CallRole, Clause, Node, NodeKind, ValueClass};
use crate::error::Result;

/// Bounds the recursion of every pass.
const MAX_DEPTH: usize = 400;

/// `query` is what the parser made of `tokens`.
pub fn build_tree(query: &ast::Select, tokens: &[Token]) -> Result<Node> {
    let mut builder = TreeBuilder { tokens, next: 0, depth: 0, too_deep: None };
    let root = builder.query(query);
    match builder.too_deep {
        Some(token) => Err(token.error(format!(
            "this lies more than {MAX_DEPTH} steps deep in its expression; split the question \
             into several tables"
        ))),
        None => Ok(root),
    }
}

struct TreeBuilder<'t> {
    tokens: &'t [Token],
    /// The index of the first token that no node has yet.
    next: usize,
    depth: usize,
    too_deep: Option<&'t Token>,
}

impl TreeBuilder<'_> {
    /// Moves past the next token that `is_wanted`, and returns its index. Only keywords and symbols
    /// lie before it. A keyword that could also be a name is always consumed explicitly.
    fn advance_to(&mut self, is_wanted: impl Fn(&Token) -> bool) -> usize {
        let distance = self.tokens[self.next..].iter().position(is_wanted);
        debug_assert!(distance.is_some() || self.too_deep.is_some(), "the walk lost its place");
        let index = distance.map_or(self.tokens.len() - 1, |distance| self.next + distance);
        self.next = index + 1;
        index
    }

    fn keyword(&mut self, any: &str) -> usize {
        self.advance_to(|token| token.is(any))
    }

    /// A name or a literal, as the parser saw it.
    fn leaf(&mut self, text: &str) -> usize {
        self.advance_to(|token| token.for_sqlite() == text)
    }

    fn name(&mut self, name: &ast::Name) -> String {
        self.leaf(name.0);
        unquoted(name.0)
    }

    fn alias(&mut self, alias: Option<&ast::As>) -> Option<String> {
        alias.map(|(ast::As::As(name) | ast::As::Elided(name))| self.name(name))
    }

    /// A node that spans from `start` to the last token consumed.
    fn node(&self, kind: NodeKind, start: usize, children: Vec<Node>) -> Node {
        Node { kind, span: start..self.next, children, class: ValueClass::Unknown }
    }

    fn clause(
        &mut self,
        clause: Clause,
        keywords: &[&str],
        items: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Node {
        let indices: Vec<usize> = keywords.iter().map(|keyword| self.keyword(keyword)).collect();
        let items = items(self);
        self.node(NodeKind::Clause(clause), indices[0], items)
    }

    fn in_brackets<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.keyword("(");
        let inside = inside(self);
        self.keyword(")");
        inside
    }

    fn query(&mut self, query: &ast::Select) -> Node {
        let start = self.next;
        let mut children = Vec::new();
        if let Some(with) = &query.with {
            self.keyword("with");
            if with.recursive {
                self.keyword("recursive");
            }
            children.extend(with.ctes.iter().map(|cte| self.cte(cte)));
        }
        let mut first = self.select(&query.body.select);
        let others = query.body.compounds.iter().flatten();
        let others: Vec<Node> = others.map(|compound| self.select(&compound.select)).collect();
        let mut order = query.order_by.map(|keys| self.order_by(keys));
        if others.is_empty() && matches!(first.kind, NodeKind::Select { .. }) {
            first.children.extend(order.take());
            first.span.end = self.next;
        }
        let limit = query.limit.map(|limit| self.limit(limit));
        children.extend([first].into_iter().chain(others).chain(order).chain(limit));
        self.node(NodeKind::Query, start, children)
    }

    fn cte(&mut self, cte: &ast::CommonTableExpr) -> Node {
        let start = self.leaf(cte.tbl_name.0);
        let columns = cte.columns.unwrap_or_default().iter();
        let columns = columns.map(|column| self.name(&column.col_name)).collect();
        self.keyword("as");
        let query = self.in_brackets(|builder| builder.query(cte.select));
        self.node(NodeKind::Cte { name: unquoted(cte.tbl_name.0), columns }, start, vec![query])
    }

    fn limit(&mut self, limit: &ast::Limit) -> Node {
        self.clause(Clause::Limit, &["limit"], |builder| {
            let mut items = vec![builder.expression(&limit.expr)];
            if let Some(second) = &limit.offset {
                builder.keyword("offset ,");
                items.push(builder.expression(second));
            }
            items
        })
    }

    fn select(&mut self, select: &OneSelect) -> Node {
        let start = self.keyword("select values");
        match select {
            OneSelect::Values(rows) => {
                let cells =
                    rows.iter().flat_map(|row| self.in_brackets(|builder| builder.list(row)));
                let cells = cells.collect();
                self.node(NodeKind::Values { width: rows[0].len() }, start, cells)
            }
            OneSelect::Select {
                columns,
                from,
                where_clause,
                group_by,
                having,
                window_clause,
                distinctness,
            } => {
                let mut children: Vec<Node> =
                    columns.iter().map(|column| self.result(column)).collect();
                if let Some(from) = from {
                    children.push(
                        self.clause(Clause::From, &["from"], |builder| builder.sources(from)),
                    );
                }
                children
                    .extend(where_clause.map(|expr| self.condition(Clause::Where, "where", expr)));
                children.extend(group_by.map(|keys| {
                    self.clause(Clause::GroupBy, &["group", "by"], |builder| builder.list(keys))
                }));
                children.extend(having.map(|expr| self.condition(Clause::Having, "having", expr)));
                children.extend(window_clause.map(|windows| self.named_windows(windows)));
                let is_distinct = *distinctness == Some(ast::Distinctness::Distinct);
                self.node(NodeKind::Select { is_distinct }, start, children)
            }
        }
    }

    fn condition(&mut self, clause: Clause, keyword: &str, condition: &Expr) -> Node {
        self.clause(clause, &[keyword], |builder| vec![builder.expression(condition)])
    }

    fn result(&mut self, result: &ResultColumn) -> Node {
        match result {
            ResultColumn::Expr(expression, alias) => {
                let expression = self.expression(expression);
                let alias = self.alias(alias.as_ref());
                self.node(NodeKind::Result { alias }, expression.span.start, vec![expression])
            }
            ResultColumn::Star => {
                let start = self.keyword("*");
                self.node(NodeKind::Star { source: None }, start, Vec::new())
            }
            ResultColumn::TableStar(source) => {
                let start = self.leaf(source.0);
                self.keyword("*");
                self.node(NodeKind::Star { source: Some(unquoted(source.0)) }, start, Vec::new())
            }
        }
    }

    /// The tables and subqueries, each followed by any condition that joins it.
    fn sources(&mut self, from: &ast::FromClause) -> Vec<Node> {
        let mut nodes = from.select.map(|first| self.source(first)).unwrap_or_default();
        for join in from.joins.iter().flatten() {
            self.keyword("join ,");
            nodes.extend(self.source(&join.table));
            match &join.constraint {
                Some(ast::JoinConstraint::On(condition)) => nodes.push(self.expression(condition)),
                Some(ast::JoinConstraint::Using(_)) => self.in_brackets(|_| ()),
                None => {}
            }
        }
        nodes
    }

    fn source(&mut self, source: &SelectTable) -> Vec<Node> {
        let start = self.next;
        let (inside, alias) = match source {
            SelectTable::Table(name, alias, indexed) => {
                let (name, alias) = (self.table_name(name), self.alias(alias.as_ref()));
                if let Some(indexed) = indexed {
                    self.keyword("indexed");
                    if let ast::Indexed::IndexedBy(index) = indexed {
                        self.name(index);
                    }
                }
                return vec![self.node(NodeKind::Table { name, alias }, start, Vec::new())];
            }
            SelectTable::Sub(from, alias) => {
                let mut nodes = self.in_brackets(|builder| builder.sources(from));
                // A name for a whole join hides which table a column is from.
                if let alias @ Some(_) = self.alias(alias.as_ref()) {
                    nodes = vec![self.node(NodeKind::Derived { alias }, start, nodes)];
                }
                return nodes;
            }
            SelectTable::TableCall(name, arguments, alias) => {
                self.table_name(name);
                (self.in_brackets(|builder| builder.list(arguments.unwrap_or_default())), alias)
            }
            SelectTable::Select(query, alias) => {
                (vec![self.in_brackets(|builder| builder.query(query))], alias)
            }
        };
        let alias = self.alias(alias.as_ref());
        vec![self.node(NodeKind::Derived { alias }, start, inside)]
    }

    fn table_name(&mut self, name: &ast::QualifiedName) -> String {
        let parts = name.db_name.iter().chain([&name.name]);
        parts.map(|part| self.name(part)).collect::<Vec<_>>().join(".")
    }

    fn order_by(&mut self, keys: &[ast::SortedColumn]) -> Node {
        let key = |builder: &mut Self, key: &ast::SortedColumn| {
            let expression = builder.expression(&key.expr);
            if key.order.is_some() {
                builder.keyword("asc desc");
            }
            if key.nulls.is_some() {
                builder.keyword("first last");
            }
            expression
        };
        self.clause(Clause::OrderBy, &["order", "by"], |builder| {
            keys.iter().map(|sorted| key(builder, sorted)).collect()
        })
    }

    fn named_windows(&mut self, windows: &[ast::WindowDef]) -> Node {
        self.clause(Clause::Window, &["window"], |builder| {
            windows.iter().flat_map(|named| builder.window(&named.window)).collect()
        })
    }

    fn window(&mut self, window: &ast::Window) -> Vec<Node> {
        self.in_brackets(|builder| {
            let mut nodes = Vec::new();
            nodes.extend(window.partition_by.map(|keys| {
                builder
                    .clause(Clause::PartitionBy, &["partition", "by"], |builder| builder.list(keys))
            }));
            nodes.extend(window.order_by.map(|keys| builder.order_by(keys)));
            let frame = window.frame_clause.iter();
            for bound in frame.flat_map(|frame| [Some(&frame.start), frame.end.as_ref()]).flatten()
            {
                if let ast::FrameBound::Preceding(rows) | ast::FrameBound::Following(rows) = bound {
                    nodes.push(builder.expression(rows));
                }
            }
            nodes
        })
    }

    fn list(&mut self, expressions: &[Expr]) -> Vec<Node> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn expression(&mut self, expression: &Expr) -> Node {
        if self.depth == MAX_DEPTH {
            self.too_deep.get_or_insert(&self.tokens[self.next.min(self.tokens.len() - 1)]);
        }
        if self.too_deep.is_some() {
            return self.node(NodeKind::Other, self.next, Vec::new());
        }
        self.depth += 1;
        let node = self.operation(expression);
        self.depth -= 1;
        node
    }

    fn operation(&mut self, expression: &Expr) -> Node {
        match expression {
            Expr::Id(ast::Id(name)) | Expr::Name(ast::Name(name)) => self.column(&[name]),
            Expr::Qualified(source, name) => self.column(&[source.0, name.0]),
            Expr::DoublyQualified(schema, source, name) => {
                self.column(&[schema.0, source.0, name.0])
            }
            Expr::Literal(literal) => self.literal(literal),
            Expr::Unary(operator, operand) => {
                let start = self.keyword("+ - ~ not");
                let operand = self.expression(operand);
                self.node(NodeKind::Unary(*operator), start, vec![operand])
            }
            Expr::Binary(left, operator, right) => {
                self.infix(NodeKind::Binary(*operator), left, |builder| {
                    builder.next += 1;
                    // The rest of `is not distinct from`.
                    for word in ["not", "distinct", "from"] {
                        let is_part = builder.tokens[builder.next - 1].is("is not distinct");
                        builder.next +=
                            usize::from(is_part && builder.tokens[builder.next].is(word));
                    }
                    vec![builder.expression(right)]
                })
            }
            Expr::Between { lhs, start, end, .. } => {
                self.infix(NodeKind::Between, lhs, |builder| {
                    builder.keyword("between");
                    vec![builder.expression(start), builder.expression(end)]
                })
            }
            Expr::InList { lhs, rhs, .. } => self.infix(NodeKind::In, lhs, |builder| {
                builder.in_brackets(|builder| builder.list(rhs.unwrap_or_default()))
            }),
            Expr::InSelect { lhs, rhs, .. } => self.infix(NodeKind::In, lhs, |builder| {
                vec![builder.in_brackets(|builder| builder.query(rhs))]
            }),
            Expr::InTable { lhs, rhs, args, .. } => self.infix(NodeKind::In, lhs, |builder| {
                let start = builder.keyword("in") + 1;
                let name = builder.table_name(rhs);
                let mut nodes =
                    vec![builder.node(NodeKind::Table { name, alias: None }, start, vec![])];
                if builder.tokens.get(builder.next).is_some_and(|next| next.is("(")) {
                    nodes.extend(
                        builder.in_brackets(|builder| builder.list(args.unwrap_or_default())),
                    );
                }
                nodes
            }),
            Expr::Like { lhs, rhs, escape, .. } => {
                self.infix(NodeKind::Predicate, lhs, |builder| {
                    builder.keyword("like glob match regexp");
                    [*rhs].into_iter().chain(*escape).map(|expr| builder.expression(expr)).collect()
                })
            }
            Expr::IsNull(operand) | Expr::NotNull(operand) => {
                self.infix(NodeKind::Predicate, operand, |builder| {
                    builder.keyword("isnull notnull null");
                    Vec::new()
                })
            }
            Expr::Collate(operand, name) => self.infix(NodeKind::Collate, operand, |builder| {
                builder.leaf(name);
                Vec::new()
            }),
            Expr::Case { base, when_then_pairs, else_expr } => {
                let start = self.keyword("case");
                let pairs = when_then_pairs.iter().flat_map(|(when, then)| [when, then]);
                let parts = base.iter().copied().chain(pairs).chain(*else_expr);
                let parts = parts.map(|part| self.expression(part)).collect();
                self.keyword("end");
                self.node(NodeKind::Case { has_base: base.is_some() }, start, parts)
            }
            Expr::Cast { expr, type_name } => self.prefix(NodeKind::Cast, "cast", |builder| {
                let operand = builder.expression(expr);
                if type_name.as_ref().is_some_and(|name| name.size.is_some()) {
                    builder.keyword(")");
                }
                vec![operand]
            }),
            Expr::Parenthesized(items) => {
                self.prefix(NodeKind::Brackets, "(", |builder| builder.list(items))
            }
            Expr::Subquery(query) => {
                self.prefix(NodeKind::Subquery, "(", |builder| vec![builder.query(query)])
            }
            Expr::Exists(query) => {
                self.prefix(NodeKind::Predicate, "exists", |builder| vec![builder.query(query)])
            }
            Expr::Raise(_, message) => self.prefix(NodeKind::Other, "raise", |builder| {
                message.iter().map(|message| builder.expression(message)).collect()
            }),
            Expr::FunctionCall { name, distinctness, args, order_by, filter_over } => {
                let is_distinct = *distinctness == Some(ast::Distinctness::Distinct);
                self.call(name, is_distinct, filter_over.as_ref(), |builder| {
                    let mut nodes = builder.list(args.unwrap_or_default());
                    if let Some(ast::FunctionCallOrder::SortList(keys)) = order_by {
                        nodes.push(builder.order_by(keys));
                    }
                    nodes
                })
            }
            Expr::FunctionCallStar { name, filter_over } => {
                self.call(name, false, filter_over.as_ref(), |_| Vec::new())
            }
            // No token is a parameter.
            Expr::Variable(_) => self.node(NodeKind::Other, self.next, Vec::new()),
        }
    }

    /// An expression that starts with its `left` operand.
    fn infix(
        &mut self,
        kind: NodeKind,
        left: &Expr,
        rest: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Node {
        let mut children = vec![self.expression(left)];
        if self.too_deep.is_none() {
            children.extend(rest(self));
        }
        self.node(kind, children[0].span.start, children)
    }

    /// An expression in brackets, which may follow a keyword.
    fn prefix(
        &mut self,
        kind: NodeKind,
        first: &str,
        inside: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Node {
        let start = self.keyword(first);
        self.next = start;
        let children = self.in_brackets(inside);
        self.node(kind, start, children)
    }

    /// `parts` are the names between its dots.
    fn column(&mut self, parts: &[&str]) -> Node {
        let indices: Vec<usize> = parts.iter().map(|part| self.leaf(part)).collect();
        let mut names = parts.iter().rev().map(|part| unquoted(part));
        let (name, source) = (names.next().unwrap_or_default(), names.next());
        self.node(NodeKind::Column { source, name, binding: None }, indices[0], Vec::new())
    }

    fn literal(&mut self, literal: &Literal) -> Node {
        let (kind, start) = match literal {
            Literal::Numeric(digits) if digits.parse().is_ok_and(f64::is_infinite) => {
                (NodeKind::Infinity, self.leaf(digits))
            }
            Literal::Numeric(digits) => (NodeKind::Number, self.leaf(digits)),
            Literal::String(text) => (NodeKind::Text, self.leaf(text)),
            Literal::Null => (NodeKind::Null, self.keyword("null")),
            Literal::Blob(_) => {
                (NodeKind::Other, self.advance_to(|token| token.kind == TokenKind::Blob))
            }
            Literal::Keyword(word) => (NodeKind::Other, self.leaf(word)),
            Literal::CurrentDate | Literal::CurrentTime | Literal::CurrentTimestamp => {
                (NodeKind::Other, self.keyword("current_date current_time current_timestamp"))
            }
        };
        self.node(kind, start, Vec::new())
    }

    fn call(
        &mut self,
        name: &ast::Id,
        is_distinct: bool,
        tail: Option<&ast::FunctionTail>,
        inside: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Node {
        let start = self.leaf(name.0);
        let mut children = self.in_brackets(inside);
        children.extend(tail.and_then(|tail| tail.filter_clause).map(|condition| {
            self.clause(Clause::Filter, &["filter"], |builder| {
                vec![builder.in_brackets(|builder| builder.expression(condition))]
            })
        }));
        let over = tail.and_then(|tail| tail.over_clause);
        children.extend(over.map(|over| {
            self.clause(Clause::Over, &["over"], |builder| match over {
                ast::Over::Window(window) => builder.window(window),
                ast::Over::Name(name) => {
                    builder.name(name);
                    Vec::new()
                }
            })
        }));
        let role = if over.is_some() { CallRole::Window } else { CallRole::Scalar };
        let name = unquoted(name.0).to_lowercase();
        self.node(NodeKind::Call { name, is_distinct, role }, start, children)
    }
}
