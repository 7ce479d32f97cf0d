//! The handout and key for dice problems.

use maud::{Markup, html};

use super::layout::{GridOption, WIDTH_MM, text_mm};
use super::questions::{KeyRecord, Questions};
use crate::dice::{Division, Equation, Grouping, Operator, Order, Usage, parse_dice};
use crate::results::format::dice::SupplyText;
use crate::results::format::problems::{KeyRow, ProblemsSettings};
use crate::table::Number;
use crate::text::format::join_list;

/// Each face's pips, as indices into a 3 × 3 grid.
const PIPS: [&[u32]; 6] =
    [&[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 2, 3, 5, 6, 8]];

const LEFT_TO_RIGHT: &str = "Operators apply strictly from left to right, with no brackets: a + b × c means \
    (a\u{A0}+\u{A0}b)\u{A0}×\u{A0}c.";

pub struct Problems(pub ProblemsSettings);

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
    fn format_solution(&self, solution: &str) -> String {
        let plainest = solution.split_once(" = ").and_then(|(left, target)| {
            let equation =
                Equation::parse(left).ok()?.without_redundant_brackets(&self.0.game.to_rules())?;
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

    const MIN_UNIT_MM: f64 = 5.5;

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
                "Make each target. " (task) ", with any of " (join_list(rules.operators.iter().map(sign))) "."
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

    fn rules_mm(&self) -> f64 {
        const MARGINS_MM: f64 = 7.0;
        text_mm(&self.rules().0.replace("</p>", "\n")) + MARGINS_MM
    }

    fn grids(&self, rows: &[&KeyRow]) -> Vec<GridOption> {
        let has_gaps = self.0.game.to_rules().has_codes();
        // In units of one die. The width includes the number and the target, and the height the
        // line to write on.
        let width = |row: &&KeyRow| {
            let beyond_two_digits = |number: &str| 0.45 * number.len().saturating_sub(2) as f64;
            let dice = row.dice.trim_matches(['[', ']']).split(' ');
            let (per_die, rest) = if has_gaps { (2.1, 2.6) } else { (1.25, 4.0) };
            let dice: f64 = dice.map(|die| per_die + beyond_two_digits(die)).sum();
            dice + rest + beyond_two_digits(&row.target.to_string())
        };
        let width = rows.iter().map(width).fold(1.0, f64::max);
        let (height, min_below_mm) = if has_gaps { (1.35, 2.6) } else { (2.7, 10.0) };
        let grid = |columns: usize| {
            let across = (WIDTH_MM / columns as f64 - 5.0) / width;
            // Many dice run on to further lines.
            let further = (4.0 / across).ceil() - 1.0;
            let height_mm =
                move |unit: f64| (height * unit).max(unit + min_below_mm) + 1.2 * unit * further;
            GridOption {
                columns,
                max_unit_mm: across.clamp(4.0, 11.0),
                height_mm: Box::new(height_mm),
            }
        };
        let mut grids: Vec<GridOption> = (1..=3).map(grid).collect();
        grids.retain(|grid| grid.columns == 1 || grid.max_unit_mm >= Self::MIN_UNIT_MM);
        grids
    }

    fn question(&self, row: &KeyRow) -> Markup {
        let has_gaps = self.0.game.to_rules().has_codes();
        html! {
            div.problem {
                div.posed {
                    @for (index, die) in parse_dice(&row.dice).unwrap_or_default().into_iter().enumerate() {
                        @if has_gaps && index > 0 { span.gap {} }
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
            td.solution { (row.solution.as_deref().map_or("no solution".into(), |solution| self.format_solution(solution))) }
            @if self.0.game.to_rules().has_codes() {
                td { (row.codes.as_deref().unwrap_or_default()) }
            }
            td { (row.rating.format_short()) }
            td { (row.tier.format_short()) }
        }
    }
}
