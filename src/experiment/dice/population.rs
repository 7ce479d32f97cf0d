//! The sets of one dice count, as something to draw from.

use rayon::prelude::*;

use crate::config::{Ranges, percentage_text};
use crate::dice::{Face, Game, Solver, Space, Targets, Visitor};
use crate::experiment::dealer::Dealer;
use crate::experiment::draw::{Level, Population};
use crate::failure::{Failure, Result};
use crate::text::words::counted;

pub struct Sets<'a> {
    pub game: &'a Game,
    pub space: &'a Space,
    pub solver: &'a Solver,
    pub difficulty: Option<&'a Ranges>,
}

/// A difficulty in ten-thousandths of a percent, rounded as the tables show it.
#[inline]
pub fn difficulty_level(unsolvable: u32, targets: &Targets) -> Level {
    let total = u64::from(targets.total());
    Level(((u64::from(unsolvable) * 2_000_000 + total) / (2 * total)) as u32)
}

impl Population for Sets<'_> {
    type Instance = Vec<Face>;

    fn describe(&self, number: u128) -> String {
        format!("{} of {}", counted(number, "set"), counted(self.space.count(), "die"))
    }

    fn parts(&self) -> usize {
        self.space.count()
    }

    fn size(&self) -> Option<u128> {
        self.space.size()
    }

    fn nth(&self, rank: u64) -> Vec<Face> {
        self.space.nth(rank.into())
    }

    fn random(&self, dealer: &mut Dealer) -> Result<Vec<Face>> {
        if self.space.is_product() {
            return Ok((0..self.space.count())
                .map(|_| dealer.below(self.game.supply.faces.len() as u128) as Face)
                .collect());
        }
        let size = self.space.size().ok_or_else(|| {
            Failure::new("this pool gives more rows of dice than 128 bits can count; lower `count`")
        })?;
        Ok(self.space.nth(dealer.below(size)))
    }

    fn filter(&self) -> Option<(&'static str, &Ranges)> {
        self.difficulty.map(|ranges| ("difficulty", ranges))
    }

    fn level_text(&self, level: i64) -> String {
        percentage_text(level)
    }

    fn level(&self, set: &Vec<Face>) -> Result<Level> {
        Ok(difficulty_level(
            self.solver.unsolvable(&self.game.supply.dice(set))?,
            &self.game.targets,
        ))
    }

    fn all_levels(&self) -> Option<Result<Vec<Level>>> {
        let tree = self.solver.tree().filter(|_| self.space.is_product())?;
        let walk = |first: Face| {
            let mut levels = Levels { sets: self, levels: Vec::new() };
            tree.walk(&[first], &mut levels)?;
            Ok(levels.levels)
        };
        let parts: Result<Vec<_>> =
            (0..self.game.supply.faces.len() as Face).into_par_iter().map(walk).collect();
        Some(parts.map(|parts| parts.concat()))
    }
}

struct Levels<'a> {
    sets: &'a Sets<'a>,
    levels: Vec<Level>,
}

impl Visitor for Levels<'_> {
    fn perfect(&mut self, prefix: &[Face]) {
        let endings =
            self.sets.game.supply.faces.len().pow((self.sets.space.count() - prefix.len()) as u32);
        self.levels.extend(std::iter::repeat_n(Level(0), endings));
    }

    fn imperfect(&mut self, _: &[Face], missing: &[u64]) {
        let targets = &self.sets.game.targets;
        self.levels.push(difficulty_level(targets.count(missing), targets));
    }
}
