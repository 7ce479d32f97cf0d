//! Deals instances to a roster: everybody keeps what they had, and newcomers get the next unused
//! ones. A deal made by any earlier release must still hold.

mod backup;
mod matching;
mod notices;
mod previous;
mod top_up;
mod validate;

pub use previous::{DEAL_FILE, DealStatus, PreviousDeal};

use std::collections::BTreeMap;

use self::matching::{Holder, RosterMatch, match_roster};
use self::notices::report_changes;
use self::previous::DealRows;
use self::top_up::TopUp;
use self::validate::{check_same_class, check_same_ids, load_valid_deal};
use crate::classroom::{Assignment, PuzzleKind};
use crate::error::{BadRows, Result};
use crate::experiment::population::{Pick, Population, QuestionSlot};
use crate::experiment::{DrawSettings, SelectionContext};
use crate::input::people::People;
use crate::spreadsheet::TextTable;
use crate::text::format::format_ranges;

pub struct Deal<I> {
    /// For each person on the roster and then each leaver, in the order of their questions.
    hands: Vec<Vec<I>>,
    /// By person, the question numbers, where rows were deleted after answers were submitted.
    gapped: BTreeMap<usize, Vec<u32>>,
    /// Questions per person. Any further instances in a hand are kept in case `each` rises again.
    questions: usize,
    /// In the roster's columns.
    leavers: TextTable,
}

/// What a deal is made from.
pub struct Roster<'a> {
    pub table: &'a TextTable,
    pub people: &'a People,
    pub positions: &'a [usize],
    pub draws: &'a DrawSettings,
    pub(super) assignment: &'a Assignment,
}

impl<I: Clone + Eq + std::hash::Hash> Deal<I> {
    pub fn new<P: Population<Instance = I>, K: PuzzleKind<Instance = I>>(
        roster: &Roster,
        populations: &[P],
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let previous = load_valid_deal(roster, K::COLUMNS, context)?;
        let matched = match_roster(roster.people, roster.table, &previous);
        check_same_ids(roster, &previous, &matched, context)?;
        let holders =
            matched.holders.iter().map(Option::as_ref).chain(matched.leavers.iter().map(Some));
        let mut hands = read_hands(&previous, holders, populations, kind)?;
        let leavers = leavers(roster.table, &previous, &matched);
        report_changes(roster, &previous, &matched, &leavers, context);
        check_same_class(roster, &previous, &matched, context)?;
        let people = roster.table.rows.len();
        let each = roster.draws.per_sheet as usize;
        let held_before: Vec<_> = hands[..people].iter().map(Vec::len).collect();
        let mut gapped = BTreeMap::new();
        // The answers are to what was handed out, so with answers nothing is dealt or renumbered.
        if roster.assignment.submissions.is_some() {
            gapped.extend(matched.holders.iter().enumerate().filter_map(|(person, rows)| {
                Some((person, previous.gapped_numbers(rows.as_ref()?)?))
            }));
        } else {
            let listed = kind.selection().picks.as_deref();
            populations.iter().try_for_each(|population| {
                top_up(&mut hands, population, listed, roster, context)
            })?;
        }
        for person in (0..people).filter(|person| !gapped.contains_key(person)) {
            put_spares_last(&mut hands[person], populations, each);
        }
        let new: Vec<_> = (0..people)
            .filter(|&person| hands[person].len() > held_before[person])
            .map(|person| person as i64 + 1)
            .collect();
        if roster.assignment.has_handout && (1..people).contains(&new.len()) {
            let pages = if new.len() == 1 { "page" } else { "pages" };
            context.notice(format!(
                "New in the handout, to print: {pages} {}. If a sheet takes several pages, go by \
                 the number at its foot.",
                format_ranges(&new).replace("..", "-")
            ));
        }
        Ok(Self { hands, gapped, questions: each * populations.len(), leavers })
    }

    pub fn questions(&self) -> usize {
        self.questions
    }

    /// A person's instances, each with the number of its question.
    fn numbered(&self, person: usize) -> impl Iterator<Item = (u32, &I)> {
        let numbers = self.gapped.get(&person);
        let number = move |index: usize| numbers.map_or(index as u32 + 1, |numbers| numbers[index]);
        self.hands[person]
            .iter()
            .enumerate()
            .map(move |(index, instance)| (number(index), instance))
    }

