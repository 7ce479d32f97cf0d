//! `--set` acts as a line of the config would.

use crate::lab::*;

const CONFIG: &str = "[dice.classroom]\ncount = 2\n[dice.copy]\nlike = 'classroom'\n\
    [jewels.p]\nboard = '2x2'\nvary = { wrap = [true, false], goal_test = ['expand'] }\n\
    [table.t]\nfrom = 'classroom/summary'\nshow = 'sets'\ndigits = 1\n";

#[test]
fn an_override_gives_the_tables_of_the_edited_file_and_is_recorded() {
    let edited = CONFIG
        .replace("count = 2", "count = '2..3'\noperators = '+ -'")
        .replace("[true, false]", "[true]")
        .replace("board", "strategies = ['ids', 'bfs']\nboard");
    let edited = Lab::after(&format!("csv = 'semicolon'\n{edited}"));
    let lab = Lab::with(CONFIG);
    let flags = "--set dice.classroom.count=9 --set dice.Classroom.count=2..3 \
        --set \"dice.classroom.operators = + -\" --set output.csv=semicolon \
        --set jewels.p.vary.wrap=[true] --set jewels.p.strategies=['ids','bfs']";
    lab.run(&format!("run c.toml {flags}")).exits(0);
    assert_same(&lab.tables("results/c"), &edited.tables("results/c"));
    let manifest = lab.read("results/c/manifest.toml");
    assert!(manifest.contains("\nset = ") && manifest.contains("\"output.csv=semicolon\""));
    lab.run(&format!("run c.toml {flags}")).exits(0).says("classroom: unchanged");

    lab.run("run c.toml").exits(0);
    assert_eq!(column(&lab.table("copy/summary"), "dice_count"), ["2"]);
    assert!(!lab.read("results/c/manifest.toml").contains("\nset = "));
}

#[test]
fn shards_are_merged_only_under_the_overrides_that_made_them() {
    let lab = Lab::with("[dice.d]\ncount = 2");
    for shard in ["1/2", "2/2"] {
        lab.run(&format!("run c.toml --shard {shard} --set dice.d.count=3")).exits(0);
    }
    lab.run("merge c.toml").exits(2).says("from other settings");
    lab.run("merge c.toml --set dice.d.count=3").exits(0);
    assert_eq!(lab.table("d/sets").len(), 216);
}

#[test]
fn an_error_names_the_flag() {
    let lab = Lab::with(CONFIG);
    for (flag, message) in [
        (
            "dice.clasroom.count=7",
            "the config has no [dice.clasroom]; did you mean `dice.classroom`?",
        ),
        ("classroom.count=7", "did you mean `dice.classroom`?"),
        ("count=7", "put its section and a dot before the key"),
        ("dice.classroom=7", "[dice.classroom] is a section; add a dot and a key"),
        ("dice.classroom.cuont=7", "did you mean `count`?"),
        ("dice.classroom.count=seven", "\"seven\" is not a whole number"),
        ("dice.classroom.count", "this takes a key and a value"),
        ("dice..count=1", "this takes a key and a value"),
        ("table.t.digits.sets=2", "`digits` is a value, not a table, at c.toml:"),
        ("table.t.where=setts>1", "there is no column `setts`"),
        ("jewels.p.strategies=[bfs,ids]", "The value is not TOML"),
    ] {
        let ran = lab.run(&format!("run c.toml --set {flag}")).exits(2).says(message);
        assert!(ran.err.starts_with(&format!("error: --set {flag}: ")), "{}", ran.err);
    }
    assert!(!lab.path("results").exists());
}
