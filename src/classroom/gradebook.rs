//! `gradebook.csv`: who each person is, and their total, to upload to a course system.

use super::class::marked_people;
use crate::config::Assignment;
use crate::failure::Result;
use crate::sheet::{Heading, Table, column_key};
use crate::store::PlannedTable;
use crate::store::format::assignment::{GRADEBOOK, Role};
use crate::store::{CellType, Decimal, Field, Rows, Schema};
use crate::text::typed::excerpt;

/// Canvas refuses a file unless these follow its ids, as they do in its export.
const CANVAS_COLUMNS: [&str; 3] = ["integration_id", "root_account", "section"];

pub struct Gradebook {
    /// Among the columns of the people.
    columns: Vec<usize>,
    header: String,
    pub warning: Option<String>,
}

impl Gradebook {
    pub fn plan(assignment: &Assignment) -> Result<Option<Self>> {
        let Some(raw) = &assignment.gradebook else { return Ok(None) };
        let header = raw.value.clone();
        let (people, class) = marked_people(assignment);
        let keys = Vec::from_iter(people.columns.iter().map(|it| column_key(it)));
        let has = |key: &str| keys.iter().any(|it| it == key);
        let is_canvas = has("sis_login_id") || has("sis_user_id") || (has("student") && has("id"));
        let given =
            [Role::Id, Role::Name].into_iter().filter_map(|role| assignment.headers.get(&role));
        let given = Vec::from_iter(given.flatten().map(|it| column_key(it)));
        // A column of codes under an unknown header may be a grade, but not one of words.
        let is_recognised = |place: usize| {
            class.as_ref().is_none_or(|class| class.columns().contains(&place))
                && people
                    .mostly(place, |cell| cell.chars().filter(|c| c.is_alphabetic()).count() > 2)
        };
        let is_kept = |&place: &usize| {
            Heading::of(&keys[place]).is_some()
                || given.contains(&keys[place])
                || (is_canvas && CANVAS_COLUMNS.contains(&&*keys[place]))
                || is_recognised(place)
        };
        let columns = Vec::from_iter((0..keys.len()).filter(is_kept));
        let key = column_key(&header);
        if columns.is_empty() {
            return Err(raw.fail("no column says who people are; name one with `columns.id`"));
        } else if key.is_empty() || columns.iter().any(|&place| keys[place] == key) {
            return Err(
                raw.fail("give the header of the assignment's own column, such as \"Homework 1\"")
            );
        }
        let is_longer =
            |own: &String| own.strip_prefix(&key).is_some_and(|rest| rest.starts_with("_("));
        let warning = keys.iter().position(is_longer).filter(|_| !has(&key)).map(|place| {
            raw.warning(format!(
                "the class list has a column `{}`; to fill that one rather than make a new one, \
                 give its whole header",
                excerpt(&people.columns[place])
            ))
        });
        Ok(Some(Self { columns, header, warning }))
    }

    pub fn planned(&self, people: &Table) -> PlannedTable {
        let mut schema = Schema::new(GRADEBOOK, &[]);
        self.columns.iter().for_each(|&place| schema.push(&people.columns[place], CellType::Text));
        schema.push(&self.header, Decimal::TYPE);
        PlannedTable {
            schema,
            rows: people.rows.len() as u128,
            bytes_per_row: people.bytes_per_row(),
        }
    }

    pub fn write_row(&self, people: &Table, person: usize, total: Decimal, rows: &mut Rows) {
        for &place in &self.columns {
            rows.user_text(people.rows.cell(person, place));
        }
        total.write(rows);
        rows.end();
    }
}
