//! One question has one answer: in a table, in the summary, and in a spreadsheet.

use crate::lab::*;

fn cells(lab: &Lab, sql: &str) -> Vec<String> {
    let ran: Ran = lab.command("query results/c --csv").arg(sql).output().unwrap().into();
    let rows = ran.exits(0).out;
    rows.lines().skip(1).flat_map(|row| row.split(',')).map(String::from).collect()
}

/// To as many places as each wanted number has.
#[track_caller]
fn assert_near(lab: &Lab, sql: &str, wanted: &str) {
    let rounded = |(found, wanted): (&String, &str)| {
        let places = wanted.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        format!("{:.places$}", found.parse::<f64>().unwrap() * (1.0 + 1e-14))
    };
    let found = cells(lab, sql);
    assert_eq!(Vec::from_iter(found.iter().zip(wanted.split(' ')).map(rounded)).join(" "), wanted);
}

/// The values are from pandas and SciPy.
#[test]
fn statistics_are_a_spreadsheets() {
    let lab = Lab::after(
        "[dice.any]\ncount = 5\norder = 'any'\n[jewels.p]\nstrategies = ['bfs', 'ids', 'astar']\n\
         [table.chances]\nfrom = 'p/starts'\nwhere = \"strategy = 'ids'\"\nby = 'optimal_length'\n\
         show = ['count(*) / 19683 as p', 'mean(expanded) as cost']\n\
         [table.pairs]\nfrom = 'p/starts'\nby = 'start'\nacross = 'strategy'\nshow = 'expanded'",
    );
    assert_eq!(lab.table("any/summary")[0]["median_difficulty_pct"], "39.9306");
    let shares = column(&lab.table("tables/chances"), "p");
    assert_eq!(
        [&shares[0], &shares[1], &shares[12]],
        ["0.000152415790276", "0.00137174211248", "0.00457247370828"]
    );
    for (sql, wanted) in [
        (
            "select mean(x), median(x), mean(x) % 10 from (select difficulty_pct as x from 'any/sets')",
            "42.8737 39.9306 2.8737",
        ),
        (
            "select percentile(x, 25, weight), median(x, weight), percentile(x, 75, weight), stdev(x, weight) \
             from (select difficulty_pct as x, weight from 'any/sets')",
            "15.2778 27.7778 44.4444 21.0986",
        ),
        (
            "select median(expanded) from 'p/starts' where strategy = 'bfs' and length in (3, 7) group by length",
            "26.5 2021.5",
        ),
        (
            "select percentile(expanded, 90) from 'p/starts' where strategy = 'bfs' and length = 11",
            "13029.2",
        ),
        ("select sum(p * cost) from chances", "37678001"),
        (
            "select stdev(cost) over (order by optimal_length desc rows 1 preceding) from chances \
             where optimal_length between 1 and 12 order by optimal_length limit 3",
            "3.2998 22.0472 163.4717",
        ),
        (
            "select exp(slope(ln(mean_expanded), optimal_length)), intercept(ln(mean_expanded), optimal_length) \
             from 'p/by_length' where strategy = 'ids' and optimal_length >= 3",
            "7.9092 -2.69999",
        ),
        (
            "select correl(astar, bfs), slope(astar, bfs), intercept(astar, bfs), rsq(astar, bfs) from pairs",
            "0.951298 0.449207 -393.3113 0.90497",
        ),
    ] {
        assert_near(&lab, sql, wanted);
    }
}

#[test]
fn no_answer_rests_on_the_counts_of_searches_that_gave_up() {
    let sweep = "[jewels.short]\nstrategies = ['bfs', 'dls']\ndepth_limit = 6\n[table.copy]\nfrom = 'short/starts'\n";
    let lab = Lab::after(sweep);
    let cutoff = number(&lab.table("short/summary")[1], "cutoff");
    let rows = format!("{},{:03} rows", cutoff / 1_000, cutoff % 1_000);
    for question in [
        "[table.t]\nfrom = 'short/starts'\nby = 'strategy'\nshow = 'mean(expanded)'",
        "[table.t]\nfrom = 'copy'\nwhere = 'expanded > 3'\nshow = 'count(*)'",
        "[figure.f]\nfrom = 'short/starts'\nx = 'optimal_length'\ny = 'median(generated)'",
    ] {
        lab.configure(&format!("{sweep}{question}"));
        lab.run("run c.toml")
            .exits(2)
            .says(&rows)
            .says("where = \"status = 'solved'\"")
            .says("`status` in `by`");
    }
    let beside =
        "select mean(expanded), mean(status = 'solved') from 'short/starts' group by strategy";
    lab.run(&format!("query results/c \"{beside}\"")).exits(0).says("43,653").says(&rows);
    let joined = "select sum(a.expanded < b.expanded) from 'short/starts' a join 'short/starts' b using (start)";
    lab.run(&format!("query results/c \"{joined}\"")).exits(2).says("group by status");
    for (condition, mean) in [
        ("strategy = 'dls' and status = 'solved'", "7503.2039"),
        ("strategy = 'dls' and optimal_length <= 6", "7503.2039"),
        ("expanded >= 0 and strategy = 'bfs'", &lab.table("short/summary")[0]["mean_expanded"]),
    ] {
        assert_near(
            &lab,
            &format!("select mean(expanded) from 'short/starts' where {condition}"),
            mean,
        );
    }
}

