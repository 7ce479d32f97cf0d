//! Classifies the rows of a list as people or not. A row whose identifier resembles the others' is
//! always a person. Any other row is left out only on positive evidence; in doubt it is a person.

use rustc_hash::FxHashSet;

use super::key::rank;
use super::{IdentityKey, Normalization, Repeats, name_columns};
use crate::input::row_status::{Reason, RowStatus};
use crate::spreadsheet::{TextTable, is_blank, is_email, letters_and_digits};

/// What Canvas, Moodle and Blackboard call their own rows.
const SYSTEM_ROWS: &str = "pointspossible studenttest teststudent overallaverage groupaverage \
    classaverage courseaverage gesamtdurchschnitt gruppendurchschnitt moyenneglobale \
    promediogeneral möglichepunkte";
/// What Canvas and SurveyMonkey say about a column, below its header.
const HEADER_REMARKS: &str = "manualposting automaticposting muted openendedresponse response";
/// What a row below the last person may be called.
const TOTALS: &str = "average averages avg median totals grandtotal totalstudents students minimum \
    maximum stdev standarddeviation summe gesamt durchschnitt mittelwert moyenne promedio 合计 总计 \
    平均 合計";
const TOTALS_OR_SURNAMES: &str = "total mean sum count media";
const TOTALS_OR_GIVEN_NAMES: &str = "max min";

/// The status of each row. `id` is the configured id column. `is_known_person` accepts rows with
/// content that only a person's has, and `is_above_header` those just above a repeated header.
pub fn classify_rows(
    table: &TextTable,
    id: Option<usize>,
    is_known_person: impl Fn(usize) -> bool,
    is_above_header: impl Fn(usize) -> bool,
) -> Vec<RowStatus> {
    let may_identify =
        |&column: &usize| id == Some(column) || rank(table, column, Repeats::Forbidden).is_some();
    let identifiers = (0..table.columns.len()).filter(may_identify);
    let identifiers = identifiers.filter_map(|column| IdColumn::of(table, column)).collect();
    let classifier = Classifier { table, identifiers, names: name_columns(&table.columns) };
    let mut statuses: Vec<RowStatus> = Vec::new();
    for row in 0..table.rows.len() {
        let is_below_header = row < 3 && statuses.iter().all(|status| !status.is_used());
        statuses.push(if is_known_person(row) {
            RowStatus::Used
        } else if is_above_header(row)
            && !classifier.identifiers.is_empty()
            && !classifier.is_identified(row)
        {
            RowStatus::LeftOut(Reason::SectionTitle)
        } else {
            classifier.status(row, is_below_header)
        });
    }
    let is_total = |row: usize| !is_known_person(row) && classifier.is_total(row);
    let last_rows =
        (1..statuses.len()).rev().take_while(|&row| !statuses[row].is_used() || is_total(row));
    let totals: Vec<_> = last_rows.filter(|&row| statuses[row].is_used()).collect();
    for &row in &totals {
        let word = classifier.first_words(row).concat();
        let may_be_name = if classifier.identifiers.is_empty() {
            !contains_word(TOTALS, &word)
        } else {
            contains_word(TOTALS_OR_GIVEN_NAMES, &word) && totals.len() == 1
        };
        statuses[row] = if may_be_name {
            RowStatus::InDoubt(Reason::Total)
        } else {
            RowStatus::LeftOut(Reason::Total)
        };
    }
    statuses
}

fn contains_word(labels: &str, word: &str) -> bool {
    labels.split(' ').any(|label| label == word)
}

fn is_total(word: &str) -> bool {
    [TOTALS, TOTALS_OR_SURNAMES, TOTALS_OR_GIVEN_NAMES]
        .iter()
        .any(|labels| contains_word(labels, word))
}

/// A column in which most rows have a distinct code, with one code of median length.
struct IdColumn {
    column: usize,
    typical: String,
}

impl IdColumn {
    fn of(table: &TextTable, column: usize) -> Option<Self> {
        let cells: Vec<_> = table.rows.column(column).take(200).collect();
        let codes = cells.iter().copied().filter(|cell| !is_blank(cell) && !cell.contains(' '));
        let mut codes: Vec<_> = codes.collect::<FxHashSet<_>>().into_iter().collect();
        codes.sort_unstable_by_key(|code| (code.len(), *code));
        let is_shared =
            codes.len() == 1 && cells.iter().filter(|cell| **cell == codes[0]).count() > 2;
        let is_usable = !is_shared
            && table.mostly(column, |cell| !cell.contains(' '))
            && 2 * cells.iter().filter(|cell| !is_blank(cell)).count()
                >= cells.len().saturating_sub(3)
            && !IdentityKey::of(column, Normalization::Code).is_row_number(table);
        let typical = codes.get(codes.len().saturating_sub(1) / 2)?;
        is_usable.then(|| Self { column, typical: (*typical).to_owned() })
    }

