//! Which instances an experiment covers (all, those listed, a sample, or a roster's), and the
//! tables of any assignment made of them.

use std::hash::Hash;

use rayon::prelude::*;

use super::assignment::{Choosing, Deal, Fate, Mark, Marking, Posed, Roster, class};
use super::draw::Drawing;
use super::population::{Pick, Population, Seat};
use super::spread::Strata;
use crate::config::{Assignment, Class, Draws, Narrowing};
use crate::failure::Result;
use crate::format;
use crate::runner::PlannedTable;
use crate::sheet::Table;
use crate::store::{Checksum, Dialect, Record, Rows};

/// Where an instance is on the handout, counting from 1, and whose it is.
pub struct OnHandout {
    pub sheet: u32,
    pub name: Option<String>,
    pub question: u32,
}

pub struct Choice<I> {
    /// `None` for all. Until [`Self::make`], these are the listed ones.
    pub picks: Option<Vec<Pick<I>>>,
    pub carried: Table,
    pub assignment: Assignment,
    draws: Option<Draws>,
    deal: Option<Deal<I>>,
    marking: Option<Marking<I>>,
}

impl<I: Clone + Eq + Hash + Send + Sync> Choice<I> {
    pub fn new(narrowing: Narrowing<I>) -> Self {
        let Narrowing { listed, carried, draw, assignment, .. } = narrowing;
        let is_read = |row: &usize| {
            assignment.beside.as_ref().is_none_or(|beside| !beside.unread.contains_key(row))
        };
        let pick = |(row, instance)| Pick { instance, row: Some(row), seat: None };
        let picks: Option<Vec<_>> =
            listed.map(|listed| (0..).filter(is_read).zip(listed).map(pick).collect());
        // Every row is marked, whatever then narrows the list.
        let marking =
            assignment.beside.as_ref().filter(|_| assignment.submissions.is_none()).map(|beside| {
                let questions = class::seats(assignment.class.as_ref(), &carried)
                    .into_iter()
                    .map(|(_, question)| question);
                let (people, _) = class::marked_people(&assignment, &carried);
                Marking::row_by_row(
                    people,
                    &carried,
                    beside,
                    picks.as_deref().unwrap_or_default(),
                    questions.collect(),
                )
            });
        Self { picks, carried, assignment, draws: draw, deal: None, marking }
    }

    pub fn is_drawn(&self) -> bool {
        self.draws.is_some()
    }

    fn is_roster(&self) -> bool {
        self.draws.as_ref().is_some_and(|draws| draws.is_roster)
    }

    /// How many picks there will be, checking what can be checked without drawing.
    pub fn planned<P: Population<Instance = I>>(&self, populations: &[P]) -> Result<Option<u64>> {
        let Some(draws) = &self.draws else {
            return Ok(self.picks.as_ref().map(|picks| picks.len() as u64));
        };
        let sheets = if draws.is_roster { self.carried.rows.len() as u64 } else { 1 };
        let different = if draws.each == 1 { sheets } else { draws.each };
        for population in populations {
            Drawing::new(population, self.picks.as_deref(), draws, different)?.check_size()?;
        }
        Ok(Some(draws.each.saturating_mul(sheets * populations.len() as u64)))
    }

    /// The assignment's tables, which follow the experiment's own summaries.
    pub fn planned_tables<K: Posed>(&self, picks: u64) -> Vec<PlannedTable> {
        let mut tables =
            Vec::from_iter(self.is_roster().then(|| Deal::<I>::planned::<K>(&self.carried, picks)));
        let has_submissions = self.assignment.submissions.is_some();
        if has_submissions || self.marking.is_some() {
            let (people, class) = class::marked_people(&self.assignment, &self.carried);
            let items = match (has_submissions, class) {
                (true, Some(_)) => picks.into(),
                (true, None) => people.rows.len() as u128 * u128::from(picks),
                (false, _) => people.rows.len() as u128,
            };
            tables.extend(Marking::<I>::planned::<K>(&people, items, has_submissions));
        }
        tables
    }

    pub fn planned_key<R: Record>(&self, rows: u128) -> PlannedTable {
        let mut table = PlannedTable::of::<R>(rows);
        table.schema.needs_bom = !self.carried.rows.is_ascii();
        table
    }

    /// Draws or deals, numbers the questions, and finds the answers to them.
    pub fn make<P: Population<Instance = I>>(
        &mut self,
        populations: &[P],
        kind: &impl Posed<Instance = I>,
        choosing: &mut Choosing,
    ) -> Result<()> {
        match (&self.draws, &self.assignment.class) {
            (Some(draws), Some(Class::Roster { people, places })) => {
                let roster = Roster {
                    table: &self.carried,
                    people,
                    places,
                    draws,
                    listed: self.picks.as_deref(),
                    assignment: &self.assignment,
                };
                let deal = Deal::make(&roster, populations, kind, choosing)?;
                let mut rows = Rows::new(Dialect::Comma);
                deal.write(&self.carried, kind, &mut rows);
                choosing.basis = Some(Checksum::of(rows.bytes()));
                self.picks = Some(deal.picks());
                self.deal = Some(deal);
            }
            (draws, _) => {
                if let Some(draws) = draws {
                    self.picks = Some(sample(populations, self.picks.as_deref(), draws, choosing)?);
                }
                if choosing.earlier.fate(choosing.settings) != Fate::NoDeal
                    && !choosing.earlier.has_deal_file()
                {
                    choosing.keep_earlier_deal("nothing is dealt now", self.assignment.encoding)?;
                }
                if self.assignment.has_sheets() {
                    self.number_questions(populations)?;
                }
            }
        }
        choosing.notices.extend(self.assignment.notices.iter().cloned());
        self.find_answers(kind, choosing)
    }

