//! The `dice` commands.

mod check;
mod eval;
mod input;
mod rate;
mod solve;
mod tier_cache;

use std::hash::{BuildHasher, RandomState};

use clap::{Args, Subcommand};
use serde_json::json;

use self::input::{RuleFlags, SupplyFlags, read_dice, spaced};
use super::Exit;
use crate::console::{eprint, print};
use crate::dice::{
    Bracketed, Solver, Space, {self},
};
use crate::error::Result;
use crate::text::format::{pluralize, with_thousands_separators};
use crate::text::parse::parse_integer;

#[derive(Subcommand)]
pub enum Command {
    /// Roll dice, exactly as Java's `Random` would
    Roll(Roll),
    /// Work out an equation, such as "1 + 2 * 3"
    Eval(eval::Eval),
    /// Find an equation that makes a target, or else the nearest miss
    Solve(solve::Solve),
    /// Say how hard it is to make a target, and show the plainest solution step by step
    Rate(rate::Rate),
    /// Mark an answer: does it make the target from these dice?
    Check(check::Check),
    /// Print the percentage of targets that the dice cannot make
    Difficulty(Difficulty),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::Roll(roll) => roll.run(),
            Self::Eval(eval) => eval.run(),
            Self::Solve(solve) => solve.run(),
            Self::Rate(rate) => rate.run(),
            Self::Check(check) => check.run(),
            Self::Difficulty(difficulty) => difficulty.run(),
        }
    }
}

#[derive(Args)]
pub struct Roll {
    /// How many dice
    #[arg(value_parser = parse_integer)]
    count: i64,
    /// Any 64-bit number; the same seed gives the same dice [default: a new one, which is printed]
    #[arg(long, value_name = "S", value_parser = parse_integer)]
    seed: Option<i64>,
    /// Sides on each die [default: 6]
    #[arg(long, value_name = "N", value_parser = parse_integer, conflicts_with_all = ["rules", "faces", "pool"])]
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
            print(spaced(&dice))?;
            if self.seed.is_none() {
                eprint(format!("seed {seed}"));
            }
        }
        Ok(Exit::Done)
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
            let has_weight = game.supply.lacks(&dice).is_none() && space.weight_bound().is_some();
            let weight = if has_weight { set.map(|set| space.weight(&set)) } else { None };
            print(json!({
                "dice_count": dice.len(),
                "dice": dice,
                "weight": weight,
                "solvable_targets": total - unsolvable,
                "unsolvable_targets": unsolvable,
                "difficulty_pct": percent,
            }))?;
        } else {
            print(format!("{percent:?}"))?;
            eprint(format!(
                "{} cannot make {} of {}.",
                Bracketed(&dice),
                with_thousands_separators(unsolvable),
                pluralize(total, "target")
            ));
        }
        if let [target] = game.targets.values() {
            eprint(format!(
                "With one target, difficulty is 0 or 100. For how hard the problem is, use \
                 `puzzlelab dice rate {target} {}` with the same rules.",
                spaced(&dice)
            ));
        }
        Ok(Exit::Done)
    }
}
