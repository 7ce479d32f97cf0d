//! One question has one answer: in a table, in the summary, and in a spreadsheet.

use crate::lab::*;

fn cells(lab: &Lab, sql: &str) -> Vec<String> {
    let ran = lab.query(sql, "--csv");
    let rows = ran.exits(0).out;
    rows.lines().skip(1).flat_map(|row| row.split(',')).map(String::from).collect()
}

/// Compares each cell to as many decimal places as its expected value has.
#[track_caller]
fn assert_near(lab: &Lab, sql: &str, wanted: &str) {
    let rounded = |(found, wanted): (&String, &str)| {
        let places = wanted.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        format!("{:.places$}", found.parse::<f64>().unwrap() * (1.0 + 1e-14))
    };
    let found = cells(lab, sql);
    assert_eq!(found.len(), wanted.split(' ').count(), "{found:?}");
    assert_eq!(
        found.iter().zip(wanted.split(' ')).map(rounded).collect::<Vec<_>>().join(" "),
        wanted
    );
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
    for (sql, wanted) in [
        ("select max(dice), max(sorted(dice)) from 'sides/sets'", "[10] [10]"),
        ("select max(sorted(dice)) from 'sides/sets' group by faces", "[4] [6] [10]"),
        ("select max(x) from (select sorted(dice) as x from 'sides/sets')", "[10]"),
        ("select rank() over (order by sorted(dice)) from 'sides/sets' where die_1 > 8", "1 2"),
        ("select max('a9', 'a10'), 'a9' < 'a10', 'a10' between 'a2' and 'a11'", "a10 1 1"),
        ("select 'a10' union select 'a9' order by 1", "a9 a10"),
        ("select max(x collate binary) from (select 'a10' as x union select 'a9')", "a9"),
        ("select distinct faces from 'sides/sets'", "1..4 1..6 1..10"),
    ] {
        assert_eq!(cells(&lab, sql).join(" "), wanted, "{sql}");
    }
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
fn a_users_numbers_may_be_long_have_exponents_or_be_missing() {
    let lab = Lab::with("[dice.d]\nfrom = 'in.csv'");
    lab.write(
        "in.csv",
        "dice,seconds,share,tries\n[1 2],0.25,0.25,3\n[1 3],9.5e-05,0.333333333333333,n/a\n[1 4],2.5,10.5,12\n[1 5],-,NA,#N/A\n",
    );
    lab.run("run c.toml").exits(0);
    let ends = "min(seconds), max(seconds), max(share), max(tries), count(tries), count(seconds)";
    assert_eq!(
        cells(&lab, &format!("select {ends} from 'd/sets'")).join(" "),
        "0.000095 2.5000 10.5000 12 2 3"
    );
}

/// The skewness is a spreadsheet's `SKEW`: 0 for the first whole numbers, and 1.08 for their cubes.
#[test]
fn a_margin_needs_enough_values_for_their_skewness() {
    let lab =
        Lab::after("[dice.d]\ncount = 1\n[jewels.p]\nstrategies = ['ids']\nsample = 30\nseed = 20");
    let of_first = |x: &str, rows: u32| {
        format!("select margin({x}) is null from 'd/targets' where target <= {rows}")
    };
    for (sql, is_empty) in [
        (of_first("target", 27), true),
        (of_first("target", 28), false),
        (of_first("5", 28), false),
        (of_first("pow(target, 3)", 55), true),
        (of_first("pow(target, 3)", 58), false),
        ("select margin(expanded) is null from 'p/starts'".into(), true),
    ] {
        let ran = lab.query(&sql, "--csv").exits(0);
        assert_eq!(ran.out.ends_with("\n1\n"), is_empty, "{sql}");
        assert_eq!(ran.err.contains("too few or too skewed"), is_empty, "{sql}");
    }
    assert_near(&lab, "select margin(target) from 'd/targets' where target <= 28", "3.1897");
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
    let seeds = format!("tables = []\nvary = {{ seed = {:?} }}", (1..=150).collect::<Vec<_>>());
    let searches = "strategies = ['bfs', 'astar', 'dfs', 'ids']";
    let lab = Lab::after(&format!(
        "[dice.sets]\ncount = '2..9'\ntables = []\n[jewels.starts]\n{searches}\ntables = []\n\
         [dice.few]\ncount = '2..9'\nsample = 12\n{seeds}\n[dice.many]\ncount = '3..9'\nsample = 100\n{seeds}\n\
         [jewels.some]\n{searches}\nsample = 40\n{seeds}\n\
         [jewels.small]\nsample = 29\n[jewels.even]\nsample = 60\nspread = true"
    ));
    for (sample, whole, key, mean, min_groups) in [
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
        assert!(shares.len() >= min_groups, "{sample}: {shares:?}");
    }
    assert_eq!(
        cells(&lab, "select count(mean_margin) from 'some/summary' where strategy = 'ids'"),
        ["0"]
    );
    assert_eq!(cells(&lab, "select count(mean_margin) from jewels_comparison"), ["0"]);
}
