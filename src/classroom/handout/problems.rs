//! Dice problems on paper.

use maud::{Markup, html};

use super::questions::{KeyRecord, Questions, SheetLayout, WIDTH_MM};
use crate::dice::{Division, Equation, Grouping, Operator, Order, Usage, parse_dice};
use crate::store::format::dice::SupplyText;
use crate::store::format::problems::{KeyRow, Settings};
use crate::table::Number;
use crate::text::words::listed;

/// Each face's pips, by their place in a grid of three by three.
const PIPS: [&[u32]; 6] =
    [&[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 2, 3, 5, 6, 8]];

const LEFT_TO_RIGHT: &str = "Operators apply strictly from left to right, with no brackets: a + b × c means \
    (a\u{A0}+\u{A0}b)\u{A0}×\u{A0}c.";

pub struct Problems(pub Settings);

impl KeyRecord for KeyRow {
    fn sheet(&self) -> u32 {
        self.sheet
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn question(&self) -> u32 {
        self.question
    }
}

/// As it is written at school.
fn sign(operator: Operator) -> &'static str {
    match operator {
        Operator::Subtract => "−",
        Operator::Multiply => "×",
        Operator::Divide => "÷",
        Operator::Add | Operator::Remainder | Operator::Power | Operator::Root => operator.symbol(),
    }
}

fn with_school_signs(equation: &str) -> String {
    [Operator::Subtract, Operator::Multiply, Operator::Divide].iter().fold(
        equation.into(),
        |text: String, &operator| {
            text.replace(&format!(" {} ", operator.symbol()), &format!(" {} ", sign(operator)))
        },
    )
}

impl Problems {
    /// With school signs, and only the brackets that change something.
    fn as_a_child_writes(&self, solution: &str) -> String {
        let plainest = solution.split_once(" = ").and_then(|(left, target)| {
            let equation = Equation::parse(left).ok()?.plainest(&self.0.game.to_rules())?;
            Some(format!("{equation} = {target}"))
        });
        with_school_signs(plainest.as_deref().unwrap_or(solution))
    }

    fn has_pips(&self) -> bool {
        matches!(&self.0.game.supply, SupplyText::Faces(faces) if faces == "1..6")
    }

    fn die(&self, die: i64) -> Markup {
        html! {
            @if self.has_pips() && (1..=6).contains(&die) {
                svg.die.pips viewBox="0 0 100 100" role="img" {
                    title { (die) } use href={ "#die-" (die) } {}
                }
            } @else {
                span.die { (die) }
            }
        }
    }
}

impl Questions for Problems {
    type Row = KeyRow;

    fn symbols(&self) -> Markup {
        html! {
            @for (face, pips) in (1..).zip(PIPS) {
                g id={ "die-" (face) } {
                    @for pip in pips {
                        circle cx=(24 + 26 * (pip % 3)) cy=(24 + 26 * (pip / 3)) r="10" {}
                    }
                }
            }
        }
    }

