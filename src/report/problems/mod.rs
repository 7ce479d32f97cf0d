//! The findings and charts of problems experiments, which rate a set of dice with one target.

mod charts;

use std::cmp::Reverse;

use super::chart_spec::{BuiltInChart, format_number_sql};
use super::experiment_tables::ExperimentTables;
use super::game;
use super::kind_report::{Finding, Illustration, KeyFinding, KindReport};
use super::metric::{Metric, Observation, Share, Unit, common_phrases};
use super::phrases::{SAMPLE_NOTE, notes_if, ranges_in_words};
use crate::dice::{Rater, Targets, parse_dice};
use crate::error::Result;
use crate::results::Decimal;
use crate::results::format::dice::GameRules;
use crate::results::format::problems::{ProblemRow, ProblemsSettings, SummaryRow};
use crate::table::{Listing, Number};
use crate::text::format::{join_list, pluralize, with_thousands_separators};

/// A longer `problems.csv` is not read for the report.
const MAX_PROBLEMS_READ: u64 = 200_000;
/// Up to this many problems are all listed. Beyond that, only the hardest and easiest are.
const MAX_LISTED: usize = 100;
const EXTREMES_LISTED: usize = 10;

pub struct ProblemsReport<'a> {
    tables: ExperimentTables<'a>,
    settings: ProblemsSettings,
    /// Sorted by dice count.
    summary: Vec<SummaryRow>,
}

impl KindReport for ProblemsReport<'_> {
    fn settings(&self) -> Vec<String> {
        let rules = &self.settings.game;
        let mut settings = vec![format!("The experiment covers {}.", self.scope())];
        settings.extend(game::rules(rules));
        settings.push(format!(
            "A rating says how hard a problem is: each further point halves the chance of \
             stumbling on a solution. Ratings compare only under the same rules and number of \
             dice. Tiers run from 1, the easiest fifth, to 5, among the solvable problems of the \
             whole game: sets of {}, against {}.",
            game::dice(rules),
            game::targets(rules)
        ));
        settings
    }

    fn key_findings(&self) -> Result<Vec<KeyFinding>> {
        let nonempty: Vec<_> = self.summary.iter().filter(|row| row.problems > 0).collect();
        let Some(row) = nonempty.iter().max_by_key(|row| row.solvable) else {
            return Ok(vec![KeyFinding::from_details("No problem passed the filter.".into(), "")]);
        };
        let chart = format!("histogram_{}", row.dice_count);
        let dice = match nonempty[..] {
            [first, .., last] => format!("{} to {} dice", first.dice_count, last.dice_count),
            _ => pluralize(row.dice_count, "die"),
        };
        let solvable: u64 = nonempty.iter().map(|row| row.solvable).sum();
        let all: u64 = nonempty.iter().map(|row| row.problems).sum();
        let here = if self.settings.coverage.is_sample() { "in this sample" } else { "here" };
        let problems = format!("{} {here}, of {dice},", pluralize(all, "problem"));
        let mut text = match (solvable, all) {
            (0, 1) => format!("The {problems} has no solution."),
            (1, 1) => format!("The {problems} can be solved."),
            (0, _) => format!("None of the {problems} can be solved."),
            _ if solvable == all => format!("All {problems} can be solved."),
            _ => {
                format!("Of the {problems} {} can be solved.", with_thousands_separators(solvable))
            }
        };
        // Ratings compare only within one number of dice.
        if let (Some(dice), Some(target)) = (&row.hardest, row.hardest_target)
            && row.min_rating < row.max_rating
        {
            let [low, high] = [row.min_rating, row.max_rating].map(Number::format_short);
            let which = match nonempty.len() {
                1 => "Their ratings".into(),
                _ => format!(
                    "The ratings of the {} with {}",
                    with_thousands_separators(row.solvable),
                    pluralize(row.dice_count, "die")
                ),
            };
            let [_, ties] = self.ties(row)?;
            text += &format!(
                " {which} run from {low} to {high}, and the hardest is to make {target} from {dice}{ties}."
            );
        }
        Ok(vec![KeyFinding::from_details(text, &chart)])
    }

    fn details(&self) -> Result<Vec<Finding>> {
        let results = self.tables.results;
        let is_short =
            results.row_count::<ProblemRow>().is_some_and(|rows| rows <= MAX_PROBLEMS_READ);
        // The report may be shown to the class that gets the handout.
        let shows_solutions = self.settings.coverage.assignment.handout.is_none();
        let problems = if is_short { results.rows()? } else { Vec::new() };
        let listings = listings(&problems, shows_solutions);
        let rules = shows_solutions.then_some(&self.settings.game);
        let of_count = |row| Ok(finding(rules, row, self.ties(row)?));
        self.summary.iter().map(of_count).chain(listings.into_iter().map(Ok)).collect()
    }

    fn charts(&self) -> Result<Vec<BuiltInChart>> {
        charts::all(self)
    }

    fn summary_listing(&self) -> Result<Listing> {
        let problem = |dice: &Option<String>, target: Option<i64>, rating: Option<Decimal>| {
            Some(format!("{} = {} ({})", dice.as_ref()?, target?, rating.format_short()))
        };
        Ok(Listing::builder(&self.summary)
            .number("dice", |row| row.dice_count)
            .number("problems", |row| row.problems)
            .number("solvable", |row| row.solvable)
            .number("mean rating", |row| row.mean_rating)
            .text("easiest (rating)", |row| {
                problem(&row.easiest, row.easiest_target, row.min_rating)
            })
            .text("hardest (rating)", |row| {
                problem(&row.hardest, row.hardest_target, row.max_rating)
            })
            .finish())
    }
}

