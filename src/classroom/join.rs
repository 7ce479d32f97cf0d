//! Joins submissions to people. Each goes to the person on whom most of its identifying columns
//! agree.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result};
use crate::input::people::{IdentityKey, Link, Normalization, People, links};
use crate::input::{ANSWER, AnswerFile, LINE, NOTE, POINTS};
use crate::results::format::assignment::QUESTION;
use crate::spreadsheet::{PersonField, TextTable, column_key};
use crate::text::format::{join_list, summarize_names};

pub struct Join {
    /// For each row of the submissions.
    pub owners: Vec<Option<Owner>>,
    /// The submissions' columns that say whose a row is, ascending.
    pub columns: Vec<usize>,
    pub notice: String,
    pub warning: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Owner {
    pub person: usize,
    pub conflict: Option<Conflict>,
}

/// A column, by index, that disagrees with the others about a row's owner.
#[derive(Clone, Copy)]
pub enum Conflict {
    MatchesNobody(usize),
    /// With that person, if there is exactly one.
    NamesAnother(usize, Option<usize>),
}

/// The result of looking up one cell in the class list.
#[derive(Clone, Copy, PartialEq)]
enum Lookup {
    Blank,
    Nobody,
    One(usize),
    Several,
}

/// An identifying column of the submissions, and whom it matches in each row.
struct JoinColumn {
    link: Link,
    lookups: Vec<Lookup>,
    /// Whether most of its cells match somebody, so that one that does not is probably a typo.
    is_reliable: bool,
}

impl JoinColumn {
    fn new(link: Link, class: &TextTable, submissions: &TextTable) -> Self {
        let mut by_value = HashMap::new();
        for person in 0..class.rows.len() {
            let entry = by_value.entry(link.left.value(class, person));
            entry.and_modify(|lookup| *lookup = Lookup::Several).or_insert(Lookup::One(person));
        }
        by_value.insert(String::new(), Lookup::Blank);
        let look_up = |row: usize| {
            *by_value.get(&link.right.value(submissions, row)).unwrap_or(&Lookup::Nobody)
        };
        let lookups: Vec<_> = (0..submissions.rows.len()).map(look_up).collect();
        let count = |wanted: Lookup| lookups.iter().filter(|&&lookup| lookup == wanted).count();
        Self {
            is_reliable: 2 * count(Lookup::Nobody) <= lookups.len() - count(Lookup::Blank),
            link,
            lookups,
        }
    }

    /// The same column compared with accents, if some name is ambiguous without them.
    fn with_accents(&self, class: &TextTable, submissions: &TextTable) -> Option<Self> {
        let Link { left, right, .. } = &self.link;
        if left.normalization != Normalization::UnaccentedName
            || !self.lookups.contains(&Lookup::Several)
        {
            return None;
        }
        let [left, right] = [left, right]
            .map(|key| IdentityKey { normalization: Normalization::Name, ..key.clone() });
        Some(Self::new(Link { left, right, shared: 0 }, class, submissions))
    }

    fn person(&self, row: usize) -> Option<usize> {
        if let Lookup::One(person) = self.lookups[row] { Some(person) } else { None }
    }

    /// How this column contradicts the row's belonging to `person`, if it does.
    fn conflict(
        &self,
        class: &TextTable,
        person: usize,
        submissions: &TextTable,
        row: usize,
    ) -> Option<Conflict> {
        let Link { left, right, .. } = &self.link;
        let column = right.columns[0];
        match self.lookups[row] {
            Lookup::One(another) if another != person => {
                Some(Conflict::NamesAnother(column, Some(another)))
            }
            Lookup::Several if left.value(class, person) != right.value(submissions, row) => {
                Some(Conflict::NamesAnother(column, None))
            }
            // The class list may lack what the person knows.
            Lookup::Nobody if self.is_reliable && !left.value(class, person).is_empty() => {
                Some(Conflict::MatchesNobody(column))
            }
            _ => None,
        }
    }

