//! The keys that narrow an experiment to a list or a draw.

use super::raw::{RawValue, Section, Setting};
use super::{LoadContext, keys};
use crate::classroom::{Assignment, SelectionConfig};
use crate::error::Result;
use crate::experiment::DrawSettings;
use crate::input::Notation;
use crate::results::format::InstanceSource;

impl<I> SelectionConfig<I> {
    pub(super) fn read<N: Notation<Instance = I>>(
        section: &Section,
        notation: &N,
        context: &mut LoadContext,
    ) -> Result<Self> {
        let mut listed = None;
        let mut typed = None;
        let mut coverage = InstanceSource::default();
        if let Some(setting) = section.get(N::KEY) {
            let texts =
                setting.non_empty_items()?.iter().map(joined_text).collect::<Result<Vec<_>>>()?;
            let parse = |(item, text): (&Setting, &String)| {
                notation.parse(text).map_err(|cause| item.error(cause))
            };
            listed = Some(setting.items().iter().zip(&texts).map(parse).collect::<Result<_>>()?);
            typed = Some(texts);
        }
        let assignment = Assignment::read(section, notation, context, &mut listed, &mut coverage)?;
        let carried = &assignment.rows;
        context.budget.add_list(
            listed.as_ref().map_or(carried.rows.len(), Vec::len),
            carried.rows.byte_len(),
        );
        let draw = read_draws(&assignment.effective_settings(section), &assignment, &mut coverage)?;
        assignment.check(section, listed.is_some() || draw.is_some())?;
        Ok(Self { listed, draw, assignment, inline_instances: typed, coverage })
    }

    pub(super) fn map<T>(self, convert: impl Fn(I) -> T) -> SelectionConfig<T> {
        let Self { listed, draw, assignment, inline_instances: typed, coverage } = self;
        let listed = listed.map(|listed| listed.into_iter().map(convert).collect());
        SelectionConfig { listed, draw, assignment, inline_instances: typed, coverage }
    }
}

fn read_draws(
    section: &Section,
    assignment: &Assignment,
    coverage: &mut InstanceSource,
) -> Result<Option<DrawSettings>> {
    let seed = section.read(keys::SEED, |setting| setting.number(i64::MIN, i64::MAX))?.unwrap_or(0);
    let spreads = section.read(keys::SPREAD, Setting::boolean)?.unwrap_or(false);
    let mut draws = assignment.read_draws(section, seed, spreads, coverage)?;
    if let Some(sample) = section.get(keys::SAMPLE) {
        let (each, label) = (sample.number(1, i64::MAX as u64)?, sample.label());
        coverage.sample = Some(each);
        draws = Some(DrawSettings {
            per_sheet: each,
            sheets: None,
            seed,
            is_stratified: spreads,
            label,
            shortfall_hint: "ask for fewer",
        });
    }
    if draws.is_some() {
        coverage.seed = Some(seed);
        coverage.spread = spreads.then_some(true);
    } else if !assignment.is_already_dealt() {
        let spread = if spreads { section.get(keys::SPREAD) } else { None };
        for setting in section.get(keys::SEED).into_iter().chain(spread) {
            setting.warn("nothing is drawn without `sample` or a roster, so this has no effect");
        }
    }
    Ok(draws)
}

/// An instance as text; `[1, 2, 3]` is as good as `"1 2 3"`.
fn joined_text(item: &Setting) -> Result<String> {
    match &item.value {
        RawValue::List(parts) => {
            Ok(parts.iter().map(Setting::text).collect::<Result<Vec<_>>>()?.join(" "))
        }
        _ => item.string(),
    }
}
