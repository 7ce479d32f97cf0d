//! Defaults that keep a picture from misleading.

use std::io::Read;

use crate::charts::{assert_contains_all, texts};
use crate::lab::*;

const DICE: &str = "[dice.d]\ncount = '2..4'\n";
const PAIRS: &str = "from = 'd/sets'\nwhere = 'dice_count = 2'\n";

fn config(experiments: &str, figures: &[(&str, &str)]) -> String {
    let figure = |(name, keys): &(&str, &str)| format!("[figure.{name}]\n{keys}\n");
    let figures: String = figures.iter().map(figure).collect();
    format!("[output]\ncharts = ['svg']\nreports = ['xlsx']\n{experiments}\n{figures}")
}

#[track_caller]
fn run_figures(experiments: &str, figures: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("c.toml", config(experiments, figures));
    lab.run("run c.toml").exits(0);
    lab
}

fn svg(lab: &Lab, path: &str) -> String {
    lab.read(&format!("results/c/{path}.svg"))
}

fn figure_csv(lab: &Lab, name: &str) -> String {
    lab.read(&format!("results/c/figures/{name}.csv")).replace('\n', " ")
}

/// An attribute of each element of one kind.
fn attributes(svg: &str, tag: &str, name: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let nodes = document.descendants().filter(|node| node.has_tag_name(tag));
    nodes.filter_map(|node| Some(node.attribute(name)?.to_owned())).collect()
}

/// The colour of the swatch or marker that is drawn just before a series' name.
#[track_caller]
fn colour_of(lab: &Lab, path: &str, name: &str) -> String {
    let svg = svg(lab, path);
    let (before, _) = svg.split_once(&format!(">{name}</text>")).unwrap();
    let (shapes, _) = before.rsplit_once('\n').unwrap();
    shapes.rsplit_once('#').unwrap().1[..6].to_owned()
}

fn rgb(hex: &str) -> [i32; 3] {
    [0, 2, 4].map(|at| i32::from_str_radix(&hex.trim_start_matches('#')[at..at + 2], 16).unwrap())
}

#[test]
fn a_value_has_one_colour_in_every_figure_of_a_run() {
    let experiments = format!(
        "{DICE}[dice.e]\ncount = 3\n[dice.f]\ncount = 3\nfaces = '2..7'\n\
         [dice.v]\ncount = '3..4'\nvary = {{ faces = ['1..2', '1..3', '1..4'] }}"
    );
    let mut figures = vec![
        ("all", "from = 'd/sets'\nmark = 'cumulative'\nx = 'difficulty_pct'"),
        ("some", "like = 'all'\nwhere = 'dice_count > 2'"),
        ("renamed", "like = 'some'\nseries = 'dice_count as n'"),
        ("one", "like = 'all'\nwhere = 'dice_count = 4'"),
        ("faces", "like = 'all'\nfrom = 'v/sets'\nwhere = \"dice_count = 3 and faces != '1..2'\""),
        ("others", "like = 'all'\nfrom = ['e/sets', 'f/sets']"),
    ];
    let lab = run_figures(&experiments, &figures);
    let third = "56B4E9";
    for (path, name) in [
        ("figures/all", "4 dice"),
        ("figures/some", "4 dice"),
        ("v/comparison", "4 dice"),
        ("figures/renamed", "4"),
        ("figures/faces", "1..4"),
        ("figures/others", "f"),
    ] {
        assert_eq!(colour_of(&lab, path, name), third, "{path}");
    }
    assert!(svg(&lab, "figures/one").contains(third));

    // One more count moves them all along, even in a figure that was not asked for.
    figures.push(("new", "like = 'some'"));
    lab.write("c.toml", config(&experiments, &figures));
    lab.run("run c.toml --only new").exits(0);
    assert_eq!(colour_of(&lab, "figures/new", "4 dice"), third);
    lab.write("c.toml", config(&format!("{experiments}\n[dice.g]\ncount = 1"), &figures));
    lab.run("run c.toml --only g").exits(0);
    for path in ["figures/all", "figures/new", "v/comparison"] {
        assert_eq!(colour_of(&lab, path, "3 dice"), third, "{path}");
    }
}

