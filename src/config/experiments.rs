//! From a config's tables to its experiments, of whatever kind.

use std::collections::HashSet;

use super::like::{self, LIKE};
use super::raw::{Raw, Section, Value};
use super::vary::{self, Member, VARY};
use super::{
    ExperimentPlan, Loading, PuzzlePlan, dice, game, home_of, jewels, name, problems, selection,
};
use crate::failure::{Failure, Result};
use crate::store::format::Kind;
use crate::store::{Varied, Words};
use crate::text::named::Named;

pub fn keys_of(kind: Kind) -> Vec<&'static str> {
    let own = match kind {
        Kind::Dice => [&game::KEYS[..], &dice::KEYS].concat(),
        Kind::Problems => [&game::KEYS[..], &problems::KEYS, &selection::POSING_KEYS].concat(),
        Kind::Jewels => [&jewels::KEYS[..], &selection::POSING_KEYS].concat(),
    };
    [&own[..], &selection::KEYS, &[VARY, LIKE]].concat()
}

/// In file order, with each family as its members.
pub fn read(top: &Section, loading: &mut Loading) -> Result<Vec<ExperimentPlan>> {
    let mut tables = Vec::new();
    for (kind, raw) in top.0.iter().filter_map(|raw| Some((Kind::from_name(&raw.key)?, raw))) {
        tables.extend(raw.section()?.0.iter().map(|table| (kind, table)));
    }
    tables.sort_by_key(|(_, table)| table.key_place.offset());
    let mut names = HashSet::new();
    let mut earlier = Vec::new();
    let mut plans = Vec::new();
    for (kind, table) in tables {
        let Value::Table(own) = &table.value else {
            return Err(Failure::at(
                &table.key_place,
                format!(
                    "an experiment needs a name of its own; put `{}` under a heading like \
                     [{kind}.NAME]",
                    table.key
                ),
            ));
        };
        name::check("experiment", &table.key, &mut names)
            .map_err(|cause| Failure::at(&table.key_place, cause))?;
        let known = keys_of(kind);
        own.allow_only(&known, home_of)?;
        let section = like::resolve("experiment", own, &earlier, &known)?;
        if let Some(Value::Table(varied)) = section.get(VARY).map(|raw| &raw.value) {
            varied.allow_only(&known, home_of)?;
        }
        for member in vary::members(&section)? {
            let plan = plan(kind, table, &member, loading).map_err(|failure| {
                failure.within(&table.key_place).among(&table.key, &Varied::spoken(&member.varied))
            })?;
            plans.push(plan);
        }
        earlier.push((&*table.key, section));
    }
    Ok(plans)
}

fn plan(kind: Kind, table: &Raw, member: &Member, loading: &mut Loading) -> Result<ExperimentPlan> {
    let section = &member.section;
    let (puzzle, settings) = match kind {
        Kind::Dice => {
            let (plan, selection, settings) = dice::read(table, section, loading)?;
            (PuzzlePlan::Dice(plan, selection), toml::Table::try_from(settings))
        }
        Kind::Problems => {
            let (plan, selection, settings) = problems::read(table, section, loading)?;
            (PuzzlePlan::Problems(plan, selection), toml::Table::try_from(settings))
        }
        Kind::Jewels => {
            let (plan, selection, settings) = jewels::read(table, section, loading)?;
            (PuzzlePlan::Jewels(plan, selection), toml::Table::try_from(settings))
        }
    };
    let text = |key| section.read(key, |raw| Ok(raw.text()?.trim().to_owned()));
    let [title, instructions] =
        [text("title")?, text("instructions")?].map(|it| it.filter(|it| !it.is_empty()));
    Ok(ExperimentPlan {
        words: Words { title, instructions },
        name: member.name(&table.key),
        varied: member.varied.clone(),
        place: table.key_place.to_string(),
        settings: settings.map_err(|error| Failure::at(&table.key_place, error))?,
        kind,
        puzzle,
        warnings: table.place.take_warnings(),
    })
}
