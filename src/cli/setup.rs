//! `init` and `completions`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Args, CommandFactory};

use crate::console::print;
use crate::error::{Error, Result};

#[derive(Args)]
pub struct Init {
    /// The file to write; an existing one is never overwritten
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let written = File::create_new(&self.file)
            .and_then(|mut file| file.write_all(include_bytes!("starter.toml")));
        let path = self.file.display();
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Error::at(
                &path,
                "it already exists; give another name, as in `puzzlelab init other.toml`",
            ),
            _ => Error::at(
                &path,
                format!("cannot write it: {error}; choose a folder that exists and is writable"),
            ),
        })?;
        print(format!("Wrote {path}. Edit it if you like, then: puzzlelab run {path}"))
    }
}

#[derive(Args)]
pub struct Completions {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "puzzlelab", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
