//! What experiments of one kind are compared by.

use crate::text::format::pluralize;

/// Bars further apart than this many times become dots on a log scale.
const MAX_LINEAR_RATIO: f64 = 100.0;

pub struct Metric {
    /// Such as "Search cost".
    pub title: &'static str,
    /// SQL for what the chart reads from the summaries, and for the result among that.
    pub columns: String,
    pub value: String,
    /// What an axis calls it.
    pub label: &'static str,
    /// What a sentence calls it.
    pub noun: &'static str,
    pub unit: Unit,
    /// The rows of the summary to draw.
    pub condition: &'static str,
    /// SQL for the words at the end of a bar.
    pub bar_text: String,
    /// For each member, those rows.
    pub observations: Vec<Vec<Observation>>,
    /// For each member, whether it is a random sample.
    pub is_sampled: Vec<bool>,
    /// Whether some instances have no solution, and so enter no mean.
    pub has_unsolvable: bool,
    /// What all the members have in common, in a few phrases.
    pub shared: Vec<String>,
    /// The most important first.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// For each number of dice.
    Percent,
    /// For each number of dice, which do not compare with each other.
    Rating,
    /// For each strategy.
    Nodes,
}

pub struct Observation {
    /// Such as "3 dice" or "dls".
    pub series: String,
    /// The same, with any setting that it depends on.
    pub label: String,
    pub value: Option<f64>,
    /// Of the solvable starts, or of the problems.
    pub solved: Option<Share>,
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

/// Whether the short ones among bars of these lengths would vanish on a plain scale.
pub fn needs_log_scale(values: impl Iterator<Item = f64> + Clone) -> bool {
    let shortest = values.clone().fold(f64::INFINITY, f64::min).max(1.0);
    values.fold(0.0, f64::max) > MAX_LINEAR_RATIO * shortest
}

impl Observation {
    pub fn of_count(dice: usize, value: Option<f64>) -> Self {
        Self { series: pluralize(dice, "die"), label: pluralize(dice, "die"), value, solved: None }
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

    /// As a percentage, among the searches that gave up.
    pub fn min_percent_solved(&self) -> Option<f64> {
        let gave_up = self.all().filter(|observation| self.gave_up(observation));
        gave_up.filter_map(|observation| observation.solved?.percent()).reduce(f64::min)
    }
}
