//! The limits on how large an experiment's tables may be.

use crate::error::{Error, Result};
use crate::experiment::Outline;
use crate::results::{MAX_SPREADSHEET_ROWS, OutputSettings, PlannedTable};
use crate::text::format::{pluralize, with_thousands_separators};

/// The maximum number of files that one table may be split into.
const MAX_PARTS: u128 = 10_000;
/// The total over an experiment's summary tables, which are built in memory.
const MAX_SUMMARY_ROWS: u128 = 10_000_000;

pub fn part_count(rows: u128, output: &OutputSettings) -> u128 {
    output.split_rows.map_or(1, |rows_per_part| rows.div_ceil(rows_per_part.into()).max(1))
}

/// Fails past a limit, and otherwise returns any warnings.
pub fn check(outline: &Outline, output: &OutputSettings) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for table in &outline.long_tables {
        let description = describe_length(table, outline.is_filtered);
        if table.rows > output.max_rows.into() {
            return Err(Error::new(format!(
                "{description}, more than max_rows ({}); write only summaries with `tables = []`, draw \
                 a `sample`, or raise max_rows under [output]",
                with_thousands_separators(output.max_rows)
            )));
        }
        if part_count(table.rows, output) > MAX_PARTS {
            return Err(Error::new(format!(
                "{description}, which makes more files than the limit of {}; raise split_rows",
                with_thousands_separators(MAX_PARTS)
            )));
        }
        warnings.extend(split_warning(&description, table.rows, output));
    }
    let Some(longest) = outline.summaries.iter().max_by_key(|table| table.rows) else {
        return Ok(warnings);
    };
    let description = describe_length(longest, true);
    if outline.summaries.iter().map(|table| table.rows).sum::<u128>() > MAX_SUMMARY_ROWS {
        return Err(Error::new(format!(
            "{description}, and the limit for all its summary tables is {}; split the experiment into \
             several, each with fewer dice counts or targets",
            with_thousands_separators(MAX_SUMMARY_ROWS)
        )));
    }
    if longest.rows > MAX_SPREADSHEET_ROWS.into() {
        warnings.push(too_long_warning(&description, "to shorten it, split the experiment"));
    }
    Ok(warnings)
}

/// Warns if a file of a user's table has more rows than a spreadsheet opens.
pub fn spreadsheet_warning(path: &str, rows: u64, output: &OutputSettings) -> Option<String> {
    split_warning(&format!("{path} has {}", pluralize(rows, "row")), rows.into(), output)
}

fn split_warning(description: &str, rows: u128, output: &OutputSettings) -> Option<String> {
    (rows.min(output.split_rows.unwrap_or(u64::MAX).into()) > MAX_SPREADSHEET_ROWS.into()).then(
        || too_long_warning(description, "to split it, set split_rows = 1_000_000 under [output]"),
    )
}

fn too_long_warning(description: &str, fix: &str) -> String {
    format!(
        "{description}, and a spreadsheet silently stops at {}; {fix}",
        with_thousands_separators(MAX_SPREADSHEET_ROWS)
    )
}

fn describe_length(table: &PlannedTable, is_upper_bound: bool) -> String {
    let up_to = if is_upper_bound { "up to " } else { "" };
    format!("{} would have {up_to}{}", table.schema.file_name(1), pluralize(table.rows, "row"))
}
