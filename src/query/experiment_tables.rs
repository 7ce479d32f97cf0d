//! The tables that a results folder holds, alone and side by side.

use std::collections::HashMap;
use std::path::Path;

use super::column::Column;
use super::experiment_results::ExperimentResults;
use super::storage::{Storage, StoredFile};
use super::table::Table;
use crate::results::format::{self, EXPERIMENT_COLUMN, ExperimentKind};
use crate::results::{
    CellType, DefinitionRecord, ExperimentRecord, FileRecord, Manifest, Schema, TableFile,
    VariedSetting, record_path,
};
use crate::text::named::Named;

pub const SUMMARY: &str = "summary";
/// A family's summaries, side by side.
pub const COMPARISON: &str = "comparison";

/// The summaries of several experiments, after the columns that distinguish them.
pub struct Comparison {
    /// The family whose folder it is in.
    pub family: Option<String>,
    /// Its file's name, without the extension.
    pub name: String,
    pub table: Table,
}

impl Comparison {
    pub fn path(&self) -> String {
        record_path(self.family.as_deref(), &format!("{}.csv", self.name))
    }
}

/// One for each kind that has several experiments, and then one for each family.
pub fn comparisons(dir: &Path, manifest: &Manifest) -> Vec<Comparison> {
    let shown = ExperimentResults::in_config(dir, manifest);
    let of_kinds = ExperimentKind::ALL.iter().filter_map(|&kind| {
        let table = kind_comparison(kind, &shown, 2)?;
        Some(Comparison { family: None, name: table.name.clone(), table })
    });
    let families = shown.chunk_by(|a, b| a.record.family() == b.record.family());
    let of_families = families.filter(|same| !same[0].record.varied.is_empty()).map(|members| {
        let family = Some(members[0].record.family().to_owned());
        Comparison { family, name: COMPARISON.into(), table: family_table(members, SUMMARY) }
    });
    of_kinds.chain(of_families).collect()
}

/// Compares the experiments of a kind that are in no family, if there are at least
/// `min_experiments`.
pub fn kind_comparison(
    kind: ExperimentKind,
    all: &[ExperimentResults],
    min_experiments: usize,
) -> Option<Table> {
    let plain = all
        .iter()
        .filter(|results| results.record.kind == kind.name() && results.record.varied.is_empty());
    let summary = |results: &ExperimentResults| {
        Some(results.table(SUMMARY)?.with_experiment_column(&results.record.name))
    };
    let summaries: Vec<_> = plain.filter_map(summary).collect();
    let name = format!("{kind}_{COMPARISON}");
    (summaries.len() >= min_experiments)
        .then(|| Table { kind: None, ..Table::stacked(&name, summaries) })
}

/// The rows of every member that has the table, after a column for each varied key.
pub fn family_table(members: &[ExperimentResults], name: &str) -> Table {
    family_table_with(members, name, |member| member.table(name))
}

/// Like [`family_table`], but `read` supplies each member's table.
pub(super) fn family_table_with(
    members: &[ExperimentResults],
    name: &str,
    read: impl Fn(&ExperimentResults) -> Option<Table>,
) -> Table {
    let mut types = HashMap::new();
    for varied in members.iter().flat_map(|member| &member.record.varied) {
        let cell_type = types.entry(&varied.key).or_insert(CellType::Integer);
        *cell_type = type_of_setting(&varied.value).max(*cell_type);
    }
    let with_varied_keys = |member: &ExperimentResults| {
        let prepend_key = |table: Table, varied: &VariedSetting| {
            let cell_type = types[&varied.key];
            let value = match varied.value.parse::<f64>() {
                Ok(number) if cell_type == CellType::Decimal => format!("{number:.4}"),
                _ => varied.value.clone(),
            };
            let name = table.unused_name(&varied.key);
            let meaning = Some(format::meaning_of_key(&varied.key));
            table.with_leading_column(Column::new(name, cell_type, meaning), &value)
        };
        Some(member.record.varied.iter().rev().fold(read(member)?, prepend_key))
    };
    let name = format!("{}/{name}", members[0].record.family());
    Table::stacked(&name, members.iter().filter_map(with_varied_keys).collect())
}

