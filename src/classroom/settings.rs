//! Reading the classroom's keys, and the files that they name.

use std::sync::Arc;

use super::gradebook::Gradebook;
use super::lists::{AnswerFile, Columns, FromFile, Reading, SheetKey, read_encoding};
use super::marks::overrides::{ANSWER, NOTE, POINTS};
use super::points::Points;
use super::{Assignment, Classroom};
use crate::config::keys;
use crate::config::notation::Notation;
use crate::config::raw::{Raw, Section};
use crate::config::{Draws, Loading};
use crate::failure::Result;
use crate::sheet::Table;
use crate::store::format::Coverage;
use crate::store::format::assignment::Role;
use crate::text::words::listed;

const MAX_EACH: u32 = 1_000;

impl<I> Classroom<I> {
    /// Reads `from`, `answers` and the keys about them. Instances in the file go into `listed`.
    pub fn read<N: Notation<Instance = I>>(
        section: &Section,
        notation: &N,
        loading: &mut Loading,
        listed: &mut Option<Vec<I>>,
        coverage: &mut Coverage,
    ) -> Result<Self> {
        let encoding = section.read(keys::ENCODING, read_encoding)?;
        let mut assignment = Assignment { encoding, ..Assignment::default() };
        let reading = Reading {
            folder: &loading.folder,
            columns: Columns::read(section)?,
            sheets: SheetKey::read(section)?,
            encoding,
        };
        let answers = section.get(keys::ANSWERS);
        if let Some(raw) = section.get(keys::FROM) {
            let file = FromFile::read(raw, notation, &reading, answers.is_some())?;
            if file.instances.is_some() && listed.is_some() {
                return Err(
                    raw.fail(format!("`from` and `{}` both list what to run; remove one", N::KEY))
                );
            }
            coverage.from = Some(raw.text()?.into());
            coverage.from_checksum = Some(file.checksum);
            *listed = listed.take().or(file.instances);
            assignment.rows = Arc::new(file.carried);
            assignment.class = file.class;
            assignment.inline = file.inline;
            assignment.notices = file.about_rows.notices;
            file.about_rows.warnings.iter().for_each(|warning| raw.warn(warning));
            loading.notices.push(file.notice);
        }
        let recorded = &mut coverage.assignment;
        if let Some(raw) = answers {
            let submissions = AnswerFile::read(raw, notation, &reading, &[])?;
            recorded.answers = Some(submissions.file.clone());
            recorded.answers_checksum = Some(submissions.checksum.clone());
            let missing =
                reading.columns.missing(Role::Id, &submissions.file, &submissions.table().columns);
            missing.filter(|_| submissions.id_column.is_none()).map_or(Ok(()), Err)?;
            loading.notices.push(submissions.notice.clone());
            assignment.submissions = Some(submissions);
        }
        if let Some(raw) = section.get(keys::OVERRIDES) {
            if answers.is_none() {
                return Err(raw.fail(
                    "this corrects the marks of `answers`; add that key, which may name the same \
                     file as `from`",
                ));
            }
            let file = AnswerFile::read(raw, notation, &reading, &[POINTS, ANSWER, NOTE])?;
            recorded.overrides = Some(file.file.clone());
            recorded.overrides_checksum = Some(file.checksum.clone());
            loading.notices.push(file.notice.clone());
            assignment.overrides = Some(file);
        }
        assignment.check_columns::<N>(&reading.columns, coverage.from.is_some())?;
        reading.sheets.require()?;
        assignment.has_handout = section.read(keys::HANDOUT, Raw::truth)?.unwrap_or(false);
        assignment.points = section.read(keys::POINTS, Points::read)?.unwrap_or_default();
        recorded.encoding = encoding.map(|encoding| encoding.name().to_lowercase());
        assignment.headers = reading.columns.recorded();
        recorded.columns = assignment.headers.clone();
        recorded.sheet = reading.sheets.names;
        recorded.handout = assignment.has_handout.then_some(true);
        recorded.points = assignment.points.recorded();
        match section.get(keys::GRADEBOOK) {
            Some(raw) if answers.is_none() => {
                raw.warn("there are no grades without `answers`, so this has no effect yet")
            }
            raw => {
                assignment.gradebook =
                    raw.map(|raw| Gradebook::read(raw, &assignment)).transpose()?
            }
        }
        recorded.gradebook = assignment.gradebook.as_ref().map(|it| it.header.clone());
        if let Some(raw) = section.get(keys::INSTRUCTIONS).filter(|_| !assignment.has_handout) {
            raw.warn("this is printed on the handout; add `handout = true`");
        }
        Ok(Self { assignment, deal: None, marking: None })
    }

    /// The same for another type of instance. Only for one that has just been read.
    pub fn retyped<T>(self) -> Classroom<T> {
        Classroom { assignment: self.assignment, deal: None, marking: None }
    }

