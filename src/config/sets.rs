//! Sets of dice in a config or a file, and how many dice they have.

use std::collections::BTreeSet;

use super::game::GameSettings;
use super::keys;
use super::raw::{Section, Setting};
use crate::dice::{Draw, parse_dice};
use crate::error::Result;
use crate::experiment::Ranges;
use crate::input::Notation;
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::detect_coercion;
use crate::text::format::format_ranges;

impl Notation for GameSettings {
    /// The validated text: a million long sets would take four times the memory as numbers.
    type Instance = Box<str>;
    const KEY: &'static str = keys::SETS.name;
    const ROLES: &'static [ColumnRole] = &[ColumnRole::Dice];
    const NOUN: &'static str = "dice";
    const ANSWER_NOUN: Option<&'static str> = None;

    fn parse(&self, text: &str) -> Result<Box<str>, String> {
        self.read_set(text).map(|_| text.into())
    }

    /// `123` parses as one die, but is far more likely to be what a spreadsheet made of `1 2 3`.
    fn is_unmistakable(&self, cell: &str) -> bool {
        self.read_set(cell)
            .is_ok_and(|dice| dice.iter().all(|&die| self.game.supply.face_of(die).is_some()))
    }

    fn looks_like_instance(&self, cell: &str) -> bool {
        let is_list = cell.starts_with(['[', '{', '(']) || detect_coercion(cell).is_none();
        // Longer numbers in groups are more likely a telephone's.
        let are_dice =
            |dice: Vec<i64>| dice.len() >= 2 && dice.iter().all(|die| die.unsigned_abs() <= 100);
        is_list
            && cell.contains(|c: char| c.is_ascii_digit())
            && !cell.starts_with('0')
            && parse_dice(cell).is_ok_and(are_dice)
    }
}

impl GameSettings {
    /// `listed` has the counts of the listed sets, if there are any.
    pub(super) fn read_dice_counts(
        &self,
        table: &Setting,
        section: &Section,
        listed: BTreeSet<usize>,
    ) -> Result<Vec<usize>> {
        let given = section.read(keys::COUNT, |setting| {
            let ranges = Ranges::integers(setting)?;
            if let min @ ..1 = ranges.min() {
                return Err(setting.error(format!("a set cannot have {min} dice; give 1 or more")));
            }
            let max = usize::try_from(ranges.max()).unwrap_or(usize::MAX);
            self.game.rules.check_count(max).map_err(|error| setting.error(error))?;
            Ok(ranges
                .distinct(setting, 100_000)?
                .iter()
                .map(|&count| count as usize)
                .collect::<Vec<_>>())
        })?;
        let fail = |message: String| match section.get(keys::COUNT).or(section.get(keys::POOL)) {
            Some(setting) => setting.error(message),
            None => table.error_at_key(message),
        };
        if !listed.is_empty() {
            let counts: Vec<_> = listed.into_iter().collect();
            if given.is_some_and(|given| given != counts) {
                let listed =
                    format_ranges(&counts.iter().map(|&count| count as i64).collect::<Vec<_>>());
                return Err(fail(format!(
                    "the listed dice give the dice counts ({listed}), and `count` disagrees; \
                     remove `count`"
                )));
            }
            return Ok(counts);
        }
        let counts = given.unwrap_or(vec![self.preset.count()]);
        let supply = &self.game.supply;
        match counts.last() {
            Some(&max) if supply.draw == Draw::Pool && max as u64 > supply.total() => {
                Err(fail(format!(
                    "`count` asks for {max} dice, but `pool` holds only {}; lower `count`, or add \
                     to `pool`",
                    supply.total()
                )))
            }
            _ => Ok(counts),
        }
    }
}
