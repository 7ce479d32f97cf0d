//! The classroom's keys, and what the files that they name hold.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::raw::{Place, Raw, Section, Value};
use super::{Draws, Loading, Points, keys};
use crate::failure::Result;
use crate::lists::{
    ANSWER, AnswerFile, Class, Columns, FromFile, Given, InlineAnswers, NOTE, NamedFile, Notation,
    POINTS, Reading, SheetKey,
};
use crate::sheet::Table;
use crate::store::format::Coverage;
use crate::store::format::assignment::Role;
use crate::text::named::Named;
use crate::text::typed::excerpt;
use crate::text::words::listed;

const MAX_EACH: u32 = 1_000;

#[derive(Default)]
pub struct Assignment {
    /// The `from` file's other columns: a row per listed instance, or per person to deal to.
    pub rows: Arc<Table>,
    /// For each of those columns, whether the results keep it.
    pub is_kept: Vec<bool>,
    /// For each, the points possible, if the file has a row of them.
    pub points_possible: Vec<String>,
    pub class: Option<Class>,
    /// Where the config is.
    pub config: PathBuf,
    /// Answers in the `from` file.
    pub inline: Option<InlineAnswers>,
    /// Answers in a file of their own, which are the ones marked if there are both.
    pub submissions: Option<AnswerFile>,
    pub overrides: Option<AnswerFile>,
    /// The header of the grades' column.
    pub gradebook: Option<Given<String>>,
    pub points: Points,
    /// The headers that `columns` gives.
    pub headers: BTreeMap<Role, Vec<String>>,
    pub has_handout: bool,
    /// Of text files that are not Unicode, if the config says.
    pub encoding: Option<&'static Encoding>,
    /// About the rows of `from` that were left out.
    pub notices: Vec<String>,
}

impl Assignment {
    /// Reads `from`, `answers` and the keys about them. Instances in the file go into `listed`.
    pub(super) fn read<N: Notation>(
        section: &Section,
        notation: &N,
        loading: &mut Loading,
        listed: &mut Option<Vec<N::Instance>>,
        coverage: &mut Coverage,
    ) -> Result<Self> {
        let encoding = section.read(keys::ENCODING, read_encoding)?;
        let has_handout = section.read(keys::HANDOUT, Raw::truth)?.unwrap_or(false);
        let mut assignment = Self { encoding, has_handout, ..Self::default() };
        let reading = Reading {
            columns: section.read(keys::COLUMNS, read_columns)?.unwrap_or_default(),
            sheets: SheetKey::new(section.read(keys::SHEET, read_texts)?),
            encoding,
            keep: section.read(keys::KEEP, read_texts)?,
        };
        let named = |raw: &Raw| -> Result<NamedFile> {
            let (name, path) = (raw.text()?.to_owned(), raw.path(&loading.folder)?);
            Ok(NamedFile { name, path, label: raw.label() })
        };
        let answers = section.get(keys::ANSWERS);
        if let Some(raw) = section.get(keys::FROM) {
            let file =
                FromFile::read(&named(raw)?, notation, &reading, answers.is_some(), has_handout)?;
            if file.instances.is_some() && listed.is_some() {
                return Err(
                    raw.fail(format!("`from` and `{}` both list what to run; remove one", N::KEY))
                );
            }
            coverage.from = Some(raw.text()?.into());
            coverage.from_checksum = Some(file.checksum);
            *listed = listed.take().or(file.instances);
            let columns = file.carried.columns.iter().zip(&file.is_kept);
            let withheld =
                columns.filter(|(_, is_kept)| !**is_kept).map(|(header, _)| header.clone());
            coverage.assignment.withheld = withheld.collect();
            if let Place::File(config, _) = &raw.place {
                assignment.config = config.path.clone();
            }
            assignment.rows = Arc::new(file.carried);
            assignment.is_kept = file.is_kept;
            assignment.points_possible = file.points_possible;
            assignment.class = file.class;
            assignment.inline = file.inline;
            assignment.notices = file.about_rows.notices;
            file.warnings
                .iter()
                .chain(&file.about_rows.warnings)
                .for_each(|warning| raw.warn(warning));
            loading.notices.push(file.notice);
        }
        if let Some(raw) = section.get(keys::KEEP).filter(|_| assignment.class.is_none()) {
            raw.warn("`from` names no list of people, so this has no effect");
        }
        let recorded = &mut coverage.assignment;
        if let Some(raw) = answers {
            let submissions = AnswerFile::read(&named(raw)?, notation, &reading, &[])?;
            submissions.warnings.iter().for_each(|warning| raw.warn(warning));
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
            let file = AnswerFile::read(&named(raw)?, notation, &reading, &[POINTS, ANSWER, NOTE])?;
            file.warnings.iter().for_each(|warning| raw.warn(warning));
            recorded.overrides = Some(file.file.clone());
            recorded.overrides_checksum = Some(file.checksum.clone());
            loading.notices.push(file.notice.clone());
            assignment.overrides = Some(file);
        }
        let unread = assignment.check_columns::<N>(&reading.columns, coverage.from.is_some())?;
        unread.into_iter().chain(reading.sheets.require()?).for_each(|it| section.warn(it));

        assignment.points = section.read(keys::POINTS, Points::read)?.unwrap_or_default();
        recorded.encoding = encoding.map(|encoding| encoding.name().to_lowercase());
        assignment.headers = reading.columns.recorded();
        recorded.columns = assignment.headers.clone();
        recorded.keep = reading.keep.map(|keep| keep.value).unwrap_or_default();
        recorded.sheet = reading.sheets.names().to_vec();
        recorded.handout = assignment.has_handout.then_some(true);
        recorded.points = assignment.points.recorded();
        match section.get(keys::GRADEBOOK) {
            Some(raw) if answers.is_none() => {
                raw.warn("there are no grades without `answers`, so this has no effect yet")
            }
            Some(raw) => {
                let value = raw.text()?.trim().to_owned();
                recorded.gradebook = Some(value.clone());
                assignment.gradebook = Some(Given { value, label: raw.label() });
            }
            None => {}
        }
        if let Some(raw) = section.get(keys::INSTRUCTIONS).filter(|_| !assignment.has_handout) {
            raw.warn("this is printed on the handout; add `handout = true`");
        }
        Ok(assignment)
    }

