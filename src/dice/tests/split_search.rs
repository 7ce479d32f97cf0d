//! The shortcuts of solving and rating by splits: windows, shared groups and positive steps.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow::Continue;

use super::every_equation::solve_all;
use super::*;
use crate::dice::split_search::{IntegerSearch, Values, for_each_step_into};
use crate::dice::window::Window;

fn random_split_rules(random: &mut Random) -> Rules {
    std::iter::repeat_with(|| random_rules(random)).find(|rules| !rules.is_row()).unwrap()
}

/// Mostly small, with zero, negatives and the edges of 32, 53 and 64 bits among them.
fn random_number(random: &mut Random) -> i64 {
    let edges = [i64::MIN, i64::MAX, 1 << 31, -(1 << 31), 1 << 32, 1 << 53, 1 << 62, 3i64.pow(39)];
    match random.size(1..=12) {
        1 => random.pick(&edges).saturating_add(random.int(-2..=2)),
        2 => random.int(-5000..=5000),
        _ => random.int(-4..=16),
    }
}

#[test]
fn arithmetic_on_fractions_equals_cross_multiplying() {
    let mut random = Random::new(20);
    for _ in 0..20_000 {
        let mut fraction = || {
            let [top, bottom] = [(); 2].map(|()| Rational::from(random_number(&mut random)));
            top.exact(Operator::Divide, bottom).unwrap_or(top)
        };
        let (left, right) = (fraction(), fraction());
        let [a, b, c, d] =
            [left.numerator(), left.denominator(), right.numerator(), right.denominator()]
                .map(i128::from);
        let unreduced =
            [(a * d + c * b, b * d), (a * d - c * b, b * d), (a * c, b * d), (a * d, b * c)];
        for (operator, (top, bottom)) in Operators::ARITHMETIC.iter().zip(unreduced) {
            let common = num_integer::gcd(top, bottom) * bottom.signum();
            let fit = |part: i128| i64::try_from(part.checked_div(common)?).ok();
            let value = left.exact(operator, right).ok();
            let parts = value.map(|value| (value.numerator(), value.denominator()));
            assert_eq!(parts, fit(top).zip(fit(bottom)), "{left} {operator:?} {right}");
        }
    }
}

#[test]
fn a_window_gets_every_step_into_it_and_no_other() {
    let mut random = Random::new(21);
    for _ in 0..1500 {
        let rules = random_split_rules(&mut random);
        let sides = [(); 2].map(|()| {
            let count = random.pick(&[1, 5, 30]);
            let value = |_| {
                let top = Rational::from(random_number(&mut random));
                let is_integer = rules.division != Division::Fraction || random.one_in(2);
                let bottom = if is_integer { 1 } else { random_number(&mut random) };
                top.exact(Operator::Divide, bottom.into()).unwrap_or(top)
            };
            Values::new((0..count).map(value).collect())
        });
        for operator in Operator::ALL {
            let mut all = Vec::new();
            for (i, &a) in (0..).zip(sides[0].iter()) {
                for (j, &b) in (0..).zip(sides[1].iter()) {
                    let value = rules.apply(a, operator, b).ok().and_then(Rational::as_integer);
                    all.extend(value.map(|value| ([i, j], value)));
                }
            }
            // An edge on a result is where rounding would lose one.
            let edge = if all.is_empty() { 0 } else { random.pick(&all).1 };
            let other = random.pick(&[edge, edge, edge.saturating_add(9), -3, 1, 144]);
            let window = Window { low: edge.min(other), high: edge.max(other) };
            all.retain(|&(_, value)| (window.low..=window.high).contains(&value));
            let mut found = Vec::new();
            let Continue(()) = for_each_step_into::<Infallible>(
                window,
                &rules,
                sides.each_ref(),
                operator,
                |step, at| {
                    found.push((at, step.value.numerator()));
                    Continue(())
                },
            );
            found.sort_unstable();
            assert_eq!(found, all, "{operator:?} into {window:?} under {rules:?}");
        }
    }
}

#[test]
fn the_integer_search_misses_the_same_targets_as_brute_force() {
    let mut random = Random::new(22);
    let (mut taken, mut declined) = (0, 0);
    for round in 0..500 {
        let rules = Rules {
            operators: random_operators(&mut random, &Operator::ALL[..5]),
            division: random.pick(&[Division::Truncate, Division::Exact]),
            ..random_split_rules(&mut random)
        };
        let max_count =
            if rules.order == Order::Fixed { 6 } else { 4 + usize::from(round % 8 == 0) };
        let count = random.size(4..=max_count);
        let min_face = random.pick(&[-9, 0, 1, 1]);
        let max_face = random.pick(&[3, 9, 100, 1600, 1 << 40]);
        let mut faces: Vec<i64> = (0..4).map(|_| random.int(min_face..=9)).collect();
        faces.push(random.int(1..=max_face));
        faces.sort_unstable();
        let lowest = random.pick(&[-300, -20, 0, 1, 1, 10, 100, 5000]);
        let gap = random.pick(&[1, 1, 7]);
        let targets = Targets::new((lowest..=lowest + random.pick(&[0, 40, 900])).step_by(gap));
        let Some(search) = IntegerSearch::new(&rules, &targets, &faces, count) else { continue };
        // The later sets find groups of the earlier ones in the cache.
        for _ in 0..3 {
            let dice: Vec<i64> = (0..count).map(|_| random.pick(&faces)).collect();
            let Some(missing) = search.missing(&dice, &targets) else {
                declined += 1;
                continue;
            };
            let made = reference::reachable_values(&rules, &dice);
            let expected = reference::missing(&targets, |target| made.contains_key(target));
            assert_eq!(missing, expected, "{dice:?} from {lowest} under {rules:?}");
            taken += 1;
        }
    }
    assert!(taken > 1000 && declined > 50, "{taken} taken and {declined} declined");
}

