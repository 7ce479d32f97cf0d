//! The rows of an export that are no person.

use std::collections::BTreeSet;

use crate::sheet::{Table, is_blank, letters_and_digits};

/// What a row is called, wherever it stands: Canvas's, Moodle's and Blackboard's own.
const ANYWHERE: &str = "pointspossible studenttest teststudent overallaverage groupaverage \
                        classaverage courseaverage gesamtdurchschnitt gruppendurchschnitt \
                        moyenneglobale promediogeneral möglichepunkte";
/// Some of these are also surnames, so they count only below the last person.
const AT_THE_END: &str = "average averages avg mean median total totals grandtotal totalstudents \
                          students sum count min max minimum maximum stdev standarddeviation summe \
                          gesamt durchschnitt mittelwert moyenne promedio media 合计 总计 平均 合計";

/// The places of those rows, ascending.
pub fn strays(table: &Table) -> BTreeSet<usize> {
    let filled = |row: usize| table.cells(row).filter(|cell| !is_blank(cell));
    let is_called = |row: usize, labels: &str| {
        let first_words = filled(row).filter(|cell| cell.contains(char::is_alphabetic)).take(2);
        let letters = Vec::from_iter(
            first_words.map(|cell| letters_and_digits(cell).replace(char::is_numeric, "")),
        );
        let is_label = |text: &str| labels.split(' ').any(|label| label == text);
        match &letters[..] {
            [] => false,
            [only] => is_label(only),
            // A test student's name may be in two columns.
            [first, second, ..] => {
                labels == ANYWHERE && (is_label(first) || is_label(&format!("{first}{second}")))
            }
        }
    };
    let mut strays = BTreeSet::new();
    for row in 0..table.rows.len() {
        let is_near_header = row <= strays.len() && row < 3;
        let is_rule = !table.cells(row).any(|cell| cell.contains(char::is_alphanumeric));
        if is_rule || is_called(row, ANYWHERE) || (is_near_header && is_second_header(table, row)) {
            strays.insert(row);
        }
    }
    for row in (1..table.rows.len()).rev() {
        if !strays.contains(&row) && !is_called(row, AT_THE_END) {
            break;
        }
        strays.insert(row);
    }
    strays
}

/// Whether a row says more about the columns, as Canvas, Qualtrics and SurveyMonkey have one do.
fn is_second_header(table: &Table, row: usize) -> bool {
    let has_import_ids = |row: usize| {
        row < table.rows.len() && table.cells(row).any(|cell| cell.starts_with("{\"ImportId\""))
    };
    let keys = Vec::from_iter(table.cells(row).map(letters_and_digits));
    let repeated = keys
        .iter()
        .zip(&table.columns)
        .filter(|(key, header)| !key.is_empty() && **key == letters_and_digits(header));
    let is_remark = |key: &String| {
        ["manualposting", "automaticposting", "muted", "openendedresponse", "response"]
            .contains(&key.as_str())
    };
    has_import_ids(row)
        || (row == 0 && has_import_ids(1))
        || repeated.count() >= 2
        || (keys.first().is_some_and(String::is_empty) && keys.iter().any(is_remark))
}
