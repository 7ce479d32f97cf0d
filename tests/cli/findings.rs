//! What the report and the workbook open with, and the workbook's own charts.

use std::io::Read;

use crate::charts::assert_contains_all;
use crate::lab::*;
use crate::reports::sheet;

fn run_config(experiments: &str) -> Lab {
    let lab = Lab::new();
    lab.write("c.toml", format!("[output]\ncharts = ['svg']\n{experiments}"));
    lab.run("run c.toml").exits(0);
    lab
}

fn findings(lab: &Lab) -> String {
    let page = lab.read("results/c/report.html");
    let list = page.split("<ol id=\"findings\">").nth(1).unwrap().split("</ol>").next().unwrap();
    list.replace("<span class=\"set\">", "").replace("</span>", "")
}

fn workbook_part(lab: &Lab, name: &str) -> String {
    let mut book =
        zip::ZipArchive::new(std::fs::File::open(lab.path("results/c/report.xlsx")).unwrap())
            .unwrap();
    let mut text = String::new();
    book.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// The values are from pandas.
#[test]
fn the_findings_give_medians_memory_ties_and_targets_that_nothing_makes() {
    let lab = run_config("[dice.d]\n[jewels.j]\nstrategies = ['bfs', 'dfs', 'ids']");
    let (main_findings, page) = (findings(&lab), lab.read("results/c/report.html"));
    let phrases = [
        "[5 2 6] (one of 4 that tie)",
        "Of the 144 targets, some are made by no set: 83 with 3 dice",
        "(the median), it expands 2,072 nodes",
        "it ends with 36 nodes stored, and bfs with",
        "92,302, 45 times as many",
    ];
    assert_contains_all(&main_findings, &phrases);
    assert_contains_all(
        &format!("{:?}", sheet(&lab, "About")),
        &[&phrases[..], &["Sets of 3 dice", "Nodes expanded: the goal is not counted."]].concat(),
    );
    let links: Vec<_> = main_findings
        .split("href=\"#")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    // The last two quote medians, which only that chart has.
    assert_eq!(links[3..], ["chart-j/tradeoff"; 2]);
    assert_contains_all(&page, &["<span class=\"set\">[5 2 6]</span>"]);
    let terms = ["A node is a pendant", "bfs (breadth-first) and ids (iterative deepening)"];
    assert_contains_all(page.split("<ol id=").next().unwrap(), &terms);
    assert_contains_all(&format!("{:?}", sheet(&lab, "About")[..4].to_vec()), &terms);
    assert!(links.iter().all(|id| page.contains(&format!("<figure class=\"chart\" id=\"{id}\""))));
}

#[test]
fn a_cheaper_search_is_named_together_with_its_longer_solutions() {
    let lab = run_config("[jewels.j]\nsample = 200\nstrategies = ['greedy', 'astar']");
    let shortest = &lab.table("j/summary")[0]["optimal"];
    assert_contains_all(
        &findings(&lab),
        &[
            "astar found only shortest",
            "of this sample",
            &format!("but only {shortest} of its 200 solutions"),
        ],
    );
}

#[test]
fn without_the_starts_it_says_less_and_always_the_same() {
    let lab = run_config("[jewels.j]\nstrategies = ['bfs', 'ids']\ntables = []");
    let first = findings(&lab);
    assert!(
        first.contains("that needs 7 spells, the commonest length") && !first.contains("median"),
        "{first}"
    );
    for command in ["run c.toml", "plot results/c"] {
        lab.run(command).exits(0);
        assert_eq!(findings(&lab), first);
    }
}

#[test]
fn a_family_says_how_large_its_change_is_and_has_one_long_sheet() {
    let lab =
        run_config("[dice.f]\ncount = 1\ntargets = '1..4'\nvary = { faces = ['1..4', '4..7'] }");
    assert_contains_all(
        &findings(&lab),
        &["from 75.00% with faces = 1..4 to 93.75% with faces = 4..7, a gap of 18.75 points"],
    );
    let sets = sheet(&lab, "f sets");
    assert_eq!(
        (sets.len(), sets[0][0].to_string(), sets[8][0].to_string()),
        (9, "faces".into(), "4..7".into())
    );
}

#[test]
fn no_output_calls_a_margin_95_percent() {
    let lab = run_config(
        "[dice.d]\ncount = '3..4'\nsample = 30\n[dice.e]\nsample = 30\n[jewels.j]\nsample = 30",
    );
    let printed = lab.run("run c.toml").exits(0).prints("± margin").out;
    assert_contains_all(&lab.read("results/c/report.html"), &["margin of error"]);
    let texts = files(&lab.path("results/c"))
        .into_values()
        .filter_map(|bytes| String::from_utf8(bytes).ok());
    assert!(texts.chain([printed]).all(|text| !text.contains("(95%") && !text.contains(" 95% ")));
}

#[test]
fn the_workbooks_charts_are_excels_own_over_its_cells() {
    let lab = run_config(
        "[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'ids']\n[figure.f]\nfrom = 'j/summary'\nx = 'strategy'\ny = 'max_expanded'\ntitle = '=Wow! A1'\n\
         [figure.g]\nfrom = 'j/starts'\nmark = 'box'\nx = 'strategy'\ny = 'expanded'",
    );
    assert_contains_all(
        &workbook_part(&lab, "xl/charts/chart1.xml"),
        &["<c:barChart>", "<c:f>'Chart data'!$B$3:$B$4</c:f>", "<a:t>Wow"],
    );
    let cells = sheet(&lab, "Chart data");
    assert_eq!(
        [2, 3].map(|row| cells[row][1].to_string()),
        column(&lab.table("j/summary"), "max_expanded")[..]
    );
    assert_contains_all(
        &workbook_part(&lab, "xl/charts/chart2.xml"),
        &["<c:scatterChart>", "<c:logBase"],
    );
    assert_contains_all(
        &format!("{:?}", sheet(&lab, "About")),
        &["figures/g: Excel has no such chart"],
    );
    assert!(workbook_part(&lab, "xl/styles.xml").contains("#,##0.0000"));
}

#[test]
fn findings_compare_only_like_instances() {
    let all = "[jewels.all]\nboard = '2x3'\nstrategies = ['bfs', 'ids']\n";
    let lab = run_config(&format!(
        "{all}[jewels.even]\nlike = 'all'\noptimal_length = '1..2'\nsample = 6\nspread = true"
    ));
    assert!(!findings(&lab).contains("in even"), "{}", findings(&lab));
    let lab = run_config(&format!(
        "{all}[jewels.late]\nlike = 'all'\ngoal_test = 'expand'\n[jewels.near]\nlike = 'all'\noptimal_length = 1"
    ));
    assert_contains_all(
        &findings(&lab),
        &[
            "For bfs, where the change is largest",
            "from 39.31 in all to 77.99 in late",
            "The two differ in goal_test. This leaves out near, whose starts are chosen differently.",
            "It leaves out the starts with no solution.",
        ],
    );
}

#[test]
fn a_comparison_spans_its_chart_and_says_which_settings_differ() {
    let lab = Lab::new();
    lab.write("c.toml", std::fs::read(project("configs/house-rules.toml")).unwrap());
    lab.run("run c.toml").exits(0);
    let (main_findings, page) = (findings(&lab), lab.read("results/c/report.html"));
    assert_contains_all(
        &main_findings,
        &[
            "from 69.29% in boxed to 93.66% in classroom, a gap of 24.37 points",
            "The two differ in targets, operators, order, grouping and division.",
            "order, from 78.49% in brackets to 69.29% in boxed; grouping, from 84.38% in precedence",
        ],
    );
    assert_eq!(page.matches("cannot make is on average").count(), 1);
    let differences = page.split("The settings that differ").nth(1).unwrap();
    assert_contains_all(differences.split("</table>").next().unwrap(), &[">d12*d12<", ">any<"]);
}

#[test]
fn the_larger_change_leads_whether_in_the_share_solved_or_in_the_cost() {
    let lab = run_config(
        "[jewels.f]\nstrategies = ['dls', 'ids']\ntables = []\nvary = { depth_limit = [2, 12, 13] }",
    );
    let main_findings = findings(&lab);
    assert_contains_all(
        main_findings.split("</li>").next().unwrap(),
        &[
            "from 165 of 19,683 with depth_limit = 2 to all 19,683 with depth_limit = 12 (one of 2 that tie)",
        ],
    );
    assert_contains_all(
        &main_findings,
        &[
            "dls gave up on some starts in 1 of the 3 combinations, so its mean is not compared there.",
        ],
    );
    let page = lab.read("results/c/report.html");
    assert_eq!(
        ["solved runs from 165 of", "also bounds the nodes"].map(|it| page.matches(it).count()),
        [1, 1]
    );

    let lab = run_config(
        "[jewels.f]\nstrategies = ['dls', 'ids']\ntables = []\ndepth_limit = 11\nvary = { board = ['2x2', '3x3'] }",
    );
    let main_findings = findings(&lab);
    assert!(
        main_findings.find("37,678,001").unwrap() < main_findings.find("19,593 of 19,683").unwrap()
    );
}

#[test]
fn each_kind_of_finding_is_true_as_written() {
    for (config, expected) in [
        (
            "[dice.d]\nrules = 'boxed'",
            "72.14% with 3 dice, if each different set counts once. The mean weighted by chance is 69.29%",
        ),
        ("[dice.d]\nsets = ['1 1', '2 3 6']", "d: </b>The share of the targets"),
        ("[dice.d]\nsample = 20\nvary = { seed = '1..3' }", "the gap is chance alone"),
        (
            "[dice.d]\ncount = 1\nvary = { order = ['fixed', 'any'] }",
            "is 99.31% in each of 2 combinations",
        ),
        (
            "[problems.p]\nproblems = ['1 1 = 9', '1 2 = 3', '1 2 3 = 6']",
            "Of the 3 problems here, of 2 to 3 dice, 2 can",
        ),
        (
            "[problems.p]\ntargets = '1..9'\nvary = { count = '2..3' }",
            "ratings compare only under the same",
        ),
        ("[jewels.j]\nboard = '2x3'\nstarts = ['DDDDDR']", "No start here has a solution."),
        (
            "[jewels.j]\nboard = '2x3'\nstrategies = ['bfs']\nvary = { wrap = [false] }",
            "With wrap = false, bfs found only shortest solutions. On a typical solvable start (the median), it expands 20 ",
        ),
        (
            "[jewels.j]\nstrategies = ['bfs', 'ids', 'ids-ordered']",
            "ids-ordered (tied with ids) holds the least",
        ),
    ] {
        assert_contains_all(&findings(&run_config(config)), &[expected]);
    }
}

#[test]
fn a_finding_that_misses_the_first_five_stands_in_its_section() {
    let lab = run_config(
        "[dice.d]\ncount = '3..4'\n[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'ids']\n[dice.f]\nvary = { count = '1..2' }",
    );
    let page = lab.read("results/c/report.html");
    let section =
        page.split("id=\"experiment-d\"").nth(1).unwrap().split("</section>").next().unwrap();
    assert!(section.contains("83 with 3 dice") && !findings(&lab).contains("83 with"));
    assert_eq!(page.matches("The fewer the dice, the harder").count(), 1);
}

#[test]
fn no_search_is_called_cheaper_for_having_given_up() {
    let lab = run_config(
        "[jewels.f]\nboard = '2x2'\nstrategies = ['dls']\nvary = { depth_limit = [1, 2, 9] }\n\
         [jewels.j]\nboard = '2x3'\nstrategies = ['bfs', 'dls', 'ids']\ndepth_limit = 1\ntables = ['starts', 'timings']\n\
         [figure.t]\nlike = 'j/tradeoff'\n[figure.time]\nlike = 'j/timings'",
    );
    let main_findings = findings(&lab);
    assert!(
        !main_findings.contains("nodes expanded") && !main_findings.contains("for dls"),
        "{main_findings}"
    );
    assert_contains_all(
        &main_findings,
        &["bfs does the least work", "dls on 222 of 243 solvable starts", "dls gave up on half"],
    );
    assert_eq!(column(&lab.table("figures/t"), "strategy"), ["bfs", "dls", "ids"]);
    assert_eq!(column(&lab.table("figures/t"), "y"), ["20", "inf", "29"]);
    let mut times = lab.table("figures/time");
    times.retain(|row| row["strategy"] == "dls" && !["", "inf"].contains(&&*row["y"]));
    assert_eq!(column(&times, "x"), ["0", "1"]);
}

#[test]
fn the_band_of_the_middle_half_is_a_spreadsheets() {
    let lab = run_config(
        "[dice.d]\nsets = ['1 2', '1 1 1', '1 2 3', '2 5 6', '3 4 6']\n[figure.f]\nlike = 'd/difficulty_by_count'",
    );
    let sets = lab.table("d/sets");
    let mut values: Vec<_> = sets
        .iter()
        .filter(|it| it["dice_count"] == "3")
        .map(|it| it["difficulty_pct"].parse::<f64>().unwrap())
        .collect();
    values.sort_by(f64::total_cmp);
    let half = lab.table("figures/f").pop().unwrap();
    // Of four values, PERCENTILE.INC takes the positions 0.75 and 2.25.
    for (end, expected) in [
        ("low", 0.25 * values[0] + 0.75 * values[1]),
        ("high", 0.75 * values[2] + 0.25 * values[3]),
    ] {
        assert!((half[end].parse::<f64>().unwrap() - expected).abs() < 1e-9, "{half:?}");
    }
}

/// The children of an element, in the order that ISO 29500 gives them.
fn standard_order(element: &str) -> Option<&'static str> {
    Some(match element {
        "chart" => "title autoTitleDeleted plotArea legend plotVisOnly dispBlanksAs",
        "plotArea" => "layout barChart lineChart scatterChart catAx valAx spPr",
        "barChart" => "barDir grouping varyColors ser dLbls gapWidth overlap axId",
        "lineChart" => "grouping varyColors ser dLbls marker smooth axId",
        "scatterChart" => "scatterStyle varyColors ser dLbls axId",
        "ser" => {
            "idx order tx spPr invertIfNegative marker dPt dLbls trendline errBars cat val xVal yVal smooth"
        }
        "marker" => "symbol size spPr",
        "dPt" => "idx invertIfNegative marker bubble3D spPr",
        "dLbls" | "dLbl" => {
            "idx dLbl delete layout tx numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName"
        }
        "errBars" => "errDir errBarType errValType noEndCap plus minus val spPr",
        "scaling" => "logBase orientation max min",
        "catAx" | "valAx" => {
            "axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark \
             tickLblPos spPr txPr crossAx crosses crossesAt auto lblAlgn lblOffset crossBetween majorUnit"
        }
        _ => return None,
    })
}

