//! The `jewels` commands.

mod show;

use clap::{Args, Subcommand};
use serde_json::json;

use self::show::{Found, against_shortest, boards, names};
use super::Exit;
use crate::config::{SearchSettings, Section, read_first_cell, read_puzzle};
use crate::console::{print, warn};
use crate::failure::{Failure, Result};
use crate::jewels::{Options, Pendant, Puzzle, SetBy, Shortest, Solver, Status, Strategy};
use crate::text::words::counted;
use crate::verdict::Verdict;

#[derive(Subcommand)]
pub enum Command {
    /// Find spells that solve a pendant, and count the nodes that took
    Solve(Solve),
    /// Cast spells on a pendant, and say whether they solve it
    Cast(Cast),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(solve) => solve.run(),
            Self::Cast(cast) => cast.run(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Board")]
struct BoardFlags {
    /// Rows x columns [default: 3x3]
    #[arg(long, value_name = "RxC")]
    board: Option<String>,
    /// The cycle of jewels, 2 to 9 letters [default: DRE]
    #[arg(long, value_name = "LETTERS")]
    jewels: Option<String>,
    /// Join opposite edges
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    wrap: Option<String>,
    /// What counts as solved: any, one letter, or a whole pattern [default: any]
    #[arg(long)]
    goal: Option<String>,
    /// What you call the top left cell: A1, 0, 1, "(0,0)" or "(1,1)"; pairs are row, column [default: A1]
    #[arg(long, value_name = "NAME")]
    first_cell: Option<String>,
}

impl BoardFlags {
    fn flags(&self) -> [(&str, &Option<String>); 5] {
        [
            ("board", &self.board),
            ("jewels", &self.jewels),
            ("wrap", &self.wrap),
            ("goal", &self.goal),
            ("first_cell", &self.first_cell),
        ]
    }
}

fn read_start(puzzle: &Puzzle, text: &str) -> Result<Pendant> {
    puzzle.parse_pendant(text, SetBy::Flag).map_err(|cause| {
        if puzzle.board.looks_like_spells(text) {
            Failure::new("these are spells, not a pendant; give the pendant first, row by row, like DRE/RED/EDR")
        } else {
            cause.into()
        }
    })
}

#[derive(Args)]
pub struct Solve {
    /// The pendant, row by row: DREREDEDR or DRE/RED/EDR
    #[arg(required = true)]
    start: Vec<String>,
    /// bfs, bfs-tree, ucs, dfs, dls, ids, ids-ordered, bidirectional, astar or algebra; may be repeated [default: bfs]
    #[arg(long, alias = "strategies", value_name = "NAME")]
    strategy: Vec<String>,
    /// How deep dls goes [default: cells × (jewels − 1)]
    #[arg(long, value_name = "N")]
    depth_limit: Option<String>,
    /// Give up after generating this many nodes [default: 50000000]
    #[arg(long, value_name = "N")]
    max_nodes: Option<String>,
    /// When bfs and bfs-tree test for the goal: generate or expand
    #[arg(long, value_name = "WHEN")]
    goal_test: Option<String>,
    /// auto derives the counts of a search that would pass --max-nodes; search never does [default: auto]
    #[arg(long)]
    method: Option<String>,
    /// Print JSON, one object per strategy
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

impl Solve {
    fn run(self) -> Result<Exit> {
        let strategies = (!self.strategy.is_empty()).then(|| self.strategy.join(","));
        let flags = [
            ("strategy", &strategies),
            ("depth_limit", &self.depth_limit),
            ("max_nodes", &self.max_nodes),
            ("goal_test", &self.goal_test),
            ("method", &self.method),
        ];
        let section = Section::from_flags(self.board.flags().into_iter().chain(flags));
        let puzzle = read_puzzle(&section)?;
        let first_cell = read_first_cell(&section)?;
        let pendant = read_start(&puzzle, &self.start.join(" "))?;
        let SearchSettings { strategies, options, warnings } =
            SearchSettings::read(&section, "strategy", &[Strategy::Bfs], &puzzle)?;
        warnings.iter().for_each(warn);
        let solver = Solver::new(puzzle.clone(), options);
        let start = solver.start(pendant.clone());
        let mut statuses = Vec::new();
        for strategy in strategies {
            let found = Found {
                puzzle: &puzzle,
                first_cell,
                pendant: &pendant,
                shortest: start.shortest,
                strategy,
                outcome: solver.solve_one(&start, strategy)?,
            };
            let gap = if statuses.is_empty() { "" } else { "\n" };
            if self.json {
                print(found.object())
            } else {
                print(format!("{gap}{}", found.describe(&options)))
            }?;
            statuses.push(found.outcome.status);
        }
        Ok(
            match (
                statuses.contains(&Status::Unsolvable),
                statuses.iter().all(|&status| status == Status::Solved),
            ) {
                (true, _) => Exit::NoSolution,
                (false, true) => Exit::Done,
                (false, false) => Exit::GaveUp,
            },
        )
    }
}

#[derive(Args)]
pub struct Cast {
    /// The pendant, row by row: DREREDEDR or DRE/RED/EDR
    start: String,
    /// The cells to cast on, such as B2 C1; A1 is top left
    #[arg(value_name = "CELL")]
    cells: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

impl Cast {
    fn run(self) -> Result<Exit> {
        let section = Section::from_flags(self.board.flags());
        let puzzle = read_puzzle(&section)?;
        let first_cell = read_first_cell(&section)?;
        // The shell splits a pendant typed as spaced rows. Its rows have no digits; cells do.
        let is_partial = self.start.chars().filter(|c| c.is_alphabetic()).count()
            < puzzle.board.cells()
            && !self.start.contains(char::is_numeric);
        let (rows, cells) = self.cells.split_at(
            self.cells
                .iter()
                .take_while(|word| is_partial && !word.contains(char::is_numeric))
                .count(),
        );
        let start = read_start(&puzzle, &format!("{} {}", self.start, rows.join(" ")))?;
        let cells = cells.join(" ");
        let moves = puzzle.board.parse_cells(&cells, first_cell).map_err(|cause| {
            match puzzle.notation_hint(&start, &cells, first_cell, SetBy::Flag) {
                Some(hint) => Failure::new(format!("{cause}. These spells {hint}")),
                None => Failure::new(format!("{cause}, or set --first-cell")),
            }
        })?;
        let shortest =
            Solver::new(puzzle.clone(), Options::default()).start(start.clone()).shortest;
        let end = puzzle.letters(&puzzle.after(&start, &moves));
        let verdict = puzzle.mark_spells(&start, &moves, shortest).verdict;
        if self.json {
            print(json!({
                "start": puzzle.letters(&start), "moves": names(&puzzle, &moves), "pendant": end, "solved": verdict != Verdict::Wrong,
                "length": moves.len(), "optimal_length": shortest.spells(), "verdict": verdict,
            }))?;
            return Ok(Exit::Done);
        }
        let judgement = match (verdict, shortest) {
            (Verdict::Wrong, Shortest::Spells(fewest)) => {
                format!("not solved; the start can be solved in {}", counted(fewest, "spell"))
            }
            (Verdict::Wrong, Shortest::Unsolvable) => {
                "not solved; the start has no solution".to_owned()
            }
            (Verdict::Wrong, Shortest::Unknown) => "not solved".to_owned(),
            _ => format!(
                "solved in {}, {}",
                counted(moves.len(), "spell"),
                against_shortest(&moves, shortest)
            ),
        };
        print(format!("{}\n{end}: {judgement}", boards(&puzzle, first_cell, &start, &moves)))?;
        Ok(Exit::Done)
    }
}
