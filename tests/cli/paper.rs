//! Tables as readers see them: headers, digits and emphasis, the same in every format.

use std::io::Read;

use crate::lab::*;

const BY_DEPTH: &str = "[jewels.p]\nboard = '2x2'\nstrategies = ['bfs', 'ids', 'astar']\n\
    [table.t]\nfrom = 'p/starts'\nwhere = 'optimal_length > 0'\nby = 'optimal_length'\nacross = 'strategy'\n\
    show = ['mean(expanded) as expanded', 'max(stored)']\nformats = ['tex', 'md']\n";

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
        styles
            .descendants()
            .find(|it| it.has_tag_name(name))
            .unwrap()
            .children()
            .collect::<Vec<_>>()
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
    assert!(long.starts_with(r"% \usepackage{booktabs} \usepackage{longtable} \par"));
    assert!(long.contains(r"Dice & Difficulty (\%) \\ \midrule \endhead"), "{long}");
    assert!(
        file(&lab, "greek.tex").starts_with(r"% \usepackage{booktabs} \usepackage[T1]{fontenc} ")
    );
}

#[test]
#[ignore = "needs pdfLaTeX and poppler"]
fn pdflatex_sets_every_row_and_letter_inside_the_margins() {
    let signs: String = ('\u{A1}'..='ž')
        .chain('α'..='ω')
        .filter(|&c| !"ĦħĸĿŀŉŦŧÐðÞþĐđŊŋĄąĘęĮįŲų«»".contains(c))
        .collect();
    let signs = signs
        .chars()
        .collect::<Vec<_>>()
        .chunks(20)
        .map(|some| format!("select '{}' as s", some.iter().collect::<String>()))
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
        Ran::from(lab.program("pdftotext").args(["paper.pdf", "-"]).output().unwrap()).prints(last);
    }
}

const WIDE: &str = "[dice.three]\ncount = 3\ntargets = '1..40'\ntables = ['problems']\n\
    [table.wide]\nfrom = 'three/problems'\nwhere = \"substr(dice, 2, 1) in ('1', '2')\"\nby = 'dice'\n\
    across = 'target'\nshow = 'solvable'\nformats = ['tex']\n\
    [table.short]\nlike = 'wide'\nlimit = 45\n";

#[test]
fn a_long_table_is_set_in_parts_that_repeat_its_keys() {
    let lab = Lab::after(WIDE);
    let tex = lab.read("results/c/tables/wide.tex");
    let headers: Vec<&str> = tex.lines().filter(|line| line.starts_with("Dice ")).collect();
    let targets = headers.iter().flat_map(|line| line.split(['&', '\\']).map(str::trim));
    assert!(targets.filter_map(|it| it.parse::<u32>().ok()).eq(1..=40), "{headers:?}");
    assert_eq!(headers.len(), 3);
    let by_length = Lab::after(
        "[jewels.p]\nstrategies = ['bfs', 'ids', 'dls', 'bfs-tree']\n[table.t]\nfrom = 'p/by_length'\nformats = ['tex']",
    );
    let parts = file(&by_length, "t.tex");
    assert_eq!(parts.matches(r"\\ ids & 12 &").count(), parts.matches(r"\endhead").count());
    assert!(parts.matches(r"\endhead").count() > 1);
    assert!(!(tex + &file(&lab, "short.tex")).contains('#'));
}

#[test]
fn a_table_too_wide_to_read_is_refused_with_the_limit() {
    let lab = Lab::with(&WIDE.replace("1..40", "1..60"));
    lab.run("run c.toml").exits(2).says("table.wide: it is as wide as").says("up to 170");
    lab.configure("[dice.d]\ncount = 3\n[table.t]\nfrom = 'd/sets'\nshow = ['dice', \"printf('%080d', 7) || 'x' as long\"]\nformats = ['tex']");
    lab.run("run c.toml").exits(2).says("`long` does not fit the page").says("72 digits");
}

const QUOTED: &str = r#"[table.rows]
sql = """select '+ - % #{x} \\input ^^5c ~&$_é' as who, 0.5 as part, -1234.567 as n_1, '50% #1' as note
    union all select 'b', 2.25, 1e999, null"""
hidden = true
[table.t]
from = "rows"
by = ["who", "part"]
show = ["max(n_1) as n_1", "max(note)"]
digits = { n_1 = 1 }
best = { n_1 = "min" }
formats = ["values"]
[table.plain]
sql = "select 41 + 1 as answer"
formats = ["values"]
"#;

