//! Tests of whole queries, and the helpers that they share.

mod functions;
mod hashed_groups;
mod reading;
mod reference;
mod syntax;

use super::{Catalog, FOLDER, QueryMode, QueryOptions, Question, Table, TableWriter, Value};
use crate::results::{Dialect, Manifest, OutputSettings, StagingArea};

/// Writes `rows` to a CSV file in a temporary folder. Returns the table, the file's path and the
/// folder.
fn write_csv(
    columns: &[&str],
    rows: &[Vec<Value>],
    dialect: Dialect,
) -> (Table, std::path::PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = TableWriter::new(columns.iter().map(|name| (name.to_string(), None)));
    rows.iter().for_each(|row| writer.add(row).unwrap());
    let table = Table { name: "t".into(), ..writer.finish().unwrap() };
    let drafts = StagingArea::new(folder.path().join("drafts")).unwrap();
    let output = OutputSettings { csv: dialect, ..OutputSettings::default() };
    let (table, _, mut staged) = table.draft_csv(&drafts, FOLDER, &output).unwrap();
    (table, staged.remove(0).draft, folder)
}

fn ask(table: &Table, question: &Question) -> crate::error::Result<Table> {
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let catalog = Catalog::new(here, &manifest, here).with_user_tables(["t"].into_iter());
    catalog.set_user_table(0, Ok(table.clone()));
    question.answer(QueryOptions::quiet(&catalog, QueryMode::Answer)).map(Option::unwrap)
}

fn answer_to(table: &Table, sql: &str) -> Vec<Vec<Value>> {
    ask(table, &Question { sql: Some(sql.into()), ..Question::default() })
        .unwrap()
        .all_rows()
        .unwrap()
}

fn decimal(x: Option<f64>) -> Value {
    x.filter(|x| x.is_finite()).map_or(Value::Empty, Value::Decimal)
}
