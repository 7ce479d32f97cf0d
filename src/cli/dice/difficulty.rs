//! `dice difficulty`.

use clap::Args;
use serde_json::json;

use super::input::{RuleFlags, format_dice, read_dice};
use crate::cli::Exit;
use crate::console::{eprint, print};
use crate::dice::{Bracketed, SetSpace, Solver};
use crate::error::Result;
use crate::text::format::{pluralize, with_thousands_separators};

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
    pub(super) fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&self.targets)?;
        let game = &settings.game;
        let dice = read_dice(&self.dice, &settings)?;
        let unsolvable =
            Solver::for_dice(game.rules, game.targets.clone(), &dice)?.unsolvable(&dice)?;
        let total = game.targets.total();
        let percent = game.targets.percent(unsolvable);
        if self.json {
            let space = SetSpace::new(&game.supply, game.rules.order, dice.len());
            let set = dice.iter().map(|&die| game.supply.face_of(die)).collect::<Option<Vec<_>>>();
            let has_weight =
                game.supply.first_unavailable(&dice).is_none() && space.weight_bound().is_some();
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
                format_dice(&dice)
            ));
        }
        Ok(Exit::Success)
    }
}
