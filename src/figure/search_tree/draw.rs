//! The slide: a title, the tree and its legend.

use super::jewel::{CELL, definitions, jewel};
use super::layout::{
    Area, BADGE_RADIUS, LINE, Layout, PADDING, Placed, ROOM, Sizes, TEXT_SIZE, TO_BAR,
};
use super::legend::legend;
use super::marks::{Anchor, INK, NOTE_INK, SOFT_INK, badge, branch, fold_box, framed, text};
use super::{Fate, SearchTree};
use super::{HEIGHT, WIDTH};

pub fn slide(tree: &SearchTree, layout: &Layout) -> String {
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="160mm" height="90mm" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="DejaVu Sans, sans-serif">
<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>
"#
    );
    svg += &definitions(tree.jewel_names.len());
    svg += &text(&tree.title, 38, INK, Anchor::Start, 40, 48);
    svg += &text(&tree.subtitle, 23, SOFT_INK, Anchor::Start, 40, 94);
    let scale = layout.scale();
    let extent = layout.extent;
    let left = f64::from(ROOM.left + ROOM.right) / 2.0
        - scale * f64::from(extent.left + extent.right) / 2.0;
    let top = f64::from(ROOM.top + ROOM.bottom) / 2.0
        - scale * f64::from(extent.top + extent.bottom) / 2.0;
    svg += &format!("\n<g transform=\"translate({left:.1} {top:.1}) scale({scale:.4})\">\n");
    let mut painter = Painter { svg, sizes: layout.sizes, columns: tree.columns, has_folds: false };
    layout.trees.iter().for_each(|root| painter.subtree(root, root.x));
    format!("{}</g>\n{}</svg>\n", painter.svg, legend(tree, painter.has_folds))
}

struct Painter {
    svg: String,
    sizes: Sizes,
    columns: usize,
    has_folds: bool,
}

impl Painter {
    fn subtree(&mut self, placed: &Placed, x: i32) {
        let foot = placed.top + self.sizes.node_height;
        self.branches(placed, x, foot);
        self.node(placed, x);
        if let Fate::Expanded(step) = placed.node.fate {
            self.svg += &badge(step, x, foot + BADGE_RADIUS + 1);
        }
        self.svg.push('\n');
        placed.children.iter().for_each(|child| self.subtree(child, x + child.x));
    }

    fn branches(&mut self, placed: &Placed, x: i32, foot: i32) {
        let from = format!("M{x} {}V{}", foot + BADGE_RADIUS, foot + TO_BAR);
        if let Some(fold) = placed.fold {
            self.svg +=
                &branch(&from, placed.children.iter().any(|child| child.node.is_on_solution));
            self.svg += &fold_box(fold.shifted(x));
            self.has_folds = true;
            return;
        }
        // The solution's branch comes last, so that it lies on top.
        for is_on_solution in [false, true] {
            let children =
                placed.children.iter().filter(|child| child.node.is_on_solution == is_on_solution);
            let path = String::from_iter(
                children.map(|child| format!("{from}H{}V{}", x + child.x, child.top)),
            );
            if !path.is_empty() {
                self.svg += &branch(&path, is_on_solution);
            }
        }
    }

    fn node(&mut self, placed: &Placed, x: i32) {
        let node = placed.node;
        let left = x - self.sizes.frame_width / 2;
        let top = placed.top + LINE;
        let frame = Area {
            left,
            right: left + self.sizes.frame_width,
            top,
            bottom: top + self.sizes.frame_height,
        };
        let centre = |edge: i32, place: usize| edge + PADDING + place as i32 * CELL + CELL / 2;
        let jewels = node.pendant.iter().enumerate().map(|(cell, &number)| {
            jewel(
                number.into(),
                centre(left, cell % self.columns),
                centre(top, cell / self.columns),
            )
        });
        self.svg += &framed(frame, &String::from_iter(jewels), node.fate, node.is_on_solution);
        self.svg += &text(&node.label, TEXT_SIZE, INK, Anchor::Middle, x, placed.top + LINE / 2);
        if let Some(note) = &node.note {
            self.svg +=
                &text(note, TEXT_SIZE, NOTE_INK, Anchor::Middle, x, frame.bottom + LINE / 2 + 2);
        }
    }
}
