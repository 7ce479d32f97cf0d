//! Draws the slide: a title, the tree, and a legend of its marks and jewels.

use super::layout::{
    BADGE_RADIUS, CELL_SIZE, LINE_HEIGHT, PADDING, PlacedNode, TEXT_SIZE, TO_BAR, TREE_AREA,
    TreeLayout,
};
use super::{NodeStatus, SearchTree};
use crate::figure::draw::area::{Area, Position};
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::shape::{Anchor, Text};
use crate::figure::draw_headings;
use crate::figure::style::{Colour, INK, Pen, SOFT_INK, WHITE, blend};

const FAINT_INK: Colour = Colour(0x8C, 0x8C, 0x8C);
const NOTE_INK: Colour = Colour(0x7A, 0x2E, 0x8C);
const SOLUTION: Colour = Colour(0xE6, 0x9F, 0x00);
/// The legend is laid out small, like the tree, and enlarged by this factor.
const LEGEND_SCALE: f64 = 1.4;
const SWATCH: f64 = 30.0;

/// The pen whose marker gives each jewel its shape, and its colour. They differ in both, so that
/// they survive a grey print. The first three are a diamond, a ruby and an emerald.
const JEWELS: [(usize, Colour); 9] = [
    (3, Colour(0xBF, 0xE6, 0xFA)),
    (0, Colour(0xB3, 0x12, 0x2E)),
    (1, Colour(0x1F, 0xB5, 0x89)),
    (5, Colour(0xF0, 0xC0, 0x20)),
    (7, Colour(0x33, 0x22, 0x88)),
    (2, Colour(0xCC, 0x79, 0xA7)),
    (8, Colour(0xD5, 0x5E, 0x00)),
    (9, Colour(0x22, 0x22, 0x22)),
    (10, Colour(0x99, 0x99, 0x33)),
];

/// A symbol in the legend.
enum Swatch<'a> {
    Badge,
    Frame(NodeStatus),
    Solution,
    Fold,
    Jewel(usize),
    Label(&'a str, Colour),
}

/// Draws in the layout's coordinates, which it scales and translates to the page.
struct Painter<'a, 'c> {
    canvas: &'a mut Canvas<'c>,
    origin: Position,
    scale: f64,
}

pub fn slide(canvas: &mut Canvas, tree: &SearchTree, layout: &TreeLayout) {
    let [title, subtitle] =
        [(&tree.title, canvas.page.title_size), (&tree.subtitle, canvas.page.tick_size)].map(
            |(text, size)| {
                canvas.fonts.wrapped_within(text, size, TREE_AREA.width() - 20.0, 1).concat()
            },
        );
    draw_headings(canvas, &title, &subtitle);
    let (scale, middle) = (layout.scale(), layout.extent.centre());
    let origin = (TREE_AREA.centre().0 - scale * middle.0, TREE_AREA.centre().1 - scale * middle.1);
    let mut painter = Painter { canvas, origin, scale };
    layout.trees.iter().for_each(|root| painter.subtree(layout, tree.columns, root, root.x));
    painter.scale = LEGEND_SCALE;
    for (entries, down) in
        [(mark_entries(tree, layout), 32.0), (jewel_and_text_entries(tree), 74.0)]
    {
        painter.origin = (40.0 + LEGEND_SCALE * SWATCH / 2.0, TREE_AREA.bottom + down);
        entries.into_iter().for_each(|(swatch, meaning)| painter.entry(swatch, &meaning));
    }
}

