//! Lists, rosters, filters and samples.

use std::collections::HashSet;

use crate::lab::*;

fn with_file(experiment: &str, file: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::with(&format!("{experiment}\nfrom = 'in.csv'"));
    lab.write("in.csv", file);
    lab
}

const BFS: &str = "[jewels.x]\nstrategies = ['bfs']";

#[test]
fn draws_are_the_same_in_every_release() {
    let lab = Lab::after(&format!(
        "{BFS}\nsample = 2\nseed = 7\n[jewels.y]\nboard = '4x4'\nstrategies = ['algebra']\nsample = 1\n\
         [dice.a]\ncount = [3, 12]\nsample = 1\nseed = -1\n[dice.b]\nrules = 24\nsample = 1\n[dice.c]\nrules = 24\nfaces = '1..500'\nsample = 1"
    ));
    let drawn = [
        ("x/starts", "start"),
        ("y/starts", "start"),
        ("a/sets", "dice"),
        ("b/sets", "dice"),
        ("c/sets", "dice"),
    ];
    assert_eq!(
        drawn.map(|(table, name)| column(&lab.table(table), name).join(" ")),
        [
            "DEDDDRRRD RDRREDDED",
            "DEEEEREDDRDEDDRD",
            "[4 3 3] [2 6 5 2 6 3 3 1 5 3 2 5]",
            "[2 4 5 7]",
            "[106 158 182 285]"
        ]
    );
}

#[test]
fn one_more_student_changes_nobody_elses_pendant() {
    let deal = |students: usize| {
        let roster: String = (0..students).map(|student| format!("{student:05},s\n")).collect();
        let lab = with_file(
            &format!("{BFS}\noptimal_length = '5..7'\ndistinct = 'symmetry'\nkeep = ['Status']"),
            format!("id,Status\n{roster}"),
        );
        lab.run("run c.toml").exits(0).says("taken as a class list");
        lab.table("x/starts")
    };
    let class = deal(300);
    let larger = deal(301);
    assert_eq!(class, larger[..300]);
    assert_eq!([&class[7]["id"], &class[7]["input_Status"]], ["00007", "s"]);
    assert_eq!(
        class.iter().map(|row| number(row, "length")).collect::<HashSet<u128>>(),
        [5, 6, 7].into()
    );
    let distinct = Lab::after(&format!(
        "{BFS}\ndistinct = 'symmetry'\nstarts = {:?}",
        column(&class, "start")
    ));
    assert_eq!(distinct.table("x/starts").len(), 300);
}

#[test]
fn lookalikes_are_dropped_from_lists_and_sweeps() {
    let lab = Lab::after(&format!(
        "{BFS}\ndistinct = 'symmetry'\nstarts = ['RDDDDDDDD', 'DDDDDDDDR', 'RRERRRRRR', 'EDDDDDDDD']"
    ));
    assert_eq!(column(&lab.table("x/starts"), "start"), ["RDDDDDDDD", "EDDDDDDDD"]);
    assert_eq!(
        Lab::after(&format!("{BFS}\ndistinct = 'symmetry'")).table("x/summary")[0]["starts"],
        "954"
    );
}

#[test]
fn a_filtered_sample_can_exhaust_its_range_and_no_more() {
    let sample =
        |size: usize| format!("[dice.x]\ncount = 5\ndifficulty = '54..57.6389'\nsample = {size}");
    let mut all = column(
        &Lab::after("[dice.x]\ncount = 5\ndifficulty = '54..57.6389'").table("x/sets"),
        "dice",
    );
    let mut drawn = column(&Lab::after(&sample(all.len())).table("x/sets"), "dice");
    assert_eq!(column(&Lab::after(&sample(3)).table("x/sets"), "dice"), drawn[..3]);
    Lab::with(&sample(all.len() + 1))
        .run("run c.toml")
        .exits(2)
        .says(&format!("only {} sets", all.len()))
        .says("54.1667..96.5278");
    all.sort();
    drawn.sort();
    assert_eq!(all, drawn);
    Lab::with("[dice.x]\ncount = 12\ndifficulty = 100\nsample = 2")
        .run("run c.toml")
        .exits(2)
        .says("2,000 random draws found no sets");
}

