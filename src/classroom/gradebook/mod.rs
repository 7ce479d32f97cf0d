//! `gradebook.csv`: who each person is, and their total, to upload to a course system. An upload
//! replaces the grade of everybody who has a row, so only those with something to record have one.

mod columns;
mod entry;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::columns::{grade_column, identifying_columns, is_canvas};
use self::entry::{ExistingGrade, Grade, Omission, Outcome, Policy, entry};
use super::marks::Marking;
use super::marks::overrides::EXCUSED;
use super::participants::Participants;
use super::points::{Points, format_points, parse_points};
use super::{Assignment, GradebookSettings, Puzzles};
use crate::error::{BadRows, Result};
use crate::experiment::SelectionContext;
use crate::results::format::assignment::GRADEBOOK;
use crate::results::{CellType, Dialect, PlannedTable, RowBuffer, Schema};
use crate::spreadsheet::{TextTable, is_blank};
use crate::text::format::{join_names, summarize_names};
use crate::text::parse::excerpt;
use crate::verdict::Verdict;

/// Points are in ten-thousandths throughout.
pub struct Gradebook {
    /// The identifying columns, as indices into the participants' table.
    columns: Vec<usize>,
    header: String,
    /// The class list's column with that header.
    grade_column: Option<usize>,
    /// What full marks are scaled to. Without it, totals are uploaded as they are.
    out_of: Option<u64>,
    policy: Policy,
    /// The people who have a row.
    entries: Vec<(usize, Grade)>,
}

impl Gradebook {
    /// `best` is the verdict on an optimal answer.
    pub fn new(
        settings: &GradebookSettings,
        people: &Participants,
        assignment: &Assignment,
        best: Verdict,
    ) -> Result<Self> {
        let columns = identifying_columns(&settings.header, people, assignment)?;
        let identifying: Vec<_> =
            columns.iter().map(|&column| &people.table.columns[column]).collect();
        let headers = people.class.as_ref().map_or(&[][..], |(list, _)| &list.columns);
        let grade_column = grade_column(settings, headers, &identifying)?;
        let header = grade_column.map_or(&settings.header.value, |column| &headers[column]);
        let in_row = grade_column.and_then(|column| assignment.points_possible.get(column));
        let points = &assignment.points;
        Ok(Self {
            columns,
            header: header.clone(),
            grade_column,
            out_of: scale(settings, points_possible(header, in_row), points, best)?,
            policy: Policy {
                is_canvas: is_canvas(&people.table),
                includes_missing: points.is_given(Verdict::Missing),
                includes_doubtful: points.is_given(Verdict::Unreadable),
            },
            entries: Vec::new(),
        })
    }

    pub fn planned(&self, people: &TextTable) -> PlannedTable {
        let mut schema = Schema::new(GRADEBOOK, &[]);
        let headers = self.columns.iter().map(|&column| &people.columns[column]);
        headers.chain([&self.header]).for_each(|header| schema.push(header, CellType::Text));
        schema.is_for_upload = true;
        PlannedTable {
            schema,
            rows: people.rows.len() as u128,
            bytes_per_row: people.bytes_per_row(),
        }
    }

