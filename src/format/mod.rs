//! What a results folder holds for each kind of experiment: its settings in the manifest, and the
//! columns of its tables. Experiments write these types and reports read them. A field's name is
//! its name on disk, so fields are added and never renamed.

pub mod dice;
pub mod jewels;
pub mod problems;

use serde::{Deserialize, Serialize};

use crate::store::Checksum;
use crate::text::named::named_enum;

named_enum! {
    pub enum Kind {
        Dice = "dice",
        Jewels = "jewels",
 Problems = "problems",
    }
}

/// Where an experiment's instances come from, whatever its kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub from: Option<String>,
    pub from_checksum: Option<Checksum>,
    pub roster_rows: Option<u64>,
    pub sample: Option<u64>,
    /// Given only where something is drawn.
    pub seed: Option<i64>,
    /// Given only if true.
    pub spread: Option<bool>,
    pub columns: Option<toml::Table>,
}

impl Coverage {
    /// Whether `from` gives the instances, rather than people to deal them to.
    pub fn lists_a_file(&self) -> bool {
        self.from.is_some() && self.roster_rows.is_none()
    }
}
