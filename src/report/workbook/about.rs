//! The workbook's first sheet: the findings, the settings, and what each sheet and column means.

use rust_xlsxwriter::{Format, FormatAlign, Url, Worksheet};
use unicode_width::UnicodeWidthStr;

use super::sheet::truncate_to_cell;
use super::{IndexEntry, Overview};
use crate::error::Result;
use crate::text::format::summarize_names;

/// In characters.
const WIDTHS: [f64; 2] = [32.0, 100.0];

struct About<'a> {
    worksheet: &'a mut Worksheet,
    row: u32,
}

pub fn fill(
    worksheet: &mut Worksheet,
    title: &str,
    overview: &Overview,
    entries: &[IndexEntry],
) -> Result<()> {
    worksheet.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
    for (column, width) in (0..).zip(WIDTHS) {
        worksheet.set_column_width(column, width)?;
    }
    worksheet.write_string_with_format(
        0,
        0,
        truncate_to_cell(title),
        &Format::new().set_bold().set_font_size(16),
    )?;
    let mut about = About { worksheet, row: 1 };
    let terms = (!overview.terms.is_empty()).then_some(["", &overview.terms]);
    let findings = overview.findings.iter();
    let findings =
        findings.map(|finding| [finding.topic.as_deref().unwrap_or("comparison"), &finding.text]);
    about.section("Main findings", terms.into_iter().chain(findings))?;
    about.section("Warnings", overview.warnings.iter().map(|warning| ["", warning]))?;
    let settings = overview.settings.iter().flat_map(|(name, sentences)| {
        sentences
            .iter()
            .enumerate()
            .map(move |(index, sentence)| [if index == 0 { name } else { "" }, sentence])
    });
    about.section("Settings", settings)?;
    about.heading("Sheets")?;
    for IndexEntry { sheet, about: text, .. } in entries {
        about.line(["left out", text])?;
        if let Some(sheet) = sheet {
            let link = Url::new(format!("internal:'{sheet}'!A1")).set_text(sheet);
            about.worksheet.write_url_with_format(
                about.row - 1,
                0,
                link,
                &Format::new().set_hyperlink().set_align(FormatAlign::Top),
            )?;
        }
    }
    about.line([
        "",
        "A spreadsheet rounds numbers of more than 15 digits, so those are stored as text.",
    ])?;
    for (index, entry) in entries.iter().enumerate() {
        // Sheets with the same columns share one list.
        let sheets = entries
            .iter()
            .filter(|other| other.columns == entry.columns)
            .filter_map(|other| other.sheet.clone());
        if entries[..index].iter().all(|other| other.columns != entry.columns) {
            let heading = format!("Columns of {}", summarize_names(&sheets.collect::<Vec<_>>()));
            about.section(
                &heading,
                entry.columns.iter().map(|[name, meaning]| [&**name, meaning]),
            )?;
        }
    }
    Ok(())
}

impl About<'_> {
    fn heading(&mut self, text: &str) -> Result<()> {
        let format = Format::new().set_bold().set_background_color(super::HEADING_COLOUR);
        self.worksheet.merge_range(
            self.row + 1,
            0,
            self.row + 1,
            1,
            truncate_to_cell(text),
            &format,
        )?;
        self.row += 2;
        Ok(())
    }

    fn line(&mut self, cells: [&str; 2]) -> Result<()> {
        let format = Format::new().set_text_wrap().set_align(FormatAlign::Top);
        for (column, text) in (0..).zip(cells) {
            self.worksheet.write_string_with_format(
                self.row,
                column,
                truncate_to_cell(text),
                &format,
            )?;
        }
        // Not every spreadsheet fits a row to its wrapped text.
        let lines = cells
            .iter()
            .zip(WIDTHS)
            .map(|(text, width)| (text.width() as f64 / width).ceil())
            .fold(1.0, f64::max);
        self.worksheet.set_row_height(self.row, (15.5 * lines).min(400.0))?;
        self.row += 1;
        Ok(())
    }

    /// Writes a heading and its lines, or nothing if there are no lines.
    fn section<'t>(
        &mut self,
        heading: &str,
        lines: impl Iterator<Item = [&'t str; 2]>,
    ) -> Result<()> {
        let mut lines = lines.peekable();
        if lines.peek().is_some() {
            self.heading(heading)?;
        }
        lines.try_for_each(|cells| self.line(cells))
    }
}
