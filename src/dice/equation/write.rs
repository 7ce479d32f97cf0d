//! An expression back to tokens, with the brackets that it needs.

use super::{Equation, Expression, Form, Token};
use crate::dice::operator::Binding;
use crate::dice::{Grouping, Rules};

impl Equation {
    /// Writes `expression` so that it reads back with the very same steps.
    pub(in crate::dice) fn write_exactly(expression: &Expression, rules: &Rules) -> Self {
        let mut equation = Self(Vec::new());
        expression.write(rules.grouping, &mut equation.0);
        equation
    }

    /// Writes `expression` with only the brackets that it needs: taking any pair away would
    /// change its value or make a step illegal.
    pub(in crate::dice) fn write(expression: &Expression, rules: &Rules) -> Self {
        Self::write_keeping(expression, rules, |read| read.evaluate(rules).ok())
    }

    /// The same equation with only the brackets that it needs, if it obeys the rules.
    pub fn plainest(&self, rules: &Rules) -> Option<Self> {
        Some(Self::write(&self.expression(rules).ok()?, rules))
    }

    /// Like [`Self::write`], but also keeps the brackets without which it is another solution.
    pub(in crate::dice) fn write_in_form(expression: &Expression, rules: &Rules) -> Self {
        Self::write_keeping(expression, rules, |read| {
            read.evaluate(rules).ok().map(|value| (value, Form::of(read, rules)))
        })
    }

    fn write_keeping<T: PartialEq>(
        expression: &Expression,
        rules: &Rules,
        meaning: impl Fn(&Expression) -> T,
    ) -> Self {
        let mut equation = Self::write_exactly(expression, rules);
        if equation.0.contains(&Token::Open) {
            let meant = meaning(expression);
            let is_same = |plainer: &Self| meaning(&plainer.structure(rules.grouping)) == meant;
            while let Some(plainer) = equation.with_one_bracket_pair_less(is_same) {
                equation = plainer;
            }
        }
        equation
    }

    fn with_one_bracket_pair_less(&self, is_same: impl Fn(&Self) -> bool) -> Option<Self> {
        let mut opened = Vec::new();
        for (place, token) in self.0.iter().enumerate() {
            match token {
                Token::Open => opened.push(place),
                Token::Close => {
                    let mut plainer = self.clone();
                    plainer.0.remove(place);
                    plainer.0.remove(opened.pop()?);
                    if is_same(&plainer) {
                        return Some(plainer);
                    }
                }
                _ => {}
            }
        }
        None
    }
}

impl Expression {
    /// Appends the tokens that read back as this very structure.
    fn write(&self, grouping: Grouping, tokens: &mut Vec<Token>) {
        let (left, operator, right) = match self {
            Self::Die(die) => return tokens.push(Token::Die(*die)),
            Self::Negated(inner) => {
                tokens.extend([Token::Open, Token::Negate, Token::Open]);
                inner.write(grouping, tokens);
                return tokens.extend([Token::Close, Token::Close]);
            }
            Self::Step(step) => &**step,
        };
        let outer = operator.binding();
        let write_side = |side: &Self, runs_on: bool, tokens: &mut Vec<Token>| {
            let bracketed = match side {
                Self::Step(inner) if grouping == Grouping::Brackets => {
                    inner.1.binding() < outer || (inner.1.binding() == outer && !runs_on)
                }
                _ => false,
            };
            if bracketed {
                tokens.push(Token::Open);
            }
            side.write(grouping, tokens);
            if bracketed {
                tokens.push(Token::Close);
            }
        };
        write_side(left, outer != Binding::Power, tokens);
        tokens.push(Token::Operator(*operator));
        write_side(right, outer == Binding::Power, tokens);
    }
}
