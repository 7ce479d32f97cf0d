//! Charts of search cost.

use std::collections::{BTreeMap, BTreeSet};

use super::caveats::{self, Topic};
use super::data::JewelsData;
use super::series::{self, pen};
use crate::chart::{Axis, BLUE, Bars, Block, Chart, Label, Line, Place, Row, Scale};
use crate::format::jewels::{LengthRow, SummaryRow};
use crate::report::scope::SAMPLE_NOTE;
use crate::store::Decimal;
use crate::table::{Number, points};
use crate::text::words::{counted, grouped};

const SHORTEST: &str = "Spells in the shortest solution";
const MOST_BARS: u32 = 150;
/// A sampled mean of fewer starts than this gets a warning.
const FEW_STARTS: u64 = 30;

/// One of the figures that the tables give for each strategy.
struct Measure {
    file: &'static str,
    topic: Topic,
    title: &'static str,
    /// What is counted, for an axis.
    noun: &'static str,
    /// How to read its lines.
    reading: &'static str,
    by_length: fn(&LengthRow) -> Option<Decimal>,
}

const EXPANDED: Measure = Measure {
    file: "expanded",
    topic: Topic::Expanded,
    title: "Nodes expanded",
    noun: "nodes expanded",
    reading: "The work that a search does. On this scale a straight rising line is exponential \
              growth, and a flat one does not care how near the goal is.",
    by_length: |row| row.mean_expanded,
};

const STORED: Measure = Measure {
    file: "stored",
    topic: Topic::Stored,
    title: "Nodes stored",
    noun: "nodes stored",
    reading: "The memory that a search holds when it stops. Lower is leaner.",
    by_length: |row| row.mean_stored,
};

const LENGTH: Measure = Measure {
    file: "found_length",
    topic: Topic::Length,
    title: "Length found",
    noun: "spells in the solution",
    reading: "A strategy that always finds a shortest solution has the same number on both axes. \
              One that wanders lies higher.",
    by_length: |row| row.mean_length,
};

pub fn all(data: &JewelsData) -> Vec<Chart> {
    let [expanded, stored, length] = [EXPANDED, STORED, LENGTH].map(|measure| {
        // Over a single length, lines would be dots in a column.
        if data.solved_by_length().len() > 1 { lines(data, &measure) } else { bars(data, &measure) }
    });
    vec![starts_by_length(data), expanded, stored, effort(data), length]
}

fn blank(data: &JewelsData, name: &str, title: &str, x: Axis, y: Axis) -> Chart {
    let which = match data.summary.first() {
        Some(SummaryRow { starts: 1, .. }) => {
            data.summary.iter().find_map(|row| row.hardest.as_ref())
        }
        _ => None,
    };
    let which = which.filter(|letters| letters.len() <= 36).map(|letters| format!(", {letters}"));
    let scope = data.scope() + &which.unwrap_or_default();
    Chart::new(name, title, format!("{} ({}): {scope}", data.name, data.settings.board), x, y)
}

impl Measure {
    fn strategies<'a>(&self, data: &'a JewelsData) -> Vec<&'a SummaryRow> {
        if self.topic == Topic::Length {
            data.summary.iter().collect()
        } else {
            data.searches().collect()
        }
    }
}