impl<'a> ProblemsReport<'a> {
    pub fn read(tables: ExperimentTables<'a>) -> Result<Self> {
        let mut summary: Vec<SummaryRow> = tables.results.rows()?;
        summary.sort_by_key(|row| row.dice_count);
        Ok(Self { tables, settings: tables.results.settings()?, summary })
    }

    /// Phrases that say how many problems tie as the easiest, and as the hardest.
    fn ties(&self, row: &SummaryRow) -> Result<[String; 2]> {
        let ratings =
            format!("{} where dice_count = {}", self.tables.sql_name("histogram"), row.dice_count);
        let first = |order| {
            self.tables.query_tie_note(&format!("select sum(problems) from {ratings} group by rating order by rating {order} limit 1"))
        };
        Ok([first("asc")?, first("desc")?])
    }

    fn scope(&self) -> String {
        let ProblemsSettings {
            game, solvable, tier, rating, solutions, problems, coverage, ..
        } = &self.settings;
        let ranges = |before: &str, ranges: &Option<String>, after: &str| {
            Some(format!("{before}{}{after}", ranges_in_words(ranges.as_ref()?)))
        };
        let noun = if solutions.as_deref() == Some("1") { " solution" } else { " solutions" };
        let conditions = [
            ranges("tier ", tier, ""),
            ranges("a rating of ", rating, ""),
            ranges("", solutions, noun),
        ];
        let condition = match (join_list(conditions.into_iter().flatten()), solvable) {
            (conditions, _) if !conditions.is_empty() => format!(" with {conditions}"),
            (_, Some(true)) => " with a solution".to_owned(),
            (_, Some(false)) => " with no solution".to_owned(),
            (_, None) => String::new(),
        };
        coverage.scope("problem", problems.as_deref(), &condition) + coverage.per_count(game)
    }
}

pub fn metric(all: &[ProblemsReport]) -> Metric {
    let observation = |row: &SummaryRow| Observation {
        solved: Some(Share { count: row.solvable, of: row.problems }),
        ..Observation::of_count(row.dice_count, row.mean_rating.value())
    };
    let phrases = |problems: &ProblemsReport| {
        let [rules, targets] = game::phrases(&problems.settings.game);
        [rules, targets, problems.scope()]
    };
    let is_sampled: Vec<_> =
        all.iter().map(|problems| problems.settings.coverage.is_sample()).collect();
    let has_unsolvable =
        all.iter().flat_map(|problems| &problems.summary).any(|row| row.solvable < row.problems);
    Metric {
        title: "Mean rating",
        columns: "*".into(),
        value: "mean_rating".into(),
        label: "Mean rating (higher is harder)",
        noun: "mean rating",
        unit: Unit::Rating,
        condition: "true",
        bar_text: format!(
            "if(mean_rating is null, 'none solvable', {})",
            format_number_sql("mean_rating")
        ),
        observations: all
            .iter()
            .map(|problems| problems.summary.iter().map(observation).collect())
            .collect(),
        shared: common_phrases(all.iter().map(phrases)),
        notes: notes_if([
            (true, "Ratings compare only under the same rules and number of dice."),
            (has_unsolvable, "Problems with no solution have no rating, and enter no mean."),
            (is_sampled.contains(&true), SAMPLE_NOTE),
        ]),
        is_sampled,
        has_unsolvable,
    }
}

