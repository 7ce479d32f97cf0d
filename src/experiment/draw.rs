//! Drawing different instances uniformly, the same in every release.
//!
//! Candidates come in an order that depends only on the seed and the population, and each is kept
//! or passed over on its own merits. So asking for more never changes the earlier draws.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::dealer::{Dealer, Shuffle};
use crate::config::{Draws, Narrowing, Ranges};
use crate::failure::{Failure, Result};
use crate::text::words::{counted, grouped};

/// A population up to this size is shuffled, and so can be exhausted.
const MAX_LISTED: u128 = 1 << 24;
const TRIES_PER_INSTANCE: u64 = 1_000;
/// The most instances in a draw, and the most dice or cells in all of them.
const MAX_DRAWN: u64 = 1 << 24;
const MAX_DRAWN_PARTS: u64 = 1 << 28;

/// What a filter looks at: a difficulty or an optimal length.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub u32);

impl Level {
    /// No filter keeps this.
    pub const NONE: Self = Self(u32::MAX);

    pub fn passes(self, filter: &Ranges) -> bool {
        self != Self::NONE && filter.contains(self.0.into())
    }
}

pub trait Population: Sync {
    type Instance: Clone + Eq + Hash + Send + Sync;

    /// The instances in words, with `number` before them.
    fn describe(&self, number: u128) -> String;
    /// The dice or cells in one instance.
    fn parts(&self) -> usize;
    fn size(&self) -> Option<u128>;
    fn nth(&self, rank: u64) -> Self::Instance;
    /// A uniform draw from a population too large to list.
    fn random(&self, dealer: &mut Dealer) -> Result<Self::Instance>;

    /// The filter's key and its ranges.
    fn filter(&self) -> Option<(&'static str, &Ranges)>;
    fn level_text(&self, level: i64) -> String;
    fn level(&self, instance: &Self::Instance) -> Result<Level>;
    /// Every instance's level by rank, where that is much faster than asking one by one.
    fn all_levels(&self) -> Option<Result<Vec<Level>>>;

    /// What stands for all the instances that count as the same as this one, if any others do.
    fn class(&self, _: &Self::Instance) -> Option<Self::Instance> {
        None
    }
}

/// A chosen instance, and its row in the `from` file.
pub struct Pick<I> {
    pub instance: I,
    pub row: Option<usize>,
}

/// The listed instances, in order.
pub fn listed<I>(narrowing: &mut Narrowing<I>) -> Option<Vec<Pick<I>>> {
    Some(
        narrowing
            .listed
            .take()?
            .into_iter()
            .enumerate()
            .map(|(row, instance)| Pick { instance, row: Some(row) })
            .collect(),
    )
}

/// Draws from the population, or from `among` if given. `stream` keeps separate draws independent.
pub fn draw<P: Population>(
    population: &P,
    among: Option<&[&Pick<P::Instance>]>,
    draws: &Draws,
    stream: u64,
) -> Result<Vec<Pick<P::Instance>>> {
    let size = among.map_or(population.size(), |among| Some(among.len() as u128));
    let mut drawing = Drawing {
        population,
        among,
        draws,
        dealer: Dealer::new(draws.seed, stream),
        shuffle: size.filter(|&size| size <= MAX_LISTED).map(|size| Shuffle::new(size as usize)),
        all_levels: None,
        levels_met: None,
    };
    let most = MAX_DRAWN.min(MAX_DRAWN_PARTS / population.parts() as u64);
    let is_plain = among.is_none()
        && population.filter().is_none()
        && population.class(&population.nth(0)).is_none();
    let mut picks = match size {
        Some(size) if is_plain && size < draws.wanted.into() => return Err(drawing.too_few(size)),
        _ if draws.wanted > most && drawing.shuffle.is_none() => {
            return Err(Failure::at(
                &draws.label,
                format!("the limit for a draw of this kind is {}; ask for fewer", grouped(most)),
            ));
        }
        _ => drawing.run()?,
    };
    if draws.is_roster {
        picks.iter_mut().enumerate().for_each(|(row, pick)| pick.row = Some(row));
    }
    Ok(picks)
}

struct Drawing<'a, P: Population> {
    population: &'a P,
    among: Option<&'a [&'a Pick<P::Instance>]>,
    draws: &'a Draws,
    dealer: Dealer,
    shuffle: Option<Shuffle>,
    all_levels: Option<Vec<Level>>,
    levels_met: Option<(Level, Level)>,
}

