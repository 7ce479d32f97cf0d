//! Questions and figures, beside the scripts that a user would otherwise write.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use crate::measure::{Cost, best, measure, under_parent};
use crate::ratios::EARLIER_VARIABLE;

/// Names Python scripts, as `PATH` names folders. Each is given a `sets.csv`, `mean` or `median`, and
/// some columns, and prints that of `difficulty_pct` by those columns, as CSV.
const SCRIPTS_VARIABLE: &str = "PUZZLELAB_GROUP_SCRIPTS";

const GROUPINGS: [(&str, &[&str]); 5] = [
    ("mean", &["die_1", "die_2"]),
    ("mean", &["die_8", "die_9"]),
    ("median", &["die_8", "die_9"]),
    ("median", &["solvable_targets"]),
    ("mean", &["die_9", "die_7", "die_5", "die_3", "die_2", "die_1"]),
];

fn puzzlelab(folder: &Path, arguments: &[&str]) -> Cost {
    measure(under_parent(env!("CARGO_BIN_EXE_puzzlelab")).current_dir(folder).args(arguments))
}

/// A folder in which `c.toml` has been run into `out`.
fn after(config: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let config = format!("[output]\ndir = 'out'\ncharts = []\nreports = []\n{config}");
    std::fs::write(folder.path().join("c.toml"), config).expect("a config");
    puzzlelab(folder.path(), &["run", "c.toml", "--quiet"]);
    folder
}

/// Each group's key, and then its mean or median, by a plain loop.
fn expected_rows(sets: &Path, function: &str, by: &[&str]) -> Vec<Vec<f64>> {
    let mut reader = csv::Reader::from_path(sets).expect("the sets");
    let header = reader.headers().expect("a header").clone();
    let column = |name: &str| header.iter().position(|header| header == name).expect("a column");
    let (keys, difficulty) =
        (by.iter().map(|name| column(name)).collect::<Vec<_>>(), column("difficulty_pct"));
    let mut groups: BTreeMap<Vec<u32>, Vec<f64>> = BTreeMap::new();
    for row in reader.records().map(|row| row.expect("a row")) {
        let key = keys.iter().map(|&index| row[index].parse().expect("a count")).collect();
        groups.entry(key).or_default().push(row[difficulty].parse().expect("a number"));
    }
    let row = |(key, mut values): (Vec<u32>, Vec<f64>)| {
        values.sort_by(f64::total_cmp);
        let result = match function {
            "mean" => values.iter().sum::<f64>() / values.len() as f64,
            _ => values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]),
        };
        key.into_iter().map(f64::from).chain([result]).collect()
    };
    groups.into_iter().map(row).collect()
}

fn check(cost: &Cost, expected: &[Vec<f64>]) {
    assert_eq!(cost.output.lines().count(), 1 + expected.len());
    for (line, expected) in cost.output.lines().skip(1).zip(expected) {
        let cells = line.split(',').map(|cell| cell.parse::<f64>().expect("a number"));
        assert_eq!(cells.clone().count(), expected.len(), "{line}");
        assert!(
            cells.zip(expected).all(|(cell, expected)| (cell - expected).abs() < 1e-4),
            "{line}"
        );
    }
}

