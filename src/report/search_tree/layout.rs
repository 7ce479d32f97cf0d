//! Computes the position of each node.
//!
//! Children stand in a row below their parent, each subtree as far left as its elder siblings allow.
//! Rows of nine soon outgrow a slide, so children that are all leaves may be folded into a box of
//! several rows. The finished tree is scaled to the slide.

use super::{FONTS, NodeStatus, SearchTree, TreeNode};
use crate::figure::draw::area::Area;

/// The part of the slide between the title and the legend.
pub const TREE_AREA: Area = Area { left: 30.0, right: 1570.0, top: 125.0, bottom: 795.0 };
/// The side of a jewel's cell.
pub const CELL_SIZE: f64 = 14.0;
pub const TEXT_SIZE: f64 = 15.0;
/// The height of a label or a note.
pub const LINE_HEIGHT: f64 = 20.0;
/// Between a pendant's jewels and its frame.
pub const PADDING: f64 = 3.0;
pub const BADGE_RADIUS: f64 = 11.0;
/// From the foot of a node to the bar that joins its children, and from there to their labels.
pub const TO_BAR: f64 = 2.0 * BADGE_RADIUS + 9.0;
const FROM_BAR: f64 = 9.0;
const BOX_PADDING: f64 = 3.0;
const BETWEEN_TREES: f64 = 20.0;

/// Labels at this scale are easy to read from the back of a room.
const COMFORTABLE_SCALE: f64 = 0.95;
const MIN_SCALE: f64 = 0.7;
/// Plain rows are easier to follow than boxes, so they are kept down to this scale.
const MIN_UNFOLDED_SCALE: f64 = 1.2;
const MAX_SCALE: f64 = 2.4;

fn centred(width: f64, top: f64, height: f64) -> Area {
    Area::from_corners((-width / 2.0, top), (width / 2.0, top + height))
}

fn join(a: Area, b: Area) -> Area {
    Area::from_corners(
        (a.left.min(b.left), a.top.min(b.top)),
        (a.right.max(b.right), a.bottom.max(b.bottom)),
    )
}

/// The sizes that all nodes share.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub frame_width: f64,
    pub frame_height: f64,
    /// With its label and its note.
    pub node_height: f64,
    gap: f64,
}

/// A node and its subtree, with their positions.
pub struct PlacedNode<'a> {
    pub node: &'a TreeNode,
    /// How far its centre is to the right of its parent's.
    pub x: f64,
    pub top: f64,
    pub children: Vec<PlacedNode<'a>>,
    /// The box round its children, if they are folded.
    pub fold: Option<Area>,
    /// The areas that the subtree occupies, relative to its centre.
    occupied: Vec<Area>,
}

impl PlacedNode<'_> {
    pub fn has_folds(&self) -> bool {
        self.fold.is_some() || self.children.iter().any(Self::has_folds)
    }
}

pub struct TreeLayout<'a> {
    pub trees: Vec<PlacedNode<'a>>,
    pub sizes: Sizes,
    pub extent: Area,
}

impl<'a> TreeLayout<'a> {
    pub fn best(tree: &'a SearchTree) -> Self {
        let plain = Self::plain(tree);
        if plain.is_comfortable() {
            return plain;
        }
        let others = (1..tree.roots[0].pendant.len()).map(|columns| Self::new(tree, columns));
        others.fold(plain, Self::larger)
    }

    /// Unfolded, or folded by the board's own columns, which puts each child where its spell was cast.
    pub fn plain(tree: &'a SearchTree) -> Self {
        let unfolded = Self::new(tree, usize::MAX);
        if unfolded.scale() >= MIN_UNFOLDED_SCALE {
            return unfolded;
        }
        unfolded.larger(Self::new(tree, tree.columns))
    }

    fn larger(self, other: Self) -> Self {
        if other.scale() > self.scale() { other } else { self }
    }

    fn new(tree: &'a SearchTree, fold_columns: usize) -> Self {
        let rows = tree.roots[0].pendant.len() / tree.columns;
        let frame_height = rows as f64 * CELL_SIZE + 2.0 * PADDING;
        let sizes = Sizes {
            frame_width: tree.columns as f64 * CELL_SIZE + 2.0 * PADDING,
            frame_height,
            node_height: LINE_HEIGHT
                + frame_height
                + if tree.note_meaning.is_some() { LINE_HEIGHT } else { 2.0 },
            gap: 6.0,
        };
        let placer = Placer { sizes, fold_columns };
        let mut trees: Vec<_> = tree.roots.iter().map(|root| placer.subtree(root, 0.0)).collect();
        let occupied = side_by_side(&mut trees, BETWEEN_TREES);
        let extent = occupied.into_iter().reduce(join).expect("there is a root");
        Self { trees, sizes, extent }
    }

