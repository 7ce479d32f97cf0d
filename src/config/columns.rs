//! The `columns` key: what a file calls the columns that puzzlelab reads.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::raw::{Raw, Section, Value};
use crate::failure::{Failure, Result};
use crate::sheet::Sheet;
use crate::text::named::{Named, named_enum};
use crate::text::typed::{choices, excerpt};

named_enum! {
    /// What a column is for. Its name is also the header that it has by default.
    pub enum Role {
        Id = "id",
        Name = "name",
        Start = "start",
        Dice = "dice",
        Target = "target",
        Answer = "answer",
    }
}

#[derive(Default)]
pub struct Columns {
    given: Vec<(Role, Vec<String>, Raw)>,
    /// The roles whose given headers some file has had.
    found: RefCell<BTreeSet<Role>>,
    /// The headers of the files so far, to suggest from.
    headers: RefCell<Vec<String>>,
}

impl Columns {
    /// `roles` are those that this kind of experiment has.
    pub fn read(section: &Section, roles: &[Role]) -> Result<Self> {
        let Some(raw) = section.get("columns") else { return Ok(Self::default()) };
        let Value::Table(table) = &raw.value else {
            return Err(raw.fail("write this like columns = { id = \"Email address\" }"));
        };
        table.allow_only(&Vec::from_iter(roles.iter().map(|role| role.name())), |_| None)?;
        let mut given = Vec::new();
        for (&role, raw) in roles.iter().filter_map(|role| Some((role, table.get(role.name())?))) {
            let headers = raw.non_empty_items()?.iter().map(|item| item.text().map(String::from));
            given.push((role, headers.collect::<Result<_>>()?, raw.clone()));
        }
        Ok(Self { given, ..Self::default() })
    }

    /// The headers that the config gives for a role, best first.
    pub fn given(&self, role: Role) -> &[String] {
        self.given.iter().find(|(own, ..)| *own == role).map_or(&[], |(_, headers, _)| headers)
    }

    /// The headers that may mark a role's column: those given, and then its own name.
    pub fn headers(&self, role: Role) -> impl Iterator<Item = &str> {
        self.given(role).iter().map(String::as_str).chain([role.name()])
    }

    /// As the manifest keeps them.
    pub fn recorded(&self) -> Option<toml::Table> {
        let entry = |(role, headers, _): &(Role, Vec<String>, _)| {
            (role.to_string(), headers.clone().into())
        };
        (!self.given.is_empty()).then(|| self.given.iter().map(entry).collect())
    }

    /// The first of a role's given headers that the file has.
    pub fn find_given(&self, role: Role, sheet: &Sheet) -> Result<Option<usize>> {
        self.headers.borrow_mut().extend(sheet.header.cells.iter().cloned());
        for header in self.given(role) {
            if let Some(place) = sheet.column(header)? {
                self.note_found(role);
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

    pub fn note_found(&self, role: Role) {
        self.found.borrow_mut().insert(role);
    }

    /// Fails if no file has had any of the headers given for this role.
    pub fn require(&self, role: Role) -> Result<()> {
        if self.found.borrow().contains(&role) {
            Ok(())
        } else {
            self.missing(role).map_or(Ok(()), Err)
        }
    }

    /// The failure for a file that lacks the headers given for this role, if any were.
    pub fn missing(&self, role: Role) -> Option<Failure> {
        let (_, given, raw) = self.given.iter().find(|(own, ..)| *own == role)?;
        let headers = self.headers.borrow();
        let known =
            BTreeSet::from_iter(headers.iter().map(String::as_str).filter(|name| !name.is_empty()));
        let fix = match Vec::from_iter(known.into_iter().take(30)) {
            known if known.is_empty() => "give a file with `from`, or remove `columns`".to_owned(),
            known => choices(&given[0], &known),
        };
        Some(raw.fail(format!("there is no column {:?}; {fix}", excerpt(&given.join("\" or \"")))))
    }
}
