//! Questions and figures, beside the scripts that a user would otherwise write.

use std::collections::BTreeMap;
use std::path::Path;

use crate::measure::{Cost, best, best_in_turn, measure, under_parent};

/// Names a Python script that prints the mean difficulty by `die_1` and `die_2` of the `sets.csv`
/// that it is given, as a user of pandas would.
const SCRIPT_VARIABLE: &str = "PUZZLELAB_GROUP_SCRIPT";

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

/// Panics unless `cost` printed the means that a plain loop finds.
fn check(cost: &Cost, sets: &Path, dice: [u32; 2]) {
    let mut reader = csv::Reader::from_path(sets).expect("the sets");
    let header = reader.headers().expect("a header").clone();
    let names = [format!("die_{}", dice[0]), format!("die_{}", dice[1]), "difficulty_pct".into()];
    let places = names.map(|name| header.iter().position(|it| it == name).expect("a column"));
    let mut sums: BTreeMap<[u32; 2], (f64, f64)> = BTreeMap::new();
    for row in reader.records().map(|row| row.expect("a row")) {
        let [a, b, difficulty] = places.map(|place| row[place].parse::<f64>().expect("a number"));
        let (sum, count) = sums.entry([a as u32, b as u32]).or_default();
        (*sum, *count) = (*sum + difficulty, *count + 1.0);
    }
    assert_eq!(cost.output.lines().count(), 1 + sums.len());
    for (line, ([a, b], (sum, count))) in cost.output.lines().skip(1).zip(sums) {
        let mean = line.strip_prefix(&format!("{a},{b},")).and_then(|it| it.parse::<f64>().ok());
        assert!(mean.is_some_and(|mean| (mean - sum / count).abs() < 1e-4), "{line}");
    }
}

fn print_row(name: &str, this: &Cost, other: Option<(&str, &Cost)>) {
    let spelled =
        |cost: &Cost| format!("{:7.3} s {:4.0} MB", cost.cpu_seconds, cost.peak_megabytes);
    let beside = other.map(|(name, that)| {
        format!("; {name:16} {}; ratio {:.3}", spelled(that), this.cpu_seconds / that.cpu_seconds)
    });
    println!("{name:32} {}{}", spelled(this), beside.unwrap_or_default());
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    if !is_wanted("questions") {
        return;
    }
    println!("\nquestions");
    let folder = after("[dice.all]\ncount = 9\n[dice.tenth]\ncount = 9\nsample = 1_007_770");
    let sets = |experiment: &str| folder.path().join(format!("out/{experiment}/sets.csv"));
    let ask = |experiment: &str, [a, b]: [u32; 2]| {
        let sql = format!(
            "select die_{a}, die_{b}, mean(difficulty_pct) from '{experiment}/sets' group by 1, 2"
        );
        puzzlelab(folder.path(), &["query", "out", &sql, "--csv"])
    };
    let script = std::env::var_os(SCRIPT_VARIABLE).map(|script| {
        let cost = best(|| measure(under_parent("python3").arg(&script).arg(sets("all"))));
        check(&cost, &sets("all"), [1, 2]);
        cost
    });
    for (name, dice) in [("9 dice by the first two", [1, 2]), ("9 dice by the last two", [8, 9])] {
        let [all, tenth] = best_in_turn(["all", "tenth"], |experiment| ask(experiment, dice));
        check(&all, &sets("all"), dice);
        check(&tenth, &sets("tenth"), dice);
        print_row(name, &all, Some(("a tenth of them", &tenth)));
        script.iter().for_each(|script| print_row(name, &all, Some(("the script", script))));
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
    let ours = best(|| {
        let title = titles.replace(titles.get() + 1);
        std::fs::write(folder.path().join("c.toml"), format!("{config}title = 'Try {title}'"))
            .expect("a config");
        puzzlelab(folder.path(), &["run", "c.toml", "--only", "cost"])
    });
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
