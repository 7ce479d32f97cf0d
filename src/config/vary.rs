//! `vary`: one table as a family of experiments, with a member for each combination of values.

use std::collections::HashSet;

use super::keys::{
    ConfigKey, Effect, RangeInVary, {self},
};
use super::raw::{RawValue, Section, Setting};
use crate::error::Result;
use crate::experiment::Ranges;
use crate::results::{Checksum, Varied};
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

const MAX_MEMBERS: usize = 1_000;
/// Windows allows a whole path only 260 characters.
const LONGEST_FOLDER: usize = 72;
const HASH_DIGITS: usize = 8;

pub struct Member {
    /// Empty for an experiment that varies nothing.
    pub varied: Vec<Varied>,
    pub section: Section,
}

impl Member {
    /// Its folder from the results folder. It depends on nothing but its own values.
    pub fn name(&self, family: &str) -> String {
        if self.varied.is_empty() {
            return family.to_owned();
        }
        let parts = self.varied.iter().map(|Varied { key, value }| format!("{key}={value}"));
        let whole = Vec::from_iter(parts).join(",");
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "=,._-".contains(c);
        if whole.len() <= LONGEST_FOLDER && whole.chars().all(is_safe) && !whole.ends_with('.') {
            return format!("{family}/{whole}");
        }
        let words = whole.split(|c| !is_safe(c)).filter(|word| !["", "-"].contains(word));
        let mut start = Vec::from_iter(words).join("-").replace("=-", "=").replace("-,", ",");
        start.truncate(LONGEST_FOLDER - HASH_DIGITS - 1);
        format!("{family}/{start}~{}", &Checksum::of(whole).to_string()[..HASH_DIGITS])
    }
}

/// Every combination, the last key fastest.
pub fn members(section: &Section) -> Result<impl ExactSizeIterator<Item = Member> + use<>> {
    let mut axes = Vec::new();
    if let Some(vary) = section.get(keys::VARY) {
        let keys = vary
            .table("this takes keys and their values; write it like vary = { seed = [1, 2, 3] }")?;
        let mut keys = Vec::from_iter(&keys.0);
        keys.sort_by_cached_key(|raw| raw.key_location.position());
        for raw in keys {
            axes.push(values(raw, section)?);
        }
        let count =
            axes.iter().fold(1u128, |count, values| count.saturating_mul(values.len() as u128));
        if count > MAX_MEMBERS as u128 {
            return Err(vary.error(format!(
                "these values make {} combinations, and the limit is {}; give fewer",
                with_thousands_separators(count),
                with_thousands_separators(MAX_MEMBERS)
            )));
        }
    }
    let fixed = Vec::from_iter(
        section.0.iter().filter(|raw| &*raw.key != keys::VARY.name || !axes.is_empty()).cloned(),
    );
    let count = axes.iter().map(Vec::len).product();
    Ok((0..count).map(move |number| {
        let mut member = Member { varied: Vec::new(), section: Section(fixed.clone()) };
        let mut stride = count;
        for values in &axes {
            stride /= values.len();
            let raw = &values[number / stride % values.len()];
            member.varied.push(Varied { key: raw.key.to_string(), value: spelled(raw) });
            member.section.0.push(raw.clone());
        }
        member
    }))
}

fn values(raw: &Setting, section: &Section) -> Result<Vec<Setting>> {
    let key = &*raw.key;
    let declared = raw.declared().filter(|key| key.effect >= Effect::ChangesResults);
    let Some(ConfigKey { numbers, .. }) = declared else {
        return Err(
            raw.error("this changes no measurement, so it cannot vary; set it beside `vary`")
        );
    };
    if let Some(fixed) = section.get(key) {
        return Err(raw.error(format!("this is also set at {}; remove one", fixed.key_location)));
    }
    let is_list = matches!(raw.value, RawValue::List(_));
    let is_numbers = |item: &Setting| match numbers {
        RangeInVary::Nothing => false,
        RangeInVary::One => true,
        RangeInVary::OneOrText => item.text().is_ok_and(|text| text.contains("..")),
        RangeInVary::Ranges => !is_list,
    };
    let values = if raw.non_empty_items()?.iter().any(is_numbers) {
        let mut numbers = Vec::new();
        for item in raw.items() {
            if !is_numbers(item) {
                numbers.push(item.clone());
                continue;
            }
            let alone =
                |number: i64| Setting { value: RawValue::Text(number.to_string()), ..item.clone() };
            numbers.extend(Ranges::whole(item)?.numbers(item, MAX_MEMBERS)?.into_iter().map(alone));
            if numbers.len() > MAX_MEMBERS {
                return Err(raw.error(format!(
                    "the limit is {} values; give fewer",
                    with_thousands_separators(MAX_MEMBERS)
                )));
            }
        }
        numbers
    } else if is_list {
        raw.non_empty_items()?.to_vec()
    } else {
        return Err(raw.error(format!(
            "this needs a list of the values to try, in square brackets; write {key} = [{:?}, …]",
            excerpt(raw.text()?)
        )));
    };
    let mut seen = HashSet::new();
    match values.iter().find(|value| !seen.insert(spelled(value).to_lowercase())) {
        Some(repeat) => {
            Err(repeat.error(format!("{} is listed twice; remove one", excerpt(&spelled(repeat)))))
        }
        None => Ok(values),
    }
}

/// A value as tables and charts show it.
pub fn spelled(raw: &Setting) -> String {
    let text = match &raw.value {
        RawValue::Text(text) => Vec::from_iter(text.split_whitespace()).join(" "),
        RawValue::List(_) | RawValue::Table(_) => {
            let items = raw.section().map_or(raw.items(), |section| &section.0);
            let items = Vec::from_iter(items.iter().map(spelled));
            items.join(if items.iter().any(|item| item.contains(' ')) { ", " } else { " " })
        }
    };
    // A spreadsheet would take `1 2 3` or `1,2` for a date or a number.
    let is_gap = |c: char| c == ' ' || c == ',';
    let is_numbers = text.contains(is_gap) && text.chars().all(|c| c.is_ascii_digit() || is_gap(c));
    if is_numbers { format!("[{text}]") } else { text }
}
