//! Dice experiments in words and charts.

mod by_count;
mod faces;
mod findings;
mod histograms;
mod strips;
mod targets;

use super::chart_spec::{BuiltIn, spelled};
use super::game;
use super::kind_report::{Finding, KeyFinding, KindReport, Tables, applying};
use super::measure::{Measure, Outcome, Scale, shared};
use super::scope::{SAMPLE_NOTE, spoken_ranges};
use crate::dice::Order;
use crate::error::Result;
use crate::figure::Figure;
use crate::query::Value;
use crate::results::format::dice::{DiceSettings, SummaryRow};
use crate::table::{Listing, Number};

const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";

pub struct Dice<'a> {
    tables: Tables<'a>,
    settings: DiceSettings,
    /// By dice count.
    summary: Vec<SummaryRow>,
}

impl KindReport for Dice<'_> {
    fn settings(&self) -> Vec<String> {
        let rules = &self.settings.game;
        let mut settings = vec![
            format!("Sets of {}.", game::dice(rules)),
            format!("The experiment covers {}.", self.scope()),
        ];
        settings.extend(game::rules(rules));
        let targets = game::targets(rules);
        settings.push(format!("A set’s difficulty is the share that it cannot make of {targets}."));
        settings
    }

    fn key_findings(&self) -> Result<Vec<KeyFinding>> {
        findings::key(self)
    }

    fn details(&self) -> Result<Vec<Finding>> {
        let notes = self.filter_note().into_iter().chain(faces::finding(self)?);
        let of_counts = self.summary.iter().map(|row| findings::of_count(self, row));
        of_counts.chain(notes.map(|note| Ok(note.into()))).collect()
    }

    fn charts(&self) -> Result<Vec<BuiltIn>> {
        let (rules, only_target) = (&self.settings.game, self.only_target()?);
        let mut charts = vec![by_count::chart(self, only_target)];
        if rules.count.len() > 1 {
            charts.push(histograms::together(self, only_target));
        }
        for &count in &rules.count {
            charts.push(histograms::alone(self, count, only_target)?);
        }
        charts.push(targets::chart(self, only_target)?);
        if rules.order == Order::Fixed {
            charts.push(faces::chart(self)?);
        }
        Ok(charts)
    }

    fn headline(&self) -> Result<Listing> {
        let is_any_weighted = self.summary.iter().any(is_weighted);
        Ok(Listing::builder(&self.summary)
            .number("dice", |row| row.dice_count)
            .number("sets", |row| row.sets)
            .number("perfect", |row| row.perfect_sets)
            .number("mean difficulty %", |row| row.mean_difficulty_pct)
            .number("± margin", |row| row.mean_margin)
            .number("weighted by chance %", |row| {
                if is_any_weighted { row.weighted_mean_difficulty_pct } else { None }
            })
            .text("easiest", |row| row.easiest.clone())
            .text("hardest", |row| row.hardest.clone())
            .finish())
    }
}

impl<'a> Dice<'a> {
    pub fn read(tables: Tables<'a>) -> Result<Self> {
        let mut summary: Vec<SummaryRow> = tables.results.rows()?;
        summary.sort_by_key(|row| row.dice_count);
        Ok(Self { tables, settings: tables.results.settings()?, summary })
    }

    /// The summaries of the counts that have any sets.
    fn filled(&self) -> Vec<&SummaryRow> {
        self.summary.iter().filter(|row| row.sets > 0).collect()
    }

    /// The target, if there is just one. Every set then has a difficulty of 0 or 100%.
    fn only_target(&self) -> Result<Option<i64>> {
        let sql = format!("select distinct target from {} limit 2", self.tables.name("targets"));
        Ok(if let [[Value::Integer(only)]] = self.tables.ask(&sql)?[..] {
            Some(only)
        } else {
            None
        })
    }

    /// Whether the sets were drawn or listed, and so are not all that there are.
    fn is_selection(&self) -> bool {
        let DiceSettings { sets, coverage, .. } = &self.settings;
        coverage.is_sample() || coverage.from.is_some() || sets.is_some()
    }

