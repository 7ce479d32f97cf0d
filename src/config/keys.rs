//! Every key of a config, declared once. Where it is accepted and suggested, whether it can vary,
//! and whether changing it reruns a sweep or ends a deal, all follow from its line here.

use self::Effect::{Draws, Measures, NoRerun, Rewrites};
use self::Home::{Dice, Figure, Jewels, Output, Problems, Table};
use crate::store::format::Kind;
use crate::text::named::{Named, named_enum};

named_enum! {
    /// A kind of heading, under which keys go.
    pub enum Home {
        Dice = "dice",
        Problems = "problems",
        Jewels = "jewels",
        Table = "table",
        Figure = "figure",
        Output = "output",
    }
}

/// What a change of an experiment's key does. Each does all that those before it do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It is for readers, or stands for other keys.
    NoRerun,
    /// The tables are written again.
    Rewrites,
    /// Their numbers may change, so it can `vary`.
    Measures,
    /// Other instances are drawn, so a deal ends.
    Draws,
}

/// What a range such as `"2..6"` means under `vary`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    Nothing,
    /// The key takes one number, so a range stands for each of its numbers.
    One,
    /// The same, but the key takes ranges too, so one inside a list is a single value.
    Ranges,
}

#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    homes: &'static [Home],
    pub effect: Effect,
    pub numbers: Numbers,
    /// Whether it drops some of a list's instances.
    pub is_filter: bool,
    /// Whether the manifest leaves it out while it has no effect, so that it then reruns nothing.
    pub may_be_idle: bool,
}

const GAMES: &[Home] = &[Dice, Problems];
/// The kinds whose instances can be posed and answered.
const POSED: &[Home] = &[Problems, Jewels];
const EXPERIMENTS: &[Home] = &[Dice, Problems, Jewels];
const DEFINITIONS: &[Home] = &[Dice, Problems, Jewels, Table, Figure];

macro_rules! keys {
    ($($constant:ident = $key:expr;)+) => {
        $(pub const $constant: Key = $key;)+
        pub const ALL: &[Key] = &[$($constant),+];
    };
}

