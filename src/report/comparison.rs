//! Several experiments of one kind, in one chart and one sentence. A family's members differ in the
//! keys that it varies. The experiments that are in no family are one too, whose key is `experiment`.

use std::collections::{BTreeMap, HashSet};

use super::built_in::{BuiltIn, NARROW_AXIS, PERCENT, ZERO, in_order};
use super::family::Topic;
use super::kind_report::{applying, measure_of};
use crate::failure::Result;
use crate::figure::{Figure, Log, MOST_LINES, MOST_PANELS, marks};
use crate::store::format::{EXPERIMENT, Kind, meaning_of_key};
use crate::store::{Varied, path_in};
use crate::table::{Catalog, Results, label_of, quoted};
use crate::text::named::Named;
use crate::text::words::{counted, grouped, listed, uncapitalised};

/// Up to this many panels, each has one beneath it for the share solved.
const MOST_PAIRED_PANELS: usize = 4;
/// Up to this many difficulties are bars, even if some could be joined.
const FEW_BARS: usize = 4;
/// Lines within this many points would leave most of the whole scale of percentages empty.
const NARROW: f64 = 50.0;
/// Bars further apart than this many times become dots on a log scale.
const WIDEST_PLAIN_RATIO: f64 = 100.0;
/// The settings that say which instances there are. A plain sample stands for them all.
const INSTANCE_SETTINGS: [&str; 19] = [
    "from",
    "spread",
    "faces",
    "pool",
    "targets",
    "sets",
    "difficulty",
    "problems",
    "solvable",
    "tier",
    "rating",
    "solutions",
    "board",
    "jewels",
    "wrap",
    "goal",
    "starts",
    "optimal_length",
    "distinct",
];

/// What experiments of one kind are compared by.
pub struct Measure {
    /// Such as "Search cost".
    pub title: &'static str,
    /// A column of the summary, what an axis calls it, and what a sentence does.
    pub y: [&'static str; 3],
    pub scale: Scale,
    /// The rows of the summary to draw.
    pub condition: &'static str,
    /// SQL for the words at the end of a bar.
    pub words: String,
    /// For each member, those rows.
    pub outcomes: Vec<Vec<Outcome>>,
    /// For each member, whether it is a random sample.
    pub samples: Vec<bool>,
    /// What all the members have in common, in a few phrases.
    pub shared: Vec<String>,
    /// The most important first.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// For each number of dice.
    Percent,
    /// For each number of dice, which do not compare with each other.
    Rating,
    /// For each strategy.
    Nodes,
}

pub struct Outcome {
    /// The number of dice or the strategy, as the summary has it and as a reader would say it.
    pub series: [String; 2],
    pub value: Option<f64>,
    /// For a search that gave up on some starts, the percentage that it solved.
    pub solved: Option<f64>,
}

/// The phrases that every member has.
pub fn shared<const N: usize>(mut members: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let mut phrases = Vec::from_iter(members.next().into_iter().flatten());
    members.for_each(|own| phrases.retain(|phrase| own.contains(phrase)));
    phrases
}

/// Whether the short ones among bars of these lengths would vanish on a plain scale.
pub fn needs_log(values: impl Iterator<Item = f64> + Clone) -> bool {
    let shortest = values.clone().fold(f64::INFINITY, f64::min).max(1.0);
    values.fold(0.0, f64::max) > WIDEST_PLAIN_RATIO * shortest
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

/// What tells the members apart, with its value in each.
struct Key<'a> {
    name: &'a str,
    /// As SQL names it.
    column: String,
    values: Vec<&'a str>,
}

impl Key<'_> {
    fn label(&self) -> String {
        label_of(self.name, Some(&meaning_of_key(self.name))).to_owned()
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        let number =
            |text: &&str| text.replace('_', "").parse().ok().filter(|it: &f64| it.is_finite());
        if self.name == EXPERIMENT.0 { None } else { self.values.iter().map(number).collect() }
    }

