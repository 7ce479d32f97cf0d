//! The rules of dice, from config keys or flags.

use super::commas::is_padded_group;
use super::keys;
use super::raw::{Section, Setting};
use crate::dice::{
    Draw, Game, MAX_FACES, MAX_TARGETS, Operator, Operators, Order, Preset, Supply, Targets,
    parse_dice,
};
use crate::error::Result;
use crate::experiment::Ranges;
use crate::results::format::dice::{GameRules, SupplyText};
use crate::text::format::{format_ranges, with_thousands_separators};
use crate::text::parse::excerpt;

/// The maximum length of `faces` or `pool`, repeats included.
const MAX_SUPPLY: usize = 100_000;

#[derive(Clone)]
pub struct GameSettings {
    pub preset: Preset,
    pub game: Game,
    /// The targets as a config would give them.
    pub targets_text: String,
    /// Whether `faces` or `pool` was given, so that dice outside them are a mistake.
    pub has_custom_supply: bool,
}

impl GameSettings {
    pub fn read(section: &Section) -> Result<Self> {
        let preset = section.read(keys::RULES, Setting::named)?.unwrap_or(Preset::Classroom);
        let Game { mut rules, supply, targets } = preset.game();
        rules.operators = section.read(keys::OPERATORS, read_operators)?.unwrap_or(rules.operators);
        rules.order = section.read(keys::ORDER, Setting::named)?.unwrap_or(rules.order);
        rules.grouping = section.read(keys::GROUPING, Setting::named)?.unwrap_or(rules.grouping);
        rules.division = section.read(keys::DIVISION, Setting::named)?.unwrap_or(rules.division);
        rules.usage = section.read(keys::USE, Setting::named)?.unwrap_or(rules.usage);
        rules.positive_steps =
            section.read(keys::POSITIVE_STEPS, Setting::boolean)?.unwrap_or(rules.positive_steps);
        let custom_supply = match (section.get(keys::FACES), section.get(keys::POOL)) {
            (Some(_), Some(pool)) => {
                return Err(pool.error(
                    "`faces` and `pool` contradict each other; keep `faces` for dice that are \
                     rolled, or `pool` for numbers drawn without replacement",
                ));
            }
            (Some(faces), None) => Some(read_supply(faces, Draw::Faces)?),
            (None, Some(pool)) => Some(read_supply(pool, Draw::Pool)?),
            (None, None) => None,
        };
        let (targets, targets_text) =
            section.read(keys::TARGETS, read_targets)?.unwrap_or_else(|| {
                let text = if preset == Preset::Boxed {
                    "d12*d12".into()
                } else {
                    format_ranges(targets.values())
                };
                (targets, text)
            });
        let has_custom_supply = custom_supply.is_some();
        Ok(Self {
            preset,
            game: Game { rules, supply: custom_supply.unwrap_or(supply), targets },
            targets_text,
            has_custom_supply,
        })
    }

    /// The settings as the manifest keeps them.
    pub fn recorded(&self, counts: &[usize]) -> GameRules {
        let rules = self.game.rules;
        GameRules {
            rules: self.preset,
            count: counts.to_vec(),
            supply: match self.game.supply.draw {
                Draw::Faces => SupplyText::Faces(self.supply_text()),
                Draw::Pool => SupplyText::Pool(self.supply_text()),
            },
            targets: self.targets_text.clone(),
            target_count: self.game.targets.total(),
            operators: rules.operators.to_string(),
            order: rules.order,
            grouping: rules.grouping,
            division: rules.division,
            usage: rules.usage,
            positive_steps: rules.positive_steps,
        }
    }

