//! What the charts say, and which of them the report shows.

use crate::lab::*;

const TEXTBOOK: &str = "strategies = ['bfs', 'bfs-tree', 'ucs', 'dfs', 'dls', 'ids']\ntables = []";

fn run_with_charts(experiments: &str) -> Lab {
    let lab = Lab::new();
    lab.write("c.toml", format!("[output]\ncharts = ['svg']\nreports = ['html']\n{experiments}"));
    lab.run("run c.toml").exits(0);
    lab
}

pub fn texts(lab: &Lab, chart: &str) -> Vec<String> {
    let svg = lab.read(&format!("results/c/{chart}.svg"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| Some(node.text()?.trim().to_owned())).collect()
}

/// The chart's text, with wrapped lines joined up again.
pub fn joined_text(lab: &Lab, chart: &str) -> String {
    texts(lab, chart).join(" ")
}

#[track_caller]
pub fn assert_contains_all(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no {phrase:?} in {text}"));
}

/// The report without its charts.
fn prose(lab: &Lab) -> String {
    let page = lab.read("results/c/report.html");
    let page: String = page
        .split("<div class=\"narrow\">")
        .map(|part| {
            part.split_once("</figure>")
                .filter(|_| part.starts_with("<h4>"))
                .map_or(part, |it| it.1)
        })
        .collect();
    page.split("<svg").map(|part| part.rsplit("</svg>").next().unwrap()).collect()
}

fn charts_in_report(lab: &Lab, experiment: &str) -> Vec<String> {
    let page = lab.read("results/c/report.html");
    let name = |(name, svg): (String, Vec<u8>)| {
        let name = name.strip_suffix(".svg")?.to_owned();
        page.contains(str::from_utf8(&svg).unwrap()).then_some(name)
    };
    files(&lab.path("results/c").join(experiment)).into_iter().filter_map(name).collect()
}

#[test]
fn charts_and_findings_say_why_the_textbook_searches_differ() {
    let lab = run_with_charts(&format!("[jewels.a]\n{TEXTBOOK}"));
    let expanded = [
        "bfs-tree expands 8.0 times as many nodes as ids only because it tests for the goal",
        "ucs expands 61% more nodes than bfs only because it tests for the goal",
    ];
    let stored = ["dfs stores up to 95,499 nodes, though there are only 19,683 states"];
    assert_contains_all(&joined_text(&lab, "a/expanded"), &expanded);
    assert_contains_all(&joined_text(&lab, "a/effort"), &expanded);
    assert_contains_all(&joined_text(&lab, "a/stored"), &stored);
    assert_contains_all(&prose(&lab), &[&expanded[..], &stored].concat());
    // A chart has three footnotes, and the report says the rest beneath it.
    assert_eq!(joined_text(&lab, "a/expanded").matches('•').count(), 3);
    let page = lab.read("results/c/report.html");
    let caption =
        page.split("<figcaption>The work that").nth(1).unwrap().split('<').next().unwrap();
    assert_contains_all(
        caption,
        &["Cheaper need not be better", "dls goes no deeper than 18 spells"],
    );
    assert_eq!(
        charts_in_report(&lab, "a"),
        ["effort", "expanded", "found_length", "starts_by_length", "stored", "tradeoff"]
    );
}

#[test]
fn what_is_said_of_the_goal_test_follows_the_setting() {
    let lab = run_with_charts(&format!(
        "[jewels.early]\ngoal_test = 'generate'\n{TEXTBOOK}\n[jewels.late]\ngoal_test = 'expand'\n{TEXTBOOK}"
    ));
    let [early, late] = ["early/expanded", "late/expanded"].map(|chart| joined_text(&lab, chart));
    assert!(early.contains("ucs expands 61% more") && !early.contains("as ids only because"));
    assert_contains_all(&late, &["counts exactly as ucs", "bfs = ucs", "as ids only because"]);
    assert!(!late.contains("ucs expands"));
    assert_contains_all(
        &joined_text(&lab, "jewels_comparison"),
        &["In early, breadth-first search tests for the goal as each child is made", "33,491,554"],
    );
    // The footnote promises this of every start, and so of every length.
    let rows = lab.table("early/by_length");
    let means = |strategy: &'static str| {
        let rows = rows.iter().filter(move |row| row["strategy"] == strategy);
        rows.map(|row| row["mean_expanded"].parse::<f64>().unwrap())
    };
    assert_eq!(means("bfs-tree").zip(means("ids")).filter(|(tree, ids)| tree <= ids).count(), 13);
}

