//! Charts, the HTML report, the workbook, and `plot`.

use calamine::{Data, Reader, Xlsx};

use crate::charts::assert_contains_all;
use crate::lab::*;

pub fn sheet(lab: &Lab, name: &str) -> Vec<Vec<Data>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(lab.path("results/c/report.xlsx")).unwrap();
    workbook.worksheet_range(name).unwrap().rows().map(<[Data]>::to_vec).collect()
}

fn run_config(config: &str) -> Lab {
    let lab = Lab::new();
    lab.write("c.toml", config);
    lab.write("in.csv", "id,<b>note</b>\n00123,=1+1\n7,<script>\n");
    lab.run("run c.toml").exits(0);
    lab
}

/// The targets of the links in some markup.
fn links(markup: &str) -> Vec<&str> {
    markup.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

/// Reads the page, asserting that every link's target exists.
fn page_without_dead_links(lab: &Lab) -> String {
    let page = lab.read("results/c/report.html");
    for link in links(&page) {
        let exists = match link.strip_prefix('#') {
            Some(id) => page.contains(&format!("id=\"{id}\"")),
            None => lab.path("results/c").join(link.replace("%20%23", " #")).is_file(),
        };
        assert!(exists, "{link}");
    }
    page
}

/// The links from an element's id to its closing `tag`.
fn links_in(page: &str, id: &str, tag: &str) -> String {
    let rest = page.split(&format!("id=\"{id}\"")).nth(1).unwrap();
    links(rest.split(&format!("</{tag}>")).next().unwrap()).join(" ")
}

const SMALL: &str = "title = '<script>A & B</script>'\n[output]\ncharts = ['svg']\n\
                     [dice.a]\ncount = '2..3'\n[dice.b]\nfrom = 'in.csv'\n[jewels.c]\nboard = '2x2'\n[jewels.d]\nstarts = ['DDDDDDDDD']";

#[test]
fn the_workbook_has_real_numbers_and_text_that_stays_text() {
    let lab = run_config(SMALL);
    let sets = sheet(&lab, "b sets");
    assert_eq!(sets[1][0], Data::Float(3.0));
    assert_eq!(sets[1][5], Data::Float(lab.table("b/sets")[0]["difficulty_pct"].parse().unwrap()));
    assert_eq!(sets[1][9..], [Data::String("00123".into()), Data::String("=1+1".into())]);
    assert_eq!(sheet(&lab, "dice_comparison").len(), 4);
}

#[test]
fn the_workbook_keeps_every_digit_and_names_what_it_leaves_out() {
    let name = "a-name-too-long-for-a-sheet-in-a-workbook";
    let lab = run_config(&format!(
        "[output]\ncharts = []\n[dice.{name}-1]\ncount = 7\n[dice.{name}-2]\nfaces = [1, 1]\ncount = 60"
    ));
    let about = format!("{:?}", sheet(&lab, "About"));
    assert!(about.contains("left out") && about.contains("279,936 rows"), "{about}");
    assert_eq!(
        sheet(&lab, "a-name-too-long-for-a-shee sets")[1][2],
        Data::String((1u64 << 60).to_string())
    );
}

#[test]
fn the_page_is_self_contained_and_escapes_users_text() {
    let lab = run_config(SMALL);
    let page = page_without_dead_links(&lab);
    assert!(
        page.contains("&lt;script&gt;A &amp; B")
            && page.matches("<script").count() == 1
            && !page.contains("src=")
    );
    assert!(
        page.contains("With 3 dice the mean difficulty is 93.66%")
            && page.contains("bfs does the least work")
    );
    let charts: Vec<_> = files(&lab.path("results/c"))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".svg"))
        .collect();
    assert!(page.contains("<figure class=\"chart\""));
    let is_shown = |(_, svg): &&(String, Vec<u8>)| page.contains(str::from_utf8(svg).unwrap());
    assert_eq!(
        page.matches("<figure class=\"chart\"").count(),
        charts.iter().filter(is_shown).count()
    );
    for (name, svg) in charts {
        let svg = String::from_utf8(svg).unwrap();
        roxmltree::Document::parse(&svg).unwrap();
        assert_eq!(
            svg.contains("random sample"),
            name.starts_with("b/") || name.starts_with("dice_"),
            "{name}"
        );
    }
}

