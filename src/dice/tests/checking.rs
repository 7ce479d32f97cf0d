//! Answers as people write them.

use super::every_equation::equations;
use super::*;

/// Checks lines of `dice = target | answer | verdict`, with `: note` after a verdict that has one.
fn assert_marks(rules: Rules, cases: &str) {
    for case in cases.trim().lines() {
        let [problem, answer, expected] = case.split('|').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let (dice, target) = problem.split_once('=').unwrap();
        let answer = answer.replace('¶', "\n");
        let checked = check(&rules, &numbers(dice), numbers(target)[0], &answer).unwrap();
        let mark = format!("{}: {}", checked.verdict, checked.note);
        assert_eq!(mark.trim_end_matches(": "), expected.trim(), "{case}");
    }
}

#[test]
fn equations_are_read_as_people_write_them() {
    assert_marks(
        Preset::TwentyFour.game().rules,
        "2 5 8 9 = 24 | （9-5）×（8-2） | valid
        2 5 8 9 = 24 | （９－５）＊（８－２）＝２４。 | valid
        2 5 8 9 = 24 | (9-5)∗(8-2) | valid
        2 5 8 9 = 24 | (9–5)*(8−2) | valid
        2 5 8 9 = 24 | \u{FEFF}(9-5)*\u{200B}(8-2) | valid
        2 5 8 9 = 24 | `(9-5)*(8-2)` | valid
        2 5 8 9 = 24 | „(9-5)*(8-2)“ | valid
        2 5 8 9 = 24 | [9 - 5 = 4, 8 - 2 = 6, 4 * 6 = 24] | valid
        2 5 8 9 = 24 | (9 - 5) * (8 - 2) = (24) | valid
        2 5 8 9 = 24 | (9-5)(8-2) | valid
        2 3 9 = 24 | 2(3+9) | valid
        2 3 9 = 24 | (3+9)2 | valid
        2 5 8 9 = 24 | -(2-8)*(9-5) | valid
        2 5 8 9 = 24 | 24=(9-5)*(8-2) | valid
        2 5 8 9 = 24 | =(9-5)*(8-2) | valid
        2 5 8 9 = 24 | (9-5)*(8-2) = 4*6 = 24 | valid
        2 5 8 9 = 24 | (9-5)*¶(8-2) = 24 | valid
        2 48 = 24 | 24 = 48/2 | valid
        2 6 8 = 24 | 8:2*6 | valid
        A J Q K = 24 | (K-J)*Q*A | valid
        A J Q K = 24 | (k-j)xQxA | valid
        2 5 8 9 = 24 | 9-5=4, 8-2=6, 4*6=24 | valid
        2 5 8 9 = 24 | 9-5=4¶8-2=6¶4*6=24¶ | valid
        2 5 8 9 = 24 | 9-5=4¶(8-2)*4 | valid
        2 5 8 9 = 24 | 9-5=4 8-2=6 4*6=24 | valid
        2 5 8 9 = 24 | 5-9=-4; 2-8=-6; -4*-6 | valid
        3 3 8 8 = 24 | 8/3=8/3, 3-8/3=1/3, 8/(1/3)=24 | valid
        1 1 1 1 = 24 | No solution. | valid
        1 1 1 1 = 24 | NULL | valid
        3 3 8 8 = 24 | impossible | wrong: there is a solution
        3 3 8 8 = 24 |  | missing
        3 3 8 8 = 24 | - | missing",
    );
}

