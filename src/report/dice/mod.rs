//! The findings and charts of dice experiments, which measure each set against all the targets. The
//! solvers are in `crate::dice`.

mod by_count;
mod faces;
mod findings;
mod heat_map;
mod histograms;
mod targets;

use super::chart_spec::{BuiltInChart, format_number_sql};
use super::experiment_tables::ExperimentTables;
use super::game;
use super::kind_report::{Finding, KeyFinding, KindReport};
use super::metric::{Metric, Observation, Unit, common_phrases};
use super::phrases::{SAMPLE_NOTE, notes_if, ranges_in_words};
use crate::dice::Order;
use crate::error::Result;
use crate::figure::Figure;
use crate::query::Value;
use crate::results::format::dice::{DiceSettings, SummaryRow};
use crate::table::{Listing, Number};

const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";

pub struct DiceReport<'a> {
    tables: ExperimentTables<'a>,
    settings: DiceSettings,
    /// Sorted by dice count.
    summary: Vec<SummaryRow>,
}

impl KindReport for DiceReport<'_> {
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

    fn charts(&self) -> Result<Vec<BuiltInChart>> {
        let (rules, single_target) = (&self.settings.game, self.single_target()?);
        let mut charts = vec![by_count::chart(self, single_target)];
        if rules.count.len() > 1 {
            charts.push(histograms::for_all_counts(self, single_target));
        }
        for &count in &rules.count {
            charts.push(histograms::for_count(self, count, single_target)?);
        }
        charts.push(targets::chart(self, single_target)?);
        if rules.order == Order::Fixed {
            charts.push(faces::chart(self)?);
        }
        Ok(charts)
    }

    fn summary_listing(&self) -> Result<Listing> {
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

impl<'a> DiceReport<'a> {
    pub fn read(tables: ExperimentTables<'a>) -> Result<Self> {
        let mut summary: Vec<SummaryRow> = tables.results.rows()?;
        summary.sort_by_key(|row| row.dice_count);
        Ok(Self { tables, settings: tables.results.settings()?, summary })
    }

    /// The summaries of the counts that have any sets.
    fn nonempty_rows(&self) -> Vec<&SummaryRow> {
        self.summary.iter().filter(|row| row.sets > 0).collect()
    }

    /// The target, if there is just one. Every set then has a difficulty of 0 or 100%.
    fn single_target(&self) -> Result<Option<i64>> {
        let sql =
            format!("select distinct target from {} limit 2", self.tables.sql_name("targets"));
        Ok(if let [[Value::Integer(only)]] = self.tables.query(&sql)?[..] {
            Some(only)
        } else {
            None
        })
    }

    /// Whether the sets were sampled or listed, rather than enumerated in full.
    fn is_selection(&self) -> bool {
        let DiceSettings { sets, coverage, .. } = &self.settings;
        coverage.is_sample() || coverage.from.is_some() || sets.is_some()
    }

    fn scope(&self) -> String {
        let DiceSettings { game, difficulty, sets, coverage, .. } = &self.settings;
        let condition = |ranges: &String| format!(" with difficulty {}%", ranges_in_words(ranges));
        let condition = difficulty.as_ref().map(condition).unwrap_or_default();
        coverage.scope("set", sets.as_deref(), &condition) + coverage.per_count(game)
    }

    fn filter_note(&self) -> Option<String> {
        let ranges = ranges_in_words(self.settings.difficulty.as_ref()?);
        Some(format!(
            "Only sets with a difficulty of {ranges}% were kept, so the figures do not describe \
             sets in general."
        ))
    }

    /// The keys that all the experiment's charts share.
    fn figure(&self, title: impl Into<String>, sql: String) -> Figure {
        let subtitle = format!("{}: {}", self.tables.results.name(), self.scope());
        Figure::default().sql(sql).title(title).subtitle(subtitle).with_remarks(self.filter_note())
    }
}

/// Whether counting sets by their chance changes the mean.
fn is_weighted(row: &SummaryRow) -> bool {
    row.weighted_mean_difficulty_pct != row.mean_difficulty_pct
}

/// The range of these sets' difficulties, in percentage points.
fn span(rows: &[&SummaryRow]) -> f64 {
    let hardest = rows.iter().filter_map(|row| row.max_difficulty_pct.value()).fold(0.0, f64::max);
    hardest - rows.iter().filter_map(|row| row.min_difficulty_pct.value()).fold(hardest, f64::min)
}

/// A note for a chart that counts each distinct set once, if some are likelier than others.
fn weighting_note(rows: &[&SummaryRow]) -> Option<String> {
    let note = "Each different set counts once, though some are likelier";
    rows.iter().any(|row| is_weighted(row)).then(|| match rows {
        [row] => format!(
            "{note}. Counted by their chance, {}% of problems have no solution.",
            row.weighted_mean_difficulty_pct.format_short()
        ),
        _ => format!("{note}."),
    })
}

/// Uses weighted means, since only those compare fairly between fixed and free order.
pub fn metric(all: &[DiceReport]) -> Metric {
    const MEAN: &str = "weighted_mean_difficulty_pct";
    let observation = |row: &SummaryRow| {
        Observation::of_count(row.dice_count, row.weighted_mean_difficulty_pct.value())
    };
    let phrases = |dice: &DiceReport| {
        let [rules, targets] = game::phrases(&dice.settings.game);
        [rules, targets, dice.scope()]
    };
    let is_sampled: Vec<_> = all.iter().map(|dice| dice.settings.coverage.is_sample()).collect();
    let notes = notes_if([
        (
            all.iter().any(|dice| dice.settings.game.targets != all[0].settings.game.targets),
            "The targets are not the same throughout, so part of a gap may come from them.",
        ),
        (
            all.iter().any(|dice| dice.settings.difficulty.is_some()),
            "Where sets were filtered by difficulty, the mean reflects the filter.",
        ),
        (is_sampled.contains(&true), SAMPLE_NOTE),
        (
            all.iter().any(|dice| dice.is_selection() && !dice.settings.coverage.is_sample()),
            "Where the sets were listed, the mean holds for those sets alone.",
        ),
        (
            true,
            "Difficulty is the share of targets with no solution. Each set counts by its chance.",
        ),
    ]);
    Metric {
        title: "Difficulty",
        columns: "*".into(),
        value: MEAN.into(),
        label: "Mean difficulty, weighted by chance (%)",
        noun: if all.iter().flat_map(|dice| &dice.summary).any(is_weighted) {
            "mean difficulty weighted by chance"
        } else {
            "mean difficulty"
        },
        unit: Unit::Percent,
        condition: "true",
        bar_text: format!("if({MEAN} is null, 'no sets', {} || '%')", format_number_sql(MEAN)),
        observations: all
            .iter()
            .map(|dice| dice.summary.iter().map(observation).collect())
            .collect(),
        is_sampled,
        has_unsolvable: false,
        shared: common_phrases(all.iter().map(phrases)),
        notes,
    }
}
