//! `jewels cast`.

use clap::Args;
use serde_json::json;

use super::input::{BoardFlags, read_start};
use super::output::{cell_names, compare_with_shortest, format_boards};
use crate::cli::Exit;
use crate::config::{Section, read_first_cell, read_puzzle};
use crate::console::print;
use crate::error::{Error, Result};
use crate::jewels::{Options, SettingSource, Shortest, Solver};
use crate::text::format::pluralize;
use crate::verdict::Verdict;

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
    pub fn run(self) -> Result<Exit> {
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
            match puzzle.notation_hint(&start, &cells, first_cell, SettingSource::Flag) {
                Some(hint) => Error::new(format!("{cause}. These spells {hint}")),
                None => Error::new(format!("{cause}, or set --first-cell")),
            }
        })?;
        let shortest =
            Solver::new(puzzle.clone(), Options::default()).start(start.clone()).shortest;
        let end = puzzle.letters(&puzzle.apply(&start, &moves));
        let verdict = puzzle.mark_spells(&start, &moves, shortest).verdict;
        if self.json {
            print(json!({
                "start": puzzle.letters(&start),
                "moves": cell_names(&puzzle, &moves),
                "pendant": end,
                "solved": verdict != Verdict::Wrong,
                "length": moves.len(),
                "optimal_length": shortest.spells(),
                "verdict": verdict,
            }))?;
            return Ok(Exit::Success);
        }
        let summary = match (verdict, shortest) {
            (Verdict::Wrong, Shortest::Spells(min_spells)) => {
                format!("not solved; the start can be solved in {}", pluralize(min_spells, "spell"))
            }
            (Verdict::Wrong, Shortest::Unsolvable) => {
                "not solved; the start has no solution".to_owned()
            }
            (Verdict::Wrong, Shortest::Unknown) => "not solved".to_owned(),
            _ => format!(
                "solved in {}, {}",
                pluralize(moves.len(), "spell"),
                compare_with_shortest(&moves, shortest)
            ),
        };
        print(format!("{}\n{end}: {summary}", format_boards(&puzzle, first_cell, &start, &moves)))?;
        Ok(Exit::Success)
    }
}
