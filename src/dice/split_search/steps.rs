//! The steps between the values of two groups: all of them, or only those that may hit a target.
//!
//! An equation's last step matters only if it gives an integer in a [`Window`] around the targets.
//! For each value of the smaller side, a binary search finds the other operands that may do so.
//! Those steps are evaluated exactly, so rounding can cost time but not change a result.

use std::ops::ControlFlow::{self, Continue};

use super::values::Values;
use crate::dice::equation::{Operation, Step};
use crate::dice::window::{EVERYTHING, Side, Window};
use crate::dice::{Operator, Rules};

/// Fewer values than this are quicker to try than to search.
const MIN_SEARCHED: usize = 12;

/// Visits each legal step with the indices of its operands, in lexicographic order of those.
#[inline]
pub fn for_each_step<B>(
    rules: &Rules,
    [left, right]: [&Values; 2],
    operator: Operator,
    mut visit: impl FnMut(Step, [u32; 2]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    specialize(
        operator,
        #[inline(always)]
        |operator| {
            for (i, &a) in (0..).zip(left.iter()) {
                for (j, &b) in (0..).zip(right.iter()) {
                    if let Ok(value) = rules.apply(a, operator, b) {
                        visit(
                            Step { operation: Operation { left: a, operator, right: b }, value },
                            [i, j],
                        )?;
                    }
                }
            }
            Continue(())
        },
    )
}

/// Visits each legal step whose value is in `window`, with the indices of its operands. The order
/// depends only on the arguments; with [`Window::ALL`] it is that of [`for_each_step`].
#[inline]
pub fn for_each_step_into<B>(
    window: Window,
    rules: &Rules,
    [left, right]: [&Values; 2],
    operator: Operator,
    mut visit: impl FnMut(Step, [u32; 2]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // No other set uses a row's values, so sorting them would cost more than it saves.
    let is_searched =
        window != Window::ALL && !rules.is_row() && left.len().max(right.len()) >= MIN_SEARCHED;
    let (side, known, searched) =
        if right.len() < left.len() && (window != Window::ALL || right.len() == 1) {
            (Side::Right, right, left)
        } else {
            (Side::Left, left, right)
        };
    for (i, &x) in (0..).zip(known.iter()) {
        let range = if is_searched {
            window.other_operands(rules, x, side, operator)
        } else {
            Some(EVERYTHING)
        };
        let Some(range) = range else { continue };
        let candidates = searched.within(range);
        specialize(
            operator,
            #[inline(always)]
            |operator| {
                for j in candidates {
                    let y = searched[j as usize];
                    let (left, right, operands) =
                        if side == Side::Left { (x, y, [i, j]) } else { (y, x, [j, i]) };
                    if left.may_give_integer(operator, right)
                        && let Ok(value) = rules.apply(left, operator, right)
                        && value.as_integer().is_some_and(|value| window.contains(value))
                    {
                        visit(
                            Step { operation: Operation { left, operator, right }, value },
                            operands,
                        )?;
                    }
                }
                Continue(())
            },
        )?;
    }
    Continue(())
}

/// Compiles `body` once for each common operator, so that its loops do not ask which it is.
#[inline(always)]
fn specialize<T>(operator: Operator, body: impl FnOnce(Operator) -> T) -> T {
    match operator {
        Operator::Add => body(Operator::Add),
        Operator::Subtract => body(Operator::Subtract),
        Operator::Multiply => body(Operator::Multiply),
        Operator::Divide => body(Operator::Divide),
        _ => body(operator),
    }
}