#[test]
fn charts_say_which_starts_were_not_solved() {
    let lab = run_with_charts(
        "[jewels.deep]\nstrategies = ['dls', 'ids']\ndepth_limit = 6\n\
         [jewels.lights]\nboard = '4x4'\njewels = 'OX'\ngoal = 'O'\nstrategies = ['bfs']\n\
         [jewels.short]\nsample = 30\nmethod = 'search'\nmax_nodes = 5000\nstrategies = ['bfs', 'dfs']",
    );
    let gave_up = format!("nodes: bfs on {} and dfs", lab.table("short/summary")[0]["limit"]);
    for (experiment, note) in [
        ("deep", "ran out of depth on 12,075 of 19,683 starts"),
        ("lights", "Starts with no solution: 61,440 of 65,536"),
        ("short", &gave_up),
    ] {
        for chart in ["expanded", "stored", "effort", "found_length"] {
            assert_contains_all(&joined_text(&lab, &format!("{experiment}/{chart}")), &[note]);
        }
        assert_contains_all(&prose(&lab), &[note]);
    }
    assert_contains_all(
        &joined_text(&lab, "jewels_comparison"),
        &["deep: dls (limit 6)", "solved only 7,608 of 19,683"],
    );
    assert_eq!(
        charts_in_report(&lab, "lights"),
        ["effort", "expanded", "starts_by_length", "stored"]
    );
}

#[test]
fn one_pendant_is_labelled_bars() {
    let lab = run_with_charts(&format!(
        "[jewels.a]\nstarts = ['DREREDEDR']\ndepth_limit = 3\n{TEXTBOOK}\n\
         [jewels.b]\nstarts = ['DREREDEDR']\nstrategies = ['bfs']"
    ));
    assert_contains_all(
        &joined_text(&lab, "a/expanded"),
        &["DREREDEDR", "182 4,112 582 89 ran out of depth 515"],
    );
    assert_eq!(charts_in_report(&lab, "a"), ["expanded", "found_length", "stored", "tradeoff"]);
    assert_eq!(charts_in_report(&lab, "b"), [""; 0]);
}

#[test]
fn eleven_strategies_are_each_named_where_they_are_drawn() {
    let lab = run_with_charts(&format!(
        "[jewels.a]\nsample = 40\nstrategies = {:?}",
        [&SEARCHES[..], &["algebra"]].concat()
    ));
    let texts = texts(&lab, "a/expanded");
    for name in SEARCHES {
        assert!(texts.iter().any(|text| text.trim_end_matches(" (limit 18)") == name), "{name}");
    }
    assert_contains_all(&texts.join(" "), &["may be chance"]);
    assert_contains_all(&prose(&lab), &["algebra has no nodes to count"]);
    // Each panel has the lengths along the bottom, and not a copy of the other axis.
    assert_contains_all(&texts.join(" "), &["Each line has a panel", "4 6 8 10 4 6 8 10"]);
}

