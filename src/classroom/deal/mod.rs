//! A roster's deal: everybody keeps what they had, and newcomers get the next unused puzzles.

mod dealing;
mod earlier;
mod keeping;
mod recognising;
mod standing;

pub use earlier::{DEAL_FILE, Earlier, Standing};

use std::collections::BTreeMap;

use self::dealing::Dealing;
use self::earlier::DealRows;
use self::recognising::{Holder, Recognised, recognise};
use self::standing::{check_same_class, check_same_ids, standing_deal};
use crate::classroom::{Assignment, PuzzleKind};
use crate::error::{BadRows, Result};
use crate::experiment::population::{Pick, Population, QuestionSlot};
use crate::experiment::{DrawSettings, SelectionContext};
use crate::input::people::People;
use crate::spreadsheet::TextTable;
use crate::text::format::{format_ranges, pluralize, summarize_names};

pub struct Deal<I> {
    /// For each person on the roster and then each leaver, in the order of their questions.
    hands: Vec<Vec<I>>,
    /// By person, the questions' numbers, where rows were deleted after the answers came.
    gapped: BTreeMap<usize, Vec<u32>>,
    /// For each person on the roster, how many are posed. Any others wait for `each` to rise again.
    posed: usize,
    /// In the roster's columns.
    leavers: TextTable,
}

/// What a deal is made from.
pub struct Roster<'a> {
    pub table: &'a TextTable,
    pub people: &'a People,
    pub places: &'a [usize],
    pub draws: &'a DrawSettings,
    pub(super) assignment: &'a Assignment,
}

impl<I: Clone + Eq + std::hash::Hash> Deal<I> {
    pub fn make<P: Population<Instance = I>, K: PuzzleKind<Instance = I>>(
        roster: &Roster,
        populations: &[P],
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let earlier = standing_deal(roster, K::COLUMNS, context)?;
        let recognised = recognise(roster.people, roster.table, &earlier);
        check_same_ids(roster, &earlier, &recognised, context)?;
        let holders = recognised
            .holders
            .iter()
            .map(Option::as_ref)
            .chain(recognised.leavers.iter().map(Some));
        let mut hands = read_hands(&earlier, holders, populations, kind)?;
        let leavers = leavers(roster.table, &earlier, &recognised);
        tell(roster, &earlier, &recognised, &leavers, context);
        check_same_class(roster, &earlier, &recognised, context)?;
        let people = roster.table.rows.len();
        let each = roster.draws.each as usize;
        let held_before = Vec::from_iter(hands[..people].iter().map(Vec::len));
        let mut gapped = BTreeMap::new();
        // What was answered is what was handed out, so with answers nothing is dealt or renumbered.
        if roster.assignment.submissions.is_some() {
            gapped.extend(recognised.holders.iter().enumerate().filter_map(|(person, rows)| {
                Some((person, earlier.gapped_numbers(rows.as_ref()?)?))
            }));
        } else {
            let listed = kind.selection().picks.as_deref();
            populations
                .iter()
                .try_for_each(|it| top_up(&mut hands, it, listed, roster, context))?;
        }
        for person in (0..people).filter(|person| !gapped.contains_key(person)) {
            put_spares_last(&mut hands[person], populations, each);
        }
        let new = Vec::from_iter(
            (0..people).filter(|&it| hands[it].len() > held_before[it]).map(|it| it as i64 + 1),
        );
        if roster.assignment.has_handout && (1..people).contains(&new.len()) {
            let pages = if new.len() == 1 { "page" } else { "pages" };
            context.notice(format!(
                "New in the handout, to print: {pages} {}. If a sheet takes several pages, go by \
                 the number at its foot.",
                format_ranges(&new).replace("..", "-")
            ));
        }
        Ok(Self { hands, gapped, posed: each * populations.len(), leavers })
    }

    /// How many each person should have.
    pub fn questions(&self) -> usize {
        self.posed
    }

    /// A person's instances, each with the number of its question.
    fn numbered(&self, person: usize) -> impl Iterator<Item = (u32, &I)> {
        let numbers = self.gapped.get(&person);
        let number = move |place: usize| numbers.map_or(place as u32 + 1, |numbers| numbers[place]);
        self.hands[person].iter().enumerate().map(move |(place, it)| (number(place), it))
    }

    /// Each person's questions, person after person.
    pub fn picks(&self) -> Vec<Pick<I>> {
        let sheet = |sheet: usize| {
            let posed =
                self.numbered(sheet).filter(|&(question, _)| question as usize <= self.posed);
            posed.map(move |(question, instance)| Pick {
                instance: instance.clone(),
                row: Some(sheet),
                slot: Some(QuestionSlot { sheet: sheet as u32, question }),
            })
        };
        (0..self.hands.len() - self.leavers.rows.len()).flat_map(sheet).collect()
    }

    /// Visits the rows of `deal.csv`.
    pub fn each_row(&self, kind: &impl PuzzleKind<Instance = I>, mut visit: impl FnMut(&[&str])) {
        let roster = &*kind.selection().carried;
        let people = roster.rows.len();
        for person in 0..self.hands.len() {
            let (table, row) =
                person.checked_sub(people).map_or((roster, person), |row| (&self.leavers, row));
            for (question, instance) in self.numbered(person) {
                let enrolled =
                    if person < people && question as usize <= self.posed { "1" } else { "0" };
                let (question, instance) = (question.to_string(), kind.cells(instance));
                let own = [&question].into_iter().chain(&instance).map(String::as_str);
                visit(&Vec::from_iter(table.cells(row).chain(own).chain([enrolled])));
            }
        }
    }
}

