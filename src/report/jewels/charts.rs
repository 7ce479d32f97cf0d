//! Charts of search cost.

use super::caveats::{self, Quantity};
use super::costs::TypicalCost;
use super::{JewelsReport, SEARCHES, bar_text_sql, cost_sql};
use crate::error::Result;
use crate::figure::{Figure, Log, Mark};
use crate::report::chart_spec::{BuiltInChart, ZERO};
use crate::report::metric::needs_log_scale;
use crate::report::phrases::{SAMPLE_NOTE, notes_if};
use crate::results::format::jewels::SummaryRow;
use crate::results::manifest::Machine;
use crate::table::{Labels, Number};
use crate::text::format::{capitalize, pluralize, with_thousands_separators};

const SHORTEST: &str = "optimal_length as 'Spells in the shortest solution'";
/// A sampled mean of fewer starts than this gets a warning.
const FEW_STARTS: u64 = 30;

/// Describes the chart of one of the means that the tables give for each strategy.
struct MeanChart {
    file: &'static str,
    quantity: Quantity,
    column: &'static str,
    /// An SQL condition for the strategies that have this mean.
    condition: &'static str,
    title: &'static str,
    /// What is counted, for an axis.
    noun: &'static str,
    /// The caption when it is drawn as lines.
    caption: &'static str,
}

const EXPANDED: MeanChart = MeanChart {
    file: "expanded",
    quantity: Quantity::Expanded,
    column: "mean_expanded",
    condition: SEARCHES,
    title: "Nodes expanded",
    noun: "nodes expanded",
    caption: "The work that a search does. On this scale a straight rising line is exponential \
              growth, and a flat one does not care how near the goal is.",
};

const STORED: MeanChart = MeanChart {
    file: "stored",
    quantity: Quantity::Stored,
    column: "mean_stored",
    condition: SEARCHES,
    title: "Nodes stored",
    noun: "nodes stored",
    caption: "The memory that a search holds when it stops. Lower is leaner.",
};

const LENGTH: MeanChart = MeanChart {
    file: "found_length",
    quantity: Quantity::Length,
    column: "mean_length",
    condition: "true",
    title: "Length found",
    noun: "spells in the solution",
    caption: "A strategy that always finds a shortest solution has the same number on both axes. \
              One that wanders lies higher.",
};

pub fn all(jewels: &JewelsReport) -> Result<Vec<BuiltInChart>> {
    // Over a single length, lines would be dots in a column.
    let of =
        |mean| if jewels.lengths.len() > 1 { lines(jewels, mean) } else { Ok(bars(jewels, mean)) };
    let mut charts = vec![tradeoff(jewels), of(&EXPANDED)?, of(&STORED)?];
    if jewels.has_timings() {
        charts.push(timings(jewels));
    }
    charts.extend([starts_by_length(jewels), effort(jewels), of(&LENGTH)?]);
    Ok(charts)
}

/// The keys that the experiment's charts share.
fn figure(
    jewels: &JewelsReport,
    title: impl Into<String>,
    subtitle_suffix: &str,
    sql: String,
) -> Figure {
    let only =
        jewels.summary.iter().filter(|row| row.starts == 1).find_map(|row| row.hardest.as_ref());
    let which = only.filter(|letters| letters.len() <= 36).map(|letters| format!(", {letters}"));
    let (name, board) = (jewels.tables.results.name(), &jewels.settings.board);
    let label = |row: &SummaryRow| (row.strategy.to_string(), jewels.label(row.strategy));
    Figure::default()
        .sql(sql)
        .title(title)
        .subtitle(format!(
            "{name} ({board}): {}{}{subtitle_suffix}",
            jewels.scope(),
            which.unwrap_or_default()
        ))
        .labels(jewels.summary.iter().map(label).collect::<Labels>())
}

fn tradeoff(jewels: &JewelsReport) -> BuiltInChart {
    let TypicalCost { average, starts, sql, .. } = TypicalCost::of(jewels);
    let figure = figure(jewels, "Work against memory, for each search", &starts, sql)
        .mark(Mark::Points)
        .x(format!("stored as '{average} nodes stored'"))
        .y(format!("expanded as '{average} nodes expanded'"))
        .series("strategy")
        .hollow("optimal < solved as 'not all its solutions are known to be shortest'")
        .log(Log::Both)
        .x_reach(ZERO)
        .y_reach(ZERO)
        .with_remarks(jewels.incomparable_note());
    let caption =
        "Each point is one search. Further down takes less time, and further left less memory.";
    let working = jewels
        .comparable_searches()
        .filter(|row| row.max_expanded > Some(0) || jewels.gave_up_count(row) > 0);
    BuiltInChart::new("tradeoff", caption, working.count() > 1, figure)
}

