//! The words and decimal places in which readers see a table. Its CSV file has neither.

use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::store::{Cell, CellType};
use crate::table::scan::Scan;
use crate::table::source::Table;
use crate::table::value::to_places;
use crate::text::typed::{excerpt, nearest_name};

/// Other names for columns and values, in the order in which they were given.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Labels(toml::Table);

impl FromIterator<(String, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, label)| (name, label.into())).collect())
    }
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The warning for a key that is none of the `known` names.
    pub fn unused(key: &str, known: &[&str]) -> String {
        let fix = match nearest_name(key, known) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "spell it as the CSV file does, or remove it".into(),
        };
        format!("in `labels`, `{}` names no column and no value; {fix}", excerpt(key))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    /// The places of every number that has decimals.
    pub digits: Option<u8>,
}

/// What a cell's text stands for.
#[derive(Clone, Copy)]
pub enum Shown {
    Text,
    /// A number, all of whose digits it has.
    Digits,
    Number(f64),
}

impl Style {
    pub fn heading<'a>(&'a self, column: &'a str) -> &'a str {
        self.labels.get(column).unwrap_or(column)
    }

    /// The name by which a cell can be labelled. A number has one only if it says what its row is
    /// about, and no column is named by a number, as `across` makes them.
    fn name_of(table: &Table, scan: &mut Scan, column: usize) -> Option<String> {
        let is_text = table.columns[column].cell_type == CellType::Text;
        let name = (is_text || column < table.key_columns).then(|| scan.value(column).to_string());
        name.filter(|_| is_text || table.columns.iter().all(|it| it.name.parse::<f64>().is_err()))
    }

    /// A cell with its label, or else with all its digits in `number` and the wanted ones in `text`.
    pub fn cell(&self, table: &Table, scan: &mut Scan, column: usize) -> Cell {
        let name = (!self.labels.is_empty()).then(|| Self::name_of(table, scan, column)).flatten();
        if let Some(label) = name.and_then(|name| self.labels.get(&name)) {
            return Cell { text: label.to_owned(), number: None };
        }
        let mut cell = scan.cell(column);
        if let (Some(number), Some(places), CellType::Decimal) =
            (cell.number, self.digits, table.columns[column].cell_type)
        {
            cell.text = to_places(number, places.into());
        }
        cell
    }

    /// Visits each cell of a row as [`Self::cell`] gives it, but without copying where it can.
    #[inline]
    pub fn visit_row(
        &self,
        table: &Table,
        scan: &mut Scan,
        mut visit: impl FnMut(usize, &[u8], Shown),
    ) {
        let is_plain = self.labels.is_empty() && self.digits.is_none();
        for (column, described) in table.columns.iter().enumerate() {
            match scan.spelled(column).filter(|_| is_plain) {
                Some(text) if described.cell_type == CellType::Text => {
                    visit(column, text, Shown::Text)
                }
                Some(text) if text.iter().all(|it| matches!(it, b'0'..=b'9' | b'.' | b'-')) => {
                    visit(column, text, Shown::Digits)
                }
                _ => {
                    let Cell { text, number } = self.cell(table, scan, column);
                    visit(column, text.as_bytes(), number.map_or(Shown::Text, Shown::Number));
                }
            }
        }
    }

    /// Warnings about labels that name nothing.
    pub fn warnings(&self, table: &Table) -> Result<Vec<String>> {
        const MOST_SUGGESTED: usize = 200;
        let mut known = Vec::from_iter(table.columns.iter().map(|column| column.name.clone()));
        let mut unused = Vec::from_iter(self.labels.names());
        unused.retain(|key| !known.iter().any(|name| name == key));
        let mut scan = table.scan();
        while !unused.is_empty() && scan.advance()? {
            for name in
                (0..table.columns.len()).filter_map(|at| Self::name_of(table, &mut scan, at))
            {
                unused.retain(|key| *key != name);
                known.extend(
                    (known.len() < MOST_SUGGESTED && !known.contains(&name)).then_some(name),
                );
            }
        }
        let known = Vec::from_iter(known.iter().map(String::as_str));
        Ok(unused.into_iter().map(|key| Labels::unused(key, &known)).collect())
    }
}
