//! Axes whose range is always finite and never empty, with ticks that read well.

use super::canvas::{Canvas, LINE_HEIGHT};
use super::numbers::{
    decimal_places, format_decimal, format_scientific, format_tick, format_value,
    format_with_suffix, round_step,
};
use crate::figure::chart::{NumericScale, Spacing};

/// The largest fraction of an axis that a strip for infinity takes.
const MAX_STRIP: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Bottom,
    Left,
}

/// The space available to an axis.
#[derive(Clone, Copy)]
pub struct AxisSpace {
    pub side: Side,
    pub length: f64,
    /// The maximum extent of its tick labels, perpendicular to the axis.
    pub depth: f64,
    pub text_size: f64,
}

/// A value, and its lines of text.
type Tick = (f64, Vec<String>);

/// An axis whose ticks are chosen to fit its space.
#[derive(Clone)]
pub struct FittedAxis {
    /// The ends, after any logarithm.
    pub(super) ends: [f64; 2],
    pub(super) spacing: Spacing,
    /// The fractions of its length, before and after the scale, that stand for −∞ and ∞.
    pub(super) strips: [f64; 2],
    pub ticks: Vec<Tick>,
    pub text_size: f64,
    /// Whether the tick labels are vertical.
    pub is_rotated: bool,
}

impl FittedAxis {
    /// With as many ticks as leave room between their texts.
    pub fn numeric(canvas: &Canvas, numbers: NumericScale, space: AxisSpace) -> Self {
        let pitch = space.text_size * if space.side == Side::Bottom { 2.2 } else { 2.0 };
        let strip = (space.text_size * 1.9 / space.length).min(MAX_STRIP);
        let strips = numbers.has_infinity.map(|has| if has { strip } else { 0.0 });
        let mut max_ticks = (space.length * (1.0 - strips[0] - strips[1]) / pitch).clamp(1.5, 15.0);
        loop {
            let (ends, ticks) = match numbers.spacing {
                Spacing::Linear => linear(numbers, max_ticks),
                Spacing::Log | Spacing::LogFromZero => {
                    logarithmic(numbers, max_ticks, canvas.page.is_slide())
                }
            };
            let ticks = ticks.into_iter().map(|(tick, text)| (tick, vec![text])).collect();
            let mut fitted = Self {
                ends,
                spacing: numbers.spacing,
                strips,
                ticks,
                text_size: space.text_size,
                is_rotated: false,
            };
            if fitted
                .ticks
                .windows(2)
                .all(|pair| fitted.are_apart([&pair[0], &pair[1]], canvas, space))
            {
                return fitted.with_infinite_ticks(canvas, space);
            }
            if max_ticks < 1.0 {
                fitted.ticks.truncate(1);
                return fitted.with_infinite_ticks(canvas, space);
            }
            max_ticks *= 0.8;
        }
    }

    /// Adds ticks for −∞ and ∞, and removes any tick too close to them.
    fn with_infinite_ticks(mut self, canvas: &Canvas, space: AxisSpace) -> Self {
        for (end, strip) in [-f64::INFINITY, f64::INFINITY].into_iter().zip(self.strips) {
            if strip > 0.0 {
                let infinite_tick = (end, vec![format_value(end, 0)]);
                let is_clear = |tick: &&Tick| self.are_apart([tick, &infinite_tick], canvas, space);
                self.ticks = self.ticks.iter().filter(is_clear).cloned().collect();
                self.ticks.insert(if end < 0.0 { 0 } else { self.ticks.len() }, infinite_tick);
            }
        }
        self
    }

    fn are_apart(&self, [a, b]: [&Tick; 2], canvas: &Canvas, space: AxisSpace) -> bool {
        let extent = |lines: &[String]| match space.side {
            Side::Bottom => canvas.fonts.max_width(lines, space.text_size) + space.text_size * 0.9,
            Side::Left => space.text_size * LINE_HEIGHT,
        };
        (self.fraction(b.0) - self.fraction(a.0)).abs() * space.length
            >= extent(&a.1).midpoint(extent(&b.1))
    }

    /// Where its scale of finite numbers starts and ends, from 0 to 1.
    pub fn finite_part(&self) -> [f64; 2] {
        [self.strips[0], 1.0 - self.strips[1]]
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let [start, end] = if value.is_finite() { self.finite_part() } else { [0.0, 1.0] };
        self.unclamped_fraction(value).clamp(start, end)
    }

