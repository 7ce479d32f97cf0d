//! What a results folder holds for each kind of experiment: its settings in the manifest, and the
//! columns of its tables. Experiments write these types and reports read them. A field's name is
//! its name on disk, so fields are never renamed. A new field of a released row struct goes last and
//! is declared `added`, since older folders lack its column. A row struct's doc comments are shown
//! to users: see `meanings`.

pub mod assignment;
pub mod dice;
pub mod jewels;
mod meanings;
pub mod problems;

pub use meanings::{
    EXPERIMENT_COLUMN, is_meaning_of_key, meaning_of_column, meaning_of_key, meaning_of_table,
    values_of_column,
};

use serde::{Deserialize, Serialize};

use crate::results::{CellType, Checksum, Record, Schema};
use crate::text::named::{Named, named_enum};

named_enum! {
    pub enum ExperimentKind {
        Dice = "dice",
        Jewels = "jewels",
        Problems = "problems",
    }
}

/// Where an experiment's instances come from, whatever its kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InstanceSource {
    pub from: Option<String>,
    pub from_checksum: Option<Checksum>,
    pub roster_rows: Option<u64>,
    pub sample: Option<u64>,
    /// Present only if something is drawn at random.
    pub seed: Option<i64>,
    /// Given only if true.
    pub spread: Option<bool>,
    #[serde(flatten)]
    pub assignment: assignment::AssignmentSettings,
}

impl InstanceSource {
    /// Whether `from` gives the instances, rather than people to deal them to.
    pub fn has_instance_file(&self) -> bool {
        self.from.is_some() && self.roster_rows.is_none()
    }
}

/// For a long table of this kind of experiment: the columns that hold its instance, and how many
/// columns come before those carried from a file.
pub fn long_table_layout(kind: &str, schema: &Schema) -> Option<(&'static [&'static str], usize)> {
    let last_number = || schema.cell_types().iter().rposition(|&cell| cell == CellType::Integer);
    let layout: (&[&str], usize) = match (ExperimentKind::from_name(kind)?, schema.name.as_str()) {
        (ExperimentKind::Dice, dice::SetRow::TABLE | dice::AnswerRow::TABLE) => {
            (&["dice"], last_number()? + 1)
        }
        (ExperimentKind::Problems, problems::ProblemRow::TABLE) => {
            (&["dice", "target"], last_number()? + 1)
        }
        (ExperimentKind::Jewels, jewels::StartRow::TABLE) => {
            (&["start"], jewels::StartRow::COLUMNS.len())
        }
        _ => return None,
    };
    Some(layout).filter(|&(_, built_in)| built_in <= schema.columns.len())
}