pub fn print_row(name: &str, this: &Cost, other: Option<(&str, &Cost)>) {
    let format_cost =
        |cost: &Cost| format!("{:7.3} s {:4.0} MB", cost.cpu_seconds, cost.peak_megabytes);
    let beside = other.map(|(name, that)| {
        format!(
            "; {name:16} {}; ratio {:.3}",
            format_cost(that),
            this.cpu_seconds / that.cpu_seconds
        )
    });
    println!("{name:32} {}{}", format_cost(this), beside.unwrap_or_default());
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    if !is_wanted("questions") {
        return;
    }
    println!("\nquestions");
    let folder = after("[dice.all]\ncount = 9\n[dice.one]\ncount = 1");
    let sets = folder.path().join("out/all/sets.csv");
    let scripts = std::env::var_os(SCRIPTS_VARIABLE);
    for (function, by) in GROUPINGS {
        let (expected, keys) = (expected_rows(&sets, function, by), by.join(", "));
        let name = format!("{function} by {keys}");
        let sql =
            format!("select {keys}, {function}(difficulty_pct) from 'all/sets' group by {keys}");
        let ours = best(|| puzzlelab(folder.path(), &["query", "out", &sql, "--csv"]));
        check(&ours, &expected);
        print_row(&name, &ours, None);
        for script in scripts.iter().flat_map(std::env::split_paths) {
            let theirs = best(|| {
                measure(under_parent("python3").args([&script, &sets]).arg(function).args(by))
            });
            check(&theirs, &expected);
            print_row(
                &name,
                &ours,
                Some((&script.file_name().unwrap_or_default().to_string_lossy(), &theirs)),
            );
        }
    }
    // Each is another way to ask for the mean by the last die.
    let expected = expected_rows(&sets, "mean", &["die_9"]);
    for (name, key, tables) in [
        ("mean by an expression", "cast(substr(a.dice, 18, 1) as integer) + 0", "'all/sets' a"),
        ("mean after a join", "b.die_1", "'all/sets' a join 'one/sets' b on a.die_9 = b.die_1"),
    ] {
        let sql = format!("select {key}, mean(a.difficulty_pct) from {tables} group by 1");
        let ask = |program: &OsStr| {
            let arguments = ["query", "out", &sql, "--csv"];
            let cost =
                best(|| measure(under_parent(program).current_dir(folder.path()).args(arguments)));
            check(&cost, &expected);
            cost
        };
        let earlier = std::env::var_os(EARLIER_VARIABLE).map(|program| ask(&program));
        let ours = ask(env!("CARGO_BIN_EXE_puzzlelab").as_ref());
        print_row(name, &ours, earlier.as_ref().map(|cost| ("the earlier build", cost)));
    }
}

/// Names a Python script that draws `configs/paper.toml`'s first figure from the `starts.csv` that
/// it is given, into the PDF file named after that.
const FIGURE_SCRIPT_VARIABLE: &str = "PUZZLELAB_FIGURE_SCRIPT";

pub fn print_figures(is_wanted: &dyn Fn(&str) -> bool) {
    if !is_wanted("figures") {
        return;
    }
    println!("\nfigures");
    let paper = include_str!("../../configs/paper.toml");
    let cost = &paper[paper.find("[figure.cost]").expect("a figure")
        ..paper.find("[figure.cost-grey]").expect("the next")];
    let folder = after(&format!("[jewels.pendant]\nstrategies = ['bfs', 'ids', 'astar']\n{cost}"));
    let config = std::fs::read_to_string(folder.path().join("c.toml")).expect("the config");
    let titles = std::cell::Cell::new(0);
    // Each program has a results folder of its own.
    let redraw = |program: &OsStr, out: &str| {
        best(|| {
            let title = titles.replace(titles.get() + 1);
            std::fs::write(folder.path().join("c.toml"), format!("{config}title = 'Try {title}'"))
                .expect("a config");
            measure(
                under_parent(program)
                    .current_dir(folder.path())
                    .args(["run", "c.toml", "--only", "cost", "--out", out]),
            )
        })
    };
    let earlier = std::env::var_os(EARLIER_VARIABLE).map(|program| redraw(&program, "earlier"));
    let ours = redraw(env!("CARGO_BIN_EXE_puzzlelab").as_ref(), "out");
    print_row(
        "a figure with a new title",
        &ours,
        earlier.as_ref().map(|cost| ("the earlier build", cost)),
    );
    let numbers =
        std::fs::read_to_string(folder.path().join("out/figures/cost.csv")).expect("its numbers");
    assert!(numbers.contains("\nbfs,7,2021.5000,1508,3058\n"));
    let script = std::env::var_os(FIGURE_SCRIPT_VARIABLE).map(|script| {
        let files = ["out/pendant/starts.csv", "theirs.pdf"].map(|name| folder.path().join(name));
        best(|| measure(under_parent("python3").arg(&script).args(&files)))
    });
    print_row("a figure with a new title", &ours, script.as_ref().map(|cost| ("the script", cost)));

    let scatter = "[figure.f]\nfrom = 'all/sets'\nmark = 'points'\nx = 'sum_of(dice)'\ny = 'difficulty_pct'\nformats = ['pdf', 'png']";
    let folder = after(&format!("[dice.all]\ncount = 9\n{scatter}"));
    std::fs::remove_file(folder.path().join("out/figures/f.csv")).expect("its numbers");
    let cost = puzzlelab(folder.path(), &["run", "c.toml", "--only", "f"]);
    let numbers =
        std::fs::read_to_string(folder.path().join("out/figures/f.csv")).expect("its numbers");
    assert_eq!(numbers.lines().count(), 1 + 6usize.pow(9));
    print_row("a scatter of 10 million sets", &cost, None);
}
