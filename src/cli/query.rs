//! `query`: one question about a results folder, answered on standard output.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::console::{self, Verbosity, print, print_bytes};
use crate::error::{Error, Result};
use crate::query::{Catalog, QueryMode, QueryOptions, Question, Table};
use crate::results::{Manifest, TableCell};
use crate::run::interrupt;
use crate::table::{Layout, Listing, NO_ROWS_WARNING};
use crate::text::format::{pluralize, with_thousands_separators};

const MAX_ALIGNED_ROWS: usize = 1_000;

#[derive(Args)]
pub struct Query {
    /// A folder that `run` or `merge` wrote
    dir: PathBuf,
    /// One SELECT, such as "select * from 'pendant/summary'" [default: list the tables]
    sql: Option<String>,
    /// Print every row as CSV, spelled as the folder's tables are
    #[arg(long, requires = "sql", conflicts_with = "json")]
    csv: bool,
    /// Print every row as a JSON object, one to a line
    #[arg(long, requires = "sql")]
    json: bool,
}

impl Query {
    pub fn run(self) -> Result<()> {
        interrupt::install_handler(|| std::process::exit(super::Exit::Interrupted as i32));
        let manifest = Manifest::read_required(&self.dir)?;
        let catalog = Catalog::from_folder(&self.dir, &manifest, Path::new(""));
        let Some(sql) = self.sql else { return list_tables(&catalog) };
        let question = Question { sql: Some(sql.as_str().into()), ..Question::default() };
        let options = QueryOptions {
            catalog: &catalog,
            mode: QueryMode::Answer,
            verbosity: Verbosity::Normal,
            name: "query",
        };
        let answer = question.answer(options)?.unwrap_or_default();
        answer.warnings.iter().for_each(console::warn);
        if answer.row_count() == 0 {
            console::warn(format!("the answer: {NO_ROWS_WARNING}"));
        }
        if self.csv {
            let dialect = manifest.output.csv;
            print_bytes(&answer.schema("")?.header(dialect))?;
            answer.write_rows(dialect, |rows| print_bytes(rows.bytes()))
        } else if self.json {
            print_json(&answer)
        } else {
            print_aligned(&answer)
        }
    }
}

fn print_aligned(answer: &Table) -> Result<()> {
    print_bytes(
        Listing::from_layout(&Layout::for_query(answer)?, MAX_ALIGNED_ROWS)?.to_string().as_bytes(),
    )?;
    if answer.row_count() > MAX_ALIGNED_ROWS as u64 {
        let (shown, total) =
            (with_thousands_separators(MAX_ALIGNED_ROWS), pluralize(answer.row_count(), "row"));
        console::warn(format!("these are the first {shown} of {total}; --csv prints them all"));
    }
    Ok(())
}

fn print_json(answer: &Table) -> Result<()> {
    let value = |TableCell { text, number }| match number.and_then(|_| text.parse().ok()) {
        Some(number) => serde_json::Value::Number(number),
        None if text.is_empty() => serde_json::Value::Null,
        None => text.into(),
    };
    let mut scan = answer.scan();
    while scan.advance()? {
        let names = answer.columns.iter().map(|column| column.name.clone());
        let object: serde_json::Map<_, _> =
            names.zip(scan.cells().into_iter().map(value)).collect();
        print(serde_json::to_string(&object).map_err(Error::new)?)?;
    }
    Ok(())
}

fn list_tables(catalog: &Catalog) -> Result<()> {
    for name in catalog.names() {
        let table = catalog.find(&name)?;
        let meaning = table.meaning().map(|meaning| format!(": {meaning}")).unwrap_or_default();
        print(format!("\"{name}\" ({}){meaning}", pluralize(table.row_count(), "row")))?;
        let columns = Listing::builder(&table.columns)
            .text("", |column| Some(column.name.clone()))
            .text("", |column| column.meaning.clone());
        // The first line is that of the blank headings.
        print(columns.finish_untruncated().to_string().trim_start_matches('\n'))?;
    }
    Ok(())
}