#[test]
fn a_key_gives_its_title_once_and_many_numbers_darken_in_order() {
    let points = format!("{PAIRS}mark = 'points'\nx = 'die_1'\ny = 'die_2'");
    let lab = run_figures(
        DICE,
        &[
            ("many", &format!("{points}\nseries = '100 + die_1 + die_2 as Total'")),
            ("few", "like = 'many'\nseries = '100 + die_1 as Total'"),
            ("lines", "like = 'few'\nmark = 'line'\nx = 'die_2'\ny = 'die_1'"),
        ],
    );
    for path in ["figures/many", "figures/few", "figures/lines"] {
        assert_eq!(svg(&lab, path).matches("Total").count(), 1, "{path}");
    }
    let lightness = |total: i32| {
        let [red, green, blue] = rgb(&colour_of(&lab, "figures/many", &total.to_string()));
        30 * red + 59 * green + 11 * blue
    };
    assert!((102..112).all(|total| lightness(total) > lightness(total + 1)));
    assert_eq!(colour_of(&lab, "figures/few", "102"), "D55E00");
}

#[test]
fn a_few_of_many_settings_are_still_told_apart() {
    let lab = run_figures(
        &format!("[dice.v]\ncount = 2\nvary = {{ targets = {:?} }}", (1..=60).collect::<Vec<_>>()),
        &[
            (
                "lines",
                "from = 'v/sets'\nwhere = 'targets in (5, 6)'\nmark = 'cumulative'\nx = 'die_1 * targets'\nseries = 'targets'",
            ),
            ("bars", "like = 'lines'\nmark = 'bars'\nx = 'die_1'"),
        ],
    );
    assert!(svg(&lab, "figures/lines").contains("stroke-dasharray"));
    assert_contains_all(&svg(&lab, "figures/bars"), &["#0072B2", "#D55E00"]);
}

#[test]
fn a_heat_map_diverges_from_zero_and_its_bins_run_upwards() {
    let lab = run_figures(
        DICE,
        &[
            ("signed", &format!("{PAIRS}x = 'die_1'\ny = '100 + die_2'\ncolour = 'die_1 - 2'")),
            ("binned", "like = 'signed'\ny = 'bin(100 + die_2, 2)'\ncolour = 'count(*)'"),
        ],
    );
    // After the page, the cells come column by column.
    let cells = attributes(&svg(&lab, "figures/signed"), "rect", "fill");
    let blueness = |column: usize| {
        let [red, _, blue] = rgb(&cells[1 + 6 * column]);
        blue - red
    };
    assert!(blueness(0) < -40 && blueness(1).abs() < 10 && blueness(2) > 40, "{cells:?}");

    let is_above = |path, upper: &str, lower: &str| {
        let heights = attributes(&svg(&lab, path), "text", "y");
        let [upper, lower] = [upper, lower].map(|words| {
            let index = texts(&lab, path).iter().position(|text| text == words).unwrap();
            heights[index].parse::<f64>().unwrap()
        });
        upper < lower
    };
    assert!(is_above("figures/signed", "102", "106") && is_above("figures/binned", "106", "102"));
}

#[test]
fn a_line_of_counts_is_zero_where_there_are_no_rows() {
    let lab = run_figures(
        &format!("{DICE}[dice.v]\ncount = 1\nvary = {{ targets = [1, 3, 6, 9] }}"),
        &[
            ("whole", &format!("{PAIRS}x = 'die_1 * die_1'")),
            ("bins", "like = 'whole'\nx = 'bin(die_1 * die_1, 4.5)'\ny = 'sum(weight)'"),
            ("mean", "like = 'whole'\ny = 'mean(die_2)'"),
            ("more", "like = 'whole'\ny = 'count(*) + count(*)'"),
            (
                "two",
                "from = 'd/sets'\nwhere = 'dice_count < 4 and die_1 = 6 and die_2 = 6'\nx = 'sum_of(dice)'",
            ),
            ("setting", "from = 'v/sets'\nwhere = 'targets != 3'\nx = 'targets'"),
        ],
    );
    assert_eq!(
        figure_csv(&lab, "whole"),
        "x,y 1,6 2,0 3,0 4,6 5,0 8,0 9,6 10,0 15,0 16,6 17,0 24,0 25,6 26,0 35,0 36,6 "
    );
    assert_eq!(
        column(&lab.table("figures/bins"), "y"),
        ["12", "0", "6", "6", "0", "6", "0", "0", "6"]
    );
    assert_eq!(["mean", "more"].map(|name| lab.table(&format!("figures/{name}")).len()), [6, 6]);
    assert_eq!(
        figure_csv(&lab, "two"),
        "dice_count,x,y 2,12,1 2,13,0 2,18,0 3,12,0 3,13,1 3,14,1 3,15,1 3,16,1 3,17,1 3,18,1 "
    );
    assert_eq!(figure_csv(&lab, "setting"), "x,y 1,6 3,0 6,6 9,6 ");
}

