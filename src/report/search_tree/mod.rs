//! Draws a search tree of pendants to fill a slide, for the command line. Unlike the rest of
//! `report/`, it reads no results folder.

mod draw;
mod layout;

use std::sync::LazyLock;

use self::layout::TreeLayout;
use crate::error::Result;
use crate::figure::draw::canvas::Canvas;
use crate::figure::{Figure, Fonts, Page};

static FONTS: LazyLock<Fonts> = LazyLock::new(Fonts::default);

pub struct SearchTree {
    pub title: String,
    pub subtitle: String,
    /// The number of columns in each pendant.
    pub columns: usize,
    /// In the order of the cycle.
    pub jewel_names: Vec<String>,
    /// What the nodes' notes are, if they have any.
    pub note_meaning: Option<&'static str>,
    /// The roots, from left to right. There is at least one.
    pub roots: Vec<TreeNode>,
}

pub struct TreeNode {
    /// Each cell's index in the cycle of jewels, in reading order.
    pub pendant: Vec<u8>,
    /// Written above it: the spell that made it.
    pub label: String,
    /// Written below it.
    pub note: Option<String>,
    pub status: NodeStatus,
    pub is_on_solution: bool,
    pub children: Vec<TreeNode>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeStatus {
    /// With the number of its step.
    Expanded(usize),
    Frontier,
    Duplicate,
    AtLimit,
    /// The node at which the search succeeded.
    Goal,
}

impl SearchTree {
    /// Whether a slide can hold it with labels that can still be read.
    pub fn fits_on_slide(&self) -> bool {
        TreeLayout::best(self).is_legible()
    }

    /// Whether a slide can hold it without crowding.
    pub fn fits_comfortably(&self) -> bool {
        TreeLayout::plain(self).is_comfortable()
    }

    pub fn to_svg(&self) -> Result<String> {
        let finished = Canvas::draw(Page::new(&Figure::default().tidy(true)), &FONTS, |canvas| {
            draw::slide(canvas, self, &TreeLayout::best(self));
            Ok(())
        })?;
        Ok(finished.svg)
    }

    fn nodes(&self) -> Vec<&TreeNode> {
        let mut nodes: Vec<_> = self.roots.iter().collect();
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            nodes.extend(&node.children);
            next += 1;
        }
        nodes
    }
}
