//! A submitted answer: `4 * 6`, `24 = 4 * 6`, or steps such as `9-5=4, 4*6=24`.

use super::{Equation, RuleViolation, Token};
use crate::dice::notation::parse_codes;
use crate::dice::{Error, Operator, Rational, Rules};
use crate::text::parse::{excerpt, normalize_lookalikes, parse_integer};

/// A number in a step may be a die or an earlier result. This many such choices are tried both ways.
const MAX_CHOICES: u32 = 8;
/// The limit for an answer of several steps. It bounds the depth of the resulting expression.
const MAX_TOKENS: usize = 1_000;

/// One or more statements, of which each may use the results of those before.
pub struct WorkedAnswer(Vec<Statement>);

/// An equation, and what it is said to equal.
struct Statement {
    equation: Equation,
    claims: Vec<Equation>,
}

/// The last statement, with the earlier results that it uses substituted, and its value.
pub struct Interpretation {
    pub equation: Equation,
    pub value: Rational,
    /// The first statement that is not true.
    pub false_claim: Option<FalseClaim>,
}

pub struct FalseClaim {
    pub equation: Equation,
    pub value: Rational,
    pub claim: Rational,
}

impl WorkedAnswer {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = normalize_lookalikes(text).to_lowercase();
        // `dice solve` prints the codes after the equation.
        let (text, codes) = text.split_once("codes:").unwrap_or((&text, ""));
        let steps = split_steps(text.trim_end().trim_end_matches('.'));
        let mut statements = Vec::new();
        for step in &steps {
            let statement = Statement::parse(step)?;
            if steps.len() > 1 && statement.equation.codes().is_empty() {
                return Err(Error::BadInput(format!(
                    "{:?} is not a step; write steps like \"9 - 5 = 4, 4 * 6 = 24\"",
                    excerpt(step.trim())
                )));
            }
            statements.push(statement);
        }
        if statements.iter().map(|statement| statement.equation.0.len()).sum::<usize>() > MAX_TOKENS
            && statements.len() > 1
        {
            return Err(Error::BadInput("these steps are too long; give fewer".into()));
        }
        let operators = statements.iter().flat_map(|statement| statement.equation.codes());
        if !codes.is_empty() && !operators.eq(parse_codes(codes)?) {
            return Err(Error::BadInput(
                "the codes are not those of the equation; give just one of the two".into(),
            ));
        }
        Ok(Self(statements))
    }

    /// The dice joined by these `codes`, perhaps with `= VALUE` after them.
    pub fn from_codes(dice: &[i64], codes: &[i64], claim: &str) -> Result<Self, Error> {
        let equation = Equation::from_codes(dice, codes)?;
        let claims = sides(claim).map(parse_side).collect::<Result<_, _>>()?;
        Ok(Self(vec![Statement { equation, claims }]))
    }

    /// The default interpretation, which reads a number as an earlier result wherever it can.
    pub fn interpret(&self, rules: &Rules) -> Result<Interpretation, RuleViolation> {
        self.interpret_with(rules, &mut Choices::default())
    }

    /// The default interpretation, and then the others.
    pub fn interpretations(
        &self,
        rules: &Rules,
    ) -> impl Iterator<Item = Result<Interpretation, RuleViolation>> {
        let mut max_seen = 0;
        (0..).map_while(move |declined| {
            (declined < 1 << max_seen.min(MAX_CHOICES)).then(|| {
                let mut choices = Choices { declined, seen: 0 };
                let reading = self.interpret_with(rules, &mut choices);
                max_seen = max_seen.max(choices.seen);
                reading
            })
        })
    }

    fn interpret_with(
        &self,
        rules: &Rules,
        choices: &mut Choices,
    ) -> Result<Interpretation, RuleViolation> {
        let mut results = Vec::new();
        let mut slip = None;
        for statement in &self.0 {
            let equation = substitute_results(&statement.equation, &mut results, choices);
            let value = equation.expression(rules)?.evaluate(rules)?;
            for claim in &statement.claims {
                let claim = match leading_value(&claim.0) {
                    Some((value, [])) => value,
                    _ => claim.to_tree(rules.grouping).evaluate(rules)?,
                };
                if claim != value && slip.is_none() {
                    slip = Some(FalseClaim { equation: statement.equation.clone(), value, claim });
                }
            }
            results.push((value, equation));
        }
        let (value, equation) = results.pop().expect("a working has a statement");
        Ok(Interpretation { equation, value, false_claim: slip })
    }
}

