//! The obvious table or figure compares searches fairly, and pools nothing by accident. The values
//! are from pandas, over the files.

use calamine::{Data, Reader, Xlsx};

use crate::charts::{assert_contains_all, joined_text, texts};
use crate::lab::*;

/// `ids` gives up on 74 of these starts, and `bfs` on 2.
const LIMITED: &str = "[jewels.p]\nstrategies = ['bfs', 'ids']\nmethod = 'search'\nmax_nodes = 100000\nsample = 100\n";
const PAIRS: &str =
    "[table.pairs]\nfrom = 'p/starts'\nby = 'start'\nacross = 'strategy'\nshow = 'expanded'\n";

fn answer(lab: &Lab, name: &str) -> String {
    lab.read(&format!("results/c/tables/{name}.csv"))
}

/// The rows, with a space between them.
fn ask(lab: &Lab, sql: &str) -> String {
    let ran = lab.query(sql, "--csv");
    ran.exits(0).out.lines().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_start_with_no_solution_has_no_cost_for_any_strategy() {
    let costs = "select round(mean(expanded), 2), median(expanded), count(expanded), \
                 count(expanded_at_stop) from 'p/starts' group by strategy";
    // Under the limit, `bfs` never learns that there is none.
    for limit in ["", "method = 'search'\nmax_nodes = 1400"] {
        let lab = Lab::after(&format!("[jewels.p]\nboard = '2x3'\nstrategies = ['bfs']\n{limit}"));
        assert_eq!(ask(&lab, costs), "39.3100,20,243,729", "{limit}");
    }
    let lab = Lab::after("[jewels.p]\nboard = '2x3'\nstrategies = ['bfs', 'ids']");
    assert_eq!(ask(&lab, costs), "39.3100,20,243,729 262.3700,29,243,243");
}

#[test]
fn a_start_with_too_many_solutions_to_compare_still_has_one() {
    let lab = Lab::after(
        "[jewels.p]\nboard = '4x4'\njewels = 'ABC'\nstrategies = ['bfs']\nmethod = 'search'\nmax_nodes = 1\n\
         starts = ['BBBAAAAAAAAAAAAA', 'BBAABAAAAAAAAAAA']",
    );
    // Only a huge board has no shortest length, so this one's is taken away.
    let starts = lab.read("results/c/p/starts.csv");
    assert!(starts.contains(",limit,,2,") && starts.contains(",limit,,,"), "{starts}");
    lab.write("results/c/p/starts.csv", starts.replace(",limit,,2,", ",limit,,,"));
    assert_eq!(
        ask(&lab, "select expanded is null, expanded from 'p/starts' order by 1"),
        "0,inf 1,"
    );
}

#[test]
fn giving_up_costs_infinity_in_every_format() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!(
            "[output]\ncharts = []\n{LIMITED}{PAIRS}hidden = true\n\
             [table.cost]\nfrom = 'p/starts'\nby = 'strategy'\nbest = 'min'\nformats = ['tex', 'md']\n\
             show = ['median(expanded) as median', 'round(geomean(expanded), 4) as geomean']\n\
             [table.fair]\nlike = 'cost'\nwhere = 'solved_by_all'\n\
             [table.duel]\nfrom = 'pairs'\nshow = ['sum(bfs < ids) as wins', 'mean(ids) as ids', 'mean(ids - bfs) as gap']"
        ),
    );
    let ran = lab.run("run c.toml").exits(0);
    assert_eq!(answer(&lab, "cost"), "strategy,median,geomean\nbfs,2470,inf\nids,inf,inf\n");
    assert_eq!(
        answer(&lab, "fair"),
        "strategy,median,geomean\nbfs,370.5000,257.1215\nids,1878.0000,1196.9857\n"
    );
    assert_eq!(answer(&lab, "duel"), "wins,ids,gap\n98,inf,inf\n");
    let note = "∞: a search gave up, which costs more than any that finished.";
    assert_contains_all(
        &ran.out,
        &[&format!("  bfs        2,470*        ∞\n  ids            ∞         ∞\n  {note}")],
    );
    assert_contains_all(
        &ran.out,
        &["solved  gave up", "where = \"solved_by_all\" compares like with like"],
    );
    assert_contains_all(
        &lab.read("results/c/tables/cost.tex"),
        &[r"\textbf{2,470} &", r"$\infty$: a search gave up"],
    );
    assert_contains_all(&lab.read("results/c/tables/cost.md"), &["**2,470**", note]);
    assert!(!lab.read("results/c/tables/fair.md").contains('∞'));
    assert_contains_all(&lab.read("results/c/report.html"), &["<td>∞</td>", note]);
    let mut book: Xlsx<_> = calamine::open_workbook(lab.path("results/c/report.xlsx")).unwrap();
    let sheet = book.worksheet_range("cost").unwrap();
    assert_eq!([&sheet[(1, 1)], &sheet[(2, 1)]], [&Data::Float(2470.0), &Data::from("∞")]);
    assert!(sheet[(4, 0)].to_string().starts_with(note));
    // The workbook has the files' own numbers.
    assert!(book.worksheet_range("p starts").unwrap().cells().all(|it| *it.2 != "inf"));
    assert_eq!(lab.run("query results/c \"select ids from duel\" --json").json()["ids"], "inf");
    lab.run("query results/c \"select 1 from pairs where ids = 'inf'\"")
        .exits(2)
        .says("without quotes");
    // As a spreadsheet saves it again.
    lab.write(
        "results/c/tables/pairs.csv",
        answer(&lab, "pairs").replace('\n', "\r\n").replace(',', ";"),
    );
    assert_eq!(ask(&lab, "select sum(ids = inf), sum(bfs = inf) from pairs"), "74,2");
}