    pub fn scale(&self) -> f64 {
        let across = TREE_AREA.width() / self.extent.width();
        let down = TREE_AREA.height() / self.extent.height();
        across.min(down).min(MAX_SCALE)
    }

    pub fn is_comfortable(&self) -> bool {
        self.scale() >= COMFORTABLE_SCALE
    }

    pub fn is_legible(&self) -> bool {
        self.scale() >= MIN_SCALE
    }
}

struct Placer {
    sizes: Sizes,
    /// More leaves than this are folded into rows of this many.
    fold_columns: usize,
}

impl Placer {
    fn width(&self, node: &TreeNode) -> f64 {
        let texts = [&node.label].into_iter().chain(&node.note);
        let widths = texts.map(|text| FONTS.width(text, TEXT_SIZE));
        widths.fold(self.sizes.frame_width, f64::max) + self.sizes.gap
    }

    fn subtree<'a>(&self, node: &'a TreeNode, top: f64) -> PlacedNode<'a> {
        let height = self.sizes.node_height;
        let has_badge = matches!(node.status, NodeStatus::Expanded(_));
        let node_height = height + if has_badge { TO_BAR } else { 0.0 };
        let area = centred(self.width(node), top, node_height);
        let mut placed = PlacedNode {
            node,
            x: 0.0,
            top,
            children: Vec::new(),
            fold: None,
            occupied: vec![area],
        };
        let bar = top + height + TO_BAR;
        let are_leaves =
            node.children.iter().all(|child| !matches!(child.status, NodeStatus::Expanded(_)));
        if are_leaves && node.children.len() > self.fold_columns {
            self.fold(&mut placed, bar);
        } else if !node.children.is_empty() {
            self.spread(&mut placed, bar);
        }
        placed
    }

    fn spread(&self, parent: &mut PlacedNode, bar: f64) {
        let mut children: Vec<_> =
            parent.node.children.iter().map(|child| self.subtree(child, bar + FROM_BAR)).collect();
        let occupied = side_by_side(&mut children, 0.0);
        let span = children[children.len() - 1].x;
        children.iter_mut().for_each(|child| child.x -= span / 2.0);
        parent.occupied.extend(occupied.into_iter().map(|area| area.shifted(-span / 2.0)));
        // The bar, made wide enough to keep cousins further apart than siblings.
        let width = span + self.sizes.frame_width + 3.0 * self.sizes.gap;
        parent.occupied.push(centred(width, bar, FROM_BAR + 1.0));
        parent.children = children;
    }

    fn fold(&self, parent: &mut PlacedNode, top: f64) {
        let leaves = &parent.node.children;
        let width = leaves.iter().map(|leaf| self.width(leaf)).fold(0.0, f64::max);
        let columns = self.fold_columns as f64;
        for (leaf, index) in leaves.iter().zip((0..).map(f64::from)) {
            let row_top = top + (index / columns).floor() * self.sizes.node_height + BOX_PADDING;
            let x = (2.0 * (index % columns) + 1.0 - columns) * width / 2.0;
            parent.children.push(PlacedNode { x, ..self.subtree(leaf, row_top) });
        }
        let rows = leaves.len().div_ceil(self.fold_columns) as f64;
        let height = rows * self.sizes.node_height + 3.0 * BOX_PADDING;
        let inside = columns * width + 2.0 * BOX_PADDING;
        parent.fold = Some(centred(inside, top, height));
        parent.occupied.push(centred(inside + 2.0 * BOX_PADDING, top, height + BOX_PADDING));
    }
}

/// Moves each subtree just to the right of the previous ones, and returns the areas occupied.
fn side_by_side(subtrees: &mut [PlacedNode], gap: f64) -> Vec<Area> {
    let mut occupied: Vec<Area> = Vec::new();
    for subtree in subtrees {
        let clearances = subtree.occupied.iter().flat_map(|area| {
            let level =
                occupied.iter().filter(|other| other.top < area.bottom && area.top < other.bottom);
            level.map(|other| other.right + gap - area.left)
        });
        subtree.x = clearances.reduce(f64::max).unwrap_or(0.0);
        occupied.extend(subtree.occupied.iter().map(|area| area.shifted(subtree.x)));
    }
    occupied
}
