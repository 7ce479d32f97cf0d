//! The fast path for chains of whole numbers: walk the tree of dice, so that sets share prefixes.
//!
//! Each prefix holds the values that it reaches: as bit sets (see [`dense`]) while they lie close
//! together, and otherwise as a sorted list, the *exact route*.
//!
//! The targets are *closed* if, for every face, each target can be made from some target and that
//! face. Then a prefix that makes every target does so whatever follows, and its whole subtree is
//! settled at once. A run of targets at least twice as long as the highest face is closed under
//! `+` and `-`; rather than rely on that, [`is_closed`] checks the definition.

mod cpu;
mod dense;

pub use cpu::Cpu;

use self::cpu::{BitOps, Kernel};
use self::dense::{Dense, Step, Window};
use super::targets::Layout;
use super::{Division, Error, Face, Rules, Targets};

/// The work budget: the most values in a prefix's list, and the most words in its bit sets.
const MAX_VALUES: usize = 1 << 21;
const MAX_WORDS: usize = 1 << 20;
/// Bit sets are used while they take at most `FREE_WORDS`, plus `WORDS_PER_VALUE` for each value.
const FREE_WORDS: usize = 512;
const WORDS_PER_VALUE: usize = 16;

/// Takes the sets of a walk in dictionary order.
pub trait Visitor {
    /// Every set that starts with `prefix`, which may be a whole set, makes every target.
    fn perfect(&mut self, prefix: &[Face]);
    fn imperfect(&mut self, set: &[Face], missing: &[u64]);
}

pub struct Tree {
    rules: Rules,
    targets: Targets,
    faces: Vec<i64>,
    count: usize,
    closed: bool,
    bit_sets: Option<BitSets>,
    pub(super) cpu: Cpu,
}

struct BitSets {
    steps: Vec<Step>,
    /// The window after each die.
    windows: Vec<Window>,
    positive_words: usize,
}

impl BitSets {
    fn new(rules: &Rules, targets: &Targets, faces: &[i64], count: usize) -> Option<Self> {
        let Layout::BySize { positive_words, .. } = targets.layout() else { return None };
        let steps = faces.iter().map(|&face| Step::new(face, rules)).collect::<Option<_>>()?;
        let highest_face = faces.last()?.unsigned_abs();
        let earlier = |window: &Window| Some(window.before_step(highest_face, rules.operators));
        let mut windows: Vec<_> =
            std::iter::successors(Some(Window::of_targets(targets)), earlier).take(count).collect();
        windows.reverse();
        Some(Self { steps, windows, positive_words })
    }
}

fn is_closed(rules: &Rules, targets: &Targets, faces: &[i64]) -> bool {
    faces.iter().all(|&face| {
        let mut missing = targets.all_missing().to_vec();
        rules.operators.iter().any(|operator| {
            for made in targets
                .values()
                .iter()
                .filter_map(|&target| rules.apply_whole(target, operator, face))
            {
                targets.strike(&mut missing, made);
            }
            missing.iter().all(|&word| word == 0)
        })
    })
}

impl Tree {
    /// The tree of all rows of `count` of these ascending `faces`, if the rules suit it.
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64], count: usize) -> Option<Self> {
        (rules.has_codes() && rules.division != Division::Fraction && count > 0).then(|| Self {
            rules: *rules,
            targets: targets.clone(),
            faces: faces.to_vec(),
            count,
            closed: is_closed(rules, targets, faces),
            bit_sets: BitSets::new(rules, targets, faces, count),
            cpu: Cpu::Detect,
        })
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Visits every set that starts with `prefix`.
    pub fn walk(&self, prefix: &[Face], visitor: &mut impl Visitor) -> Result<(), Error> {
        let mut set = prefix.to_vec();
        set.resize(self.count, 0);
        let levels = std::iter::repeat_with(Level::default).take(self.count).collect();
        self.cpu.run(Walk { tree: self, fixed: prefix.len(), set, levels, visitor })
    }

    /// The targets that one set of this tree misses.
    pub fn missing(&self, dice: &[i64]) -> Result<Vec<u64>, Error> {
        struct Only(Vec<u64>);
        impl Visitor for Only {
            fn perfect(&mut self, _: &[Face]) {}
            fn imperfect(&mut self, _: &[Face], missing: &[u64]) {
                self.0.copy_from_slice(missing);
            }
        }
        let set: Vec<Face> =
            dice.iter().map(|die| self.faces.partition_point(|face| face < die) as Face).collect();
        let mut only = Only(vec![0; self.targets.all_missing().len()]);
        self.walk(&set, &mut only)?;
        Ok(only.0)
    }
}

/// The values that the prefix up to one die reaches, in either form or both.
#[derive(Default)]
struct Level {
    dense: Dense,
    has_dense: bool,
    exact: Vec<i64>,
    has_exact: bool,
}

