//! The rules, which decide the legal equations and steps. Every game is one setting of them.

use super::rational::IllegalStep;
use super::{Error, Operator, Operators, Rational, Targets};
use crate::text::named::named_enum;

/// The maximum size of a set with fixed order, left to right.
pub const MAX_ROW_DICE: usize = 100;
/// The maximum size of a set under any other rules.
pub const MAX_GROUP_DICE: usize = 8;
/// The maximum size of a set whose solutions are counted, where the rules have no codes.
const MAX_COUNTED_DICE: usize = 5;

named_enum! {
    pub enum Order {
        Fixed = "fixed",
        Any = "any",
    }
}

named_enum! {
    pub enum Grouping {
        LeftToRight = "left-to-right",
        Precedence = "precedence",
        Brackets = "brackets",
    }
}

named_enum! {
    pub enum Division {
        Truncate = "truncate",
        Exact = "exact",
        Fraction = "fraction",
    }
}

named_enum! {
    pub enum Usage {
        All = "all",
        Some = "some",
    }
}

/// Which equations are allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules {
    pub operators: Operators,
    pub order: Order,
    pub grouping: Grouping,
    pub division: Division,
    pub usage: Usage,
    pub positive_steps: bool,
}

impl Rules {
    pub const CLASSROOM: Self = Self {
        operators: Operators::ARITHMETIC.with(Operator::Remainder),
        order: Order::Fixed,
        grouping: Grouping::LeftToRight,
        division: Division::Truncate,
        usage: Usage::All,
        positive_steps: false,
    };

    pub fn is_row(&self) -> bool {
        self.order == Order::Fixed && self.grouping == Grouping::LeftToRight
    }

    /// Whether a list of operator codes says everything about a solution.
    pub fn has_codes(&self) -> bool {
        self.is_row() && self.usage == Usage::All
    }

    /// Whether the different solutions of `count` dice are counted.
    pub fn counts_solutions(&self, count: usize) -> bool {
        self.has_codes() || count <= MAX_COUNTED_DICE
    }

    /// Whether these are Countdown's rules, whatever `use` is.
    pub(super) fn is_like_countdown(&self) -> bool {
        self.operators == Operators::ARITHMETIC
            && (self.order, self.grouping, self.division)
                == (Order::Any, Grouping::Brackets, Division::Exact)
            && self.positive_steps
    }

    /// Rules with `positive_steps` under which `dice` make the same `targets`, if these lack it and
    /// other steps cannot help.
    ///
    /// If some dice make v ≠ 0, then a selection of them makes |v| by positive steps, by induction
    /// on the last step, a ∘ b. If a or b is 0, then |v| is the magnitude of the other. Otherwise
    /// |v| is |a| ∘ |b| for `*`, `/` and `%`, and for `+` and `-` it is |a| + |b| or the larger
    /// less the smaller. That needs any order, brackets, `use = "some"`, no negative die, and `+`
    /// wherever there is `-`. Powers break it, and so does -2^63, whose magnitude does not fit.
    pub(super) fn with_only_positive_steps(&self, dice: &[i64], targets: &Targets) -> Option<Self> {
        let has = |operator| self.operators.contains(operator);
        // No value's numerator and denominator add up to more than the product of all (die + 1).
        let grow =
            |bound: i64, &die: &i64| bound.checked_mul(die.checked_add(1).filter(|_| die >= 0)?);
        let holds = !self.positive_steps
            && (self.order, self.grouping, self.usage)
                == (Order::Any, Grouping::Brackets, Usage::Some)
            && (has(Operator::Add) || !has(Operator::Subtract))
            && !self.operators.has_powers()
            && targets.lowest() > 0
            && dice.iter().try_fold(1, grow).is_some();
        holds.then_some(Self { positive_steps: true, ..*self })
    }

    pub fn check_count(&self, count: usize) -> Result<(), Error> {
        match (self.is_row(), count) {
            (true, ..=MAX_ROW_DICE) | (false, ..=MAX_GROUP_DICE) => Ok(()),
            (true, _) => Err(Error::BadInput(format!(
                "{count} dice are too many: the limit is {MAX_ROW_DICE}; use fewer"
            ))),
            (false, _) => Err(Error::BadInput(format!(
                "{count} dice are too many: the limit under these rules is {MAX_GROUP_DICE}; use \
                 fewer, or order = \"fixed\" with grouping = \"left-to-right\", which allows \
                 {MAX_ROW_DICE}"
            ))),
        }
    }

    /// Evaluates one step.
    #[inline(always)]
    pub fn apply(
        &self,
        left: Rational,
        operator: Operator,
        right: Rational,
    ) -> Result<Rational, IllegalStep> {
        let value = match (left.as_integer(), right.as_integer()) {
            (Some(a), Some(b)) => self.apply_to_integers(a, operator, b)?,
            _ => left.exact(operator, right)?,
        };
        if self.division != Division::Fraction && value.as_integer().is_none() {
            Err(IllegalStep::NotInteger)
        } else if self.positive_steps && value.numerator() <= 0 {
            Err(IllegalStep::NotPositive)
        } else {
            Ok(value)
        }
    }

    /// The step's value, if it is legal and an integer.
    #[inline]
    pub fn apply_integer(&self, left: i64, operator: Operator, right: i64) -> Option<i64> {
        self.apply(left.into(), operator, right.into()).ok()?.as_integer()
    }

    #[inline(always)]
    fn apply_to_integers(
        &self,
        a: i64,
        operator: Operator,
        b: i64,
    ) -> Result<Rational, IllegalStep> {
        let checked = match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide | Operator::Remainder if b == 0 => return Err(IllegalStep::ByZero),
            Operator::Remainder => Some(a.wrapping_rem(b)),
            Operator::Divide if self.division == Division::Truncate || a.wrapping_rem(b) == 0 => {
                a.checked_div(b)
            }
            Operator::Divide if self.division == Division::Exact => {
                return Err(IllegalStep::NotInteger);
            }
            Operator::Power if (1..64).contains(&b) => a.checked_pow(b as u32),
            _ => return Rational::from(a).exact(operator, b.into()),
        };
        checked.map(Rational::from).ok_or(IllegalStep::TooLarge)
    }
}