#[test]
fn a_note_names_the_fault() {
    assert_marks(
        Preset::TwentyFour.game().rules,
        r#"3 4 4 6 = 24 | 4*6 | wrong: leaves out 3 and 4
        3 4 4 6 = 24 | 24=24 | wrong: uses 24, which is not there
        1 2 3 4 = 24 | 12*2 | wrong: uses 12, which is not there
        1 2 3 4 = 24 | 4*3*(1+1) | wrong: uses 1 too often
        1 1 4 6 = 24 | 4*6+1*1=24 | wrong: makes 25
        1 1 4 6 = 24 | 4*6*1*1=25 | wrong: 4 * 6 * 1 * 1 is 24, not 25
        1 1 4 6 = 24 | 4*6*1^1 | wrong: uses ^, which is not allowed
        1 1 4 6 = 24 | 4*6/(1-1) | wrong: 24 / 0 divides by zero
        2 5 8 9 = 24 | 9-5=3, 3*8=24 | wrong: 9 - 5 is 4, not 3
        2 5 8 9 = 24 | 9-5=4, 4*6=24 | wrong: uses 6, which is not there
        2 5 9 = 32 | 9-5=4, 4*4=16, 16*2=32 | wrong: uses 4, which is not there
        1 2 3 4 = 24 | 3,3,3 | unreadable: "3" is not a step
        2 2 6 8 = 24 | 8/2(6) | unreadable: it is not clear whether "(6)" multiplies or is part of the divisor
        1 2 3 4 = 24 | dunno | unreadable: expected a whole number, found "dunno"
        1 2 3 4 = 24 | 1*2=2, 2*3* | unreadable: expected a whole number after "2*3*", found the end"#,
    );
    assert_marks(
        Preset::Countdown.game().rules,
        "2 4 7 9 = 14 | 7/2*4 | wrong: 7 / 2 leaves a remainder
        2 4 7 9 = 14 | 2*7 | valid
        2 4 7 9 = 20 | -(2-7)*4 | wrong: 2 - 7 is not above zero",
    );
}

#[test]
fn a_minus_sign_counts_only_where_the_dice_could_do_without_it() {
    let rules = Preset::TwentyFour.game().rules;
    assert_marks(
        rules,
        "3 27 = 24 | -3+27 | valid
        3 8 = 24 | -3*-8 | valid
        -3 27 = 24 | (-3)+27 | valid
        K 37 = 24 | -K+37 | valid
        -3 21 = 24 | 3+21 | wrong: uses 3, which is not there
        2 8 = -10 | -(2+8) | wrong: needs a minus sign that is not between two numbers
        2 8 = -16 | -2*8 | wrong: needs a minus sign that is not between two numbers",
    );
    assert_marks(
        Rules { order: Order::Fixed, ..rules },
        "3 27 = 24 | -3+27 | wrong: needs a minus sign that is not between two numbers
        27 3 = 24 | 27+(-3) | valid",
    );
}

#[test]
fn classroom_answers_keep_their_order_and_may_be_codes() {
    assert_marks(
        Rules::CLASSROOM,
        "1 2 3 = 9 | [1 3] | valid
        1 2 3 = 6 | {3, 3} | valid: not the first solution
        1 2 3 = 6 | 1*2*3 | valid: not the first solution
        1 2 3 = 20 | null | valid
        1 2 3 = 9 | 1,1 | wrong: makes 6
        1 2 3 = 9 | 1 3 1 | wrong: has 3 codes, not 2
        3 4 2 = 14 | 14 | wrong: gives the target, but no working
        3 4 2 = 14 | + x | valid
        3 4 2 = 14 | ×, + | valid: not the first solution
        3 4 2 = 14 | ++ | wrong: makes 9
        -3 4 -2 = 14 | - * | valid
        3 4 2 = 14 | 3 plus 4 times 2 equals 14 | valid
        6 2 1 = 2 | 6 divided by 2 is 3, 3 minus 1 is 2 | valid
        3 4 2 = 14 | 3+4=7x2=14 | wrong: runs its steps together; it would be right with each step written apart
        3 4 2 = 14 | 3+4=7x2 | wrong: runs its steps together; it would be right with each step written apart
        3 4 2 = 14 | 3+4=7+2=9 | wrong: 3 + 4 is 7, not 9
        1 2 3 = 9 | 1 9 | unreadable: 9 is not an operator code
        1 2 3 = 9 | 1 + 2 * 3 = 9   codes: [1 3] | valid
        1 2 3 = 9 | 1 + 2 * 3 = 9   codes: [1 1] | unreadable: the codes are not those of the equation
        1 2 3 = 9 | (1+2)*3 | valid
        1 2 3 = 9 | 1+2=3, 3*3=9 | valid
        1 2 3 = 7 | 1+(2*3) | wrong: does not work from left to right
        1 2 3 = 9 | 2+1*3 | wrong: changes the order of the dice
        1 3 = -2 | 1 -3 | valid
        7 2 = 3 | 3 = 7/2 | valid
        5 = 5 | [] | valid
        5 = 5 | 5 | valid",
    );
    // Only the second 3 of the last step can be the earlier result.
    let bracketed = Rules { grouping: Grouping::Brackets, ..Rules::CLASSROOM };
    assert_marks(bracketed, "3 1 2 = 9 | 1+2=3, 3*3=9 | valid");
}

