//! Sweeping dice in fixed order and without brackets, under any rules.
//!
//! What the last dice of a set, its *suffix*, can make depends only on the [`Partial`] equation so
//! far. So each of those gets one table, of the targets that each suffix makes from it. All the
//! sets with one prefix then follow from the tables of that prefix's partial equations.
//!
//! Tables only save work. Once their memory is used up, a partial equation without one is taken a
//! die further, where it may meet a shorter table.

mod blocks;
mod partial;
mod table;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::blocks::{Blocks, Reached, Suffixes, is_empty};
use self::partial::{Partial, Stack};
use super::prefix_walk::is_closed;
use super::{Error, Face, Grouping, Order, Rational, Rules, Targets, Usage, Visitor};

/// The most suffixes of one length, and the most words for all their targets.
const MAX_SUFFIXES: usize = 10_000;
const MAX_BLOCK_WORDS: usize = 1 << 16;
const MAX_SUFFIX_LENGTH: usize = 8;

#[derive(Clone, Copy)]
struct Limits {
    /// For all tables together.
    bytes: usize,
    /// For one list of partial equations.
    partials: usize,
}

const LIMITS: Limits = Limits { bytes: 200 << 20, partials: 1 << 17 };

struct Settings {
    rules: Rules,
    targets: Targets,
    faces: Vec<i64>,
}

enum ByGrouping {
    LeftToRight(Blocks<Rational>),
    Precedence(Blocks<Stack>),
}

/// Clones share their tables, which hold for any number of dice.
#[derive(Clone)]
pub struct SuffixTables {
    blocks: Arc<ByGrouping>,
    max_length: usize,
    /// Whether a prefix that makes every target does so whatever follows.
    is_closed: bool,
}

/// Finds what one set misses, where its lists were too long.
pub type Fallback<'a> = &'a dyn Fn(&[i64]) -> Result<Vec<u64>, Error>;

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
        Self::with(rules, targets, faces, max_length, LIMITS)
    }

    fn with(
        rules: &Rules,
        targets: &Targets,
        faces: &[i64],
        max_length: usize,
        limits: Limits,
    ) -> Option<Self> {
        let settings = Settings { rules: *rules, targets: targets.clone(), faces: faces.to_vec() };
        let blocks = match (rules.order, rules.grouping) {
            (Order::Any, _) | (_, Grouping::Brackets) => return None,
            (_, Grouping::LeftToRight) => {
                ByGrouping::LeftToRight(Blocks::new(settings, max_length, limits))
            }
            (_, Grouping::Precedence) => {
                ByGrouping::Precedence(Blocks::new(settings, max_length, limits))
            }
        };
        let is_closed =
            rules.usage == Usage::Some || rules.is_row() && is_closed(rules, targets, faces);
        Some(Self { blocks: Arc::new(blocks), max_length, is_closed })
    }

    /// A walk over sets of `count` dice is quickest if its prefix leaves at least so many.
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
        let mut walk = Walk { count, prefix, suffix_length, is_closed, set, fallback, visitor };
        match &*self.blocks {
            ByGrouping::LeftToRight(blocks) => walk.visit(blocks, &Reached::start()),
            ByGrouping::Precedence(blocks) => walk.visit(blocks, &Reached::start()),
        }
    }
}

struct Walk<'a, V> {
    count: usize,
    prefix: &'a [Face],
    suffix_length: usize,
    is_closed: bool,
    /// The dice so far.
    set: Vec<Face>,
    fallback: Fallback<'a>,
    visitor: &'a mut V,
}

impl<V: Visitor> Walk<'_, V> {
    fn visit<P: Partial>(&mut self, blocks: &Blocks<P>, reached: &Reached<P>) -> Result<(), Error> {
        let depth = self.set.len();
        if self.is_closed && is_empty(&blocks.block(reached, Suffixes::all(0)).0) {
            self.visitor.perfect(if depth < self.prefix.len() { self.prefix } else { &self.set });
            return Ok(());
        }
        if depth + self.suffix_length == self.count {
            return self.visit_suffixes(blocks, reached);
        }
        for (face, &die) in (0..).zip(&blocks.settings.faces) {
            if self.prefix.get(depth).is_none_or(|&fixed| fixed == face) {
                self.set.push(face);
                self.visit(blocks, &blocks.after(reached, die).sorted())?;
                self.set.pop();
            }
        }
        Ok(())
    }

    fn visit_suffixes<P: Partial>(
        &mut self,
        blocks: &Blocks<P>,
        reached: &Reached<P>,
    ) -> Result<(), Error> {
        let Settings { targets, faces, .. } = &blocks.settings;
        let fixed = self.prefix.get(self.set.len()..).unwrap_or_default();
        let (block, is_exact) =
            blocks.block(reached, Suffixes { length: self.suffix_length, fixed });
        let mut set = [&self.set, fixed].concat();
        set.resize(self.count, 0);
        for mut missing in block.chunks_exact(targets.all_missing().len()) {
            let exact;
            if !is_exact && !is_empty(missing) {
                let dice: Vec<i64> = set.iter().map(|&face| faces[usize::from(face)]).collect();
                exact = (self.fallback)(&dice)?;
                missing = &exact;
            }
            if is_empty(missing) {
                self.visitor.perfect(&set);
            } else {
                self.visitor.imperfect(&set, missing);
            }
            for face in set.iter_mut().rev() {
                *face += 1;
                if usize::from(*face) < faces.len() {
                    break;
                }
                *face = 0;
            }
        }
        Ok(())
    }
}