keys! {
    // Any experiment.
    TITLE = key("title", DEFINITIONS, NoRerun);
    LIKE = key("like", DEFINITIONS, NoRerun);
    VARY = key("vary", EXPERIMENTS, NoRerun);
    TABLES = key("tables", EXPERIMENTS, Rewrites);
    FROM = key("from", DEFINITIONS, Measures);
    SAMPLE = key("sample", EXPERIMENTS, Measures).one_number().filter();
    SEED = key("seed", EXPERIMENTS, Draws).one_number().may_be_idle();
    SPREAD = key("spread", POSED, Draws).may_be_idle();

    // The rules of dice.
    RULES = key("rules", GAMES, Measures);
    COUNT = key("count", GAMES, Draws).ranges();
    FACES = key("faces", GAMES, Draws);
    POOL = key("pool", GAMES, Draws);
    TARGETS = key("targets", GAMES, Draws);
    OPERATORS = key("operators", GAMES, Draws);
    ORDER = key("order", GAMES, Draws);
    GROUPING = key("grouping", GAMES, Draws);
    DIVISION = key("division", GAMES, Draws);
    USE = key("use", GAMES, Draws);
    POSITIVE_STEPS = key("positive_steps", GAMES, Draws);

    // Which sets or problems.
    SETS = key("sets", &[Dice], Draws);
    DIFFICULTY = key("difficulty", &[Dice], Draws);
    PROBLEMS = key("problems", &[Problems], Draws);
    SOLVABLE = key("solvable", &[Problems], Draws).filter();
    TIER = key("tier", &[Problems], Draws).ranges().filter();
    RATING = key("rating", &[Problems], Draws).filter();
    SOLUTIONS = key("solutions", &[Problems], Draws).ranges().filter();

    // The board, which starts, and the searches.
    BOARD = key("board", &[Jewels], Draws);
    JEWELS = key("jewels", &[Jewels], Draws);
    WRAP = key("wrap", &[Jewels], Draws);
    GOAL = key("goal", &[Jewels], Draws);
    STARTS = key("starts", &[Jewels], Draws);
    OPTIMAL_LENGTH = key("optimal_length", &[Jewels], Draws).ranges().filter();
    DISTINCT = key("distinct", &[Jewels], Draws).filter();
    STRATEGIES = key("strategies", &[Jewels], Measures);
    DEPTH_LIMIT = key("depth_limit", &[Jewels], Measures).one_number();
    MAX_NODES = key("max_nodes", &[Jewels], Measures).one_number();
    GOAL_TEST = key("goal_test", &[Jewels], Measures);
    HEURISTIC = key("heuristic", &[Jewels], Measures);
    METHOD = key("method", &[Jewels], Measures);

    // The classroom.
    EACH = key("each", EXPERIMENTS, Rewrites).may_be_idle();
    COLUMNS = key("columns", EXPERIMENTS, Rewrites);
    SHEET = key("sheet", EXPERIMENTS, Rewrites);
    ENCODING = key("encoding", EXPERIMENTS, Rewrites);
    HANDOUT = key("handout", POSED, Rewrites).may_be_idle();
    INSTRUCTIONS = key("instructions", POSED, NoRerun);
    ANSWERS = key("answers", POSED, Rewrites);
    POINTS = key("points", POSED, Rewrites);
    OVERRIDES = key("overrides", POSED, Rewrites);
    GRADEBOOK = key("gradebook", POSED, Rewrites).may_be_idle();
    FIRST_CELL = key("first_cell", &[Jewels], Rewrites).may_be_idle();

    // Tables and figures.
    WHERE = key("where", &[Table, Figure], NoRerun);
    BY = key("by", &[Table, Figure], NoRerun);
    LABELS = key("labels", &[Table, Figure], NoRerun);
    FORMATS = key("formats", &[Table, Figure], NoRerun);
    SHOW = key("show", &[Table], NoRerun);
    ACROSS = key("across", &[Table], NoRerun);
    SORT = key("sort", &[Table], NoRerun);
    LIMIT = key("limit", &[Table], NoRerun);
    SQL = key("sql", &[Table], NoRerun);
    DIGITS = key("digits", &[Table], NoRerun);
    X = key("x", &[Figure], NoRerun);
    Y = key("y", &[Figure], NoRerun);
    COLOUR = key("colour", &[Figure], NoRerun);
    BAND = key("band", &[Figure], NoRerun);
    SERIES = key("series", &[Figure], NoRerun);
    PANEL = key("panel", &[Figure], NoRerun);
    MARK = key("mark", &[Figure], NoRerun);
    LOG = key("log", &[Figure], NoRerun);
    X_RANGE = key("x_range", &[Figure], NoRerun);
    Y_RANGE = key("y_range", &[Figure], NoRerun);
    DIAGONAL = key("diagonal", &[Figure], NoRerun);
    SUBTITLE = key("subtitle", &[Figure], NoRerun);
    X_LABEL = key("x_label", &[Figure], NoRerun);
    Y_LABEL = key("y_label", &[Figure], NoRerun);
    NOTES = key("notes", &[Figure], NoRerun);
    SIZE = key("size", &[Figure, Output], NoRerun);
    GREY = key("grey", &[Figure, Output], NoRerun);

    // The results folder. The run itself sees to a change of these.
    DIR = key("dir", &[Output], NoRerun);
    CHARTS = key("charts", &[Output], NoRerun);
    REPORTS = key("reports", &[Output], NoRerun);
    CSV = key("csv", &[Output], NoRerun);
    SPLIT_ROWS = key("split_rows", &[Output], NoRerun);
    MAX_ROWS = key("max_rows", &[Output], NoRerun);
    FONT = key("font", &[Output], NoRerun);
}

const fn key(name: &'static str, homes: &'static [Home], effect: Effect) -> Key {
    Key { name, homes, effect, numbers: Numbers::Nothing, is_filter: false, may_be_idle: false }
}

impl Key {
    const fn one_number(self) -> Self {
        Self { numbers: Numbers::One, ..self }
    }

    const fn ranges(self) -> Self {
        Self { numbers: Numbers::Ranges, ..self }
    }

    const fn filter(self) -> Self {
        Self { is_filter: true, ..self }
    }

    const fn may_be_idle(self) -> Self {
        Self { may_be_idle: true, ..self }
    }

    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().copied().find(|key| key.name == name)
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl Home {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Dice => Dice,
            Kind::Problems => Problems,
            Kind::Jewels => Jewels,
        }
    }

    /// The names of the keys that it takes.
    pub fn keys(self) -> Vec<&'static str> {
        ALL.iter().filter(|key| key.homes.contains(&self)).map(|key| key.name).collect()
    }
}

/// Where a known key belongs, for a message.
pub fn home_of(name: &str) -> Option<String> {
    let homes = Key::named(name)?.homes;
    let headings = Vec::from_iter(homes.iter().map(|home| format!("[{}.NAME]", home.name())));
    Some(match homes {
        _ if name == TITLE.name => "to the top of the file, above every table".into(),
        [.., Output] => "under [output]".into(),
        _ => format!("under a {} heading", headings.join(" or ")),
    })
}
