//! What experiments of one kind are compared by.

use crate::text::format::{pluralize, with_thousands_separators};

/// Bars further apart than this many times become dots on a log scale.
const WIDEST_PLAIN_RATIO: f64 = 100.0;

pub struct Measure {
    /// Such as "Search cost".
    pub title: &'static str,
    /// SQL for what the chart reads from the summaries, and for the result among that.
    pub columns: String,
    pub value: String,
    /// What an axis calls it.
    pub label: &'static str,
    /// What a sentence calls it.
    pub noun: &'static str,
    pub scale: Scale,
    /// The rows of the summary to draw.
    pub condition: &'static str,
    /// SQL for the words at the end of a bar.
    pub words: String,
    /// For each member, those rows.
    pub outcomes: Vec<Vec<Outcome>>,
    /// For each member, whether it is a random sample.
    pub samples: Vec<bool>,
    /// Whether some instances have no solution, and so enter no mean.
    pub has_unsolvable: bool,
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
pub fn shared<const N: usize>(mut members: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let mut phrases: Vec<_> = members.next().into_iter().flatten().collect();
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
            format!(", {} times as many", with_thousands_separators(ratio.round()))
        }
        _ => String::new(),
    }
}

impl Outcome {
    pub fn of_count(dice: usize, value: Option<f64>) -> Self {
        Self { series: pluralize(dice, "die"), label: pluralize(dice, "die"), value, solved: None }
    }
}

impl Measure {
    pub fn all(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.iter().flatten()
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.all().filter_map(|outcome| outcome.value)
    }

    pub fn gave_up(&self, outcome: &Outcome) -> bool {
        self.scale == Scale::Nodes && outcome.solved.is_some_and(|it| it.count < it.of)
    }

    /// As a percentage, among the searches that gave up.
    pub fn least_solved(&self) -> Option<f64> {
        let gave_up = self.all().filter(|outcome| self.gave_up(outcome));
        gave_up.filter_map(|outcome| outcome.solved?.percent()).reduce(f64::min)
    }
}
