//! A rough running time, from a short trial of chunks scattered over the sweep.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use num_integer::Integer;

use crate::error::Result;
use crate::experiment::Experiment;
use crate::results::{Dialect, RowBuffer};

/// How long to wait for the first chunk, as a multiple of the trial's duration.
const TIMEOUT_IN_TRIALS: u32 = 6;

pub enum TimeEstimate {
    About {
        seconds: f64,
    },
    /// Not even one chunk finished in this time.
    MoreThan {
        seconds: f64,
    },
}

/// `prepare` gives the experiment, ready to run.
pub fn estimate<E: Experiment>(
    chunks: u64,
    workers: usize,
    trial: Duration,
    prepare: impl FnOnce() -> Result<Arc<E>> + Send + 'static,
) -> Result<TimeEstimate> {
    let workers = workers as f64;
    let (sender, estimates) = mpsc::channel();
    // The thread is detached, so that it can be abandoned if a chunk takes too long.
    std::thread::spawn(move || {
        let started = Instant::now();
        let experiment = match prepare() {
            Ok(experiment) => experiment,
            Err(error) => return drop(sender.send(Err(error))),
        };
        let prepared = started.elapsed().as_secs_f64();
        let started = Instant::now();
        // Steps of the golden ratio spread evenly, and a coprime one repeats no chunk.
        let stride =
            ((chunks as f64 * 0.618) as u64..).find(|stride| stride.gcd(&chunks) == 1).unwrap_or(1);
        let mut rows = vec![RowBuffer::new(Dialect::Comma); experiment.outline().long_tables.len()];
        let mut elapsed = vec![0.0];
        for done in 1..=chunks {
            rows.iter_mut().for_each(RowBuffer::clear);
            let ran = experiment.run_chunk(
                (u128::from(done) * u128::from(stride) % u128::from(chunks)) as u64,
                &mut rows,
            );
            let now = started.elapsed().as_secs_f64();
            elapsed.push(now);
            // The first chunks also fill the caches, so only the later half sets the pace.
            let pace = (now - elapsed[done as usize / 2]) / done.div_ceil(2) as f64;
            let seconds = prepared + (now + pace * (chunks - done) as f64) / workers;
            if sender.send(ran.map(|_| seconds)).is_err() || started.elapsed() > trial {
                break;
            }
        }
    });
    let timeout = trial * TIMEOUT_IN_TRIALS;
    let deadline = Instant::now() + timeout;
    let mut estimate = if chunks == 0 {
        TimeEstimate::About { seconds: 0.0 }
    } else {
        TimeEstimate::MoreThan { seconds: timeout.as_secs_f64() }
    };
    while let Ok(seconds) =
        estimates.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    {
        estimate = TimeEstimate::About { seconds: seconds? };
    }
    Ok(estimate)
}
