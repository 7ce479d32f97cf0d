//! Converts a recorded search into a tree to draw.

use super::output::SearchResult;
use crate::jewels::{Cell, Jewels, NodeIndex, Priority, Puzzle, SearchRecord, Side, Status, Step};
use crate::report::search_tree::{NodeStatus, SearchTree, TreeNode};
use crate::text::format::{pluralize, with_thousands_separators};

/// No slide has room for more.
pub const MAX_DRAWN_STEPS: usize = 60;

/// The whole tree, if a slide has room for it; otherwise as many steps as fit with ease, and at
/// least one.
pub fn build_tree(result: &SearchResult, record: &SearchRecord) -> SearchTree {
    let after = |steps: usize| Snapshot { result, record, steps: &record.steps[..steps] };
    let last = after(record.steps.len());
    let complete = last.is_complete().then(|| last.to_tree()).filter(SearchTree::fits_on_slide);
    let partial = (2..=record.steps.len()).map(|steps| after(steps).to_tree());
    complete
        .or_else(|| partial.take_while(SearchTree::fits_comfortably).last())
        .unwrap_or_else(|| after(record.steps.len().min(1)).to_tree())
}

/// A search after some steps.
struct Snapshot<'a> {
    result: &'a SearchResult<'a>,
    record: &'a SearchRecord,
    steps: &'a [Step],
}

impl Snapshot<'_> {
    fn is_complete(&self) -> bool {
        self.steps.len() as u128 == self.result.expanded()
    }

    fn to_tree(&self) -> SearchTree {
        let puzzle = self.result.puzzle;
        let letters = puzzle.letters(self.result.pendant);
        let rows = letters.as_bytes().chunks(puzzle.board.columns).map(String::from_utf8_lossy);
        SearchTree {
            title: format!("{} from {}", self.result.title(), rows.collect::<Vec<_>>().join("/")),
            subtitle: self.subtitle(),
            columns: puzzle.board.columns,
            jewel_names: jewel_names(&puzzle.jewels),
            note_meaning: self
                .record
                .node(0)
                .estimate
                .map(|_| if self.adds_depth() { "depth + estimate" } else { "estimate" }),
            roots: self.trees(),
        }
    }

    fn adds_depth(&self) -> bool {
        match self.result.strategy.properties().informed_priority {
            Some(Priority::DepthAndEstimate) => true,
            Some(Priority::Estimate) | None => false,
        }
    }

    fn subtitle(&self) -> String {
        let total = pluralize(self.result.expanded(), "expansion");
        let extent = if self.is_complete() {
            format!("The whole search: {total}.")
        } else {
            format!("Only the first {} of {total}.", with_thousands_separators(self.steps.len()))
        };
        let spells = self.result.moves().unwrap_or_default();
        let names = || self.result.first_cell.cell_names(&self.result.puzzle.board, spells);
        let ending = match self.result.outcome.status {
            Status::Solved if spells.is_empty() => "The start is already solved.".to_owned(),
            Status::Solved if spells.len() <= 8 => format!("It finds {}.", names()),
            Status::Solved => {
                format!("It finds a solution of {}.", pluralize(spells.len(), "spell"))
            }
            Status::Unsolvable => "There is no solution.".to_owned(),
            Status::Cutoff => "It finds no solution within its depth limit.".to_owned(),
            Status::Limit => "It gives up at its limit of nodes.".to_owned(),
        };
        format!("{extent} {ending}")
    }

    /// A tree per root: one for each limit of iterative deepening, or for each end of `bidirectional`.
    fn trees(&self) -> Vec<TreeNode> {
        let node_count = self
            .steps
            .last()
            .map_or(self.record.nodes.len() as NodeIndex, |step| step.children.end);
        let roots = (0..node_count).filter(|&node| self.record.node(node).parent.is_none());
        let deepens = self.steps.first().is_some_and(|step| step.limit.is_some());
        let tree = |(number, root): (usize, NodeIndex)| {
            let recorded = self.record.node(root);
            let solution = self.result.outcome.solution.as_ref().zip(self.result.moves());
            let (label, remaining_moves) = match recorded.side {
                Side::Start if deepens => {
                    let remaining_moves = solution
                        .map(|(_, moves)| moves.to_vec())
                        .filter(|moves| moves.len() == number);
                    (format!("limit {number}"), remaining_moves)
                }
                Side::Start => ("start".to_owned(), solution.map(|(_, moves)| moves.to_vec())),
                Side::Goal => {
                    let puzzle = self.result.puzzle;
                    let solution = solution.filter(|(solution, _)| {
                        puzzle.goals()[solution.goal] == puzzle.nth(recorded.state)
                    });
                    (
                        "goal".to_owned(),
                        solution.map(|(_, moves)| moves.iter().rev().copied().collect()),
                    )
                }
            };
            TreeNode { label, ..self.node(root, 0, remaining_moves.as_deref()) }
        };
        roots.enumerate().map(tree).collect()
    }

    /// `remaining_moves` is the rest of the solution, if that passes through this node.
    fn node(&self, index: NodeIndex, depth: u32, remaining_moves: Option<&[Cell]>) -> TreeNode {
        let recorded = self.record.node(index);
        let puzzle = self.result.puzzle;
        let step = self.steps.iter().position(|step| step.node == index);
        let child = |child: NodeIndex| {
            let cell = self.record.node(child).cell;
            self.node(
                child,
                depth + 1,
                remaining_moves.and_then(|remaining_moves| remaining_moves.strip_prefix(&[cell])),
            )
        };
        let mut children: Vec<_> =
            step.into_iter().flat_map(|step| self.steps[step].children.clone()).collect();
        // A depth-limited search makes its last child first.
        children.sort_by_key(|&child| self.record.node(child).spell);
        TreeNode {
            pendant: puzzle.nth(recorded.state),
            label: self.result.first_cell.cell_name(&puzzle.board, recorded.cell),
            note: match recorded.estimate {
                Some(estimate) if recorded.is_kept && self.adds_depth() => {
                    Some(format!("{depth}+{estimate}"))
                }
                Some(estimate) if recorded.is_kept => Some(estimate.to_string()),
                _ => None,
            },
            status: step.map_or_else(
                || self.leaf_status(index, remaining_moves.is_some()),
                |step| NodeStatus::Expanded(step + 1),
            ),
            is_on_solution: remaining_moves.is_some(),
            children: children.into_iter().map(child).collect(),
        }
    }

    fn leaf_status(&self, index: NodeIndex, is_on_solution: bool) -> NodeStatus {
        let waiting = match self.steps.last() {
            Some(step) if !self.is_complete() => &step.frontier_nodes,
            _ => &self.record.final_frontier,
        };
        if waiting.as_ref().is_some_and(|waiting| waiting.contains(&index)) {
            NodeStatus::Frontier
        } else if is_on_solution {
            NodeStatus::Goal
        } else if self.result.strategy.is_tree_search() {
            // It left the frontier unexpanded, and a tree search drops no repeats.
            NodeStatus::AtLimit
        } else {
            NodeStatus::Duplicate
        }
    }
}

fn jewel_names(jewels: &Jewels) -> Vec<String> {
    if *jewels == Puzzle::default().jewels {
        ["D diamond", "R ruby", "E emerald"].map(String::from).into()
    } else {
        jewels.letters().chars().map(String::from).collect()
    }
}
