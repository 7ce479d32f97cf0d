//! Every key of a config, declared once. Where it is accepted and suggested, whether it can vary,
//! and whether changing it reruns a sweep or ends a deal, all follow from its line here.

use self::Effect::{ChangesInstances, ChangesResults, NoRerun, RewritesTables};
use self::Heading::{Dice, Figure, Jewels, Output, Problems, Table};
use crate::results::format::ExperimentKind;
use crate::text::named::{Named, named_enum};

named_enum! {
    /// A kind of heading, under which keys go.
    pub enum Heading {
        Dice = "dice",
        Problems = "problems",
        Jewels = "jewels",
        Table = "table",
        Figure = "figure",
        Output = "output",
    }
}

/// The effect of changing an experiment's key. Each variant includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It is only text to show, or shorthand for other keys.
    NoRerun,
    /// The tables are written again.
    RewritesTables,
    /// Their numbers may change, so it can `vary`.
    ChangesResults,
    /// Other instances are drawn, so a deal ends.
    ChangesInstances,
}

/// What a range such as `"2..6"` means under `vary`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangeInVary {
    /// The range is a single value.
    Literal,
    /// The key takes one number, so a range stands for each of its numbers.
    Expand,
    /// As `Expand`, but the key also takes text, so anything but a range is one value.
    ExpandIfRange,
    /// As `Expand`, but `["1..2", "3..5"]` is two values, since the key also takes ranges.
    ExpandUnlessList,
}

#[derive(Debug, Clone, Copy)]
pub struct ConfigKey {
    pub name: &'static str,
    headings: &'static [Heading],
    pub effect: Effect,
    pub range_in_vary: RangeInVary,
    /// Whether it drops some of a list's instances.
    pub is_filter: bool,
    /// Whether the manifest leaves it out while it has no effect, as with `seed` and no sample.
    /// The fingerprint then leaves it out too.
    pub is_omitted_when_unused: bool,
}

const DICE_KINDS: &[Heading] = &[Dice, Problems];
/// The kinds whose instances can be posed and answered.
const POSED: &[Heading] = &[Problems, Jewels];
const EXPERIMENTS: &[Heading] = &[Dice, Problems, Jewels];
const DEFINITIONS: &[Heading] = &[Dice, Problems, Jewels, Table];

macro_rules! keys {
    ($($constant:ident = $key:expr;)+) => {
        $(pub const $constant: ConfigKey = $key;)+
        pub const ALL: &[ConfigKey] = &[$($constant),+];
    };
}