    fn is_typical(&self, table: &TextTable, row: usize) -> bool {
        let (cell, typical) = (table.rows.cell(row, self.column), self.typical.as_str());
        let has_letters = |code: &str| code.contains(char::is_alphabetic);
        let is_label = || {
            let word = letters_and_digits(cell);
            is_total(&word)
                || contains_word(HEADER_REMARKS, &word)
                || word == letters_and_digits(&table.columns[self.column])
        };
        match (is_email(typical), is_email(cell)) {
            (false, false) => {
                cell.contains(char::is_alphanumeric)
                    && !cell.contains([' ', '{'])
                    && cell.len().abs_diff(typical.len())
                        <= if has_letters(typical) { 12 } else { 3 }
                    && (!has_letters(cell) || has_letters(typical) && !is_label())
            }
            (_, is_address) => is_address,
        }
    }
}

struct Classifier<'a> {
    table: &'a TextTable,
    identifiers: Vec<IdColumn>,
    names: Vec<usize>,
}

impl Classifier<'_> {
    fn is_identified(&self, row: usize) -> bool {
        self.identifiers.iter().any(|id| id.is_typical(self.table, row))
    }

    /// The letters of the first two cells that have any.
    fn first_words(&self, row: usize) -> Vec<String> {
        let cells = self.table.cells(row).filter(|cell| cell.contains(char::is_alphabetic));
        let letters = |cell: &str| {
            cell.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
        };
        cells.take(2).map(letters).collect()
    }

    fn is_total(&self, row: usize) -> bool {
        matches!(&self.first_words(row)[..], [only] if is_total(only)) && !self.is_identified(row)
    }

    fn status(&self, row: usize, is_below_header: bool) -> RowStatus {
        let Self { table, identifiers, .. } = self;
        let words = self.first_words(row);
        // A test student's name may be in two columns. Canvas gives it some ids, but not all.
        let name = || self.names.iter().map(|&column| table.rows.cell(row, column));
        if words.first().is_some_and(|first| {
            contains_word(SYSTEM_ROWS, first) || contains_word(SYSTEM_ROWS, &words.concat())
        }) || (is_below_header
            && name().any(|cell| contains_word(SYSTEM_ROWS, &letters_and_digits(cell))))
        {
            let has_all =
                self.is_identified(row) && identifiers.iter().all(|id| id.is_typical(table, row));
            return if has_all {
                RowStatus::InDoubt(Reason::SystemRow)
            } else {
                RowStatus::LeftOut(Reason::SystemRow)
            };
        }
        if self.is_identified(row) {
            return RowStatus::Used;
        }
        let mut filled = table.cells(row).filter(|cell| cell.contains(char::is_alphanumeric));
        let lacks = |id: &IdColumn| {
            let cell = table.rows.cell(row, id.column);
            is_blank(cell) || cell.contains(' ')
        };
        match (filled.next(), filled.next()) {
            (None, _) => RowStatus::LeftOut(Reason::SeparatorLine),
            _ if is_below_header && self.is_second_header(row) => {
                RowStatus::LeftOut(Reason::Header)
            }
            (Some(only), None) if is_remark(only) && identifiers.is_empty() => {
                RowStatus::InDoubt(Reason::Remark)
            }
            (Some(only), None) if is_remark(only) => RowStatus::LeftOut(Reason::Remark),
            _ if !identifiers.is_empty() && identifiers.iter().all(lacks) => {
                RowStatus::InDoubt(Reason::Remark)
            }
            _ => RowStatus::Used,
        }
    }

    /// Whether a row continues the header, as in exports from Canvas, Qualtrics and SurveyMonkey.
    fn is_second_header(&self, row: usize) -> bool {
        let table = self.table;
        let has_import_ids = |row: usize| {
            row < table.rows.len() && table.cells(row).any(|cell| cell.starts_with("{\"ImportId\""))
        };
        let words: Vec<_> = table.cells(row).map(letters_and_digits).collect();
        let repeats = |column: usize| {
            !words[column].is_empty() && words[column] == letters_and_digits(&table.columns[column])
        };
        let mut about_people =
            self.names.iter().copied().chain(self.identifiers.iter().map(|id| id.column));
        has_import_ids(row)
            || (row == 0 && has_import_ids(1))
            || about_people.any(repeats)
            || (words[0].is_empty() && words.iter().any(|word| contains_word(HEADER_REMARKS, word)))
    }
}

/// Whether a cell reads as a sentence or a date, rather than as a name.
fn is_remark(cell: &str) -> bool {
    let small_words =
        cell.split(' ').skip(1).filter(|word| word.starts_with(char::is_lowercase)).count();
    let numbers =
        cell.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    cell.contains(' ') && (cell.contains(':') || numbers >= 2 || small_words + 3 * numbers >= 4)
}
