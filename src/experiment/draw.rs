//! Uniform sampling without replacement, which gives the same sample in every release.
//!
//! The order of candidates depends only on the seed and the population, and whether one is accepted
//! does not depend on later ones. So a larger sample starts with the smaller one.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::population::{Level, Pick, Population};
use super::rng::{LazyShuffle, SeededRng};
use crate::error::{Error, Result};
use crate::text::format::{format_duration, pluralize, with_thousands_separators};

/// A population up to this size is shuffled, and so can be exhausted.
const MAX_SHUFFLED: u128 = 1 << 24;
const TRIES_PER_INSTANCE: u64 = 1_000;
/// Limits on the instances in a sample, and on their total dice or cells.
const MAX_DRAWN: u64 = 1 << 24;
const MAX_DRAWN_PARTS: u64 = 1 << 28;
/// Candidates are measured in batches, which grow while they take less than this.
const BATCH_TIME: Duration = Duration::from_millis(100);

pub struct DrawSettings {
    /// How many for the sample, or for each sheet, of each dice count.
    pub per_sheet: u64,
    /// `None` for a sample. Otherwise the classroom draws, for this many sheets.
    pub sheets: Option<u64>,
    pub seed: i64,
    pub is_stratified: bool,
    /// The config key that asks for them and its location, for errors.
    pub label: String,
    /// What to change if there are too few.
    pub shortfall_hint: &'static str,
}

/// How far a draw has got.
#[derive(Debug, Clone, Copy)]
pub struct DrawProgress {
    found: u64,
    wanted: u64,
    tries: u64,
    max_tries: u64,
    seconds: f64,
}

impl std::fmt::Display for DrawProgress {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let for_all_tries =
            self.seconds * self.max_tries.saturating_sub(self.tries) as f64 / self.tries as f64;
        let for_the_rest =
            self.seconds * self.wanted.saturating_sub(self.found) as f64 / self.found as f64;
        let left = if for_the_rest < for_all_tries {
            format!("about {} left", format_duration(for_the_rest))
        } else {
            format!("up to {} left, and there may be too few", format_duration(for_all_tries))
        };
        let [found, wanted, tries] =
            [self.found, self.wanted, self.tries].map(with_thousands_separators);
        write!(f, "drawing: {found} of {wanted} found among {tries} tried; {left}")
    }
}

/// Receives progress reports. Returning an error cancels the draw.
pub type ProgressCallback<'a> = &'a mut dyn FnMut(DrawProgress) -> Result<()>;

pub struct DrawnPick<I> {
    pub pick: Pick<I>,
    pub level: Level,
}

/// A measured instance.
struct Candidate<I> {
    level: Level,
    /// `None` if the filters reject it.
    pick: Option<Pick<I>>,
}

enum Unmeasured<I> {
    Rank(u128),
    Instance(I),
}

pub struct Sampler<'a, P: Population> {
    population: &'a P,
    /// The listed instances, if the draw is from those.
    listed: Option<Vec<&'a Pick<P::Instance>>>,
    draws: &'a DrawSettings,
    wanted: u64,
    rng: SeededRng,
    shuffle: Option<LazyShuffle>,
    /// An error is reported only if the draw reaches it.
    pending: VecDeque<Result<Candidate<P::Instance>>>,
    batch_size: u64,
    tries: u64,
    /// How many of those drawn count toward the wanted.
    found: u64,
    classes: FxHashSet<P::Instance>,
    all_levels: Option<Vec<Level>>,
    level_range: Option<(Level, Level)>,
    started: Instant,
}

