//! Detects the columns that identify people, and those that name them.

use rustc_hash::FxHashSet;

use super::{Normalization, normalize};
use crate::spreadsheet::{PersonField, TextTable, header_index, is_email, letters_and_digits};
use crate::text::format::join_list;

/// The columns that identify a person: one id column, or the parts of a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IdentityKey {
    pub columns: Vec<usize>,
    pub normalization: Normalization,
}

impl IdentityKey {
    pub fn of(column: usize, normalization: Normalization) -> Self {
        Self { columns: vec![column], normalization }
    }

    /// The row's cells as they are written.
    pub fn text(&self, table: &TextTable, row: usize) -> String {
        let parts = self.columns.iter().map(|&column| table.rows.cell(row, column));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The normalized value, for comparing. Empty for a blank.
    pub fn value(&self, table: &TextTable, row: usize) -> String {
        self.value_as(self.normalization, table, row)
    }

    pub fn value_as(&self, normalization: Normalization, table: &TextTable, row: usize) -> String {
        match self.columns[..] {
            [only] => normalize(table.rows.cell(row, only), normalization),
            _ => normalize(&self.text(table, row), normalization),
        }
    }

    /// The columns' headers, for a message.
    pub fn title(&self, table: &TextTable) -> String {
        join_list(self.columns.iter().map(|&column| format!("`{}`", table.columns[column])))
    }

    /// Whether every row has a distinct, non-blank value.
    pub fn is_unique(&self, table: &TextTable) -> bool {
        let mut seen = FxHashSet::default();
        (0..table.rows.len())
            .map(|row| self.value(table, row))
            .all(|value| !value.is_empty() && seen.insert(value))
    }

    /// Whether the values just number the rows, and so change when a row is removed.
    pub fn is_row_number(&self, table: &TextTable) -> bool {
        let number = |row: usize| {
            let plain = table.rows.cell(row, self.columns[0]).parse().ok();
            plain.or_else(|| self.value(table, row).trim_end_matches('.').parse().ok())
        };
        let numbers = (0..table.rows.len()).map(number);
        let Some(mut numbers) = numbers.collect::<Option<Vec<usize>>>() else { return false };
        numbers.sort_unstable();
        // Rows that are not people may have had the first numbers.
        numbers.first().is_some_and(|&first| first <= 3)
            && numbers.array_windows().all(|[a, b]| a + 1 == *b)
    }
}

/// Whether a person may have several rows, as in a file of submissions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Allowed,
    Forbidden,
}

#[derive(Debug, Clone, Default)]
pub struct People {
    /// Best first. Only the last, which is then the names, may have blanks or forbidden repeats.
    pub keys: Vec<IdentityKey>,
    pub names: Option<IdentityKey>,
}

/// The columns that hold a person's name, given name first.
pub fn name_columns(headers: &[String]) -> Vec<usize> {
    let find = |wanted: PersonField| {
        headers.iter().position(|header| PersonField::of(header) == Some(wanted))
    };
    match [PersonField::Name, PersonField::GivenName, PersonField::Surname].map(find) {
        [_, Some(given), Some(surname)] => vec![given, surname],
        // In German and French lists, `Name` beside a given name is the surname.
        [Some(name), Some(given), None] => vec![given, name],
        [Some(name), None, Some(surname)] => vec![name, surname],
        [None, None, None]
            if let [Some(first), Some(last)] =
                ["first", "last"].map(|header| header_index(headers, header)) =>
        {
            vec![first, last]
        }
        [name, given, surname] => name.or(given).or(surname).into_iter().collect(),
    }
}

