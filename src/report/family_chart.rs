//! The chart of a family of experiments: one result against the first key that varies.

use std::collections::HashSet;

use super::built_in::{BuiltIn, expression, expressions, in_order, select, table};
use super::family::Family;
use crate::figure::{Extras, Figure, Log, MOST_LINES, MOST_PANELS, Mark};
use crate::store::Varied;
use crate::store::format::meaning_of_key;
use crate::table::{label_of, quoted};
use crate::text::words::{grouped, listed, uncapitalised};

/// Up to this many panels, each has one beneath it for the share solved.
const MOST_PAIRED_PANELS: usize = 4;

/// What the members of one kind of experiment are compared by.
pub struct Measure {
    /// Such as "Search cost".
    pub title: &'static str,
    /// A column of the summary, and what an axis calls it.
    pub y: [&'static str; 2],
    pub is_log: bool,
    /// What the axis covers at least.
    pub reach: Option<[f64; 2]>,
    /// The column that tells a member's rows apart, and the key that sets it.
    pub series: [&'static str; 2],
    /// The rows of the summary to draw.
    pub condition: &'static str,
    /// For each member, the series of each of those rows, and its result.
    pub rows: Vec<Vec<(String, Option<f64>)>>,
    /// For searches that failed on some starts: the least percentage that one solved.
    pub least_solved: Option<f64>,
    /// What all the members have in common, in a few phrases.
    pub shared: Vec<String>,
    pub notes: Vec<String>,
}

/// The phrases that every member has.
pub fn shared<const N: usize>(mut members: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let mut phrases = Vec::from_iter(members.next().into_iter().flatten());
    members.for_each(|own| phrases.retain(|phrase| own.contains(phrase)));
    phrases
}

/// A key of the family, with its value in each member.
struct Key<'a> {
    name: &'a str,
    /// As SQL names it.
    column: String,
    values: Vec<&'a str>,
}

impl Key<'_> {
    fn label(&self) -> String {
        uncapitalised(label_of(self.name, Some(&meaning_of_key(self.name))))
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        self.values
            .iter()
            .map(|text| text.replace('_', "").parse().ok().filter(|it: &f64| it.is_finite()))
            .collect()
    }
}

