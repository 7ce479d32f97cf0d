//! A family's results, sorted by where each goes in its chart.

use std::collections::HashMap;

use crate::chart::{Axis, Pen, Scale};

pub struct Member {
    /// One for each key, as typed but without quotes.
    pub values: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

pub struct Outcome {
    /// Such as "bfs" or "3 dice".
    pub series: String,
    /// Given if the series looks the same in every chart.
    pub pen: Option<Pen>,
    pub value: Option<f64>,
    /// For a mean that leaves out failures: the share of the attempts that it covers.
    pub solved_percent: Option<f64>,
}

pub struct Series {
    pub name: String,
    pub pen: Option<Pen>,
}

pub struct Figure {
    pub x: f64,
    /// Its place in [`Table::series`].
    pub series: usize,
    /// Its place in [`Table::settings`].
    pub setting: usize,
    pub value: Option<f64>,
    pub solved_percent: Option<f64>,
}

impl Figure {
    /// The share solved, if it is not all.
    pub fn shortfall(&self) -> Option<f64> {
        // Rounded down, so that it never reads as 100.
        self.solved_percent
            .filter(|&solved| solved < 100.0)
            .map(|solved| (solved * 10.0).floor() / 10.0)
    }

    pub fn is_partial(&self) -> bool {
        self.value.is_some() && self.shortfall().is_some()
    }
}

pub struct Table {
    /// The first key that has several values, which goes along the bottom.
    pub key: Option<String>,
    pub axis: Axis,
    pub is_numeric: bool,
    /// The rest of the keys that have several values.
    pub other_keys: Vec<String>,
    /// `key: value` for each key that has only one.
    pub constants: Vec<String>,
    pub series: Vec<Series>,
    /// Each choice of the other keys, in words.
    pub settings: Vec<String>,
    /// From left to right.
    pub figures: Vec<Figure>,
}

/// Texts in the order in which they first came.
#[derive(Default)]
struct Register {
    texts: Vec<String>,
    places: HashMap<String, usize>,
}

impl Register {
    fn place(&mut self, text: &str) -> usize {
        *self.places.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }
}

impl Table {
    pub fn new(keys: &[String], members: &[Member], series_key: &str) -> Self {
        let pair = |member: &Member, key: usize| format!("{}: {}", keys[key], member.values[key]);
        let varies = |&key: &usize| {
            members.iter().any(|member| member.values[key] != members[0].values[key])
        };
        let (varied, constant): (Vec<_>, Vec<_>) = (0..keys.len()).partition(varies);
        // With one outcome each, that key and the series say the same thing.
        let is_single = members.iter().all(|member| member.outcomes.len() <= 1);
        let names_series = |key: usize| is_single && keys[key] == series_key;
        let first = varied.first().copied();
        let others =
            Vec::from_iter(varied.iter().copied().skip(1).filter(|&key| !names_series(key)));
        let mut positions = Register::default();
        let values = members.iter().filter_map(|member| Some(&member.values[first?]));
        if let Some(mut sized) =
            values.map(|value| Some((size(value)?, value))).collect::<Option<Vec<_>>>()
        {
            sized.sort_by_key(|&(size, _)| size);
            for (_, value) in sized {
                positions.place(value);
            }
        }
        let places = members
            .iter()
            .map(|member| positions.place(first.map_or("", |key| &member.values[key])));
        let places = Vec::from_iter(places);
        let numbers: Option<Vec<f64>> = positions.texts.iter().map(|text| number(text)).collect();
        let mut names = Register::default();
        let mut series = Vec::new();
        let mut settings = Register::default();
        let mut figures = Vec::new();
        for (member, place) in members.iter().zip(places) {
            let setting = Vec::from_iter(others.iter().map(|&key| pair(member, key))).join(", ");
            for outcome in &member.outcomes {
                let own = match first {
                    Some(key) if names_series(key) => Series { name: String::new(), pen: None },
                    _ => Series { name: outcome.series.clone(), pen: outcome.pen },
                };
                let number = names.place(&own.name);
                series.extend((number == series.len()).then_some(own));
                figures.push(Figure {
                    x: numbers.as_ref().map_or(place as f64, |numbers| numbers[place]),
                    series: number,
                    setting: settings.place(&setting),
                    value: outcome.value,
                    solved_percent: outcome.solved_percent,
                });
            }
        }
        figures.sort_by(|a, b| a.x.total_cmp(&b.x));
        let label = first.map_or("", |key| &keys[key]);
        Self {
            key: first.map(|key| keys[key].clone()),
            is_numeric: numbers.is_some(),
            axis: Axis::new(label, numbers.map_or(Scale::Names(positions.texts), scale)),
            other_keys: others.iter().map(|&key| keys[key].clone()).collect(),
            constants: constant
                .iter()
                .filter_map(|&key| Some(pair(members.first()?, key)))
                .collect(),
            series,
            settings: settings.texts,
            figures,
        }
    }
}

/// Orders boards by their cells and ranges by their ends, so that a value added last makes no false
/// peak.
fn size(text: &str) -> Option<(i64, i64)> {
    let pair = |gap: &str| {
        let (first, second) = text.split_once(gap)?;
        Some((first.parse::<i64>().ok()?, second.parse::<i64>().ok()?))
    };
    pair("..").or_else(|| pair("x").map(|(rows, columns)| (0, rows.saturating_mul(columns))))
}

fn number(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Logarithmic if most of the numbers would otherwise crowd at the left.
fn scale(mut numbers: Vec<f64>) -> Scale {
    numbers.sort_by(f64::total_cmp);
    match numbers[..] {
        [lowest, _, .., highest]
            if lowest >= 1.0 && numbers[(numbers.len() - 1) / 2] <= highest / 10.0 =>
        {
            Scale::Log
        }
        _ if numbers.iter().all(|number| number.fract() == 0.0) => Scale::Whole,
        _ => Scale::FromZero,
    }
}