fn bars(data: &JewelsData, measure: &Measure) -> Chart {
    let Measure { noun, topic, .. } = measure;
    let is_single = data.summary.iter().all(|row| row.starts == 1);
    let label =
        if is_single { noun[..1].to_uppercase() + &noun[1..] } else { format!("Mean {noun}") };
    let axis = Axis::new(&label, Scale::FromZero);
    let title = format!("{}, for each strategy", measure.title);
    let mut chart = blank(data, measure.file, &title, axis.clone(), axis);
    if let Some((&length, _)) = data.solved_by_length().first_key_value()
        && data.settings.optimal_length.is_none()
        && data.summary.iter().any(|row| row.optimal == row.starts)
    {
        chart.subtitle += &format!("; {} at the fewest", counted(length, "spell"));
    }
    chart.caption = format!("Each bar is one strategy’s {}.", label.to_lowercase());
    chart.footnotes = caveats::footnotes(data, *topic);
    if data.settings.coverage.is_sample() && !is_single {
        chart.footnotes.push(SAMPLE_NOTE.into());
    }
    let strategies = measure.strategies(data);
    let bar =
        |row: &&SummaryRow| series::bar(series::name(data, row.strategy), row, topic.mean(row));
    series::set_bars(&mut chart, &label, &Vec::from_iter(strategies.iter().map(bar)));
    chart.is_telling = BTreeSet::from_iter(strategies.iter().map(|row| topic.mean(row))).len() > 1;
    chart
}

fn lines(data: &JewelsData, measure: &Measure) -> Chart {
    let most_solved = data.solved_by_length();
    let strategies = measure.strategies(data);
    let rows = || strategies.iter().flat_map(|row| data.by_length(row.strategy));
    let highest = rows().filter_map(|row| (measure.by_length)(row).value()).fold(0.0, f64::max);
    let longest = most_solved.last_key_value().map_or(0.0, |(&length, _)| length.into());
    let is_plain = measure.topic == Topic::Length && highest <= 10.0 * longest;
    let y = Axis::new(
        &format!("Mean {}", measure.noun),
        if is_plain { Scale::FromZero } else { Scale::Log },
    );
    let title = format!("{} against the shortest solution", measure.title);
    let mut chart = blank(data, measure.file, &title, Axis::new(SHORTEST, Scale::Whole), y);
    for &SummaryRow { strategy, .. } in strategies.iter().copied() {
        let means =
            data.by_length(strategy).map(|row| (row.optimal_length, (measure.by_length)(row)));
        let partial = data.by_length(strategy).filter_map(|row| {
            let length = row.optimal_length?;
            (1..*most_solved.get(&length)?).contains(&row.solved).then(|| length.into())
        });
        let label = series::name(data, strategy);
        chart.add(Line {
            label,
            pen: pen(strategy),
            points: points(means),
            hollow: partial.collect(),
        });
    }
    chart.footnotes = caveats::footnotes(data, measure.topic);
    if chart.lines.iter().any(|line| !line.hollow.is_empty()) {
        chart
            .footnotes
            .push("A hollow point leaves out starts that another strategy solved.".into());
    }
    let unplaced = rows().filter(|row| row.optimal_length.is_none()).map(|row| row.solved).max();
    if let Some(starts @ 1..) = unplaced {
        let starts = counted(starts, "solved start");
        chart
            .footnotes
            .push(format!("This leaves out {starts} whose shortest solution is not known."));
    }
    chart.is_telling = match measure.topic {
        Topic::Length => strategies.iter().any(|row| data.wanders(row.strategy)),
        Topic::Expanded | Topic::Stored => chart.lines.iter().any(|line| !line.points.is_empty()),
    };
    let fewest = most_solved.values().copied().min().filter(|&fewest| fewest < FEW_STARTS);
    if let Some(fewest) = fewest.filter(|_| chart.is_telling && data.settings.coverage.is_sample())
    {
        let starts = counted(fewest, "start");
        chart
            .footnotes
            .push(format!("Some points rest on only {starts}, so a bump in a line may be chance."));
    }
    chart.caption = measure.reading.into();
    chart.untangle();
    chart
}