impl Statement {
    fn parse(text: &str) -> Result<Self, Error> {
        let mut claims: Vec<Equation> = sides(text).map(parse_side).collect::<Result<_, _>>()?;
        // The equation is the first of the sides that look least like a plain value.
        let likeness = |side: &Equation| match leading_value(&side.0) {
            Some((_, [])) if side.0.len() == 1 => 2,
            Some((_, [])) => 1,
            _ => 0,
        };
        let equation = match (0..claims.len()).min_by_key(|&index| likeness(&claims[index])) {
            Some(index) => claims.remove(index),
            None => Equation::parse("")?,
        };
        Ok(Self { equation, claims })
    }
}

fn sides(text: &str) -> impl Iterator<Item = &str> {
    text.split('=').filter(|side| !side.trim().is_empty())
}

fn parse_side(text: &str) -> Result<Equation, Error> {
    let inside = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match parse_integer(inside.unwrap_or(text)) {
        Ok(number) => Ok(Equation(vec![Token::Die(number)])),
        Err(_) => Equation::parse(text),
    }
}

/// Splits at commas, semicolons and line ends, and at the space in `9-5=4 8-2=6`. The result is
/// never empty.
fn split_steps(text: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for mut line in text.split([',', ';', '\n', '\r']).filter(|line| !line.trim().is_empty()) {
        while let Some((_, after)) = line.split_once('=') {
            let result = after.trim_start();
            let rest = result.trim_start_matches(|c: char| c.is_ascii_digit() || "-/".contains(c));
            let ends_in_digit =
                result[..result.len() - rest.len()].ends_with(|c: char| c.is_ascii_digit());
            if !ends_in_digit || !rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
                break;
            }
            steps.push(&line[..line.len() - rest.len()]);
            line = rest;
        }
        steps.push(line);
    }
    // One equation may run over several lines, but a line that reaches a result is a step.
    let is_one_equation =
        steps.len() > 1 && sides(steps[0]).count() < 2 && Statement::parse(text).is_ok();
    if steps.is_empty() || is_one_equation { vec![text] } else { steps }
}

/// The fraction, or else the integer, that starts `tokens`, and the remaining tokens.
fn leading_value(tokens: &[Token]) -> Option<(Rational, &[Token])> {
    match *tokens {
        [Token::Die(numerator), Token::Operator(Operator::Divide), Token::Die(denominator), ..]
            if let Ok(fraction) =
                Rational::from(numerator).exact(Operator::Divide, denominator.into())
                && fraction.as_integer().is_none() =>
        {
            Some((fraction, &tokens[3..]))
        }
        [Token::Die(die), ..] => Some((die.into(), &tokens[1..])),
        _ => None,
    }
}

/// Which opportunities to use an earlier result are declined, one bit each.
#[derive(Default)]
struct Choices {
    declined: u32,
    seen: u32,
}

impl Choices {
    fn takes_next(&mut self) -> bool {
        self.seen += 1;
        self.seen > MAX_CHOICES || self.declined >> (self.seen - 1) & 1 == 0
    }
}

/// `equation` with earlier `results` in place of their values. Each is used once at most.
fn substitute_results(
    equation: &Equation,
    results: &mut Vec<(Rational, Equation)>,
    choices: &mut Choices,
) -> Equation {
    let mut tokens = Vec::new();
    let mut rest = &equation.0[..];
    while let [first, after_first @ ..] = rest {
        let fraction = leading_value(rest).filter(|(value, _)| value.as_integer().is_none());
        let integer = leading_value(&rest[..1]).map(|(value, _)| (value, after_first));
        let found = fraction.into_iter().chain(integer).find_map(|(value, after)| {
            let index = results.iter().position(|result| result.0 == value && choices.takes_next());
            Some((index?, after))
        });
        match found {
            Some((index, after)) => {
                let is_bracketed =
                    tokens.last() == Some(&Token::Open) && after.first() == Some(&Token::Close);
                if !is_bracketed {
                    tokens.push(Token::Open);
                }
                tokens.extend(results.remove(index).1.0);
                if !is_bracketed {
                    tokens.push(Token::Close);
                }
                rest = after;
            }
            None => {
                tokens.push(*first);
                rest = after_first;
            }
        }
    }
    Equation(tokens)
}
