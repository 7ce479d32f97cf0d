//! Rates one problem (a set and a target), counts its solutions and picks the simplest. The
//! searches elsewhere in `dice` need only one solution; these results depend on every equation.
//!
//! All three are computed by dynamic programming over the last step. A [`plan`] lists the last
//! steps that the rules allow, and a [`memo`] table follows it, keeping a summary of the
//! derivations of each value: a [`score`], the best derivation for the answer [`key`], or what
//! [`counting`] needs. Sets share memo tables through [`caches`], but no result or error depends on
//! which sets came before.

mod caches;
mod countdown;
mod counting;
mod key;
mod memo;
mod plan;
mod rater;
mod score;
mod tiers;

pub use rater::Rater;
pub use score::Rating;
#[cfg(test)]
pub(super) use tiers::representative_sets;
pub use tiers::{Tier, Tiers};
