//! Decides whether the previous deal still applies to this class, and warns or fails if not.

use std::collections::{BTreeSet, HashSet};

use super::backup::RESTORE_ADVICE;
use super::matching::RosterMatch;
use super::previous::DealRows;
use super::{DEAL_FILE, DealStatus, PreviousDeal, Roster};
use crate::error::{Error, Result};
use crate::experiment::SelectionContext;
use crate::input::people::{IdentityKey, Normalization};
use crate::results::{CellType, default_dir};
use crate::spreadsheet::PersonField;
use crate::text::format::summarize_names;
use crate::text::parse::excerpt;

/// The previous deal if it is valid, or else an empty one. With answers, an invalid deal is an
/// error.
pub fn load_valid_deal(
    roster: &Roster,
    instance_columns: &[(&str, CellType)],
    context: &mut SelectionContext,
) -> Result<DealRows> {
    let previous = PreviousDeal(context.previous);
    let encoding = roster.assignment.encoding;
    let fail_if_marking = |cause: String| {
        roster
            .assignment
            .submissions
            .as_ref()
            .map_or(Ok(()), |submissions| Err(Error::at(&submissions.label, cause)))
    };
    let folder = previous.0.folder.display();
    match previous.status(context) {
        DealStatus::NoDeal => {
            if let Some(error) = deal_beside_config(roster, context) {
                return Err(error);
            }
            let lost = lost_deal(previous, &context.record.name);
            fail_if_marking(match &lost {
                Some(lost) => format!("{folder} has no deal to mark these against: {lost}"),
                None => format!(
                    "{folder} has no deal to mark these against; run into the folder that has it \
                     (--out), set `from` to a copy of {DEAL_FILE}, or remove `answers` to deal first"
                ),
            })?;
            lost.into_iter()
                .for_each(|lost| context.warn(format!("everybody was dealt afresh, since {lost}")));
        }
        DealStatus::Outdated(key) => {
            let advice = if previous.has_backups() {
                format!(". If that deal is not the one either: {RESTORE_ADVICE}")
            } else {
                String::new()
            };
            fail_if_marking(format!(
                "`{key}` has changed since the deal in {folder} was made, so these answers are not \
                 to what would now be dealt; set it back, or remove `answers` to deal afresh{advice}"
            ))?;
            let old = previous.dealt_under().and_then(|settings| settings.get(key));
            let old =
                old.map(|old| format!(" from {}", excerpt(&old.to_string()))).unwrap_or_default();
            let cause = format!("`{key}` changed{old}, so everybody was dealt afresh");
            previous.back_up(&cause, RESTORE_ADVICE, encoding, context)?;
        }
        DealStatus::Unverified => {
            let warning = format!(
                "the manifest does not say how {DEAL_FILE} was drawn, so it is kept as it stands; \
                 to deal afresh, move it away"
            );
            context.warn(warning);
            return previous.read(instance_columns, encoding);
        }
        DealStatus::Valid => {
            if roster.assignment.submissions.is_some() && previous.has_backups() {
                let notice =
                    format!("The answers are marked against {DEAL_FILE}; {RESTORE_ADVICE}.");
                context.notice(notice);
            }
            return previous.read(instance_columns, encoding);
        }
    }
    Ok(DealRows::default())
}

/// The default results folder is relative to the working directory, so a run from elsewhere would
/// miss the deal.
fn deal_beside_config(roster: &Roster, context: &SelectionContext) -> Option<Error> {
    let (config, name) = (&roster.assignment.config_path, &context.record.name);
    let usual = default_dir(config);
    let beside = config.parent()?.join(&usual);
    let deal = beside.join(name).join(DEAL_FILE);
    (context.previous.folder == usual.join(name) && deal.exists()).then(|| {
        Error::new(format!(
            "this would deal afresh, but the class already has a deal in {}; to use that, run in \
             the config's folder or add --out \"{}\", and to start anew, give --out a new folder",
            deal.display(),
            beside.display()
        ))
    })
}

