//! `dice check`.

use clap::Args;
use serde_json::json;

use super::input::{Problem, RuleFlags};
use crate::cli::Exit;
use crate::console::print;
use crate::dice;
use crate::error::{Error, Result};
use crate::verdict::{Assessment, Verdict};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    problem: Problem,
    /// In quotes: an equation, its steps, a list of codes, or "no solution"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: String,
    /// Accept only the first solution in dictionary order of its codes, as the Java exercise does
    #[arg(long)]
    first: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Check {
    pub(super) fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&None)?;
        let dice = self.problem.read_dice(&self.rules, &settings)?;
        let target = self.problem.target;
        let rules = &settings.game.rules;
        let Assessment { verdict, note, .. } = if self.first {
            dice::check_first(rules, &dice, target, &self.answer)
                .map_err(|error| Error::at("--first", error))?
        } else {
            dice::check(rules, &dice, target, &self.answer)?
        };
        let note = Some(note).filter(|note| !note.is_empty());
        match note {
            _ if self.json => print(json!({
                "dice_count": dice.len(),
                "dice": dice,
                "target": target,
                "verdict": verdict,
                "note": note,
            }))?,
            Some(note) => print(format!("{verdict}: {note}"))?,
            None => print(verdict)?,
        }
        Ok(if verdict == Verdict::Valid { Exit::Success } else { Exit::NoSolution })
    }
}
