//! Reading numbers, lists and inclusive ranges.

use super::commas::{self, CommaReading, CommaRole};
use super::raw::Setting;
use crate::error::Result;
use crate::experiment::Ranges;
use crate::text::format::with_thousands_separators;
use crate::text::parse::{excerpt, parse_integer};

impl Ranges {
    pub(super) fn integers(setting: &Setting) -> Result<Self> {
        Self::read(setting, CommaRole::Thousands, |text| {
            parse_integer(text).map_err(|cause| cause.to_string())
        })
    }

    /// Percentages, held in ten-thousandths so that they compare exactly with the tables' cells.
    pub(super) fn percentages(setting: &Setting) -> Result<Self> {
        Self::read(setting, CommaRole::DecimalMark, |text| {
            let percent = text.trim_end_matches('%').parse::<f64>().ok();
            let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
            let scaled = percent.map(|percent| (percent * 10_000.0).round() as i64);
            scaled.ok_or_else(|| format!("{:?} is not a percentage from 0 to 100", excerpt(text)))
        })
    }

    /// Ratings, held in hundredths as they are rounded.
    pub(super) fn ratings(setting: &Setting) -> Result<Self> {
        Self::read(setting, CommaRole::DecimalMark, |text| {
            let rating = text.parse::<f64>().ok().filter(|rating| (0.0..=1e6).contains(rating));
            let hundredths = rating.map(|rating| (rating * 100.0).round() as i64);
            hundredths
                .ok_or_else(|| format!("{:?} is not a rating, such as 14 or 14.25", excerpt(text)))
        })
    }

    fn read(
        setting: &Setting,
        comma: CommaRole,
        number: impl Fn(&str) -> Result<i64, String>,
    ) -> Result<Self> {
        const FORMS: &str = "give a number, a list like [1, 2, 5] or a range like \"2..6\"";
        let mut ranges = Vec::new();
        for item in setting.non_empty_items()? {
            let before = ranges.len();
            for word in &words(item, comma)? {
                if let Some(range) = dashed_range(word, &number) {
                    return Err(item.error(format!(
                        "{:?} is not a number; for a range, write {range:?}",
                        excerpt(word)
                    )));
                }
                let (first, last) = word.split_once("..").unwrap_or((word, word));
                if first.is_empty() || last.is_empty() {
                    return Err(
                        item.error(format!("the range {:?} lacks an end; {FORMS}", excerpt(word)))
                    );
                }
                let [low, high] = [first, last].map(|end| {
                    number(end).map_err(|cause| item.error(format!("{cause}; {FORMS}")))
                });
                let range = low?..=high?;
                if range.is_empty() {
                    return Err(item.error(format!(
                        "the range \"{word}\" runs backward, so it is empty; write \
                         \"{last}..{first}\""
                    )));
                }
                ranges.push(range);
            }
            if ranges.len() == before {
                return Err(item.error(format!("this is empty; {FORMS}")));
            }
        }
        Ok(Self(ranges))
    }

    /// Every number as typed, repeats included, if there are at most `limit`.
    pub(super) fn numbers(&self, setting: &Setting, limit: usize) -> Result<Vec<i64>> {
        let count: u128 =
            self.0.iter().map(|range| u128::from(range.end().abs_diff(*range.start())) + 1).sum();
        if count > limit as u128 {
            return Err(setting.error(format!(
                "{} numbers are too many: the limit is {}; give fewer",
                with_thousands_separators(count),
                with_thousands_separators(limit)
            )));
        }
        Ok(self.0.iter().cloned().flatten().collect())
    }

    /// The different numbers, ascending.
    pub(super) fn distinct(&self, setting: &Setting, limit: usize) -> Result<Vec<i64>> {
        let mut numbers = self.numbers(setting, limit)?;
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }
}

/// `1-20` as `1..20`.
fn dashed_range<E>(word: &str, number: impl Fn(&str) -> Result<i64, E>) -> Option<String> {
    let (index, dash) = word.match_indices(['-', '–', '—', ':']).find(|&(index, _)| index > 0)?;
    let (first, last) = (&word[..index], &word[index + dash.len()..]);
    (number(first).is_ok() && number(last).is_ok()).then(|| format!("{first}..{last}"))
}

/// The numbers and ranges in one item of a list.
fn words(item: &Setting, comma: CommaRole) -> Result<Vec<String>> {
    // Word processors turn dots into an ellipsis, and Rust programmers type `..=`.
    let text = item.text()?.replace('…', "..").replace("..=", "..");
    let text = text.split("..").map(str::trim).collect::<Vec<_>>().join("..");
    let mut words: Vec<String> = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ";[]{}".contains(c)) {
        let word = word.trim_matches(',');
        if !words.is_empty() && word.split(['.', ',']).next().is_some_and(commas::is_padded_group) {
            return Err(item.error(format!(
                "{:?} seems to have a space inside a number; write 1000, not 1 000",
                excerpt(&text)
            )));
        }
        match commas::classify(word, comma) {
            CommaReading::SingleNumber(joined) => {
                words.push(joined);
                continue;
            }
            CommaReading::Ambiguous(cause) => return Err(item.error(cause)),
            CommaReading::LikelyList(warning) => item.warn(warning),
            CommaReading::List => {}
        }
        words.extend(word.split(',').filter(|word| !word.is_empty()).map(String::from));
    }
    Ok(words)
}