fn read_hands<'a, P: Population>(
    earlier: &DealRows,
    holders: impl Iterator<Item = Option<&'a Holder>>,
    populations: &[P],
    kind: &impl PuzzleKind<Instance = P::Instance>,
) -> Result<Vec<Vec<P::Instance>>> {
    let mut bad_rows = BadRows::default();
    let mut read = |&row: &usize| {
        let instance =
            kind.read(&Vec::from_iter(earlier.instances.row(row).take(2))).and_then(|instance| {
                let fits = populations.iter().any(|population| population.holds(&instance));
                if fits {
                    Ok(instance)
                } else {
                    Err("this has another number of dice than `count`".to_owned())
                }
            });
        instance.map_err(|cause| bad_rows.add(&earlier.path, earlier.entries[row].line, cause)).ok()
    };
    let hands =
        holders.map(|rows| rows.into_iter().flatten().filter_map(&mut read).collect()).collect();
    bad_rows.finish(&earlier.path).map(|()| hands)
}

/// Deals the people of the roster what they lack of a population, and nothing that anybody holds.
fn top_up<P: Population>(
    hands: &mut [Vec<P::Instance>],
    population: &P,
    listed: Option<&[Pick<P::Instance>]>,
    roster: &Roster,
    context: &mut SelectionContext,
) -> Result<()> {
    let held = hands.iter().flatten().filter(|it| population.holds(it)).cloned().collect();
    let holders = hands.iter().filter(|hand| hand.iter().any(|it| population.holds(it))).count();
    let dealing = Dealing { population, listed, draws: roster.draws, held, holders };
    let hands = &mut hands[..roster.table.rows.len()];
    if roster.draws.each == 1 {
        return dealing.one_each(hands, roster.places, context.watch);
    }
    if let Some(doubt) = dealing.sheets(hands, context.watch)? {
        context.warn(doubt);
    }
    Ok(())
}

fn leavers(roster: &TextTable, earlier: &DealRows, recognised: &Recognised) -> TextTable {
    let places = earlier.places_of(roster, recognised.keys.as_ref());
    let mut leavers = TextTable { columns: roster.columns.clone(), ..TextTable::default() };
    for rows in &recognised.leavers {
        leavers.rows.push(
            places
                .iter()
                .map(|place| place.map_or("", |place| earlier.people.rows.cell(rows[0], place))),
        );
    }
    leavers
}

/// Moves to the end whatever a hand has of a population beyond `each`.
fn put_spares_last<P: Population>(hand: &mut Vec<P::Instance>, populations: &[P], each: usize) {
    let mut counts = vec![0; populations.len()];
    let spares = Vec::from_iter(hand.extract_if(.., |instance| {
        let count = &mut counts
            [populations.iter().position(|population| population.holds(instance)).unwrap_or(0)];
        *count += 1;
        *count > each
    }));
    hand.extend(spares);
}

/// Says who was dealt, added and left, and what is in doubt.
fn tell(
    roster: &Roster,
    earlier: &DealRows,
    recognised: &Recognised,
    leavers: &TextTable,
    context: &mut SelectionContext,
) {
    let Roster { table, people, .. } = roster;
    let was_enrolled = |rows: &Holder| earlier.entries[rows[0]].was_enrolled;
    let on_roster = |is_such: &dyn Fn(Option<&Holder>) -> bool| {
        let rows = (0..table.rows.len()).filter(|&row| is_such(recognised.holders[row].as_ref()));
        Vec::from_iter(rows.map(|row| people.label(table, row)))
    };
    let kept = recognised.holders.iter().flatten().count();
    if earlier.entries.is_empty() {
        context.notice(format!("Dealt to {}.", pluralize(table.rows.len(), "person")));
        if Earlier(context.previous).standing(context) == Standing::NoDeal {
            let path = context.previous.folder.join(DEAL_FILE);
            context.notice(format!(
                "This is a first deal. It is kept in {}, where later runs must find it.",
                path.display()
            ));
        }
    } else {
        let left = (0..leavers.rows.len()).filter(|&row| was_enrolled(&recognised.leavers[row]));
        let changes = [
            (
                "Added",
                on_roster(&|holder| holder.is_none() && roster.assignment.submissions.is_none()),
            ),
            ("Back", on_roster(&|holder| holder.is_some_and(|rows| !was_enrolled(rows)))),
            ("Left", left.map(|row| people.label(leavers, row)).collect()),
        ];
        context.notice(format!(
            "The deal is kept for {} of the {} on the roster.",
            kept,
            pluralize(table.rows.len(), "person")
        ));
        for (change, names) in changes.iter().filter(|(_, names)| !names.is_empty()) {
            context.notice(format!("{change} ({}): {}.", names.len(), summarize_names(names)));
        }
    }
    context.notice(match recognised.keys.as_ref().map(|(own, _)| own).or(people.keys.first()) {
        Some(key) => format!("People are recognised by {}.", key.title(table)),
        None => "No column tells people apart, so rows count by their place.".to_owned(),
    });
    let renumbered =
        Vec::from_iter(recognised.namesakes_of_leavers.iter().map(|&row| people.label(table, row)));
    if !renumbered.is_empty() {
        context.warn(format!(
            "somebody has left, and somebody of the same name has come with another id: {}. If that \
             is one person, give their old row of {DEAL_FILE} the new id, delete any new row, and \
             run again",
            summarize_names(&renumbered)
        ));
    }
    if recognised.is_doubtful {
        context.warn(
            "the roster has changed, and no column tells all its people apart, so some rows count \
             by their place and may have another's instance; add a column that does, and name it \
             with columns = { id = \"...\" }",
        );
    }
}
