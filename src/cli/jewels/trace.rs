//! The steps of a search, as a table and as JSON.

use serde_json::json;

use super::output::{SearchResult, cell_names};
use crate::jewels::{NodeIndex, SearchRecord, Side, Strategy};
use crate::table::Listing;
use crate::text::format::{pluralize, with_thousands_separators};

/// A longer frontier is counted but not listed.
pub const MAX_LISTED: usize = 12;
/// Of a longer path the table shows only the end.
const MAX_SHOWN_MOVES: usize = 8;
/// A longer path is `null` in JSON, as it is empty in `starts.csv`.
const MAX_JSON_MOVES: usize = 100;

pub struct Trace<'a> {
    pub result: &'a SearchResult<'a>,
    pub record: SearchRecord,
}

impl Trace<'_> {
    fn pendant(&self, node: NodeIndex) -> String {
        let puzzle = self.result.puzzle;
        puzzle.letters(&puzzle.nth(self.record.node(node).state))
    }

    fn side(&self, node: NodeIndex) -> Option<Side> {
        (self.result.strategy == Strategy::Bidirectional).then(|| self.record.node(node).side)
    }

    pub fn to_json_lines(&self) -> impl Iterator<Item = serde_json::Value> {
        let moves = |node: NodeIndex| {
            let is_short = self.record.ancestry(node).nth(MAX_JSON_MOVES + 1).is_none();
            is_short.then(|| cell_names(self.result.puzzle, &self.record.moves(node)))
        };
        let waiting = move |&node: &NodeIndex| {
            json!({
                "pendant": self.pendant(node),
                "moves": moves(node),
                "side": self.side(node),
            })
        };
        (1_usize..).zip(&self.record.steps).map(move |(number, step)| {
            json!({
                "step": number,
                "pendant": self.pendant(step.node),
                "moves": moves(step.node),
                "depth": step.depth,
                "estimate": self.record.node(step.node).estimate,
                "frontier": step.frontier_size,
                "waiting": step.frontier_nodes.as_ref().map(|nodes| nodes.iter().map(waiting).collect::<Vec<_>>()),
                "strategy": self.result.strategy,
                "depth_limit": step.limit,
                "side": self.side(step.node),
            })
        })
    }

    /// A node's path: `B2 C1` from the start, or `B2 to DDDD` on the goal's side.
    fn path(&self, node: NodeIndex) -> String {
        let name =
            |cells: &[_]| self.result.first_cell.cell_names(&self.result.puzzle.board, cells);
        let mut last: Vec<_> = self.record.ancestry(node).take(MAX_SHOWN_MOVES + 2).collect();
        match self.record.node(node).side {
            Side::Start if last.len() == 1 => "start".to_owned(),
            Side::Start if last.len() > MAX_SHOWN_MOVES + 1 => {
                last.truncate(MAX_SHOWN_MOVES - 1);
                format!("… {}", name(&last.iter().rev().map(|node| node.cell).collect::<Vec<_>>()))
            }
            Side::Start => name(&self.record.moves(node)),
            Side::Goal if last.len() == 1 => format!("goal {}", self.goal(node)),
            Side::Goal => format!("{} to goal {}", name(&self.record.moves(node)), self.goal(node)),
        }
    }

    /// The first jewel of a node's goal, which is enough to tell the goals apart.
    fn goal(&self, node: NodeIndex) -> String {
        let puzzle = self.result.puzzle;
        let root = self.record.ancestry(node).last().map_or(0, |root| root.state);
        puzzle.letters(&puzzle.nth(root)[..1])
    }

    pub fn table(&self) -> String {
        let steps: Vec<_> = (1_usize..).zip(&self.record.steps).collect();
        let paths =
            |nodes: &[NodeIndex]| nodes.iter().map(|&node| self.path(node)).collect::<Vec<_>>();
        let table = Listing::builder(&steps)
            .formatted_number("step", |(number, _)| Some(number.to_string()))
            .text("side", |(_, step)| Some(self.side(step.node)?.to_string()))
            .text("pendant", |(_, step)| Some(self.pendant(step.node)))
            .text("moves", |(_, step)| Some(self.path(step.node)))
            .formatted_number("depth", |(_, step)| Some(step.depth.to_string()))
            .formatted_number("estimate", |(_, step)| {
                Some(self.record.node(step.node).estimate?.to_string())
            })
            .number("frontier", |(_, step)| step.frontier_size)
            .text("waiting, next first", |(_, step)| {
                Some(paths(step.frontier_nodes.as_ref()?).join(", "))
            })
            .finish_untruncated()
            .to_string();
        let mut lines = table.lines();
        let mut text = format!("{}: {}\n", self.result.title(), self.extent());
        text.extend(lines.next().map(|headings| format!("\n{headings}\n")));
        let mut last_limit = None;
        for (line, (_, step)) in lines.zip(&steps) {
            if let Some(limit) = step.limit
                && step.limit != last_limit
            {
                if last_limit.is_none() {
                    text += "  limit 0: the start is tested, but not expanded\n";
                }
                text += &format!("  limit {limit}\n");
                last_limit = step.limit;
            }
            text += &format!("{line}\n");
        }
        text
    }

    fn extent(&self) -> String {
        let total = pluralize(self.result.expanded(), "expansion");
        match self.record.steps.len() {
            traced if traced as u128 == self.result.expanded() => total,
            traced => format!("the first {} of {total}", with_thousands_separators(traced)),
        }
    }
}
