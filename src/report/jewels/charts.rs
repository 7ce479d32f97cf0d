//! Charts of search cost.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::caveats::{self, Topic};
use super::costs::typical_costs;
use super::data::JewelsData;
use crate::figure::{Extras, Figure, Log, Mark};
use crate::report::built_in::{BuiltIn, INCLUDE_ZERO, expression, expressions, select, table};
use crate::report::scope::SAMPLE_NOTE;
use crate::store::Decimal;
use crate::store::format::jewels::SummaryRow;
use crate::store::manifest::Machine;
use crate::table::Number;
use crate::text::words::{capitalised, counted, grouped};

const SHORTEST: &str = "optimal_length as 'Spells in the shortest solution'";
pub const SEARCHES: &str = "strategy <> 'algebra'";
/// A sampled mean of fewer starts than this gets a warning.
const FEW_STARTS: u64 = 30;
/// Bars further apart than this many times become dots on a log scale.
const WIDEST_PLAIN_RATIO: f64 = 100.0;

/// One of the means that the tables give for each strategy.
struct Mean {
    file: &'static str,
    topic: Topic,
    column: &'static str,
    /// The strategies that have it.
    condition: &'static str,
    title: &'static str,
    /// What is counted, for an axis.
    noun: &'static str,
    /// How to read its lines.
    reading: &'static str,
}

const EXPANDED: Mean = Mean {
    file: "expanded",
    topic: Topic::Expanded,
    column: "mean_expanded",
    condition: SEARCHES,
    title: "Nodes expanded",
    noun: "nodes expanded",
    reading: "The work that a search does. On this scale a straight rising line is exponential \
              growth, and a flat one does not care how near the goal is.",
};

const STORED: Mean = Mean {
    file: "stored",
    topic: Topic::Stored,
    column: "mean_stored",
    condition: SEARCHES,
    title: "Nodes stored",
    noun: "nodes stored",
    reading: "The memory that a search holds when it stops. Lower is leaner.",
};

const LENGTH: Mean = Mean {
    file: "found_length",
    topic: Topic::Length,
    column: "mean_length",
    condition: "true",
    title: "Length found",
    noun: "spells in the solution",
    reading: "A strategy that always finds a shortest solution has the same number on both axes. \
              One that wanders lies higher.",
};

pub fn all(data: &JewelsData) -> Vec<BuiltIn> {
    let [expanded, stored, length] = [EXPANDED, STORED, LENGTH].map(|mean| {
        // Over a single length, lines would be dots in a column.
        if data.solved_by_length().len() > 1 { lines(data, &mean) } else { bars(data, &mean) }
    });
    let mut charts = vec![tradeoff(data), expanded, stored];
    charts.extend(data.has_timings.then(|| timings(data)));
    charts.extend([starts_by_length(data), effort(data), length]);
    charts
}

fn tradeoff(data: &JewelsData) -> BuiltIn {
    let (kind, which, costs) = typical_costs(data);
    let mut extras = Extras {
        rows: select(costs),
        hollow: expression("optimal < solved or cutoff + limit > 0")
            .map(|it| (it, "A hollow point is a search that missed some starts, or whose solutions are not all known to be shortest.")),
        ..extras(data, "Work against memory, for each search", None)
    };
    extras.subtitle += &which;
    let figure = Figure {
        mark: Some(Mark::Points),
        x: expression(format!("stored as '{kind} nodes stored'")),
        y: expression(format!("expanded as '{kind} nodes expanded'")),
        series: expressions(["strategy"]),
        log: Some(Log::Both),
        extras,
        ..Figure::default()
    };
    let caption =
        "Each point is one search. Further down takes less time, and further left less memory.";
    BuiltIn::new(
        "tradeoff",
        caption,
        data.searches().filter(|row| row.max_expanded > Some(0)).count() > 1,
        figure,
    )
}

