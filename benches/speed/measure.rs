//! What one whole process costs.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// A quick run is repeated until it has taken this long, and its best time counts.
const SECONDS_PER_ROW: f64 = 4.0;
/// Runs that take turns go on for `SECONDS_IN_TURN`, within these numbers of rounds.
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 20;
const SECONDS_IN_TURN: f64 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cost {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
    pub output: String,
}

/// A command that runs `program` under a fresh copy of this one, whose only child it then is.
pub fn under_parent(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("the benchmark's own path"));
    command.arg("--as-parent-of").arg(program).stderr(Stdio::inherit());
    command
}

pub fn measure(command: &mut Command) -> Cost {
    let report = command.output().expect("a report");
    serde_json::from_slice(&report.stdout).unwrap_or_else(|_| panic!("{command:?} failed"))
}

pub fn best(once: impl Fn() -> Cost) -> Cost {
    let start_time = Instant::now();
    let mut best = once();
    while start_time.elapsed().as_secs_f64() < SECONDS_PER_ROW {
        best = quicker(best, once());
    }
    best
}

/// Each setting's best run. Taking turns keeps a slow moment from falling on just one.
pub fn best_in_turn<T: Copy>(settings: [T; 2], once: impl Fn(T) -> Cost) -> [Cost; 2] {
    let start_time = Instant::now();
    let has_time =
        |&round: &usize| round < MIN_ROUNDS || start_time.elapsed().as_secs_f64() < SECONDS_IN_TURN;
    let mut best = settings.map(&once);
    for _ in (1..MAX_ROUNDS).take_while(has_time) {
        for (best, setting) in best.iter_mut().zip(settings) {
            *best = quicker(best.clone(), once(setting));
        }
    }
    best
}

pub fn quicker(one: Cost, other: Cost) -> Cost {
    std::cmp::min_by(one, other, |a, b| a.wall_seconds.total_cmp(&b.wall_seconds))
}

pub fn act_as_parent(command: &[String]) {
    let start_time = Instant::now();
    let child = Command::new(&command[0]).args(&command[1..]).output().expect("a child process");
    let wall_seconds = start_time.elapsed().as_secs_f64();
    assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
    let (cpu_seconds, peak_megabytes) = usage_of_children().unwrap_or((wall_seconds, f64::NAN));
    let output = String::from_utf8_lossy(&child.stdout).trim().to_owned();
    println!("{}", serde_json::json!(Cost { wall_seconds, cpu_seconds, peak_megabytes, output }));
}

#[cfg(unix)]
fn usage_of_children() -> Option<(f64, f64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let unit = if cfg!(target_os = "macos") { 1e-6 } else { 1024e-6 };
    Some((
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
        usage.max_rss() as f64 * unit,
    ))
}

/// Elsewhere, wall time stands in for CPU time.
#[cfg(not(unix))]
fn usage_of_children() -> Option<(f64, f64)> {
    None
}