#[test]
fn a_histograms_bins_end_with_its_data() {
    let sums = format!("{PAIRS}mark = 'histogram'\nx = 'die_1 + die_2'");
    let lab = run_figures(
        DICE,
        &[
            ("three", &format!("{sums}\nbins = 3")),
            ("two", "like = 'three'\nbins = 2"),
            ("ends", "like = 'three'\nwhere = 'dice_count = 2 and die_1 + die_2 in (2, 3, 12)'"),
            ("uneven", "like = 'three'\nbins = 5\nx = 'if(die_1 = 6, 100, sqrt(die_1))'"),
        ],
    );
    // From 1.5 to 12.5.
    assert_eq!(figure_csv(&lab, "three"), "x,y 3.5000,10 7.5000,20 11.0000,6 ");
    assert_eq!(figure_csv(&lab, "two"), "x,y 4.2500,15 9.7500,21 ");
    assert_eq!(figure_csv(&lab, "uneven"), "x,y 10,30 30,0 90,6 ");
    for name in ["three", "ends"] {
        let widths = attributes(&svg(&lab, &format!("figures/{name}")), "rect", "width");
        let [first, last] =
            [1, widths.len() - 1].map(|index| widths[index].parse::<f64>().unwrap());
        assert!((last / first - 0.75).abs() < 0.01, "{widths:?}");
    }
}

#[test]
fn a_warning_says_which_value_is_missing_and_why() {
    let lab = Lab::with(
        "[jewels.j]\nboard = '2x3'\nstrategies = ['bfs']\n\
         [figure.f]\nfrom = 'j/starts'\nmark = 'points'\nx = '1'\ny = 'expanded'\nformats = ['svg']",
    );
    let ran = lab.run("run c.toml").exits(0);
    assert_contains_all(
        &ran.err,
        &["no value for “Nodes expanded” (a start with no solution has none)"],
    );
}

#[test]
fn guides_have_a_limit() {
    let figure = |count| {
        format!("{DICE}[figure.f]\n{PAIRS}x = 'die_1'\nguides = [{}]", "{ y = 6 },".repeat(count))
    };
    Lab::after(&figure(50));
    let ran = Lab::with(&figure(51)).run("run c.toml").exits(2);
    assert_contains_all(&ran.err, &["c.toml:10:", "at most 50 guides"]);
}

#[test]
fn a_missing_glyph_changes_only_its_own_font() {
    let lab = Lab::new();
    lab.write("serif.ttf", dejavu::serif::regular());
    lab.configure(&format!(
        "font = 'serif.ttf'\n{DICE}[figure.f]\n{PAIRS}x = 'die_1'\nformats = ['svg']\n\
         title = 'Ink ⚄ <b> שלום עולם!'"
    ));
    lab.run("run c.toml").exits(0);
    let svg = svg(&lab, "figures/f");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let spans = document.descendants().filter(|node| node.has_tag_name("tspan"));
    let spans: Vec<_> = spans
        .map(|it| (it.text().unwrap(), it.attribute("font-family") == Some("DejaVu Sans")))
        .collect();
    assert_eq!(
        spans,
        [("Ink ", false), ("⚄", true), (" <b> ", false), ("שלום עולם", true), ("!", false)]
    );
    assert!(!svg.contains(" dy="));
}

