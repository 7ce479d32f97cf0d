//! `like`: an experiment, table or figure that inherits an earlier one's keys.

use super::keys;
use super::raw::{RawValue, Section, Setting};
use crate::error::Result;
use crate::text::parse::{excerpt, format_choices};

/// Merges a section's keys with those that it inherits. `noun` says what it defines, `earlier` has
/// the sections above it, and `known` the keys that its kind accepts.
pub fn resolve(
    noun: &str,
    section: &Section,
    earlier: &[(&str, Section)],
    known: &[&str],
) -> Result<Section> {
    let Some(like) = section.get(keys::LIKE) else { return Ok(section.clone()) };
    let base_name = like.text()?.trim();
    let base = earlier.iter().find(|(name, _)| name.to_lowercase() == base_name.to_lowercase());
    let Some((name, base)) = base else {
        let names: Vec<_> = earlier.iter().map(|(name, _)| *name).collect();
        let fix = if names.is_empty() {
            format!("move that {noun} above this one")
        } else {
            format!("move it up, or {}", format_choices(base_name, &names))
        };
        return Err(
            like.error(format!("no {noun} above is called `{}`; {fix}", excerpt(base_name)))
        );
    };
    let varied = section.get(keys::VARY).map(Setting::section).transpose()?;
    let is_overridden = |setting: &Setting| {
        section.get(&setting.key).is_some()
            || varied.is_some_and(|varied| varied.get(&setting.key).is_some())
    };
    let mut inherited: Vec<_> =
        base.0.iter().filter(|setting| !is_overridden(setting)).cloned().collect();
    for setting in &mut inherited {
        if &*setting.key == keys::VARY.name
            && let RawValue::Table(varied) = &mut setting.value
        {
            varied.0.retain(|setting| !is_overridden(setting));
        }
    }
    if let Some(unknown) = inherited.iter().find(|setting| !known.contains(&&*setting.key)) {
        return Err(like.error(format!(
            "`{name}` has the key `{}`, which this kind of experiment does not take; copy the keys \
             that you want instead",
            unknown.key
        )));
    }
    inherited.extend(section.0.iter().filter(|setting| &*setting.key != keys::LIKE.name).cloned());
    Ok(Section(inherited))
}
