//! Formatting of numbers, lists and durations for messages.

use std::fmt::Display;

use super::lines::single_line;
use super::parse::excerpt;

/// `1234567.5` as `1,234,567.5`.
pub fn with_thousands_separators(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// `1 set`, `1,296 sets`, `2 dice`.
pub fn pluralize(number: impl Display, noun: &str) -> String {
    match (with_thousands_separators(number), noun) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (number, "die") => format!("{number} dice"),
        (number, "person") => format!("{number} people"),
        (number, _) => format!("{number} {noun}s"),
    }
}

pub fn capitalize(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Lowercases the first letter, unless the first word is an acronym.
pub fn uncapitalize(text: &str) -> String {
    let mut letters = text.chars();
    if text.chars().nth(1).is_some_and(|second| !second.is_lowercase()) {
        return text.to_owned();
    }
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// `a`, `a and b`, `a, b and c`.
pub fn join_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Joins the first 20 items, and counts the rest.
pub fn summarize_names(items: &[String]) -> String {
    join_first(items, 20)
}

/// Like [`summarize_names`], but lists every item.
pub fn join_names(items: &[String]) -> String {
    join_first(items, items.len())
}

fn join_first(items: &[String], count: usize) -> String {
    let more = (items.len() > count)
        .then(|| format!("{} more", with_thousands_separators(items.len() - count)));
    // Names may have commas of their own.
    let separator = if items.iter().any(|item| item.contains(',')) { "; " } else { ", " };
    let names = items.iter().take(count).map(|item| single_line(&excerpt(item)));
    names.chain(more).collect::<Vec<_>>().join(separator)
}

/// Ascending numbers with consecutive runs as ranges: `1..10, 25, 50`.
pub fn format_ranges(numbers: &[i64]) -> String {
    let format_run = |run: &[i64]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
    };
    numbers
        .chunk_by(|a, b| a.checked_add(1) == Some(*b))
        .map(format_run)
        .collect::<Vec<_>>()
        .join(", ")
}

/// A duration, rounded to a unit that suits its length.
pub fn format_duration(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{seconds:.2} s"),
        ..10.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7_200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.0} hours", seconds / 3_600.0),
        _ => format!("{} days", with_thousands_separators((seconds / 86_400.0).round())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!(
            [
                with_thousands_separators(-123),
                with_thousands_separators(1234),
                with_thousands_separators("-1234567.1234")
            ],
            ["-123", "1,234", "-1,234,567.1234"]
        );
        assert_eq!(
            [pluralize(1, "die"), pluralize(2, "die"), pluralize(1000, "set")],
            ["1 die", "2 dice", "1,000 sets"]
        );
        assert_eq!([join_list([1]), join_list([1, 2, 3])], ["1", "1, 2 and 3"]);
        assert_eq!(
            format_ranges(&[-2, -1, 0, 5, 6, 9, i64::MAX]),
            "-2..0, 5, 6, 9, 9223372036854775807"
        );
    }
}
