//! The rules of a dice game, in plain words.

use super::phrases::ranges_in_words;
use crate::dice::{Division, Grouping, Order, Usage};
use crate::results::format::dice::{GameRules, SupplyText};
use crate::text::format::{format_ranges, pluralize, with_thousands_separators};

/// A phrase such as "3 dice, each rolled from the faces 1 to 6".
pub fn dice(game: &GameRules) -> String {
    let counts = format_ranges(&game.count.iter().map(|&count| count as i64).collect::<Vec<_>>());
    let supply = match &game.supply {
        SupplyText::Faces(faces) => {
            format!("each rolled from the faces {}", ranges_in_words(faces))
        }
        SupplyText::Pool(pool) => {
            let layers: Vec<_> = pool.split(", ").collect();
            if layers.len() > 1 && layers.iter().all(|layer| *layer == layers[0]) {
                format!(
                    "drawn from {} each of {}",
                    with_thousands_separators(layers.len()),
                    ranges_in_words(layers[0])
                )
            } else {
                format!("drawn without replacement from {}", ranges_in_words(pool))
            }
        }
    };
    format!("{} dice, {supply}", ranges_in_words(&counts))
}

/// A phrase such as "the 144 targets: 1 to 144".
pub fn targets(game: &GameRules) -> String {
    let GameRules { targets, target_count, .. } = game;
    if targets.contains('d') {
        format!("the {} equally likely rolls of {targets}", with_thousands_separators(target_count))
    } else {
        match target_count {
            1 => format!("the target {targets}"),
            _ => format!("the {}: {}", pluralize(target_count, "target"), ranges_in_words(targets)),
        }
    }
}

pub fn rules(game: &GameRules) -> [String; 2] {
    let order = match game.order {
        Order::Fixed => "Dice keep their order",
        Order::Any => "Dice may be reordered",
    };
    let usage = match game.usage {
        Usage::All => "all must be used",
        Usage::Some => "any of them may be left out",
    };
    let grouping = match game.grouping {
        Grouping::LeftToRight => "apply strictly left to right",
        Grouping::Precedence => "follow the usual precedence, without brackets",
        Grouping::Brackets => "may be bracketed freely",
    };
    let division = match game.division {
        Division::Truncate => "Division drops any remainder.",
        Division::Exact => "A division must leave no remainder.",
        Division::Fraction => "Steps may be exact fractions.",
    };
    let remainder = if game.operators.contains('%') { " % gives the remainder." } else { "" };
    let positive = if game.positive_steps { " Every step must be above zero." } else { "" };
    [
        format!("{order}, and {usage}. The operators are {}, and they {grouping}.", game.operators),
        format!("{division}{remainder}{positive}"),
    ]
}

/// The game in a few phrases, for a subtitle.
pub fn phrases(game: &GameRules) -> [String; 2] {
    let preset = game.rules.game();
    let changed = if preset.rules == game.to_rules() { "" } else { ", changed" };
    let targets = if game.target_count == 1 { "target" } else { "targets" };
    [
        format!("rules “{}”{changed}", game.rules),
        format!("{targets} {}", ranges_in_words(&game.targets)),
    ]
}
