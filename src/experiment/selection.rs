//! Which instances an experiment covers: all, those listed, or those drawn.

use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;

use super::Selectable;
use super::draw::{ProgressCallback, Sampler};
use super::population::{Pick, Population};
use super::spread::Strata;
use crate::error::Result;
use crate::experiment::DrawSettings;
use crate::results::{Checksum, ExperimentRecord, PlannedTable, PreviousRun, Record};
use crate::spreadsheet::{TextGrid, TextTable};

/// What an experiment may consult while it selects its instances, and what it leaves for the run.
pub struct SelectionContext<'a> {
    pub on_progress: ProgressCallback<'a>,
    pub previous: &'a PreviousRun,
    /// The first key that decides what is drawn and differs between two runs' settings.
    pub changed_key: fn(&toml::Table, &toml::Table) -> Option<&'static str>,
    /// The experiment's manifest entry, which collects notices and warnings.
    pub record: &'a mut ExperimentRecord,
    /// Identifies the instances, where they depend on more than the settings.
    pub checksum: Option<Checksum>,
    /// A file that must be in the experiment's folder, under this name, before the new tables are.
    pub backup: Option<(String, Vec<u8>)>,
}

impl SelectionContext<'_> {
    pub fn notice(&mut self, notice: impl Into<String>) {
        self.record.notices.push(notice.into());
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.record.warnings.push(format!("{}: {warning}", self.record.name));
    }
}

pub struct Selection<I> {
    /// `None` for all. Until any draw is made, these are the listed ones.
    pub picks: Option<Vec<Pick<I>>>,
    pub draws: Option<DrawSettings>,
    /// A `from` file's other columns.
    pub carried: Arc<TextTable>,
    /// Set if there is a handout: for each carried row that is a person's, their name.
    pub names_on_handout: Option<Vec<String>>,
    /// For each carried row, its answer, if the file has answers beside its instances.
    pub answers: Option<TextGrid>,
}

/// An instance's position on the handout, counting from 1, and its owner.
pub struct HandoutPosition {
    pub sheet: u32,
    pub name: Option<String>,
    pub question: u32,
}

impl<I: Clone + Eq + Hash + Send + Sync> Selection<I> {
    pub fn is_drawn(&self) -> bool {
        self.draws.is_some()
    }

    /// Whether every instance had the same chance, as a margin of error needs.
    pub fn is_simple_random_sample(&self) -> bool {
        self.draws.as_ref().is_some_and(|draws| !draws.is_stratified)
    }

    /// How many picks there will be at most, checking what can be checked without drawing.
    pub(super) fn planned<P: Population<Instance = I>>(
        &self,
        populations: &[P],
    ) -> Result<Option<u64>> {
        let Some(draws) = &self.draws else {
            return Ok(self.picks.as_ref().map(|picks| picks.len() as u64));
        };
        let sheets = draws.sheets.unwrap_or(1);
        let distinct = if draws.per_sheet == 1 { sheets } else { draws.per_sheet };
        for population in populations {
            Sampler::new(population, self.picks.as_deref(), draws, distinct)?.check_size()?;
        }
        Ok(Some(draws.per_sheet.saturating_mul(sheets * populations.len() as u64)))
    }

    /// `key.csv`, the last of the long tables, if there is a handout.
    pub(super) fn planned_key<R: Record>(&self, rows: u128) -> Option<PlannedTable> {
        self.names_on_handout.is_some().then(|| {
            let mut table = PlannedTable::of::<R>(rows);
            table.schema.needs_bom = !self.carried.rows.is_ascii();
            table
        })
    }

    pub(super) fn handout_position(&self, pick: &Pick<I>) -> Option<HandoutPosition> {
        let (names, slot) = self.names_on_handout.as_ref().zip(pick.slot)?;
        let name = pick.row.and_then(|row| names.get(row)).cloned();
        Some(HandoutPosition { sheet: slot.sheet + 1, name, question: slot.question })
    }
}

/// Draws the experiment's sample, if it has one.
pub fn draw_sample<E: Selectable>(
    experiment: &mut E,
    context: &mut SelectionContext,
) -> Result<()> {
    let Selection { picks: listed, draws, .. } = experiment.selection();
    let Some(draws) = draws.as_ref().filter(|draws| draws.sheets.is_none()) else { return Ok(()) };
    let wanted = draws.per_sheet as usize;
    let mut picks = Vec::new();
    for population in &experiment.populations() {
        let mut sampler = Sampler::new(population, listed.as_deref(), draws, draws.per_sheet)?;
        let strata = Strata::draw(&mut sampler, draws.is_stratified, context.on_progress)?;
        strata.uneven_warning(&sampler, wanted).into_iter().for_each(|doubt| context.warn(doubt));
        let mut drawn = strata.take(wanted);
        if drawn.len() < wanted {
            return Err(sampler.shortfall_error());
        }
        if draws.is_stratified {
            drawn.sort_by_key(|drawn| drawn.level);
        }
        picks.extend(drawn.into_iter().map(|drawn| drawn.pick));
    }
    experiment.set_picks(picks)
}
