//! A `[problems.NAME]` table.

use super::game::GameSettings;
use super::raw::{Section, Setting};
use super::{LoadContext, keys};
use crate::classroom::SelectionConfig;
use crate::dice::{Bracketed, Equation, Rules};
use crate::error::Result;
use crate::experiment::{Filters, Problem, ProblemsPlan, Ranges, format_rating};
use crate::input::Notation;
use crate::results::format::assignment::ColumnRole;
use crate::results::format::problems::{ProblemsSettings, ProblemsTable};
use crate::spreadsheet::detect_coercion;
use crate::text::format::pluralize;
use crate::text::parse::{excerpt, parse_integer};

struct ProblemNotation<'a>(&'a GameSettings);

impl Notation for ProblemNotation<'_> {
    type Instance = Problem;
    const KEY: &'static str = keys::PROBLEMS.name;
    const ROLES: &'static [ColumnRole] = &[ColumnRole::Dice, ColumnRole::Target];
    const NOUN: &'static str = "dice";
    const ANSWER_NOUN: Option<&'static str> = Some("answers");

    fn parse(&self, text: &str) -> Result<Problem, String> {
        let (dice, target) = text.split_once('=').unwrap_or((text, ""));
        let dice = self.0.read_set(dice)?;
        let target = match (target.trim(), self.0.game.targets.values()) {
            ("", &[only]) => only,
            ("", _) => {
                return Err(format!(
                    "{:?} has no target, and these rules have several; write it like \"1 2 3 = \
                     9\", or give the file a `target` column",
                    excerpt(text)
                ));
            }
            (target, _) => parse_integer(target).map_err(|cause| format!("the target {cause}"))?,
        };
        Ok(Problem { dice, target })
    }

    fn is_unmistakable(&self, cell: &str) -> bool {
        self.0.is_unmistakable(cell.split('=').next().unwrap_or_default())
    }

    fn looks_like_instance(&self, cell: &str) -> bool {
        self.0.looks_like_instance(cell.split('=').next().unwrap_or_default())
    }

    fn looks_like_answer(&self, cell: &str) -> bool {
        let left = cell.split('=').next().unwrap_or_default();
        cell.contains(['+', '*', '×'])
            && !cell.starts_with('+')
            && detect_coercion(cell).is_none()
            && Equation::parse(left).is_ok_and(|equation| equation.dice().len() > 1)
    }
}

/// Returns the plan, its selection, and the resolved settings for the manifest.
pub fn read(
    table: &Setting,
    section: &Section,
    context: &mut LoadContext,
) -> Result<(ProblemsPlan, SelectionConfig<Problem>, ProblemsSettings)> {
    let mut settings = GameSettings::read(section)?;
    context.budget.share_targets(&mut settings.game.targets);
    let selection = SelectionConfig::read(section, &ProblemNotation(&settings), context)?;
    let has_target_among_dice = |problem: &&Problem| {
        problem.dice.contains(&problem.target)
            && settings.game.supply.face_of(problem.target).is_none()
            && problem.dice.len() == settings.preset.count() + 1
    };
    if let Some(Problem { dice, target }) =
        selection.listed.iter().flatten().find(has_target_among_dice)
    {
        table.warn(format!(
            "{} has its target, {target}, among its dice; if it is not one of them, write it after \
             an =, or in a `target` column",
            Bracketed(dice)
        ));
    }
    let listed = selection.listed.iter().flatten().map(|problem| problem.dice.len());
    let counts = settings.read_dice_counts(table, section, listed.collect())?;
    let tables =
        section.read(keys::TABLES, Setting::names)?.unwrap_or(vec![ProblemsTable::Problems]);
    let filters = read_filters(
        &selection.assignment.effective_settings(section),
        &settings.game.rules,
        &counts,
        selection.draw.is_some(),
    )?;
    let format_integers = |ranges: &Ranges| ranges.format(|number| number.to_string());
    let writes_problems = !tables.is_empty();
    let recorded = ProblemsSettings {
        game: settings.recorded(&counts),
        tables,
        solvable: filters.solvable,
        tier: filters.tier.as_ref().map(format_integers),
        rating: filters.rating.as_ref().map(|ranges| ranges.format(format_rating)),
        solutions: filters.solutions.as_ref().map(format_integers),
        problems: selection.inline_instances.clone(),
        coverage: selection.coverage.clone(),
    };
    Ok((
        ProblemsPlan { game: settings.game, counts, writes_problems, filters },
        selection,
        recorded,
    ))
}

fn read_filters(
    section: &Section,
    rules: &Rules,
    counts: &[usize],
    is_drawn: bool,
) -> Result<Filters> {
    let solvable = section.read(keys::SOLVABLE, Setting::boolean)?.or(is_drawn.then_some(true));
    let tier = section.read(keys::TIER, |setting| match Ranges::integers(setting)? {
        tiers if tiers.min() >= 1 && tiers.max() <= 5 => Ok(tiers),
        _ => Err(setting.error("tiers run from 1, the easiest, to 5; give some of those")),
    })?;
    let solutions =
        section.read(keys::SOLUTIONS, |setting| {
            let ranges = Ranges::integers(setting)?;
            if let Some(count) = counts.iter().find(|&&count| !rules.counts_solutions(count)) {
                return Err(setting.error(format!(
                "solutions are not counted for {} under these rules; use at most 5, or remove this \
                 key",
                pluralize(count, "die")
            )));
            }
            match (solvable, ranges.min(), ranges.max()) {
                (_, ..=-1, _) => {
                    Err(setting.error("a problem has 0 or more solutions; give such a number"))
                }
                (Some(true), _, 0) => Err(setting
                    .error("only solvable problems are taken; write `solvable = false` instead")),
                (Some(false), 1.., _) => {
                    Err(setting.error("this contradicts `solvable = false`; remove one"))
                }
                (Some(true), 0, _) => {
                    setting.warn(
                        "only solvable problems are taken; for the others, add an experiment with \
                     `solvable = false`",
                    );
                    Ok(ranges)
                }
                _ => Ok(ranges),
            }
        })?;
    let is_on = |setting: &&Setting| {
        &*setting.key != keys::SPREAD.name || setting.boolean().is_ok_and(|spread| spread)
    };
    let needs_rating = [keys::TIER, keys::RATING, keys::SPREAD]
        .iter()
        .filter_map(|key| section.get(key))
        .find(is_on);
    if let Some(setting) = needs_rating
        && solvable == Some(false)
    {
        return Err(
            setting.error("a problem with no solution has no rating; remove this, or `solvable`")
        );
    }
    Ok(Filters { solvable, tier, rating: section.read(keys::RATING, Ranges::ratings)?, solutions })
}
