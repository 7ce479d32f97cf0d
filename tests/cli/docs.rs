//! What ships with the project is true: the docs' examples, the configs and the kept results.

use crate::lab::*;

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn pages() -> Vec<String> {
    let pages =
        files(&project("docs")).into_values().chain([std::fs::read(project("README.md")).unwrap()]);
    pages.map(|bytes| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn the_examples_print_what_the_docs_show() {
    let lab = Lab::new();
    lab.copy_in("configs", ".");
    let (mut examples, mut configs) = (0, 0);
    for page in pages() {
        for example in
            blocks(&page, "console").flat_map(|block| block.split("$ puzzlelab ").skip(1))
        {
            let (line, shown) = example.split_once('\n').unwrap();
            let ran = lab.run(line);
            assert_eq!((ran.out + &ran.err).trim_end(), shown.trim_end(), "{line}");
            examples += 1;
        }
        // These depend on the configs before them, and the tests below run them in order.
        let is_dependent = |config: &str| {
            ["[table.", "[figure.", "\nanswers ="].iter().any(|key| config.contains(key))
        };
        for config in blocks(&page, "toml").filter(|config| !is_dependent(config)) {
            lab.write("c.toml", config);
            lab.run("run c.toml --dry-run").exits(0).prints(DRY_RUN_ENDED);
            configs += 1;
        }
    }
    assert!(examples > 10 && configs > 5, "{examples} examples and {configs} configs");
}

fn page(name: &str) -> String {
    std::fs::read_to_string(project("docs").join(name)).unwrap().replace('\r', "")
}

#[test]
fn each_recipe_gives_the_answer_that_is_shown() {
    let page = page("questions.md");
    let lab = Lab::with("[dice.classroom]\ncount = '2..6'\ntargets = '1..100'");
    lab.run("run c.toml --out results/monday").exits(0);
    lab.configure(&blocks(&page, "toml").collect::<String>());
    let mut ran = lab.run("run c.toml --out results/questions").exits(0);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    assert!(blocks(&page, "text").count() > 5);
    for answer in blocks(&page, "text") {
        ran = ran.prints(&format!(".csv)\n{answer}"));
    }
    assert!(blocks(&page, "sh").count() > 0);
    for command in blocks(&page, "sh") {
        lab.run(command.trim_start_matches("puzzlelab")).exits(0).prints("[");
    }
}

#[test]
fn the_readmes_three_steps_make_the_files_that_it_names() {
    let page = page("../README.md");
    let lab = Lab::new();
    lab.write("mine.toml", blocks(&page, "toml").collect::<String>());
    assert_eq!(lab.run("run mine.toml --quiet").exits(0).err, "");
    let named: Vec<_> = page.split('`').filter(|it| it.starts_with("results/mine/")).collect();
    assert_eq!(named.len(), 3);
    assert!(named.iter().all(|path| lab.path(path).exists()), "{named:?}");
}

#[test]
fn each_picture_in_the_gallery_is_what_its_lines_make() {
    let page = page("charts.md");
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!(
            "[output]\ncharts = ['svg']\nreports = []\n{}",
            blocks(&page, "toml").collect::<String>()
        ),
    );
    assert_eq!(lab.run("run c.toml --quiet").exits(0).err, "");
    let mut fresh = files(&lab.path("results/c/figures"));
    fresh.retain(|name, _| name.ends_with(".svg"));
    assert!(fresh.keys().all(|name| page.contains(&format!("(gallery/{name})"))));
    assert_kept("docs/gallery", &fresh);
}

#[test]
fn the_page_on_tables_has_each_tables_columns_and_each_column_has_a_meaning() {
    let lab = Lab::after(
        "[dice.Dice]\ncount = 1\ntables = ['sets', 'problems']\n[problems.Problems]\ncount = 2\n\
         [jewels.Jewels]\nboard = '2x2'\ntables = ['starts', 'timings']",
    );
    let (page, listed) = (page("tables.md"), lab.run("query results/c").exits(0).out);
    let tables: Vec<_> = listed.trim_end().split("\n\n").collect();
    assert_eq!(tables.len(), 16);
    for table in tables {
        let (kind, name) = table.split('"').nth(1).unwrap().split_once('/').unwrap();
        let section = page.split(&format!("## {kind}\n")).nth(1).unwrap();
        let row = section.lines().find(|row| row.starts_with(&format!("| `{name}.csv`"))).unwrap();
        let documented = row.rsplit(" | ").next().unwrap().split('`').skip(1).step_by(2);
        let columns = table.lines().skip(1).map(|line| line.trim().split_once("  ").unwrap().0);
        // These are in no file.
        let columns = columns.filter(|it| !it.ends_with("_at_stop") && *it != "solved_by_all");
        // This one comes only with answers.
        let documented = documented.filter(|&column| column != "verdict");
        assert_eq!(columns.collect::<Vec<_>>(), documented.collect::<Vec<_>>(), "{kind}/{name}");
    }
}

#[test]
fn the_walk_through_and_the_shipped_examples_give_the_same_marks() {
    let lab = Lab::new();
    lab.copy_in("configs", ".");
    let page = page("assignments.md");
    for config in blocks(&page, "toml") {
        lab.configure(config);
        lab.run("run c.toml").exits(0);
    }
    assert_eq!(lab.table("sheets/deal").len(), 6 * 20);
    let marks = lab.table("homework/marks");
    assert_eq!(
        column(&marks, "verdict").join(" "),
        "shortest shortest valid unreadable unreadable missing"
    );
    assert_eq!(
        column(&lab.table("homework/scores"), "total_points")[1..4],
        ["1.0000", "0.5000", "0.0000"]
    );
    lab.run("run mark-answers.toml").exits(0);
    assert_eq!(
        lab.read("results/mark-answers/homework/marks.csv"),
        lab.read("results/c/homework/marks.csv")
    );
    lab.write("fixes.csv", blocks(&page, "csv").collect::<String>());
    let (marking, last_step) = (blocks(&page, "toml").last(), blocks(&page, "text").next());
    lab.configure(&[marking.unwrap(), last_step.unwrap()].concat());
    lab.run("run c.toml").exits(0);
    assert_eq!(
        column(&lab.table("homework/gradebook"), "Homework 3 (88102)"),
        ["10", "10", "5", "10"]
    );
}

#[test]
fn every_shipped_config_runs() {
    let lab = Lab::new();
    lab.copy_in("configs", "configs");
    for name in files(&lab.path("configs"))
        .keys()
        .filter(|name| name.ends_with(".toml") && *name != "default.toml")
    {
        // The slowest are cut down here. `.ci/release` runs them all in full.
        let config = lab
            .read(&format!("configs/{name}"))
            .replace("2..12", "2..7")
            .replace(", \"3x4\"", "")
            .replace("sample = 1_000", "sample = 50")
            .replace("sample = 300\n", "")
            .replace("[jewels.pendant]", "[jewels.pendant]\nsample = 20")
            .replace("\"5x5\"", "\"4x4\"");
        lab.write(
            &format!("configs/{name}"),
            format!("{config}\n[output]\ncharts = ['svg']\nreports = ['html']"),
        );
        let ran = lab.run(&format!("run configs/{name}")).exits(0).prints("report.html");
        let warnings: Vec<_> = ran.err.lines().filter(|line| line.contains("warning")).collect();
        let unsolvable = "warning: figure.duel: it leaves out 486 of 729 points, with no value for \
                          “Nodes expanded, for bfs” (a start with no solution has none)";
        assert_eq!(
            warnings,
            (name == "fair-comparison.toml").then_some(unsolvable).as_slice(),
            "{name}"
        );
    }
}

#[test]
fn the_sample_results_equal_a_fresh_run() {
    let lab = Lab::new();
    lab.copy_in("configs", "configs");
    lab.run("run configs/default.toml").exits(0);
    let mut fresh = files(&lab.path("results/default"));
    assert!(
        ["manifest.toml", "report.html", "report.xlsx", "pendant/expanded.png"]
            .iter()
            .all(|name| fresh.contains_key(*name))
    );
    fresh.retain(|name, _| {
        (name.ends_with(".svg") || name.ends_with(".csv"))
            && !name.ends_with("/sets.csv")
            && !name.ends_with("/starts.csv")
    });
    assert_kept("results/sample", &fresh);
}

/// Holds a folder of the project to these files, or with `UPDATE_SAMPLE` rewrites it.
fn assert_kept(folder: &str, fresh: &Files) {
    if std::env::var_os("UPDATE_SAMPLE").is_some() {
        for (name, bytes) in fresh {
            let path = project(folder).join(name);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, bytes))
                .unwrap();
        }
    }
    assert_same(&files(&project(folder)), fresh);
}
