//! The classroom keys, and the files that they name.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::raw::{Location, Section, Setting};
use super::{LoadContext, keys};
use crate::classroom::{Assignment, GradebookSettings, Points, parse_points};
use crate::error::Result;
use crate::experiment::DrawSettings;
use crate::input::{
    ANSWER, AnswerFile, ClassList, ColumnMapping, FromFile, Labelled, NOTE, NamedFile, Notation,
    POINTS, ReadOptions, SheetSelector,
};
use crate::results::format::InstanceSource;
use crate::results::format::assignment::ColumnRole;
use crate::text::format::join_list;
use crate::text::parse::excerpt;

const MAX_EACH: u32 = 1_000;

impl Assignment {
    /// Reads `from`, `answers` and the keys about them. Instances in the file go into `listed`.
    pub(super) fn read<N: Notation>(
        section: &Section,
        notation: &N,
        context: &mut LoadContext,
        listed: &mut Option<Vec<N::Instance>>,
        coverage: &mut InstanceSource,
    ) -> Result<Self> {
        let encoding = section.read(keys::ENCODING, read_encoding)?;
        let has_handout = section.read(keys::HANDOUT, Setting::boolean)?.unwrap_or(false);
        let mut assignment = Self { encoding, has_handout, ..Self::default() };
        let options = ReadOptions {
            columns: section.read(keys::COLUMNS, read_columns)?.unwrap_or_default(),
            sheets: SheetSelector::new(section.read(keys::SHEET, read_texts)?),
            encoding,
            keep: section.read(keys::KEEP, read_texts)?,
        };
        if let Some(setting) = section.get(keys::FROM) {
            let has_answers = section.get(keys::ANSWERS).is_some();
            let named = named_file(setting, context)?;
            let mut file = FromFile::read(&named, notation, &options, has_answers, has_handout)?;
            if file.instances.is_some() && listed.is_some() {
                return Err(setting
                    .error(format!("`from` and `{}` both list what to run; remove one", N::KEY)));
            }
            *listed = listed.take().or(file.instances.take());
            coverage.from = Some(named.name);
            coverage.from_checksum = Some(file.checksum.clone());
            context.notices.push(file.notice.clone());
            assignment.set_from_file(setting, file);
        }
        if let Some(setting) = section.get(keys::KEEP)
            && assignment.class.is_none()
        {
            setting.warn("`from` names no list of people, so this has no effect");
        }
        assignment.read_answers(section, notation, &options, context)?;
        let unread = assignment.check_columns::<N>(&options.columns, coverage.from.is_some())?;
        unread
            .into_iter()
            .chain(options.sheets.finish()?)
            .for_each(|warning| section.warn(warning));

        assignment.points = section.read(keys::POINTS, read_points)?.unwrap_or_default();
        assignment.headers = options.columns.to_manifest();
        assignment.gradebook = GradebookSettings::read(section)?;
        if let Some(setting) = section.get(keys::INSTRUCTIONS)
            && !assignment.has_handout
        {
            setting.warn("this is printed on the handout; add `handout = true`");
        }
        assignment.record(options, coverage);
        Ok(assignment)
    }

    fn set_from_file<I>(&mut self, setting: &Setting, file: FromFile<I>) {
        file.warnings
            .iter()
            .chain(&file.row_messages.warnings)
            .for_each(|warning| setting.warn(warning));
        if let Location::Config(config, _) = &setting.location {
            self.config_path = config.path.clone();
        }
        self.rows = Arc::new(file.carried);
        self.is_kept = file.is_kept;
        self.points_possible = file.points_possible;
        self.class = file.class;
        self.inline = file.inline;
        self.notices = file.row_messages.notices;
    }

