//! Every way to make one value, found from the last step backwards.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Accounting, Work};
use super::part_values::values_of;
use super::{Part, SplitSearch, each_step, joins, wholes};
use crate::dice::Rational;
use crate::dice::collector::Stop;
use crate::dice::equation::{Expression, Form};
use crate::dice::solution_list::SolutionList;

/// Building and comparing an expression takes about as long as this many steps.
const STEPS_PER_EXPRESSION: u64 = 40;

impl SplitSearch {
    /// Lists the ways to make `target`, with the fewest dice first.
    pub fn list(&self, dice: &[i64], target: i64, listing: &mut SolutionList) -> ControlFlow<Stop> {
        // Different ways of a part may give one solution, so each part keeps more than the list can
        // show.
        let most = listing.limit().saturating_mul(4).saturating_add(1_000);
        let mut lister = Lister {
            work: Work::new(self, Accounting::Exact),
            known: FxHashMap::default(),
            most,
            cut_short: false,
        };
        for part in wholes(&self.rules, dice) {
            lister.each_way(part, target.into(), &mut |way| listing.add(&way))?;
        }
        listing.cut_short |= lister.cut_short;
        Continue(())
    }
}

struct Lister<'a> {
    work: Work<'a>,
    known: FxHashMap<(Part, Rational), Rc<[Expression]>>,
    most: usize,
    cut_short: bool,
}

impl Lister<'_> {
    fn each_way(
        &mut self,
        part: Part,
        value: Rational,
        visit: &mut dyn FnMut(Expression) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        let splits = self.work.splits;
        if let &[die] = part.0.dice()
            && value == die.into()
        {
            visit(Expression::Die(die))?;
        }
        for join in joins(&splits.rules, part) {
            let sides = self.work.sides(&join)?;
            for operator in join.operators.iter() {
                each_step(&splits.rules, values_of(&sides), operator, |step, [i, j]| {
                    if step.value == value {
                        let lefts = self.ways(join.left, sides[0].values[i as usize])?;
                        let rights = self.ways(join.right, sides[1].values[j as usize])?;
                        for (left, right) in lefts
                            .iter()
                            .flat_map(|left| rights.iter().map(move |right| (left, right)))
                        {
                            self.work.charge(STEPS_PER_EXPRESSION)?;
                            visit(Expression::step(left.clone(), operator, right.clone()))?;
                        }
                    }
                    Continue(())
                })?;
            }
        }
        Continue(())
    }

    /// One way of each form for `part` to make `value`.
    fn ways(&mut self, part: Part, value: Rational) -> ControlFlow<Stop, Rc<[Expression]>> {
        if let Some(known) = self.known.get(&(part, value)) {
            return Continue(known.clone());
        }
        let rules = self.work.splits.rules;
        let most = self.most;
        let mut ways = Vec::new();
        let mut forms = FxHashSet::default();
        let flow = self.each_way(part, value, &mut |way| {
            if forms.insert(Form::of(&way, &rules)) {
                ways.push(way);
            }
            if ways.len() < most { Continue(()) } else { ControlFlow::Break(Stop::Satisfied) }
        });
        match flow {
            ControlFlow::Break(Stop::Satisfied) => self.cut_short = true,
            flow => flow?,
        }
        let ways: Rc<[Expression]> = ways.into();
        self.known.insert((part, value), ways.clone());
        Continue(ways)
    }
}
