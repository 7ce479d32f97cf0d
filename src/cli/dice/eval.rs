//! `dice eval`.

use clap::Args;
use serde_json::json;

use super::input::{RuleFlags, join_arguments};
use crate::cli::Exit;
use crate::console::{eprint, print};
use crate::dice::{self, FalseClaim, Interpretation, WorkedAnswer, parse_codes, parse_dice};
use crate::error::{Error, Result};

#[derive(Args)]
pub struct Eval {
    /// An equation or its steps in quotes, perhaps with "= VALUE" to check; or, with --codes, just
    /// the dice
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
    pub(super) fn run(self) -> Result<Exit> {
        let text = join_arguments(&self.equation)?;
        let settings = self.rules.read(&None)?;
        let working = match &self.codes {
            Some(codes) => {
                let (dice, claim) = text.split_once('=').unwrap_or((&text, ""));
                let codes = parse_codes(codes).map_err(|error| Error::at("--codes", error))?;
                WorkedAnswer::from_codes(&parse_dice(dice)?, &codes, claim)?
            }
            None => WorkedAnswer::parse(&text)?,
        };
        let rules = settings.game.rules;
        let Interpretation { equation, value, false_claim: slip } =
            working.interpret(&rules).map_err(dice::Error::from)?;
        settings.check_supply(&equation.dice()).map_err(Error::new)?;
        if self.json {
            let number = value
                .as_integer()
                .map_or_else(|| json!(value.to_string()), |integer| json!(integer));
            let codes = rules.has_codes().then(|| equation.codes());
            print(json!({
                "dice": equation.dice(),
                "codes": codes,
                "solution": format!("{equation} = {value}"),
                "value": number,
            }))?;
        } else {
            print(value)?;
        }
        match slip {
            Some(FalseClaim { equation, value, claim }) => {
                eprint(format!("{equation} is {value} under these rules, not {claim}"));
                Ok(Exit::NoSolution)
            }
            None => Ok(Exit::Success),
        }
    }
}
