//! A `[dice.NAME]` table.

use std::collections::BTreeSet;

use super::game::{GameSettings, check_faces};
use super::raw::{Section, Setting};
use super::{LoadContext, keys};
use crate::classroom::SelectionConfig;
use crate::dice::Face;
use crate::error::Result;
use crate::experiment::{DicePlan, Ranges, format_percentage};
use crate::results::format::dice::{DiceSettings, DiceTable};
use crate::text::format::format_ranges;

/// Returns the plan, its selection, and the resolved settings for the manifest.
pub fn read(
    table: &Setting,
    section: &Section,
    context: &mut LoadContext,
) -> Result<(DicePlan, SelectionConfig<Vec<Face>>, DiceSettings)> {
    let mut settings = GameSettings::read(section)?;
    context.budget.share_targets(&mut settings.game.targets);
    let selection = SelectionConfig::read(section, &settings, context)?;
    let as_given = settings.clone();
    let dice_of = |text: &str| as_given.read_set(text).unwrap_or_default();
    let listed = || selection.listed.iter().flatten().map(|text| dice_of(text));
    let counts =
        settings.read_dice_counts(table, section, listed().map(|dice| dice.len()).collect())?;
    widen_supply(&mut settings, listed(), table)?;
    let tables = section.read(keys::TABLES, Setting::names)?.unwrap_or(vec![DiceTable::Sets]);
    let tables: BTreeSet<_> = tables.into_iter().collect();
    let difficulty = section.read(keys::DIFFICULTY, Ranges::percentages)?;

    if settings.game.targets.values().len() == 1 {
        context.notices.push(format!(
            "{0}: with one target, a set's difficulty is just 0 or 100; to rate how hard each is, \
             make this [problems.{0}]",
            table.key
        ));
    }
    let recorded = DiceSettings {
        game: settings.recorded(&counts),
        tables: tables.clone(),
        difficulty: difficulty.as_ref().map(|ranges| ranges.format(format_percentage)),
        sets: selection.inline_instances.clone(),
        coverage: selection.coverage.clone(),
    };
    let game = settings.game;
    let faces_of =
        |dice: Vec<i64>| dice.iter().flat_map(|&die| game.supply.face_of(die)).collect::<Vec<_>>();
    let selection = selection.map(|text| faces_of(dice_of(&text)));
    Ok((DicePlan { game, counts, tables, difficulty }, selection, recorded))
}

/// Adds to a preset's faces or pool whatever the listed sets need, so that each has a weight.
fn widen_supply(
    settings: &mut GameSettings,
    listed: impl Iterator<Item = Vec<i64>>,
    table: &Setting,
) -> Result<()> {
    let mut added = BTreeSet::new();
    for dice in listed {
        while let Some(die) = settings.game.supply.first_unavailable(&dice) {
            settings.game.supply.add(die);
            added.insert(die);
            check_faces(&settings.game.supply).map_err(|cause| table.error_at_key(cause))?;
        }
    }
    if !added.is_empty() {
        let added =
            crate::text::parse::excerpt(&format_ranges(&added.into_iter().collect::<Vec<_>>()));
        let key = settings.supply_key();
        table.key_location.warn(format!(
            "{}: the listed dice go beyond the rules' {key}, so {added} joined them; check for a \
             slip, or set `{key}`",
            table.key_location
        ));
    }
    Ok(())
}
