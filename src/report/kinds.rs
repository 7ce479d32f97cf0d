//! Chooses the report for an experiment's kind.

use super::kind_report::{KindReport, Tables};
use super::measure::Measure;
use super::{dice, jewels, problems};
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults};
use crate::results::format::Kind;

pub fn report_of<'a>(
    results: &'a ExperimentResults,
    catalog: &'a Catalog,
) -> Result<Box<dyn KindReport + 'a>> {
    let tables = Tables { results, catalog };
    Ok(match results.kind()? {
        Kind::Dice => Box::new(dice::Dice::read(tables)?),
        Kind::Problems => Box::new(problems::Problems::read(tables)?),
        Kind::Jewels => Box::new(jewels::Jewels::read(tables)?),
    })
}

/// What some experiments of one kind are compared by. There is at least one.
pub fn measure_of(members: &[ExperimentResults], catalog: &Catalog) -> Result<Measure> {
    let all = members.iter().map(|results| Tables { results, catalog });
    Ok(match members[0].kind()? {
        Kind::Dice => dice::measure(&all.map(dice::Dice::read).collect::<Result<Vec<_>>>()?),
        Kind::Problems => {
            problems::measure(&all.map(problems::Problems::read).collect::<Result<Vec<_>>>()?)
        }
        Kind::Jewels => {
            jewels::measure(&all.map(jewels::Jewels::read).collect::<Result<Vec<_>>>()?)
        }
    })
}
