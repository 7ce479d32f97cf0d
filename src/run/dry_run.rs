//! A dry run: each experiment's size and rough time, found within seconds.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::plan::{FolderPlan, RunPlan};
use super::task::Task;
use crate::console::{print, warn};
use crate::error::{Error, Result};
use crate::experiment::DrawProgress;
use crate::report::{
    MAX_WORKBOOK_ROWS, {self},
};
use crate::results::{ChartFormat, Manifest, PlannedTable, ReportFormat};
use crate::sweep::{Shard, TimeEstimate};
use crate::text::format::{format_duration, pluralize};

/// How long to work on one experiment's chunks, and on all of theirs together.
const TRIAL: Duration = Duration::from_millis(700);
const ALL_TRIALS: Duration = Duration::from_secs(5);
/// How long to wait for one experiment's draw, or for its tiers.
const DRAW_PATIENCE: Duration = Duration::from_secs(3);
/// After this long, the remaining experiments get their sizes alone.
const PATIENCE: Duration = Duration::from_secs(10);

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
    let began = Instant::now();
    let manifest = Manifest::read(&plan.dir)?.and_then(|read| read.ok()).unwrap_or_default();
    Task::read_previous_runs(&mut plan.tasks, &plan.dir, &manifest, &plan.folder_plan.names);
    let trial = TRIAL.min(ALL_TRIALS / plan.tasks.len().max(1) as u32);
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
        let time = if began.elapsed() < PATIENCE {
            total_time(members, trial, began + PATIENCE, shard)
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

/// What is made from the tables, and then everything together.
fn print_total(plan: &FolderPlan, planned: &Manifest, tables: &TableBytes) -> Result<()> {
    let paths = [report::paths(&plan.own.dir, planned)?, plan.own.paths(&plan.output)].concat();
    let count = |format: ChartFormat| {
        paths.iter().filter(|path| path.ends_with(&format!(".{format}"))).count() as u128
    };
    let [png, svg, pdf] = [ChartFormat::Png, ChartFormat::Svg, ChartFormat::Pdf].map(count);
    let mut others = png * PNG_BYTES + (svg + pdf) * VECTOR_BYTES;
    for report in &plan.output.reports {
        others += EMPTY_REPORT_BYTES
            + match report {
                ReportFormat::Html => png.max(svg).max(pdf) * CHART_IN_PAGE_BYTES,
                ReportFormat::Xlsx => tables.in_workbook * SHEET_PERCENT / 100,
            };
    }
    if others > 0 {
        print(format!("charts and reports: about {}", format_bytes(others)))?;
    }
    let own = if plan.own.tables.is_empty() { "" } else { ", besides your own tables" };
    print(format!("in all: about {}{own}", format_bytes(tables.all + others)))
}

/// For one experiment, or for the members of a family together. Adds them to the `total`.
fn print_sizes(name: &str, members: &[Task], total: &mut TableBytes) -> Result<()> {
    let outlines = Vec::from_iter(members.iter().map(|task| task.job.outline()));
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
    for (place, table) in outlines[0].long_tables.iter().enumerate() {
        let same = outlines.iter().filter_map(|outline| outline.long_tables.get(place));
        let size = size(same.collect(), MAX_WORKBOOK_ROWS.into());
        print(format!("  {}: {up_to}{size}", table.schema.file_name(1)))?;
    }
    let summaries = outlines.iter().flat_map(|outline| &outline.summaries);
    print(format!("  summary tables: up to {}", size(summaries.collect(), u128::MAX)))
}

fn total_time(
    members: Vec<Task>,
    trial: Duration,
    deadline: Instant,
    shard: Option<Shard>,
) -> Result<String> {
    let (share, whose) = shard.map_or((1.0, ""), |shard| (shard.count as f64, " for this shard"));
    let mut total = 0.0;
    let mut is_known = true;
    for task in members {
        if Instant::now() >= deadline {
            is_known = false;
            break;
        }
        let began = Instant::now();
        let task = match drawn(task)? {
            Ok(task) => task,
            Err(how_slow) => return Ok(how_slow),
        };
        task.record.warnings.iter().for_each(warn);
        total += began.elapsed().as_secs_f64();
        match task.job.estimate(trial)? {
            TimeEstimate::About { seconds } => total += seconds / share,
            TimeEstimate::MoreThan { seconds } => {
                total += seconds;
                is_known = false;
            }
        }
    }
    Ok(if is_known {
        format!("roughly {}{whose}", format_duration(total.max(0.1)))
    } else {
        format!("more than {}, perhaps far more", format_duration(total))
    })
}

enum News {
    Drawing(DrawProgress),
    Drawn(Result<Box<Task>>),
}

/// The task with its instances chosen, or else how slow that is.
fn drawn(mut task: Task) -> Result<Result<Box<Task>, String>> {
    let began = Instant::now();
    let (sender, news) = mpsc::channel();
    // On its own thread, which stops at its next batch once nobody listens.
    std::thread::spawn(move || {
        let mut watch =
            |progress| sender.send(News::Drawing(progress)).map_err(|_| Error::Interrupted);
        let drawn = task.select_watched(&mut watch);
        drop(sender.send(News::Drawn(drawn.map(|()| Box::new(task)))));
    });
    let mut so_far = None;
    loop {
        match news.recv_timeout(DRAW_PATIENCE.saturating_sub(began.elapsed())) {
            Ok(News::Drawing(progress)) => so_far = Some(progress),
            Ok(News::Drawn(task)) => return task.map(Ok),
            Err(_) => {
                let waited = format_duration(DRAW_PATIENCE.as_secs_f64());
                return Ok(Err(match so_far {
                    Some(progress) => {
                        format!("the draw alone takes more than {waited} ({progress})")
                    }
                    None => format!("not estimated, since getting ready takes more than {waited}"),
                }));
            }
        }
    }
}
