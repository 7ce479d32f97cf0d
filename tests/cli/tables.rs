//! The tables agree with one another, whatever route made them.

use crate::lab::*;

/// `top / bottom` to four places, rounded half up.
fn decimal(top: u128, bottom: u128) -> String {
    (top * 100_000).checked_div(bottom).map_or(String::new(), |scaled| {
        format!("{}.{:04}", (scaled + 5) / 100_000, (scaled + 5) / 10 % 10_000)
    })
}

fn sum(rows: &[&Row], name: &str) -> u128 {
    rows.iter().map(|row| number(row, name)).sum()
}

fn having<'a>(rows: impl IntoIterator<Item = &'a Row>, cells: &[(&str, &str)]) -> Vec<&'a Row> {
    rows.into_iter().filter(|row| cells.iter().all(|&(name, cell)| row[name] == cell)).collect()
}

#[test]
fn dice_summaries_follow_from_the_long_tables() {
    let experiments = [
        "count = '1..4'\nfaces = [1, 2, 2, 5]\ntargets = '1..10'",
        "count = [3, 5]\nfaces = [1, 2, 3]\ntargets = '-4..6'\ndifficulty = '0..30'",
        "pool = [1, 1, 2, 3, -7]\ntargets = 'd3+d4'",
        "rules = 'boxed'\ncount = '2..3'",
    ];
    for keys in experiments {
        let lab = Lab::after(&format!("[dice.x]\n{keys}\ntables = ['sets', 'problems']"));
        let all_sets = lab.table("x/sets");
        let problems = lab.table("x/problems");
        let targets =
            number(&all_sets[0], "solvable_targets") + number(&all_sets[0], "unsolvable_targets");
        let mean = |sets: &[&Row]| {
            decimal(100 * sum(sets, "unsolvable_targets"), targets * sets.len() as u128)
        };
        for summary in lab.nonempty_table("x/summary") {
            let mut sets = having(&all_sets, &[("dice_count", &summary["dice_count"])]);
            assert_eq!(summary["mean_difficulty_pct"], mean(&sets));
            assert_eq!(
                number(&summary, "perfect_sets"),
                having(sets.clone(), &[("unsolvable_targets", "0")]).len() as u128
            );
            let weighted: u128 = sets
                .iter()
                .map(|set| number(set, "weight") * number(set, "unsolvable_targets"))
                .sum();
            assert_eq!(
                summary["weighted_mean_difficulty_pct"],
                decimal(100 * weighted, targets * sum(&sets, "weight"))
            );
            sets.sort_by_key(|set| number(set, "unsolvable_targets"));
            let hardest =
                having(sets.clone(), &[("difficulty_pct", &summary["max_difficulty_pct"])]);
            assert_eq!(
                [&summary["easiest"], &summary["hardest"]],
                [&sets[0]["dice"], &hardest[0]["dice"]]
            );
            let middle = [sets.len() - 1, sets.len()]
                .map(|twice| number(sets[twice / 2], "unsolvable_targets"));
            assert_eq!(
                summary["median_difficulty_pct"],
                decimal(100 * (middle[0] + middle[1]), 2 * targets)
            );
            assert_eq!(summary["max_difficulty_pct"], sets[sets.len() - 1]["difficulty_pct"]);
        }
        for level in lab.nonempty_table("x/histogram") {
            let sets = having(
                &all_sets,
                &[
                    ("dice_count", &level["dice_count"]),
                    ("difficulty_pct", &level["difficulty_pct"]),
                ],
            );
            assert_eq!(number(&level, "sets"), sets.len() as u128);
        }
        for target in lab.nonempty_table("x/targets") {
            let rows = having(
                &problems,
                &[("dice_count", &target["dice_count"]), ("target", &target["target"])],
            );
            assert_eq!(
                target["sets_solving_pct"],
                decimal(100 * sum(&rows, "solvable"), rows.len() as u128)
            );
        }
        for face in if keys.contains("boxed") { vec![] } else { lab.nonempty_table("x/faces") } {
            let sets = having(
                &all_sets,
                &[
                    ("dice_count", &face["dice_count"]),
                    (&format!("die_{}", face["position"]), &face["face"]),
                ],
            );
            assert_eq!(
                (number(&face, "sets"), &face["mean_difficulty_pct"]),
                (sets.len() as u128, &mean(&sets))
            );
        }
        // Without problems.csv, whole subtrees are walked and tallied at once.
        let mut one_by_one = lab.tables("results/c");
        for (tables, dropped) in [("['sets']", "x/problems.csv"), ("[]", "x/sets.csv")] {
            one_by_one.remove(dropped);
            assert_same(
                &Lab::after(&format!("[dice.x]\n{keys}\ntables = {tables}")).tables("results/c"),
                &one_by_one,
            );
        }
    }
}

