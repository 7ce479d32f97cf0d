//! Which subject speaks for each kind of experiment.

use super::subject::Subject;
use super::{dice, jewels, problems};
use crate::failure::Result;
use crate::format::Kind;
use crate::table::Results;

pub fn subject_of(results: &Results) -> Result<&'static dyn Subject> {
    Ok(match results.kind()? {
        Kind::Dice => &dice::Dice,
        Kind::Problems => &problems::Problems,
        Kind::Jewels => &jewels::Jewels,
    })
}
