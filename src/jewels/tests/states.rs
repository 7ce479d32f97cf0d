//! The tables over packed states, against working on whole pendants.

use super::*;
use crate::jewels::states::{Direction, MAX_STATE_CELLS, States};

/// Every shape of searchable board: for each number of jewels and rows, the longest, and a random one.
fn searchable_puzzles(random: &mut Random) -> Vec<Puzzle> {
    let mut puzzles = Vec::new();
    for jewels in 2..=9_usize {
        let max_cells = (1_u128 << 64).ilog(jewels as u128) as usize;
        for rows in 1..=max_cells.isqrt() {
            for columns in [max_cells / rows, random.size(1..=max_cells / rows)] {
                let board = format!("{rows}x{columns}");
                let mut puzzle = puzzle(&board, &"ABCDEFGHI"[..jewels], "any");
                puzzle.board.wrap = random.one_in(3);
                if random.one_in(3) {
                    puzzle.goal = Goal::Pattern(random_pendant(random, &puzzle));
                }
                puzzles.push(puzzle);
            }
        }
    }
    puzzles
}

/// Random pendants, and those of one jewel, which make the largest sums.
fn pendants(random: &mut Random, puzzle: &Puzzle) -> Vec<Pendant> {
    let uniform = (0..puzzle.jewels.count()).map(|jewel| vec![jewel; puzzle.board.cells()]);
    uniform.chain((0..10).map(|_| random_pendant(random, puzzle))).collect()
}

#[test]
fn the_children_of_a_state_are_its_pendant_after_each_spell() {
    let mut random = Random::new(31);
    for puzzle in searchable_puzzles(&mut random) {
        let order = random_order(&mut random);
        let states = States::new(&puzzle, &order).unwrap();
        for pendant in pendants(&mut random, &puzzle) {
            let state = states.pack(&pendant);
            let mut children = [0; MAX_STATE_CELLS];
            states.moves(Direction::Cast).fill(state, &mut children);
            for (spell, cell) in order.cells(&puzzle.board).into_iter().enumerate() {
                assert_eq!(puzzle.nth(children[spell]), puzzle.apply(&pendant, &[cell]));
                assert_eq!(states.moves(Direction::Undo).get(children[spell], spell), state);
            }
        }
    }
}

/// `mismatch` and `need`, as the manual defines them.
fn plain_estimates(puzzle: &Puzzle, pendant: &[u8]) -> [u32; 2] {
    let cells = pendant.len();
    let touched = puzzle.board.neighbourhoods();
    let max_touched = touched.iter().map(Vec::len).max().unwrap() as u32;
    let are_far = |a: usize, b: usize| !touched[a].iter().any(|spell| touched[b].contains(spell));
    let group = |first: usize| {
        let mut group = Vec::new();
        for cell in (first..cells).chain(0..first) {
            if group.iter().all(|&other| are_far(cell, other)) {
                group.push(cell);
            }
        }
        group
    };
    let groups: Vec<Vec<usize>> = (0..cells).map(group).collect();
    let jewels = puzzle.jewels.count();
    let to_goal = |goal: &Pendant| {
        let need = |cell: usize| u32::from((goal[cell] + jewels - pendant[cell]) % jewels);
        let wrong = (0..cells).filter(|&cell| need(cell) > 0).count() as u32;
        let total: u32 = (0..cells).map(need).sum();
        let in_groups = groups.iter().map(|group| group.iter().map(|&cell| need(cell)).sum());
        [wrong.div_ceil(max_touched), in_groups.fold(total.div_ceil(max_touched), u32::max)]
    };
    [0, 1].map(|index| puzzle.goals().iter().map(|goal| to_goal(goal)[index]).min().unwrap())
}

#[test]
fn the_estimates_follow_their_definitions_under_any_order_of_spells() {
    let mut random = Random::new(32);
    for puzzle in searchable_puzzles(&mut random) {
        let spell_order = random_order(&mut random);
        let solvers = [Heuristic::Mismatch, Heuristic::Need].map(|heuristic| {
            let spell_order = spell_order.clone();
            Solver::new(puzzle.clone(), Options { heuristic, spell_order, ..Options::default() })
        });
        for pendant in pendants(&mut random, &puzzle) {
            let estimates = solvers.each_ref().map(|solver| {
                let search = solver.search().unwrap();
                search.estimator()(search.states.pack(&pendant))
            });
            assert_eq!(estimates, plain_estimates(&puzzle, &pendant), "{puzzle:?} {pendant:?}");
        }
    }
}

/// A record makes every child and looks each up alone.
#[test]
fn screening_changes_no_count_even_at_a_limit() {
    let mut random = Random::new(33);
    for _ in 0..40 {
        let puzzle = random_puzzle(&mut random, 3_000_000);
        let max_nodes = random.int(1..=30_000) as u64;
        let options = Options { max_nodes, method: Method::Search, ..Options::default() };
        let solver = Solver::new(puzzle.clone(), options);
        let start = solver.start(random_pendant(&mut random, &puzzle));
        for strategy in searches().filter(|strategy| !strategy.is_tree_search()) {
            let counts = outcome(&solver, &start, strategy).counts.unwrap();
            let record = solver.record(&start, strategy, 100_000, 0).unwrap();
            let children = record.nodes.iter().filter(|node| node.parent.is_some()).count();
            assert_eq!(
                [counts.expanded, counts.generated],
                [record.steps.len() as u128, children as u128],
                "{strategy} {puzzle:?}"
            );
        }
    }
}
