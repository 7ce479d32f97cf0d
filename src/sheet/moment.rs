//! Dates and times as forms and spreadsheets write them, read well enough to put them in order.

/// How the months begin in English, German, French and Spanish.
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

/// How to read `3/10/2026`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// In millionths: a count of attempts, or a spreadsheet's count of days.
    Number(u64),
    /// Year, month and day, which are 0 for a time alone; then the second of the day.
    Clock([u32; 4]),
}

/// Reads `2`, `2026-10-03 18:20:00 UTC`, `3/10/26 6:20 PM`, `03.10.2026` or `Saturday, 3 October
/// 2026, 6:20 PM`. A time zone is ignored.
pub fn read(cell: &str, order: DateOrder) -> Option<Moment> {
    if let Ok(number @ 0.0..1e12) = cell.replacen(',', ".", 1).parse::<f64>() {
        return Some(Moment::Number((number * 1e6) as u64));
    }
    let lower = cell.to_lowercase();
    let hour_start = lower.find(':').map_or(lower.len(), |colon| {
        lower[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()
    });
    let (date, time) = lower.split_at(hour_start);
    // The last one, since "mardi" and "martes" are no month.
    let month_named = |word: &str| {
        (1..).zip(MONTHS).find(|(_, starts)| starts.split(' ').any(|it| word.starts_with(it)))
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
    let after = time[clock.len()..].replace(['.', ' ', '\u{A0}', '\u{202F}'], "");
    let is_said = |english: &str, others: [&str; 3]| {
        after.starts_with(english) || others.iter().any(|it| lower.contains(it))
    };
    let hour =
        match (is_said("am", ["上午", "午前", "오전"]), is_said("pm", ["下午", "午後", "오후"]))
        {
            (true, _) => hour % 12,
            (_, true) => hour % 12 + 12,
            _ => hour,
        };
    let year = if (1..100).contains(&year) { 2000 + year } else { year };
    let is_real = month <= 12 && day <= 31 && hour <= 24 && minute < 60 && second <= 60;
    is_real.then(|| Moment::Clock([year, month, day, (hour * 60 + minute) * 60 + second]))
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    runs.map(|digits| digits.parse().ok()).collect()
}
