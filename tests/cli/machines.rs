//! What differs on other people's machines.

use std::collections::BTreeSet;

use crate::lab::*;

#[test]
fn many_experiments_need_few_open_files() {
    let lab = Lab::new();
    let experiments: String =
        (0..260).map(|number| format!("[dice.e{number}]\ncount = 1\ntargets = 1\n")).collect();
    lab.write("c.toml", format!("[output]\ncharts = []\n{experiments}"));
    lab.run_limited("ulimit -n 256", "run c.toml").exits(0);
    assert_eq!(lab.table("dice_comparison").len(), 260);
}

#[test]
fn a_name_may_change_in_letter_case_alone() {
    let lab = Lab::after("[dice.Week1]");
    let folders = || -> BTreeSet<String> {
        lab.tables("results/c").keys().map(|name| name.split('/').next().unwrap().into()).collect()
    };
    lab.configure("[dice.week1]");
    lab.run("run c.toml").exits(0).says("week1: unchanged");
    assert_eq!(folders(), ["week1".into()].into());
    assert!(!lab.read("results/c/manifest.toml").contains("Week1"));
    // A run that was killed halfway through such a change.
    std::fs::rename(lab.path("results/c/week1"), lab.path("results/c/WEEK1 (renaming)")).unwrap();
    lab.configure("[dice.WEEK1]");
    lab.run("run c.toml").exits(0).says("WEEK1: unchanged");
    assert_eq!(folders(), ["WEEK1".into()].into());
}

#[test]
fn converted_line_ends_are_no_edit() {
    for dialect in ["comma", "semicolon"] {
        for line_end in ["\n", "\r\n"] {
            let lab = Lab::new();
            let config = |seed| {
                format!(
                    "[output]\ncharts = ['svg']\nreports = ['html']\ncsv = '{dialect}'\n[dice.a]\nfrom = 'in.csv'\nseed = {seed}"
                )
            };
            lab.write("in.csv", "name,note\nAnn,\"two\nlines\"\n");
            lab.write("c.toml", config(1));
            lab.run("run c.toml").exits(0);
            for name in files(&lab.path("results")).keys().map(|name| format!("results/{name}")) {
                lab.write(&name, lab.read(&name).replace("\r\n", "\n").replace('\n', line_end));
            }
            lab.run("run c.toml").exits(0).says("a: unchanged");
            lab.write("c.toml", config(2));
            lab.run("run c.toml").exits(0);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_linked_to_another_disk_is_refused_before_any_work() {
    use std::os::unix::fs::MetadataExt;
    let lab = Lab::with("[dice.a]\n[dice.b]");
    let device = |path: &std::path::Path| path.metadata().unwrap().dev();
    let elsewhere =
        ["/dev/shm", env!("CARGO_TARGET_TMPDIR")].into_iter().flat_map(tempfile::tempdir_in);
    let elsewhere: Vec<_> =
        elsewhere.filter(|dir| device(dir.path()) != device(&lab.path(""))).collect();
    let links = elsewhere.iter().map(|dir| (dir.path().to_owned(), "linked to another disk"));
    std::fs::create_dir_all(lab.path("results/c")).unwrap();
    for (target, cause) in links.chain([(lab.path("nowhere"), "leads nowhere")]) {
        std::os::unix::fs::symlink(target, lab.path("results/c/b")).unwrap();
        lab.run("run c.toml").exits(2).says(cause);
        assert!(!lab.path("results/c/a").exists());
        std::fs::remove_file(lab.path("results/c/b")).unwrap();
    }
    lab.run("run c.toml").exits(0);
}

#[test]
fn a_name_in_any_script_works_and_a_png_without_its_glyphs_is_named() {
    let lab = Lab::new();
    let config = |name: &str| {
        format!("[output]\ncharts = ['png']\n[dice.'{name}']\ncount = 1\norder = 'any'")
    };
    lab.write("c.toml", config(&"骰".repeat(64)));
    lab.run("run c.toml").exits(0).says("has no 骰");
    lab.write("c.toml", config("Кости"));
    assert_eq!(lab.run("run c.toml --quiet").exits(0).err, "");
}
