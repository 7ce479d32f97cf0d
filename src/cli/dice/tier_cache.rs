//! Keeps a game's tiers in the user's cache folder, since they take thousands of times the work
//! of the one problem that `dice rate` is asked about.

use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};

use crate::dice::{Game, Tiers};
use crate::results::Checksum;
use crate::results::manifest::VERSION;

/// The tiers, or why the game has none.
pub type Outcome = Result<Tiers, String>;

/// An entry that is missing, damaged or cannot be written only costs time.
pub fn get_or_compute(game: &Game, count: usize, compute: impl FnOnce() -> Outcome) -> Outcome {
    let Some(path) = entry_path(game, count) else { return compute() };
    read(&path).unwrap_or_else(|| {
        let outcome = compute();
        _ = write(&path, &outcome);
        outcome
    })
}

fn entry_path(game: &Game, count: usize) -> Option<PathBuf> {
    let key = Checksum::of(format!("{VERSION} {count} {game:?}"));
    Some(choose_base_strategy().ok()?.cache_dir().join("puzzlelab/tiers").join(key.to_string()))
}

fn read(path: &Path) -> Option<Outcome> {
    let text = std::fs::read_to_string(path).ok()?;
    let (checksum, json) = text.split_once('\n')?;
    (checksum == Checksum::of(json).to_string()).then(|| serde_json::from_str(json).ok())?
}

fn write(path: &Path, outcome: &Outcome) -> std::io::Result<()> {
    let json = serde_json::to_string(outcome)?;
    path.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::write(path, format!("{}\n{json}", Checksum::of(&json)))
}
