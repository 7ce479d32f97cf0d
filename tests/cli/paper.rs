//! Tables as readers see them: headers, digits and emphasis, the same in every format.

use std::io::Read;

use crate::lab::*;

const BY_DEPTH: &str = "[jewels.p]\nboard = '2x2'\nstrategies = ['bfs', 'ids', 'astar']\n\
    [table.t]\nfrom = 'p/starts'\nwhere = 'optimal_length > 0'\nby = 'optimal_length'\nacross = 'strategy'\n\
    show = ['mean(expanded) as expanded', 'max(stored)']\nformats = ['tex', 'md']\n";

fn squeezed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn file(lab: &Lab, name: &str) -> String {
    squeezed(&lab.read(&format!("results/c/tables/{name}")))
}

#[test]
fn the_keys_for_readers_leave_the_csv_file_alone() {
    let plain = Lab::after(BY_DEPTH);
    assert!(file(&plain, "t.md").starts_with(
        "| Shortest solution (spells) | astar: Expanded | astar: Maximum nodes stored |"
    ));
    let styled = Lab::after(&format!(
        "{BY_DEPTH}labels = {{ ids = 'IDS', bfs = 'BFS', astar = 'A*', 'max(stored)' = 'Kept' }}\nbest = 'min'\ndigits.expanded = '2 sig'"
    ));
    assert_eq!(file(&plain, "t.csv"), file(&styled, "t.csv"));
    let tex = file(&styled, "t.tex");
    assert!(tex.starts_with(r"% \usepackage{booktabs} \usepackage{graphicx} "), "{tex}");
    assert!(tex.contains(r"& \multicolumn{2}{c}{IDS} & \multicolumn{2}{c}{BFS} & \multicolumn{2}{c}{A*} \\ \cmidrule(lr){2-3}"), "{tex}");
    // At one spell, each search expands only the start.
    assert_eq!(tex.lines().next().unwrap().matches(r"\textbf{1.0}").count(), 3, "{tex}");
}

#[test]
fn every_format_has_the_same_digits_and_emphasis() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        "[table.feed]\nsql = \"select 'a' as who, 0.12345 as share, 1234.5 as cost union all select 'b', 0.5, 7.126\"\nhidden = true\n\
         [table.t]\nfrom = 'feed'\ndigits = { share = '1%', cost = '3 sig' }\nbest = { share = 'max', cost = 'max' }\nformats = ['tex', 'md']",
    );
    let printed = squeezed(&lab.run("run c.toml").exits(0).out);
    assert!(
        printed.contains("a 12.3% 1,230* b 50.0%* 7.13") && !printed.contains("feed"),
        "{printed}"
    );
    assert!(
        file(&lab, "t.tex")
            .contains(r"a & 12.3\% & \textbf{1,230} \\ b & \textbf{50.0\%} & 7.13 \\")
    );
    assert!(file(&lab, "t.md").contains("| a | 12.3% | **1,230** | | b | **50.0%** | 7.13 |"));
    let page = lab.read("results/c/report.html");
    assert!(
        page.contains("<td>12.3%</td><td><strong>1,230</strong></td>") && !page.contains("feed")
    );
    assert!(lab.path("results/c/tables/feed.csv").exists());

    let mut book =
        zip::ZipArchive::new(std::fs::File::open(lab.path("results/c/report.xlsx")).unwrap())
            .unwrap();
    let [sheets, styles, sheet] = ["workbook", "styles", "worksheets/sheet2"].map(|part| {
        let mut xml = String::new();
        book.by_name(&format!("xl/{part}.xml")).unwrap().read_to_string(&mut xml).unwrap();
        xml
    });
    assert!(!sheets.contains("feed"));
    let [styles, sheet] = [&styles, &sheet].map(|xml| roxmltree::Document::parse(xml).unwrap());
    let list = |name: &str| {
        Vec::from_iter(styles.descendants().find(|it| it.has_tag_name(name)).unwrap().children())
    };
    let look_of = |value: &str| {
        let cell =
            sheet.descendants().find(|it| it.text() == Some(value)).unwrap().parent().unwrap();
        let format = list("cellXfs")[cell.attribute("s").unwrap().parse::<usize>().unwrap()];
        let font = list("fonts")[format.attribute("fontId").unwrap().parse::<usize>().unwrap()];
        let pattern = list("numFmts")
            .into_iter()
            .find(|it| it.attribute("numFmtId") == format.attribute("numFmtId"));
        (
            pattern.unwrap().attribute("formatCode").unwrap(),
            font.children().any(|it| it.has_tag_name("b")),
        )
    };
    assert_eq!([look_of("0.12345"), look_of("0.5000")], [("#,##0.0%", false), ("#,##0.0%", true)]);
}

