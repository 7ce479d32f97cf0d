//! Finding room inside a plot for labels, clear of its lines, its shapes and each other.

use super::area::At;
use super::canvas::Canvas;
use super::frame::Frame;
use super::shape::Text;
use crate::figure::chart::Point;
use crate::figure::style::SOFT_INK;

/// To the right, the left, above, below, and then the corners.
const SIDES: [At; 8] =
    [(1., 0.), (-1., 0.), (0., -1.), (0., 1.), (1., -1.), (-1., -1.), (1., 1.), (-1., 1.)];
/// How much further away a label may stand, at the end of a thin line.
const LEADERS: [f64; 4] = [0.0, 22.0, 48.0, 80.0];
/// Room is not sought for more labels than this, one by one.
const MOST_SOUGHT: usize = 400;

impl Frame<'_> {
    /// Writes the labels of these points in one size, where `place` puts them. If they do not all
    /// fit, it writes only those that are needed.
    pub fn write_together<T: Copy>(
        &self,
        canvas: &mut Canvas,
        points: &[(&Point, T)],
        place: impl Fn(&Canvas, &Point, T, Text) -> Option<Text>,
    ) {
        let labelled =
            points.iter().filter_map(|&(point, own)| Some((point.label.as_ref()?, point, own)));
        let text = |canvas: &Canvas, words: &str, point, own, size| {
            place(canvas, point, own, Text::new(words, size, (0.0, 0.0)))
        };
        let largest = if self.is_sideways { self.left.text_size } else { f64::MAX };
        for size in canvas.page.sizes().filter(|&size| size <= largest) {
            let all =
                labelled.clone().map(|(it, point, own)| text(canvas, &it.words, point, own, size));
            if all.collect::<Option<_>>().is_some_and(|all| canvas.write_if_clear(all)) {
                return;
            }
        }
        let needed = labelled.filter(|(label, ..)| label.is_needed);
        for (number, (label, point, own)) in needed.enumerate() {
            let text = text(canvas, &label.words, point, own, canvas.page.small(19.0));
            if number >= MOST_SOUGHT || !text.is_some_and(|text| canvas.write_if_clear(vec![text]))
            {
                canvas.unwritten.push(label.words.clone());
            }
        }
    }

    /// Writes each point's label on whichever side of it is clear.
    pub fn write_beside_points(&self, canvas: &mut Canvas) {
        let labelled = self
            .panel
            .points()
            .filter_map(|point| Some((point.label.as_ref()?, self.inside(point)?)));
        let away = canvas.page.marker * 2.2;
        for (number, (label, at)) in labelled.enumerate() {
            let text = Text::new(&label.words, canvas.page.small(21.0), at);
            let is_written = number < MOST_SOUGHT
                && LEADERS.iter().any(|&leader| self.write_near(canvas, &text, away, leader));
            if label.is_needed && !is_written {
                canvas.unwritten.push(label.words.clone());
            }
        }
    }

    /// Writes each guide's name beside it, as near its end as there is room. Returns whether there was.
    pub fn name_guides(&self, canvas: &mut Canvas) -> bool {
        let courses = Vec::from_iter(self.panel.guides.iter().map(|it| self.pieces(&it.points)));
        courses.iter().flatten().for_each(|piece| canvas.keep_clear_of_line(piece));
        self.panel.guides.iter().zip(courses).all(|(guide, pieces)| {
            let words = guide.label.trim();
            let mut places = pieces.iter().flatten().rev();
            words.is_empty()
                || pieces.is_empty()
                || places.any(|&at| {
                    let text = Text::new(words, canvas.page.small(21.0), at).coloured(SOFT_INK);
                    self.write_near(canvas, &text, 7.0, 0.0)
                })
        })
    }

    /// Tries each side of where `text` is, `away` from there and then at the end of a `leader`.
    fn write_near(&self, canvas: &mut Canvas, text: &Text, away: f64, leader: f64) -> bool {
        let (x, y) = text.at;
        let half = (canvas.fonts.width(&text.words, text.size) / 2.0, text.size * 0.52);
        SIDES.iter().any(|&(across, down)| {
            let slant = if across * down == 0.0 { 1.0 } else { 0.75 };
            let towards = |length: f64| (x + across * length * slant, y + down * length * slant);
            let corner = towards(away + leader);
            let mut text = text.clone();
            text.at = (corner.0 + across * half.0, corner.1 + down * half.1);
            let is_written = canvas.fits_in(&text, self.area.grown(0.0, away))
                && canvas.write_if_clear(vec![text]);
            if is_written && leader > 0.0 {
                let line = vec![towards(away * 0.6), corner];
                canvas.keep_clear_of_line(&line);
                canvas.yielding(vec![line], SOFT_INK, 1.25, &[]);
            }
            is_written
        })
    }
}
