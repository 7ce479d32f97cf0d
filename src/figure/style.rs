//! Colours that stay apart under colour blindness, with markers and dashes as further cues.

pub use plotters::style::{RGBColor as Colour, WHITE};

use crate::figure::marks::Form;

pub const INK: Colour = Colour(0x22, 0x22, 0x22);
pub const SOFT_INK: Colour = Colour(0x5A, 0x5A, 0x5A);
pub const GRID: Colour = Colour(0xE4, 0xE4, 0xE4);
pub const BACKDROP: Colour = Colour(0xC8, 0xC8, 0xC8);
pub const LIGHT_BLUE: Colour = Colour(0x7F, 0xBB, 0xE0);

/// From yellow to deep blue, darkening evenly.
const SEQUENTIAL: [Colour; 5] = [
    Colour(250, 232, 140),
    Colour(160, 214, 165),
    Colour(70, 175, 195),
    Colour(40, 105, 170),
    Colour(20, 35, 100),
];
/// From red through pale grey to blue.
const DIVERGING: [Colour; 5] = [
    Colour(150, 40, 20),
    Colour(235, 150, 100),
    Colour(236, 236, 232),
    Colour(115, 172, 212),
    Colour(20, 70, 140),
];
/// After viridis, but dark enough throughout for a thin line.
const ORDERED: [Colour; 5] = [
    Colour(226, 190, 20),
    Colour(94, 190, 98),
    Colour(33, 145, 140),
    Colour(59, 82, 139),
    Colour(68, 1, 84),
];

pub const COLOUR_COUNT: usize = 12;
/// Okabe and Ito's palette, then five of Paul Tol's.
const COLOURS: [Colour; COLOUR_COUNT] = [
    Colour(0x00, 0x72, 0xB2),
    Colour(0xD5, 0x5E, 0x00),
    Colour(0x56, 0xB4, 0xE9),
    Colour(0x00, 0x9E, 0x73),
    Colour(0xE6, 0x9F, 0x00),
    Colour(0xCC, 0x79, 0xA7),
    Colour(0x88, 0x22, 0x55),
    Colour(0x33, 0x22, 0x88),
    Colour(0x00, 0x00, 0x00),
    Colour(0x99, 0x99, 0x33),
    Colour(0xAA, 0x44, 0x99),
    Colour(0x11, 0x77, 0x33),
];

/// Regular polygons: the number of corners, the rotation in degrees, the radius, and a star's inner
/// radius.
const MARKERS: [(u8, f64, f64, Option<f64>); 12] = [
    (16, 0.0, 1.0, None),
    (4, 45.0, 1.25, None),
    (3, 180.0, 1.4, None),
    (4, 0.0, 1.3, None),
    (3, 90.0, 1.4, None),
    (3, 0.0, 1.4, None),
    (3, 270.0, 1.4, None),
    (4, 0.0, 1.5, Some(0.55)),
    (5, 0.0, 1.5, Some(0.7)),
    (4, 45.0, 1.5, Some(0.55)),
    (5, 0.0, 1.15, None),
    (6, 0.0, 1.4, Some(0.7)),
];

/// Strokes and gaps, in widths of the line.
const DASHES: [&[f64]; 8] = [
    &[],
    &[4.0, 2.0],
    &[1.0, 1.5],
    &[5.0, 1.5, 1.0, 1.5],
    &[9.0, 2.5],
    &[1.0, 4.0],
    &[5.0, 1.5, 1.0, 1.5, 1.0, 1.5],
    &[3.0, 5.0],
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    /// The index of its shape: a circle, a square, a triangle, a diamond, and rarer ones.
    pub marker: usize,
    pub dashes: &'static [f64],
}

fn grey(lightness: f64) -> Colour {
    let level = lightness.round() as u8;
    Colour(level, level, level)
}

/// From 0 for black to 255 for white.
pub fn lightness(Colour(red, green, blue): Colour) -> f64 {
    0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue)
}

/// Interpolates linearly between two colours.
pub fn blend(from: Colour, to: Colour, fraction: f64) -> Colour {
    let part =
        |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * fraction).round() as u8;
    Colour(part(from.0, to.0), part(from.1, to.1), part(from.2, to.2))
}

pub fn text_colour_on(colour: Colour) -> Colour {
    if lightness(colour) < 130.0 { WHITE } else { INK }
}