#[test]
fn the_workbook_has_every_line_of_a_figure_that_gives_each_a_panel() {
    let lab = run_config(
        "[dice.d]\ncount = 2\nfaces = '1..30'\n[figure.f]\nfrom = 'd/sets'\nx = 'die_2'\n\
         y = 'die_1 * die_2'\nseries = 'die_1'\nbeneath = 'die_1 + die_2'\nmark = 'line'\ntidy = true",
    );
    assert_contains_all(&lab.read("results/c/figures/f.svg"), &["12 of 30 panels"]);
    for (chart, title) in [(1, "die_1 * die_2"), (2, "die_1 + die_2")] {
        let xml = workbook_part(&lab, &format!("xl/charts/chart{chart}.xml"));
        assert_eq!(xml.matches("<c:ser>").count(), 30, "{title}");
        assert!(xml.contains(title));
    }
}

#[test]
fn the_workbooks_charts_follow_the_figures_in_the_standards_order() {
    let lab = run_config(
        "[dice.d]\ncount = '2..3'\n[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'dfs', 'ids']\n\
         [figure.lying]\nfrom = 'j/summary'\nx = 'strategy'\ny = 'mean_expanded'\nband = ['0', 'max_expanded']\n\
         text = 'hardest'\nnotes = ['A band of a panel of judges.']\n\
         [figure.fitted]\nfrom = 'j/by_length'\nx = 'optimal_length'\ny = 'mean_stored'\ntrend = true\n\
         hollow = 'solved < 5'\nguides = [{ y = '2 * x', label = 'twice' }]\n\
         [figure.stacked]\nfrom = 'd/sets'\nmark = 'bars'\nx = 'die_1'\nstack = true\n\
         [figure.steps]\nfrom = 'j/starts'\nmark = 'cumulative'\nx = 'expanded'\n\
         [figure.level]\nlike = 'stacked'\nguides = [{ y = 9 }]",
    );
    assert_contains_all(
        &workbook_part(&lab, "xl/charts/chart1.xml"),
        &["barDir val=\"bar\"", "<c:errBars>", "<c:dLbl>"],
    );
    assert_contains_all(
        &workbook_part(&lab, "xl/charts/chart3.xml"),
        &["grouping val=\"stacked\""],
    );
    assert_contains_all(&format!("{:?}", sheet(&lab, "Charts")), &["A band of a panel of judges."]);
    assert_contains_all(&format!("{:?}", sheet(&lab, "Chart data")), &["twice", "trend: slope"]);
    assert_contains_all(
        &format!("{:?}", sheet(&lab, "About")),
        &["figures/level: Excel has no such chart"],
    );
    let charts = workbook_part(&lab, "[Content_Types].xml").matches("/xl/charts/chart").count();
    assert!(charts > 10);
    for number in 1..=charts {
        let xml = workbook_part(&lab, &format!("xl/charts/chart{number}.xml"));
        for node in roxmltree::Document::parse(&xml).unwrap().descendants() {
            let Some(order) = standard_order(node.tag_name().name()) else { continue };
            let names: Vec<_> = node.children().map(|child| child.tag_name().name()).collect();
            let positions = names.iter().map(|name| order.split(' ').position(|it| it == *name));
            assert!(
                positions.clone().all(|it| it.is_some()) && positions.is_sorted(),
                "chart {number}: {names:?}"
            );
        }
    }
}

