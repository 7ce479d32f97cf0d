//! `gradebook.csv`: who each person is, and their total, to upload to a course system. An upload
//! replaces the grade of everybody who has a row, so only those with something to record have one.

use std::cmp::Ordering;

use super::Puzzles;
use super::class::Marked;
use super::marks::Marking;
use crate::config::{Assignment, Points, parse_points};
use crate::experiment::SelectionContext;
use crate::failure::{BadRows, Result};
use crate::lists::people::name_columns;
use crate::lists::{Given, is_about_course};
use crate::sheet::{
    Heading, Table, column_key, is_blank, is_email, letters_and_digits, place_of_header,
};
use crate::store::format::assignment::{GRADEBOOK, Role};
use crate::store::{CellType, Decimal, Dialect, PlannedTable, Rows, Schema, looks_like_formula};
use crate::text::typed::excerpt;
use crate::text::words::some_of;
use crate::verdict::Verdict;

/// How course systems write the grade of somebody who is excused. Canvas's is first.
const EXCUSED: [&str; 3] = ["EX", "excused", "exempt"];

pub fn is_excused(grade: &str) -> bool {
    EXCUSED.iter().any(|word| grade.eq_ignore_ascii_case(word))
}

/// Points are in ten-thousandths throughout.
pub struct Gradebook {
    /// Among the columns of the people.
    columns: Vec<usize>,
    header: String,
    /// The class list's column with that header, and the points that it says are possible.
    listed: Option<usize>,
    possible: Option<u64>,
    /// Set if totals are scaled to those: what a best answer earns.
    best: Option<u64>,
    /// The people who have a row.
    entered: Vec<usize>,
}

impl Gradebook {
    pub fn new(header: &Given<String>, people: &Marked, assignment: &Assignment) -> Result<Self> {
        let columns = identifying_columns(people, assignment);
        let (table, key) = (&people.table, column_key(&header.value));
        if columns.is_empty() {
            return Err(header.fail("no column says who people are; name one with `columns.id`"));
        } else if key.is_empty()
            || looks_like_formula(&key)
            || columns.iter().any(|&it| column_key(&table.columns[it]) == key)
        {
            return Err(header
                .fail("give the header of the assignment's own column, such as \"Homework 1\""));
        }
        refuse_formulas(header, table, &columns, assignment)?;
        let listed = match &people.class {
            Some((list, _)) => listed_column(header, &list.columns)?,
            None => None,
        };
        let in_row = listed.and_then(|column| assignment.points_possible.get(column));
        // Blackboard and Brightspace have them in the header.
        let in_header = ["Total Pts: ", "MaxPoints:"]
            .iter()
            .find_map(|label| header.value.split_once(label)?.1.split([' ', ']', '>']).next());
        let possible =
            in_row.map(String::as_str).or(in_header).and_then(|it| parse_points(it).ok());
        Ok(Self {
            columns,
            header: header.value.clone(),
            listed,
            possible,
            best: None,
            entered: Vec::new(),
        })
    }

    pub fn planned(&self, people: &Table) -> PlannedTable {
        let mut schema = Schema::new(GRADEBOOK, &[]);
        let headers = self.columns.iter().map(|&place| &people.columns[place]);
        headers.chain([&self.header]).for_each(|header| schema.push(header, CellType::Text));
        schema.is_for_upload = true;
        PlannedTable {
            schema,
            rows: people.rows.len() as u128,
            bytes_per_row: people.bytes_per_row(),
        }
    }

    /// Warns if the header seems meant for a column of the class list, but is not one.
    fn check_header(&self, assignment: &Assignment, context: &mut SelectionContext) {
        let meant = self.listed.and_then(|column| assignment.rows.columns.get(column));
        if let Some(meant) = meant.filter(|meant| column_key(meant) != column_key(&self.header)) {
            context.warn(format!(
                "the class list has a column `{}`; to fill that one rather than make a new one, \
                 give `gradebook` exactly its header",
                excerpt(meant)
            ));
        }
    }

    /// Scales the totals to the points possible, unless `points` says what the best `verdict` earns.
    fn choose_scale(
        &mut self,
        marking: &Marking,
        points: &Points,
        verdict: Verdict,
        context: &mut SelectionContext,
    ) {
        let Some(possible) = self.possible else { return };
        let best = points.ten_thousandths(verdict);
        self.best = (!points.is_given(verdict) && possible > 0).then_some(best);
        let mut fulls = (0..marking.people.count()).map(|person| marking.full_marks(person, best));
        let Some(full) = fulls.find(|&full| full != possible.into()) else { return };
        let [full, possible] = [full, possible.into()].map(spelled);
        if self.best.is_some() {
            context.tell(format!("In gradebook.csv, full marks of {full} are scaled to the {possible} points possible."));
        } else {
            context.warn(format!(
                "full marks are {full}, but the class list has {possible} points possible for \
                 `{}`; make them agree, or leave `{verdict}` out of `points` to scale the totals",
                excerpt(&self.header)
            ));
        }
    }

