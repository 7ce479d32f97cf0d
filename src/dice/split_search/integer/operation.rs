//! The steps of one operator between two sorted lists.
//!
//! Once the signs of the operands are fixed, every operator but `%` moves one way as an operand
//! grows. So the operands that give a result in a window are one run of the list.

use super::table::{SignedValues, ValueTable};
use crate::dice::Operator;
use crate::dice::window::{Side, Window};

/// An operator, and the side of it on which the shorter list stands.
#[derive(Clone, Copy)]
pub struct BulkOperation {
    pub operator: Operator,
    pub side: Side,
    pub truncates: bool,
    /// Whether a step that gives back an operand is needless, as fewer dice make the same.
    pub skips_copies: bool,
}

impl BulkOperation {
    /// Visits each result in `window`, whose ends must fit 33 bits, and perhaps some outside it.
    #[inline(always)]
    pub fn for_each_result(
        self,
        window: Window,
        short: SignedValues,
        long: &ValueTable,
        mut visit: impl FnMut(i64),
    ) {
        for long in long.halves() {
            let (left, right) = if self.side == Side::Left { (short, long) } else { (long, short) };
            if matches!(self.operator, Operator::Add | Operator::Subtract) {
                let right_sign =
                    if self.operator == Operator::Add { right.sign } else { -right.sign };
                let [short_sign, sign] = if self.side == Side::Left {
                    [left.sign, right_sign]
                } else {
                    [right_sign, left.sign]
                };
                // x + sign * y is sign * (y + sign * x).
                let Window { low, high } = times_sign(window, sign);
                for x in (SignedValues { sign: short_sign * sign, ..short }).values() {
                    for y in within(long.magnitudes, low - x, high - x) {
                        visit(sign * (y + x));
                    }
                }
            } else {
                let sign =
                    left.sign * if self.operator == Operator::Remainder { 1 } else { right.sign };
                let Window { low, high } = times_sign(window, sign);
                if high >= 0 {
                    let magnitudes = Window { low: low.max(0), high };
                    let short = self.needed(short, self.side);
                    let long = self.needed(long, self.side.opposite());
                    self.for_each_magnitude(magnitudes, short, long, |magnitude| {
                        visit(sign * magnitude)
                    });
                }
            }
        }
    }

    /// The magnitudes on `side`, without any 0 or 1 that can only give back an operand.
    #[inline(always)]
    fn needed(self, half: SignedValues<'_>, side: Side) -> &[u32] {
        let may_copy = matches!(
            (self.operator, side),
            (Operator::Multiply, _) | (Operator::Divide, Side::Right)
        );
        match half.magnitudes {
            [0, 1, rest @ ..] | [1, rest @ ..]
                if self.skips_copies && may_copy && half.sign > 0 =>
            {
                rest
            }
            magnitudes => magnitudes,
        }
    }

    /// The same for `*`, `/` and `%` where nothing is negative.
    #[inline(always)]
    fn for_each_magnitude(
        self,
        window: Window,
        short: &[u32],
        long: &[u32],
        mut visit: impl FnMut(i64),
    ) {
        let Window { low, high } = window;
        // A remainder puts an illegal quotient outside every window, which avoids a branch that is
        // hard to predict.
        let penalty = if self.truncates { 0 } else { 1 << 33 };
        let if_legal = |quotient: i64, remainder: i64| quotient | (-remainder & penalty);
        let divisors = |magnitudes| within(magnitudes, 1, i64::MAX);
        match (self.operator, self.side) {
            (Operator::Multiply, _) => {
                let Some(&smallest) = long.first() else { return };
                let product = |x: u32, y: u32| u64::from(x) * u64::from(y);
                for &x in short.iter().take_while(|&&x| product(x, smallest) <= high as u64) {
                    let products = long.iter().map(|&y| product(x, y));
                    for product in products.take_while(|&it| it <= high as u64) {
                        visit(product as i64);
                    }
                }
            }
            (Operator::Divide, Side::Left) => {
                for x in within(short, low, i64::MAX) {
                    for y in divisors(long).take_while(|y| y.saturating_mul(low) <= x) {
                        let quotient = i64::from(x as u32 / y as u32);
                        visit(if_legal(quotient, x - quotient * y));
                    }
                }
            }
            (Operator::Divide, Side::Right) => {
                let last = long.last().map_or(0, |&last| last.into());
                for x in divisors(short).take_while(|x| x.saturating_mul(low) <= last) {
                    // Dividing by multiplying, which is exact for 32-bit numbers.
                    let reciprocal = u128::from(u64::MAX / x as u64) + 1;
                    for y in within(long, x * low, x.saturating_mul(high + 1)) {
                        let quotient = ((reciprocal * y as u128) >> 64) as i64;
                        visit(if_legal(quotient, y - quotient * x));
                    }
                }
            }
            // A remainder is no more than its left operand, and less than its right.
            (_, side) => {
                let (lefts, rights) =
                    if side == Side::Left { (short, long) } else { (long, short) };
                let lefts = at_least(lefts, low);
                for right in within(rights, low + 1, i64::MAX) {
                    lefts.iter().for_each(|left| visit((left % right as u32).into()));
                }
            }
        }
    }
}

#[inline(always)]
fn times_sign(window: Window, sign: i64) -> Window {
    if sign > 0 { window } else { Window { low: -window.high, high: -window.low } }
}

#[inline(always)]
fn at_least(magnitudes: &[u32], low: i64) -> &[u32] {
    match *magnitudes {
        [first, ..] if i64::from(first) >= low => magnitudes,
        [.., last] if i64::from(last) < low => &[],
        _ => &magnitudes[magnitudes.partition_point(|&magnitude| i64::from(magnitude) < low)..],
    }
}

#[inline(always)]
fn within(magnitudes: &[u32], low: i64, high: i64) -> impl Iterator<Item = i64> {
    at_least(magnitudes, low)
        .iter()
        .map(|&magnitude| magnitude.into())
        .take_while(move |&magnitude| magnitude <= high)
}
