//! The order of spells, as a key and as a flag.

use crate::lab::*;

#[test]
fn a_trace_and_a_tree_follow_the_order() {
    let lab = Lab::new();
    let solve = "jewels solve DR/RE --board 2x2 --spell-order B2,A1,A2,B1";
    lab.run(&format!("{solve} --trace 1")).exits(0).prints("B2, A1, A2, B1\n");
    lab.run(&format!("{solve} --strategy ids --tree tree.svg")).exits(0);
    let tree = lab.read("tree.svg");
    let labels = ["B2", "A1", "A2", "B1"].map(|cell| {
        let label = |line: &str| line == cell || line.contains(&format!(">{cell}<"));
        tree.lines().position(label).unwrap()
    });
    assert!(labels.is_sorted(), "{labels:?}");
}

#[test]
fn vary_takes_names_lists_numbers_and_ranges_together() {
    let lab = Lab::after(
        "[jewels.x]\nstarts = ['DREREDEDR']\nstrategies = ['bfs']\nfirst_cell = '0'\n\
         vary = { spell_order = ['reading', 'reverse', [8, 7, 6, 5, 4, 3, 2, 1, 0], 7, '1..2'] }",
    );
    let rows = lab.table("x/comparison");
    assert_eq!(
        column(&rows, "spell_order"),
        ["reading", "reverse", "[8 7 6 5 4 3 2 1 0]", "7", "1", "2"]
    );
    let expanded = column(&rows, "total_expanded");
    assert_eq!(expanded[..3], ["182", "115", "115"]);
    let alone = lab.run("jewels solve DREREDEDR --spell-order 7 --json").json();
    assert_eq!(alone["expanded"].to_string(), expanded[3]);
}

#[test]
fn the_chart_of_many_orders_has_a_box_for_each_strategy() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        "[output]\ncharts = ['svg']\n[jewels.x]\nboard = '2x2'\nstrategies = ['bfs', 'dfs']\n\
         vary = { spell_order = '1..15' }",
    );
    assert_eq!(lab.run("run c.toml --quiet").exits(0).err, "");
    let chart = lab.read("results/c/x/comparison.svg");
    assert!(chart.contains("by order of spells") && chart.contains("over 15 orders"));
}

#[test]
fn another_order_changes_the_counts_but_not_the_deal_or_the_keys_solutions() {
    let config = "[jewels.x]\nfrom = 'class.csv'\nstrategies = ['bfs']\nhandout = true\n";
    let lab = Lab::with(config);
    lab.write("class.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n");
    let run = || {
        lab.run("run c.toml").exits(0);
        let key = lab.table("x/key");
        let unchanged = ["start", "optimal_length", "solution"].map(|name| column(&key, name));
        (lab.read("results/c/x/deal.csv"), unchanged, column(&key, "expanded"))
    };
    let reading = run();
    lab.configure(&format!("{config}spell_order = 'reverse'"));
    let reverse = run();
    assert_eq!((reading.0, reading.1), (reverse.0, reverse.1));
    assert_ne!(reading.2, reverse.2);
    assert!(lab.read("results/c/x/key.html").contains("in the order “reverse”"));
}

#[test]
fn a_bad_or_idle_order_is_reported_where_it_was_set() {
    let lab = Lab::with("[jewels.x]\nboard = '2x2'\nspell_order = 'A1 B1 A2'");
    lab.run("run c.toml").exits(2).says("c.toml:").says("spell_order: B2 is missing");
    lab.run("jewels solve DREREDEDR --spell-order -3")
        .exits(2)
        .says("--spell-order: \"-3\" is not");
    lab.run("jewels solve DREREDEDR --spell-order 3 --strategy algebra")
        .exits(0)
        .says("affects only searches");
}

#[test]
fn cell_numbers_are_never_taken_for_a_shuffle() {
    let solve =
        |order: &str| Lab::new().run(&format!("jewels solve RDDEERDRE --spell-order {order}"));
    solve("036147258").exits(2).says("write \"0 3 6 1 4 7 2 5 8\" with 0 as the first cell");
    solve("0 3 6 1 4 7 2 5 8").exits(2).says("A list of cells needs quotes");
    solve("147258369").exits(2).says("with 1 as the first cell");
    solve("\"0 3 6 1 4 7 2 5 8\"").exits(2).says("--first-cell \"0\"");
    solve("\"0 3 6 1 4 7 2 5 8\" --first-cell 0").exits(0).prints("expanded 150;");
    let shuffled = solve("7").exits(0);
    let order = shuffled.err.trim().trim_start_matches("Order 7 is ").trim_end_matches('.');
    assert_eq!(solve(&format!("\"{order}\"")).exits(0).out, shuffled.out);
}