impl Family<'_> {
    fn varied_keys(&self) -> Vec<Key<'_>> {
        let first = &self.members[0];
        let summary = first.table("summary").unwrap_or_default();
        let keys = first.record.varied.iter().enumerate().map(|(place, Varied { key, .. })| Key {
            name: key,
            column: quoted(&summary.unused_name(key)),
            values: self
                .members
                .iter()
                .filter_map(|it| Some(&*it.record.varied.get(place)?.value))
                .collect(),
        });
        keys.collect()
    }

    pub(super) fn chart_of(&self, measure: Measure) -> BuiltIn {
        let Measure { y: [y, y_label], series: [series, series_key], mut notes, .. } = measure;
        let (mut keys, constants): (Vec<_>, Vec<_>) = self
            .varied_keys()
            .into_iter()
            .partition(|key| key.values.iter().any(|it| *it != key.values[0]));
        let constants = constants.iter().map(|key| format!("{}: {}", key.name, key.values[0]));
        let shared = Vec::from_iter(measure.shared.into_iter().chain(constants)).join("; ");
        let first = (!keys.is_empty()).then(|| keys.remove(0));
        // With one row each, that key and the series say the same thing.
        let is_series =
            |key: &Key| key.name == series_key && measure.rows.iter().all(|rows| rows.len() <= 1);
        keys.retain(|key| !is_series(key));
        let along = first.as_ref().filter(|key| !is_series(key));
        let all_series =
            HashSet::<_>::from_iter(measure.rows.iter().flatten().map(|(name, _)| name));
        let series_count = if along.is_some() { all_series.len() } else { 1 };
        let setting = |member: usize| Vec::from_iter(keys.iter().map(|key| key.values.get(member)));
        let settings = HashSet::<_>::from_iter((0..self.members.len()).map(setting)).len();

        let own = Vec::from_iter(along.map(|_| series.to_owned()));
        let others = Vec::from_iter(keys.iter().map(|key| key.column.clone()));
        let is_summed_up =
            settings > MOST_PANELS || settings > MOST_LINES && series_count > MOST_LINES;
        let (lines, panel, panels) = match series_count {
            _ if series_count * settings <= MOST_LINES => ([own, others].concat(), vec![], 1),
            _ if is_summed_up => (vec![], own, series_count),
            ..=MOST_LINES => (own, others, settings),
            _ => (others, own, series_count),
        };
        let of = |function: &str, value: &str| {
            if is_summed_up { format!("{function}({value})") } else { value.to_owned() }
        };
        if is_summed_up {
            notes.push(format!(
                "Over the {} choices of {}, a line gives the median, and its band the lowest and highest.",
                grouped(settings),
                listed(keys.iter().map(|key| key.name))
            ));
        }
        let has_room_beneath = panels <= MOST_PAIRED_PANELS && first.is_some();
        notes.extend(measure.least_solved.filter(|_| !has_room_beneath).map(|solved| {
            // Rounded down, so that it never reads as 100.
            format!(
                "The share of starts solved falls as low as {:.1}%. comparison.csv has each.",
                (solved * 10.0).floor() / 10.0
            )
        }));
        let numbers = along.and_then(Key::numbers);
        let x = match (along, &numbers) {
            (Some(key), Some(_)) => format!(
                "cast(replace({}, '_', '') as numeric) as '{}'",
                key.column,
                label_of(key.name, Some(&meaning_of_key(key.name)))
            ),
            (Some(key), None) => key.column.clone(),
            (None, _) => series.to_owned(),
        };
        // One line over names would suggest a trend between them, but bars must stand on zero.
        let has_names =
            numbers.is_none() && (along.is_some() || series == "strategy" || first.is_none());
        let is_bars = has_names
            && series_count * settings == 1
            && (measure.reach.is_some() || measure.is_log);
        let is_log_x = numbers.is_some_and(is_crowded_at_the_left);
        let solved = of("min", "100 * solved / (solved + cutoff + limit)");
        let figure = Figure {
            mark: Some(if is_bars { Mark::Bars } else { Mark::Line }),
            x: expression(x),
            y: expression(format!("{} as '{y_label}'", of("median", y))),
            band: expressions([of("min", y), of("max", y)]).filter(|_| is_summed_up),
            series: expressions(lines),
            panel: expressions(panel),
            log: Log::of(is_log_x, measure.is_log),
            extras: Extras {
                rows: select(format!(
                    "select * from {} where {}",
                    table(self.name, "summary"),
                    measure.condition
                )),
                title: measure.title.to_owned()
                    + &first
                        .as_ref()
                        .map_or(String::new(), |key| format!(" against {}", key.label())),
                subtitle: if shared.is_empty() {
                    self.name.to_owned()
                } else {
                    format!("{}: {shared}", self.name)
                },
                notes,
                labels: in_order(along.and_then(|key| by_size(&key.values)).unwrap_or_default()),
                y_reach: measure.reach,
                hollow: measure.least_solved.and(expression(format!("{solved} < 100"))).map(
                    |condition| {
                        (condition, "A hollow point leaves out starts that its strategy failed on.")
                    },
                ),
                beneath: measure
                    .least_solved
                    .filter(|_| has_room_beneath)
                    .and(expression(format!("{solved} as 'Solvable starts solved (%)'"))),
                ..Extras::default()
            },
            ..Figure::default()
        };
        let mut caption = format!(
            "Each {} is one result of the family.",
            if is_bars && !measure.is_log { "bar" } else { "point" }
        );
        if figure.extras.beneath.is_some() {
            caption += " Beneath is the share of the starts that was solved, not counting those known to have no solution.";
        }
        let results = measure.rows.iter().flatten().filter(|(_, result)| result.is_some()).count();
        BuiltIn::new("comparison", caption, results > 1, figure)
    }
}

/// Boards by their cells and ranges by their ends, so that a value added last makes no false peak.
fn by_size<'a>(values: &[&'a str]) -> Option<Vec<&'a str>> {
    let pair = |text: &str, gap: &str| {
        let (first, second) = text.split_once(gap)?;
        Some((first.parse::<i64>().ok()?, second.parse::<i64>().ok()?))
    };
    let size = |text| {
        pair(text, "..")
            .or_else(|| pair(text, "x").map(|(rows, columns)| (0, rows.saturating_mul(columns))))
    };
    let mut sized =
        values.iter().map(|&text| Some((size(text)?, text))).collect::<Option<Vec<_>>>()?;
    sized.sort_by_key(|&(size, _)| size);
    Some(sized.into_iter().map(|(_, text)| text).collect())
}

fn is_crowded_at_the_left(mut numbers: Vec<f64>) -> bool {
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    matches!(numbers[..], [lowest, _, .., highest] if lowest >= 1.0 && numbers[(numbers.len() - 1) / 2] <= highest / 10.0)
}