impl Pen {
    pub fn nth(number: usize) -> Self {
        let (cycle, index) = (number / COLOURS.len(), number % COLOURS.len());
        Self {
            colour: COLOURS[index],
            marker: (index + cycle) % MARKERS.len(),
            dashes: DASHES[cycle % DASHES.len()],
        }
    }

    /// For one of `count` values that have an order.
    pub fn ordered(index: usize, count: usize) -> Self {
        let colour = gradient(ORDERED, index as f64 / (count.max(2) - 1) as f64);
        Self { colour, marker: index % MARKERS.len(), dashes: &[] }
    }

    /// The Manhattan distance between their colours in RGB.
    pub fn colour_distance(self, other: Self) -> u32 {
        let (Colour(r1, g1, b1), Colour(r2, g2, b2)) = (self.colour, other.colour);
        [(r1, r2), (g1, g2), (b1, b2)].iter().map(|&(a, b)| u32::from(a.abs_diff(b))).sum()
    }

    pub fn for_guide(number: usize) -> Self {
        const DASHES: [&[f64]; 4] = [&[5.0, 3.0], &[1.5, 2.5], &[9.0, 2.5, 1.5, 2.5], &[]];
        Self { colour: SOFT_INK, marker: 0, dashes: DASHES[number % DASHES.len()] }
    }

    pub fn coloured(self, colour: Option<Colour>) -> Self {
        Self { colour: colour.unwrap_or(self.colour), ..self }
    }

    /// Varies the dashes or tint, for series that share a colour and a marker.
    pub fn variant(self, number: usize, form: Form) -> Self {
        match form {
            Form::Lines => Self { dashes: DASHES[number % DASHES.len()], ..self },
            _ => Self { colour: blend(self.colour, WHITE, [0.0, 0.55, 0.3, 0.75][number]), ..self },
        }
    }

    /// A grey of the same lightness, with the dashes of the series at `index`.
    pub fn greyed(self, index: usize) -> Self {
        Self { colour: grey(lightness(self.colour)), dashes: DASHES[index % DASHES.len()], ..self }
    }

    /// The grey pen of the series at `index` of `count`. It keeps its marker.
    pub fn in_grey(self, index: usize, count: usize, form: Form, is_crowded: bool) -> Self {
        let fraction = index as f64 / (count.max(2) - 1) as f64;
        let colour = grey(match form {
            Form::Lines => [0.0, 85.0, 40.0][index % 3],
            // The first lies beneath the others.
            Form::Dots if is_crowded && count > 1 => 190.0 * (1.0 - fraction),
            Form::Dots => [30.0, 150.0, 90.0][index % 3],
            _ if count == 1 => 130.0,
            Form::Outlines => [0.0, 100.0, 50.0][index % 3],
            Form::Blocks => 50.0 + 165.0 * fraction,
        });
        Self { colour, ..self }.greyed(index)
    }

    /// The corners of its marker around a point, for a radius of about `size`.
    pub fn marker_corners(self, (x, y): (f64, f64), size: f64) -> Vec<(f64, f64)> {
        let (corners, rotation, outer, inner) = MARKERS[self.marker];
        let corner = |half: u8| {
            let radius = size * if half.is_multiple_of(2) { outer } else { inner? };
            let angle = (rotation + 180.0 * f64::from(half) / f64::from(corners)).to_radians();
            Some((x + radius * libm::sin(angle), y - radius * libm::cos(angle)))
        };
        (0..2 * corners).filter_map(corner).collect()
    }
}

/// Interpolates between evenly spaced colour stops.
fn gradient(stops: [Colour; 5], fraction: f64) -> Colour {
    let position = fraction.clamp(0.0, 1.0) * 4.0;
    let stop = (position as usize).min(3);
    blend(stops[stop], stops[stop + 1], position - stop as f64)
}

/// The colour at a `fraction` of a heat map's scale. Never white, which means an empty cell.
pub fn heat_colour(fraction: f64, is_diverging: bool, is_grey: bool) -> Colour {
    match (is_grey, is_diverging) {
        (true, _) => grey(218.0 - 200.0 * fraction.clamp(0.0, 1.0)),
        (false, true) => gradient(DIVERGING, fraction),
        (false, false) => gradient(SEQUENTIAL, fraction),
    }
}
