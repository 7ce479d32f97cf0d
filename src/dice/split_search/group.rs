//! A few dice, and the ways to choose from them or split them in two.

use std::hash::{Hash, Hasher};

use crate::dice::Order;
use crate::dice::rules::MAX_GROUP_DICE;

/// Dice in their order, or ascending where the order is free.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    len: usize,
    dice: [i64; MAX_GROUP_DICE],
}

/// Leaves out the unused dice, which are all zero.
impl Hash for Group {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dice().iter().for_each(|die| die.hash(state));
        self.len.hash(state);
    }
}

impl Group {
    pub fn new(dice: &[i64], order: Order) -> Self {
        let mut group = Self { len: dice.len(), ..Self::default() };
        group.dice[..dice.len()].copy_from_slice(dice);
        if order == Order::Any {
            group.dice[..dice.len()].sort_unstable();
        }
        group
    }

    pub fn dice(&self) -> &[i64] {
        &self.dice[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn map(mut self, convert: impl Fn(i64) -> i64) -> Self {
        self.dice[..self.len].iter_mut().for_each(|die| *die = convert(*die));
        self
    }

    fn pick(&self, mask: u32) -> Self {
        let mut picked = Self::default();
        for (index, &die) in self.dice().iter().enumerate() {
            picked.dice[picked.len] = if mask >> index & 1 == 1 { die } else { 0 };
            picked.len += (mask >> index & 1) as usize;
        }
        picked
    }

    /// Every different non-empty selection, smallest first.
    pub fn selections(&self) -> Vec<Self> {
        let mut selections: Vec<Self> = (1..1 << self.len).map(|mask| self.pick(mask)).collect();
        selections.sort_unstable();
        selections.dedup();
        selections
    }

    /// Every distinct split of the dice into a left and a right side.
    pub fn splits(&self, order: Order) -> impl Iterator<Item = (Self, Self)> {
        let repeats = (1..self.len).filter(|&index| self.dice[index] == self.dice[index - 1]);
        let repeats: u32 = repeats.map(|index| 1 << index).sum();
        let is_split = move |&left: &u32| match order {
            Order::Fixed => (left + 1).is_power_of_two(),
            // Of equal dice, the left side takes the first ones.
            Order::Any => left & repeats & !(left << 1) == 0,
        };
        (1..(1 << self.len) - 1).filter(is_split).map(|left| (self.pick(left), self.pick(!left)))
    }
}
