//! A small table for people to read: on the terminal, in the report, or in their own document.

mod markup;
mod number;
mod style;

pub use number::Number;
pub use style::{Labels, Shown, Style};

use super::source::Table;
use crate::failure::Result;
use crate::store::CellType;
use crate::text::columns::{self, Align};
use crate::text::typed::excerpt;
use crate::text::words::grouped;

#[derive(Default)]
pub struct Listing {
    pub columns: Vec<Column>,
}

#[derive(Default)]
pub struct Column {
    pub heading: String,
    pub meaning: Option<String>,
    pub is_number: bool,
    pub cells: Vec<String>,
}

/// Builds a listing column by column. A column with nothing in it is left out.
pub struct Lister<'a, R> {
    rows: &'a [R],
    listing: Listing,
}

impl Listing {
    pub fn of<R>(rows: &[R]) -> Lister<'_, R> {
        Lister { rows, listing: Self::default() }
    }

    /// The first rows of a table.
    pub fn of_table(table: &Table, style: &Style, most_rows: usize) -> Result<Self> {
        let mut columns = Vec::from_iter(table.columns.iter().map(|column| Column {
            heading: style.heading(&column.name).to_owned(),
            meaning: column.meaning.clone(),
            is_number: column.cell_type != CellType::Text,
            cells: Vec::new(),
        }));
        let mut scan = table.scan();
        let mut rows = 0..most_rows;
        while rows.next().is_some() && scan.advance()? {
            for (place, column) in columns.iter_mut().enumerate() {
                let cell = style.cell(table, &mut scan, place);
                column.cells.push(if cell.number.is_some() {
                    grouped(cell.text)
                } else {
                    cell.text
                });
            }
        }
        Ok(Self { columns })
    }

    /// Adds a first column that has the same value in every row.
    pub fn put_first(&mut self, heading: String, value: &str) {
        let cells = vec![value.to_owned(); self.rows()];
        self.columns.insert(0, Column { heading, cells, ..Column::default() });
    }

    /// Adds another listing's rows, under the same headings.
    pub fn append(&mut self, other: Self) {
        let before = self.rows();
        let after = before + other.rows();
        for Column { heading, meaning, is_number, cells } in other.columns {
            match self.columns.iter_mut().find(|own| own.heading == heading) {
                Some(own) => own.cells.extend(cells),
                None => self.columns.push(Column {
                    heading,
                    meaning,
                    is_number,
                    cells: [vec![String::new(); before], cells].concat(),
                }),
            }
        }
        self.columns.iter_mut().for_each(|column| column.cells.resize(after, String::new()));
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }
}

impl<R> Lister<'_, R> {
    pub fn number<N: Number>(mut self, heading: &str, cell: impl Fn(&R) -> N) -> Self {
        if self.rows.iter().any(|row| cell(row).value().is_some()) {
            let cells = self.rows.iter().map(|row| cell(row).figure()).collect();
            self.listing.columns.push(Column {
                heading: heading.into(),
                is_number: true,
                cells,
                meaning: None,
            });
        }
        self
    }

    pub fn text(mut self, heading: &'static str, cell: impl Fn(&R) -> Option<String>) -> Self {
        let cells = Vec::from_iter(self.rows.iter().map(|row| cell(row).unwrap_or_default()));
        if cells.iter().any(|cell| !cell.is_empty()) {
            self.listing.columns.push(Column {
                heading: heading.into(),
                cells,
                ..Column::default()
            });
        }
        self
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}

impl std::fmt::Display for Listing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let aligned = self.columns.iter().enumerate().map(|(place, column)| {
            // The last column has no neighbour to push aside.
            let is_last = place + 1 == self.columns.len();
            let align = if column.is_number { Align::Right } else { Align::Left };
            columns::Column::new(&column.heading, align, &column.cells, |cell| {
                let shown = if is_last && cell.len() < 200 { cell.clone() } else { excerpt(cell) };
                Some(columns::on_one_line(&shown))
            })
        });
        let lines = columns::all_lines(aligned);
        lines.iter().try_for_each(|line| writeln!(f, "{}", columns::on_one_line(line)))
    }
}
