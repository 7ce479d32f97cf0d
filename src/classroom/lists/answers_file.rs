//! An `answers` file: a row for each submission.

use std::collections::BTreeMap;

use super::doubts;
use super::input::{Input, Reading};
use crate::classroom::people::{People, Repeats, strays};
use crate::config::notation::Notation;
use crate::config::raw::Raw;
use crate::failure::Result;
use crate::format::assignment::Role;
use crate::sheet::Table;
use crate::store::Checksum;

pub struct Submissions {
    /// As the config gives it.
    pub file: String,
    /// The key `answers`, and its place.
    pub label: String,
    pub table: Table,
    pub lines: Vec<u64>,
    /// Why these rows do not fit under the header.
    pub misfits: BTreeMap<usize, String>,
    /// The column that `columns.id` names.
    pub id_column: Option<usize>,
    /// The people as this file alone tells them apart.
    pub people: People,
    /// The headers that `columns.answer` gives.
    pub answer_headers: Vec<String>,
    /// A column to suggest, if those are not there.
    pub answer_like: Option<usize>,
    /// For each cell of an instance, the column in which people quote it.
    pub quoted: Vec<Option<usize>>,
    pub checksum: Checksum,
    pub notice: String,
    pub left_out: Option<String>,
}

impl Submissions {
    pub fn read<N: Notation>(raw: &Raw, notation: &N, reading: &Reading) -> Result<Self> {
        let columns = &reading.columns;
        let mut input = Input::read(raw, reading, &[])?;
        if !input.sheet.has_header {
            let fix = "add a first line that names the columns, one of them `answer`";
            return Err(input.sheet.at_header(format!("the file has no header; {fix}")));
        }
        let notice = input.notice();
        let mut nobody = strays(&input.table);
        let is_header = |&row: &usize| {
            input.table.cells(row).eq(input.sheet.header.cells.iter().map(String::as_str))
        };
        nobody.extend(input.misfits.keys().copied().filter(is_header));
        let left_out = input.leave_out(&nobody);
        let Input { sheet, table, .. } = &input;
        let id_column = columns.find_given(Role::Id, sheet)?;
        if let Some(failure) = columns.missing(Role::Id, sheet).filter(|_| id_column.is_none()) {
            return Err(failure);
        }
        let people = People::recognise(
            table,
            id_column,
            columns.find_given(Role::Name, sheet)?,
            Repeats::Allowed,
        );
        let mut quoted =
            N::ROLES.iter().map(|&role| columns.find(role, sheet)).collect::<Result<Vec<_>>>()?;
        let taken = Vec::from_iter(quoted.iter().flatten().copied().chain(people.columns()));
        let answer_like = doubts::answer_like(&input, &taken, notation);
        // A list of codes looks like dice, so only a pendant is known by its look.
        if N::ROLES == [Role::Start] && quoted[0].is_none() {
            quoted[0] = (0..table.columns.len())
                .find(|&place| table.mostly(place, |cell| notation.is_unmistakable(cell)));
        }
        Ok(Self {
            file: raw.text()?.to_owned(),
            label: raw.label(),
            answer_headers: columns.given(Role::Answer).to_vec(),
            table: input.table,
            lines: input.lines,
            misfits: input.misfits,
            checksum: input.checksum,
            id_column,
            people,
            answer_like,
            quoted,
            notice,
            left_out,
        })
    }
}