#[test]
fn the_report_shows_only_dice_charts_that_tell_something() {
    let lab = run_with_charts(
        "[dice.counts]\ncount = '2..4'\n[dice.count]\ncount = 4\n[dice.cards]\nrules = '24'\n\
         [dice.target]\ncount = '2..4'\ntargets = 24\norder = 'any'\n[dice.set]\nsets = ['1 2 3']\n\
         [dice.none]\ncount = '2..3'\ndifficulty = '1..2'",
    );
    assert_eq!(
        charts_in_report(&lab, "counts"),
        ["difficulty_by_count", "faces", "histograms", "targets"]
    );
    assert_eq!(charts_in_report(&lab, "count"), ["faces", "histogram_4", "targets"]);
    assert_eq!(charts_in_report(&lab, "cards"), ["histogram_4"]);
    assert_eq!(charts_in_report(&lab, "target"), ["difficulty_by_count"]);
    assert_eq!(charts_in_report(&lab, "set"), ["targets"]);
    assert_eq!(charts_in_report(&lab, "none"), [""; 0]);
    assert_contains_all(
        &joined_text(&lab, "counts/histograms"),
        &["2 dice: 36 sets", "3 dice: 216 sets, mean 93.66%"],
    );
    assert_contains_all(
        &joined_text(&lab, "cards/histogram_4"),
        &["make 24?", "1,362 (74.84%)", "19.54% of problems"],
    );
    assert_contains_all(&joined_text(&lab, "set/targets"), &["Which targets can [1 2 3] make?"]);
    for chart in
        ["difficulty_by_count", "faces", "histogram_2", "histogram_3", "histograms", "targets"]
    {
        assert_contains_all(
            &joined_text(&lab, &format!("none/{chart}")),
            &["No data to show", "1 to 2%"],
        );
    }
}

#[test]
fn every_uneven_target_is_named() {
    let lab =
        run_with_charts("[dice.a]\nrules = 'boxed'\n[dice.b]\ncount = '2..4'\ntargets = 'd20*d20'");
    for experiment in ["a", "b"] {
        let texts = texts(&lab, &format!("{experiment}/targets"));
        let targets = column(&lab.table(&format!("{experiment}/targets")), "target");
        assert!(targets.len() >= 59 && targets.iter().all(|target| texts.contains(target)));
        assert_contains_all(&texts.join(" "), &["unevenly spaced"]);
    }
}

#[test]
fn noise_is_faded_and_named_but_a_real_pattern_is_shown() {
    let lab = run_with_charts(
        "[dice.few]\ncount = 5\nsample = 30\n[dice.many]\ncount = 5\nsample = 3000",
    );
    let noise = "more than chance would explain";
    assert_contains_all(
        &joined_text(&lab, "few/faces"),
        &[noise, "A typical cell rests on 5 sets"],
    );
    assert_contains_all(&joined_text(&lab, "few/targets"), &["about 18 points"]);
    assert_contains_all(&prose(&lab), &[noise]);
    assert_eq!(charts_in_report(&lab, "few"), ["histogram_5", "targets"]);
    assert!(!joined_text(&lab, "few/faces").contains("colours span only"));
    assert!(!joined_text(&lab, "many/faces").contains(noise));
    assert_eq!(charts_in_report(&lab, "many"), ["faces", "histogram_5", "targets"]);
}

#[test]
fn the_largest_experiments_give_small_charts() {
    let lab = run_with_charts(
        "[dice.counts]\ncount = '1..100'\nsample = 2\nfaces = '1..2'\noperators = '+ -'\ntables = []\n\
         [dice.targets]\ncount = 4\ntargets = '1..100000'\ntables = []",
    );
    assert_contains_all(
        &joined_text(&lab, "counts/histograms"),
        &["12 of 100 panels", "100 dice: 2 sets"],
    );
    assert_contains_all(
        &joined_text(&lab, "targets/targets"),
        &["Of the 100,000 targets, only those from 1 to"],
    );
    for (name, bytes) in files(&lab.path("results/c")) {
        assert!(!name.ends_with(".svg") || bytes.len() < 700_000, "{name}");
    }
}

