//! Work done in parallel and delivered in order, in bounded memory.
//!
//! Workers claim the next number, and whichever finishes the oldest one delivers everything that is
//! then ready. The calling thread only polls, so it can react while a long chunk still runs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};

/// Workers block while this many results per worker, or this many bytes, await delivery.
const MAX_PENDING_PER_WORKER: usize = 64;
const MAX_PENDING_BYTES: usize = 32 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub trait Producer: Send + Sync + 'static {
    type Item: Send;

    /// Produces an item, perhaps reusing the allocations of a `recycled` one.
    fn produce(&self, number: u64, recycled: Option<Self::Item>) -> Result<Self::Item>;
    fn bytes(item: &Self::Item) -> usize;
}

pub trait Sink<Item>: Send + 'static {
    fn consume(&mut self, item: &mut Item) -> Result<()>;
}

struct Queue<T> {
    unclaimed: Range<u64>,
    next_to_deliver: u64,
    pending: BTreeMap<u64, Result<T>>,
    pending_bytes: usize,
    recycled: Vec<T>,
    is_delivering: bool,
    error: Option<Error>,
    is_closed: bool,
}

struct Shared<S: Producer, K> {
    producer: S,
    queue: Mutex<Queue<S::Item>>,
    has_room: Condvar,
    has_ended: Condvar,
    /// Set to `None` when the stream ends, and as soon as the sink fails, since it may be half
    /// updated.
    sink: Mutex<Option<K>>,
    workers: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Produces the items `numbers` and passes them to `sink` in order. `poll` is called periodically,
/// between items. After an error, workers finish their items in the background and drop them.
pub fn run<S: Producer, K: Sink<S::Item>>(
    producer: S,
    numbers: Range<u64>,
    workers: usize,
    sink: K,
    mut poll: impl FnMut(&mut K) -> Result<()>,
) -> Result<K> {
    let queue = Queue {
        next_to_deliver: numbers.start,
        unclaimed: numbers.clone(),
        pending: BTreeMap::new(),
        pending_bytes: 0,
        recycled: Vec::new(),
        is_delivering: false,
        error: None,
        is_closed: false,
    };
    let shared = Arc::new(Shared {
        producer,
        queue: Mutex::new(queue),
        has_room: Condvar::new(),
        has_ended: Condvar::new(),
        sink: Mutex::new(Some(sink)),
        workers,
    });
    for _ in 0..workers {
        let shared = shared.clone();
        rayon::spawn(move || shared.work());
    }
    let ended = loop {
        let is_running =
            |queue: &mut Queue<_>| queue.error.is_none() && queue.next_to_deliver < numbers.end;
        let waited =
            shared.has_ended.wait_timeout_while(lock(&shared.queue), POLL_INTERVAL, is_running);
        let (mut queue, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if !wait.timed_out() {
            break queue.error.take().map_or(Ok(()), Err);
        }
        drop(queue);
        if let Some(Err(error)) = lock(&shared.sink).as_mut().map(&mut poll) {
            break Err(error);
        }
    };
    lock(&shared.queue).is_closed = true;
    shared.has_room.notify_all();
    let sink = lock(&shared.sink).take();
    ended.and_then(|()| sink.ok_or(Error::Interrupted))
}

impl<S: Producer, K: Sink<S::Item>> Shared<S, K> {
    fn work(&self) {
        let mut queue = lock(&self.queue);
        loop {
            let is_full = |queue: &mut Queue<S::Item>| {
                !queue.is_closed
                    && (queue.pending.len() >= MAX_PENDING_PER_WORKER * self.workers
                        || queue.pending_bytes > MAX_PENDING_BYTES)
            };
            queue =
                self.has_room.wait_while(queue, is_full).unwrap_or_else(PoisonError::into_inner);
            if queue.is_closed {
                return;
            }
            let Some(number) = queue.unclaimed.next() else { return };
            let recycled = queue.recycled.pop();
            drop(queue);
            let result = self.producer.produce(number, recycled);
            queue = lock(&self.queue);
            match &result {
                Ok(item) => queue.pending_bytes += S::bytes(item),
                // Older items still finish, so the error reported is always the first.
                Err(_) => queue.unclaimed = 0..0,
            }
            queue.pending.insert(number, result);
            if !queue.is_delivering {
                queue = self.deliver(queue);
            }
        }
    }

    fn deliver<'a>(
        &'a self,
        mut queue: MutexGuard<'a, Queue<S::Item>>,
    ) -> MutexGuard<'a, Queue<S::Item>> {
        queue.is_delivering = true;
        while let Some(result) = queue.pop_next() {
            drop(queue);
            let delivered = result.and_then(|mut item| {
                let bytes = S::bytes(&item);
                let mut sink = lock(&self.sink);
                sink.as_mut()
                    .map_or(Ok(()), |sink| sink.consume(&mut item))
                    .inspect_err(|_| *sink = None)?;
                Ok((item, bytes))
            });
            queue = lock(&self.queue);
            match delivered {
                Ok((item, bytes)) => {
                    queue.next_to_deliver += 1;
                    queue.pending_bytes -= bytes;
                    if queue.recycled.len() < 2 * self.workers {
                        queue.recycled.push(item);
                    }
                }
                Err(error) => (queue.error, queue.is_closed) = (Some(error), true),
            }
            self.has_room.notify_all();
        }
        queue.is_delivering = false;
        if queue.unclaimed.is_empty() || queue.is_closed {
            self.has_ended.notify_all();
        }
        queue
    }
}

impl<T> Queue<T> {
    fn pop_next(&mut self) -> Option<Result<T>> {
        self.pending.remove(&self.next_to_deliver)
    }
}
