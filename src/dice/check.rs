//! Marking one answer to one problem.

use super::answer_text::{normalize_answer, without_thousands_separators};
use super::equation::{FalseClaim, Interpretation};
use super::notation::parse_codes;
use super::{
    Answer, Bracketed, Equation, Error, Order, Rules, Solver, Targets, Usage, WorkedAnswer,
    row_search,
};
use crate::text::format::{join_list, pluralize};
use crate::text::parse::{normalize_lookalikes, parse_integer};
use crate::verdict::{Assessment, Verdict};

/// Far more than the steps of 100 dice take.
const MAX_ANSWER_BYTES: usize = 10_000;
const NO_SOLUTION: [&str; 6] =
    ["no solution", "no solutions", "unsolvable", "impossible", "null", "none"];

/// Marks `answer`: an equation, steps, a list of codes where the rules have codes, or "no solution".
///
/// # Errors
/// Only if the answer is "no solution", and the dice are too many to tell.
pub fn check(rules: &Rules, dice: &[i64], target: i64, answer: &str) -> Result<Assessment, Error> {
    check_against(Problem { rules, dice, target, required: None }, answer)
}

/// As [`check`], but only the first solution in lexicographic order is valid.
///
/// # Errors
/// If the rules have no codes, or the dice are too many to find that solution.
pub fn check_first(
    rules: &Rules,
    dice: &[i64],
    target: i64,
    answer: &str,
) -> Result<Assessment, Error> {
    if !rules.has_codes() {
        return Err(Error::BadInput(
            "a solution is the first only where all dice are used in their order, from left to \
             right; use the classroom rules, or leave this out"
                .into(),
        ));
    }
    let answers = row_search::answers(rules, dice, &Targets::single(target))?;
    check_against(
        Problem { rules, dice, target, required: answers[0].solution_and_nearest().0 },
        answer,
    )
}

fn check_against(problem: Problem, answer: &str) -> Result<Assessment, Error> {
    let Problem { rules, dice, target, .. } = problem;
    let answer = answer.trim();
    if answer.len() > MAX_ANSWER_BYTES {
        return Ok(Assessment::new(Verdict::Unreadable, "too long to be an answer"));
    }
    let answer = normalize_lookalikes(answer).to_lowercase();
    // Moodle exports an unanswered question as a hyphen.
    if matches!(&*answer, "" | "-") {
        return Ok(Assessment::new(Verdict::Missing, ""));
    }
    let words: Vec<&str> = answer.trim_matches(['.', '!', '"']).split_whitespace().collect();
    if NO_SOLUTION.contains(&&*words.join(" ")) {
        let solver = Solver::for_dice(*rules, Targets::single(target), dice)?;
        return Ok(match solver.unsolvable(dice)? {
            0 => Assessment::new(Verdict::Wrong, "there is a solution"),
            _ => Assessment::new(Verdict::Valid, ""),
        });
    }
    let normalized = normalize_answer(&answer);
    let working = match problem.codes_in(&answer) {
        Some(codes) if codes == [target] && dice.len() > 2 => {
            return Ok(Assessment::new(Verdict::Wrong, "gives the target, but no working"));
        }
        Some(codes) if codes.len() + 1 != dice.len() => {
            let needed = dice.len().saturating_sub(1);
            let note = format!("has {}, not {needed}", pluralize(codes.len(), "code"));
            return Ok(Assessment::new(Verdict::Wrong, note));
        }
        Some(codes) => WorkedAnswer::from_codes(dice, &codes, ""),
        None => WorkedAnswer::parse(
            &problem.with_gaps_filled(&normalized).unwrap_or_else(|| normalized.clone()),
        ),
    };
    let plain = problem.mark_or_explain(working, &normalized);
    // In `25*4=100,100+3=103` the comma separates two steps, so it is read as a thousands separator
    // only if that fails.
    let without_separators = without_thousands_separators(&normalized);
    if plain.verdict == Verdict::Valid || without_separators == normalized {
        return Ok(plain);
    }
    let other =
        problem.mark_or_explain(WorkedAnswer::parse(&without_separators), &without_separators);
    let is_better = other.verdict == Verdict::Valid
        || (plain.verdict, other.verdict) == (Verdict::Unreadable, Verdict::Wrong);
    Ok(if is_better { other } else { plain })
}

struct Problem<'a> {
    rules: &'a Rules,
    dice: &'a [i64],
    target: i64,
    /// The first solution, if no other is accepted.
    required: Option<&'a Equation>,
}

