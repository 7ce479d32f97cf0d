//! Who has which questions: a roster's deal, or the numbering of a list or a sample.

use std::hash::Hash;

use rayon::prelude::*;

use super::deal::{Deal, Earlier, Roster, Standing, changed_key};
use super::lists::Class;
use super::marks::Marking;
use super::people::{Form, Key};
use super::{Classroom, InstanceColumns, class};
use crate::config::Draws;
use crate::experiment::SelectionContext;
use crate::experiment::population::{Pick, Population, QuestionSlot};
use crate::failure::Result;
use crate::store::{Checksum, Dialect, Rows};
use crate::text::words::{counted, some_of};

/// Where an instance is on the handout, counting from 1, and whose it is.
pub struct OnHandout {
    pub sheet: u32,
    pub name: Option<String>,
    pub question: u32,
}

impl<I: Clone + Eq + Hash + Send + Sync> Classroom<I> {
    /// Pairs the listed instances with their rows of the `from` file. Every row with an answer
    /// beside it will be marked, whatever then narrows the list.
    pub fn pick_listed(&mut self, listed: Vec<I>) -> Vec<Pick<I>> {
        let assignment = &self.assignment;
        let inline = assignment.inline.as_ref();
        let is_read = |row: &usize| inline.is_none_or(|inline| !inline.unread.contains_key(row));
        let pick = |(row, instance)| Pick { instance, row: Some(row), slot: None };
        let picks = Vec::from_iter((0..).filter(is_read).zip(listed).map(pick));
        self.marking = inline.filter(|_| assignment.submissions.is_none()).map(|inline| {
            let slots = class::slots(assignment.class.as_ref(), &assignment.rows);
            let questions = slots.into_iter().map(|(_, question)| question).collect();
            let (people, _) = class::marked_people(assignment);
            let names = class::names(&people.columns, &assignment.headers);
            Marking::row_by_row((people, names), &assignment.rows, inline, &picks, questions)
        });
        picks
    }