    /// Among the rows where both columns match one person: how many disagree, and the total.
    fn differences(&self, other: &Self) -> (usize, usize) {
        let both = self
            .lookups
            .iter()
            .zip(&other.lookups)
            .filter(|pair| matches!(pair, (Lookup::One(_), Lookup::One(_))));
        (both.clone().filter(|(left, right)| left != right).count(), both.count())
    }
}

/// Joins submissions to the rows of `class`, one for each person.
pub fn to_class(people: &People, class: &TextTable, submissions: &AnswerFile) -> Result<Join> {
    let (file, table) = (&submissions.name, submissions.table());
    let join_columns = join_columns(people, class, submissions)?;
    let Some(first) = join_columns.first() else {
        let (owners, notice) =
            (vec![None; table.rows.len()], format!("{file} has no submissions."));
        return Ok(Join { owners, columns: Vec::new(), notice, warning: None });
    };
    let by_accents = join_columns.iter().find_map(|column| column.with_accents(class, table));
    let owner = |row: usize| {
        let votes = |&person: &usize| {
            join_columns.iter().filter(|column| column.person(row) == Some(person)).count()
        };
        let named = join_columns.iter().filter_map(|column| column.person(row));
        let person = named.min_by_key(|person| Reverse(votes(person)));
        let person = person.or_else(|| by_accents.as_ref()?.person(row))?;
        let conflicts =
            join_columns.iter().filter_map(|column| column.conflict(class, person, table, row));
        let conflict =
            conflicts.min_by_key(|conflict| matches!(conflict, Conflict::MatchesNobody(_)));
        Some(Owner { person, conflict })
    };
    let title = first.link.right.title(table);
    let others = join_list(join_columns[1..].iter().map(|column| column.link.right.title(table)));
    let notice = format!(
        "Submissions are joined by their {title} to the class's {}{}.",
        first.link.left.title(class),
        if others.is_empty() { others } else { format!(", and checked against their {others}") }
    );
    let may_be_counter = submissions
        .small_numbers(&first.link.right)
        .is_some_and(|numbers| numbers.iter().any(|&number| number <= 3));
    let warning = (may_be_counter
        && submissions.id_column.is_none()
        && first.link.right.is_unique(table))
    .then(|| {
        format!(
            "only {title} says whose the submissions in {file} are, and it may be a form's own \
             counter; if it has the class's numbers, name it with `columns.id`"
        )
    });
    let mut columns = submissions.people.columns();
    columns.extend(join_columns.iter().flat_map(|column| &column.link.right.columns));
    columns.sort_unstable();
    columns.dedup();
    Ok(Join { owners: (0..table.rows.len()).map(owner).collect(), columns, notice, warning })
}

/// The columns that identify the submissions' authors, best first.
fn join_columns(
    people: &People,
    class: &TextTable,
    submissions: &AnswerFile,
) -> Result<Vec<JoinColumn>> {
    let table = submissions.table();
    let keys = people.matching_keys(class);
    let is_small = |link: &Link| submissions.small_numbers(&link.right).is_some();
    let mut found = links(&keys, class, table, None);
    found.retain(|link| {
        is_more_than_chance(link, submissions) && !submissions.is_counter(&link.right)
    });
    // Small numbers agree with anybody's by chance.
    found.sort_by_cached_key(|link| (is_small(link), Reverse(link.shared)));
    if let Some(id) = submissions.id_column {
        let given = links(&keys, class, table, Some(id))
            .into_iter()
            .min_by_key(|link| Reverse(link.shared));
        found = given.map(|given| [vec![given], found].concat()).unwrap_or_default();
    }
    let mut seen = HashSet::new();
    found.retain(|link| seen.insert(link.right.columns.clone()));
    let mut found = found.into_iter().map(|link| JoinColumn::new(link, class, table));
    let Some(first) = found.next() else { return Ok(Vec::new()) };
    let has_person_header =
        |link: &Link| PersonField::of(&table.columns[link.right.columns[0]]).is_some();
    let mut join_columns = vec![first];
    for candidate in found {
        let (first, link) = (&join_columns[0].link, &candidate.link);
        let (differing, both) = candidate.differences(&join_columns[0]);
        let is_counter = is_small(link)
            && differing > 0
            && (!has_person_header(link) || link.right.is_unique(table));
        // A column that mostly differs names a partner or a tutor, unless its header says otherwise.
        let is_someone_else = 2 * differing > both
            && (is_small(link) || !(has_person_header(link) && has_person_header(first)));
        let is_as_good = link.shared == first.shared && is_small(link) == is_small(first);
        if is_someone_else && is_as_good && submissions.id_column.is_none() {
            let [first, rival] = [first, link].map(|link| link.right.title(table));
            return Err(ambiguous_join(
                &format!("{first} and {rival} name different people"),
                class,
                submissions,
            ));
        }
        if !is_counter && !is_someone_else {
            join_columns.push(candidate);
        }
    }
    Ok(join_columns)
}

impl Join {
    /// Fails if there are submissions, and no column says whose they are.
    pub fn require_columns(self, class: &TextTable, submissions: &AnswerFile) -> Result<Self> {
        if !self.columns.is_empty()
            || !submissions.row_statuses.iter().any(|status| status.is_used())
        {
            return Ok(self);
        }
        let file = &submissions.name;
        let which = submissions.id_column.map_or_else(
            || format!("no column of {file} has"),
            |id| format!("`{}` in {file} has none of", submissions.table().columns[id]),
        );
        Err(ambiguous_join(
            &format!("{which} the values that tell the class apart"),
            class,
            submissions,
        ))
    }
}

fn ambiguous_join(cause: &str, class: &TextTable, submissions: &AnswerFile) -> Error {
    Error::at(
        &submissions.label,
        format!(
            "cannot tell whose submissions are whose: {cause}; name a column of each file with \
             columns = {{ id = [\"...\", \"...\"] }}. The class has {}, and {} has {}",
            summarize_names(&class.columns),
            submissions.name,
            summarize_names(&submissions.table().columns)
        ),
    )
}

/// Whether a link is more than a few values that happen to agree.
fn is_more_than_chance(link: &Link, submissions: &AnswerFile) -> bool {
    let table = submissions.table();
    let column = link.right.columns[0];
    let has_other_job = [ANSWER, POINTS, NOTE, QUESTION, LINE]
        .contains(&&*column_key(&table.columns[column]))
        || submissions.order_columns.contains(&column)
        || submissions.question_column.is_some_and(|question| question.index == column);
    let values: HashSet<String> =
        (0..table.rows.len().min(5_000)).map(|row| link.right.value(table, row)).collect();
    let identifies = submissions.people.keys.iter().any(|key| key.columns == link.right.columns);
    !has_other_job && (identifies || 2 * link.shared >= values.len())
}

/// Without a class list, groups the submissions by their own best key. Also returns each person's
/// first row.
pub fn without_class(submissions: &AnswerFile) -> (Join, Vec<usize>) {
    let (key, table) = (submissions.fallback_key(), submissions.table());
    let notice = match key {
        Some(key) => format!("People are recognised by {}.", key.title(table)),
        None => "No column tells people apart, so each submission counts as a person's.".to_owned(),
    };
    let rows = (0..table.rows.len()).filter(|&row| submissions.row_statuses[row].is_used());
    let (first_rows, people) = group_by_person(key, table, rows.clone());
    let mut owners = vec![None; table.rows.len()];
    // A mistyped id may be a classmate's, which only the name gives away.
    let names = submissions
        .people
        .keys
        .iter()
        .find(|other| other.normalization == Normalization::Name && Some(*other) != key);
    let conflict = |row: usize, first_row: usize| {
        let names = names?;
        let [name, first] =
            [row, first_row].map(|row| names.value_as(Normalization::UnaccentedName, table, row));
        let is_similar = name.split(' ').any(|word| first.split(' ').any(|other| other == word));
        (name != first && !name.is_empty() && !first.is_empty()).then_some(if is_similar {
            Conflict::MatchesNobody(names.columns[0])
        } else {
            Conflict::NamesAnother(names.columns[0], None)
        })
    };
    for (row, person) in rows.zip(people) {
        let first_row = first_rows[person];
        let conflict = if row == first_row { None } else { conflict(row, first_row) };
        owners[row] = Some(Owner { person, conflict });
    }
    let columns = submissions.people.columns();
    (Join { owners, columns, notice, warning: None }, first_rows)
}

/// Returns each person's first row, and each row's person. A row with a blank key is a separate
/// person.
pub fn group_by_person(
    key: Option<&IdentityKey>,
    table: &TextTable,
    rows: impl Iterator<Item = usize>,
) -> (Vec<usize>, Vec<usize>) {
    let mut first_rows = Vec::new();
    let mut by_value = HashMap::new();
    let person = |row: usize| {
        let value = key.map(|key| key.value(table, row)).filter(|value| !value.is_empty());
        let person = value
            .map_or(first_rows.len(), |value| *by_value.entry(value).or_insert(first_rows.len()));
        if person == first_rows.len() {
            first_rows.push(row);
        }
        person
    };
    let people = rows.map(person).collect();
    (first_rows, people)
}
