//! Child processes that are waited for with a deadline, so that a hang fails its test.

use std::io::Read;
use std::process::{Child, Command, Output};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Long enough for the slowest run under an emulator, on a busy machine.
pub const TIMEOUT: Duration = Duration::from_secs(900);

/// A child process, which is killed if its test ends first.
pub struct Process(Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn has_exited(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    pub fn kill(&mut self) {
        self.0.kill().unwrap();
    }

    /// Closes the pipe that the process prints to, as `head` does.
    pub fn close_stdout(&mut self) {
        self.0.stdout = None;
    }

    #[track_caller]
    pub fn wait(mut self) -> Output {
        let stdout = read_in_background(self.0.stdout.take());
        let stderr = read_in_background(self.0.stderr.take());
        let stdout = stdout.recv_timeout(TIMEOUT).expect("the process did not end");
        let stderr = stderr.recv_timeout(TIMEOUT).expect("the process did not end");
        Output { status: self.0.wait().unwrap(), stdout, stderr }
    }
}

#[cfg(unix)]
impl Process {
    #[track_caller]
    pub fn signal(&mut self, signal: nix::sys::signal::Signal) {
        assert!(!self.has_exited(), "the process ended before {signal}");
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    /// Polls until the condition holds. Fails if the process ends first.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn() -> bool) {
        let start = std::time::Instant::now();
        while !condition() {
            if self.has_exited() {
                let stderr = read_in_background(self.0.stderr.take()).recv().unwrap();
                panic!("the process ended early: {}", String::from_utf8_lossy(&stderr));
            }
            assert!(start.elapsed() < TIMEOUT, "the condition never held");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits for the first line of standard error, and closes that pipe.
    #[track_caller]
    pub fn first_stderr_line(&mut self) -> String {
        use std::io::{BufRead, BufReader};
        let stderr = BufReader::new(self.0.stderr.take().unwrap());
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(stderr.lines().next()));
        let line = receiver.recv_timeout(TIMEOUT).expect("the process wrote no line");
        line.expect("the process ended without a line").unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Reads to the end on another thread, since a full pipe would block the process.
fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            pipe.read_to_end(&mut bytes).unwrap();
        }
        sender.send(bytes)
    });
    receiver
}
