//! Dealing, marking, the gradebook and handouts, for every kind of puzzle. A [`Classroom`] wraps an
//! experiment: it passes that a plain list of instances, and adds its own tables to the results.
//! `input/` has already read the class's files.
//!
//! | word | meaning |
//! |---|---|
//! | instance | one puzzle: a set of dice, a problem or a pendant |
//! | roster | the people in a `from` file that has no instances |
//! | deal | who has which instances, leavers included |
//! | leaver | somebody in the deal who is no longer on the roster |
//! | holder | one person of the previous deal |
//! | sheet | one person's instances, or the one set that everybody has. `crate::spreadsheet` is about spreadsheets instead |
//! | question | an instance's number on its sheet |
//! | submission | one row of an `answers` file |

mod deal;
mod gradebook;
mod handout;
mod join;
mod marks;
mod participants;
mod points;
mod puzzles;
mod settings;
mod sheets;
mod summary;

pub use deal::DEAL_FILE;
pub use handout::{draft as draft_handout, paths as handout_paths};
pub use points::{Points, parse_points};
pub use settings::{Assignment, GradebookSettings, SelectionConfig};
pub use summary::{AssignmentSummary, is_assignment, may_name_people};

use std::sync::Arc;

use self::deal::Deal;
use self::gradebook::Gradebook;
use self::marks::Marking;
use self::marks::answer_text::strip_markup;
use self::participants::Participants;
use self::puzzles::{PickedPuzzles, PuzzleKind, Puzzles};
use crate::error::{Error, Result};
use crate::experiment::population::{Pick, Population};
use crate::experiment::{DrawSettings, Experiment, Outline, Selection, SelectionContext};
use crate::results::format::assignment::{DealCells, MarkCells, QUESTION, ReviewRow, ScoreCells};
use crate::results::{CellType, Decimal, PlannedTable, Record, RowBuffer, Schema};
use crate::spreadsheet::{TextGrid, TextTable};
use crate::text::format::{pluralize, with_thousands_separators};

/// A handout's limits: on questions, and on the dice or jewels in all of them.
const MAX_QUESTIONS: u64 = 50_000;
const MAX_PARTS: u64 = 1_000_000;

/// Wraps an experiment, adding dealing and marking.
pub struct Classroom<K: PuzzleKind> {
    experiment: K,
    assignment: Assignment,
    /// The experiment's, with the classroom's tables after its summaries.
    outline: Outline,
    people: Option<Arc<Participants>>,
    gradebook: Option<Gradebook>,
    deal: Option<Deal<K::Instance>>,
    marking: Option<Marking>,
    /// The instances that `marking` refers to by index.
    marked_picks: Vec<Pick<K::Instance>>,
}

impl<K: PuzzleKind> Classroom<K> {
    /// `build` constructs the wrapped experiment.
    pub fn new(
        config: SelectionConfig<K::Instance>,
        build: impl FnOnce(Selection<K::Instance>) -> Result<K>,
    ) -> Result<Self> {
        let SelectionConfig { listed, draw, assignment, .. } = config;
        let selection = selection(listed, draw, &assignment);
        let people = Participants::of(&assignment).map(Arc::new);
        // Every row with an inline answer is marked, even if the experiment's filters drop it.
        let marking = selection.picks.as_ref().zip(people.as_ref()).and_then(|(picks, people)| {
            Marking::of_inline_answers(people, &assignment, picks.len())
        });
        let marked_picks =
            marking.as_ref().and_then(|_| selection.picks.clone()).unwrap_or_default();
        let experiment = build(selection)?;
        let gradebook = match (&assignment.gradebook, &people) {
            (Some(settings), Some(people)) => {
                Some(Gradebook::new(settings, people, &assignment, K::BEST)?)
            }
            _ => None,
        };
        let outline = experiment.outline().clone();
        let mut classroom = Self {
            experiment,
            assignment,
            outline,
            people,
            gradebook,
            deal: None,
            marking,
            marked_picks,
        };
        classroom.check_handout()?;
        classroom.outline.summaries.extend(classroom.planned_tables());
        Ok(classroom)
    }

    /// Fails if the handout would be too long to open.
    fn check_handout(&self) -> Result<()> {
        let parts = self.experiment.populations().iter().map(Population::parts).fold(1, usize::max);
        let max_questions = MAX_QUESTIONS.min(MAX_PARTS / parts as u64);
        if !self.assignment.has_handout || self.outline.instances <= max_questions {
            return Ok(());
        }
        Err(Error::new(format!(
            "the handout would have {}, and the limit is {}, since a browser could not print it; \
             lower `each` or `sample`, split the class, or remove `handout` and print from deal.csv",
            pluralize(self.outline.instances, "question"),
            with_thousands_separators(max_questions)
        )))
    }

    /// Whichever of `deal`, `marks`, `scores`, `review` and `gradebook` this run writes.
    fn planned_tables(&self) -> Vec<PlannedTable> {
        let (assignment, picks) = (&self.assignment, u128::from(self.outline.instances));
        let deal = || {
            plan_table::<DealCells>(&self.experiment.selection().carried, Some(K::COLUMNS), picks)
        };
        let mut tables: Vec<_> = assignment.is_roster().then(deal).into_iter().collect();
        let has_submissions = assignment.submissions.is_some();
        if let Some(Participants { table: people, class, .. }) = self.people.as_deref() {
            let count = people.rows.len() as u128;
            let marks = match (has_submissions, class) {
                (true, Some(_)) => picks,
                (true, None) => count * picks,
                (false, _) => count,
            };
            tables.push(plan_table::<MarkCells>(people, Some(K::COLUMNS), marks));
            if has_submissions {
                tables.push(plan_table::<ScoreCells>(people, None, count));
            }
            tables.push(PlannedTable::of::<ReviewRow>(marks));
            tables.extend(self.gradebook.as_ref().map(|gradebook| gradebook.planned(people)));
        }
        tables
    }

