//! A recorded search as a picture of its tree.

use super::output::Found;
use crate::jewels::{Cell, Jewels, NodeIndex, Priority, Puzzle, SearchRecord, Side, Status, Step};
use crate::report::search_tree::{NodeFate, SearchTree, TreeNode};
use crate::text::format::{pluralize, with_thousands_separators};

/// No slide has room for more.
pub const MAX_DRAWN_STEPS: usize = 60;

/// The whole tree, if a slide has room for it; otherwise as many steps as fit with ease, and at
/// least one.
pub fn picture(found: &Found, record: &SearchRecord) -> SearchTree {
    let after = |steps: usize| Moment { found, record, steps: &record.steps[..steps] };
    let last = after(record.steps.len());
    let whole = last.is_the_end().then(|| last.picture()).filter(SearchTree::fits_a_slide);
    let pictures = (2..=record.steps.len()).map(|steps| after(steps).picture());
    whole
        .or_else(|| pictures.take_while(SearchTree::fits_with_ease).last())
        .unwrap_or_else(|| after(record.steps.len().min(1)).picture())
}

/// A search after some steps.
struct Moment<'a> {
    found: &'a Found<'a>,
    record: &'a SearchRecord,
    steps: &'a [Step],
}

impl Moment<'_> {
    fn is_the_end(&self) -> bool {
        self.steps.len() as u128 == self.found.expanded()
    }

    fn picture(&self) -> SearchTree {
        let puzzle = self.found.puzzle;
        let letters = puzzle.letters(self.found.pendant);
        let rows = letters.as_bytes().chunks(puzzle.board.columns).map(String::from_utf8_lossy);
        SearchTree {
            title: format!("{} from {}", self.found.title(), Vec::from_iter(rows).join("/")),
            subtitle: self.subtitle(),
            columns: puzzle.board.columns,
            jewel_names: jewel_names(&puzzle.jewels),
            note_meaning: self
                .record
                .node(0)
                .estimate
                .map(|_| if self.adds_depth() { "depth + estimate" } else { "estimate" }),
            trees: self.trees(),
        }
    }

    fn adds_depth(&self) -> bool {
        match self.found.strategy.properties().priority {
            Some(Priority::DepthAndEstimate) => true,
            Some(Priority::Estimate) | None => false,
        }
    }

    fn subtitle(&self) -> String {
        let all = pluralize(self.found.expanded(), "expansion");
        let extent = if self.is_the_end() {
            format!("The whole search: {all}.")
        } else {
            format!("Only the first {} of {all}.", with_thousands_separators(self.steps.len()))
        };
        let spells = self.found.moves().unwrap_or_default();
        let names = || self.found.first_cell.cell_names(&self.found.puzzle.board, spells);
        let ending = match self.found.outcome.status {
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
        let made = self
            .steps
            .last()
            .map_or(self.record.nodes.len() as NodeIndex, |step| step.children.end);
        let roots = (0..made).filter(|&node| self.record.node(node).parent.is_none());
        let deepens = self.steps.first().is_some_and(|step| step.limit.is_some());
        let tree = |(number, root): (usize, NodeIndex)| {
            let made = self.record.node(root);
            let solution = self.found.outcome.solution.as_ref().zip(self.found.moves());
            let (label, onward) = match made.side {
                Side::Start if deepens => {
                    let onward = solution
                        .map(|(_, moves)| moves.to_vec())
                        .filter(|moves| moves.len() == number);
                    (format!("limit {number}"), onward)
                }
                Side::Start => ("start".to_owned(), solution.map(|(_, moves)| moves.to_vec())),
                Side::Goal => {
                    let puzzle = self.found.puzzle;
                    let solution = solution.filter(|(solution, _)| {
                        puzzle.goals()[solution.goal] == puzzle.nth(made.state)
                    });
                    (
                        "goal".to_owned(),
                        solution.map(|(_, moves)| moves.iter().rev().copied().collect()),
                    )
                }
            };
            TreeNode { label, ..self.node(root, 0, onward.as_deref()) }
        };
        roots.enumerate().map(tree).collect()
    }

    /// `onward` is the rest of the solution, if that passes through this node.
    fn node(&self, place: NodeIndex, depth: u32, onward: Option<&[Cell]>) -> TreeNode {
        let made = self.record.node(place);
        let puzzle = self.found.puzzle;
        let step = self.steps.iter().position(|step| step.node == place);
        let child = |child: NodeIndex| {
            let cell = self.record.node(child).cell;
            self.node(child, depth + 1, onward.and_then(|onward| onward.strip_prefix(&[cell])))
        };
        let mut children =
            Vec::from_iter(step.into_iter().flat_map(|step| self.steps[step].children.clone()));
        // A depth-limited search makes its last child first.
        children.sort_by_key(|&child| self.record.node(child).spell);
        TreeNode {
            pendant: puzzle.nth(made.state),
            label: self.found.first_cell.cell_name(&puzzle.board, made.cell),
            note: match made.estimate {
                Some(estimate) if made.is_kept && self.adds_depth() => {
                    Some(format!("{depth}+{estimate}"))
                }
                Some(estimate) if made.is_kept => Some(estimate.to_string()),
                _ => None,
            },
            fate: step.map_or_else(
                || self.fate_of_leaf(place, onward.is_some()),
                |step| NodeFate::Expanded(step + 1),
            ),
            is_on_solution: onward.is_some(),
            children: children.into_iter().map(child).collect(),
        }
    }

    fn fate_of_leaf(&self, place: NodeIndex, is_on_solution: bool) -> NodeFate {
        let waiting = match self.steps.last() {
            Some(step) if !self.is_the_end() => &step.waiting,
            _ => &self.record.last_waiting,
        };
        if waiting.as_ref().is_some_and(|waiting| waiting.contains(&place)) {
            NodeFate::Waiting
        } else if is_on_solution {
            NodeFate::Found
        } else if self.found.strategy.is_tree_search() {
            // It left the frontier unexpanded, and a tree search drops no repeats.
            NodeFate::AtLimit
        } else {
            NodeFate::Repeat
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
