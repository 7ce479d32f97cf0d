//! From a config's tables to its experiments, of whatever kind.

use std::collections::HashSet;

use super::keys::{
    Effect, Heading, home_of, {self},
};
use super::raw::{RawValue, Section, Setting};
use super::vary::{
    Member, {self},
};
use super::{ExperimentPlan, LoadContext, PuzzlePlan, dice, jewels, like, name, problems};
use crate::error::Result;
use crate::results::format::Kind;
use crate::results::{Captions, Varied};
use crate::text::format::with_thousands_separators;
use crate::text::named::Named;

const MAX_EXPERIMENTS: usize = 10_000;

/// In file order, with each family as its members.
pub fn read(top: &Section, loading: &mut LoadContext) -> Result<Vec<ExperimentPlan>> {
    let mut tables = Vec::new();
    for (kind, raw) in top.0.iter().filter_map(|raw| Some((Kind::from_name(&raw.key)?, raw))) {
        tables.extend(raw.section()?.0.iter().map(|table| (kind, table)));
    }
    tables.sort_by_cached_key(|(_, table)| table.key_location.position());
    let mut names = HashSet::new();
    let mut earlier = Vec::new();
    let mut families = Vec::new();
    let mut count = 0;
    for (kind, table) in tables {
        let RawValue::Table(own) = &table.value else {
            return Err(table.error_at_key(format!(
                "an experiment needs a name of its own; put `{}` under a heading like \
                     [{kind}.NAME]",
                table.key
            )));
        };
        name::check("experiment", &table.key, &mut names)
            .map_err(|cause| table.error_at_key(cause))?;
        let known = Heading::of(kind).keys();
        own.allow_only(&known, home_of)?;
        let section = like::resolve("experiment", own, &earlier, &known)?;
        if let Some(RawValue::Table(varied)) = section.get(keys::VARY).map(|raw| &raw.value) {
            varied.allow_only(&known, home_of)?;
        }
        count += vary::members(&section)?.len();
        if count > MAX_EXPERIMENTS {
            return Err(table.error_at_key(format!(
                "with this one, the config has more experiments than the limit of {}, counting \
                 each combination of `vary`; split the config, or give fewer values",
                with_thousands_separators(MAX_EXPERIMENTS)
            )));
        }
        families.push((kind, table));
        earlier.push((&*table.key, section));
    }
    let mut plans = Vec::new();
    for ((kind, table), (_, section)) in families.into_iter().zip(&earlier) {
        let mut members = vary::members(section)?;
        while let Some(member) = members.next() {
            let plan = plan(kind, table, &member, loading).map_err(|error| {
                error
                    .or_at(&table.key_location)
                    .in_family(&table.key, &Varied::describe(&member.varied))
            })?;
            let within_budget = loading.budget.check(&plan.settings, members.len(), &member.varied);
            within_budget.map_err(|it| it.or_at(&table.key_location))?;
            plans.push(plan);
        }
    }
    Ok(plans)
}

fn plan(
    kind: Kind,
    table: &Setting,
    member: &Member,
    loading: &mut LoadContext,
) -> Result<ExperimentPlan> {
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
        [text(keys::TITLE)?, text(keys::INSTRUCTIONS)?].map(|it| it.filter(|it| !it.is_empty()));
    let settings = settings.map_err(|error| table.error_at_key(error))?;
    let is_left_out = |raw: &&Setting| {
        raw.declared().is_some_and(|key| {
            key.effect > Effect::NoRerun && !key.may_be_idle && !settings.contains_key(key.name)
        })
    };
    let typed = |raw: &Setting| format!("{} = {}", raw.key, vary::spelled(raw));
    let mut other_keys = Vec::from_iter(section.0.iter().filter(is_left_out).map(typed));
    other_keys.sort_unstable();
    Ok(ExperimentPlan {
        other_keys,
        words: Captions { title, instructions },
        name: member.name(&table.key),
        varied: member.varied.clone(),
        location: table.key_location.to_string(),
        settings,
        kind,
        puzzle,
        warnings: table.location.take_warnings(),
    })
}