    /// Decides who has a row, and names the others.
    fn choose_people(
        &mut self,
        marking: &Marking,
        puzzles: &dyn Puzzles,
        points: &Points,
        context: &mut SelectionContext,
    ) {
        let people = &marking.people;
        let list = people.class.as_ref().map(|(list, _)| list).zip(self.listed);
        let [mut excused, mut absent, mut higher, mut changed] = [const { Vec::new() }; 4];
        for person in 0..people.count() {
            let grade = list.map_or("", |(list, column)| list.rows.cell(person, column));
            let has_work = || marking.has_work(person, puzzles);
            // How the new grade compares with one that the person has.
            let change = || {
                let old = parse_points(grade).ok()?;
                let new = self.scaled(marking, person, marking.total(person, puzzles, points)?);
                // Course systems keep two places.
                (new.abs_diff(old.into()) >= 100).then(|| new.cmp(&old.into()))
            };
            let left_out = match change() {
                _ if is_excused(grade) && !marking.is_excused(person) => &mut excused,
                _ if !points.is_given(Verdict::Missing) && !has_work() => &mut absent,
                Some(Ordering::Less) if has_work() && marking.line_of_award(person).is_none() => {
                    &mut higher
                }
                change => {
                    changed.extend(change.map(|_| people.name_of(person)));
                    self.entered.push(person);
                    continue;
                }
            };
            left_out.push(people.name_of(person));
        }
        if changed.len() + higher.len() > 0 {
            context.warn(format!(
                "`{}` already has other grades for {}; check that it is the right column",
                excerpt(&self.header),
                some_of(&[changed, higher.clone()].concat())
            ));
        }
        let for_zero = format!(" To give them 0, set {}.", points.line_with_missing());
        let reasons = [
            (excused, "as the class list has them excused", ""),
            (absent, "as they handed nothing in", &for_zero),
            (
                higher,
                "as the class list has a higher grade",
                " To lower it, give them points in `overrides`.",
            ),
        ];
        for (names, reason, advice) in reasons.iter().filter(|(names, ..)| !names.is_empty()) {
            let (count, names) = (names.len(), some_of(names));
            context.tell(format!("Not in gradebook.csv, {reason} ({count}): {names}.{advice}"));
        }
    }

    fn scaled(&self, marking: &Marking, person: usize, total: u128) -> u128 {
        let Some((best, possible)) = self.best.zip(self.possible) else { return total };
        let full = marking.full_marks(person, best).max(1);
        (2 * total * u128::from(possible) + full) / (2 * full)
    }

    /// Course systems want commas and decimal points, whatever the other tables have. A total of
    /// `None` is that of somebody who is excused.
    pub fn rows(&self, marking: &Marking, totals: &[Option<u128>]) -> Rows {
        let mut rows = Rows::new(Dialect::Comma);
        for &person in &self.entered {
            for &column in &self.columns {
                match marking.people.table.rows.cell(person, column) {
                    blank if is_blank(blank) => rows.text(blank),
                    cell => rows.user_text(cell),
                };
            }
            let total = totals[person].map(|total| self.scaled(marking, person, total));
            rows.text(total.map_or(EXCUSED[0].to_owned(), spelled)).end();
        }
        rows
    }
}

/// An upload needs ids as they are, so they cannot be guarded as other text is.
fn refuse_formulas(
    header: &Given<String>,
    table: &Table,
    columns: &[usize],
    assignment: &Assignment,
) -> Result<()> {
    let given = given_columns(table, assignment, Role::Id);
    let is_id = |&&column: &&usize| match Heading::of(&table.columns[column]) {
        Some(heading) => heading.is_code(),
        None => given.contains(&column) || table.mostly(column, is_email),
    };
    for &column in columns.iter().filter(is_id) {
        if let Some(id) =
            table.rows.column(column).find(|id| looks_like_formula(id) && !is_blank(id))
        {
            return Err(header.fail(format!(
                "a spreadsheet would run the `{}` {:?} as a formula, and an upload needs it \
                 unchanged; correct it, or delete that column from the list",
                table.columns[column],
                excerpt(id)
            )));
        }
    }
    Ok(())
}