fn mark_entries(tree: &SearchTree, layout: &TreeLayout) -> Vec<(Swatch<'static>, String)> {
    let nodes = tree.nodes();
    let has = |status| nodes.iter().any(|node| node.status == status);
    let has_two_sides = tree.roots.iter().filter(|root| root.is_on_solution).count() > 1;
    let has_path = nodes.iter().any(|node| node.is_on_solution && node.status != NodeStatus::Goal);
    let frame = |status, meaning| (has(status), Swatch::Frame(status), meaning);
    let entries = [
        (
            nodes.iter().any(|node| matches!(node.status, NodeStatus::Expanded(_))),
            Swatch::Badge,
            "order of expansion",
        ),
        frame(NodeStatus::Frontier, "frontier"),
        frame(NodeStatus::Duplicate, "repeat, dropped"),
        frame(NodeStatus::AtLimit, "tested at the depth limit"),
        frame(NodeStatus::Goal, if has_two_sides { "where the sides meet" } else { "goal" }),
        (has_path, Swatch::Solution, "path of the solution"),
        (layout.trees.iter().any(PlacedNode::has_folds), Swatch::Fold, "siblings"),
    ];
    let occurring = entries.into_iter().filter(|(occurs, ..)| *occurs);
    occurring.map(|(_, swatch, meaning)| (swatch, meaning.to_owned())).collect()
}

fn jewel_and_text_entries(tree: &SearchTree) -> Vec<(Swatch<'_>, String)> {
    let jewels = (0..).map(Swatch::Jewel).zip(tree.jewel_names.clone());
    let child = tree.roots.iter().find_map(|root| root.children.first());
    let label = child.map(|child| (Swatch::Label(&child.label, INK), "above: its spell".into()));
    let note = tree.roots[0].note.as_ref().zip(tree.note_meaning);
    let note =
        note.map(|(note, meaning)| (Swatch::Label(note, NOTE_INK), format!("below: {meaning}")));
    jewels.chain(label).chain(note).collect()
}

impl Painter<'_, '_> {
    fn at(&self, (x, y): Position) -> Position {
        (self.origin.0 + self.scale * x, self.origin.1 + self.scale * y)
    }

    fn line(&mut self, points: &[Position], colour: Colour, width: f64) {
        let points: Vec<_> = points.iter().map(|&point| self.at(point)).collect();
        self.canvas.line(points, colour, width * self.scale);
    }

    fn block(&mut self, area: Area, [fill, edge]: [Colour; 2], width: f64, dashes: &'static [f64]) {
        let corners = area.outline().map(|corner| self.at(corner));
        self.canvas.outlined_polygon(&corners[..4], fill, edge, width * self.scale, dashes);
    }

    fn text(&self, text: &str, colour: Colour, at: Position) -> Text {
        Text::new(text, (TEXT_SIZE * self.scale * 4.0).floor() / 4.0, self.at(at)).coloured(colour)
    }

    /// `paleness` runs from 0 to 1.
    fn jewel(&mut self, number: usize, at: Position, radius: f64, paleness: f64) {
        let (pen, colour) = JEWELS[number % JEWELS.len()];
        let corners = Pen::nth(pen).marker_corners(self.at(at), radius * self.scale);
        let [fill, edge] = [colour, INK].map(|colour| blend(colour, WHITE, paleness));
        self.canvas.outlined_polygon(&corners, fill, edge, 0.8 * self.scale, &[]);
    }

    /// The number of a step, in a disc.
    fn badge(&mut self, step: usize, at: Position) {
        self.canvas.dots([self.at(at)], INK, 2.0 * BADGE_RADIUS * self.scale);
        self.canvas.write(self.text(&step.to_string(), WHITE, at));
    }

    fn branch(&mut self, points: &[Position], is_on_solution: bool) {
        let (colour, width) = if is_on_solution { (SOLUTION, 4.5) } else { (FAINT_INK, 1.4) };
        self.line(points, colour, width);
    }

    /// The box round children that are folded into several rows.
    fn fold(&mut self, area: Area) {
        self.block(area, [Colour(0xF2, 0xF2, 0xF2), Colour(0xA0, 0xA0, 0xA0)], 1.0, &[]);
    }