keys! {
    // Any experiment.
    TITLE = key("title", DEFINITIONS, NoRerun);
    LIKE = key("like", DEFINITIONS, NoRerun);
    VARY = key("vary", EXPERIMENTS, NoRerun);
    TABLES = key("tables", EXPERIMENTS, RewritesTables);
    FROM = key("from", DEFINITIONS, ChangesResults);
    SAMPLE = key("sample", EXPERIMENTS, ChangesResults).one_number().filter();
    SEED = key("seed", EXPERIMENTS, ChangesInstances).one_number().omitted_when_unused();
    SPREAD = key("spread", POSED, ChangesInstances).omitted_when_unused();

    // The rules of dice.
    RULES = key("rules", DICE_KINDS, ChangesResults);
    COUNT = key("count", DICE_KINDS, ChangesInstances).ranges();
    FACES = key("faces", DICE_KINDS, ChangesInstances);
    POOL = key("pool", DICE_KINDS, ChangesInstances);
    TARGETS = key("targets", DICE_KINDS, ChangesInstances);
    OPERATORS = key("operators", DICE_KINDS, ChangesInstances);
    ORDER = key("order", DICE_KINDS, ChangesInstances);
    GROUPING = key("grouping", DICE_KINDS, ChangesInstances);
    DIVISION = key("division", DICE_KINDS, ChangesInstances);
    USE = key("use", DICE_KINDS, ChangesInstances);
    POSITIVE_STEPS = key("positive_steps", DICE_KINDS, ChangesInstances);

    // Which sets or problems.
    SETS = key("sets", &[Dice], ChangesInstances);
    DIFFICULTY = key("difficulty", &[Dice], ChangesInstances);
    PROBLEMS = key("problems", &[Problems], ChangesInstances);
    SOLVABLE = key("solvable", &[Problems], ChangesInstances).filter();
    TIER = key("tier", &[Problems], ChangesInstances).ranges().filter();
    RATING = key("rating", &[Problems], ChangesInstances).filter();
    SOLUTIONS = key("solutions", &[Problems], ChangesInstances).ranges().filter();

    // The board, which starts, and the searches.
    BOARD = key("board", &[Jewels], ChangesInstances);
    JEWELS = key("jewels", &[Jewels], ChangesInstances);
    WRAP = key("wrap", &[Jewels], ChangesInstances);
    GOAL = key("goal", &[Jewels], ChangesInstances);
    STARTS = key("starts", &[Jewels], ChangesInstances);
    OPTIMAL_LENGTH = key("optimal_length", &[Jewels], ChangesInstances).ranges().filter();
    DISTINCT = key("distinct", &[Jewels], ChangesInstances).filter();
    STRATEGIES = key("strategies", &[Jewels], ChangesResults);
    DEPTH_LIMIT = key("depth_limit", &[Jewels], ChangesResults).one_number();
    MAX_NODES = key("max_nodes", &[Jewels], ChangesResults).one_number();
    GOAL_TEST = key("goal_test", &[Jewels], ChangesResults);
    HEURISTIC = key("heuristic", &[Jewels], ChangesResults);
    SPELL_ORDER = key("spell_order", &[Jewels], ChangesResults).number_or_text();
    METHOD = key("method", &[Jewels], ChangesResults);

    // The classroom.
    EACH = key("each", EXPERIMENTS, RewritesTables).omitted_when_unused();
    COLUMNS = key("columns", EXPERIMENTS, RewritesTables);
    KEEP = key("keep", EXPERIMENTS, RewritesTables);
    SHEET = key("sheet", EXPERIMENTS, RewritesTables);
    ENCODING = key("encoding", EXPERIMENTS, RewritesTables);
    HANDOUT = key("handout", POSED, RewritesTables).omitted_when_unused();
    INSTRUCTIONS = key("instructions", POSED, NoRerun);
    ANSWERS = key("answers", POSED, RewritesTables);
    POINTS = key("points", POSED, RewritesTables);
    OVERRIDES = key("overrides", POSED, RewritesTables);
    GRADEBOOK = key("gradebook", POSED, RewritesTables).omitted_when_unused();
    NEW_COLUMN = key("new_column", POSED, RewritesTables).omitted_when_unused();
    OUT_OF = key("out_of", POSED, RewritesTables).omitted_when_unused();
    FIRST_CELL = key("first_cell", &[Jewels], RewritesTables).omitted_when_unused();

    // Tables. A figure declares its own keys.
    WHERE = key("where", &[Table], NoRerun);
    BY = key("by", &[Table], NoRerun);
    LABELS = key("labels", &[Table], NoRerun);
    FORMATS = key("formats", &[Table], NoRerun);
    SHOW = key("show", &[Table], NoRerun);
    ACROSS = key("across", &[Table], NoRerun);
    POOLED = key("pooled", &[Table], NoRerun);
    SORT = key("sort", &[Table], NoRerun);
    LIMIT = key("limit", &[Table], NoRerun);
    SQL = key("sql", &[Table], NoRerun);
    DIGITS = key("digits", &[Table], NoRerun);
    BEST = key("best", &[Table], NoRerun);
    HIDDEN = key("hidden", &[Table], NoRerun);

    // The results folder. The run itself detects changes to these.
    DIR = key("dir", &[Output], NoRerun);
    CHARTS = key("charts", &[Output], NoRerun);
    REPORTS = key("reports", &[Output], NoRerun);
    CSV = key("csv", &[Output], NoRerun);
    SPLIT_ROWS = key("split_rows", &[Output], NoRerun);
    MAX_ROWS = key("max_rows", &[Output], NoRerun);
    FONT = key("font", &[Output], NoRerun);
    SIZE = key("size", &[Output], NoRerun);
    GREY = key("grey", &[Output], NoRerun);
    FONT_SIZE = key("font_size", &[Output], NoRerun);
    OUTLINES = key("outlines", &[Output], NoRerun);
}

const fn key(name: &'static str, headings: &'static [Heading], effect: Effect) -> ConfigKey {
    ConfigKey {
        name,
        headings,
        effect,
        range_in_vary: RangeInVary::Literal,
        is_filter: false,
        is_omitted_when_unused: false,
    }
}

impl ConfigKey {
    const fn one_number(self) -> Self {
        Self { range_in_vary: RangeInVary::Expand, ..self }
    }

    const fn number_or_text(self) -> Self {
        Self { range_in_vary: RangeInVary::ExpandIfRange, ..self }
    }

    const fn ranges(self) -> Self {
        Self { range_in_vary: RangeInVary::ExpandUnlessList, ..self }
    }

    const fn filter(self) -> Self {
        Self { is_filter: true, ..self }
    }

    const fn omitted_when_unused(self) -> Self {
        Self { is_omitted_when_unused: true, ..self }
    }

    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().copied().find(|key| key.name == name)
    }
}

impl AsRef<str> for ConfigKey {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl Heading {
    pub fn of(kind: ExperimentKind) -> Self {
        match kind {
            ExperimentKind::Dice => Dice,
            ExperimentKind::Problems => Problems,
            ExperimentKind::Jewels => Jewels,
        }
    }

    /// The names of the keys that it takes.
    pub fn keys(self) -> Vec<&'static str> {
        if self == Figure {
            return crate::figure::Figure::keys();
        }
        ALL.iter().filter(|key| key.headings.contains(&self)).map(|key| key.name).collect()
    }
}

/// Where a known key belongs, for a message.
pub fn where_key_belongs(name: &str) -> Option<String> {
    let headings: Vec<_> =
        Heading::ALL.iter().filter(|heading| heading.keys().contains(&name)).collect();
    let formatted: Vec<_> =
        headings.iter().map(|heading| format!("[{}.NAME]", heading.name())).collect();
    Some(match headings[..] {
        [] => return None,
        _ if name == TITLE.name => "to the top of the file, above every table".into(),
        [.., Output] => "under [output]".into(),
        _ => format!("under a {} heading", formatted.join(" or ")),
    })
}