    /// Boards by their cells and ranges by their ends, so that a value added last makes no false peak.
    fn by_size(&self) -> Option<Vec<&str>> {
        let pair = |text: &str, gap: &str| {
            let (first, second) = text.split_once(gap)?;
            Some((first.parse::<i64>().ok()?, second.parse::<i64>().ok()?))
        };
        let cells = |text| pair(text, "x").map(|(rows, columns)| (0, rows.saturating_mul(columns)));
        let sized = self.values.iter().map(|&text| Some((pair(text, "..").or(cells(text))?, text)));
        let mut sized = sized.collect::<Option<Vec<_>>>()?;
        sized.sort_by_key(|&(size, _)| size);
        Some(sized.into_iter().map(|(_, text)| text).collect())
    }

    fn has_order(&self) -> bool {
        self.numbers().is_some() || self.by_size().is_some()
    }
}

pub struct Compared<'a> {
    pub family: Option<&'a str>,
    /// At least one.
    pub members: Vec<Results<'a>>,
}

impl<'a> Compared<'a> {
    /// In the order of [`comparisons`](crate::table::comparisons).
    pub fn all(topics: &[Topic<'a>]) -> Vec<Self> {
        let of_kind = |kind: &Kind| {
            let experiments = topics.iter().filter_map(|topic| topic.experiment());
            let members = experiments.filter(|it| it.record.kind == kind.name()).cloned().collect();
            Some(Self { family: None, members }).filter(|it| it.members.len() > 1)
        };
        let of_family = |topic: &Topic<'a>| match *topic {
            Topic::Family(it) => Some(it.compared()),
            Topic::Experiment(_) => None,
        };
        Kind::ALL.iter().filter_map(of_kind).chain(topics.iter().filter_map(of_family)).collect()
    }

    /// Of its table and of its chart.
    pub fn name(&self) -> String {
        match self.family {
            Some(_) => "comparison".into(),
            None => format!("{}_comparison", self.members[0].record.kind),
        }
    }

