//! Times whole runs of puzzlelab beside plain programs, in turn, and prints the ratios.
//!
//! `cargo bench` runs everything; `cargo bench -- bfs` runs the rows whose names contain `bfs`.

mod baselines;
mod measure;

use std::collections::HashMap;
use std::ffi::OsString;

use measure::{Cost, measure};

/// A quick run is repeated until it has taken this long, and its best time counts.
const SECONDS_PER_ROW: f64 = 4.0;

/// The total that a run must share with its baseline.
#[derive(Clone, Copy)]
enum Check {
    Column(&'static str),
    /// The mean length times the number of starts.
    Spells,
    /// The baseline does other work, and serves only as a unit of time.
    None,
}

const SUMMARIES: &str = "tables = []\n";
const BFS: &str = "strategies = ['bfs']\n";
const SEARCHED_BFS: &str = "[jewels.x]\nstrategies = ['bfs']\nmethod = 'search'\n";
const COUNTDOWN: &str = "[dice.x]\nrules = 'countdown'\n";

fn dice(count: u32, more: &str) -> String {
    format!("[dice.x]\ncount = {count}\n{more}")
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("--baseline") => println!("{}", baselines::run(&arguments[1])),
        Some("--as-parent-of") => measure::act_as_parent(&arguments[1..]),
        // `cargo test --all-targets` runs this too, without the flag.
        _ if !arguments.iter().any(|argument| argument == "--bench") => {}
        _ => {
            let is_wanted = |name: &str| {
                arguments
                    .iter()
                    .filter(|word| !word.starts_with('-'))
                    .all(|word| name.contains(word))
            };
            against_baselines(&is_wanted);
            against_one_thread(&is_wanted);
        }
    }
}

fn against_baselines(is_wanted: &dyn Fn(&str) -> bool) {
    let (unsolvable, lights_out) =
        (Check::Column("unsolvable_total"), "board = '5x5'\njewels = 'OX'\ngoal = 'O'\n");
    let rows = [
        ("9 dice, summaries", dice(9, SUMMARIES), "plain-dice", unsolvable),
        ("9 dice, with sets.csv", dice(9, ""), "plain-dice", unsolvable),
        ("12 dice, summaries", dice(12, SUMMARIES), "plain-dice", Check::None),
        ("13 dice, summaries", dice(13, SUMMARIES), "plain-dice", Check::None),
        ("14 dice, summaries", dice(14, SUMMARIES), "plain-dice", Check::None),
        (
            "countdown, with sets.csv",
            COUNTDOWN.into(),
            "plain-countdown",
            Check::Column("solvable_total"),
        ),
        ("3x3 bfs, searched", SEARCHED_BFS.into(), "pathfinding-bfs", Check::Spells),
        ("3x3 bfs, derived", format!("[jewels.x]\n{BFS}"), "pathfinding-bfs", Check::Spells),
        (
            "5x5 lights out bfs, summaries",
            format!("[jewels.x]\n{lights_out}{BFS}{SUMMARIES}"),
            "pathfinding-bfs",
            Check::None,
        ),
        (
            "4x4 bfs, summaries",
            format!("[jewels.x]\nboard = '4x4'\n{BFS}{SUMMARIES}"),
            "pathfinding-bfs",
            Check::None,
        ),
        (
            "3x3 bidirectional",
            "[jewels.x]\nstrategies = ['bidirectional']\n".into(),
            "pathfinding-bidirectional",
            Check::Spells,
        ),
    ];
    println!(
        "{:30} {:>8} {:>8}  {:26} {:>8} {:>9}",
        "one thread", "CPU s", "peak MB", "baseline", "CPU s", "speed-up"
    );
    let mut baselines = HashMap::new();
    for (name, config, baseline, check) in rows.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let this = std::env::current_exe().expect("the benchmark's own path").into_os_string();
        let plain = baselines.entry(baseline).or_insert_with(|| {
            best(|| measure(&[this.clone(), "--baseline".into(), baseline.into()]))
        });
        let ours = best(|| run(&config, 1));
        let cell = |column: &str| {
            let [header, row] =
                [0, 1].map(|line| ours.output.lines().nth(line).expect("a summary row").split(','));
            header
                .zip(row)
                .find(|&(name, _)| name == column)
                .and_then(|(_, cell)| cell.parse::<f64>().ok())
                .expect("a number")
        };
        match (check, plain.output.parse::<f64>().expect("a total")) {
            (Check::Column(column), total) => assert_eq!(cell(column), total, "{name}"),
            (Check::Spells, total) => assert!(
                (cell("mean_length") * cell("starts") - total).abs() < 1.0,
                "{name}: {total}"
            ),
            (Check::None, _) => {}
        }
        let (cpu, peak, theirs) = (ours.cpu_seconds, ours.peak_megabytes, plain.cpu_seconds);
        println!(
            "{name:30} {cpu:8.3} {peak:8.0}  {baseline:26} {theirs:8.3} {:8.1}x",
            theirs / cpu
        );
    }
}

fn against_one_thread(is_wanted: &dyn Fn(&str) -> bool) {
    let rows = [
        ("threads: 10 dice, summaries", dice(10, SUMMARIES)),
        ("threads: 3x3 bfs, searched", SEARCHED_BFS.into()),
        ("threads: countdown", COUNTDOWN.into()),
    ];
    println!("\n{:30} {:>8} {:>8} {:>9}", "wall seconds", "1 thread", "2", "speed-up");
    for (name, config) in rows.into_iter().filter(|(name, _)| is_wanted(name)) {
        let [one, two] = [1, 2].map(|threads| best(|| run(&config, threads)).wall_seconds);
        println!("{name:30} {one:8.3} {two:8.3} {:8.2}x", one / two);
    }
}

fn best(once: impl Fn() -> Cost) -> Cost {
    let began = std::time::Instant::now();
    let mut best = once();
    while began.elapsed().as_secs_f64() < SECONDS_PER_ROW {
        best = std::cmp::min_by(best, once(), |a, b| a.wall_seconds.total_cmp(&b.wall_seconds));
    }
    best
}

/// One run into an empty folder, without charts or reports. Its output is `summary.csv`.
fn run(experiment: &str, threads: u32) -> Cost {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let config = folder.path().join("bench.toml");
    std::fs::write(
        &config,
        format!("[output]\ndir = 'out'\ncharts = []\nreports = []\n{experiment}"),
    )
    .expect("a config");
    let command = [env!("CARGO_BIN_EXE_puzzlelab"), "run", "--threads", &threads.to_string()]
        .map(OsString::from);
    let cost = measure(&[&command[..], &[config.into_os_string()]].concat());
    Cost {
        output: std::fs::read_to_string(folder.path().join("out/x/summary.csv"))
            .expect("a summary"),
        ..cost
    }
}
