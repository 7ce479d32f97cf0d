//! The flags and typed dice that the `dice` commands share.

use std::path::Path;

use clap::Args;
use serde_json::json;

use crate::config::{GameSettings, Section};
use crate::console::{eprint, print, warn};
use crate::dice::{Answer, Bracketed, Equation, Rules};
use crate::error::{Error, Result};
use crate::text::parse::parse_integer;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct SupplyFlags {
    /// A preset, which the other flags override: classroom, boxed, 24 or countdown
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
    /// The faces of each die, such as 1..12 or 1,1,2,3
    #[arg(long, value_name = "NUMBERS")]
    faces: Option<String>,
    /// The numbers to draw from without replacement
    #[arg(long, value_name = "NUMBERS")]
    pool: Option<String>,
}

impl SupplyFlags {
    pub fn read(&self) -> Result<GameSettings> {
        GameSettings::read(&Section::from_flags(self.flags()))
    }

    fn flags(&self) -> [(&str, &Option<String>); 3] {
        [("rules", &self.rules), ("faces", &self.faces), ("pool", &self.pool)]
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    #[command(flatten)]
    supply: SupplyFlags,
    /// Any of "+ - * / % ^ root", in quotes
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    operators: Option<String>,
    /// Whether dice may be reordered: fixed or any
    #[arg(long)]
    order: Option<String>,
    /// Which steps come first: left-to-right, precedence or brackets
    #[arg(long)]
    grouping: Option<String>,
    /// What a remainder does: truncate, exact or fraction
    #[arg(long)]
    division: Option<String>,
    /// Which dice must be used: all or some
    #[arg(long = "use", value_name = "WHICH")]
    usage: Option<String>,
    /// Require every step to be above zero
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    positive_steps: Option<String>,
}

impl RuleFlags {
    /// For an outcome that may come from forgetting `--rules`.
    pub fn print_default_rules_hint(&self) {
        if self.supply.rules.is_none() && self.order.is_none() && self.grouping.is_none() {
            eprint(
                "That is with the dice in this order, worked left to right. For another game add \
                 --rules 24, boxed or countdown.",
            );
        }
    }

    pub fn read(&self, targets: &Option<String>) -> Result<GameSettings> {
        let flags = [
            ("operators", &self.operators),
            ("order", &self.order),
            ("grouping", &self.grouping),
            ("division", &self.division),
            ("use", &self.usage),
            ("positive_steps", &self.positive_steps),
            ("targets", targets),
        ];
        GameSettings::read(&Section::from_flags(self.supply.flags().into_iter().chain(flags)))
    }
}

/// A target and its dice.
#[derive(Args)]
pub struct Problem {
    /// The number to make
    #[arg(value_parser = parse_target)]
    pub target: i64,
    /// The dice, such as 1 2 3 or A J Q K
    #[arg(required = true)]
    dice: Vec<String>,
}

fn parse_target(text: &str) -> Result<i64, String> {
    parse_integer(text).map_err(|cause| {
        format!("{cause}; give the target first and then the dice, as in 24 3 3 8 8")
    })
}

impl Problem {
    /// Reads the dice, and warns if the target looks like the first of them.
    pub fn read_dice(&self, flags: &RuleFlags, settings: &GameSettings) -> Result<Vec<i64>> {
        let dice = read_dice(&self.dice, settings)?;
        let GameSettings { preset, game, .. } = settings;
        if flags.supply.rules.is_some()
            && dice.len() + 1 == preset.count()
            && game.supply.face_of(self.target).is_some()
        {
            let usual = match game.targets.values() {
                [only] => only.to_string(),
                _ => "TARGET".into(),
            };
            warn(format!(
                "--rules {preset} is played with {} numbers, but {target} was taken as the target, \
                 which leaves only {}; if {target} is one of the numbers, put the target first: \
                 {usual} {target} {}",
                preset.count(),
                dice.len(),
                self.dice.join(" "),
                target = self.target,
            ));
        }
        // `3 3 8 8 24` has as many numbers as `24 3 3 8 8`.
        if let Some(Ok(last)) = self.dice.last().map(|word| parse_integer(word))
            && game.supply.face_of(self.target).is_some()
            && game.supply.face_of(last).is_none()
            && game.targets.values().contains(&last)
        {
            warn(format!(
                "{} was taken as the target, and {last} as one of the dice; if {last} is the \
                 target, put it first",
                self.target
            ));
        }
        Ok(dice)
    }

    /// Prints that there is no solution. `answer_for` finds the equation of the `nearest` value.
    pub fn print_miss(
        &self,
        dice: &[i64],
        nearest: Option<i64>,
        answer_for: impl Fn(i64) -> Result<Answer>,
    ) -> Result<()> {
        print(format!("No solution: {} cannot make {}.", Bracketed(dice), self.target))?;
        match nearest.zip(nearest.map(answer_for).transpose()?) {
            Some((nearest, Answer::Solved(equation))) => {
                print(format!("Nearest miss: {equation} = {nearest}"))
            }
            _ => Ok(()),
        }
    }

    /// The problem and its answer as JSON, with the names of the tables' columns.
    pub fn to_json(&self, dice: &[i64], rules: &Rules, answer: &Answer) -> serde_json::Value {
        let (equation, nearest) = answer.solution_and_nearest();
        json!({
            "dice_count": dice.len(),
            "dice": dice,
            "target": self.target,
            "solvable": equation.is_some(),
            "solution": equation.map(|equation| format!("{equation} = {}", self.target)),
            "codes": if rules.has_codes() { equation.map(Equation::codes) } else { None },
            "nearest": nearest,
        })
    }
}

/// Dice as they are typed: `1 2 3`.
pub fn format_dice(dice: &[i64]) -> String {
    Bracketed(dice).to_string().trim_matches(['[', ']']).into()
}

/// Joins arguments that the shell split, and explains a `*` that it replaced with file names.
pub fn join_arguments(words: &[String]) -> Result<String> {
    let is_file = |word: &&String| {
        word.chars().any(char::is_alphabetic)
            && Equation::parse(&format!("1 {word} 1")).is_err()
            && Path::new(word).exists()
    };
    match words.iter().find(is_file) {
        Some(file) => Err(Error::new(format!(
            "{file:?} is a file's name, so the shell has probably replaced a * with the files in \
             this folder; put quotes round it, as in \"2 * 3\", or type x"
        ))),
        None => Ok(words.join(" ")),
    }
}

pub fn read_dice(words: &[String], settings: &GameSettings) -> Result<Vec<i64>> {
    settings.read_set(&join_arguments(words)?).map_err(Error::new)
}
