//! The last steps that `order`, `grouping` and `use` allow. Solving and rating both follow these.

use super::group::Group;
use crate::dice::operator::Binding;
use crate::dice::{Grouping, Operator, Operators, Order, Rules, Usage};

/// A group, and the loosest operator that may come last in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part(pub Group, Binding);

/// One kind of last step.
pub struct Join {
    pub left: Part,
    pub operators: Operators,
    pub right: Part,
}

/// The selections of `dice` that a whole equation may use.
pub fn wholes(rules: &Rules, dice: &[i64]) -> impl Iterator<Item = Part> + use<> {
    let all = Group::new(dice, rules.order);
    let groups = if rules.usage == Usage::All { vec![all] } else { all.selections() };
    groups.into_iter().map(|group| Part(group, Binding::Sum))
}

/// The last steps of a part. Even splits come first: they need only small groups, and often
/// make every target before a large group has to be built.
pub fn joins(rules: &Rules, Part(group, loosest): Part) -> Vec<Join> {
    let Rules { operators, order, grouping, .. } = *rules;
    let mut joins = Vec::new();
    for (left, right) in group.splits(order) {
        let mut allow = |left_binding, operators: Operators, right_binding| {
            if !operators.is_empty() {
                joins.push(Join {
                    left: Part(left, left_binding),
                    operators,
                    right: Part(right, right_binding),
                });
            }
        };
        let binding = |binding| {
            operators.only(|operator| operator.binding() == binding && binding >= loosest)
        };
        match grouping {
            Grouping::LeftToRight if right.len() > 1 => {}
            // The mirror image of this split makes the same sums and products.
            Grouping::Brackets if order == Order::Any && left < right => {
                let ordered = operators
                    .only(|operator| !matches!(operator, Operator::Add | Operator::Multiply));
                allow(Binding::Sum, ordered, Binding::Sum);
            }
            Grouping::LeftToRight | Grouping::Brackets => {
                allow(Binding::Sum, operators, Binding::Sum)
            }
            Grouping::Precedence => {
                allow(Binding::Sum, binding(Binding::Sum), Binding::Product);
                allow(Binding::Product, binding(Binding::Product), Binding::Power);
                if left.len() == 1 {
                    allow(Binding::Power, binding(Binding::Power), Binding::Power);
                }
            }
        }
    }
    joins.sort_by_key(|join| {
        (join.left.0.len().abs_diff(join.right.0.len()), std::cmp::Reverse(join.left.0))
    });
    joins
}
