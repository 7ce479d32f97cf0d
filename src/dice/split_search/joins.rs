//! The last steps that `order`, `grouping` and `use` allow. Solving and rating both follow these.

use super::group::Group;
use crate::dice::operator::Precedence;
use crate::dice::{Grouping, Operator, Operators, Order, Rules, Usage};

/// A group, and the lowest precedence that its last operator may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part(pub Group, Precedence);

impl Part {
    /// Any equation of all the group's dice.
    pub fn root(group: Group) -> Self {
        Self(group, Precedence::Sum)
    }

    /// The same part of other dice. Where the order is free, `convert` must keep them ascending.
    pub fn map_dice(self, convert: impl Fn(i64) -> i64) -> Self {
        Self(self.0.map(convert), self.1)
    }
}

/// One kind of last step.
pub struct Join {
    pub left: Part,
    pub operators: Operators,
    pub right: Part,
}

/// The last step of one derivation of a value. These sort in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LastStep {
    /// An index into the part's joins.
    pub join: u16,
    pub operator: Operator,
    /// Indices into the values of the join's left and right sides.
    pub operands: [u32; 2],
}

/// The selections of `dice` that a complete equation may use.
pub fn root_parts(rules: &Rules, dice: &[i64]) -> impl Iterator<Item = Part> + use<> {
    let all = Group::new(dice, rules.order);
    let groups = if rules.usage == Usage::All { vec![all] } else { all.selections() };
    groups.into_iter().map(Part::root)
}

/// The last steps of a part. Even splits come first: they need only small groups, and often
/// make every target before a large group has to be built.
pub fn joins(rules: &Rules, part: Part) -> Vec<Join> {
    joins_where(rules, part, |_, _| true)
}

/// The [`joins`] whose left and right groups pass `keep`.
pub fn joins_where(
    rules: &Rules,
    Part(group, loosest): Part,
    keep: impl Fn(&Group, &Group) -> bool,
) -> Vec<Join> {
    let Rules { operators, order, grouping, .. } = *rules;
    let mut splits: Vec<_> =
        group.splits(order).filter(|(left, right)| keep(left, right)).collect();
    splits.sort_unstable_by(|(a, a_rest), (b, b_rest)| {
        a.len().abs_diff(a_rest.len()).cmp(&b.len().abs_diff(b_rest.len())).then_with(|| b.cmp(a))
    });
    let mut joins = Vec::with_capacity(splits.len());
    for (left, right) in splits {
        let mut allow = |left_binding, operators: Operators, right_binding| {
            if !operators.is_empty() {
                joins.push(Join {
                    left: Part(left, left_binding),
                    operators,
                    right: Part(right, right_binding),
                });
            }
        };
        let precedence = |precedence| {
            operators
                .filter(|operator| operator.precedence() == precedence && precedence >= loosest)
        };
        match grouping {
            Grouping::LeftToRight if right.len() > 1 => {}
            // The mirror image of this split makes the same sums and products.
            Grouping::Brackets if order == Order::Any && left < right => {
                let ordered = operators.filter(|operator| !operator.commutes());
                allow(Precedence::Sum, ordered, Precedence::Sum);
            }
            Grouping::LeftToRight | Grouping::Brackets => {
                allow(Precedence::Sum, operators, Precedence::Sum)
            }
            Grouping::Precedence => {
                allow(Precedence::Sum, precedence(Precedence::Sum), Precedence::Product);
                allow(Precedence::Product, precedence(Precedence::Product), Precedence::Power);
                if left.len() == 1 {
                    allow(Precedence::Power, precedence(Precedence::Power), Precedence::Power);
                }
            }
        }
    }
    joins
}
