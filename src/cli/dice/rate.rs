//! `dice rate`.

use clap::Args;
use num_bigint::BigUint;
use serde_json::{Number, json};

use super::input::{Problem, RuleFlags};
use super::tier_cache;
use crate::cli::Exit;
use crate::config::GameSettings;
use crate::console::{eprint, print};
use crate::dice::{Answer, Bracketed, Draw, Equation, Rater, Rating, Rules, Tier, Tiers};
use crate::error::Result;
use crate::text::format::{join_list, pluralize, with_thousands_separators};

#[derive(Args)]
pub struct Rate {
    #[command(flatten)]
    problem: Problem,
    /// The targets whose problems the tier compares with, such as 1..50 [default: the rules' own]
    #[arg(long, value_name = "NUMBERS")]
    targets: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Rate {
    pub(super) fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&self.targets)?;
        let rules = settings.game.rules;
        let dice = self.problem.read_dice(&self.rules, &settings)?;
        let target = self.problem.target;
        let rater = Rater::new(rules, &settings.game.targets, dice.len())?;
        let rating = rater.rating(&dice, target)?;
        let key = rater.best_answer(&dice, target)?;
        let solutions = rater.solution_count(&dice, target)?;
        let tiers = rating.map(|_| tiers(&settings, dice.len(), &rater));
        let tier = match (rating, &tiers) {
            (Some(rating), Some(Ok(tiers))) => Some(tiers.tier(rating)),
            _ => None,
        };
        if self.json {
            let mut object = self.problem.to_json(&dice, &rules, &key);
            object["solutions"] = json!(solutions.as_ref().and_then(exact_number));
            object["rating"] = json!(rating.as_ref().and_then(exact_number));
            object["tier"] = json!(tier.map(Tier::number));
            print(object)?;
        } else if let (Some(rating), Answer::Solved(equation)) = (rating, &key) {
            print_rating(rating, tier, solutions)?;
            print_solution(&rules, equation, target)?;
        } else {
            self.problem.print_miss(&dice, key.solution_and_nearest().1, |nearest| {
                Ok(rater.best_answer(&dice, nearest)?)
            })?;
            self.rules.print_default_rules_hint();
        }
        match tiers {
            Some(Err(cause)) => eprint(format!("There is no tier: {cause}.")),
            Some(Ok(tiers)) if !self.json => eprint(format!(
                "Tiers 2 to 5 start at {}.",
                join_list(tiers.starts().into_iter().flatten())
            )),
            _ => {}
        }
        Ok(if rating.is_some() { Exit::Success } else { Exit::NoSolution })
    }
}

/// The tiers of the game's problems with `count` dice, or why it has none.
fn tiers(settings: &GameSettings, count: usize, rater: &Rater) -> Result<Tiers, String> {
    let supply = &settings.game.supply;
    let dice = pluralize(count, "die");
    if supply.draw == Draw::Pool && supply.total() < count as u64 {
        return Err(format!("the pool is too small for {dice}; add to --pool"));
    }
    let compute = || Tiers::new(&settings.game, count, rater).map_err(|error| error.to_string());
    let tiers = tier_cache::get_or_compute(&settings.game, count, compute)?;
    match tiers.starts() {
        Some(_) => Ok(tiers),
        None => Err(format!(
            "no solvable problem of {dice} was found to compare with; give other --targets"
        )),
    }
}

/// A JSON number with just the digits that are shown.
fn exact_number(number: &impl ToString) -> Option<Number> {
    number.to_string().parse().ok()
}

fn print_rating(rating: Rating, tier: Option<Tier>, solutions: Option<BigUint>) -> Result<()> {
    print(format!("rating: {rating}"))?;
    if let Some(tier) = tier {
        print(format!("tier: {tier} of 5"))?;
    }
    solutions.map_or(Ok(()), |solutions| {
        print(format!("solutions: {}", with_thousands_separators(solutions)))
    })
}

fn print_solution(rules: &Rules, equation: &Equation, target: i64) -> Result<()> {
    print(format!("solution: {equation} = {target}"))?;
    equation.steps(rules)?.iter().try_for_each(|step| print(format!("  {step}")))?;
    if rules.has_codes() {
        print(format!("codes: {}", Bracketed(&equation.codes())))?;
    }
    Ok(())
}
