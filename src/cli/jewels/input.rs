//! The board flags and the pendant argument that the `jewels` commands share.

use clap::Args;

use crate::error::{Error, Result};
use crate::jewels::{Pendant, Puzzle, SettingSource};

#[derive(Args)]
#[command(next_help_heading = "Board")]
pub struct BoardFlags {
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
    /// What you call the top left cell: A1, 0, 1, "(0,0)" or "(1,1)"; pairs are row, column
    /// [default: A1]
    #[arg(long, value_name = "NAME")]
    first_cell: Option<String>,
}

impl BoardFlags {
    pub fn flags(&self) -> [(&str, &Option<String>); 5] {
        [
            ("board", &self.board),
            ("jewels", &self.jewels),
            ("wrap", &self.wrap),
            ("goal", &self.goal),
            ("first_cell", &self.first_cell),
        ]
    }
}

pub fn read_start(puzzle: &Puzzle, text: &str) -> Result<Pendant> {
    puzzle.parse_pendant(text, SettingSource::Flag).map_err(|cause| {
        if puzzle.board.looks_like_spells(text) {
            Error::new(
                "these are spells, not a pendant; give the pendant first, row by row, like \
                 DRE/RED/EDR",
            )
        } else {
            cause.into()
        }
    })
}
