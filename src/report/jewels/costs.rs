//! What each search typically costs, in work and in memory, and so which to choose.

use super::JewelsReport;
use crate::error::Result;
use crate::jewels::Strategy;
use crate::query::Value;
use crate::report::kind_report::KeyFinding;
use crate::report::phrases::ratio_phrase;
use crate::results::format::jewels::SummaryRow;
use crate::table::Number;
use crate::text::format::{capitalize, join_list, pluralize, with_thousands_separators};

/// The query for the cost of a typical start, for each comparable search, and its description.
pub struct TypicalCost {
    /// "Median" or "Mean".
    pub average: &'static str,
    /// A subtitle's suffix that says which starts are averaged.
    pub starts: String,
    /// The same, for a sentence.
    phrase: String,
    /// Selects each search's `strategy`, `expanded` and `stored`, and then its summary. The chart
    /// and the findings share this query, so that the starts are read once.
    pub sql: String,
}

impl TypicalCost {
    /// Uses medians if `starts.csv` is available. Otherwise uses means, at one solution length if
    /// possible, where they mislead least.
    pub fn of(jewels: &JewelsReport) -> Self {
        let [summary, starts, by_length] =
            ["summary", "starts", "by_length"].map(|it| jewels.tables.sql_name(it));
        let names: Vec<_> =
            jewels.comparable_searches().map(|row| format!("'{}'", row.strategy)).collect();
        let candidates = format!("strategy in ({})", names.join(", "));
        let sample = if jewels.settings.coverage.is_sample() { " of this sample" } else { "" };
        let solvable = if jewels.has_unsolvable() { "solvable " } else { "" };
        let means = "select strategy, mean_expanded as expanded, mean_stored as stored";
        let mut typical = match (jewels.has_starts(), jewels.most_common_length()) {
            (true, _) => Self {
                average: "Median",
                starts: String::new(),
                phrase: format!("on a typical {solvable}start{sample} (the median)"),
                sql: format!(
                    "select strategy, median(expanded) as expanded, median(stored) as stored from {starts} group by 1"
                ),
            },
            (false, Some(length)) => Self {
                average: "Mean",
                starts: format!("; those that need {}", pluralize(length, "spell")),
                phrase: format!("on average over each start{sample} that needs {}, the commonest length", pluralize(length, "spell")),
                sql: format!(
                    "{means} from {by_length} where optimal_length = {length}
                     and solved = (select max(solved) from {by_length} where optimal_length = {length} and {candidates})"
                ),
            },
            (false, None) => Self {
                average: "Mean",
                starts: String::new(),
                phrase: format!("on average over each {solvable}start{sample}"),
                sql: format!("{means} from {summary}"),
            },
        };
        if jewels.solvable == 1 {
            typical.phrase = format!("on the one {solvable}start");
        }
        typical.sql = format!(
            "select * from ({}) join {summary} using (strategy) where {candidates}",
            typical.sql
        );
        typical
    }
}

/// One search, on a typical start.
#[derive(Clone, Copy)]
struct Cost<'a> {
    row: &'a SummaryRow,
    expanded: f64,
    stored: f64,
}

fn format_count(count: f64) -> String {
    with_thousands_separators(format!(
        "{count:.0$}",
        usize::from(count < 1e6 && count.fract() != 0.0)
    ))
}

/// The first cost with the smallest `key`, and its name with those that tie on `key[0]`.
fn cheapest_by<'a>(
    costs: &[Cost<'a>],
    key: impl Fn(&Cost) -> [f64; 2],
) -> Option<(Cost<'a>, String)> {
    let order =
        |a: &&Cost, b: &&Cost| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal);
    let best = *costs.iter().min_by(order)?;
    let ties = costs
        .iter()
        .filter(|cost| key(cost)[0] == key(&best)[0] && cost.row.strategy != best.row.strategy);
    let name = match join_list(ties.map(|cost| cost.row.strategy)) {
        ties if ties.is_empty() => best.row.strategy.to_string(),
        ties => format!("{} (tied with {ties})", best.row.strategy),
    };
    Some((best, name))
}

fn shortest_share(row: &SummaryRow) -> String {
    let solutions = pluralize(row.solved, "solution");
    format!(
        "only {} of its {solutions} are known to be shortest",
        with_thousands_separators(row.optimal)
    )
}

