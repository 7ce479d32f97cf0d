//! Each limit, just inside and just outside, with 2 GB of memory and a minute of processor time.

use crate::lab::*;

/// An emulator runs in the same process, so its own memory comes on top.
fn kilobytes(for_the_program: u64, for_an_emulator: u64) -> u64 {
    for_the_program + if invocation().len() > 1 { for_an_emulator } else { 0 }
}

/// An emulator is about ten times slower.
fn time_cap() -> String {
    format!("ulimit -t {}", if invocation().len() > 1 { 600 } else { 60 })
}

pub fn caps() -> String {
    format!("ulimit -v {}; {}", kilobytes(2_000_000, 700_000), time_cap())
}

/// A dry run checks every limit, without the time that a sweep at the limit would take.
fn dry_run(lab: &Lab) -> Ran {
    lab.run_limited(&caps(), "run c.toml --dry-run")
}

#[track_caller]
fn assert_accepted(lab: &Lab) {
    dry_run(lab).exits(0).prints(DRY_RUN_ENDED);
}

#[track_caller]
fn assert_refused(lab: &Lab, limit: &str) {
    dry_run(lab).exits(2).says(limit);
}

#[track_caller]
fn check(inside: &str, outside: &str, limit: &str) {
    assert_accepted(&Lab::with(inside));
    assert_refused(&Lab::with(outside), limit);
}

fn run_capped(experiment: &str) -> Lab {
    let lab = Lab::with(experiment);
    lab.run_limited(&caps(), "run c.toml").exits(0);
    lab
}

#[test]
fn the_size_of_a_config() {
    let padded = |bytes: usize| format!("[dice.x]\n{}", "#".repeat(bytes - TABLES_ONLY.len() - 9));
    check(&padded(1 << 20), &padded((1 << 20) + 1), "1 MiB");
}

#[test]
fn the_rows_of_a_from_file() {
    let lab = Lab::with("[dice.x]\nfrom = 'in.csv'\ntables = []");
    lab.write("in.csv", format!("dice\n{}", "1\n".repeat(1_000_000)));
    lab.run_limited(&caps(), "run c.toml").exits(0).says("1,000,000 sets");
    lab.write("in.csv", format!("dice\n{}", "1\n".repeat(1_000_001)));
    assert_refused(&lab, "limit of 1,000,000");
}

#[test]
fn dice_in_a_set() {
    for (rules, max) in [("classroom", 100), ("countdown", 8)] {
        let sample = |count| format!("[dice.x]\nrules = '{rules}'\ncount = {count}\nsample = 3");
        assert_eq!(run_capped(&sample(max)).table("x/sets").len(), 3);
        assert_refused(&Lab::with(&sample(max + 1)), &format!("is {max};"));
    }
}

#[test]
fn targets_and_faces() {
    run_capped("[dice.x]\ncount = 1\ntargets = '1..100000'\nfaces = '1..1000'");
    assert_refused(&Lab::with("[dice.x]\ntargets = '0..100000'"), "limit is 100,000");
    assert_refused(&Lab::with("[dice.x]\nfaces = '0..1000'"), "limit is 1,000");
    check(
        "[dice.x]\ntargets = 'd100*d1000'",
        "[dice.x]\ntargets = 'd101*d1000'",
        "limit is 100,000",
    );
}

#[test]
fn instances_in_a_sweep() {
    let dice = |count| format!("[dice.x]\nfaces = [1, 2]\ncount = {count}\ntables = []");
    check(&dice("62"), &dice("[1, 62]"), "2^62");
    let lights = |cells| format!("[jewels.x]\nboard = '1x{cells}'\njewels = 'OX'\ntables = []");
    check(&lights(32), &lights(33), "2^32");
}

#[test]
fn rows_in_a_table() {
    check("max_rows = 216\n[dice.x]", "max_rows = 215\n[dice.x]", "max_rows (215)");
    check(
        "[dice.x]\nfaces = '1..10'\ncount = 8",
        "[dice.x]\nfaces = '1..10'\ncount = [1, 8]",
        "max_rows (100,000,000)",
    );
    check(
        "split_rows = 1\n[dice.x]\nfaces = '1..10'\ncount = 4",
        "split_rows = 1\n[dice.x]\nfaces = '1..10'\ncount = [1, 4]",
        "limit of 10,000",
    );
}

#[test]
fn the_size_of_a_board() {
    let board = |size, strategy| {
        format!(
            "[jewels.x]\nboard = '{size}'\njewels = 'OX'\nstrategies = ['{strategy}']\nsample = 1\nmax_nodes = 1000"
        )
    };
    assert_eq!(run_capped(&board("100x100", "algebra")).table("x/starts")[0]["status"], "solved");
    assert_refused(&Lab::with(&board("73x137", "algebra")), "10,000 cells");
    assert_eq!(run_capped(&board("8x8", "bfs")).table("x/starts")[0]["status"], "limit");
    assert_refused(&Lab::with(&board("5x13", "bfs")), "2^64");
}

#[test]
fn really_searched_nodes() {
    // Each of these searches would stop at max_nodes. A dry run begins one, which takes little memory.
    let searches = |max_nodes: u64| {
        format!(
            "[jewels.x]\nstrategies = ['ids']\nmethod = 'search'\nstarts = {:?}\nmax_nodes = {max_nodes}",
            ["RRDREDEER"; 10]
        )
    };
    check(&searches(10_000_000_000), &searches(10_000_000_001), "10^11");
}

#[test]
fn the_memory_of_one_search() {
    let ran = Lab::new().run_limited(&caps(), "jewels solve RRDREDEER --strategy bfs-tree --method search --max-nodes 1000000000000 --json");
    let found = ran.exits(3).json();
    assert_eq!(
        (found["status"].as_str(), found["stored"].as_u64()),
        (Some("limit"), Some(1 << 26))
    );
}

