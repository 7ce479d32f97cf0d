//! The `[table.NAME]` sections of a config.

use std::collections::HashSet;

use super::keys::{self, ConfigKey, Heading, where_key_belongs};
use super::raw::{RawValue, Section, Setting};
use super::{ExperimentPlan, like, name};
use crate::error::{Error, Result};
use crate::query::{Question, SqlSource};
use crate::results::family_of;
use crate::results::format::ExperimentKind;
use crate::table::{FOLDER, Labels, PerColumn, Style, TableFormat, TableSpec};
use crate::text::named::Named;

pub const HEADING: &str = "table";

/// Keys that users often try, and the key to suggest instead.
const KEY_SUGGESTIONS: [(&str, &str); 6] = [
    ("filter strategies", "where"),
    ("order order_by", "sort"),
    ("order legend", "labels"),
    ("type kind", "mark"),
    ("group group_by", "by"),
    ("select columns", "show"),
];

/// One section under a heading such as `[table.NAME]`.
pub struct Definition<'a> {
    pub name: &'a str,
    /// Where it starts, and its heading.
    pub location: String,
    heading: String,
    pub section: Section,
}

impl<'a> Definition<'a> {
    /// Each section under `[noun.NAME]` in file order, with its name and keys checked. Their files
    /// go into `folder`.
    pub fn all(
        top: &'a Section,
        noun: &str,
        known: &[&str],
        folder: &str,
        experiments: &[ExperimentPlan],
    ) -> Result<Vec<Self>> {
        let Some(all) = top.get(noun) else { return Ok(Vec::new()) };
        if let Some(clash) = experiments
            .iter()
            .find(|experiment| family_of(&experiment.name).eq_ignore_ascii_case(folder))
        {
            let cause = format!("the folder `{folder}` is for the files of each [{noun}.NAME]");
            return Err(Error::at(
                &clash.location,
                format!("{cause}; give this experiment another name"),
            ));
        }
        let mut names = HashSet::new();
        let define = |setting: &'a Setting| {
            let RawValue::Table(section) = &setting.value else {
                let fix = format!("put `{}` under a heading like [{noun}.NAME]", setting.key);
                return Err(setting.error_at_key(format!("a {noun} needs a name; {fix}")));
            };
            name::check(noun, &setting.key, &mut names)
                .map_err(|cause| setting.error_at_key(cause))?;
            for setting in section.0.iter().filter(|setting| !known.contains(&&*setting.key)) {
                for (guesses, key) in KEY_SUGGESTIONS {
                    if guesses.split(' ').any(|guess| guess == &*setting.key)
                        && known.contains(&key)
                    {
                        let cause = format!("a {noun} has no key `{}`; use `{key}`", setting.key);
                        return Err(setting.error_at_key(cause));
                    }
                }
            }
            section.deny_unknown_keys(known, where_key_belongs)?;
            let heading = format!("{noun}.{}", setting.key);
            let location = format!("{}: {heading}", setting.key_location);
            Ok(Self { name: &setting.key, location, heading, section: section.clone() })
        };
        all.section()?.0.iter().map(define).collect()
    }

    pub fn sql_source(&self, setting: &Setting) -> Result<SqlSource> {
        let location = format!("{}: {}: {}", setting.location, self.heading, setting.key);
        Ok(SqlSource { text: setting.text()?.to_owned(), location: Some(location) })
    }

    pub fn expression(&self, key: ConfigKey) -> Result<Option<SqlSource>> {
        self.section.read(key, |setting| self.sql_source(setting))
    }

    /// One expression, or a list.
    pub fn expressions(&self, key: ConfigKey) -> Result<Option<Vec<SqlSource>>> {
        self.section
            .read(key, |setting| setting.items().iter().map(|item| self.sql_source(item)).collect())
    }

    /// A list could mean that all must hold, or any.
    pub fn condition(&self) -> Result<Option<SqlSource>> {
        let all = self.expressions(keys::WHERE)?.unwrap_or_default();
        let [first, _, ..] = &all[..] else { return Ok(all.into_iter().next()) };
        Err(first.error("give one condition; join several with `and` or `or`"))
    }
}

