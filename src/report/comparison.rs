//! Several experiments of one kind, side by side.

use super::results::Results;
use super::subject::SUBJECTS;
use crate::chart::Chart;
use crate::store::{Cell, CellType, Schema, Table};
use crate::text::words::listed;

pub struct Comparison {
    pub table: Table,
    pub chart: Chart,
}

/// One for each kind of puzzle that has several experiments.
pub fn comparisons(all: &[Results]) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for (kind, subject) in SUBJECTS {
        let experiments: Vec<&Results> =
            all.iter().filter(|results| results.record.kind == kind).collect();
        if experiments.len() > 1 {
            comparisons.push(Comparison {
                table: table(kind, &experiments),
                chart: subject.comparison_chart(&experiments),
            });
        }
    }
    comparisons
}

/// The summaries, behind an `experiment` column.
fn table(kind: &str, experiments: &[&Results]) -> Table {
    let mut schema = Schema::new(&format!("{kind}_comparison"), &[("experiment", CellType::Text)]);
    schema.needs_bom = experiments.iter().any(|results| !results.name().is_ascii());
    if let Some(summary) =
        experiments[0].record.tables.iter().find(|schema| schema.name == "summary")
    {
        summary
            .columns
            .iter()
            .zip(summary.cell_types())
            .for_each(|(column, cell_type)| schema.push(column, cell_type));
    }
    let mut cells = Vec::new();
    for results in experiments {
        for row in results.rows("summary") {
            let name = Cell { text: results.name().to_owned(), number: None };
            let copied = schema.columns[1..].iter().map(|column| Cell {
                text: row.text(column).to_owned(),
                number: row.number(column),
            });
            cells.push([name].into_iter().chain(copied).collect());
        }
    }
    Table { schema, cells }
}

pub fn subtitle_of(experiments: &[&Results]) -> String {
    let samples: Vec<&str> = experiments
        .iter()
        .filter(|results| results.is_sample())
        .map(|results| results.name())
        .collect();
    let count = format!("{} experiments", experiments.len());
    if samples.is_empty() {
        count
    } else {
        format!("{count}; from a random sample: {}", listed(samples))
    }
}
