//! Runs on one thread, each beside a plain program. Where that does other work, it serves only as
//! a unit of time.

use std::collections::HashMap;

use crate::baselines::Baseline;
use crate::measure::{Cost, best, measure, quicker, under_parent};
use crate::run::Work;
use crate::works::{self, SUMMARIES, WITH_ROWS, classroom_dice};

fn rows() -> Vec<(&'static str, Work, Baseline)> {
    use Baseline::*;
    let textbook_bfs = works::searched_bfs().with_variable("PUZZLELAB_TEXTBOOK", "1");
    vec![
        ("9 dice, summaries", classroom_dice(9..=9, SUMMARIES), PlainDice),
        ("9 dice, with sets.csv", classroom_dice(9..=9, WITH_ROWS), PlainDice),
        ("10 dice, with sets.csv", classroom_dice(10..=10, WITH_ROWS), PlainDice),
        ("12 dice, summaries", classroom_dice(12..=12, SUMMARIES), PlainDice),
        ("13 dice, summaries", classroom_dice(13..=13, SUMMARIES), PlainDice),
        ("14 dice, summaries", classroom_dice(14..=14, SUMMARIES), PlainDice),
        ("countdown, with sets.csv", works::countdown_sets(), PlainCountdown),
        ("countdown, any steps", works::countdown_with_any_steps(), PlainCountdown),
        ("6 dice with brackets", works::dice_with_brackets(), PlainCountdown),
        ("five-card problems, summaries", works::five_card_ratings(), PlainCountdown),
        ("countdown problems, summaries", works::countdown_ratings(), PlainCountdown),
        ("100,000 drawn problems", works::drawn_problems(), PlainCountdown),
        ("3x3 bfs, searched by batched.rs", works::searched_bfs(), PathfindingBfs),
        ("3x3 bfs, searched by bfs.rs", textbook_bfs, PathfindingBfs),
        ("3x3 bfs, derived", works::pendants("bfs", ""), PathfindingBfs),
        ("3x3 astar", works::pendants("astar", ""), PathfindingBfs),
        ("3x3 ids-ordered, derived", works::pendants("ids-ordered", ""), PathfindingBfs),
        ("3x4 astar and greedy, solvable", works::informed_searches(), PathfindingBfs),
        ("3x4, mostly unsolvable", works::mostly_unsolvable(), PathfindingBfs),
        ("5x5 lights out bfs, summaries", works::lights_out(), PathfindingBfs),
        ("4x4 bfs, summaries", works::large_pendants(), PathfindingBfs),
        ("3x3 bidirectional", works::pendants("bidirectional", ""), PathfindingBidirectional),
    ]
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    println!(
        "{:30} {:>8} {:>8}  {:26} {:>8} {:>9} {:>7}",
        "one thread", "CPU s", "peak MB", "baseline", "CPU s", "speed-up", "share"
    );
    let rows: Vec<_> = rows().into_iter().filter(|(name, ..)| is_wanted(name)).collect();
    // A shared machine has slow spells of a minute or so, which two passes seldom both meet.
    let [first, second] = [(); 2].map(|()| one_pass(&rows));
    for ((name, _, baseline), (first, second)) in rows.iter().zip(first.into_iter().zip(second)) {
        let plain = baseline.name();
        let theirs = first.1.min(second.1);
        let Cost { cpu_seconds: ours, peak_megabytes: peak, .. } = quicker(first.0, second.0);
        println!(
            "{name:30} {ours:8.3} {peak:8.0}  {plain:26} {theirs:8.3} {:8.1}x {:7.3}",
            theirs / ours,
            ours / theirs
        );
    }
}

/// Each row's cost, and its baseline's CPU seconds.
fn one_pass(rows: &[(&str, Work, Baseline)]) -> Vec<(Cost, f64)> {
    let mut baselines = HashMap::new();
    let time = |&(_, ref work, baseline): &(&str, Work, Baseline)| {
        let theirs = *baselines.entry(baseline.name()).or_insert_with(|| cpu_seconds_of(baseline));
        (best(|| work.on_threads(1)), theirs)
    };
    rows.iter().map(time).collect()
}

fn cpu_seconds_of(baseline: Baseline) -> f64 {
    let this = std::env::current_exe().expect("the benchmark's own path");
    let cost = best(|| measure(under_parent(&this).args(["--baseline", baseline.name()])));
    assert_eq!(cost.output, baseline.answer().to_string(), "{}", baseline.name());
    cost.cpu_seconds
}
