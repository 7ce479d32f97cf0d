//! The brute-force reference for ratings, keys and counts: enumerate every equation, and score
//! each.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::dice::equation::Expression;

/// Every equation that the rules allow, legal or not, by its number of dice.
pub fn equations(rules: &Rules, dice: &[i64]) -> BTreeMap<usize, Vec<Expression>> {
    let mut equations: BTreeMap<usize, Vec<Expression>> = BTreeMap::new();
    for row in reference::rows(rules, dice).into_iter().collect::<BTreeSet<_>>() {
        equations.entry(row.len()).or_default().extend(of_row(rules, &row));
    }
    equations
}

fn of_row(rules: &Rules, row: &[i64]) -> Vec<Expression> {
    if rules.grouping != Grouping::Brackets || row.len() == 1 {
        let read = |list: Vec<Operator>| {
            let codes: Vec<i64> = list.iter().map(|operator| operator.code()).collect();
            Equation::from_codes(row, &codes).unwrap().expression(rules).unwrap()
        };
        return reference::operator_lists(rules, row.len() - 1).into_iter().map(read).collect();
    }
    let sorted = |dice: &[i64]| {
        let mut dice = dice.to_vec();
        dice.sort();
        dice
    };
    let mut all = vec![];
    for cut in 1..row.len() {
        let (left_dice, right_dice) = row.split_at(cut);
        let is_mirror = rules.order == Order::Any && sorted(left_dice) > sorted(right_dice);
        let operators = rules.operators.filter(|operator| {
            !is_mirror || !matches!(operator, Operator::Add | Operator::Multiply)
        });
        let rights = of_row(rules, right_dice);
        for left in of_row(rules, left_dice) {
            for right in &rights {
                let step = |operator| Expression::step(left.clone(), operator, right.clone());
                all.extend(operators.iter().map(step));
            }
        }
    }
    all
}

/// The value of a legal equation, and how simple the equation is.
#[derive(Debug)]
pub struct Evaluation {
    pub value: Rational,
    /// Dice, fractional steps and negative steps.
    pub complexity: [usize; 3],
    pub score: f64,
}

pub fn evaluation(rules: &Rules, expression: &Expression) -> Option<Evaluation> {
    let size = |value: Rational| (value.numerator() as f64 / value.denominator() as f64).abs();
    let mut complexity = [1, 0, 0];
    let mut score = 1.0;
    let value = expression.evaluate_with(rules, &mut |step| {
        let (a, b, v) = (step.operation.left, step.operation.right, step.value);
        let operator = step.operation.operator;
        let is_obvious = a == b || [0.0, 1.0].contains(&size(a).min(size(b)));
        let is_unusual = operator > Operator::Divide || a.exact(operator, b) != Ok(v);
        let is_fraction = v.as_integer().is_none();
        let is_negative = v.numerator() < 0;
        score /= size(v).max(1.0).sqrt();
        for (applies, by) in
            [(!is_obvious, 2), (is_negative, 2), (is_fraction, 16), (is_unusual, 4)]
        {
            score /= if applies { f64::from(by) } else { 1.0 };
        }
        complexity[0] += 1;
        complexity[1] += usize::from(is_fraction);
        complexity[2] += usize::from(is_negative);
    });
    Some(Evaluation { value: value.ok()?, complexity, score })
}

/// A product of unknowns, by their numbers, ascending.
type Term = Vec<usize>;
type Polynomial = BTreeMap<Term, i64>;

fn sum(terms: impl Iterator<Item = (Term, i64)>) -> Polynomial {
    let mut sum = Polynomial::new();
    terms.for_each(|(term, factor)| *sum.entry(term).or_insert(0) += factor);
    sum.retain(|_, factor| *factor != 0);
    sum
}

fn product(a: &Polynomial, b: &Polynomial) -> Polynomial {
    sum(a.iter().flat_map(|(s, x)| {
        b.iter().map(move |(t, y)| {
            let mut term = [&s[..], t].concat();
            term.sort();
            (term, x * y)
        })
    }))
}

/// An equation multiplied out, as a numerator and a denominator.
#[derive(Clone)]
pub struct Ratio(Polynomial, Polynomial);

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        product(&self.0, &other.1) == product(&other.0, &self.1)
    }
}

#[derive(PartialEq)]
enum Unknown {
    Die(i64),
    Call(Ratio, Operator, Ratio),
}

/// Exact algebra, with the unknowns that it has met.
#[derive(Default)]
pub struct Algebra(Vec<Unknown>);

impl Algebra {
    pub fn multiply_out(&mut self, rules: &Rules, expression: &Expression) -> Ratio {
        let one = Polynomial::from([(vec![], 1)]);
        let unknown = match expression {
            Expression::Die(1) => return Ratio(one.clone(), one),
            Expression::Die(die) => Unknown::Die(*die),
            Expression::Negated(_) => unreachable!("solutions have no signs"),
            Expression::Step(step) => {
                let left = self.multiply_out(rules, &step.0);
                let right = self.multiply_out(rules, &step.2);
                let (Ratio(a, b), Ratio(c, d)) = (&left, &right);
                let added = |sign: i64| {
                    let signed = product(c, b).into_iter().map(|(term, x)| (term, sign * x));
                    Ratio(sum(product(a, d).into_iter().chain(signed)), product(b, d))
                };
                match step.1 {
                    Operator::Add => return added(1),
                    Operator::Subtract => return added(-1),
                    Operator::Multiply => return Ratio(product(a, c), product(b, d)),
                    Operator::Divide if rules.division != Division::Truncate => {
                        return Ratio(product(a, d), product(b, c));
                    }
                    operator => Unknown::Call(left, operator, right),
                }
            }
        };
        let number = self.0.iter().position(|known| *known == unknown).unwrap_or_else(|| {
            self.0.push(unknown);
            self.0.len() - 1
        });
        Ratio(Polynomial::from([(vec![number], 1)]), one)
    }
}

/// How many of `solutions` differ.
pub fn count_distinct(rules: &Rules, solutions: &[Expression]) -> usize {
    if rules.has_codes() {
        return solutions.len();
    }
    let mut algebra = Algebra::default();
    let mut ratios = vec![];
    for solution in solutions {
        let ratio = algebra.multiply_out(rules, solution);
        if !ratios.contains(&ratio) {
            ratios.push(ratio);
        }
    }
    ratios.len()
}

/// The solutions of one target, and their mean score.
#[derive(Default)]
pub struct Solved {
    pub solutions: Vec<Expression>,
    pub mean_score: f64,
}

/// Every integer that `dice` make.
pub fn solve_all(rules: &Rules, dice: &[i64]) -> BTreeMap<i64, Solved> {
    let mut made: BTreeMap<i64, Solved> = BTreeMap::new();
    let by_size = equations(rules, dice);
    for equations in by_size.values() {
        for equation in equations {
            let Some(evaluation) = evaluation(rules, equation) else { continue };
            let Some(value) = evaluation.value.as_integer() else { continue };
            let solved = made.entry(value).or_default();
            solved.mean_score += evaluation.score / (equations.len() * by_size.len()) as f64;
            solved.solutions.push(equation.clone());
        }
    }
    made
}