    fn number_questions<P: Population<Instance = I>>(&mut self, populations: &[P]) -> Result<()> {
        let is_drawn = self.is_drawn();
        let Some(picks) = &mut self.picks else { return Ok(()) };
        if self.assignment.is_dealt_already() {
            let seats = class::seats(self.assignment.class.as_ref(), &self.carried);
            for pick in picks.iter_mut() {
                pick.seat =
                    pick.row.map(|row| Seat { sheet: seats[row].0 as u32, question: seats[row].1 });
            }
            picks.sort_by_key(|pick| pick.seat);
            return Ok(());
        }
        let passes = |pick: &Pick<I>| match populations
            .iter()
            .find(|population| population.holds(&pick.instance))
        {
            Some(population) if !is_drawn && population.filter().is_some() => Ok(population
                .keeps(population.level(&pick.instance)?)
                && population.also_keeps(&pick.instance)?),
            _ => Ok(true),
        };
        let passing: Vec<Result<bool>> = picks.par_iter().map(passes).collect();
        let mut question = 0;
        for (pick, passes) in picks.iter_mut().zip(passing) {
            if passes? {
                question += 1;
                pick.seat = Some(Seat { sheet: 0, question });
            }
        }
        Ok(())
    }

    fn find_answers(
        &mut self,
        kind: &impl Posed<Instance = I>,
        choosing: &mut Choosing,
    ) -> Result<()> {
        let Some(submissions) = &self.assignment.submissions else { return Ok(()) };
        let earlier =
            choosing.earlier.record.as_ref().filter(|_| self.is_drawn() && !self.is_roster());
        if let Some(key) =
            earlier.and_then(|record| format::changed_key(&record.settings, choosing.settings))
        {
            choosing.warnings.push(format!(
                "`{key}` has changed since the last run, so the answers are marked against another \
                 sample than was drawn then; if that one was handed out, set it back"
            ));
        }
        let posed =
            Vec::from_iter(self.picks.iter().flatten().filter(|pick| pick.seat.is_some()).cloned());
        let (people, class) = class::marked_people(&self.assignment, &self.carried);
        let sheet_of = |person: usize| {
            let sheet = if class.is_some() { person as u32 } else { 0 };
            let first = |sheet: u32| {
                posed.partition_point(|pick| pick.seat.is_some_and(|seat| seat.sheet < sheet))
            };
            &posed[first(sheet)..first(sheet + 1)]
        };
        self.marking = Some(Marking::of_submissions(
            people,
            class.as_ref(),
            sheet_of,
            submissions,
            kind,
            choosing,
        )?);
        Ok(())
    }

    pub fn on_handout(&self, pick: &Pick<I>) -> Option<OnHandout> {
        let seat = pick.seat.filter(|_| self.assignment.has_handout)?;
        let people = self
            .assignment
            .class
            .as_ref()
            .map(|(Class::Roster { people, .. } | Class::Deal { people, .. })| people);
        let name = people.zip(pick.row).map(|(people, row)| people.full_label(&self.carried, row));
        Some(OnHandout { sheet: seat.sheet + 1, name, question: seat.question })
    }

    /// Fills `deal.csv`, if there is one, and returns the tables before it.
    pub fn write_deal<'t>(
        &self,
        kind: &impl Posed<Instance = I>,
        mut tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        if let Some((deal, rows)) =
            self.deal.as_ref().and_then(|deal| Some((deal, tables.split_off_last_mut()?)))
        {
            deal.write(&self.carried, kind, rows);
        }
        tables
    }

    /// Fills all the tables of [`Self::planned_tables`], and returns those before them.
    pub fn write_tables<'t>(
        &self,
        kind: &impl Posed<Instance = I>,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        mut tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        if let Some(marking) = &self.marking {
            let first = tables.len() - 1 - usize::from(self.assignment.submissions.is_some());
            marking.write(
                kind,
                &self.assignment.points,
                mark,
                tables.split_off_mut(first..).unwrap_or_default(),
            );
        }
        self.write_deal(kind, tables)
    }
}

fn sample<P: Population>(
    populations: &[P],
    listed: Option<&[Pick<P::Instance>]>,
    draws: &Draws,
    choosing: &mut Choosing,
) -> Result<Vec<Pick<P::Instance>>> {
    let wanted = draws.each as usize;
    let mut picks = Vec::new();
    for population in populations {
        let mut drawing = Drawing::new(population, listed, draws, draws.each)?;
        let strata = Strata::draw(&mut drawing, draws.spreads, choosing.watch)?;
        choosing.warnings.extend(strata.doubt(&drawing, wanted));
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
