//! Runs that are cut short carry on, to the same tables.

use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::lab::*;
use crate::process::{Process, TIMEOUT};

const WORK: &str = "split_rows = 100_000\n[dice.a]\ncount = '6..7'\n[jewels.b]\nstrategies = ['bidirectional']\n[dice.c]\ncount = 8\ntables = []";

fn start(lab: &Lab, line: &str) -> Process {
    Process::spawn(lab.command(line).env("PUZZLELAB_CHECKPOINT_SECONDS", "0"))
}

#[test]
fn seeded_kills_never_show_a_partial_file_or_need_force() {
    let start_time = Instant::now();
    let whole = Lab::after(WORK).tables("results/c");
    let unbroken = start_time.elapsed();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut kills = 0;
    for shards in [0, 0, 0, 2] {
        let lab = Lab::with(WORK);
        let lines = (1..=shards).map(|shard| format!("run c.toml --shard {shard}/{shards}"));
        for line in
            lines.chain([if shards == 0 { "run c.toml" } else { "merge c.toml" }.to_owned()])
        {
            let deadline = Instant::now() + TIMEOUT;
            // Each attempt may live longer than the last, so that one gets through.
            for attempt in 0.. {
                assert!(Instant::now() < deadline, "`{line}` never finished");
                let mut child = start(&lab, &line);
                std::thread::sleep(
                    unbroken.mul_f64(random.random_range(0.0..0.04) * f64::from(attempt)),
                );
                let has_ended = child.has_exited();
                child.kill();
                let ran = Ran::from(child.wait());
                lab.tables("results/c")
                    .iter()
                    .for_each(|(name, bytes)| assert!(whole[name] == *bytes, "{name} is partial"));
                if has_ended {
                    ran.exits(0);
                    break;
                }
                kills += 1;
            }
        }
        assert_same(&lab.tables("results/c"), &whole);
    }
    assert!(kills >= 5);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_a_checkpoint_and_says_how_to_go_on() {
    use nix::sys::signal::Signal;
    let lab = Lab::with("[dice.a]\ncount = 20\ntables = []");
    let checkpoint = lab.path("results/c/.work/experiments/a/whole/checkpoint");
    let interrupted = |signal| {
        let before = std::fs::read(&checkpoint).ok();
        let mut child = start(&lab, "run c.toml --threads 1");
        child.wait_until(|| std::fs::read(&checkpoint).is_ok_and(|now| Some(now) != before));
        child.signal(signal);
        Ran::from(child.wait()).exits(130).says("same command again")
    };
    interrupted(Signal::SIGINT);
    interrupted(Signal::SIGTERM).says("resuming");
    lab.write("results/c/.work/experiments/a/whole/checkpoint", "rubbish");
    interrupted(Signal::SIGINT).says("checkpoint is damaged");
    lab.configure("[dice.a]\ncount = 21\ntables = []");
    interrupted(Signal::SIGINT).says("other settings");
}

#[cfg(target_os = "linux")]
#[test]
fn failing_writes_lose_nothing() {
    let config = |count| {
        format!(
            "[output]\ncharts = ['svg']\n[dice.a]\ncount = {count}\nvary = {{ targets = [1, 2, 3, 4] }}\n[jewels.b]\nboard = '2x2'"
        )
    };
    let lab = Lab::new();
    let unbroken = Lab::new();
    for (lab, count) in [(&lab, 2), (&unbroken, 5)] {
        lab.write("c.toml", config(count));
        lab.run("run c.toml").exits(0);
    }
    let old = lab.tables("results/c");
    let new = unbroken.tables("results/c");
    lab.write("c.toml", config(5));
    // A limit on the size of files fails a write part-way, as a full disk does. The last fails only the workbook.
    for blocks in [0, 1, 100, 500, 800] {
        let limits =
            format!("trap '' XFSZ; ulimit -f {blocks}; export PUZZLELAB_CHECKPOINT_SECONDS=0");
        lab.run_limited(&limits, "run c.toml").exits(2).says("cannot write");
        let now = lab.tables("results/c");
        assert!(now == old || now == new, "with {blocks} blocks");
    }
    lab.run("run c.toml").exits(0);
    assert_same(&lab.tables("results/c"), &new);
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hang_up_does_not_end_the_run() {
    use nix::sys::signal::Signal;
    let lab = Lab::with("[dice.a]\ncount = 20\ntables = []");
    let mut command = lab.program("nohup");
    command.args(invocation()).args(["run", "c.toml", "--threads", "1"]);
    let mut child = Process::spawn(command.env("PUZZLELAB_CHECKPOINT_SECONDS", "0"));
    child.wait_until(|| lab.path("results/c/.work/experiments/a/whole/checkpoint").exists());
    child.signal(Signal::SIGHUP);
    std::thread::sleep(std::time::Duration::from_millis(800));
    assert!(!child.has_exited());
    child.signal(Signal::SIGTERM);
    Ran::from(child.wait()).exits(130);
}
