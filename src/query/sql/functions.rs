//! The names of the functions that a query may call. `engine/` implements them.

use crate::query::puzzles;

const AGGREGATE_SIGNATURES: [&str; 18] = [
    "count(*)",
    "sum(x)",
    "min(x)",
    "max(x)",
    "mean(x)",
    "mean(x, weight)",
    "geomean(x)",
    "stdev(x)",
    "stdev(x, weight)",
    "margin(x)",
    "median(x)",
    "median(x, weight)",
    "percentile(x, 90)",
    "percentile(x, 90, weight)",
    "correl(x, y)",
    "slope(y, x)",
    "intercept(y, x)",
    "rsq(y, x)",
];
const SCALAR_SIGNATURES: [&str; 15] = [
    "bin(x, width)",
    "round(x)",
    "round(x, places)",
    "abs(x)",
    "mod(x, divisor)",
    "if(condition, then, otherwise)",
    "sqrt(x)",
    "pow(x, power)",
    "exp(x)",
    "ln(x)",
    "log2(x)",
    "log10(x)",
    "floor(x)",
    "ceil(x)",
    "length(text)",
];

/// SQLite's built-in functions that are deterministic and return no blobs.
const SQLITE_FUNCTIONS: &str = "avg char coalesce concat concat_ws format glob group_concat ifnull iif \
    instr like lower ltrim nullif printf replace rtrim sign string_agg substr substring trim \
    typeof unicode upper row_number rank dense_rank percent_rank cume_dist ntile lag lead \
    first_value last_value nth_value";

/// The functions that the manual describes, as it writes them, and in its order.
pub fn signatures() -> impl Iterator<Item = &'static str> {
    AGGREGATE_SIGNATURES.into_iter().chain(puzzles::SIGNATURES).chain(SCALAR_SIGNATURES)
}

/// The name in each of the [`signatures`].
pub fn documented_names() -> impl Iterator<Item = &'static str> {
    signatures().filter_map(|signature| signature.split('(').next())
}

pub fn is_allowed(name: &str) -> bool {
    let mut all = documented_names().chain(SQLITE_FUNCTIONS.split(' ')).chain([
        AS_NUMBER,
        RAISE_MIXED_GROUP,
        REMAINDER,
        VALUES_DIFFER,
    ]);
    all.any(|known| known.eq_ignore_ascii_case(name))
}

/// An aggregate: whether its argument differs between the rows.
pub const VALUES_DIFFER: &str = "puzzlelab_two_values";
/// An aggregate: its argument in the first row.
pub const FIRST: &str = "puzzlelab_first";
/// Reads text as a number or refuses it, where SQLite would take its first digits, or 0.
pub const AS_NUMBER: &str = "puzzlelab_number";
/// Replaces `%`, for which SQLite drops fractions.
pub const REMAINDER: &str = "%";
/// Stops the query, and reports its argument, an index into the statement's guarded values.
pub const RAISE_MIXED_GROUP: &str = "puzzlelab_refuse";

pub const AGGREGATES: &str = "count sum avg mean geomean stdev margin percentile median correl slope \
    intercept rsq group_concat string_agg";
const NUMERIC_FUNCTIONS: &str = "bin round floor ceil abs mod sqrt pow exp ln log2 log10 length \
    instr sign row_number rank dense_rank percent_rank cume_dist ntile";

/// Whether a scalar or window function never returns text.
pub fn returns_number(name: &str) -> bool {
    is_among(name, NUMERIC_FUNCTIONS) || is_among(name, puzzles::NUMERIC_FUNCTIONS)
}

pub fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a call is an aggregate, with or without a window.
pub fn is_aggregate(name: &str, arguments: usize) -> bool {
    is_among(name, AGGREGATES) || is_among(name, "min max") && arguments == 1
}
