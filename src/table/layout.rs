//! Decides a table's headers, digits and emphasis. The terminal, HTML, Markdown, LaTeX and the
//! workbook only render what is decided here.

use std::collections::BTreeMap;

use super::digits::{Digits, NumberFormat, Rounding};
use super::style::{Best, Labels, PerColumn, Style};
use crate::error::Result;
use crate::query::{Column, Scan, Table, Value, column_label, humanize_name, infinity_sign};
use crate::results::{CellType, TableCell};

/// A column's decimal places are chosen from its first rows.
const MAX_SAMPLED_ROWS: usize = 10_000;
/// Significant digits of a column's largest value, in a user-defined table and in the output of
/// `query`.
const TABLE_DIGITS: i32 = 4;
const QUERY_DIGITS: i32 = 6;

#[derive(Clone, Default, PartialEq)]
pub struct Header {
    /// The header that spans it and its neighbours, in a row above.
    pub group: Option<String>,
    pub text: String,
}

impl Header {
    /// For a format that has one row of headers.
    pub fn flattened(&self) -> String {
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
    /// Whether it compares searches over different starts.
    pub(super) is_biased: bool,
}

#[derive(Default)]
pub struct ColumnLayout {
    /// With the column names that a query would use.
    pub by_name: Header,
    /// In plain English, for a document.
    pub readable: Header,
    rounding: Option<Rounding>,
    best: Option<(Best, BestScope)>,
}

enum BestScope {
    /// Within each row, among these columns, which `across` made from one expression.
    Row(Vec<usize>),
    /// The best in the column, for each [block](block_of) of rows.
    Column(BTreeMap<Vec<Value>, f64>),
}

/// A cell prepared for display.
pub struct DisplayCell {
    /// Its label, or else all the digits of its file.
    pub cell: TableCell,
    /// For a number: its rounded digits, without separators.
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

    /// This value is never marked as best, even if it is the only one.
    fn worst(self) -> f64 {
        if self == Self::Min { f64::INFINITY } else { f64::NEG_INFINITY }
    }
}

impl Layout {
    /// For a built-in table, which is shown exactly as in its CSV file.
    pub fn as_stored(table: &Table) -> Self {
        let column = |column: &Column| {
            let named = Header { group: None, text: column.name.clone() };
            ColumnLayout { readable: named.clone(), by_name: named, ..ColumnLayout::default() }
        };
        let columns = table.columns.iter().map(column).collect();
        Self {
            table: table.clone(),
            columns,
            labels: Labels::default(),
            is_as_stored: true,
            is_biased: false,
        }
    }

    pub fn for_query(answer: &Table) -> Result<Self> {
        Self::new(answer, &Style::default(), QUERY_DIGITS)
    }

    pub fn styled(table: &Table, style: &Style) -> Result<Self> {
        Self::new(table, style, TABLE_DIGITS)
    }

    fn new(table: &Table, style: &Style, significant: i32) -> Result<Self> {
        let table = table.clone().select_columns(&column_order(table, &style.labels));
        let mut columns = Vec::new();
        for (index, column) in table.columns.iter().enumerate() {
            let is_key = index < table.key_columns;
            let siblings = sibling_columns(&table, index);
            let rounding = match requested_digits(style, column, is_key) {
                Some(digits) => Some(Rounding::Requested(digits)),
                None if column.cell_type != CellType::Decimal => None,
                None if let Some(ColumnLayout {
                    rounding: same @ Some(Rounding::Automatic(_)),
                    ..
                }) = columns.get(siblings[0]) =>
                {
                    *same
                }
                None => Some(Rounding::automatic(&sample_numbers(&table, &siblings)?, significant)),
            };
            let best = match &style.best {
                Some(PerColumn::All(_)) if is_key => None,
                best => best.as_ref().and_then(|best| best.of(column)),
            };
            let best = match best {
                Some(best) if column.across_value().is_some() => {
                    Some((best, BestScope::Row(siblings)))
                }
                Some(best) => Some((best, BestScope::Column(best_of_column(&table, index, best)?))),
                None => None,
            };
            let [named, readable] = headers(&table, column, &style.labels);
            columns.push(ColumnLayout { by_name: named, readable, rounding, best });
        }
        Ok(Self {
            table,
            columns,
            labels: style.labels.clone(),
            is_as_stored: false,
            is_biased: false,
        })
    }