    fn keys(&self) -> Vec<Key<'_>> {
        if self.family.is_none() {
            let values = self.members.iter().map(Results::name).collect();
            return vec![Key { name: EXPERIMENT.0, column: EXPERIMENT.0.into(), values }];
        }
        let summary = self.members[0].table("summary").unwrap_or_default();
        let varied = self.members[0].record.varied.iter().enumerate();
        let key = |(place, varied): (usize, &'a Varied)| {
            let values =
                self.members.iter().filter_map(|it| Some(&*it.record.varied.get(place)?.value));
            let column = quoted(&summary.unused_name(&varied.key));
            Key { name: &varied.key, column, values: values.collect() }
        };
        varied.map(key).collect()
    }

    pub fn chart(&self, catalog: &Catalog) -> Result<BuiltIn> {
        let measure = measure_of(&self.members, catalog)?;
        let (mut keys, constants): (Vec<_>, Vec<_>) = self
            .keys()
            .into_iter()
            .partition(|key| key.values.iter().any(|it| *it != key.values[0]));
        let title = match (self.family, keys.first()) {
            (None, _) => format!("{} in each experiment", measure.title),
            (_, Some(key)) => {
                let link = if key.has_order() { "against" } else { "by" };
                format!("{} {link} {}", measure.title, uncapitalised(&key.label()))
            }
            (_, None) => measure.title.to_owned(),
        };
        let rows = quoted(&path_in(self.family, &self.name()));
        let figure = Figure::default()
            .sql(format!("select * from {rows} where {}", measure.condition))
            .y(format!("{} as '{}'", measure.y[0], measure.y[1]))
            .title(title)
            .subtitle(self.subtitle(&measure, &constants));
        // With one row each, that key and the series say the same thing.
        let has_one_each = measure.outcomes.iter().all(|rows| rows.len() <= 1);
        let is_series = |key: &Key| key.name == measure.series()[1] && has_one_each;
        let is_first_left = keys.first().is_some_and(|first| !is_series(first));
        keys.retain(|key| !is_series(key));
        let (figure, caption) = measure.draw(figure, &keys, is_first_left);
        Ok(BuiltIn::new(
            self.name(),
            caption,
            measure.values().count() > 1,
            figure.remarking(measure.notes),
        ))
    }

    fn subtitle(&self, measure: &Measure, constants: &[Key]) -> String {
        let Some(family) = self.family else {
            let all = counted(self.members.len(), "experiment");
            let samples = self.members.iter().zip(&measure.samples).filter(|(_, is_one)| **is_one);
            return match Vec::from_iter(samples.map(|(member, _)| member.name())) {
                names if names.is_empty() => all,
                names if names.len() > 3 => {
                    format!("{all}, of which {} use a random sample", names.len())
                }
                names => format!("{all}; from a random sample: {}", listed(names)),
            };
        };
        let constants = constants.iter().map(|key| format!("{}: {}", key.name, key.values[0]));
        let only = measure
            .all()
            .take(usize::from(measure.series_count() == 1))
            .map(|it| measure.spoken(it).clone());
        let shared = only.chain(measure.shared.iter().cloned()).chain(constants);
        match Vec::from_iter(shared).join("; ") {
            shared if shared.is_empty() => family.to_owned(),
            shared => format!("{family}: {shared}"),
        }
    }

    /// The least and the greatest result, in the series in which they are furthest apart. It compares
    /// only like instances, or those of a family, whose keys say how they differ. A search that gave
    /// up on some starts has no cost to compare.
    pub fn finding(&self, catalog: &Catalog) -> Result<Option<String>> {
        let measure = measure_of(&self.members, catalog)?;
        let instances = |member: &Results| match self.family {
            Some(_) => Vec::new(),
            None => Vec::from(
                INSTANCE_SETTINGS.map(|it| member.record.settings.get(it).map(ToString::to_string)),
            ),
        };
        let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, (member, outcomes)) in self.members.iter().zip(&measure.outcomes).enumerate() {
            for outcome in outcomes.iter().filter(|it| it.solved.is_none()) {
                if let Some(value) = outcome.value {
                    let key = (instances(member), &outcome.series[0]);
                    alike.entry(key).or_default().push((value, place, measure.spoken(outcome)));
                }
            }
        }
        // If no two members of a family share a series, the series is what differs.
        let are_shared = self.family.is_none() || alike.values().any(|same| same.len() > 1);
        let mut groups = Vec::from_iter(alike.into_values());
        if !are_shared && measure.outcomes.iter().all(|own| own.len() <= 1) {
            groups = vec![groups.concat()];
        }
        groups.retain(|same| same.len() > 1);
        groups.iter_mut().for_each(|same| same.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let gap = |[low, high]: &[(f64, usize, &String); 2]| match measure.scale {
            Scale::Nodes => (high.0 + 1.0) / (low.0 + 1.0),
            Scale::Percent | Scale::Rating => high.0 - low.0,
        };
        let ends = groups.iter().map(|same| [same[0], same[same.len() - 1]]);
        let Some([low, high]) = ends.max_by(|a, b| gap(a).total_cmp(&gap(b))) else {
            return Ok(None);
        };

        let (noun, unit) = (measure.y[2], if measure.scale == Scale::Percent { "%" } else { "" });
        let spelled = |value: f64| grouped(format!("{value:.0$}", if value < 1e3 { 2 } else { 0 }));
        let end = |(value, place, series): (f64, usize, &String)| {
            let series = if are_shared { String::new() } else { format!(" ({series})") };
            format!("{}{unit} {}{series}", spelled(value), self.whose(place))
        };
        let name = low.2;
        let subject = match (are_shared, groups.len()) {
            (false, _) => format!("The {noun}"),
            (true, 1) => format!("For {name}, the {noun}"),
            (true, _) => format!("For {name}, where the change is largest, the {noun}"),
        };
        let change = match measure.scale {
            _ if low.0 == high.0 => format!(
                "is {}{unit} both {} and {}",
                spelled(low.0),
                self.whose(low.1),
                self.whose(high.1)
            ),
            Scale::Nodes => {
                format!("runs from {} to {}{}", end(low), end(high), times(high.0, low.0))
            }
            _ => format!(
                "runs from {} to {}, a gap of {} points",
                end(low),
                end(high),
                spelled(high.0 - low.0)
            ),
        };
        let doubts = applying([
            (
                measure.least_solved().is_some(),
                " This leaves out each search that gave up on some starts.",
            ),
            (
                measure.samples[low.1] || measure.samples[high.1],
                " These are estimates from samples.",
            ),
        ]);
        Ok(Some(format!("{subject} {change}.{}", doubts.concat())))
    }

    fn whose(&self, member: usize) -> String {
        match self.family {
            Some(_) => format!("with {}", Varied::spoken(&self.members[member].record.varied)),
            None => format!("in {}", self.members[member].name()),
        }
    }
}

