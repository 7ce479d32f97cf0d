//! A `[jewels.NAME]` table.

use super::Loading;
use super::list_file::Notation;
use super::narrowing::Narrowing;
use super::numbers::Ranges;
use super::puzzle::{SearchSettings, read_puzzle};
use super::raw::{Raw, Section};
use crate::failure::Result;
use crate::jewels::{Options, Pendant, Puzzle, Strategy};
use crate::text::named::{Named, named_enum};

pub const KEYS: [&str; 16] = [
    "strategies",
    "board",
    "jewels",
    "wrap",
    "goal",
    "depth_limit",
    "max_nodes",
    "goal_test",
    "method",
    "tables",
    "starts",
    "from",
    "optimal_length",
    "sample",
    "seed",
    "distinct",
];

named_enum! {
    pub enum JewelsTable {
        Starts = "starts",
    }
}

named_enum! {
    pub enum Distinct {
        Symmetry = "symmetry",
    }
}

pub struct JewelsPlan {
    pub puzzle: Puzzle,
    pub strategies: Vec<Strategy>,
    pub options: Options,
    pub writes_starts: bool,
    pub narrowing: Narrowing<Pendant>,
    pub optimal_length: Option<Ranges>,
    pub distinct: Option<Distinct>,
}

impl Notation for Puzzle {
    type Instance = Pendant;
    const KEY: &str = "starts";
    const COLUMN: &str = "start";

    fn parse(&self, text: &str) -> std::result::Result<Pendant, String> {
        Puzzle::parse(self, text).map_err(|error| error.to_string())
    }
}

/// The plan, and its settings resolved.
pub fn read(section: &Section, loading: &mut Loading) -> Result<(JewelsPlan, toml::Table)> {
    let puzzle = read_puzzle(section)?;
    let SearchSettings { strategies, options, warnings } =
        SearchSettings::read(section, "strategies", &Strategy::DERIVABLE, &puzzle)?;
    loading.warnings.extend(warnings);
    let tables = section.read("tables", Raw::names)?.unwrap_or(vec![JewelsTable::Starts]);
    let narrowing = Narrowing::read(section, &puzzle, loading)?;
    let distinct: Option<Distinct> = section.read("distinct", Raw::named)?;
    let optimal_length = section.read("optimal_length", |raw| match Ranges::whole(raw)? {
        lengths if lengths.lowest() < 0 => {
            Err(raw.fail("a solution cannot have fewer than 0 spells; give 0 or more"))
        }
        lengths => Ok(lengths),
    })?;

    let mut resolved = toml::Table::new();
    let mut record = |key: &str, value: toml::Value| resolved.insert(key.into(), value);
    record("board", puzzle.board.to_string().into());
    record("jewels", puzzle.jewels.letters().into());
    record("wrap", puzzle.board.wrap.into());
    record("goal", puzzle.goal_text().into());
    record(
        "strategies",
        strategies.iter().map(|strategy| strategy.name()).collect::<Vec<_>>().into(),
    );
    record("depth_limit", options.depth_limit(&puzzle).into());
    record("max_nodes", (options.max_nodes as i64).into());
    record(
        "goal_test",
        options.goal_test.map_or("generate for bfs, expand for bfs-tree", Named::name).into(),
    );
    record("method", options.method.name().into());
    record("tables", tables.iter().map(|table| table.name()).collect::<Vec<_>>().into());
    if let Some(lengths) = &optimal_length {
        record("optimal_length", lengths.text(|length| length.to_string()).into());
    }
    if let Some(distinct) = distinct {
        record("distinct", distinct.name().into());
    }
    resolved.extend(narrowing.settings.clone());
    Ok((
        JewelsPlan {
            puzzle,
            strategies,
            options,
            writes_starts: !tables.is_empty(),
            narrowing,
            optimal_length,
            distinct,
        },
        resolved,
    ))
}
