//! Writes `report.xlsx`: an index sheet, the charts, and then a sheet for each table. Reading
//! users' workbooks is the job of `spreadsheet/`.

mod about;
mod chart_style;
mod charts;
mod rows;
mod sheet;

use std::collections::HashSet;
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use self::charts::{CHARTS_SHEET, ChartSheets, DATA_SHEET};
use self::rows::RowSources;
use self::sheet::truncate_utf16;
use super::topic::Topic;
use super::{Overview, ReportInputs};
use crate::error::{Error, Result};
use crate::query::{Comparison, family_table};
use crate::results::{FileRole, MAX_SPREADSHEET_ROWS, ReportFormat, record_path};
use crate::table::{FOLDER, Layout};
use crate::text::format::{pluralize, with_thousands_separators};

const HEADING_COLOUR: &str = "#DDEBF5";
pub const MAX_LONG_ROWS: u64 = 200_000;
/// Excel's limit on a sheet's name, in UTF-16 units.
const MAX_NAME_UNITS: usize = 31;

/// Limits on the whole workbook. Each sheet's formats are held in memory.
const MAX_SHEETS: usize = 5_000;
const MAX_CELLS: u64 = 100_000_000;

fn write_error(cause: impl std::fmt::Display, is_about_disk: bool) -> Error {
    let check = if is_about_disk { "check that the disk has room, or " } else { "" };
    Error::at(
        ReportFormat::Xlsx.file_name(),
        format!("cannot write it: {cause}; {check}set reports = [\"html\"] under [output]"),
    )
}

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        write_error(&error, matches!(error, XlsxError::IoError(_) | XlsxError::ZipError(_)))
    }
}

/// Returns warnings about the long tables that it read.
pub fn write(
    path: &Path,
    contents: &ReportInputs,
    topics: &[Topic],
    overview: &Overview,
) -> Result<Vec<String>> {
    // Excel reserves the name "History".
    let taken = ["About", CHARTS_SHEET, DATA_SHEET, "History"].map(str::to_lowercase);
    let mut builder = WorkbookBuilder { names: taken.into(), ..WorkbookBuilder::default() };
    // A fixed date keeps the file the same on every run.
    builder.workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    builder.workbook.add_worksheet().set_name("About")?;
    let mut chart_sheets = ChartSheets::new()?;
    let mut left_out = Vec::new();
    for (path, chart) in &overview.charts {
        if let Some(reason) = chart_sheets.add(path, chart)? {
            left_out.push(IndexEntry::new(
                None,
                format!("The chart {path}: {reason}. See the report."),
            ));
        }
    }
    if chart_sheets.count > 0 {
        builder.workbook.push_worksheet(chart_sheets.charts);
        builder.entries.push(IndexEntry::new(
            Some(CHARTS_SHEET),
            "The report’s charts, as Excel’s own, to restyle as you like.".into(),
        ));
    }
    for user_table in contents.tables {
        builder.add(
            Some(FOLDER),
            ("", &user_table.spec.name),
            user_table.layout()?,
            MAX_LONG_ROWS,
        )?;
    }
    for Comparison { family, name, table } in contents.comparisons {
        let family = family.as_deref();
        builder.add(
            family,
            (family.unwrap_or_default(), name),
            Layout::as_stored(table),
            MAX_SPREADSHEET_ROWS,
        )?;
    }
    topics.iter().try_for_each(|topic| builder.add_topic(topic))?;
    if chart_sheets.count > 0 {
        builder.workbook.push_worksheet(chart_sheets.data);
        builder.entries.push(IndexEntry::new(
            Some(DATA_SHEET),
            "The numbers that the charts draw. A logarithmic axis has no place for a 0.".into(),
        ));
    }
    builder.entries.extend(left_out);
    about::fill(
        builder.workbook.worksheet_from_index(0)?,
        &contents.manifest.title,
        overview,
        &builder.entries,
    )?;
    rows::fill_in(builder.workbook.save_to_buffer()?, &builder.sources, path)?;
    Ok(builder.warnings)
}

fn too_long(rows: u64, limit: u64) -> String {
    format!(
        "it has {}, and the limit here is {}; open the CSV file",
        pluralize(rows, "row"),
        with_thousands_separators(limit)
    )
}

