//! Finds the columns on which two tables of people can be joined.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{IdentityKey, Normalization, name_columns, normalize};
use crate::spreadsheet::{TextTable, column_key};

const SAMPLE_ROWS: usize = 5_000;

/// A join condition: a key of the people's table (left), and one of another table (right) that
/// shares values with it.
#[derive(Debug, Clone)]
pub struct Link {
    pub left: IdentityKey,
    pub right: IdentityKey,
    /// How many different values they share.
    pub shared: usize,
}

/// For each key in turn, the links that share any value, best first. `right_id` is the right
/// table's id column, if the config names it.
pub fn links(
    keys: &[IdentityKey],
    table: &TextTable,
    right: &TextTable,
    right_id: Option<usize>,
) -> Vec<Link> {
    let mut links = Vec::new();
    for (left, normalization) in keys.iter().flat_map(|key| pairings(key, table)) {
        let values: FxHashSet<String> =
            (0..table.rows.len()).map(|row| left.value(table, row)).collect();
        let mut shared: FxHashMap<Vec<usize>, FxHashSet<String>> = FxHashMap::default();
        let mut record = |columns: &[usize], value: String| {
            if !value.is_empty() && values.contains(&value) {
                shared.entry(columns.to_vec()).or_default().insert(value);
            }
        };
        let full_name = IdentityKey { columns: name_columns(&right.columns), normalization };
        let joins_names = normalization == Normalization::UnaccentedName
            && full_name.columns.len() > 1
            && right_id.is_none();
        for row in 0..right.rows.len().min(SAMPLE_ROWS) {
            for (column, cell) in right.cells(row).enumerate() {
                // Matching ann@example.edu to the name Ann would be a guess.
                let is_guess = left.normalization == Normalization::Login
                    && full_name.columns.contains(&column);
                if right_id.map_or(!is_guess, |id| id == column) {
                    record(&[column], normalize(cell, normalization));
                }
            }
            if joins_names {
                record(&full_name.columns, full_name.value(right, row));
            }
        }
        let link = |(columns, values): (Vec<usize>, FxHashSet<String>)| Link {
            left: left.clone(),
            right: IdentityKey { columns, normalization },
            shared: values.len(),
        };
        let mut found: Vec<_> = shared.into_iter().map(link).collect();
        let has_other_header =
            |link: &Link| column_key(&link.right.title(right)) != column_key(&left.title(table));
        found.sort_by_cached_key(|link| {
            (std::cmp::Reverse(link.shared), has_other_header(link), link.right.columns.clone())
        });
        links.append(&mut found);
    }
    links
}

/// The pairs of normalizations to try for a key and the right table. A course system may have the
/// login `ab1` where a form has `ab1@example.edu`, but two addresses must match in full.
fn pairings(key: &IdentityKey, table: &TextTable) -> Vec<(IdentityKey, Normalization)> {
    let has_addresses = || (0..table.rows.len()).any(|row| key.text(table, row).contains('@'));
    match key.normalization {
        Normalization::Name => vec![(
            IdentityKey { normalization: Normalization::UnaccentedName, ..key.clone() },
            Normalization::UnaccentedName,
        )],
        _ if has_addresses() => {
            vec![
                (key.clone(), Normalization::Code),
                (
                    IdentityKey { normalization: Normalization::Login, ..key.clone() },
                    Normalization::Code,
                ),
            ]
        }
        _ => vec![(key.clone(), Normalization::Login)],
    }
}
