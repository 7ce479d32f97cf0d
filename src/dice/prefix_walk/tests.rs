//! The walk against plain sets of values, under seeded random settings.

use super::cpu::{Cpu, family, has_slow_bmi2};
use super::strided_mask::{Stride, StridedMask};
use super::{PrefixTree, Visitor};
use crate::dice::{Division, Draw, Face, Operator, Operators, Rules, Supply, Targets, reference};
use crate::testing::Random;

/// A set, and the bit set of the targets that it misses.
type Outcome = (Vec<Face>, Vec<u64>);

/// Each row that starts with `prefix`, up to the tree's count, in lexicographic order.
fn brute_force(tree: &PrefixTree, prefix: &[Face]) -> Vec<Outcome> {
    let step = |values: &[i64], face: Face| {
        let die = tree.faces[usize::from(face)];
        let made = |operator| {
            values.iter().filter_map(move |&value| tree.rules.apply_integer(value, operator, die))
        };
        let mut values: Vec<i64> = tree.rules.operators.iter().flat_map(made).collect();
        values.sort();
        values.dedup();
        values
    };
    let mut rows = Vec::new();
    let mut pending = vec![(vec![], vec![])];
    while let Some((row, values)) = pending.pop() {
        for face in (0..tree.faces.len() as Face).rev() {
            if row.len() < tree.count && prefix.get(row.len()).is_none_or(|&fixed| fixed == face) {
                let die = tree.faces[usize::from(face)];
                let values = if row.is_empty() { vec![die] } else { step(&values, face) };
                pending.push(([&row[..], &[face]].concat(), values));
            }
        }
        if row.len() == tree.count || (tree.closed && row.len() > prefix.len()) {
            let missing =
                reference::missing(&tree.targets, |target| values.binary_search(target).is_ok());
            rows.push((row, missing));
        }
    }
    rows
}

/// Records everything that a walk reports, expanding perfect prefixes.
struct Recorder<'a> {
    tree: &'a PrefixTree,
    fixed: usize,
    rows: Vec<Outcome>,
}

impl Visitor for Recorder<'_> {
    fn perfect(&mut self, prefix: &[Face]) {
        if prefix.len() > self.fixed || prefix.len() == self.tree.count {
            self.rows.push((prefix.to_vec(), vec![0; self.tree.targets.all_missing().len()]));
        }
        if prefix.len() < self.tree.count {
            for face in 0..self.tree.faces.len() as Face {
                self.perfect(&[prefix, &[face]].concat());
            }
        }
    }

    fn imperfect(&mut self, set: &[Face], missing: &[u64]) {
        assert_eq!(set.len(), self.tree.count);
        self.imperfect_prefix(set, missing);
    }

    fn imperfect_prefix(&mut self, prefix: &[Face], missing: &[u64]) {
        assert!(missing.iter().any(|&word| word != 0));
        self.rows.push((prefix.to_vec(), missing.to_vec()));
    }
}

fn assert_matches_brute_force(mut tree: PrefixTree, prefix: &[Face]) {
    let expected = brute_force(&tree, prefix);
    for cpu in [Cpu::Native, Cpu::Portable] {
        tree.cpu = cpu;
        let mut recorder = Recorder { tree: &tree, fixed: prefix.len(), rows: Vec::new() };
        tree.walk(prefix, &mut recorder).unwrap();
        let PrefixTree { rules, faces, targets, .. } = &tree;
        assert_eq!(recorder.rows.len(), expected.len(), "{faces:?} {rules:?}");
        for (found, expected) in recorder.rows.iter().zip(&expected) {
            assert_eq!(found, expected, "{cpu:?} {faces:?} {rules:?} {:?}", targets.values());
        }
    }
}

