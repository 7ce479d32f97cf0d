//! Counts, unranks and weights all the sets of one size, in lexicographic order.

use super::{Draw, Face, Order, Supply};

#[derive(Debug, Clone)]
pub struct SetSpace {
    supply: Supply,
    order: Order,
    count: usize,
    /// The most dice of each face that one set can hold.
    caps: Vec<usize>,
    /// With any order, `multisets[face][n]` counts the sets of `n` dice from that face upward.
    multisets: Vec<Vec<u128>>,
}

impl SetSpace {
    pub fn new(supply: &Supply, order: Order, count: usize) -> Self {
        let cap = |&copies: &u32| match supply.draw {
            Draw::Faces => count,
            Draw::Pool => count.min(copies as usize),
        };
        let caps: Vec<usize> = supply.copies.iter().map(cap).collect();
        let mut multisets = Vec::new();
        if order == Order::Any {
            multisets = vec![vec![0; count + 1]; caps.len() + 1];
            multisets[caps.len()][0] = 1;
            for (face, &cap) in caps.iter().enumerate().rev() {
                for n in 0..=count {
                    multisets[face][n] =
                        multisets[face + 1][n.saturating_sub(cap)..=n].iter().sum();
                }
            }
        }
        Self { supply: supply.clone(), order, count, caps, multisets }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether any face can follow any other, so that a set is a number in base `faces`.
    pub fn is_product(&self) -> bool {
        self.order == Order::Fixed && self.supply.draw == Draw::Faces
    }

    /// The number of sets, unless it exceeds 128 bits.
    pub fn size(&self) -> Option<u128> {
        match (self.order, self.supply.draw) {
            (Order::Any, _) => Some(self.multisets[0][self.count]),
            (Order::Fixed, Draw::Faces) => (self.caps.len() as u128).checked_pow(self.count as u32),
            (Order::Fixed, Draw::Pool) => {
                Some(arrangements(&self.caps, self.count)).filter(|&n| n < u128::MAX)
            }
        }
    }

    /// The set numbered `rank`, which is below the size.
    pub fn nth(&self, mut rank: u128) -> Vec<Face> {
        let mut set = Vec::with_capacity(self.count);
        if self.is_product() {
            let base = self.caps.len() as u128;
            for _ in 0..self.count {
                set.push((rank % base) as Face);
                rank /= base;
            }
            set.reverse();
        } else if self.order == Order::Any {
            let mut face = 0;
            while set.len() < self.count {
                let remaining = self.count - set.len();
                // The next die is the highest face from which enough sets remain.
                let from_end = self.multisets[face][remaining] - rank;
                face +=
                    self.multisets[face + 1..].partition_point(|sets| sets[remaining] >= from_end);
                rank = self.multisets[face][remaining] - from_end;
                // More copies of a low face come earlier in the order.
                for copies in (1..=self.caps[face].min(remaining)).rev() {
                    let completions = self.multisets[face + 1][remaining - copies];
                    if rank < completions {
                        set.extend(std::iter::repeat_n(face as Face, copies));
                        break;
                    }
                    rank -= completions;
                }
                face += 1;
            }
        } else {
            let mut caps = self.caps.clone();
            for remaining in (0..self.count).rev() {
                set.push(take_from_pool(&mut caps, remaining, &mut rank));
            }
        }
        set
    }

    /// The number of equally likely rolls or draws that give `set`. With fixed order, `set` may
    /// be only the start of one. See [`Self::weight_bound`].
    #[inline]
    pub fn weight(&self, set: &[Face]) -> u128 {
        let copies = |face: Face| u128::from(self.supply.copies[usize::from(face)]);
        if self.is_product() {
            return set.iter().map(|&face| copies(face)).product();
        }
        let mut weight = 1;
        for (index, &face) in set.iter().enumerate() {
            let taken = set[..index].iter().filter(|&&earlier| earlier == face).count() as u128;
            weight = match (self.order, self.supply.draw) {
                (Order::Fixed, _) => weight * (copies(face) - taken),
                (Order::Any, Draw::Faces) => {
                    weight * copies(face) * (index as u128 + 1) / (taken + 1)
                }
                (Order::Any, Draw::Pool) => weight * (copies(face) - taken) / (taken + 1),
            };
        }
        weight
    }

    /// No set weighs more than this; `None` where weights may not fit 128 bits.
    pub fn weight_bound(&self) -> Option<u128> {
        let max_copies = self.supply.copies.iter().copied().max().unwrap_or(1);
        let orderings =
            if self.order == Order::Any { (1..=self.count as u128).product() } else { 1 };
        u128::from(max_copies).checked_pow(self.count as u32)?.checked_mul(orderings)
    }
}

/// Chooses the next die of the row numbered `rank`, when `remaining` more follow it.
fn take_from_pool(caps: &mut [usize], remaining: usize, rank: &mut u128) -> Face {
    // Faces with equally many copies left have equally many endings.
    let mut completions_by_cap = [None; super::rules::MAX_ROW_DICE + 1];
    for face in 0..caps.len() {
        let cap = caps[face];
        if cap == 0 {
            continue;
        }
        caps[face] -= 1;
        let completions =
            *completions_by_cap[cap].get_or_insert_with(|| arrangements(caps, remaining));
        if *rank < completions {
            return face as Face;
        }
        *rank -= completions;
        caps[face] += 1;
    }
    unreachable!("the rank is below the number of rows")
}

/// The rows of `length` dice with at most `caps[face]` of each face, saturating.
fn arrangements(caps: &[usize], length: usize) -> u128 {
    let mut rows = vec![0u128; length + 1];
    rows[0] = 1;
    for &cap in caps {
        for n in (1..=length).rev() {
            let mut placements = 1;
            for copies in 1..=cap.min(n) {
                placements = placements * (n + 1 - copies) as u128 / copies as u128;
                rows[n] = rows[n].saturating_add(rows[n - copies].saturating_mul(placements));
            }
        }
    }
    rows[length]
}
