//! The summary that is printed when a run ends.

use std::fmt::Write;

use super::kinds::kind_report_for;
use super::topic::Topic;
use crate::classroom::{AssignmentSummary, is_assignment};
use crate::error::Result;
use crate::figure;
use crate::query::{Catalog, ExperimentResults, Table};
use crate::results::ResultsFolder;
use crate::table::{self, TableSpec, UserTable};
use crate::text::format::pluralize;
use crate::text::lines::single_line;

const MAX_ROWS_TO_CHECK: usize = 10;
const MAX_USER_TABLE_ROWS: usize = 20;
const FAMILY_ROW_TARGET: usize = 40;

/// For each experiment that `wanted` accepts by name: its assignment's summary, or else its main
/// results. Then the first rows of the user-defined tables, and the paths of the figures.
pub fn console_summary(folder: &ResultsFolder, wanted: impl Fn(&str) -> bool) -> Result<String> {
    let mut text = String::new();
    let experiments = ExperimentResults::in_config(folder.dir(), folder.manifest());
    let catalog = Catalog::new(folder.dir(), folder.manifest(), folder.dir());
    for topic in Topic::all(&experiments).into_iter().filter(|topic| wanted(topic.name())) {
        let body = match topic {
            Topic::Experiment(results) => {
                let summary = AssignmentSummary::read(results, MAX_ROWS_TO_CHECK)?;
                let mut body = summary.to_text(&folder.dir().join(results.name()));
                if !is_assignment(results) {
                    let separator = if body.is_empty() { "" } else { "\n" };
                    let _ = write!(
                        body,
                        "{separator}{}",
                        kind_report_for(results, &catalog)?.summary_listing()?
                    );
                }
                body
            }
            Topic::Family(family) => match family.summary_listing(&catalog, FAMILY_ROW_TARGET)? {
                (listing, 0) => listing.to_string(),
                (listing, more) => format!(
                    "{listing}  and {}, in comparison.csv\n",
                    pluralize(more, "more combination")
                ),
            },
        };
        let _ = write!(text, "\n{}\n{body}", topic.name());
    }
    let manifest = folder.manifest();
    for record in manifest.tables.iter().filter(|record| wanted(&record.name)) {
        let Some(table) = Table::from_record(folder.dir(), manifest, table::FOLDER, record) else {
            continue;
        };
        let spec = TableSpec::from_record(record)?;
        let user_table = UserTable::new(&spec, table, record);
        if user_table.spec.is_hidden {
            continue;
        }
        let heading = single_line(user_table.spec.heading());
        let _ = write!(
            text,
            "\n{heading} ({})\n{}",
            user_table.spec.csv_path(),
            user_table.listing(MAX_USER_TABLE_ROWS)?
        );
        if let more @ 1.. = user_table.table.row_count().saturating_sub(MAX_USER_TABLE_ROWS as u64)
        {
            let _ = writeln!(text, "  and {}", pluralize(more, "more row"));
        }
    }
    let figures = manifest.files.iter().filter(|file| {
        let name = file
            .path
            .strip_prefix(figure::FOLDER)
            .and_then(|rest| rest.strip_prefix('/')?.rsplit_once('.'));
        file.experiment.is_none()
            && name.is_some_and(|(name, extension)| wanted(name) && extension != "csv")
    });
    let figures: String =
        figures.map(|file| format!("  {}\n", folder.dir().join(&file.path).display())).collect();
    Ok(if figures.is_empty() { text } else { format!("{text}\nFigures\n{figures}") })
}
