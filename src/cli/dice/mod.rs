//! The `dice` commands.

mod input;

use std::hash::{BuildHasher, RandomState};

use clap::{Args, Subcommand};
use serde_json::json;

use self::input::{RuleFlags, SupplyFlags, joined, read_dice};
use super::Exit;
use crate::console::{print, tell};
use crate::dice::{
    self, Answer, Bracketed, Equation, Rules, Solver, Space, Targets, Value, parse_dice,
};
use crate::failure::{Failure, Result};
use crate::text::typed::whole_number;
use crate::text::words::{counted, grouped};

#[derive(Subcommand)]
pub enum Command {
    /// Roll dice, exactly as Java's `Random` would
    Roll(Roll),
    /// Work out an equation, such as "1 + 2 * 3"
    Eval(Eval),
    /// Find an equation that makes a target, or else the nearest miss
    Solve(Solve),
    /// Print the percentage of targets that the dice cannot make
    Difficulty(Difficulty),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::Roll(roll) => roll.run(),
            Self::Eval(eval) => eval.run(),
            Self::Solve(solve) => solve.run(),
            Self::Difficulty(difficulty) => difficulty.run(),
        }
    }
}

#[derive(Args)]
pub struct Roll {
    /// How many dice
    #[arg(value_parser = whole_number)]
    count: i64,
    /// Any 64-bit number; the same seed gives the same dice [default: a new one, which is printed]
    #[arg(long, value_name = "S", value_parser = whole_number)]
    seed: Option<i64>,
    /// Sides on each die [default: 6]
    #[arg(long, value_name = "N", value_parser = whole_number, conflicts_with_all = ["rules", "faces", "pool"])]
    sides: Option<i64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    supply: SupplyFlags,
}