fn timings(data: &JewelsData) -> BuiltIn {
    let Machine { os, arch, threads } = &data.machine;
    let notes = vec![
        format!("The times belong to one machine ({os}, {arch}, {}).", counted(threads, "thread")),
        "Each is the least of three runs, or one run if that took over 0.1 s.".into(),
    ];
    let figure = Figure {
        mark: Some(Mark::Line),
        x: expression(SHORTEST),
        y: expression("median(microseconds) as 'Median time in microseconds'"),
        series: expressions(["strategy"]),
        log: Some(Log::Y),
        extras: Extras {
            rows: select(format!("select * from {}", table(&data.name, "timings"))),
            notes,
            hollow: expression("sum(status <> 'solved') > 0").map(|it| (it, "At a hollow point some searches gave up, and count with their time until then.")),
            ..extras(data, "Time against the shortest solution", None)
        },
        ..Figure::default()
    };
    let caption = "How long the textbook’s search really takes. Compare the lines with each other, not with another machine’s.";
    BuiltIn::new("timings", caption, !data.solved_by_length().is_empty(), figure)
}

/// What the experiment's charts share. Their notes speak only of the strategies that are drawn.
fn extras(data: &JewelsData, title: impl Into<String>, topic: Option<Topic>) -> Extras {
    let only =
        data.summary.iter().filter(|row| row.starts == 1).find_map(|row| row.hardest.as_ref());
    let which = only.filter(|letters| letters.len() <= 36).map(|letters| format!(", {letters}"));
    let all = data.clone();
    let notes = move |drawn: &[String]| {
        topic.map_or(Vec::new(), |topic| caveats::footnotes(&all.with_only(drawn), topic))
    };
    Extras {
        title: title.into(),
        subtitle: format!(
            "{} ({}): {}{}",
            data.name,
            data.settings.board,
            data.scope(),
            which.unwrap_or_default()
        ),
        notes_for: Some(Arc::new(notes)),
        labels: data
            .summary
            .iter()
            .map(|row| (row.strategy.to_string(), data.label(row.strategy)))
            .collect(),
        ..Extras::default()
    }
}

/// A bar for one `column` of each summary row, which says so if that mean leaves out starts. The
/// scale is plain, unless the short bars would vanish there.
pub fn labelled_bars(
    column: &str,
    label: &str,
    means: impl Iterator<Item = Option<Decimal>> + Clone,
    extras: Extras,
) -> Figure {
    let values = means.filter_map(Number::value);
    let shortest = values.clone().fold(f64::INFINITY, f64::min).max(1.0);
    let text = format!(
        "case when {column} is not null and cutoff + limit > 0 then printf('# (solved only %,d of %,d)', solved, starts)
              when {column} is not null then '#'
              when limit > 0 then 'gave up at its limit of nodes'
              when cutoff > 0 then 'ran out of depth'
              when starts > 0 then 'no solution' else 'no starts' end"
    );
    Figure {
        mark: Some(Mark::Bars),
        x: expression("strategy"),
        x_label: Some(String::new()),
        y: expression(format!("{column} as '{label}'")),
        log: Log::of(false, values.fold(0.0, f64::max) > WIDEST_PLAIN_RATIO * shortest),
        extras: Extras { text: expression(text), ..extras },
        ..Figure::default()
    }
}

fn strategies<'a>(data: &'a JewelsData, mean: &Mean) -> Vec<&'a SummaryRow> {
    if mean.topic == Topic::Length {
        data.summary.iter().collect()
    } else {
        data.searches().collect()
    }
}

