//! `like`: an experiment, table or figure that starts from an earlier one's keys.

use super::keys;
use super::raw::{RawValue, Section, Setting};
use crate::error::Result;
use crate::text::parse::{excerpt, format_choices};

/// A section's own keys, and those that it takes over. `noun` says what it defines, `earlier` has
/// the keys of those above it, and `known` the keys that its kind takes.
pub fn resolve(
    noun: &str,
    own: &Section,
    earlier: &[(&str, Section)],
    known: &[&str],
) -> Result<Section> {
    let Some(like) = own.get(keys::LIKE) else { return Ok(own.clone()) };
    let wanted = like.text()?.trim();
    let model = earlier.iter().find(|(name, _)| name.to_lowercase() == wanted.to_lowercase());
    let Some((name, model)) = model else {
        let fix = match Vec::from_iter(earlier.iter().map(|(name, _)| *name)) {
            names if names.is_empty() => format!("move that {noun} above this one"),
            names => format!("move it up, or {}", format_choices(wanted, &names)),
        };
        return Err(like.error(format!("no {noun} above is called `{}`; {fix}", excerpt(wanted))));
    };
    let varied = own.get(keys::VARY).map(Setting::section).transpose()?;
    let is_overridden = |raw: &Setting| {
        own.get(&raw.key).is_some() || varied.is_some_and(|varied| varied.get(&raw.key).is_some())
    };
    let mut taken = Vec::from_iter(model.0.iter().filter(|raw| !is_overridden(raw)).cloned());
    for raw in &mut taken {
        if let (true, RawValue::Table(varied)) = (&*raw.key == keys::VARY.name, &mut raw.value) {
            varied.0.retain(|raw| !is_overridden(raw));
        }
    }
    if let Some(stray) = taken.iter().find(|raw| !known.contains(&&*raw.key)) {
        return Err(like.error(format!(
            "`{name}` has the key `{}`, which this kind of experiment does not take; copy the keys \
             that you want instead",
            stray.key
        )));
    }
    taken.extend(own.0.iter().filter(|raw| &*raw.key != keys::LIKE.name).cloned());
    Ok(Section(taken))
}
