//! An expression back to tokens, with the brackets that it needs.

use super::{AlgebraicForm, Equation, Expression, Token};
use crate::dice::operator::Precedence;
use crate::dice::{Grouping, Rules};

impl Equation {
    /// Writes `expression` so that it reads back with the very same steps.
    pub(in crate::dice) fn from_expression(expression: &Expression, rules: &Rules) -> Self {
        let mut equation = Self(Vec::new());
        expression.write(rules.grouping, &mut equation.0);
        equation
    }

    /// Writes `expression` with only the brackets that it needs: taking any pair away would
    /// change its value or make a step illegal.
    pub(in crate::dice) fn simplified(expression: &Expression, rules: &Rules) -> Self {
        Self::simplified_keeping(expression, rules, |expression| expression.evaluate(rules).ok())
    }

    /// The same equation with only the brackets that it needs, if it obeys the rules.
    pub fn without_redundant_brackets(&self, rules: &Rules) -> Option<Self> {
        Some(Self::simplified(&self.expression(rules).ok()?, rules))
    }

    /// Like [`Self::simplified`], but also keeps the brackets without which it is another solution.
    pub(in crate::dice) fn simplified_keeping_form(expression: &Expression, rules: &Rules) -> Self {
        Self::simplified_keeping(expression, rules, |expression| {
            expression
                .evaluate(rules)
                .ok()
                .map(|value| (value, AlgebraicForm::of(expression, rules)))
        })
    }

    fn simplified_keeping<T: PartialEq>(
        expression: &Expression,
        rules: &Rules,
        meaning: impl Fn(&Expression) -> T,
    ) -> Self {
        let mut equation = Self::from_expression(expression, rules);
        if equation.0.contains(&Token::Open) {
            let expected = meaning(expression);
            let is_same = |simpler: &Self| meaning(&simpler.to_tree(rules.grouping)) == expected;
            while let Some(simpler) = equation.without_one_bracket_pair(is_same) {
                equation = simpler;
            }
        }
        equation
    }

    fn without_one_bracket_pair(&self, is_same: impl Fn(&Self) -> bool) -> Option<Self> {
        let mut open_indices = Vec::new();
        for (index, token) in self.0.iter().enumerate() {
            match token {
                Token::Open => open_indices.push(index),
                Token::Close => {
                    let mut simpler = self.clone();
                    simpler.0.remove(index);
                    simpler.0.remove(open_indices.pop()?);
                    if is_same(&simpler) {
                        return Some(simpler);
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
        let outer = operator.precedence();
        let write_side = |side: &Self, associates: bool, tokens: &mut Vec<Token>| {
            let bracketed = match side {
                Self::Step(inner) if grouping == Grouping::Brackets => {
                    inner.1.precedence() < outer || (inner.1.precedence() == outer && !associates)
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
        write_side(left, outer != Precedence::Power, tokens);
        tokens.push(Token::Operator(*operator));
        write_side(right, outer == Precedence::Power, tokens);
    }
}
