//! A run never loses earlier results or a user's edits.

use crate::lab::*;

#[test]
fn a_rerun_does_only_what_changed() {
    let lab = Lab::after("[dice.a]\n[dice.b]\ncount = 2");
    let before = files(&lab.path("results"));
    lab.run("run c.toml").exits(0).says("a: unchanged").says("b: unchanged");
    assert_same(&files(&lab.path("results")), &before);
    lab.configure("[dice.a]\n[dice.b]\ncount = 1\ntables = []");
    lab.run("run c.toml").exits(0).says("a: unchanged").says("b: 6 sets");
    assert!(!lab.path("results/c/b/sets.csv").exists());
    std::fs::remove_file(lab.path("results/c/a/faces.csv")).unwrap();
    lab.run("run c.toml").exits(0).says("a: 216 sets").says("b: unchanged");
}

#[test]
fn a_changed_input_file_is_run_again() {
    let lab = Lab::with("[dice.a]\nfrom = 'in.csv'");
    for dice in ["1 2", "1 3"] {
        lab.write("in.csv", format!("dice\n{dice}\n"));
        lab.run("run c.toml").exits(0);
        assert_eq!(lab.table("a/sets")[0]["dice"], format!("[{dice}]"));
    }
}

#[test]
fn edited_foreign_and_open_files_stop_a_run_before_any_work() {
    let obstacles = [
        ("b/sets.csv", "it was edited"),
        ("dice_comparison.csv", "it was edited"),
        ("b/problems.csv", "did not write"),
        ("b/.~lock.summary.csv#", "open in a spreadsheet"),
        ("b/~$summary.csv", "open in a spreadsheet"),
        ("manifest.toml", "not a manifest"),
    ];
    for (file, cause) in obstacles {
        let lab = Lab::after("[dice.a]\n[dice.b]");
        lab.write(&format!("results/c/{file}"), "mine");
        lab.write("results/c/b/notes.txt", "mine too");
        lab.configure("[dice.a]\ncount = 1\n[dice.b]\ntables = ['problems']");
        let before = files(&lab.path("results"));
        lab.run("run c.toml").exits(2).says(cause).says("--force");
        assert_same(&files(&lab.path("results")), &before);
        lab.run("run c.toml --force").exits(0);
        assert_eq!(lab.read("results/c/b/notes.txt"), "mine too");
    }
}

#[test]
fn experiments_left_out_keep_their_files() {
    let lab = Lab::with("[dice.a]\n[dice.b]\n[dice.c]");
    lab.run("run c.toml --only c --only a").exits(0);
    assert_eq!(column(&lab.table("dice_comparison"), "experiment"), ["a", "c"]);
    lab.configure("[dice.b]\n[dice.c]");
    lab.run("run c.toml").exits(0).says("a: no longer in the config");
    assert_eq!(column(&lab.table("dice_comparison"), "experiment"), ["b", "c"]);
    lab.configure("[dice.a]");
    lab.run("run c.toml").exits(0).says("a: unchanged");
    lab.run("run c.toml --only z").exits(2).says("no experiment `z`");
}

#[test]
fn a_failed_experiment_leaves_its_earlier_results() {
    let lab = Lab::after("[jewels.a]\nstarts = ['DREREDEDR']");
    let before = files(&lab.path("results"));
    lab.configure("[jewels.a]\nboard = '1x7'\njewels = 'ABCDEFGHI'\ngoal = 'A'\nstrategies = ['ids']\nstarts = ['CDDDDDC']");
    lab.run("run c.toml").exits(2).says("a: from CDDDDDC").says("128 bits");
    assert_same(&files(&lab.path("results")), &before);
}

