//! The `across` key, which makes a pivot table. SQL groups by it as well, and the groups are then
//! turned into columns.

use std::collections::BTreeSet;

use super::column::column_label;
use super::engine::{MAX_COLUMNS, QueryMode, QueryOptions};
use super::select::Select;
use super::sql::Term;
use super::table::Table;
use super::table_writer::TableWriter;
use super::value::Value;
use crate::error::Result;
use crate::results::Across;
use crate::text::format::with_thousands_separators;

/// `added` are the implicit keys. Returns `None` in [`QueryMode::Check`], since the columns depend
/// on the rows.
pub fn pivot(
    select: Select,
    added: Vec<Term>,
    across: &Term,
    from: &Table,
    options: QueryOptions,
) -> Result<Option<Table>> {
    let Select { filter, by, show, sort, limit } = select;
    let by = [by, vec![across.clone()]].concat();
    let mut grouped = Select { filter, by, show: show.clone(), ..Select::default() };
    let long = grouped.run_with_implicit_keys(added, from, options)?;
    if options.mode == QueryMode::Check {
        return Ok(None);
    }
    let keys = grouped.by.len() - 1;
    let by = &grouped.by[..keys];
    let values =
        distinct_values(&long, keys, (MAX_COLUMNS - keys.min(MAX_COLUMNS)) / show.len().max(1))?;
    let (Some(values), [_, ..]) = (values, &show[..]) else {
        return Err(across.error(format!(
            "this needs something to `show`, in at most {} columns; swap it with `by`, keep fewer \
             rows with `where`, or use bin(x, 10)",
            with_thousands_separators(MAX_COLUMNS)
        )));
    };
    // A combination that has no rows has a count of 0, and no mean.
    let always_false = "0".into();
    let counts: Vec<_> = show.iter().cloned().chain([Term::count()]).collect();
    let empty_group = Select { filter: Some(&always_false), show: counts, ..Select::default() }
        .run(from, options)?;
    let blank =
        |(term, value): (&Term, Value)| if term.is_aggregate() { value } else { Value::Empty };
    let blank: Vec<_> = show.iter().zip(empty_group.all_rows()?.concat()).map(blank).collect();
    let columns = by.iter().map(|term| (term.name.clone(), term.meaning.clone()));
    let headings = values
        .iter()
        .flat_map(|value| show.iter().map(|term| heading(across, value, term, show.len())));
    let mut wide = TableWriter::new(columns.chain(headings));
    let mut row: Option<Vec<Value>> = None;
    let mut scan = long.scan();
    while scan.advance()? {
        let cells = scan.values();
        if let Some(full) = row.take_if(|row| row[..keys] != cells[..keys]) {
            wide.add(&full)?;
        }
        let row = row.get_or_insert_with(|| {
            let blanks = blank.iter().cycle().take(values.len() * show.len());
            cells[..keys].iter().chain(blanks).cloned().collect()
        });
        let start = keys + show.len() * values.partition_point(|value| *value < cells[keys]);
        row[start..start + show.len()].clone_from_slice(&cells[keys + 1..]);
    }
    row.map_or(Ok(()), |last| wide.add(&last))?;
    let mut wide = wide.finish()?;
    if wide.row_count() == 0 {
        return Ok(Some(long));
    }
    let pivoted = values.iter().flat_map(|value| {
        let across = Across { value: value_name(value), words: across.header() };
        show.iter().map(move |term| term.origin(Some(across.clone())))
    });
    let origins = by.iter().map(|term| term.origin(None)).chain(pivoted);
    wide.columns.iter_mut().zip(origins).for_each(|(column, origin)| column.origin = Some(origin));
    // Whether a column has decimals is the same for every value.
    for (column, long) in
        wide.columns[keys..].iter_mut().zip(long.columns[keys + 1..].iter().cycle())
    {
        column.cell_type = column.cell_type.max(long.cell_type);
    }
    if !sort.is_empty() || limit.is_some() {
        let show = Term::parse_list([&"*".into()], &wide)?;
        let sorted = Select { show, sort, limit, ..Select::default() }.run(&wide, options)?;
        wide = Table { columns: wide.columns, ..sorted };
    }
    Ok(Some(Table {
        key_columns: keys,
        implicit_key_columns: long.implicit_key_columns,
        warnings: long.warnings,
        ..wide
    }))
}

/// The distinct values of a column in order, or `None` if there are more than `max`.
fn distinct_values(table: &Table, column: usize, max: usize) -> Result<Option<Vec<Value>>> {
    let mut values = BTreeSet::new();
    let mut scan = table.scan();
    while values.len() <= max && scan.advance()? {
        values.insert(scan.value(column));
    }
    Ok((values.len() <= max).then(|| values.into_iter().collect()))
}

fn value_name(value: &Value) -> String {
    if *value == Value::Empty { "empty".into() } else { value.to_string() }
}

/// A column's name and meaning.
fn heading(
    across: &Term,
    value: &Value,
    term: &Term,
    term_count: usize,
) -> (String, Option<String>) {
    let value = value_name(value);
    let name = if term_count == 1 { value.clone() } else { format!("{value}_{}", term.name) };
    let label = column_label(&term.name, term.meaning.as_deref());
    let qualifier = if value.starts_with(char::is_alphabetic) {
        value
    } else {
        format!("{} = {value}", across.name)
    };
    (name, Some(format!("{label}, for {qualifier}.")))
}
