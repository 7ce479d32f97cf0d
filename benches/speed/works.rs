//! The experiments that are timed, each with the check of its answer.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::answers::{self, SolvablePendants, number, read_table};
use crate::run::Work;

pub const SUMMARIES: &str = "tables = []\n";
pub const WITH_ROWS: &str = "";

/// Checks a column of `summary.csv`, row by row.
fn summary_has(column: &'static str, expected: Vec<u64>) -> impl Fn(&Path) {
    move |folder| {
        let rows = read_table(&folder.join("summary.csv"));
        let found: Vec<u64> = rows.iter().map(|row| number(row, column)).collect();
        assert_eq!(found, expected, "{column}");
    }
}

pub fn classroom_dice(counts: RangeInclusive<u32>, tables: &str) -> Work {
    Work::new(
        format!("[dice.x]\ncount = '{}..{}'\n{tables}", counts.start(), counts.end()),
        summary_has("unsolvable_total", counts.map(answers::classroom_unsolvable).collect()),
    )
}

/// The summaries of dice under other settings.
pub fn other_dice(settings: &str, unsolvable: u64) -> Work {
    Work::new(
        format!("[dice.x]\n{settings}\n{SUMMARIES}"),
        summary_has("unsolvable_total", vec![unsolvable]),
    )
}

pub fn countdown_sets() -> Work {
    Work::new(
        "[dice.x]\nrules = 'countdown'\n",
        summary_has("solvable_total", vec![answers::COUNTDOWN_SOLVABLE]),
    )
}

/// Steps that are not positive make no further target.
pub fn countdown_with_any_steps() -> Work {
    Work::new(
        "[dice.x]\nrules = 'countdown'\npositive_steps = false\n",
        summary_has("solvable_total", vec![answers::COUNTDOWN_SOLVABLE]),
    )
}

pub fn dice_with_brackets() -> Work {
    other_dice("count = 6\ngrouping = 'brackets'", answers::SIX_DICE_BRACKETS_UNSOLVABLE)
}

pub fn five_card_ratings() -> Work {
    Work::new(format!("[problems.x]\nrules = '24'\ncount = 5\n{SUMMARIES}"), |folder| {
        let summary = &read_table(&folder.join("summary.csv"))[0];
        assert_eq!(number::<u64>(summary, "solvable"), answers::FIVE_CARDS_SOLVABLE);
        assert_eq!(summary["mean_rating"], answers::FIVE_CARDS_MEAN_RATING);
    })
}

pub fn countdown_ratings() -> Work {
    Work::new(
        format!("[problems.x]\nrules = 'countdown'\n{SUMMARIES}"),
        summary_has("solvable", vec![answers::COUNTDOWN_SOLVABLE]),
    )
}

/// Nothing else knows these problems' ratings, so this checks only that all are drawn and solvable.
pub fn drawn_problems() -> Work {
    Work::new(
        "[problems.x]\nrules = 'countdown'\nfaces = '1..100'\ncount = 4\nuse = 'all'\n\
         targets = '1..100'\nsample = 100000\n",
        summary_has("solvable", vec![100_000]),
    )
}

/// Every 3x3 start, with rows, by a strategy that finds shortest solutions.
pub fn pendants(strategy: &str, method: &str) -> Work {
    Work::new(format!("[jewels.x]\nstrategies = ['{strategy}']\n{method}"), |folder| {
        let rows = read_table(&folder.join("starts.csv"));
        let spells: u64 = rows.iter().map(|row| number::<u64>(row, "length")).sum();
        assert_eq!(spells, answers::PENDANT_SPELLS);
    })
}

pub fn searched_bfs() -> Work {
    pendants("bfs", "method = 'search'")
}

/// Solvable 3x4 starts, from which `astar` must find solutions as short as algebra's.
pub fn informed_searches() -> Work {
    let check = |folder: &Path| {
        let rows = read_table(&folder.join("starts.csv"));
        assert_eq!(rows.iter().filter(|row| row["status"] == "solved").count(), 600);
        for row in rows.iter().filter(|row| row["strategy"] == "astar") {
            assert_eq!(row["length"], row["optimal_length"], "{row:?}");
        }
    };
    Work::new(
        "[jewels.x]\nboard = '3x4'\nstrategies = ['astar', 'greedy']\noptimal_length = '1..99'\n\
         sample = 300\n",
        check,
    )
}

