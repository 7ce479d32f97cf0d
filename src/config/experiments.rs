//! From a config's tables to its experiments, of whatever kind.

use std::collections::HashSet;

use super::keys::{self, Effect, Heading, where_key_belongs};
use super::raw::{RawValue, Section, Setting};
use super::vary::{self, Member};
use super::{ExperimentPlan, LoadContext, PuzzlePlan, dice, jewels, like, name, problems};
use crate::error::Result;
use crate::results::format::ExperimentKind;
use crate::results::{Captions, VariedSetting};
use crate::text::format::with_thousands_separators;
use crate::text::named::Named;

const MAX_EXPERIMENTS: usize = 10_000;

/// In file order, with each family as its members.
pub fn read(top: &Section, context: &mut LoadContext) -> Result<Vec<ExperimentPlan>> {
    let mut tables = Vec::new();
    for (kind, setting) in
        top.0.iter().filter_map(|setting| Some((ExperimentKind::from_name(&setting.key)?, setting)))
    {
        tables.extend(setting.section()?.0.iter().map(|table| (kind, table)));
    }
    tables.sort_by_key(|(_, table)| table.key_location.position());
    let mut names = HashSet::new();
    let mut earlier = Vec::new();
    let mut families = Vec::new();
    let mut count = 0;
    for (kind, table) in tables {
        let RawValue::Table(declared) = &table.value else {
            return Err(table.error_at_key(format!(
                "an experiment needs a name of its own; put `{}` under a heading like \
                     [{kind}.NAME]",
                table.key
            )));
        };
        name::check("experiment", &table.key, &mut names)
            .map_err(|cause| table.error_at_key(cause))?;
        let known = Heading::of(kind).keys();
        declared.deny_unknown_keys(&known, where_key_belongs)?;
        let section = like::resolve("experiment", declared, &earlier, &known)?;
        if let Some(RawValue::Table(varied)) = section.get(keys::VARY).map(|setting| &setting.value)
        {
            varied.deny_unknown_keys(&known, where_key_belongs)?;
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
            let plan = plan(kind, table, &member, context).map_err(|error| {
                error
                    .or_at(&table.key_location)
                    .in_family(&table.key, &VariedSetting::describe(&member.varied))
            })?;
            let within_budget = context.budget.check(&plan.settings, members.len(), &member.varied);
            within_budget.map_err(|error| error.or_at(&table.key_location))?;
            plans.push(plan);
        }
    }
    Ok(plans)
}

fn plan(
    kind: ExperimentKind,
    table: &Setting,
    member: &Member,
    context: &mut LoadContext,
) -> Result<ExperimentPlan> {
    let section = &member.section;
    let (puzzle, settings) = match kind {
        ExperimentKind::Dice => {
            let (plan, selection, settings) = dice::read(table, section, context)?;
            (PuzzlePlan::Dice(plan, selection), toml::Table::try_from(settings))
        }
        ExperimentKind::Problems => {
            let (plan, selection, settings) = problems::read(table, section, context)?;
            (PuzzlePlan::Problems(plan, selection), toml::Table::try_from(settings))
        }
        ExperimentKind::Jewels => {
            let (plan, selection, settings) = jewels::read(table, section, context)?;
            (PuzzlePlan::Jewels(plan, selection), toml::Table::try_from(settings))
        }
    };
    let text = |key| section.read(key, |setting| Ok(setting.text()?.trim().to_owned()));
    let [title, instructions] = [text(keys::TITLE)?, text(keys::INSTRUCTIONS)?]
        .map(|text| text.filter(|text| !text.is_empty()));
    let settings = settings.map_err(|error| table.error_at_key(error))?;
    let is_unrecorded = |setting: &&Setting| {
        setting.declaration().is_some_and(|key| {
            key.effect > Effect::NoRerun
                && !key.is_omitted_when_unused
                && !settings.contains_key(key.name)
        })
    };
    let format_setting =
        |setting: &Setting| format!("{} = {}", setting.key, vary::format_value(setting));
    let mut other_keys: Vec<_> =
        section.0.iter().filter(is_unrecorded).map(format_setting).collect();
    other_keys.sort_unstable();
    Ok(ExperimentPlan {
        unrecorded_keys: other_keys,
        captions: Captions { title, instructions },
        name: member.name(&table.key),
        varied: member.varied.clone(),
        location: table.key_location.to_string(),
        settings,
        kind,
        puzzle,
        warnings: table.location.take_warnings(),
    })
}