fn bars(data: &JewelsData, mean: &Mean) -> BuiltIn {
    let is_single = data.summary.iter().all(|row| row.starts == 1);
    let label = if is_single { capitalised(mean.noun) } else { format!("Mean {}", mean.noun) };
    let mut extras = Extras {
        rows: select(format!(
            "select * from {} where {}",
            table(&data.name, "summary"),
            mean.condition
        )),
        notes: Vec::from_iter(
            (data.settings.coverage.is_sample() && !is_single).then(|| SAMPLE_NOTE.into()),
        ),
        ..extras(data, format!("{}, for each strategy", mean.title), Some(mean.topic))
    };
    if let Some((&length, _)) = data.solved_by_length().first_key_value()
        && data.settings.optimal_length.is_none()
        && data.summary.iter().any(|row| row.optimal == row.starts)
    {
        extras.subtitle += &format!("; {} at the fewest", counted(length, "spell"));
    }
    let means = strategies(data, mean).into_iter().map(|row| mean.topic.mean(row));
    let caption = format!("Each row is one strategy’s {}.", label.to_lowercase());
    let differ = BTreeSet::from_iter(means.clone()).len() > 1;
    BuiltIn::new(mean.file, caption, differ, labelled_bars(mean.column, &label, means, extras))
}

fn lines(data: &JewelsData, mean: &Mean) -> BuiltIn {
    let (most_solved, strategies) = (data.solved_by_length(), strategies(data, mean));
    let rows = || strategies.iter().flat_map(|row| data.by_length(row.strategy));
    let longest = most_solved.last_key_value().map_or(0.0, |(&length, _)| length.into());
    let is_plain = mean.topic == Topic::Length
        && rows().all(|row| row.mean_length.value() <= Some(10.0 * longest));
    let show_in_report = match mean.topic {
        Topic::Length => strategies.iter().any(|row| data.wanders(row.strategy)),
        Topic::Expanded | Topic::Stored => {
            rows().any(|row| row.solved > 0 && row.optimal_length.is_some())
        }
    };
    let mut notes = Vec::new();
    if let Some(starts @ 1..) =
        rows().filter(|row| row.optimal_length.is_none()).map(|row| row.solved).max()
    {
        notes.push(format!(
            "This leaves out {} whose shortest solution is not known.",
            counted(starts, "solved start")
        ));
    }
    let fewest = most_solved.values().copied().min().filter(|&fewest| fewest < FEW_STARTS);
    if let Some(fewest) = fewest.filter(|_| show_in_report && data.settings.coverage.is_sample()) {
        notes.push(format!(
            "Some points rest on only {}, so a bump in a line may be chance.",
            counted(fewest, "start")
        ));
    }
    let [summary, starts, by_length] =
        ["summary", "starts", "by_length"].map(|name| table(&data.name, name));
    // The summaries lack the least that was stored.
    let (band, least, lower) = match (mean.topic, data.has_starts) {
        (Topic::Length, _) => (None, String::new(), ""),
        (Topic::Expanded, _) => {
            (expressions(["min_expanded", "max_expanded"]), String::new(), "least")
        }
        (Topic::Stored, false) => {
            (expressions(["mean_stored", "max_stored"]), String::new(), "mean")
        }
        (Topic::Stored, true) => (
            expressions(["min_stored", "max_stored"]),
            format!(
                "left join (select strategy, optimal_length, min(stored) as min_stored from {starts} where status = 'solved' group by 1, 2) \
                 using (strategy, optimal_length)"
            ),
            "least",
        ),
    };
    notes.extend(band.as_ref().map(|_| {
        format!("A band runs from the {lower} to the most, over the starts of that length.")
    }));
    let figure = Figure {
        mark: Some(Mark::Line),
        x: expression(SHORTEST),
        y: expression(format!("{} as 'Mean {}'", mean.column, mean.noun)),
        series: expressions(["strategy"]),
        band,
        log: Log::of(false, !is_plain),
        extras: Extras {
            // The join keeps a strategy that solved nothing, so that the key can say so.
            rows: select(format!(
                "select * from (select strategy from {summary}) left join (
                   select *, max(solved) over (partition by optimal_length) as most_solved from {by_length}
                 ) using (strategy) {least} where {}",
                mean.condition
            )),
            notes,
            y_reach: INCLUDE_ZERO,
            hollow: expression("solved < most_solved").map(|it| (it, "A hollow point leaves out starts that another strategy solved.")),
            ..extras(data, format!("{} against the shortest solution", mean.title), Some(mean.topic))
        },
        ..Figure::default()
    };
    BuiltIn::new(mean.file, mean.reading, show_in_report, figure)
}