impl<'a, P: Population> Sampler<'a, P> {
    /// A draw of `wanted` from the population, or from those of `listed` that belong to it.
    pub fn new(
        population: &'a P,
        listed: Option<&'a [Pick<P::Instance>]>,
        draws: &'a DrawSettings,
        wanted: u64,
    ) -> Result<Self> {
        let listed: Option<Vec<_>> = listed.map(|listed| {
            listed.iter().filter(|pick| population.contains(&pick.instance)).collect()
        });
        let size = listed.as_ref().map_or(population.size(), |listed| Some(listed.len() as u128));
        let shuffled = size.filter(|&size| size <= MAX_SHUFFLED);
        let max = MAX_DRAWN.min(MAX_DRAWN_PARTS / population.parts() as u64);
        if wanted > max && shuffled.is_none() {
            return Err(Error::at(
                &draws.label,
                format!(
                    "the limit for a draw of this kind is {}; ask for fewer",
                    with_thousands_separators(max)
                ),
            ));
        }
        Ok(Self {
            population,
            listed,
            draws,
            wanted,
            rng: SeededRng::new(draws.seed, population.stream()),
            shuffle: shuffled.map(|size| LazyShuffle::new(size as usize)),
            pending: VecDeque::new(),
            batch_size: 8,
            tries: 0,
            found: 0,
            classes: FxHashSet::default(),
            all_levels: None,
            level_range: None,
            started: Instant::now(),
        })
    }

    /// Fails early if an unfiltered population is smaller than the sample.
    pub fn check_size(&self) -> Result<()> {
        let population = self.population;
        let is_unfiltered = self.listed.is_none()
            && population.filter().is_none()
            && population.class(&population.nth(0)).is_none();
        match population.size() {
            Some(size) if is_unfiltered && size < self.wanted.into() => {
                Err(self.too_few_error(size, self.wanted))
            }
            _ => Ok(()),
        }
    }

