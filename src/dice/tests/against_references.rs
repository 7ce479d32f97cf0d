//! Each solver and fast path against a plain reference, under seeded random settings.

use std::collections::BTreeSet;

use super::*;

/// Checks that `equation` reads back to `target`, and would not without any one pair of brackets.
fn check_equation(rules: &Rules, equation: &Equation, target: i64) {
    let text = equation.to_string();
    assert_eq!(value(rules, &text), Ok(target.to_string()), "{text} under {rules:?}");
    let mut open_indices = vec![];
    for (index, character) in text.char_indices() {
        if character == '(' {
            open_indices.push(index);
        } else if character == ')' {
            let open = open_indices.pop().unwrap();
            let simpler = [&text[..open], &text[open + 1..index], &text[index + 1..]].concat();
            let is_negative_die = text[open + 1..].starts_with('-');
            assert!(is_negative_die || value(rules, &simpler) != Ok(target.to_string()), "{text}");
        }
    }
}

#[test]
fn solvers_equal_brute_force_under_random_rules() {
    let mut random = Random::new(2);
    for _ in 0..1500 {
        let rules = random_rules(&mut random);
        let dice: Vec<i64> =
            (0..random.size(1..=4)).map(|_| random_die(&mut random, -3..=9, 30)).collect();
        let targets = Targets::new((-8..=30).chain(random.one_in(4).then_some(1 << 40)));
        let made = reference::reachable_values(&rules, &dice);
        let solver = Solver::for_dice(rules, targets.clone(), &dice).unwrap();
        assert_eq!(
            solver.missing(&dice).unwrap(),
            reference::missing(&targets, |target| made.contains_key(target)),
            "{rules:?} {dice:?}"
        );
        for (&target, answer) in targets.values().iter().zip(solver.answers(&dice).unwrap()) {
            match answer {
                Answer::Solved(equation) => {
                    check_equation(&rules, &equation, target);
                    assert_eq!(equation.dice().len(), made[&target]);
                    let mut unused = dice.clone();
                    for die in equation.dice() {
                        let index = unused.iter().position(|&other| other == die).unwrap();
                        unused.drain(if rules.order == Order::Fixed { 0 } else { index }..=index);
                    }
                }
                Answer::Missed { nearest } => {
                    assert!(!made.contains_key(&target));
                    assert_eq!(
                        nearest,
                        made.keys().copied().min_by_key(|value| value.abs_diff(target))
                    );
                }
            }
        }
        let target = random.int(0..=12);
        let listing = solver.solutions(&dice, target, 50).unwrap();
        assert_eq!(listing.equations.is_empty(), !made.contains_key(&target));
        for equation in &listing.equations {
            assert_eq!(value(&rules, &equation.to_string()), Ok(target.to_string()));
        }
        assert_eq!(
            listing.equations.iter().map(Equation::to_string).collect::<BTreeSet<_>>().len(),
            listing.equations.len()
        );
    }
}

#[test]
fn all_solutions_come_in_dictionary_order() {
    let mut random = Random::new(3);
    let rules = Rules::CLASSROOM;
    for seed in 0..100 {
        let dice = roll(random.int(1..=5), 6, seed).unwrap();
        let target = random.int(-3..=12);
        let mut lists = reference::operator_lists(&rules, dice.len() - 1);
        lists.retain(|list| reference::unbracketed(&rules, &dice, list) == Some(target.into()));
        let written = |list: &Vec<Operator>| {
            Equation::from_codes(
                &dice,
                &list.iter().map(|operator| operator.code()).collect::<Vec<_>>(),
            )
            .unwrap()
            .to_string()
        };
        assert_eq!(
            list_solutions(rules, target, &dice),
            lists.iter().map(written).collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_positive_path_equals_brute_force() {
    let mut random = Random::new(4);
    for _ in 0..300 {
        let rules = Rules { usage: random.pick(Usage::ALL), ..Preset::Countdown.game().rules };
        let max_die = random.pick(&[4, 12, 100, 3000]);
        let dice: Vec<i64> = (0..random.size(2..=5)).map(|_| random.int(1..=max_die)).collect();
        let lowest = random.int(-5..=200);
        let targets = Targets::new(lowest..=lowest + random.pick(&[0, 5, 900]));
        let made = reference::reachable_values(&rules, &dice);
        let solver = Solver::for_dice(rules, targets.clone(), &dice).unwrap();
        assert_eq!(
            solver.missing(&dice).unwrap(),
            reference::missing(&targets, |target| made.contains_key(target)),
            "{dice:?} from {lowest}"
        );
    }
}

#[test]
fn spaces_list_every_roll_or_draw_in_dictionary_order() {
    let mut random = Random::new(6);
    for _ in 0..200 {
        let draw = random.pick(&[Draw::Faces, Draw::Pool]);
        let supply = Supply::new(draw, (0..random.size(1..=6)).map(|_| random.int(1..=4)));
        let order = random.pick(Order::ALL);
        let count = random.size(1..=4);
        let items = supply.numbers().collect::<Vec<_>>();
        let mut weights = std::collections::BTreeMap::new();
        for number in 0..items.len().pow(count as u32) {
            let picks: Vec<usize> = (0..count as u32)
                .map(|index| number / items.len().pow(index) % items.len())
                .collect();
            let possible = match (draw, order) {
                (Draw::Faces, _) => true,
                (Draw::Pool, Order::Fixed) => picks.iter().collect::<BTreeSet<_>>().len() == count,
                (Draw::Pool, Order::Any) => picks.is_sorted_by(|a, b| a < b),
            };
            let mut dice: Vec<i64> = picks.iter().map(|&pick| items[pick]).collect();
            if order == Order::Any {
                dice.sort();
            }
            if possible {
                *weights.entry(dice).or_insert(0) += 1;
            }
        }
        let space = SetSpace::new(&supply, order, count);
        let sets = (0..space.size().unwrap()).map(|rank| space.nth(rank));
        assert_eq!(
            sets.map(|set| (supply.dice(&set), space.weight(&set))).collect::<Vec<_>>(),
            weights.into_iter().collect::<Vec<_>>()
        );
    }
}
