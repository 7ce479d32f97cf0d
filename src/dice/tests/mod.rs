//! Known answers, and the parsers.

mod against_references;
mod checking;
mod every_equation;
mod rating;
mod split_search;

use super::*;
use crate::testing::{Random, expected_rows};
use crate::text::named::Named;
use crate::verdict::Verdict;

fn numbers(text: &str) -> Vec<i64> {
    parse_dice(text).unwrap()
}

fn answer(rules: Rules, target: i64, dice: &[i64]) -> Answer {
    Solver::for_dice(rules, Targets::single(target), dice).unwrap().answers(dice).unwrap().remove(0)
}

fn list_solutions(rules: Rules, target: i64, dice: &[i64]) -> Vec<String> {
    let solver = Solver::for_dice(rules, Targets::single(target), dice).unwrap();
    solver
        .solutions(dice, target, 1000)
        .unwrap()
        .equations
        .iter()
        .map(Equation::to_string)
        .collect()
}

fn value(rules: &Rules, text: &str) -> Result<String, Error> {
    Ok(Equation::parse(text)?.evaluate(rules)?.to_string())
}

#[track_caller]
fn assert_fails_with<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// A die in `usual`, or one time in `rarity` an extreme one.
fn random_die(random: &mut Random, usual: std::ops::RangeInclusive<i64>, rarity: usize) -> i64 {
    if random.one_in(rarity) {
        random.pick(&[i64::MAX, i64::MIN, 1 << 32])
    } else {
        random.int(usual)
    }
}

fn random_operators(random: &mut Random, from: &[Operator]) -> Operators {
    let kept: Vec<_> = from.iter().copied().filter(|_| !random.one_in(4)).collect();
    Operators::of(&kept).with(random.pick(from))
}

fn random_rules(random: &mut Random) -> Rules {
    Rules {
        operators: random_operators(random, &Operator::ALL),
        order: random.pick(Order::ALL),
        grouping: random.pick(Grouping::ALL),
        division: random.pick(Division::ALL),
        usage: random.pick(Usage::ALL),
        positive_steps: random.one_in(3),
    }
}

#[test]
fn rolls_equal_javas() {
    for row in expected_rows("dice_rolls.csv") {
        assert_eq!(
            roll(8, row[1].parse().unwrap(), row[0].parse().unwrap()).unwrap(),
            numbers(&row[2])
        );
    }
    // With this many sides, Java rejects nearly half of its raw numbers.
    assert_eq!(roll(4, 1_073_741_825, 7).unwrap(), [20678045, 747989381, 1053566255, 755731201,]);
}

#[test]
fn first_solutions_equal_javas() {
    for row in expected_rows("dice_first_solutions.csv") {
        let dice = numbers(&row[0]);
        let codes = solve(&dice, row[1].parse().unwrap()).unwrap();
        let found = codes.map(|codes| Equation::from_codes(&dice, &codes).unwrap().to_string());
        assert_eq!(found.unwrap_or_default(), row[2], "{row:?}");
    }
}

#[test]
fn difficulties_equal_javas() {
    for row in expected_rows("dice_sets_of_three.csv") {
        assert_eq!(
            difficulty(&numbers(&row[0])).unwrap(),
            100.0 * row[1].parse::<f64>().unwrap() / 144.0
        );
    }
}

#[test]
fn edge_cases_give_an_answer_or_an_error() {
    assert_eq!(solve(&[], 0), Ok(None));
    assert_eq!(difficulty(&[]), Ok(0.0));
    assert_eq!(solve(&[5], 5), Ok(Some(vec![])));
    assert_eq!(roll(0, 6, 1), Ok(vec![]));
    assert_eq!(evaluate(&[-7, 2], &[4]), Ok(-3));
    assert_eq!(evaluate(&[-7, 2], &[5]), Ok(-1));
    assert_eq!(evaluate(&[i64::MIN, -1], &[5]), Ok(0));
    for (dice, codes) in [(&[][..], &[][..]), (&[1, 2], &[]), (&[1, 2], &[0]), (&[1, 2], &[6])] {
        assert!(matches!(evaluate(dice, codes), Err(Error::BadInput(_))));
    }
    for (dice, code) in [([1, 0], 4), ([1, 0], 5), ([i64::MAX, 1], 1), ([i64::MIN, -1], 4)] {
        assert!(matches!(evaluate(&dice, &[code]), Err(Error::IllegalStep(_))));
    }
    assert_fails_with(roll(-1, 6, 0), "cannot roll -1 dice");
    assert_fails_with(roll(1, 0, 0), "cannot have 0 sides");
    assert_fails_with(roll(101, 6, 0), "101 dice are too many");
    assert_fails_with(solve(&[1; 101], 1), "101 dice are too many");
    assert_eq!(solve(&[1 << 32, 1 << 32, 5, 5], 25), Ok(Some(vec![2, 1, 3])));
}

#[test]
fn a_hundred_dice_stay_within_budget() {
    assert_eq!(difficulty(&[1; 100]), Ok(100.0 * 44.0 / 144.0));
    assert_eq!(answer(Rules::CLASSROOM, 144, &[1; 100]), Answer::Missed { nearest: Some(100) });
    let mut random = Random::new(1);
    for seed in 0..30 {
        let mut dice = roll(100, 6, seed).unwrap();
        let run = random.size(0..=99);
        dice[run..].fill(random.int(1..=6));
        assert_eq!(difficulty(&dice), Ok(0.0));
        let target = random.int(1..=144);
        assert_eq!(evaluate(&dice, &solve(&dice, target).unwrap().unwrap()), Ok(target));
    }
}