    fn scope(&self) -> String {
        let DiceSettings { game, difficulty, sets, coverage, .. } = &self.settings;
        let condition = |ranges: &String| format!(" with difficulty {}%", spoken_ranges(ranges));
        let condition = difficulty.as_ref().map(condition).unwrap_or_default();
        coverage.scope("set", sets.as_deref(), &condition) + coverage.per_count(game)
    }

    fn filter_note(&self) -> Option<String> {
        let ranges = spoken_ranges(self.settings.difficulty.as_ref()?);
        Some(format!(
            "Only sets with a difficulty of {ranges}% were kept, so the figures do not describe \
             sets in general."
        ))
    }

    /// The keys that all the experiment's charts share.
    fn figure(&self, title: impl Into<String>, sql: String) -> Figure {
        let subtitle = format!("{}: {}", self.tables.results.name(), self.scope());
        Figure::default().sql(sql).title(title).subtitle(subtitle).remarking(self.filter_note())
    }
}

/// Whether counting sets by their chance changes the mean.
fn is_weighted(row: &SummaryRow) -> bool {
    row.weighted_mean_difficulty_pct != row.mean_difficulty_pct
}

/// From the easiest of these sets to the hardest, in points.
fn span(rows: &[&SummaryRow]) -> f64 {
    let hardest = rows.iter().filter_map(|row| row.max_difficulty_pct.value()).fold(0.0, f64::max);
    hardest - rows.iter().filter_map(|row| row.min_difficulty_pct.value()).fold(hardest, f64::min)
}

/// For a chart that counts different sets, if that is not how they come up in play.
fn chance_note(rows: &[&SummaryRow]) -> Option<String> {
    let note = "Each different set counts once, though some are likelier";
    rows.iter().any(|row| is_weighted(row)).then(|| match rows {
        [row] => format!(
            "{note}. Counted by their chance, {}% of problems have no solution.",
            row.weighted_mean_difficulty_pct.format_short()
        ),
        _ => format!("{note}."),
    })
}

/// By weighted means, since only those compare fairly between fixed and free order.
pub fn measure(all: &[Dice]) -> Measure {
    const MEAN: &str = "weighted_mean_difficulty_pct";
    let outcome = |row: &SummaryRow| {
        Outcome::of_count(row.dice_count, row.weighted_mean_difficulty_pct.value())
    };
    let phrases = |dice: &Dice| {
        let [rules, targets] = game::phrases(&dice.settings.game);
        [rules, targets, dice.scope()]
    };
    let samples: Vec<_> = all.iter().map(|dice| dice.settings.coverage.is_sample()).collect();
    let notes = applying([
        (
            all.iter().any(|dice| dice.settings.game.targets != all[0].settings.game.targets),
            "The targets are not the same throughout, so part of a gap may come from them.",
        ),
        (
            all.iter().any(|dice| dice.settings.difficulty.is_some()),
            "Where sets were filtered by difficulty, the mean reflects the filter.",
        ),
        (samples.contains(&true), SAMPLE_NOTE),
        (
            all.iter().any(|dice| dice.is_selection() && !dice.settings.coverage.is_sample()),
            "Where the sets were listed, the mean holds for those sets alone.",
        ),
        (
            true,
            "Difficulty is the share of targets with no solution. Each set counts by its chance.",
        ),
    ]);
    Measure {
        title: "Difficulty",
        columns: "*".into(),
        value: MEAN.into(),
        label: "Mean difficulty, weighted by chance (%)",
        noun: if all.iter().flat_map(|dice| &dice.summary).any(is_weighted) {
            "mean difficulty weighted by chance"
        } else {
            "mean difficulty"
        },
        scale: Scale::Percent,
        condition: "true",
        words: format!("if({MEAN} is null, 'no sets', {} || '%')", spelled(MEAN)),
        outcomes: all.iter().map(|dice| dice.summary.iter().map(outcome).collect()).collect(),
        samples,
        has_unsolvable: false,
        shared: shared(all.iter().map(phrases)),
        notes,
    }
}
