//! Places labels inside a plot, clear of its lines, its shapes and each other.

use super::area::{Area, Position, distance, lerp};
use super::canvas::Canvas;
use super::frame::Frame;
use super::shape::Text;
use crate::figure::chart::Point;
use crate::figure::style::SOFT_INK;

/// To the right, the left, above, below, and then the corners.
const SIDES: [Position; 8] =
    [(1., 0.), (-1., 0.), (0., -1.), (0., 1.), (1., -1.), (-1., -1.), (1., 1.), (-1., 1.)];
/// The lengths to try for the thin line that ties a label to its point.
const LEADER_LENGTHS: [f64; 5] = [0.0, 22.0, 48.0, 80.0, 120.0];
/// Bounds the time spent placing labels one by one.
const MAX_PLACED_LABELS: usize = 400;

impl Frame<'_> {
    /// Writes the labels of these points in one size, where `position_text` puts them. If they do
    /// not all fit, writes only the required ones.
    pub fn write_together<T: Copy>(
        &self,
        canvas: &mut Canvas,
        points: &[(&Point, T)],
        position_text: impl Fn(&Canvas, &Point, T, Text) -> Option<Text>,
    ) {
        let labelled = points
            .iter()
            .filter_map(|&(point, anchor)| Some((point.label.as_ref()?, point, anchor)));
        let text = |canvas: &Canvas, words: &str, point, anchor, size| {
            position_text(canvas, point, anchor, Text::new(words, size, (0.0, 0.0)))
        };
        let largest = if self.is_horizontal { self.left.text_size } else { f64::MAX };
        for size in canvas.page.text_sizes().filter(|&size| size <= largest) {
            let all = labelled
                .clone()
                .map(|(label, point, anchor)| text(canvas, &label.text, point, anchor, size));
            if all.collect::<Option<_>>().is_some_and(|all| canvas.write_if_clear(all)) {
                return;
            }
        }
        let needed = labelled.filter(|(label, ..)| label.is_required);
        for (number, (label, point, anchor)) in needed.enumerate() {
            let text = text(canvas, &label.text, point, anchor, canvas.page.small_text_size(19.0));
            if number >= MAX_PLACED_LABELS
                || !text.is_some_and(|text| canvas.write_if_clear(vec![text]))
            {
                canvas.unplaced_labels.push(label.text.clone());
            }
        }
    }

    /// Writes each point's label where it cannot be taken for another point's. Those that need no
    /// leader come first.
    pub fn write_beside_points(&self, canvas: &mut Canvas) {
        let placed =
            self.panel.points().filter_map(|point| Some((point, self.visible_position(point)?)));
        let all: Vec<Position> = placed.clone().map(|(_, at)| at).collect();
        let mut pending: Vec<_> =
            placed.filter_map(|(point, at)| Some((point.label.as_ref()?, at))).collect();
        let skipped = pending.split_off(pending.len().min(MAX_PLACED_LABELS));
        for leader in LEADER_LENGTHS {
            pending.retain(|&(label, at)| {
                let text = Text::new(&label.text, canvas.page.small_text_size(21.0), at);
                !self.write_for_point(canvas, &text, leader, &all)
            });
        }
        let needed = pending.into_iter().chain(skipped).filter(|(label, _)| label.is_required);
        canvas.unplaced_labels.extend(needed.map(|(label, _)| label.text.clone()));
    }

    /// Tries each side of the point where `text` is, at the end of a `leader` of this length.
    fn write_for_point(
        &self,
        canvas: &mut Canvas,
        text: &Text,
        leader: f64,
        all: &[Position],
    ) -> bool {
        let (point, radius) = (text.position, canvas.page.marker_radius * 1.2);
        let offset = canvas.page.marker_radius * 2.2;
        let reach = 2.0 * (offset + leader + canvas.bounds(text).width() + text.size);
        let around = Area::around(point, reach, reach);
        // No label could tell apart points that coincide.
        let is_other = |at: &Position| around.distance_to(*at) == 0.0 && distance(point, *at) > 1.0;
        let others: Vec<Position> = all.iter().copied().filter(is_other).collect();
        SIDES.iter().any(|&side| {
            let (text, corner) = beside(canvas, text, side, offset + leader);
            let bounds = canvas.bounds(&text);
            let line = [lerp([point, corner], offset * 0.6 / (offset + leader)), corner];
            let misleads = |&other: &Position| {
                let gap = bounds.distance_to(other);
                if leader == 0.0 {
                    // Glyphs do not fill their bounds, so allow this much extra distance.
                    gap < offset + text.size * 0.4
                        || distance(bounds.centre(), other) < distance(bounds.centre(), point)
                } else {
                    let is_crossed = Area::around(other, radius, radius).clip(line).is_some();
                    gap < offset || is_crossed && distance(point, other) > offset
                }
            };
            let is_written = canvas.fits_in(&text, self.area.expanded(0.0, offset))
                && !others.iter().any(misleads)
                && (leader == 0.0 || !canvas.crosses_text(line))
                && canvas.write_if_clear(vec![text]);
            if is_written && leader > 0.0 {
                canvas.add_line_obstacle(&line);
                canvas.lines_behind_text(vec![line.into()], SOFT_INK, 1.25, &[]);
            }
            is_written
        })
    }

    /// Writes each guide's label beside it, as near its end as fits. Returns whether all fitted.
    pub fn label_guides(&self, canvas: &mut Canvas) -> bool {
        let polylines: Vec<_> =
            self.panel.guides.iter().map(|guide| self.clipped_polylines(&guide.points)).collect();
        polylines.iter().flatten().for_each(|piece| canvas.add_line_obstacle(piece));
        self.panel.guides.iter().zip(polylines).all(|(guide, pieces)| {
            let words = guide.label.trim();
            let mut positions = pieces.iter().flatten().rev();
            words.is_empty()
                || pieces.is_empty()
                || positions.any(|&at| {
                    let text =
                        Text::new(words, canvas.page.small_text_size(21.0), at).coloured(SOFT_INK);
                    SIDES.iter().any(|&side| {
                        let (text, _) = beside(canvas, &text, side, 7.0);
                        canvas.fits_in(&text, self.area.expanded(0.0, 7.0))
                            && canvas.write_if_clear(vec![text])
                    })
                })
        })
    }
}

/// The text moved to one side of its position, and its nearest point, which is `offset` from there.
fn beside(canvas: &Canvas, text: &Text, (across, down): Position, offset: f64) -> (Text, Position) {
    let offset = if across * down == 0.0 { offset } else { offset * 0.75 };
    let corner = (text.position.0 + across * offset, text.position.1 + down * offset);
    let (bounds, mut moved) = (canvas.bounds(text), text.clone());
    moved.position =
        (corner.0 + across * bounds.width() / 2.0, corner.1 + down * bounds.height() / 2.0);
    (moved, corner)
}
