//! The columns of `gradebook.csv`: those that say who a person is, and the assignment's own.

use unicode_normalization::UnicodeNormalization;

use crate::classroom::participants::Participants;
use crate::classroom::{Assignment, GradebookSettings};
use crate::error::Result;
use crate::input::people::name_columns;
use crate::input::{Labelled, is_course_column};
use crate::results::format::assignment::{ColumnRole, ENROLLED, QUESTION};
use crate::results::looks_like_formula;
use crate::spreadsheet::{PersonField, TextTable, column_key, header_index, is_blank, is_email};
use crate::text::parse::excerpt;

const MAX_OFFERED_HEADERS: usize = 3;

pub fn is_canvas(table: &TextTable) -> bool {
    let has = |header: &str| header_index(&table.columns, header).is_some();
    has("sis_login_id") || has("sis_user_id") || (has("student") && has("id"))
}

/// The columns of the people's table by which a course system knows them.
pub fn identifying_columns(
    header: &Labelled<String>,
    people: &Participants,
    assignment: &Assignment,
) -> Result<Vec<usize>> {
    let table = &people.table;
    let is_canvas = is_canvas(table);
    let given = [ColumnRole::Id, ColumnRole::Name]
        .map(|role| given_columns(table, assignment, role))
        .concat();
    let is_words = |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count() > 2;
    let is_kept = |&column: &usize| {
        PersonField::of(&table.columns[column]).is_some()
            || given.contains(&column)
            || (is_canvas && is_course_column(&table.columns[column]))
            || name_columns(&table.columns).contains(&column)
            // A column of codes under an unknown header may be a grade, but not one of words.
            || (people.identifying.contains(&column) && table.mostly(column, is_words))
    };
    let columns: Vec<usize> = (0..table.columns.len()).filter(is_kept).collect();
    let key = column_key(&header.value);
    if columns.is_empty() {
        return Err(header.error("no column says who people are; name one with `columns.id`"));
    } else if key.is_empty()
        || looks_like_formula(&key)
        || columns.iter().any(|&column| column_key(&table.columns[column]) == key)
    {
        return Err(
            header.error("give the header of the assignment's own column, such as \"Homework 1\"")
        );
    }
    reject_formulas(header, table, &columns, assignment)?;
    Ok(columns)
}

/// The index of the assignment's column in the class list, unless it has none yet. `identifying`
/// has the headers that say who people are.
pub fn grade_column(
    settings: &GradebookSettings,
    headers: &[String],
    identifying: &[&String],
) -> Result<Option<usize>> {
    let header = &settings.header;
    let folded = |text: &str| text.nfc().flat_map(char::to_lowercase).collect::<String>();
    let wanted = folded(&header.value);
    let mut matches = (0..headers.len()).filter(|&column| folded(&headers[column]) == wanted);
    match (matches.next(), matches.next()) {
        (Some(column), None) => return Ok(Some(column)),
        (Some(_), Some(_)) => {
            return Err(header.error(
                "the class list has two columns with this header; rename or delete the one that \
                 is not this assignment's",
            ));
        }
        (None, _) => {}
    }
    let may_hold_grades = |other: &&String| {
        !identifying.contains(other)
            && !is_course_column(other)
            && ![QUESTION, ENROLLED].contains(&&*column_key(other))
    };
    let mut others: Vec<&String> = headers.iter().filter(may_hold_grades).collect();
    if settings.is_new_column || others.is_empty() {
        return Ok(None);
    }
    // Course systems add words at either end of a title.
    let wanted = excerpt(&wanted);
    others.sort_by_cached_key(|other| {
        let other = folded(other);
        let likeness = strsim::sorensen_dice(&other, &wanted);
        (!other.contains(&wanted), 1_000 - (1_000.0 * likeness) as usize)
    });
    let lines: String = others
        .iter()
        .take(MAX_OFFERED_HEADERS)
        .map(|other| format!("  gradebook = {}\n", toml::Value::from(other.as_str())))
        .collect();
    Err(header.error(format!(
        "the class list has no column {:?}, so the grades that people have cannot be protected; \
         give its header exactly. The closest:\n{lines}If the assignment has no column yet, \
         add\n  new_column = true",
        excerpt(&header.value)
    )))
}

/// An upload needs ids unchanged, so they cannot be escaped like other text.
fn reject_formulas(
    header: &Labelled<String>,
    table: &TextTable,
    columns: &[usize],
    assignment: &Assignment,
) -> Result<()> {
    let given = given_columns(table, assignment, ColumnRole::Id);
    let is_id = |&&column: &&usize| match PersonField::of(&table.columns[column]) {
        Some(heading) => heading.is_code(),
        None => given.contains(&column) || table.mostly(column, is_email),
    };
    for &column in columns.iter().filter(is_id) {
        if let Some(id) =
            table.rows.column(column).find(|id| looks_like_formula(id) && !is_blank(id))
        {
            return Err(header.error(format!(
                "a spreadsheet would run the `{}` {:?} as a formula, and an upload needs it \
                 unchanged; correct it, or delete that column from the list",
                table.columns[column],
                excerpt(id)
            )));
        }
    }
    Ok(())
}

/// The columns to which the config's `columns` gives this role.
fn given_columns(table: &TextTable, assignment: &Assignment, role: ColumnRole) -> Vec<usize> {
    let headers = assignment.headers.get(&role).into_iter().flatten();
    headers.filter_map(|header| header_index(&table.columns, header)).collect()
}
