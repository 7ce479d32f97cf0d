//! The counts of a graph search from an unsolvable start, which are the same for all such starts.

use crate::jewels::Counts;

/// A search from the start alone. It ends with an empty frontier, having expanded every state that
/// the start reaches, and each of them once:
///
/// - `bfs`, `ucs` and `greedy` never keep a reached state, and `dfs` skips an expanded one.
/// - `astar` keeps a state again only at a smaller depth, and skips the deeper nodes. Every
///   heuristic is consistent, so it first expands a state at its least depth.
pub fn one_sided(reachable: u128, cells: u128) -> Counts {
    Counts { expanded: reachable, generated: reachable * cells, frontier: 0, stored: reachable }
}

/// `bidirectional`, given the sizes of the levels on each side. The sides never meet, so those
/// sizes alone decide which of them moves, and they do not depend on the start.
pub fn two_sided(from_start: &[u128], from_goals: &[u128], cells: u128) -> Counts {
    let mut sides = [from_start, from_goals];
    let mut expanded = 0;
    loop {
        let waiting = sides.map(|levels| levels.first().copied().unwrap_or(0));
        let near = usize::from(waiting[1] < waiting[0]);
        if waiting[near] == 0 {
            let frontier = waiting[1 - near];
            let generated = expanded * cells;
            return Counts { expanded, generated, frontier, stored: expanded + frontier };
        }
        expanded += waiting[near];
        sides[near] = &sides[near][1..];
    }
}
