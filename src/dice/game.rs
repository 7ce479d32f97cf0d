//! A game's settings, and the built-in games.

use super::{Division, Draw, Grouping, Operator, Operators, Order, Rules, Supply, Targets, Usage};
use crate::text::named::named_enum;

/// Rules, with the dice and targets that they are played with.
#[derive(Debug, Clone)]
pub struct Game {
    pub rules: Rules,
    pub supply: Supply,
    pub targets: Targets,
}

named_enum! {
    pub enum Preset {
        Classroom = "classroom",
        Boxed = "boxed",
        TwentyFour = "24",
        Countdown = "countdown",
    }
}

impl Preset {
    pub fn count(self) -> usize {
        match self {
            Self::Classroom | Self::Boxed => 3,
            Self::TwentyFour => 4,
            Self::Countdown => 6,
        }
    }

    pub fn game(self) -> Game {
        let free = Rules {
            operators: Operators::ARITHMETIC,
            order: Order::Any,
            grouping: Grouping::Brackets,
            division: Division::Fraction,
            ..Rules::CLASSROOM
        };
        let six_sided = || Supply::new(Draw::Faces, 1..=6);
        let (rules, supply, targets) = match self {
            Self::Classroom => (Rules::CLASSROOM, six_sided(), Targets::new(1..=144)),
            Self::Boxed => (
                Rules {
                    operators: free.operators.with(Operator::Power).with(Operator::Root),
                    ..free
                },
                six_sided(),
                Targets::new((1..=12).flat_map(|a| (1..=12).map(move |b| a * b))),
            ),
            Self::TwentyFour => (
                free,
                Supply::new(Draw::Pool, (1..=13).flat_map(|card| [card; 4])),
                Targets::single(24),
            ),
            Self::Countdown => (
                Rules {
                    division: Division::Exact,
                    usage: Usage::Some,
                    positive_steps: true,
                    ..free
                },
                Supply::new(Draw::Pool, (1..=10).chain(1..=10).chain([25, 50, 75, 100])),
                Targets::new(100..=999),
            ),
        };
        Game { rules, supply, targets }
    }
}