/// Shows solutions only if `game` is given.
fn finding(game: Option<&GameRules>, row: &SummaryRow, [easy, hard]: [String; 2]) -> Finding {
    let dice = pluralize(row.dice_count, "die");
    if row.problems == 0 {
        return format!("No problem of {dice} passed the filter.").into();
    }
    let problems = pluralize(row.problems, "problem");
    let mut text = format!(
        "With {dice}, {} of {problems} can be solved.",
        with_thousands_separators(row.solvable)
    );
    if row.solvable > 1 {
        text += &format!(" Their mean rating is {}.", row.mean_rating.format_short());
    }
    let picture =
        |label: &str, dice: &Option<String>, target: Option<i64>, rating: Option<Decimal>| {
            let (dice, target) = dice.as_deref().zip(target)?;
            let solution = game.and_then(|game| solution(game, dice, target));
            let solution = solution.unwrap_or_else(|| format!("make {target}"));
            Some((
                format!("{label}, rated {}: {solution}", rating.format_short()),
                Illustration::dice(dice),
            ))
        };
    let pictures = [
        picture(&format!("Easiest{easy}"), &row.easiest, row.easiest_target, row.min_rating),
        picture(&format!("Hardest{hard}"), &row.hardest, row.hardest_target, row.max_rating),
    ];
    Finding {
        text,
        pictures: pictures.into_iter().flatten().take(row.solvable.min(2) as usize).collect(),
    }
}

/// Recomputes the answer key's solution, since `summary.csv` has only the problem and there may be
/// no long table.
fn solution(game: &GameRules, dice: &str, target: i64) -> Option<String> {
    let dice = parse_dice(dice).ok()?;
    let rater = Rater::new(game.to_rules(), &Targets::single(target), dice.len()).ok()?;
    Some(format!("{} = {target}", rater.best_answer(&dice, target).ok()?.solution_and_nearest().0?))
}

fn listings(problems: &[ProblemRow], shows_solutions: bool) -> Vec<Finding> {
    let listing = |text, rows: &[&ProblemRow]| listing(text, rows, shows_solutions);
    if problems.len() <= MAX_LISTED {
        let all: Vec<_> = problems.iter().collect();
        return if all.is_empty() {
            Vec::new()
        } else {
            vec![listing("The problems:".into(), &all)]
        };
    }
    let mut rated: Vec<_> = problems.iter().filter(|row| row.rating.is_some()).collect();
    rated.sort_by_key(|row| row.dice_count);
    let mut listings = Vec::new();
    for same_count in rated.chunk_by(|a, b| a.dice_count == b.dice_count) {
        let dice = pluralize(same_count[0].dice_count, "die");
        let first = EXTREMES_LISTED.min(same_count.len());
        let mut sorted = same_count.to_vec();
        sorted.sort_by_key(|row| Reverse(row.rating));
        listings.push(listing(format!("The hardest with {dice}:"), &sorted[..first]));
        sorted.sort_by_key(|row| row.rating);
        listings.push(listing(format!("The easiest with {dice}:"), &sorted[..first]));
    }
    listings
}

fn listing(text: String, rows: &[&ProblemRow], shows_solutions: bool) -> Finding {
    let listing = Listing::builder(rows)
        .text("dice", |row| Some(row.dice.clone()))
        .number("target", |row| row.target)
        .number("rating", |row| row.rating)
        .number("tier", |row| row.tier)
        .number("solutions", |row| {
            row.solutions.as_ref().and_then(|count| u128::try_from(count).ok())
        })
        .text("solution", |row| {
            shows_solutions.then(|| row.solution.clone().unwrap_or_else(|| "none".into()))
        })
        .text("codes", |row| row.codes.clone().filter(|_| shows_solutions))
        .finish();
    Finding { text, pictures: vec![(String::new(), Illustration::Listing(listing))] }
}
