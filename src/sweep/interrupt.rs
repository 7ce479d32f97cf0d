//! Handling of SIGINT, SIGTERM and SIGHUP.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long a sweep has to save its checkpoint. Any other work is safe to drop at any moment.
const GRACE_PERIOD: Duration = Duration::from_millis(600);

static IS_SWEEPING: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Installs a signal handler that calls `exit`, after a grace period if a sweep is running. Call
/// this before any thread starts.
pub fn install_handler(exit: fn()) {
    let handler = move || {
        REQUESTED.store(true, Ordering::Relaxed);
        if IS_SWEEPING.load(Ordering::Relaxed) {
            std::thread::sleep(GRACE_PERIOD);
        }
        exit();
    };
    // This fails if a signal is ignored, as SIGHUP is under `nohup`.
    if ctrlc::try_set_handler(handler).is_err() {
        block_hang_ups();
        // Without a handler a signal kills the process, which loses only the last few seconds.
        let _ = ctrlc::set_handler(handler);
    }
}

/// Threads that start later inherit this.
fn block_hang_ups() {
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGHUP).thread_block();
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs work that checks [`is_requested`] and has a checkpoint to save.
pub(super) fn with_grace_period<T>(work: impl FnOnce() -> T) -> T {
    IS_SWEEPING.store(true, Ordering::Relaxed);
    let result = work();
    IS_SWEEPING.store(false, Ordering::Relaxed);
    result
}