    pub fn is_roster(&self) -> bool {
        matches!(self.class, Some(Class::Roster { .. }))
    }

    /// Whether the instances are numbered as questions.
    pub fn has_sheets(&self) -> bool {
        self.has_handout || self.submissions.is_some()
    }

    /// Whether `from` says who has which instance, so that nothing may narrow it.
    pub fn is_dealt_already(&self) -> bool {
        self.has_sheets() && matches!(self.class, Some(Class::Deal { .. }))
    }

    /// The settings without those that would narrow a deal that stands as it is.
    pub(super) fn in_force(&self, section: &Section) -> Section {
        let is_in_force = |raw: &&Raw| !(self.is_dealt_already() && is_filter(raw));
        Section(section.0.iter().filter(is_in_force).cloned().collect())
    }

    /// What to draw for the roster, if there is one.
    pub(super) fn read_draws(
        &self,
        section: &Section,
        seed: i64,
        spreads: bool,
        coverage: &mut Coverage,
    ) -> Result<Option<Draws>> {
        let each = section.read(keys::EACH, |raw| raw.number(1, MAX_EACH))?.unwrap_or(1);
        if let Some(raw) = section.get(keys::EACH).filter(|_| self.class.is_none()) {
            return Err(raw.fail(
                "this is for the people of a roster; name one with `from`, or draw a `sample` \
                 instead",
            ));
        }
        let Some(from) = section.get(keys::FROM).filter(|_| self.is_roster()) else {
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
        let sheets = self.rows.rows.len() as u64;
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
    pub(super) fn check(&self, section: &Section, is_narrowed: bool) -> Result<()> {
        let poses =
            section.get(keys::ANSWERS).or(section.get(keys::HANDOUT).filter(|_| self.has_handout));
        if let Some(raw) = poses.filter(|_| !is_narrowed) {
            return Err(raw.fail(
                "this needs to know what is posed; add a `sample`, a list, or a roster with `from`",
            ));
        }
        let has_people = self.is_roster() || self.submissions.is_some();
        if let Some(vary) = section.get(keys::VARY).filter(|_| has_people) {
            return Err(vary.fail(
                "a class has one deal and one set of marks, so nothing can vary with a roster or \
                 answers; draw a `sample` instead, or remove this",
            ));
        }
        let dropping = Vec::from_iter(self.in_force(section).0.into_iter().filter(is_filter));
        if let Some(raw) = dropping.first().filter(|_| self.inline.is_some()) {
            raw.warn(format!(
                "every submission is in marks.csv, but {} may leave some out of the other tables; \
                 to keep them all, remove that",
                listed(dropping.iter().map(|raw| format!("`{}`", raw.key)))
            ));
        }
        Ok(())
    }

    /// Fails if `columns` names a header that no file has, unless it may be waiting for `answers`.
    /// Returns any warnings.
    fn check_columns<N: Notation>(&self, columns: &Columns, has_from: bool) -> Result<Vec<String>> {
        let is_bare_list = has_from && self.class.is_none() && self.submissions.is_none();
        let answer = (N::IS_MARKED && is_bare_list).then_some(Role::Answer);
        let name = has_from.then_some(Role::Name);
        let about_answers =
            [Role::Question, Role::Time].into_iter().filter(|_| self.submissions.is_some());
        let mut needed = N::ROLES.iter().copied().chain(name).chain(answer).chain(about_answers);
        needed.try_for_each(|role| columns.require(role))?;
        let marked: &[Role] =
            if N::IS_MARKED { &[Role::Answer, Role::Question, Role::Time] } else { &[] };
        Ok(columns.unread(&[N::ROLES, &[Role::Id, Role::Name], marked].concat()))
    }
}

fn is_filter(raw: &Raw) -> bool {
    raw.declared().is_some_and(|key| key.is_filter)
}

fn read_texts(raw: &Raw) -> Result<Given<Vec<String>>> {
    let texts = raw.non_empty_items()?.iter().map(|item| item.text().map(String::from));
    Ok(Given { value: texts.collect::<Result<_>>()?, label: raw.label() })
}

fn read_columns(raw: &Raw) -> Result<Columns> {
    let Value::Table(table) = &raw.value else {
        return Err(raw.fail("write this like columns = { id = \"Email address\" }"));
    };
    table.allow_only(&Vec::from_iter(Role::ALL.iter().map(|role| role.name())), |_| None)?;
    let mut given = BTreeMap::new();
    for &role in Role::ALL {
        given.extend(table.read(role.name(), read_texts)?.map(|headers| (role, headers)));
    }
    Ok(Columns::new(given))
}

fn read_encoding(raw: &Raw) -> Result<&'static Encoding> {
    let label = raw.text()?.trim().to_lowercase().replace([' ', '_'], "-");
    let label = match label.as_str() {
        "mac-roman" | "macroman" => "macintosh",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        raw.fail(format!(
            "{:?} is not a known encoding; give one such as \"windows-1250\", \"windows-1251\", \
             \"macintosh\", \"gbk\" or \"shift_jis\"",
            excerpt(label)
        ))
    })
}
