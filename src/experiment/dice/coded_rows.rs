//! Rows of `problems.csv` where the rules have codes.
//!
//! All of a set's solutions have the same dice in the same positions, and differ only in their
//! operators. So a template is built once per set, and each row fills in its operators, which must
//! be one byte each. `rows::write_answers` is the reference, and handles any other rules.

use crate::dice::{Bracketed, CodedAnswer, Game, Operator, PackedCodes, Rules};
use crate::results::RowBuffer;

pub fn applies(rules: &Rules, count: usize) -> bool {
    rules.has_codes() && count <= PackedCodes::MAX_DICE && !rules.operators.contains(Operator::Root)
}

/// `end_row` adds the carried cells.
pub fn write(
    game: &Game,
    dice: &[i64],
    answers: &[CodedAnswer],
    end_row: impl Fn(&mut RowBuffer),
    rows: &mut RowBuffer,
) {
    let mut start = RowBuffer::new(rows.dialect());
    start.number(dice.len()).display(Bracketed(dice));
    let (mut equation, mut gaps) = (Vec::new(), Vec::new());
    for (index, die) in dice.iter().enumerate() {
        if index > 0 {
            gaps.push(equation.len() + 1);
            equation.extend(b" ? ");
        }
        equation.extend(if *die < 0 { format!("({die})") } else { die.to_string() }.bytes());
    }
    equation.extend(b" = ");
    let mut codes = Bracketed(&vec![0; gaps.len()]).to_string().into_bytes();
    for (&target, answer) in game.targets.values().iter().zip(answers) {
        let mut digits = itoa::Buffer::new();
        let target = digits.format(target);
        rows.raw(start.bytes()).text(target);
        match answer {
            Ok(packed) => {
                for (gap, &offset) in gaps.iter().enumerate() {
                    let operator = packed.operator(gap);
                    equation[offset] = operator.symbol().as_bytes()[0];
                    codes[1 + 2 * gap] = b'0' + operator.code() as u8;
                }
                rows.text("1").raw(&equation).text(target).text(&codes).empty()
            }
            Err(Some(nearest)) => rows.text("0").empty().empty().number(*nearest),
            Err(None) => rows.text("0").empty().empty().empty(),
        };
        end_row(rows);
    }
}

#[cfg(test)]
#[test]
fn the_rows_are_those_of_the_plain_writer() {
    use crate::dice::{Division, Operators, Preset, Solver, Targets, coded_answers};
    use crate::results::Dialect;
    use crate::text::named::Named;

    let mut random = crate::testing::Random::new(24);
    for _ in 0..400 {
        let mut game = Preset::Classroom.game();
        let operators: Vec<_> =
            (0..random.size(1..=6)).map(|_| random.pick(&Operator::ALL[..6])).collect();
        game.rules.operators = Operators::of(&operators);
        game.rules.division = random.pick(Division::ALL);
        game.rules.positive_steps = random.one_in(4);
        game.targets = Targets::new((0..random.size(1..=40)).map(|_| random.int(-20..=40)));
        let dice: Vec<_> = (0..random.size(1..=6)).map(|_| random.int(-3..=12)).collect();
        assert!(applies(&game.rules, dice.len()));
        let dialect = random.pick(Dialect::ALL);
        let mut fast = RowBuffer::new(dialect);
        let mut plain = RowBuffer::new(dialect);
        write(
            &game,
            &dice,
            &coded_answers(&game.rules, &dice, &game.targets).unwrap(),
            RowBuffer::end,
            &mut fast,
        );
        let solver = Solver::for_dice(game.rules, game.targets.clone(), &dice).unwrap();
        super::rows::write_answers(
            &game,
            &dice,
            &solver.answers(&dice).unwrap(),
            RowBuffer::end,
            &mut plain,
        );
        assert_eq!(str::from_utf8(fast.bytes()), str::from_utf8(plain.bytes()));
    }
}