#[test]
fn the_extra_columns_are_listed_but_are_not_part_of_a_star() {
    let lab = Lab::after(&format!("split_rows = 7\n{LIMITED}tables = ['starts', 'timings']"));
    let listed = lab.run("query results/c").exits(0).out;
    assert_contains_all(&listed, &["expanded_at_stop", "microseconds_at_stop", "solved_by_all"]);
    assert_eq!(
        ask(&lab, "select sum(solved_by_all), sum(microseconds = inf) from 'p/timings'"),
        "52,76"
    );
    // A join reads copies.
    let joined = "select * from 'p/starts' a join 'p/starts' b using (start, strategy) \
                  where a.solved_by_all and b.expanded_at_stop > 0";
    let rows = ask(&lab, joined.replace("select *", "select count(*)").as_str());
    let ran = lab.query(joined, "--csv").exits(0);
    assert_eq!((&*rows, ran.out.lines().count()), ("52", 53));
    assert_eq!(ran.out.lines().next().unwrap().split(',').count(), 2 * 12 - 2);
}

#[test]
fn solved_by_all_holds_for_repeated_starts_and_after_sorting() {
    let lab = Lab::after(
        "[jewels.p]\nboard = '2x2'\nstrategies = ['bfs', 'dls']\ndepth_limit = 1\nstarts = ['DDDR', 'DDDE', 'DDDR', 'DDDR']",
    );
    let sql = "select start, sum(solved_by_all) from 'p/starts' group by 1";
    assert_eq!(ask(&lab, sql), "DDDE,0 DDDR,6");
    let text = lab.read("results/c/p/starts.csv");
    let mut lines: Vec<_> = text.lines().collect();
    lines[1..].sort_by_key(|line| line.contains("dls"));
    lab.write("results/c/p/starts.csv", lines.join("\n"));
    assert_eq!(ask(&lab, sql), "DDDE,0 DDDR,6");
}

