//! Shards and `merge`.

use crate::lab::*;
use crate::process::Process;

const WORK: &str = "split_rows = 20_000\n[dice.a]\ncount = '1..6'\n[dice.b]\nrules = 24\nsample = 700\ntables = ['sets', 'problems']\n[jewels.c]\nstrategies = ['bfs', 'dfs']";

#[test]
fn shards_run_at_once_and_merge_to_a_single_runs_tables() {
    let lab = Lab::with(WORK);
    let shards: Vec<_> = (1..=5)
        .map(|shard| Process::spawn(&mut lab.command(&format!("run c.toml --shard {shard}/5"))))
        .collect();
    for shard in shards {
        Ran::from(shard.wait()).exits(0);
    }
    assert!(lab.tables("results").is_empty());
    lab.run("merge c.toml").exits(0);
    assert_same(&lab.tables("results/c"), &Lab::after(WORK).tables("results/c"));
    lab.run("merge c.toml").exits(0).says("a: unchanged");
    lab.run("run c.toml").exits(0).says("c: unchanged");
}

#[test]
fn merge_names_the_shards_that_it_cannot_use() {
    let lab = Lab::with("[dice.a]\ncount = 7");
    lab.run("merge c.toml").exits(2).says("no shards");
    lab.run("run c.toml --shard 2/4").exits(0);
    lab.configure("[dice.a]\ncount = 6");
    lab.run("run c.toml --shard 3/4").exits(0);
    lab.write("results/c/.work/experiments/a/shard-3-of-4/rows", "rubbish");
    lab.run("merge c.toml")
        .exits(2)
        .says("missing: shard 1, 4 of 4")
        .says("damaged: shard 3 of 4")
        .says("another version: shard 2 of 4");
    for shard in 1..=4 {
        lab.run(&format!("run c.toml --shard {shard}/4")).exits(0);
    }
    lab.run("merge c.toml").exits(0);
    assert_eq!(lab.table("a/sets").len(), 46_656);
}

#[test]
fn force_does_a_finished_shard_again() {
    let lab = Lab::with("[dice.a]\ncount = 7");
    lab.run("run c.toml --shard 1/2").exits(0);
    lab.run("run c.toml --shard 1/2").exits(0).says("resuming");
    assert!(!lab.run("run c.toml --shard 1/2 --force").exits(0).err.contains("resuming"));
}

#[test]
fn shards_that_a_killed_merge_left_are_removed() {
    let lab = Lab::with("[dice.a]");
    lab.run("run c.toml --shard 1/1").exits(0);
    let work = "results/c/.work/experiments";
    let shards = files(&lab.path(work));
    assert!(shards.keys().any(|name| name.starts_with("a/")));
    for command in ["merge c.toml", "merge c.toml", "run c.toml"] {
        shards.iter().for_each(|(name, bytes)| lab.write(&format!("{work}/{name}"), bytes));
        lab.run(command).exits(0);
        assert!(!lab.path(work).join("a").exists(), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn the_slurm_script_keeps_array_and_dependency_from_the_merge() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::with("[dice.a]");
    lab.write("bin/sbatch", "#!/bin/sh\necho \"$*\" >> submitted\necho 7\n");
    lab.write("bin/program", format!("#!/bin/sh\nexec '{}' \"$@\"\n", invocation().join("' '")));
    for name in ["bin/sbatch", "bin/program"] {
        std::fs::set_permissions(lab.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut script = lab.program("sh");
    script.arg(project("scripts/slurm.sh")).env("PUZZLELAB", lab.path("bin/program"));
    script.env("PATH", format!("{}:/usr/bin:/bin", lab.path("bin").display()));
    let options = "--array=1-4%2 --time=5 -d afterok:3 --dependency afterany:2 -a1-4 -A lab";
    Ran::of(script.args(["c.toml", "4"]).args(words(options))).exits(0);
    let submitted = lab.read("submitted");
    let (array, merge) = submitted.split_once('\n').unwrap();
    assert!(array.contains(options), "{array}");
    assert!(
        merge.contains("--dependency=afterok:7 --kill-on-invalid-dep=yes --time=5 -A lab /"),
        "{merge}"
    );

    // A job may get none of the environment.
    let mut script = lab.program("sh");
    script.arg(project("scripts/slurm.sh")).args(["c.toml", "1001"]);
    script.env("PATH", format!("{}:/usr/bin:/bin", lab.path("bin").display()));
    Ran::of(script.env("PUZZLELAB", "program").env("OUT", "there")).exits(0).says("index 1,000");
    let submitted = lab.read("submitted");
    let job = submitted.lines().nth(2).unwrap().split_once("slurm.sh ").unwrap().1;
    let mut job_script = lab.program("/bin/sh");
    job_script.arg(project("scripts/slurm.sh")).args(words(job)).env_remove("PUZZLELAB");
    Ran::of(job_script.env("SLURM_ARRAY_TASK_ID", "1")).exits(0);
    assert!(lab.path("there").exists());
}
