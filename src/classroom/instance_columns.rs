//! An instance as cells of `deal.csv` and `marks.csv`.

use crate::sheet::Table;
use crate::store::PlannedTable;
use crate::store::format::assignment::QUESTION;
use crate::store::{CellType, Record, Schema};

pub trait InstanceColumns {
    type Instance;
    const COLUMNS: &'static [(&'static str, CellType)];

    /// One for each column.
    fn cells(&self, instance: &Self::Instance) -> Vec<String>;
    fn read(&self, cells: &[&str]) -> Result<Self::Instance, String>;
}

/// A table whose rows have the cells of `people`, then perhaps a question with these columns for
/// its instance, and then an `R`.
pub fn planned<R: Record>(
    people: &Table,
    instance: Option<&[(&str, CellType)]>,
    rows: u128,
) -> PlannedTable {
    let question = instance.map(|columns| [&[(QUESTION, CellType::Whole)], columns].concat());
    let own = [&question.unwrap_or_default(), R::COLUMNS].concat();
    let mut schema = Schema::new(R::TABLE, &[]);
    for name in people.names_beside(own.iter().map(|&(name, _)| name)) {
        schema.push(&name, CellType::Text);
    }
    own.iter().for_each(|&(name, cell_type)| schema.push(name, cell_type));
    PlannedTable { schema, rows, bytes_per_row: people.bytes_per_row() + 8 * own.len() as u64 }
}
