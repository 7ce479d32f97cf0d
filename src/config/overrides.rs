//! `--set KEY=VALUE`: settings from the command line, merged into the config's.

use std::rc::Rc;

use toml::de::DeValue;

use super::keys::{self, Heading};
use super::raw::{ConfigFile, Location, Position, RawValue, Section, Setting};
use super::syntax;
use crate::error::{Error, Result};
use crate::text::named::Named;
use crate::text::parse::{excerpt, format_choices};

/// Applies the file's overrides in order, so the last one of a key wins.
pub fn apply(top: &mut Section, file: &Rc<ConfigFile>) -> Result<()> {
    for (index, argument) in file.overrides.iter().enumerate() {
        let location = Location::Config(file.clone(), Position::Override(index));
        let at_flag = |cause: String| Error::at(&location, cause);
        let (mut path, text) = split(argument).ok_or_else(|| {
            at_flag("this takes a key and a value, like --set dice.classroom.count=7".into())
        })?;
        resolve_section(top, &mut path).map_err(at_flag)?;
        let value = DeValue::parse(text).ok();
        let make_setting = |key: &str| match &value {
            Some(value) => syntax::to_setting(&|_| location.clone(), &key.into(), 0, value),
            None => Setting::at(&location, key, RawValue::Text(text.into())),
        };
        insert(top, &path, &make_setting, &location)?;
    }
    Ok(())
}

/// Advice for an error about a list or table that has lost its quotes to the shell.
pub fn with_advice(error: Error, file: &Rc<ConfigFile>) -> Error {
    let has_lost_quotes = |(index, argument): (usize, &String)| {
        let flag = Location::Config(file.clone(), Position::Override(index));
        error.location().is_some_and(|location| location.starts_with(&flag.to_string()))
            && split(argument).is_some_and(|(_, text)| {
                text.starts_with(['[', '{']) && DeValue::parse(text).is_err()
            })
    };
    if !file.overrides.iter().enumerate().any(has_lost_quotes) {
        return error;
    }
    error.with_note(
        "The value is not TOML, so it was read as plain text. If the shell took its quotes, write \
         it like --set \"KEY=['a', 'b']\"",
    )
}

/// The parts of the key, and the value. Quotes keep a dot or an equals sign within a part.
fn split(argument: &str) -> Option<(Vec<String>, &str)> {
    let mut path = Vec::new();
    let mut rest = argument.trim_start();
    loop {
        let (part, after) = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
            _ => rest.split_at(rest.find(['.', '='])?),
        };
        path.push(Some(part.trim()).filter(|part| !part.is_empty())?.to_owned());
        if let Some(value) = after.trim_start().strip_prefix('=') {
            return Some((path, value.trim()));
        }
        rest = after.trim_start().strip_prefix('.')?.trim_start();
    }
}

/// Fails unless `path` leads into a section of the config, and corrects the case of that section's
/// name. The title and `[output]` exist in every config.
fn resolve_section(top: &Section, path: &mut [String]) -> Result<(), String> {
    if path[0] == Heading::Output.name() && path.len() > 1 || path == [keys::TITLE.name] {
        return Ok(());
    }
    let mut sections = Vec::new();
    for setting in &top.0 {
        let heading = Heading::ALL.iter().find(|heading| heading.name() == &*setting.key);
        if let (Some(&heading), RawValue::Table(named)) = (heading, &setting.value)
            && heading != Heading::Output
        {
            sections.extend(named.0.iter().map(|section| (heading, &*section.key)));
        }
    }
    if let [kind, name, _, ..] = path
        && let Some((_, declared_name)) = sections.iter().find(|(heading, known)| {
            heading.name() == kind && known.to_lowercase() == name.to_lowercase()
        })
    {
        *name = (*declared_name).into();
        return Ok(());
    }
    let names: Vec<String> = (sections.iter().map(|(heading, name)| format!("{heading}.{name}")))
        .chain([Heading::Output.to_string()])
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let section = path[..(path.len() - 1).min(2)].join(".");
    let full_key = path.join(".");
    Err(match section.as_str() {
        _ if names.contains(&&*full_key) => {
            format!("[{full_key}] is a section; add a dot and a key")
        }
        "" => format!("put its section and a dot before the key; {}", format_choices("", &names)),
        _ => format!(
            "the config has no [{}]; {}",
            excerpt(&section),
            format_choices(&section, &names)
        ),
    })
}

/// Sets the last key of `path`, and makes any table on the way to it.
fn insert(
    section: &mut Section,
    path: &[String],
    make_setting: &impl Fn(&str) -> Setting,
    location: &Location,
) -> Result<()> {
    let Some((key, rest)) = path.split_first() else { return Ok(()) };
    let index = section.0.iter().position(|known| *known.key == **key).unwrap_or_else(|| {
        section.0.push(Setting::at(location, key, RawValue::Table(Section::default())));
        section.0.len() - 1
    });
    let entry = &mut section.0[index];
    match &mut entry.value {
        // The key stays where it was, since the order of those under `vary` names the folders.
        _ if rest.is_empty() => {
            *entry = Setting { key_location: entry.key_location.clone(), ..make_setting(key) }
        }
        RawValue::Table(inner) => insert(inner, rest, make_setting, location)?,
        _ => {
            let cause = format!("`{key}` is a value, not a table, at {}", entry.location);
            return Err(Error::at(location, format!("{cause}; set `{key}` as a whole")));
        }
    }
    Ok(())
}
