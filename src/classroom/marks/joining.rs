//! Whose is each submission? It goes to the person on whom its identifying columns agree.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result};
use crate::input::people::{Form, IdentityKey, Link, People, links};
use crate::input::{ANSWER, AnswerFile, LINE, NOTE, POINTS};
use crate::results::format::assignment::QUESTION;
use crate::spreadsheet::{Heading, TextTable, column_key};
use crate::text::format::{join_list, summarize_names};

pub struct Joined {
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
    pub dissent: Option<Dissent>,
}

/// A column, by its place, that does not agree with the others about a row.
#[derive(Clone, Copy)]
pub enum Dissent {
    MatchesNobody(usize),
    /// With that person, if it is just one.
    NamesAnother(usize, Option<usize>),
}

/// What one cell says about whose its row is.
#[derive(Clone, Copy, PartialEq)]
enum Says {
    Nothing,
    Nobody,
    One(usize),
    Several,
}

/// A column that identifies people, and what it says about each row.
struct Witness {
    link: Link,
    says: Vec<Says>,
    /// Whether it matches most of its cells, so that one that it does not is probably a slip.
    is_reliable: bool,
}

impl Witness {
    fn new(link: Link, class: &TextTable, submissions: &TextTable) -> Self {
        let mut holders = HashMap::new();
        for person in 0..class.rows.len() {
            let says = holders.entry(link.own.value(class, person));
            says.and_modify(|says| *says = Says::Several).or_insert(Says::One(person));
        }
        holders.insert(String::new(), Says::Nothing);
        let says =
            |row: usize| *holders.get(&link.other.value(submissions, row)).unwrap_or(&Says::Nobody);
        let says = Vec::from_iter((0..submissions.rows.len()).map(says));
        let count = |such: Says| says.iter().filter(|&&says| says == such).count();
        Self {
            is_reliable: 2 * count(Says::Nobody) <= says.len() - count(Says::Nothing),
            link,
            says,
        }
    }

    /// The same with accents kept, if its names are several people's without them.
    fn with_accents(&self, class: &TextTable, submissions: &TextTable) -> Option<Self> {
        let Link { own, other, .. } = &self.link;
        if own.form != Form::BareName || !self.says.contains(&Says::Several) {
            return None;
        }
        let [own, other] = [own, other].map(|key| IdentityKey { form: Form::Name, ..key.clone() });
        Some(Self::new(Link { own, other, shared: 0 }, class, submissions))
    }

    fn names(&self, row: usize) -> Option<usize> {
        if let Says::One(person) = self.says[row] { Some(person) } else { None }
    }

    /// What it has against a row's being this person's.
    fn dissent(
        &self,
        class: &TextTable,
        person: usize,
        submissions: &TextTable,
        row: usize,
    ) -> Option<Dissent> {
        let Link { own, other, .. } = &self.link;
        let column = other.columns[0];
        match self.says[row] {
            Says::One(another) if another != person => {
                Some(Dissent::NamesAnother(column, Some(another)))
            }
            Says::Several if own.value(class, person) != other.value(submissions, row) => {
                Some(Dissent::NamesAnother(column, None))
            }
            // The class list may lack what the person knows.
            Says::Nobody if self.is_reliable && !own.value(class, person).is_empty() => {
                Some(Dissent::MatchesNobody(column))
            }
            _ => None,
        }
    }

    /// Of the rows for which both name one person: for how many they differ, and how many there are.
    fn differences(&self, other: &Self) -> (usize, usize) {
        let both = self
            .says
            .iter()
            .zip(&other.says)
            .filter(|pair| matches!(pair, (Says::One(_), Says::One(_))));
        (both.clone().filter(|(own, other)| own != other).count(), both.count())
    }
}

/// Joins submissions to the rows of `class`, one for each person.
pub fn to_class(people: &People, class: &TextTable, submissions: &AnswerFile) -> Result<Joined> {
    let (file, table) = (&submissions.file, submissions.table());
    let witnesses = witnesses(people, class, submissions)?;
    let Some(first) = witnesses.first() else {
        let (owners, notice) =
            (vec![None; table.rows.len()], format!("{file} has no submissions."));
        return Ok(Joined { owners, columns: Vec::new(), notice, warning: None });
    };
    let by_accents = witnesses.iter().find_map(|it| it.with_accents(class, table));
    let owner = |row: usize| {
        let votes =
            |&person: &usize| witnesses.iter().filter(|it| it.names(row) == Some(person)).count();
        let named = witnesses.iter().filter_map(|it| it.names(row));
        let person = named.min_by_key(|person| Reverse(votes(person)));
        let person = person.or_else(|| by_accents.as_ref()?.names(row))?;
        let dissents = witnesses.iter().filter_map(|it| it.dissent(class, person, table, row));
        let dissent = dissents.min_by_key(|it| matches!(it, Dissent::MatchesNobody(_)));
        Some(Owner { person, dissent })
    };
    let title = first.link.other.title(table);
    let others = join_list(witnesses[1..].iter().map(|it| it.link.other.title(table)));
    let notice = format!(
        "Submissions are joined by their {title} to the class's {}{}.",
        first.link.own.title(class),
        if others.is_empty() { others } else { format!(", and checked against their {others}") }
    );
    let may_count = submissions
        .small_numbers(&first.link.other)
        .is_some_and(|it| it.iter().any(|&number| number <= 3));
    let warning = (may_count
        && submissions.id_column.is_none()
        && first.link.other.is_unique(table))
    .then(|| {
        format!(
            "only {title} says whose the submissions in {file} are, and it may be a form's own \
             counter; if it has the class's numbers, name it with `columns.id`"
        )
    });
    let mut columns = submissions.people.columns();
    columns.extend(witnesses.iter().flat_map(|it| &it.link.other.columns));
    columns.sort_unstable();
    columns.dedup();
    Ok(Joined { owners: (0..table.rows.len()).map(owner).collect(), columns, notice, warning })
}

