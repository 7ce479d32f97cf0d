//! The marks that the tree and its legend share, as SVG.

use super::Fate;
use super::layout::{Area, BADGE_RADIUS};
use super::{FONTS, WIDTH};

pub const INK: &str = "#222222";
pub const SOFT_INK: &str = "#5A5A5A";
pub const FAINT_INK: &str = "#8C8C8C";
pub const NOTE_INK: &str = "#7A2E8C";
pub const SOLUTION: &str = "#E69F00";

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
}

/// A line of text, centred on `y` from top to bottom.
pub fn text(words: &str, size: i32, fill: &str, anchor: Anchor, x: i32, y: i32) -> String {
    let words = FONTS.wrapped_within(words, size.into(), f64::from(WIDTH - 80), 1).concat();
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
    };
    let baseline = y + size * 3 / 8;
    format!(
        r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{fill}" text-anchor="{anchor}">{words}</text>"#
    )
}

/// The box round children that are folded into several rows.
pub fn fold_box(area: Area) -> String {
    rectangle(area, r##"fill="#F2F2F2" stroke="#A0A0A0""##)
}

fn rectangle(area: Area, style: &str) -> String {
    let Area { left, top, .. } = area;
    format!(
        r#"<rect x="{left}" y="{top}" width="{}" height="{}" rx="4" {style}/>"#,
        area.width(),
        area.height()
    )
}

/// A pendant's `jewels` in the frame that shows its fate. The lines differ as well as the colours.
pub fn framed(area: Area, jewels: &str, fate: Fate, is_on_solution: bool) -> String {
    let Area { left, right, top, bottom } = area;
    let (fill, stroke, dashes) = match fate {
        Fate::Expanded(_) => ("white", INK, "none"),
        Fate::Waiting => ("#E6F1FA", "#0072B2", "5 3"),
        Fate::Repeat | Fate::AtLimit => ("white", FAINT_INK, "none"),
        Fate::Found => ("#FFDD80", INK, "none"),
    };
    let stroke = if is_on_solution { SOLUTION } else { stroke };
    let width = if is_on_solution { 3.5 } else { 1.4 };
    let frame = rectangle(
        area,
        &format!(
            r#"fill="{fill}" stroke="{stroke}" stroke-width="{width}" stroke-dasharray="{dashes}""#
        ),
    );
    match fate {
        Fate::Repeat => format!(
            r#"<g opacity="0.35">{frame}{jewels}</g><path d="M{left} {bottom} {right} {top}" stroke="{SOFT_INK}" stroke-width="1.6"/>"#
        ),
        Fate::AtLimit => format!(
            r#"{frame}{jewels}<path d="M{left} {bottom}H{right}" stroke="{INK}" stroke-width="4"/>"#
        ),
        Fate::Expanded(_) | Fate::Waiting | Fate::Found => frame + jewels,
    }
}

/// The number of a step, in a disc.
pub fn badge(step: usize, x: i32, y: i32) -> String {
    let number = text(&step.to_string(), 14, "white", Anchor::Middle, x, y);
    format!(r#"<circle cx="{x}" cy="{y}" r="{BADGE_RADIUS}" fill="{INK}"/>{number}"#)
}

/// A line from a node to its child.
pub fn branch(path: &str, is_on_solution: bool) -> String {
    let (stroke, width) = if is_on_solution { (SOLUTION, 4.5) } else { (FAINT_INK, 1.4) };
    format!(
        r#"<path d="{path}" fill="none" stroke="{stroke}" stroke-width="{width}" stroke-linejoin="round"/>"#
    )
}