impl Roll {
    fn run(self) -> Result<Exit> {
        // Short enough to copy by hand, and for any JSON reader to hold exactly.
        let seed =
            self.seed.unwrap_or_else(|| (RandomState::new().hash_one(()) % 1_000_000_000) as i64);
        let dice = match self.sides {
            Some(sides) => dice::roll(self.count, sides, seed)?,
            None => dice::draw(self.count, &self.supply.read()?.game.supply, seed)?,
        };
        if self.json {
            print(json!({ "dice_count": dice.len(), "dice": dice, "seed": seed }))?;
        } else {
            print(Bracketed(&dice).to_string().trim_matches(['[', ']']))?;
            if self.seed.is_none() {
                tell(format!("seed {seed}"));
            }
        }
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Eval {
    /// An equation in quotes, perhaps with "= VALUE" to check; or, with --codes, just the dice
    #[arg(required = true)]
    equation: Vec<String>,
    /// The operators by code, such as 1,3: + 1, - 2, * 3, / 4, % 5, ^ 6, root 7
    #[arg(long, value_name = "LIST")]
    codes: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Eval {
    fn run(self) -> Result<Exit> {
        let text = joined(&self.equation)?;
        let settings = self.rules.read(&None)?;
        let (left, claim) = text.split_once('=').unwrap_or((&text, ""));
        let claim = (!claim.trim().is_empty())
            .then(|| whole_number(claim.trim().trim_matches(['(', ')'])))
            .transpose();
        let claim = claim.map_err(|cause| {
            Failure::new(format!("after the =, {cause}; give one, or leave out the ="))
        })?;
        let equation = match &self.codes {
            Some(codes) => Equation::from_codes(
                &parse_dice(left)?,
                &parse_dice(codes).map_err(|error| Failure::at("--codes", error))?,
            )?,
            None => Equation::parse(left)?,
        };
        settings.check_supply(&equation.dice()).map_err(Failure::new)?;
        let rules = settings.game.rules;
        let value = equation.evaluate(&rules)?;
        if self.json {
            let number =
                value.whole().map_or_else(|| json!(value.to_string()), |whole| json!(whole));
            let codes = rules.has_codes().then(|| equation.codes());
            print(
                json!({ "dice": equation.dice(), "codes": codes, "solution": format!("{equation} = {value}"), "value": number }),
            )?;
        } else {
            print(value)?;
        }
        match claim.filter(|&claim| Value::from(claim) != value) {
            Some(claim) => {
                tell(format!("{equation} is {value} under these rules, not {claim}"));
                Ok(Exit::NoSolution)
            }
            None => Ok(Exit::Done),
        }
    }
}

#[derive(Args)]
pub struct Solve {
    /// The number to make
    #[arg(value_parser = whole_number)]
    target: i64,
    /// The dice, such as 1 2 3
    #[arg(required = true)]
    dice: Vec<String>,
    /// List every different solution
    #[arg(long)]
    all: bool,
    /// The most solutions that --all lists
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "all", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    limit: u32,
    /// Print JSON, one object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Solve {
    fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&None)?;
        let rules = settings.game.rules;
        let dice = read_dice(&self.dice, &settings)?;
        let answer_for = |target| {
            Ok::<_, Failure>(
                Solver::for_dice(rules, Targets::single(target), &dice)?.answers(&dice)?.remove(0),
            )
        };
        match answer_for(self.target)? {
            Answer::Solved(_) if self.all => self.list(&dice, &rules)?,
            Answer::Solved(equation) => self.print_solution(&dice, &rules, &equation, "\n")?,
            Answer::Missed { nearest } => {
                if self.json {
                    print(self.object(&dice, None, None, nearest))?;
                } else {
                    print(format!(
                        "No solution: {} cannot make {}.",
                        Bracketed(&dice),
                        self.target
                    ))?;
                    if let Some((nearest, Answer::Solved(equation))) =
                        nearest.zip(nearest.map(answer_for).transpose()?)
                    {
                        print(format!("Nearest miss: {equation} = {nearest}"))?;
                    }
                }
                return Ok(Exit::NoSolution);
            }
        }
        Ok(Exit::Done)
    }

    fn list(&self, dice: &[i64], rules: &Rules) -> Result<()> {
        let listing = Solver::for_dice(*rules, Targets::single(self.target), dice)?.solutions(
            dice,
            self.target,
            self.limit as usize,
        )?;
        listing
            .equations
            .iter()
            .try_for_each(|equation| self.print_solution(dice, rules, equation, "   "))?;
        let more = match (listing.cut_short, listing.equations.len() == self.limit as usize) {
            (false, _) => "",
            (true, true) => ", and there are more: raise --limit to see them",
            (true, false) => ", and there may be more beyond the work budget",
        };
        let sameness = match rules.has_codes() {
            true => "Each list of operators counts as a different one.",
            false => {
                "Two count as the same if they differ only in the order or bracketing within a sum \
                 or a product."
            }
        };
        tell(format!("{}{more}. {sameness}", counted(listing.equations.len(), "solution")));
        Ok(())
    }

    fn print_solution(
        &self,
        dice: &[i64],
        rules: &Rules,
        equation: &Equation,
        gap: &str,
    ) -> Result<()> {
        let solution = format!("{equation} = {}", self.target);
        let codes = rules.has_codes().then(|| equation.codes());
        match codes {
            _ if self.json => print(self.object(dice, Some(solution), codes, None)),
            Some(codes) => print(format!("{solution}{gap}codes: {}", Bracketed(&codes))),
            None => print(solution),
        }
    }

    fn object(
        &self,
        dice: &[i64],
        solution: Option<String>,
        codes: Option<Vec<i64>>,
        nearest: Option<i64>,
    ) -> serde_json::Value {
        json!({
            "dice_count": dice.len(), "dice": dice, "target": self.target, "solvable": solution.is_some(),
            "solution": solution, "codes": codes, "nearest": nearest,
        })
    }
}

#[derive(Args)]
pub struct Difficulty {
    /// The dice, such as 1 2 3
    #[arg(required = true)]
    dice: Vec<String>,
    /// The targets, such as 1..50, 10,20 or "d12*d12" [default: the rules' own, 1..144]
    #[arg(long, value_name = "NUMBERS")]
    targets: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Difficulty {
    fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&self.targets)?;
        let game = &settings.game;
        let dice = read_dice(&self.dice, &settings)?;
        let unsolvable =
            Solver::for_dice(game.rules, game.targets.clone(), &dice)?.unsolvable(&dice)?;
        let total = game.targets.total();
        let percent = game.targets.percent(unsolvable);
        if self.json {
            let space = Space::new(&game.supply, game.rules.order, dice.len());
            let set = dice.iter().map(|&die| game.supply.face_of(die)).collect::<Option<Vec<_>>>();
            let weight = set
                .filter(|_| game.supply.lacks(&dice).is_none() && space.weight_bound().is_some())
                .map(|set| space.weight(&set));
            print(json!({
                "dice_count": dice.len(), "dice": dice, "weight": weight, "solvable_targets": total - unsolvable,
                "unsolvable_targets": unsolvable, "difficulty_pct": percent,
            }))?;
        } else {
            print(format!("{percent:?}"))?;
            tell(format!(
                "{} cannot make {} of {}.",
                Bracketed(&dice),
                grouped(unsolvable),
                counted(total, "target")
            ));
        }
        Ok(Exit::Done)
    }
}
