//! Outcomes and boards as text and as JSON.

use serde_json::json;

use crate::jewels::{
    Cell, FirstCell, Options, Outcome, Pendant, Puzzle, Shortest, Status, Strategy,
};
use crate::text::format::{pluralize, with_thousands_separators};
use crate::text::named::Named;

pub const LINE_WIDTH: usize = 78;
/// Past this many spells, only the first and the last board are shown.
const MAX_BOARDS: usize = 100;

/// The result of one strategy, with the context needed to print it.
pub struct SearchResult<'a> {
    pub puzzle: &'a Puzzle,
    pub options: &'a Options,
    pub first_cell: FirstCell,
    pub pendant: &'a Pendant,
    pub shortest: Shortest,
    pub strategy: Strategy,
    pub outcome: Outcome,
    /// Measured only where it is shown.
    pub peak_stored: Option<u128>,
}

impl SearchResult<'_> {
    /// The strategy's name, with its heuristic if it has one.
    pub fn title(&self) -> String {
        if self.strategy.is_informed() {
            format!("{} (heuristic: {})", self.strategy, self.options.heuristic)
        } else {
            self.strategy.to_string()
        }
    }

    pub fn expanded(&self) -> u128 {
        self.outcome.counts.map_or(0, |counts| counts.expanded)
    }

    pub fn moves(&self) -> Option<&[Cell]> {
        self.outcome.solution.as_ref()?.moves.as_deref()
    }

    pub fn to_json(&self) -> serde_json::Value {
        let puzzle = self.puzzle;
        let solution = self.outcome.solution.as_ref();
        let counts = self.outcome.counts;
        json!({
            "start": puzzle.letters(self.pendant),
            "strategy": self.strategy,
            "status": self.outcome.status,
            "length": solution.map(|solution| solution.length),
            "optimal_length": self.shortest.spells(),
            "goal": solution.map(|solution| puzzle.letters(&puzzle.goals()[solution.goal])),
            "expanded": counts.map(|counts| counts.expanded),
            "generated": counts.map(|counts| counts.generated),
            "frontier": counts.map(|counts| counts.frontier),
            "stored": counts.map(|counts| counts.stored),
            "method": self.outcome.provenance,
            "moves": self.moves().map(|moves| cell_names(puzzle, moves)),
            "peak_stored": self.peak_stored,
        })
    }

    pub fn describe(&self) -> String {
        let options = self.options;
        let moves = self.moves().unwrap_or_default();
        let mut text = format!("{}: ", self.strategy.name());
        text += &match self.outcome.status {
            Status::Solved if moves.is_empty() => {
                "already solved, so no spells are needed".to_owned()
            }
            Status::Solved => {
                let spells = pluralize(moves.len(), "spell");
                let comparison = compare_with_shortest(moves, self.shortest);
                format!(
                    "solved in {spells}, {comparison}\n{}\n\n{}",
                    self.first_cell.cell_names(&self.puzzle.board, moves),
                    format_boards(self.puzzle, self.first_cell, self.pendant, moves)
                )
            }
            Status::Unsolvable => "unsolvable: no spells lead from this start to a goal".to_owned(),
            Status::Cutoff => format!(
                "cutoff: no solution within {}; raise --depth-limit",
                pluralize(options.depth_limit(self.puzzle), "spell")
            ),
            Status::Limit
                if self
                    .outcome
                    .counts
                    .is_some_and(|counts| counts.generated < options.max_nodes.into()) =>
            {
                "limit: gave up at the memory budget of one search; try --strategy algebra"
                    .to_owned()
            }
            Status::Limit => {
                "limit: gave up; raise --max-nodes, or try --strategy algebra".to_owned()
            }
        };
        if let Some(counts) = self.outcome.counts {
            let [expanded, generated, frontier, stored] =
                [counts.expanded, counts.generated, counts.frontier, counts.stored]
                    .map(with_thousands_separators);
            text += &format!(
                "\nexpanded {expanded}; generated {generated}; frontier {frontier}; stored \
                 {stored}"
            );
        }
        if self.outcome.is_derived() {
            text += &format!(
                "\nThese counts are derived, and exact: the real search would pass its limit of \
                 {}.",
                pluralize(options.max_nodes, "node")
            );
        }
        text
    }
}

pub fn cell_names(puzzle: &Puzzle, moves: &[Cell]) -> Vec<String> {
    moves.iter().map(|&cell| puzzle.board.cell_name(cell)).collect()
}

pub fn compare_with_shortest(moves: &[Cell], shortest: Shortest) -> String {
    match shortest.spells() {
        Some(min_spells) if min_spells as usize == moves.len() => "the fewest possible".into(),
        Some(min_spells) => format!("but the fewest is {min_spells}"),
        None => {
            "which may not be the shortest: this board has too many solutions to compare".into()
        }
    }
}

/// The start and the board after each spell, side by side.
pub fn format_boards(
    puzzle: &Puzzle,
    first_cell: FirstCell,
    start: &Pendant,
    moves: &[Cell],
) -> String {
    let mut steps = vec![("start".to_owned(), start.clone())];
    if moves.len() > MAX_BOARDS {
        steps.push(("end".into(), puzzle.apply(start, moves)));
    } else {
        for &cell in moves {
            steps.push((
                first_cell.cell_name(&puzzle.board, cell),
                puzzle.apply(&steps[steps.len() - 1].1, &[cell]),
            ));
        }
    }
    let columns = puzzle.board.columns;
    let width = steps.iter().map(|(heading, _)| heading.len()).fold(columns, usize::max) + 2;
    let mut text = String::new();
    for band in steps.chunks((LINE_WIDTH / width).max(1)) {
        for line in 0..=puzzle.board.rows {
            let part = |(heading, pendant): &(String, Pendant)| match line.checked_sub(1) {
                None => format!("{heading:width$}"),
                Some(row) => {
                    format!("{:width$}", puzzle.letters(&pendant[row * columns..][..columns]))
                }
            };
            text += &format!("  {}\n", band.iter().map(part).collect::<String>().trim_end());
        }
        text.push('\n');
    }
    text.pop();
    text
}
