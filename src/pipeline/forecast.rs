//! A dry run: each experiment's size and rough time, found within seconds.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::agenda::Agenda;
use super::task::Task;
use crate::console::{print, warn};
use crate::experiment::Headway;
use crate::failure::{Failure, Result};
use crate::runner::{Estimate, Outline, PlannedTable, Shard};
use crate::store::Manifest;
use crate::text::words::{counted, duration};

/// How long to work on one experiment's chunks, and on all of theirs together.
const TRIAL: Duration = Duration::from_millis(700);
const ALL_TRIALS: Duration = Duration::from_secs(5);
/// How long to wait for one experiment's draw.
const DRAW_PATIENCE: Duration = Duration::from_secs(3);
/// After this long, the remaining experiments get their sizes alone.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn forecast(mut agenda: Agenda, shard: Option<Shard>) -> Result<()> {
    let began = Instant::now();
    let manifest = Manifest::read(&agenda.dir)?.and_then(|read| read.ok()).unwrap_or_default();
    Task::look_back(&mut agenda.tasks, &agenda.dir, &manifest);
    let trial = TRIAL.min(ALL_TRIALS / agenda.tasks.len().max(1) as u32);
    for task in agenda.tasks {
        let name = task.record.name.clone();
        print_sizes(&name, task.job.outline())?;
        let time = if began.elapsed() < PATIENCE {
            time(task, trial, shard).map_err(|failure| failure.within(&name))?
        } else {
            format!("not estimated; ask with --only {name}")
        };
        print(format!("  time: {time}"))?;
    }
    print(format!("Nothing was written. A run would write to {}", agenda.dir.display()))
}

fn print_sizes(name: &str, outline: &Outline) -> Result<()> {
    print(format!("{name}: {}", counted(outline.instances, outline.noun)))?;
    let size = |tables: &[PlannedTable]| {
        let rows: u128 = tables.iter().map(|table| table.rows).sum();
        let bytes: u128 =
            tables.iter().map(|table| table.rows * u128::from(table.bytes_per_row)).sum();
        let bytes = indicatif::DecimalBytes(u64::try_from(bytes).unwrap_or(u64::MAX));
        format!("{}, about {bytes}", counted(rows, "row"))
    };
    let up_to = if outline.is_filtered { "up to " } else { "" };
    for table in outline.long_tables.chunks(1) {
        print(format!("  {}: {up_to}{}", table[0].schema.file_name(1), size(table)))?;
    }
    print(format!("  summary tables: up to {}", size(&outline.summaries)))
}

enum News {
    Drawing(Headway),
    Drawn(Result<Box<Task>>),
}

fn time(mut task: Task, trial: Duration, shard: Option<Shard>) -> Result<String> {
    let began = Instant::now();
    let (sender, news) = mpsc::channel();
    // On its own thread, which stops at its next batch once nobody listens.
    std::thread::spawn(move || {
        let mut watch =
            |headway| sender.send(News::Drawing(headway)).map_err(|_| Failure::Interrupted);
        let drawn = task.choose_watched(&mut watch);
        drop(sender.send(News::Drawn(drawn.map(|()| Box::new(task)))));
    });
    let mut so_far = String::new();
    let task = loop {
        match news.recv_timeout(DRAW_PATIENCE.saturating_sub(began.elapsed())) {
            Ok(News::Drawing(headway)) => so_far = format!(" ({headway})"),
            Ok(News::Drawn(task)) => break task?,
            Err(_) => {
                let waited = duration(DRAW_PATIENCE.as_secs_f64());
                return Ok(format!("the draw alone takes more than {waited}{so_far}"));
            }
        }
    };
    task.record.warnings.iter().for_each(warn);
    let drawing = began.elapsed().as_secs_f64();
    let (share, whose) = shard.map_or((1.0, ""), |shard| (shard.count as f64, " for this shard"));
    Ok(match task.job.estimate(trial)? {
        Estimate::About { seconds } => {
            format!("roughly {}{whose}", duration((drawing + seconds / share).max(0.1)))
        }
        Estimate::MoreThan { seconds } => {
            format!("more than {}, perhaps far more", duration(drawing + seconds))
        }
    })
}
