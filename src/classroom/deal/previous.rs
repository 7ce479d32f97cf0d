//! Reads the deal that an earlier run left in the results folder.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::error::{Error, Result};
use crate::experiment::SelectionContext;
use crate::input::people::{IdentityKey, classify_rows};
use crate::results::format::assignment::{ENROLLED, QUESTION};
use crate::results::format::{self, InstanceSource};
use crate::results::{CellType, ExperimentRecord, PreviousRun, strip_formula_guard};
use crate::spreadsheet::{ReadHints, SheetReader, TextGrid, TextTable, column_key, number};

pub const DEAL_FILE: &str = "deal.csv";

/// Access to the deal of an experiment's previous run, if it had one.
#[derive(Clone, Copy)]
pub struct PreviousDeal<'a>(pub &'a PreviousRun);

/// Whether the previous deal is valid under the current settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DealStatus {
    NoDeal,
    Valid,
    /// The manifest does not say how it was drawn, so it is assumed valid.
    Unverified,
    /// This key has changed.
    Outdated(&'static str),
}

/// A deal as its file has it: a row for each person and instance.
#[derive(Default)]
pub struct DealRows {
    pub path: PathBuf,
    pub people: TextTable,
    pub instances: TextGrid,
    pub entries: Vec<DealRowInfo>,
}

impl DealRows {
    /// For each roster column, its index in the deal, where its name may have the prefix `input_`.
    /// `linked` is a roster key and a deal key that correspond whatever their names.
    pub fn column_map(
        &self,
        roster: &TextTable,
        linked: Option<&(IdentityKey, IdentityKey)>,
    ) -> Vec<Option<usize>> {
        let unprefixed = |name: &String| column_key(name).trim_start_matches("input_").to_owned();
        let [in_roster, in_deal] = [roster, &self.people]
            .map(|table| table.columns.iter().map(unprefixed).collect::<Vec<_>>());
        let find = |column: usize| match linked {
            Some((key, other)) if key.columns == [column] && other.columns.len() == 1 => {
                Some(other.columns[0])
            }
            _ => {
                let name = &in_roster[column];
                let occurrence = in_roster[..column].iter().filter(|other| *other == name).count();
                (0..in_deal.len()).filter(|&index| in_deal[index] == *name).nth(occurrence)
            }
        };
        (0..in_roster.len()).map(find).collect()
    }

    /// One person's question numbers, if they have gaps.
    pub fn gapped_numbers(&self, rows: &[usize]) -> Option<Vec<u32>> {
        let number = |&row: &usize| match self.entries[row].slot {
            (0, question @ 1..) => u32::try_from(question).ok(),
            _ => None,
        };
        let numbers = rows.iter().map(number).collect::<Option<Vec<_>>>()?;
        (*numbers.last()? as usize > numbers.len()).then_some(numbers)
    }
}

pub struct DealRowInfo {
    pub line: u64,
    /// A dice count and a question, which order a person's rows. The count is 0 except in
    /// folders of version 0.1.0.
    pub slot: (usize, u64),
    pub was_enrolled: bool,
}

impl<'a> PreviousDeal<'a> {
    pub fn status(&self, context: &SelectionContext) -> DealStatus {
        match self.dealt_under() {
            _ if !self.has_deal_file() && self.legacy_deal().is_none() => DealStatus::NoDeal,
            Some(old) => (context.changed_key)(old, &context.record.settings)
                .map_or(DealStatus::Valid, DealStatus::Outdated),
            None => DealStatus::Unverified,
        }
    }

    pub(super) fn deal_file(&self) -> PathBuf {
        self.0.folder.join(DEAL_FILE)
    }

    pub fn has_deal_file(&self) -> bool {
        self.deal_file().exists()
    }

    /// The previous run's record and coverage, if it dealt to a roster.
    pub(super) fn roster_run(&self) -> Option<(&'a ExperimentRecord, InstanceSource)> {
        let record = self.0.record.as_ref()?;
        let coverage: InstanceSource = record.settings.clone().try_into().ok()?;
        coverage.roster_rows.map(|_| (record, coverage))
    }

