//! What an equation is as algebra: two solutions are the same if their forms are.
//!
//! Every die but 1 is an unknown, and `%`, `^`, `root` and a truncating `/` are functions about
//! which nothing is known. Rather than multiply out, a form is the equation's value modulo a 61-bit
//! prime, with a hash for each unknown and for each call of such a function. Equations that are
//! equal as algebra therefore always get the same form. Two that differ are ratios of polynomials
//! of low degree, which agree at a random point with a chance of less than one in 10^15.

use xxhash_rust::xxh3::xxh3_64;

use super::Expression;
use crate::dice::{Division, Operator, Rules};

const PRIME: u64 = (1 << 61) - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AlgebraicForm(u64);

impl AlgebraicForm {
    pub fn of(expression: &Expression, rules: &Rules) -> Self {
        match expression {
            Expression::Die(die) => Self::die(*die),
            Expression::Negated(inner) => {
                Self(0).step(Operator::Subtract, Self::of(inner, rules), rules)
            }
            Expression::Step(step) => {
                Self::of(&step.0, rules).step(step.1, Self::of(&step.2, rules), rules)
            }
        }
    }

    pub fn die(die: i64) -> Self {
        Self(if die == 1 { 1 } else { xxh3_64(&die.to_le_bytes()) % PRIME })
    }

    pub fn step(self, operator: Operator, right: Self, rules: &Rules) -> Self {
        Self(match operator {
            Operator::Add => (self.0 + right.0) % PRIME,
            Operator::Subtract => (self.0 + PRIME - right.0) % PRIME,
            Operator::Multiply => product(self.0, right.0),
            Operator::Divide if rules.division != Division::Truncate => {
                product(self.0, inverse(right.0))
            }
            Operator::Divide | Operator::Remainder | Operator::Power | Operator::Root => {
                let call = [operator as u64, self.0, right.0].map(u64::to_le_bytes);
                xxh3_64(call.as_flattened()) % PRIME
            }
        })
    }
}

fn product(a: u64, b: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b);
    // 2^61 is 1 modulo the prime.
    let folded = (wide as u64 & PRIME) + (wide >> 61) as u64;
    folded.checked_sub(PRIME).unwrap_or(folded)
}

/// By Fermat's little theorem, `a` to the power `PRIME - 2`.
fn inverse(a: u64) -> u64 {
    let mut result = 1;
    let mut square = a;
    for bit in 0..61 {
        if (PRIME - 2) >> bit & 1 == 1 {
            result = product(result, square);
        }
        square = product(square, square);
    }
    result
}