#[test]
fn a_key_that_names_no_column_is_an_error() {
    for (key, message) in [
        (
            "digits.expandd = 1",
            "digits: `expandd` names no column of numbers; did you mean `expanded`?",
        ),
        ("best.bfs_expandd = 'min'", "did you mean `bfs_expanded`?"),
        ("best = 'least'", "min, max"),
        ("digits = '3 digits'", "like \"3 sig\""),
    ] {
        Lab::with(&format!("{BY_DEPTH}{key}")).run("run c.toml").exits(2).says(message);
    }
}

const AWKWARD: &str = "[dice.d]\ncount = 3\n[table.long]\nfrom = 'd/sets'\nshow = ['dice', 'difficulty_pct']\nformats = ['tex']\n\
    [table.greek]\nsql = \"select 'Wałęsa' as μ, 'x² ≤ 9ᵈ' as σ\"\nformats = ['tex']\n\
    [table.chinese]\nsql = \"select '骰' as die\"\nformats = ['tex']\n";

#[test]
fn a_tex_file_names_what_it_needs() {
    let lab = Lab::with(AWKWARD);
    for _ in 0..2 {
        let ran =
            lab.run("run c.toml").exits(0).says("tables/chinese.tex: pdfLaTeX cannot set '骰'");
        assert!(!ran.err.contains("greek"));
    }
    let long = file(&lab, "long.tex");
    assert!(long.starts_with(r"% \usepackage{booktabs} \usepackage{longtable} \begin{longtable}"));
    assert!(long.contains(r"Dice & Difficulty (\%) \\ \midrule \endhead"), "{long}");
    assert!(
        file(&lab, "greek.tex").starts_with(r"% \usepackage{booktabs} \usepackage[T1]{fontenc} ")
    );
}

#[test]
#[ignore = "needs pdfLaTeX and poppler"]
fn pdflatex_sets_every_row_and_letter_inside_the_margins() {
    let signs = String::from_iter(
        ('\u{A1}'..='ž').chain('α'..='ω').filter(|&c| !"ĦħĸĿŀŉŦŧÐðÞþĐđŊŋĄąĘęĮįŲų«»".contains(c)),
    );
    let signs = Vec::from_iter(signs.chars())
        .chunks(20)
        .map(|some| format!("select '{}' as s", String::from_iter(some)))
        .collect::<Vec<_>>();
    let lab = Lab::after(&format!(
        "{BY_DEPTH}{AWKWARD}[table.signs]\nsql = \"{}\"\nformats = ['tex']",
        signs.join(" union all ")
    ));
    for (name, columns, last) in [
        ("t", "twocolumn", "Expanded"),
        ("greek", "twocolumn", "Wa"),
        ("signs", "onecolumn", "ω"),
        ("long", "onecolumn", "[6 6 6]"),
    ] {
        let path = format!("results/c/tables/{name}.tex");
        let packages = lab.read(&path).lines().next().unwrap().replace('%', "");
        lab.write("paper.tex", format!(r"\documentclass[{columns}]{{article}}{packages}\begin{{document}}\noindent\input{{{path}}}\end{{document}}"));
        let ran = Ran::from(
            lab.program("pdflatex").args(["-halt-on-error", "paper.tex"]).output().unwrap(),
        );
        assert!(ran.status == Some(0) && !ran.out.contains("Overfull"), "{name}: {}", ran.out);
        Ran::from(lab.program("pdftotext").args(["paper.pdf", "-"]).output().unwrap()).says(last);
    }
}