impl People {
    /// `id` and `name` are the columns that the config names.
    pub fn recognise(
        table: &TextTable,
        id: Option<usize>,
        name: Option<usize>,
        repeats: Repeats,
    ) -> Self {
        let is_usable = |key: &IdentityKey| match repeats {
            Repeats::Forbidden => key.is_unique(table),
            Repeats::Allowed => {
                2 * (0..table.rows.len()).filter(|&row| !key.value(table, row).is_empty()).count()
                    > table.rows.len()
            }
        };
        let mut names = name.map_or_else(|| name_columns(&table.columns), |name| vec![name]);
        let mut codes: Vec<_> = (0..table.columns.len())
            .filter_map(|column| Some((rank(table, column, repeats)?, column)))
            .collect();
        codes.sort_unstable();
        let codes =
            codes.into_iter().map(|(_, column)| IdentityKey::of(column, Normalization::Code));
        let mut keys: Vec<_> =
            codes.filter(|key| is_usable(key) && !key.is_row_number(table)).collect();
        if names.is_empty() && repeats == Repeats::Forbidden {
            let is_words = |&column: &usize| {
                table.mostly(column, |cell| {
                    cell.contains(char::is_alphabetic) && !cell.contains([':', '/', '@'])
                }) && keys.iter().all(|key| key.columns != [column])
                    && IdentityKey::of(column, Normalization::Name).is_unique(table)
            };
            names.extend((0..table.columns.len()).find(is_words));
        }
        let names = (!names.is_empty())
            .then_some(IdentityKey { columns: names, normalization: Normalization::Name });
        let has_names = |names: &IdentityKey| repeats == Repeats::Forbidden || is_usable(names);
        keys.extend(names.clone().filter(has_names));
        if let Some(id) = id {
            let is_name = names.as_ref().is_some_and(|names| names.columns == [id]);
            keys = vec![IdentityKey::of(
                id,
                if is_name { Normalization::Name } else { Normalization::Code },
            )];
        }
        Self { keys, names }
    }

    /// The keys, then every other column that identifies most people. A column with blanks or
    /// duplicates cannot track a deal, but can still match a submission.
    pub fn matching_keys(&self, table: &TextTable) -> Vec<IdentityKey> {
        let lenient = Self::recognise(table, None, None, Repeats::Allowed).keys;
        let mut keys = self.keys.clone();
        for key in self.names.iter().chain(&lenient) {
            if !keys.contains(key) {
                keys.push(key.clone());
            }
        }
        keys
    }

    /// Every column that names or identifies, ascending.
    pub fn columns(&self) -> Vec<usize> {
        let keys = self.keys.iter().chain(&self.names);
        let mut columns: Vec<_> = keys.flat_map(|key| key.columns.iter().copied()).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Reindexes the keys for a table with only the kept columns, dropping any key that loses one.
    pub fn project(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let reindex = |key: &IdentityKey| {
            let new_index = |&column: &usize| {
                is_kept(column).then(|| (0..column).filter(|&c| is_kept(c)).count())
            };
            Some(IdentityKey {
                columns: key.columns.iter().map(new_index).collect::<Option<_>>()?,
                normalization: key.normalization,
            })
        };
        Self {
            keys: self.keys.iter().filter_map(reindex).collect(),
            names: self.names.as_ref().and_then(reindex),
        }
    }

    /// What to call the person in a row.
    pub fn label(&self, table: &TextTable, row: usize) -> String {
        let mut texts = self.names.iter().chain(&self.keys).map(|key| key.text(table, row));
        let first_cell = || table.cells(row).find(|cell| !cell.is_empty()).map(String::from);
        texts.find(|text| !text.is_empty()).or_else(first_cell).unwrap_or_default()
    }

    /// The person's label, with the id that distinguishes them from a namesake.
    pub fn full_label(&self, table: &TextTable, row: usize) -> String {
        let label = self.label(table, row);
        match self.keys.first().map(|key| key.text(table, row)) {
            Some(code) if !code.is_empty() && code != label => format!("{label} ({code})"),
            _ => label,
        }
    }
}

/// How well a column would identify people, if it is of a kind that does. Lower is better.
pub(super) fn rank(table: &TextTable, column: usize, repeats: Repeats) -> Option<PersonField> {
    let header = &table.columns[column];
    let is_code = |cell: &str| {
        cell.len() >= 4
            && cell.contains(|c: char| c.is_ascii_digit())
            && cell.chars().all(|c| c.is_ascii_alphanumeric())
    };
    // Ids of submissions, unlike those of people, differ on every try.
    let may_be_code = repeats == Repeats::Forbidden
        && !["score", "points", "total", "grade"]
            .iter()
            .any(|word| letters_and_digits(header).contains(word));
    match PersonField::of(header) {
        Some(heading @ (PersonField::StudentNumber | PersonField::Id)) => Some(heading),
        _ if table.mostly(column, is_email) => Some(PersonField::Email),
        Some(PersonField::Login) => Some(PersonField::Login),
        None if may_be_code && table.mostly(column, is_code) => Some(PersonField::Name),
        _ => None,
    }
}
