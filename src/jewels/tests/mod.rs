//! What the tests of this folder share.

mod algebra;
mod boards;
mod bounds;
mod derived;
mod heuristics;
mod marking;
mod notation;
mod peaks;
mod program_output;
mod records;
mod searches;
mod spell_order;
mod states;
mod textbooks;

use super::puzzle::Goal;
use super::*;
use crate::testing::Random;
use crate::text::named::Named;

/// Every strategy that searches.
fn searches() -> impl Iterator<Item = Strategy> {
    Strategy::ALL.iter().copied().filter(|&strategy| strategy != Strategy::Algebra)
}

fn puzzle(board: &str, jewels: &str, goal: &str) -> Puzzle {
    let mut puzzle = Puzzle {
        board: Board::parse(board).unwrap(),
        jewels: Jewels::parse(jewels).unwrap(),
        goal: Goal::Any,
    };
    puzzle.goal = puzzle.parse_goal(goal, SettingSource::Key).unwrap();
    puzzle
}

fn prepared(puzzle: &Puzzle, options: Options) -> Solver {
    let mut solver = Solver::new(puzzle.clone(), options);
    solver.prepare(&[Strategy::Bfs], u32::MAX.into());
    solver
}

fn outcome(solver: &Solver, start: &Start, strategy: Strategy) -> Outcome {
    solver.outcome(start, strategy, u32::MAX, &mut Scratch::default()).unwrap()
}

fn solve_one(
    puzzle: &Puzzle,
    start: &str,
    strategy: Strategy,
    options: Options,
) -> (Shortest, Outcome) {
    let solver = Solver::new(puzzle.clone(), options);
    let start = solver.start(puzzle.parse(start).unwrap());
    (start.shortest, solver.solve_one(&start, strategy).unwrap())
}

fn assert_replays(puzzle: &Puzzle, start: &[u8], outcome: &Outcome) {
    let solution = outcome.solution.as_ref().unwrap();
    let moves = solution.moves.as_ref().unwrap();
    assert_eq!(moves.len(), solution.length as usize);
    assert_eq!(puzzle.apply(start, moves), puzzle.goals()[solution.goal]);
}

fn random_puzzle(random: &mut Random, max_pendants: u128) -> Puzzle {
    loop {
        let board =
            Board { rows: random.size(1..=5), columns: random.size(1..=6), wrap: random.one_in(3) };
        let jewels =
            Jewels::parse(&"ABCDEFGHI"[..random.pick(&[2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9])]).unwrap();
        let mut puzzle = Puzzle { board, jewels, goal: Goal::Any };
        if puzzle.pendant_count().unwrap() <= max_pendants {
            if random.one_in(2) {
                puzzle.goal = Goal::Pattern(random_pendant(random, &puzzle));
            }
            return puzzle;
        }
    }
}

fn random_pendant(random: &mut Random, puzzle: &Puzzle) -> Pendant {
    (0..puzzle.board.cells())
        .map(|_| random.size(1..=puzzle.jewels.count().into()) as u8 - 1)
        .collect()
}

fn random_order(random: &mut Random) -> SpellOrder {
    match random.size(0..=4) {
        0 => SpellOrder::Reading,
        1 => SpellOrder::Reverse,
        2 => SpellOrder::Columns,
        _ => SpellOrder::Shuffled(random.int(0..=999) as u64),
    }
}

/// Names every field, so that a new setting cannot be left out of the property tests.
fn random_options(random: &mut Random) -> Options {
    Options {
        spell_order: random_order(random),
        depth_limit: random.one_in(2).then(|| random.int(0..=6) as u32),
        goal_test: random.pick(&[None, Some(GoalTest::Generate), Some(GoalTest::Expand)]),
        heuristic: random.pick(Heuristic::ALL),
        max_nodes: Options::default().max_nodes,
        method: Method::Auto,
        textbook: false,
    }
}

/// A start that a few spells solve.
fn scrambled(random: &mut Random, puzzle: &Puzzle, spells: usize) -> Pendant {
    let undo = |_| {
        vec![
            random.size(0..=puzzle.board.cells() - 1) as Cell;
            usize::from(puzzle.jewels.count()) - 1
        ]
    };
    puzzle.apply(&puzzle.goals()[0], &(0..spells).flat_map(undo).collect::<Vec<_>>())
}

fn mostly_near_the_goal(random: &mut Random, puzzle: &Puzzle) -> Pendant {
    if random.one_in(3) { random_pendant(random, puzzle) } else { scrambled(random, puzzle, 3) }
}
