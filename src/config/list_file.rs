//! A `from` file: a list of instances, or a roster of people to deal them to.

use std::path::Path;

use super::columns::Columns;
use super::instance_columns::InstanceColumns;
use super::notation::Notation;
use crate::failure::{BadRows, Failure, Result};
use crate::sheet::{Grid, Sheet, column_key};
use crate::text::named::Named;
use crate::text::typed::{excerpt, nearest_name};
use crate::text::words::{counted, grouped};

const MAX_ROWS: usize = 1_000_000;
const MAX_BYTES: u64 = 1 << 30;
/// Leaves room for the program's own columns in a spreadsheet.
const MAX_COLUMNS: usize = 1_000;

/// The file's other columns, which the long tables carry along.
#[derive(Debug, Default)]
pub struct Carried {
    pub columns: Vec<String>,
    pub rows: Grid,
}

impl Carried {
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows.row(row).take(self.columns.len())
    }
}

pub struct ListFile<I> {
    /// `None` for a roster.
    pub instances: Option<Vec<I>>,
    pub carried: Carried,
    /// How the file was understood.
    pub notice: String,
}

pub fn read<N: Notation>(
    path: &Path,
    notation: &N,
    columns: &Columns,
) -> Result<ListFile<N::Instance>> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(Failure::at(
            path.display(),
            "the file is larger than the limit of 1 GiB; split it, or remove columns",
        ));
    }
    let mut sheet = Sheet::open(path, &InstanceColumns::headers::<N>(columns))?;
    let column = InstanceColumns::find::<N>(&sheet, columns)?;
    if column.is_none() && sheet.header.cells.iter().any(|cell| is_telltale(cell, notation)) {
        return Err(sheet.at_header(format!(
            "the file has no header; add a first line that calls this column `{}`",
            N::ROLES[0].name()
        )));
    }
    let mut instances = Vec::new();
    let mut rows = Grid::default();
    let mut is_used = Vec::from_iter(sheet.header.cells.iter().map(|name| !name.is_empty()));
    let mut bad_rows = BadRows::default();
    while let Some(row) = sheet.next_row()? {
        if rows.len() == MAX_ROWS {
            return Err(Failure::at(
                format!("{}:{}", path.display(), row.line),
                format!(
                    "there are more rows than the limit of {}; split the file",
                    grouped(MAX_ROWS)
                ),
            ));
        }
        let repeats_header =
            || (row.cells == sheet.header.cells).then(|| "this repeats the header".to_owned());
        match (
            sheet.overflow(&row).or_else(repeats_header),
            column.as_ref().map(|column| column.read(&row.cells, notation)),
        ) {
            (Some(cause), _) | (None, Some(Err(cause))) => bad_rows.add(path, row.line, cause),
            (None, Some(Ok(instance))) => instances.push(instance),
            (None, None) => {}
        }
        is_used.iter_mut().zip(&row.cells).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        rows.push(&row.cells);
    }
    bad_rows.finish(path)?;
    if rows.len() == 0 {
        return Err(sheet.at_header("there are no rows below this header; add some"));
    }
    let carried = carry(&sheet, rows, is_used, column.as_ref())?;
    let mut notice = format!(
        "{}: {} below the header on line {}",
        path.display(),
        counted(carried.rows.len(), "row"),
        sheet.header.line
    );
    if sheet.title_rows > 0 {
        notice += &format!(" ({} above it taken as a title)", counted(sheet.title_rows, "row"));
    }
    if column.is_none() {
        check_roster(&sheet, &carried, notation)?;
        notice += &format!(
            "; its columns ({}) include no `{}`, so each row is dealt one",
            excerpt(&carried.columns.join(", ")),
            N::ROLES[0].name()
        );
    }
    Ok(ListFile { instances: column.map(|_| instances), carried, notice })
}

/// Keeps every column but the instances' and those with neither a name nor a cell.
fn carry(
    sheet: &Sheet,
    mut rows: Grid,
    mut kept: Vec<bool>,
    instances: Option<&InstanceColumns>,
) -> Result<Carried> {
    let header = &sheet.header;
    if header.cells.iter().filter(|name| !name.is_empty()).count() > MAX_COLUMNS {
        return Err(sheet.at_header(format!(
            "there are more columns than the limit of {}; remove some",
            grouped(MAX_COLUMNS)
        )));
    }
    instances.iter().flat_map(|columns| columns.places()).for_each(|place| kept[place] = false);
    rows.keep_columns(&kept);
    let name = |place: usize| {
        if header.cell(place).is_empty() {
            format!("column_{}", place + 1)
        } else {
            header.cell(place).to_owned()
        }
    };
    Ok(Carried { columns: (0..kept.len()).filter(|&place| kept[place]).map(name).collect(), rows })
}

/// Refuses what is surely a list whose column is misnamed; dealing would ignore its instances.
fn check_roster<N: Notation>(sheet: &Sheet, carried: &Carried, notation: &N) -> Result<()> {
    let is_misnamed = |(place, name): &(usize, &String)| {
        let key = column_key(name);
        let has_instances = || carried.rows.column(*place).any(|cell| is_telltale(cell, notation));
        nearest_name(&key, &[N::ROLES[0].name(), N::KEY, "pendant"]).is_some() && has_instances()
    };
    match carried.columns.iter().enumerate().find(is_misnamed) {
        Some((_, name)) => Err(sheet.at_header(format!(
            "there is no `{}` column, but `{name}` looks like one; rename it so, or remove it to \
             deal each row a new one",
            N::ROLES[0].name()
        ))),
        None => Ok(()),
    }
}

/// Whether a cell outside the instances' column is one all the same. A lone number may be anything.
fn is_telltale(cell: &str, notation: &impl Notation) -> bool {
    cell.contains(|c: char| !c.is_ascii_digit()) && notation.is_unmistakable(cell)
}
