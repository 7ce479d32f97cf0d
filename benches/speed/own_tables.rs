//! Five tables over the 1.7 million sets of 8 dice: a first run, and then two edits.

use std::ffi::OsStr;

use crate::measure::{Cost, measure, quicker, under_parent};
use crate::questions::print_row;
use crate::ratios::EARLIER_VARIABLE;

const ROUNDS: usize = 5;
const STEPS: [&str; 4] = [
    "five tables, the first run",
    "five tables, a new title",
    "five tables, a new `show`",
    "five tables, on two threads",
];

/// The first table has this `title` and `function`.
fn config(title: &str, function: &str) -> String {
    let table = |face: u32| {
        let (title, function) = if face == 1 { (title, function) } else { ("", "mean") };
        format!(
            "[table.t{face}]\nfrom = 'x/sets'\nby = 'how_many(dice, {face}) as n'\n\
             show = '{function}(difficulty_pct)'\ntitle = '{title}'\n"
        )
    };
    let tables: String = (1..=5).map(table).collect();
    format!("[output]\ncharts = []\nreports = []\n[dice.x]\ncount = 8\n{tables}")
}

/// The cost of each of the [`STEPS`].
fn one_round(program: &OsStr) -> [Cost; 4] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let run = |title: &str, function: &str, out: &str, threads: &str| {
        std::fs::write(folder.path().join("c.toml"), config(title, function)).expect("a config");
        let arguments = ["run", "c.toml", "--out", out, "--threads", threads];
        let cost = measure(under_parent(program).current_dir(folder.path()).args(arguments));
        // Eight ones make just the targets from 1 to 8.
        let first = std::fs::read_to_string(folder.path().join(out).join("tables/t1.csv"));
        let first = first.expect("a table");
        assert!(first.starts_with(&format!("n,{function}(")) && first.ends_with("\n8,94.4444\n"));
        cost
    };
    [
        run("Old", "mean", "one", "1"),
        run("New", "mean", "one", "1"),
        run("New", "median", "one", "1"),
        run("Old", "mean", "two", "2"),
    ]
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    if !is_wanted("five tables") {
        return;
    }
    println!("\nfive tables");
    let programs =
        [Some(env!("CARGO_BIN_EXE_puzzlelab").into()), std::env::var_os(EARLIER_VARIABLE)];
    let programs: Vec<_> = programs.into_iter().flatten().collect();
    let mut best: Vec<[Cost; 4]> = programs.iter().map(|program| one_round(program)).collect();
    for _ in 1..ROUNDS {
        for (best, program) in best.iter_mut().zip(&programs) {
            for (best, cost) in best.iter_mut().zip(one_round(program)) {
                *best = quicker(best.clone(), cost);
            }
        }
    }
    for (step, name) in STEPS.iter().enumerate() {
        print_row(name, &best[0][step], best.get(1).map(|it| ("the earlier build", &it[step])));
    }
    let [one, .., two] = &best[0];
    println!("a second thread makes them {:.2} times as fast", one.wall_seconds / two.wall_seconds);
}
