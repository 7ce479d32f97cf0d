//! `[problems.NAME]`: rating, narrowing and drawing problems.

use std::collections::HashSet;

use crate::lab::*;

fn times(rows: &[Row], name: &str, cell: &str) -> usize {
    rows.iter().filter(|row| row[name] == cell).count()
}

fn hundredths(row: &Row) -> Option<u64> {
    row["rating"].replace('.', "").parse::<u64>().ok().map(|scaled| scaled / 100)
}

#[test]
fn every_hand_of_the_24_game() {
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = ['svg']\n[problems.x]\nrules = 24");
    lab.run("run c.toml").exits(0).prints("[5 5 7 11] = 24 (25.75)");
    let summary = lab.read("results/c/x/summary.csv");
    assert!(
        summary.contains("\n4,1820,1362,15.9")
            && summary.ends_with(",8.6400,25.7500,[12 12 12 12],24,[5 5 7 11],24\n"),
        "{summary}"
    );
    let problems = lab.table("x/problems");
    assert_eq!(
        ["1", "2", "3", "4", "5", ""].map(|tier| times(&problems, "tier", tier)),
        [273, 272, 273, 274, 270, 458]
    );
    assert_eq!(problems.iter().map(|row| number(row, "solutions")).sum::<u128>(), 3_141);
    let table = lab.read("results/c/x/problems.csv");
    assert!(table.starts_with("dice_count,dice,target,solvable,solution,codes,nearest,solutions,rating,tier\n4,[1 1 1 1],24,0,,,4,0,,\n"));
    assert!(table.contains("\n4,[3 3 8 8],24,1,8 / (3 - 8 / 3) = 24,,,1,23.9100,5\n"));
    let page = lab.read("results/c/report.html");
    assert!(page.contains("The hardest with 4 dice") && page.contains("[5 5 7 11]"));
    assert!(page.contains("tier 5 (hardest)") && !lab.path("results/c/x/targets.svg").exists());
}

#[test]
fn the_summaries_follow_from_the_problems_whatever_route_made_them() {
    for keys in [
        "count = '2..4'\ntargets = '-3..30'",
        "rules = 'boxed'\ntier = '2..3'\nsolutions = '1..2'",
        "rules = 'countdown'\ncount = 3\nrating = '10..14.5'",
    ] {
        let lab = Lab::after(&format!("[problems.x]\n{keys}"));
        let problems = lab.table("x/problems");
        let check = |summary: &Row, same: &[&str]| {
            let rows =
                problems.iter().filter(|row| same.iter().all(|&name| row[name] == summary[name]));
            let ratings: Vec<_> = rows.clone().filter_map(hundredths).collect();
            assert_eq!(
                ["problems", "solvable"].map(|name| number(summary, name) as usize),
                [rows.count(), ratings.len()]
            );
            let mean = ratings.iter().sum::<u64>() as f64 / ratings.len() as f64 / 100.0;
            assert!(
                summary["mean_rating"]
                    .parse()
                    .map_or(ratings.is_empty(), |shown: f64| (shown - mean).abs() < 0.000_051)
            );
        };
        lab.nonempty_table("x/targets")
            .iter()
            .step_by(7)
            .for_each(|row| check(row, &["dice_count", "target"]));
        for summary in lab.nonempty_table("x/summary") {
            check(&summary, &["dice_count"]);
            let is_hardest = |row: &&Row| {
                row["dice_count"] == summary["dice_count"] && row["rating"] == summary["max_rating"]
            };
            let hardest = problems.iter().find(is_hardest).unwrap();
            assert_eq!(
                [&hardest["dice"], &hardest["target"]],
                [&summary["hardest"], &summary["hardest_target"]]
            );
        }
        let in_histogram: u128 =
            lab.table("x/histogram").iter().map(|row| number(row, "problems")).sum();
        assert_eq!(in_histogram as usize, times(&problems, "solvable", "1"));

        let mut tables = lab.tables("results/c");
        tables.remove("x/problems.csv");
        assert_same(
            &Lab::after(&format!("[problems.x]\n{keys}\ntables = []")).tables("results/c"),
            &tables,
        );
        let some: Vec<_> = problems.iter().step_by(37).cloned().collect();
        let typed: Vec<_> =
            some.iter().map(|row| format!("{} = {}", row["dice"], row["target"])).collect();
        assert_eq!(
            Lab::after(&format!("[problems.x]\n{keys}\nproblems = {typed:?}")).table("x/problems"),
            some
        );
    }
}

#[test]
fn a_worksheet_runs_from_easy_to_hard() {
    let sheet = |keys: &str| {
        Lab::after(&format!("[problems.x]\nspread = true\n{keys}")).table("x/problems")
    };
    for rules in ["24", "boxed"] {
        let problems = sheet(&format!("rules = '{rules}'\nsample = 20"));
        assert_eq!(column(&problems, "tier").concat(), "11112222333344445555");
        assert!(problems.iter().map(hundredths).is_sorted());
    }
    assert_eq!(
        column(&sheet("rules = 24\nsample = 5\ntier = '2, 4..5'"), "tier").concat(),
        "22445"
    );
    // Only two of the listed problems are of the hardest tier.
    let listed = "problems = ['3 3 8 8', '5 5 7 11', '12 12 12 12', '1 1 4 6', '6 6 6 6', '1 2 3 4', '1 1 1 1']";
    assert_eq!(
        column(&sheet(&format!("rules = 24\nsample = 6\n{listed}")), "tier").concat(),
        "111155"
    );
}

