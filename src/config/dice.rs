//! A `[dice.NAME]` table.

use std::collections::BTreeSet;

use super::Loading;
use super::game::{GameSettings, check_faces};
use super::list_file::Notation;
use super::narrowing::Narrowing;
use super::numbers::{Ranges, percentage_text};
use super::raw::{Raw, Section};
use crate::dice::{Draw, Face, Game};
use crate::failure::{Failure, Result};
use crate::text::named::{Named, named_enum};
use crate::text::words::runs;

pub const KEYS: [&str; 17] = [
    "count",
    "rules",
    "faces",
    "pool",
    "targets",
    "operators",
    "order",
    "grouping",
    "division",
    "use",
    "positive_steps",
    "tables",
    "sets",
    "from",
    "difficulty",
    "sample",
    "seed",
];

named_enum! {
    pub enum DiceTable {
        Sets = "sets",
        Problems = "problems",
    }
}

pub struct DicePlan {
    pub game: Game,
    /// Ascending.
    pub counts: Vec<usize>,
    pub tables: BTreeSet<DiceTable>,
    pub narrowing: Narrowing<Vec<Face>>,
    /// In ten-thousandths of a percent.
    pub difficulty: Option<Ranges>,
}

impl Notation for GameSettings {
    type Instance = Vec<i64>;
    const KEY: &str = "sets";
    const COLUMN: &str = "dice";

    fn parse(&self, text: &str) -> std::result::Result<Vec<i64>, String> {
        self.read_set(text)
    }

    /// `123` parses as one die, but is far more likely to be what a spreadsheet made of `1 2 3`.
    fn is_unmistakable(&self, cell: &str) -> bool {
        self.parse(cell)
            .is_ok_and(|dice| dice.iter().all(|&die| self.game.supply.face_of(die).is_some()))
    }
}

/// The plan, and its settings resolved.
pub fn read(
    table: &Raw,
    section: &Section,
    loading: &mut Loading,
) -> Result<(DicePlan, toml::Table)> {
    let mut settings = GameSettings::read(section)?;
    let narrowing = Narrowing::read(section, &settings, loading)?;
    let counts = read_counts(table, section, &settings, narrowing.listed.as_deref())?;
    widen_supply(&mut settings, narrowing.listed.iter().flatten(), table, loading)?;
    let tables =
        BTreeSet::from_iter(section.read("tables", Raw::names)?.unwrap_or(vec![DiceTable::Sets]));
    let difficulty = section.read("difficulty", Ranges::percentages)?;

    let rules = settings.game.rules;
    let mut resolved = toml::Table::new();
    let mut record = |key: &str, value: toml::Value| resolved.insert(key.into(), value);
    record("rules", settings.preset.name().into());
    record("count", counts.iter().map(|&count| count as i64).collect::<Vec<_>>().into());
    record(settings.supply_key(), settings.supply_text().into());
    record("targets", settings.targets_text.into());
    record("target_count", settings.game.targets.total().into());
    record("operators", rules.operators.to_string().into());
    record("order", rules.order.name().into());
    record("grouping", rules.grouping.name().into());
    record("division", rules.division.name().into());
    record("use", rules.usage.name().into());
    record("positive_steps", rules.positive_steps.into());
    record("tables", tables.iter().map(|table| table.name()).collect::<Vec<_>>().into());
    if let Some(range) = &difficulty {
        record("difficulty", range.text(percentage_text).into());
    }
    resolved.extend(narrowing.settings.clone());

    let game = settings.game;
    let narrowing =
        narrowing.map(|dice| dice.into_iter().filter_map(|die| game.supply.face_of(die)).collect());
    Ok((DicePlan { game, counts, tables, narrowing, difficulty }, resolved))
}

fn read_counts(
    table: &Raw,
    section: &Section,
    settings: &GameSettings,
    listed: Option<&[Vec<i64>]>,
) -> Result<Vec<usize>> {
    let given = section.read("count", |raw| {
        let ranges = Ranges::whole(raw)?;
        if ranges.lowest() < 1 {
            return Err(
                raw.fail(format!("a set cannot have {} dice; give 1 or more", ranges.lowest()))
            );
        }
        settings
            .game
            .rules
            .check_count(usize::try_from(ranges.highest()).unwrap_or(usize::MAX))
            .map_err(|error| raw.fail(error))?;
        Ok(ranges
            .distinct(raw, 100_000)?
            .into_iter()
            .map(|count| count as usize)
            .collect::<Vec<_>>())
    })?;
    let fail = |message: String| {
        section
            .get("count")
            .or(section.get("pool"))
            .map_or_else(|| Failure::at(&table.key_place, &message), |raw| raw.fail(&message))
    };
    if let Some(listed) = listed {
        let counts = Vec::from_iter(listed.iter().map(Vec::len).collect::<BTreeSet<_>>());
        if given.is_some_and(|given| given != counts) {
            let listed = runs(&counts.iter().map(|&count| count as i64).collect::<Vec<_>>());
            return Err(fail(format!(
                "the listed `sets` give the dice counts ({listed}), and `count` disagrees; remove \
                 `count`"
            )));
        }
        return Ok(counts);
    }
    let counts = given.unwrap_or(vec![settings.preset.count()]);
    let supply = &settings.game.supply;
    match counts.last() {
        Some(&most) if supply.draw == Draw::Pool && most as u64 > supply.total() => {
            Err(fail(format!(
                "`count` asks for {most} dice, but `pool` holds only {}; lower `count`, or add to \
                 `pool`",
                supply.total()
            )))
        }
        _ => Ok(counts),
    }
}

/// Adds to a preset's faces or pool whatever the listed sets need, so that each has a weight.
fn widen_supply<'a>(
    settings: &mut GameSettings,
    listed: impl Iterator<Item = &'a Vec<i64>>,
    table: &Raw,
    loading: &mut Loading,
) -> Result<()> {
    let mut added = BTreeSet::new();
    for dice in listed {
        while let Some(die) = settings.game.supply.lacks(dice) {
            settings.game.supply.add(die);
            added.insert(die);
            check_faces(&settings.game.supply)
                .map_err(|cause| Failure::at(&table.key_place, cause))?;
        }
    }
    if !added.is_empty() {
        let added = crate::text::typed::excerpt(&runs(&Vec::from_iter(added)));
        let key = settings.supply_key();
        loading.warnings.push(format!(
            "{}: the listed dice go beyond the rules' {key}, so {added} joined them; check for a \
             slip, or set `{key}`",
            table.key_place
        ));
    }
    Ok(())
}