#[test]
fn the_tree_walk_equals_plain_sets_on_both_kinds_of_processor() {
    let mut random = Random::new(5);
    for _ in 0..3000 {
        let mut rules = Rules {
            division: random.pick(&[Division::Truncate, Division::Exact]),
            positive_steps: random.one_in(3),
            ..Rules::CLASSROOM
        };
        if random.one_in(2) {
            let all = &Operator::ALL[..5];
            let kept: Vec<_> = all.iter().copied().filter(|_| !random.one_in(3)).collect();
            rules.operators = Operators::of(&kept).with(random.pick(all));
        }
        let (min_face, max_face) =
            random.pick(&[(1, 3), (1, 6), (1, 6), (1, 20), (30, 63), (-4, 70)]);
        let zero = random.one_in(4).then_some(0);
        let faces = (0..3).map(|_| random.int(min_face..=max_face)).chain(zero);
        let faces = Supply::new(Draw::Faces, faces).faces;
        // Narrow windows drop many values, on both sides of zero.
        let lowest = random.pick(&[1, 1, 0, -3, -20, -300, 60]);
        let stride = random.pick(&[1, 1, 1, 7]);
        let targets = Targets::new(
            (lowest..=lowest + random.pick(&[0, 4, 12, 40, 143, 999])).step_by(stride),
        );
        let count = random.size(1..=8);
        let prefix: Vec<Face> = (0..count.saturating_sub(random.size(0..=3)))
            .map(|_| random.size(0..=faces.len() - 1) as Face)
            .collect();
        assert_matches_brute_force(
            PrefixTree::new(&rules, &targets, &faces, count).unwrap(),
            &prefix,
        );
    }
}

/// Long rows are where sets turn perfect, and where the walk reaches far back for large values.
#[test]
fn long_classroom_rows_equal_plain_sets() {
    let mut random = Random::new(6);
    for _ in 0..100 {
        let rules = Rules { positive_steps: random.one_in(3), ..Rules::CLASSROOM };
        let targets = Targets::new(1..=random.pick(&[100, 137, 144, 144, 148, 191]));
        let mut prefix: Vec<Face> = (0..6).map(|_| random.size(0..=5) as Face).collect();
        for _ in 0..random.size(0..=3) {
            prefix.insert(random.size(0..=prefix.len()), 0);
        }
        let tree = PrefixTree::new(&rules, &targets, &[1, 2, 3, 4, 5, 6], prefix.len() + 3);
        assert_matches_brute_force(tree.unwrap(), &prefix);
    }
}

#[test]
fn school_rules_and_a_zero_face_keep_the_bit_sets() {
    let rules = Rules { positive_steps: true, ..Rules::CLASSROOM };
    let faces: Vec<_> = (0..=63).collect();
    assert!(PrefixTree::new(&rules, &Targets::new(1..=144), &faces, 3).unwrap().bit_sets.is_some());
}

#[test]
fn portable_deposit_and_extract_equal_a_loop_over_the_mask() {
    let mut random = Random::new(7);
    for distance in 1..64 {
        let stride = Stride::new(distance);
        for first in 0..distance {
            let even = (first..64).step_by(distance).fold(0, |mask, bit| mask | 1 << bit);
            for bits in [-1, random.int(i64::MIN..=i64::MAX), random.int(i64::MIN..=i64::MAX)] {
                let bits = bits as u64;
                let ones = |mask: u64| (0..64).filter(move |bit| mask >> bit & 1 == 1).zip(0..);
                let spread: u64 = ones(even).map(|(bit, rank)| (bits >> rank & 1) << bit).sum();
                assert_eq!(stride.deposit(bits, StridedMask::new(even)), spread);
                for mask in [even, even | 1 << 63] {
                    let packed: u64 = ones(mask).map(|(bit, rank)| (bits >> bit & 1) << rank).sum();
                    assert_eq!(stride.extract(bits, StridedMask::new(mask)), packed);
                }
            }
        }
    }
}

#[test]
fn bmi2_counts_as_slow_on_amd_before_zen_3_and_on_hygon() {
    let processors = [
        ("Excavator", "AuthenticAMD", 0x0066_0F01, 0x15, true),
        ("Zen 2", "AuthenticAMD", 0x0083_0F10, 0x17, true),
        ("Dhyana", "HygonGenuine", 0x0090_0F01, 0x18, true),
        ("Zen 3", "AuthenticAMD", 0x00A0_0F11, 0x19, false),
        ("Zen 5", "AuthenticAMD", 0x00B4_0F40, 0x1A, false),
        ("Haswell", "GenuineIntel", 0x0003_06C3, 6, false),
    ];
    for (name, vendor, signature, expected_family, is_slow) in processors {
        assert_eq!(family(signature), expected_family, "{name}");
        assert_eq!(has_slow_bmi2(vendor.as_bytes(), expected_family), is_slow, "{name}");
    }
}