#[test]
fn pendants_are_spread_by_their_optimal_length() {
    let lengths = |keys: &str| {
        let lab =
            Lab::with(&format!("[jewels.x]\nstrategies = ['algebra']\nspread = true\n{keys}"));
        let ran = lab.run("run c.toml").exits(0);
        (column(&lab.table("x/starts"), "optimal_length").join(" "), ran.err.contains("uneven"))
    };
    assert_eq!(lengths("sample = 7\noptimal_length = '5..7'"), ("5 5 5 6 6 7 7".into(), false));
    assert_eq!(lengths("sample = 9\noptimal_length = '0..1'"), ("0 0 0 1 1 1 1 1 1".into(), false));
    assert_eq!(lengths("sample = 13").0, "0 1 2 3 4 5 6 7 8 9 10 11 12");
    assert_eq!(
        lengths("board = '5x5'\njewels = 'OX'\nsample = 2\noptimal_length = [0, 9]"),
        ("9 9".into(), true)
    );
}

#[test]
fn draws_of_problems_are_the_same_in_every_release() {
    let lab = Lab::after(
        "[problems.a]\nrules = 24\nsample = 2\n[problems.b]\ncount = 9\nsample = 1\nseed = 5\ntargets = '1..9'\n[problems.c]\nrules = 24\nsample = 2\nspread = true",
    );
    let drawn = |name: &str| {
        lab.table(&format!("{name}/problems"))
            .iter()
            .map(|row| format!("{} {}", row["dice"], row["target"]))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(
        ["a", "b", "c"].map(drawn),
        ["[2 4 5 7] 24, [1 9 11 13] 24", "[4 3 5 1 1 2 4 1 3] 7", "[2 2 4 8] 24, [6 9 9 12] 24"]
    );
}

#[test]
fn test_cases_have_one_solution_or_none() {
    let lab = Lab::after(
        "[problems.one]\nsolutions = 1\nsample = 30\n[problems.none]\nsolvable = false\nsample = 30",
    );
    let [one, none] = ["one/problems", "none/problems"].map(|table| lab.table(table));
    assert_eq!(
        [times(&one, "solutions", "1"), times(&none, "solutions", "0"), times(&one, "codes", "")],
        [30, 30, 0]
    );
    assert_eq!(
        one.iter().map(|row| (&row["dice"], &row["target"])).collect::<HashSet<_>>().len(),
        30
    );
    Lab::with("[problems.x]\nrules = 24\nsolutions = 1\nsample = 506")
        .run("run c.toml")
        .exits(2)
        .says("only 505 problems");
}

#[test]
fn a_file_gives_each_problem_its_own_target() {
    let solvable = |keys: &str, file: &str| {
        let lab = Lab::with(&format!("[problems.x]\nrules = 24\nfrom = 'in.csv'\n{keys}"));
        lab.write("in.csv", file);
        lab.run("run c.toml").exits(0);
        column(&lab.table("x/problems"), "solvable").concat()
    };
    let nums = "nums,target\n\"[44, 19, 35]\",98\n\"[93, 43, 1]\",51\n\"[2, 3, 5]\",97\n\"[10, 10, 10]\",\"1,000\"\n";
    assert_eq!(solvable("columns = { dice = 'nums' }", nums), "1101");
    assert_eq!(
        solvable("", "name,die_1,die_2,die_3,die_4\nA,3,3,8,8\nB,1,1,1,1\nC,4,6,,\n"),
        "101"
    );
    let lab = Lab::with("[problems.x]\nfrom = 'in.csv'\ncolumns = { dice = 'num' }");
    lab.write("in.csv", nums);
    lab.run("run c.toml").exits(2).says("c.toml:6:").says("did you mean `nums`?");
    lab.configure("[problems.x]\nfrom = 'in.csv'");
    lab.write("in.csv", "dice\n1 2 3\n");
    lab.run("run c.toml").exits(2).says("in.csv:2:").says("`target` column");
}

#[test]
fn problems_shard_and_thread_to_the_same_tables() {
    const WORK: &str = "[problems.a]\ncount = 4\ntier = '4..5'\n[problems.b]\nrules = 'boxed'\nsample = 700\nspread = true";
    let lab = Lab::with(WORK);
    for command in
        ["run c.toml --shard 1/2 --threads 1", "run c.toml --shard 2/2 --threads 3", "merge c.toml"]
    {
        lab.run(command).exits(0);
    }
    assert_same(&lab.tables("results/c"), &Lab::after(WORK).tables("results/c"));
}

#[test]
fn work_past_the_budget_is_refused_with_a_way_round() {
    Lab::with("[problems.x]\nrules = 'boxed'\ncount = 8\nsample = 1")
        .run("run c.toml")
        .exits(2)
        .says("work budget; use fewer dice");
}

#[test]
fn a_dice_experiment_with_one_target_points_to_ratings() {
    let lab = Lab::with("[dice.x]\nrules = 24");
    assert!(!lab.run("run c.toml").exits(0).says("[problems.x]").err.contains("warning"));
}

#[test]
fn a_draw_that_runs_out_names_only_what_would_help() {
    let refusal = |filter: &str| {
        let lab = Lab::with(&format!("[problems.a]\nrules = 24\nsample = 1000\n{filter}"));
        lab.run("run c.toml").exits(2).err
    };
    let unsolvable = refusal("solvable = false");
    assert!(unsolvable.contains("only 458 problems"), "{unsolvable}");
    assert!(unsolvable.ends_with("or widen `targets` or `faces`\n"), "{unsolvable}");
    assert!(
        refusal("tier = 5").contains(
            "widen `tier`, `targets`, `operators` or `faces`: the ratings that exist span"
        )
    );
}
