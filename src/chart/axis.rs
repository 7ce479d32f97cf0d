//! Axes whose range is always finite and never empty, with ticks that read well. plotters' own
//! axes hang or misdraw on empty, zero and single-valued data.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::canvas::{TICK_SIZE, shortened, text_width};

#[derive(Debug, Clone)]
pub enum Scale {
    /// Whole numbers, just as far as the data goes.
    Whole,
    FromZero,
    /// From 0 to 100 at least.
    Percent,
    /// Logarithmic from 1 upward, with a step below it for 0 if the data needs one.
    Log,
    /// A name for each of the positions 0, 1, 2, …; on an upright axis, from the top down.
    Names(Vec<String>),
}

pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

impl Axis {
    pub fn new(label: &str, scale: Scale) -> Self {
        Self {
            label: if matches!(scale, Scale::Log) {
                format!("{label} (log scale)")
            } else {
                label.to_owned()
            },
            scale,
        }
    }

    pub fn names(label: &str, names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::new(label, Scale::Names(names.into_iter().map(|name| name.to_string()).collect()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Bottom,
    Left,
}

/// An axis fitted to its data.
#[derive(Clone)]
pub struct Fitted {
    /// The ends, after any logarithm.
    ends: [f64; 2],
    /// For a log scale, how many decades' worth of room lie between 0 and 1.
    zero_gap: Option<f64>,
    pub ticks: Vec<(f64, String)>,
}

impl Fitted {
    /// `pixels` is roughly the axis's length.
    pub fn new(
        scale: &Scale,
        values: impl Iterator<Item = f64> + Clone,
        side: Side,
        pixels: f64,
    ) -> Self {
        let lowest = values.clone().reduce(f64::min).unwrap_or(0.0);
        let highest = values.reduce(f64::max).unwrap_or(1.0);
        let most_ticks = if side == Side::Bottom { 15.0 } else { 8.0 };
        let linear = |ends: [f64; 2], step: f64| {
            let first = (ends[0] / step).ceil();
            let ticks = (0..40)
                .map(|number| (first + f64::from(number)) * step)
                .take_while(|&tick| tick <= ends[1] + step / 1e6);
            Self {
                ends,
                zero_gap: None,
                ticks: ticks.map(|tick| (tick, short_number(tick))).collect(),
            }
        };
        match scale {
            Scale::Whole => {
                let margin = ((highest - lowest) * 0.02).max(0.4).max(highest.abs() * 1e-9);
                linear(
                    [lowest - margin, highest + margin],
                    round_step((highest - lowest + margin) / most_ticks).max(1.0),
                )
            }
            Scale::FromZero => {
                let step = round_step(highest.max(1.0) / most_ticks).max(1.0);
                linear([lowest.min(0.0), (highest.max(1.0) * 1.02 / step).ceil() * step], step)
            }
            Scale::Percent => linear(
                [lowest.min(0.0), highest.max(100.0)],
                if side == Side::Bottom { 10.0 } else { 20.0 },
            ),
            Scale::Log => Self::logarithmic(lowest, highest, most_ticks),
            Scale::Names(names) => Self::named(names, side, pixels),
        }
    }

    fn logarithmic(lowest: f64, highest: f64, most_ticks: f64) -> Self {
        let first = libm::log10(lowest.max(1.0)).floor();
        let decades = (libm::log10(highest.max(1.0)).ceil() - first).max(1.0);
        let step = (decades / most_ticks).ceil();
        let last = first + (decades / step).ceil() * step;
        let powers =
            (0..).map(|number| first + f64::from(number) * step).take_while(|&power| power <= last);
        let values = (lowest < 1.0)
            .then_some(0.0)
            .into_iter()
            .chain(powers.map(|power| libm::pow(10.0, power)));
        let zero_gap = step * 0.6;
        let ends = [if lowest < 1.0 { -zero_gap } else { first }, last];
        Self {
            ends,
            zero_gap: Some(zero_gap),
            ticks: values.map(|value| (value, short_number(value))).collect(),
        }
    }

    fn named(names: &[String], side: Side, pixels: f64) -> Self {
        let count = names.len().max(1) as f64;
        let names: Vec<String> =
            names.iter().map(|name| shortened(name, TICK_SIZE, 520.0)).collect();
        let widest = || names.iter().map(|name| text_width(name, TICK_SIZE)).fold(0.0, f64::max);
        let room = if side == Side::Bottom { widest() + TICK_SIZE } else { TICK_SIZE * 1.3 };
        let step = round_step((count * room / pixels).max(1.0)) as usize;
        // Where the names are a run of numbers, label the round ones.
        let is_round =
            |name: &String| name.parse::<i64>().is_ok_and(|number| number % step as i64 == 0);
        let first = names.iter().take(step).position(is_round).unwrap_or(0);
        let ticks = names
            .into_iter()
            .enumerate()
            .skip(first)
            .step_by(step)
            .map(|(place, name)| (place as f64, name))
            .collect();
        Self {
            ends: if side == Side::Bottom { [-0.5, count - 0.5] } else { [count - 0.5, -0.5] },
            zero_gap: None,
            ticks,
        }
    }

    fn position(&self, value: f64) -> f64 {
        match self.zero_gap {
            Some(gap) if value < 1.0 => (value.max(0.0) - 1.0) * gap,
            Some(_) => libm::log10(value),
            None => value,
        }
    }
}

impl Ranged for Fitted {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = ((self.position(*value) - self.ends[0]) / (self.ends[1] - self.ends[0]))
            .clamp(0.0, 1.0);
        from + (f64::from(to - from) * share).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.iter().map(|&(value, _)| value).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        let value = |end: f64| match self.zero_gap {
            Some(_) if end < 0.0 => 0.0,
            Some(_) => libm::pow(10.0, end),
            None => end,
        };
        value(self.ends[0])..value(self.ends[1])
    }
}

impl ValueFormatter<f64> for Fitted {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|(tick, _)| tick == value)
            .map(|(_, label)| label.clone())
            .unwrap_or_default()
    }
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(rough).floor());
    [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}

/// `250`, `10k`, `1.5M`, `10¹⁵`.
pub fn short_number(value: f64) -> String {
    let plain = |value: f64| {
        format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').replace('-', "−")
    };
    match value.abs() {
        0.0 => "0".into(),
        ..1e3 => plain(value),
        ..1e6 => plain(value / 1e3) + "k",
        ..1e9 => plain(value / 1e6) + "M",
        ..1e12 => plain(value / 1e9) + "B",
        ..1e15 => plain(value / 1e12) + "T",
        size => {
            let power = (libm::log10(size) + 1e-9).floor();
            let raised: String = power
                .to_string()
                .bytes()
                .filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit.wrapping_sub(b'0'))))
                .collect();
            match plain(value / libm::pow(10.0, power)).as_str() {
                "1" => format!("10{raised}"),
                times => format!("{times}×10{raised}"),
            }
        }
    }
}