    /// The `from` file's other columns, which the long tables carry along.
    pub fn carried(&self) -> Arc<Table> {
        self.assignment.rows.clone()
    }

    /// Whether the listed instances stand as they are, so that nothing is drawn or dropped.
    pub fn fixes_the_list(&self) -> bool {
        self.assignment.is_dealt_already()
    }

    /// The settings without those that would narrow a deal that stands as it is.
    pub fn in_force(&self, section: &Section) -> Section {
        let is_in_force = |raw: &&Raw| !(self.fixes_the_list() && is_filter(raw));
        Section(section.0.iter().filter(is_in_force).cloned().collect())
    }

    /// What to draw for the roster, if there is one.
    pub fn read_draws(
        &self,
        section: &Section,
        seed: i64,
        spreads: bool,
        coverage: &mut Coverage,
    ) -> Result<Option<Draws>> {
        let each = section.read(keys::EACH, |raw| raw.number(1, MAX_EACH))?.unwrap_or(1);
        if let Some(raw) = section.get(keys::EACH).filter(|_| self.assignment.class.is_none()) {
            return Err(raw.fail(
                "this is for the people of a roster; name one with `from`, or draw a `sample` \
                 instead",
            ));
        }
        let Some(from) = section.get(keys::FROM).filter(|_| self.assignment.is_roster()) else {
            return Ok(None);
        };
        if let Some(sample) = section.get(keys::SAMPLE) {
            return Err(sample.fail(
                "`from` names a roster, which already says how many to draw; remove `sample`, or \
                 give each person several with `each`",
            ));
        }
        if let Some(raw) = section.get(keys::SPREAD).filter(|_| spreads && each == 1) {
            raw.warn(
                "one for each person cannot run from easy to hard; raise `each`, or remove this",
            );
        }
        let sheets = self.assignment.rows.rows.len() as u64;
        coverage.roster_rows = Some(sheets);
        coverage.assignment.each = Some(each).filter(|&each| each > 1);
        let to_ask_less = if each == 1 { "shorten the roster" } else { "lower `each`" };
        let label = from.label();
        Ok(Some(Draws {
            each: each.into(),
            sheets: Some(sheets),
            seed,
            spreads,
            label,
            to_ask_less,
        }))
    }

    /// Checks the keys against the others. `is_narrowed` is whether there is a list or a draw.
    pub fn check(&self, section: &Section, is_narrowed: bool) -> Result<()> {
        let assignment = &self.assignment;
        let poses = section
            .get(keys::ANSWERS)
            .or(section.get(keys::HANDOUT).filter(|_| assignment.has_handout));
        if let Some(raw) = poses.filter(|_| !is_narrowed) {
            return Err(raw.fail(
                "this needs to know what is posed; add a `sample`, a list, or a roster with `from`",
            ));
        }
        let has_people = assignment.is_roster() || assignment.submissions.is_some();
        if let Some(vary) = section.get(keys::VARY).filter(|_| has_people) {
            return Err(vary.fail(
                "a class has one deal and one set of marks, so nothing can vary with a roster or \
                 answers; draw a `sample` instead, or remove this",
            ));
        }
        let dropping = Vec::from_iter(self.in_force(section).0.into_iter().filter(is_filter));
        if let Some(raw) = dropping.first().filter(|_| assignment.inline.is_some()) {
            raw.warn(format!(
                "every submission is in marks.csv, but {} may leave some out of the other tables; \
                 to keep them all, remove that",
                listed(dropping.iter().map(|raw| format!("`{}`", raw.key)))
            ));
        }
        Ok(())
    }
}

impl Assignment {
    /// Fails if `columns` names a header that no file has, unless it may be waiting for `answers`.
    fn check_columns<N: Notation>(&self, columns: &Columns, has_from: bool) -> Result<()> {
        let is_bare_list = has_from && self.class.is_none() && self.submissions.is_none();
        let answer = (N::IS_MARKED && is_bare_list).then_some(Role::Answer);
        let name = has_from.then_some(Role::Name);
        let about_answers =
            [Role::Question, Role::Time].into_iter().filter(|_| self.submissions.is_some());
        let mut needed = N::ROLES.iter().copied().chain(name).chain(answer).chain(about_answers);
        needed.try_for_each(|role| columns.require(role))?;
        let marked: &[Role] =
            if N::IS_MARKED { &[Role::Answer, Role::Question, Role::Time] } else { &[] };
        columns.warn_of_unread(&[N::ROLES, &[Role::Id, Role::Name], marked].concat());
        Ok(())
    }
}

fn is_filter(raw: &Raw) -> bool {
    raw.declared().is_some_and(|key| key.is_filter)
}
