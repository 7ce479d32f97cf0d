//! `[figure.NAME]`: its numbers, its files, and what it will not hide.

use crate::charts::{assert_contains_all, joined_text, texts};
use crate::lab::*;

const SMALL: &str =
    "[dice.d]\ncount = '2..3'\n[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'ucs', 'ids']\n";
const COST: &str = "[figure.f]\nfrom = 'j/starts'\nx = 'optimal_length'\ny = 'mean(expanded)'\nformats = ['svg']\n";

fn figure_csv(lab: &Lab, name: &str) -> String {
    lab.read(&format!("results/c/figures/{name}.csv"))
}

fn figure_files(lab: &Lab) -> Vec<String> {
    files(&lab.path("results/c/figures")).into_keys().collect()
}

/// The values are from pandas.
#[test]
fn the_shipped_figures_have_the_known_numbers() {
    let lab = Lab::new();
    let shipped = std::fs::read_to_string(project("configs/paper.toml")).unwrap();
    lab.write("c.toml", format!("{shipped}\n{TABLES_ONLY}"));
    lab.run("run c.toml").exits(0);
    let cost = figure_csv(&lab, "cost");
    assert!(cost.starts_with("strategy,x,y,low,high\n"));
    assert_contains_all(
        &cost,
        &[
            "\nbfs,7,2021.5000,1508,3058\n",
            "\nids,7,91466.5000,75673,456811\n",
            "\nastar,7,377.0000,298,818\n",
        ],
    );
    let duel = lab.table("figures/duel");
    assert_eq!(duel.iter().filter(|row| number(row, "y") < number(row, "x")).count(), 19_623);
    let three = &lab.table("figures/spread")[1];
    assert!(figure_csv(&lab, "spread").starts_with("x,y,low,high,q1,q3\n"));
    let summary = &lab.table("classroom/summary")[1];
    assert_eq!(
        [&three["y"], &three["low"], &three["high"]],
        ["median", "min", "max"].map(|it| &summary[&format!("{it}_difficulty_pct")])
    );
}

#[test]
fn nothing_is_averaged_together_by_accident() {
    let lab = Lab::after(&format!(
        "{SMALL}[dice.v]\nvary = {{ count = '1..2', faces = ['1..2', '1..3'] }}\n{COST}[figure.pooled]\nlike = 'f'\nseries = []\n\
         [figure.one]\nlike = 'f'\nwhere = \"strategy = 'ids'\"\n\
         [figure.bins]\nfrom = 'd/sets'\nmark = 'histogram'\nx = 'difficulty_pct'\n\
         [figure.family]\nfrom = 'v/sets'\nx = 'count'\n\
         [figure.cells]\nfrom = 'd/sets'\nx = 'die_1'\ny = 'die_2'\ncolour = 'mean(difficulty_pct)'"
    ));
    let header = |name| figure_csv(&lab, name).lines().next().unwrap().to_owned();
    assert_eq!(
        ["f", "pooled", "one", "bins", "cells"].map(header),
        ["strategy,x,y", "x,y", "x,y", "dice_count,x,y", "dice_count,x,y,colour"]
    );
    assert_eq!(figure_csv(&lab, "family"), "faces,x,y\n1..2,1,2\n1..2,2,4\n1..3,1,3\n1..3,2,9\n");
    let bins = lab.table("figures/bins");
    assert_eq!(column(&bins, "y"), column(&lab.table("d/histogram"), "sets"));
    // A strategy has its colour alone as among others.
    assert!(
        ["f", "one"]
            .iter()
            .all(|name| lab.read(&format!("results/c/figures/{name}.svg")).contains("#CC79A7"))
    );
}

#[test]
fn what_is_left_out_is_counted() {
    let points = "[figure.p]\nfrom = 'd/sets'\nmark = 'points'\nx = 'die_1 - 1'\ny = 'die_3'\nlog = 'x'\ny_range = [0.5, 5]\nformats = ['svg']";
    let lab = Lab::with(&format!("{SMALL}{points}\nlabels = {{ nothing = 'x' }}"));
    let sentences = [
        "30 of 252 points, with no value for “Die 3”",
        "42 of 252 points, since a logarithmic",
        "30 of 252 points, as outside",
    ];
    assert_contains_all(
        &lab.run("run c.toml").exits(0).says("`nothing` names no column").err,
        &sentences,
    );
    assert_contains_all(&joined_text(&lab, "figures/p"), &sentences);
    assert_eq!(lab.table("figures/p").len(), 150);
}

#[test]
fn bars_on_a_log_axis_are_dots() {
    let lab = Lab::after(&format!(
        "{SMALL}[figure.a]\nfrom = 'j/summary'\nx = 'strategy'\ny = 'mean_expanded'\nformats = 'svg'\n[figure.b]\nlike = 'a'\nlog = 'y'"
    ));
    let count = |name: &str, shape| {
        lab.read(&format!("results/c/figures/{name}.svg")).matches(shape).count()
    };
    assert_eq!(
        [count("a", "<rect"), count("a", "<polygon"), count("b", "<rect"), count("b", "<polygon")],
        [4, 0, 1, 3]
    );
}

