//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long a sweep has to save its checkpoint. Any other work is safe to drop at any moment.
const GRACE: Duration = Duration::from_millis(600);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal asks sweeps to stop, and calls `leave` if the process outlasts the grace.
pub fn listen(leave: fn()) {
    // Without the handler a signal just kills the process, which loses only the last few seconds.
    let _ = ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        leave();
    });
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