    /// The current row of a scan of [`Self::table`].
    pub fn row(&self, scan: &mut Scan) -> Vec<DisplayCell> {
        let (cells, block) = (scan.cells(), block_of(&self.table, scan));
        let display = |(index, (cell, column)): (usize, (&TableCell, &ColumnLayout))| {
            let name = if self.labels.is_empty() {
                None
            } else {
                Style::label_key(&self.table, scan, index)
            };
            if let Some(label) = name.and_then(|name| self.labels.get(&name)) {
                return DisplayCell {
                    cell: TableCell { text: label.to_owned(), number: None },
                    rounded: None,
                    is_best: false,
                };
            }
            let is_count = self.table.columns[index].cell_type == CellType::Integer;
            let rounded =
                cell.number.filter(|number| number.is_finite()).map(|number| {
                    match column.rounding {
                        Some(rounding) => rounding.apply(number, is_count),
                        None => {
                            let decimals =
                                cell.text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                            (cell.text.clone(), NumberFormat { decimals, is_percent: false })
                        }
                    }
                });
            let best = column.best.as_ref().and_then(|(best, scope)| {
                let found = match scope {
                    BestScope::Row(indices) => indices
                        .iter()
                        .filter_map(|&other| cells[other].number)
                        .reduce(|a, b| best.of(a, b)),
                    BestScope::Column(by_block) => by_block.get(&block).copied(),
                };
                found.filter(|&number| number != best.worst())
            });
            let text = cell.number.and_then(infinity_sign).unwrap_or(&cell.text).to_owned();
            let is_best = best.is_some() && best == cell.number;
            DisplayCell { cell: TableCell { text, number: cell.number }, rounded, is_best }
        };
        cells.iter().zip(&self.columns).enumerate().map(display).collect()
    }
}

/// Reorders the `across` columns that have labels into the order of the labels. The others stay
/// put.
fn column_order(table: &Table, labels: &Labels) -> Vec<usize> {
    let rank = |index: usize| {
        labels.names().position(|name| Some(name) == table.columns[index].across_value())
    };
    let mut order: Vec<_> = (0..table.columns.len()).collect();
    let labelled: Vec<_> = order.iter().copied().filter(|&index| rank(index).is_some()).collect();
    let mut sorted = labelled.clone();
    sorted.sort_by_key(|&index| rank(index));
    labelled.into_iter().zip(sorted).for_each(|(index, column)| order[index] = column);
    order
}

/// The column at `index`, with any others that `across` made from the same expression.
fn sibling_columns(table: &Table, index: usize) -> Vec<usize> {
    let column = &table.columns[index];
    let is_sibling =
        |other: &Column| other.across_value().is_some() && other.show_name() == column.show_name();
    if column.across_value().is_none() {
        return vec![index];
    }
    (0..table.columns.len()).filter(|&other| is_sibling(&table.columns[other])).collect()
}

/// A setting for every column adds no decimal places to counts, and only `Places` applies to key
/// columns.
fn requested_digits(style: &Style, column: &Column, is_key: bool) -> Option<Digits> {
    let is_decimal = column.cell_type == CellType::Decimal;
    let applies = match style.digits.as_ref()? {
        PerColumn::Named(_) => true,
        PerColumn::All(Digits::Places(_)) => is_decimal,
        PerColumn::All(Digits::Percent(_)) => is_decimal && !is_key,
        PerColumn::All(Digits::Significant(_)) => !is_key,
    };
    if applies { style.digits.as_ref()?.of(column) } else { None }
}

fn sample_numbers(table: &Table, indices: &[usize]) -> Result<Vec<Vec<f64>>> {
    let (mut scan, mut rows) = (table.scan(), 0..MAX_SAMPLED_ROWS);
    let mut columns = vec![Vec::new(); indices.len()];
    while rows.next().is_some() && scan.advance()? {
        for (numbers, &index) in columns.iter_mut().zip(indices) {
            numbers.extend(scan.value(index).number().filter(|number| number.is_finite()));
        }
    }
    Ok(columns)
}

/// The current row's implicit keys. Only rows that share them compete for best. The last key column
/// is never included, so that rows have something to compete over.
fn block_of(table: &Table, scan: &mut Scan) -> Vec<Value> {
    let settings = table.implicit_key_columns.min(table.key_columns.saturating_sub(1));
    (0..settings).map(|index| scan.value(index)).collect()
}

fn best_of_column(table: &Table, index: usize, best: Best) -> Result<BTreeMap<Vec<Value>, f64>> {
    let (mut scan, mut by_block) = (table.scan(), BTreeMap::new());
    while scan.advance()? {
        if let Some(number) = scan.cell(index).number {
            let found = by_block.entry(block_of(table, &mut scan)).or_insert(number);
            *found = best.of(number, *found);
        }
    }
    Ok(by_block)
}

/// The header by name, and in plain English.
fn headers(table: &Table, column: &Column, labels: &Labels) -> [Header; 2] {
    let header = |group: Option<&str>, text: &str| Header {
        group: group.map(String::from),
        text: text.to_owned(),
    };
    let shown = column.show_name();
    let words = match &column.meaning {
        _ if let Some(origin) = &column.origin => origin.words.clone(),
        Some(meaning) => column_label(shown, Some(meaning)).to_owned(),
        None => humanize_name(shown),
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
    let has_several = table
        .columns
        .iter()
        .any(|other| other.across_value().is_some() && other.show_name() != shown);
    match labels.get(&column.name) {
        Some(label) => [label, label].map(|text| header(None, text)),
        None if has_several => {
            let readable = if needs_words { &format!("{} = {value}", across.words) } else { value };
            [header(Some(value), texts[0]), header(Some(readable), texts[1])]
        }
        None => [header(None, value), header(needs_words.then_some(&across.words), value)],
    }
}