    /// Decides who has a row, and reports the others.
    fn choose_people(
        &mut self,
        marking: &Marking,
        puzzles: &dyn Puzzles,
        points: &Points,
        context: &mut SelectionContext,
    ) {
        let people = &marking.people;
        let best = points.ten_thousandths(puzzles.best());
        let outcome = |person: usize| {
            let score = marking.score(person, puzzles, points);
            let scaled = |total| self.scaled(total, marking.full_marks(person, best));
            Outcome {
                grade: score.total.map_or(Grade::Excused, |total| Grade::Points(scaled(total))),
                has_work: score.has_work,
                is_doubtful: score.is_doubtful,
                has_awarded_points: marking.line_of_award(person).is_some(),
            }
        };
        let outcomes: Vec<Outcome> = (0..people.count()).into_par_iter().map(outcome).collect();

        let list = people.class.as_ref().map(|(list, _)| list).zip(self.grade_column);
        let mut omitted: BTreeMap<Omission, Vec<String>> = BTreeMap::new();
        let (mut changed, mut doubtful) = (Vec::new(), Vec::new());
        for (person, outcome) in outcomes.into_iter().enumerate() {
            let cell = list.map_or("", |(list, column)| list.rows.cell(person, column));
            let existing = ExistingGrade::parse(cell);
            let name = || match existing {
                ExistingGrade::Empty => people.name_of(person),
                _ => format!("{} (has {cell})", people.name_of(person)),
            };
            match entry(existing, outcome, self.policy) {
                Ok(grade) => {
                    changed.extend(is_change(cell, grade).then(|| {
                        format!(
                            "{} (from {cell} to {})",
                            people.name_of(person),
                            format_grade(grade)
                        )
                    }));
                    doubtful.extend(outcome.is_doubtful.then(|| people.name_of(person)));
                    self.entries.push((person, grade));
                }
                Err(omission) => omitted.entry(omission).or_default().push(name()),
            }
        }
        if !changed.is_empty() {
            context.warn(format!(
                "an upload changes the grades that `{}` has for {}; check that it is the right \
                 column",
                excerpt(&self.header),
                summarize_names(&changed)
            ));
        }
        if !doubtful.is_empty() {
            context.warn(format!(
                "as `points` gives `unreadable`, gradebook.csv has {}, though an answer of theirs \
                 in review.csv may be right; settle those in `overrides` first",
                summarize_names(&doubtful)
            ));
        }
        for (omission, names) in omitted {
            let (reason, advice) = explain(omission, points);
            let (count, names) = (names.len(), join_names(&names));
            context
                .notice(format!("Not in gradebook.csv, as {reason} ({count}): {names}. {advice}."));
        }
    }

    fn scaled(&self, total: u128, full: u128) -> u128 {
        let Some(out_of) = self.out_of else { return total };
        (2 * total * u128::from(out_of) + full) / (2 * full.max(1))
    }

    /// Course systems want commas and decimal points, whatever the other tables have.
    pub fn rows(&self, people: &TextTable) -> RowBuffer {
        let mut rows = RowBuffer::new(Dialect::Comma);
        for &(person, grade) in &self.entries {
            for &column in &self.columns {
                match people.rows.cell(person, column) {
                    blank if is_blank(blank) => rows.text(blank),
                    cell => rows.user_text(cell),
                };
            }
            rows.text(format_grade(grade)).end();
        }
        rows
    }
}

fn format_grade(grade: Grade) -> String {
    match grade {
        Grade::Points(points) => format_points(points),
        Grade::Excused => EXCUSED[0].to_owned(),
    }
}

/// From Canvas's row, or from a Blackboard or Brightspace header. 0 counts as not given.
fn points_possible(header: &str, in_row: Option<&String>) -> Option<u64> {
    let in_header = ["Total Pts: ", "MaxPoints:"]
        .iter()
        .find_map(|label| header.split_once(label)?.1.split([' ', ']', '>']).next());
    parse_points(in_row.map(String::as_str).or(in_header)?).ok().filter(|&points| points > 0)
}

/// Full marks in the upload. `None` if totals are not scaled, because `points` gives the `best`
/// verdict.
fn scale(
    settings: &GradebookSettings,
    possible: Option<u64>,
    points: &Points,
    best: Verdict,
) -> Result<Option<u64>> {
    if let Some(cause) = points.inversion(best) {
        return Err(settings.header.error(cause));
    }
    match (possible, &settings.out_of) {
        (Some(possible), Some(out_of)) if out_of.value != possible => Err(out_of.error(format!(
            "the class list has {0} points possible for `{1}`; remove this line, or write\n  \
             out_of = {0}",
            format_points(possible.into()),
            excerpt(&settings.header.value)
        ))),
        (None, None) if !points.is_given(best) => Err(settings.header.error(
            "the class list does not say what full marks are; add the assignment's maximum grade, \
             in a line such as\n  out_of = 100",
        )),
        (_, out_of) => Ok(possible.or(out_of.as_ref().map(|setting| setting.value))),
    }
}

