//! Every value that a part makes, each with its first derivation.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::{DistinctValues, Join, LastStep, Values, for_each_step};
use crate::dice::collector::Stop;
use crate::dice::equation::{Expression, Step};
use crate::dice::{Operator, Rules};

/// Steps between the sides of joins, and values held.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub steps: u64,
    pub values: u64,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { steps: self.steps + other.steps, values: self.values + other.values }
    }
}

pub struct PartValues {
    pub values: Values,
    /// Empty for a single die.
    last_steps: Box<[LastStep]>,
    /// By join.
    sides: Vec<Sides>,
    /// The cost of this part and all below it, with each counted as often as it is used.
    pub tree_cost: Cost,
}

pub type Sides = [Arc<PartValues>; 2];

impl PartValues {
    pub fn die(die: i64) -> Self {
        Self {
            values: Values::new(vec![die.into()]),
            last_steps: Box::default(),
            sides: Vec::new(),
            tree_cost: Cost { steps: 0, values: 1 },
        }
    }

    /// Evaluates the steps of each join between its `sides`, unless they make more than
    /// `max_values`.
    pub fn join(
        rules: &Rules,
        joins: &[Join],
        sides: Vec<Sides>,
        max_values: u64,
    ) -> ControlFlow<Stop, Self> {
        let steps: u64 = joins.iter().zip(&sides).map(|(join, pair)| count_steps(join, pair)).sum();
        let mut values = DistinctValues::for_steps(steps);
        let mut last_steps = Vec::with_capacity(values.capacity());
        for ((number, join), pair) in (0..).zip(joins).zip(&sides) {
            for operator in join.operators.iter() {
                for_each_step(
                    rules,
                    values_of(pair),
                    operator,
                    #[inline(always)]
                    |Step { value, .. }, operands| {
                        if values.find_or_insert(value).is_none() {
                            last_steps.push(LastStep { join: number, operator, operands });
                        }
                        if values.len() as u64 > max_values {
                            Break(Stop::OverBudget)
                        } else {
                            Continue(())
                        }
                    },
                )?;
            }
        }
        let mut values = Values::new(values.into_list());
        values.shrink_to_fit();
        let own_cost = Cost { steps, values: values.len() as u64 };
        let tree_cost = sides.iter().flatten().fold(own_cost, |sum, side| sum + side.tree_cost);
        Continue(Self { values, last_steps: last_steps.into(), sides, tree_cost })
    }

    pub fn heap_bytes(&self) -> usize {
        self.values.len() * (Values::BYTES_EACH + size_of::<LastStep>()) + size_of_val(&*self.sides)
    }

    fn expression(&self, index: u32) -> Expression {
        match self.last_steps.get(index as usize) {
            None => Expression::Die(self.values[0].numerator()),
            Some(last_step) => join_expression(
                &self.sides[usize::from(last_step.join)],
                last_step.operator,
                last_step.operands,
            ),
        }
    }
}

pub fn values_of([left, right]: &Sides) -> [&Values; 2] {
    [&left.values, &right.values]
}

pub fn count_steps(join: &Join, [left, right]: &Sides) -> u64 {
    left.values.len() as u64 * right.values.len() as u64 * join.operators.len() as u64
}

pub fn join_expression([left, right]: &Sides, operator: Operator, [i, j]: [u32; 2]) -> Expression {
    Expression::step(left.expression(i), operator, right.expression(j))
}