struct Walk<'a, V> {
    tree: &'a Tree,
    /// How many of the first dice do not vary.
    fixed: usize,
    set: Vec<Face>,
    levels: Vec<Level>,
    visitor: &'a mut V,
}

impl<V: Visitor> Kernel for Walk<'_, V> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(mut self, ops: impl BitOps) -> Self::Output {
        let tree = self.tree;
        let mut missing = tree.targets.all_missing().to_vec();
        let mut place = 0;
        loop {
            let is_last = place + 1 == tree.count;
            let is_perfect =
                (is_last || tree.closed) && self.find_missing(place, &mut missing, ops)?;
            if is_perfect {
                self.visitor.perfect(&self.set[..self.fixed.max(place + 1)]);
            } else if is_last {
                self.visitor.imperfect(&self.set, &missing);
            } else {
                self.reach(place, ops)?;
                place += 1;
                continue;
            }
            loop {
                if place < self.fixed {
                    return Ok(());
                }
                self.set[place] += 1;
                if usize::from(self.set[place]) < tree.faces.len() {
                    break;
                }
                self.set[place] = 0;
                let Some(earlier) = place.checked_sub(1) else { return Ok(()) };
                place = earlier;
            }
        }
    }
}

impl<V> Walk<'_, V> {
    /// Finds the targets that the prefix up to `place` misses, and says whether there are none.
    #[inline(always)]
    fn find_missing(
        &mut self,
        place: usize,
        missing: &mut [u64],
        ops: impl BitOps,
    ) -> Result<bool, Error> {
        let tree = self.tree;
        missing.copy_from_slice(tree.targets.all_missing());
        let struck = match (&tree.bit_sets, place.checked_sub(1).map(|before| &self.levels[before]))
        {
            (Some(bits), Some(before)) if before.has_dense => {
                let step = &bits.steps[usize::from(self.set[place])];
                before.dense.strike(step, missing, bits.positive_words, ops).is_ok()
            }
            _ => false,
        };
        if !struck {
            missing.copy_from_slice(tree.targets.all_missing());
            self.each_exact(place, |value| {
                tree.targets.strike(missing, value);
            })?;
        }
        Ok(missing.iter().fold(0, |any, word| any | word) == 0)
    }

    /// Fills the level at `place`.
    #[inline(always)]
    fn reach(&mut self, place: usize, ops: impl BitOps) -> Result<(), Error> {
        let (earlier, later) = self.levels.split_at_mut(place);
        let level = &mut later[0];
        (level.has_dense, level.has_exact) = (false, false);
        let Some(bits) = &self.tree.bit_sets else { return self.fill_exact(place) };
        let (step, window) = (&bits.steps[usize::from(self.set[place])], bits.windows[place]);
        let affordable = |words: usize, values: usize| {
            words <= MAX_WORDS.min(FREE_WORDS + WORDS_PER_VALUE * values)
        };
        if let Some(before) = earlier.last().filter(|before| before.has_dense) {
            let words = before.dense.words_after(step, window);
            level.has_dense = (words <= FREE_WORDS || affordable(words, 2 * before.dense.count()))
                && before.dense.step(step, window, &mut level.dense, ops).is_ok();
        }
        if !level.has_dense {
            self.fill_exact(place)?;
            let level = &mut self.levels[place];
            let words: u64 = Dense::words_for(&level.exact, window).iter().sum();
            level.has_dense =
                usize::try_from(words).is_ok_and(|words| affordable(words, level.exact.len()));
            if level.has_dense {
                level.dense.fill(&level.exact, window);
            }
        }
        Ok(())
    }

    fn fill_exact(&mut self, place: usize) -> Result<(), Error> {
        if self.levels[place].has_exact {
            return Ok(());
        }
        let mut values = std::mem::take(&mut self.levels[place].exact);
        values.clear();
        self.each_exact(place, |value| values.push(value))?;
        // Each operator gives a run that is mostly in order, which the stable sort exploits.
        values.sort();
        values.dedup();
        if values.len() > MAX_VALUES {
            return Err(Error::OverBudget(
                self.set.iter().map(|&face| self.tree.faces[usize::from(face)]).collect(),
            ));
        }
        self.levels[place].exact = values;
        self.levels[place].has_exact = true;
        Ok(())
    }

    /// Visits every value of the prefix up to `place`, by the exact route.
    #[inline(never)]
    fn each_exact(&mut self, place: usize, mut visit: impl FnMut(i64)) -> Result<(), Error> {
        let (rules, die) = (&self.tree.rules, self.tree.faces[usize::from(self.set[place])]);
        let Some(before) = place.checked_sub(1) else {
            visit(die);
            return Ok(());
        };
        self.fill_exact(before)?;
        for operator in rules.operators.iter() {
            let values = self.levels[before].exact.iter();
            values
                .filter_map(|&value| rules.apply_whole(value, operator, die))
                .for_each(&mut visit);
        }
        Ok(())
    }
}