#[test]
fn no_point_vanishes_at_infinity() {
    let figure = |name: &str, keys: &str| format!("[figure.{name}]\nfrom = 'p/starts'\n{keys}\n");
    let figures = [
        figure("budget", "mark = 'cumulative'\nx = 'expanded'\nlog = 'x'"),
        figure("none", "mark = 'cumulative'\nx = 'expanded'\nwhere = 'optimal_length > 7'"),
        figure(
            "line",
            "x = 'optimal_length'\ny = 'median(expanded)'\nband = ['min(expanded)', 'max(expanded)']",
        ),
        figure("bars", "x = 'strategy'\ny = 'median(expanded)'"),
        figure("box", "mark = 'box'\nx = 'strategy'\ny = 'expanded'\nlog = 'y'"),
        figure("bins", "mark = 'histogram'\nx = 'expanded'"),
        figure("heat", "x = 'optimal_length'\ny = 'strategy'\ncolour = 'median(expanded)'"),
    ];
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!(
            "[output]\ncharts = ['svg']\n{LIMITED}{PAIRS}{}\
             [figure.scatter]\nfrom = 'pairs'\nmark = 'points'\nx = 'bfs'\ny = 'ids'\nlog = 'xy'\ndiagonal = true",
            figures.concat()
        ),
    );
    assert_eq!(lab.run("run c.toml --quiet").exits(0).err, "");
    assert_eq!(lab.table("figures/scatter").len(), 100);
    let ends = |name: &str| {
        let rows = lab.table(name);
        ["bfs", "ids"]
            .map(|it| rows.iter().rfind(|row| row["strategy"] == it).unwrap()["y"].clone())
    };
    assert_eq!(ends("figures/budget"), ["98.0000", "26.0000"]);
    assert_eq!(ends("figures/none")[1], "0.0000");
    assert_eq!(ends("figures/bins"), ["2", "74"]);
    for (name, ticks) in [("scatter", 2), ("line", 1), ("bars", 1), ("box", 1), ("bins", 1)] {
        let chart = format!("figures/{name}");
        assert_eq!(texts(&lab, &chart).iter().filter(|it| *it == "∞").count(), ticks, "{name}");
        assert_contains_all(&joined_text(&lab, &chart), &["∞: a search gave up"]);
    }
    let infinite = lab.table("figures/heat").into_iter().filter(|row| row["colour"] == "inf");
    let infinite = infinite.count();
    assert!(infinite > 0);
    assert_eq!(texts(&lab, "figures/heat").iter().filter(|it| *it == "∞").count(), infinite);
}

#[test]
fn built_in_charts_tell_giving_up_from_having_no_solution() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        "[output]\ncharts = ['svg']\n\
         [jewels.f]\nboard = '2x3'\nstrategies = ['bfs']\nmethod = 'search'\nvary = { max_nodes = [200, 1400] }\n\
         [figure.f]\nlike = 'f/comparison'",
    );
    let ran = lab.run("run c.toml").exits(0);
    assert_eq!(column(&lab.table("figures/f"), "y"), ["inf", "39.3086"]);
    let last = ran.out.lines().find(|line| line.trim().starts_with("1400")).unwrap();
    assert_eq!(last.split_whitespace().collect::<Vec<_>>()[2..5], ["729", "486", "243"]);
}

#[test]
fn a_value_added_under_vary_changes_no_earlier_number() {
    let config = |faces: &str, more: &str| {
        format!(
            "[dice.d]\ncount = 3\nvary = {{ faces = [{faces}] }}\n\
             [table.t]\nfrom = 'd/sets'\nby = 'dice_count'\nshow = 'round(mean(difficulty_pct), 2) as mean'\n{more}"
        )
    };
    let lab = Lab::after(&config("'1..6'", ""));
    assert_eq!(answer(&lab, "t"), "dice_count,mean\n3,93.6600\n");
    for (more, wanted) in [
        ("", "faces,dice_count,mean\n1..6,3,93.6600\n1..12,3,92.5800\n"),
        ("pooled = ['faces']", "dice_count,mean\n3,92.7000\n"),
        ("limit = 1", "faces,dice_count,mean\n1..6,3,93.6600\n"),
        ("where = \"faces = '1..12'\"", "dice_count,mean\n3,92.5800\n"),
        ("across = 'faces'", "dice_count,1..6,1..12\n3,93.6600,92.5800\n"),
        ("across = 'die_1 > 0'", "faces,dice_count,1\n1..6,3,93.6600\n1..12,3,92.5800\n"),
        // A later table may name the added column, though only the rows show that it is there.
        (
            "[table.u]\nfrom = 't'\nshow = 'faces'",
            "faces,dice_count,mean\n1..6,3,93.6600\n1..12,3,92.5800\n",
        ),
    ] {
        lab.configure(&config("'1..6', '1..12'", more));
        lab.run("run c.toml").exits(0);
        assert_eq!(answer(&lab, "t"), wanted, "{more}");
    }
    lab.configure(&config("'1..6'", "pooled = 'face'"));
    lab.run("run c.toml").exits(2).says("table.t: pooled: `face`").says("did you mean `faces`?");
}

#[test]
fn each_setting_has_a_best_of_its_own() {
    let lab = Lab::with(
        "[jewels.p]\nstrategies = ['bfs', 'ids']\nvary = { board = ['2x2', '2x3'] }\n\
         [table.t]\nfrom = 'p/starts'\nby = 'strategy'\nshow = 'mean(expanded)'\nbest = 'min'",
    );
    let out = lab.run("run c.toml").exits(0).out;
    let starred = out.lines().filter(|line| line.ends_with('*'));
    let starred = starred.map(|line| line.split_whitespace().collect::<Vec<_>>()[..2].join(" "));
    assert_eq!(starred.collect::<Vec<_>>(), ["2x2 bfs", "2x3 bfs"]);
}

