//! The `columns` key: what a file calls the columns that puzzlelab reads.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::config::keys;
use crate::config::raw::{Raw, Section, Value};
use crate::failure::{Failure, Result};
use crate::sheet::Sheet;
use crate::store::format::assignment::Role;
use crate::text::named::Named;
use crate::text::typed::{choices, excerpt};

#[derive(Default)]
pub struct Columns {
    /// Each role's headers, best first, and the setting that gives them.
    given: BTreeMap<Role, (Vec<String>, Raw)>,
    /// The roles whose given headers some file has had.
    found: RefCell<BTreeSet<Role>>,
    /// The headers of the files so far, to suggest from.
    headers_met: RefCell<BTreeSet<String>>,
}

impl Columns {
    pub fn read(section: &Section) -> Result<Self> {
        let Some(raw) = section.get(keys::COLUMNS) else { return Ok(Self::default()) };
        let Value::Table(table) = &raw.value else {
            return Err(raw.fail("write this like columns = { id = \"Email address\" }"));
        };
        table.allow_only(&Vec::from_iter(Role::ALL.iter().map(|role| role.name())), |_| None)?;
        let mut given = BTreeMap::new();
        for (&role, raw) in
            Role::ALL.iter().filter_map(|role| Some((role, table.get(role.name())?)))
        {
            let headers = raw.non_empty_items()?.iter().map(|item| item.text().map(String::from));
            given.insert(role, (headers.collect::<Result<_>>()?, raw.clone()));
        }
        Ok(Self { given, ..Self::default() })
    }

    pub fn given(&self, role: Role) -> &[String] {
        self.given.get(&role).map_or(&[], |(headers, _)| headers)
    }

    pub fn all_given(&self) -> impl Iterator<Item = &str> {
        self.given.values().flat_map(|(headers, _)| headers).map(String::as_str)
    }

    /// As the manifest keeps them.
    pub fn recorded(&self) -> BTreeMap<Role, Vec<String>> {
        self.given.iter().map(|(&role, (headers, _))| (role, headers.clone())).collect()
    }

    /// The first of a role's given headers that the file has.
    pub fn find_given(&self, role: Role, sheet: &Sheet) -> Result<Option<usize>> {
        self.headers_met.borrow_mut().extend(sheet.header.cells.iter().cloned());
        for header in self.given(role) {
            if let Some(place) = sheet.column(header)? {
                self.found.borrow_mut().insert(role);
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// The same, or else the column that has the role's own name.
    pub fn find(&self, role: Role, sheet: &Sheet) -> Result<Option<usize>> {
        self.find_given(role, sheet)?
            .map_or_else(|| sheet.column(role.name()), |place| Ok(Some(place)))
    }

    /// Fails if headers are given for this role, and no file has had any of them.
    pub fn require(&self, role: Role) -> Result<()> {
        let Some((given, raw)) = self.given.get(&role) else { return Ok(()) };
        if self.found.borrow().contains(&role) {
            return Ok(());
        }
        let fix = suggestion(given, self.headers_met.borrow().iter());
        Err(raw
            .fail(format!("no file has a column \"{}\"; {fix}", excerpt(&given.join("\" or \"")))))
    }

    /// The failure for a file that must have one of this role's headers, if any are given.
    pub fn missing(
        &self,
        role: Role,
        file: impl std::fmt::Display,
        headers: &[String],
    ) -> Option<Failure> {
        let (given, raw) = self.given.get(&role)?;
        Some(raw.fail(format!(
            "{file} has no column \"{}\"; {}. If files differ, give a list with the header of each",
            excerpt(&given.join("\" or \"")),
            suggestion(given, headers.iter())
        )))
    }

    /// `roles` are those that this kind of experiment reads.
    pub fn warn_of_unread(&self, roles: &[Role]) {
        for (_, (_, raw)) in self.given.iter().filter(|(role, _)| !roles.contains(role)) {
            raw.warn("this kind of experiment reads no such column, so this has no effect");
        }
    }
}

fn suggestion<'a>(given: &[String], headers: impl Iterator<Item = &'a String>) -> String {
    match Vec::from_iter(headers.map(String::as_str).filter(|header| !header.is_empty()).take(30)) {
        known if known.is_empty() => "name a file with `from`, or remove `columns`".to_owned(),
        known => choices(&given[0], &known),
    }
}
