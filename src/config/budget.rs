//! The limit on what a config's experiments hold in memory together. Each has its own copy of a
//! list, and all are read before any runs.

use super::keys;
use crate::dice::Targets;
use crate::error::{Error, Result};
use crate::results::VariedSetting;

const MAX_BYTES: u64 = 1 << 30;
/// Rough sizes, with the copies that a run makes.
const BYTES_PER_INSTANCE: u64 = 120;
const BYTES_PER_TARGET: u64 = 16;
const BYTES_PER_BYTE_OF_SETTINGS: u64 = 30;

#[derive(Default)]
pub struct MemoryBudget {
    /// Bytes used by the previous experiments, and by the current one so far.
    previous: u64,
    current: u64,
    last_targets: Option<Targets>,
}

impl MemoryBudget {
    pub fn add_list(&mut self, instances: usize, other_bytes: usize) {
        self.current += instances as u64 * BYTES_PER_INSTANCE + other_bytes as u64;
    }

    /// Makes `targets` share those of the last experiment, if they are the same.
    pub fn share_targets(&mut self, targets: &mut Targets) {
        match &self.last_targets {
            Some(last) if last == targets => *targets = last.clone(),
            _ => {
                self.current += targets.values().len() as u64 * BYTES_PER_TARGET;
                self.last_targets = Some(targets.clone());
            }
        }
    }

    /// Finishes an experiment. Fails if it exceeds the limit, or would with the remaining members
    /// of its family. A single experiment is subject only to the limits of its own lists.
    pub(super) fn check(
        &mut self,
        settings: &toml::Table,
        remaining_members: usize,
        varied: &[VariedSetting],
    ) -> Result<()> {
        let settings_bytes = settings.to_string().len() as u64 * BYTES_PER_BYTE_OF_SETTINGS;
        let bytes = std::mem::take(&mut self.current) + settings_bytes;
        let is_alone = self.previous + bytes * remaining_members as u64 <= MAX_BYTES / 100;
        self.previous += bytes;
        // A family's first member has the targets that the others share.
        let lists = [keys::FROM, keys::TARGETS].map(|key| key.name);
        let are_alike = !varied.iter().any(|varied| lists.contains(&&*varied.key));
        let shared = self
            .last_targets
            .as_ref()
            .map_or(0, |targets| targets.values().len() as u64 * BYTES_PER_TARGET);
        let projected =
            if are_alike { bytes.saturating_sub(shared) * remaining_members as u64 } else { 0 };
        if is_alone || self.previous + projected <= MAX_BYTES {
            return Ok(());
        }
        Err(Error::new(
            "each experiment, and each combination of `vary`, keeps its own copy of its lists, and \
             together these would pass the limit of 1 GiB, or about 8 million rows; give fewer \
             values, shorten the list, or split the config",
        ))
    }
}
