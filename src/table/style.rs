//! The config keys that control how a table is displayed. They do not affect its CSV file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::digits::Digits;
use crate::error::Result;
use crate::query::{Column, Scan, Table};
use crate::results::CellType;
use crate::text::named::named_enum;
use crate::text::parse::{closest_match, excerpt, format_choices};

/// Display names for columns and values, in the order in which they were given.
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
    pub fn unused_warning(key: &str, known: &[&str]) -> String {
        let fix = match closest_match(key, known) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "spell it as the CSV file does, or remove it".into(),
        };
        format!("in `labels`, `{}` names no column and no value; {fix}", excerpt(key))
    }
}

named_enum! {
    pub enum Best {
        Min = "min",
        Max = "max",
    }
}

/// A setting for every column, or for some by their names.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PerColumn<T> {
    Named(BTreeMap<String, T>),
    #[serde(untagged)]
    All(T),
}

impl<T: Copy> PerColumn<T> {
    /// A column's name takes precedence over that of the `show` expression that it came from.
    pub(super) fn of(&self, column: &Column) -> Option<T> {
        match self {
            Self::All(setting) => Some(*setting),
            Self::Named(settings) => {
                [&*column.name, column.show_name()].into_iter().find_map(|name| {
                    settings
                        .iter()
                        .find(|(key, _)| key.eq_ignore_ascii_case(name))
                        .map(|(_, setting)| *setting)
                })
            }
        }
    }

    fn check(&self, key: &str, table: &Table) -> Result<(), String> {
        let Self::Named(settings) = self else { return Ok(()) };
        let numbers = table.columns.iter().filter(|column| column.cell_type != CellType::Text);
        let mut known = Vec::new();
        for name in
            numbers.clone().map(Column::show_name).chain(numbers.map(|column| &*column.name))
        {
            if !known.contains(&name) {
                known.push(name);
            }
        }
        let unknown = settings
            .keys()
            .find(|name| !known.iter().any(|other| other.eq_ignore_ascii_case(name)));
        unknown.map_or(Ok(()), |name| {
            Err(format!(
                "{key}: `{}` names no column of numbers; {}",
                excerpt(name),
                format_choices(name, &known)
            ))
        })
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    pub digits: Option<PerColumn<Digits>>,
    pub best: Option<PerColumn<Best>>,
}

impl Style {
    /// Fails if `digits` or `best` names a column that the table lacks.
    pub fn check(&self, table: &Table) -> Result<(), String> {
        self.digits.as_ref().map_or(Ok(()), |digits| digits.check("digits", table))?;
        self.best.as_ref().map_or(Ok(()), |best| best.check("best", table))
    }

    /// The key under which `labels` can rename a cell. A number has one only in a key column, and
    /// only if no column is named by a number, as those from `across` may be.
    pub(super) fn label_key(table: &Table, scan: &mut Scan, column: usize) -> Option<String> {
        let is_text = table.columns[column].cell_type == CellType::Text;
        let name = (is_text || column < table.key_columns).then(|| scan.value(column).to_string());
        let has_numbered = || {
            table
                .columns
                .iter()
                .any(|column| column.across_value().unwrap_or(&column.name).parse::<f64>().is_ok())
        };
        if is_text || !has_numbered() { name } else { None }
    }

    /// Warnings about labels that name nothing.
    pub fn warnings(&self, table: &Table) -> Result<Vec<String>> {
        const MAX_SUGGESTED: usize = 200;
        let names = table.columns.iter().flat_map(|column| {
            [Some(&*column.name), Some(column.show_name()), column.across_value()]
        });
        let mut known: Vec<_> = names.flatten().map(String::from).collect();
        let mut unused: Vec<_> = self.labels.names().collect();
        unused.retain(|key| !known.iter().any(|name| name == key));
        let mut scan = table.scan();
        while !unused.is_empty() && scan.advance()? {
            for name in (0..table.columns.len())
                .filter_map(|index| Self::label_key(table, &mut scan, index))
            {
                unused.retain(|key| *key != name);
                if known.len() < MAX_SUGGESTED && !known.contains(&name) {
                    known.push(name);
                }
            }
        }
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        Ok(unused.into_iter().map(|key| Labels::unused_warning(key, &known)).collect())
    }
}
