//! Fits a categorical axis, on which each value has a position and a name.

use super::axis::{AxisSpace, FittedAxis, Side};
use super::canvas::{Canvas, LINE_HEIGHT, no_room_error};
use super::numbers::round_step;
use crate::error::Result;
use crate::figure::chart::{Scale, Spacing, parse_numbers};
use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

/// The names as numbers, if they are evenly spaced ones.
pub fn evenly_spaced(names: &[String]) -> Option<Vec<f64>> {
    let numbers = parse_numbers(names)?;
    let is_even =
        |triple: &[f64]| ((triple[2] - triple[1]) / (triple[1] - triple[0]) - 1.0).abs() < 1e-6;
    (numbers.len() == names.len() && numbers.len() > 2 && numbers.windows(3).all(is_even))
        .then_some(numbers)
}

impl FittedAxis {
    pub fn new(canvas: &Canvas, scale: &Scale, space: AxisSpace) -> Result<Self> {
        match scale {
            Scale::Categories(names) => Self::categorical(canvas, names, space),
            Scale::Numbers(numbers) => Ok(Self::numeric(canvas, *numbers, space)),
        }
    }

    /// Evenly spaced numbers may be skipped, since a reader can infer them. Other names wrap,
    /// shrink or rotate.
    fn categorical(canvas: &Canvas, names: &[String], space: AxisSpace) -> Result<Self> {
        let even = evenly_spaced(names);
        let mut sizes = canvas.page.text_sizes().filter(|&size| {
            size <= space.text_size && (even.is_none() || size + 2.0 > space.text_size)
        });
        let may_rotate = space.side == Side::Bottom && even.is_none();
        let unrotated = sizes
            .clone()
            .filter(|&size| !may_rotate || size >= canvas.page.small_text_size(17.0))
            .find_map(|size| Self::with_all_names(canvas, names, space, size, false));
        if let Some(fitted) = unrotated.or_else(|| {
            sizes.find_map(|size| Self::with_all_names(canvas, names, space, size, may_rotate))
        }) {
            return Ok(fitted);
        }
        let size = if even.is_some() { space.text_size } else { canvas.page.small_text_size(17.0) };
        let pitch = space.length / names.len() as f64;
        if even.is_none() && !canvas.page.is_tidy {
            let longest = names.iter().max_by_key(|name| name.len()).map_or("", String::as_str);
            return Err(if pitch < size * LINE_HEIGHT {
                no_room_error(
                    format!(
                        "an axis has no room to name {} values",
                        with_thousands_separators(names.len())
                    ),
                    "keep fewer with `where`, or with `sort` and `limit` in a [table]",
                )
            } else {
                no_room_error(
                    format!("an axis has no room for the name {:?}", excerpt(longest)),
                    "shorten it with `labels`",
                )
            });
        }
        let is_horizontal = space.side == Side::Bottom && !may_rotate;
        let ends = [names.first(), names.last()].into_iter().flatten();
        let extent = if is_horizontal {
            canvas.fonts.max_width(&ends.cloned().collect::<Vec<_>>(), size) + size * 1.2
        } else {
            size * 1.25
        };
        let step = round_step((extent / pitch).max(1.0)) as usize;
        let is_round = |numbers: &Vec<f64>| {
            let gap = (numbers[1] - numbers[0]) * step as f64;
            numbers
                .iter()
                .take(step)
                .position(|number| (number / gap - (number / gap).round()).abs() < 1e-6)
        };
        let first = even.as_ref().and_then(is_round).unwrap_or(0);
        let width = if even.is_some() { f64::MAX } else { space.depth };
        let tick = |(index, name): (usize, &String)| {
            (index as f64, canvas.fonts.wrapped_within(name, size, width, 1))
        };
        let ticks = names.iter().enumerate().skip(first).step_by(step).map(tick).collect();
        Ok(Self::from_category_ticks(names.len(), space, ticks, size, may_rotate))
    }

    /// `None` unless every name fits in full.
    pub fn with_all_names(
        canvas: &Canvas,
        names: &[String],
        space: AxisSpace,
        size: f64,
        is_rotated: bool,
    ) -> Option<Self> {
        let pitch = space.length / names.len().max(1) as f64;
        let is_horizontal = space.side == Side::Bottom && !is_rotated;
        let (width, height) = if is_horizontal {
            (pitch - size * 0.5, space.depth.min(size * 3.5))
        } else {
            (space.depth, pitch + size * 0.1)
        };
        let tick = |(index, name): (usize, &String)| {
            let lines = (pitch > size).then(|| canvas.fonts.wrapped(name, size, width))?;
            let splits_a_word = is_horizontal
                && name.split_whitespace().any(|word| canvas.fonts.width(word, size) > width);
            (!splits_a_word && lines.len() as f64 * size * LINE_HEIGHT <= height)
                .then_some((index as f64, lines))
        };
        let ticks = names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
            .map(tick)
            .collect::<Option<_>>()?;
        Some(Self::from_category_ticks(names.len(), space, ticks, size, is_rotated))
    }

    fn from_category_ticks(
        count: usize,
        space: AxisSpace,
        ticks: Vec<(f64, Vec<String>)>,
        text_size: f64,
        is_rotated: bool,
    ) -> Self {
        let last = count.max(1) as f64 - 0.5;
        let ends = if space.side == Side::Bottom { [-0.5, last] } else { [last, -0.5] };
        Self { ends, spacing: Spacing::Linear, strips: [0.0; 2], ticks, text_size, is_rotated }
    }
}