impl<P: Population> Drawing<'_, P> {
    fn run(&mut self) -> Result<Vec<Pick<P::Instance>>> {
        let population = self.population;
        let wanted = self.draws.wanted;
        let mut picks = Vec::new();
        let mut classes = FxHashSet::default();
        let mut tries = 0;
        let most_tries =
            self.shuffle.as_ref().map_or(wanted.saturating_mul(TRIES_PER_INSTANCE), Shuffle::size);
        while tries < most_tries {
            let batch = (wanted - picks.len() as u64)
                .max(tries / 4)
                .clamp(8, 4_096)
                .min(most_tries - tries);
            tries += batch;
            for (pick, level) in self.candidates(batch)? {
                if self.keeps(level?)
                    && classes.insert(
                        population.class(&pick.instance).unwrap_or_else(|| pick.instance.clone()),
                    )
                {
                    picks.push(pick);
                    if picks.len() as u64 == wanted {
                        return Ok(picks);
                    }
                }
            }
            let is_slow =
                self.shuffle.is_some() && self.among.is_none() && tries > 1_000 + most_tries / 256;
            if is_slow && self.all_levels.is_none() && population.filter().is_some() {
                self.all_levels = population.all_levels().transpose()?;
            }
        }
        Err(self.too_few(picks.len() as u128))
    }

    /// The next candidates, with their levels worked out in parallel.
    #[expect(
        clippy::type_complexity,
        reason = "a level that fails matters only if the draw reaches it"
    )]
    fn candidates(&mut self, count: u64) -> Result<Vec<(Pick<P::Instance>, Result<Level>)>> {
        let mut picks = Vec::new();
        for _ in 0..count {
            let rank = self.shuffle.as_mut().and_then(|shuffle| shuffle.next(&mut self.dealer));
            let known = self.all_levels.as_ref().zip(rank).map(|(levels, rank)| levels[rank]);
            let (instance, row) = match (rank, self.among) {
                _ if known.is_some_and(|level| !self.keeps(level)) => continue,
                (Some(rank), Some(among)) => (among[rank].instance.clone(), among[rank].row),
                (Some(rank), None) => (self.population.nth(rank as u64), None),
                (None, _) => (self.population.random(&mut self.dealer)?, None),
            };
            picks.push((
                Pick { instance, row },
                known.or(self.population.filter().is_none().then_some(Level::NONE)),
            ));
        }
        let population = self.population;
        let measure = |(pick, known): (Pick<_>, Option<Level>)| {
            let level = known.map_or_else(|| population.level(&pick.instance), Ok);
            (pick, level)
        };
        Ok(picks.into_par_iter().map(measure).collect())
    }

    fn keeps(&mut self, level: Level) -> bool {
        if level != Level::NONE {
            let (lowest, highest) = self.levels_met.unwrap_or((level, level));
            self.levels_met = Some((lowest.min(level), highest.max(level)));
        }
        self.population.filter().is_none_or(|(_, ranges)| level.passes(ranges))
    }

    fn too_few(&self, found: u128) -> Failure {
        let population = self.population;
        let mut which = format!("only {}", population.describe(found)).replace("only 0 ", "no ");
        let mut fix =
            if self.draws.is_roster { "shorten the roster" } else { "ask for fewer" }.to_owned();
        if let Some((key, ranges)) = population.filter() {
            which += &format!(" with {key} {}", ranges.text(|level| population.level_text(level)));
            if let Some((lowest, highest)) = self.levels_met {
                let [lowest, highest] =
                    [lowest, highest].map(|level| population.level_text(level.0.into()));
                let whose =
                    if self.shuffle.is_some() { "the values that exist" } else { "the values met" };
                fix += &format!(", or widen `{key}`: {whose} span {lowest}..{highest}");
            }
        }
        let wanted = self.draws.wanted;
        let shortfall = match (&self.shuffle, self.among) {
            (_, Some(_)) => format!("the list has {which}, repeats aside"),
            (None, _) if population.size().is_none_or(|size| size >= wanted.into()) => {
                format!(
                    "{} found {which}",
                    counted(wanted.saturating_mul(TRIES_PER_INSTANCE), "random draw")
                )
            }
            _ => format!("there {} {which}", if found == 1 { "is" } else { "are" }),
        };
        Failure::at(
            &self.draws.label,
            format!("{} wanted, but {shortfall}; {fix}", grouped(wanted)),
        )
    }
}
