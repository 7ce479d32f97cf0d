//! The metric by which experiments of one kind are compared, and its values.

use crate::text::format::pluralize;

/// Values that differ by more than this factor need a log scale.
const MAX_LINEAR_RATIO: f64 = 100.0;

pub struct Metric {
    /// Such as "Search cost".
    pub title: &'static str,
    /// SQL for the columns that the chart selects from the summaries.
    pub columns: String,
    /// SQL for the metric, in terms of those columns.
    pub value: String,
    /// Its name on an axis.
    pub label: &'static str,
    /// Its name in a sentence.
    pub noun: &'static str,
    pub unit: Unit,
    /// An SQL condition that selects the summary rows to draw.
    pub condition: &'static str,
    /// SQL for the label at the end of a bar.
    pub bar_text: String,
    /// For each member, the rows that pass `condition`.
    pub observations: Vec<Vec<Observation>>,
    /// For each member, whether it is a random sample.
    pub is_sampled: Vec<bool>,
    /// Whether some instances have no solution, and so enter no mean.
    pub has_unsolvable: bool,
    /// What all the members have in common, in a few phrases.
    pub shared: Vec<String>,
    /// Caveats, the most important first.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// One value per dice count.
    Percent,
    /// One value per dice count. Different counts are not comparable.
    Rating,
    /// One value per strategy.
    Nodes,
}

/// The metric's value in one row of a summary.
pub struct Observation {
    /// Such as "3 dice" or "dls".
    pub series: String,
    /// The series, with any setting that it depends on, such as "dls (limit 9)".
    pub label: String,
    pub value: Option<f64>,
    /// Of the solvable starts, or of the problems.
    pub solved: Option<Share>,
    /// Of a search's solutions, those known to be shortest.
    pub shortest: Option<Share>,
}

#[derive(Clone, Copy)]
pub struct Share {
    pub count: u64,
    pub of: u64,
}

impl Share {
    pub fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.count as f64 / self.of as f64)
    }
}

/// The phrases that every member has.
pub fn common_phrases<const N: usize>(
    mut members: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let mut phrases: Vec<_> = members.next().into_iter().flatten().collect();
    members.for_each(|member| phrases.retain(|phrase| member.contains(phrase)));
    phrases
}

/// Whether the smallest of these values would be invisible on a linear scale.
pub fn needs_log_scale(values: impl Iterator<Item = f64> + Clone) -> bool {
    let shortest = values.clone().fold(f64::INFINITY, f64::min).max(1.0);
    values.fold(0.0, f64::max) > MAX_LINEAR_RATIO * shortest
}

impl Observation {
    pub fn of_count(dice: usize, value: Option<f64>) -> Self {
        Self {
            series: pluralize(dice, "die"),
            label: pluralize(dice, "die"),
            value,
            solved: None,
            shortest: None,
        }
    }
}

impl Metric {
    pub fn all(&self) -> impl Iterator<Item = &Observation> + Clone {
        self.observations.iter().flatten()
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.all().filter_map(|observation| observation.value)
    }

    pub fn gave_up(&self, observation: &Observation) -> bool {
        self.unit == Unit::Nodes && observation.solved.is_some_and(|share| share.count < share.of)
    }

    /// The lowest percentage solved by any search that gave up.
    pub fn min_percent_solved(&self) -> Option<f64> {
        let gave_up = self.all().filter(|observation| self.gave_up(observation));
        gave_up.filter_map(|observation| observation.solved?.percent()).reduce(f64::min)
    }
}