fn timings(jewels: &JewelsReport) -> BuiltInChart {
    let Machine { os, arch, threads } = &jewels.tables.results.record.machine;
    let sql = format!("select * from {}", jewels.tables.sql_name("timings"));
    let figure = figure(jewels, "Time against the shortest solution", "", sql)
        .mark(Mark::Line)
        .x(SHORTEST)
        .y("median(microseconds) as 'Median time in microseconds'")
        .series("strategy")
        .log(Log::Y)
        .y_reach(ZERO)
        .with_remarks([
            format!(
                "The times belong to one machine ({os}, {arch}, {}).",
                pluralize(threads, "thread")
            ),
            "Each is the least of three runs, or one run if that took over 0.1 s.".into(),
        ]);
    let caption = "How long the textbook’s search really takes. Compare the lines with each other, not with \
                   another machine’s. A median is ∞ where its search gave up on half the starts or more.";
    BuiltInChart::new("timings", caption, !jewels.lengths.is_empty(), figure)
}

fn bars(jewels: &JewelsReport, mean: &MeanChart) -> BuiltInChart {
    let is_single = jewels.summary.iter().all(|row| row.starts == 1);
    let label = if is_single { capitalize(mean.noun) } else { format!("Mean {}", mean.noun) };
    let is_known = jewels.summary.iter().any(|row| row.optimal == row.starts);
    let length_note = match jewels.lengths.first() {
        Some(&[length, _]) if is_known && jewels.settings.optimal_length.is_none() => {
            format!("; {} at the fewest", pluralize(length, "spell"))
        }
        _ => String::new(),
    };
    let means = jewels
        .summary
        .iter()
        .filter(|row| mean.quantity == Quantity::Length || super::is_search(row));
    let means = means.map(|row| mean.quantity.mean(row));
    let (solvable, summary) = (jewels.solvable, jewels.tables.sql_name("summary"));
    let sql = format!("select *, {solvable} as solvable from {summary} where {}", mean.condition);
    let y =
        if mean.quantity == Quantity::Length { mean.column.into() } else { cost_sql(mean.column) };
    let figure = figure(jewels, format!("{}, for each strategy", mean.title), &length_note, sql)
        .labelled_bars("strategy", bar_text_sql(mean.column, mean.quantity))
        .y(format!("{y} as '{label}'"))
        .log(Log::of(false, needs_log_scale(means.clone().filter_map(Number::value))))
        .y_reach(ZERO)
        .with_remarks(caveats::footnotes(jewels, mean.quantity))
        .with_remarks(notes_if([(
            jewels.settings.coverage.is_sample() && !is_single,
            SAMPLE_NOTE,
        )]));
    let caption = format!("Each row is one strategy’s {}.", label.to_lowercase());
    BuiltInChart::new(mean.file, caption, means.clone().min() != means.max(), figure)
}

fn lines(jewels: &JewelsReport, mean: &MeanChart) -> Result<BuiltInChart> {
    let [summary, starts, by_length] =
        ["summary", "starts", "by_length"].map(|name| jewels.tables.sql_name(name));
    let facts = format!(
        "select ifnull(max(mean_length) <= 10 * max(optimal_length), 1),
           ifnull(max(if(optimal_length is null, solved, 0)), 0) from {by_length}"
    );
    let [are_short, unknown] = jewels.tables.first_numeric_row(&facts)?.unwrap_or_default();
    let show_in_report = match mean.quantity {
        Quantity::Length => !jewels.suboptimal.is_empty(),
        Quantity::Expanded | Quantity::Stored => jewels.searches().any(|row| row.solved > 0),
    };
    // The summaries have no `min_stored`.
    let (band_low, join) = match (mean.quantity, jewels.has_starts()) {
        (Quantity::Stored, true) => (
            "min_stored as 'the least'",
            format!(
                "left join (select strategy, optimal_length, min(stored) as min_stored from {starts} group by 1, 2)
                 using (strategy, optimal_length)"
            ),
        ),
        (Quantity::Stored, false) => ("mean_stored as 'the mean'", String::new()),
        _ => ("min_expanded as 'the least'", String::new()),
    };
    let cost = |column: &str| match mean.quantity {
        Quantity::Length => column.to_owned(),
        Quantity::Expanded | Quantity::Stored => cost_sql(column),
    };
    let band_high =
        cost(&format!("max_{}", mean.file)) + " as 'the most, over the starts of that length'";
    // A search that never gave up has solved all the starts of each length.
    let is_count_unsure = jewels.has_every_search_given_up() && !jewels.has_starts();
    let solvable = if jewels.has_every_search_given_up() && jewels.has_starts() {
        format!(
            "select optimal_length, count(*) / count(distinct strategy) as solvable from {starts} group by 1"
        )
    } else {
        format!(
            "select optimal_length, max(max(solved), 1) as solvable from {by_length} group by 1"
        )
    };
    let hollow = match mean.quantity {
        Quantity::Length => "solved < solvable as 'leaves out starts that it gave up on'",
        _ if is_count_unsure => "solved = solvable as 'may leave out starts that all gave up on'",
        _ => "",
    };
    // The first join keeps a strategy that solved nothing, so that the legend can say so.
    let sql = format!(
        "select * from (select strategy from {summary}) left join (
           select *, max(solved) over (partition by optimal_length) as most_solved
           from {by_length} left join ({solvable}) using (optimal_length)
         ) using (strategy) {join} where {}",
        mean.condition
    );
    let min_starts = jewels.lengths.iter().map(|&[_, starts]| starts).min().unwrap_or(0);
    let is_sparse =
        min_starts < FEW_STARTS && show_in_report && jewels.settings.coverage.is_sample();
    let figure = figure(jewels, format!("{} against the shortest solution", mean.title), "", sql)
        .mark(Mark::Line)
        .x(SHORTEST)
        .y(format!("{} as 'Mean {}'", cost(mean.column), mean.noun))
        .series("strategy")
        .band(if mean.quantity == Quantity::Length { vec![] } else { vec![band_low, &band_high] })
        .hollow(hollow)
        .log(Log::of(false, mean.quantity != Quantity::Length || are_short == 0.0))
        .y_reach(ZERO)
        .with_remarks(notes_if([
            (
                unknown > 0.0,
                &format!(
                    "This leaves out {} whose shortest solution is not known.",
                    pluralize(unknown, "solved start")
                ),
            ),
            (
                is_sparse,
                &format!(
                    "Some points rest on only {}, so a bump in a line may be chance.",
                    pluralize(min_starts, "start")
                ),
            ),
        ]))
        .with_remarks(caveats::footnotes(jewels, mean.quantity));
    Ok(BuiltInChart::new(mean.file, mean.caption, show_in_report, figure))
}

