//! Decides a table's headers, digits and emphasis. The terminal, HTML, Markdown, LaTeX and the
//! workbook only spell what is decided here.

use std::collections::BTreeMap;

use super::digits::{Digits, NumberFormat, Rounding};
use super::style::{Best, Labels, PerColumn, Style};
use crate::error::Result;
use crate::query::{Column, Scan, Table, Value, in_words, infinity_sign, label_of};
use crate::results::{Cell, CellType};

/// The first rows settle the places of a column.
const MAX_ROWS_WEIGHED: usize = 10_000;
/// Of a column's largest value, in a table for readers and in an answer that is being checked.
const DIGITS_TO_READ: i32 = 4;
const DIGITS_TO_CHECK: i32 = 6;

#[derive(Clone, Default, PartialEq)]
pub struct Header {
    /// What stands above it and its like, in a first row of headers.
    pub group: Option<String>,
    pub text: String,
}

impl Header {
    /// For a format that has one row of headers.
    pub fn on_one_row(&self) -> String {
        self.group
            .as_ref()
            .map_or_else(|| self.text.clone(), |group| format!("{group}: {}", self.text))
    }
}

pub struct Layout {
    /// With its columns in the order in which they are shown.
    pub table: Table,
    pub columns: Vec<ColumnLayout>,
    labels: Labels,
    /// Whether every cell is shown just as its file has it.
    pub is_as_stored: bool,
}

#[derive(Default)]
pub struct ColumnLayout {
    /// By the names that a question would use.
    pub named: Header,
    /// In plain English, for a document.
    pub worded: Header,
    rounding: Option<Rounding>,
    best: Option<(Best, Rivals)>,
}

enum Rivals {
    /// The columns that `across` made of the same thing.
    InRow(Vec<usize>),
    /// The best in the column, for each [block](block_of) of rows.
    Known(BTreeMap<Vec<Value>, f64>),
}

/// A cell as readers see it.
pub struct DisplayCell {
    /// Its label, or else all the digits of its file.
    pub cell: Cell,
    /// For a number: its wanted digits, without separators.
    pub rounded: Option<(String, NumberFormat)>,
    pub is_best: bool,
}

impl DisplayCell {
    pub fn is_infinite(&self) -> bool {
        self.cell.number.is_some_and(f64::is_infinite)
    }
}

impl Best {
    fn of(self, a: f64, b: f64) -> f64 {
        if self == Self::Min { a.min(b) } else { a.max(b) }
    }

    /// Nothing wins with this, even against itself.
    fn worst(self) -> f64 {
        if self == Self::Min { f64::INFINITY } else { f64::NEG_INFINITY }
    }
}

impl Layout {
    /// For one of the program's own tables, which reads as its CSV file does.
    pub fn as_stored(table: &Table) -> Self {
        let column = |column: &Column| {
            let named = Header { group: None, text: column.name.clone() };
            ColumnLayout { worded: named.clone(), named, ..ColumnLayout::default() }
        };
        let columns = table.columns.iter().map(column).collect();
        Self { table: table.clone(), columns, labels: Labels::default(), is_as_stored: true }
    }

    pub fn of_query(answer: &Table) -> Result<Self> {
        Self::new(answer, &Style::default(), DIGITS_TO_CHECK)
    }

    pub fn styled(table: &Table, style: &Style) -> Result<Self> {
        Self::new(table, style, DIGITS_TO_READ)
    }

    fn new(table: &Table, style: &Style, significant: i32) -> Result<Self> {
        let table = table.clone().with_columns(&order_of_columns(table, &style.labels));
        let mut columns = Vec::new();
        for (place, column) in table.columns.iter().enumerate() {
            let is_key = place < table.key_columns;
            let alike = alike(&table, place);
            let rounding = match asked_digits(style, column, is_key) {
                Some(digits) => Some(Rounding::Asked(digits)),
                None if column.cell_type != CellType::Decimal => None,
                None if let Some(ColumnLayout {
                    rounding: same @ Some(Rounding::Readable(_)),
                    ..
                }) = columns.get(alike[0]) =>
                {
                    *same
                }
                None => Some(Rounding::readable(&first_numbers(&table, &alike)?, significant)),
            };
            let best = match &style.best {
                Some(PerColumn::All(_)) if is_key => None,
                best => best.as_ref().and_then(|best| best.of(column)),
            };
            let best = match best {
                Some(best) if column.across().is_some() => Some((best, Rivals::InRow(alike))),
                Some(best) => Some((best, Rivals::Known(best_of_column(&table, place, best)?))),
                None => None,
            };
            let [named, worded] = headers(&table, column, &style.labels);
            columns.push(ColumnLayout { named, worded, rounding, best });
        }
        Ok(Self { table, columns, labels: style.labels.clone(), is_as_stored: false })
    }