#[test]
fn many_experiments_are_compared_with_every_name() {
    let experiments = |number: u32, keys: &str| {
        (1..=number).map(|n| format!("[dice.d{n}]\nfaces = '1..{n}'\n{keys}\n")).collect::<String>()
    };
    for (number, keys) in [(9, "count = '1..2'"), (20, "count = '1..2'"), (40, "count = 1")] {
        let lab = run_with_charts(&experiments(number, keys));
        let words = joined_text(&lab, "dice_comparison") + " ";
        assert!((1..=number).all(|n| words.contains(&format!("d{n} "))), "{words}");
    }
}

#[test]
fn a_target_that_no_set_makes_has_no_colour() {
    let lab = run_with_charts("[dice.a]\ncount = '2..3'");
    let made = lab.table("a/targets").iter().filter(|row| row["sets_solving"] != "0").count();
    // The others are the page, the key's swatch, and the 64 steps of the scale.
    assert_eq!(lab.read("results/c/a/targets.svg").matches("<rect").count(), made + 66);
    assert_contains_all(&joined_text(&lab, "a/targets"), &["no set makes it"]);
}

#[test]
fn a_familys_chart_suits_what_varies() {
    let jewels = |keys: &str| format!("[jewels.f]\nboard = '2x2'\n{keys}");
    let families = [
        (
            jewels("strategies = ['dls', 'ids']\nvary = { depth_limit = [8, 2, 4] }"),
            &["Search cost against depth limit (spells)", "Solvable starts solved (%)", "∞: a search gave up"][..],
        ),
        (jewels("vary = { max_nodes = [100, 1_000, 10_000] }"), &["Limit of nodes generated (log scale)"]),
        (jewels("vary = { strategies = ['bfs', 'dfs'], wrap = [false] }"), &["bfs dfs", "wrap: false"]),
        ("[jewels.f]\nsample = 3\nvary = { board = ['2x2', '2x5', '3x3'] }".into(), &["2x2 3x3 2x5"]),
        (
            "[dice.f]\ncount = '1..4'\nvary = { faces = ['1..4', '1..2'], division = ['truncate', 'exact'] }".into(),
            &["exact truncate", "1..2 1..4", "4 dice", "Faces of a die"],
        ),
        (
            jewels("strategies = ['dls', 'ids']\nvary = { depth_limit = '1..3', seed = '1..5', sample = '5..7' }"),
            &["15 choices of sample and seed"],
        ),
        ("[dice.f]\nvary = { operators = ['+ -', '+ *', '- *'] }".into(), &["Difficulty by operators", "+ - + * - *", "3 dice"]),
        (
            "[dice.f]\ncount = '1..20'\nsample = 1\noperators = '+'\nvary = { targets = ['1..8', '1..9'] }".into(),
            &["12 of 20 panels"],
        ),
        ("[dice.f]\ncount = '2..4'\nsample = 5\nvary = { seed = '1..3' }".into(), &["3 choices of seed"]),
    ];
    for (family, phrases) in families {
        assert_contains_all(&joined_text(&run_with_charts(&family), "f/comparison"), phrases);
    }
}

#[test]
fn the_usual_charts_fit_a_papers_column_in_grey() {
    let lab = run_with_charts(
        "size = 'column'\ngrey = true\n[dice.a]\ncount = '2..5'\n[dice.b]\n[problems.p]\ncount = 2\n[jewels.j]\nboard = '2x3'\nstrategies = ['bfs', 'ucs', 'dfs', 'dls', 'ids']",
    );
    assert!(lab.read("results/c/a/faces.svg").starts_with("<svg width=\"85mm\""));
    assert!(!joined_text(&lab, "j/expanded").contains("only because"));
}

#[test]
fn a_built_in_chart_that_cannot_fit_is_drawn_as_a_slide() {
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = ['svg']\nsize = 'column'\nfont_size = 9\n[dice.d]\ncount = '2..6'\ntables = []");
    lab.run("run c.toml").exits(0).says("d/histograms: it does not fit");
    assert!(lab.read("results/c/d/histograms.svg").contains("width=\"160mm\""));
}
