//! The counts of the tree searches in closed form.
//!
//! Every node has one child per cell, so a subtree's size depends only on its height, and the
//! counts follow from the path to the goal. Each function returns `None` on overflow.

use crate::jewels::states::Spell;
use crate::jewels::{Counts, GoalTest};

/// The nodes in the first `levels` levels of a tree.
pub fn nodes_above(levels: u32, cells: u128) -> Option<u128> {
    (0..levels).try_fold(0u128, |nodes, _| nodes.checked_mul(cells)?.checked_add(1))
}

pub fn bfs_tree(moves: &[Spell], goal_test: GoalTest, cells: u128) -> Option<Counts> {
    // The goal's number when nodes are numbered level by level from 0.
    let goal_number = moves.iter().try_fold(0u128, |parent, &spell| {
        parent.checked_mul(cells)?.checked_add(u128::from(spell) + 1)
    })?;
    let (expanded, generated) = match goal_test {
        GoalTest::Generate => (goal_number.div_ceil(cells), goal_number),
        GoalTest::Expand => (goal_number, goal_number.checked_mul(cells)?),
    };
    Some(Counts {
        expanded,
        generated,
        frontier: generated - expanded,
        stored: generated.checked_add(1)?,
    })
}

/// A depth-limited search whose first goal lies at the end of `moves`.
pub fn dls(moves: &[Spell], depth_limit: u32, cells: u128) -> Option<Counts> {
    let mut expanded = moves.len() as u128;
    let mut frontier = 0;
    for (depth, &spell) in (1..).zip(moves) {
        if spell > 0 {
            // The earlier siblings' subtrees were searched in full.
            expanded = expanded
                .checked_add(nodes_above(depth_limit - depth, cells)?.checked_mul(spell.into())?)?;
        }
        frontier += cells - 1 - u128::from(spell);
    }
    Some(Counts {
        expanded,
        generated: expanded.checked_mul(cells)?,
        frontier,
        stored: frontier + moves.len() as u128 + 1,
    })
}

/// A depth-limited search that finds nothing.
pub fn cutoff(depth_limit: u32, cells: u128) -> Option<Counts> {
    let expanded = nodes_above(depth_limit, cells)?;
    Some(Counts { expanded, generated: expanded.checked_mul(cells)?, frontier: 0, stored: 0 })
}

pub fn ids(moves: &[Spell], cells: u128) -> Option<Counts> {
    let last = dls(moves, moves.len() as u32, cells)?;
    let expanded = (0..moves.len() as u32)
        .try_fold(last.expanded, |sum, limit| sum.checked_add(nodes_above(limit, cells)?))?;
    Some(Counts { expanded, generated: expanded.checked_mul(cells)?, ..last })
}
