//! The [`KindReport`] of each kind of experiment.

use super::kind_report::KindReport;
use super::{dice, jewels, problems};
use crate::failure::Result;
use crate::store::format::Kind;
use crate::table::Results;

pub fn report_of(results: &Results) -> Result<&'static dyn KindReport> {
    Ok(match results.kind()? {
        Kind::Dice => &dice::Dice,
        Kind::Problems => &problems::Problems,
        Kind::Jewels => &jewels::Jewels,
    })
}
