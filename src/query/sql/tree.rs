//! The syntax tree of a statement. All nodes have one type, so any pass is a plain recursion, and
//! each knows its tokens, so any message can point at them.

use std::ops::Range;
use std::rc::Rc;

use sqlite3_parser::ast::{Operator, UnaryOperator};

use crate::query::column::Column;
use crate::results::CellType;

#[derive(Clone)]
pub struct Node {
    pub kind: NodeKind,
    /// The indices of its tokens.
    pub span: Range<usize>,
    /// In the order of their tokens.
    pub children: Vec<Node>,
    pub class: ValueClass,
}

/// Identifies a `SELECT` by its first token, so an inner one is greater than those around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SelectId(pub usize);

#[derive(Clone)]
pub enum NodeKind {
    /// Any common table expressions, and one `SELECT` or several.
    Query,
    Cte {
        name: String,
        columns: Vec<String>,
    },
    /// Its results, and then its clauses. Unless it is compounded, those include `ORDER BY`.
    Select {
        is_distinct: bool,
    },
    Values {
        width: usize,
    },
    Result {
        alias: Option<String>,
    },
    Star {
        source: Option<String>,
    },
    /// Its span includes its keywords.
    Clause(Clause),
    Table {
        name: String,
        alias: Option<String>,
    },
    /// A subquery or a table-valued function, as a source of rows.
    Derived {
        alias: Option<String>,
    },

    Column {
        source: Option<String>,
        name: String,
        binding: Option<Binding>,
    },
    /// An alias or a position that stands for one of a `SELECT`'s results.
    Reference {
        select: SelectId,
        index: usize,
    },
    Text,
    Number,
    Infinity,
    Null,
    Unary(UnaryOperator),
    Binary(Operator),
    Between,
    In,
    /// `LIKE`, `GLOB`, `ISNULL` and the like.
    Predicate,
    Case {
        has_base: bool,
    },
    Brackets,
    Cast,
    Collate,
    /// Its arguments, and then any clauses. The name is in lower case.
    Call {
        name: String,
        is_distinct: bool,
        role: CallRole,
    },
    Subquery,
    /// A literal or parameter that no pass cares about.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    From,
    Where,
    GroupBy,
    Having,
    Window,
    OrderBy,
    Limit,
    Filter,
    Over,
    PartitionBy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallRole {
    Scalar,
    Window,
    /// Over the rows of this `SELECT`.
    Aggregate(SelectId),
}

/// Where a column comes from.
#[derive(Clone, PartialEq)]
pub struct Binding {
    pub select: SelectId,
    /// An index into the sources of that `SELECT`.
    pub source: usize,
    /// The column's name, in its source's letter case.
    pub name: String,
    /// For a hidden column: its table, and what the `SELECT` calls that.
    pub hidden_in: Option<[String; 2]>,
}

/// What is known of an expression's values, and of how SQLite compares them.
#[derive(Clone)]
pub enum ValueClass {
    /// A table's column, with that column's affinity and collation.
    Stored(Rc<Column>),
    /// Never text.
    Number,
    /// Perhaps text, with no affinity.
    Computed,
    /// It has a collation that the user chose, or is a row of several values.
    Collated,
    Unknown,
}

impl ValueClass {
    pub fn column(&self) -> Option<&Column> {
        if let Self::Stored(column) = self { Some(column) } else { None }
    }

    pub fn is_text_column(&self) -> bool {
        self.column().is_some_and(|column| column.cell_type == CellType::Text)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Number) || self.column().is_some() && !self.is_text_column()
    }
}

impl Node {
    /// The node and all its descendants, in pre-order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Whether it, or anything in it, is a column of this name.
    pub fn mentions(&self, column: &str) -> bool {
        self.descendants().any(|node| {
            matches!(&node.kind, NodeKind::Column { name, .. } if name.eq_ignore_ascii_case(column))
        })
    }

    pub fn without_brackets(&self) -> &Self {
        match (&self.kind, &self.children[..]) {
            (NodeKind::Brackets, [inside]) => inside.without_brackets(),
            _ => self,
        }
    }

    pub fn id(&self) -> SelectId {
        SelectId(self.span.start)
    }

    pub fn is_clause(&self, clause: Clause) -> bool {
        matches!(self.kind, NodeKind::Clause(kind) if kind == clause)
    }

    pub fn clause(&self, clause: Clause) -> Option<&Self> {
        self.children.iter().find(|child| child.is_clause(clause))
    }

    /// The expressions in one of its clauses.
    pub fn items(&self, clause: Clause) -> &[Self] {
        self.clause(clause).map_or(&[], |clause| &clause.children)
    }

    /// A call's arguments, or the results of a `SELECT`: its children before any clause.
    pub fn operands(&self) -> &[Self] {
        let is_operand = |child: &&Self| !matches!(child.kind, NodeKind::Clause(_));
        &self.children[..self.children.iter().take_while(is_operand).count()]
    }

    pub fn binding(&self) -> Option<&Binding> {
        if let NodeKind::Column { binding, .. } = &self.kind { binding.as_ref() } else { None }
    }

    pub fn is_aggregate_of(&self, select: SelectId) -> bool {
        matches!(self.kind, NodeKind::Call { role, .. } if role == CallRole::Aggregate(select))
    }

    pub fn is_arithmetic(&self) -> bool {
        use Operator::{Add, Divide, Modulus, Multiply, Subtract};
        matches!(
            self.kind,
            NodeKind::Binary(Add | Subtract | Multiply | Divide | Modulus)
                | NodeKind::Unary(UnaryOperator::Negative | UnaryOperator::Positive)
        )
    }

    /// Whether it is `<`, `<=`, `>`, `>=` or `BETWEEN`.
    pub fn is_ordering(&self) -> bool {
        use Operator::{Greater, GreaterEquals, Less, LessEquals};
        matches!(
            self.kind,
            NodeKind::Binary(Less | LessEquals | Greater | GreaterEquals) | NodeKind::Between
        )
    }

    /// Whether it is only numbers and text, perhaps with arithmetic or `||` between them.
    pub fn is_constant(&self) -> bool {
        match self.kind {
            NodeKind::Text | NodeKind::Number | NodeKind::Infinity => true,
            NodeKind::Brackets | NodeKind::Binary(Operator::Concat) => {
                self.children.iter().all(Self::is_constant)
            }
            _ => self.is_arithmetic() && self.children.iter().all(Self::is_constant),
        }
    }
}