    /// Reads `answers`, and the `overrides` that correct their marks.
    fn read_answers<N: Notation>(
        &mut self,
        section: &Section,
        notation: &N,
        options: &ReadOptions,
        context: &mut LoadContext,
    ) -> Result<()> {
        let mut read = |setting: &Setting, extra_columns: &[&str]| -> Result<AnswerFile> {
            let file =
                AnswerFile::read(&named_file(setting, context)?, notation, options, extra_columns)?;
            file.warnings.iter().for_each(|warning| setting.warn(warning));
            context.notices.push(file.notice.clone());
            Ok(file)
        };
        if let Some(setting) = section.get(keys::ANSWERS) {
            let file = read(setting, &[])?;
            if file.id_column.is_none()
                && let Some(missing) =
                    options.columns.missing_error(ColumnRole::Id, &file.name, &file.table().columns)
            {
                return Err(missing);
            }
            self.submissions = Some(file);
        }
        if let Some(setting) = section.get(keys::OVERRIDES) {
            if self.submissions.is_none() {
                return Err(setting.error(
                    "this corrects the marks of `answers`; add that key, which may name the same \
                     file as `from`",
                ));
            }
            self.overrides = Some(read(setting, &[POINTS, ANSWER, NOTE])?);
        }
        Ok(())
    }

    /// Records the settings for the manifest.
    fn record(&self, options: ReadOptions, coverage: &mut InstanceSource) {
        let recorded = &mut coverage.assignment;
        let columns = self.rows.columns.iter().zip(&self.is_kept);
        let withheld = columns.filter(|(_, is_kept)| !**is_kept);
        recorded.withheld = withheld.map(|(header, _)| header.clone()).collect();
        let named = |file: &AnswerFile| (file.name.clone(), file.checksum.clone());
        (recorded.answers, recorded.answers_checksum) =
            self.submissions.as_ref().map(named).unzip();
        (recorded.overrides, recorded.overrides_checksum) =
            self.overrides.as_ref().map(named).unzip();
        recorded.encoding = self.encoding.map(|encoding| encoding.name().to_lowercase());
        recorded.columns = self.headers.clone();
        recorded.keep = options.keep.map(|keep| keep.value).unwrap_or_default();
        recorded.sheet = options.sheets.names().to_vec();
        recorded.handout = self.has_handout.then_some(true);
        recorded.points = self.points.to_manifest();
        self.gradebook.iter().for_each(|gradebook| gradebook.record(recorded));
    }

    /// The settings, without the filters if there is already a deal, which must not be narrowed.
    pub(super) fn effective_settings(&self, section: &Section) -> Section {
        let is_effective = |setting: &&Setting| !(self.is_already_dealt() && is_filter(setting));
        Section(section.0.iter().filter(is_effective).cloned().collect())
    }

    /// What to draw for the roster, if there is one.
    pub(super) fn read_draws(
        &self,
        section: &Section,
        seed: i64,
        spreads: bool,
        coverage: &mut InstanceSource,
    ) -> Result<Option<DrawSettings>> {
        let each = section.read(keys::EACH, |setting| setting.number(1, MAX_EACH))?.unwrap_or(1);
        if let Some(setting) = section.get(keys::EACH)
            && self.class.is_none()
        {
            return Err(setting.error(
                "this is for the people of a roster; name one with `from`, or draw a `sample` \
                 instead",
            ));
        }
        let (Some(from), Some(ClassList::Roster { .. })) = (section.get(keys::FROM), &self.class)
        else {
            return Ok(None);
        };
        if let Some(sample) = section.get(keys::SAMPLE) {
            return Err(sample.error(
                "`from` names a roster, which already says how many to draw; remove `sample`, or \
                 give each person several with `each`",
            ));
        }
        if let Some(setting) = section.get(keys::SPREAD)
            && spreads
            && each == 1
        {
            setting.warn(
                "one for each person cannot run from easy to hard; raise `each`, or remove this",
            );
        }
        let sheets = self.rows.rows.len() as u64;
        coverage.roster_rows = Some(sheets);
        coverage.assignment.each = Some(each).filter(|&each| each > 1);
        let to_ask_less = if each == 1 { "shorten the roster" } else { "lower `each`" };
        let label = from.label();
        Ok(Some(DrawSettings {
            per_sheet: each.into(),
            sheets: Some(sheets),
            seed,
            is_stratified: spreads,
            label,
            shortfall_hint: to_ask_less,
        }))
    }

