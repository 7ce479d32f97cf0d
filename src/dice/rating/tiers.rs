//! Tiers: the quintiles of the ratings of a game's solvable problems.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::memo::MAX_STEPS;
use super::{Rater, Rating};
use crate::dice::{Draw, Error, Game, SetSpace, Supply, draw};
use crate::text::format::pluralize;

/// With more sets than this, a fixed sample represents them all.
const MAX_SETS: usize = 2_000;
/// The work budget for all of them together, in steps.
const MAX_TOTAL_STEPS: u64 = 1_000_000_000;
const MAX_BATCH: u64 = 128;

/// From 1, the easiest fifth, to 5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tier(u8);

impl Tier {
    pub fn number(self) -> u8 {
        self.0
    }
}

impl std::fmt::Display for Tier {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tiers {
    starts: Option<[Rating; 4]>,
}

impl Tiers {
    /// The tiers of the problems with `count` dice. `rater` has the game's rules and targets.
    pub fn new(game: &Game, count: usize, rater: &Rater) -> Result<Self, Error> {
        game.rules.check_count(count)?;
        let problems = histogram(&representative_sets(game, count)?, rater).ok_or_else(|| {
            Error::BadInput(format!(
                "finding the tiers of {} under these rules passes the work budget; use fewer dice, \
                 fewer operators or fewer faces",
                pluralize(count, "die")
            ))
        })?;
        let total: u64 = problems.iter().sum();
        // A tier starts just above the rating at which its fifths of the problems are reached.
        let start = |fifths: u64| {
            let mut so_far = 0;
            let hundredths = problems.iter().position(|problems| {
                so_far += problems;
                5 * so_far >= fifths * total
            })?;
            Some(Rating::from_hundredths(hundredths as u32 + 1))
        };
        let starts: Option<Vec<Rating>> = (1..=4).map(start).collect();
        Ok(Self { starts: starts.and_then(|starts| starts.try_into().ok()) })
    }

    /// The lowest rating of tiers 2 to 5. `None` if there was no solvable problem to compare with.
    pub fn starts(&self) -> Option<[Rating; 4]> {
        self.starts
    }

    /// Without [`Self::starts`] nothing is rated lower, and the tier is 1.
    pub fn tier(&self, rating: Rating) -> Tier {
        Tier(1 + self.starts.iter().flatten().filter(|&&start| start <= rating).count() as u8)
    }
}

/// How many problems of `sets` have each rating, by hundredths. `None` as soon as the work so far
/// predicts that the total would exceed the budget; like the batches, that depends only on the
/// sets.
fn histogram(sets: &[Vec<i64>], rater: &Rater) -> Option<Vec<u64>> {
    let mut problems = Vec::new();
    let mut done = 0;
    let mut steps = 0;
    while done < sets.len() {
        // Together, the sets of a batch take about the time and memory that one set may.
        let affordable = MAX_STEPS * done as u64 / steps.max(1);
        let batch = affordable.min(done as u64).clamp(1, MAX_BATCH) as usize;
        let batch = &sets[done..sets.len().min(done + batch)];
        let rated: Vec<_> = batch
            .par_iter()
            .map(|dice| rater.ratings_with_cost(dice).ok())
            .collect::<Option<_>>()?;
        for rated in rated {
            steps += rated.steps + rated.ratings.len() as u64;
            for rating in rated.ratings.into_iter().flatten() {
                let hundredths = rating.hundredths() as usize;
                if problems.len() <= hundredths {
                    problems.resize(hundredths + 1, 0);
                }
                problems[hundredths] += 1;
            }
        }
        done += batch.len();
        // A few light sets say little about the rest.
        if steps > MAX_STEPS / 2 && steps * sets.len() as u64 > MAX_TOTAL_STEPS * done as u64 {
            return None;
        }
    }
    Some(problems)
}

/// All the sets, or [`MAX_SETS`] of them. Draws by tier depend on which, so this must never change.
///
/// The XXH3 hashes of 0, 1, 2, …, modulo the number of sets, pick sets by their rank in dictionary
/// order; repeats are skipped. Where sets are too many to number, each hash seeds a roll.
pub(in crate::dice) fn representative_sets(
    game: &Game,
    count: usize,
) -> Result<Vec<Vec<i64>>, Error> {
    let space = SetSpace::new(&game.supply, game.rules.order, count);
    let hashes = (0u64..).map(|number| xxh3_128(&number.to_le_bytes()));
    let Some(size) = space.size() else {
        let supply = match game.supply.draw {
            Draw::Faces => Supply::new(Draw::Faces, game.supply.faces.iter().copied()),
            Draw::Pool => game.supply.clone(),
        };
        return hashes
            .take(MAX_SETS)
            .map(|seed| draw(count as i64, &supply, seed as i64))
            .collect();
    };
    let wanted = size.min(MAX_SETS as u128) as usize;
    let mut seen = FxHashSet::default();
    // The highest hashes would favour the first sets.
    let unbiased = hashes.filter(|&hash| hash < u128::MAX / size * size);
    let ranks = unbiased.map(|hash| hash % size).filter(|&rank| seen.insert(rank));
    Ok(ranks.take(wanted).map(|rank| game.supply.dice(&space.nth(rank))).collect())
}
