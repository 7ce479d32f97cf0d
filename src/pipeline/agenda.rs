//! A config's chosen experiments, built and checked, before anything is written.

use std::path::{Path, PathBuf};

use crate::config::{self, ExperimentPlan};
use crate::console::{self, Voice};
use crate::experiment;
use crate::failure::{Failure, Result};
use crate::runner::{Job, Outline};
use crate::store::manifest::{Machine, VERSION};
use crate::store::{Checksum, ExperimentRecord, Output, SPREADSHEET_ROWS, path_in};
use crate::text::typed::choices;
use crate::text::words::{counted, grouped};

/// The most files that one table may be split into.
const MAX_PARTS: u128 = 10_000;

pub struct Agenda {
    pub title: String,
    pub dir: PathBuf,
    pub output: Output,
    /// Every experiment in the config, chosen or not.
    pub names: Vec<String>,
    pub tasks: Vec<Task>,
}

pub struct Task {
    /// What the manifest will say, but for the time taken.
    pub record: ExperimentRecord,
    pub job: Box<dyn Job>,
}

impl Agenda {
    pub fn load(config: &Path, out: Option<&Path>, only: &[String], voice: Voice) -> Result<Self> {
        let plan = config::load(config)?;
        plan.notices.iter().for_each(|notice| voice.note(notice));
        plan.warnings.iter().for_each(console::warn);
        let names: Vec<String> =
            plan.experiments.iter().map(|experiment| experiment.name.clone()).collect();
        let same = |a: &String, b: &String| a.to_lowercase() == b.to_lowercase();
        if let Some(unknown) =
            only.iter().find(|wanted| !names.iter().any(|name| same(name, wanted)))
        {
            let known: Vec<&str> = names.iter().map(String::as_str).collect();
            return Err(Failure::at(
                "--only",
                format!(
                    "{} has no experiment `{unknown}`; {}",
                    config.display(),
                    choices(unknown, &known)
                ),
            ));
        }
        let chosen = plan.experiments.into_iter().filter(|experiment| {
            only.is_empty() || only.iter().any(|wanted| same(&experiment.name, wanted))
        });
        let tasks =
            chosen.map(|experiment| Task::new(experiment, &plan.output)).collect::<Result<_>>()?;
        Ok(Self {
            title: plan.title,
            dir: out.map_or(plan.dir, Path::to_owned),
            output: plan.output,
            names,
            tasks,
        })
    }
}

impl Task {
    fn new(plan: ExperimentPlan, output: &Output) -> Result<Self> {
        let ExperimentPlan { name, place, settings, puzzle } = plan;
        let kind = puzzle.kind().to_owned();
        let job = experiment::build(puzzle)
            .and_then(|job| check_rows(&name, job.outline(), output).map(|()| job));
        let job = job.map_err(|failure| failure.within(format!("{place}: {name}")))?;
        let fingerprint = Checksum::of(format!(
            "{VERSION}\n{kind}\n{}\n{:?}\n{settings}",
            output.csv, output.split_rows
        ));
        let Outline { long_tables, summaries, .. } = job.outline();
        let tables =
            long_tables.iter().map(|table| &table.schema).chain(summaries).cloned().collect();
        let machine = Machine {
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            threads: rayon::current_num_threads(),
        };
        Ok(Self {
            record: ExperimentRecord {
                name,
                kind,
                fingerprint,
                in_config: true,
                seconds: 0.0,
                machine,
                settings,
                tables,
            },
            job,
        })
    }

    /// Every path that the experiment's tables may take.
    pub fn table_paths(&self, output: &Output) -> Vec<String> {
        let outline = self.job.outline();
        let parts = outline.long_tables.iter().flat_map(|table| {
            (1..=parts(table.rows, output) as u64).map(|part| table.schema.file_name(part))
        });
        let names = parts.chain(outline.summaries.iter().map(|schema| schema.file_name(1)));
        names.map(|name| path_in(Some(&self.record.name), &name)).collect()
    }
}

fn parts(rows: u128, output: &Output) -> u128 {
    output.split_rows.map_or(1, |each| rows.div_ceil(each.into()).max(1))
}

fn check_rows(name: &str, outline: &Outline, output: &Output) -> Result<()> {
    for table in &outline.long_tables {
        let up_to = if outline.is_filtered { "up to " } else { "" };
        let length = format!(
            "{} would have {up_to}{}",
            table.schema.file_name(1),
            counted(table.rows, "row")
        );
        if table.rows > output.max_rows.into() {
            return Err(Failure::new(format!(
                "{length}, more than max_rows ({}); write only summaries with `tables = []`, draw \
                 a `sample`, or raise max_rows under [output]",
                grouped(output.max_rows)
            )));
        }
        if parts(table.rows, output) > MAX_PARTS {
            return Err(Failure::new(format!(
                "{length}, which makes more files than the limit of {}; raise split_rows",
                grouped(MAX_PARTS)
            )));
        }
        if table.rows.min(output.split_rows.unwrap_or(u64::MAX).into()) > SPREADSHEET_ROWS.into() {
            console::warn(format!(
                "{name}: {length}, and a spreadsheet silently stops at {}; to split it, set \
                 split_rows = 1_000_000 under [output]",
                grouped(SPREADSHEET_ROWS)
            ));
        }
    }
    Ok(())
}