/// A line of the "About" sheet, on another sheet or on something that was left out.
struct IndexEntry {
    sheet: Option<String>,
    about: String,
    /// Each column's name and meaning.
    columns: Vec<[String; 2]>,
}

impl IndexEntry {
    fn new(sheet: Option<&str>, about: String) -> Self {
        Self { sheet: sheet.map(String::from), about, columns: Vec::new() }
    }
}

#[derive(Default)]
struct WorkbookBuilder {
    workbook: Workbook,
    names: HashSet<String>,
    entries: Vec<IndexEntry>,
    warnings: Vec<String>,
    sources: RowSources,
    cells: u64,
}

impl WorkbookBuilder {
    /// Adds the tables of an experiment or a family, the long ones last.
    fn add_topic(&mut self, topic: &Topic) -> Result<()> {
        let owner = topic.name();
        let members = match *topic {
            Topic::Experiment(results) => std::slice::from_ref(results),
            Topic::Family(family) => family.members,
        };
        let mut files: Vec<_> = members.iter().flat_map(|member| member.files()).collect();
        files.sort_by_key(|file| file.record.role == FileRole::LongTable);
        // A family's summaries are its comparison.
        let mut seen = HashSet::new();
        if topic.experiment().is_none() {
            seen.insert("summary");
        }
        for file in files.into_iter().filter(|file| seen.insert(&*file.schema.name)) {
            let (name, is_long) = (&*file.schema.name, file.record.role == FileRole::LongTable);
            let table = family_table(members, name);
            let max_rows = if is_long { MAX_LONG_ROWS } else { MAX_SPREADSHEET_ROWS };
            if self.add(Some(owner), (owner, name), Layout::as_stored(&table), max_rows)? {
                self.warnings.extend(table.edit_warnings()?);
            }
        }
        Ok(())
    }

    /// Adds a sheet for a table in `folder`, named after `owner` and `name`. Returns false if the
    /// table was left out.
    fn add(
        &mut self,
        folder: Option<&str>,
        (owner, name): (&str, &str),
        layout: Layout,
        max_rows: u64,
    ) -> Result<bool> {
        let table = &layout.table;
        let is_of_members = table.kind.is_some() && table.key_columns > 0 && name != "comparison";
        let file =
            record_path(folder, &format!("{}{name}.csv", if is_of_members { "…/" } else { "" }));
        let cells = table.row_count() * table.columns.len() as u64;
        let is_full = self.sources.len() >= MAX_SHEETS || self.cells + cells > MAX_CELLS;
        let skip_reason = if table.row_count() > max_rows {
            Some(too_long(table.row_count(), max_rows))
        } else if table.has_missing_file() {
            Some("its file is missing".into())
        } else {
            is_full.then(|| "the workbook is full; open the CSV file".into())
        };
        if let Some(reason) = skip_reason {
            self.entries.push(IndexEntry::new(None, format!("{file}: {reason}.")));
            return Ok(false);
        }
        let name = if owner.is_empty() {
            self.unused_name(name, "")
        } else {
            self.unused_name(owner, name)
        };
        let (formats, note) =
            sheet::lay_out(self.workbook.add_worksheet().set_name(&name)?, &layout)?;
        self.cells += cells;
        let meaning = table.meaning().map_or(String::new(), |meaning| format!("{meaning} "));
        let columns = table.columns.iter().zip(&layout.columns);
        let columns = columns.filter_map(|(column, display)| {
            Some([display.by_name.flattened(), column.meaning.clone()?])
        });
        self.entries.push(IndexEntry {
            columns: columns.collect(),
            ..IndexEntry::new(Some(&name), format!("{meaning}From {file}: {note}."))
        });
        self.sources.insert(self.workbook.worksheets().len(), (layout, formats));
        Ok(true)
    }

    fn unused_name(&mut self, experiment: &str, table: &str) -> String {
        let name = |attempt: u32| {
            let suffix =
                if attempt == 1 { format!(" {table}") } else { format!("~{attempt} {table}") };
            let suffix = suffix.trim_end();
            let start = truncate_utf16(experiment, MAX_NAME_UNITS.saturating_sub(suffix.len()));
            format!("{start}{suffix}")
        };
        (1..).map(name).find(|name| self.names.insert(name.to_lowercase())).unwrap_or_default()
    }
}