#[test]
fn a_pdf_spells_a_letter_with_a_combining_accent_once() {
    let lab = Lab::after(&format!(
        "{DICE}[figure.f]\n{PAIRS}x = 'die_1'\nformats = ['pdf']\ntitle = 'q and q\u{301}'"
    ));
    let pdf = std::fs::read(lab.path("results/c/figures/f.pdf")).unwrap();
    let mut streams = Vec::new();
    for start in memchr::memmem::find_iter(&pdf, b"\nstream\n") {
        flate2::read::ZlibDecoder::new(&pdf[start + 8..]).read_to_end(&mut streams).unwrap();
    }
    let streams = String::from_utf8_lossy(&streams);
    assert_contains_all(&streams, &["> <0071>", "> <0301>", "/ActualText <FEFF00710301>"]);
    assert!(!streams.contains("> <00710301>"));
}

/// The XML of the workbook's charts, in order. The user's own come first.
fn native_charts(lab: &Lab) -> Vec<String> {
    let file = std::fs::File::open(lab.path("results/c/report.xlsx")).unwrap();
    let mut book = zip::ZipArchive::new(file).unwrap();
    let chart = |number| {
        let entry = book.by_name(&format!("xl/charts/chart{number}.xml")).ok()?;
        std::io::read_to_string(entry).ok()
    };
    (1..).map_while(chart).collect()
}

#[test]
fn the_workbook_draws_a_chart_faithfully_or_not_at_all() {
    let lab = run_figures(
        DICE,
        &[
            ("signed", &format!("{PAIRS}mark = 'bars'\nx = 'die_1'\ny = 'mean(die_1) - 3.5'")),
            ("sparse", &format!("{PAIRS}mark = 'histogram'\nx = 'bin(pow(10, die_1), 1)'")),
            ("whole", "from = 'd/summary'\nx = 'dice_count'\ny = 'mean_difficulty_pct'"),
            ("small", &format!("{PAIRS}mark = 'histogram'\nx = 'die_1 / 1000'")),
        ],
    );
    let [signed, whole, small, ..] = &native_charts(&lab)[..] else { panic!() };
    let (categories, _) = signed.split_once("<c:valAx>").unwrap();
    assert_contains_all(categories, &["<c:crossesAt val=\"0\"/>", "<c:tickLblPos val=\"low\"/>"]);
    assert_contains_all(whole, &["<c:scatterChart>", "<c:majorUnit val=\"1\"/>"]);
    assert_contains_all(small, &["formatCode=\"#,##0.0000\""]);
}

#[test]
fn a_zero_stands_only_where_something_was_measured_and_a_trend_fits_every_zero() {
    let squares = format!("{PAIRS}x = 'die_1 * die_1'\ntrend = true");
    let lab = run_figures(
        "[dice.d]\ncount = [2, 4]\n[dice.e]\ncount = 3\n",
        &[
            ("own", "from = 'd/sets'\nx = 'dice_count'"),
            ("both", "from = ['d/sets', 'e/sets']\nx = 'dice_count'"),
            ("squares", &squares),
        ],
    );
    assert_eq!(figure_csv(&lab, "own"), "x,y 2,36 4,1296 ");
    assert!(!figure_csv(&lab, "both").contains(",0 "));
    assert_eq!(lab.table("figures/squares").len(), 36);
    // Six sets at each square from 1 to 36: the slope is 6 (91 − 6 · 18.5) / 3,885.
    assert!(svg(&lab, "figures/squares").contains("0.0309"));
}

#[test]
fn no_line_joins_shuffles_of_the_spells() {
    let line = |x: &str| format!("from = 'p/starts'\nx = '{x}'\ny = 'max(expanded)'\nseries = []");
    let lab = run_figures(
        "[jewels.p]\nboard = '2x2'\nstrategies = ['bfs']\nvary = { spell_order = '1..5' }\n",
        &[("orders", &line("spell_order")), ("depths", &line("optimal_length"))],
    );
    let has_line = |name: &str| {
        let svg = svg(&lab, &format!("figures/{name}")).to_lowercase();
        svg.split('<').any(|it| it.contains("fill=\"none\"") && it.contains("stroke=\"#0072b2\""))
    };
    assert_eq!(["orders", "depths"].map(has_line), [false, true]);
}
