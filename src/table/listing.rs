//! A small table of formatted cells, which each output format renders.

use unicode_width::UnicodeWidthStr;

use super::layout::{DisplayCell, Header, Layout};
use super::number::Number;
use crate::error::Result;
use crate::query::{BIAS_NOTE, INFINITY_NOTE};
use crate::results::CellType;
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

#[derive(Default)]
pub struct Listing {
    pub(super) columns: Vec<ListingColumn>,
    /// Whether the terminal shows all of a long cell.
    pub(super) shows_full_cells: bool,
    pub(super) shows_infinity: bool,
    pub(super) is_biased: bool,
}

#[derive(Clone, Default)]
pub(super) struct ListingColumn {
    pub by_name: Header,
    pub readable: Header,
    pub meaning: Option<String>,
    pub is_number: bool,
    pub cells: Vec<String>,
    pub best_rows: Vec<usize>,
}

impl ListingColumn {
    fn new(heading: &str, is_number: bool, cells: Vec<String>) -> Self {
        let named = Header { group: None, text: heading.to_owned() };
        Self { readable: named.clone(), by_name: named, is_number, cells, ..Self::default() }
    }

    pub fn is_best(&self, row: usize) -> bool {
        self.best_rows.binary_search(&row).is_ok()
    }

    /// A column of numbers may have labels among them.
    pub fn has_number_in(&self, row: usize) -> bool {
        self.is_number
            && self.cells[row].trim_end_matches('%').replace(',', "").parse::<f64>().is_ok()
    }
}

/// Runs of adjacent columns under one group header. A column with none is a run by itself.
pub(super) fn header_groups(
    columns: &[ListingColumn],
    header: fn(&ListingColumn) -> &Header,
) -> impl Iterator<Item = (Option<&str>, &[ListingColumn])> {
    let alike = columns
        .chunk_by(move |a, b| header(a).group.is_some() && header(a).group == header(b).group);
    alike.map(move |columns| (header(&columns[0]).group.as_deref(), columns))
}

pub(super) fn pad(text: &str, width: usize, align_right: bool) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    if align_right { padding + text } else { text.to_owned() + &padding }
}

/// Builds a listing column by column. A column with nothing in it is left out.
pub struct ListingBuilder<'a, R> {
    rows: &'a [R],
    listing: Listing,
}

