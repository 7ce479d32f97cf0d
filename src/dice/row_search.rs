//! The solver for fixed order, left to right: a depth-first search that memoizes dead ends.
//!
//! Operators are tried in code order, so the first equation found for any value is the
//! lexicographically smallest. What can follow depends only on the position in the row and the
//! value so far, so no such pair is searched twice.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::answer::NearMisses;
use super::collector::{Collector, Stop, within_budget};
use super::equation::Expression;
use super::solution_list::SolutionList;
use super::{Answer, Error, Operator, Rational, Rules, Targets, Usage};

/// The work budget: partial equations examined for one set.
const MAX_STATES: usize = 5_000_000;

/// Passes every value that `dice` make to `collector`, using the fewest dice first.
pub fn search(rules: &Rules, dice: &[i64], collector: &mut Collector) -> ControlFlow<Stop> {
    RowSearch::new(rules, dice).run(&mut |value, path| {
        collector.record(value, || path.expression()).map_continue(|()| false)
    })
}

/// The first solution of each distinct target, or else its nearest miss.
pub fn answers(rules: &Rules, dice: &[i64], targets: &Targets) -> Result<Vec<Answer>, Error> {
    let mut collector = Collector::with_answers(targets);
    within_budget(search(rules, dice, &mut collector), dice)?;
    Ok(collector.into_answers(rules))
}

/// The operators of a solution, three bits each, with the first lowest.
#[derive(Clone, Copy)]
pub struct PackedCodes(u64);

impl PackedCodes {
    pub const MAX_DICE: usize = 22;

    pub fn operator(self, gap: usize) -> Operator {
        Operator::ALL[(self.0 >> (3 * gap) & 7) as usize - 1]
    }
}

/// The first solution of a target, or else its nearest miss.
pub type CodedAnswer = Result<PackedCodes, Option<i64>>;

/// As [`answers`], but without building an equation for each. The rules must have codes.
pub fn coded_answers(
    rules: &Rules,
    dice: &[i64],
    targets: &Targets,
) -> Result<Vec<CodedAnswer>, Error> {
    let targets = targets.values();
    let mut codes = vec![None; targets.len()];
    let mut misses = NearMisses::new(targets);
    let mut missing = targets.len();
    let flow = RowSearch::new(rules, dice).run(&mut |value, path| {
        let index = value.as_integer().and_then(|value| misses.locate(targets, value));
        if let Some(slot @ None) = index.map(|index| &mut codes[index]) {
            *slot = Some(PackedCodes(
                path.steps.iter().rev().fold(0, |bits, step| bits << 3 | step.0 as u64),
            ));
            missing -= 1;
        }
        if missing == 0 { Break(Stop::Done) } else { Continue(false) }
    });
    within_budget(flow, dice)?;
    Ok(misses.resolve(targets, codes).collect())
}

/// Lists the solutions for `target`.
pub fn list(
    rules: &Rules,
    dice: &[i64],
    target: i64,
    solutions: &mut SolutionList,
) -> ControlFlow<Stop> {
    RowSearch::new(rules, dice).run(&mut |value, path| {
        if value.as_integer() == Some(target) {
            solutions.add(&path.expression()).map_continue(|()| true)
        } else {
            Continue(false)
        }
    })
}

#[derive(Default)]
struct Path {
    first: i64,
    steps: Vec<(Operator, i64)>,
}

impl Path {
    fn expression(&self) -> Expression {
        let extend = |left, &(operator, die): &(Operator, i64)| {
            Expression::step(left, operator, Expression::Die(die))
        };
        self.steps.iter().fold(Expression::Die(self.first), extend)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    value: Rational,
    next_index: u8,
    dice_left: u8,
}

/// Called with each complete equation. Returns whether other equations with its value are wanted
/// too.
trait OnComplete: FnMut(Rational, &Path) -> ControlFlow<Stop, bool> {}
impl<F: FnMut(Rational, &Path) -> ControlFlow<Stop, bool>> OnComplete for F {}

struct RowSearch<'a> {
    rules: &'a Rules,
    dice: &'a [i64],
    path: Path,
    dead_ends: FxHashSet<State>,
    examined: usize,
}

impl<'a> RowSearch<'a> {
    fn new(rules: &'a Rules, dice: &'a [i64]) -> Self {
        // Growing the table would take as long as a short search does.
        let dead_ends = FxHashSet::with_capacity_and_hasher(1 << dice.len().min(8), FxBuildHasher);
        Self { rules, dice, path: Path::default(), dead_ends, examined: 0 }
    }

    fn run(
        mut self,
        on_complete: &mut impl FnMut(Rational, &Path) -> ControlFlow<Stop, bool>,
    ) -> ControlFlow<Stop> {
        let count = self.dice.len() as u8;
        let min_dice = if self.rules.usage == Usage::All { count.max(1) } else { 1 };
        for used in min_dice..=count {
            for (die, next_index) in choices(self.dice, 0, used) {
                self.path.first = die;
                self.extend(
                    State { value: die.into(), next_index, dice_left: used - 1 },
                    on_complete,
                )?;
            }
        }
        Continue(())
    }

    fn extend(
        &mut self,
        state: State,
        on_complete: &mut impl OnComplete,
    ) -> ControlFlow<Stop, bool> {
        if state.dice_left == 0 {
            return on_complete(state.value, &self.path);
        }
        if self.dead_ends.contains(&state) {
            return Continue(false);
        }
        self.examined += 1;
        if self.examined > MAX_STATES {
            return Break(Stop::OverBudget);
        }
        let mut wanted_again = false;
        for (die, next_index) in choices(self.dice, state.next_index, state.dice_left) {
            for operator in self.rules.operators.iter() {
                let Ok(value) = self.rules.apply(state.value, operator, die.into()) else {
                    continue;
                };
                self.path.steps.push((operator, die));
                wanted_again |= self.extend(
                    State { value, next_index, dice_left: state.dice_left - 1 },
                    on_complete,
                )?;
                self.path.steps.pop();
            }
        }
        if !wanted_again {
            self.dead_ends.insert(state);
        }
        Continue(wanted_again)
    }
}

/// Each die that can come next and leave enough after it, with the index that follows it. Among
/// equal dice the first leaves the most choice, so only it is tried.
fn choices(dice: &[i64], from: u8, needed: u8) -> impl Iterator<Item = (i64, u8)> {
    let (from, last) = (usize::from(from), dice.len() - usize::from(needed));
    let firsts = (from..=last).filter(move |&index| !dice[from..index].contains(&dice[index]));
    firsts.map(|index| (dice[index], index as u8 + 1))
}
