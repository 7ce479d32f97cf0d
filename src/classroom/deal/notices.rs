//! The notices and warnings about how a deal has changed.

use super::Roster;
use super::matching::{Holder, RosterMatch};
use super::previous::{DEAL_FILE, DealRows, DealStatus, PreviousDeal};
use crate::experiment::SelectionContext;
use crate::spreadsheet::TextTable;
use crate::text::format::{pluralize, summarize_names};

/// Reports who was dealt to, who joined or left, and any uncertain matches.
pub fn report_changes(
    roster: &Roster,
    previous: &DealRows,
    matched: &RosterMatch,
    leavers: &TextTable,
    context: &mut SelectionContext,
) {
    let Roster { table, people, .. } = roster;
    let was_enrolled = |rows: &Holder| previous.entries[rows[0]].was_enrolled;
    let on_roster = |predicate: &dyn Fn(Option<&Holder>) -> bool| {
        let rows = (0..table.rows.len()).filter(|&row| predicate(matched.holders[row].as_ref()));
        rows.map(|row| people.label(table, row)).collect::<Vec<_>>()
    };
    let kept = matched.holders.iter().flatten().count();
    if previous.entries.is_empty() {
        context.notice(format!("Dealt to {}.", pluralize(table.rows.len(), "person")));
        if PreviousDeal(context.previous).status(context) == DealStatus::NoDeal {
            let path = context.previous.folder.join(DEAL_FILE);
            context.notice(format!(
                "This is a first deal. It is kept in {}, where later runs must find it.",
                path.display()
            ));
        }
    } else {
        let left = (0..leavers.rows.len()).filter(|&row| was_enrolled(&matched.leavers[row]));
        let changes = [
            (
                "Added",
                on_roster(&|holder| holder.is_none() && roster.assignment.submissions.is_none()),
            ),
            ("Back", on_roster(&|holder| holder.is_some_and(|rows| !was_enrolled(rows)))),
            ("Left", left.map(|row| people.label(leavers, row)).collect()),
        ];
        context.notice(format!(
            "The deal is kept for {} of the {} on the roster.",
            kept,
            pluralize(table.rows.len(), "person")
        ));
        for (change, names) in changes.iter().filter(|(_, names)| !names.is_empty()) {
            context.notice(format!("{change} ({}): {}.", names.len(), summarize_names(names)));
        }
    }
    context.notice(match matched.keys.as_ref().map(|(key, _)| key).or(people.keys.first()) {
        Some(key) => format!("People are recognised by {}.", key.title(table)),
        None => "No column tells people apart, so rows count by their place.".to_owned(),
    });
    let renumbered: Vec<_> =
        matched.namesakes_of_leavers.iter().map(|&row| people.label(table, row)).collect();
    if !renumbered.is_empty() {
        context.warn(format!(
            "somebody has left, and somebody of the same name has come with another id: {}. If that \
             is one person, give their old row of {DEAL_FILE} the new id, delete any new row, and \
             run again",
            summarize_names(&renumbered)
        ));
    }
    if matched.is_doubtful {
        context.warn(
            "the roster has changed, and no column tells all its people apart, so some rows count \
             by their place and may have another's instance; add a column that does, and name it \
             with columns = { id = \"...\" }",
        );
    }
}
