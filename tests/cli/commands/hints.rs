//! "Did you mean" suggestions for mistyped commands, keys and names.

use crate::lab::*;

#[test]
fn a_command_that_lacks_a_word_is_completed() {
    for (typed, meant) in [
        ("experiment.toml --force", "run experiment.toml --force"),
        ("solve DREREDEDR", "jewels solve DREREDEDR"),
        ("jewels DRE/RED/EDR --strategy ids", "jewels solve DRE/RED/EDR --strategy ids"),
        ("drerededr", "jewels solve drerededr"),
        ("cast DREREDEDR B2", "jewels cast DREREDEDR B2"),
        ("solve 9 1 2 3", "dice solve 9 1 2 3"),
        ("dice 9 1 2 3", "dice solve 9 1 2 3"),
        ("eval \"1 + 2\"", "dice eval \"1 + 2\""),
        ("solve", "dice solve` or `puzzlelab jewels solve"),
    ] {
        Lab::new().run(typed).exits(2).says(&format!("did you mean `puzzlelab {meant}`?"));
    }
    Lab::new().run("jewels slove DREREDEDR").exits(2).says("'solve'");
}

#[test]
fn a_strategy_is_known_by_its_other_names_and_not_by_its_looks() {
    let solve =
        |name: &str| Lab::new().run(&format!("jewels solve DREREDEDR --strategy {name}")).exits(2);
    for (typed, meant) in [
        ("iddfs", "ids"),
        ("a*", "astar"),
        ("A-star", "astar"),
        ("breadth-first", "bfs"),
        ("Depth_First_Search", "dfs"),
        ("bidir", "bidirectional"),
    ] {
        solve(typed).says(&format!("did you mean `{meant}`?"));
    }
    for other in ["idastar", "ida*", "rbfs", "beam"] {
        assert!(!solve(other).says("the choices are bfs").err.contains("did you mean"), "{other}");
    }
}

#[test]
fn no_key_or_function_is_suggested_that_means_something_else() {
    for (config, unmeant) in [
        ("[jewels.a]\nmove_order = 1", "overrides"),
        ("[problems.a]\nhardest = 1", "handout"),
        (
            "[dice.a]\ncount = 2\n[table.t]\nfrom = 'a/sets'\nshow = 'arg_min(dice, difficulty_pct)'",
            "margin",
        ),
    ] {
        let err = Lab::with(config).run("run c.toml").exits(2).err;
        assert!(
            err.contains("choices are") && !err.contains(&format!("mean `{unmeant}`")),
            "{err}"
        );
    }
    for (typed, meant) in
        [("strategy", "strategies"), ("depth", "depth_limit"), ("length", "optimal_length")]
    {
        let ran = Lab::with(&format!("[jewels.a]\n{typed} = 1")).run("run c.toml");
        ran.exits(2).says(&format!("did you mean `{meant}`?"));
    }
}

#[test]
fn one_face_is_taken_for_a_number_of_sides() {
    for keys in ["faces = 8", "vary = { faces = [6, 8] }"] {
        let ran = Lab::with(&format!("[dice.a]\ncount = 2\n{keys}")).run("run c.toml").exits(0);
        assert!(ran.err.contains("warning") && ran.err.contains("write \"1..8\""), "{}", ran.err);
    }
}