/// Whether uploading `grade` would show as a change of the class list's `cell`.
fn is_change(cell: &str, grade: Grade) -> bool {
    match (ExistingGrade::parse(cell), grade) {
        (ExistingGrade::Empty, _) => false,
        // Course systems show two decimal places.
        (ExistingGrade::Number(old), Grade::Points(new)) => old.abs_diff(new) >= 100,
        (_, Grade::Points(_)) => true,
        (_, Grade::Excused) => cell != EXCUSED[0],
    }
}

/// The reason for an omission, and how to give those people a grade.
fn explain(omission: Omission, points: &Points) -> (&'static str, String) {
    let to_replace = "To replace it, give them points in `overrides`".to_owned();
    let for_zero = |verdict| format!("give them 0, set {}", points.line_with(verdict, 0));
    match omission {
        Omission::Excused => {
            ("they are excused", "Only Canvas imports that, so excuse them by hand".to_owned())
        }
        Omission::OtherGrade => ("they have a grade that is no number of points", to_replace),
        Omission::Doubtful => (
            "an answer of theirs in review.csv may be right",
            format!("Settle it in `overrides`, or to {}", for_zero(Verdict::Unreadable)),
        ),
        Omission::NoWork => {
            ("they handed nothing in", format!("To {}", for_zero(Verdict::Missing)))
        }
        Omission::HigherGrade => ("the class list has a higher grade", to_replace),
    }
}

/// Chooses the gradebook's rows, if there is one, and checks the overrides against full marks.
pub fn finalize(
    gradebook: Option<&mut Gradebook>,
    marking: &Marking,
    puzzles: &dyn Puzzles,
    assignment: &Assignment,
    context: &mut SelectionContext,
) -> Result<()> {
    let (points, verdict) = (&assignment.points, puzzles.best());
    points.inversion(verdict).into_iter().for_each(|cause| context.warn(cause));
    let best = points.ten_thousandths(verdict).max(points.ten_thousandths(Verdict::Valid));
    let people = 0..marking.people.count();
    let out_of = gradebook.as_ref().and_then(|gradebook| gradebook.out_of).map(u128::from);
    let mut fulls = people.clone().map(|person| marking.full_marks(person, best));
    let scaling = out_of.and_then(|out_of| Some([fulls.find(|&full| full != out_of)?, out_of]));
    if let Some([full, out_of]) = scaling.map(|ends| ends.map(format_points)) {
        context.notice(format!("In gradebook.csv, full marks of {full} are scaled to {out_of}."));
    }
    if let Some(gradebook) = gradebook {
        if out_of.is_none() {
            let full = format_points(marking.full_marks(0, best));
            context.notice(format!("In gradebook.csv, full marks are {full}, as `points` says."));
        }
        gradebook.choose_people(marking, puzzles, points, context);
    }
    let Some(file) = &assignment.overrides else { return Ok(()) };
    // A bonus is indistinguishable from points on the upload's scale, unless `points` uses that
    // scale.
    let allows_bonus = out_of.is_none() || (scaling.is_none() && points.is_given(verdict));
    let mut bad_rows = BadRows::default();
    for person in people {
        let Some(line) = marking.line_of_award(person) else { continue };
        let Some(total) = marking.score(person, puzzles, points).total else { continue };
        let full = marking.full_marks(person, best);
        if total <= full {
            continue;
        }
        let [total, full] = [total, full].map(format_points);
        let cause = format!("this brings the total to {total}, but full marks are {full}");
        if allows_bonus {
            context.warn(format!("{}:{line}: {cause}; if it is no bonus, lower it", file.name));
        } else {
            let fix = format!(
                "give at most {full}, which becomes all the points possible, or set `{verdict}` in `points` to what a best answer earns"
            );
            bad_rows.add(
                &file.path,
                line,
                format!("{cause}, which gradebook.csv scales to the points possible; {fix}"),
            );
        }
    }
    bad_rows.finish(&file.path)
}
