//! The long tables: `sets.csv` and `problems.csv`.

use crate::dice::{Answer, Bracketed, Game};
use crate::experiment::DicePlan;
use crate::results::format::dice::{AnswerRow, DiceTable, SetRow};
use crate::results::{CellType, Decimal, Field, PlannedTable, Record, RowBuffer};
use crate::spreadsheet::TextTable;

pub fn planned(plan: &DicePlan, carried: &TextTable, sets: u64) -> Vec<PlannedTable> {
    let faces = &plan.game.supply.faces;
    let all_faces: usize = faces.iter().map(|face| face.to_string().len() + 1).sum();
    let dice_bytes = (all_faces * plan.max_dice() / faces.len()) as u64;
    let table = |table: &DiceTable| {
        let mut table = match table {
            DiceTable::Sets => {
                let mut schema = SetRow::schema();
                for position in 1..=plan.max_dice() {
                    schema.push(&format!("die_{position}"), CellType::Integer);
                }
                PlannedTable { schema, rows: sets.into(), bytes_per_row: 20 + 2 * dice_bytes }
            }
            DiceTable::Problems => PlannedTable {
                schema: AnswerRow::schema(),
                rows: u128::from(sets) * plan.game.targets.values().len() as u128,
                bytes_per_row: 16 + 3 * dice_bytes,
            },
        };
        carried.add_columns(&mut table);
        table
    };
    plan.tables.iter().map(table).collect()
}

/// Writes a row of `sets.csv`, up to the carried cells.
pub fn write_set(
    plan: &DicePlan,
    dice: &[i64],
    weight: u128,
    unsolvable: u32,
    rows: &mut RowBuffer,
) {
    let targets = plan.game.targets.total();
    SetRow {
        dice_count: dice.len(),
        dice: &Bracketed(dice).to_string(),
        weight,
        solvable_targets: targets - unsolvable,
        unsolvable_targets: unsolvable,
        difficulty_pct: Decimal::percent(unsolvable.into(), targets.into()),
    }
    .write_cells(rows);
    (0..plan.max_dice()).for_each(|position| dice.get(position).copied().write(rows));
}

/// Writes a set's rows of `problems.csv`. `end_row` adds the carried cells.
pub fn write_answers(
    game: &Game,
    dice: &[i64],
    answers: &[Answer],
    end_row: impl Fn(&mut RowBuffer),
    rows: &mut RowBuffer,
) {
    let bracketed = Bracketed(dice).to_string();
    for (&target, answer) in game.targets.values().iter().zip(answers) {
        let (equation, nearest) = answer.solution_and_nearest();
        let with_codes = if game.rules.has_codes() { equation } else { None };
        AnswerRow {
            dice_count: dice.len(),
            dice: &bracketed,
            target,
            solvable: equation.is_some(),
            solution: equation.map(|equation| format!("{equation} = {target}")).as_deref(),
            codes: with_codes.map(|equation| Bracketed(&equation.codes()).to_string()).as_deref(),
            nearest,
        }
        .write_cells(rows);
        end_row(rows);
    }
}
