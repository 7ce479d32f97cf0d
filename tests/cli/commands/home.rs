//! Paths that start with `~/`.

use crate::lab::*;

fn run_with_home(lab: &Lab, line: &str) -> Ran {
    let home = lab.path("home");
    let ran = Ran::of(lab.command(line).env("HOME", home)).exits(0);
    assert!(!lab.path("~").exists(), "{line}");
    ran
}

#[test]
fn every_path_in_a_config_may_start_at_home() {
    let lab = Lab::new();
    lab.write("home/class.csv", "name,start\nAnn,DEDEEEDED\nBo,DEDEEEDED\n");
    lab.write("home/a.csv", "name,answer\nAnn,B2\n");
    lab.write("home/fixes.csv", "name,points\nBo,1\n");
    lab.write("home/font.ttf", dejavu::serif::regular());
    lab.write(
        "c.toml",
        "[output]\ndir = '~/first'\ncharts = []\nreports = []\n[jewels.hw]\nstrategies = ['bfs']\n\
         from = '~/class.csv'\nanswers = '~\\a.csv'\noverrides = '~/fixes.csv'",
    );
    run_with_home(&lab, "run c.toml");
    let scores = read_csv(&lab.path("home/first/hw/scores.csv"));
    assert_eq!(column(&scores, "total_points"), ["1.0000"; 2]);

    lab.write(
        "d.toml",
        "[output]\ncharts = ['svg']\nreports = []\nfont = '~/font.ttf'\n\
         [table.t]\nfrom = ['~/first/hw/starts.csv']\nshow = 'count(*) as n'\n\
         [figure.f]\nfrom = '~/first/hw/starts.csv'\nx = 'optimal_length'\ny = 'count(*)'",
    );
    assert_eq!(run_with_home(&lab, "run d.toml --quiet").err, "");
    assert_eq!(column(&read_csv(&lab.path("results/d/tables/t.csv")), "n"), ["2"]);
    assert!(lab.path("results/d/figures/f.svg").exists());
}

#[test]
fn every_path_in_a_command_may_start_at_home() {
    let lab = Lab::new();
    lab.write("home/c.toml", format!("{TABLES_ONLY}[dice.d]\ncount = 2"));
    for (line, made) in [
        ("init ~/new.toml", "new.toml"),
        ("run ~/c.toml --out=~/out", "out/d/summary.csv"),
        ("run ~/c.toml --out ~/parts --shard 1/1", "parts"),
        ("merge ~/c.toml --out ~/parts", "parts/d/summary.csv"),
        ("jewels solve DEDEEEDED --tree ~/tree.svg", "tree.svg"),
    ] {
        run_with_home(&lab, line);
        assert!(lab.path("home").join(made).exists(), "{line}");
    }
    run_with_home(&lab, "plot ~/out");
    run_with_home(&lab, "query ~/out").prints("d/summary");
    run_with_home(&lab, "query ~/out \"select sets from '~/parts/d/summary.csv'\"").prints("36");
    run_with_home(&lab, "init ~backup.toml");
    assert!(lab.path("~backup.toml").exists());
}
