//! The depth-first walk over prefixes.

use super::cpu::{BitOps, Kernel};
use super::lookahead::Lookahead;
use super::row::DiceRow;
use super::{PrefixTree, Visitor};
use crate::dice::{Error, Face};

pub struct PrefixWalk<'a, V> {
    tree: &'a PrefixTree,
    row: DiceRow<'a>,
    visitor: &'a mut V,
}

impl<V: Visitor> Kernel for PrefixWalk<'_, V> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(mut self, ops: impl BitOps) -> Self::Output {
        let mut depth = 0;
        loop {
            if self.visit(depth, ops)? {
                depth += 1;
            } else if let Some(next) = self.advance(depth) {
                depth = next;
            } else {
                return Ok(());
            }
        }
    }
}

/// Prepares a row for the die after `depth`. This is most of the walk's machine code, and is not
/// generic over the visitor.
struct Descent<'r, 'a> {
    row: &'r mut DiceRow<'a>,
    depth: usize,
}

impl Kernel for Descent<'_, '_> {
    /// False if there is no need, since the lookahead shows that every face makes every target.
    type Output = Result<bool, Error>;

    #[inline(always)]
    fn run(self, ops: impl BitOps) -> Self::Output {
        let perfect_faces = self.row.lookahead(self.depth, ops);
        if perfect_faces == Lookahead::EVERY_FACE {
            return Ok(false);
        }
        self.row.descend(self.depth, perfect_faces, ops)?;
        Ok(true)
    }
}

impl<'a, V: Visitor> PrefixWalk<'a, V> {
    pub fn new(tree: &'a PrefixTree, prefix: &[Face], visitor: &'a mut V) -> Self {
        Self { tree, row: DiceRow::new(tree, prefix), visitor }
    }

    /// Reports on the prefix up to `depth`, and returns whether the walk must go on below it.
    #[inline(always)]
    fn visit(&mut self, depth: usize, ops: impl BitOps) -> Result<bool, Error> {
        let row = &mut self.row;
        if self.tree.is_checked(depth) {
            if row.check(depth)? {
                self.visitor.perfect(&row.set[..row.fixed.max(depth + 1)]);
                return Ok(false);
            }
            if depth + 1 == self.tree.count {
                self.visitor.imperfect(&row.set, row.missing(depth));
                return Ok(false);
            }
            if depth >= row.fixed {
                self.visitor.imperfect_prefix(&row.set[..=depth], row.missing(depth));
            }
        }
        let has_descended = ops.call(Descent { row, depth })?;
        if !has_descended {
            for face in 0..Lookahead::EVERY_FACE.count_ones() as Face {
                row.set[depth + 1] = face;
                self.visitor.perfect(&row.set[..depth + 2]);
            }
            row.set[depth + 1] = 0;
        }
        Ok(has_descended)
    }

    /// Skips the subtree of the prefix up to `depth`, and returns the depth of the next prefix.
    #[inline(always)]
    fn advance(&mut self, mut depth: usize) -> Option<usize> {
        let row = &mut self.row;
        while depth >= row.fixed {
            row.set[depth] += 1;
            if usize::from(row.set[depth]) < self.tree.faces.len() {
                return Some(depth);
            }
            row.set[depth] = 0;
            depth = depth.checked_sub(1)?;
        }
        None
    }
}
