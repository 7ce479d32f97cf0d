//! A table's name and columns. The manifest keeps them, so that readers know each cell's type.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Dialect, RowBuffer};

/// Ordered so that each type can hold the values of those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellType {
    Integer,
    Decimal,
    Text,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    pub name: String,
    pub columns: Vec<String>,
    decimals: Vec<String>,
    texts: Vec<String>,
    /// Whether some cell is not ASCII.
    #[serde(skip)]
    pub needs_bom: bool,
    /// Whether a course system imports it, which a byte order mark would spoil.
    #[serde(skip)]
    pub is_for_upload: bool,
}

impl Schema {
    pub fn new(name: &str, columns: &[(&str, CellType)]) -> Self {
        let mut schema = Self { name: name.to_owned(), ..Self::default() };
        columns.iter().for_each(|&(column, cell_type)| schema.push(column, cell_type));
        schema
    }

    pub fn push(&mut self, column: &str, cell_type: CellType) {
        self.columns.push(column.to_owned());
        match cell_type {
            CellType::Integer => {}
            CellType::Decimal => self.decimals.push(column.to_owned()),
            CellType::Text => self.texts.push(column.to_owned()),
        }
    }

    pub fn with_bom(&self, needs_bom: bool) -> Self {
        Self { needs_bom, ..self.clone() }
    }

    pub fn cell_types(&self) -> Vec<CellType> {
        let decimals: HashSet<_> = self.decimals.iter().collect();
        let texts: HashSet<_> = self.texts.iter().collect();
        let type_of = |column| match (decimals.contains(column), texts.contains(column)) {
            (true, _) => CellType::Decimal,
            (_, true) => CellType::Text,
            _ => CellType::Integer,
        };
        self.columns.iter().map(type_of).collect()
    }

    /// The name of the table's `part`, counted from 1: `sets.csv`, `sets-2.csv`, …
    pub fn file_name(&self, part: u64) -> String {
        if part == 1 { format!("{}.csv", self.name) } else { format!("{}-{part}.csv", self.name) }
    }

    /// The header row, preceded by a byte order mark if one is needed.
    pub fn header(&self, dialect: Dialect) -> Vec<u8> {
        let mut line = RowBuffer::new(dialect);
        let is_ascii = !self.needs_bom && self.columns.iter().all(|column| column.is_ascii());
        if !self.is_for_upload && (dialect == Dialect::Semicolon || !is_ascii) {
            line.raw("\u{FEFF}".as_bytes());
        }
        for column in &self.columns {
            // Excel takes a file that begins with a bare ID for the SYLK format.
            if line.bytes().is_empty() && column.starts_with("ID") {
                line.quoted(column);
            } else {
                line.user_text(column);
            }
        }
        line.end();
        line.bytes().to_vec()
    }
}