    /// The settings that the deal was drawn under, if the manifest has them.
    pub fn dealt_under(&self) -> Option<&'a toml::Table> {
        let carried_over = || self.0.record.as_ref()?.dealt_under.as_ref();
        self.roster_run().map(|(record, _)| &record.settings).or_else(carried_over)
    }

    /// The deal in the long table of version 0.1.0, which wrote no `deal.csv`.
    pub(super) fn legacy_deal(&self) -> Option<LegacyDeal> {
        let (record, coverage) = self.roster_run()?;
        record.tables.iter().find_map(|schema| {
            let (instance, first_carried) = format::long_table_layout(&record.kind, schema)?;
            let parts = (1..)
                .map(|part| self.0.folder.join(schema.file_name(part)))
                .take_while(|path| path.exists());
            let table = LegacyDeal {
                parts: parts.collect(),
                instance,
                people: schema.columns[first_carried..].to_vec(),
                each: coverage.assignment.each.unwrap_or(1).into(),
            };
            (!table.parts.is_empty()).then_some(table)
        })
    }

    /// The deal, if there is one.
    pub fn read(
        &self,
        instance_columns: &[(&str, CellType)],
        encoding: Option<&'static Encoding>,
    ) -> Result<DealRows> {
        if self.has_deal_file() {
            let instance: Vec<_> = instance_columns.iter().map(|&(name, _)| name).collect();
            return read_deal_file(&self.deal_file(), &instance, encoding);
        }
        self.legacy_deal().map_or_else(|| Ok(DealRows::default()), |table| table.read(encoding))
    }
}

/// Opens a deal's file, and finds the columns that it must have.
fn open(
    path: &Path,
    needed: &[&str],
    encoding: Option<&'static Encoding>,
) -> Result<(SheetReader, Vec<usize>)> {
    let sheet = SheetReader::open(path, &ReadHints { known: needed, encoding, ..ReadHints::NONE })?;
    let find = |name: &&str| {
        sheet.column(name)?.ok_or_else(|| {
            sheet.header_error(format!(
                "this holds the deal, but its column `{name}` is missing; put that back, or move \
                 the file away to deal afresh"
            ))
        })
    };
    let columns = needed.iter().map(find).collect::<Result<_>>()?;
    Ok((sheet, columns))
}

fn read_deal_file(
    path: &Path,
    instance: &[&str],
    encoding: Option<&'static Encoding>,
) -> Result<DealRows> {
    let (mut sheet, fixed) = open(path, &[&[QUESTION, ENROLLED], instance].concat(), encoding)?;
    let is_person =
        |column: &usize| !fixed.contains(column) && !sheet.header.cell(*column).is_empty();
    let people: Vec<_> = (0..sheet.header.cells.len()).filter(is_person).collect();
    let mut deal = DealRows { path: path.to_owned(), ..DealRows::default() };
    deal.people.columns = people
        .iter()
        .map(|&column| strip_formula_guard(sheet.header.cell(column)).to_owned())
        .collect();
    while let Some(row) = sheet.next_row()? {
        let Ok(question) = number::normalize_integer(row.cell(fixed[0])).parse() else {
            let cause = "this row of the deal has no number under `question`";
            return Err(Error::on_line(
                path,
                row.line,
                format!("{cause}; put it back, or delete the row"),
            ));
        };
        deal.people.rows.push(people.iter().map(|&column| strip_formula_guard(row.cell(column))));
        deal.instances.push(fixed[2..].iter().map(|&column| row.cell(column)));
        let was_enrolled = number::normalize_integer(row.cell(fixed[1])) != "0";
        deal.entries.push(DealRowInfo { line: row.line, slot: (0, question), was_enrolled });
    }
    Ok(deal)
}

/// A deal from version 0.1.0, which kept it in the long table.
pub(super) struct LegacyDeal {
    parts: Vec<PathBuf>,
    pub instance: &'static [&'static str],
    people: Vec<String>,
    each: u64,
}

impl LegacyDeal {
    pub fn read(&self, encoding: Option<&'static Encoding>) -> Result<DealRows> {
        let mut deal = DealRows { path: self.parts[0].clone(), ..DealRows::default() };
        deal.people.columns.clone_from(&self.people);
        let needed: Vec<_> =
            self.instance.iter().copied().chain(self.people.iter().map(String::as_str)).collect();
        let mut seen = std::collections::HashSet::new();
        for path in &self.parts {
            let (mut sheet, columns) = open(path, &needed, encoding)?;
            while let Some(row) = sheet.next_row()? {
                let cells: Vec<_> =
                    columns.iter().map(|&column| strip_formula_guard(row.cell(column))).collect();
                // A row repeats for each strategy, or for each target.
                if seen.insert(cells.join("\n")) {
                    let (instance, person) = cells.split_at(self.instance.len());
                    let slot =
                        (instance[0].split(' ').count(), deal.entries.len() as u64 % self.each);
                    deal.people.rows.push(person);
                    deal.instances.push(instance);
                    deal.entries.push(DealRowInfo { line: row.line, slot, was_enrolled: true });
                }
            }
        }
        // The first release dealt to every row.
        let statuses = classify_rows(&deal.people, None, |_| false, |_| false);
        deal.people.keep_rows(|row| statuses[row].is_used());
        deal.instances.retain(|row| statuses[row].is_used(), &[true; 2]);
        let entries =
            deal.entries.into_iter().enumerate().filter(|(row, _)| statuses[*row].is_used());
        deal.entries = entries.map(|(_, entry)| entry).collect();
        Ok(deal)
    }
}
