//! What the report and the workbook open with, and the workbook's own charts.

use std::io::Read;

use crate::charts::assert_says;
use crate::lab::*;
use crate::reports::sheet;

fn reported(experiments: &str) -> Lab {
    let lab = Lab::new();
    lab.write("c.toml", format!("[output]\ncharts = ['svg']\n{experiments}"));
    lab.run("run c.toml").exits(0);
    lab
}

fn findings(lab: &Lab) -> String {
    let page = lab.read("results/c/report.html");
    page.split("<ol id=\"findings\">").nth(1).unwrap().split("</ol>").next().unwrap().to_owned()
}

fn part(lab: &Lab, name: &str) -> String {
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
    let lab = reported("[dice.d]\n[jewels.j]\nstrategies = ['bfs', 'dfs', 'ids']");
    let (opening, page) = (findings(&lab), lab.read("results/c/report.html"));
    let phrases = [
        "[5 2 6] (one of 4 that tie)",
        "Of the 144 targets, some are made by no set: 83 with 3 dice",
        "(the median), it expands 2,072 nodes",
        "it ends with 36 nodes stored, and bfs with",
        "92,302, 45 times as many",
    ];
    assert_says(&opening, &phrases);
    assert_says(
        &format!("{:?}", sheet(&lab, "About")),
        &[&phrases[..], &["Sets of 3 dice", "Nodes expanded: the goal is not counted."]].concat(),
    );
    let links = Vec::from_iter(
        opening.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap()),
    );
    assert_eq!(links.len(), 5);
    assert!(links.iter().all(|id| page.contains(&format!("<figure class=\"chart\" id=\"{id}\""))));
}

#[test]
fn a_cheaper_search_is_named_together_with_its_longer_solutions() {
    let lab = reported("[jewels.j]\nsample = 200\nstrategies = ['greedy', 'astar']");
    let shortest = &lab.table("j/summary")[0]["optimal"];
    assert_says(
        &findings(&lab),
        &[
            "astar always finds a shortest",
            "of this sample",
            &format!("but only {shortest} of its 200 solutions"),
        ],
    );
}

#[test]
fn without_the_starts_it_says_less_and_always_the_same() {
    let lab = reported("[jewels.j]\nstrategies = ['bfs', 'ids']\ntables = []");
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
        reported("[dice.f]\ncount = 1\ntargets = '1..4'\nvary = { faces = ['1..4', '4..7'] }");
    assert_says(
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
    let lab = reported(
        "[dice.d]\ncount = '3..4'\nsample = 30\n[dice.e]\nsample = 30\n[jewels.j]\nsample = 30",
    );
    let printed = lab.run("run c.toml").exits(0).says("± margin").out;
    let texts = files(&lab.path("results/c"))
        .into_values()
        .filter_map(|bytes| String::from_utf8(bytes).ok());
    assert!(texts.chain([printed]).all(|text| !text.contains("(95%") && !text.contains(" 95% ")));
}

#[test]
fn the_workbooks_charts_are_excels_own_over_its_cells() {
    let lab = reported(
        "[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'ids']\n[figure.f]\nfrom = 'j/summary'\nx = 'strategy'\ny = 'max_expanded'\ntitle = '=Wow! A1'\n\
         [figure.g]\nfrom = 'j/starts'\nmark = 'box'\nx = 'strategy'\ny = 'expanded'",
    );
    assert_says(
        &part(&lab, "xl/charts/chart1.xml"),
        &["<c:barChart>", "<c:f>'Chart data'!$B$3:$B$4</c:f>", "<a:t>Wow"],
    );
    let cells = sheet(&lab, "Chart data");
    assert_eq!(
        [2, 3].map(|row| cells[row][1].to_string()),
        column(&lab.table("j/summary"), "max_expanded")[..]
    );
    assert_says(&part(&lab, "xl/charts/chart2.xml"), &["<c:scatterChart>", "<c:logBase"]);
    assert_says(&format!("{:?}", sheet(&lab, "About")), &["figures/g: Excel has no such chart"]);
    assert!(part(&lab, "xl/styles.xml").contains("#,##0.0000"));
}
