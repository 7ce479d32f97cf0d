//! Who has which questions: a roster's deal, or the numbering of a list or a sample.

use rayon::prelude::*;

use super::deal::{Deal, DealStatus, PreviousDeal, Roster};
use super::marks::Marking;
use super::{Classroom, PickedPuzzles, PuzzleKind, participants, plan_table};
use crate::error::Result;
use crate::experiment::population::{Pick, Population, QuestionSlot};
use crate::experiment::{Selection, SelectionContext};
use crate::input::ClassList;
use crate::results::format::assignment::DealCells;
use crate::text::format::{pluralize, summarize_names};
use crate::verdict::Verdict;

impl<K: PuzzleKind> Classroom<K> {
    /// Deals to a roster, or else numbers the experiment's instances as questions.
    pub(super) fn assign_questions(&mut self, context: &mut SelectionContext) -> Result<()> {
        let (assignment, kind) = (&self.assignment, &self.experiment);
        let Selection { picks, draws, carried, .. } = kind.selection();
        let previous = PreviousDeal(context.previous);
        if let (Some(draws), Some(ClassList::Roster { people, positions })) =
            (draws, &assignment.class)
        {
            let people = &people.project(|column| assignment.is_kept[column]);
            let table = &**carried;
            let roster = Roster { table, people, positions, draws, assignment };
            let deal = Deal::new(&roster, &kind.populations(), kind, context)?;
            let schema = plan_table::<DealCells>(table, Some(K::COLUMNS), 0).schema;
            previous.back_up_if_edited(&schema, &deal, kind, assignment.encoding, context)?;
            return self.experiment.set_picks(self.deal.insert(deal).picks());
        }
        if previous.has_deal_file() {
            context.record.dealt_under = previous.dealt_under().cloned();
            context.record.deal_digest = previous.recorded_digest().cloned();
        } else if previous.status(context) != DealStatus::NoDeal {
            previous.back_up("nothing is dealt now", "", assignment.encoding, context)?;
        }
        match picks {
            Some(picks) if assignment.has_sheets() => {
                let numbered = self.numbered(picks.clone())?;
                self.experiment.set_picks(numbered)
            }
            _ => Ok(()),
        }
    }

    fn numbered(&self, mut picks: Vec<Pick<K::Instance>>) -> Result<Vec<Pick<K::Instance>>> {
        if self.assignment.is_already_dealt() {
            let slots = participants::slots(self.assignment.class.as_ref(), &self.assignment.rows);
            let slot = |(sheet, question)| QuestionSlot { sheet: sheet as u32, question };
            picks.iter_mut().for_each(|pick| pick.slot = pick.row.map(|row| slot(slots[row])));
            picks.sort_by_key(|pick| pick.slot);
            return Ok(picks);
        }
        let populations = self.experiment.populations();
        let is_drawn = self.experiment.selection().is_drawn();
        let passes = |pick: &Pick<K::Instance>| match populations
            .iter()
            .find(|population| population.contains(&pick.instance))
        {
            Some(population) if !is_drawn && population.filter().is_some() => {
                let level = population.level(&pick.instance)?;
                Ok(population.accepts_level(level)
                    && population.accepts_instance(&pick.instance)?)
            }
            _ => Ok(true),
        };
        let passing: Vec<Result<bool>> = picks.par_iter().map(passes).collect();
        let mut question = 0;
        for (pick, passes) in picks.iter_mut().zip(passing) {
            if passes? {
                question += 1;
                pick.slot = Some(QuestionSlot { sheet: 0, question });
            }
        }
        Ok(picks)
    }

    /// Finds the answer to each question, if there is a file of them.
    pub(super) fn collect_answers(&mut self, context: &mut SelectionContext) -> Result<()> {
        let (Some(submissions), Some(people)) = (&self.assignment.submissions, &self.people) else {
            return Ok(());
        };
        let kind = &self.experiment;
        self.marked_picks = kind.selection().picks.clone().unwrap_or_default();
        let picks = &self.marked_picks;
        let is_sample = kind.selection().is_drawn() && self.deal.is_none();
        if is_sample
            && let Some(previous) = &context.previous.record
            && let Some(key) = (context.changed_key)(&previous.settings, &context.record.settings)
        {
            context.warn(format!(
                "`{key}` has changed since the last run, so the answers are marked against another \
                 sample than was drawn then; if that one was handed out, set it back"
            ));
        }

        let questions = self.deal.as_ref().map_or(0, Deal::questions);
        let mut sheets =
            vec![vec![None; questions]; if people.class.is_some() { people.count() } else { 1 }];
        for (index, pick) in picks.iter().enumerate() {
            let Some(slot) = pick.slot else { continue };
            let sheet = &mut sheets[slot.sheet as usize];
            sheet.resize(sheet.len().max(slot.question as usize), None);
            sheet[slot.question as usize - 1] = Some(index);
        }
        if let Some((list, class)) = &people.class {
            let lacking = (0..sheets.len()).filter(|&person| sheets[person].contains(&None));
            let lacking: Vec<_> = lacking.map(|person| class.full_label(list, person)).collect();
            if !lacking.is_empty() {
                context.warn(format!(
                    "the deal lacks a puzzle for {}, so it is `missing`, whatever was answered: {}. \
                     Put their rows back, or if they are new, run once without `answers` to deal \
                     to them",
                    pluralize(lacking.len(), "person"),
                    summarize_names(&lacking)
                ));
            }
        } else {
            sheets = vec![sheets.remove(0); people.count()];
        }
        let puzzles = PickedPuzzles { kind, picks };
        let mut marking = Marking::of_submissions(people, &sheets, submissions, &puzzles, context)?;
        if let Some(file) = &self.assignment.overrides {
            let marks = pluralize(marking.apply_overrides(file)?, "mark");
            context.notice(format!("{} corrects {marks}.", file.name));
        }
        let absent = marking.absent();
        // A gradebook that omits absent people already lists them.
        let is_reported =
            self.gradebook.is_some() && !self.assignment.points.is_given(Verdict::Missing);
        if !absent.is_empty() && !is_reported {
            context.notice(format!(
                "No submission ({}): {}.",
                absent.len(),
                summarize_names(&absent)
            ));
        }
        self.marking = Some(marking);
        Ok(())
    }
}