#[test]
fn a_busy_folder_refuses_a_second_run() {
    let lab = Lab::after("[dice.a]");
    let lock = std::fs::File::open(lab.path("results/c/.work/lock")).unwrap();
    lock.lock().unwrap();
    for command in ["run c.toml", "run c.toml --shard 1/2", "merge c.toml", "plot results/c"] {
        lab.run(command).exits(2).says("busy");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_refused() {
    let lab = Lab::with("[dice.a]");
    lab.run("run c.toml --out c.toml/out").exits(2).says("cannot write");
    lab.write("results/c/a", "a file");
    lab.run("run c.toml --force").exits(2).says("a file has the name");
}

#[test]
fn a_dry_run_writes_nothing() {
    let lab = Lab::with("[dice.a]\ncount = 4");
    lab.run("run c.toml --dry-run")
        .exits(0)
        .prints("1,296 sets")
        .prints("sets.csv: 1,296 rows, about")
        .prints("time: roughly");
    assert!(!lab.path("results").exists());
}

#[test]
fn paths_in_a_config_start_at_the_config() {
    let lab = Lab::new();
    lab.write("term/c.toml", format!("{TABLES_ONLY}dir = 'out'\n[dice.a]\nfrom = 'lists\\in.csv'"));
    lab.write("term/lists/in.csv", "dice\n1 2\n");
    let ran = lab.run("run term/c.toml --quiet").exits(0);
    assert_eq!(ran.out + &ran.err, "");
    assert!(lab.path("term/out/a/sets.csv").exists());
}

#[test]
fn plot_never_empties_the_reports_for_want_of_a_manifest() {
    let lab = Lab::after("[dice.a]");
    lab.run("plot results/c").exits(0);
    let manifest = lab.read("results/c/manifest.toml");
    let cut_at = |text: &str| &manifest[..manifest.find(text).unwrap()];
    for (damaged, cause) in [
        ("rubbish", "not a manifest"),
        (cut_at("[[experiments]]"), "lists no experiment"),
        (cut_at("[[files]]"), "lacks some files of `a`"),
    ] {
        lab.write("results/c/manifest.toml", damaged);
        let before = files(&lab.path("results"));
        lab.run("plot results/c --force").exits(2).says(cause);
        assert_same(&files(&lab.path("results")), &before);
    }
}

#[test]
fn a_manifest_that_lacks_a_file_is_not_up_to_date() {
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = []\nsplit_rows = 100\n[dice.a]");
    lab.run("run c.toml").exits(0);
    let manifest = lab.read("results/c/manifest.toml");
    for (file, cause) in [
        ("a/sets.csv", "lacks some files of `a`"),
        ("a/sets-2.csv", "lacks some files of `a`"),
        ("a/faces.csv", "lacks some files of `a`"),
        ("report.html", "did not write this file"),
    ] {
        let kept =
            manifest.split("[[files]]").filter(|part| !part.contains(&format!("\"{file}\"")));
        lab.write("results/c/manifest.toml", kept.collect::<Vec<_>>().join("[[files]]"));
        lab.run("run c.toml").exits(2).says(cause).says("--force");
    }
    lab.run("run c.toml --force").exits(0).says("a: 216 sets");
}

#[test]
fn a_draw_is_made_only_for_a_run_that_needs_it() {
    // Hardly any of these sets make all but ten of the targets.
    let lab = Lab::with(
        "[dice.a]\nrules = 24\ncount = 5\nfaces = '1..60'\ntargets = '1..1000'\ndifficulty = '0..1'\nsample = 30",
    );
    lab.run("run c.toml --dry-run").exits(0).prints("30 sets").prints("of 30 found among");
    // The shards are missed before any drawing, which would take hours.
    lab.run("merge c.toml").exits(2).says("no shards");
}

#[test]
fn escape_codes_in_a_file_never_reach_the_terminal_and_wide_names_line_up() {
    let lab = Lab::with("[jewels.x]\nstrategies = ['bfs']\nfrom = 'in.csv'");
    lab.write("in.csv", "name,\x1b[2Jx,start,answer\n王小明,a,DEDEEEDED,\x1b]0;t\x07\nAnn\u{9b}m,b,DEDEEEDED,help\n");
    for command in ["run c.toml", "query results/c", "query results/c \"select * from 'x/marks'\""]
    {
        let ran = lab.run(command).exits(0);
        assert!(!(ran.out + &ran.err).contains(|c: char| c.is_control() && c != '\n'), "{command}");
    }
    let out = lab.run("query results/c \"select name, start from 'x/marks'\"").out;
    let before_start = out.lines().filter_map(|line| Some(line.split_once("DEDE")?.0));
    let widths: Vec<_> = before_start.map(unicode_width::UnicodeWidthStr::width).collect();
    assert!(widths.len() == 2 && widths[0] == widths[1], "{out}");
}

#[test]
fn a_number_with_three_digits_after_its_mark_is_read_as_the_rest_of_its_file_shows() {
    let lab = Lab::after("[jewels.x]\nstrategies = ['bfs']");
    let saved = |delimiter: &str, other: &str, mean: &str| {
        let row = lab.table("x/summary").remove(0);
        let header = lab.read("results/c/x/summary.csv").lines().next().unwrap().to_owned();
        let cell = |name: &str| match name {
            "mean_expanded" => format!("\"{mean}\""),
            _ if row[name].contains('.') => format!("\"{other}\""),
            _ => row[name].clone(),
        };
        let original = lab.read("results/c/x/summary.csv");
        let cells = header.split(',').map(cell).collect::<Vec<_>>().join(delimiter);
        lab.write(
            "results/c/x/summary.csv",
            format!("{}\n{cells}\n", header.replace(',', delimiter)),
        );
        let ran = lab.run("query results/c \"select mean_expanded from 'x/summary'\" --csv");
        lab.write("results/c/x/summary.csv", original);
        ran
    };
    saved(",", "7.02", "3,149").exits(0).prints("\n3149.0000\n");
    saved(";", "7,02", "3.149").exits(0).prints("\n3149.0000\n");
    saved(",", "7,02", "3,149").exits(0).prints("\n3.1490\n");
    saved(",", "7", "3,149").exits(2).says("may group thousands");
}

#[test]
fn a_default_folder_belongs_to_the_config_that_wrote_it() {
    let lab = Lab::new();
    for (week, count) in [("week1", 2), ("week2", 3)] {
        lab.write(&format!("{week}/c.toml"), format!("{TABLES_ONLY}[dice.d]\ncount = {count}"));
    }
    let dice = || lab.table("d/summary")[0]["dice_count"].clone();
    lab.run("run week1/c.toml").exits(0);
    let before = files(&lab.path("results"));
    for line in ["run week2/c.toml", "merge week2/c.toml"] {
        lab.run(line).exits(2).says("results of week1/c.toml").says("c-week2");
    }
    for flag in ["--force", "--dry-run", "--shard 1/2"] {
        lab.run(&format!("run week2/c.toml {flag}")).exits(2).says("results of week1/c.toml");
    }
    lab.run("run week2/../week1/c.toml").exits(0).says("unchanged");
    assert_same(&files(&lab.path("results")), &before);

    // A config that has moved takes its results along, even if nothing else is to be done.
    std::fs::rename(lab.path("week1"), lab.path("first")).unwrap();
    lab.run("run first/c.toml").exits(0).says("unchanged");
    lab.run("run week2/c.toml").exits(2).says("results of first/c.toml");
    assert_eq!(dice(), "2");
    lab.run("run week2/c.toml --out results/c").exits(0);
    lab.run("run week2/c.toml").exits(0);
    assert_eq!(dice(), "3");
}
