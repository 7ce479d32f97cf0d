//! Solving with fixed order, left to right: a depth-first search that remembers where it has been.
//!
//! Operators are tried in code order, so the first way found to any value is the smallest in
//! dictionary order. What can follow depends only on the place in the row and the value so far,
//! so no such pair is searched twice.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::answer::Misses;
use super::collector::{Findings, Stop};
use super::equation::Expression;
use super::solution_list::SolutionList;
use super::{Answer, Error, Operator, Rational, Rules, Targets, Usage};

/// The work budget: partial equations examined for one set.
const MAX_STATES: usize = 5_000_000;

/// Meets every value that `dice` make, with the fewest dice first.
pub fn survey(rules: &Rules, dice: &[i64], findings: &mut Findings) -> ControlFlow<Stop> {
    Search::new(rules, dice)
        .run(&mut |value, path| findings.note(value, || path.expression()).map_continue(|()| false))
}

/// The first solution of each distinct target, or else its nearest miss.
pub fn answers(rules: &Rules, dice: &[i64], targets: &Targets) -> Result<Vec<Answer>, Error> {
    let mut findings = Findings::with_key(targets);
    match survey(rules, dice, &mut findings) {
        Break(Stop::OverBudget) => Err(Error::OverBudget(dice.to_vec())),
        Break(Stop::Satisfied) | Continue(()) => Ok(findings.into_answers(rules)),
    }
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
    let (mut codes, mut misses, mut missing) =
        (vec![None; targets.len()], Misses::new(targets), targets.len());
    let flow = Search::new(rules, dice).run(&mut |value, path| {
        let place = value.whole().and_then(|value| misses.place(targets, value));
        if let Some(slot @ None) = place.map(|place| &mut codes[place]) {
            *slot = Some(PackedCodes(
                path.steps.iter().rev().fold(0, |bits, step| bits << 3 | step.0 as u64),
            ));
            missing -= 1;
        }
        if missing == 0 { Break(Stop::Satisfied) } else { Continue(false) }
    });
    if let Break(Stop::OverBudget) = flow {
        return Err(Error::OverBudget(dice.to_vec()));
    }
    let nearest =
        misses.nearest(&mut targets.iter().zip(&codes).filter(|it| it.1.is_some()).map(|it| *it.0));
    Ok(targets
        .iter()
        .zip(&codes)
        .map(|(&target, codes)| codes.ok_or_else(|| nearest(target)))
        .collect())
}

/// Lists the ways to make `target`.
pub fn list(
    rules: &Rules,
    dice: &[i64],
    target: i64,
    listing: &mut SolutionList,
) -> ControlFlow<Stop> {
    Search::new(rules, dice).run(&mut |value, path| match value.whole() == Some(target) {
        true => listing.add(&path.expression()).map_continue(|()| true),
        false => Continue(false),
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
    next_place: u8,
    dice_to_go: u8,
}

/// Takes a finished equation, and says whether other ways to it are wanted too.
trait Finish: FnMut(Rational, &Path) -> ControlFlow<Stop, bool> {}
impl<F: FnMut(Rational, &Path) -> ControlFlow<Stop, bool>> Finish for F {}

struct Search<'a> {
    rules: &'a Rules,
    dice: &'a [i64],
    path: Path,
    dead_ends: FxHashSet<State>,
    examined: usize,
}

impl<'a> Search<'a> {
    fn new(rules: &'a Rules, dice: &'a [i64]) -> Self {
        // Growing the table would take as long as a short search does.
        let dead_ends = FxHashSet::with_capacity_and_hasher(1 << dice.len().min(8), FxBuildHasher);
        Self { rules, dice, path: Path::default(), dead_ends, examined: 0 }
    }

    fn run(
        mut self,
        finish: &mut impl FnMut(Rational, &Path) -> ControlFlow<Stop, bool>,
    ) -> ControlFlow<Stop> {
        let count = self.dice.len() as u8;
        let fewest = if self.rules.usage == Usage::All { count.max(1) } else { 1 };
        for used in fewest..=count {
            for (die, next_place) in choices(self.dice, 0, used) {
                self.path.first = die;
                self.extend(State { value: die.into(), next_place, dice_to_go: used - 1 }, finish)?;
            }
        }
        Continue(())
    }

    fn extend(&mut self, state: State, finish: &mut impl Finish) -> ControlFlow<Stop, bool> {
        if state.dice_to_go == 0 {
            return finish(state.value, &self.path);
        }
        if self.dead_ends.contains(&state) {
            return Continue(false);
        }
        self.examined += 1;
        if self.examined > MAX_STATES {
            return Break(Stop::OverBudget);
        }
        let mut wanted_again = false;
        for (die, next_place) in choices(self.dice, state.next_place, state.dice_to_go) {
            for operator in self.rules.operators.iter() {
                let Ok(value) = self.rules.apply(state.value, operator, die.into()) else {
                    continue;
                };
                self.path.steps.push((operator, die));
                wanted_again |= self.extend(
                    State { value, next_place, dice_to_go: state.dice_to_go - 1 },
                    finish,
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

/// Each die that can come next and leave enough after it, with the place that follows it. Of
/// equal dice the first leaves the most choice, so only it is tried.
fn choices(dice: &[i64], from: u8, needed: u8) -> impl Iterator<Item = (i64, u8)> {
    let (from, last) = (usize::from(from), dice.len() - usize::from(needed));
    let firsts = (from..=last).filter(move |&place| !dice[from..place].contains(&dice[place]));
    firsts.map(|place| (dice[place], place as u8 + 1))
}
