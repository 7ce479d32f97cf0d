//! Chooses the report for an experiment's kind.

use super::experiment_tables::ExperimentTables;
use super::kind_report::KindReport;
use super::metric::Metric;
use super::{dice, jewels, problems};
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults};
use crate::results::format::ExperimentKind;

pub fn kind_report_for<'a>(
    results: &'a ExperimentResults,
    catalog: &'a Catalog,
) -> Result<Box<dyn KindReport + 'a>> {
    let tables = ExperimentTables { results, catalog };
    Ok(match results.kind()? {
        ExperimentKind::Dice => Box::new(dice::DiceReport::read(tables)?),
        ExperimentKind::Problems => Box::new(problems::ProblemsReport::read(tables)?),
        ExperimentKind::Jewels => Box::new(jewels::JewelsReport::read(tables)?),
    })
}

/// The metric that compares `members`, which must be non-empty and all of one kind.
pub fn metric_for(members: &[ExperimentResults], catalog: &Catalog) -> Result<Metric> {
    let all = members.iter().map(|results| ExperimentTables { results, catalog });
    Ok(match members[0].kind()? {
        ExperimentKind::Dice => {
            dice::metric(&all.map(dice::DiceReport::read).collect::<Result<Vec<_>>>()?)
        }
        ExperimentKind::Problems => {
            problems::metric(&all.map(problems::ProblemsReport::read).collect::<Result<Vec<_>>>()?)
        }
        ExperimentKind::Jewels => {
            jewels::metric(&all.map(jewels::JewelsReport::read).collect::<Result<Vec<_>>>()?)
        }
    })
}
