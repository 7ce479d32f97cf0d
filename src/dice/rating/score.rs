//! The ease of a step, the score of a value's derivations, and the rating that follows from it.

use serde::{Deserialize, Serialize};

use super::memo::{Memo, NodeCache, PlannedSet, Summary};
use crate::dice::equation::{Operation, Step};
use crate::dice::split_search::LastStep;
use crate::dice::{Error, Operator, Rational};

/// How hard a problem is, in whole hundredths: −log₂ of the mean score of its equations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rating(u32);

impl Rating {
    pub fn from_hundredths(hundredths: u32) -> Self {
        Self(hundredths)
    }

    pub fn hundredths(self) -> u32 {
        self.0
    }
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

/// The ratings of the targets of one set, and the steps that it took to find them.
pub struct SetRatings {
    pub ratings: Vec<Option<Rating>>,
    pub steps: u64,
}

pub fn rate(
    set: PlannedSet,
    targets: &[i64],
    cache: Option<&NodeCache<Score>>,
) -> Result<SetRatings, Error> {
    let memo = Memo::fill(set, cache)?;
    let mut means: Vec<Option<Score>> = vec![None; targets.len()];
    for hit in memo.target_hits(targets) {
        let weight = Score::from(set.plan.weights[set.plan.nodes[hit.node].dice_count]);
        let score = hit.summary.times(weight, 1.0);
        match &mut means[hit.target] {
            Some(mean) => mean.merge(score),
            none => *none = Some(score),
        }
    }
    let ratings = means.into_iter().map(|mean| mean.map(Score::rating)).collect();
    Ok(SetRatings { ratings, steps: memo.steps })
}

/// From 0 to 1: higher for smaller and simpler steps.
#[inline(always)]
pub fn ease(&Step { operation: Operation { left, operator, right }, value }: &Step) -> f64 {
    // `&` and `|` avoid branches that are hard to predict.
    let is_smaller_and_trivial = |side: Rational, other: Rational| {
        let magnitude = side.numerator().unsigned_abs();
        let is_other_below_one = other.numerator().unsigned_abs() < other.denominator() as u64;
        (magnitude == 0) | (magnitude == 1) & (side.denominator() == 1) & !is_other_below_one
    };
    let is_obvious =
        (left == right) | is_smaller_and_trivial(left, right) | is_smaller_and_trivial(right, left);
    let is_unusual = match (operator, left.as_integer(), right.as_integer(), value.as_integer()) {
        (Operator::Remainder | Operator::Power | Operator::Root, ..) => true,
        (Operator::Divide, Some(a), Some(b), Some(quotient)) => quotient * b != a,
        _ => false,
    };
    let halvings = u32::from(!is_obvious)
        + u32::from(value.numerator() < 0)
        + 4 * u32::from(value.as_integer().is_none())
        + 2 * u32::from(is_unusual);
    let magnitude = value.to_f64().abs();
    1.0 / (magnitude.max(1.0).sqrt() * f64::from(1 << halvings))
}

/// A product of eases, or a sum of such. A long row can score less than any `f64` above zero, so
/// this is `scaled / 2^shift`.
#[derive(Debug, Clone, Copy)]
pub struct Score {
    scaled: f64,
    shift: i32,
}

impl From<f64> for Score {
    fn from(scaled: f64) -> Self {
        Self { scaled, shift: 0 }
    }
}

impl Score {
    const SHIFT: i32 = 256;
    const SHIFT_BELOW: f64 = 1e-77;

    #[inline]
    pub fn times(self, other: Self, ease: f64) -> Self {
        let mut product =
            Self { scaled: self.scaled * other.scaled * ease, shift: self.shift + other.shift };
        while product.scaled < Self::SHIFT_BELOW {
            product.scaled = libm::scalbn(product.scaled, Self::SHIFT);
            product.shift += Self::SHIFT;
        }
        product
    }

    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        let shift = self.shift.min(other.shift);
        self.scaled_by(shift) > other.scaled_by(shift)
    }

    #[inline]
    fn scaled_by(self, shift: i32) -> f64 {
        if shift == self.shift {
            self.scaled
        } else {
            libm::scalbn(self.scaled, shift - self.shift)
        }
    }

    /// The rating of a problem with this mean score.
    pub fn rating(self) -> Rating {
        Rating((100.0 * (f64::from(self.shift) - libm::log2(self.scaled)) + 0.5) as u32)
    }
}

impl Summary for Score {
    fn for_die() -> Self {
        1.0.into()
    }

    #[inline(always)]
    fn for_step(step: &Step, _: LastStep, left: &Self, right: &Self) -> Self {
        left.times(*right, ease(step))
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        let shift = self.shift.min(other.shift);
        *self = Self { scaled: self.scaled_by(shift) + other.scaled_by(shift), shift };
    }
}