    /// Checks the keys against the others. `is_narrowed` is whether there is a list or a draw.
    pub(super) fn check(&self, section: &Section, is_narrowed: bool) -> Result<()> {
        let handout = if self.has_handout { section.get(keys::HANDOUT) } else { None };
        if let Some(setting) = section.get(keys::ANSWERS).or(handout)
            && !is_narrowed
        {
            return Err(setting.error(
                "this needs to know what is posed; add a `sample`, a list, or a roster with `from`",
            ));
        }
        let has_people = self.is_roster() || self.submissions.is_some();
        if let Some(vary) = section.get(keys::VARY)
            && has_people
        {
            return Err(vary.error(
                "a class has one deal and one set of marks, so nothing can vary with a roster or \
                 answers; draw a `sample` instead, or remove this",
            ));
        }
        let filters: Vec<_> =
            self.effective_settings(section).0.into_iter().filter(is_filter).collect();
        if let Some(setting) = filters.first()
            && self.inline.is_some()
        {
            setting.warn(format!(
                "every submission is in marks.csv, but {} may leave some out of the other tables; \
                 to keep them all, remove that",
                join_list(filters.iter().map(|setting| format!("`{}`", setting.key)))
            ));
        }
        Ok(())
    }

    /// Fails if `columns` names a header that no file has, unless it may be waiting for `answers`.
    /// Returns any warnings.
    fn check_columns<N: Notation>(
        &self,
        columns: &ColumnMapping,
        has_from: bool,
    ) -> Result<Vec<String>> {
        let is_bare_list = has_from && self.class.is_none() && self.submissions.is_none();
        let answer = (N::IS_MARKED && is_bare_list).then_some(ColumnRole::Answer);
        let name = has_from.then_some(ColumnRole::Name);
        let about_answers: &[ColumnRole] = if self.submissions.is_some() {
            &[ColumnRole::Question, ColumnRole::Time]
        } else {
            &[]
        };
        let mut needed = N::ROLES.iter().chain(&name).chain(&answer).chain(about_answers);
        needed.try_for_each(|&role| columns.require(role))?;
        let marked: &[ColumnRole] = if N::IS_MARKED {
            &[ColumnRole::Answer, ColumnRole::Question, ColumnRole::Time]
        } else {
            &[]
        };
        Ok(columns.unused_role_warnings(
            &[N::ROLES, &[ColumnRole::Id, ColumnRole::Name], marked].concat(),
        ))
    }
}

fn named_file(setting: &Setting, context: &LoadContext) -> Result<NamedFile> {
    Ok(NamedFile {
        name: setting.string()?,
        path: setting.path(&context.folder)?,
        label: setting.label(),
    })
}

fn is_filter(setting: &Setting) -> bool {
    setting.declaration().is_some_and(|key| key.is_filter)
}

fn read_texts(setting: &Setting) -> Result<Labelled<Vec<String>>> {
    let texts = setting.non_empty_items()?.iter().map(Setting::string);
    Ok(Labelled { value: texts.collect::<Result<_>>()?, label: setting.label() })
}

fn read_points(setting: &Setting) -> Result<Points> {
    let table = setting.table("write this like points = { shortest = 1, valid = 0.5 }")?;
    table.read_map(|points| points.parse(parse_points)).map(Points)
}

fn read_columns(setting: &Setting) -> Result<ColumnMapping> {
    let table = setting.table("write this like columns = { id = \"Email address\" }")?;
    table.read_map(read_texts).map(ColumnMapping::new)
}

fn read_encoding(setting: &Setting) -> Result<&'static Encoding> {
    let label = setting.text()?.trim().to_lowercase().replace([' ', '_'], "-");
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
        setting.error(format!(
            "{:?} is not a known encoding; give one such as \"windows-1250\", \"windows-1251\", \
             \"macintosh\", \"gbk\" or \"shift_jis\"",
            excerpt(label)
        ))
    })
}
