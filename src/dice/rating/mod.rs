//! Problems: how hard is one set with one target, how many solutions has it, and which is plainest?
//!
//! All three are sums or choices over every equation, and all follow from the last step. A [`plan`]
//! lists the last steps that the rules allow, and a [`memo`] follows it, keeping a note for each
//! value: a [`score`], the best way to it for the [`key`], or what [`counting`] needs. Sets share
//! pages of the ledger through [`caches`], but no result or refusal depends on what came before.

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