    /// Fills the tables of [`Self::planned_tables`].
    fn write_tables(&self, tables: &mut [RowBuffer]) {
        let mut tables = tables.iter_mut();
        let mut next = || tables.next().expect("the table was planned");
        if let Some(deal) = &self.deal {
            let rows = next();
            deal.for_each_row(&self.experiment, |cells| write_row(cells, rows));
        }
        let Some(marking) = &self.marking else { return };
        let marks = next();
        let scores = self.assignment.submissions.is_some().then(&mut next);
        let puzzles = PickedPuzzles { kind: &self.experiment, picks: &self.marked_picks };
        let totals = marking.write(&puzzles, &self.assignment.points, marks, next());
        let Some(scores) = scores else { return };
        for (person, total) in totals.iter().enumerate() {
            marking.people.table.write_cells(person, scores);
            ScoreCells { total_points: total.map(Decimal::from_ten_thousandths) }.write(scores);
        }
        if let Some(gradebook) = &self.gradebook {
            *next() = gradebook.rows(&marking.people.table);
        }
    }
}

impl<K: PuzzleKind> Experiment for Classroom<K> {
    type Tally = K::Tally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn should_print_estimate(&self) -> bool {
        self.experiment.should_print_estimate()
    }

    fn select(&mut self, context: &mut SelectionContext) -> Result<()> {
        self.experiment.select(context)?;
        self.assign_questions(context)?;
        context.record.notices.extend(self.assignment.notices.iter().cloned());
        self.collect_answers(context)?;
        let Some(marking) = &mut self.marking else { return Ok(()) };
        let puzzles = PickedPuzzles { kind: &self.experiment, picks: &self.marked_picks };
        marking.find_misplaced(&puzzles);
        if self.gradebook.is_some() {
            marking.cache_marks(&puzzles);
        }
        gradebook::finalize(self.gradebook.as_mut(), marking, &puzzles, &self.assignment, context)
    }

    fn prepare(&mut self) -> Result<()> {
        self.experiment.prepare()
    }

    fn run_chunk(&self, chunk: u64, rows: &mut [RowBuffer]) -> Result<(K::Tally, u64)> {
        self.experiment.run_chunk(chunk, rows)
    }

    fn summarise(&self, tally: &K::Tally, rows: &mut [RowBuffer]) -> Result<()> {
        let (summaries, classroom_tables) =
            rows.split_at_mut(self.experiment.outline().summaries.len());
        self.write_tables(classroom_tables);
        self.experiment.summarise(tally, summaries)
    }
}

/// The wrapped experiment's input: the listed instances with their rows of the `from` file, and the
/// columns that its tables carry.
fn selection<I>(
    listed: Option<Vec<I>>,
    draws: Option<DrawSettings>,
    assignment: &Assignment,
) -> Selection<I> {
    let Assignment { rows: carried, inline, class, .. } = assignment;
    let rows = 0..carried.rows.len();
    let is_read =
        |row: &usize| inline.as_ref().is_none_or(|inline| !inline.unreadable.contains_key(row));
    let pick = |(row, instance)| Pick { instance, row: Some(row), slot: None };
    let names = class
        .iter()
        .flat_map(|class| rows.clone().map(|row| class.people().full_label(carried, row)));
    let answers = inline.as_ref().map(|inline| {
        let mut answers = TextGrid::default();
        rows.clone().for_each(|row| answers.push([strip_markup(inline.answer(carried, row))]));
        answers
    });
    Selection {
        picks: listed.map(|listed| (0..).filter(is_read).zip(listed).map(pick).collect()),
        draws,
        carried: if assignment.is_kept.contains(&false) {
            Arc::new(carried.with_columns(|column| assignment.is_kept[column]))
        } else {
            carried.clone()
        },
        names_on_handout: assignment.has_handout.then(|| names.collect()),
        answers,
    }
}

fn write_row(cells: &[&str], rows: &mut RowBuffer) {
    for cell in cells {
        rows.user_text(cell);
    }
    rows.end();
}

/// Plans a table with the columns of `people`, then optionally a question number and the `instance`
/// columns, then those of `R`.
fn plan_table<R: Record>(
    people: &TextTable,
    instance: Option<&[(&str, CellType)]>,
    rows: u128,
) -> PlannedTable {
    let question = instance.map(|columns| [&[(QUESTION, CellType::Integer)], columns].concat());
    let fixed = [&question.unwrap_or_default(), R::COLUMNS].concat();
    let mut schema = Schema::new(R::TABLE, &[]);
    for name in people.unique_names(fixed.iter().map(|&(name, _)| name)) {
        schema.push(&name, CellType::Text);
    }
    fixed.iter().for_each(|&(name, cell_type)| schema.push(name, cell_type));
    PlannedTable { schema, rows, bytes_per_row: people.bytes_per_row() + 8 * fixed.len() as u64 }
}
