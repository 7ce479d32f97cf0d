//! `vary`: one table as a family of experiments, with a member for each combination of values.

use std::collections::HashSet;

use super::keys::{self, ConfigKey, Effect, RangeInVary};
use super::raw::{RawValue, Section, Setting};
use crate::error::Result;
use crate::experiment::Ranges;
use crate::results::{Checksum, VariedSetting};
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

const MAX_MEMBERS: usize = 1_000;
/// Windows allows a whole path only 260 characters.
const MAX_FOLDER_LENGTH: usize = 72;
const HASH_DIGITS: usize = 8;

pub struct Member {
    /// Empty for an experiment that varies nothing.
    pub varied: Vec<VariedSetting>,
    pub section: Section,
}

impl Member {
    /// Its folder, relative to the results folder. It depends only on its own values.
    pub fn name(&self, family: &str) -> String {
        if self.varied.is_empty() {
            return family.to_owned();
        }
        let parts = self.varied.iter().map(|VariedSetting { key, value }| format!("{key}={value}"));
        let full_name = parts.collect::<Vec<_>>().join(",");
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "=,._-".contains(c);
        if full_name.len() <= MAX_FOLDER_LENGTH
            && full_name.chars().all(is_safe)
            && !full_name.ends_with('.')
        {
            return format!("{family}/{full_name}");
        }
        let words = full_name.split(|c| !is_safe(c)).filter(|word| !["", "-"].contains(word));
        let mut start = words.collect::<Vec<_>>().join("-").replace("=-", "=").replace("-,", ",");
        start.truncate(MAX_FOLDER_LENGTH - HASH_DIGITS - 1);
        format!("{family}/{start}~{}", &Checksum::of(full_name).to_string()[..HASH_DIGITS])
    }
}

/// Every combination, the last key fastest.
pub fn members(section: &Section) -> Result<impl ExactSizeIterator<Item = Member> + use<>> {
    let mut axes = Vec::new();
    if let Some(vary) = section.get(keys::VARY) {
        let keys = vary
            .table("this takes keys and their values; write it like vary = { seed = [1, 2, 3] }")?;
        let mut keys: Vec<_> = keys.0.iter().collect();
        keys.sort_by_key(|setting| setting.key_location.position());
        for setting in keys {
            axes.push(values(setting, section)?);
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
    let fixed: Vec<_> = section
        .0
        .iter()
        .filter(|setting| &*setting.key != keys::VARY.name || !axes.is_empty())
        .cloned()
        .collect();
    let count = axes.iter().map(Vec::len).product();
    Ok((0..count).map(move |index| {
        let mut member = Member { varied: Vec::new(), section: Section(fixed.clone()) };
        let mut stride = count;
        for values in &axes {
            stride /= values.len();
            let setting = &values[index / stride % values.len()];
            member
                .varied
                .push(VariedSetting { key: setting.key.to_string(), value: format_value(setting) });
            member.section.0.push(setting.clone());
        }
        member
    }))
}

fn values(setting: &Setting, section: &Section) -> Result<Vec<Setting>> {
    let key = &*setting.key;
    let declaration = setting.declaration().filter(|key| key.effect >= Effect::ChangesResults);
    let Some(ConfigKey { range_in_vary, .. }) = declaration else {
        return Err(
            setting.error("this changes no measurement, so it cannot vary; set it beside `vary`")
        );
    };
    if let Some(fixed) = section.get(key) {
        return Err(
            setting.error(format!("this is also set at {}; remove one", fixed.key_location))
        );
    }
    let is_list = matches!(setting.value, RawValue::List(_));
    let is_numbers = |item: &Setting| match range_in_vary {
        RangeInVary::Literal => false,
        RangeInVary::Expand => true,
        RangeInVary::ExpandIfRange => item.text().is_ok_and(|text| text.contains("..")),
        RangeInVary::ExpandUnlessList => !is_list,
    };
    let items = setting.non_empty_items()?;
    if !is_list && !is_numbers(setting) {
        return Err(setting.error(format!(
            "this needs a list of the values to try, in square brackets; write {key} = [{:?}, …]",
            excerpt(setting.text()?)
        )));
    }
    let mut values = Vec::new();
    for item in items {
        if !is_numbers(item) {
            values.push(item.clone());
            continue;
        }
        let to_setting =
            |number: i64| Setting { value: RawValue::Text(number.to_string()), ..item.clone() };
        values.extend(
            Ranges::integers(item)?.numbers(item, MAX_MEMBERS)?.into_iter().map(to_setting),
        );
        if values.len() > MAX_MEMBERS {
            return Err(setting.error(format!(
                "the limit is {} values; give fewer",
                with_thousands_separators(MAX_MEMBERS)
            )));
        }
    }
    let mut seen = HashSet::new();
    match values.iter().find(|value| !seen.insert(format_value(value).to_lowercase())) {
        Some(repeat) => {
            Err(repeat
                .error(format!("{} is listed twice; remove one", excerpt(&format_value(repeat)))))
        }
        None => Ok(values),
    }
}

/// A value as tables and charts show it.
pub fn format_value(setting: &Setting) -> String {
    let text = match &setting.value {
        RawValue::Text(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        RawValue::List(_) | RawValue::Table(_) => {
            let items = setting.section().map_or(setting.items(), |section| &section.0);
            let items: Vec<_> = items.iter().map(format_value).collect();
            items.join(if items.iter().any(|item| item.contains(' ')) { ", " } else { " " })
        }
    };
    // A spreadsheet would take `1 2 3` or `1,2` for a date or a number.
    let is_gap = |c: char| c == ' ' || c == ',';
    let is_numbers = text.contains(is_gap) && text.chars().all(|c| c.is_ascii_digit() || is_gap(c));
    if is_numbers { format!("[{text}]") } else { text }
}
