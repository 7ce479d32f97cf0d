//! The walk against the plain reference, under seeded random settings.

use std::cell::Cell;

use super::{LIMITS, Limits, SuffixTables};
use crate::dice::{
    Division, Draw, Face, Grouping, Operator, Operators, Rules, Supply, Targets, Usage, Visitor,
    reference,
};
use crate::testing::Random;
use crate::text::named::Named;

/// Each set of a walk, with the bit set of the targets that it misses.
struct Recorder {
    count: usize,
    faces: Face,
    words: usize,
    sets: Vec<(Vec<Face>, Vec<u64>)>,
}

impl Visitor for Recorder {
    fn perfect(&mut self, prefix: &[Face]) {
        if prefix.len() == self.count {
            self.sets.push((prefix.to_vec(), vec![0; self.words]));
        } else {
            (0..self.faces).for_each(|face| self.perfect(&[prefix, &[face]].concat()));
        }
    }

    fn imperfect(&mut self, set: &[Face], missing: &[u64]) {
        assert!(missing.iter().any(|&word| word != 0));
        self.sets.push((set.to_vec(), missing.to_vec()));
    }
}

fn random_rules(random: &mut Random) -> Rules {
    let operators: Vec<_> = (0..random.size(1..=5)).map(|_| random.pick(&Operator::ALL)).collect();
    Rules {
        operators: Operators::of(&operators),
        grouping: random.pick(&[Grouping::LeftToRight, Grouping::Precedence]),
        division: random.pick(Division::ALL),
        usage: random.pick(Usage::ALL),
        positive_steps: random.one_in(4),
        ..Rules::CLASSROOM
    }
}

#[test]
fn every_set_misses_what_the_reference_misses_whatever_memory_there_is() {
    let mut random = Random::new(38);
    let (mut perfect, fallbacks) = (0, Cell::new(0));
    for _ in 0..1500 {
        let rules = random_rules(&mut random);
        let extreme = random.pick(&[1, 2, 3, 0, -1, 64, 1 << 31, i64::MAX, i64::MIN]);
        let (lowest, highest) = random.pick(&[(1, 3), (1, 6), (-4, 4), (0, 70)]);
        let faces = (0..2).map(|_| random.int(lowest..=highest)).chain([extreme]);
        let faces = Supply::new(Draw::Faces, faces).faces;
        let lowest = random.pick(&[1, 1, 0, -3, -70]);
        let run = lowest..=lowest + random.pick(&[0, 2, 6, 143]);
        let targets = Targets::new(run.chain(random.one_in(5).then_some(1 << 62)));
        let limits = Limits {
            bytes: random.pick(&[0, 2_000, 20_000, LIMITS.bytes]),
            partials: random.pick(&[3, 20, LIMITS.partials, LIMITS.partials]),
        };
        let tables =
            SuffixTables::with_limits(&rules, &targets, &faces, random.size(0..=3), limits);
        let tables = tables.unwrap();
        let brute_force = |dice: &[i64]| {
            let made = reference::reachable_values(&rules, dice);
            reference::missing(&targets, |target| made.contains_key(target))
        };
        let fallback = |dice: &[i64]| {
            assert!(limits.partials < LIMITS.partials);
            fallbacks.set(fallbacks.get() + 1);
            Ok(brute_force(dice))
        };
        // The second walk finds the tables of the first.
        for count in [random.size(1..=4), random.size(1..=6)] {
            let free = random.size(0..=3).min(count);
            let prefix: Vec<Face> =
                (free..count).map(|_| random.size(0..=faces.len() - 1) as Face).collect();
            let words = targets.all_missing().len();
            let recorder =
                || Recorder { count, faces: faces.len() as Face, words, sets: Vec::new() };
            let (mut found, mut expected) = (recorder(), recorder());
            tables.walk(count, &prefix, &fallback, &mut found).unwrap();
            expected.perfect(&prefix);
            for (set, missing) in &mut expected.sets {
                let dice: Vec<_> = set.iter().map(|&face| faces[usize::from(face)]).collect();
                *missing = brute_force(&dice);
                perfect += usize::from(missing.iter().all(|&word| word == 0));
            }
            assert_eq!(found.sets, expected.sets, "{rules:?} {faces:?} {:?}", targets.values());
        }
    }
    assert!(perfect > 500 && fallbacks.get() > 500, "{perfect} {fallbacks:?}");
}
