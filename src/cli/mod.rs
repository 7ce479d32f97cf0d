//! The command line: parses arguments and prints results, with a module per command group. `config`
//! validates the settings, and `run` carries out the experiments.

mod dice;
mod experiments;
mod jewels;
mod preprocess;
mod query;
mod setup;
mod suggestions;

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Once;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::preprocess::{escape_negative_numbers, join_boolean_values};
use crate::console;
use crate::error::{Error, Result};
use crate::text::path::expand_home;

const AFTER_HELP: &str = "\
Where to start:
  a student     puzzlelab jewels solve DRE/RED/EDR, or puzzlelab dice solve 9 1 2 3
  a teacher     puzzlelab run configs/primary.toml, in the project's folder, for a worksheet;
                docs/assignments.md goes from a class list to grades
  a researcher  puzzlelab init, then puzzlelab run experiment.toml

Exit status: 0 done; 1 no solution; 2 bad input or failure; 3 gave up; 130 interrupted.";

/// Measure puzzles: how hard is each set of dice, and what does each search strategy cost?
#[derive(Parser)]
#[command(
    name = "puzzlelab",
    version,
    max_term_width = 100,
    after_help = AFTER_HELP
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the experiments in a config, and write tables, charts and reports
    Run(experiments::Run),
    /// Join finished shards into tables, charts and reports
    Merge(experiments::Merge),
    /// Redraw charts and reports from the tables in a results folder
    Plot(experiments::Plot),
    /// Ask a question of a results folder in SQL, or list its tables and columns
    Query(query::Query),
    /// Write a commented starter config
    Init(setup::Init),
    /// Roll, evaluate, solve or rate one set of dice, or check an answer
    #[command(subcommand)]
    Dice(dice::Command),
    /// Solve one pendant, or try spells on it
    #[command(subcommand)]
    Jewels(jewels::Command),
    /// Print a script that completes commands in your shell
    Completions(setup::Completions),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    NoSolution = 1,
    Failure = 2,
    GaveUp = 3,
    Interrupted = 130,
}

/// Runs the `puzzlelab` command with the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    let arguments = join_boolean_values(escape_negative_numbers(std::env::args_os().collect()));
    let result = parse(&arguments).and_then(run);
    console::flush_warnings();
    let exit = match result {
        Ok(exit) => exit,
        Err(Error::ClosedPipe) => Exit::Success,
        Err(Error::Interrupted) => report_interrupt(),
        Err(Error::Message(message)) => {
            console::eprint(format_args!("error: {message}"));
            Exit::Failure
        }
    };
    ExitCode::from(exit as u8)
}

/// Exits after printing help, or an error to which there is nothing to add.
fn parse(arguments: &[OsString]) -> Result<Command> {
    let mut program = expand_home_in_paths(Cli::command());
    let matches = program.try_get_matches_from_mut(arguments);
    let error = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => return Ok(cli.command),
        Err(error) => error,
    };
    let words: Vec<_> =
        arguments.iter().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    match suggestions::suggest_command(&program, &words) {
        Some(suggestion) if error.kind() == ErrorKind::InvalidSubcommand => {
            Err(Error::new(format!("there is no such command; did you mean {suggestion}?")))
        }
        _ => error.exit(),
    }
}

/// Expands a leading `~/` in every path argument.
fn expand_home_in_paths(command: clap::Command) -> clap::Command {
    let expand = |argument: clap::Arg| {
        if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            argument.value_parser(PathBufValueParser::new().try_map(expand_home))
        } else {
            argument
        }
    };
    command.mut_args(expand).mut_subcommands(expand_home_in_paths)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Run(run) => run.run()?,
        Command::Merge(merge) => merge.run()?,
        Command::Plot(plot) => plot.run()?,
        Command::Query(query) => query.run()?,
        Command::Init(init) => init.run()?,
        Command::Completions(completions) => completions.run()?,
        Command::Dice(dice) => return dice.run(),
        Command::Jewels(jewels) => return jewels.run(),
    }
    Ok(Exit::Success)
}

fn report_interrupt() -> Exit {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(|| {
        console::flush_warnings();
        console::eprint("\ninterrupted; give the same command again to resume from here");
    });
    Exit::Interrupted
}
