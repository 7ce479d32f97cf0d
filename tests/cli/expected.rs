//! Whole sweeps against figures from elsewhere: see tests/data/README.md.

use crate::lab::*;

fn expected(name: &str) -> Vec<Row> {
    let rows = read_csv(&project("tests/data").join(name));
    assert!(!rows.is_empty(), "{name} has no rows");
    rows
}

#[test]
fn dice_totals_up_to_nine_dice() {
    let lab = Lab::after("[dice.x]\ncount = '1..9'\ntables = []");
    let summary = lab.table("x/summary");
    let histogram = lab.table("x/histogram");
    let wanted = expected("dice_totals.csv");
    assert_eq!(column(&summary, "sets"), column(&wanted, "sets"));
    assert_eq!(column(&summary, "unsolvable_total"), column(&wanted, "unsolvable_total"));
    for row in wanted {
        let levels: Vec<_> = histogram
            .iter()
            .filter(|level| level["dice_count"] == row["count"])
            .map(|level| &level["unsolvable_targets"])
            .collect();
        assert_eq!(
            [levels[0], levels[levels.len() - 1]],
            [&row["min_unsolvable"], &row["max_unsolvable"]]
        );
    }
}

#[test]
fn every_set_of_three_in_the_classroom_and_in_the_box() {
    let lab = Lab::after("[dice.classroom]\n[dice.boxed]\nrules = 'boxed'");
    let files = [
        ("classroom/sets", "unsolvable_targets", "dice_sets_of_three.csv", "unsolvable"),
        ("boxed/sets", "solvable_targets", "boxed_sets.csv", "solvable_of_144_target_rolls"),
    ];
    for (table, ours, file, theirs) in files {
        let sets = lab.table(table);
        let wanted = expected(file);
        assert_eq!(
            column(&sets, "dice"),
            wanted.iter().map(|row| format!("[{}]", row["dice"])).collect::<Vec<_>>()
        );
        assert_eq!(column(&sets, ours), column(&wanted, theirs));
        assert_eq!(sets.iter().map(|set| number(set, "weight")).sum::<u128>(), 216);
    }
}

#[test]
fn the_24_game_and_countdown() {
    let lab = Lab::after(
        "[dice.a]\nrules = 24\n[dice.b]\nrules = 24\nfaces = '1..10'\n[dice.c]\nrules = 24\ndivision = 'exact'\n[dice.d]\nrules = 'countdown'",
    );
    let rows = lab.table("dice_comparison");
    assert_eq!(column(&rows, "experiment"), ["a", "b", "c", "d"]);
    assert_eq!(column(&rows, "sets"), ["1820", "715", "1820", "13243"]);
    assert_eq!(column(&rows, "perfect_sets"), ["1362", "566", "1346", "1226"]);
    assert_eq!(rows[3]["solvable_total"], "10871986");
    // 52 choose 4 hands, and 24 choose 6 draws.
    let weight = |table| lab.table(table).iter().map(|set| number(set, "weight")).sum::<u128>();
    assert_eq!([weight("a/sets"), weight("d/sets")], [270_725, 134_596]);
}

#[test]
fn pendant_totals_and_costs() {
    let lab = Lab::after("[jewels.x]");
    let starts = lab.table("x/starts");
    for wanted in expected("pendant_totals.csv") {
        for count in ["length", "expanded", "generated", "frontier", "stored"] {
            let rows = starts.iter().filter(|row| row["strategy"] == wanted["strategy"]);
            assert_eq!(
                rows.map(|row| number(row, count)).sum::<u128>(),
                number(&wanted, &format!("{count}_total"))
            );
        }
    }
    for wanted in expected("pendant_costs.csv") {
        let row = starts
            .iter()
            .find(|row| row["start"] == wanted["start"] && row["strategy"] == wanted["strategy"])
            .unwrap();
        wanted.iter().for_each(|(name, cell)| assert_eq!(row[name], *cell, "{wanted:?}"));
    }
    let by_length = column(&lab.table("x/by_length")[..13], "solved");
    assert_eq!(by_length.join(" "), "3 27 135 468 1197 2313 3465 4032 3663 2535 1305 450 90");
}

#[test]
fn one_lights_out_board_of_4x4_in_sixteen_is_solvable() {
    let lab = Lab::after(
        "[jewels.x]\nboard = '4x4'\njewels = 'OX'\ngoal = 'O'\nstrategies = ['bfs', 'ids', 'algebra']\ntables = []",
    );
    let summary = lab.table("x/summary");
    assert_eq!(column(&summary, "solved"), ["4096"; 3]);
    assert_eq!(column(&summary, "unsolvable"), ["61440"; 3]);
    assert_eq!(column(&summary, "mean_length"), [summary[0]["mean_length"].as_str(); 3]);
}
