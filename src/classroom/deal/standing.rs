//! Whether a class goes on with the deal that it has, and what the run says if it does not.

use std::collections::{BTreeSet, HashSet};

use super::earlier::DealRows;
use super::keeping::GOING_BACK;
use super::recognising::Recognised;
use super::{DEAL_FILE, Earlier, Roster, Standing};
use crate::error::{Error, Result};
use crate::experiment::SelectionContext;
use crate::input::people::{Form, IdentityKey};
use crate::results::{CellType, default_dir};
use crate::spreadsheet::Heading;
use crate::text::format::summarize_names;
use crate::text::parse::excerpt;

/// The earlier deal if it stands, and otherwise an empty one. Answers need one that stands.
pub fn standing_deal(
    roster: &Roster,
    instance_columns: &[(&str, CellType)],
    context: &mut SelectionContext,
) -> Result<DealRows> {
    let earlier = Earlier(context.previous);
    let encoding = roster.assignment.encoding;
    let never_afresh = |cause: String| {
        roster
            .assignment
            .submissions
            .as_ref()
            .map_or(Ok(()), |submissions| Err(Error::at(&submissions.label, cause)))
    };
    let folder = earlier.0.folder.display();
    match earlier.standing(context) {
        Standing::NoDeal => {
            if let Some(error) = deal_beside_config(roster, context) {
                return Err(error);
            }
            let lost = lost_deal(earlier, &context.record.name);
            never_afresh(match &lost {
                Some(lost) => format!("{folder} has no deal to mark these against: {lost}"),
                None => format!(
                    "{folder} has no deal to mark these against; run into the folder that has it \
                     (--out), set `from` to a copy of {DEAL_FILE}, or remove `answers` to deal first"
                ),
            })?;
            lost.into_iter()
                .for_each(|lost| context.warn(format!("everybody was dealt afresh, since {lost}")));
        }
        Standing::Outdated(key) => {
            let advice = if earlier.has_backups() {
                format!(". If that deal is not the one either: {GOING_BACK}")
            } else {
                String::new()
            };
            never_afresh(format!(
                "`{key}` has changed since the deal in {folder} was made, so these answers are not \
                 to what would now be dealt; set it back, or remove `answers` to deal afresh{advice}"
            ))?;
            let old = earlier.dealt_under().and_then(|settings| settings.get(key));
            let old =
                old.map(|old| format!(" from {}", excerpt(&old.to_string()))).unwrap_or_default();
            let cause = format!("`{key}` changed{old}, so everybody was dealt afresh");
            earlier.back_up(&cause, GOING_BACK, encoding, context)?;
        }
        Standing::ValidOnTrust => {
            let warning = format!(
                "the manifest does not say how {DEAL_FILE} was drawn, so it is kept as it stands; \
                 to deal afresh, move it away"
            );
            context.warn(warning);
            return earlier.read(instance_columns, encoding);
        }
        Standing::Valid => {
            if roster.assignment.submissions.is_some() && earlier.has_backups() {
                let notice = format!("The answers are marked against {DEAL_FILE}; {GOING_BACK}.");
                context.notice(notice);
            }
            return earlier.read(instance_columns, encoding);
        }
    }
    Ok(DealRows::default())
}