#[test]
fn charts_and_tables_link_to_all_their_files_and_only_to_those_that_exist() {
    let lab = Lab::with("[dice.d]");
    lab.run("run c.toml --out \"old #1\"").exits(0);
    lab.write(
        "c.toml",
        "[output]\ncharts = ['svg', 'pdf']\nsplit_rows = 150\n[dice.d]\n[dice.e]\nfaces = '1..4'\n\
         [dice.f]\ncount = 1\nvary = { faces = ['1..2', '1..3'] }\n\
         [table.feed]\nfrom = 'd/summary'\nhidden = true\n[table.t]\nfrom = 'd/sets'\nformats = ['tex', 'md']\n\
         [figure.sets]\nfrom = 'd/sets'\nmark = 'histogram'\nx = 'difficulty_pct'\nformats = ['png']\n\
         [figure.fed]\nfrom = 'Feed'\nx = 'dice_count'\ny = 'sets'\nformats = ['svg']\n\
         [figure.old]\nlike = 'fed'\nfrom = 'old #1/d/summary.csv'",
    );
    // The second time, the tables are kept as they are.
    for command in ["run c.toml", "plot results/c"] {
        lab.run(command).exits(0);
        let page = page_without_dead_links(&lab);
        for (chart, expected) in [
            ("d/targets", "d/targets.svg d/targets.pdf d/targets.csv"),
            ("dice_comparison", "dice_comparison.svg dice_comparison.pdf dice_comparison.csv"),
            ("f/comparison", "f/comparison.svg f/comparison.pdf f/comparison.csv"),
            ("figures/sets", "figures/sets.png figures/sets.csv d/sets.csv d/sets-2.csv"),
            ("figures/fed", "figures/fed.svg figures/fed.csv tables/feed.csv"),
            ("figures/old", "figures/old.svg figures/old.csv ../../old%20%231/d/summary.csv"),
        ] {
            assert_eq!(links_in(&page, &format!("chart-{chart}"), "figure"), expected);
        }
        assert_eq!(
            links_in(&page, "table-t", "section"),
            "tables/t.csv tables/t-2.csv tables/t.tex tables/t.md"
        );
        assert_contains_all(
            &links_in(&page, "experiment-d", "section"),
            &["d/summary.csv", "d/sets-2.csv"],
        );
    }
    std::fs::remove_file(lab.path("results/c/d/sets.csv")).unwrap();
    lab.run("plot results/c").exits(0);
    page_without_dead_links(&lab);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_could_not_be_written_has_no_link() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        "[output]\ncharts = []\nreports = ['html']\n[dice.d]\ncount = 1\n\
         [table.t]\nsql = 'with recursive n(i) as (select 1 union all select i + 1 from n limit 10001) select 1 as i from n'\nformats = ['tex']\n\
         [figure.f]\nfrom = 'd/sets'\nx = 'die_1'\ny = 'die_1'\nsize = '400x400mm'\nformats = ['svg', 'png']",
    );
    let ran = lab.run_limited("trap '' XFSZ; ulimit -f 120", "run c.toml");
    ran.exits(2).says("f.png: cannot write it").says("a .tex file takes 10,000");
    let page = page_without_dead_links(&lab);
    assert_eq!(
        links_in(&page, "chart-figures/f", "figure"),
        "figures/f.svg figures/f.csv d/sets.csv"
    );
}

#[test]
fn a_dry_run_counts_the_charts_and_reports() {
    let lab = Lab::new();
    lab.write("c.toml", "[dice.d]\ncount = 6\n[jewels.j]\nstrategies = ['bfs']");
    let out = lab.run("run c.toml --dry-run").exits(0).out;
    let megabytes = out.split("in all: about ").nth(1).unwrap().split(" MB").next().unwrap();
    lab.run("run c.toml").exits(0);
    let written: usize = files(&lab.path("results/c")).values().map(Vec::len).sum();
    let ratio = megabytes.parse::<f64>().unwrap() * 1e6 / written as f64;
    assert!((0.85..1.2).contains(&ratio), "{written} bytes, after {out}");
}

#[test]
fn a_png_has_its_text_without_system_fonts() {
    let lab =
        run_config("[output]\ncharts = ['png']\nreports = []\n[dice.a]\ncount = 1\norder = 'any'");
    let picture =
        resvg::tiny_skia::Pixmap::load_png(lab.path("results/c/a/histogram_1.png")).unwrap();
    let title_band = &picture.pixels()[..100 * picture.width() as usize];
    assert!(title_band.iter().filter(|pixel| pixel.red() < 100).count() > 1_000);
}