#[test]
fn the_work_of_one_set() {
    let chain = |dice: &str| {
        format!("[dice.x]\nsets = ['{dice}']\nfaces = '1..1000'\ntargets = 999999999989")
    };
    run_capped(&chain("997 991 983 977 971 967 953 947 941 937"));
    let lab = Lab::with(&chain(&"997 991 983 977 971 967 953 947 941 937 ".repeat(2)));
    lab.run_limited(&caps(), "run c.toml")
        .exits(2)
        .says("x: the dice [997 991")
        .says("work budget");
    let groups = |count| {
        format!(
            "[dice.x]\nrules = 'countdown'\npositive_steps = false\npool = '101..112'\ncount = {count}\ntargets = 999999999989"
        )
    };
    run_capped(&groups(4));
    Lab::with(&groups(8)).run_limited(&caps(), "run c.toml").exits(2).says("work budget");
}

#[test]
fn a_weight_is_held_exactly_or_refused() {
    let dice = |count| format!("[dice.x]\nfaces = [1, 1, 1, 1]\ncount = {count}\ntargets = 1");
    assert_eq!(number(&run_capped(&dice(63)).table("x/sets")[0], "weight"), 1 << 126);
    assert_refused(&Lab::with(&dice(64)), "128 bits");
}

#[test]
fn rows_in_the_summary_tables() {
    let summaries = |counts| {
        format!("[dice.x]\ncount = '1..{counts}'\ntargets = '1..100000'\nsample = 1\ntables = []")
    };
    check(&summaries(99), &summaries(100), "all its summary tables is 10,000,000");
    let lab = Lab::with("[dice.x]\ncount = '1..100'\nfaces = '1..1000'\nsample = 20\ntables = []");
    lab.run("run c.toml --dry-run").exits(0).prints("summary tables: up to 5,079,000 rows");
}

#[test]
fn summary_tables_are_drawn_without_holding_them() {
    // As cells in memory, these 820,000 rows would take 400 MB.
    let lab = Lab::new();
    let experiment = "count = '1..40'\nfaces = '1..1000'\nsample = 1\ntables = []\ntargets = 1";
    lab.write(
        "c.toml",
        format!("[output]\ncharts = []\nreports = ['html']\n[dice.x]\n{experiment}"),
    );
    lab.run_limited(&format!("ulimit -d {}", kilobytes(150_000, 300_000)), "run c.toml").exits(0);
}

#[test]
fn a_from_file_takes_little_more_memory_than_its_size() {
    let lab = Lab::with("[dice.x]\nfrom = 'in.csv'\ntables = []");
    let header: String = (0..999).map(|column| format!(",c{column}")).collect();
    lab.write(
        "in.csv",
        format!("dice{header}\n{}", format!("1 2{}\n", ",x".repeat(999)).repeat(5_000)),
    );
    lab.run_limited(&format!("ulimit -d {}", kilobytes(60_000, 300_000)), "run c.toml")
        .exits(0)
        .says("5,000 sets");
}

#[test]
fn experiments_in_a_config() {
    let families = |count: usize| {
        let others = (1..count).map(|number| format!("[dice.x{number}]\nlike = 'x'\n"));
        "[dice.x]\nsample = 1\nvary = { seed = '1..1000' }\n".to_owned()
            + &others.collect::<String>()
    };
    check(&families(10), &families(1_000), "limit of 10,000");
}

#[test]
fn a_family_shares_its_targets_and_is_refused_copies_of_a_long_list() {
    let family = "sample = 1\ntables = []\nvary = { seed = '1..1000' }";
    // Three dice make so few of these targets that a draw would find no solvable problem.
    for (kind, filter) in [("dice", ""), ("problems", "solvable = false")] {
        let lab = Lab::with(&format!("[{kind}.x]\ntargets = '1..100000'\n{family}\n{filter}"));
        let cap = format!("ulimit -d {}; {}", kilobytes(300_000, 300_000), time_cap());
        lab.run_limited(&cap, "run c.toml --dry-run").exits(0).prints(DRY_RUN_ENDED);
    }
    let lab = Lab::with(&format!("[dice.x]\nfrom = 'in.csv'\n{family}"));
    lab.write("in.csv", format!("dice\n{}", "1 2 3\n".repeat(100_000)));
    assert_refused(&lab, "limit of 1 GiB");
}

#[test]
fn a_class_of_namesakes_takes_time_in_step_with_its_rows() {
    let config = "[dice.x]\ncount = 7\nfrom = 'class.csv'\ntables = []";
    let lab = Lab::with(config);
    for people in [30_000, 30_001] {
        lab.write("class.csv", format!("name\n{}", "Anonymous\n".repeat(people)));
        // The square of these rows would take minutes.
        lab.run_limited(&time_cap(), "run c.toml").exits(0);
    }
    assert_eq!(lab.table("x/deal").len(), 30_001);
}

#[test]
fn questions_in_a_handout() {
    let lab = Lab::new();
    lab.write(
        "class.csv",
        (0..=1_000).map(|it| format!("name{}\n", " x".repeat(it))).collect::<String>(),
    );
    let sheets = |each| format!("[problems.x]\nfrom = 'class.csv'\nhandout = true\neach = {each}");
    lab.configure(&sheets(50));
    assert_accepted(&lab);
    lab.configure(&sheets(51));
    assert_refused(&lab, "limit is 50,000");
    let boards = |sample| {
        format!(
            "[jewels.x]\nboard = '100x100'\nstrategies = ['algebra']\nhandout = true\nsample = {sample}"
        )
    };
    check(&boards(100), &boards(101), "limit is 100,");
}
