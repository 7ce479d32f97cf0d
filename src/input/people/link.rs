//! Finding the column of another table that means the same people.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Form, IdentityKey, name_columns, plain_value};
use crate::spreadsheet::{TextTable, column_key};

/// This many rows of the other table are enough to tell.
const ROWS_EXAMINED: usize = 5_000;

/// A key of the people's table, and one of the other table that shares values with it.
#[derive(Debug, Clone)]
pub struct Link {
    pub own: IdentityKey,
    pub other: IdentityKey,
    /// How many different values they share.
    pub shared: usize,
}

/// For each key in turn, the links that share anything, most first. `other_id` is the other
/// table's column, if the config names it.
pub fn links(
    keys: &[IdentityKey],
    table: &TextTable,
    other: &TextTable,
    other_id: Option<usize>,
) -> Vec<Link> {
    let mut links = Vec::new();
    for (own, form) in keys.iter().flat_map(|key| pairings(key, table)) {
        let values: FxHashSet<String> =
            (0..table.rows.len()).map(|row| own.value(table, row)).collect();
        let mut shared: FxHashMap<Vec<usize>, FxHashSet<String>> = FxHashMap::default();
        let mut note = |columns: &[usize], value: String| {
            if !value.is_empty() && values.contains(&value) {
                shared.entry(columns.to_vec()).or_default().insert(value);
            }
        };
        let whole_name = IdentityKey { columns: name_columns(&other.columns), form };
        let joins_names =
            form == Form::BareName && whole_name.columns.len() > 1 && other_id.is_none();
        for row in 0..other.rows.len().min(ROWS_EXAMINED) {
            for (column, cell) in other.cells(row).enumerate() {
                // That ann@example.edu is some Ann's address would be a guess.
                let is_guess = own.form == Form::Login && whole_name.columns.contains(&column);
                if other_id.map_or(!is_guess, |id| id == column) {
                    note(&[column], plain_value(cell, form));
                }
            }
            if joins_names {
                note(&whole_name.columns, whole_name.value(other, row));
            }
        }
        let link = |(columns, values): (Vec<usize>, FxHashSet<String>)| Link {
            own: own.clone(),
            other: IdentityKey { columns, form },
            shared: values.len(),
        };
        let mut found = Vec::from_iter(shared.into_iter().map(link));
        let has_other_header =
            |link: &Link| column_key(&link.other.title(other)) != column_key(&own.title(table));
        found.sort_by_cached_key(|link| {
            (std::cmp::Reverse(link.shared), has_other_header(link), link.other.columns.clone())
        });
        links.append(&mut found);
    }
    links
}

/// The ways to read a key and the other table's cells. A course system may have the login `ab1`
/// where a form has the address `ab1@example.edu`, but two addresses must agree in full.
fn pairings(key: &IdentityKey, table: &TextTable) -> Vec<(IdentityKey, Form)> {
    let has_addresses = || (0..table.rows.len()).any(|row| key.text(table, row).contains('@'));
    match key.form {
        Form::Name => vec![(IdentityKey { form: Form::BareName, ..key.clone() }, Form::BareName)],
        _ if has_addresses() => {
            vec![
                (key.clone(), Form::Code),
                (IdentityKey { form: Form::Login, ..key.clone() }, Form::Code),
            ]
        }
        _ => vec![(key.clone(), Form::Login)],
    }
}
