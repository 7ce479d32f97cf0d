//! The sweep for dice in fixed order without brackets. It is slower than `prefix_walk`, but also
//! handles precedence, fractions and unused dice.
//!
//! What the last dice of a set, its *suffix*, can make depends only on the
//! [`PartialEquation`](partial::PartialEquation) so far. So each of those gets one table, of the
//! targets that each suffix makes from it. All the sets with one prefix then follow from the tables
//! of that prefix's partial equations.
//!
//! Tables only save work. Once their memory is used up, a partial equation without one is extended
//! by a die, after which a shorter table may apply.

mod blocks;
mod partial;
mod table;
mod walk;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::blocks::{Blocks, Frontier, Inputs, Limits};
use self::partial::OperatorStack;
use self::walk::{Fallback, SuffixWalk};
use super::prefix_walk::is_closed;
use super::{Error, Face, Grouping, Order, Rational, Rules, Targets, Usage, Visitor};

/// Limits on the number of suffixes of one length, and on the words for all their targets.
const MAX_SUFFIXES: usize = 10_000;
const MAX_BLOCK_WORDS: usize = 1 << 16;
const MAX_SUFFIX_LENGTH: usize = 8;

const LIMITS: Limits = Limits { bytes: 200 << 20, partials: 1 << 17 };

enum ByGrouping {
    LeftToRight(Blocks<Rational>),
    Precedence(Blocks<OperatorStack>),
}

/// Clones share their tables, which hold for any number of dice.
#[derive(Clone)]
pub struct SuffixTables {
    blocks: Arc<ByGrouping>,
    max_length: usize,
    /// Whether a prefix that makes every target does so whatever follows.
    is_closed: bool,
}

impl SuffixTables {
    /// For sets of up to `max_count` of these ascending `faces`, if the rules suit.
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64], max_count: usize) -> Option<Self> {
        let fits = |length: &usize| {
            faces.len().checked_pow(*length as u32).is_some_and(|suffixes| {
                suffixes <= MAX_SUFFIXES
                    && suffixes * targets.all_missing().len() <= MAX_BLOCK_WORDS
            })
        };
        let max_length = (1..=MAX_SUFFIX_LENGTH.min(max_count / 2)).rfind(fits).unwrap_or(0);
        Self::with_limits(rules, targets, faces, max_length, LIMITS)
    }

    fn with_limits(
        rules: &Rules,
        targets: &Targets,
        faces: &[i64],
        max_length: usize,
        limits: Limits,
    ) -> Option<Self> {
        let inputs = Inputs { rules: *rules, targets: targets.clone(), faces: faces.to_vec() };
        let blocks = match (rules.order, rules.grouping) {
            (Order::Any, _) | (_, Grouping::Brackets) => return None,
            (_, Grouping::LeftToRight) => {
                ByGrouping::LeftToRight(Blocks::new(inputs, max_length, limits))
            }
            (_, Grouping::Precedence) => {
                ByGrouping::Precedence(Blocks::new(inputs, max_length, limits))
            }
        };
        let is_closed =
            rules.usage == Usage::Some || rules.is_row() && is_closed(rules, targets, faces);
        Some(Self { blocks: Arc::new(blocks), max_length, is_closed })
    }

    /// A walk over sets of `count` dice is quickest if its prefix leaves at least this many.
    pub fn suffix_length(&self, count: usize) -> usize {
        self.max_length.min(count / 2)
    }

    /// Visits every set of `count` dice that starts with `prefix`.
    pub fn walk(
        &self,
        count: usize,
        prefix: &[Face],
        fallback: Fallback,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        let suffix_length = self.suffix_length(count);
        let is_closed = self.is_closed;
        let set = Vec::with_capacity(count);
        let mut walk =
            SuffixWalk { count, prefix, suffix_length, is_closed, set, fallback, visitor };
        match &*self.blocks {
            ByGrouping::LeftToRight(blocks) => walk.visit(blocks, &Frontier::start()),
            ByGrouping::Precedence(blocks) => walk.visit(blocks, &Frontier::start()),
        }
    }
}