#[test]
fn values_have_their_digits_and_keys_as_the_csv_file_spells_them() {
    let lab = Lab::after(QUOTED);
    let values = lab.read("results/c/tables/t.values.tex");
    let who = r"+ - \% \#\{x\} \\input ^\^5c ~&$_é";
    for cell in [
        &*format!(r"{{t}}{{{who},0.5}}{{n_1}}{{\ensuremath{{-}}1{{,}}234.6}}"),
        &format!(r"{{t}}{{'{who},0.5000}}{{max(note)}}{{50\% \#1}}"),
        r"{t}{b,2.25}{n_1}{\ensuremath{\infty}}",
        r"{t}{b,2.2500}{max(note)}{\textendash{}}",
    ] {
        assert!(values.contains(cell), "{cell} in {values}");
    }
    assert!(file(&lab, "plain.values.tex").ends_with(r"\puzzlelabcell{plain}{1}{answer}{42}%"));
    lab.configure("[table.r]\nsql = \"select 'a,b' as x, 'c' as y union all select 'a', 'b,c'\"\n[table.t]\nfrom = 'r'\nby = ['x', 'y']\nformats = ['values']");
    lab.run("run c.toml").exits(2).says("two of its rows are both called `a,b,c`");
}

/// The log, and the text that lies on the pages.
fn typeset(lab: &Lab, class: &str, body: &str) -> (Ran, String) {
    let packages = r"\usepackage{booktabs,longtable,graphicx,hyperref}";
    let document =
        format!("\\documentclass{class}{packages}\\begin{{document}}\n{body}\n\\end{{document}}");
    lab.write("paper.tex", document.replace("@/", "results/c/tables/"));
    let run = |program, arguments: [&str; 2]| {
        Ran::from(lab.program(program).args(arguments).output().unwrap())
    };
    let log = run("pdflatex", ["-halt-on-error", "paper.tex"]);
    (log, squeezed(&run("pdftotext", ["paper.pdf", "-"]).out))
}

#[test]
#[ignore = "needs pdfLaTeX, its publishers' classes, and poppler"]
fn no_class_loses_a_cell_off_the_page() {
    let lab = Lab::after(WIDE);
    let short = r"\begin{table}\centering\input{@/short.tex}\end{table}";
    let frame = format!(
        "\\begin{{frame}}{{Title}}\n{}\\end{{frame}}",
        lab.read("results/c/tables/short.tex")
    );
    let both = format!(r"Before.\input{{@/wide.tex}}After.{short}");
    for (class, body) in [
        ("[12pt]{article}", &both),
        ("{llncs}", &both),
        ("{IEEEtran}", &both),
        ("{beamer}", &frame),
    ] {
        let (log, text) = typeset(&lab, class, body);
        let is_inside = !log.out.contains("Overfull") && !log.out.contains("too large");
        assert!(log.status == Some(0) && is_inside, "{class}: {}", log.out);
        assert!(text.contains("40") && text.contains("[2 2 3]"), "{class}: {text}");
    }
    let (log, _) = typeset(&lab, "{article}", &short.replace("short", "wide"));
    log.exits(1).prints("This table runs over pages");
}

#[test]
#[ignore = "needs pdfLaTeX and poppler"]
fn a_paper_quotes_values_anywhere_and_stops_at_an_unknown_one() {
    let lab = Lab::after(QUOTED);
    let inputs = r"\input{@/t.values.tex}\input{@/plain.values.tex}\input{@/t.values.tex}";
    let row = r"{+ - \% \#\{x\} \\input \^\^5c ~&$_é,0.5}";
    let answer = r"\puzzlelab{plain}{1}{answer}";
    let body = format!(
        r"{inputs}\section{{Is it {answer}}} $\puzzlelab{{t}}{row}{{n\_1}}$ or \puzzlelab{{t}}{row}{{max(note)}} \MakeUppercase{{or {answer}}}"
    );
    let (log, text) = typeset(&lab, "{article}", &body);
    assert!(text.contains("Is it 42 −1,234.6 or 50% #1 OR 42"), "{text} {}", log.out);
    let (log, _) = typeset(&lab, "{article}", &format!(r"{inputs}\puzzlelab{{t}}{{c}}{{n_1}}"));
    log.exits(1).prints("There is no cell {t}{c}{n_1}");
    lab.write(
        "other.tex",
        lab.read("results/c/tables/plain.values.tex").replace("table{plain}{", "table{plain}{0"),
    );
    let (log, _) = typeset(&lab, "{article}", &format!(r"{inputs}\input{{other.tex}}"));
    log.exits(1).prints("Two different tables are called plain");
}
