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
use crate::format::dice::{DiceTable, Settings};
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

pub struct DicePlan {
    pub game: Game,
    /// Ascending.
    pub counts: Vec<usize>,
    pub tables: BTreeSet<DiceTable>,

    /// In ten-thousandths of a percent.
    pub difficulty: Option<Ranges>,
}

impl DicePlan {
    pub fn most_dice(&self) -> usize {
        self.counts.last().copied().unwrap_or(0)
    }
}

impl Notation for GameSettings {
    /// The text that was checked: a million long sets would take four times as much as numbers.
    type Instance = Box<str>;
    const KEY: &str = "sets";
    const COLUMN: &str = "dice";

    fn parse(&self, text: &str) -> std::result::Result<Box<str>, String> {
        self.read_set(text).map(|_| text.into())
    }

    /// `123` parses as one die, but is far more likely to be what a spreadsheet made of `1 2 3`.
    fn is_unmistakable(&self, cell: &str) -> bool {
        self.read_set(cell)
            .is_ok_and(|dice| dice.iter().all(|&die| self.game.supply.face_of(die).is_some()))
    }
}

/// The plan, and its settings resolved.
pub fn read(
    table: &Raw,
    section: &Section,
    loading: &mut Loading,
) -> Result<(DicePlan, Narrowing<Vec<Face>>, Settings)> {
    let mut settings = GameSettings::read(section)?;
    let narrowing = Narrowing::read(section, &settings, loading)?;
    let as_given = settings.clone();
    let dice_of = |text: &str| as_given.read_set(text).unwrap_or_default();
    let listed = || narrowing.listed.iter().flatten().map(|text| dice_of(text));
    let counts = read_counts(table, section, &settings, listed().map(|dice| dice.len()).collect())?;
    widen_supply(&mut settings, listed(), table)?;
    let tables =
        BTreeSet::from_iter(section.read("tables", Raw::names)?.unwrap_or(vec![DiceTable::Sets]));
    let difficulty = section.read("difficulty", Ranges::percentages)?;

    let recorded = Settings {
        game: settings.recorded(&counts),
        tables: tables.clone(),
        difficulty: difficulty.as_ref().map(|ranges| ranges.text(percentage_text)),
        sets: narrowing.typed.clone(),
        coverage: narrowing.coverage.clone(),
    };
    let game = settings.game;
    let faces_of =
        |dice: Vec<i64>| Vec::from_iter(dice.iter().flat_map(|&die| game.supply.face_of(die)));
    let narrowing = narrowing.map(|text| faces_of(dice_of(&text)));
    Ok((DicePlan { game, counts, tables, difficulty }, narrowing, recorded))
}

/// `listed` has the counts of the listed sets, if there are any.
fn read_counts(
    table: &Raw,
    section: &Section,
    settings: &GameSettings,
    listed: BTreeSet<usize>,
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
    if !listed.is_empty() {
        let counts = Vec::from_iter(listed);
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
fn widen_supply(
    settings: &mut GameSettings,
    listed: impl Iterator<Item = Vec<i64>>,
    table: &Raw,
) -> Result<()> {
    let mut added = BTreeSet::new();
    for dice in listed {
        while let Some(die) = settings.game.supply.lacks(&dice) {
            settings.game.supply.add(die);
            added.insert(die);
            check_faces(&settings.game.supply)
                .map_err(|cause| Failure::at(&table.key_place, cause))?;
        }
    }
    if !added.is_empty() {
        let added = crate::text::typed::excerpt(&runs(&Vec::from_iter(added)));
        let key = settings.supply_key();
        table.key_place.warn(format!(
            "{}: the listed dice go beyond the rules' {key}, so {added} joined them; check for a \
             slip, or set `{key}`",
            table.key_place
        ));
    }
    Ok(())
}
