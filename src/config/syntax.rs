//! From a TOML file to raw settings, with advice where TOML itself forbids what was typed.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::raw::{BACKSLASH_ADVICE, ConfigFile, Location, Position, RawValue, Section, Setting};
use crate::error::{Error, Result};
use crate::text::parse::excerpt;

const MAX_BYTES: u64 = 1 << 20;

pub fn read(path: &Path, overrides: &[String]) -> Result<Rc<ConfigFile>> {
    if !path.exists() {
        return Err(Error::at(
            path.display(),
            "there is no such file; check the name, or write a starter config with `puzzlelab \
             init`",
        ));
    }
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(Error::at(
            path.display(),
            "the config is larger than the limit of 1 MiB; put long lists in a CSV file and name \
             it with `from`",
        ));
    }
    let mut text = String::new();
    crate::spreadsheet::encoding::open(path, None)
        .and_then(|mut file| file.reader.read_to_string(&mut text))
        .map_err(Error::cannot_read(path))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(Rc::new(ConfigFile::new(path.to_owned(), text, overrides)))
}

pub fn parse(source: &Rc<ConfigFile>) -> Result<Section> {
    let locate = |offset| Location::Config(source.clone(), Position::Offset(offset));
    match DeTable::parse(&source.text) {
        Ok(table) => Ok(to_section(&locate, table.get_ref())),
        Err(error) => {
            let offset = source.text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let line_start = source.text[..offset].rfind('\n').map_or(0, |end| end + 1);
            let line = source.text[line_start..].lines().next().unwrap_or_default();
            let message = advice(line, error.message()).unwrap_or_else(|| {
                format!("this is not valid TOML: {}; correct the line", error.message().trim())
            });
            Err(Error::at(locate(offset), format!("{message}\n  | {}", excerpt(line))))
        }
    }
}

fn advice(line: &str, parser_message: &str) -> Option<String> {
    // Within straight quotes, curly ones are just text.
    let parts: Vec<&str> = line.split('"').collect();
    let outside = parts.iter().step_by(2).chain(parts.last()).copied().collect::<String>();
    if outside.split('#').next()?.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        let straight = line.replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’'], "'");
        return Some(format!(
            "these are curly quotes, and TOML needs straight ones; type {}",
            excerpt(straight.trim())
        ));
    }
    if line.contains(|c: char| {
        (c.is_whitespace() && !c.is_ascii()) || matches!(c, '\u{200B}' | '\u{FEFF}')
    }) {
        return Some(
            "the line has a no-break or invisible space, as pasted text often does; type it again \
             with plain spaces"
                .into(),
        );
    }
    if parser_message.contains("duplicate") {
        return Some(
            "this is given twice; join the two or remove one, and give each experiment, table and \
             figure a name of its own"
                .into(),
        );
    }
    if line.trim_start().starts_with('[') && !line.contains(['=', ',', '"']) {
        if let Some((kind, name)) = line.split(']').next()?.trim().split_once('.')
            && !name.is_ascii()
        {
            return Some(format!(
                "TOML needs quotes round a name with letters beyond A to Z; type {kind}.\"{}\"]",
                excerpt(name)
            ));
        }
        return Some(
            "this is not a table's heading; write it like [dice.my-name], with only letters, \
             digits, - and _ in the name"
                .into(),
        );
    }
    let Some((key, value)) = line.split_once('=') else {
        return Some(format!(
            "this is not valid TOML: {}; write settings as key = value, and start a comment with #",
            parser_message.trim()
        ));
    };
    let key = key.trim();
    let value = value.split('#').next()?.trim();
    if value.contains('\\') && value.starts_with('"') {
        return Some(format!("{BACKSLASH_ADVICE}: {key} = {}", excerpt(&value.replace('"', "'"))));
    }
    if value.is_empty() || value.contains(['"', '\'']) {
        return None;
    }
    let is_padded = |part: &str| super::commas::is_padded_group(part.trim().trim_end_matches(']'));
    if value.split(',').skip(1).any(is_padded) {
        return Some("TOML allows no comma inside a number; write 1000, not 1,000".into());
    }
    let quoted = |item: &str| {
        if item.trim().parse::<i64>().is_ok() {
            item.trim().to_owned()
        } else {
            format!("\"{}\"", item.trim().replace('\\', "/"))
        }
    };
    let fixed = match value.strip_prefix('[') {
        Some(list) => format!(
            "[{}]",
            list.trim_end_matches(']').split(',').map(quoted).collect::<Vec<_>>().join(", ")
        ),
        None if ["true", "false"].contains(&&*value.to_lowercase()) => value.to_lowercase(),
        None => quoted(value),
    };
    let what = if value.contains("..") { "a range" } else { "text" };
    (fixed != value).then(|| {
        format!(
            "TOML needs quotes round {what}, and true and false in lower case; type {key} = {}",
            excerpt(&fixed)
        )
    })
}

fn to_section(locate: &impl Fn(usize) -> Location, table: &DeTable) -> Section {
    let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
        to_setting(locate, &key.get_ref().as_ref().into(), key.span().start, value)
    };
    Section(table.iter().map(entry).collect())
}

/// `locate` maps a byte offset in the parsed text to its location.
pub fn to_setting(
    locate: &impl Fn(usize) -> Location,
    key: &Rc<str>,
    key_offset: usize,
    spanned: &Spanned<DeValue>,
) -> Setting {
    let value = match spanned.get_ref() {
        DeValue::String(text) => RawValue::Text(text.to_string()),
        DeValue::Integer(number) => RawValue::Text(
            i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.to_string(), |number| number.to_string()),
        ),
        // This may mean a thousand, so it must not pass for 1.
        DeValue::Float(number) if number.as_str().ends_with(".000") => {
            RawValue::Text(number.as_str().into())
        }
        // `1e6` is a natural way to write a large count.
        DeValue::Float(number) => RawValue::Text(
            number
                .as_str()
                .parse::<f64>()
                .map_or_else(|_| number.to_string(), |number| number.to_string()),
        ),
        DeValue::Boolean(boolean) => RawValue::Text(boolean.to_string()),
        DeValue::Datetime(datetime) => RawValue::Text(datetime.to_string()),
        DeValue::Array(items) => RawValue::List(
            items.iter().map(|item| to_setting(locate, key, key_offset, item)).collect(),
        ),
        DeValue::Table(table) => RawValue::Table(to_section(locate, table)),
    };
    Setting {
        key: key.clone(),
        key_location: locate(key_offset),
        location: locate(spanned.span().start),
        value,
    }
}