#[test]
fn reading_one_tables_status_does_not_excuse_anothers_counts() {
    let searches = "board = '2x2'\nstrategies = ['dls']\ndepth_limit = 1";
    let lab = Lab::after(&format!("[jewels.a]\n{searches}\n[jewels.b]\n{searches}"));
    for tables in ["'a/starts' a join 'b/starts' b", "'b/starts' b join 'a/starts' a"] {
        let means = "mean(a.expanded), mean(a.status = 'solved'), mean(b.expanded)";
        lab.run(&format!("query results/c \"select {means} from {tables} using (start)\""))
            .exits(2)
            .says("\"b/starts\" has");
    }
}

#[test]
fn values_that_hold_numbers_sort_by_them() {
    let lab = Lab::after(
        "[dice.sides]\ncount = 1\nvary = { faces = ['1..10', '1..4', '1..6'] }\n\
         [table.by]\nfrom = 'sides/sets'\nby = 'faces'\n\
         [table.across]\nfrom = 'sides/sets'\nacross = 'faces'\n\
         [table.made]\nfrom = 'sides/sets'\nwhere = 'die_1 > 8'\nby = \"'1x' || die_1 as board\"",
    );
    assert_eq!(column(&lab.table("tables/by"), "faces"), ["1..4", "1..6", "1..10"]);
    assert!(lab.read("results/c/tables/across.csv").starts_with("1..4,1..6,1..10\n"));
    assert_eq!(column(&lab.table("tables/made"), "board"), ["1x9", "1x10"]);
    for last in [
        "order by dice desc limit 1",
        "order by sorted(dice) desc limit 1",
        "order by 1 desc limit 1",
    ] {
        assert_eq!(cells(&lab, &format!("select dice from 'sides/sets' {last}")), ["[10]"]);
    }
    assert_eq!(cells(&lab, "select max(dice) from 'sides/sets'"), ["[10]"]);
}

#[test]
fn a_users_column_is_read_as_its_numbers_or_refused_by_its_cell() {
    let lab = Lab::with("[dice.pragma_a]\nfrom = 'in.csv'");
    lab.write("in.csv", "dice;kg;odd\n1 2;1,5;2,5\n3 4;1.250,5;2.500\n");
    lab.run("run c.toml").exits(0);
    assert_near(&lab, "select kg * 2, kg > 2 from 'pragma_a/sets'", "3 0 2501 1");
    lab.run("query results/c \"select odd * 2 from 'pragma_a/sets'\"").exits(2).says("'2.500'");
}

#[test]
fn a_time_has_decimals() {
    let lab = Lab::after("[jewels.j]\nboard = '2x2'\nstrategies = ['bfs']\ntables = ['timings']");
    assert!(
        column(&lab.table("j/timings"), "microseconds").iter().any(|time| !time.ends_with(".0000"))
    );
}

#[test]
fn a_margin_holds_nine_times_in_ten_or_is_not_given() {
    let seeds = format!("tables = []\nvary = {{ seed = {:?} }}", Vec::from_iter(1..=150));
    let searches = "strategies = ['bfs', 'astar', 'dfs', 'ids']";
    let lab = Lab::after(&format!(
        "[dice.sets]\ncount = '2..9'\ntables = []\n[jewels.starts]\n{searches}\ntables = []\n\
         [dice.few]\ncount = '2..9'\nsample = 12\n{seeds}\n[dice.many]\ncount = '3..9'\nsample = 100\n{seeds}\n\
         [jewels.some]\n{searches}\nsample = 40\n{seeds}\n\
         [jewels.small]\nsample = 29\n[jewels.even]\nsample = 60\nspread = true"
    ));
    for (sample, whole, key, mean, fewest_kinds) in [
        ("few", "sets", "dice_count", "mean_difficulty_pct", 5),
        ("many", "sets", "dice_count", "mean_difficulty_pct", 7),
        ("some", "starts", "strategy", "mean_expanded", 3),
    ] {
        let shares = cells(
            &lab,
            &format!(
                "select mean(abs(a.{mean} - b.{mean}) <= a.mean_margin) from '{sample}/summary' a join '{whole}/summary' b \
             using ({key}) group by {key} having count(a.mean_margin) >= 50"
            ),
        );
        // Of 150 draws, a share may be off by 0.04.
        assert!(
            shares.iter().all(|share| share.parse::<f64>().unwrap() >= 0.86),
            "{sample}: {shares:?}"
        );
        assert!(shares.len() >= fewest_kinds, "{sample}: {shares:?}");
    }
    assert_eq!(
        cells(&lab, "select count(mean_margin) from 'some/summary' where strategy = 'ids'"),
        ["0"]
    );
    assert_eq!(cells(&lab, "select count(mean_margin) from jewels_comparison"), ["0"]);
}
