//! Orders a person's submissions: by attempt number, then by time, then by position in the file.

use crate::input::AnswerFile;
use crate::spreadsheet::timestamp::{self, DateOrder, Timestamp};
use crate::spreadsheet::{TextTable, is_blank};
use crate::text::parse::excerpt;

/// For each row, its value in each ordering column. A blank sorts first.
pub type Timestamps = Vec<Vec<Option<Timestamp>>>;

pub struct Recency {
    pub timestamps: Timestamps,
    /// If day and month could be swapped: the alternative timestamps, and the order that was
    /// chosen.
    pub ambiguity: Option<(Timestamps, DateOrder)>,
    /// How the submission that counts was chosen, for a message.
    pub rule: String,
    /// Why an ordering column could not be used.
    pub warning: Option<String>,
}

impl Recency {
    /// `is_wanted` accepts the rows that have an owner.
    pub fn read(submissions: &AnswerFile, is_wanted: impl Fn(usize) -> bool) -> Self {
        let (file, table) = (&submissions.name, submissions.table());
        let mut columns = Vec::new();
        let mut headers = Vec::new();
        let (mut ambiguous, mut warning) = (None, None);
        for &column in &submissions.order_columns {
            let header = format!("`{}`", excerpt(&table.columns[column]));
            let [day_first, month_first] = [DateOrder::DayFirst, DateOrder::MonthFirst]
                .map(|order| parse_column(table, column, order, &is_wanted));
            columns.push(match (day_first, month_first) {
                (Ok(day_first), Ok(month_first)) if day_first != month_first => {
                    let is_day_first = is_in_order(&day_first) && !is_in_order(&month_first);
                    ambiguous = Some(if is_day_first { DateOrder::DayFirst } else { DateOrder::MonthFirst });
                    if is_day_first { [day_first, month_first] } else { [month_first, day_first] }
                }
                (Ok(only), _) | (_, Ok(only)) => [only.clone(), only],
                (Err(one), Err(other)) => {
                    let row = one.max(other);
                    warning = Some(format!(
                        "{header} in {file} cannot say which submission is the latest, since \"{}\" \
                         on line {} is no time like the others; write times as 2026-10-03 18:20, \
                         or name another column with `columns.time`",
                        excerpt(table.rows.cell(row, column)),
                        submissions.rows.lines[row]
                    ));
                    continue;
                }
            });
            headers.push(header);
        }
        let timestamps = |alternative: usize| -> Timestamps {
            (0..table.rows.len())
                .map(|row| columns.iter().map(|column| column[alternative][row]).collect())
                .collect()
        };
        let rule = if headers.is_empty() {
            format!("the submission furthest down {file} counts")
        } else {
            format!("the latest by {} counts", headers.join(", and then by "))
        };
        Self {
            timestamps: timestamps(0),
            ambiguity: ambiguous.map(|order| (timestamps(1), order)),
            rule,
            warning,
        }
    }
}

/// Parses a column's timestamps. The error is the first row that does not parse in this order.
fn parse_column(
    table: &TextTable,
    column: usize,
    order: DateOrder,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<Vec<Option<Timestamp>>, usize> {
    let read = |(row, cell): (usize, &str)| {
        if is_blank(cell) || !is_wanted(row) {
            Ok(None)
        } else {
            timestamp::parse(cell, order).map(Some).ok_or(row)
        }
    };
    table.rows.column(column).enumerate().map(read).collect()
}

fn is_in_order(timestamps: &[Option<Timestamp>]) -> bool {
    timestamps.iter().flatten().is_sorted() || timestamps.iter().flatten().rev().is_sorted()
}
