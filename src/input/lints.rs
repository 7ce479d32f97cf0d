//! Heuristic checks that a `from` file was interpreted as intended. Each message names the key that
//! fixes it.

use std::collections::BTreeMap;

use super::file::InputFile;
use super::instances::{FIRST_DIE, InstanceColumns, UnreadableInstance};
use crate::error::Result;
use crate::input::Notation;
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::{PersonField, column_key, is_blank, letters_and_digits};
use crate::text::format::{join_list, pluralize};
use crate::text::named::Named;
use crate::text::parse::{excerpt, parse_integer};

const TARGET_WORDS: [&str; 6] = ["target", "goal", "make", "result", "ziel", "objetivo"];

/// Rejects a list of instances whose column is misnamed, since dealing would ignore them.
pub fn reject_misnamed<N: Notation>(
    input: &InputFile,
    has_instances: bool,
    notation: &N,
) -> Result<()> {
    let role = N::ROLES[0];
    // A lone number may be anything.
    let is_instance =
        |cell: &str| cell.contains(|c: char| !c.is_ascii_digit()) && notation.is_unmistakable(cell);
    if has_instances {
        return Ok(());
    }
    let sheet = &input.sheet;
    let first_row = (!sheet.has_header).then(|| input.rows.table.cells(0)).into_iter().flatten();
    if sheet.header.cells.iter().map(String::as_str).chain(first_row).any(is_instance) {
        return Err(sheet.header_error(format!(
            "the file has no header; add a first line that calls this column `{role}`"
        )));
    }
    let is_misnamed = |(column, name): &(usize, &String)| {
        [role.name(), N::KEY, "pendant"].iter().any(|known| looks_like(name, known))
            && input.rows.table.rows.column(*column).any(is_instance)
    };
    match input.rows.table.columns.iter().enumerate().find(is_misnamed) {
        Some((_, name)) => Err(sheet.header_error(format!(
            "there is no `{role}` column, but `{name}` looks like one; set {}, or remove the \
             column to deal each row a new one",
            format_setting(role, name)
        ))),
        None => Ok(()),
    }
}

fn looks_like(header: &str, known: &str) -> bool {
    let key = excerpt(&column_key(header));
    strsim::jaro_winkler(&key, known) >= 0.75
        || strsim::normalized_damerau_levenshtein(&key, known) >= 0.65
}

fn format_setting(role: ColumnRole, header: &str) -> String {
    format!("columns = {{ {role} = {header:?} }}")
}

/// The first column not in `taken` that seems to hold answers.
pub fn likely_answer_column<N: Notation>(
    input: &InputFile,
    taken: &[usize],
    notation: &N,
) -> Option<usize> {
    let table = &input.rows.table;
    let free = (0..table.columns.len()).filter(|column| !taken.contains(column));
    let has_answer_header = |&column: &usize| {
        let header = letters_and_digits(&table.columns[column]);
        let words = ["answer", "moves", "spells", "codes", "equation"];
        words.iter().any(|word| header.contains(word))
            && table.rows.column(column).any(|cell| !is_blank(cell))
    };
    let holds_answers =
        |&column: &usize| table.mostly(column, |cell| notation.looks_like_answer(cell));
    free.clone().find(holds_answers).or_else(|| free.clone().find(has_answer_header))
}

pub fn roster_warnings<N: Notation>(input: &InputFile, notation: &N) -> Vec<String> {
    let table = &input.rows.table;
    let file = input.sheet.path().display();
    let holds_instances =
        |&column: &usize| table.mostly(column, |cell| notation.looks_like_instance(cell));
    let mut warnings = Vec::new();
    if let Some(column) = (0..table.columns.len()).find(holds_instances) {
        let header = &table.columns[column];
        warnings.push(format!(
            "the column `{header}` of {file} holds {}, but new ones are dealt; to use those, set \
             {}",
            N::NOUN,
            format_setting(N::ROLES[0], header)
        ));
    } else if let Some(header) = numbers_column::<N>(input) {
        warnings.push(format!(
            "{file} has a column `{header}`, but none called `dice`, so it is taken for a class \
             list and each row is dealt new dice; to use its own numbers, call their columns \
             die_1, die_2, …, or put them in one called `dice`"
        ));
    } else if N::IS_MARKED
        && let Some(column) = likely_answer_column(input, &[], notation)
    {
        warnings.push(format!(
            "the column `{}` of {file} holds answers, but each row is dealt new {}; to mark them, \
             name this file with `answers`, and the class list with `from`",
            table.columns[column],
            N::NOUN
        ));
    }
    let ignored = [FIRST_DIE, ColumnRole::Target.name(), ColumnRole::Answer.name()];
    warnings.extend(problem_columns_warning::<N>(input, &ignored));
    warnings
}

