//! The depth-first walk over prefixes.

use super::cpu::{BitOps, Kernel};
use super::lookahead::Glance;
use super::row::DiceRow;
use super::{PrefixTree, Visitor};
use crate::dice::{Error, Face};

pub struct Walk<'a, V> {
    tree: &'a PrefixTree,
    row: DiceRow<'a>,
    visitor: &'a mut V,
}

impl<V: Visitor> Kernel for Walk<'_, V> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(mut self, ops: impl BitOps) -> Self::Output {
        let mut place = 0;
        loop {
            if self.visit(place, ops)? {
                place += 1;
            } else if let Some(turned) = self.turn_to_next_prefix(place) {
                place = turned;
            } else {
                return Ok(());
            }
        }
    }
}

/// Gets a row ready for the die after `place`. This is most of the walk's code, and no visitor's.
struct Descent<'r, 'a> {
    row: &'r mut DiceRow<'a>,
    place: usize,
}

impl Kernel for Descent<'_, '_> {
    /// False if there is no need, since a glance shows that every face makes every target.
    type Output = Result<bool, Error>;

    #[inline(always)]
    fn run(self, ops: impl BitOps) -> Self::Output {
        let perfect_faces = self.row.glance(self.place, ops);
        if perfect_faces == Glance::EVERY_FACE {
            return Ok(false);
        }
        self.row.descend(self.place, perfect_faces, ops)?;
        Ok(true)
    }
}

impl<'a, V: Visitor> Walk<'a, V> {
    pub fn new(tree: &'a PrefixTree, prefix: &[Face], visitor: &'a mut V) -> Self {
        Self { tree, row: DiceRow::new(tree, prefix), visitor }
    }

    /// Reports on the prefix up to `place`, and says whether the walk must go on below it.
    #[inline(always)]
    fn visit(&mut self, place: usize, ops: impl BitOps) -> Result<bool, Error> {
        let row = &mut self.row;
        if self.tree.is_judged(place) {
            if row.judge(place)? {
                self.visitor.perfect(&row.set[..row.fixed.max(place + 1)]);
                return Ok(false);
            }
            if place + 1 == self.tree.count {
                self.visitor.imperfect(&row.set, row.missing(place));
                return Ok(false);
            }
            if place >= row.fixed {
                self.visitor.imperfect_prefix(&row.set[..=place], row.missing(place));
            }
        }
        let has_descended = ops.call(Descent { row, place })?;
        if !has_descended {
            for face in 0..Glance::EVERY_FACE.count_ones() as Face {
                row.set[place + 1] = face;
                self.visitor.perfect(&row.set[..place + 2]);
            }
            row.set[place + 1] = 0;
        }
        Ok(has_descended)
    }

    /// Moves past all that starts with the prefix up to `place`, and returns the new last place.
    #[inline(always)]
    fn turn_to_next_prefix(&mut self, mut place: usize) -> Option<usize> {
        let row = &mut self.row;
        while place >= row.fixed {
            row.set[place] += 1;
            if usize::from(row.set[place]) < self.tree.faces.len() {
                return Some(place);
            }
            row.set[place] = 0;
            place = place.checked_sub(1)?;
        }
        None
    }
}