    pub fn supply_key(&self) -> &'static str {
        if self.game.supply.draw == Draw::Faces { "faces" } else { "pool" }
    }

    /// The faces or pool as a config would give them.
    pub fn supply_text(&self) -> String {
        let Supply { faces, copies, .. } = &self.game.supply;
        let layer = |copy: u32| {
            let with_so_many = faces.iter().zip(copies).filter(|&(_, &copies)| copies > copy);
            format_ranges(&with_so_many.map(|(&face, _)| face).collect::<Vec<_>>())
        };
        (0..).map(layer).take_while(|layer| !layer.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// Reads one set, ascending if the order is free.
    pub fn read_set(&self, text: &str) -> Result<Vec<i64>, String> {
        let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
        if words.skip(1).any(is_padded_group) {
            return Err(format!(
                "{:?} seems to have a comma or a space inside a number; write 1000, not 1,000",
                excerpt(text)
            ));
        }
        let mut dice = parse_dice(text).map_err(|error| error.to_string())?;
        if dice.is_empty() {
            return Err("there are no dice; write them like 1 2 3".into());
        }
        self.game.rules.check_count(dice.len()).map_err(|error| error.to_string())?;
        self.check_supply(&dice)?;
        if self.game.rules.order == Order::Any {
            dice.sort_unstable();
        }
        Ok(dice)
    }

    pub fn check_supply(&self, dice: &[i64]) -> Result<(), String> {
        match self.game.supply.first_unavailable(dice) {
            Some(die) if self.has_custom_supply => Err(format!(
                "`{}` ({}) cannot give this {die}; correct the dice, or add to it",
                self.supply_key(),
                excerpt(&self.supply_text())
            )),
            _ => Ok(()),
        }
    }
}

fn read_supply(setting: &Setting, draw: Draw) -> Result<Supply> {
    let supply = Supply::new(draw, Ranges::integers(setting)?.numbers(setting, MAX_SUPPLY)?);
    check_faces(&supply).map_err(|cause| setting.error(cause))?;
    if let (Draw::Faces, &[only @ (2..)]) = (draw, &supply.faces[..]) {
        setting.warn(format!(
            "every die then shows {only}; for dice with {only} sides, write \"1..{only}\""
        ));
    }
    Ok(supply)
}

pub fn check_faces(supply: &Supply) -> Result<(), String> {
    match supply.faces.len() {
        ..=MAX_FACES => Ok(()),
        faces => Err(format!(
            "{} different faces are too many: the limit is {}; give fewer",
            with_thousands_separators(faces),
            with_thousands_separators(MAX_FACES)
        )),
    }
}

fn read_operators(setting: &Setting) -> Result<Operators> {
    let mut operators = Operators::of(&[]);
    for item in setting.items() {
        let lower = item.text()?.to_lowercase();
        let mut rest = lower.as_str();
        while let Some(start) = rest.find(|c: char| !c.is_whitespace() && c != ',') {
            let unknown = || {
                item.error(format!(
                    "{:?} is not an operator; choose from + - * / % ^ root, in quotes",
                    excerpt(&rest[start..])
                ))
            };
            let (operator, after) = Operator::strip_prefix(&rest[start..]).ok_or_else(unknown)?;
            (operators, rest) = (operators.with(operator), after);
        }
    }
    if operators.is_empty() {
        Err(setting.error("there are no operators; choose from + - * / % ^ root"))
    } else {
        Ok(operators)
    }
}

fn read_targets(setting: &Setting) -> Result<(Targets, String)> {
    if let [only] = setting.items()
        && only.text()?.contains(['d', 'D'])
    {
        let text: String =
            only.text()?.to_lowercase().replace(['×', 'x'], "*").split_whitespace().collect();
        return Ok((Targets::new(rolled_targets(&text).map_err(|cause| only.error(cause))?), text));
    }
    let values = Ranges::integers(setting)?.distinct(setting, MAX_TARGETS)?;
    Ok((Targets::new(values.iter().copied()), format_ranges(&values)))
}

/// Every roll of a sum of products of dice, such as `d12*d12` or `d6+d12`.
fn rolled_targets(text: &str) -> Result<Vec<i64>, String> {
    let combine = |left: Vec<i64>, right: Vec<i64>, step: fn(i64, i64) -> i64| match left.len()
        * right.len()
    {
        ..=MAX_TARGETS => {
            Ok(left.iter().flat_map(|&a| right.iter().map(move |&b| step(a, b))).collect())
        }
        _ => Err(format!(
            "{:?} has too many rolls: the limit is {}; use fewer or smaller dice",
            excerpt(text),
            with_thousands_separators(MAX_TARGETS)
        )),
    };
    let die = |word: &str| match word.strip_prefix('d').and_then(|sides| sides.parse::<u64>().ok())
    {
        Some(sides @ 1..) => Ok((1..=sides.min(MAX_TARGETS as u64 + 1) as i64).collect()),
        _ => Err(format!(
            "{:?} is not a roll of dice; write it like \"d12*d12\" or \"d6+d12\"",
            excerpt(text)
        )),
    };
    if text.len() > 200 {
        return Err("this roll has too many dice; use fewer".into());
    }
    text.split('+').try_fold(vec![0], |sum, term| {
        let product = term
            .split('*')
            .try_fold(vec![1], |product, word| combine(product, die(word)?, |a, b| a * b))?;
        combine(sum, product, |a, b| a + b)
    })
}
