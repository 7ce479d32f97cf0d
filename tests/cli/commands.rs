//! The commands for one set or one pendant, `init` and `completions`.

mod hints;
#[cfg(unix)]
mod home;

use serde_json::json;

use crate::lab::*;
use crate::process::Process;

fn run(line: &str) -> Ran {
    Lab::new().run(line)
}

#[test]
fn exit_statuses_tell_outcomes_apart() {
    // An outcome is a result, so it goes to standard output.
    for (line, status, result) in [
        ("dice solve 9 1 2 3", 0, "= 9"),
        ("dice solve 100 1 2 3", 1, "No solution"),
        ("dice solve 100 1 2 3 --all", 1, "No solution"),
        ("dice eval \"1 + 1 = 3\"", 1, "2\n"),
        ("jewels solve DD --board 1x2", 0, "expanded 0"),
        ("jewels solve DR --board 1x2", 1, "bfs: unsolvable"),
        ("jewels solve DREREDEDR --strategy dls --depth-limit 3", 3, "dls: cutoff"),
        ("jewels solve DREREDEDR --max-nodes 5 --method search", 3, "bfs: limit"),
        ("completions bash", 0, "puzzlelab"),
    ] {
        run(line).exits(status).prints(result);
    }
    for (line, error) in [
        ("dice eval \"1 / 0\"", "divides by zero"),
        ("dice eval 1 2 --codes 1,1", "give 1, not 2"),
        ("dice solve x 1", "\"x\" is not a whole number"),
        ("dice roll -1", "cannot roll -1 dice"),
        ("dice solve 1 7 --faces 1..6", "cannot give this 7"),
        ("dice difficulty 1 --faces 1 --pool 1", "contradict each other"),
        ("dice solve 1 1 --limit 5", "not provided:\n  --all"),
        ("jewels solve DRE", "has 3 jewels"),
        ("jewels cast DDDDDDDDD D4", "\"D4\" is not a cell"),
        ("run missing.toml", "there is no such file"),
        ("run c.toml --threads 0", "invalid value '0' for '--threads"),
        ("run c.toml --shard 0/2", "invalid value '0/2' for '--shard"),
        ("", "Usage: puzzlelab"),
    ] {
        assert_eq!(run(line).exits(2).says(error).out, "", "{line}");
    }
}

#[test]
fn json_uses_the_tables_names() {
    assert_eq!(
        run("dice solve -1 -3,2 --json").json(),
        json!({"dice_count": 2, "dice": [-3, 2], "target": -1, "solvable": true, "solution": "(-3) + 2 = -1", "codes": [1], "nearest": null})
    );
    assert_eq!(run("dice solve 100 [1 2 3] --json").json()["nearest"], 9);
    assert_eq!(
        run("dice difficulty 1 1 3 --json").json()["difficulty_pct"].as_f64(),
        Some(100.0 * 138.0 / 144.0)
    );
    assert_eq!(run("dice eval 1 2 3 --codes 1,3 --json").json()["value"], 9);
    assert_eq!(run("dice eval \"1 ÷ 3\" --division fraction --json").json()["value"], "1/3");
    assert_eq!(run("jewels cast dre red edr b2 --json").json()["pendant"], "DEEEDRERR");
    assert_eq!(
        run("jewels solve DED/EEE/DED --json").json(),
        json!({
            "start": "DEDEEEDED", "strategy": "bfs", "status": "solved", "length": 1, "optimal_length": 1, "goal": "DDDDDDDDD",
            "expanded": 1, "generated": 5, "frontier": 4, "stored": 6, "method": "searched", "moves": ["B2"],
            "peak_stored": 6,
        })
    );
}

#[test]
fn a_chosen_seed_repeats_the_roll() {
    let first = run("dice roll 20 --json").json();
    assert_eq!(run(&format!("dice roll 20 --seed {}L --json", first["seed"])).json(), first);
    run("dice roll 2").exits(0).says("seed ");
    assert_eq!(run("dice roll 8 --seed -1 --sides 12").out, "6 6 4 12 9 7 10 7\n");
    let mut pool: Vec<String> =
        run("dice roll 4 --pool 1,2,2,9").out.split_whitespace().map(String::from).collect();
    pool.sort();
    assert_eq!(pool, ["1", "2", "2", "9"]);
}

#[test]
fn truth_flags_work_with_or_without_a_value() {
    for (flag, pendant) in [
        ("--wrap", "RRDR"),
        ("--wrap true", "RRDR"),
        ("--wrap=false", "RRDD"),
        ("--wrap false", "RRDD"),
    ] {
        assert_eq!(
            run(&format!("jewels cast --board 1x4 --json {flag} DDDD A1")).json()["pendant"],
            pendant
        );
    }
}

#[test]
fn a_star_that_became_file_names_is_explained() {
    let lab = Lab::with("");
    lab.run("dice eval 2 c.toml 3").exits(2).says("shell");
    lab.write("x", "");
    assert_eq!(lab.run("dice eval 2 x 3").out, "6\n");
}

#[test]
fn a_search_too_large_to_run_is_derived_and_says_so() {
    run("jewels solve RRDREDEER --strategy ids").exits(0).prints("4,523,351,875").prints("derived");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let lab = Lab::new();
    let mut child =
        Process::spawn(&mut lab.command("dice solve 1 1 1 1 1 1 1 1 1 1 1 --all --limit 100000"));
    child.close_stdout();
    assert_eq!(Ran::from(child.wait()).exits(0).err, "");
}

#[test]
fn init_never_overwrites_and_every_line_of_its_config_works() {
    let lab = Lab::new();
    lab.run("init").exits(0);
    let starter = lab.read("experiment.toml");
    let is_setting = |rest: &&str| rest.split(' ').nth(1) == Some("=");
    let settings: Vec<_> =
        starter.lines().filter_map(|line| line.strip_prefix("# ")).filter(is_setting).collect();
    assert!(settings.len() > 10, "{settings:?}");
    for setting in settings {
        lab.write("c.toml", starter.replace(&format!("# {setting}"), setting));
        lab.run("run c.toml --dry-run").exits(0).prints(DRY_RUN_ENDED);
    }
    lab.write("experiment.toml", "mine");
    lab.run("init").exits(2).says("already exists");
    assert_eq!(lab.read("experiment.toml"), "mine");
}
