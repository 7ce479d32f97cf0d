//! Charts as plain data, and how they become SVG and PNG.

mod axis;
pub mod canvas;
mod forms;
mod frame;
mod heat;
mod legend;
mod marks;
mod png;
mod search_tree;
pub mod style;
mod svg;
mod text;

pub use axis::{Axis, Scale};
pub use forms::{MOST_LINES, MOST_PANELS, Row};
pub use heat::Heat;
pub use png::{missing_glyphs, to_png};
pub use search_tree::{Fate, SearchTree, TreeNode};
pub use style::{BLUE, Colour, LIGHT_BLUE, PALE_BLUE, Pen};

pub struct Chart {
    /// The file's name, without its ending.
    pub name: String,
    pub title: String,
    pub subtitle: String,
    /// How to read it.
    pub caption: String,
    /// What someone who sees the chart alone must know. They are drawn whole, under it.
    pub footnotes: Vec<String>,
    /// Whether it tells a reader of the report anything. Its file is written either way.
    pub is_telling: bool,
    pub x: Axis,
    pub y: Axis,
    pub bars: Vec<Bars>,
    pub lines: Vec<Line>,
    /// Grey lines behind the others, to compare them with.
    pub backdrop: Vec<Vec<(f64, f64)>>,
    /// Margins of error, each from one corner of its block to the other.
    pub whiskers: Vec<Block>,
    pub labels: Vec<Label>,
    pub heat: Option<Heat>,
    /// Small charts, row by row, that are drawn in place of this one's own axes and data. Those
    /// with equal axes are drawn to the same scale.
    pub panels: Vec<Chart>,
    pub panels_across: usize,
}

/// A rectangle in the axes' own units.
#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub x: [f64; 2],
    pub y: [f64; 2],
}

impl Block {
    /// A bar of the given width that stands on zero.
    pub fn bar(x: f64, width: f64, height: f64) -> Self {
        Self { x: [x - width / 2.0, x + width / 2.0], y: [0.0, height] }
    }

    /// The cell of a heat map that spans some columns of one row.
    pub fn cell(columns: std::ops::Range<usize>, row: usize) -> Self {
        Self {
            x: [columns.start as f64 - 0.5, columns.end as f64 - 0.5],
            y: [row as f64 - 0.5, row as f64 + 0.5],
        }
    }
}

pub struct Bars {
    pub label: Option<&'static str>,
    pub colour: Colour,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Line {
    pub label: String,
    pub pen: Pen,
    pub points: Vec<(f64, f64)>,
    /// The `x` of each point that is drawn hollow, because it leaves something out.
    pub hollow: Vec<f64>,
}

/// Text at a point. A chart's labels are left out if they would run into each other.
pub struct Label {
    pub at: (f64, f64),
    pub place: Place,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Above,
    Right,
    Centre,
}

impl Chart {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        subtitle: String,
        x: Axis,
        y: Axis,
    ) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            subtitle,
            caption: String::new(),
            footnotes: vec![],
            is_telling: true,
            x,
            y,
            bars: vec![],
            lines: vec![],
            backdrop: vec![],
            whiskers: vec![],
            labels: vec![],
            heat: None,
            panels: vec![],
            panels_across: 1,
        }
    }

    /// An empty panel with this chart's axes.
    pub fn panel(&self, title: impl Into<String>) -> Self {
        Self::new("", title, String::new(), self.x.clone(), self.y.clone())
    }

    pub fn add_line(&mut self, label: &str, pen: Pen, points: Vec<(f64, f64)>) {
        self.add(Line { label: label.to_owned(), pen, points, hollow: vec![] });
    }

    /// Adds a line. One that would hide an earlier line exactly joins that line's label instead.
    pub fn add(&mut self, line: Line) {
        let is_twin = |own: &&mut Line| own.points == line.points && own.hollow == line.hollow;
        match self.lines.iter_mut().find(is_twin) {
            _ if line.points.is_empty() => {
                self.lines.push(Line { label: format!("{} (no data)", line.label), ..line })
            }
            Some(twin) => twin.label += &format!(" = {}", line.label),
            None => self.lines.push(line),
        }
    }

    /// Every point that the axes must reach.
    fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let cells = self.heat.iter().flat_map(|heat| heat.cells.iter().map(|(block, _)| block));
        let blocks =
            self.bars.iter().flat_map(|bars| &bars.blocks).chain(cells).chain(&self.whiskers);
        let corners = blocks.flat_map(|block| [(block.x[0], block.y[0]), (block.x[1], block.y[1])]);
        let lines = self.lines.iter().flat_map(|line| line.points.iter().copied());
        corners.chain(lines).chain(self.labels.iter().map(|label| label.at))
    }
}

#[cfg(test)]
pub mod tests;
