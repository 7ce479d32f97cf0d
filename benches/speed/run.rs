//! One run of puzzlelab into an empty folder.

use std::ffi::OsString;
use std::path::Path;

use crate::measure::{Cost, measure, under_parent};

/// An experiment called `x`, and how to tell that its answer is right.
pub struct Work {
    experiment: String,
    /// Panics unless the tables in this folder are right.
    check: Box<dyn Fn(&Path)>,
    variable: Option<(&'static str, &'static str)>,
    /// The text of `in.csv`.
    list: String,
    /// That of an earlier run into the same folder, which is not timed.
    earlier_list: Option<String>,
    has_reports: bool,
    program: OsString,
}

impl Work {
    pub fn new(experiment: impl Into<String>, check: impl Fn(&Path) + 'static) -> Self {
        Self {
            experiment: experiment.into(),
            check: Box::new(check),
            variable: None,
            list: String::new(),
            earlier_list: None,
            has_reports: false,
            program: env!("CARGO_BIN_EXE_puzzlelab").into(),
        }
    }

    pub fn with_variable(self, name: &'static str, value: &'static str) -> Self {
        Self { variable: Some((name, value)), ..self }
    }

    pub fn with_list(self, list: String) -> Self {
        Self { list, ..self }
    }

    pub fn after_a_run_with(self, list: String) -> Self {
        Self { earlier_list: Some(list), ..self }
    }

    pub fn with_reports(self) -> Self {
        Self { has_reports: true, ..self }
    }

    pub fn run_by(self, program: OsString) -> Self {
        Self { program, ..self }
    }

    pub fn on_threads(&self, threads: u32) -> Cost {
        let folder = self.fresh_folder();
        let cost = self.command(folder.path(), "run", &["--threads", &threads.to_string()]);
        (self.check)(&folder.path().join("out/x"));
        cost
    }

    /// The CPU seconds of each shard. They are merged for the check.
    pub fn in_shards<const SHARDS: usize>(&self) -> [f64; SHARDS] {
        let folder = self.fresh_folder();
        let seconds = std::array::from_fn(|index| {
            let shard = format!("{}/{SHARDS}", index + 1);
            self.command(folder.path(), "run", &["--threads", "1", "--shard", &shard]).cpu_seconds
        });
        self.command(folder.path(), "merge", &[]);
        (self.check)(&folder.path().join("out/x"));
        seconds
    }

    fn fresh_folder(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let drawn = if self.has_reports { "" } else { "charts = []\nreports = []\n" };
        let config = format!("{}\n[output]\ndir = 'out'\n{drawn}", self.experiment);
        std::fs::write(folder.path().join("bench.toml"), config).expect("a config");
        if let Some(list) = &self.earlier_list {
            std::fs::write(folder.path().join("in.csv"), list).expect("a list");
            self.command(folder.path(), "run", &[]);
        }
        std::fs::write(folder.path().join("in.csv"), &self.list).expect("a list");
        folder
    }

    fn command(&self, folder: &Path, name: &str, flags: &[&str]) -> Cost {
        let mut command = under_parent(&self.program);
        command.arg(name).arg(folder.join("bench.toml")).args(flags);
        for variable in ["PUZZLELAB_CHECKPOINT_SECONDS", "PUZZLELAB_PORTABLE", "PUZZLELAB_TEXTBOOK"]
        {
            command.env_remove(variable);
        }
        measure(command.envs(self.variable))
    }
}
