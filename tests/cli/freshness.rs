//! After `--only` or `plot`, nothing in the folder is old or gone.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::lab::*;

/// Each of the five numbers is a setting that somebody may edit.
fn config([d, e, a, f, g]: [u32; 5]) -> String {
    format!(
        "[output]\ncharts = ['svg']\nreports = ['html']\n\
         [dice.d]\ncount = 2\ntargets = '1..{d}'\n[dice.e]\ncount = 1\ntargets = '1..{e}'\n\
         [table.a]\nfrom = 'd/targets'\nwhere = 'target <= {a}'\nshow = 'target'\n\
         [table.b]\nfrom = 'a'\nshow = 'sum(target)'\nformats = ['md']\n\
         [table.inside]\nfrom = 'e/targets'\nwhere = 'target in a'\n\
         [table.by-path]\nfrom = 'results/c/tables/a.csv'\n\
         [table.both]\nfrom = 'dice_comparison'\n\
         [figure.f]\nfrom = 'd/targets'\nx = 'target'\ny = 'sets_solving + {f}'\n\
         [figure.g]\nfrom = 'inside'\nx = 'target'\ny = 'sets_solving * {g}'\n"
    )
}

fn outputs(lab: &Lab) -> Files {
    let mut outputs = files(&lab.path("results/c"));
    outputs.retain(|name, _| name != "manifest.toml" && name != "report.html");
    outputs
}

#[test]
fn the_folder_is_always_that_of_a_fresh_run() {
    // With each name, the experiments that it makes the run look at.
    let names: [(&str, &[usize]); 8] = [
        ("d", &[0]),
        ("e", &[1]),
        ("a", &[0]),
        ("b", &[0]),
        ("by-path", &[0]),
        ("inside", &[0, 1]),
        ("f", &[0]),
        ("g", &[0, 1]),
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let lab = Lab::new();
    let (mut written, mut applied) = ([3; 5], [3; 5]);
    lab.write("c.toml", config(written));
    lab.run("run c.toml").exits(0);
    for _ in 0..40 {
        for _ in 0..random.random_range(0..=2) {
            written[random.random_range(0..5)] = random.random_range(2..9);
        }
        lab.write("c.toml", config(written));
        let (command, sweeps) = match random.random_range(0..11) {
            0 => ("run c.toml".to_owned(), Some(&[0, 1][..])),
            1 | 2 => ("plot results/c".to_owned(), None),
            choice => {
                (format!("run c.toml --only {}", names[choice - 3].0), Some(names[choice - 3].1))
            }
        };
        for &setting in sweeps.iter().flat_map(|sweeps| sweeps.iter().chain(&[2, 3, 4])) {
            applied[setting] = written[setting];
        }
        let ran = lab.run(&command).exits(0);
        let fresh = Lab::new();
        fresh.write("c.toml", config(applied));
        fresh.run("run c.toml").exits(0);
        assert_same(&outputs(&lab), &outputs(&fresh));
        if lab.read("results/c/report.html") != fresh.read("results/c/report.html") {
            ran.prints("A run without --only updates the reports");
        }
    }
}

#[test]
fn only_a_changed_figure_is_drawn_again() {
    let lab = Lab::new();
    lab.write("c.toml", config([3; 5]));
    lab.run("run c.toml").exits(0);
    let time =
        |name: &str| lab.path(&format!("results/c/{name}")).metadata().unwrap().modified().unwrap();
    let others = || ["tables/a.csv", "figures/g.svg", "d/targets.svg", "report.html"].map(time);
    let (before, numbers) = (others(), lab.read("results/c/figures/f.csv"));
    lab.write("c.toml", config([3, 3, 3, 4, 3]));
    lab.run("run c.toml --only f").exits(0);
    assert_eq!(others(), before);
    assert_ne!(lab.read("results/c/figures/f.csv"), numbers);
}

#[test]
fn an_edit_redoes_only_what_it_changes() {
    let config = |title: &str, show: &str, faces: &str| {
        format!(
            "[output]\ncharts = ['svg']\nreports = []\n[dice.d]\ncount = 6\nfaces = '{faces}'\n\
             [table.a]\nfrom = 'd/sets'\nby = 'die_1'\nshow = '{show} as n'\n\
             [table.b]\nfrom = 'd/sets'\nby = 'die_2'\ntitle = '{title}'\nformats = ['md']\n\
             [table.c]\nfrom = 'a'\nshow = 'sum(n)'\n\
             [figure.f]\nfrom = 'd/sets'\nx = 'die_3'\ny = 'mean(difficulty_pct)'\ntitle = '{title}'"
        )
    };
    let lab = Lab::new();
    let time = |path: std::path::PathBuf| path.metadata().unwrap().modified().unwrap();
    let tables = || ["a", "b", "c"].map(|it| time(lab.path(&format!("results/c/tables/{it}.csv"))));
    let cached = || {
        let entries = std::fs::read_dir(lab.path("results/c/.work/answers")).unwrap();
        entries
            .map(|entry| entry.unwrap().path())
            .map(|it| (it.clone(), time(it)))
            .collect::<Vec<_>>()
    };
    lab.write("c.toml", config("Old", "count(*)", "1..5"));
    lab.run("run c.toml").exits(0);
    for (edit, are_tables_redone, is_figure_asked_again) in [
        (config("New", "count(*)", "1..5"), [false; 3], false),
        (config("New", "max(die_2 + 0)", "1..5"), [true, false, true], false),
        // The same answer to another question leaves its readers alone.
        (config("New", "max(die_3 + 0)", "1..5"), [true, false, false], false),
        (config("New", "max(die_3 + 0)", "2..6"), [true; 3], true),
    ] {
        let before = (tables(), cached());
        lab.write("c.toml", &edit);
        lab.run("run c.toml").exits(0);
        assert_eq!([0, 1, 2].map(|it| tables()[it] != before.0[it]), are_tables_redone, "{edit}");
        assert_eq!((cached().len(), cached() != before.1), (1, is_figure_asked_again), "{edit}");
        let fresh = Lab::new();
        fresh.write("c.toml", &edit);
        fresh.run("run c.toml --threads 1").exits(0);
        assert_same(&outputs(&lab), &outputs(&fresh));
    }
    // A damaged entry is not believed.
    let (entry, right) = (cached().remove(0).0, outputs(&lab));
    std::fs::write(&entry, std::fs::read_to_string(&entry).unwrap().replace(":2}", ":7}")).unwrap();
    lab.run("plot results/c").exits(0);
    assert_same(&outputs(&lab), &right);
}

#[test]
fn a_failure_under_only_loses_nothing_and_a_rerun_makes_what_is_missing() {
    let tables = |rows| {
        format!(
            "[dice.d]\ncount = 5\ntables = ['sets']\n[table.a]\nfrom = 'd/summary'\nshow = '{rows} as n'\n\
        [table.b]\nsql = \"select * from 'd/sets' limit (select n from a)\""
        )
    };
    let lab = Lab::after(&tables(1));
    lab.configure(&tables(7_000));
    if cfg!(target_os = "linux") {
        lab.run_limited("trap '' XFSZ; ulimit -f 100", "run c.toml --only a")
            .exits(2)
            .says("tables/b.csv");
        assert_eq!(lab.table("tables/b").len(), 1);
        lab.run("query results/c \"select * from b\"")
            .exits(2)
            .says("the last run did not make it");
    }
    lab.run("run c.toml --only a").exits(0);
    assert_eq!(lab.table("tables/b").len(), 7_000);
}
