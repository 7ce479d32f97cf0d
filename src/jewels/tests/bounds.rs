//! What other people's programs may report.

use std::collections::{HashSet, VecDeque};

use super::*;

#[test]
fn the_bounds_for_four_spells_are_the_expected_ones() {
    use Strategy::*;
    let solver = Solver::new(Puzzle::default(), Options::default());
    for &strategy in Strategy::ALL {
        let expected = match strategy {
            Bfs => Some(56..=624),
            Ucs => Some(211..=624),
            BfsTree => Some(92..=7_380),
            Ids => Some(106..=922),
            Dfs | Dls | IdsOrdered | Bidirectional | Astar | Algebra | Greedy => None,
        };
        assert_eq!(solver.expanded_bounds(strategy, 0), expected.as_ref().map(|_| 0..=0));
        assert_eq!(solver.expanded_bounds(strategy, 4), expected);
    }
}

#[test]
fn large_boards_have_bounds_only_where_they_are_cheap() {
    let bounds = |board, jewels, strategy, length| {
        Solver::new(puzzle(board, jewels, "any"), Options::default())
            .expanded_bounds(strategy, length)
    };
    // Lights Out on 6x6 has no null space, so 36 choose k states lie at distance k.
    assert_eq!(bounds("6x6", "OX", Strategy::Ucs, 2), Some(1 + 36..=36 + 630));
    assert_eq!(bounds("5x5", "DRE", Strategy::Bfs, 2), None);
    assert_eq!(bounds("5x5", "DRE", Strategy::BfsTree, 2), Some(2..=25 + 625));
    assert_eq!(bounds("5x5", "DRE", Strategy::Ids, 40), None);
    assert_eq!(bounds("10x10", "OX", Strategy::Ids, 2), None);
}

/// A student's program, which shuffles the children of every node.
struct ShuffledSearch<'a> {
    puzzle: &'a Puzzle,
    random: &'a mut Random,
    expanded: u128,
}

type Run<'a> = &'a dyn Fn(&mut ShuffledSearch);

impl ShuffledSearch<'_> {
    fn expand(&mut self, pendant: &[u8]) -> Vec<Pendant> {
        self.expanded += 1;
        let mut children = Vec::new();
        for cell in 0..self.puzzle.board.cells() {
            children
                .insert(self.random.size(0..=cell), self.puzzle.apply(pendant, &[cell as Cell]));
        }
        children
    }

    fn breadth_first(&mut self, start: &Pendant, drops_repeats: bool, goal_test: GoalTest) {
        let mut reached = HashSet::from([start.clone()]);
        let mut frontier = VecDeque::from([start.clone()]);
        while let Some(node) = frontier.pop_front().filter(|node| !self.puzzle.is_goal(node)) {
            for child in self.expand(&node) {
                if goal_test == GoalTest::Generate && self.puzzle.is_goal(&child) {
                    return;
                }
                if !drops_repeats || reached.insert(child.clone()) {
                    frontier.push_back(child);
                }
            }
        }
    }

    fn finds_within(&mut self, node: &[u8], limit: u32) -> bool {
        self.puzzle.is_goal(node)
            || limit > 0
                && self.expand(node).iter().any(|child| self.finds_within(child, limit - 1))
    }
}

#[test]
fn programs_with_any_order_of_children_stay_within_the_bounds_and_reach_them() {
    let mut random = Random::new(11);
    let mut ends_reached = HashSet::new();
    for _ in 0..400 {
        let puzzle = random_puzzle(&mut random, 1_000);
        let spells = random.size(0..=4);
        let start = scrambled(&mut random, &puzzle, spells);
        let solver = Solver::new(puzzle.clone(), Options::default());
        let length = solver.start(start.clone()).shortest.spells().unwrap();
        let goal_test = random.pick(GoalTest::ALL);
        let programs: [(Strategy, Run); 4] = [
            (Strategy::Bfs, &|program| program.breadth_first(&start, true, goal_test)),
            (Strategy::Ucs, &|program| program.breadth_first(&start, true, GoalTest::Expand)),
            (Strategy::BfsTree, &|program| program.breadth_first(&start, false, goal_test)),
            (Strategy::Ids, &|program| {
                assert!((0..=length).any(|limit| program.finds_within(&start, limit)))
            }),
        ];
        for (strategy, run) in programs {
            let mut program = ShuffledSearch { puzzle: &puzzle, random: &mut random, expanded: 0 };
            run(&mut program);
            let bounds = solver.expanded_bounds(strategy, length).unwrap();
            assert!(bounds.contains(&program.expanded), "{strategy} {puzzle:?} {start:?}");
            let end =
                [bounds.start(), bounds.end()].iter().position(|&&end| end == program.expanded);
            ends_reached
                .extend(end.filter(|_| bounds.start() < bounds.end()).map(|end| (strategy, end)));
            assert_eq!(
                prepared(&puzzle, Options::default()).expanded_bounds(strategy, length),
                Some(bounds)
            );
        }
    }
    assert_eq!(ends_reached.len(), 8, "{ends_reached:?}");
}

#[test]
fn the_branching_factor_solves_its_equation() {
    assert_eq!(branching_factor(9.0 + 81.0 + 729.0, 3), 9.0);
    assert_eq!(
        [branching_factor(5.5, 1), branching_factor(7.0, 7), branching_factor(0.0, 2)],
        [5.5, 1.0, 0.0]
    );
    assert!((branching_factor(52.0, 5) - 1.9167).abs() < 1e-4);
    assert!((branching_factor(3e38, 2) / 3e38_f64.sqrt() - 1.0).abs() < 1e-12);
}
