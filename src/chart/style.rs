//! Colours that stay apart under colour blindness, with marker shapes as a second cue.

pub use plotters::style::RGBColor as Colour;

pub const INK: Colour = Colour(0x22, 0x22, 0x22);
pub const SOFT_INK: Colour = Colour(0x5A, 0x5A, 0x5A);
pub const GRID: Colour = Colour(0xE4, 0xE4, 0xE4);
pub const BLUE: Colour = Colour(0x00, 0x72, 0xB2);
pub const LIGHT_BLUE: Colour = Colour(0x7F, 0xBB, 0xE0);
pub const PALE_BLUE: Colour = Colour(0xD5, 0xE8, 0xF5);

/// Okabe and Ito's palette, then five of Paul Tol's.
const COLOURS: [Colour; 12] = [
    BLUE,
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

const MARKERS: [&[(i32, i32)]; 7] = [
    &[(-3, -8), (3, -8), (8, -3), (8, 3), (3, 8), (-3, 8), (-8, 3), (-8, -3)],
    &[(-7, -7), (7, -7), (7, 7), (-7, 7)],
    &[(0, -10), (9, 7), (-9, 7)],
    &[(0, -10), (10, 0), (0, 10), (-10, 0)],
    &[(0, 10), (9, -7), (-9, -7)],
    &[
        (-3, -9),
        (3, -9),
        (3, -3),
        (9, -3),
        (9, 3),
        (3, 3),
        (3, 9),
        (-3, 9),
        (-3, 3),
        (-9, 3),
        (-9, -3),
        (-3, -3),
    ],
    &[(10, 0), (-7, 9), (-7, -9)],
];

#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    /// A polygon round the origin.
    pub marker: &'static [(i32, i32)],
}

impl Pen {
    pub fn numbered(number: usize) -> Self {
        Self { colour: COLOURS[number % COLOURS.len()], marker: MARKERS[number % MARKERS.len()] }
    }
}

/// From pale yellow at 0 to deep blue at 1, darkening evenly.
pub fn heat_colour(share: f64) -> Colour {
    const STOPS: [[f64; 3]; 5] = [
        [255.0, 250.0, 205.0],
        [170.0, 220.0, 180.0],
        [70.0, 175.0, 195.0],
        [40.0, 105.0, 170.0],
        [20.0, 35.0, 100.0],
    ];
    let along = share.clamp(0.0, 1.0) * 4.0;
    let stop = (along as usize).min(3);
    let [red, green, blue] = [0, 1, 2].map(|part| {
        (STOPS[stop][part] + (STOPS[stop + 1][part] - STOPS[stop][part]) * (along - stop as f64))
            as u8
    });
    Colour(red, green, blue)
}
