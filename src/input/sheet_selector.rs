//! The `sheet` key: which sheet of a workbook to read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::Labelled;
use crate::error::Result;
use crate::spreadsheet::{SheetReader, column_key};
use crate::text::format::summarize_names;
use crate::text::parse::excerpt;

pub struct SheetSelector {
    /// The names, best first.
    setting: Option<Labelled<Vec<String>>>,
    /// The workbooks read so far, each with its sheet.
    read: RefCell<Vec<(PathBuf, String)>>,
    /// The sheets of those workbooks that were not read.
    others: RefCell<Vec<String>>,
}

impl SheetSelector {
    pub fn new(setting: Option<Labelled<Vec<String>>>) -> Self {
        Self { setting, read: RefCell::default(), others: RefCell::default() }
    }

    pub fn names(&self) -> &[String] {
        self.setting.as_ref().map_or(&[], |setting| &setting.value)
    }

    /// The names, with those already read from this workbook last: it may hold both the class and
    /// the answers.
    pub fn names_for(&self, path: &Path) -> Vec<&str> {
        let mut names: Vec<_> = self.names().iter().map(String::as_str).collect();
        let read = self.read.borrow();
        names.sort_by_key(|name| {
            read.iter().any(|(file, sheet)| file == path && column_key(sheet) == column_key(name))
        });
        names
    }

    fn has(&self, sheet: &str) -> bool {
        self.names().iter().any(|name| column_key(name) == column_key(sheet))
    }

    /// Gives a warning, or fails, if `sheet` is one of several and was not asked for.
    pub fn check(&self, sheet: &SheetReader) -> Result<Option<String>> {
        let Some((name, others)) = sheet.sheet_names.split_first() else { return Ok(None) };
        self.read.borrow_mut().push((sheet.path().to_owned(), name.clone()));
        self.others.borrow_mut().extend_from_slice(others);
        if others.is_empty() || self.has(name) {
            return Ok(None);
        }
        let path = sheet.path().display();
        if let Some(setting) = &self.setting {
            return Err(setting.error(format!(
                "{path} has no such sheet, but has {}; name one, or if files differ, give a list \
                 with the sheet of each",
                summarize_names(&sheet.sheet_names)
            )));
        }
        Ok(Some(format!(
            "only the sheet `{}` of {path} is read, and not {}; if that is right, set sheet = \
             {name:?}, and otherwise name another, or copy all the rows into one",
            excerpt(name),
            summarize_names(&others.iter().map(|other| format!("`{other}`")).collect::<Vec<_>>())
        )))
    }

    /// Call after reading all files. Fails if there were workbooks and none had a named sheet, and
    /// warns if a name went unused.
    pub fn finish(&self) -> Result<Option<String>> {
        let Some(setting) = &self.setting else { return Ok(None) };
        let used: Vec<_> = self.read.borrow().iter().map(|(_, name)| name.clone()).collect();
        if used.is_empty() {
            return Ok(Some(setting.warning("no file is a workbook, so this has no effect")));
        } else if !used.iter().any(|name| self.has(name)) {
            return Err(setting.error(format!(
                "no workbook has such a sheet; name {}, or remove this",
                summarize_names(&used)
            )));
        }
        let others = self.others.borrow();
        Ok(others.iter().find(|name| self.has(name) && !used.contains(name)).map(|unread| {
            setting.warning(format!(
                "each file gives one sheet, so `{}` is not read; copy all the rows into one, or \
                 remove it from the list",
                excerpt(unread)
            ))
        }))
    }
}
