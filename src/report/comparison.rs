//! Several experiments of one kind, side by side.

use super::results::Results;
use crate::failure::Result;
use crate::format::Kind;
use crate::store::{Cell, CellType, Dialect, Rows, Schema, TableFile};
use crate::text::words::listed;

/// The summaries, behind an `experiment` column.
pub struct Comparison {
    pub schema: Schema,
    pub rows: Vec<Vec<Cell>>,
}

impl Comparison {
    pub fn new(kind: Kind, experiments: &[&Results]) -> Result<Self> {
        let name = format!("{kind}_comparison");
        let mut schema = Schema::new(&name, &[("experiment", CellType::Text)]);

        let mut rows = Vec::new();
        let is_summary = |schema: &Schema| schema.name == "summary";
        if let Some(summary) = experiments[0].record.tables.iter().find(|table| is_summary(table)) {
            for (column, cell_type) in summary.columns.iter().zip(summary.cell_types()) {
                schema.push(column, cell_type);
            }
            for results in experiments {
                let name = Cell { text: results.name().to_owned(), number: None };
                for file in results.summaries().filter(|file| is_summary(file.schema)) {
                    TableFile { schema: summary, ..file }.each_row(|cells| {
                        rows.push([std::slice::from_ref(&name), cells].concat());
                        Ok(())
                    })?;
                }
            }
        }
        Ok(Self { schema, rows })
    }

    pub fn to_rows(&self, dialect: Dialect) -> Rows {
        let mut rows = Rows::new(dialect);
        for cells in &self.rows {
            cells.iter().for_each(|cell| cell.write(&mut rows));
            rows.end();
        }
        rows
    }
}

pub const SAMPLE_NOTE: &str = "A mean from a sample is an estimate, so a small gap may be chance.";

/// `samples` are the names of those experiments that are random samples.
pub fn subtitle(experiments: usize, samples: &[&str]) -> String {
    match samples {
        [] => format!("{experiments} experiments"),
        [_, _, _, _, ..] => {
            format!("{experiments} experiments, of which {} use a random sample", samples.len())
        }
        _ => format!("{experiments} experiments; from a random sample: {}", listed(samples)),
    }
}
