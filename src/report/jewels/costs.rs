//! What each search typically costs, in work and in memory, and so which to choose.

use super::charts::SEARCHES;
use super::data::{JewelsData, missed};
use crate::jewels::Strategy;
use crate::report::built_in::table;
use crate::report::kind_report::KeyFinding;
use crate::store::format::jewels::SummaryRow;
use crate::table::{Catalog, Number, Value};
use crate::text::words::{capitalised, counted, grouped, listed};

/// One search, on a typical start.
#[derive(Clone, Copy)]
struct Cost<'a> {
    row: &'a SummaryRow,
    expanded: f64,
    stored: f64,
}

/// The strategies, and some numbers about each. None if the table cannot be read.
fn by_strategy(catalog: &Catalog, sql: &str) -> Vec<(String, Vec<f64>)> {
    let rows = catalog.rows_of(sql).unwrap_or_default();
    rows.into_iter()
        .map(|row| (row[0].to_string(), row.iter().filter_map(Value::number).collect()))
        .collect()
}

/// Which starts the costs are for, and the costs of the searches that solved the most. One that gave
/// up on the hard starts would look cheap.
fn costs<'a>(data: &'a JewelsData, catalog: &Catalog) -> Option<(String, Vec<Cost<'a>>)> {
    let most_solved = data.searches().map(|row| row.solved).max().filter(|&most| most > 0)?;
    let rows = data.searches().filter(|row| row.solved == most_solved);
    let means = |row: &'a SummaryRow| {
        Some(Cost { row, expanded: row.mean_expanded.value()?, stored: row.mean_stored.value()? })
    };
    if most_solved == 1 {
        return Some(("on the one solved start".into(), rows.filter_map(means).collect()));
    }
    let starts = if data.settings.coverage.is_sample() { "start of this sample" } else { "start" };
    let (.., sql) = typical_costs(data);
    let medians = if data.has_starts { by_strategy(catalog, &sql) } else { Vec::new() };
    let median = |row: &'a SummaryRow| match medians
        .iter()
        .find(|(name, _)| *name == row.strategy.to_string())?
        .1[..]
    {
        [expanded, stored, ..] => Some(Cost { row, expanded, stored }),
        _ => None,
    };
    if let Some(costs) = rows.clone().map(median).collect() {
        return Some((format!("on a typical {starts} (the median)"), costs));
    }
    // Means mislead far less among starts that are equally deep.
    let at_length = |length: u32| {
        let cost = |row: &'a SummaryRow| {
            let own =
                data.by_length(row.strategy).find(|own| own.optimal_length == Some(length))?;
            Some(Cost {
                row,
                expanded: own.mean_expanded.value()?,
                stored: own.mean_stored.value()?,
            })
        };
        let which = format!(
            "on average over each {starts} that needs {}, the commonest length",
            counted(length, "spell")
        );
        Some((which, rows.clone().map(cost).collect::<Option<_>>()?))
    };
    data.commonest_length()
        .and_then(at_length)
        .or_else(|| Some(("on average".into(), rows.clone().filter_map(means).collect())))
}

fn nodes(count: f64) -> String {
    grouped(if count < 10.0 && count.fract() != 0.0 {
        format!("{count:.1}")
    } else {
        format!("{count:.0}")
    })
}

/// A phrase such as ", 45 times as many". Empty if the two numbers are close.
pub fn times(more: f64, less: f64) -> String {
    match more / less {
        ratio @ 1.05..10.0 => format!(", {ratio:.1} times as many"),
        ratio if ratio >= 10.0 && ratio.is_finite() => {
            format!(", {} times as many", grouped(ratio.round()))
        }
        _ => String::new(),
    }
}

/// The first with the least of something, and then of something else, and the names of all that tie on both.
fn least<'a>(costs: &[Cost<'a>], key: impl Fn(&Cost) -> [f64; 2]) -> Option<(Cost<'a>, String)> {
    let best = *costs
        .iter()
        .min_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal))?;
    let ties = Vec::from_iter(
        costs.iter().filter(|it| key(it) == key(&best) && it.row.strategy != best.row.strategy),
    );
    let ties = if ties.is_empty() {
        String::new()
    } else {
        format!(" (tied with {})", listed(ties.iter().map(|it| it.row.strategy)))
    };
    Some((best, format!("{}{ties}", best.row.strategy)))
}

fn is_shortest(cost: &Cost) -> bool {
    cost.row.optimal == cost.row.solved
}

fn shortest_share(row: &SummaryRow) -> String {
    format!(
        "only {} of its {} are known to be shortest",
        grouped(row.optimal),
        counted(row.solved, "solution")
    )
}