/// The budget is on the y axis, so that the lines end apart and can be labelled there.
fn effort(jewels: &JewelsReport) -> BuiltInChart {
    if jewels.summary.iter().all(|row| row.solved <= 1) {
        let mean = MeanChart { file: "effort", title: "Expansions needed", ..EXPANDED };
        return BuiltInChart { show_in_report: false, ..bars(jewels, &mean) };
    }
    // Just the budgets over which a line rises.
    let sql = format!(
        "select strategy, expanded_up_to, solved from (
           select *, lag(solved, 1, -1) over budgets as earlier, lead(solved, 1, solved) over budgets as later,
             max(solved) over (partition by strategy) as most
           from {} window budgets as (partition by strategy order by expanded_up_to)
         ) where {SEARCHES} and later > 0 and earlier < most",
        jewels.tables.sql_name("effort")
    );
    let figure = figure(jewels, "Starts solved within N expansions", "", sql)
        .mark(Mark::Line)
        .x(format!("solved as 'Starts solved, of {}'", with_thousands_separators(jewels.starts())))
        .y("expanded_up_to as 'N, the nodes expanded'")
        .by("expanded_up_to")
        .series("strategy")
        .log(Log::Y)
        .x_reach(ZERO)
        .with_remarks(caveats::footnotes(jewels, Quantity::Expanded));
    let caption = "Pick a budget of 1, 2, 5, 10, … nodes up the side, and read off how many starts each \
                   strategy solves within it. Lower is cheaper. Strategies that share a line agree at those budgets.";
    BuiltInChart::new(
        "effort",
        caption,
        jewels.searches().any(|row| row.max_expanded > Some(1)),
        figure,
    )
}

fn starts_by_length(jewels: &JewelsReport) -> BuiltInChart {
    let (lengths, all) = (&jewels.lengths, jewels.starts());
    let unsolvable = all - jewels.solvable;
    let unknown = all.saturating_sub(lengths.iter().map(|it| it[1]).sum::<u64>() + unsolvable);
    let span = lengths.last().zip(lengths.first()).map_or(0, |(last, first)| last[0] - first[0]);
    let has_each = (span as usize) < 2 * lengths.len().max(1) && lengths.len() <= 60;
    let leaves_out =
        |starts: u64, why: &str| format!("This leaves out {} {why}.", pluralize(starts, "start"));
    let figure =
        figure(jewels, "Starts by their shortest solution", "", super::lengths_sql(jewels.tables))
            .x(SHORTEST)
            .y("starts as 'Starts'")
            .with_remarks(notes_if([
                (unsolvable > 0, &leaves_out(unsolvable, "with no solution")),
                (
                    unknown > 0,
                    &leaves_out(unknown, "that no strategy solved with the shortest length known"),
                ),
                (
                    jewels.settings.coverage.is_sample() && all < 1_000 && lengths.len() > 1,
                    "In a sample this small, gaps and spikes may be chance.",
                ),
            ]));
    let figure =
        if has_each { figure.mark(Mark::Bars) } else { figure.mark(Mark::Histogram).bins(150_u16) };
    let caption = "Each bar counts the starts that need that many spells, and no fewer.";
    BuiltInChart::new("starts_by_length", caption, lengths.len() > 1, figure)
}
