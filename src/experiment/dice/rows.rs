//! The long tables: `sets.csv` and `problems.csv`.

use crate::config::{Carried, DicePlan, DiceTable};
use crate::dice::{Answer, Bracketed, Face, Game, Space};
use crate::experiment::carried;
use crate::runner::LongTable;
use crate::store::CellType::{Decimal as Fraction, Text, Whole};
use crate::store::{Decimal, Dialect, Rows, Schema};

pub fn long_tables(plan: &DicePlan, sets: u64) -> Vec<LongTable> {
    let carried: Option<&Carried> = plan.narrowing.carried.as_ref();
    let most_dice = plan.counts.last().copied().unwrap_or(0);
    let faces = &plan.game.supply.faces;
    let dice_bytes = (faces.iter().map(|face| face.to_string().len() + 1).sum::<usize>()
        * most_dice
        / faces.len()) as u64;
    let table = |table: &DiceTable| {
        let mut schema = Schema::new(&table.to_string(), &[("dice_count", Whole), ("dice", Text)]);
        let (columns, rows_per_set, bytes_per_row): (&[_], _, _) = match table {
            DiceTable::Sets => (
                &[
                    ("weight", Whole),
                    ("solvable_targets", Whole),
                    ("unsolvable_targets", Whole),
                    ("difficulty_pct", Fraction),
                ],
                1,
                20 + 2 * dice_bytes,
            ),
            DiceTable::Problems => (
                &[
                    ("target", Whole),
                    ("solvable", Whole),
                    ("solution", Text),
                    ("codes", Text),
                    ("nearest", Whole),
                ],
                plan.game.targets.values().len() as u128,
                16 + 3 * dice_bytes,
            ),
        };
        columns.iter().for_each(|&(column, cell_type)| schema.push(column, cell_type));
        if *table == DiceTable::Sets {
            (1..=most_dice).for_each(|position| schema.push(&format!("die_{position}"), Whole));
        }
        carried::add_columns(carried, &mut schema);
        LongTable {
            schema,
            rows: u128::from(sets) * rows_per_set,
            bytes_per_row: bytes_per_row + carried::bytes_per_row(carried),
        }
    };
    plan.tables.iter().map(table).collect()
}

/// Writes rows of `sets.csv` from pieces that it spells once: neighbouring sets differ only in
/// their last die, and many share a difficulty.
pub struct SetRows<'a> {
    game: &'a Game,
    space: &'a Space,
    is_weighted: bool,
    most_dice: usize,
    /// All dice but the last, as the two pieces below spell them.
    prefix: Option<Vec<Face>>,
    opening: Rows,
    die_cells: Rows,
    /// Per face, as the last die: the end of the `dice` cell, and the last `die_` cells.
    endings: Vec<Option<[Rows; 2]>>,
    /// Per number of unsolvable targets, the three cells that follow from it.
    scores: Vec<Option<Rows>>,
    dialect: Dialect,
}

impl<'a> SetRows<'a> {
    pub fn new(game: &'a Game, space: &'a Space, most_dice: usize, dialect: Dialect) -> Self {
        Self {
            game,
            space,
            is_weighted: space.weight_bound() != Some(1),
            most_dice,
            prefix: None,
            opening: Rows::new(dialect),
            die_cells: Rows::new(dialect),
            endings: vec![None; game.supply.faces.len()],
            scores: Vec::new(),
            dialect,
        }
    }

    #[inline]
    pub fn write(&mut self, set: &[Face], unsolvable: u32, carried: &[String], rows: &mut Rows) {
        let Some((&last, prefix)) = set.split_last() else { return };
        if !self.prefix.as_ref().is_some_and(|known| known.iter().eq(prefix)) {
            self.write_prefix(prefix);
        }
        let game = self.game;
        let dialect = self.dialect;
        let [closing, last_cells] = self.endings[usize::from(last)].get_or_insert_with(|| {
            let [mut closing, mut cells] = [Rows::new(dialect), Rows::new(dialect)];
            let die = game.supply.faces[usize::from(last)];
            closing.shown(format_args!("{die}]"));
            cells
                .number(die)
                .raw(&Rows::new(dialect).empty().bytes().repeat(self.most_dice - set.len()));
            [closing, cells]
        });
        if self.scores.len() <= unsolvable as usize {
            self.scores.resize(unsolvable as usize + 1, None);
        }
        let score = self.scores[unsolvable as usize].get_or_insert_with(|| {
            let mut cells = Rows::new(dialect);
            let total = game.targets.total();
            cells
                .number(total - unsolvable)
                .number(unsolvable)
                .decimal(Decimal::percent(unsolvable.into(), total.into()));
            cells
        });
        rows.raw(self.opening.bytes()).raw(closing.bytes());
        if self.is_weighted {
            rows.number(self.space.weight(set))
        } else {
            rows.text("1")
        };
        rows.raw(score.bytes()).raw(self.die_cells.bytes()).raw(last_cells.bytes());
        carried::end_row(carried, rows);
    }

    fn write_prefix(&mut self, prefix: &[Face]) {
        let known = self.prefix.get_or_insert_default();
        known.clear();
        known.extend(prefix);
        self.opening.clear();
        self.die_cells.clear();
        self.opening.number(prefix.len() + 1).raw(b"[");
        let mut digits = itoa::Buffer::new();
        for &face in prefix {
            let die = digits.format(self.game.supply.faces[usize::from(face)]).as_bytes();
            self.opening.raw(die).raw(b" ");
            self.die_cells.text(die);
        }
    }
}

pub fn write_problems(
    game: &Game,
    dice: &[i64],
    answers: &[Answer],
    carried: &[String],
    rows: &mut Rows,
) {
    let mut opening = Rows::new(rows.dialect());
    opening.number(dice.len()).shown(Bracketed(dice));
    for (&target, answer) in game.targets.values().iter().zip(answers) {
        rows.raw(opening.bytes()).number(target);
        match answer {
            Answer::Solved(equation) => {
                rows.number(1).shown(format_args!("{equation} = {target}"));
                if game.rules.has_codes() {
                    rows.shown(Bracketed(&equation.codes()))
                } else {
                    rows.empty()
                }
                .empty()
            }
            Answer::Missed { nearest } => rows.number(0).empty().empty().maybe(*nearest),
        };
        carried::end_row(carried, rows);
    }
}
