//! `dice solve`.

use clap::Args;

use super::input::{Problem, RuleFlags};
use crate::cli::Exit;
use crate::console::{eprint, print};
use crate::dice::{Answer, Bracketed, Equation, Rules, Solver, Targets};
use crate::error::{Error, Result};
use crate::text::format::pluralize;

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    problem: Problem,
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
    pub(super) fn run(self) -> Result<Exit> {
        let settings = self.rules.read(&None)?;
        let rules = settings.game.rules;
        let dice = self.problem.read_dice(&self.rules, &settings)?;
        let answer_for = |target| {
            Ok::<_, Error>(
                Solver::for_dice(rules, Targets::single(target), &dice)?.answers(&dice)?.remove(0),
            )
        };
        match answer_for(self.problem.target)? {
            Answer::Solved(_) if self.all => self.print_all(&dice, &rules)?,
            Answer::Solved(equation) => self.print_solution(&dice, &rules, &equation, "\n")?,
            Answer::Missed { nearest } => {
                if self.json {
                    print(self.problem.to_json(&dice, &rules, &Answer::Missed { nearest }))?;
                } else {
                    self.problem.print_miss(&dice, nearest, answer_for)?;
                }
                return Ok(Exit::NoSolution);
            }
        }
        Ok(Exit::Success)
    }

    fn print_all(&self, dice: &[i64], rules: &Rules) -> Result<()> {
        let listing = Solver::for_dice(*rules, Targets::single(self.problem.target), dice)?
            .solutions(dice, self.problem.target, self.limit as usize)?;
        listing
            .equations
            .iter()
            .try_for_each(|equation| self.print_solution(dice, rules, equation, "   "))?;
        let more = match (listing.is_truncated, listing.equations.len() == self.limit as usize) {
            (false, _) => "",
            (true, true) => ", and there are more: raise --limit to see them",
            (true, false) => ", and there may be more beyond the work budget",
        };
        let equivalence = if rules.has_codes() {
            "Each list of operators counts as a different one."
        } else {
            "Two count as the same if they are equal as algebra."
        };
        eprint(format!("{}{more}. {equivalence}", pluralize(listing.equations.len(), "solution")));
        Ok(())
    }

    fn print_solution(
        &self,
        dice: &[i64],
        rules: &Rules,
        equation: &Equation,
        separator: &str,
    ) -> Result<()> {
        let solution = format!("{equation} = {}", self.problem.target);
        let codes = rules.has_codes().then(|| equation.codes());
        match codes {
            _ if self.json => {
                print(self.problem.to_json(dice, rules, &Answer::Solved(equation.clone())))
            }
            Some(codes) => print(format!("{solution}{separator}codes: {}", Bracketed(&codes))),
            None => print(solution),
        }
    }
}