pub fn key_findings(jewels: &JewelsReport) -> Result<Vec<KeyFinding>> {
    let TypicalCost { phrase: which, sql, .. } = TypicalCost::of(jewels);
    let answer = jewels.tables.query::<3>(&sql)?;
    let all: Vec<_> = jewels
        .comparable_searches()
        .filter_map(|row| {
            let [_, expanded, stored] =
                answer.iter().find(|it| it[0].to_string() == row.strategy.to_string())?;
            let expanded = expanded.number().filter(|it| it.is_finite())?;
            Some(Cost { row, expanded, stored: stored.number()? })
        })
        .collect();
    let optimal: Vec<_> =
        all.iter().copied().filter(|it| it.row.optimal == it.row.solved).collect();
    let candidates = if optimal.is_empty() { &all } else { &optimal };
    let by_work = |cost: &Cost| [cost.expanded, cost.stored];
    let Some((fastest, name)) = cheapest_by(candidates, by_work) else {
        return Ok(vec![KeyFinding::new(without_a_search(jewels), "starts_by_length")]);
    };
    let figures = format!(
        "expands {} nodes and stores {}",
        format_count(fastest.expanded),
        format_count(fastest.stored)
    );
    let opening = capitalize(&which);
    let mut sentences = vec![match optimal.len() {
        0 => format!("{opening}, {name} {figures}, but {}.", shortest_share(fastest.row)),
        1 => format!("{name} found only shortest solutions. {opening}, it {figures}."),
        _ => format!(
            "Of the searches that found only shortest solutions, {name} does the least work: {which}, it {figures}."
        ),
    }];
    if let Some((cheaper, name)) =
        cheapest_by(&all, by_work).filter(|(it, _)| it.expanded < fastest.expanded)
    {
        let [expanded, stored] = [cheaper.expanded, cheaper.stored].map(format_count);
        sentences.push(format!(
            "{name} expands just {expanded} and stores {stored}, but {}.",
            shortest_share(cheaper.row)
        ));
    }
    sentences.extend(gave_up_note(jewels));
    sentences.extend(jewels.incomparable_note());
    // A chart from which the same average can be read.
    let chart = match (all.len(), jewels.has_starts()) {
        (2.., _) => "tradeoff",
        (_, true) => "effort",
        (_, false) => "expanded",
    };
    let mut findings = vec![KeyFinding::new(sentences.join(" "), chart)];
    let by_memory = cheapest_by(candidates, |cost| [cost.stored, cost.expanded]);
    if let Some((smallest, name)) =
        by_memory.filter(|(smallest, _)| smallest.stored < fastest.stored)
    {
        let prefix = if optimal.is_empty() {
            ""
        } else {
            "Of the searches that found only shortest solutions, "
        };
        let text = format!(
            "{prefix}{name} holds the least memory when it stops: {which}, it ends with {} nodes stored, and {} with {}. In return it expands {}{}.",
            format_count(smallest.stored),
            fastest.row.strategy,
            format_count(fastest.stored),
            format_count(smallest.expanded),
            ratio_phrase(smallest.expanded, fastest.expanded)
        );
        findings.push(KeyFinding::new(text, chart));
    }
    if jewels.has_timings() {
        findings.extend(time(jewels)?.map(|text| KeyFinding::new(text, "timings")));
    }
    Ok(findings)
}

/// A sentence about the searches in the comparison that gave up.
fn gave_up_note(jewels: &JewelsReport) -> Option<String> {
    let missing = jewels.comparable_searches().filter(|row| jewels.gave_up_count(row) > 0);
    let each = join_list(missing.map(|row| {
        format!("{} on {}", row.strategy, with_thousands_separators(jewels.gave_up_count(row)))
    }));
    let rule = if jewels.has_starts() {
        "Each of those counts as dearer than any that was solved"
    } else {
        "This leaves those out"
    };
    let all = pluralize(jewels.solvable, "solvable start");
    (!each.is_empty()).then(|| format!("Searches gave up: {each} of {all}. {rule}."))
}

fn without_a_search(jewels: &JewelsReport) -> String {
    match jewels.summary_of(Strategy::Algebra) {
        Some(row) if row.solved > 0 => format!(
            "algebra solves {} of {}, in {} spells on average.",
            with_thousands_separators(row.solved),
            pluralize(row.starts, "start"),
            row.mean_length.format_short()
        ),
        _ if jewels.starts() == 0 => "No start passed the filter.".into(),
        _ if jewels.solvable == 0 => "No start here has a solution.".into(),
        _ => match gave_up_note(jewels) {
            Some(cause) => format!("No search solved over half of the solvable starts. {cause}"),
            None => "Every search gave up on every start.".into(),
        },
    }
}

/// Reports the times of the deepest starts, where the searches differ most. A median of all the
/// starts would say more about how they were drawn than about the searches.
fn time(jewels: &JewelsReport) -> Result<Option<String>> {
    let timings = jewels.tables.sql_name("timings");
    let deepest =
        jewels.tables.first_numeric_row(&format!("select max(optimal_length) from {timings}"))?;
    let which = deepest.map_or(String::new(), |[it]| format!("and optimal_length = {it}"));
    let rows = jewels.tables.query(&format!(
        "select strategy, median(microseconds), median(peak_stored)
         from {timings} where strategy <> 'algebra' and microseconds is not null {which} group by 1 order by 2, 1"
    ))?;
    let (finished, unfinished): (Vec<[Value; 3]>, Vec<_>) =
        rows.into_iter().partition(|[_, time, _]| !time.is_infinite());
    let describe = |[name, time, peak]: &[Value; 3]| {
        let is_same_strategy = |row: &&SummaryRow| row.strategy.to_string() == name.to_string();
        let is_suboptimal =
            jewels.searches().filter(is_same_strategy).any(|row| row.optimal < row.solved);
        let [time, peak] = [time, peak].map(|it| format_count(it.number().unwrap_or_default()));
        let caveat = if is_suboptimal { "; not always shortest" } else { "" };
        format!("{time} microseconds for {name} (with a peak of {peak} nodes stored{caveat})")
    };
    let range = match &finished[..] {
        [only] => format!("is {}", describe(only)),
        [first, .., last] => format!("runs from {} to {}", describe(first), describe(last)),
        [] => return Ok(None),
    };
    let starts = deepest.map_or(String::new(), |[it]| {
        format!(" for the deepest starts, of {},", pluralize(it, "spell"))
    });
    let unfinished = match join_list(unfinished.iter().map(|row| &row[0])) {
        names if names.is_empty() => names,
        names => format!(" {names} gave up on half of them or more."),
    };
    Ok(Some(format!("On the machine that ran this, the median time{starts} {range}.{unfinished}")))
}
