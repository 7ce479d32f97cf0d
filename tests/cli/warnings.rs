//! Warnings survive `--quiet`, come last on the terminal, and head the report.

use crate::lab::*;

#[test]
fn warnings_come_last_and_head_the_report() {
    let lab = Lab::new();
    let config =
        |keys: &str| format!("[output]\ncharts = []\n[dice.a]\n{keys}\n[dice.b]\ndifficulty = 1");
    let warnings = || {
        let page = lab.read("results/c/report.html");
        page[..page.find("</aside>").unwrap()].matches("<li>").count()
    };
    lab.write("c.toml", config("seed = 3"));
    for command in ["run c.toml", "run c.toml", "run c.toml --quiet", "plot results/c"] {
        let ran = lab.run(command).exits(0).says("c.toml:4:8: seed").says("b: nothing passed");
        let mut from_the_first = ran.err.lines().skip_while(|line| !line.starts_with("warning"));
        assert!(from_the_first.all(|line| line.starts_with("warning")), "{}", ran.err);
        assert_eq!((ran.err.matches("warning").count(), warnings()), (2, 2), "{command}");
    }
    lab.write("c.toml", config(""));
    lab.run("run c.toml").exits(0).says("a: unchanged");
    assert_eq!(warnings(), 1);
    lab.write("results/c/a/summary.csv", lab.read("results/c/a/summary.csv").replace("216", "215"));
    assert_eq!(lab.run("plot results/c").exits(0).err.matches("a/summary.csv").count(), 1);
    assert_eq!(warnings(), 2);
}

#[test]
fn a_comma_in_a_number_is_never_silently_a_list() {
    let lab = Lab::new();
    lab.run("dice difficulty 1 2 --targets 1..1,000").exits(0).says("of 1,000 targets");
    lab.run("dice difficulty 1 2 --targets 1..2,500").exits(2).says("\"1..2500\"");
    lab.run("dice difficulty 1 2 --targets 1,500").exits(0).says("warning: --targets");
    assert!(!lab.run("dice difficulty 1 2 --targets 100,200").exits(0).err.contains("warning"));
}

#[test]
fn negative_dice_in_a_file_are_no_date() {
    let lab = Lab::with("[dice.a]\nfrom = 'in.csv'");
    lab.write("in.csv", "dice\n-3 2\n");
    lab.run("run c.toml").exits(0);
    assert_eq!(lab.table("a/sets")[0]["dice"], "[-3 2]");
}

#[test]
fn what_may_mean_something_else_is_named() {
    let problems = "[problems.x]\nrules = 24\nfrom = 'f.csv'";
    for (config, file, status, words) in [
        (problems, "Name,Card 1,Card 2,Card 3,Card 4\nclassic,3,3,8,8\n", 0, "die_1"),
        (problems, "name,Target\nclassic,24\n", 0, "die_1"),
        (problems, "dice,goal\n3 3 8 8,10\n", 0, "target = \"goal\""),
        (problems, "dice\n3 3 8 8 24\n", 0, "among its dice"),
        ("[dice.x]\nvary = { faces = [4, 6] }", "", 0, "write \"1..6\""),
        ("[dice.x]\nsample = 1.000", "", 2, "\"1.000\" is not a whole number"),
        ("[dice.x]\nsample = 1,000", "", 2, "write 1000"),
        ("[dice.x]\ntargets = [1,000]", "", 2, "write 1000"),
        ("[jewels.x]\ndepth_limit = '2..4'", "", 2, "vary = { depth_limit"),
    ] {
        let lab = Lab::with(config);
        lab.write("f.csv", file);
        lab.run("run c.toml --quiet").exits(status).says(words);
    }
    let lab = Lab::new();
    lab.run("dice rate 3 3 8 8 24 --rules 24").exits(0).says("put it first");
    lab.run("dice rate 24 3 3 8 8").exits(1).says("add --rules 24");
}

#[test]
fn a_limit_that_stops_only_some_searches_is_named() {
    let warns_and_notes = |keys: &str| {
        let lab = Lab::new();
        let experiment =
            "strategies = ['astar', 'bfs']\nsample = 20\nvary = { max_nodes = [500, 900] }";
        lab.write(
            "c.toml",
            format!("[output]\ncharts = ['svg']\n[jewels.x]\n{experiment}\n{keys}"),
        );
        let warnings = lab.run("run c.toml").exits(0).err;
        [
            warnings.matches("does not stop bfs,").count() == 1,
            lab.read("results/c/x/comparison.svg").contains("did not stop bfs,"),
        ]
    };
    assert_eq!(warns_and_notes(""), [true; 2]);
    assert_eq!(warns_and_notes("method = 'search'"), [false; 2]);
}

#[test]
fn an_answer_to_no_question_is_not_blamed_on_the_name() {
    let lab = Lab::with("[problems.x]\nfrom = 'class.csv'\neach = 2");
    lab.write("class.csv", "name\nAmy\nBo\n");
    lab.run("run c.toml").exits(0);
    lab.write("in.csv", "name,question,answer\nAmy,5,1+2\nBo,1,1+2\n");
    lab.configure("[problems.x]\nfrom = 'class.csv'\neach = 2\nanswers = 'in.csv'");
    let ran = lab.run("run c.toml").exits(0).says("no such question").says("line 2 (\"Amy\")");
    assert!(!ran.err.contains("cannot be matched"));
}

#[test]
fn the_terminal_gives_the_weighted_mean_where_it_differs() {
    let says_weighted = |keys: &str| {
        Lab::with(&format!("[dice.x]\n{keys}")).run("run c.toml").exits(0).out.contains("weighted")
    };
    assert!(says_weighted("order = 'any'") && !says_weighted(""));
}