pub fn read_labels(setting: &Setting) -> Result<Labels> {
    let labels = setting.table("write these like labels = { bfs = \"Breadth-first\" }")?;
    labels.0.iter().map(|label| Ok((label.key.to_string(), label.string()?))).collect()
}

pub fn read(top: &Section, experiments: &[ExperimentPlan]) -> Result<Vec<TableSpec>> {
    let mut earlier = Vec::new();
    let mut specs = Vec::new();
    for mut table in Definition::all(top, HEADING, &Heading::Table.keys(), FOLDER, experiments)? {
        let is_its_name = |kind| table.name.eq_ignore_ascii_case(&format!("{kind}_comparison"));
        if ExperimentKind::ALL.iter().any(is_its_name) {
            let cause = "puzzlelab writes a table of this name; choose another";
            return Err(Error::at(table.location, cause));
        }
        let declares_labels = table.section.get(keys::LABELS).is_some();
        table.section = like::resolve(HEADING, &table.section, &earlier, &Heading::Table.keys())?;
        let section = &table.section;
        specs.push(TableSpec {
            name: table.name.to_owned(),
            question: question(&table)?,
            title: section.read(keys::TITLE, Setting::string)?,
            style: Style {
                labels: section.read(keys::LABELS, read_labels)?.unwrap_or_default(),
                digits: section.read(keys::DIGITS, |setting| {
                    per_column(setting, |digits| digits.parse(str::parse))
                })?,
                best: section.read(keys::BEST, |setting| per_column(setting, Setting::named))?,
            },
            formats: section.read(keys::FORMATS, formats)?.unwrap_or_default(),
            is_hidden: section.read(keys::HIDDEN, Setting::boolean)?.unwrap_or_default(),
            inherits_labels: !declares_labels && section.get(keys::LABELS).is_some(),
            location: table.location,
        });
        earlier.push((table.name, table.section));
    }
    Ok(specs)
}

fn per_column<T>(setting: &Setting, read: impl Fn(&Setting) -> Result<T>) -> Result<PerColumn<T>> {
    let RawValue::Table(columns) = &setting.value else { return read(setting).map(PerColumn::All) };
    let entries = columns.0.iter().map(|column| Ok((column.key.to_string(), read(column)?)));
    entries.collect::<Result<_>>().map(PerColumn::Named)
}

fn formats(setting: &Setting) -> Result<Vec<TableFormat>> {
    setting.names().map_err(|cause| {
        cause.with_note("The CSV file and the workbook's sheet are always written")
    })
}

fn question(table: &Definition) -> Result<Question> {
    let list = |key| table.expressions(key).map(Option::unwrap_or_default);
    let question = Question {
        from: list(keys::FROM)?,
        filter: table.condition()?,
        by: list(keys::BY)?,
        show: list(keys::SHOW)?,
        across: table.expression(keys::ACROSS)?,
        pooled: list(keys::POOLED)?,
        sort: list(keys::SORT)?,
        limit: table.section.read(keys::LIMIT, |setting| setting.number(1, i64::MAX as u64))?,
        sql: table.expression(keys::SQL)?,
    };
    let mut replaced = [
        keys::FROM,
        keys::WHERE,
        keys::BY,
        keys::SHOW,
        keys::ACROSS,
        keys::POOLED,
        keys::SORT,
        keys::LIMIT,
    ]
    .into_iter();
    match (&question.sql, replaced.find_map(|key| table.section.get(key))) {
        (Some(_), Some(other)) => {
            Err(other.error("`sql` is the whole question; move this into it, or remove `sql`"))
        }
        (None, _) if question.from.is_empty() => Err(Error::at(
            &table.location,
            "it names no table to read; add a line such as from = \"pendant/starts\"",
        )),
        _ => Ok(question),
    }
}