#[test]
fn a_comparison_says_when_not_every_solution_is_shortest() {
    const SHARE: &str = "the share of its solutions that are known to be shortest";
    let lab = run_config(
        "[jewels.f]\nstrategies = ['dls', 'ids']\ntables = []\nvary = { depth_limit = [2, 11, 12] }",
    );
    let range = "runs from 726 of 19,683 with depth_limit = 12 to all 165 with depth_limit = 2.";
    assert_contains_all(&findings(&lab), &[&format!("For dls, {SHARE} {range}")]);
    assert_eq!(lab.read("results/c/report.html").matches(SHARE).count(), 1);

    // The share is the same throughout, only one member has the search, or the starts differ.
    let board = "[jewels.a]\nboard = '2x2'\n";
    for (rest, ending) in [
        (
            "strategies = ['dfs']\nvary = { max_nodes = [1000, 2000] }",
            "with max_nodes = 1000 (one of 2 that tie).",
        ),
        ("vary = { strategies = [['bfs'], ['dfs']] }", "with strategies = dfs."),
        ("strategies = ['dfs']\n[jewels.b]\nlike = 'a'\nstrategies = ['bfs']", "in a."),
        (
            "strategies = ['dfs']\n[jewels.b]\nlike = 'a'\nstarts = ['DDDD']",
            "in b. The starts of those two are chosen differently.",
        ),
    ] {
        let text = findings(&run_config(&format!("{board}{rest}")));
        let (_, finding) = text.split_once(&format!("For dfs, {SHARE}")).expect(&text);
        assert_contains_all(finding.split("</li>").next().unwrap(), &[ending]);
    }

    let lab =
        run_config("[jewels.f]\nstrategies = ['bfs', 'ids']\nvary = { board = ['2x2', '2x3'] }");
    assert!(!lab.read("results/c/report.html").contains(SHARE));
}

#[test]
fn a_comparison_names_each_search_that_gave_up() {
    let lab = run_config(
        "[jewels.f]\nboard = '2x2'\nstrategies = ['bfs', 'dls']\nmethod = 'search'\ndepth_limit = 1\nvary = { max_nodes = [9, 1000, 2000] }",
    );
    assert_contains_all(
        &findings(&lab),
        &[
            "bfs gave up on some starts in 1 of the 3 combinations and dls in 3, so their means are not compared there.",
        ],
    );
}

#[test]
fn a_setting_that_an_older_record_lacks_is_its_default() {
    let lab = Lab::new();
    let experiment =
        |board| format!("[jewels.on-{board}]\nboard = '{board}'\nstrategies = ['bfs']\n");
    lab.write("c.toml", ["2x2", "2x3"].map(experiment).concat());
    lab.run("run c.toml").exits(0);
    let manifest = lab.read("results/c/manifest.toml");
    let older = manifest.replacen("spell_order = \"reading\"\n", "", 1);
    assert_ne!(older, manifest);
    lab.write("results/c/manifest.toml", older);
    lab.run("plot results/c").exits(0);
    assert!(lab.read("results/c/report.html").contains("The two differ in board."));
}