/// The header of a column that belongs in a list of problems, rather than of people.
fn numbers_column<N: Notation>(input: &InputFile) -> Option<&String> {
    let table = &input.rows.table;
    let is_problem_column = |(column, header): &(usize, &String)| {
        let words = letters_and_digits(header);
        let stem = words.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = stem != words
            && ["", "card", "die", "dice", "number", "num", "n", "tile", "d"].contains(&stem);
        (is_numbered || TARGET_WORDS.contains(&stem))
            && table.mostly(*column, |cell| parse_integer(cell).is_ok())
    };
    let found = table.columns.iter().enumerate().find(is_problem_column);
    if N::ROLES.contains(&ColumnRole::Target) { found.map(|(_, header)| header) } else { None }
}

pub fn list_warnings<N: Notation>(
    input: &InputFile,
    columns: &InstanceColumns,
    is_marked: bool,
    notation: &N,
) -> Vec<String> {
    let ignored = [ColumnRole::Target.name(), ColumnRole::Answer.name()];
    let mut warnings: Vec<_> = problem_columns_warning::<N>(input, &ignored).into_iter().collect();
    let taken: Vec<_> = columns.indices().collect();
    let is_target_like = |header: &&String| TARGET_WORDS.contains(&&*letters_and_digits(header));
    let lacks_target = N::ROLES.contains(&ColumnRole::Target) && !columns.has_target();
    if let Some(header) = input.rows.table.columns.iter().find(is_target_like)
        && lacks_target
    {
        warnings.push(format!(
            "the column `{header}` of {} is not read as the target; if it is that, set {}",
            input.sheet.path().display(),
            format_setting(ColumnRole::Target, header)
        ));
    }
    if N::IS_MARKED
        && !is_marked
        && let Some(column) = likely_answer_column(input, &taken, notation)
    {
        let header = &input.rows.table.columns[column];
        warnings.push(format!(
            "the column `{header}` of {} seems to hold {}, but nothing is marked; to mark it, set \
             {}",
            input.sheet.path().display(),
            N::ANSWER_NOUN.unwrap_or_default(),
            format_setting(ColumnRole::Answer, header)
        ));
    }
    warnings
}

/// A `[dice]` experiment reads none of these columns.
fn problem_columns_warning<N: Notation>(input: &InputFile, headers: &[&str]) -> Option<String> {
    let found = headers
        .iter()
        .filter(|header| input.sheet.column(header).is_ok_and(|column| column.is_some()));
    let found = join_list(found.map(|header| format!("`{header}`")));
    (!N::IS_MARKED && !found.is_empty()).then(|| {
        format!(
            "{} has {found}, which a [dice] experiment does not read; to rate or mark each row's \
             own problem, write [problems.NAME] instead",
            input.sheet.path().display()
        )
    })
}

/// Warns that a header with no known name may really be the first person.
pub fn header_warning(input: &InputFile, is_named: bool) -> Option<String> {
    let header = &input.sheet.header;
    let is_known = is_named || header.cells.iter().any(|name| PersonField::of(name).is_some());
    (input.sheet.has_header && !is_known).then(|| {
        format!(
            "line {} of {} ({}) is taken as the header; if it is a person, add a header above it, \
             and if not, set {}",
            header.line,
            input.sheet.path().display(),
            excerpt(&header.cells.join(", ")),
            format_setting(ColumnRole::Name, &input.rows.table.columns[0])
        )
    })
}

pub fn unreadable_warning(
    input: &InputFile,
    unreadable: &BTreeMap<usize, UnreadableInstance>,
) -> Option<String> {
    let (&row, first) = unreadable.first_key_value()?;
    Some(format!(
        "{} of {} cannot be marked, and marks.csv says why. The first is line {}: {}",
        pluralize(unreadable.len(), "row"),
        input.sheet.path().display(),
        input.rows.lines[row],
        first.cause
    ))
}