#[test]
fn plot_draws_the_same_from_tables_that_a_spreadsheet_saved_again() {
    let lab = run_config(SMALL);
    let drawn = |lab: &Lab| {
        files(&lab.path("results/c"))
            .into_iter()
            .filter(|(name, _)| !name.ends_with(".csv") && name != "manifest.toml")
            .collect::<Files>()
    };
    let before = drawn(&lab);
    for (name, bytes) in lab.tables("results/c") {
        let reformat = |(line, row): (usize, &str)| {
            let cell = |cell: &str| match cell.split_once('.') {
                _ if line == 0 => format!(" {} ", cell.to_uppercase()),
                Some((integer, fraction)) => {
                    format!("{integer},{}", fraction.trim_end_matches('0'))
                        .trim_end_matches(',')
                        .to_owned()
                }
                None => cell.to_owned(),
            };
            format!("\t{}\r\n", row.rsplit(',').map(cell).collect::<Vec<_>>().join("\t"))
        };
        let text = format!(
            "\u{FEFF}My notes\r\n\r\n{}",
            String::from_utf8(bytes).unwrap().lines().enumerate().map(reformat).collect::<String>()
        );
        lab.write(
            &format!("results/c/{name}"),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        );
    }
    let saved = lab.tables("results/c");
    before.keys().for_each(|name| std::fs::remove_file(lab.path("results/c").join(name)).unwrap());
    assert_eq!(lab.run("plot results/c --quiet").exits(0).err, "");
    assert_same(&drawn(&lab), &before);
    assert_same(&lab.tables("results/c"), &saved);
}

#[test]
fn plot_names_damaged_cells_and_spares_an_edited_workbook() {
    let lab = run_config("[output]\ncharts = []\n[dice.a]");
    let summary = lab.read("results/c/a/summary.csv");
    lab.write("results/c/a/summary.csv", summary.replace("93.7500", "01.03.93"));
    lab.run("plot results/c")
        .exits(2)
        .says("summary.csv:2: `median_difficulty_pct`")
        .says("a date");
    lab.write("results/c/a/summary.csv", summary.replace("29132", "2.9E+04"));
    lab.run("plot results/c").exits(0).says("rounded number");
    lab.write("results/c/a/summary.csv", summary.replace("93.7500", ""));
    lab.run("plot results/c").exits(0).says("not those that were written");
    lab.write("results/c/report.xlsx", "mine");
    lab.run("plot results/c").exits(2).says("report.xlsx: it was edited");
    lab.run("plot results/c --force").exits(0);
    lab.run("plot results").exits(2).says("not a results folder");
}

#[test]
fn a_missing_column_or_setting_is_an_error() {
    for (name, files) in [
        ("mean_difficulty_pct", &["manifest.toml", "a/summary.csv"][..]),
        ("sets_solving_pct", &["manifest.toml", "a/targets.csv"]),
        ("target_count", &["manifest.toml"]),
    ] {
        let lab = run_config("[output]\ncharts = []\n[dice.a]");
        for file in files.iter().map(|file| format!("results/c/{file}")) {
            lab.write(&file, lab.read(&file).replace(name, "renamed"));
        }
        lab.run("plot results/c").exits(2).says(name);
    }
}

