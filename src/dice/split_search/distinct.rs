//! An insertion-ordered hash set of the values of a group.
//!
//! This is where building a group spends its time. A table of 32-bit indices with linear probing is
//! a sixth the size of a hash map of the values, and seldom has to grow.

use crate::dice::Rational;

const EMPTY: u32 = u32::MAX;
const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;
/// Large groups repeat most of their values, so past this they grow as they need to.
const MAX_RESERVED: u64 = 1 << 13;

pub struct DistinctValues {
    list: Vec<Rational>,
    /// Indices into `list`. The length is a power of two, and at least half are [`EMPTY`].
    slots: Vec<u32>,
}

impl DistinctValues {
    /// With room for the results of about this many steps.
    pub fn for_steps(steps: u64) -> Self {
        let capacity = steps.clamp(1, MAX_RESERVED) as usize;
        let slots = vec![EMPTY; 2 * capacity.next_power_of_two()];
        Self { list: Vec::with_capacity(capacity), slots }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn capacity(&self) -> usize {
        self.list.capacity()
    }

    /// The index of `value` if it is known. Otherwise it gets the next index.
    #[inline(always)]
    pub fn find_or_insert(&mut self, value: Rational) -> Option<usize> {
        let mut slot = self.first_slot(value);
        while let Some(&other) = self.list.get(self.slots[slot] as usize) {
            if other == value {
                return Some(self.slots[slot] as usize);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.slots[slot] = self.list.len() as u32;
        self.list.push(value);
        if 2 * self.list.len() > self.slots.len() {
            self.grow();
        }
        None
    }

    pub fn into_list(self) -> Vec<Rational> {
        self.list
    }

    #[inline(always)]
    fn first_slot(&self, value: Rational) -> usize {
        let mixed = (value.numerator() ^ value.denominator().rotate_left(29)) as u64;
        let product = u128::from(mixed) * MULTIPLIER;
        // Folding keeps the multiples of any one die from crowding together.
        (product >> 64 ^ product) as usize & (self.slots.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![EMPTY; 4 * self.slots.len()];
        for (index, &value) in (0..).zip(&self.list) {
            let mut slot = self.first_slot(value);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = index;
        }
    }
}
