//! The depth-first walk over prefixes, which looks up all the suffixes of each at once.

use super::blocks::{Blocks, Frontier, Inputs, Suffixes, is_empty};
use super::partial::PartialEquation;
use crate::dice::{Error, Face, Visitor};

/// Finds what one set misses, where its lists were too long.
pub type Fallback<'a> = &'a dyn Fn(&[i64]) -> Result<Vec<u64>, Error>;

pub struct SuffixWalk<'a, V> {
    pub count: usize,
    pub prefix: &'a [Face],
    pub suffix_length: usize,
    pub is_closed: bool,
    /// The dice so far.
    pub set: Vec<Face>,
    pub fallback: Fallback<'a>,
    pub visitor: &'a mut V,
}

impl<V: Visitor> SuffixWalk<'_, V> {
    pub fn visit<P: PartialEquation>(
        &mut self,
        blocks: &Blocks<P>,
        frontier: &Frontier<P>,
    ) -> Result<(), Error> {
        let depth = self.set.len();
        if self.is_closed && is_empty(&blocks.block(frontier, Suffixes::all(0)).0) {
            self.visitor.perfect(if depth < self.prefix.len() { self.prefix } else { &self.set });
            return Ok(());
        }
        if depth + self.suffix_length == self.count {
            return self.visit_suffixes(blocks, frontier);
        }
        for (face, &die) in (0..).zip(&blocks.inputs.faces) {
            if self.prefix.get(depth).is_none_or(|&fixed| fixed == face) {
                self.set.push(face);
                self.visit(blocks, &blocks.after(frontier, die).sorted())?;
                self.set.pop();
            }
        }
        Ok(())
    }

    fn visit_suffixes<P: PartialEquation>(
        &mut self,
        blocks: &Blocks<P>,
        frontier: &Frontier<P>,
    ) -> Result<(), Error> {
        let Inputs { targets, faces, .. } = &blocks.inputs;
        let fixed = self.prefix.get(self.set.len()..).unwrap_or_default();
        let (block, is_exact) =
            blocks.block(frontier, Suffixes { length: self.suffix_length, fixed });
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
