//! Runs on two threads, beside the same on one.

use crate::measure::best_in_turn;
use crate::works::{self, SUMMARIES};

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    let rows = [
        ("threads: 10 dice, summaries", works::classroom_dice(10..=10, SUMMARIES)),
        ("threads: 3x3 bfs, searched", works::searched_bfs()),
        ("threads: countdown sets", works::countdown_sets()),
        ("threads: countdown problems", works::countdown_ratings()),
        ("threads: drawn problems", works::drawn_problems()),
    ];
    println!(
        "\n{:30} {:>8} {:>8} {:>9} {:>13}",
        "wall seconds", "1 thread", "2", "speed-up", "peak MB on 2"
    );
    for (name, work) in rows.into_iter().filter(|(name, _)| is_wanted(name)) {
        let [one, two] = best_in_turn([1, 2], |threads| work.on_threads(threads));
        println!(
            "{name:30} {:8.3} {:8.3} {:8.2}x {:13.0}",
            one.wall_seconds,
            two.wall_seconds,
            one.wall_seconds / two.wall_seconds,
            two.peak_megabytes
        );
    }
}
