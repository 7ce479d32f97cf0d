//! The size of a page, and of the text and strokes on it, in tenths of a millimetre.

use crate::figure::Figure;
use crate::results::ChartSize;

const UNITS_PER_POINT: f64 = 254.0 / 72.0;
/// SVG units per tenth of a millimetre, since plotters takes only integer coordinates.
pub const SVG_SCALE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Page {
    pub size: ChartSize,
    pub is_grey: bool,
    /// Whether long labels may be truncated or skipped.
    pub is_tidy: bool,
    pub width: f64,
    pub height: f64,
    pub margin: f64,
    pub title_size: f64,
    pub label_size: f64,
    pub tick_size: f64,
    pub note_size: f64,
    min_text_size: f64,
    pub line_width: f64,
    pub marker_radius: f64,
}

impl Page {
    pub fn new(figure: &Figure) -> Self {
        let size = figure.size.unwrap_or_default();
        let [width, height] = size.millimetres().map(|length| length * 10.0);
        // On a page larger than a paper's, everything grows with it.
        let zoom = (width / 1_700.0).min(height / 1_000.0).max(1.0);
        let requested = figure
            .font_size
            .map(|it| (it.points() * UNITS_PER_POINT / zoom * SVG_SCALE + 0.01).ceil() / SVG_SCALE);
        // 25 is just over 7 pt.
        let min_size = requested.unwrap_or(if size == ChartSize::Slide { 15.0 } else { 25.0 });
        let paper = Self {
            size,
            is_grey: figure.grey == Some(true),
            is_tidy: figure.tidy == Some(true),
            width: width / zoom,
            height: height / zoom,
            margin: 8.0,
            title_size: min_size + 7.0,
            label_size: min_size + 3.0,
            tick_size: min_size,
            note_size: min_size,
            min_text_size: min_size,
            line_width: 3.75,
            marker_radius: 7.0,
        };
        if size != ChartSize::Slide {
            return paper;
        }
        let (title, label) = (paper.title_size.max(38.0), paper.label_size.max(26.0));
        let (tick, note) = (min_size.max(23.0), min_size.max(21.0));
        Self {
            margin: 40.0,
            title_size: title,
            label_size: label,
            tick_size: tick,
            note_size: note,
            line_width: 4.0,
            marker_radius: 8.0,
            ..paper
        }
    }

    pub fn is_slide(self) -> bool {
        self.size == ChartSize::Slide
    }

    /// A tidy figure on a slide is drawn on a best-effort basis, and never rejected.
    pub fn is_lenient(self) -> bool {
        self.is_tidy && self.is_slide()
    }

    /// Clamps a text size between the minimum and that of the ticks.
    pub fn small_text_size(self, wanted: f64) -> f64 {
        wanted.clamp(self.min_text_size, self.tick_size)
    }

    /// The sizes to try for text that may shrink, from the largest.
    pub fn text_sizes(self) -> impl Iterator<Item = f64> + Clone {
        let all = (0..).map(move |step| self.tick_size - 2.0 * f64::from(step));
        all.take_while(move |&size| size >= self.min_text_size)
    }
}