/// The columns that identify the submissions' authors, best first.
fn witnesses(people: &People, class: &TextTable, submissions: &AnswerFile) -> Result<Vec<Witness>> {
    let table = submissions.table();
    let keys = people.every_key(class);
    let is_small = |link: &Link| submissions.small_numbers(&link.other).is_some();
    let mut found = links(&keys, class, table, None);
    found.retain(|link| {
        is_more_than_chance(link, submissions) && !submissions.is_counter(&link.other)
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
    found.retain(|link| seen.insert(link.other.columns.clone()));
    let mut found = found.into_iter().map(|link| Witness::new(link, class, table));
    let Some(first) = found.next() else { return Ok(Vec::new()) };
    let is_authors = |link: &Link| Heading::of(&table.columns[link.other.columns[0]]).is_some();
    let mut witnesses = vec![first];
    for witness in found {
        let (first, link) = (&witnesses[0].link, &witness.link);
        let (differing, both) = witness.differences(&witnesses[0]);
        let is_counter =
            is_small(link) && differing > 0 && (!is_authors(link) || link.other.is_unique(table));
        // A column that mostly differs names a partner or a tutor, unless its header says otherwise.
        let is_anothers =
            2 * differing > both && (is_small(link) || !(is_authors(link) && is_authors(first)));
        let is_as_good = link.shared == first.shared && is_small(link) == is_small(first);
        if is_anothers && is_as_good && submissions.id_column.is_none() {
            let [first, rival] = [first, link].map(|it| it.other.title(table));
            return Err(cannot_tell(
                &format!("{first} and {rival} name different people"),
                class,
                submissions,
            ));
        }
        if !is_counter && !is_anothers {
            witnesses.push(witness);
        }
    }
    Ok(witnesses)
}

impl Joined {
    /// Fails if there are submissions, and no column says whose they are.
    pub fn require_some(self, class: &TextTable, submissions: &AnswerFile) -> Result<Self> {
        if !self.columns.is_empty() || !submissions.own_fates.iter().any(|fate| fate.is_used()) {
            return Ok(self);
        }
        let file = &submissions.file;
        let which = submissions.id_column.map_or_else(
            || format!("no column of {file} has"),
            |id| format!("`{}` in {file} has none of", submissions.table().columns[id]),
        );
        Err(cannot_tell(
            &format!("{which} the values that tell the class apart"),
            class,
            submissions,
        ))
    }
}

fn cannot_tell(cause: &str, class: &TextTable, submissions: &AnswerFile) -> Error {
    Error::at(
        &submissions.label,
        format!(
            "cannot tell whose submissions are whose: {cause}; name a column of each file with \
             columns = {{ id = [\"...\", \"...\"] }}. The class has {}, and {} has {}",
            summarize_names(&class.columns),
            submissions.file,
            summarize_names(&submissions.table().columns)
        ),
    )
}

/// Whether a link is more than a few values that happen to agree.
fn is_more_than_chance(link: &Link, submissions: &AnswerFile) -> bool {
    let table = submissions.table();
    let column = link.other.columns[0];
    let has_other_job = [ANSWER, POINTS, NOTE, QUESTION, LINE]
        .contains(&&*column_key(&table.columns[column]))
        || submissions.order_columns.contains(&column)
        || submissions.question_column.is_some_and(|it| it.index == column);
    let values: HashSet<String> =
        (0..table.rows.len().min(5_000)).map(|row| link.other.value(table, row)).collect();
    let identifies = submissions.people.keys.iter().any(|key| key.columns == link.other.columns);
    !has_other_job && (identifies || 2 * link.shared >= values.len())
}

/// Without a class, the people are those whom the submissions name. Also gives the first row of each.
pub fn among_themselves(submissions: &AnswerFile) -> (Joined, Vec<usize>) {
    let (key, table) = (submissions.own_key(), submissions.table());
    let notice = match key {
        Some(key) => format!("People are recognised by {}.", key.title(table)),
        None => "No column tells people apart, so each submission counts as a person's.".to_owned(),
    };
    let rows = (0..table.rows.len()).filter(|&row| submissions.own_fates[row].is_used());
    let (first_rows, people) = group(key, table, rows.clone());
    let mut owners = vec![None; table.rows.len()];
    // A mistyped id may be a classmate's, which only the name gives away.
    let names = submissions.people.keys.iter().find(|it| it.form == Form::Name && Some(*it) != key);
    let dissent = |row: usize, first_row: usize| {
        let names = names?;
        let [own, first] = [row, first_row].map(|it| names.value_as(Form::BareName, table, it));
        let is_similar = own.split(' ').any(|word| first.split(' ').any(|it| it == word));
        (own != first && !own.is_empty() && !first.is_empty()).then_some(match is_similar {
            true => Dissent::MatchesNobody(names.columns[0]),
            false => Dissent::NamesAnother(names.columns[0], None),
        })
    };
    for (row, person) in rows.zip(people) {
        let first_row = first_rows[person];
        let dissent = if row == first_row { None } else { dissent(row, first_row) };
        owners[row] = Some(Owner { person, dissent });
    }
    let columns = submissions.people.columns();
    (Joined { owners, columns, notice, warning: None }, first_rows)
}

/// The first row of each person, and each row's person. A row without the key is a person of its own.
pub fn group(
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