#[test]
fn a_sweep_equals_trying_every_list_of_operators() {
    let lab = Lab::after("[dice.x]\ncount = '1..5'");
    for set in lab.nonempty_table("x/sets") {
        let mut dice =
            set["dice"].trim_matches(['[', ']']).split(' ').map(|die| die.parse::<i64>().unwrap());
        let first = vec![dice.next().unwrap()];
        let values = dice.fold(first, |values, d| {
            values.iter().flat_map(|v| [v + d, v - d, v * d, v / d, v % d]).collect()
        });
        assert_eq!(
            number(&set, "solvable_targets"),
            (1..=144).filter(|target| values.contains(target)).count() as u128
        );
    }
}

#[test]
fn jewels_summaries_follow_from_the_starts() {
    let lab = Lab::after(
        "[jewels.x]\nboard = '2x3'\nstrategies = ['bfs', 'dfs', 'dls', 'astar']\ndepth_limit = 3\nmax_nodes = 40",
    );
    let starts = lab.table("x/starts");
    let check = |row: &Row, solved: &[&Row]| {
        assert_eq!(number(row, "solved"), solved.len() as u128);
        for count in ["length", "expanded", "stored"] {
            assert_eq!(
                row[&format!("mean_{count}")],
                decimal(sum(solved, count), solved.len() as u128)
            );
        }
        for count in ["expanded", "stored"] {
            assert_eq!(
                row[&format!("max_{count}")].parse().ok(),
                solved.iter().map(|start| number(start, count)).max()
            );
        }
    };
    let with_status =
        |row: &Row, status| having(&starts, &[("strategy", &row["strategy"]), ("status", status)]);
    for summary in lab.nonempty_table("x/summary") {
        let solved = with_status(&summary, "solved");
        check(&summary, &solved);
        assert_eq!(
            summary["hardest"],
            having(solved.clone(), &[("expanded", &summary["max_expanded"])])[0]["start"]
        );
        assert_eq!(
            number(&summary, "optimal"),
            solved.iter().filter(|start| start["length"] == start["optimal_length"]).count()
                as u128
        );
        for status in ["unsolvable", "cutoff", "limit"] {
            assert_eq!(number(&summary, status), with_status(&summary, status).len() as u128);
        }
    }
    for row in lab.nonempty_table("x/by_length") {
        let solved =
            having(with_status(&row, "solved"), &[("optimal_length", &row["optimal_length"])]);
        check(&row, &solved);
        assert_eq!(row["example"], solved.first().map_or("", |start| &start["start"]));
    }
    for row in lab.nonempty_table("x/effort") {
        let within = with_status(&row, "solved")
            .into_iter()
            .filter(|start| number(start, "expanded") <= number(&row, "expanded_up_to"));
        assert_eq!(number(&row, "solved"), within.count() as u128);
    }
    for status in ["unsolvable", "cutoff", "limit"] {
        assert_eq!(having(&starts, &[("status", status)])[0]["length"], "");
    }
    assert_eq!(
        having(&starts, &[("status", "unsolvable"), ("strategy", "dls")])[0]["expanded"],
        ""
    );
}

