//! Charts as plain data, and how they become SVG and PNG.

mod axis;
pub mod canvas;
mod legend;
mod png;
mod search_tree;
pub mod style;
mod svg;

pub use axis::{Axis, Scale};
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
    pub x: Axis,
    pub y: Axis,
    pub bars: Vec<Bars>,
    pub lines: Vec<Line>,
    pub heat: Option<Heat>,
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

pub struct Line {
    pub label: String,
    pub pen: Pen,
    pub points: Vec<(f64, f64)>,
}

pub struct Heat {
    /// What the colours measure, in percent.
    pub label: &'static str,
    pub cells: Vec<(Block, f64)>,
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
            x,
            y,
            bars: vec![],
            lines: vec![],
            heat: None,
        }
    }

    /// Adds a line. One that would hide an earlier line exactly joins that line's label instead.
    pub fn add_line(&mut self, label: &str, pen: Pen, points: Vec<(f64, f64)>) {
        match self.lines.iter_mut().find(|line| line.points == points && !points.is_empty()) {
            Some(twin) => twin.label += &format!(" = {label}"),
            None if points.is_empty() => {
                self.lines.push(Line { label: format!("{label} (no data)"), pen, points })
            }
            None => self.lines.push(Line { label: label.to_owned(), pen, points }),
        }
    }

    /// Every point that the axes must reach.
    fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let cells = self.heat.iter().flat_map(|heat| heat.cells.iter().map(|(block, _)| block));
        let blocks = self.bars.iter().flat_map(|bars| &bars.blocks).chain(cells);
        let corners = blocks.flat_map(|block| [(block.x[0], block.y[0]), (block.x[1], block.y[1])]);
        corners.chain(self.lines.iter().flat_map(|line| line.points.iter().copied()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_data_still_gives_a_labelled_chart() {
        let data: [&[(f64, f64)]; 6] = [
            &[],
            &[(3.0, 7.0)],
            &[(0.0, 0.0), (1.0, 0.0)],
            &[(1.0, 2.0), (2.0, 3.0)],
            &[(-5.0, 3e38), (1e18, 0.5)],
            &[(1e18, 1.0)],
        ];
        for points in data {
            for scale in [Scale::Whole, Scale::FromZero, Scale::Log, Scale::Percent] {
                let axis = |label| Axis::new(label, scale.clone());
                let mut chart = Chart::new(
                    "c",
                    "A <title>\u{7} & more",
                    "x".repeat(500),
                    axis("across"),
                    axis("up"),
                );
                chart.add_line("line", Pen::numbered(0), points.to_vec());
                let svg = chart.to_svg().unwrap();
                let document = roxmltree::Document::parse(&svg).unwrap();
                let texts: Vec<&str> = document
                    .descendants()
                    .filter(|node| node.has_tag_name("text"))
                    .filter_map(|node| node.text())
                    .map(str::trim)
                    .collect();
                assert!(
                    texts.contains(&"A <title> & more")
                        && texts.iter().any(|text| text.starts_with("up"))
                );
                assert_eq!(texts.contains(&"No data to show"), points.is_empty());
                let ticks = texts
                    .iter()
                    .filter(|text| text.starts_with(|c: char| c.is_ascii_digit()))
                    .count();
                assert!(ticks >= 2 || points.is_empty(), "{points:?} {scale:?}");
            }
        }
    }
}