    /// Deals to a roster, in place of `picks`, or else numbers them as questions. Then finds the
    /// answers to them.
    pub fn deal<P: Population<Instance = I>, K: InstanceColumns<Instance = I>>(
        &mut self,
        picks: &mut Option<Vec<Pick<I>>>,
        draws: Option<&Draws>,
        populations: &[P],
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<()> {
        let assignment = &self.assignment;
        let earlier = Earlier(context.previous);
        if let (Some(draws), Some(Class::Roster { people, places })) = (draws, &assignment.class) {
            let (table, listed) = (&*assignment.rows, picks.as_deref());
            let roster = Roster { table, people, places, draws, listed, assignment };
            let deal = Deal::make(&roster, populations, kind, context)?;
            let mut rows = Rows::new(Dialect::Comma);
            deal.write(table, kind, &mut rows);
            context.checksum = Some(Checksum::of(rows.bytes()));
            let schema = Deal::<I>::planned::<K>(table, 0).schema;
            earlier.keep_if_edited(&schema, &rows, assignment.encoding, context)?;
            *picks = Some(deal.picks());
            self.deal = Some(deal);
        } else {
            if earlier.has_deal_file() {
                context.record.dealt_under = earlier.dealt_under().cloned();
                context.record.deal_digest = earlier.recorded_digest().cloned();
            } else if earlier.standing(&context.record.settings) != Standing::NoDeal {
                earlier.back_up("nothing is dealt now", "", assignment.encoding, context)?;
            }
            if let Some(picks) = picks.as_mut().filter(|_| assignment.has_sheets()) {
                self.number_questions(picks, draws.is_some(), populations)?;
            }
        }
        context.record.notices.extend(self.assignment.notices.iter().cloned());
        let is_sample = draws.is_some() && self.deal.is_none();
        self.find_answers(picks.as_deref().unwrap_or_default(), is_sample, kind, context)
    }

    fn number_questions<P: Population<Instance = I>>(
        &self,
        picks: &mut [Pick<I>],
        is_drawn: bool,
        populations: &[P],
    ) -> Result<()> {
        if self.assignment.is_dealt_already() {
            let slots = class::slots(self.assignment.class.as_ref(), &self.assignment.rows);
            let slot = |(sheet, question)| QuestionSlot { sheet: sheet as u32, question };
            picks.iter_mut().for_each(|pick| pick.slot = pick.row.map(|row| slot(slots[row])));
            picks.sort_by_key(|pick| pick.slot);
            return Ok(());
        }
        let passes = |pick: &Pick<I>| match populations
            .iter()
            .find(|population| population.holds(&pick.instance))
        {
            Some(population) if !is_drawn && population.filter().is_some() => {
                let level = population.level(&pick.instance)?;
                Ok(population.keeps(level) && population.also_keeps(&pick.instance)?)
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
        Ok(())
    }

    fn find_answers(
        &mut self,
        picks: &[Pick<I>],
        is_sample: bool,
        kind: &impl InstanceColumns<Instance = I>,
        context: &mut SelectionContext,
    ) -> Result<()> {
        let Some(submissions) = &self.assignment.submissions else { return Ok(()) };
        let earlier = context.previous.record.as_ref().filter(|_| is_sample);
        if let Some(key) =
            earlier.and_then(|it| changed_key(&it.settings, &context.record.settings))
        {
            context.warn(format!(
                "`{key}` has changed since the last run, so the answers are marked against another \
                 sample than was drawn then; if that one was handed out, set it back"
            ));
        }
        let (people, class) = class::marked_people(&self.assignment);
        let questions = self.deal.as_ref().map_or(0, Deal::questions);
        let mut sheets =
            vec![vec![None; questions]; if class.is_some() { people.rows.len() } else { 1 }];
        for (pick, slot) in picks.iter().filter_map(|pick| Some((pick, pick.slot?))) {
            let sheet = &mut sheets[slot.sheet as usize];
            sheet.resize(sheet.len().max(slot.question as usize), None);
            sheet[slot.question as usize - 1] = Some(&pick.instance);
        }
        if let Some(class) = &class {
            let lacking = (0..sheets.len()).filter(|&person| sheets[person].contains(&None));
            let lacking = Vec::from_iter(lacking.map(|person| class.full_label(&people, person)));
            if !lacking.is_empty() {
                context.warn(format!(
                    "the deal lacks a puzzle for {}, so it is `missing`, whatever was answered: {}. \
                     Put their rows back, or if they are new, run once without `answers` to deal \
                     to them",
                    counted(lacking.len(), "person"),
                    some_of(&lacking)
                ));
            }
        } else {
            sheets = vec![sheets.remove(0); people.rows.len()];
        }
        let mut names = class::names(&people.columns, &self.assignment.headers);
        // An id tells namesakes apart.
        let has_namesakes = !Key { columns: names.clone(), form: Form::Name }.is_unique(&people);
        let id = class.iter().flat_map(|it| it.keys.first()).flat_map(|key| key.columns.clone());
        names.extend(Vec::from_iter(id.filter(|it| has_namesakes && !names.contains(it))));
        let mut marking = Marking::of_submissions(
            (people, names),
            class.as_ref(),
            &sheets,
            submissions,
            kind,
            context,
        )?;
        if let Some(file) = &self.assignment.overrides {
            let marks = counted(marking.apply_overrides(file, class.as_ref())?, "mark");
            context.record.notices.push(format!("{} corrects {marks}.", file.file));
        }
        let absent = marking.absent();
        context.record.notices.extend(
            (!absent.is_empty())
                .then(|| format!("No submission ({}): {}.", absent.len(), some_of(&absent))),
        );
        self.marking = Some(marking);
        Ok(())
    }

    pub fn on_handout(&self, pick: &Pick<I>) -> Option<OnHandout> {
        let assignment = &self.assignment;
        let slot = pick.slot.filter(|_| assignment.has_handout)?;
        let people = assignment.class.as_ref().map(Class::people);
        let name =
            people.zip(pick.row).map(|(people, row)| people.full_label(&assignment.rows, row));
        Some(OnHandout { sheet: slot.sheet + 1, name, question: slot.question })
    }
}