/// Any 3x4 starts. A search from the start alone expands all the states that an unsolvable one reaches.
pub fn mostly_unsolvable() -> Work {
    let check = |folder: &Path| {
        let rows = read_table(&folder.join("starts.csv"));
        let mut unsolvable = rows.iter().filter(|row| row["status"] == "unsolvable").peekable();
        assert!(unsolvable.peek().is_some());
        for row in unsolvable.filter(|row| row["strategy"] != "bidirectional") {
            assert_eq!(number::<u64>(row, "expanded"), answers::REACHABLE_ON_3X4, "{row:?}");
        }
    };
    Work::new(
        "[jewels.x]\nboard = '3x4'\nstrategies = ['astar', 'greedy', 'bidirectional']\nsample = 60\n",
        check,
    )
}

pub fn lights_out() -> Work {
    Work::new(
        format!(
            "[jewels.x]\nboard = '5x5'\njewels = 'OX'\ngoal = 'O'\nstrategies = ['bfs']\n{SUMMARIES}"
        ),
        summary_has("solved", vec![answers::LIGHTS_OUT_SOLVABLE]),
    )
}

pub fn large_pendants() -> Work {
    Work::new(
        format!("[jewels.x]\nboard = '4x4'\nstrategies = ['bfs']\n{SUMMARIES}"),
        summary_has("solved", vec![SolvablePendants::new(4).count()]),
    )
}

/// A `from` file of wrong answers to one start.
pub fn answer_file(rows: u64) -> Work {
    let list: String = (0..rows).map(|row| format!("{row},DREREDEDR,B2 B2\n")).collect();
    Work::new("[jewels.x]\nfrom = 'in.csv'\nstrategies = ['bfs']\n", move |folder| {
        let starts = read_table(&folder.join("starts.csv"));
        assert_eq!(starts.iter().filter(|row| row["verdict"] == "wrong").count() as u64, rows);
    })
    .with_list(format!("id,start,answer\n{list}"))
}

pub fn roster(people: usize) -> Work {
    let list: String =
        (1..=people).map(|id| format!("{},Person {id}\n", 7 * id + 1_000_000)).collect();
    let check = move |folder: &Path| {
        let rows = read_table(&folder.join("starts.csv"));
        assert_eq!(rows.len(), people);
        let solvable = SolvablePendants::new(4);
        for row in rows {
            assert_eq!(row["status"] != "unsolvable", solvable.contains(&row["start"]), "{row:?}");
        }
    };
    Work::new("[jewels.x]\nboard = '4x4'\nstrategies = ['algebra']\nfrom = 'in.csv'\n", check)
        .with_list(format!("id,name\n{list}"))
}

/// A class that shares one name is dealt to, and then one more joins.
pub fn namesakes(people: usize) -> Work {
    let list = |people: usize| format!("name\n{}", "Anonymous\n".repeat(people));
    let check =
        move |folder: &Path| assert_eq!(read_table(&folder.join("deal.csv")).len(), people + 1);
    Work::new("[dice.x]\ncount = 7\nfrom = 'in.csv'\n", check)
        .with_list(list(people + 1))
        .after_a_run_with(list(people))
}

/// Every set of six dice and target, with its first solution.
pub fn dice_problems() -> Work {
    let check = |folder: &Path| {
        let mut rows = csv::Reader::from_path(folder.join("problems.csv")).expect("the problems");
        let missed = rows.byte_records().flatten().filter(|row| &row[3] == b"0").count();
        assert_eq!(missed as u64, answers::classroom_unsolvable(6));
    };
    Work::new("[dice.x]\ncount = 6\ntables = ['problems']\n", check)
}

/// `configs/default.toml`, with its charts and reports.
pub fn default_run() -> Work {
    let check = |folder: &Path| {
        let rows = read_table(&folder.with_file_name("classroom").join("summary.csv"));
        let found: Vec<_> = rows.iter().map(|row| number::<u64>(row, "unsolvable_total")).collect();
        assert_eq!(found, (2..=6).map(answers::classroom_unsolvable).collect::<Vec<_>>());
        assert!(folder.with_file_name("report.xlsx").exists());
    };
    Work::new(include_str!("../../configs/default.toml"), check).with_reports()
}

pub fn family(members: usize) -> Work {
    let check = move |folder: &Path| {
        let rows = read_table(&folder.join("comparison.csv"));
        assert_eq!(rows.len(), members);
        let solvable = SolvablePendants::new(2).count();
        // No shortest solution casts any of the four spells more than twice.
        for row in rows.iter().filter(|row| number::<u32>(row, "depth_limit") >= 8) {
            assert_eq!(number::<u64>(row, "solved"), solvable, "{row:?}");
        }
    };
    let vary = format!("vary = {{ depth_limit = '1..{members}' }}");
    Work::new(format!("[jewels.x]\nboard = '2x2'\nstrategies = ['dls']\n{vary}\n"), check)
}
