//! `across`: a column for each value. SQL groups by it as well, and the rows are then folded.

use std::collections::BTreeSet;

use super::column::label_of;
use super::engine::{MAX_COLUMNS, QueryMode, QueryOptions};
use super::select::Select;
use super::sql::Term;
use super::table::Table;
use super::table_writer::TableWriter;
use super::value::Value;
use crate::error::Result;
use crate::results::Across;
use crate::text::format::with_thousands_separators;

/// `added` are the keys that may have to be kept apart. `None` if the question is only being checked, since the columns depend on the rows.
pub fn spread(
    select: Select,
    added: Vec<Term>,
    across: &Term,
    from: &Table,
    options: QueryOptions,
) -> Result<Option<Table>> {
    let Select { filter, by, show, sort, limit } = select;
    let by = [by, vec![across.clone()]].concat();
    let mut both = Select { filter, by, show: show.clone(), ..Select::default() };
    let long = both.run_apart(added, from, options)?;
    if options.effort == QueryMode::Check {
        return Ok(None);
    }
    let keys = both.by.len() - 1;
    let by = &both.by[..keys];
    let values = values_of(&long, keys, (MAX_COLUMNS - keys.min(MAX_COLUMNS)) / show.len().max(1))?;
    let (Some(values), [_, ..]) = (values, &show[..]) else {
        return Err(across.error(format!(
            "this needs something to `show`, in at most {} columns; swap it with `by`, keep fewer \
             rows with `where`, or use bin(x, 10)",
            with_thousands_separators(MAX_COLUMNS)
        )));
    };
    // A combination that has no rows has a count of 0, and no mean.
    let never = "0".into();
    let counts: Vec<_> = show.iter().cloned().chain([Term::count()]).collect();
    let of_no_rows =
        Select { filter: Some(&never), show: counts, ..Select::default() }.run(from, options)?;
    let blank =
        |(term, value): (&Term, Value)| if term.is_aggregate() { value } else { Value::Empty };
    let blank: Vec<_> = show.iter().zip(of_no_rows.all_rows()?.concat()).map(blank).collect();
    let columns = by.iter().map(|term| (term.name.clone(), term.meaning.clone()));
    let spread = values
        .iter()
        .flat_map(|value| show.iter().map(|term| heading(across, value, term, show.len())));
    let mut wide = TableWriter::new(columns.chain(spread));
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
    if wide.rows() == 0 {
        return Ok(Some(long));
    }
    let spread = values.iter().flat_map(|value| {
        let across = Across { value: name_of(value), words: across.words() };
        show.iter().map(move |term| term.origin(Some(across.clone())))
    });
    let origins = by.iter().map(|term| term.origin(None)).chain(spread);
    wide.columns.iter_mut().zip(origins).for_each(|(column, origin)| column.origin = Some(origin));
    // Whether a column has decimals is the same for every value.
    for (column, long) in
        wide.columns[keys..].iter_mut().zip(long.columns[keys + 1..].iter().cycle())
    {
        column.cell_type = column.cell_type.max(long.cell_type);
    }
    if !sort.is_empty() || limit.is_some() {
        let show = Term::list([&"*".into()], &wide)?;
        let sorted = Select { show, sort, limit, ..Select::default() }.run(&wide, options)?;
        wide = Table { columns: wide.columns, ..sorted };
    }
    Ok(Some(Table {
        key_columns: keys,
        added_columns: long.added_columns,
        warnings: long.warnings,
        ..wide
    }))
}

/// The different values of a column in order, unless there are more than `most`.
fn values_of(table: &Table, column: usize, most: usize) -> Result<Option<Vec<Value>>> {
    let mut values = BTreeSet::new();
    let mut scan = table.scan();
    while values.len() <= most && scan.advance()? {
        values.insert(scan.value(column));
    }
    Ok((values.len() <= most).then(|| values.into_iter().collect()))
}

fn name_of(value: &Value) -> String {
    if *value == Value::Empty { "empty".into() } else { value.to_string() }
}

/// A column's name and meaning.
fn heading(
    across: &Term,
    value: &Value,
    shown: &Term,
    all_shown: usize,
) -> (String, Option<String>) {
    let value = name_of(value);
    let name = if all_shown == 1 { value.clone() } else { format!("{value}_{}", shown.name) };
    let label = label_of(&shown.name, shown.meaning.as_deref());
    let whose = if value.starts_with(char::is_alphabetic) {
        value
    } else {
        format!("{} = {value}", across.name)
    };
    (name, Some(format!("{label}, for {whose}.")))
}