    /// As [`Self::fraction`], but also beyond its ends.
    pub fn unclamped_fraction(&self, value: f64) -> f64 {
        let [start, end] = self.finite_part();
        let position = match self.spacing {
            _ if value == f64::INFINITY => return end.midpoint(1.0),
            _ if value == -f64::INFINITY => return start / 2.0,
            Spacing::Linear => value,
            Spacing::LogFromZero if value < 1.0 => (1.0 - value.max(0.0)) * self.ends[0],
            Spacing::Log | Spacing::LogFromZero => libm::log10(value.max(f64::MIN_POSITIVE)),
        };
        let fraction = ((position - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(-1e9, 1e9);
        start + fraction * (end - start)
    }

    /// The distance from the axis to its tick labels. At the corner, those of the other axis
    /// overhang by half a line.
    pub fn gap(&self) -> f64 {
        (self.text_size * 0.52).max(13.0)
    }

    /// The extent of its tick labels, perpendicular to the axis.
    pub fn depth(&self, canvas: &Canvas, side: Side) -> f64 {
        let depth = |(_, lines): &(f64, Vec<String>)| match side {
            Side::Bottom if !self.is_rotated => lines.len() as f64 * self.text_size * LINE_HEIGHT,
            _ => canvas.fonts.max_width(lines, self.text_size),
        };
        self.ticks.iter().map(depth).fold(0.0, f64::max)
    }
}

type Ticks = ([f64; 2], Vec<(f64, String)>);

fn padded([low, high]: [f64; 2], is_exact: [bool; 2], min_margin: f64) -> [f64; 2] {
    let margin = ((high - low) * 0.035).max(min_margin);
    let is_point = high - low <= high.abs().max(low.abs()) * 1e-12 + 1e-280;
    let [below, above] = is_exact.map(|is_exact| if is_exact { 0.0 } else { margin });
    if !is_point {
        [low - below, high + above]
    } else if low == 0.0 && is_exact[0] {
        [0.0, 1.0]
    } else {
        [-1.0, 1.0].map(|side| {
            low + side * (low.abs() * 0.1).max(if low.abs() < 1e-270 { 1.0 } else { min_margin })
        })
    }
}

fn linear(numbers: NumericScale, max_ticks: f64) -> Ticks {
    let ends = padded(numbers.span, numbers.is_exact, if numbers.is_integer { 0.25 } else { 0.0 });
    let min_step = if numbers.is_integer && ends[1] - ends[0] >= 1.0 { 1.0 } else { 0.0 };
    (ends, linear_ticks(ends, max_ticks, min_step))
}

fn linear_ticks([low, high]: [f64; 2], max_ticks: f64, min_step: f64) -> Vec<(f64, String)> {
    let count = |step: f64| (high / step + 1e-6).floor() - (low / step - 1e-6).ceil() + 1.0;
    let mut step = round_step((high - low) / max_ticks).max(min_step);
    // One tick alone would give no scale.
    while max_ticks >= 1.5 && count(step) < 2.0 && step > min_step {
        step = round_step(step / 2.6).max(min_step);
    }
    let first = (low / step - 1e-6).ceil();
    let ticks = (0..count(step).clamp(0.0, 40.0) as u8)
        .map(|number| (first + f64::from(number)) * step + 0.0);
    ticks.map(|tick| (tick, format_tick(tick, step, low.abs().max(high.abs())))).collect()
}

fn logarithmic(numbers: NumericScale, max_ticks: f64, is_slide: bool) -> Ticks {
    let has_zero = numbers.spacing == Spacing::LogFromZero;
    let span = numbers.span.map(|end| libm::log10(if has_zero { end.max(1.0) } else { end }));
    let [mut low, mut high] =
        padded(if has_zero { [0.0, span[1].max(1.0)] } else { span }, numbers.is_exact, 0.0);
    if has_zero {
        low = -high * (0.9 / max_ticks).min(0.4);
    }
    let first = if has_zero { 0.0 } else { low };
    let step = ((high - first) / max_ticks).ceil().max(1.0);
    // A little more room is well spent on a tick above the data.
    let next = (high / step).ceil() * step;
    if !numbers.is_exact[1] && next - high < 0.06 * (high - first) {
        high = next;
    }
    let multiples: &[f64] = if (high - first) * 3.5 <= max_ticks || high - first < 2.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let powers = (0..700)
        .map(|number| ((first / step).floor() + f64::from(number)) * step)
        .take_while(|&power| power <= high + 1e-9);
    let ticks =
        powers.flat_map(|power| multiples.iter().map(move |times| times * libm::pow(10.0, power)));
    let ticks: Vec<_> =
        ticks.filter(|&tick| (first - 1e-9..=high + 1e-9).contains(&libm::log10(tick))).collect();
    if ticks.len() < 3 && high - first < 1.0 {
        return (
            [low, high],
            linear_ticks([low, high].map(|end| libm::pow(10.0, end)), max_ticks, 0.0),
        );
    }
    // A paper's reader expects powers of ten, and a slide's takes in "10M" more quickly.
    let is_plain = |tick: &f64| {
        if is_slide { (1e-3..1e15).contains(tick) } else { (1e-3..=1e4).contains(tick) }
    };
    let are_plain = ticks.iter().all(is_plain);
    let text = |tick: f64| {
        if !(are_plain || is_slide && is_plain(&tick)) {
            format_scientific(tick, tick)
        } else if is_slide && tick >= 1e3 {
            format_with_suffix(tick, tick, tick)
        } else {
            format_decimal(tick, decimal_places(tick))
        }
    };
    let zero = has_zero.then(|| (0.0, "0".to_owned()));
    (
        [low, high],
        zero.into_iter().chain(ticks.into_iter().map(|tick| (tick, text(tick)))).collect(),
    )
}
