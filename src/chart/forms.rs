//! Forms of chart that several reports use.

use super::{Axis, Bars, Block, Chart, Colour, Label, Place};

/// More lines than this in one plot are a tangle.
pub const MOST_LINES: usize = 7;
pub const MOST_PANELS: usize = 12;
/// More labelled bars than this go on in another column.
const MOST_ROWS: usize = 26;
const MOST_COLUMNS: usize = 3;

/// A bar that lies on its side, between its name and its text.
pub struct Row {
    pub name: String,
    pub colour: Colour,
    pub value: Option<f64>,
    /// The value in words, or why there is none.
    pub text: String,
}

impl Chart {
    /// Draws these bars along the `x` axis, and puts their names in place of the `y` axis.
    pub fn set_rows(&mut self, rows: &[Row]) {
        if rows.len() <= MOST_ROWS {
            return self.fill_with_rows(rows, rows.len());
        }
        self.panels_across = rows.len().div_ceil(MOST_ROWS).min(MOST_COLUMNS);
        let depth = rows.len().div_ceil(self.panels_across);
        for some in rows.chunks(depth) {
            let mut panel = self.panel("");
            panel.fill_with_rows(some, depth);
            self.panels.push(panel);
        }
        if depth > MOST_ROWS {
            self.footnotes
                .push("Where bars are too close to name each, the table has them all.".into());
        }
    }

    fn fill_with_rows(&mut self, rows: &[Row], depth: usize) {
        let names = (0..depth).map(|place| rows.get(place).map_or("", |row| &row.name));
        self.y = Axis::names("", names);
        let half = (0.13 * depth as f64).min(0.36);
        for (place, row) in rows.iter().enumerate() {
            let y = place as f64;
            let value = row.value.unwrap_or(0.0);
            let blocks = vec![Block { x: [0.0, value], y: [y - half, y + half] }];
            self.bars.push(Bars { label: None, colour: row.colour, blocks });
            self.labels.push(Label { at: (value, y), place: Place::Right, text: row.text.clone() });
        }
    }

    /// Draws these panels in a grid that suits a slide.
    pub fn set_panels(&mut self, panels: Vec<Self>) {
        self.panels_across = match panels.len() {
            0 | 1 => 1,
            2 | 4 => 2,
            3 | 5 | 6 => 3,
            9 | 10 => 5,
            _ => 4,
        };
        self.panels = panels;
    }

    /// If the lines are a tangle, gives each a panel, with the others in grey behind it. Either
    /// way, the caption gains a sentence that says where their names are.
    pub fn untangle(&mut self) {
        if self.lines.len() <= MOST_LINES {
            self.caption += " Each line is named at its end.";
            return;
        }
        let lines = std::mem::take(&mut self.lines);
        let panels = lines.iter().map(|line| Self {
            lines: vec![line.clone()],
            backdrop: lines.iter().map(|other| other.points.clone()).collect(),
            ..self.panel(&line.label)
        });
        self.set_panels(panels.collect());
        self.caption += " Each line has a panel, on the same scale, with the others in grey.";
    }
}
