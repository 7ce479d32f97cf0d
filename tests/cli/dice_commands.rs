//! Rating, checking and typing one problem.

use serde_json::json;

use crate::lab::*;

#[test]
fn what_eval_and_solve_print_reads_back() {
    let lab = Lab::new();
    let eval = |text: &str, flags: &str| lab.run(&format!("dice eval \"{text}\" {flags}")).exits(0);
    for (text, flags) in [
        ("1 / 3", "--division fraction"),
        ("5 / (-10)", "--rules 24"),
        ("7 / 2", ""),
        ("1 + 2 = 3, 3 * 3", ""),
        ("-(2 + 8) * -K", "--rules 24"),
    ] {
        let printed = eval(text, &format!("{flags} --json")).json();
        let again = eval(printed["solution"].as_str().unwrap(), &format!("{flags} --json")).json();
        assert_eq!(again, printed);
    }
    assert_eq!(eval(&lab.run("dice solve 9 1 2 3").out, "").out, "9\n");
    lab.run("dice eval \"1 / 3 = 1/4\" --rules 24").exits(1).says("1 / 3 is 1/3");
}

#[test]
fn eval_reads_equations_as_people_write_them() {
    let lab = Lab::new();
    for text in [
        "（9-5）×（8-2）",
        "(9-5)∗(8-2)",
        "(9-5)(8-2)",
        "2(3+9)",
        "-(2-8)*(9-5)",
        "24=(9-5)*(8-2)",
        "8:2*6",
        "(K-J)*Q*A",
        "9-5=4, 8-2=6, 4*6=24",
    ] {
        assert_eq!(lab.run(&format!("dice eval \"{text}\" --rules 24")).exits(0).out, "24\n");
    }
    let cards = lab.run("dice solve 24 A J Q K --rules 24 --json").json();
    assert_eq!(cards["dice"], json!([1, 11, 12, 13]));
    lab.run("dice eval 1 2 --codes A").exits(2).says("write codes like");
}

#[test]
fn a_target_that_looks_like_a_card_gets_a_warning() {
    let lab = Lab::new();
    for command in ["solve", "rate", "check --answer 3*8/8"] {
        let ran = lab.run(&format!("dice {command} 3 3 8 8 --rules 24"));
        ran.exits(0).says("warning: --rules 24 is played with 4").says("first: 24 3 3 8 8");
    }
    for line in ["24 3 8 1 --rules 24", "3 3 8 8 1 --rules 24", "3 1 2"] {
        assert_eq!(lab.run(&format!("dice solve {line}")).exits(0).err, "");
    }
}

#[test]
fn rate_prints_the_columns_of_a_problem() {
    let lab = Lab::new();
    assert_eq!(
        lab.run("dice rate 24 8 3 8 3 --rules 24 --json").exits(0).out.trim(),
        r#"{"dice_count":4,"dice":[3,3,8,8],"target":24,"solvable":true,"solution":"8 / (3 - 8 / 3) = 24","codes":null,"nearest":null,"solutions":1,"rating":23.91,"tier":5}"#
    );
    assert_eq!(
        lab.run("dice rate 20 1 2 3 --json").exits(1).json(),
        json!({
            "dice_count": 3, "dice": [1, 2, 3], "target": 20, "solvable": false, "solution": null,
            "codes": null, "nearest": 9, "solutions": 0, "rating": null, "tier": null,
        })
    );
    lab.run("dice rate 20 1 2 3").exits(1).prints("Nearest miss: 1 + 2 * 3 = 9");
    let tier = |flags| lab.run(&format!("dice rate 9 1 2 3 --json {flags}")).json()["tier"].clone();
    assert_ne!(tier("--targets 1"), tier("--targets 100..200"));
}

#[test]
fn rate_says_why_there_is_no_tier() {
    let lab = Lab::new();
    for (line, cause) in [
        ("6 1 2 3 --targets 1000".into(), "no solvable problem"),
        ("24 1 2 3 4 5 6 --rules 24".into(), "work budget"),
        (
            format!(
                "1 {} --rules countdown --order fixed --grouping left-to-right",
                "1 ".repeat(25)
            ),
            "pool",
        ),
    ] {
        let ran = lab.run(&format!("dice rate {line}")).exits(0).prints("rating: ").says(cause);
        assert!(!ran.out.contains("tier"));
    }
}

#[test]
fn check_exits_with_zero_only_for_a_valid_answer() {
    let lab = Lab::new();
    let check =
        |answer: &str| lab.run(&format!("dice check 24 3 4 4 6 --rules 24 --answer {answer}"));
    assert_eq!(check("-(3-4-4)*6-6").exits(1).out, "wrong: uses 6 too often\n");
    assert_eq!(check("(4-3)*4*6").exits(0).out, "valid\n");
    assert_eq!(check("-").exits(1).out, "missing\n");
    check("what").exits(1).prints("unreadable: ");
    assert_eq!(
        check("4*6 --json").exits(1).json(),
        json!({
            "dice_count": 4, "dice": [3, 4, 4, 6], "target": 24, "verdict": "wrong",
            "note": "leaves out 3 and 4",
        })
    );
}

#[test]
fn difficulty_with_one_target_points_to_rate() {
    let lab = Lab::new();
    let ran = lab.run("dice difficulty 3 3 8 8 --rules 24").exits(0).says("dice rate 24 3 3 8 8");
    assert_eq!(ran.out, "0.0\n");
    assert!(!lab.run("dice difficulty 1 2 3").exits(0).err.contains("rate"));
}

#[test]
fn words_round_an_answer_do_not_change_its_verdict() {
    for (answer, verdict) in [
        ("Answer: (9-5) times (8-2) = 24!", "valid"),
        ("9-5=4 -> 8-2=6 and 4*6=24.0 ✓", "valid"),
        ("9-5=4 so 4*6=24", "wrong"),
        ("(9-5)*(8-2)!", "unreadable"),
        ("9+8+5+2=24.01", "unreadable: decimals"),
    ] {
        let lab = Lab::new();
        let ran = Ran::of(lab.command("dice check 24 2 5 8 9 --rules 24 --answer").arg(answer));
        assert!(ran.out.starts_with(verdict), "{answer}: {ran:?}");
    }
}

#[test]
fn kept_tiers_serve_only_their_own_game_and_survive_damage() {
    let lab = Lab::new();
    let games =
        ["1 2 3", "1 2 3 4", "1 2 3 --targets 1..9", "1 2 3 --faces 1..4", "1 2 3 --use some"];
    let rate = |lab: &Lab, game: &str| {
        lab.run(&format!("dice rate 9 {game}")).exits(0).says("Tiers 2 to 5 start at").err
    };
    let fresh = games.map(|game| rate(&Lab::new(), game));
    for _ in 0..2 {
        assert_eq!(games.map(|game| rate(&lab, game)), fresh);
    }
    let entries = files(&lab.path(CACHE));
    assert_eq!(entries.len(), games.len());
    for (name, bytes) in entries {
        let damaged = String::from_utf8(bytes).unwrap().replace('[', "[1");
        lab.write(&format!("{CACHE}/{name}"), damaged);
    }
    assert_eq!(games.map(|game| rate(&lab, game)), fresh);
}
