//! Compares several experiments of one kind, in a chart and a few sentences. The comparison's table
//! comes from `query/`.
//!
//! A family's members differ in the keys that it varies. The experiments of a kind that are in no
//! family form one more group, whose key is `experiment`.

mod chart;
mod findings;
pub mod settings;

use crate::query::ExperimentResults;

pub struct ComparisonGroup<'a> {
    pub family: Option<&'a str>,
    /// At least one.
    pub members: Vec<ExperimentResults<'a>>,
}

impl ComparisonGroup<'_> {
    /// The name of its table and of its chart.
    pub fn name(&self) -> String {
        match self.family {
            Some(_) => "comparison".into(),
            None => format!("{}_comparison", self.members[0].record.kind),
        }
    }
}