    /// Each person's questions, person after person.
    pub fn picks(&self) -> Vec<Pick<I>> {
        let sheet = |sheet: usize| {
            let asked =
                self.numbered(sheet).filter(|&(question, _)| question as usize <= self.questions);
            asked.map(move |(question, instance)| Pick {
                instance: instance.clone(),
                row: Some(sheet),
                slot: Some(QuestionSlot { sheet: sheet as u32, question }),
            })
        };
        (0..self.hands.len() - self.leavers.rows.len()).flat_map(sheet).collect()
    }

    /// Visits the rows of `deal.csv`.
    pub fn for_each_row(
        &self,
        kind: &impl PuzzleKind<Instance = I>,
        mut visit: impl FnMut(&[&str]),
    ) {
        let roster = &*kind.selection().carried;
        let people = roster.rows.len();
        for person in 0..self.hands.len() {
            let (table, row) =
                person.checked_sub(people).map_or((roster, person), |row| (&self.leavers, row));
            for (question, instance) in self.numbered(person) {
                let enrolled =
                    if person < people && question as usize <= self.questions { "1" } else { "0" };
                let (question, instance) = (question.to_string(), kind.cells(instance));
                let fixed = [&question].into_iter().chain(&instance).map(String::as_str);
                visit(&table.cells(row).chain(fixed).chain([enrolled]).collect::<Vec<_>>());
            }
        }
    }
}

fn read_hands<'a, P: Population>(
    previous: &DealRows,
    holders: impl Iterator<Item = Option<&'a Holder>>,
    populations: &[P],
    kind: &impl PuzzleKind<Instance = P::Instance>,
) -> Result<Vec<Vec<P::Instance>>> {
    let mut bad_rows = BadRows::default();
    let mut read = |&row: &usize| {
        let instance = kind
            .read(&previous.instances.row(row).take(2).collect::<Vec<_>>())
            .and_then(|instance| {
                let fits = populations.iter().any(|population| population.contains(&instance));
                if fits {
                    Ok(instance)
                } else {
                    Err("this has another number of dice than `count`".to_owned())
                }
            });
        instance
            .map_err(|cause| bad_rows.add(&previous.path, previous.entries[row].line, cause))
            .ok()
    };
    let hands =
        holders.map(|rows| rows.into_iter().flatten().filter_map(&mut read).collect()).collect();
    bad_rows.finish(&previous.path).map(|()| hands)
}

/// Deals the people of the roster what they lack of a population, and nothing that anybody holds.
fn top_up<P: Population>(
    hands: &mut [Vec<P::Instance>],
    population: &P,
    listed: Option<&[Pick<P::Instance>]>,
    roster: &Roster,
    context: &mut SelectionContext,
) -> Result<()> {
    let held =
        hands.iter().flatten().filter(|instance| population.contains(instance)).cloned().collect();
    let holders = hands
        .iter()
        .filter(|hand| hand.iter().any(|instance| population.contains(instance)))
        .count();
    let top_up = TopUp { population, listed, draws: roster.draws, held, holders };
    let hands = &mut hands[..roster.table.rows.len()];
    if roster.draws.per_sheet == 1 {
        return top_up.one_each(hands, roster.positions, context.on_progress);
    }
    if let Some(warning) = top_up.sheets(hands, context.on_progress)? {
        context.warn(warning);
    }
    Ok(())
}

fn leavers(roster: &TextTable, previous: &DealRows, matched: &RosterMatch) -> TextTable {
    let columns = previous.column_map(roster, matched.keys.as_ref());
    let mut leavers = TextTable { columns: roster.columns.clone(), ..TextTable::default() };
    for rows in &matched.leavers {
        leavers.rows.push(
            columns.iter().map(|column| {
                column.map_or("", |column| previous.people.rows.cell(rows[0], column))
            }),
        );
    }
    leavers
}

/// Moves to the end whatever a hand has of a population beyond `each`.
fn put_spares_last<P: Population>(hand: &mut Vec<P::Instance>, populations: &[P], each: usize) {
    let mut counts = vec![0; populations.len()];
    let spares: Vec<_> = hand
        .extract_if(.., |instance| {
            let count = &mut counts[populations
                .iter()
                .position(|population| population.contains(instance))
                .unwrap_or(0)];
            *count += 1;
            *count > each
        })
        .collect();
    hand.extend(spares);
}
