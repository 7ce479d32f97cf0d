//! One experiment as the reports see it: its recorded settings and its summary tables.

use std::path::Path;

use crate::failure::Result;
use crate::store::{ExperimentRecord, Manifest, Role, Row, Table};
use crate::text::words::{counted, grouped};

pub struct Results<'a> {
    pub record: &'a ExperimentRecord,
    pub summaries: Vec<Table>,
}

impl<'a> Results<'a> {
    /// Reads the summary tables that `wanted` accepts by name.
    pub fn read(
        dir: &Path,
        manifest: &Manifest,
        record: &'a ExperimentRecord,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut summaries = Vec::new();
        for schema in record.tables.iter().filter(|schema| wanted(&schema.name)) {
            if let Some(file) =
                manifest.parts(&record.name, &schema.name).find(|file| file.role == Role::Summary)
            {
                summaries.push(Table::read(dir, schema, file)?);
            }
        }
        Ok(Self { record, summaries })
    }

    pub fn name(&self) -> &'a str {
        &self.record.name
    }

    pub fn rows(&self, table: &str) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.summaries
            .iter()
            .find(|found| found.schema.name == table)
            .into_iter()
            .flat_map(Table::rows)
    }

    /// A setting as text, if it was recorded; a list has its items joined by commas.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.record.settings.contains_key(key).then(|| self.list(key).join(", "))
    }

    pub fn text(&self, key: &str) -> String {
        self.setting(key).unwrap_or_default()
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        let plain =
            |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        match self.record.settings.get(key) {
            Some(toml::Value::Array(items)) => items.iter().map(plain).collect(),
            other => other.map(plain).into_iter().collect(),
        }
    }

    pub fn is_sample(&self) -> bool {
        self.record.settings.contains_key("seed")
    }

    /// Which instances the experiment covers. `list_key` is `sets` or `starts`.
    pub fn scope(&self, noun: &str, list_key: &str) -> String {
        let from = self.setting("from");
        let mut scope = match (self.setting("sample"), self.setting("roster_rows"), from) {
            (Some(size), ..) => format!("a random sample of {}", counted(size, noun)),
            (_, Some(size), from) => format!(
                "a random sample of {}, dealt to {}",
                counted(size, noun),
                from.unwrap_or_default()
            ),
            (_, _, Some(from)) => format!("the {noun}s listed in {from}"),
            _ if self.record.settings.contains_key(list_key) => {
                counted(self.list(list_key).len(), &format!("listed {noun}"))
            }
            _ => format!("every {noun}"),
        };
        if let Some(range) = self.setting("difficulty") {
            scope += &format!(" with difficulty {}%", spoken_ranges(&range));
        }
        if let Some(range) = self.setting("optimal_length") {
            scope += &format!(" with a shortest solution of {} spells", spoken_ranges(&range));
        }
        if self.setting("distinct").is_some() {
            scope += ", no two alike by symmetry";
        }
        scope + &self.setting("seed").map(|seed| format!(" (seed {seed})")).unwrap_or_default()
    }
}

pub fn spoken_ranges(ranges: &str) -> String {
    crate::text::typed::excerpt(&ranges.replace("..", " to "))
}

/// A cell's number for a sentence or a narrow column: grouped, and with few places.
pub fn figure(row: Row, column: &str) -> String {
    match (row.text(column).split_once('.'), row.number(column)) {
        (_, None) => "–".into(),
        (None, _) => grouped(row.text(column)),
        (Some((whole, _)), Some(1e15..)) => grouped(whole),
        (Some(_), Some(number @ 1e4..)) => grouped(number.round()),
        (Some(_), Some(number)) => {
            let places = if number > 0.0 && number < 0.1 { 4 } else { 2 };
            grouped(format!("{number:.places$}"))
        }
    }
}

/// The rows' points, from left to right, leaving out rows that lack either number.
pub fn points<'a>(rows: impl Iterator<Item = Row<'a>>, x: &str, y: &str) -> Vec<(f64, f64)> {
    let mut points: Vec<_> = rows.filter_map(|row| row.number(x).zip(row.number(y))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

/// The rows that have a number in `column`, ascending by it.
pub fn sorted<'a>(rows: impl Iterator<Item = Row<'a>>, column: &str) -> Vec<(f64, Row<'a>)> {
    let mut rows: Vec<_> = rows.filter_map(|row| Some((row.number(column)?, row))).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    rows
}