    /// A pendant in a frame that shows its status, by line style as well as by colour.
    fn framed(&mut self, area: Area, rows: &[&[u8]], status: NodeStatus, is_on_solution: bool) {
        let paleness = if status == NodeStatus::Duplicate { 0.65 } else { 0.0 };
        let (fill, edge, dashes): (_, _, &[f64]) = match status {
            NodeStatus::Expanded(_) => (WHITE, INK, &[]),
            NodeStatus::Frontier => (Colour(0xE6, 0xF1, 0xFA), Pen::nth(0).colour, &[3.5, 2.0]),
            NodeStatus::Duplicate | NodeStatus::AtLimit => {
                (WHITE, blend(FAINT_INK, WHITE, paleness), &[])
            }
            NodeStatus::Goal => (Colour(0xFF, 0xDD, 0x80), INK, &[]),
        };
        let (edge, width) = if is_on_solution { (SOLUTION, 3.5) } else { (edge, 1.4) };
        self.block(area, [fill, edge], width, dashes);
        let Area { left, top, right, bottom } = area;
        let middle = |edge: f64, index: usize| edge + PADDING + (index as f64 + 0.5) * CELL_SIZE;
        for (row, jewels) in rows.iter().enumerate() {
            for (column, &jewel) in jewels.iter().enumerate() {
                self.jewel(jewel.into(), (middle(left, column), middle(top, row)), 5.0, paleness);
            }
        }
        match status {
            NodeStatus::Duplicate => self.line(&[(left, bottom), (right, top)], SOFT_INK, 1.6),
            NodeStatus::AtLimit => self.line(&[(left, bottom), (right, bottom)], INK, 4.0),
            NodeStatus::Expanded(_) | NodeStatus::Frontier | NodeStatus::Goal => {}
        }
    }

    fn subtree(&mut self, layout: &TreeLayout, columns: usize, placed: &PlacedNode, x: f64) {
        let (node, sizes) = (placed.node, layout.sizes);
        let bottom = placed.top + sizes.node_height;
        self.branches(placed, x, bottom);
        let middle = (x, placed.top + LINE_HEIGHT + sizes.frame_height / 2.0);
        let frame = Area::around(middle, sizes.frame_width / 2.0, sizes.frame_height / 2.0);
        let rows: Vec<_> = node.pendant.chunks(columns).collect();
        self.framed(frame, &rows, node.status, node.is_on_solution);
        self.canvas.write(self.text(&node.label, INK, (x, placed.top + LINE_HEIGHT / 2.0)));
        if let Some(note) = &node.note {
            self.canvas.write(self.text(
                note,
                NOTE_INK,
                (x, frame.bottom + LINE_HEIGHT / 2.0 + 2.0),
            ));
        }
        if let NodeStatus::Expanded(step) = node.status {
            self.badge(step, (x, bottom + BADGE_RADIUS + 1.0));
        }
        placed.children.iter().for_each(|child| self.subtree(layout, columns, child, x + child.x));
    }

    fn branches(&mut self, placed: &PlacedNode, x: f64, bottom: f64) {
        let [start, bar] = [(x, bottom + BADGE_RADIUS), (x, bottom + TO_BAR)];
        let mut children: Vec<_> = placed.children.iter().collect();
        // The solution's branch comes last, so that it lies on top.
        children.sort_by_key(|child| child.node.is_on_solution);
        if let Some(fold) = placed.fold {
            self.branch(&[start, bar], children.iter().any(|child| child.node.is_on_solution));
            return self.fold(fold.shifted(x));
        }
        for child in children {
            let path = [start, bar, (x + child.x, bar.1), (x + child.x, child.top)];
            self.branch(&path, child.node.is_on_solution);
        }
    }

    /// Draws a legend entry at the origin, and moves the origin past it.
    fn entry(&mut self, swatch: Swatch, meaning: &str) {
        let (middle, area) = ((0.0, 0.0), Area::around((0.0, 0.0), 10.0, 10.0));
        match swatch {
            Swatch::Badge => self.badge(1, middle),
            Swatch::Frame(status) => self.framed(area, &[], status, status == NodeStatus::Goal),
            Swatch::Solution => self.branch(&area.midline(), true),
            Swatch::Fold => self.fold(area),
            Swatch::Jewel(number) => self.jewel(number, middle, 7.5, 0.0),
            Swatch::Label(text, colour) => self.canvas.write(self.text(text, colour, (-2.0, 0.0))),
        }
        let text = self.text(meaning, INK, (SWATCH / 2.0 + 4.0, 0.0)).anchored(Anchor::Start);
        self.origin.0 += self.canvas.fonts.width(meaning, text.size) + (SWATCH + 24.0) * self.scale;
        self.canvas.write(text);
    }
}