    pub fn population(&self) -> &'a P {
        self.population
    }

    pub fn wanted(&self) -> u64 {
        self.wanted
    }

    /// The next instance, unless the draw has run out or given up.
    pub fn next(
        &mut self,
        on_progress: ProgressCallback,
    ) -> Result<Option<DrawnPick<P::Instance>>> {
        self.next_within(u64::MAX, on_progress)
    }

    /// As [`Self::next`], but gives up once the sampler has made `max_tries` in total.
    pub fn next_within(
        &mut self,
        max_tries: u64,
        on_progress: ProgressCallback,
    ) -> Result<Option<DrawnPick<P::Instance>>> {
        while self.tries < self.max_tries().min(max_tries) {
            if self.pending.is_empty() {
                self.measure_batch(on_progress)?;
            }
            let Some(candidate) = self.pending.pop_front() else { break };
            let Candidate { level, pick } = candidate?;
            self.tries += 1;
            if level != Level::NONE {
                let (lowest, highest) = self.level_range.unwrap_or((level, level));
                self.level_range = Some((lowest.min(level), highest.max(level)));
            }
            let Some(pick) = pick else { continue };
            if self.classes.insert(
                self.population.class(&pick.instance).unwrap_or_else(|| pick.instance.clone()),
            ) {
                self.found += 1;
                return Ok(Some(DrawnPick { pick, level }));
            }
        }
        Ok(None)
    }

    /// For an instance that was surplus, so that the time estimate stays right.
    pub fn exclude_last_from_progress(&mut self) {
        self.found -= 1;
    }

    /// Whether every instance has been tried.
    pub fn is_exhausted(&self) -> bool {
        self.shuffle.as_ref().is_some_and(|shuffle| self.tries == shuffle.size())
    }

    fn max_tries(&self) -> u64 {
        self.shuffle
            .as_ref()
            .map_or(self.wanted.saturating_mul(TRIES_PER_INSTANCE), LazyShuffle::size)
    }

    fn measure_batch(&mut self, on_progress: ProgressCallback) -> Result<()> {
        let found = self.found;
        let max_tries = self.max_tries();
        if self.tries > 0 {
            let seconds = self.started.elapsed().as_secs_f64();
            on_progress(DrawProgress {
                found,
                wanted: self.wanted,
                tries: self.tries,
                max_tries,
                seconds,
            })?;
        }
        let is_slow =
            self.shuffle.is_some() && self.listed.is_none() && self.tries > 1_000 + max_tries / 256;
        if is_slow && self.all_levels.is_none() && self.population.filter().is_some() {
            self.all_levels = self.population.all_levels().transpose()?;
        }
        let needed = self.wanted.saturating_sub(found).max(self.tries / 4).max(8);
        let count = needed.min(self.batch_size).min(max_tries - self.tries);
        let batch = (0..count).map(|_| self.next_unmeasured()).collect::<Result<Vec<_>>>()?;
        let started = Instant::now();
        self.pending = batch.into_par_iter().map(|unmeasured| self.measure(unmeasured)).collect();
        if started.elapsed() < BATCH_TIME {
            self.batch_size = (2 * self.batch_size).min(16_384);
        }
        Ok(())
    }

    fn next_unmeasured(&mut self) -> Result<Unmeasured<P::Instance>> {
        if let Some(rank) = self.shuffle.as_mut().and_then(|shuffle| shuffle.next(&mut self.rng)) {
            return Ok(Unmeasured::Rank(rank as u128));
        }
        match (self.population.random(&mut self.rng), self.population.size()) {
            (Some(instance), _) => Ok(Unmeasured::Instance(instance)),
            (None, Some(size)) => Ok(Unmeasured::Rank(self.rng.below(size))),
            (None, None) => {
                Err(Error::new("this pool gives more sets than 128 bits can count; lower `count`"))
            }
        }
    }

    fn measure(&self, unmeasured: Unmeasured<P::Instance>) -> Result<Candidate<P::Instance>> {
        let population = self.population;
        let known = match (&unmeasured, &self.all_levels) {
            (&Unmeasured::Rank(rank), Some(levels)) => Some(levels[rank as usize]),
            _ => population.filter().is_none().then_some(Level::NONE),
        };
        if let Some(level) = known.filter(|&level| !population.accepts_level(level)) {
            return Ok(Candidate { level, pick: None });
        }
        let pick = match (unmeasured, &self.listed) {
            (Unmeasured::Rank(rank), Some(listed)) => listed[rank as usize].clone(),
            (Unmeasured::Rank(rank), None) => {
                Pick { instance: population.nth(rank), row: None, slot: None }
            }
            (Unmeasured::Instance(instance), _) => Pick { instance, row: None, slot: None },
        };
        let level = known.map_or_else(|| population.level(&pick.instance), Ok)?;
        let is_kept =
            population.accepts_level(level) && population.accepts_instance(&pick.instance)?;
        Ok(Candidate { level, pick: is_kept.then_some(pick) })
    }

    /// The error to report when [`Self::next`] returns `None` too soon.
    pub fn shortfall_error(&self) -> Error {
        self.shortfall_error_for(self.wanted)
    }

    /// As [`Self::shortfall_error`], where only this many were needed.
    pub fn shortfall_error_for(&self, needed: u64) -> Error {
        self.too_few_error(self.classes.len() as u128, needed)
    }

    fn too_few_error(&self, found: u128, wanted: u64) -> Error {
        let population = self.population;
        let mut which = format!("only {}", population.describe(found)).replace("only 0 ", "no ");
        let mut fix = self.draws.shortfall_hint.to_owned();
        if let Some(filter) = population.filter() {
            which += &format!(" {}", filter.condition);
            let wider = match (filter.levels, self.level_range) {
                (Some(levels), Some((lowest, highest))) => {
                    let [lowest, highest] =
                        [lowest, highest].map(|level| population.format_level(level));
                    let which = if self.shuffle.is_some() { "that exist" } else { "met" };
                    format!("widen {}: the {levels} {which} span {lowest}..{highest}", filter.keys)
                }
                // Nothing had a level, so no range would do better.
                (Some(_), None) => format!("change the rules or the {}", P::GOAL),
                (None, _) => format!("widen {}", filter.keys),
            };
            // Where there are none, asking for fewer cannot help.
            fix = if found == 0 { wider } else { format!("{fix}, or {wider}") };
        }
        let shortfall = match (&self.shuffle, &self.listed) {
            (_, Some(_)) => format!("the list has {which}, repeats aside"),
            (None, _) if population.size().is_none_or(|size| size >= wanted.into()) => {
                format!("{} found {which}", pluralize(self.tries, "random draw"))
            }
            _ => format!("there {} {which}", if found == 1 { "is" } else { "are" }),
        };
        let wanted = with_thousands_separators(wanted);
        Error::at(&self.draws.label, format!("{wanted} wanted, but {shortfall}; {fix}"))
    }
}
