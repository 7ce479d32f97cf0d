//! Which columns of a list of people the results keep. Its grades and notes stay private.

use super::ReadOptions;
use super::people::People;
use crate::error::Result;
use crate::results::format::assignment::{ENROLLED, QUESTION};
use crate::spreadsheet::{PersonField, TextTable, column_key, header_index, is_email};
use crate::text::parse::{excerpt, format_choices};

const SECTIONS: &str = "section sections course_section section_name lab_section";
/// Canvas refuses an upload unless these and the section follow its ids, as they do in its export.
const CANVAS_IDS: &str = "integration_id root_account";

/// Whether a header names a person's section, or one of Canvas's internal ids.
pub fn is_course_column(header: &str) -> bool {
    let key = column_key(header);
    SECTIONS.split(' ').chain(CANVAS_IDS.split(' ')).any(|known| known == key)
}

/// For each column, whether it is kept: identifiers, names and the section, those that `keep`
/// lists, and those in `read`.
pub fn kept_columns(
    table: &TextTable,
    people: &People,
    read: &[usize],
    options: &ReadOptions,
) -> Result<Vec<bool>> {
    let headers = &table.columns;
    let is_known = |header: &String| {
        PersonField::of(header).is_some()
            || is_course_column(header)
            || [QUESTION, ENROLLED].contains(&&*column_key(header))
    };
    let mut is_kept: Vec<_> = headers.iter().map(is_known).collect();
    // Under an unknown header, codes may be grades or telephone numbers. Only the best key is needed.
    let keys = people.keys.first().into_iter().chain(&people.names);
    let mut needed: Vec<_> = keys.flat_map(|key| key.columns.iter().copied()).collect();
    if needed.is_empty() {
        needed.push(0);
    }
    if !headers.iter().any(|header| PersonField::of(header) == Some(PersonField::Email)) {
        needed.extend((0..headers.len()).find(|&column| table.mostly(column, is_email)));
    }
    if let Some(keep) = &options.keep {
        for name in &keep.value {
            needed.push(header_index(headers, name).ok_or_else(|| {
                let fix = format_choices(
                    name,
                    &headers.iter().map(String::as_str).take(30).collect::<Vec<_>>(),
                );
                keep.error(format!("the class list has no column \"{}\"; {fix}", excerpt(name)))
            })?);
        }
    }
    needed.iter().chain(read).for_each(|&column| is_kept[column] = true);
    Ok(is_kept)
}
