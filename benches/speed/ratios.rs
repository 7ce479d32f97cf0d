//! Runs on one thread beside each other: what a setting, a processor or a larger input costs.

use crate::answers;
use crate::measure::best_in_turn;
use crate::run::Work;
use crate::works::{self, SUMMARIES, classroom_dice, other_dice};

const SHARDS: usize = 8;

/// Names the programs of earlier releases, as `PATH` names folders.
pub const EARLIER_VARIABLE: &str = "PUZZLELAB_EARLIER";

type NamedWork = (&'static str, fn() -> Work);

const COMPARED: [NamedWork; 8] = [
    ("the default run", works::default_run),
    ("100,000 wrong answers", || works::answer_file(100_000)),
    ("a roster of 100,000", || works::roster(100_000)),
    ("problems.csv", works::dice_problems),
    ("9 dice, with sets.csv", || classroom_dice(9..=9, works::WITH_ROWS)),
    ("11 dice", || dice(11)),
    ("Countdown", works::countdown_sets),
    ("searched bfs", works::searched_bfs),
];

fn dice(count: u32) -> Work {
    classroom_dice(count..=count, SUMMARIES)
}

fn pairs() -> Vec<(&'static str, [Work; 2])> {
    let portable = dice(9).with_variable("PUZZLELAB_PORTABLE", "1");
    let positive =
        other_dice("count = 8\npositive_steps = true", answers::EIGHT_DICE_POSITIVE_UNSOLVABLE);
    let from_zero = other_dice("count = 6\nfaces = '0..9'", answers::SIX_DICE_0_TO_9_UNSOLVABLE);
    let from_one = other_dice("count = 6\nfaces = '1..10'", answers::SIX_DICE_1_TO_10_UNSOLVABLE);
    vec![
        ("portable: 9 dice, to this processor's own path", [portable, dice(9)]),
        ("positive_steps: 8 dice, to without", [positive, dice(8)]),
        ("faces: 6 dice of 0..9, to 1..10", [from_zero, from_one]),
        ("counts: 2..14 dice, to 14", [classroom_dice(2..=14, SUMMARIES), dice(14)]),
        ("from: a file of 100,000 rows, to 10,000", [100_000, 10_000].map(works::answer_file)),
        ("roster: 100,000 people, to 10,000", [100_000, 10_000].map(works::roster)),
        ("namesakes: one joins 100,000, to 10,000", [100_000, 10_000].map(works::namesakes)),
        (
            "rows: 6.7 million problems, to 10.1 million sets",
            [works::dice_problems(), classroom_dice(9..=9, works::WITH_ROWS)],
        ),
        ("family: 1,000 members, to 100", [1_000, 100].map(works::family)),
    ]
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    println!("\n{:52} {:>8} {:>8} {:>7}", "CPU seconds", "this", "that", "ratio");
    let print_row = |name: &str, [this, that]: [f64; 2]| {
        println!("{name:52} {this:8.3} {that:8.3} {:7.2}", this / that);
    };
    for (name, pair) in pairs().into_iter().filter(|(name, _)| is_wanted(name)) {
        let costs = best_in_turn(pair.each_ref(), |work| work.on_threads(1));
        print_row(name, costs.map(|cost| cost.cpu_seconds));
    }
    for program in std::env::var_os(EARLIER_VARIABLE).iter().flat_map(std::env::split_paths) {
        for (name, work) in COMPARED {
            let name = format!(
                "earlier: {name}, to {}",
                program.file_name().unwrap_or_default().display()
            );
            if is_wanted(&name) {
                let pair = [work(), work().run_by(program.clone().into())];
                let costs = best_in_turn(pair.each_ref(), |work| work.on_threads(1));
                print_row(&name, costs.map(|cost| cost.cpu_seconds));
            }
        }
    }
    let sharded = [
        ("shards: the slowest of 8 on 11 dice, to the mean", dice(11)),
        ("shards: the slowest of 8 on 2..14 dice, to the mean", classroom_dice(2..=14, SUMMARIES)),
    ];
    for (name, work) in sharded.into_iter().filter(|(name, _)| is_wanted(name)) {
        print_row(name, slowest_and_mean_shard(&work));
    }
    // Waiting for the disk takes no CPU time.
    let name = "checkpoints: 11 dice, to without (wall seconds)";
    if is_wanted(name) {
        let never = dice(11).with_variable("PUZZLELAB_CHECKPOINT_SECONDS", "1000000");
        let costs = best_in_turn([&dice(11), &never], |work| work.on_threads(1));
        print_row(name, costs.map(|cost| cost.wall_seconds));
    }
}

fn slowest_and_mean_shard(work: &Work) -> [f64; 2] {
    let rounds: [[f64; SHARDS]; 5] = std::array::from_fn(|_| work.in_shards());
    let best =
        |shard| rounds.iter().map(|round: &[f64; SHARDS]| round[shard]).fold(f64::MAX, f64::min);
    let seconds: [f64; SHARDS] = std::array::from_fn(best);
    [seconds.into_iter().fold(0.0, f64::max), seconds.iter().sum::<f64>() / SHARDS as f64]
}