#[test]
fn steps_are_exact() {
    let boxed = Rules { operators: Operators::of(&Operator::ALL), ..Preset::Boxed.game().rules };
    let legal = [
        ("8 / (3 - 8 / 3)", "24"),
        ("2 ^ 3 ^ 2", "512"),
        ("2 ^ (-2)", "1/4"),
        ("3 root 27", "3"),
        ("(4 / 9) ^ (3 / 2)", "8/27"),
        ("(-2) root 4", "1/2"),
        ("(1 / 2) root (-3)", "9"),
        ("0 ^ 5", "0"),
        ("(-1) ^ 9999999999999", "-1"),
        ("(-2) ^ 63", "-9223372036854775808"),
        ("7 ^ 0", "1"),
        ("1 / 3 + 1 / 6", "1/2"),
        ("2 x 3 ÷ 4 − 1", "1/2"),
        ("99 root 1", "1"),
        ("(-9223372036854775808) ^ 1", "-9223372036854775808"),
        ("5 / (-10)", "-1/2"),
    ];
    for (text, result) in legal {
        assert_eq!(value(&boxed, text).as_deref(), Ok(result), "{text}");
    }
    let illegal = [
        ("2 root 2", "not rational"),
        ("0 ^ 0", "zero has no power"),
        ("0 ^ (-1)", "zero has no power"),
        ("3 root (-8)", "negative base"),
        ("0 root 1", "by zero"),
        ("2 ^ 63", "64 bits"),
        ("2 ^ (-63)", "64 bits"),
        ("1 / 2 % 2", "whole numbers"),
        ("2 ^ 9999999999999", "64 bits"),
    ];
    for (text, cause) in illegal {
        assert!(value(&boxed, text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let truncating = Rules { division: Division::Truncate, ..boxed };
    assert_fails_with(value(&truncating, "2 ^ (-1)"), "not whole");
    assert_eq!(value(&Rules::CLASSROOM, "1 + 2 * 3").unwrap(), "9");
}

#[test]
fn nesting_stops_at_a_hundred() {
    let nested = |depth| format!("{}1 + 1{}", "(".repeat(depth), ")".repeat(depth));
    let rules = Preset::Boxed.game().rules;
    assert_eq!(value(&rules, &nested(100)).unwrap(), "2");
    assert_fails_with(value(&rules, &nested(101)), "100 deep");
}

#[test]
fn inputs_that_other_solvers_got_wrong() {
    let rules = Preset::TwentyFour.game().rules;
    assert_eq!(list_solutions(rules, 24, &[3, 3, 8, 8]), ["8 / (3 - 8 / 3)"]);
    for dice in [[1, 4, 6, 7], [5, 5, 5, 5], [3, 4, 4, 6]] {
        assert!(
            matches!(answer(rules, 24, &dice), Answer::Solved(equation) if equation.dice().len() == 4)
        );
    }
    assert_eq!(answer(rules, 24, &[1, 1, 1, 1]), Answer::Missed { nearest: Some(4) });
    assert!(
        list_solutions(Preset::Boxed.game().rules, 28, &[2, 3, 5])
            .iter()
            .any(|text| text.contains('^'))
    );
}

#[test]
fn listed_solutions_have_no_trivial_repeats() {
    let rules = Preset::TwentyFour.game().rules;
    assert_eq!(list_solutions(rules, 10, &[2, 3, 5]).len(), 1);
    assert_eq!(list_solutions(rules, 4, &[2, 2]), ["2 + 2", "2 * 2"]);
    assert_eq!(list_solutions(Rules::CLASSROOM, 2, &[2, 2, 2]).len(), 7);
}

#[test]
fn typed_dice_are_read_generously() {
    for text in ["1 2 -3", "1,2,-3", "[1 2 −3]", "{1, 2L, -3}", " (1; 2; -3) "] {
        assert_eq!(numbers(text), [1, 2, -3]);
    }
    assert_fails_with(parse_dice("1 2.5"), "not a whole number");
    assert_fails_with(parse_dice("99999999999999999999"), "does not fit 64 bits");
}

#[test]
fn fuzzed_equations_and_dice_read_back_or_are_refused() {
    let pieces = [
        "1",
        "2",
        "0",
        "63",
        "-",
        "−",
        "+",
        "*",
        "/",
        "%",
        "^",
        "ROOT",
        "(",
        ")",
        " ",
        "9223372036854775807",
        "İ",
        "x",
        ",",
        ".",
    ];
    let mut random = Random::new(7);
    let mut read = 0;
    for _ in 0..100_000 {
        let text = random.text(&pieces, 9);
        if let Ok(dice) = parse_dice(&text) {
            assert_eq!(numbers(&Bracketed(&dice).to_string()), dice);
        }
        if let Ok(equation) = Equation::parse(&text) {
            let rules = random_rules(&mut random);
            assert_eq!(
                Equation::parse(&equation.to_string()).unwrap().evaluate(&rules),
                equation.evaluate(&rules)
            );
            read += 1;
        }
    }
    assert!(read > 1000);
}
