//! A dry run: each experiment's size and rough time, found within seconds.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::plan::{FolderPlan, RunPlan};
use super::task::Task;
use crate::console::{print, warn};
use crate::error::{Error, Result};
use crate::experiment::DrawProgress;
use crate::report::{self, MAX_WORKBOOK_ROWS};
use crate::results::{ChartFormat, Manifest, PlannedTable, ReportFormat};
use crate::sweep::{Shard, TimeEstimate};
use crate::text::format::{format_duration, pluralize};

/// How long to time chunks for: in one experiment, and in all together.
const MAX_TRIAL_TIME: Duration = Duration::from_millis(700);
const MAX_TOTAL_TRIAL_TIME: Duration = Duration::from_secs(5);
/// How long to wait for one experiment's sample or tiers.
const SELECTION_TIMEOUT: Duration = Duration::from_secs(3);
/// After this long, the remaining experiments get a size but no time.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Typical sizes in bytes, from the shipped configs.
const PNG_BYTES: u128 = 85_000;
const VECTOR_BYTES: u128 = 17_000;
const CHART_IN_PAGE_BYTES: u128 = 30_000;
const EMPTY_REPORT_BYTES: u128 = 20_000;
/// A sheet is compressed, to about this percentage of its CSV file.
const SHEET_PERCENT: u128 = 60;

/// The expected bytes of the experiments' tables.
#[derive(Default)]
struct TableBytes {
    all: u128,
    in_workbook: u128,
}

pub fn dry_run(mut plan: RunPlan, shard: Option<Shard>) -> Result<()> {
    let started = Instant::now();
    let manifest = Manifest::read(&plan.dir)?.and_then(|read| read.ok()).unwrap_or_default();
    Task::read_previous_runs(
        &mut plan.tasks,
        &plan.dir,
        &manifest,
        &plan.folder_plan.experiment_names,
    );
    let trial = MAX_TRIAL_TIME.min(MAX_TOTAL_TRIAL_TIME / plan.tasks.len().max(1) as u32);
    let planned = Manifest {
        output: plan.folder_plan.output.clone(),
        experiments: plan.tasks.iter().map(|task| task.record.clone()).collect(),
        ..Manifest::default()
    };
    let mut tables = TableBytes::default();
    let mut tasks = plan.tasks.into_iter().peekable();
    while let Some(first) = tasks.next() {
        let name = first.record.family().to_owned();
        let mut members = vec![first];
        members.extend(std::iter::from_fn(|| tasks.next_if(|task| task.record.family() == name)));
        print_sizes(&name, &members, &mut tables)?;
        let time = if started.elapsed() < TOTAL_TIMEOUT {
            estimate_time(members, trial, started + TOTAL_TIMEOUT, shard)
                .map_err(|error| error.or_at(&name))?
        } else {
            format!("not estimated; ask with --only {name}")
        };
        print(format!("  time: {time}"))?;
    }
    if shard.is_none() {
        print_total(&plan.folder_plan, &planned, &tables)?;
    }
    print(format!("Nothing was written. A run would write to {}", plan.dir.display()))
}

fn format_bytes(bytes: u128) -> String {
    indicatif::DecimalBytes(u64::try_from(bytes).unwrap_or(u64::MAX)).to_string()
}

/// Prints the size of the charts and reports, and the grand total.
fn print_total(plan: &FolderPlan, planned: &Manifest, tables: &TableBytes) -> Result<()> {
    let paths = [
        report::output_paths(&plan.user_outputs.dir, planned)?,
        plan.user_outputs.paths(&plan.output),
    ]
    .concat();
    let count = |format: ChartFormat| {
        paths.iter().filter(|path| path.ends_with(&format!(".{format}"))).count() as u128
    };
    let [png, svg, pdf] = [ChartFormat::Png, ChartFormat::Svg, ChartFormat::Pdf].map(count);
    let mut derived_bytes = png * PNG_BYTES + (svg + pdf) * VECTOR_BYTES;
    for report in &plan.output.reports {
        derived_bytes += EMPTY_REPORT_BYTES
            + match report {
                ReportFormat::Html => png.max(svg).max(pdf) * CHART_IN_PAGE_BYTES,
                ReportFormat::Xlsx => tables.in_workbook * SHEET_PERCENT / 100,
            };
    }
    if derived_bytes > 0 {
        print(format!("charts and reports: about {}", format_bytes(derived_bytes)))?;
    }
    let caveat = if plan.user_outputs.tables.is_empty() { "" } else { ", besides your own tables" };
    print(format!("in all: about {}{caveat}", format_bytes(tables.all + derived_bytes)))
}