/// Explains where a missing deal may have gone, and how to restore it.
fn lost_deal(previous: PreviousDeal, name: &str) -> Option<String> {
    if previous.roster_run().is_some() {
        return Some(format!(
            "its {DEAL_FILE} has gone; to go back, put a copy of that into {}, and run again",
            previous.0.folder.display()
        ));
    }
    let results = previous.0.folder.parent()?;
    let has_deal = |other: &&String| results.join(other).join(DEAL_FILE).exists();
    let others: Vec<_> =
        previous.0.dropped.iter().filter(has_deal).map(|other| format!("`{other}`")).collect();
    (!others.is_empty()).then(|| {
        format!(
            "`{name}` is a new name, and the config no longer has {}, which was dealt before; if it \
             is the same assignment, give it its old name again to go back to that deal",
            others.join(" or ")
        )
    })
}

/// If nobody on the roster is in the previous deal, backs that up, or fails if there are answers.
pub fn check_same_class(
    roster: &Roster,
    previous: &DealRows,
    matched: &RosterMatch,
    context: &mut SelectionContext,
) -> Result<()> {
    let encoding = roster.assignment.encoding;
    if matched.holders.iter().all(Option::is_none) && !previous.entries.is_empty() {
        let cause = "nobody on the roster is in the earlier deal";
        if let Some(submissions) = &roster.assignment.submissions {
            let fix = "give `from` the class that was dealt to, or name what tells people apart \
                       with `columns.id`";
            return Err(Error::at(&submissions.label, format!("{cause}; {fix}")));
        }
        let cause =
            format!("{cause}; if this is a new class, change `seed`, and if not, set `columns.id`");
        PreviousDeal(context.previous).back_up(&cause, "", encoding, context)?;
    }
    Ok(())
}

/// Fails if somebody is recognised as one person of the deal, but has the name or another
/// identifier that a different one had there. Those two would swap their puzzles.
pub fn check_same_ids(
    roster: &Roster,
    previous: &DealRows,
    matched: &RosterMatch,
    context: &SelectionContext,
) -> Result<()> {
    let Roster { table, people, .. } = *roster;
    let column_map = previous.column_map(table, matched.keys.as_ref());
    let is_id =
        |column: &usize| PersonField::of(&table.columns[*column]).is_some_and(PersonField::is_code);
    let ids = (0..table.columns.len())
        .filter(is_id)
        .map(|column| IdentityKey::of(column, Normalization::Code));
    // Numbers that only count the rows change whenever somebody leaves.
    let ids = ids.filter(|key| people.keys.contains(key) || !key.is_row_number(table));
    let names = people
        .names
        .iter()
        .map(|names| IdentityKey { normalization: Normalization::UnaccentedName, ..names.clone() });
    let mut moved = BTreeSet::new();
    for current in ids.chain(names) {
        let Some(columns) = current.columns.iter().map(|&column| column_map[column]).collect()
        else {
            continue;
        };
        let dealt = IdentityKey { columns, normalization: current.normalization };
        let is_rewritten = |&(row, old): &(usize, usize)| {
            let mut columns = current.columns.iter().zip(&dealt.columns);
            columns.any(|(&current, &dealt)| {
                table.rows.cell(row, current) != previous.people.rows.cell(old, dealt)
            })
        };
        let held = matched
            .holders
            .iter()
            .enumerate()
            .filter_map(|(row, rows)| Some((row, rows.as_ref()?[0])));
        let values =
            |(row, old)| (row, current.value(table, row), dealt.value(&previous.people, old));
        let changed: Vec<_> =
            held.filter(is_rewritten).map(values).filter(|(_, new, old)| new != old).collect();
        let leaving = matched.leavers.iter().filter(|rows| previous.entries[rows[0]].was_enrolled);
        let mut given_up: HashSet<String> =
            leaving.map(|rows| dealt.value(&previous.people, rows[0])).collect();
        given_up.extend(changed.iter().map(|(.., old)| old.clone()));
        given_up.remove("");
        moved.extend(
            changed.iter().filter(|(_, new, _)| given_up.contains(new)).map(|&(row, ..)| row),
        );
    }
    if moved.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "identifiers have changed places since the deal, so these people would get another's \
         puzzles: {}. Correct the class list, or if it is right now, make the same change in {}",
        summarize_names(
            &moved.iter().map(|&row| people.full_label(table, row)).collect::<Vec<_>>()
        ),
        context.previous.folder.join(DEAL_FILE).display()
    )))
}
