//! The `columns` key: maps the roles that puzzlelab reads to a file's headers.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Labelled;
use crate::error::{Error, Result};
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::SheetReader;
use crate::text::named::Named;
use crate::text::parse::{excerpt, format_choices};

#[derive(Default)]
pub struct ColumnMapping {
    /// Each role's headers, best first, and the setting that gives them.
    given: BTreeMap<ColumnRole, Labelled<Vec<String>>>,
    /// The roles whose configured header was found in some file.
    found: RefCell<BTreeSet<ColumnRole>>,
    /// Every header seen so far, for suggestions.
    seen_headers: RefCell<BTreeSet<String>>,
}

impl ColumnMapping {
    pub fn new(given: BTreeMap<ColumnRole, Labelled<Vec<String>>>) -> Self {
        Self { given, ..Self::default() }
    }

    pub fn given(&self, role: ColumnRole) -> &[String] {
        self.given.get(&role).map_or(&[], |headers| &headers.value)
    }

    pub fn all_given(&self) -> impl Iterator<Item = &str> {
        self.given.values().flat_map(|headers| &headers.value).map(String::as_str)
    }

    /// The mapping, for the manifest.
    pub fn to_manifest(&self) -> BTreeMap<ColumnRole, Vec<String>> {
        self.given.iter().map(|(&role, headers)| (role, headers.value.clone())).collect()
    }

    /// The first of a role's given headers that the file has.
    pub fn find_given(&self, role: ColumnRole, sheet: &SheetReader) -> Result<Option<usize>> {
        self.seen_headers.borrow_mut().extend(sheet.header.cells.iter().cloned());
        for header in self.given(role) {
            if let Some(column) = sheet.column(header)? {
                self.found.borrow_mut().insert(role);
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    /// Like [`Self::find_given`], but falls back to the column named after the role.
    pub fn find(&self, role: ColumnRole, sheet: &SheetReader) -> Result<Option<usize>> {
        self.find_given(role, sheet)?
            .map_or_else(|| sheet.column(role.name()), |column| Ok(Some(column)))
    }

    /// Fails if headers are given for this role, and no file has had any of them.
    pub fn require(&self, role: ColumnRole) -> Result<()> {
        let Some(setting @ Labelled { value: given, .. }) = self.given.get(&role) else {
            return Ok(());
        };
        if self.found.borrow().contains(&role) {
            return Ok(());
        }
        let fix = suggestion(given, self.seen_headers.borrow().iter());
        Err(setting
            .error(format!("no file has a column \"{}\"; {fix}", excerpt(&given.join("\" or \"")))))
    }

    /// The error for a file that lacks this role's headers. `None` if none are configured.
    pub fn missing_error(
        &self,
        role: ColumnRole,
        file: impl std::fmt::Display,
        headers: &[String],
    ) -> Option<Error> {
        let setting @ Labelled { value: given, .. } = self.given.get(&role)?;
        Some(setting.error(format!(
            "{file} has no column \"{}\"; {}. If files differ, give a list with the header of each",
            excerpt(&given.join("\" or \"")),
            suggestion(given, headers.iter())
        )))
    }

    /// Warns of each configured role that is not among those `read`.
    pub fn unused_role_warnings(&self, read: &[ColumnRole]) -> Vec<String> {
        let unused = self.given.iter().filter(|(role, _)| !read.contains(role));
        let cause = "this kind of experiment reads no such column, so this has no effect";
        unused.map(|(_, setting)| setting.warning(cause)).collect()
    }
}

fn suggestion<'a>(given: &[String], headers: impl Iterator<Item = &'a String>) -> String {
    let known: Vec<_> =
        headers.map(String::as_str).filter(|header| !header.is_empty()).take(30).collect();
    if known.is_empty() {
        "name a file with `from`, or remove `columns`".to_owned()
    } else {
        format_choices(&given[0], &known)
    }
}