#[test]
fn lists_of_strategies_that_overlap_are_kept_apart() {
    let lab = Lab::after(
        "[jewels.p]\nboard = '2x2'\nvary = { strategies = [['bfs', 'ids'], ['bfs']] }\n\
         [jewels.q]\nboard = '2x2'\nvary = { strategies = ['bfs', 'ids'] }\n\
         [table.p]\nfrom = 'p/starts'\nshow = 'count(*)'\n[table.q]\nlike = 'p'\nfrom = 'q/starts'",
    );
    assert_eq!(column(&lab.table("tables/p"), "count(*)"), ["81"; 3]);
    assert_eq!(answer(&lab, "q"), "strategy,count(*)\nbfs,81\nids,81\n");
}

#[test]
fn a_varied_seed_is_a_repeat() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        "[output]\ncharts = ['svg']\n[jewels.p]\nstrategies = ['bfs', 'astar']\nsample = 30\nvary = { seed = '1..5' }\n\
         [table.all]\nfrom = 'p/starts'\nshow = 'count(*)'\n[table.each]\nlike = 'all'\nby = 'seed'\n\
         [figure.budget]\nfrom = 'p/starts'\nmark = 'cumulative'\nx = 'expanded'\n\
         [figure.seeds]\nfrom = 'p/starts'\nx = 'seed'\ny = 'median(expanded)'\n\
         [figure.joined]\nlike = 'seeds'\nx = 'optimal_length'",
    );
    lab.run("run c.toml").exits(0);
    assert_eq!(answer(&lab, "all"), "strategy,count(*)\nastar,150\nbfs,150\n");
    assert_eq!(lab.table("tables/each").len(), 10);
    assert!(lab.read("results/c/figures/budget.csv").starts_with("strategy,x,y\n"));
    // Axes, ticks and the grid are grey.
    let has_a_line = |chart: &str| {
        let svg = lab.read(&format!("results/c/{chart}.svg")).to_lowercase();
        svg.split('<')
            .any(|shape| shape.contains("fill=\"none\"") && shape.contains("stroke=\"#0072b2\""))
    };
    assert_eq!(
        ["figures/joined", "figures/seeds", "p/comparison"].map(has_a_line),
        [true, false, false]
    );
}

#[test]
fn a_figure_over_each_strategys_own_solved_starts_is_warned_of() {
    let warns = |lab: &Lab, sql: &str| {
        let ran = lab.query(sql, "");
        ran.exits(0).err.contains("giving up looks good")
    };
    let (limited, even) = (Lab::after(LIMITED), Lab::after("[jewels.p]\nboard = '2x3'"));
    for (sql, is_unfair) in [
        ("select strategy, mean_expanded from 'p/summary'", true),
        ("select strategy, mean(length) from 'p/starts' group by 1", true),
        ("select strategy, mean(length) from 'p/starts' where solved_by_all group by 1", false),
        ("select strategy, mean(expanded) from 'p/starts' group by 1", false),
        ("select strategy, solved from 'p/summary'", false),
        ("select strategy, branching_factor from 'p/branching'", true),
    ] {
        assert_eq!([warns(&limited, sql), warns(&even, sql)], [is_unfair, false], "{sql}");
    }
}

#[test]
fn a_search_is_never_best_for_giving_up() {
    let table = "[table.t]\nfrom = 'p/summary'\nby = 'strategy'\nshow = 'mean_length'\nbest = 'min'\n\
        formats = ['tex', 'md']";
    for (experiment, is_fair) in [(LIMITED, false), ("[jewels.p]\nboard = '2x2'\n", true)] {
        let lab = Lab::with(&format!("{experiment}{table}"));
        // The second run reuses the answer.
        for title in ["one", "two"] {
            let out = lab.run(&format!("run c.toml --set table.t.title={title}")).exits(0).out;
            let [tex, md] = ["tex", "md"].map(|it| lab.read(&format!("results/c/tables/t.{it}")));
            for (text, mark) in [(&out, "*"), (&tex, "textbf"), (&md, " **")] {
                assert_eq!(text.contains(mark), is_fair, "{text}");
                assert_eq!(text.contains("only the starts that it solved"), !is_fair, "{text}");
            }
        }
    }
}