impl Measure {
    fn all(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.iter().flatten()
    }

    fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.all().filter_map(|outcome| outcome.value)
    }

    fn least_solved(&self) -> Option<f64> {
        self.all().filter_map(|outcome| outcome.solved).reduce(f64::min)
    }

    /// The column that tells a member's rows apart, and the key that sets it.
    fn series(&self) -> [&'static str; 2] {
        if self.scale == Scale::Nodes {
            ["strategy", "strategies"]
        } else {
            ["dice_count", "count"]
        }
    }

    fn series_count(&self) -> usize {
        HashSet::<_>::from_iter(self.all().map(|outcome| &outcome.series[0])).len()
    }

    /// What holds for a series in every member.
    fn spoken<'o>(&self, outcome: &'o Outcome) -> &'o String {
        &outcome.series[usize::from(self.scale != Scale::Nodes)]
    }

    /// Chooses a shape that suits the `keys`, and gives its caption. The first key goes along the
    /// axis if it `may`. Only what has an order is joined by a line.
    fn draw(&self, figure: Figure, keys: &[Key], may: bool) -> (Figure, String) {
        let (along, others) = match keys {
            [first, others @ ..] if may => (Some(first), others),
            _ => (None, keys),
        };
        let (rows, members) = (self.all().count(), self.outcomes.len());
        let is_ordered = along.map_or(self.scale != Scale::Nodes && rows > 1, Key::has_order);
        let are_counts_joined = self.scale == Scale::Percent && rows > members.max(FEW_BARS);
        let most_bars = if self.scale == Scale::Nodes { 14 } else { 78 };
        match (along, keys) {
            _ if is_ordered => self.plotted(figure, along, others, true),
            (Some(key), [_]) if are_counts_joined && members > MOST_PANELS => {
                let cells = figure.x("dice_count").y(&*key.column).colour(self.y[0]);
                (cells, "Each cell is a mean difficulty. Darker is harder.".into())
            }
            _ if are_counts_joined => self.plotted(figure, None, keys, true),
            (None, []) | (Some(_), [_]) if rows <= members.max(most_bars) => {
                self.in_rows(figure, along)
            }
            _ => self.plotted(figure, along, others, false),
        }
    }

    /// A labelled bar for each outcome.
    fn in_rows(&self, mut figure: Figure, key: Option<&Key>) -> (Figure, String) {
        let x = match (key, self.scale) {
            (Some(key), _) if key.name != EXPERIMENT.0 && self.series_count() == 1 => {
                key.column.clone()
            }
            (Some(key), Scale::Nodes) => {
                let names = key.values.iter().zip(&self.outcomes).flat_map(|(value, own)| {
                    own.iter().map(move |it| {
                        it.series.each_ref().map(|name| format!("{value}: {name}")).into()
                    })
                });
                // A family's key says what a label would.
                if key.name == EXPERIMENT.0 {
                    figure.labels = Some(names.collect());
                }
                format!("{} || ': ' || strategy", key.column)
            }
            (Some(key), _) => format!(
                "{} || ' (' || dice_count || if(dice_count = 1, ' die)', ' dice)')",
                key.column
            ),
            (None, Scale::Nodes) => "strategy".into(),
            (None, _) => "dice_count || if(dice_count = 1, ' die', ' dice')".into(),
        };
        let figure = figure.labelled_bars(&x, self.words.clone());
        let figure = match self.scale {
            Scale::Percent => figure.y_reach(PERCENT),
            Scale::Rating => figure,
            Scale::Nodes if key.is_none() => figure,
            Scale::Nodes => figure.series("strategy"),
        };
        let is_log = self.scale == Scale::Nodes && needs_log(self.values());
        let figure = if is_log { figure.log(Log::Y).y_reach(ZERO) } else { figure };
        (figure, format!("Each row is one {}.", self.y[2]))
    }

    /// Against a key, or else against the series. The `others` make lines or panels, or are summed up.
    fn plotted(
        &self,
        mut figure: Figure,
        along: Option<&Key>,
        others: &[Key],
        is_joined: bool,
    ) -> (Figure, String) {
        let [series, y] = [self.series()[0], self.y[0]];
        let series_count = if along.is_some() { self.series_count() } else { 1 };
        let setting =
            |member: usize| Vec::from_iter(others.iter().map(|key| key.values.get(member)));
        let settings = HashSet::<_>::from_iter((0..self.outcomes.len()).map(setting)).len();
        let own = Vec::from_iter(along.map(|_| series));
        let columns = Vec::from_iter(others.iter().map(|key| &*key.column));
        let is_summed_up =
            settings > MOST_PANELS || settings > MOST_LINES && series_count > MOST_LINES;
        let (lines, panel, panels) = match series_count {
            _ if is_summed_up => (vec![], own, series_count),
            _ if series_count * settings <= MOST_LINES || along.is_none() => {
                ([own, columns].concat(), vec![], 1)
            }
            ..=MOST_LINES => (own, columns, settings),
            _ => (columns, own, series_count),
        };
        let of = |function: &str, value: &str| {
            if is_summed_up { format!("{function}({value})") } else { value.to_owned() }
        };
        if is_summed_up {
            let choices = format!(
                "{} choices of {}",
                grouped(settings),
                listed(others.iter().map(|it| it.name))
            );
            figure = figure
                .y(format!("median({y}) as '{}'", self.y[1]))
                .band(vec![
                    format!("min({y}) as 'the lowest'"),
                    format!("max({y}) as 'the highest'"),
                ])
                .remarking([format!("Each point is the median of the {choices}.")]);
        }
        let mut caption = format!("Each point or bar is one {}.", self.y[2]);
        if let Some(least) = self.least_solved() {
            let solved = of("min", "100 * solved / (solved + cutoff + limit)");
            figure =
                figure.hollow(format!("{solved} < 100 as 'leaves out starts that it gave up on'"));
            if panels <= MOST_PAIRED_PANELS {
                figure = figure.beneath(format!("{solved} as 'Solvable starts solved (%)'"));
                caption += " Beneath is the share of the starts that was solved, not counting those known to have no solution.";
            } else {
                // Rounded down, so that it never reads as 100.
                let least = (least * 10.0).floor() / 10.0;
                figure = figure.remarking([format!(
                    "The share of starts solved falls as low as {least:.1}%."
                )]);
            }
        }
        let numbers = along.and_then(Key::numbers);
        let is_log_x = numbers.as_deref().is_some_and(is_crowded_at_the_left);
        let x = match (along, numbers) {
            (Some(key), Some(_)) => {
                format!("cast(replace({}, '_', '') as numeric) as '{}'", key.column, key.label())
            }
            (Some(key), None) => key.column.clone(),
            (None, _) => series.to_owned(),
        };
        let order = match others {
            [only] if only.name == EXPERIMENT.0 => only.values.clone(),
            _ => along.and_then(Key::by_size).unwrap_or_default(),
        };
        let span = self.values().fold(0.0, f64::max) - self.values().fold(100.0, f64::min);
        let figure = match self.scale {
            Scale::Percent if is_joined && span > 0.0 && span < NARROW => {
                figure.remarking([NARROW_AXIS])
            }
            Scale::Percent => figure.y_reach(PERCENT),
            Scale::Rating | Scale::Nodes => figure.y_reach(ZERO),
        };
        let figure = figure
            .mark(if is_joined { marks::LINE } else { marks::BARS })
            .x(x)
            .labels(in_order(order));
        (
            figure.series(lines).panel(panel).log(Log::of(is_log_x, self.scale == Scale::Nodes)),
            caption,
        )
    }
}

fn is_crowded_at_the_left(numbers: &[f64]) -> bool {
    let mut numbers = numbers.to_vec();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    matches!(numbers[..], [lowest, _, .., highest] if lowest >= 1.0 && numbers[(numbers.len() - 1) / 2] <= highest / 10.0)
}
