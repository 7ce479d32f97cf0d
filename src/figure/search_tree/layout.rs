//! Where each node goes.
//!
//! Children stand in a row below their parent, each subtree as far left as its elder siblings allow.
//! Rows of nine soon outgrow a slide, so children that are all leaves may be folded into a box of
//! several rows. Lengths are whole numbers, and the finished tree is scaled to the slide.

use super::jewel::CELL;
use super::{FONTS, WIDTH};
use super::{Fate, SearchTree, TreeNode};

/// The part of the slide between the title and the legend.
pub const ROOM: Area = Area { left: 30, right: WIDTH - 30, top: 125, bottom: 795 };
pub const TEXT_SIZE: i32 = 15;
/// The height of a label or a note.
pub const LINE: i32 = 20;
/// Between a pendant's jewels and its frame.
pub const PADDING: i32 = 3;
pub const BADGE_RADIUS: i32 = 11;
/// From the foot of a node to the bar that joins its children, and from there to their labels.
pub const TO_BAR: i32 = 2 * BADGE_RADIUS + 9;
const FROM_BAR: i32 = 9;
const BOX_PADDING: i32 = 3;
const BETWEEN_TREES: i32 = 20;

/// Labels at this scale are easy to read from the back of a room.
const COMFORTABLE_SCALE: f64 = 0.95;
const SMALLEST_SCALE: f64 = 0.7;
/// Plain rows are easier to follow than boxes, so they are kept down to this scale.
const SMALLEST_UNFOLDED_SCALE: f64 = 1.2;
const LARGEST_SCALE: f64 = 2.4;

#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Area {
    fn centred(x: i32, width: i32, top: i32, height: i32) -> Self {
        Self { left: x - width / 2, right: x + width / 2, top, bottom: top + height }
    }

    pub fn shifted(self, right: i32) -> Self {
        Self { left: self.left + right, right: self.right + right, ..self }
    }

    fn join(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            top: self.top.min(other.top),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }
}

/// The sizes that all nodes share.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub frame_width: i32,
    pub frame_height: i32,
    /// With its label and its note.
    pub node_height: i32,
    gap: i32,
}

/// A node and what hangs below it.
pub struct Placed<'a> {
    pub node: &'a TreeNode,
    /// How far its centre is to the right of its parent's.
    pub x: i32,
    pub top: i32,
    pub children: Vec<Placed<'a>>,
    /// The box round its children, if they are folded.
    pub fold: Option<Area>,
    /// The room that the whole subtree takes, about its own centre.
    taken: Vec<Area>,
}

pub struct Layout<'a> {
    pub trees: Vec<Placed<'a>>,
    pub sizes: Sizes,
    pub extent: Area,
}

impl<'a> Layout<'a> {
    pub fn best(tree: &'a SearchTree) -> Self {
        let plain = Self::plain(tree);
        if plain.is_comfortable() {
            return plain;
        }
        let others = (1..tree.trees[0].pendant.len()).map(|columns| Self::new(tree, columns));
        others.fold(plain, Self::larger)
    }

    /// Unfolded, or folded by the board's own columns, which puts each child where its spell was cast.
    pub fn plain(tree: &'a SearchTree) -> Self {
        let unfolded = Self::new(tree, usize::MAX);
        if unfolded.scale() >= SMALLEST_UNFOLDED_SCALE {
            return unfolded;
        }
        unfolded.larger(Self::new(tree, tree.columns))
    }

    fn larger(self, other: Self) -> Self {
        if other.scale() > self.scale() { other } else { self }
    }

    fn new(tree: &'a SearchTree, fold_columns: usize) -> Self {
        let rows = tree.trees[0].pendant.len() / tree.columns;
        let frame_height = rows as i32 * CELL + 2 * PADDING;
        let sizes = Sizes {
            frame_width: tree.columns as i32 * CELL + 2 * PADDING,
            frame_height,
            node_height: LINE + frame_height + if tree.note_meaning.is_some() { LINE } else { 2 },
            gap: 6,
        };
        let placer = Placer { sizes, fold_columns };
        let mut trees = Vec::from_iter(tree.trees.iter().map(|root| placer.subtree(root, 0)));
        let taken = side_by_side(&mut trees, BETWEEN_TREES);
        let extent = taken.into_iter().reduce(Area::join).expect("there is a root");
        Self { trees, sizes, extent }
    }

