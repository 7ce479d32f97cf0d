//! The limits on how large an experiment's tables may be.

use crate::error::{Error, Result};
use crate::experiment::Outline;
use crate::results::{MAX_SPREADSHEET_ROWS, OutputSettings, PlannedTable};
use crate::text::format::{pluralize, with_thousands_separators};

/// The most files that one table may be split into.
const MAX_PARTS: u128 = 10_000;
/// In all of an experiment's summary tables, which are made in memory.
const MAX_SUMMARY_ROWS: u128 = 10_000_000;

pub fn parts(rows: u128, output: &OutputSettings) -> u128 {
    output.split_rows.map_or(1, |each| rows.div_ceil(each.into()).max(1))
}

/// Fails past a limit, and otherwise returns any warnings.
pub fn check(outline: &Outline, output: &OutputSettings) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for table in &outline.long_tables {
        let length = length(table, outline.is_filtered);
        if table.rows > output.max_rows.into() {
            return Err(Error::new(format!(
                "{length}, more than max_rows ({}); write only summaries with `tables = []`, draw \
                 a `sample`, or raise max_rows under [output]",
                with_thousands_separators(output.max_rows)
            )));
        }
        if parts(table.rows, output) > MAX_PARTS {
            return Err(Error::new(format!(
                "{length}, which makes more files than the limit of {}; raise split_rows",
                with_thousands_separators(MAX_PARTS)
            )));
        }
        warnings.extend(splitting_advice(&length, table.rows, output));
    }
    let Some(longest) = outline.summaries.iter().max_by_key(|table| table.rows) else {
        return Ok(warnings);
    };
    let length = length(longest, true);
    if outline.summaries.iter().map(|table| table.rows).sum::<u128>() > MAX_SUMMARY_ROWS {
        return Err(Error::new(format!(
            "{length}, and the limit for all its summary tables is {}; split the experiment into \
             several, each with fewer dice counts or targets",
            with_thousands_separators(MAX_SUMMARY_ROWS)
        )));
    }
    if longest.rows > MAX_SPREADSHEET_ROWS.into() {
        warnings.push(too_long(&length, "to shorten it, split the experiment"));
    }
    Ok(warnings)
}

/// For a table of the user's own, if a file of it is too long.
pub fn spreadsheet_warning(path: &str, rows: u64, output: &OutputSettings) -> Option<String> {
    splitting_advice(&format!("{path} has {}", pluralize(rows, "row")), rows.into(), output)
}

fn splitting_advice(length: &str, rows: u128, output: &OutputSettings) -> Option<String> {
    (rows.min(output.split_rows.unwrap_or(u64::MAX).into()) > MAX_SPREADSHEET_ROWS.into())
        .then(|| too_long(length, "to split it, set split_rows = 1_000_000 under [output]"))
}

fn too_long(length: &str, fix: &str) -> String {
    format!(
        "{length}, and a spreadsheet silently stops at {}; {fix}",
        with_thousands_separators(MAX_SPREADSHEET_ROWS)
    )
}

fn length(table: &PlannedTable, is_bound: bool) -> String {
    let up_to = if is_bound { "up to " } else { "" };
    format!("{} would have {up_to}{}", table.schema.file_name(1), pluralize(table.rows, "row"))
}
