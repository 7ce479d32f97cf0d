//! Parses dates and times as forms and spreadsheets write them, well enough to sort them.

use super::{Coercion, detect_coercion, number};

/// Month prefixes in English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "jan jän ene",
    "feb fév",
    "mar mär",
    "apr avr abr",
    "may mai",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep",
    "oct okt",
    "nov",
    "dec dez déc dic",
];

/// Hours ahead of UTC. Any other name counts as UTC, which keeps the order within its zone.
const ZONES: [(&str, i64); 13] = [
    ("pst", -8),
    ("pdt", -7),
    ("mst", -7),
    ("mdt", -6),
    ("cst", -6),
    ("cdt", -5),
    ("est", -5),
    ("edt", -4),
    ("bst", 1),
    ("cet", 1),
    ("cest", 2),
    ("eet", 2),
    ("eest", 3),
];

/// How to read `3/10/2026`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timestamp {
    /// In millionths: a count of attempts, or a spreadsheet's count of days.
    Number(u64),
    /// In seconds: of the day, for a time with no date.
    TimeOfDay(i64),
    /// In seconds since an arbitrary epoch.
    Dated(i64),
}

/// Parses `2`, `2026-10-03 18:20:00 UTC`, `3/10/26 6:20 PM`, `03.10.2026` or `Saturday, 3 October
/// 2026, 6:20 PM`. Applies any UTC offset.
pub fn parse(cell: &str, order: DateOrder) -> Option<Timestamp> {
    if let Some(number @ 0.0..1e12) = number::value(cell) {
        return Some(Timestamp::Number((number * 1e6) as u64));
    }
    let lower = cell.to_lowercase();
    let hour_start = lower.find(':').map_or(lower.len(), |colon| {
        lower[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()
    });
    let (date, time) = lower.split_at(hour_start);
    // Searches from the end, since the weekdays "mardi" and "martes" begin like March.
    let month_named = |word: &str| {
        (1..)
            .zip(MONTHS)
            .find(|(_, prefixes)| prefixes.split(' ').any(|prefix| word.starts_with(prefix)))
    };
    let month = date.rsplit(|c: char| !c.is_alphabetic()).find_map(month_named);
    let is_day_first = order == DateOrder::DayFirst || date.contains('.');
    let [year, month, day] = match (&numbers(date)?[..], month) {
        ([], None) if !time.is_empty() => [0; 3],
        (&[year @ 1000..=9999, day] | &[day, year], Some((month, _))) => [year, month, day],
        (&[year @ 1000..=9999, month, day], None) => [year, month, day],
        (&[day, month, year], None) if is_day_first => [year, month, day],
        (&[month, day, year], None) => [year, month, day],
        _ => return None,
    };
    let clock = time.split(|c: char| !c.is_ascii_digit() && c != ':').next()?;
    let mut parts = numbers(clock)?.into_iter();
    let [hour, minute, second] = [(); 3].map(|()| parts.next().unwrap_or(0));
    let after = time[clock.len()..].replace(['.', ' ', '\u{A0}', '\u{202F}'], "").replace('−', "-");
    let has_marker = |english: &str, others: [&str; 3]| {
        after.starts_with(english) || others.iter().any(|marker| lower.contains(marker))
    };
    let hour = match (
        has_marker("am", ["上午", "午前", "오전"]),
        has_marker("pm", ["下午", "午後", "오후"]),
    ) {
        (true, _) => hour % 12,
        (_, true) => hour % 12 + 12,
        _ => hour,
    };
    let year = if (1..100).contains(&year) { 2000 + year } else { year };
    let is_valid = month <= 12 && day <= 31 && hour <= 24 && minute < 60 && second <= 60;
    let seconds =
        is_valid.then(|| i64::from((hour * 60 + minute) * 60 + second) - utc_offset(&after))?;
    Some(match [year, month, day] {
        [0, 0, 0] => Timestamp::TimeOfDay(seconds),
        date => Timestamp::Dated(86_400 * day_number(date.map(i64::from)) + seconds),
    })
}

/// Whether a cell can only be a submission time, and not a list of numbers or a duration.
pub fn is_unmistakable(cell: &str) -> bool {
    let has_year =
        || numbers(cell).is_some_and(|all| all.iter().any(|number| (2000..2100).contains(number)));
    let has_clock = cell.contains(':');
    match parse(cell, DateOrder::DayFirst).or_else(|| parse(cell, DateOrder::MonthFirst)) {
        Some(Timestamp::Dated(_)) => {
            has_year() || (has_clock && detect_coercion(cell) == Some(Coercion::Date))
        }
        // `12:31` may be minutes and seconds, and no quiz takes six hours.
        Some(Timestamp::TimeOfDay(seconds)) => {
            seconds >= 6 * 3_600 && (cell.matches(':').count() > 1 || cell.ends_with(['m', 'M']))
        }
        // A spreadsheet's count of days, in the years 2009 to 2064, with a time of day.
        Some(Timestamp::Number(millionths)) => {
            (40_000..60_000).contains(&(millionths / 1_000_000)) && millionths % 1_000_000 > 0
        }
        None => false,
    }
}

/// Parses a time's suffix, such as `-0500`, `gmt+5:30` or `edt`, as seconds ahead of UTC.
fn utc_offset(suffix: &str) -> i64 {
    let Some((sign, digits)) = suffix.find(['+', '-']).map(|index| suffix[index..].split_at(1))
    else {
        let zone =
            suffix.trim_start_matches("am").trim_start_matches("pm").trim_matches(['(', ')']);
        return ZONES.iter().find(|(name, _)| *name == zone).map_or(0, |(_, hours)| 3_600 * hours);
    };
    let digits = digits.split(|c: char| !c.is_ascii_digit() && c != ':').next().unwrap_or_default();
    let (hours, minutes) = match numbers(digits).as_deref() {
        Some(&[hours, minutes]) => (hours, minutes),
        Some(&[both]) if digits.len() > 2 => (both / 100, both % 100),
        Some(&[hours]) => (hours, 0),
        _ => (0, 0),
    };
    let seconds = 3_600 * i64::from(hours) + 60 * i64::from(minutes);
    if sign == "-" { -seconds } else { seconds }
}

/// Counts from March, so that a leap day ends its year.
fn day_number([year, month, day]: [i64; 3]) -> i64 {
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    runs.map(|digits| digits.parse().ok()).collect()
}
