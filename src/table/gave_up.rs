//! The counts of a search that gave up say where it stopped, not what solving costs. No answer may
//! rest on them, unless its question reads `status` too.
//!
//! Such a question is first answered with those counts hidden. If that hid any, it is answered
//! again with them, and the two answers must be the same. A question that only sums up `status`
//! beside the counts still mixes them, and gets a warning.

use std::sync::atomic::AtomicBool;

use super::source::Table;
use super::sql::{Token, is_only_summed_up};
use crate::failure::{Failure, Result};
use crate::jewels::Status;
use crate::text::named::Named;
use crate::text::words::{counted, listed};

const COUNTS: [&str; 6] =
    ["expanded", "generated", "frontier", "stored", "peak_stored", "microseconds"];

/// The counts that a question reads without their status.
pub struct BlindCounts {
    pub status: usize,
    pub counts: Vec<usize>,
    is_status_read: bool,
    pub was_any_hidden: AtomicBool,
}

#[inline]
pub fn has_given_up(status: &[u8]) -> bool {
    [Status::Cutoff, Status::Limit].iter().any(|it| it.name().as_bytes() == status)
}

impl BlindCounts {
    /// `used` has the places of the columns that the question reads.
    pub fn of(table: &Table, used: &[usize], tokens: &[Token]) -> Option<Self> {
        let status = table.columns.iter().position(|column| column.name == "status")?;
        let is_count = |place: &usize| COUNTS.contains(&&*table.columns[*place].name);
        let counts = Vec::from_iter(used.iter().copied().filter(is_count));
        let is_status_read = used.contains(&status);
        let is_blind =
            !counts.is_empty() && (!is_status_read || is_only_summed_up(tokens, "status", &COUNTS));
        is_blind.then(|| Self { status, counts, is_status_read, was_any_hidden: false.into() })
    }

    /// For an answer that rests on these counts: a warning if it reads `status`, or else an error.
    pub fn warn_or_refuse(&self, table: &Table, is_sql: bool) -> Result<String> {
        let (mut scan, mut rows) = (table.scan(), 0u64);
        while scan.advance()? {
            rows += u64::from(scan.spelled(self.status).is_some_and(has_given_up));
        }
        let counts = listed(self.counts.iter().map(|&at| format!("`{}`", table.columns[at].name)));
        let fix = if self.is_status_read {
            "a filter, as in mean(expanded) filter (where status = 'solved')"
        } else if is_sql {
            "where status = 'solved', or group by status too"
        } else {
            "where = \"status = 'solved'\", or show them apart with `status` in `by`"
        };
        let complaint = format!(
            "\"{}\" has {} in which the search gave up. There, {counts} would tell where it stopped, \
             not what solving costs; leave those rows out with {fix}",
            table.name,
            counted(rows, "row")
        );
        if self.is_status_read { Ok(complaint) } else { Err(Failure::new(complaint)) }
    }
}
