//! `timings.csv`, and the peak of memory.

use crate::charts::{assert_contains_all, joined_text};
use crate::lab::*;

#[test]
fn the_peak_is_given_for_one_pendant_and_for_a_sweep() {
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = ['svg']\n[jewels.j]\nstarts = ['DREREDEDR', 'DDDDDDDDD']\nstrategies = ['bfs', 'ids', 'algebra']\ntables = ['timings']");
    lab.run("run c.toml").exits(0).says("j: this will take roughly");
    let rows = lab.table("j/timings");
    assert!(
        lab.read("results/c/j/timings.csv").starts_with(
            "start,strategy,optimal_length,status,expanded,peak_stored,microseconds\n"
        )
    );
    assert_eq!(column(&rows, "peak_stored"), ["583", "37", "0", "1", "1", "0"]);
    assert!(
        rows.iter().all(|row| row["microseconds"].parse::<f64>().unwrap() > 0.0)
            && !lab.path("results/c/j/starts.csv").exists()
    );
    assert_contains_all(
        &joined_text(&lab, "j/timings"),
        &["belong to one machine", "least of three runs"],
    );
    // The second is derived, since the real search would pass its limit.
    for limit in ["", "--max-nodes 100"] {
        let ids = lab
            .run(&format!("jewels solve DREREDEDR --strategy ids --json {limit}"))
            .exits(0)
            .json();
        assert_eq!([&ids["stored"], &ids["peak_stored"]], [17, 37]);
    }
    lab.run("jewels solve DREREDEDR --strategy bfs,ids").exits(0).prints("stored  peak_stored");
}

#[test]
fn timing_really_searches_within_the_limit_and_changes_no_other_table() {
    let keys =
        "[jewels.j]\nboard = '2x3'\nsample = 30\nmax_nodes = 500\nstrategies = ['bfs', 'ids']\n";
    let (plain, timed) =
        (Lab::after(keys), Lab::with(&format!("{keys}tables = ['starts', 'timings']")));
    for command in ["run c.toml --shard 1/2", "run c.toml --shard 2/2", "merge c.toml"] {
        timed.run(command).exits(0);
    }
    let mut tables = timed.tables("results/c");
    tables.remove("j/timings.csv");
    assert_same(&tables, &plain.tables("results/c"));
    let rows: Vec<_> = timed.table("j/timings").into_iter().zip(timed.table("j/starts")).collect();
    assert!(rows.iter().any(|(real, _)| real["status"] == "limit"));
    assert!(rows.iter().any(|(real, _)| real["status"] == "solved"));
    for (real, derived) in rows.iter().filter(|(real, _)| real["status"] != "limit") {
        assert!(
            ["start", "strategy", "status", "expanded"]
                .iter()
                .all(|&column| real[column] == derived[column])
        );
        assert_eq!(real["microseconds"].is_empty(), real["expanded"].is_empty());
    }
}

#[test]
fn a_timed_sweep_that_could_not_end_is_refused() {
    Lab::with("[jewels.j]\ntables = ['timings']")
        .run("run c.toml")
        .exits(2)
        .says("leave out \"timings\"")
        .says("`sample`");
}
