//! Runs SQL over one experiment's tables.

use super::phrases::tie_note;
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults, Value, quote_identifier};

#[derive(Clone, Copy)]
pub struct ExperimentTables<'a> {
    pub results: &'a ExperimentResults<'a>,
    pub catalog: &'a Catalog<'a>,
}

impl ExperimentTables<'_> {
    /// The quoted SQL name of one of the tables.
    pub fn sql_name(self, table: &str) -> String {
        quote_identifier(&format!("{}/{table}", self.results.name()))
    }

    /// The first `N` columns of a query's rows, all held in memory. Empty before a run.
    pub fn query<const N: usize>(self, sql: &str) -> Result<Vec<[Value; N]>> {
        let rows = if self.results.files.is_empty() {
            Vec::new()
        } else {
            self.catalog.query_rows(sql)?
        };
        Ok(rows.iter().filter_map(|row| row.first_chunk().cloned()).collect())
    }

    /// As [`Self::query`], but keeps only the rows with a number in every column.
    pub fn numeric_rows<const N: usize>(self, sql: &str) -> Result<Vec<[f64; N]>> {
        let numbers = |row: [Value; N]| row.iter().filter_map(Value::number).collect::<Vec<_>>();
        Ok(self.query(sql)?.into_iter().filter_map(|row| numbers(row).try_into().ok()).collect())
    }

    pub fn first_numeric_row<const N: usize>(self, sql: &str) -> Result<Option<[f64; N]>> {
        Ok(self.numeric_rows(sql)?.first().copied())
    }

    /// The [`tie_note`] for the number of ties that `sql` counts.
    pub fn query_tie_note(self, sql: &str) -> Result<String> {
        Ok(tie_note(self.first_numeric_row(sql)?.map_or(0, |[all]| all as u64)))
    }
}
