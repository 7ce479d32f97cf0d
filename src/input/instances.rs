//! Finds the columns that hold a file's instances, and parses them.

use super::columns::ColumnMapping;
use crate::error::Result;
use crate::input::Notation;
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::{self, SheetReader, TextTable, is_blank};
use crate::text::named::Named;
use crate::text::parse::excerpt;

pub const FIRST_DIE: &str = "die_1";

pub struct InstanceColumns {
    /// One column, or one for each die.
    parts: Vec<usize>,
    target: Option<usize>,
}

/// A row whose instance cannot be read.
#[derive(Clone)]
pub struct UnreadableInstance {
    pub text: String,
    pub cause: String,
}

fn takes_targets<N: Notation>() -> bool {
    N::ROLES.contains(&ColumnRole::Target)
}

impl InstanceColumns {
    /// The headers that these columns may have.
    pub fn headers<N: Notation>(columns: &ColumnMapping) -> Vec<&str> {
        let given = columns.given(N::ROLES[0]).iter().map(String::as_str);
        given.chain([N::ROLES[0].name()]).chain(takes_targets::<N>().then_some(FIRST_DIE)).collect()
    }

    pub fn find<N: Notation>(sheet: &SheetReader, columns: &ColumnMapping) -> Result<Option<Self>> {
        let mut parts: Vec<_> = columns.find(N::ROLES[0], sheet)?.into_iter().collect();
        let mut target = None;
        if takes_targets::<N>() {
            target = columns.find(ColumnRole::Target, sheet)?;
            if parts.is_empty() {
                while let Some(index) = sheet.column(&format!("die_{}", parts.len() + 1))? {
                    parts.push(index);
                }
            }
        }
        Ok((!parts.is_empty()).then_some(Self { parts, target }))
    }

    pub fn has_target(&self) -> bool {
        self.target.is_some()
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().copied().chain(self.target)
    }

    /// The instance as it is written, without any target.
    pub fn text(&self, table: &TextTable, row: usize) -> String {
        self.parts.iter().map(|&index| table.rows.cell(row, index)).collect::<Vec<_>>().join(" ")
    }

    pub fn read<N: Notation>(
        &self,
        table: &TextTable,
        row: usize,
        notation: &N,
    ) -> Result<N::Instance, String> {
        let text = self.text(table, row);
        let column = N::ROLES[0];
        if is_blank(text.trim()) {
            return Err(format!("the `{column}` cell is empty"));
        }
        if let Some(damage) = spreadsheet::detect_coercion(&text)
            && self.parts.len() == 1
            && !notation.is_unmistakable(&text)
        {
            return Err(format!(
                "{:?} looks like {damage}, which a spreadsheet may have made of what was typed; \
                 format the `{column}` column as text, or type the cell again in square brackets",
                excerpt(&text)
            ));
        }
        match self.target.map(|index| table.rows.cell(row, index)) {
            None => notation.parse(&text),
            Some("") => Err("the `target` cell is empty".into()),
            Some(target) => notation
                .parse(&format!("{text} = {}", spreadsheet::number::normalize_integer(target))),
        }
    }
}