/// Results go below the folder that a run starts in, so from another one it would miss its deal.
fn deal_beside_config(roster: &Roster, context: &SelectionContext) -> Option<Error> {
    let (config, name) = (&roster.assignment.config, &context.record.name);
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

/// Where the deal of an experiment that has none may have gone, and how to get it back.
fn lost_deal(earlier: Earlier, name: &str) -> Option<String> {
    if earlier.roster_run().is_some() {
        return Some(format!(
            "its {DEAL_FILE} has gone; to go back, put a copy of that into {}, and run again",
            earlier.0.folder.display()
        ));
    }
    let results = earlier.0.folder.parent()?;
    let has_deal = |other: &&String| results.join(other).join(DEAL_FILE).exists();
    let others =
        Vec::from_iter(earlier.0.dropped.iter().filter(has_deal).map(|it| format!("`{it}`")));
    (!others.is_empty()).then(|| {
        format!(
            "`{name}` is a new name, and the config no longer has {}, which was dealt before; if it \
             is the same assignment, give it its old name again to go back to that deal",
            others.join(" or ")
        )
    })
}

/// Keeps the earlier deal aside if it was another class's.
pub fn check_same_class(
    roster: &Roster,
    earlier: &DealRows,
    recognised: &Recognised,
    context: &mut SelectionContext,
) -> Result<()> {
    let encoding = roster.assignment.encoding;
    if recognised.holders.iter().all(Option::is_none) && !earlier.entries.is_empty() {
        let cause = "nobody on the roster is in the earlier deal";
        if let Some(submissions) = &roster.assignment.submissions {
            let fix = "give `from` the class that was dealt to, or name what tells people apart \
                       with `columns.id`";
            return Err(Error::at(&submissions.label, format!("{cause}; {fix}")));
        }
        let cause =
            format!("{cause}; if this is a new class, change `seed`, and if not, set `columns.id`");
        Earlier(context.previous).back_up(&cause, "", encoding, context)?;
    }
    Ok(())
}

/// Fails if somebody is recognised as one person of the deal, but has the name or another
/// identifier that a different one had there. Those two would swap their puzzles.
pub fn check_same_ids(
    roster: &Roster,
    earlier: &DealRows,
    recognised: &Recognised,
    context: &SelectionContext,
) -> Result<()> {
    let Roster { table, people, .. } = *roster;
    let places = earlier.places_of(table, recognised.keys.as_ref());
    let is_id = |column: &usize| Heading::of(&table.columns[*column]).is_some_and(Heading::is_code);
    let ids =
        (0..table.columns.len()).filter(is_id).map(|column| IdentityKey::of(column, Form::Code));
    // Numbers that only count the rows change whenever somebody leaves.
    let ids = ids.filter(|key| people.keys.contains(key) || !key.is_row_count(table));
    let names =
        people.names.iter().map(|names| IdentityKey { form: Form::BareName, ..names.clone() });
    let mut moved = BTreeSet::new();
    for own in ids.chain(names) {
        let Some(columns) = own.columns.iter().map(|&it| places[it]).collect() else { continue };
        let dealt = IdentityKey { columns, form: own.form };
        let is_rewritten = |&(row, old): &(usize, usize)| {
            let mut columns = own.columns.iter().zip(&dealt.columns);
            columns.any(|(&own, &dealt)| {
                table.rows.cell(row, own) != earlier.people.rows.cell(old, dealt)
            })
        };
        let held = recognised
            .holders
            .iter()
            .enumerate()
            .filter_map(|(row, rows)| Some((row, rows.as_ref()?[0])));
        let values = |(row, old)| (row, own.value(table, row), dealt.value(&earlier.people, old));
        let changed = Vec::from_iter(
            held.filter(is_rewritten).map(values).filter(|(_, new, old)| new != old),
        );
        let leaving =
            recognised.leavers.iter().filter(|rows| earlier.entries[rows[0]].was_enrolled);
        let mut given_up: HashSet<String> =
            leaving.map(|rows| dealt.value(&earlier.people, rows[0])).collect();
        given_up.extend(changed.iter().map(|(.., old)| old.clone()));
        given_up.remove("");
        moved.extend(changed.iter().filter(|(_, new, _)| given_up.contains(new)).map(|it| it.0));
    }
    if moved.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "identifiers have changed places since the deal, so these people would get another's \
         puzzles: {}. Correct the class list, or if it is right now, make the same change in {}",
        summarize_names(&Vec::from_iter(moved.iter().map(|&row| people.full_label(table, row)))),
        context.previous.folder.join(DEAL_FILE).display()
    )))
}