impl Problem<'_> {
    /// Marks the result of parsing `text`. A parse error gives an "unreadable" mark.
    fn mark_or_explain(&self, working: Result<WorkedAnswer, Error>, text: &str) -> Assessment {
        match working.map(|working| self.mark(&working)) {
            Ok(Assessment { verdict: Verdict::Wrong, .. }) if self.is_running_total(text) => {
                let note =
                    "runs its steps together; it would be right with each step written apart";
                Assessment { has_other_notation: true, ..Assessment::new(Verdict::Wrong, note) }
            }
            Ok(mark) => mark,
            Err(error) => {
                let message = error.to_string();
                let cause = message.rsplit_once("; ").map_or(&*message, |(cause, _fix)| cause);
                Assessment::new(Verdict::Unreadable, cause)
            }
        }
    }

    /// The answer as codes, if the rules have them and it is a bare list of numbers.
    fn codes_in(&self, answer: &str) -> Option<Vec<i64>> {
        let list = answer.strip_prefix("codes:").unwrap_or(answer).trim();
        let list = list.trim_start_matches(['[', '{', '(']).trim_end_matches([']', '}', ')']);
        // `1 + 2` is an equation, so signs and numbers are never mixed.
        let is_numbers =
            list.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;".contains(c));
        let is_names = !list.contains(|c: char| c.is_ascii_digit())
            && (list != answer || list.contains(char::is_alphabetic));
        let is_list = is_numbers || is_names;
        if !is_list || !self.rules.has_codes() {
            return None;
        }
        let codes = parse_codes(list).ok()?;
        // One die is a whole equation.
        (self.dice.len() > 1 || codes.is_empty()).then_some(codes)
    }

    /// The whole equation, if the answer is just the signs for the gaps of a handout.
    fn with_gaps_filled(&self, answer: &str) -> Option<String> {
        let signs: Vec<_> = answer.chars().filter(|&c| !c.is_whitespace() && c != ',').collect();
        let (first, rest) = self.dice.split_first()?;
        let fits = self.rules.has_codes()
            && signs.len() == rest.len()
            && signs.iter().all(|&sign| "+-*x×/÷:%^".contains(sign));
        let steps = signs.iter().zip(rest).map(|(sign, die)| format!(" {sign} ({die})"));
        fits.then(|| format!("({first}){}", steps.collect::<String>()))
    }

    /// Whether the answer is right if `3 + 4 = 7 * 2 = 14` means `3 + 4 = 7, 7 * 2 = 14`.
    fn is_running_total(&self, answer: &str) -> bool {
        let sides: Vec<_> = answer.split('=').map(str::trim).collect();
        let step = |pair: &[&str]| {
            let result = pair[1].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            format!("{}={result}", pair[0])
        };
        let mut steps: Vec<_> = sides.windows(2).map(step).collect();
        steps.extend(
            sides.last().filter(|last| parse_integer(last).is_err()).map(|&last| last.into()),
        );
        steps.len() > 1
            && WorkedAnswer::parse(&steps.join(";"))
                .is_ok_and(|working| self.mark(&working).verdict == Verdict::Valid)
    }

    /// Valid if any interpretation is a solution. Otherwise the first interpretation gives the
    /// reason.
    fn mark(&self, working: &WorkedAnswer) -> Assessment {
        let mut first_reason = None;
        for reading in working.interpretations(self.rules) {
            match reading
                .map_err(|violation| violation.note())
                .and_then(|read| self.solution(&read))
            {
                Ok(solution)
                    if let Some(first) = self.required.filter(|&first| *first != solution) =>
                {
                    let note =
                        format!("not the first solution, which is {}", Bracketed(&first.codes()));
                    return Assessment::new(Verdict::Wrong, note);
                }
                Ok(solution) if self.has_earlier_solution(&solution) => {
                    return Assessment::new(Verdict::Valid, "not the first solution");
                }
                Ok(_) => return Assessment::new(Verdict::Valid, ""),
                Err(reason) => first_reason = first_reason.or(Some(reason)),
            }
        }
        Assessment::new(Verdict::Wrong, first_reason.unwrap_or_default())
    }

    /// The solution that an interpretation gives, or else why it is wrong.
    fn solution(&self, reading: &Interpretation) -> Result<Equation, String> {
        let misses = reading.value != self.target.into();
        // Claiming that a miss equals the target is not reported as a separate mistake.
        let is_cause = |slip: &&FalseClaim| !misses || slip.claim != self.target.into();
        if let Some(slip) = reading.false_claim.as_ref().filter(is_cause) {
            return Err(format!("{} is {}, not {}", slip.equation, slip.value, slip.claim));
        }
        let expression =
            reading.equation.expression(self.rules).map_err(|violation| violation.note())?;
        let equation = expression
            .without_signs(self.rules, self.dice)
            .ok_or("needs a minus sign that is not between two numbers")?;
        self.check_dice(&equation.dice())?;
        if misses { Err(format!("makes {}", reading.value)) } else { Ok(equation) }
    }

    fn check_dice(&self, used: &[i64]) -> Result<(), String> {
        let mut unused = self.dice.to_vec();
        for die in used {
            match unused.iter().position(|other| other == die) {
                Some(index) => drop(unused.remove(index)),
                None if self.dice.contains(die) => return Err(format!("uses {die} too often")),
                None => return Err(format!("uses {die}, which is not there")),
            }
        }
        if self.rules.usage == Usage::All && !unused.is_empty() {
            return Err(format!("leaves out {}", join_list(unused)));
        }
        let mut row = self.dice.iter();
        if self.rules.order == Order::Fixed && !used.iter().all(|die| row.any(|next| next == die)) {
            return Err("changes the order of the dice".into());
        }
        Ok(())
    }

    /// Whether a lexicographically smaller list of codes is known to solve the problem too.
    fn has_earlier_solution(&self, solution: &Equation) -> bool {
        self.rules.has_codes()
            && matches!(
                row_search::answers(self.rules, self.dice, &Targets::single(self.target)).as_deref(),
                Ok([Answer::Solved(first)]) if first != solution
            )
    }
}
