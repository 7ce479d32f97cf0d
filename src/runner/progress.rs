//! A progress bar on a terminal; an occasional plain line in a log.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::{Context, Outline, Shard};
use crate::console::Voice;
use crate::text::words::{counted, duration, grouped};

const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub struct Progress {
    name: String,
    noun: &'static str,
    /// For a shard, its expected share.
    total: u64,
    at_start: u64,
    began: Instant,
    logged: Instant,
    bar: Option<ProgressBar>,
    voice: Voice,
}

impl Progress {
    pub fn new(context: &Context, outline: &Outline, shard: Shard, done: u64) -> Self {
        let name = if shard.count == 1 {
            context.name.clone()
        } else {
            format!("{} (shard {shard})", context.name)
        };
        let total = outline.instances.div_ceil(shard.count);
        let noun = outline.noun;
        let bar = (context.voice == Voice::Normal && std::io::stderr().is_terminal()).then(|| {
            let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = write!(out, "{} {noun}s/s", grouped(state.per_sec().round()));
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
        });
        Self {
            name,
            noun,
            total,
            at_start: done,
            began: Instant::now(),
            logged: Instant::now(),
            bar,
            voice: context.voice,
        }
    }

    pub fn show(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done.min(self.total));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let rate = (done - self.at_start) as f64 / self.began.elapsed().as_secs_f64();
            let left = if rate > 0.0 {
                format!(", about {} left", duration(self.total.saturating_sub(done) as f64 / rate))
            } else {
                String::new()
            };
            self.voice.note(format!(
                "{}: {} of {}{left}",
                self.name,
                grouped(done),
                counted(self.total, self.noun)
            ));
        }
    }

    pub fn finish(self, done: u64, seconds: f64) {
        drop(self.bar);
        self.voice.note(format!(
            "{}: {} in {}",
            self.name,
            counted(done, self.noun),
            duration(seconds)
        ));
    }
}

/// Says how work that is no sweep is going, once it has taken more than a moment.
pub struct Ticker {
    due: Instant,
    line: Option<ProgressBar>,
    voice: Voice,
}

impl Ticker {
    const FIRST_WAIT: Duration = Duration::from_secs(2);

    pub fn new(voice: Voice) -> Self {
        let line = (voice == Voice::Normal && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{wide_msg}");
            ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_finish(ProgressFinish::AndClear)
        });
        Self { due: Instant::now() + Self::FIRST_WAIT, line, voice }
    }

    pub fn show(&mut self, news: impl std::fmt::Display) {
        if Instant::now() < self.due {
            return;
        }
        if let Some(line) = &self.line {
            line.set_message(news.to_string());
        } else {
            self.due = Instant::now() + LOG_INTERVAL;
            self.voice.note(news);
        }
    }
}