    pub fn scale(&self) -> f64 {
        let across = f64::from(ROOM.width()) / f64::from(self.extent.width());
        let down = f64::from(ROOM.height()) / f64::from(self.extent.height());
        across.min(down).min(LARGEST_SCALE)
    }

    pub fn is_comfortable(&self) -> bool {
        self.scale() >= COMFORTABLE_SCALE
    }

    pub fn is_legible(&self) -> bool {
        self.scale() >= SMALLEST_SCALE
    }
}

struct Placer {
    sizes: Sizes,
    /// More leaves than this are folded into rows of this many.
    fold_columns: usize,
}

impl Placer {
    fn width(&self, node: &TreeNode) -> i32 {
        let texts = [&node.label].into_iter().chain(&node.note);
        let widths = texts.map(|text| FONTS.width(text, TEXT_SIZE.into()) as i32);
        (widths.fold(self.sizes.frame_width, i32::max) + self.sizes.gap + 1) / 2 * 2
    }

    fn subtree<'a>(&self, node: &'a TreeNode, top: i32) -> Placed<'a> {
        let height = self.sizes.node_height;
        let has_badge = matches!(node.fate, Fate::Expanded(_));
        let own_height = height + if has_badge { TO_BAR } else { 0 };
        let own = Area::centred(0, self.width(node), top, own_height);
        let mut placed =
            Placed { node, x: 0, top, children: Vec::new(), fold: None, taken: vec![own] };
        let bar = top + height + TO_BAR;
        let are_leaves = node.children.iter().all(|child| !matches!(child.fate, Fate::Expanded(_)));
        if are_leaves && node.children.len() > self.fold_columns {
            self.fold(&mut placed, bar);
        } else if !node.children.is_empty() {
            self.spread(&mut placed, bar);
        }
        placed
    }

    fn spread(&self, parent: &mut Placed, bar: i32) {
        let mut children = Vec::from_iter(
            parent.node.children.iter().map(|child| self.subtree(child, bar + FROM_BAR)),
        );
        let taken = side_by_side(&mut children, 0);
        let span = children[children.len() - 1].x;
        children.iter_mut().for_each(|child| child.x -= span / 2);
        parent.taken.extend(taken.into_iter().map(|area| area.shifted(-span / 2)));
        // The bar, made wide enough to keep cousins further apart than siblings.
        let width = span + self.sizes.frame_width + 3 * self.sizes.gap;
        parent.taken.push(Area::centred(0, width, bar, FROM_BAR + 1));
        parent.children = children;
    }

    fn fold(&self, parent: &mut Placed, top: i32) {
        let leaves = &parent.node.children;
        let width = leaves.iter().map(|leaf| self.width(leaf)).max().unwrap_or(0);
        let columns = self.fold_columns as i32;
        for (leaf, place) in leaves.iter().zip(0..) {
            let row_top = top + place / columns * self.sizes.node_height + BOX_PADDING;
            let x = (2 * (place % columns) + 1 - columns) * width / 2;
            parent.children.push(Placed { x, ..self.subtree(leaf, row_top) });
        }
        let rows = leaves.len().div_ceil(self.fold_columns) as i32;
        let height = rows * self.sizes.node_height + 3 * BOX_PADDING;
        let inside = columns * width + 2 * BOX_PADDING;
        parent.fold = Some(Area::centred(0, inside, top, height));
        parent.taken.push(Area::centred(0, inside + 2 * BOX_PADDING, top, height + BOX_PADDING));
    }
}

/// Moves each subtree just to the right of those before it, and returns the room that they take.
fn side_by_side(subtrees: &mut [Placed], gap: i32) -> Vec<Area> {
    let mut taken: Vec<Area> = Vec::new();
    for subtree in subtrees {
        let clearances = subtree.taken.iter().flat_map(|own| {
            let level =
                taken.iter().filter(|other| other.top < own.bottom && own.top < other.bottom);
            level.map(|other| other.right + gap - own.left)
        });
        subtree.x = clearances.max().unwrap_or(0);
        taken.extend(subtree.taken.iter().map(|area| area.shifted(subtree.x)));
    }
    taken
}