#[test]
fn an_equation_or_its_steps_are_valid_just_if_they_make_the_target() {
    let mut random = Random::new(21);
    let mut valid = 0;
    for _ in 0..600 {
        let rules = random_rules(&mut random);
        let dice: Vec<i64> = (0..random.size(2..=4)).map(|_| random.int(-2..=6)).collect();
        let all: Vec<_> = equations(&rules, &dice).into_values().flatten().collect();
        for _ in 0..10 {
            let expression = &all[random.size(0..=all.len() - 1)];
            let equation = Equation::from_expression(expression, &rules);
            let value = equation.evaluate(&rules).ok().and_then(Rational::as_integer);
            let steps = equation.steps(&rules).ok().filter(|steps| !steps.is_empty());
            for text in
                steps.map(|steps| steps.join(", ")).into_iter().chain([equation.to_string()])
            {
                let verdict = |target| check(&rules, &dice, target, &text).unwrap().verdict;
                let case = format!("{text} for {dice:?} under {rules:?}");
                assert!(value.is_none_or(|value| verdict(value) == Verdict::Valid), "{case}");
                assert_eq!(verdict(value.unwrap_or(0) ^ 1), Verdict::Wrong, "{case}");
                valid += usize::from(value.is_some());
            }
        }
    }
    assert!(valid > 1000, "only {valid} answers had an integer value");
}

#[test]
fn no_text_solves_an_unsolvable_problem() {
    let pieces = [
        "1",
        "2",
        "3",
        "2",
        "3",
        "-",
        "-",
        "-(",
        "(",
        ")",
        "+",
        "*",
        "/",
        "%",
        "^",
        "=",
        ",",
        " ",
        "A",
        "x",
        "İ",
        "（",
        "\n",
        "codes:",
        "-9223372036854775808",
    ];
    let mut random = Random::new(22);
    let mut valid = 0;
    for _ in 0..300 {
        let rules = random_rules(&mut random);
        let dice: Vec<i64> = (0..random.size(1..=3)).map(|_| random.int(1..=3)).collect();
        let made = reference::reachable_values(&rules, &dice);
        for _ in 0..1000 {
            let text = random.text(&pieces, 8);
            let read =
                WorkedAnswer::parse(&text).ok().and_then(|working| working.interpret(&rules).ok());
            let target = read.and_then(|reading| reading.value.as_integer()).unwrap_or(2);
            if check(&rules, &dice, target, &text).unwrap().verdict == Verdict::Valid {
                assert!(made.contains_key(&target), "{text} for {dice:?} under {rules:?}");
                valid += 1;
            }
        }
    }
    assert!(valid > 1000);
}

#[test]
fn huge_answers_are_marked_like_any_other() {
    let rules = Preset::TwentyFour.game().rules;
    let verdict = |answer: String| check(&rules, &[1, 1, 4, 6], 24, &answer).unwrap().verdict;
    for piece in ["(", "-(", "1+", "1*1=1,", "😀"] {
        for copies in [1_000, 1_000_000] {
            assert_eq!(verdict(piece.repeat(copies) + "1"), Verdict::Unreadable, "{piece}");
        }
    }
    assert_eq!(verdict("1*1=1,".repeat(330) + "1*1"), Verdict::Wrong);
}

#[test]
fn powers_grouped_digits_and_printed_lists_are_read() {
    assert_marks(
        Preset::Boxed.game().rules,
        "2 3 5 = 28 | 5²+3 | valid
        2 3 5 = 28 | 5**2+3 | valid
        2 3 6 = 28 | 5²+3 | wrong: uses 5, which is not there",
    );
    assert_marks(
        Preset::Countdown.game().rules,
        "3 6 25 50 75 100 = 952 | 100+6=106, 106*3=318, 318*75=23,850, 23,850-50=23,800, 23,800/25=952 | valid
        3 4 25 = 103 | 25*4=100,100+3=103 | valid
        3 4 25 = 103 | [\"25*4=100\", \"100+3=103\"] | valid",
    );
}