/// The class list's column that the header means. With its number lacking or mistyped, the column
/// of that title still has grades to protect.
fn listed_column(header: &Given<String>, columns: &[String]) -> Result<Option<usize>> {
    let (title, number) = title_and_number(&header.value);
    // What looks like its number may be part of the title, as in `Quiz (2024)`.
    let titles = [title, letters_and_digits(&header.value)];
    let has_title = |column: &String| titles.contains(&title_and_number(column).0);
    let has_number = |column: &String| number.is_some() && title_and_number(column).1 == number;
    if let Some(other) = columns.iter().find(|it| has_number(it) && !has_title(it)) {
        return Err(header.fail(format!(
            "its number is that of `{}`, whose grades an upload would replace; copy the \
             assignment's header from the class list",
            excerpt(other)
        )));
    }
    let exact = place_of_header(columns, &column_key(&header.value));
    Ok(exact.or_else(|| columns.iter().position(has_title)))
}

/// Canvas follows a title with its number in brackets, and Moodle with `(Real)`. Any other words
/// there, as in `Quiz (retake)`, are part of the title.
fn title_and_number(header: &str) -> (String, Option<u64>) {
    let (title, bracket) = header.rsplit_once('(').unwrap_or((header, ""));
    let bracket = letters_and_digits(bracket);
    let number = bracket.parse().ok();
    let title = if number.is_some() || bracket == "real" { title } else { header };
    (letters_and_digits(title), number)
}

/// Settles the scale and the people of any gradebook, and checks the overrides against full marks.
pub fn settle(
    gradebook: Option<&mut Gradebook>,
    marking: &Marking,
    puzzles: &dyn Puzzles,
    assignment: &Assignment,
    context: &mut SelectionContext,
) -> Result<()> {
    let points = &assignment.points;
    let verdict = best_verdict(points, puzzles.best());
    if verdict != puzzles.best() {
        context.warn(format!(
            "in `points`, `valid` earns more than `{0}`, which is the better answer; set `{0}` too",
            puzzles.best()
        ));
    }
    let mut is_scaled = false;
    if let Some(gradebook) = gradebook {
        gradebook.check_header(assignment, context);
        gradebook.choose_scale(marking, points, verdict, context);
        gradebook.choose_people(marking, puzzles, points, context);
        is_scaled = gradebook.best.is_some();
    }
    let Some(file) = &assignment.overrides else { return Ok(()) };
    let mut bad_rows = BadRows::default();
    for person in 0..marking.people.count() {
        let Some(line) = marking.line_of_award(person) else { continue };
        let Some(total) = marking.total(person, puzzles, points) else { continue };
        let full = marking.full_marks(person, points.ten_thousandths(verdict));
        if total <= full {
            continue;
        }
        let [total, full] = [total, full].map(spelled);
        let cause = format!("this brings the total to {total}, but full marks are {full}");
        if is_scaled {
            let fix = format!(
                "give at most {full}, which becomes all the points possible, or set `{verdict}` in `points` to what a best answer earns"
            );
            bad_rows.add(
                &file.path,
                line,
                format!("{cause}, which gradebook.csv scales to the points possible; {fix}"),
            );
        } else {
            context.warn(format!("{}:{line}: {cause}; if it is no bonus, lower it", file.file));
        }
    }
    bad_rows.finish(&file.path)
}

fn best_verdict(points: &Points, best: Verdict) -> Verdict {
    let earns = |verdict| points.ten_thousandths(verdict);
    if earns(Verdict::Valid) > earns(best) { Verdict::Valid } else { best }
}

fn spelled(points: u128) -> String {
    Decimal::from_ten_thousandths(points).trimmed()
}

/// The columns to which the config's `columns` gives this role.
fn given_columns(table: &Table, assignment: &Assignment, role: Role) -> Vec<usize> {
    let headers = assignment.headers.get(&role).into_iter().flatten();
    headers.filter_map(|header| place_of_header(&table.columns, header)).collect()
}

fn identifying_columns(people: &Marked, assignment: &Assignment) -> Vec<usize> {
    let table = &people.table;
    let has = |header: &str| place_of_header(&table.columns, header).is_some();
    let is_canvas = has("sis_login_id") || has("sis_user_id") || (has("student") && has("id"));
    let given = [Role::Id, Role::Name].map(|role| given_columns(table, assignment, role)).concat();
    let is_words = |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count() > 2;
    let is_kept = |&place: &usize| {
        Heading::of(&table.columns[place]).is_some()
            || given.contains(&place)
            || (is_canvas && is_about_course(&table.columns[place]))
            || name_columns(&table.columns).contains(&place)
            // A column of codes under an unknown header may be a grade, but not one of words.
            || (people.identifying.contains(&place) && table.mostly(place, is_words))
    };
    (0..table.columns.len()).filter(is_kept).collect()
}
