//! The board and its searches, from config keys or flags.

use super::raw::{Place, Raw, Section};
use crate::failure::{Failure, Result};
use crate::jewels::{Board, FirstCell, Jewels, MAX_DEPTH_LIMIT, Options, Puzzle, SetBy, Strategy};

pub fn read_puzzle(section: &Section) -> Result<Puzzle> {
    let mut puzzle = Puzzle::default();
    puzzle.board = section.read("board", |raw| raw.parse(Board::parse))?.unwrap_or(puzzle.board);
    puzzle.board.wrap = section.read("wrap", Raw::truth)?.unwrap_or(false);
    puzzle.jewels =
        section.read("jewels", |raw| raw.parse(Jewels::parse))?.unwrap_or(puzzle.jewels);
    puzzle.goal = section
        .read("goal", |raw| raw.parse(|text| puzzle.parse_goal(text, set_by(raw))))?
        .unwrap_or(puzzle.goal);
    Ok(puzzle)
}

/// How people name cells.
pub fn read_first_cell(section: &Section) -> Result<FirstCell> {
    Ok(section.read("first_cell", |raw| raw.parse(FirstCell::parse))?.unwrap_or_default())
}

fn set_by(raw: &Raw) -> SetBy {
    if matches!(raw.place, Place::CommandLine) { SetBy::Flag } else { SetBy::Key }
}

pub struct SearchSettings {
    pub strategies: Vec<Strategy>,
    pub options: Options,
    /// About settings that no chosen strategy uses.
    pub warnings: Vec<String>,
}

impl SearchSettings {
    /// Reads the strategies under `key`, and their options.
    pub fn read(
        section: &Section,
        key: &str,
        default: &[Strategy],
        puzzle: &Puzzle,
    ) -> Result<Self> {
        let strategies = section
            .read(key, |raw| raw.non_empty_items().and_then(|_| raw.names()))?
            .unwrap_or(default.to_vec());
        if let Some(&search) = strategies
            .iter()
            .find(|&&strategy| strategy != Strategy::Algebra && !puzzle.is_searchable())
        {
            let cause = puzzle.too_large_for(search);
            return Err(section
                .get(key)
                .or(section.get("board"))
                .map_or_else(|| Failure::new(&cause), |raw| raw.fail(&cause)));
        }
        let defaults = Options::default();
        let options = Options {
            depth_limit: section.read("depth_limit", |raw| raw.number(0, MAX_DEPTH_LIMIT))?,
            max_nodes: section
                .read("max_nodes", |raw| raw.number(1, i64::MAX as u64))?
                .unwrap_or(defaults.max_nodes),
            goal_test: section.read("goal_test", Raw::named)?,
            method: section.read("method", Raw::named)?.unwrap_or(defaults.method),
        };
        let unused = |(key, users): (&str, &[Strategy])| {
            let raw =
                section.get(key).filter(|_| !users.iter().any(|user| strategies.contains(user)))?;
            Some(format!(
                "{}: this affects only {}, which you did not choose",
                raw.label(),
                crate::text::words::listed(users)
            ))
        };
        let users: [(&str, &[Strategy]); 2] =
            [("depth_limit", &[Strategy::Dls]), ("goal_test", &[Strategy::Bfs, Strategy::BfsTree])];
        Ok(Self { warnings: users.into_iter().filter_map(unused).collect(), strategies, options })
    }
}
