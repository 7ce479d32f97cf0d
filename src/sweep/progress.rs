//! A progress bar on a terminal; an occasional plain line in a log.

use std::io::IsTerminal;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::{Shard, SweepContext};
use crate::console::{LOG_INTERVAL, Verbosity};
use crate::experiment::Outline;
use crate::text::format::{format_duration, pluralize, with_thousands_separators};

pub struct Progress {
    name: String,
    noun: &'static str,
    /// For a shard, its expected share.
    total: u64,
    done_at_start: u64,
    started: Instant,
    last_logged: Instant,
    bar: Option<ProgressBar>,
    verbosity: Verbosity,
}

impl Progress {
    pub fn new(context: &SweepContext, outline: &Outline, shard: Shard, done: u64) -> Self {
        let name = if shard.count == 1 {
            context.name.clone()
        } else {
            format!("{} (shard {shard})", context.name)
        };
        let total = outline.instances.div_ceil(shard.count);
        let noun = outline.noun;
        let bar = (context.verbosity == Verbosity::Normal && std::io::stderr().is_terminal()).then(
            || {
                let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                    let _ = write!(
                        out,
                        "{} {noun}s/s",
                        with_thousands_separators(state.per_sec().round())
                    );
                };
                let style = ProgressStyle::with_template(
                    "{prefix} [{wide_bar}] {percent:>3}%  {rate}  {eta} left",
                );
                let style = style
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
                    .with_key("rate", rate)
                    .progress_chars("=> ");
                let bar = ProgressBar::new(total)
                    .with_style(style)
                    .with_prefix(name.clone())
                    .with_position(done);
                bar.reset_eta();
                bar.tick();
                bar.with_finish(ProgressFinish::AndClear)
            },
        );
        Self {
            name,
            noun,
            total,
            done_at_start: done,
            started: Instant::now(),
            last_logged: Instant::now(),
            bar,
            verbosity: context.verbosity,
        }
    }

    pub fn print_estimate(&self, time: String) {
        let note = || {
            self.verbosity.note(format!(
                "{}: this will take {time}; Ctrl-C stops it, and the same command carries on",
                self.name
            ))
        };
        self.bar.as_ref().map_or_else(note, |bar| bar.suspend(note));
    }

    pub fn show(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done.min(self.total));
        } else if self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            let rate = (done - self.done_at_start) as f64 / self.started.elapsed().as_secs_f64();
            let remaining = if rate > 0.0 {
                format!(
                    ", about {} left",
                    format_duration(self.total.saturating_sub(done) as f64 / rate)
                )
            } else {
                String::new()
            };
            self.verbosity.note(format!(
                "{}: {} of {}{remaining}",
                self.name,
                with_thousands_separators(done),
                pluralize(self.total, self.noun)
            ));
        }
    }

    pub fn finish(self, done: u64, seconds: f64) {
        drop(self.bar);
        self.verbosity.note(format!(
            "{}: {} in {}",
            self.name,
            pluralize(done, self.noun),
            format_duration(seconds)
        ));
    }
}
