//! The counts of `ids-ordered`, from its solution.
//!
//! Its tree has a node for each sorted list of spells that casts none a full cycle. The size of a
//! subtree depends only on its root's spell, how often that has been cast, and the depth left. The
//! search goes through the whole tree at each limit that fails, and at the last through the
//! subtrees to the left of its path.

use crate::jewels::Counts;
use crate::jewels::states::{Spell, States};

pub struct OrderedTree {
    cells: usize,
    max_repeats: usize,
    /// `lists[first][levels]` counts the lists of fewer than `levels` spells, none before `first`.
    /// None exceeds the number of states, so their sums cannot overflow.
    lists: Vec<Vec<u128>>,
}

impl OrderedTree {
    pub fn new(states: &States) -> Self {
        let all_levels = 0..=states.max_solution_length() as usize + 1;
        let only_empty = all_levels.clone().map(|levels| u128::from(levels > 0)).collect();
        let mut tree = Self {
            cells: states.cells,
            max_repeats: usize::from(states.jewels) - 1,
            lists: vec![only_empty; states.cells + 1],
        };
        for first in (0..states.cells).rev() {
            tree.lists[first] =
                all_levels.clone().map(|levels| tree.size(first, 0, levels)).collect();
        }
        tree
    }

    /// The nodes in the first `levels` levels from one that has cast `spell` `repeats` times.
    fn size(&self, spell: usize, repeats: usize, levels: usize) -> u128 {
        let more_repeats = (self.max_repeats - repeats).min(levels);
        self.lists[spell + 1][levels - more_repeats..=levels].iter().sum()
    }

    /// `path` is the shortest solution that is first in the order of spells.
    pub fn counts(&self, path: &[Spell]) -> Counts {
        let mut counts = Counts::default();
        for limit in 0..path.len() {
            counts.expanded += self.lists[0][limit];
            counts.generated += self.lists[0][limit + 1] - 1;
        }
        let (mut last, mut repeats) = (0, 0);
        for (depth, &spell) in path.iter().enumerate() {
            let spell = usize::from(spell);
            let levels = path.len() - depth;
            let repeats_of = |child: usize| if child == last { repeats + 1 } else { 1 };
            for sibling in last + usize::from(repeats == self.max_repeats)..spell {
                counts.expanded += self.size(sibling, repeats_of(sibling), levels - 1);
                counts.generated += self.size(sibling, repeats_of(sibling), levels);
            }
            let waiting = (self.cells - 1 - spell) as u128;
            counts.expanded += 1;
            counts.generated += 1 + waiting;
            counts.frontier += waiting;
            (last, repeats) = (spell, repeats_of(spell));
        }
        counts.stored = counts.frontier + path.len() as u128 + 1;
        counts
    }
}