#[test]
fn a_cell_is_cut_where_excel_would_refuse_it() {
    let lab = Lab::new();
    let name = "𠀀".repeat(30);
    lab.write("c.toml", format!("[output]\ncharts = []\n[dice.'{name}']\nfrom = 'in.csv'"));
    lab.write("in.csv", format!("dice,note\n1 2,{}\n", "🎲".repeat(16_384)));
    lab.run("run c.toml").exits(0);
    let sets = sheet(&lab, &format!("{} sets", "𠀀".repeat(13)));
    assert_eq!(sets[1][8], Data::String("🎲".repeat(16_383)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_fails_does_not_cost_the_others() {
    // Each table and the page are within this limit on the size of a file, and the workbook is not.
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = ['svg']\n[dice.a]\ncount = 5\n[dice.b]\nlike = 'a'\nvary = { targets = [1, 2, 3, 4] }");
    let ran = lab.run_limited("trap '' XFSZ; ulimit -f 1000", "run c.toml");
    ran.exits(2).says("up to date except report.xlsx");
    assert!(
        lab.path("results/c/report.html").exists() && lab.path("results/c/a/faces.svg").exists()
    );
    page_without_dead_links(&lab);
    lab.run("run c.toml").exits(0).says("a: unchanged");
    assert_eq!(sheet(&lab, "a sets").len(), 7_777);
}

#[test]
fn the_workbook_has_each_cell_of_the_tables_however_awkward() {
    let texts = ["a & <b>", "_x0041_", "bell\x07", "two\nlines", "王", "007", "", "=1+1"];
    for dialect in ["comma", "semicolon"] {
        let lab = Lab::new();
        lab.write("c.toml", format!("[output]\ncharts = []\ncsv = '{dialect}'\n[dice.x]\nfrom = 'in.csv'\ntargets = '-3..3'"));
        lab.write(
            "in.csv",
            "dice,text\n".to_owned()
                + &texts.iter().map(|it| format!("[1 2],\"{it}\"\n")).collect::<String>(),
        );
        lab.run("run c.toml").exits(0);
        let sets = sheet(&lab, "x sets");
        assert_eq!(
            sets.iter().skip(1).map(|row| row.last().unwrap().to_string()).collect::<Vec<_>>(),
            texts
        );
        // [1 2] makes -1, 0, 1, 2 and 3, and so misses two of the seven targets.
        assert_eq!(sets[1][5], Data::Float(28.5714));
        assert_eq!(sheet(&lab, "x targets")[1][1], Data::Float(-3.0));
    }
}

#[test]
fn a_built_in_chart_explains_infinity_exactly_if_it_shows_it() {
    let lab = run_config(
        "[output]\ncharts = ['svg']\n[jewels.j]\nboard = '2x2'\nstrategies = ['dls', 'ids']\ndepth_limit = 1\n\
         [jewels.some]\nlike = 'j'\nvary = { depth_limit = [1, 9] }\n\
         [jewels.all]\nlike = 'j'\nvary = { depth_limit = [8, 9] }",
    );
    let page = lab.read("results/c/report.html");
    for (chart, has_infinity) in [
        ("some/comparison", true),
        ("j/expanded", true),
        ("j/stored", true),
        ("j/tradeoff", true),
        ("all/comparison", false),
        ("j/starts_by_length", false),
    ] {
        let (_, rest) = page.split_once(&format!("id=\"chart-{chart}\"")).unwrap();
        let (picture, caption) =
            rest.split("</figure>").next().unwrap().split_once("<figcaption>").unwrap();
        assert_eq!(picture.contains('∞'), has_infinity, "{chart}");
        for phrase in ["∞ means that some starts were never solved", "cover only the solved starts"]
        {
            assert_eq!(caption.contains(phrase), has_infinity, "{chart}: {caption}");
        }
    }
}

#[test]
fn a_figure_is_headed_by_its_title_and_no_two_headings_are_alike() {
    let lab = run_config(
        "[output]\ncharts = []\n[dice.d]\ncount = 1\n\
         [figure.plain]\nfrom = 'd/sets'\nx = 'die_1'\ny = 'die_1'\nformats = ['svg']\n\
         [figure.titled]\nlike = 'plain'\ntitle = 'A title'\n\
         [figure.twin]\nlike = 'plain'\ntitle = 'Same'\n\
         [table.plain]\nfrom = 'd/sets'\n[table.titled]\nfrom = 'd/sets'\n\
         [table.other]\nfrom = 'd/sets'\ntitle = 'Same'",
    );
    let page = page_without_dead_links(&lab);
    for (id, class, heading) in [
        ("figure-plain", "", "plain (figure)"),
        ("table-plain", "", "plain (table)"),
        ("figure-titled", " class=\"in-picture\"", "A title"),
        ("table-titled", "", "titled"),
        ("figure-twin", "", "Same (figure twin)"),
        ("table-other", "", "Same (table other)"),
    ] {
        let link = format!("<a href=\"#{id}\">{heading}</a>");
        assert_contains_all(&page, &[&link, &format!("id=\"{id}\"><h2{class}>{heading}</h2>")]);
    }
    assert_contains_all(&lab.read("results/c/figures/titled.svg"), &["A title"]);
}
