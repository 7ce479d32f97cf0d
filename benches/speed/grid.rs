//! One change at a time from each preset, to find settings that are far slower than their neighbours.
//! Each summary must equal that of an earlier build.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::rc::Rc;

use crate::measure::best;
use crate::questions::print_row;
use crate::ratios::EARLIER_VARIABLE;
use crate::run::Work;
use crate::works::SUMMARIES;

struct Preset {
    name: &'static str,
    /// The lines of its experiment. A change replaces any with the same key.
    lines: &'static [&'static str],
    changes: &'static [&'static str],
}

const PRESETS: &[Preset] = &[
    Preset {
        name: "7 dice",
        lines: &["[dice.x]", "count = 7"],
        changes: &[
            "use = 'some'",
            "division = 'exact'",
            "division = 'fraction'",
            "operators = '+ - * / % ^'",
            "positive_steps = true",
            "grouping = 'precedence'",
            "order = 'any'",
            "faces = '-2..3'",
            "faces = [10, 20, 30, 40, 50, 60]",
            "targets = '1..1000'",
        ],
    },
    Preset {
        name: "6 dice",
        lines: &["[dice.x]", "count = 6"],
        changes: &["grouping = 'brackets'", "faces = '1..12'", "pool = '1..10'"],
    },
    Preset {
        name: "24",
        lines: &["[dice.x]", "rules = '24'"],
        changes: &[
            "count = 5",
            "use = 'some'",
            "targets = '1..100'",
            "operators = '+ - * / ^'",
            "order = 'fixed'",
        ],
    },
    Preset {
        name: "Countdown",
        lines: &["[dice.x]", "rules = 'countdown'"],
        changes: &[
            "positive_steps = false",
            "use = 'all'",
            "division = 'truncate'",
            "operators = '+ - *'",
            "targets = '100..9999'",
        ],
    },
    Preset {
        name: "rating 24",
        lines: &["[problems.x]", "rules = '24'"],
        changes: &["count = 5", "use = 'some'", "targets = '1..100'"],
    },
    Preset {
        name: "pendant",
        lines: &["[jewels.x]", "strategies = ['astar', 'greedy', 'bidirectional']", "sample = 30"],
        changes: &[
            "board = '3x4'",
            "board = '2x6'",
            "wrap = true",
            "jewels = 'ABCDE'",
            "heuristic = 'none'",
        ],
    },
];

fn key(line: &str) -> &str {
    line.split(" = ").next().unwrap_or(line)
}

fn print_change(preset: &Preset, change: &str, name: &str, earlier: &OsString) {
    let kept = preset.lines.iter().filter(|line| key(line) != key(change));
    let experiment: String = kept.chain([&change]).map(|line| format!("{line}\n")).collect();
    let first_summary = Rc::new(OnceCell::new());
    let work = || {
        let first_summary = first_summary.clone();
        Work::new(format!("{experiment}{SUMMARIES}"), move |folder| {
            let summary = std::fs::read_to_string(folder.join("summary.csv")).expect("a summary");
            assert_eq!(first_summary.get_or_init(|| summary.clone()), &summary);
        })
    };
    work().run_by(earlier.clone()).on_threads(1);
    let this = work();
    print_row(name, &best(|| this.on_threads(1)), None);
}

pub fn print(is_wanted: &dyn Fn(&str) -> bool) {
    let Some(earlier) = std::env::var_os(EARLIER_VARIABLE) else { return };
    println!();
    for preset in PRESETS {
        for change in [""].iter().chain(preset.changes) {
            let name = format!("grid: {}, {change:34}", preset.name);
            if is_wanted(&name) {
                print_change(preset, change, &name, &earlier);
            }
        }
    }
}