/// Prints the table sizes of one experiment or a whole family, and adds them to `total`.
fn print_sizes(name: &str, members: &[Task], total: &mut TableBytes) -> Result<()> {
    let outlines: Vec<_> = members.iter().map(|task| task.job.outline()).collect();
    let instances: u128 = outlines.iter().map(|outline| u128::from(outline.instances)).sum();
    let combinations = if members[0].record.varied.is_empty() {
        String::new()
    } else {
        format!(" in {}", pluralize(members.len(), "combination"))
    };
    print(format!("{name}: {}{combinations}", pluralize(instances, outlines[0].noun)))?;
    let mut size = |tables: Vec<&PlannedTable>, max_sheet_rows: u128| {
        let rows: u128 = tables.iter().map(|table| table.rows).sum();
        let bytes: u128 =
            tables.iter().map(|table| table.rows * u128::from(table.bytes_per_row)).sum();
        total.all += bytes;
        total.in_workbook += if rows <= max_sheet_rows { bytes } else { 0 };
        format!("{}, about {}", pluralize(rows, "row"), format_bytes(bytes))
    };
    let up_to = if outlines.iter().any(|outline| outline.is_filtered) { "up to " } else { "" };
    for (index, table) in outlines[0].long_tables.iter().enumerate() {
        let same = outlines.iter().filter_map(|outline| outline.long_tables.get(index));
        let size = size(same.collect(), MAX_WORKBOOK_ROWS.into());
        print(format!("  {}: {up_to}{size}", table.schema.file_name(1)))?;
    }
    let summaries = outlines.iter().flat_map(|outline| &outline.summaries);
    print(format!("  summary tables: up to {}", size(summaries.collect(), u128::MAX)))
}

fn estimate_time(
    members: Vec<Task>,
    trial: Duration,
    deadline: Instant,
    shard: Option<Shard>,
) -> Result<String> {
    let (shard_count, suffix) =
        shard.map_or((1.0, ""), |shard| (shard.count as f64, " for this shard"));
    let mut total = 0.0;
    let mut is_complete = true;
    for task in members {
        if Instant::now() >= deadline {
            is_complete = false;
            break;
        }
        let started = Instant::now();
        let task = match select_with_timeout(task)? {
            Ok(task) => task,
            Err(timeout_message) => return Ok(timeout_message),
        };
        task.record.warnings.iter().for_each(warn);
        total += started.elapsed().as_secs_f64();
        match task.job.estimate(trial)? {
            TimeEstimate::About { seconds } => total += seconds / shard_count,
            TimeEstimate::MoreThan { seconds } => {
                total += seconds;
                is_complete = false;
            }
        }
    }
    Ok(if is_complete {
        format!("roughly {}{suffix}", format_duration(total.max(0.1)))
    } else {
        format!("more than {}, perhaps far more", format_duration(total))
    })
}

enum SelectionEvent {
    Progress(DrawProgress),
    Done(Result<Box<Task>>),
}

/// Selects the task's instances. On a timeout, the inner `Err` says how far it got.
fn select_with_timeout(mut task: Task) -> Result<Result<Box<Task>, String>> {
    let started = Instant::now();
    let (sender, receiver) = mpsc::channel();
    // After a timeout the receiver is dropped, which stops the thread at its next batch.
    std::thread::spawn(move || {
        let mut on_progress = |progress| {
            sender.send(SelectionEvent::Progress(progress)).map_err(|_| Error::Interrupted)
        };
        let result = task.select_with_progress(&mut on_progress);
        drop(sender.send(SelectionEvent::Done(result.map(|()| Box::new(task)))));
    });
    let mut last_progress = None;
    loop {
        match receiver.recv_timeout(SELECTION_TIMEOUT.saturating_sub(started.elapsed())) {
            Ok(SelectionEvent::Progress(progress)) => last_progress = Some(progress),
            Ok(SelectionEvent::Done(task)) => return task.map(Ok),
            Err(_) => {
                let waited = format_duration(SELECTION_TIMEOUT.as_secs_f64());
                return Ok(Err(match last_progress {
                    Some(progress) => {
                        format!("the draw alone takes more than {waited} ({progress})")
                    }
                    None => format!("not estimated, since getting ready takes more than {waited}"),
                }));
            }
        }
    }
}
