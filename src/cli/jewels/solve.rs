//! `jewels solve`.

use std::path::PathBuf;

use clap::Args;

use super::comparison::{possible_counts, side_by_side};
use super::input::{BoardFlags, read_start};
use super::output::SearchResult;
use super::trace::{MAX_LISTED, Trace};
use super::tree::{MAX_DRAWN_STEPS, build_tree};
use super::tree_file::TreeFile;
use crate::cli::Exit;
use crate::config::{SearchSettings, Section, read_first_cell, read_puzzle};
use crate::console::{eprint, print, warn};
use crate::error::{Error, Result};
use crate::jewels::{Pendant, Puzzle, Solver, SpellOrder, Start, Status, Strategy};
use crate::text::named::Named;

const DEFAULT_STEPS: usize = 30;
const MAX_STEPS: usize = 1_000_000;

fn strategy_help() -> String {
    let names: Vec<_> = Strategy::ALL.iter().map(Strategy::to_string).collect();
    format!("One of {}; may be repeated [default: bfs]", names.join(", "))
}

#[derive(Args)]
#[command(override_usage = "puzzlelab jewels solve [OPTIONS] <START>...")]
pub struct Solve {
    /// The pendant, row by row: DREREDEDR or DRE/RED/EDR
    #[arg(required_unless_present = "trace")]
    start: Vec<String>,
    #[arg(long, alias = "strategies", value_name = "NAME", help = strategy_help())]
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
    /// How astar and greedy estimate the spells that remain: need, mismatch, none or exact
    /// [default: need]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// The order in which children are generated: reading, reverse, columns, every cell once, or
    /// a whole number for a fixed shuffle [default: reading]
    #[arg(long, value_name = "ORDER", allow_negative_numbers = true)]
    spell_order: Option<String>,
    /// auto derives the counts of a search that would pass --max-nodes; search never does
    /// [default: auto]
    #[arg(long)]
    method: Option<String>,
    /// Print the first N nodes as they are expanded [default: 30]
    #[arg(long, value_name = "N", num_args = 0..=1, allow_negative_numbers = true)]
    trace: Option<Option<String>>,
    /// Draw the search tree as an .svg, .png or .pdf file; several strategies add their names to it
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Print JSON, one object per strategy
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let section = self.settings();
        let puzzle = read_puzzle(&section)?;
        let first_cell = read_first_cell(&section)?;
        let (pendant, steps) = self.start_and_steps(&puzzle)?;
        let SearchSettings { strategies, options, warnings } =
            SearchSettings::read(&section, "strategy", &[Strategy::Bfs], &puzzle)?;
        let files = self.tree_files(&strategies)?;
        warnings.iter().for_each(warn);
        if let SpellOrder::Shuffled(seed) = options.spell_order {
            let cells = options.spell_order.cells(&puzzle.board);
            eprint(format!("Order {seed} is {}.", first_cell.cell_names(&puzzle.board, &cells)));
        }
        let solver = Solver::new(puzzle.clone(), options.clone());
        let start = solver.start(pendant.clone());
        let mut results = Vec::new();
        let shows_peak = self.json || strategies.len() > 1;
        for strategy in strategies {
            let outcome = solver.solve_one(&start, strategy)?;
            let result = SearchResult {
                puzzle: &puzzle,
                options: &options,
                first_cell,
                pendant: &pendant,
                shortest: start.shortest,
                strategy,
                peak_stored: shows_peak
                    .then(|| solver.peak_stored(&start, strategy, &outcome))
                    .flatten(),
                outcome,
            };
            if !self.json && !results.is_empty() {
                print("")?;
            }
            if let Some(steps) = steps {
                self.print_trace(&solver, &start, &result, steps)?;
            }
            if self.json { print(result.to_json()) } else { print(result.describe()) }?;
            if self.tree.is_some() {
                write_tree(&solver, &start, &result, &files)?;
            }
            results.push(result);
        }
        let are_several = results.len() > 1;
        if are_several && !self.json {
            print(format!("\n{}", side_by_side(&results)))?;
        }
        if (are_several || steps.is_some())
            && !self.json
            && let Some(ranges) = possible_counts(&solver, &results)
        {
            print(format!("\n{ranges}"))?;
        }
        Ok(exit_status(&results))
    }

    fn settings(&self) -> Section {
        let strategies = (!self.strategy.is_empty()).then(|| self.strategy.join(","));
        let flags = [
            ("strategy", &strategies),
            ("depth_limit", &self.depth_limit),
            ("max_nodes", &self.max_nodes),
            ("goal_test", &self.goal_test),
            ("heuristic", &self.heuristic),
            ("spell_order", &self.spell_order),
            ("method", &self.method),
        ];
        Section::from_flags(self.board.flags().into_iter().chain(flags))
    }

    /// The pendant, and how many steps to trace. A bare `--trace` before the pendant is handed the
    /// pendant's first word as its value, and gives it back here.
    fn start_and_steps(&self, puzzle: &Puzzle) -> Result<(Pendant, Option<usize>)> {
        let start = self.start.join(" ");
        let is_pendant_word =
            |word: &str| !word.contains(char::is_numeric) && read_start(puzzle, &start).is_err();
        let (start, steps) = match &self.trace {
            None => (start, None),
            Some(None) => (start, Some(DEFAULT_STEPS)),
            Some(Some(word)) if is_pendant_word(word) => {
                (format!("{word} {start}"), Some(DEFAULT_STEPS))
            }
            Some(steps) => {
                let section = Section::from_flags([("trace", steps)]);
                (start, section.read("trace", |raw| raw.number(1, MAX_STEPS))?)
            }
        };
        if start.is_empty() {
            return Err(Error::new("there is no pendant to solve; give one, like DRE/RED/EDR"));
        }
        let may_have_cells = self.spell_order.is_some() && self.start.len() > 1;
        match read_start(puzzle, &start) {
            Err(error) if may_have_cells && start.contains(char::is_numeric) => {
                Err(Error::new(format!(
                    "{error}\nA list of cells needs quotes, as in --spell-order \"A1 A2 A3 …\""
                )))
            }
            pendant => Ok((pendant?, steps)),
        }
    }

    /// Where each strategy's tree goes. All are checked before any search.
    fn tree_files(&self, strategies: &[Strategy]) -> Result<Vec<(Strategy, TreeFile)>> {
        let Some(path) = &self.tree else { return Ok(Vec::new()) };
        let searches: Vec<_> =
            strategies.iter().filter(|&&strategy| strategy != Strategy::Algebra).collect();
        if searches.is_empty() {
            return Err(Error::at(
                "--tree",
                "algebra does not search, so it has no tree; choose another strategy",
            ));
        }
        let file = |&&strategy: &&Strategy| {
            Ok((strategy, TreeFile::new(path, (searches.len() > 1).then_some(strategy))?))
        };
        searches.iter().map(file).collect()
    }

    fn print_trace(
        &self,
        solver: &Solver,
        start: &Start,
        result: &SearchResult,
        steps: usize,
    ) -> Result<()> {
        let Some(record) = solver.record(start, result.strategy, steps, MAX_LISTED) else {
            warn(format!("--trace: {}, so it has no steps", why_no_search(result.strategy)));
            return Ok(());
        };
        let trace = Trace { result, record };
        if self.json { trace.to_json_lines().try_for_each(print) } else { print(trace.table()) }
    }
}

fn write_tree(
    solver: &Solver,
    start: &Start,
    result: &SearchResult,
    files: &[(Strategy, TreeFile)],
) -> Result<()> {
    let file = files.iter().find(|(strategy, _)| *strategy == result.strategy);
    match file.zip(solver.record(start, result.strategy, MAX_DRAWN_STEPS, usize::MAX)) {
        Some(((_, file), record)) => {
            let tree = build_tree(result, &record);
            file.write(&tree.to_svg()?)?;
            eprint(format!("Drew {}. {}", file.path().display(), tree.subtitle));
        }
        None => warn(format!("--tree: {}, so it has no tree", why_no_search(result.strategy))),
    }
    Ok(())
}

fn why_no_search(strategy: Strategy) -> String {
    if strategy == Strategy::Algebra {
        "algebra does not search".to_owned()
    } else {
        format!("{strategy} is not run on an unsolvable start")
    }
}

fn exit_status(results: &[SearchResult]) -> Exit {
    let mut statuses = results.iter().map(|result| result.outcome.status);
    if statuses.clone().any(|status| status == Status::Unsolvable) {
        Exit::NoSolution
    } else if statuses.all(|status| status == Status::Solved) {
        Exit::Success
    } else {
        Exit::GaveUp
    }
}