impl Listing {
    pub fn builder<R>(rows: &[R]) -> ListingBuilder<'_, R> {
        ListingBuilder { rows, listing: Self::default() }
    }

    /// The first rows of a table.
    pub fn from_layout(layout: &Layout, max_rows: usize) -> Result<Self> {
        let described = layout.table.columns.iter().zip(&layout.columns);
        let mut columns: Vec<_> = described
            .map(|(column, layout)| ListingColumn {
                by_name: layout.by_name.clone(),
                readable: layout.readable.clone(),
                meaning: column.meaning.clone(),
                is_number: column.cell_type != CellType::Text,
                ..ListingColumn::default()
            })
            .collect();
        let mut scan = layout.table.scan();
        let (mut rows, mut shows_infinity) = (0..max_rows, false);
        while let Some(row) = rows.next()
            && scan.advance()?
        {
            let cells = layout.row(&mut scan);
            shows_infinity |= cells.iter().any(DisplayCell::is_infinite);
            for (column, DisplayCell { cell, rounded, is_best }) in columns.iter_mut().zip(cells) {
                column.cells.push(match rounded {
                    Some((digits, format)) => {
                        with_thousands_separators(digits) + if format.is_percent { "%" } else { "" }
                    }
                    None => cell.text,
                });
                if is_best {
                    column.best_rows.push(row);
                }
            }
        }
        Ok(Self { columns, shows_full_cells: false, shows_infinity, is_biased: layout.is_biased })
    }

    /// The headers and then the rows, padded so that the source file is easy to edit.
    pub(super) fn aligned_rows(
        &self,
        header: impl Fn(&ListingColumn) -> String,
        cell: impl Fn(&ListingColumn, usize) -> String,
    ) -> Vec<Vec<String>> {
        const MAX_PADDED_WIDTH: usize = 40;
        let mut rows = vec![Vec::new(); self.row_count() + 1];
        for column in &self.columns {
            let cells = (0..self.row_count()).map(|row| cell(column, row));
            let texts: Vec<_> = [header(column)].into_iter().chain(cells).collect();
            let width = texts
                .iter()
                .map(|text| text.width())
                .filter(|&width| width <= MAX_PADDED_WIDTH)
                .max();
            for (row, text) in rows.iter_mut().zip(texts) {
                row.push(pad(&text, width.unwrap_or(0), column.is_number));
            }
        }
        rows
    }

    /// Each footnote: what readers should know, and what the author can do about it.
    pub(super) fn notes(&self) -> impl Iterator<Item = [&'static str; 2]> {
        let infinity = self.shows_infinity.then_some(INFINITY_NOTE);
        infinity.into_iter().chain(self.is_biased.then_some(BIAS_NOTE))
    }

    /// The footnotes as one line, if there are any.
    pub(super) fn note(&self) -> Option<String> {
        let sentences: Vec<&str> = self.notes().flatten().collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Adds a first column that has the same value in every row.
    pub fn prepend_constant_column(&mut self, heading: String, value: &str) {
        self.columns.insert(
            0,
            ListingColumn::new(&heading, false, vec![value.to_owned(); self.row_count()]),
        );
    }

    /// Adds another listing's rows, under the same headings.
    pub fn append(&mut self, other: Self) {
        let before = self.row_count();
        let after = before + other.row_count();
        self.shows_infinity |= other.shows_infinity;
        // A column that is new goes before its neighbour on the right.
        let mut next = self.columns.len();
        for column in other.columns.into_iter().rev() {
            match self.columns.iter().position(|existing| existing.by_name == column.by_name) {
                Some(index) => {
                    self.columns[index].cells.extend(column.cells);
                    next = index;
                }
                None => {
                    let cells = [vec![String::new(); before], column.cells].concat();
                    self.columns.insert(next, ListingColumn { cells, ..column });
                }
            }
        }
        self.columns.iter_mut().for_each(|column| column.cells.resize(after, String::new()));
    }

    /// With headers that can wrap, and only the start of any long cell.
    pub fn abbreviated(mut self) -> Self {
        for column in &mut self.columns {
            column.readable.text = column.readable.text.replace('_', " ");
            column.cells.iter_mut().for_each(|cell| *cell = excerpt(cell));
        }
        self
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }
}

impl<R> ListingBuilder<'_, R> {
    pub fn number<N: Number>(mut self, heading: &str, cell: impl Fn(&R) -> N) -> Self {
        if self.rows.iter().any(|row| cell(row).value().is_some()) {
            let cells = self.rows.iter().map(|row| cell(row).format_short()).collect();
            self.listing.columns.push(ListingColumn::new(heading, true, cells));
        }
        self
    }

    pub fn text(self, heading: &str, cell: impl Fn(&R) -> Option<String>) -> Self {
        self.column(heading, false, cell)
    }

    /// Numbers, with ∞ in the rows for which `is_infinite`.
    pub fn number_or_infinity<N: Number>(
        mut self,
        heading: &str,
        cell: impl Fn(&R) -> N,
        is_infinite: impl Fn(&R) -> bool,
    ) -> Self {
        if !self.rows.iter().any(&is_infinite) {
            return self.number(heading, cell);
        }
        self.listing.shows_infinity = true;
        self.formatted_number(heading, |row| {
            Some(if is_infinite(row) { "∞".into() } else { cell(row).format_short() })
        })
    }

    /// Numbers that are already formatted.
    pub fn formatted_number(self, heading: &str, cell: impl Fn(&R) -> Option<String>) -> Self {
        self.column(heading, true, cell)
    }

    fn column(
        mut self,
        heading: &str,
        is_number: bool,
        cell: impl Fn(&R) -> Option<String>,
    ) -> Self {
        let cells: Vec<_> = self.rows.iter().map(|row| cell(row).unwrap_or_default()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            self.listing.columns.push(ListingColumn::new(heading, is_number, cells));
        }
        self
    }

    /// Like [`Self::finish`], but the terminal does not truncate long cells.
    pub fn finish_untruncated(self) -> Listing {
        Listing { shows_full_cells: true, ..self.listing }
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}
