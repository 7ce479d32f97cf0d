//! A scratch folder to run the program in.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::process::Process;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzlelab");
pub const CACHE: &str = ".cache";
pub const TABLES_ONLY: &str = "[output]\ncharts = []\nreports = []\n";
/// The last words of a dry run that has accepted its config.
pub const DRY_RUN_ENDED: &str = "Nothing was written.";

pub const SEARCHES: [&str; 10] = [
    "bfs",
    "bfs-tree",
    "ucs",
    "dfs",
    "dls",
    "ids",
    "ids-ordered",
    "bidirectional",
    "astar",
    "greedy",
];

pub type Row = HashMap<String, String>;
pub type Files = BTreeMap<String, Vec<u8>>;

/// The command line that starts the program, after cargo's runner, such as QEMU, if these tests have one.
/// Wine needs none, since it starts a Windows program's children itself.
pub fn invocation() -> Vec<String> {
    let processor = std::env::consts::ARCH.to_uppercase();
    let runner = std::env::var(format!("CARGO_TARGET_{processor}_UNKNOWN_LINUX_GNU_RUNNER"));
    let runner = runner.ok().filter(|_| cfg!(target_os = "linux")).unwrap_or_default();
    runner.split_whitespace().chain([PROGRAM]).map(String::from).collect()
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_csv(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

pub fn number(row: &Row, name: &str) -> u128 {
    row[name].parse().unwrap_or_else(|_| panic!("{name} in {row:?}"))
}

/// Every file below `dir`, except those in `.work`. A missing folder has none.
pub fn files(dir: &Path) -> Files {
    let mut found = Files::new();
    for entry in std::fs::read_dir(dir)
        .into_iter()
        .flatten()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() != ".work")
    {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            found.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    found
}

#[track_caller]
pub fn assert_same(a: &Files, b: &Files) {
    assert_eq!(a.keys().collect::<Vec<_>>(), b.keys().collect::<Vec<_>>());
    a.iter().for_each(|(name, bytes)| assert!(*bytes == b[name], "{name} differs"));
    assert!(!a.is_empty());
}

/// Splits a command line at spaces outside double quotes.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

/// The exit status and output of a finished command.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Ran {
    /// Runs the command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        Process::spawn(command).wait().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.err);
        self
    }

    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} on standard error: {self:?}");
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} on standard output: {self:?}");
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.out.lines().next().unwrap()).unwrap()
    }
}

pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A lab whose `c.toml` has these experiments, and writes only tables.
    pub fn with(experiments: &str) -> Self {
        let lab = Self::new();
        lab.configure(experiments);
        lab
    }

    /// As [`Self::with`], after a run into `results/c`.
    #[track_caller]
    pub fn after(experiments: &str) -> Self {
        let lab = Self::with(experiments);
        lab.run("run c.toml").exits(0);
        lab
    }

    pub fn configure(&self, experiments: &str) {
        self.write("c.toml", format!("{TABLES_ONLY}{experiments}"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn copy_in(&self, from: &str, to: &str) {
        let files = files(&project(from));
        assert!(!files.is_empty(), "{from} has no files");
        for (name, bytes) in files {
            self.write(&format!("{to}/{name}"), bytes);
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        read_csv(&self.path(&format!("results/c/{name}.csv")))
    }

    /// As [`Self::table`], for checks of every row, which an empty table would pass.
    #[track_caller]
    pub fn nonempty_table(&self, name: &str) -> Vec<Row> {
        let rows = self.table(name);
        assert!(!rows.is_empty(), "{name} has no rows");
        rows
    }

    pub fn tables(&self, dir: &str) -> Files {
        files(&self.path(dir)).into_iter().filter(|(name, _)| name.ends_with(".csv")).collect()
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.path(CACHE))
            .env("LOCALAPPDATA", self.path(CACHE))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let invocation = invocation();
        let mut command = self.program(&invocation[0]);
        command.args(&invocation[1..]).args(words(line));
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// Runs `query` on `results/c`.
    #[track_caller]
    pub fn query(&self, sql: &str, flags: &str) -> Ran {
        Ran::of(self.command(&format!("query results/c {flags}")).arg(sql))
    }

    /// Runs after some shell commands that set limits, where the system enforces them.
    pub fn run_limited(&self, limits: &str, line: &str) -> Ran {
        if !cfg!(target_os = "linux") {
            return self.run(line);
        }
        let script = format!("set -e; {limits}; exec \"$0\" \"$@\"");
        let mut shell = self.program("sh");
        shell.args(["-c", &script]).args(invocation()).args(words(line));
        Ran::of(shell.env("RAYON_NUM_THREADS", "2"))
    }
}