    /// The current row of a scan of [`Self::table`].
    pub fn row(&self, scan: &mut Scan) -> Vec<DisplayCell> {
        let (cells, block) = (scan.cells(), block_of(&self.table, scan));
        let shown = |(place, (cell, column)): (usize, (&Cell, &ColumnLayout))| {
            let name = if self.labels.is_empty() {
                None
            } else {
                Style::name_of(&self.table, scan, place)
            };
            if let Some(label) = name.and_then(|name| self.labels.get(&name)) {
                return DisplayCell {
                    cell: Cell { text: label.to_owned(), number: None },
                    rounded: None,
                    is_best: false,
                };
            }
            let is_count = self.table.columns[place].cell_type == CellType::Whole;
            let rounded =
                cell.number.filter(|it| it.is_finite()).map(|number| match column.rounding {
                    Some(rounding) => rounding.apply(number, is_count),
                    None => {
                        let places =
                            cell.text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                        (cell.text.clone(), NumberFormat { places, is_percent: false })
                    }
                });
            let best = column.best.as_ref().and_then(|(best, rivals)| {
                let found = match rivals {
                    Rivals::InRow(places) => places
                        .iter()
                        .filter_map(|&at| cells[at].number)
                        .reduce(|a, b| best.of(a, b)),
                    Rivals::Known(by_block) => by_block.get(&block).copied(),
                };
                found.filter(|&number| number != best.worst())
            });
            let text = cell.number.and_then(infinity_sign).unwrap_or(&cell.text).to_owned();
            let is_best = best.is_some() && best == cell.number;
            DisplayCell { cell: Cell { text, number: cell.number }, rounded, is_best }
        };
        cells.iter().zip(&self.columns).enumerate().map(shown).collect()
    }
}

/// Those of the values of `across` that have labels change places, to stand in their order.
fn order_of_columns(table: &Table, labels: &Labels) -> Vec<usize> {
    let rank =
        |place: usize| labels.names().position(|name| Some(name) == table.columns[place].across());
    let mut order: Vec<_> = (0..table.columns.len()).collect();
    let labelled: Vec<_> = order.iter().copied().filter(|&place| rank(place).is_some()).collect();
    let mut sorted = labelled.clone();
    sorted.sort_by_key(|&place| rank(place));
    labelled.into_iter().zip(sorted).for_each(|(place, column)| order[place] = column);
    order
}

/// The column at `place`, with any others that `across` made of the same thing.
fn alike(table: &Table, place: usize) -> Vec<usize> {
    let column = &table.columns[place];
    let is_alike = |other: &Column| other.across().is_some() && other.shown() == column.shown();
    if column.across().is_none() {
        return vec![place];
    }
    (0..table.columns.len()).filter(|&other| is_alike(&table.columns[other])).collect()
}

/// A setting for every column gives no places to counts, and rounds nothing that a row is about.
fn asked_digits(style: &Style, column: &Column, is_key: bool) -> Option<Digits> {
    let is_decimal = column.cell_type == CellType::Decimal;
    let applies = match style.digits.as_ref()? {
        PerColumn::Named(_) => true,
        PerColumn::All(Digits::Places(_)) => is_decimal,
        PerColumn::All(Digits::Percent(_)) => is_decimal && !is_key,
        PerColumn::All(Digits::Significant(_)) => !is_key,
    };
    if applies { style.digits.as_ref()?.of(column) } else { None }
}

fn first_numbers(table: &Table, places: &[usize]) -> Result<Vec<Vec<f64>>> {
    let (mut scan, mut rows) = (table.scan(), 0..MAX_ROWS_WEIGHED);
    let mut columns = vec![Vec::new(); places.len()];
    while rows.next().is_some() && scan.advance()? {
        for (numbers, &place) in columns.iter_mut().zip(places) {
            numbers.extend(scan.value(place).number().filter(|number| number.is_finite()));
        }
    }
    Ok(columns)
}

/// The settings of the current row that were kept apart unasked. Only rows that share them compete,
/// by the last key at least.
fn block_of(table: &Table, scan: &mut Scan) -> Vec<Value> {
    let settings = table.added_columns.min(table.key_columns.saturating_sub(1));
    (0..settings).map(|index| scan.value(index)).collect()
}

fn best_of_column(table: &Table, place: usize, best: Best) -> Result<BTreeMap<Vec<Value>, f64>> {
    let (mut scan, mut by_block) = (table.scan(), BTreeMap::new());
    while scan.advance()? {
        if let Some(number) = scan.cell(place).number {
            let found = by_block.entry(block_of(table, &mut scan)).or_insert(number);
            *found = best.of(number, *found);
        }
    }
    Ok(by_block)
}

/// By names, and in words.
fn headers(table: &Table, column: &Column, labels: &Labels) -> [Header; 2] {
    let header = |group: Option<&str>, text: &str| Header {
        group: group.map(String::from),
        text: text.to_owned(),
    };
    let shown = column.shown();
    let words = match &column.meaning {
        _ if let Some(origin) = &column.origin => origin.words.clone(),
        Some(meaning) => label_of(shown, Some(meaning)).to_owned(),
        None => in_words(shown),
    };
    let texts = [shown, &words].map(|text| labels.get(shown).unwrap_or(text));
    let Some(across) = column.origin.as_ref().and_then(|origin| origin.across.as_ref()) else {
        return texts.map(|text| header(None, text));
    };
    let label = labels.get(&across.value);
    let sign = across.value.parse().ok().and_then(infinity_sign);
    let value = label.or(sign).unwrap_or(&across.value);
    // A bare number does not say what it is.
    let needs_words = label.is_none() && across.value.parse::<f64>().is_ok();
    let has_several = table.columns.iter().any(|it| it.across().is_some() && it.shown() != shown);
    match labels.get(&column.name) {
        Some(label) => [label, label].map(|text| header(None, text)),
        None if has_several => {
            let worded = if needs_words { &format!("{} = {value}", across.words) } else { value };
            [header(Some(value), texts[0]), header(Some(worded), texts[1])]
        }
        None => [header(None, value), header(needs_words.then_some(&across.words), value)],
    }
}
