//! `run`, `merge` and `plot`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::console::{Verbosity, print};
use crate::error::{Error, Result};
use crate::report;
use crate::results::{EditPolicy, ReportFormat, ResultsFolder};
use crate::run::{self, RunOptions, RunPlan, Shard, TableSource, interrupt};

const MAX_THREADS: u16 = 1_024;
const CHECKPOINT_VARIABLE: &str = "PUZZLELAB_CHECKPOINT_SECONDS";

#[derive(Args)]
struct CommonFlags {
    /// Threads to use [default: one per core, or as many as Slurm allots]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
    /// Replace files that were edited or are not puzzlelab's, and redo finished work
    #[arg(long)]
    force: bool,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
}

impl CommonFlags {
    /// Starts the threads and the signal handler.
    fn initialize(&self) -> Result<RunOptions> {
        interrupt::install_handler(|| std::process::exit(super::report_interrupt() as i32));
        // A Slurm task sees every core of its node, whatever it was allotted.
        let allotted = || {
            std::env::var("SLURM_CPUS_ON_NODE")
                .ok()?
                .parse()
                .ok()
                .filter(|cpus| (1..=MAX_THREADS).contains(cpus))
        };
        let threads = self.threads.or_else(allotted).map_or(0, usize::from);
        // This fails only if a program that embeds puzzlelab has its own thread pool, which will do.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
        let seconds =
            std::env::var(CHECKPOINT_VARIABLE).map_or(Some(2.0), |text| text.trim().parse().ok());
        let interval = seconds
            .filter(|&seconds| seconds <= 1e6)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(RunOptions {
            edits: if self.force { EditPolicy::Overwrite } else { EditPolicy::Protect },
            verbosity: if self.quiet { Verbosity::Quiet } else { Verbosity::Normal },
            checkpoint_interval: interval.ok_or_else(|| {
                Error::at(
                    CHECKPOINT_VARIABLE,
                    "this is not a number of seconds up to a million; give one, or unset it",
                )
            })?,
        })
    }
}

#[derive(Args)]
struct ConfigArgs {
    /// The TOML file that describes the experiments
    config: PathBuf,
    /// The results folder [default: the config's `dir`, or results/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only this experiment, table or figure; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Override a key of the config, such as dice.classroom.count=7; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
}

impl ConfigArgs {
    fn load(&self, verbosity: Verbosity) -> Result<RunPlan> {
        RunPlan::load(&self.config, &self.overrides, self.out.as_deref(), &self.only, verbosity)
    }
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    config_args: ConfigArgs,
    /// Show each experiment's size and rough time, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    common: CommonFlags,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let options = self.common.initialize()?;
        let plan = self.config_args.load(options.verbosity)?;
        match self.shard {
            _ if self.dry_run => run::dry_run(plan, self.shard),
            None => run_and_report(plan, TableSource::Sweep, options),
            Some(shard) => {
                run::run_shard(plan, shard, options)?;
                options.verbosity.note(format!(
                    "shard {shard} is done; when all are, join them with `puzzlelab merge` and \
                     the same config, --out and --set"
                ));
                Ok(())
            }
        }
    }
}

#[derive(Args)]
pub struct Merge {
    #[command(flatten)]
    config_args: ConfigArgs,
    #[command(flatten)]
    common: CommonFlags,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        let options = self.common.initialize()?;
        run_and_report(self.config_args.load(options.verbosity)?, TableSource::Shards, options)
    }
}

#[derive(Args)]
pub struct Plot {
    /// A folder that `run` or `merge` wrote
    dir: PathBuf,
    #[command(flatten)]
    common: CommonFlags,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        let options = self.common.initialize()?;
        let folder = run::plot(&self.dir, options.edits, options.verbosity)?;
        if options.verbosity == Verbosity::Quiet {
            Ok(())
        } else {
            print(format_results_location(&folder))
        }
    }
}

fn run_and_report(plan: RunPlan, source: TableSource, options: RunOptions) -> Result<()> {
    let reported = plan.reported.clone();
    let folder = run::run(plan, source, options)?;
    if options.verbosity == Verbosity::Quiet {
        return Ok(());
    }
    print(report::console_summary(&folder, |name| reported.contains(name))?)?;
    if folder.manifest().reports_lag {
        let dir = folder.dir().display();
        return print(format!(
            "Results are in {dir}\nA run without --only updates the reports too, and any other experiment that has changed"
        ));
    }
    print(format_results_location(&folder))
}

fn format_results_location(folder: &ResultsFolder) -> String {
    let has_page = folder.manifest().output.reports.contains(&ReportFormat::Html);
    let page = if has_page {
        format!("\nStart with {}", folder.dir().join(report::HTML_FILE_NAME).display())
    } else {
        String::new()
    };
    format!("Results are in {}{page}", folder.dir().display())
}