#[test]
fn every_format_has_the_stated_size_and_a_paper_has_no_title() {
    let lab = Lab::after(&format!(
        "size = 'column'\ngrey = true\n{SMALL}{}",
        COST.replace("'svg'", "'svg', 'png', 'pdf'")
    ));
    let svg = lab.read("results/c/figures/f.svg");
    assert!(svg.starts_with(r#"<svg width="85mm" height="60mm""#));
    let mut colours = svg.split("=\"#").skip(1);
    assert!(colours.all(|rest| rest[..2] == rest[2..4] && rest[..2] == rest[4..6]));
    assert!(!joined_text(&lab, "figures/f").contains("against"));
    let [png, pdf] = ["png", "pdf"]
        .map(|ending| std::fs::read(lab.path(&format!("results/c/figures/f.{ending}"))).unwrap());
    assert_eq!(resvg::tiny_skia::Pixmap::decode_png(&png).unwrap().width(), 85 * 24);
    assert_eq!(png[37..45], [b"pHYs".as_slice(), &24_000u32.to_be_bytes()].concat());
    assert_contains_all(
        &String::from_utf8_lossy(&pdf).replace(' ', ""),
        &["/MediaBox[00240.94", "/FontFile2", "/ToUnicode"],
    );
}

#[test]
fn a_changed_built_in_chart_speaks_only_of_what_it_shows() {
    let lab = Lab::after(&format!(
        "{SMALL}[figure.all]\nlike = 'j/expanded'\nformats = ['svg']\n\
         [figure.some]\nlike = 'all'\nwhere = \"strategy <> 'ucs'\"\ntitle = 'Größe'\ny_label = ''\nlabels = {{ ids = 'Tiefe' }}\n\
         [figure.cells]\nlike = 'd/targets'\nformats = ['svg']\nsize = 'column'\nlabels = {{ 'no set makes it' = 'nie', sets_solving_pct = 'Anteil' }}"
    ));
    assert_contains_all(
        &joined_text(&lab, "figures/all"),
        &["Nodes expanded against", "ucs expands", "Mean nodes"],
    );
    let some = joined_text(&lab, "figures/some");
    assert!(
        some.starts_with("Größe")
            && some.contains("Tiefe")
            && !some.contains("ucs")
            && !some.contains("Mean"),
        "{some}"
    );
    assert_contains_all(&joined_text(&lab, "figures/cells"), &["nie", "Anteil"]);
}

#[test]
fn only_redraws_one_figure_and_plot_all_even_without_their_source() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!("[output]\ncharts = []\n{SMALL}{COST}panel = 'goal'\n[figure.g]\nlike = 'f'\n"),
    );
    lab.run("run c.toml").exits(0);
    let page = lab.read("results/c/report.html");
    assert!(page.find("id=\"figure-f\"").unwrap() < page.find("id=\"experiment-d\"").unwrap());
    lab.write("c.toml", lab.read("c.toml").replace("panel =", "title = 'New'\npanel ="));
    lab.run("run c.toml --only g").exits(0).prints("g.svg");
    assert!(texts(&lab, "figures/g")[0] == "New" && texts(&lab, "figures/f")[0] == "New");
    let before = files(&lab.path("results/c/figures"));
    for gone in ["figures/f.svg", "j/starts.csv"] {
        std::fs::remove_file(lab.path(&format!("results/c/{gone}"))).unwrap();
        assert_eq!(
            lab.run("plot results/c").exits(0).err.contains("has gone"),
            gone.ends_with("csv")
        );
        assert_eq!(figure_files(&lab), before.keys().cloned().collect::<Vec<_>>());
        assert_eq!(texts(&lab, "figures/g")[0], "New");
    }
    assert_eq!(figure_csv(&lab, "f").as_bytes(), before["f.csv"]);
}

#[test]
fn a_figure_follows_a_table_that_any_of_its_keys_reads() {
    for keys in [
        "y = 'max(sets) + W'",
        "y = 'sets'\nband = ['sets - W', 'sets']",
        "y = 'sets'\nseries = 'W as w'",
        "y = 'sets'\npanel = 'W as w'",
        "y = 'count(*)'\nmark = 'points'\nby = ['dice_count', 'difficulty_pct > 4.7 * W']",
    ] {
        let source = if keys.contains("by =") { "d/sets" } else { "d/summary" };
        let config = |w: u8| {
            format!(
                "[output]\ncharts = ['svg']\nreports = []\n[dice.d]\ncount = '2..3'\n\
                 [table.t]\nsql = 'select {w} as w'\n\
                 [figure.f]\nfrom = '{source}'\nx = 'dice_count'\n{}",
                keys.replace('W', "(select w from t)")
            )
        };
        let [lab, fresh] = [10, 20].map(|w| {
            let lab = Lab::new();
            lab.write("c.toml", config(w));
            lab.run("run c.toml").exits(0);
            lab
        });
        assert_ne!(figure_csv(&lab, "f"), figure_csv(&fresh, "f"), "{keys}");
        lab.write("c.toml", config(20));
        lab.run("run c.toml --only t").exits(0);
        assert_eq!(figure_csv(&lab, "f"), figure_csv(&fresh, "f"), "{keys}");
        lab.run("run c.toml --only f").exits(0);
    }
}

