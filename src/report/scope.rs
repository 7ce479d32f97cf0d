//! Which instances an experiment covers, in words.

use crate::results::format::InstanceSource;
use crate::results::format::dice::GameRules;
use crate::text::format::pluralize;

impl InstanceSource {
    pub(super) fn is_sample(&self) -> bool {
        self.seed.is_some()
    }

    /// `listed` holds the instances that the config lists, and `condition` describes the filters.
    pub(super) fn scope(&self, noun: &str, listed: Option<&[String]>, condition: &str) -> String {
        let which = match (self.sample, self.roster_rows, &self.from, listed) {
            (Some(size), ..) => format!("a random sample of {}", pluralize(size, noun)),
            (_, Some(people), ..) => {
                let size = people * u64::from(self.assignment.each.unwrap_or(1));
                format!("a random sample of {}", pluralize(size, noun))
            }
            (_, _, Some(from), _) => format!("the {noun}s listed in {from}"),
            (.., Some(listed)) => pluralize(listed.len(), &format!("listed {noun}")),
            (.., None) => format!("every {noun}"),
        };
        let spread = if self.spread.is_some() { ", spread from easy to hard" } else { "" };
        let seed = self.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
        let dealt = match (&self.from, self.roster_rows) {
            (Some(class), Some(_)) => format!(", dealt to {class}"),
            _ => String::new(),
        };
        format!("{which}{condition}{spread}{seed}{dealt}")
    }

    /// A suffix for the scope, if a sample is drawn for each of several dice counts.
    pub(super) fn per_count(&self, game: &GameRules) -> &'static str {
        if self.is_sample() && game.count.len() > 1 { " per dice count" } else { "" }
    }
}
