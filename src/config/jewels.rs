//! A `[jewels.NAME]` table.

use super::puzzle::{SearchSettings, read_first_cell, read_puzzle};
use super::raw::{Section, Setting};
use super::{LoadContext, keys};
use crate::classroom::SelectionConfig;
use crate::error::Result;
use crate::experiment::{JewelsPlan, Ranges};
use crate::input::Notation;
use crate::jewels::{FirstCell, Options, Pendant, Puzzle, Solver, Strategy};
use crate::results::format::assignment::ColumnRole;
use crate::results::format::jewels::{Distinct, JewelsSettings, JewelsTable};
use crate::text::format::join_list;

const DEFAULT_STRATEGIES: [Strategy; 6] =
    [Strategy::Bfs, Strategy::BfsTree, Strategy::Ucs, Strategy::Dfs, Strategy::Dls, Strategy::Ids];

impl Notation for Puzzle {
    type Instance = Pendant;
    const KEY: &'static str = keys::STARTS.name;
    const ROLES: &'static [ColumnRole] = &[ColumnRole::Start];
    const NOUN: &'static str = "pendants";
    const ANSWER_NOUN: Option<&'static str> = Some("spells");

    fn parse(&self, text: &str) -> Result<Pendant, String> {
        Puzzle::parse(self, text).map_err(|error| error.to_string())
    }

    /// One cell alone may be a seat or a group.
    fn looks_like_answer(&self, cell: &str) -> bool {
        cell.len() > 3 && self.board.looks_like_spells(cell)
    }
}

/// Returns the plan, its selection, and the resolved settings for the manifest.
pub fn read(
    table: &Setting,
    section: &Section,
    context: &mut LoadContext,
) -> Result<(JewelsPlan, SelectionConfig<Pendant>, JewelsSettings)> {
    let puzzle = read_puzzle(section)?;
    let SearchSettings { strategies, options, warnings } =
        SearchSettings::read(section, keys::STRATEGIES.name, &DEFAULT_STRATEGIES, &puzzle)?;
    warnings.into_iter().for_each(|warning| table.location.warn(warning));
    if let Some(setting) = section.get(keys::MAX_NODES) {
        warn_if_limit_is_bypassed(setting, &puzzle, &strategies, &options);
    }
    let tables = section.read(keys::TABLES, Setting::names)?.unwrap_or(vec![JewelsTable::Starts]);
    let selection = SelectionConfig::read(section, &puzzle, context)?;
    let first_cell = read_first_cell(section)?;
    let section = &selection.assignment.effective_settings(section);
    let distinct: Option<Distinct> = section.read(keys::DISTINCT, Setting::named)?;
    let optimal_length =
        section.read(keys::OPTIMAL_LENGTH, |setting| match Ranges::integers(setting)? {
            lengths if lengths.min() < 0 => {
                Err(setting.error("a solution cannot have fewer than 0 spells; give 0 or more"))
            }
            lengths => Ok(lengths),
        })?;

    let writes_starts = tables.contains(&JewelsTable::Starts);
    let writes_timings = tables.contains(&JewelsTable::Timings);
    let recorded = JewelsSettings {
        board: puzzle.board.to_string(),
        jewels: puzzle.jewels.letters().into(),
        wrap: puzzle.board.wrap,
        goal: puzzle.goal_text(),
        strategies: strategies.clone(),
        depth_limit: options.depth_limit(&puzzle),
        max_nodes: options.max_nodes,
        goal_test: options.goal_test.into(),
        heuristic: options.heuristic,
        spell_order: options.spell_order.format(&puzzle.board),
        method: options.method,
        tables,
        optimal_length: optimal_length
            .as_ref()
            .map(|lengths| lengths.format(|length| length.to_string())),
        distinct,
        first_cell: Some(first_cell).filter(|&first_cell| first_cell != FirstCell::default()),
        starts: selection.inline_instances.clone(),
        coverage: selection.coverage.clone(),
    };
    let plan = JewelsPlan {
        puzzle,
        strategies,
        options,
        writes_starts,
        writes_timings,
        first_cell,
        optimal_length,
        distinct,
        needs_length: selection.coverage.spread.is_some(),
    };
    Ok((plan, selection, recorded))
}

/// A lowered `max_nodes` is meant as a contest, which a derived search would win unfairly.
fn warn_if_limit_is_bypassed(
    setting: &Setting,
    puzzle: &Puzzle,
    strategies: &[Strategy],
    options: &Options,
) {
    let may_derive = strategies.iter().any(|&strategy| options.is_derivable(strategy));
    if !may_derive || options.max_nodes >= Options::default().max_nodes {
        return;
    }
    let solver = Solver::new(puzzle.clone(), options.clone());
    let derived: Vec<_> = strategies.iter().filter(|&&strategy| solver.derives(strategy)).collect();
    if !derived.is_empty() {
        // At the key, so that a family's values share one warning.
        setting.key_location.warn(format!(
            "{}: max_nodes does not stop {}, whose counts are worked out without searching; to \
             hold every strategy to it, set method = \"search\"",
            setting.key_location,
            join_list(derived)
        ));
    }
}
