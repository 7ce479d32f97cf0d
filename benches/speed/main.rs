//! Times whole runs of puzzlelab beside plain programs, in turn, and prints the ratios.
//!
//! `cargo bench` runs everything; `cargo bench -- bfs` runs the rows whose names contain `bfs`.

mod baselines;
mod measure;

use std::collections::HashMap;

use measure::{Cost, measure, under_parent};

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
            overheads(&is_wanted);
        }
    }
}

fn against_baselines(is_wanted: &dyn Fn(&str) -> bool) {
    let unsolvable = Check::Column("unsolvable_total");
    let lights_out = "board = '5x5'\njewels = 'OX'\ngoal = 'O'\n";
    let rows = [
        ("9 dice, summaries", dice(9, SUMMARIES), "plain-dice", unsolvable),
        ("9 dice, with sets.csv", dice(9, ""), "plain-dice", unsolvable),
        ("10 dice, with sets.csv", dice(10, ""), "plain-dice", Check::None),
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
        let this = std::env::current_exe().expect("the benchmark's own path");
        let plain = baselines.entry(baseline).or_insert_with(|| {
            best(|| measure(under_parent(&this).args(["--baseline", baseline])))
        });
        let ours = best(|| Run::new(&config).measure(&["--threads", "1"]));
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
        let cpu = ours.cpu_seconds;
        let peak = ours.peak_megabytes;
        let theirs = plain.cpu_seconds;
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
        let wall = |threads| Run::new(&config).measure(&["--threads", threads]).wall_seconds;
        let [one, two] = best_in_turn(20, ["1", "2"], wall);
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

/// Each setting's best time. Taking turns keeps a slow moment from falling on just one.
fn best_in_turn<T: Copy, const N: usize>(
    rounds: usize,
    settings: [T; N],
    time: impl Fn(T) -> f64,
) -> [f64; N] {
    (0..rounds).fold([f64::MAX; N], |best, _| {
        std::array::from_fn(|which| best[which].min(time(settings[which])))
    })
}

fn overheads(is_wanted: &dyn Fn(&str) -> bool) {
    println!();
    if is_wanted("shards") {
        let shard = |number| {
            Run::new(&dice(11, SUMMARIES))
                .measure(&["--threads", "1", "--shard", &format!("{number}/8")])
                .cpu_seconds
        };
        let seconds = best_in_turn(3, [1, 2, 3, 4, 5, 6, 7, 8], shard);
        println!(
            "shards: the slowest of 8 on 11 dice takes {:.2} times the mean",
            8.0 * seconds.into_iter().fold(0.0, f64::max) / seconds.iter().sum::<f64>()
        );
    }
    if is_wanted("checkpoints") {
        let every = |seconds: &str| {
            let flags = ["--threads", "1"];
            Run { checkpoint_seconds: seconds.into(), ..Run::new(&dice(11, SUMMARIES)) }
                .measure(&flags)
                .wall_seconds
        };
        let [usual, never] = best_in_turn(5, ["2", "1000000"], every);
        println!("checkpoints: 11 dice take {:.3} times as long as without them", usual / never);
    }
    if is_wanted("from") {
        let with_rows = |rows: u32| {
            let run = Run::new(&format!("[jewels.x]\nfrom = 'in.csv'\n{BFS}"));
            let list: String = (0..rows).map(|row| format!("{row},DREREDEDR,B2 B2\n")).collect();
            std::fs::write(run.folder.path().join("in.csv"), format!("id,start,answer\n{list}"))
                .expect("a list");
            run.measure(&["--threads", "1"])
        };
        let [small, large] = [10_000, 100_000].map(|rows| best(|| with_rows(rows)).cpu_seconds);
        println!("from: a file of 100,000 rows costs {:.1} times one of 10,000", large / small);
    }
}

/// One run into an empty folder, without charts or reports.
struct Run {
    folder: tempfile::TempDir,
    checkpoint_seconds: String,
}

impl Run {
    fn new(experiment: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let config = format!("[output]\ndir = 'out'\ncharts = []\nreports = []\n{experiment}");
        std::fs::write(folder.path().join("bench.toml"), config).expect("a config");
        Self { folder, checkpoint_seconds: "2".into() }
    }

    /// The cost's output is `summary.csv`.
    fn measure(&self, flags: &[&str]) -> Cost {
        let mut command = under_parent(env!("CARGO_BIN_EXE_puzzlelab"));
        command.arg("run").arg(self.folder.path().join("bench.toml")).args(flags);
        let cost = measure(command.env("PUZZLELAB_CHECKPOINT_SECONDS", &self.checkpoint_seconds));
        Cost {
            output: std::fs::read_to_string(self.folder.path().join("out/x/summary.csv"))
                .unwrap_or_default(),
            ..cost
        }
    }
}