#[test]
fn a_samples_margin_is_students_interval() {
    let lab = Lab::after("[dice.x]\ncount = 5\nsample = 30\n[dice.whole]");
    let values: Vec<f64> = lab
        .table("x/sets")
        .iter()
        .map(|set| number(set, "unsolvable_targets") as f64 / 1.44)
        .collect();
    let mean = values.iter().sum::<f64>() / 30.0;
    let margin = 2.045_229_6
        * (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 29.0 / 30.0).sqrt();
    assert_eq!(
        column(&lab.table("dice_comparison"), "mean_margin"),
        [format!("{margin:.4}"), String::new()]
    );
}

#[test]
fn lists_keep_their_order_and_repeats() {
    let lab = Lab::after(
        "[dice.x]\nsets = ['6 5 4', [1, 2], '{6, 5, 4}']\n[dice.y]\nrules = 24\nsets = ['8 3 8 3']",
    );
    assert_eq!(column(&lab.table("x/sets"), "dice"), ["[6 5 4]", "[1 2]", "[6 5 4]"]);
    assert_eq!(column(&lab.table("x/summary"), "sets"), ["1", "2"]);
    assert_eq!(
        [&lab.table("y/sets")[0]["dice"], &lab.table("y/sets")[0]["weight"]],
        ["[3 3 8 8]", "36"]
    );
}

#[test]
fn answers_are_marked() {
    let lab = with_file(
        BFS,
        std::fs::read(project("tests/data/cases/answers-beside-starts.csv")).unwrap(),
    );
    lab.run("run c.toml").exits(0);
    assert_eq!(
        column(&lab.table("x/starts"), "verdict"),
        ["shortest", "valid", "wrong", "unreadable", "missing"]
    );
}

#[test]
fn a_list_saved_any_way_gives_the_same_table() {
    let table = |file: &[u8]| {
        let lab = with_file("[dice.x]", file);
        lab.run("run c.toml").exits(0);
        lab.read("results/c/x/sets.csv")
    };
    let plain = table("who,dice\nZoë,1 2 3\n=1+1,4 5\n".as_bytes());
    assert!(
        plain.starts_with('\u{FEFF}') && plain.contains(",Zoë\n") && plain.ends_with(",'=1+1\n"),
        "{plain}"
    );
    assert_eq!(
        table(b"Week 3;;\r\n;;\r\n DICE ;;who\r\n1,2,3;;Zo\xEB\r\n;;\r\n[4 5];; =1+1 \r\n"),
        plain
    );
}

#[test]
fn all_bad_rows_are_reported_at_once() {
    let lab =
        with_file("[dice.x]", "who,dice\na,1 2 3\nb,01/02/2003\n\nc,123\nd,1 2 x\ne,\nf,1,2,3\n");
    let ran = lab
        .run("run c.toml")
        .exits(2)
        .says("5 bad rows")
        .says("in.csv:3: \"01/02/2003\" looks like a date");
    ran.says("in.csv:5: \"123\" looks like a number")
        .says("in.csv:6: \"x\"")
        .says("in.csv:7: the `dice` cell is empty")
        .says("in.csv:8: the row has 4 cells");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_list_is_never_mistaken_for_a_roster() {
    with_file(BFS, "name,pendant\na,DREREDEDR\n")
        .run("run c.toml")
        .exits(2)
        .says("`pendant` looks like one");
    with_file(BFS, "DREREDEDR\nDDDDDDDDD\n").run("run c.toml").exits(2).says("no header");
    with_file("[dice.x]", "name,1,2\na,5,6\n")
        .run("run c.toml")
        .exits(0)
        .says("taken as a class list");
}