pub fn key_findings(data: &JewelsData, catalog: &Catalog) -> Vec<KeyFinding> {
    let Some((which, all)) = costs(data, catalog) else {
        let solved = data.summary_of(Strategy::Algebra).filter(|row| row.solved > 0);
        let text = solved.map_or("No search solved a start.".into(), |row| {
            format!(
                "algebra solves {} of {}, in {} spells on average.",
                grouped(row.solved),
                counted(row.starts, "start"),
                row.mean_length.figure()
            )
        });
        return vec![KeyFinding::new(text, "starts_by_length")];
    };
    let sure = Vec::from_iter(all.iter().copied().filter(is_shortest));
    let rivals = if sure.is_empty() { &all } else { &sure };
    let by_work = |cost: &Cost| [cost.expanded, cost.stored];
    let Some((quick, quick_name)) = least(rivals, by_work) else { return Vec::new() };
    let figures =
        format!("expands {} nodes and stores {}", nodes(quick.expanded), nodes(quick.stored));
    let mut text = match (rivals.len(), sure.is_empty()) {
        (1, false) => format!(
            "{quick_name} always finds a shortest solution. {}, it {figures}.",
            capitalised(&which)
        ),
        (_, false) => format!(
            "Of the searches that always find a shortest solution, {quick_name} does the least work: {which}, it {figures}."
        ),
        (_, true) => format!(
            "{}, {quick_name} {figures}, but {}.",
            capitalised(&which),
            shortest_share(quick.row)
        ),
    };
    if let Some((cheap, name)) =
        least(&all, by_work).filter(|(cheap, _)| cheap.expanded < quick.expanded)
    {
        text += &format!(
            " {name} expands just {} and stores {}, but {}.",
            nodes(cheap.expanded),
            nodes(cheap.stored),
            shortest_share(cheap.row)
        );
    }
    if missed(quick.row) > 0 {
        text += &format!(
            " This leaves out {} on which it gave up.",
            counted(missed(quick.row), "start")
        );
    }
    let behind = Vec::from_iter(
        data.searches().filter(|row| row.solved < quick.row.solved).map(|row| row.strategy),
    );
    if !behind.is_empty() {
        text += &format!(" {} solved fewer starts, and cannot be compared.", listed(behind));
    }
    let mut findings =
        vec![KeyFinding::new(text, if all.len() > 1 { "tradeoff" } else { "expanded" })];
    if let Some((lean, name)) = least(rivals, |cost| [cost.stored, cost.expanded])
        .filter(|(lean, _)| lean.stored < quick.stored)
    {
        let sure = if sure.is_empty() { "" } else { " of the searches that are always shortest" };
        let text = format!(
            "{name} needs the least memory{sure}: {which}, it ends with {} nodes stored, and {} with {}. In return it expands {}{}.",
            nodes(lean.stored),
            quick.row.strategy,
            nodes(quick.stored),
            nodes(lean.expanded),
            times(lean.expanded, quick.expanded)
        );
        findings.push(KeyFinding::new(text, "stored"));
    }
    findings.extend(data.has_timings.then(|| time(data, catalog)).flatten());
    findings
}

/// For the deepest starts, where the searches differ most. All together would say more about how
/// the starts were drawn than about the searches.
fn time(data: &JewelsData, catalog: &Catalog) -> Option<KeyFinding> {
    let timings = table(&data.name, "timings");
    let deepest = catalog.rows_of(&format!("select max(optimal_length) from {timings}")).ok()?;
    let deepest = deepest.first()?.first()?.number();
    let which = deepest.map(|it| format!("and optimal_length = {it}")).unwrap_or_default();
    let sql = format!(
        "select strategy, median(microseconds), median(peak_stored), sum(status = 'limit') from {timings} where strategy <> 'algebra' \
         and microseconds is not null {which} group by 1 order by 2, 1"
    );
    let spoken = |(name, numbers): &(String, Vec<f64>)| {
        let [time, peak, given_up] = numbers[..] else { return None };
        let row = data.searches().find(|row| row.strategy.to_string() == *name)?;
        let flaws = [
            (given_up > 0.0).then(|| format!("it gave up on {}", counted(given_up, "start"))),
            (row.cutoff > 0)
                .then(|| format!("it ran out of depth on {}", counted(row.cutoff, "start"))),
            (row.optimal < row.solved).then(|| "not always shortest".to_owned()),
        ];
        let flaws = String::from_iter(flaws.into_iter().flatten().map(|flaw| format!("; {flaw}")));
        Some(format!(
            "{} microseconds for {name} (with a peak of {} nodes stored{flaws})",
            grouped(time),
            grouped(peak)
        ))
    };
    let range = match &by_strategy(catalog, &sql)[..] {
        [only] => format!("is {}", spoken(only)?),
        [first, .., last] => format!("runs from {} to {}", spoken(first)?, spoken(last)?),
        [] => return None,
    };
    let starts = deepest.map(|it| format!(" for the deepest starts, of {},", counted(it, "spell")));
    let starts = starts.unwrap_or_default();
    Some(KeyFinding::new(
        format!("On the machine that ran this, the median time{starts} {range}."),
        "timings",
    ))
}

/// The kind of average, which starts it is over, and SQL for each search's `expanded` and `stored`.
/// By medians if the starts are there, and otherwise by means at one length.
pub fn typical_costs(data: &JewelsData) -> (&'static str, String, String) {
    let [summary, starts, by_length] =
        ["summary", "starts", "by_length"].map(|name| table(&data.name, name));
    let (kind, which, costs) = match (data.has_starts, data.commonest_length()) {
        (true, _) => (
            "Median",
            String::new(),
            format!(
                "select strategy, median(expanded) as expanded, median(stored) as stored from {starts} where status = 'solved' group by 1"
            ),
        ),
        (false, Some(length)) => (
            "Mean",
            format!("; those that need {}", counted(length, "spell")),
            format!(
                "select strategy, mean_expanded as expanded, mean_stored as stored from {by_length} where optimal_length = {length}"
            ),
        ),
        (false, None) => (
            "Mean",
            String::new(),
            format!(
                "select strategy, mean_expanded as expanded, mean_stored as stored from {summary}"
            ),
        ),
    };
    (
        kind,
        which,
        format!("select * from ({costs}) join {summary} using (strategy) where {SEARCHES}"),
    )
}
