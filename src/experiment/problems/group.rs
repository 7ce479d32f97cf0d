//! The problems of one dice count: how they are rated and filtered.

use num_bigint::BigUint;

use crate::dice::{Rater, Rating, SetSpace, Tiers};
use crate::experiment::population::Level;
use crate::experiment::{Filters, Ranges};

/// The sets of one dice count, and what rates their problems.
pub struct ProblemGroup {
    pub space: SetSpace,
    pub rater: Rater,
    /// Computed just before the run. Stays `None` for a list whose tiers exceed the work budget.
    pub tiers: Option<Tiers>,
}

impl ProblemGroup {
    pub fn tier(&self, rating: Rating) -> Option<u32> {
        Some(self.tiers.as_ref()?.tier(rating).number().into())
    }

    /// Whether the filters that look only at the rating keep a problem.
    #[inline]
    pub fn accepts_rating(&self, filters: &Filters, rating: Option<Rating>) -> bool {
        let has_tier = |tiers: &Ranges| {
            rating
                .and_then(|rating| self.tier(rating))
                .is_some_and(|tier| tiers.contains(tier.into()))
        };
        filters.solvable.is_none_or(|solvable| solvable == rating.is_some())
            && filters.rating.as_ref().is_none_or(|ratings| level_of(rating).passes(ratings))
            && filters.tier.as_ref().is_none_or(has_tier)
    }
}

pub fn accepts_solutions(filters: &Filters, solutions: Option<&BigUint>) -> bool {
    let count = solutions.and_then(|count| i64::try_from(count).ok());
    filters
        .solutions
        .as_ref()
        .is_none_or(|ranges| count.is_some_and(|count| ranges.contains(count)))
}

pub fn level_of(rating: Option<Rating>) -> Level {
    rating.map_or(Level::NONE, |rating| Level(rating.hundredths()))
}
