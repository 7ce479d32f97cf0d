//! Axes whose range is always finite and never empty, with ticks that read well.

use super::canvas::{shortened, text_width};

/// Names may shrink to this size, so that each can be shown.
const SMALLEST_NAMES: f64 = 16.0;
/// The most room for a name on the left, and for one that stands on end under the plot.
const LONGEST_NAMES: [f64; 2] = [520.0, 210.0];

#[derive(Debug, Clone, PartialEq)]
pub enum Scale {
    /// Whole numbers, just as far as the data goes.
    Whole,
    FromZero,
    /// From zero to the highest value of its own panel, whatever the others hold.
    OwnHeight,
    /// From 0 to 100 at least.
    Percent,
    /// Percentages, just as far as the data goes.
    SomePercent,
    /// Logarithmic from 1 upward, with a step below it for 0 if the data needs one.
    Log,
    /// A name for each of the positions 0, 1, 2, …; on an upright axis, from the top down.
    Names(Vec<String>),
}

#[derive(Clone, PartialEq)]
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

    pub(super) fn has_names(&self) -> bool {
        matches!(self.scale, Scale::Names(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Bottom,
    Left,
}

/// Where an axis is to go.
#[derive(Clone, Copy)]
pub struct Room {
    pub side: Side,
    /// Roughly, in pixels.
    pub length: f64,
    /// The width of the whole panel, of which names on the left may take a part.
    pub panel_width: f64,
    pub text_size: f64,
}

/// An axis fitted to its data.
pub struct Fitted {
    /// The ends, after any logarithm.
    ends: [f64; 2],
    /// For a log scale, how many decades' worth of room lie between 0 and 1.
    zero_gap: Option<f64>,
    pub ticks: Vec<(f64, String)>,
    pub text_size: f64,
    /// Whether the ticks' text stands on end.
    pub is_turned: bool,
}

impl Fitted {
    pub fn new(scale: &Scale, values: impl Iterator<Item = f64> + Clone, room: Room) -> Self {
        let lowest = values.clone().reduce(f64::min).unwrap_or(0.0);
        let highest = values.reduce(f64::max).unwrap_or(1.0);
        let pitch = room.text_size * if room.side == Side::Bottom { 3.4 } else { 2.4 };
        let most_ticks = (room.length / pitch).clamp(2.0, 15.0);
        match scale {
            Scale::Whole => {
                let margin = ((highest - lowest) * 0.02).max(0.4).max(highest.abs() * 1e-9);
                let step = round_step((highest - lowest + margin) / most_ticks).max(1.0);
                Self::linear([lowest - margin, highest + margin], step, room)
            }
            Scale::FromZero | Scale::OwnHeight => {
                let step = round_step(highest.max(1.0) / most_ticks.max(2.5)).max(1.0);
                Self::linear([lowest.min(0.0), highest.max(1.0) * 1.04], step, room)
            }
            Scale::Percent => {
                let step = round_step(100.0 / most_ticks).max(10.0);
                Self::linear([lowest.min(0.0), highest.max(100.0)], step, room).within_percent()
            }
            Scale::SomePercent => {
                let margin = ((highest - lowest) * 0.03).max(0.002);
                let step = round_step((highest - lowest + margin) / most_ticks).max(0.001);
                Self::linear([lowest - margin, highest + margin], step, room).within_percent()
            }
            Scale::Log => Self::logarithmic([lowest, highest], most_ticks, room),
            Scale::Names(names) => Self::named(names, room),
        }
    }

    fn numbered(ends: [f64; 2], ticks: impl Iterator<Item = f64>, room: Room) -> Self {
        let ticks = ticks.map(|tick| (tick, short_number(tick))).collect();
        Self { ends, zero_gap: None, ticks, text_size: room.text_size, is_turned: false }
    }

    fn linear(ends: [f64; 2], step: f64, room: Room) -> Self {
        let first = (ends[0] / step).ceil();
        let ticks = (0..40).map(|number| (first + f64::from(number)) * step);
        Self::numbered(ends, ticks.take_while(|&tick| tick <= ends[1] + step / 1e6), room)
    }

    /// A bar at 0 or 100 overhangs it, but no tick may.
    fn within_percent(mut self) -> Self {
        self.ticks.retain(|(tick, _)| (0.0..100.000_1).contains(tick));
        self
    }

    fn logarithmic([lowest, highest]: [f64; 2], most_ticks: f64, room: Room) -> Self {
        let first = libm::log10(lowest.max(1.0)).floor();
        let last = (libm::log10(highest.max(1.0)) * 1.02).max(first + 1.0);
        let step = ((last - first) / most_ticks).ceil();
        // A little more room is well spent on a tick above the data.
        let next_tick = first + ((last - first) / step).ceil() * step;
        let last = if next_tick - last < 0.4 * step.min(2.0) { next_tick } else { last };
        let multiples: &[f64] =
            if (last - first) * 4.0 <= most_ticks { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (0..).map(|number| libm::pow(10.0, first + f64::from(number) * step));
        let ticks = powers.flat_map(|power| multiples.iter().map(move |times| times * power));
        let ticks = ticks.take_while(|&tick| libm::log10(tick) <= last + 1e-9);
        let zero_gap = (last - first) / most_ticks * 0.7;
        let ends = [if lowest < 1.0 { -zero_gap } else { first }, last];
        let ticks = (lowest < 1.0).then_some(0.0).into_iter().chain(ticks);
        Self { zero_gap: Some(zero_gap), ..Self::numbered(ends, ticks, room) }
    }

    /// Evenly spaced numbers are thinned out, as the rest can be counted off. Other names first
    /// shrink and stand on end.
    fn named(names: &[String], room: Room) -> Self {
        let count = names.len().max(1) as f64;
        let pitch = room.length / count;
        let is_bottom = room.side == Side::Bottom;
        let numbers = names.iter().map_while(|name| name.parse::<i64>().ok());
        let numbers = Vec::from_iter(numbers.map(i128::from));
        let is_even = numbers.len() == names.len()
            && numbers.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]);
        let longest = names.iter().max_by_key(|name| name.len());
        let width = |size| longest.map_or(0.0, |name| text_width(name, size)) + size * 0.6;
        let is_turned = is_bottom && !is_even && width(SMALLEST_NAMES + 2.0) > pitch;
        let needs = |size| if is_bottom && !is_turned { width(size) } else { size * 1.15 };
        let fitting = (room.text_size * pitch / needs(room.text_size)).floor().min(room.text_size);
        let all_fit = fitting >= SMALLEST_NAMES && (!is_even || fitting == room.text_size);
        let text_size = if all_fit { fitting } else { room.text_size };
        let step = if all_fit {
            1
        } else {
            round_step((needs(text_size) * 1.3 / pitch).max(1.0)) as usize
        };
        let is_round = |number: &i128| is_even && number % step as i128 == 0;
        let first = numbers.iter().take(step).position(is_round).unwrap_or(0);
        let most_width = LONGEST_NAMES[usize::from(is_turned)].min(room.panel_width * 0.5);
        let tick = |(place, name): (usize, &String)| {
            (place as f64, shortened(name, text_size, most_width))
        };
        Self {
            ends: if is_bottom { [-0.5, count - 0.5] } else { [count - 0.5, -0.5] },
            zero_gap: None,
            ticks: names.iter().enumerate().skip(first).step_by(step).map(tick).collect(),
            text_size,
            is_turned,
        }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let position = match self.zero_gap {
            Some(gap) if value < 1.0 => (value.max(0.0) - 1.0) * gap,
            Some(_) => libm::log10(value),
            None => value,
        };
        ((position - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0)
    }

    pub fn widest_tick(&self) -> f64 {
        self.ticks.iter().map(|(_, text)| text_width(text, self.text_size)).fold(0.0, f64::max)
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
fn short_number(value: f64) -> String {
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