#[test]
fn a_fault_in_the_keys_is_found_before_any_sweep() {
    let faults = [
        ("from = 'd/sets'", "it needs `x`"),
        (
            "from = 'd/sets'\nx = 'dice_cont'",
            "c.toml:11:5: figure.f: x: there is no column `dice_cont`",
        ),
        ("from = 'd/sets'\nx = 'die_1'\ny = 'dice'", "`y` holds text"),
        ("from = 'd/sets'\nx = 'die_1'\nmark = 'bars'\ny_range = [5, 9]", "bars start at zero"),
        ("from = 'd/sets'\nx = 'die_1'\nx_range = [9, 5]", "a low number and then a higher one"),
        ("from = 'd/sets'\nx = 'die_1'\nband = 'min(die_2)'", "a low and a high expression"),
        ("from = 'd/sets'\nx = 'die_1'\nsize = 'A4'", "is not a size"),
        ("like = 'j/expandd'", "j/expanded"),
        ("like = 'j/expanded'\nfrom = 'd/sets'", "has its own rows"),
        ("like = 'j/expanded'\n[dice.figures]", "give this experiment another name"),
    ];
    for (keys, message) in faults {
        let lab = Lab::with(&format!("{SMALL}[figure.f]\n{keys}"));
        lab.run("run c.toml").exits(2).says(message);
        assert!(!lab.path("results").exists(), "{keys}");
    }
}

#[test]
fn what_cannot_be_drawn_says_what_to_change_and_costs_nothing_else() {
    let faults = [
        ("x = 'die_1'\ny = 'die_2'", "sum them up with mean(…)"),
        ("x = 'dice'\nsize = 'column'", "no room to name 252 values"),
        ("x = 'die_1'\nseries = 'dice'", "it has 252 series"),
    ];
    for (keys, message) in faults {
        let lab = Lab::with(&format!("{SMALL}{COST}[figure.bad]\nfrom = 'd/sets'\n{keys}"));
        lab.run("run c.toml").exits(2).says("figure.bad").says(message);
        assert_eq!(figure_files(&lab), ["f.csv", "f.svg"]);
    }
}

#[test]
fn a_font_is_checked_first_and_travels_with_the_files() {
    let lab = Lab::with(&format!(
        "font = 'fonts/serif.ttf'\n{SMALL}{}",
        COST.replace("'svg'", "'svg', 'pdf'")
    ));
    let font = dejavu::serif::regular();
    lab.run("run c.toml").exits(2).says("c.toml:4:8: font").says("cannot be read");
    for damaged in [&font[..font.len() / 2], b"text"] {
        lab.write("fonts/serif.ttf", damaged);
        lab.run("run c.toml").exits(2).says("it is damaged");
    }
    assert!(!lab.path("results").exists());
    lab.write("fonts/serif.ttf", font);
    lab.run("run c.toml").exits(0);
    assert!(!lab.run("plot results/c").exits(0).err.contains("warning"));
    let pdf = std::fs::read(lab.path("results/c/figures/f.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("DejaVuSerif"));
    assert_eq!(
        lab.read("results/c/figures/f.svg").matches("<path fill=\"#").count(),
        texts(&lab, "figures/f").len()
    );
    lab.write("c.toml", lab.read("c.toml") + "title = '骰'");
    lab.run("run c.toml").exits(0).says("has no 骰").says("font = ");
}

#[test]
fn a_box_on_a_log_axis_is_whole_and_a_line_runs_on_to_the_edge() {
    let lab = Lab::after(&format!(
        "{SMALL}{COST}y_range = [0, 10]\n[figure.b]\nfrom = 'j/starts'\nmark = 'box'\nx = 'strategy'\ny = 'expanded'\nlog = 'y'\n\
         where = \"strategy = 'ids'\"\nformats = ['svg']"
    ));
    let lowest =
        texts(&lab, "figures/b").iter().filter_map(|text| text.parse::<u128>().ok()).min().unwrap();
    assert!(lowest <= 2 * number(&lab.table("figures/b")[0], "q1"));
    // One line, and two strokes where it is cut. Its name has a marker but no line.
    let svg = lab.read("results/c/figures/f.svg");
    assert_eq!(
        svg.lines().filter(|line| line.starts_with("<path") && line.contains("#CC79A7")).count(),
        1
    );
    assert!(crate::figure_keys::count_cut_marks(&lab, "f") > 0);
}
