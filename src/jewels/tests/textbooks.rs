//! Searches as textbooks and students write them report counts within the key's ranges.

use std::collections::{HashSet, VecDeque};

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Marking {
    OnGenerate,
    /// A state that is taken again is passed over, uncounted.
    OnPopSkippingRepeats,
    OnPop,
    Never,
}

/// `order` is that in which the program tries the spells.
struct Student<'a> {
    puzzle: &'a Puzzle,
    order: Vec<Cell>,
}

impl Student<'_> {
    fn children(&self, pendant: &[u8]) -> Vec<Pendant> {
        self.order.iter().map(|&cell| self.puzzle.apply(pendant, &[cell])).collect()
    }

    /// The nodes expanded, without the goal.
    fn breadth_first(&self, start: &Pendant, marking: Marking, goal_test: GoalTest) -> u128 {
        let mut seen = HashSet::new();
        seen.extend((marking == Marking::OnGenerate).then(|| start.clone()));
        let mut queue = VecDeque::from([start.clone()]);
        let mut count = 0;
        while let Some(node) = queue.pop_front().filter(|node| !self.puzzle.is_goal(node)) {
            let is_repeat = marking != Marking::Never && !seen.insert(node.clone());
            if is_repeat && marking == Marking::OnPopSkippingRepeats {
                continue;
            }
            count += 1;
            for child in self.children(&node) {
                if goal_test == GoalTest::Generate && self.puzzle.is_goal(&child) {
                    return count;
                }
                if !seen.contains(&child) {
                    seen.extend((marking == Marking::OnGenerate).then(|| child.clone()));
                    queue.push_back(child);
                }
            }
        }
        count
    }

    /// The nodes expanded, and the calls.
    fn deepening(&self, start: &Pendant, first_limit: u32, checks_loops: bool) -> [u128; 2] {
        let mut counts = [0; 2];
        let mut path = vec![start.clone()];
        assert!((first_limit..9).any(|limit| self.finds(
            &mut path,
            limit,
            checks_loops,
            &mut counts
        )));
        counts
    }

    fn finds(
        &self,
        path: &mut Vec<Pendant>,
        limit: u32,
        checks_loops: bool,
        counts: &mut [u128; 2],
    ) -> bool {
        let node = path.last().unwrap().clone();
        counts[1] += 1;
        if self.puzzle.is_goal(&node) || limit == 0 {
            return self.puzzle.is_goal(&node);
        }
        counts[0] += 1;
        self.children(&node).into_iter().any(|child| {
            let is_loop = checks_loops && path.contains(&child);
            path.push(child);
            let is_found = !is_loop && self.finds(path, limit - 1, checks_loops, counts);
            path.pop();
            is_found
        })
    }

    fn reports(&self, start: &Pendant) -> Vec<(ProgramKind, u128)> {
        use ProgramKind::*;
        let mut reports = Vec::new();
        for &goal_test in GoalTest::ALL {
            for (marking, without_goal, with_goal) in [
                (Marking::OnGenerate, Graph, GraphWithGoal),
                (Marking::OnPopSkippingRepeats, Graph, GraphWithGoal),
                (Marking::OnPop, LateMarking, LateMarking),
                (Marking::Never, PlainQueue, PlainQueue),
            ] {
                let count = self.breadth_first(start, marking, goal_test);
                reports.extend([(without_goal, count), (with_goal, count + 1)]);
            }
        }
        for (first_limit, checks_loops) in [(0, false), (0, true), (1, false), (1, true)] {
            let [expanded, calls] = self.deepening(start, first_limit, checks_loops);
            reports.extend([
                (Deepening, expanded),
                (Deepening, expanded + 1),
                (DeepeningCalls, calls),
            ]);
        }
        reports
    }

    fn assert_within_ranges(&self, start: &Pendant) {
        let solver = Solver::new(self.puzzle.clone(), Options::default());
        let length = solver.start(start.clone()).shortest.spells().unwrap();
        for (program, count) in self.reports(start).into_iter().filter(|_| length > 0) {
            let range = solver.program_bounds(program, length).unwrap();
            assert!(
                range.contains(&count),
                "{program:?}: {count} in {range:?}; {:?} {start:?}",
                self.puzzle
            );
        }
    }
}

#[test]
fn the_counts_of_three_known_programs_are_in_range() {
    let puzzle = &Puzzle::default();
    let (student, start) =
        (Student { puzzle, order: (0..9).collect() }, puzzle.parse("RREDEERDE").unwrap());
    let reports = student.reports(&start);
    for known in [
        (ProgramKind::PlainQueue, 8_658),
        (ProgramKind::LateMarking, 8_076),
        (ProgramKind::DeepeningCalls, 9_743),
    ] {
        assert!(reports.contains(&known), "{known:?} in {reports:?}");
    }
    student.assert_within_ranges(&start);
}

#[test]
fn the_docs_show_the_ranges_for_four_spells() {
    let solver = Solver::new(Puzzle::default(), Options::default());
    for range in ProgramKind::ALL.map(|program| solver.program_bounds(program, 4).unwrap()) {
        let [min, max] =
            [range.start(), range.end()].map(crate::text::format::with_thousands_separators);
        assert!(
            include_str!("../../../docs/jewels.md").contains(&format!("| {min} to {max} |")),
            "{range:?}"
        );
    }
}

#[test]
fn every_variant_is_in_range_in_any_order_of_spells() {
    let mut random = Random::new(23);
    for _ in 0..300 {
        let puzzle = &random_puzzle(&mut random, 1_000);
        let spells = random.size(1..=4);
        let start = scrambled(&mut random, puzzle, spells);
        let mut order = Vec::new();
        for cell in 0..puzzle.board.cells() {
            order.insert(random.size(0..=cell), cell as Cell);
        }
        Student { puzzle, order }.assert_within_ranges(&start);
    }
}
