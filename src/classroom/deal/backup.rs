//! Backs up a replaced deal as `deal-before-N.csv`, so that none is ever lost.

use encoding_rs::Encoding;
use xxhash_rust::xxh3::xxh3_64;

use super::{DEAL_FILE, Deal, PreviousDeal};
use crate::classroom::{PuzzleKind, write_row};
use crate::error::{Error, Result};
use crate::experiment::SelectionContext;
use crate::input::people::{Normalization, normalize};
use crate::results::format::assignment::{ENROLLED, QUESTION};
use crate::results::{Checksum, Dialect, RowBuffer, Schema};
use crate::spreadsheet::{ReadHints, SheetReader};

pub const RESTORE_ADVICE: &str = "to go back to an earlier deal, run without `answers` and with the \
    settings that it had, copy its deal-before file over deal.csv, and run again";

/// A hash of a deal's content, independent of row order, column order and file format. Manifests
/// store it, so it must not change.
#[derive(Default)]
struct Digest(u64);

impl Digest {
    fn add<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        let values = cells
            .map(|cell| normalize(cell.trim(), Normalization::Code))
            .filter(|value| !value.is_empty());
        let row = values.fold(0_u64, |sum, value| sum.wrapping_add(xxh3_64(value.as_bytes())));
        self.0 = self.0.wrapping_add(xxh3_64(&row.to_le_bytes()));
    }

    fn finish(self) -> Checksum {
        Checksum::of(self.0.to_le_bytes())
    }
}

fn backup_name(number: u64) -> String {
    format!("deal-before-{number}.csv")
}

impl PreviousDeal<'_> {
    pub fn recorded_digest(&self) -> Option<&Checksum> {
        self.0.record.as_ref()?.deal_digest.as_ref()
    }

    pub fn has_backups(&self) -> bool {
        self.0.folder.join(backup_name(1)).exists()
    }

    /// Records the new deal's digest, and backs up the existing file if its content was edited.
    pub fn back_up_if_edited<K: PuzzleKind>(
        &self,
        schema: &Schema,
        deal: &Deal<K::Instance>,
        kind: &K,
        encoding: Option<&'static Encoding>,
        context: &mut SelectionContext,
    ) -> Result<()> {
        let mut digest = Digest::default();
        digest.add(schema.columns.iter().map(String::as_str));
        let mut rows = RowBuffer::new(Dialect::Comma);
        deal.for_each_row(kind, |cells| {
            digest.add(cells.iter().copied());
            write_row(cells, &mut rows);
        });
        context.checksum = Some(Checksum::of(rows.bytes()));
        let new = context.record.deal_digest.insert(digest.finish()).clone();
        if !self.has_deal_file() || self.0.is_intact(DEAL_FILE) || context.backup.is_some() {
            return Ok(());
        }
        let hints = ReadHints { known: &[QUESTION, ENROLLED], encoding, ..ReadHints::NONE };
        let mut sheet = SheetReader::open(&self.deal_file(), &hints)?;
        let mut found = Digest::default();
        found.add(sheet.header.cells.iter().map(String::as_str));
        while let Some(row) = sheet.next_row()? {
            found.add(row.cells.iter().map(String::as_str));
        }
        if found.finish() == *self.recorded_digest().unwrap_or(&new) && sheet.titles.is_empty() {
            return Ok(());
        }
        let is_new = |header: &&String| !header.is_empty() && !schema.columns.contains(header);
        let lost = sheet
            .header
            .cells
            .iter()
            .find(is_new)
            .map_or("any notes".to_owned(), |header| format!("the column `{header}`"));
        let cause = format!(
            "{DEAL_FILE} was edited; who has which puzzle is taken from it, but it is written again without {lost}"
        );
        self.back_up(&cause, "", encoding, context)
    }

    /// Backs up the deal under the first free name, and warns with `cause` and any `advice`.
    pub fn back_up(
        &self,
        cause: &str,
        advice: &str,
        encoding: Option<&'static Encoding>,
        context: &mut SelectionContext,
    ) -> Result<()> {
        let Some(bytes) = self.backup_contents(encoding)? else { return Ok(()) };
        let path = |number: u64| self.0.folder.join(backup_name(number));
        let free = (1..).find(|&number| path(number).symlink_metadata().is_err()).unwrap_or(1);
        // An interrupted run may have backed it up already.
        let is_backed_up = std::fs::read(path(free - 1)).is_ok_and(|last| last == bytes);
        let name = backup_name(free - u64::from(is_backed_up));
        context.warn(
            format!("{cause}. The earlier deal is kept as {name}; {advice}")
                .trim_end_matches([';', ' ']),
        );
        context.backup = (!is_backed_up).then_some((name, bytes));
        Ok(())
    }

    /// The previous deal as the bytes of a `deal.csv`, if there is one.
    fn backup_contents(&self, encoding: Option<&'static Encoding>) -> Result<Option<Vec<u8>>> {
        if self.has_deal_file() {
            return std::fs::read(self.deal_file())
                .map(Some)
                .map_err(Error::cannot_read(&self.deal_file()));
        }
        let Some(table) = self.legacy_deal() else { return Ok(None) };
        let deal = table.read(encoding)?;
        let mut rows = RowBuffer::new(Dialect::Comma);
        rows.raw("\u{FEFF}".as_bytes());
        let people: Vec<_> = deal.people.columns.iter().map(String::as_str).collect();
        write_row(&[&people[..], &[QUESTION], table.instance, &[ENROLLED]].concat(), &mut rows);
        for (row, entry) in deal.entries.iter().enumerate() {
            let question = (entry.slot.1 + 1).to_string();
            let instance = deal.instances.row(row).take(table.instance.len());
            let cells = deal.people.cells(row).chain([question.as_str()]).chain(instance);
            write_row(&cells.chain(["1"]).collect::<Vec<_>>(), &mut rows);
        }
        Ok(Some(rows.bytes().to_vec()))
    }
}
