//! Where a file has its instances, and reading one from a row.

use super::columns::{Columns, Role};
use super::notation::Notation;
use crate::failure::Result;
use crate::sheet::{self, Sheet};
use crate::text::typed::excerpt;

const FIRST_DIE: &str = "die_1";

pub struct InstanceColumns {
    /// One column, or one for each die.
    parts: Vec<usize>,
    target: Option<usize>,
}

fn takes_targets<N: Notation>() -> bool {
    N::ROLES.contains(&Role::Target)
}

impl InstanceColumns {
    /// The headers that mark them.
    pub fn headers<N: Notation>(columns: &Columns) -> Vec<&str> {
        columns.headers(N::ROLES[0]).chain(takes_targets::<N>().then_some(FIRST_DIE)).collect()
    }

    pub fn find<N: Notation>(sheet: &Sheet, columns: &Columns) -> Result<Option<Self>> {
        let mut parts = Vec::from_iter(columns.find(N::ROLES[0], sheet)?);
        let mut target = None;
        if takes_targets::<N>() {
            target = columns.find(Role::Target, sheet)?;
            if parts.is_empty() {
                while let Some(place) = sheet.column(&format!("die_{}", parts.len() + 1))? {
                    parts.push(place);
                }
            }
        }
        Ok((!parts.is_empty()).then_some(Self { parts, target }))
    }

    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().copied().chain(self.target)
    }

    pub fn read<N: Notation>(
        &self,
        row: &[String],
        notation: &N,
    ) -> std::result::Result<N::Instance, String> {
        let cell = |place: usize| row.get(place).map_or("", String::as_str);
        let text = Vec::from_iter(self.parts.iter().map(|&place| cell(place))).join(" ");
        let column = N::ROLES[0];
        if text.trim().is_empty() {
            return Err(format!("the `{column}` cell is empty"));
        }
        let damage = sheet::turned_into(&text)
            .filter(|_| self.parts.len() == 1 && !notation.is_unmistakable(&text));
        if let Some(damage) = damage {
            return Err(format!(
                "{:?} looks like {damage}, which a spreadsheet may have made of what was typed; format \
                 the `{column}` column as text, or type the cell again in square brackets",
                excerpt(&text)
            ));
        }
        match self.target.map(cell) {
            None => notation.parse(&text),
            Some("") => Err("the `target` cell is empty".into()),
            Some(target) => {
                // A spreadsheet may save 1000 as 1,000 or as 1000.00.
                let digits = sheet::number::read(target, true)
                    .filter(|digits| digits.fraction.is_empty() && !digits.is_rounded);
                notation.parse(&format!(
                    "{text} = {}",
                    digits.as_ref().map_or(target, |digits| &digits.whole)
                ))
            }
        }
    }
}