    fn rules(&self) -> Markup {
        let rules = self.0.game.to_rules();
        let has = |operator| rules.operators.contains(operator);
        let task = match (rules.usage, rules.order) {
            (Usage::All, Order::Fixed) => "Use every number once, in the order shown",
            (Usage::All, Order::Any) => "Use every number once, in any order",
            (Usage::Some, Order::Fixed) => {
                "Use any of the numbers, each at most once, in the order shown"
            }
            (Usage::Some, Order::Any) => "Use any of the numbers, each at most once, in any order",
        };
        let has_precedence = (has(Operator::Multiply) || has(Operator::Divide))
            && (has(Operator::Add) || has(Operator::Subtract));
        let precedence =
            if has_precedence { " As usual, × and ÷ come before + and −." } else { "" };
        let grouping = match rules.grouping {
            _ if self.0.game.count.iter().all(|&count| count <= 2) => String::new(),
            Grouping::LeftToRight => LEFT_TO_RIGHT.to_owned(),
            Grouping::Precedence => format!("Use no brackets.{precedence}"),
            Grouping::Brackets => format!("You may use brackets.{precedence}"),
        };
        let division = match rules.division {
            Division::Truncate => "Division drops any remainder.",
            Division::Exact => "A division must leave no remainder.",
            Division::Fraction => "Fractions are allowed on the way.",
        };
        let details = [
            (has(Operator::Divide), division),
            (has(Operator::Remainder), "a % b is the remainder when a is divided by b."),
            (has(Operator::Power), "a ^ b is a to the power b."),
            (has(Operator::Root), "a root b is the a-th root of b."),
            (rules.positive_steps, "Every step must give a number above zero."),
            (!rules.positive_steps && has(Operator::Subtract), "A step may go below zero."),
            (self.0.solvable != Some(true), "If a target cannot be made, write “no solution”."),
        ];
        html! {
            p {
                "Make each target. " (task) ", with any of " (listed(rules.operators.iter().map(sign))) "."
            }
            p {
                @if rules.grouping == Grouping::LeftToRight {
                    strong { (grouping) }
                } @else {
                    (grouping)
                }
            }
            p {
                @for (_, detail) in details.iter().filter(|(applies, _)| *applies) { (detail) " " }
            }
        }
    }

    fn layout(&self, posed: &[&KeyRow], room_mm: f64) -> SheetLayout {
        let has_gaps = self.0.game.to_rules().has_codes();
        let dice = posed.iter().map(|row| row.dice.split(' ').count()).max().unwrap_or(1) as f64;
        // In dice: across with the number and the target, and down with the line to write on.
        let width = if has_gaps { 2.1 * dice + 2.6 } else { 1.25 * dice + 4.0 };
        let height = if has_gaps { 1.35 } else { 2.7 };
        let layout = |columns: usize| {
            let across = (WIDTH_MM / columns as f64 - 5.0) / width;
            let down = room_mm / posed.len().div_ceil(columns) as f64 / height;
            let fitting = across.min(down).min(11.0);
            (fitting, SheetLayout { columns, unit_mm: across.min(down.max(5.5)).clamp(4.0, 11.0) })
        };
        let [one, two] = [1, 2].map(layout);
        if two.0 > one.0 { two.1 } else { one.1 }
    }

    fn question(&self, row: &KeyRow) -> Markup {
        let has_gaps = self.0.game.to_rules().has_codes();
        html! {
            div.problem {
                div.posed {
                    @for (place, die) in parse_dice(&row.dice).unwrap_or_default().into_iter().enumerate() {
                        @if has_gaps && place > 0 { span.gap {} }
                        (self.die(die)) " "
                    }
                    span.target { @if has_gaps { "= " } @else { "make " } (row.target) }
                }
                @if !has_gaps { div.line {} }
            }
        }
    }

    fn key_notes(&self) -> Markup {
        html! {
            p {
                "Any solution is right, not only the one shown. A higher rating is harder, and tiers run from 1, the easiest, to 5."
            }
            (self.rules())
        }
    }

    fn key_headings(&self) -> Vec<&'static str> {
        let codes = self.0.game.to_rules().has_codes().then_some("codes");
        ["", "dice", "target", "solution"]
            .into_iter()
            .chain(codes)
            .chain(["rating", "tier"])
            .collect()
    }

    fn key_cells(&self, rows: &[KeyRow]) -> Markup {
        let row = &rows[0];
        html! {
            td { (row.dice) }
            td { (row.target) }
            td.solution { (row.solution.as_deref().map_or("no solution".into(), |it| self.as_a_child_writes(it))) }
            @if self.0.game.to_rules().has_codes() {
                td { (row.codes.as_deref().unwrap_or_default()) }
            }
            td { (row.rating.figure()) }
            td { (row.tier.figure()) }
        }
    }
}