#[test]
fn tables_are_the_same_at_one_and_four_threads() {
    let lab = Lab::with(
        "[dice.a]\ncount = '2..7'\n[dice.b]\nrules = 'countdown'\ncount = 4\nsample = 300\ndifficulty = '50..99'\ntables = ['problems']\n[jewels.c]",
    );
    for threads in [1, 4] {
        lab.run(&format!("run c.toml --out {threads} --threads {threads}")).exits(0);
    }
    assert_same(&lab.tables("1"), &lab.tables("4"));
}

#[test]
fn cells_are_spelled_for_spreadsheets() {
    let experiment =
        "[dice.x]\nsets = ['-3 2', '5']\ntargets = [-1, 5]\ntables = ['sets', 'problems']";
    let lab = Lab::after(experiment);
    let sets = "dice_count,dice,weight,solvable_targets,unsolvable_targets,difficulty_pct,die_1,die_2\n2,[-3 2],1,1,1,50.0000,-3,2\n1,[5],1,1,1,50.0000,5,\n";
    assert_eq!(lab.read("results/c/x/sets.csv"), sets);
    assert_eq!(
        lab.read("results/c/x/problems.csv"),
        "dice_count,dice,target,solvable,solution,codes,nearest\n2,[-3 2],-1,1,(-3) + 2 = -1,[1],\n2,[-3 2],5,0,,,-1\n1,[5],-1,0,,,5\n1,[5],5,1,5 = 5,[],\n"
    );
    let german =
        Lab::after(&format!("csv = 'semicolon'\n{experiment}")).read("results/c/x/sets.csv");
    assert_eq!(
        german,
        format!("\u{FEFF}{}", sets.replace(',', ";").replace('.', ",").replace('\n', "\r\n"))
    );
}

#[test]
fn split_tables_join_to_the_whole() {
    let whole = Lab::after("[dice.x]").read("results/c/x/sets.csv");
    let lab = Lab::after("split_rows = 108\n[dice.x]");
    let (header, _) = whole.split_once('\n').unwrap();
    assert_eq!(lab.table("x/sets").len(), 108);
    assert_eq!(
        lab.read("results/c/x/sets.csv") + &lab.read("results/c/x/sets-2.csv")[header.len() + 1..],
        whole
    );
    assert!(!lab.path("results/c/x/sets-3.csv").exists());
    Lab::with("[dice.x]\ncount = 8").run("run c.toml --dry-run").exits(0).says("split_rows");
}

#[test]
fn branching_factors_and_bounds_follow_from_the_starts() {
    let lab = Lab::after(
        "[jewels.x]\nboard = '2x3'\nstrategies = ['bfs', 'ids', 'greedy', 'algebra']\nheuristic = 'exact'",
    );
    let starts = lab.table("x/starts");
    let rows = lab.nonempty_table("x/branching");
    let lengths = starts.iter().filter_map(|row| row["optimal_length"].parse::<usize>().ok());
    assert_eq!(rows.len(), 4 * lengths.max().unwrap());
    for row in rows.iter().filter(|row| row["strategy"] != "algebra") {
        let same: Vec<_> = starts
            .iter()
            .filter(|start| {
                ["strategy", "optimal_length"].iter().all(|&name| start[name] == row[name])
            })
            .collect();
        let mean = same.iter().map(|start| number(start, "generated") as f64).sum::<f64>()
            / same.len() as f64;
        let [written, factor] =
            ["mean_generated", "branching_factor"].map(|name| row[name].parse::<f64>().unwrap());
        let tree = |factor: f64| {
            (1..=number(row, "optimal_length") as i32).map(|depth| factor.powi(depth)).sum::<f64>()
        };
        assert!(
            (written - mean).abs() < 1e-4
                && (tree(factor - 1e-4)..tree(factor + 1e-4)).contains(&mean),
            "{row:?}"
        );
        let bounds = match &*row["strategy"] {
            "greedy" => number(row, "optimal_length")..=number(row, "optimal_length"),
            _ => number(row, "expanded_at_least")..=number(row, "expanded_at_most"),
        };
        assert!(same.iter().all(|start| bounds.contains(&number(start, "expanded"))), "{row:?}");
        assert_eq!(row["expanded_at_most"].is_empty(), row["strategy"] == "greedy");
    }
}
