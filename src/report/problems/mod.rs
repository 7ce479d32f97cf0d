//! Problems experiments in words and charts.

mod charts;
mod data;

use std::cmp::Reverse;

use self::data::ProblemsData;
use super::built_in::BuiltIn;
use super::family_chart::Measure;
use super::game;
use super::kind_report::{Finding, KeyFinding, KindReport, Picture, Section, among_ties};
use crate::dice::{Rater, Targets, parse_dice};
use crate::failure::Result;
use crate::store::Decimal;
use crate::store::format::dice::GameRules;
use crate::store::format::problems::{HistogramRow, ProblemRow, SummaryRow};
use crate::table::Number;
use crate::table::Results;
use crate::table::{Catalog, Listing};
use crate::text::words::{counted, grouped};

/// Up to this many problems are listed in the report. Of more, the hardest and easiest are.
const MOST_LISTED: usize = 100;
const EXTREMES_LISTED: usize = 10;

pub struct Problems;

impl KindReport for Problems {
    fn section(&self, results: &Results) -> Result<Section> {
        let data = ProblemsData::read(results)?;
        let rules = &data.settings.game;
        let mut settings = vec![format!("The experiment covers {}.", data.scope())];
        settings.extend(game::rules(rules));
        settings.push(format!(
            "A rating says how hard a problem is: each further point halves the chance of \
             stumbling on a solution. Ratings compare only under the same rules and number of \
             dice. Tiers run from 1, the easiest fifth, to 5, among the solvable problems of the \
             whole game: {}, against {}.",
            game::sets(rules).trim_end_matches('.').replacen('S', "s", 1),
            game::targets(rules)
        ));
        let histogram: Vec<HistogramRow> = results.rows()?;
        Ok(Section {
            settings,
            findings: data
                .summary
                .iter()
                .map(|row| finding(rules, &histogram, row))
                .chain(listings(&data.problems))
                .collect(),
            charts: charts::all(&data),
        })
    }

    fn key_findings(&self, results: &Results, _: &Catalog) -> Result<Vec<KeyFinding>> {
        let data = ProblemsData::read_summary(results)?;
        let Some(row) = data.summary.iter().rfind(|row| row.problems > 0) else {
            return Ok(Vec::new());
        };
        let (chart, [_, ties]) =
            (format!("histogram_{}", row.dice_count), ties(&results.rows::<HistogramRow>()?, row));
        let solvable = format!(
            "With {}, {} of the {} here can be solved.",
            counted(row.dice_count, "die"),
            grouped(row.solvable),
            counted(row.problems, "problem")
        );
        let hardest = row.hardest.as_ref().zip(row.hardest_target).filter(|_| row.solvable > 1).map(|(dice, target)| {
            let [low, high] = [row.min_rating, row.max_rating].map(Number::figure);
            format!("Their ratings run from {low} to {high}. The hardest is to make {target} from {dice}{ties}.")
        });
        Ok([solvable]
            .into_iter()
            .chain(hardest)
            .map(|text| KeyFinding::new(text, &chart))
            .collect())
    }

    fn comparison(&self, experiments: &[&Results]) -> Result<BuiltIn> {
        let all = experiments.iter().map(|results| ProblemsData::read_summary(results));
        Ok(charts::comparison(&all.collect::<Result<Vec<_>>>()?))
    }

    fn measure(&self, members: &[Results]) -> Result<Measure> {
        Ok(charts::measure(
            &members.iter().map(ProblemsData::read_summary).collect::<Result<Vec<_>>>()?,
        ))
    }

    fn headline(&self, results: &Results) -> Result<Listing> {
        let problem = |dice: &Option<String>, target: Option<i64>, rating: Option<Decimal>| {
            Some(format!("{} = {} ({})", dice.as_ref()?, target?, rating.figure()))
        };
        Ok(Listing::of(&results.rows::<SummaryRow>()?)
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

/// Phrases that say how many problems tie as the easiest, and as the hardest.
fn ties(histogram: &[HistogramRow], row: &SummaryRow) -> [String; 2] {
    [row.min_rating, row.max_rating].map(|rating| {
        let equal = histogram
            .iter()
            .filter(|it| it.dice_count == row.dice_count && Some(it.rating) == rating);
        among_ties(equal.map(|it| it.problems as f64).sum())
    })
}

fn finding(game: &GameRules, histogram: &[HistogramRow], row: &SummaryRow) -> Finding {
    let dice = counted(row.dice_count, "die");
    if row.problems == 0 {
        return format!("No problem of {dice} passed the filter.").into();
    }
    let problems = counted(row.problems, "problem");
    let mut text = format!("With {dice}, {} of {problems} can be solved.", grouped(row.solvable));
    if row.solvable > 1 {
        text += &format!(" Their mean rating is {}.", row.mean_rating.figure());
    }
    let picture =
        |label: &str, dice: &Option<String>, target: Option<i64>, rating: Option<Decimal>| {
            let (dice, target) = dice.as_deref().zip(target)?;
            let solution = solution(game, dice, target).unwrap_or_else(|| format!("make {target}"));
            Some((format!("{label}, rated {}: {solution}", rating.figure()), Picture::dice(dice)))
        };
    let [easy, hard] = ties(histogram, row);
    let pictures = [
        picture(&format!("Easiest{easy}"), &row.easiest, row.easiest_target, row.min_rating),
        picture(&format!("Hardest{hard}"), &row.hardest, row.hardest_target, row.max_rating),
    ];
    Finding {
        text,
        pictures: pictures.into_iter().flatten().take(row.solvable.min(2) as usize).collect(),
    }
}

/// The key's solution. `summary.csv` has only the problem, and there may be no long table.
fn solution(game: &GameRules, dice: &str, target: i64) -> Option<String> {
    let dice = parse_dice(dice).ok()?;
    let rater = Rater::new(game.to_rules(), &Targets::single(target), dice.len()).ok()?;
    Some(format!("{} = {target}", rater.key(&dice, target).ok()?.parts().0?))
}

fn listings(problems: &[ProblemRow]) -> Vec<Finding> {
    if problems.len() <= MOST_LISTED {
        let all = Vec::from_iter(problems);
        return Vec::from_iter((!all.is_empty()).then(|| listing("The problems:".into(), &all)));
    }
    let mut rated = Vec::from_iter(problems.iter().filter(|row| row.rating.is_some()));
    rated.sort_by_key(|row| row.dice_count);
    let mut listings = Vec::new();
    for same_count in rated.chunk_by(|a, b| a.dice_count == b.dice_count) {
        let dice = counted(same_count[0].dice_count, "die");
        let first = EXTREMES_LISTED.min(same_count.len());
        let mut sorted = same_count.to_vec();
        sorted.sort_by_key(|row| Reverse(row.rating));
        listings.push(listing(format!("The hardest with {dice}:"), &sorted[..first]));
        sorted.sort_by_key(|row| row.rating);
        listings.push(listing(format!("The easiest with {dice}:"), &sorted[..first]));
    }
    listings
}

fn listing(text: String, rows: &[&ProblemRow]) -> Finding {
    let listing = Listing::of(rows)
        .text("dice", |row| Some(row.dice.clone()))
        .number("target", |row| row.target)
        .number("rating", |row| row.rating)
        .number("tier", |row| row.tier)
        .number("solutions", |row| {
            row.solutions.as_ref().and_then(|count| u128::try_from(count).ok())
        })
        .text("solution", |row| Some(row.solution.clone().unwrap_or_else(|| "none".into())))
        .text("codes", |row| row.codes.clone())
        .finish();
    Finding { text, pictures: vec![(String::new(), Picture::Listing(listing))] }
}