/// The budget goes up the side, so that the lines end apart and can be named there.
fn effort(data: &JewelsData) -> Chart {
    if data.summary.iter().all(|row| row.solved <= 1) {
        let measure = Measure { file: "effort", title: "Expansions needed", ..EXPANDED };
        return Chart { is_telling: false, ..bars(data, &measure) };
    }
    let starts = data.summary.first().map_or(0, |row| row.starts);
    let x = Axis::new(&format!("Starts solved, of {}", grouped(starts)), Scale::FromZero);
    let y = Axis::new("N, the nodes expanded", Scale::Log);
    let mut chart = blank(data, "effort", "Starts solved within N expansions", x, y);
    for row in data.searches() {
        let steps =
            points(data.effort(row.strategy).map(|step| (step.expanded_up_to, step.solved)));
        let first = steps.partition_point(|&(_, solved)| solved == 0.0).saturating_sub(1);
        let last = steps.partition_point(|&(_, solved)| solved < row.solved as f64);
        let rising = steps.iter().take(last + 1).skip(first).filter(|_| row.solved > 0);
        let points = rising.map(|&(budget, solved)| (solved, budget)).collect();
        chart.add_line(&series::name(data, row.strategy), pen(row.strategy), points);
    }
    chart.is_telling = data.searches().any(|row| row.max_expanded > Some(1));
    chart.footnotes = caveats::footnotes(data, Topic::Expanded);
    if chart.lines.len() < data.searches().count() {
        chart.footnotes.push(
            "Strategies that share a line agree at the budgets 1, 2, 5, 10 and so on.".into(),
        );
    }
    chart.caption = "Pick a budget of 1, 2, 5, 10, … nodes up the side, and read off how many \
                     starts each strategy solves within it. Lower is cheaper."
        .into();
    chart.untangle();
    chart
}

fn starts_by_length(data: &JewelsData) -> Chart {
    let lengths = data.solved_by_length();
    let title = "Starts by their shortest solution";
    let starts = Axis::new("Starts", Scale::FromZero);
    let mut chart =
        blank(data, "starts_by_length", title, Axis::new(SHORTEST, Scale::Whole), starts);
    chart.caption = "Each bar counts the starts that need that many spells, and no fewer.".into();
    chart.is_telling = lengths.len() > 1;
    let all = data.summary.first().map_or(0, |row| row.starts);
    let unsolvable = data.summary.iter().map(|row| row.unsolvable).max().unwrap_or(0);
    let unknown = all.saturating_sub(lengths.values().sum::<u64>() + unsolvable);
    let reasons = [
        (unsolvable, "with no solution"),
        (unknown, "that no strategy solved with the shortest length known"),
    ];
    for (starts, reason) in reasons.into_iter().filter(|&(starts, _)| starts > 0) {
        chart.footnotes.push(format!("This leaves out {} {reason}.", counted(starts, "start")));
    }
    if data.settings.coverage.is_sample() && all < 1_000 && chart.is_telling {
        chart.footnotes.push("In a sample this small, gaps and spikes may be chance.".into());
    }
    let Some((&shortest, &solved)) = lengths.first_key_value() else { return chart };
    let longest = lengths.last_key_value().map_or(shortest, |(&length, _)| length);
    if longest == shortest {
        let name = counted(shortest, "spell");
        chart.x = chart.y.clone();
        chart.set_rows(&[Row { name, colour: BLUE, value: solved.value(), text: grouped(solved) }]);
        return chart;
    }
    let width = (longest - shortest) / MOST_BARS + 1;
    if width > 1 {
        chart.caption =
            format!("Each bar counts the starts in a band of {width} shortest lengths.");
        chart.footnotes.push(chart.caption.clone());
    }
    let mut bands: BTreeMap<u32, u64> = BTreeMap::new();
    lengths.iter().for_each(|(length, starts)| *bands.entry(length / width).or_default() += starts);
    let mut blocks = Vec::new();
    for (band, starts) in bands {
        let at = (f64::from(band * width) + f64::from(width - 1) / 2.0, starts as f64);
        blocks.push(Block::bar(at.0, 0.8 * f64::from(width), at.1));
        chart.labels.push(Label { at, place: Place::Above, text: grouped(starts) });
    }
    Chart { bars: vec![Bars { label: None, colour: BLUE, blocks }], ..chart }
}