fn type_of_setting(value: &str) -> CellType {
    match value {
        _ if value.parse::<i64>().is_ok() => CellType::Integer,
        _ if value.contains(|c: char| !c.is_ascii_digit() && c != '.') => CellType::Text,
        _ => value.parse::<f64>().map_or(CellType::Text, |_| CellType::Decimal),
    }
}

impl<'a> ExperimentResults<'a> {
    pub fn all(dir: &'a Path, manifest: &'a Manifest) -> Vec<Self> {
        let mut files = manifest.tables_by_experiment();
        let to_results = |record: &'a ExperimentRecord| Self {
            dir,
            record,
            files: files.remove(&*record.name).unwrap_or_default(),
        };
        manifest.experiments.iter().map(to_results).collect()
    }

    /// The experiments that the reports show.
    pub fn in_config(dir: &'a Path, manifest: &'a Manifest) -> Vec<Self> {
        Self::all(dir, manifest).into_iter().filter(|results| results.record.in_config).collect()
    }

    /// The whole table, even if `split_rows` split it into several files.
    pub fn table(&self, name: &str) -> Option<Table> {
        let schema = self.record.tables.iter().find(|schema| schema.name == name)?;
        let kind = ExperimentKind::from_name(&self.record.kind);
        let meanings =
            schema.columns.iter().map(|column| format::meaning_of_column(kind?, name, column));
        let files = self.files.iter().filter(|file| file.table.as_deref() == Some(name)).copied();
        Some(Table {
            name: format!("{}/{name}", self.record.name),
            kind: kind.map(|kind| (kind, name.to_owned())),
            has_single_series: (self.files.iter())
                .any(|file| file.table.as_deref() == Some(SUMMARY) && file.rows == Some(1)),
            private_columns: self
                .record
                .settings
                .get("withheld")
                .and_then(|value| value.clone().try_into().ok())
                .unwrap_or_default(),
            ..Table::from_files(self.dir, schema, meanings, files)
        })
    }
}

impl Table {
    pub(super) fn from_files<'f>(
        dir: &Path,
        schema: &Schema,
        meanings: impl Iterator<Item = Option<String>>,
        files: impl Iterator<Item = &'f FileRecord>,
    ) -> Self {
        let meanings = meanings.chain(std::iter::repeat(None));
        let columns = schema.columns.iter().cloned().zip(schema.cell_types()).zip(meanings);
        let columns =
            columns.map(|((name, cell_type), meaning)| Column::new(name, cell_type, meaning));
        let file = |record| Box::new(StoredFile::new(TableFile { dir, schema, record }));
        Self::new(&schema.name, columns.collect(), files.map(file).map(Storage::File))
    }

    /// The data of a user-defined table or figure in `folder`, as it was last written.
    pub fn from_record(
        dir: &Path,
        manifest: &Manifest,
        folder: &str,
        record: &DefinitionRecord,
    ) -> Option<Self> {
        let schema = record.schema.as_ref()?;
        let part = |number| {
            let path = record_path(Some(folder), &schema.file_name(number));
            manifest
                .files
                .iter()
                .find(|file| file.path == path && file.table.as_ref() == Some(&schema.name))
        };
        let files: Vec<&FileRecord> = (1..).map_while(part).collect();
        files.first()?;
        let meanings =
            record.meanings.iter().map(|text| Some(text.clone()).filter(|text| !text.is_empty()));
        let mut table = Self::from_files(dir, schema, meanings, files.into_iter());
        for (column, origin) in table.columns.iter_mut().zip(&record.origins) {
            column.origin = Some(origin.clone());
        }
        let key_columns = record.key_columns.min(table.columns.len());
        Some(Self {
            key_columns,
            implicit_key_columns: record.added_columns.min(key_columns),
            ..table
        })
    }

    pub(super) fn with_experiment_column(mut self, experiment: &str) -> Self {
        let (name, meaning) = EXPERIMENT_COLUMN;
        let unused = self.unused_name(name);
        if let Some(column) =
            self.columns.iter_mut().find(|column| column.name.eq_ignore_ascii_case(name))
        {
            column.name = unused;
        }
        let meaning = Some(meaning.to_owned());
        self.with_leading_column(Column::new(name.into(), CellType::Text, meaning), experiment)
    }

    /// `wanted`, prefixed with `input_` until no column has that name.
    pub fn unused_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.column(&name).is_some() {
            name.insert_str(0, "input_");
        }
        name
    }
}
