//! The `sheet` key: which sheet of a workbook to read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::config::keys;
use crate::config::raw::{Raw, Section};
use crate::failure::Result;
use crate::sheet::{Sheet, column_key};
use crate::text::typed::excerpt;
use crate::text::words::some_of;

pub struct SheetKey {
    setting: Option<Raw>,
    /// Best first.
    pub names: Vec<String>,
    /// The workbooks read so far, each with its sheet.
    read: RefCell<Vec<(PathBuf, String)>>,
    /// The sheets of those workbooks that were not read.
    others: RefCell<Vec<String>>,
}

impl SheetKey {
    pub fn read(section: &Section) -> Result<Self> {
        let names = |raw: &Raw| {
            raw.non_empty_items()?.iter().map(|it| it.text().map(String::from)).collect()
        };
        let names = section.read(keys::SHEET, names)?.unwrap_or_default();
        Ok(Self {
            setting: section.get(keys::SHEET).cloned(),
            names,
            read: RefCell::default(),
            others: RefCell::default(),
        })
    }

    /// The names, with any that this workbook has served last: it may hold the class and the answers.
    pub fn names_for(&self, path: &Path) -> Vec<&str> {
        let mut names = Vec::from_iter(self.names.iter().map(String::as_str));
        let read = self.read.borrow();
        names.sort_by_key(|name| {
            read.iter().any(|it| it.0 == path && column_key(&it.1) == column_key(name))
        });
        names
    }

    fn has(&self, sheet: &str) -> bool {
        self.names.iter().any(|name| column_key(name) == column_key(sheet))
    }

    /// Warns or fails if `sheet`, which the setting `file` names, is one of several and was not asked for.
    pub fn check(&self, file: &Raw, sheet: &Sheet) -> Result<()> {
        let Some((name, others)) = sheet.sheet_names.split_first() else { return Ok(()) };
        self.read.borrow_mut().push((sheet.path().to_owned(), name.clone()));
        self.others.borrow_mut().extend_from_slice(others);
        if others.is_empty() || self.has(name) {
            return Ok(());
        }
        let path = sheet.path().display();
        if let Some(setting) = &self.setting {
            return Err(setting.fail(format!(
                "{path} has no such sheet, but has {}; name one, or if files differ, give a list \
                 with the sheet of each",
                some_of(&sheet.sheet_names)
            )));
        }
        file.warn(format!(
            "only the sheet `{}` of {path} is read, and not {}; if that is right, set sheet = \
             {name:?}, and otherwise name another, or copy all the rows into one",
            excerpt(name),
            some_of(&Vec::from_iter(others.iter().map(|other| format!("`{other}`"))))
        ));
        Ok(())
    }

    /// Once all the files are read: fails if workbooks were, and none had such a sheet.
    pub fn require(&self) -> Result<()> {
        let Some(setting) = &self.setting else { return Ok(()) };
        let met = Vec::from_iter(self.read.borrow().iter().map(|(_, name)| name.clone()));
        if let Some(unread) =
            self.others.borrow().iter().find(|it| self.has(it) && !met.contains(it))
        {
            setting.warn(format!(
                "each file gives one sheet, so `{}` is not read; copy all the rows into one, or \
                 remove it from the list",
                excerpt(unread)
            ));
        }
        if met.is_empty() {
            setting.warn("no file is a workbook, so this has no effect");
        } else if !met.iter().any(|name| self.has(name)) {
            return Err(setting.fail(format!(
                "no workbook has such a sheet; name {}, or remove this",
                some_of(&met)
            )));
        }
        Ok(())
    }
}
