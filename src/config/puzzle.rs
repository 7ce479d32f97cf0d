//! The board and its searches, from config keys or flags.

use super::keys::{self, ConfigKey};
use super::raw::{Location, Section, Setting};
use crate::error::{Error, Result};
use crate::jewels::{
    Board, FirstCell, Heuristic, Jewels, MAX_DEPTH_LIMIT, Options, Puzzle, SettingSource, Solver,
    SpellOrder, Strategy,
};
use crate::text::named::Named;

pub fn read_puzzle(section: &Section) -> Result<Puzzle> {
    let mut puzzle = Puzzle::default();
    puzzle.board =
        section.read(keys::BOARD, |setting| setting.parse(Board::parse))?.unwrap_or(puzzle.board);
    puzzle.board.wrap = section.read(keys::WRAP, Setting::boolean)?.unwrap_or(false);
    puzzle.jewels = section
        .read(keys::JEWELS, |setting| setting.parse(Jewels::parse))?
        .unwrap_or(puzzle.jewels);
    puzzle.goal = section
        .read(keys::GOAL, |setting| setting.parse(|text| puzzle.parse_goal(text, set_by(setting))))?
        .unwrap_or(puzzle.goal);
    Ok(puzzle)
}

/// How people name cells.
pub fn read_first_cell(section: &Section) -> Result<FirstCell> {
    Ok(section
        .read(keys::FIRST_CELL, |setting| setting.parse(FirstCell::parse))?
        .unwrap_or_default())
}

fn read_spell_order(section: &Section, board: &Board) -> Result<SpellOrder> {
    let Some(setting) = section.get(keys::SPELL_ORDER) else { return Ok(SpellOrder::default()) };
    let first_cell = read_first_cell(section)?;
    // A list names the cells one by one.
    let words: Vec<&str> =
        setting.non_empty_items()?.iter().map(Setting::text).collect::<Result<_>>()?;
    SpellOrder::parse(&words.join(" "), board, first_cell).map_err(|error| setting.error(error))
}

fn set_by(setting: &Setting) -> SettingSource {
    if matches!(setting.location, Location::CommandLine) {
        SettingSource::Flag
    } else {
        SettingSource::Key
    }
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
            .read(key, |setting| setting.non_empty_items().and_then(|_| setting.names()))?
            .unwrap_or(default.to_vec());
        if let Some(&search) = strategies
            .iter()
            .find(|&&strategy| strategy != Strategy::Algebra && !puzzle.is_searchable())
        {
            let cause = puzzle.too_large_error(search);
            return Err(section
                .get(key)
                .or(section.get(keys::BOARD))
                .map_or_else(|| Error::new(&cause), |setting| setting.error(&cause)));
        }
        let defaults = Options::default();
        let options = Options {
            spell_order: read_spell_order(section, &puzzle.board)?,
            depth_limit: section
                .read(keys::DEPTH_LIMIT, |setting| setting.number(0, MAX_DEPTH_LIMIT))?,
            max_nodes: section
                .read(keys::MAX_NODES, |setting| setting.number(1, i64::MAX as u64))?
                .unwrap_or(defaults.max_nodes),
            goal_test: section.read(keys::GOAL_TEST, Setting::named)?,
            heuristic: section.read(keys::HEURISTIC, Setting::named)?.unwrap_or(defaults.heuristic),
            // For the benchmark, which times the textbook searches beside their fast path.
            textbook: std::env::var_os("PUZZLELAB_TEXTBOOK").is_some_and(|value| value == "1"),
            method: section.read(keys::METHOD, Setting::named)?.unwrap_or(defaults.method),
        };
        let informed: Vec<_> =
            Strategy::ALL.iter().copied().filter(|strategy| strategy.is_informed()).collect();
        if let Some(setting) = section.get(keys::HEURISTIC)
            && options.heuristic == Heuristic::Exact
            && strategies.iter().any(|strategy| strategy.is_informed())
            && !Solver::new(puzzle.clone(), options.clone()).knows_distances()
        {
            return Err(setting.error(format!(
                "exact distances are known only where a start reaches at most 2^26 states, and on \
                 a {} board with {} jewels it reaches more; choose \"need\", or a smaller board",
                puzzle.board,
                puzzle.jewels.count()
            )));
        }
        let unused = |(key, users): (ConfigKey, &[Strategy])| {
            if users.iter().any(|user| strategies.contains(user)) {
                return None;
            }
            let setting = section.get(key)?;
            Some(format!(
                "{}: this affects only {}, which you did not choose",
                setting.label(),
                crate::text::format::join_list(users)
            ))
        };
        let users: [(ConfigKey, &[Strategy]); 3] = [
            (keys::DEPTH_LIMIT, &[Strategy::Dls]),
            (keys::GOAL_TEST, &[Strategy::Bfs, Strategy::BfsTree]),
            (keys::HEURISTIC, &informed),
        ];
        let mut warnings: Vec<String> = users.into_iter().filter_map(unused).collect();
        if let Some(setting) = section.get(keys::SPELL_ORDER)
            && strategies == [Strategy::Algebra]
        {
            warnings.push(format!(
                "{}: this affects only searches, and algebra is not one",
                setting.label()
            ));
        }
        Ok(Self { warnings, strategies, options })
    }
}
