//! A small table of formatted cells, which each output format renders.

use unicode_width::UnicodeWidthStr;

use super::layout::{DisplayCell, Header, Layout};
use super::number::Number;
use crate::error::Result;
use crate::query::INFINITY_NOTE;
use crate::results::CellType;
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

#[derive(Default)]
pub struct Listing {
    pub(super) columns: Vec<Column>,
    /// Whether the terminal shows all of a long cell.
    pub(super) is_uncut: bool,
    pub(super) shows_infinity: bool,
}

#[derive(Clone, Default)]
pub(super) struct Column {
    pub named: Header,
    pub worded: Header,
    pub meaning: Option<String>,
    pub is_number: bool,
    pub cells: Vec<String>,
    pub best_rows: Vec<usize>,
}

impl Column {
    fn new(heading: &str, is_number: bool, cells: Vec<String>) -> Self {
        let named = Header { group: None, text: heading.to_owned() };
        Self { worded: named.clone(), named, is_number, cells, ..Self::default() }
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

/// Neighbours that stand under one header of the first row, or each alone if they have none.
pub(super) fn groups(
    columns: &[Column],
    header: fn(&Column) -> &Header,
) -> impl Iterator<Item = (Option<&str>, &[Column])> {
    let alike = columns
        .chunk_by(move |a, b| header(a).group.is_some() && header(a).group == header(b).group);
    alike.map(move |columns| (header(&columns[0]).group.as_deref(), columns))
}

pub(super) fn padded(text: &str, width: usize, is_on_right: bool) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    if is_on_right { padding + text } else { text.to_owned() + &padding }
}

/// Builds a listing column by column. A column with nothing in it is left out.
pub struct ListingBuilder<'a, R> {
    rows: &'a [R],
    listing: Listing,
}

impl Listing {
    pub fn of<R>(rows: &[R]) -> ListingBuilder<'_, R> {
        ListingBuilder { rows, listing: Self::default() }
    }

    /// The first rows of a table.
    pub fn of_table(layout: &Layout, max_rows: usize) -> Result<Self> {
        let described = layout.table.columns.iter().zip(&layout.columns);
        let mut columns: Vec<_> = described
            .map(|(column, layout)| Column {
                named: layout.named.clone(),
                worded: layout.worded.clone(),
                meaning: column.meaning.clone(),
                is_number: column.cell_type != CellType::Text,
                ..Column::default()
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
        Ok(Self { columns, is_uncut: false, shows_infinity })
    }

    /// The headers and then the rows, lined up for whoever edits the file.
    pub(super) fn lined_up(
        &self,
        header: impl Fn(&Column) -> String,
        cell: impl Fn(&Column, usize) -> String,
    ) -> Vec<Vec<String>> {
        const WIDEST: usize = 40;
        let mut rows = vec![Vec::new(); self.rows() + 1];
        for column in &self.columns {
            let cells = (0..self.rows()).map(|row| cell(column, row));
            let texts: Vec<_> = [header(column)].into_iter().chain(cells).collect();
            let width =
                texts.iter().map(|text| text.width()).filter(|&width| width <= WIDEST).max();
            for (row, text) in rows.iter_mut().zip(texts) {
                row.push(padded(&text, width.unwrap_or(0), column.is_number));
            }
        }
        rows
    }

    /// The line that stands beneath it.
    pub(super) fn note(&self) -> Option<String> {
        self.shows_infinity.then(|| INFINITY_NOTE.join(" "))
    }

    /// Adds a first column that has the same value in every row.
    pub fn put_first(&mut self, heading: String, value: &str) {
        self.columns.insert(0, Column::new(&heading, false, vec![value.to_owned(); self.rows()]));
    }

    /// Adds another listing's rows, under the same headings.
    pub fn append(&mut self, other: Self) {
        let before = self.rows();
        let after = before + other.rows();
        self.shows_infinity |= other.shows_infinity;
        // A column that is new goes before its neighbour on the right.
        let mut next = self.columns.len();
        for column in other.columns.into_iter().rev() {
            match self.columns.iter().position(|own| own.named == column.named) {
                Some(index) => {
                    self.columns[index].cells.extend(column.cells);
                    next = index;
                }
                None => {
                    let cells = [vec![String::new(); before], column.cells].concat();
                    self.columns.insert(next, Column { cells, ..column });
                }
            }
        }
        self.columns.iter_mut().for_each(|column| column.cells.resize(after, String::new()));
    }

    /// With headers that can wrap, and only the start of any long cell.
    pub fn narrowed(mut self) -> Self {
        for column in &mut self.columns {
            column.worded.text = column.worded.text.replace('_', " ");
            column.cells.iter_mut().for_each(|cell| *cell = excerpt(cell));
        }
        self
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }
}

impl<R> ListingBuilder<'_, R> {
    pub fn number<N: Number>(mut self, heading: &str, cell: impl Fn(&R) -> N) -> Self {
        if self.rows.iter().any(|row| cell(row).value().is_some()) {
            let cells = self.rows.iter().map(|row| cell(row).figure()).collect();
            self.listing.columns.push(Column::new(heading, true, cells));
        }
        self
    }

    pub fn text(self, heading: &str, cell: impl Fn(&R) -> Option<String>) -> Self {
        self.column(heading, false, cell)
    }

    /// Costs, which are infinite in the rows that `gave_up`.
    pub fn cost<N: Number>(
        mut self,
        heading: &str,
        cell: impl Fn(&R) -> N,
        gave_up: impl Fn(&R) -> bool,
    ) -> Self {
        if !self.rows.iter().any(&gave_up) {
            return self.number(heading, cell);
        }
        self.listing.shows_infinity = true;
        self.digits(heading, |row| {
            Some(if gave_up(row) { "∞".into() } else { cell(row).figure() })
        })
    }

    /// Numbers that are spelled already.
    pub fn digits(self, heading: &str, cell: impl Fn(&R) -> Option<String>) -> Self {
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
            self.listing.columns.push(Column::new(heading, is_number, cells));
        }
        self
    }

    /// As [`Self::finish`], for cells that the terminal must show whole.
    pub fn uncut(self) -> Listing {
        Listing { is_uncut: true, ..self.listing }
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}