/// The budget goes up the side, so that the lines end apart and can be named there.
fn effort(data: &JewelsData) -> BuiltIn {
    if data.summary.iter().all(|row| row.solved <= 1) {
        let mean = Mean { file: "effort", title: "Expansions needed", ..EXPANDED };
        return BuiltIn { show_in_report: false, ..bars(data, &mean) };
    }
    let starts = data.summary.first().map_or(0, |row| row.starts);
    let figure = Figure {
        mark: Some(Mark::Line),
        x: expression(format!("solved as 'Starts solved, of {}'", grouped(starts))),
        y: expression("expanded_up_to as 'N, the nodes expanded'"),
        series: expressions(["strategy"]),
        log: Some(Log::Y),
        extras: Extras {
            // Just the budgets over which a line rises.
            rows: select(format!(
                "select strategy, expanded_up_to, solved from (
                   select *, lag(solved, 1, -1) over budgets as earlier, lead(solved, 1, solved) over budgets as later,
                     max(solved) over (partition by strategy) as most
                   from {} window budgets as (partition by strategy order by expanded_up_to)
                 ) where {SEARCHES} and later > 0 and earlier < most",
                table(&data.name, "effort")
            )),
            x_reach: INCLUDE_ZERO,
            ..extras(data, "Starts solved within N expansions", Some(Topic::Expanded))
        },
        ..Figure::default()
    };
    let caption = "Pick a budget of 1, 2, 5, 10, … nodes up the side, and read off how many starts each \
                   strategy solves within it. Lower is cheaper. Strategies that share a line agree at those budgets.";
    BuiltIn::new("effort", caption, data.searches().any(|row| row.max_expanded > Some(1)), figure)
}

fn starts_by_length(data: &JewelsData) -> BuiltIn {
    let lengths = data.solved_by_length();
    let all = data.summary.first().map_or(0, |row| row.starts);
    let unsolvable = data.summary.iter().map(|row| row.unsolvable).max().unwrap_or(0);
    let unknown = all.saturating_sub(lengths.values().sum::<u64>() + unsolvable);
    let reasons = [
        (unsolvable, "with no solution"),
        (unknown, "that no strategy solved with the shortest length known"),
    ];
    let reasons = reasons.into_iter().filter(|&(starts, _)| starts > 0);
    let mut notes =
        Vec::from_iter(reasons.map(|(starts, reason)| {
            format!("This leaves out {} {reason}.", counted(starts, "start"))
        }));
    if data.settings.coverage.is_sample() && all < 1_000 && lengths.len() > 1 {
        notes.push("In a sample this small, gaps and spikes may be chance.".into());
    }
    let span = lengths
        .keys()
        .max()
        .zip(lengths.keys().min())
        .map_or(0, |(longest, shortest)| longest - shortest);
    let has_each = (span as usize) < 2 * lengths.len().max(1) && lengths.len() <= 60;
    let figure = Figure {
        mark: Some(if has_each { Mark::Bars } else { Mark::Histogram }),
        x: expression(SHORTEST),
        y: expression("starts as 'Starts'"),
        extras: Extras {
            rows: select(format!(
                "select optimal_length, max(solved) as starts from {} where solved > 0 and optimal_length is not null group by 1",
                table(&data.name, "by_length")
            )),
            notes,
            ..extras(data, "Starts by their shortest solution", None)
        },
        ..Figure::default()
    };
    BuiltIn::new(
        "starts_by_length",
        "Each bar counts the starts that need that many spells, and no fewer.",
        lengths.len() > 1,
        figure,
    )
}