#[test]
fn other_steps_never_help_where_only_positive_ones_are_taken() {
    let mut random = Random::new(23);
    let positive_values = |rules: &Rules, dice: &[i64]| -> BTreeSet<i64> {
        reference::reachable_values(rules, dice).into_keys().filter(|&value| value > 0).collect()
    };
    let targets = Targets::new(1..=60);
    let (mut applied, mut helped) = (0, 0);
    for _ in 0..900 {
        // At most one setting is outside the proof, so that each condition is tried alone.
        let mut rules = Rules {
            operators: random_operators(&mut random, &Operator::ALL[..5]),
            division: random.pick(Division::ALL),
            positive_steps: false,
            ..Preset::Countdown.game().rules
        };
        let mut dice: Vec<i64> = (0..random.size(3..=4)).map(|_| random.int(0..=9)).collect();
        match random.size(1..=12) {
            1 => rules.order = Order::Fixed,
            2 => rules.grouping = random.pick(Grouping::ALL),
            3 => rules.usage = Usage::All,
            4 => rules.operators = rules.operators.with(random.pick(&Operator::ALL[5..])),
            5 => dice[0] = random.int(-9..=-1),
            6 => dice[0] = random.pick(&[i64::MAX, 1 << 62, 1 << 40]),
            _ => {}
        }
        let made = positive_values(&rules, &dice);
        let helps = made != positive_values(&Rules { positive_steps: true, ..rules }, &dice);
        let applies = rules.with_only_positive_steps(&dice, &targets).is_some();
        assert!(!(applies && helps), "{dice:?} under {rules:?}");
        let solver = Solver::for_dice(rules, targets.clone(), &dice).unwrap();
        assert_eq!(
            solver.missing(&dice).unwrap(),
            reference::missing(&targets, |target| made.contains(target)),
            "{dice:?} {rules:?}"
        );
        applied += usize::from(applies);
        helped += usize::from(helps);
    }
    assert!(applied > 300 && helped > 100, "{applied} applied and {helped} helped");
}

#[test]
fn a_nearest_miss_may_need_a_step_that_is_not_positive() {
    let operators = Operators::of(&[Operator::Add, Operator::Subtract]);
    let rules = Rules { operators, positive_steps: false, ..Preset::Countdown.game().rules };
    assert_eq!(answer(rules, 1, &[9, 9]), Answer::Missed { nearest: Some(0) });
}

#[test]
fn sets_that_share_groups_keep_their_own_ratings_and_keys() {
    let mut random = Random::new(24);
    for _ in 0..120 {
        let rules = random_split_rules(&mut random);
        let faces: Vec<i64> = (0..4).map(|_| random_number(&mut random)).collect();
        let lowest = random.int(-10..=60);
        let targets = Targets::new(lowest..=lowest + random.pick(&[0, 0, 5]));
        let count = if rules.order == Order::Fixed { 5 } else { 4 };
        let rater = Rater::new(rules, &targets, count).unwrap();
        // So many targets have the last steps taken in the order of the plan, with no window.
        let wide = Rater::new(rules, &Targets::new(-10..=65), count).unwrap();
        for _ in 0..3 {
            let dice: Vec<i64> = (0..count).map(|_| random.pick(&faces)).collect();
            let case = format!("{dice:?} from {lowest} under {rules:?}");
            let made = solve_all(&rules, &dice);
            let rating = |target| made.get(target).map(super::rating::rating_of);
            let ratings: Vec<_> = targets.values().iter().map(rating).collect();
            assert_eq!(rater.ratings(&dice).unwrap(), ratings, "{case}");
            let keys =
                &wide.best_answers(&dice).unwrap()[(lowest + 10) as usize..][..ratings.len()];
            assert_eq!(rater.best_answers(&dice).unwrap(), keys, "{case}");
        }
    }
}

#[test]
fn keys_that_tie_go_to_the_first_in_the_plan_in_whatever_order_they_are_found() {
    let mut random = Random::new(25);
    for _ in 0..40 {
        let (order, division) = (random.pick(Order::ALL), random.pick(Division::ALL));
        let rules = Rules { order, division, ..Preset::TwentyFour.game().rules };
        let dice: Vec<i64> = (0..5).map(|_| random.int(-3..=6)).collect();
        let rater = Rater::new(rules, &Targets::new(-20..=20), 5).unwrap();
        // One target is searched for by size, and many in the order of the plan.
        for (target, key) in (-20..).zip(rater.best_answers(&dice).unwrap()) {
            assert_eq!(rater.best_answer(&dice, target).unwrap(), key, "{dice:?} under {rules:?}");
        }
    }
}
