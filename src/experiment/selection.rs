//! Which instances an experiment covers: all, those listed, or those drawn.

use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;

use super::draw::{Drawing, Watch};
use super::population::{Pick, Population};
use super::spread::Strata;
use crate::classroom::{Classroom, InstanceColumns};
use crate::config::{Draws, SelectionConfig};
use crate::failure::Result;
use crate::sheet::Table;
use crate::store::{Checksum, ExperimentRecord, PreviousRun};

/// What an experiment may consult while it selects its instances, and what it leaves for the run.
pub struct SelectionContext<'a> {
    pub watch: Watch<'a>,
    pub previous: &'a PreviousRun,
    /// What the manifest will say. It takes the notices and warnings.
    pub record: &'a mut ExperimentRecord,
    /// Identifies the instances, where they depend on more than the settings.
    pub checksum: Option<Checksum>,
    /// A file that must be in the experiment's folder, under this name, before the new tables are.
    pub backup: Option<(String, Vec<u8>)>,
}

impl SelectionContext<'_> {
    pub fn warn(&mut self, warning: impl Display) {
        self.record.warnings.push(format!("{}: {warning}", self.record.name));
    }
}

pub struct Selection<I> {
    /// `None` for all. Until [`Self::make`], these are the listed ones.
    pub picks: Option<Vec<Pick<I>>>,
    /// A `from` file's other columns.
    pub carried: Arc<Table>,
    pub classroom: Classroom<I>,
    draws: Option<Draws>,
}

impl<I: Clone + Eq + Hash + Send + Sync> Selection<I> {
    pub fn new(config: SelectionConfig<I>) -> Self {
        let SelectionConfig { listed, draw, mut classroom, .. } = config;
        let picks = listed.map(|listed| classroom.pick_listed(listed));
        Self { picks, carried: classroom.carried(), classroom, draws: draw }
    }

    pub fn is_drawn(&self) -> bool {
        self.draws.is_some()
    }

    /// How many picks there will be at most, checking what can be checked without drawing.
    pub fn planned<P: Population<Instance = I>>(&self, populations: &[P]) -> Result<Option<u64>> {
        let parts = populations.iter().map(P::parts).max().unwrap_or(1);
        let checked = |picks: u64| self.classroom.check_handout(picks, parts).map(|()| picks);
        let Some(draws) = &self.draws else {
            return self.picks.as_ref().map(|picks| checked(picks.len() as u64)).transpose();
        };
        let sheets = draws.sheets.unwrap_or(1);
        let different = if draws.each == 1 { sheets } else { draws.each };
        for population in populations {
            Drawing::new(population, self.picks.as_deref(), draws, different)?.check_size()?;
        }
        checked(draws.each.saturating_mul(sheets * populations.len() as u64)).map(Some)
    }

    /// Draws the sample, if there is one, and lets the classroom deal.
    pub fn make<P: Population<Instance = I>>(
        &mut self,
        populations: &[P],
        kind: &impl InstanceColumns<Instance = I>,
        context: &mut SelectionContext,
    ) -> Result<()> {
        if let Some(draws) = self.draws.as_ref().filter(|draws| draws.sheets.is_none()) {
            self.picks = Some(sample(populations, self.picks.as_deref(), draws, context)?);
        }
        self.classroom.deal(&mut self.picks, self.draws.as_ref(), populations, kind, context)
    }
}

fn sample<P: Population>(
    populations: &[P],
    listed: Option<&[Pick<P::Instance>]>,
    draws: &Draws,
    context: &mut SelectionContext,
) -> Result<Vec<Pick<P::Instance>>> {
    let wanted = draws.each as usize;
    let mut picks = Vec::new();
    for population in populations {
        let mut drawing = Drawing::new(population, listed, draws, draws.each)?;
        let strata = Strata::draw(&mut drawing, draws.spreads, context.watch)?;
        strata.doubt(&drawing, wanted).into_iter().for_each(|doubt| context.warn(doubt));
        let mut drawn = strata.take(wanted);
        if drawn.len() < wanted {
            return Err(drawing.shortfall());
        }
        if draws.spreads {
            drawn.sort_by_key(|drawn| drawn.level);
        }
        picks.extend(drawn.into_iter().map(|drawn| drawn.pick));
    }
    Ok(picks)
}
