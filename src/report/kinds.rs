//! Chooses the report for an experiment's kind.

use super::kind_report::{KindReport, Tables};
use super::measure::Measure;
use super::{dice, jewels, problems};
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults};
use crate::results::format::ExperimentKind;

pub fn report_of<'a>(
    results: &'a ExperimentResults,
    catalog: &'a Catalog,
) -> Result<Box<dyn KindReport + 'a>> {
    let tables = Tables { results, catalog };
    Ok(match results.kind()? {
        ExperimentKind::Dice => Box::new(dice::Dice::read(tables)?),
        ExperimentKind::Problems => Box::new(problems::Problems::read(tables)?),
        ExperimentKind::Jewels => Box::new(jewels::Jewels::read(tables)?),
    })
}

/// What some experiments of one kind are compared by. There is at least one.
pub fn measure_of(members: &[ExperimentResults], catalog: &Catalog) -> Result<Measure> {
    let all = members.iter().map(|results| Tables { results, catalog });
    Ok(match members[0].kind()? {
        ExperimentKind::Dice => {
            dice::measure(&all.map(dice::Dice::read).collect::<Result<Vec<_>>>()?)
        }
        ExperimentKind::Problems => {
            problems::measure(&all.map(problems::Problems::read).collect::<Result<Vec<_>>>()?)
        }
        ExperimentKind::Jewels => {
            jewels::measure(&all.map(jewels::Jewels::read).collect::<Result<Vec<_>>>()?)
        }
    })
}
