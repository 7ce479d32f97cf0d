use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::runner::{MEMORY_BUDGET, workers};
use super::*;
use crate::error::Error;
use crate::experiment::{Experiment, Outline, Tally};
use crate::results::{CellType, FinishedTable, PlannedTable, RowBuffer, Schema};

const CHUNKS: u64 = 60;

/// Counts from 0, three numbers to a chunk; failing from one chunk on, if asked.
struct Counting {
    outline: Outline,
    fails_from: u64,
    checkpoint: PathBuf,
    ran: Arc<AtomicU64>,
}

impl Tally for u64 {
    fn merge(&mut self, other: Self) -> Result<()> {
        *self += other;
        Ok(())
    }
}

impl Experiment for Counting {
    type Tally = u64;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn run_chunk(&self, chunk: u64, rows: &mut [RowBuffer]) -> Result<(u64, u64)> {
        if chunk >= self.fails_from {
            // The first to fail waits for its checkpoint, so later ones fail before it.
            let is_saved = || {
                std::fs::read_to_string(&self.checkpoint)
                    .is_ok_and(|saved| saved.contains(&format!("\"chunks\":{chunk},")))
            };
            let deadline = Instant::now() + Duration::from_secs(60);
            while chunk == self.fails_from && !is_saved() {
                if Instant::now() > deadline {
                    return Err(Error::new("no checkpoint was saved"));
                }
                std::thread::sleep(Duration::from_millis(5));
            }
            return Err(Error::new(format!("chunk {chunk}")));
        }
        self.ran.fetch_add(1, Ordering::Relaxed);
        (3 * chunk..3 * chunk + 3).for_each(|number| rows[0].number(number).end());
        Ok((9 * chunk + 3, 3))
    }

    fn summarise(&self, tally: &u64, rows: &mut [RowBuffer]) -> Result<()> {
        rows[0].number(*tally).end();
        Ok(())
    }
}

fn counting(fails_from: u64) -> Box<Counting> {
    let schema = |name| Schema::new(name, &[("n", CellType::Integer)]);
    let long_tables = vec![PlannedTable { schema: schema("numbers"), rows: 180, bytes_per_row: 4 }];
    let outline = Outline {
        instances: 180,
        noun: "number",
        chunks: CHUNKS,
        chunk_bytes: 0,
        long_tables,
        summaries: vec![PlannedTable { schema: schema("sum"), rows: 1, bytes_per_row: 6 }],
        is_filtered: false,
    };
    Box::new(Counting { outline, fails_from, checkpoint: PathBuf::new(), ran: Arc::default() })
}

fn context(dir: &tempfile::TempDir) -> SweepContext {
    SweepContext {
        name: "counting".into(),
        work: dir.path().to_owned(),
        fingerprint: Checksum::of("settings"),
        dialect: Dialect::Comma,
        split_rows: Some(50),
        checkpoint_interval: Duration::ZERO,
        verbosity: Verbosity::Quiet,
    }
}

fn assert_complete(finished: &SweepOutput) {
    let read = |table: &FinishedTable, part| {
        std::fs::read_to_string(table.folder.join(table.schema.file_name(part))).unwrap()
    };
    assert_eq!(finished.long_tables[0].parts.len(), 4);
    for part in 0..4 {
        let numbers = (50 * part..180.min(50 * part + 50)).map(|number| format!("{number}\n"));
        assert_eq!(
            read(&finished.long_tables[0], part + 1),
            format!("n\n{}", numbers.collect::<String>())
        );
    }
    assert_eq!(read(&finished.summaries[0], 1), "n\n16110\n");
}

/// How many chunks a rerun does after a failure at chunk 40 and a call of `tamper`.
fn chunks_redone(tamper: impl Fn(&mut SweepContext)) -> u64 {
    let dir = tempfile::tempdir().unwrap();
    let mut context = context(&dir);
    let failing =
        Box::new(Counting { checkpoint: context.work.join("whole/checkpoint"), ..*counting(40) });
    assert_eq!(failing.run(&context).err().unwrap().to_string(), "chunk 40");
    tamper(&mut context);
    let job = counting(CHUNKS);
    let ran = job.ran.clone();
    assert_complete(&job.run(&context).unwrap());
    ran.load(Ordering::Relaxed)
}

#[test]
fn a_rerun_trusts_only_an_intact_checkpoint_of_the_same_settings() {
    let edit = |context: &SweepContext, name: &str, change: fn(String) -> String| {
        let path = context.work.join("whole").join(name);
        std::fs::write(&path, change(std::fs::read_to_string(&path).unwrap())).unwrap();
    };
    assert_eq!(chunks_redone(|_| {}), 20);
    assert_eq!(chunks_redone(|context| edit(context, "numbers-3.csv", |rows| rows + "12")), 20);
    assert_eq!(chunks_redone(|context| context.fingerprint = Checksum::of("other")), CHUNKS);
    assert_eq!(
        chunks_redone(|context| edit(context, "checkpoint", |saved| saved
            .replace("\"tally\":", "\"tally\":1"))),
        CHUNKS
    );
    assert_eq!(
        chunks_redone(|context| edit(context, "numbers.csv", |rows| rows.replace('1', "7"))),
        CHUNKS
    );
}

#[test]
fn a_checkpoint_that_cannot_be_saved_does_not_stop_the_sweep() {
    let dir = tempfile::tempdir().unwrap();
    let context = context(&dir);
    let checkpoint = context.work.join("whole/checkpoint");
    let failing = Box::new(Counting { checkpoint, ..*counting(40) });
    assert_eq!(failing.run(&context).err().unwrap().to_string(), "chunk 40");
    let obstacle = context.work.join("whole/checkpoint.new");
    drop(std::fs::remove_file(&obstacle));
    std::fs::create_dir(obstacle).unwrap();
    assert_complete(&counting(CHUNKS).run(&context).unwrap());
}

#[test]
fn any_number_of_shards_merges_to_the_whole() {
    for count in [1, 7, 61] {
        let dir = tempfile::tempdir().unwrap();
        let context = context(&dir);
        for number in (1..=count).rev() {
            let error = counting(CHUNKS).check_shards(&context).unwrap_err().to_string();
            assert!(
                error.contains(if number == count { "no shards" } else { "missing: shard 1" }),
                "{error}"
            );
            counting(CHUNKS).run_shard(&context, Shard { number, count }).unwrap();
        }
        assert_complete(&counting(CHUNKS).merge(&context).unwrap());
    }
}

#[test]
fn large_chunks_run_fewer_at_once() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let workers_for =
        |chunk_bytes| pool.install(|| workers(&Outline { chunk_bytes, ..counting(0).outline }));
    assert_eq!([0, MEMORY_BUDGET / 2, MEMORY_BUDGET].map(workers_for), [4, 2, 1]);
}
