//! A record is the real search, step for step.

use super::*;

#[test]
fn a_record_has_a_step_for_every_expansion_and_a_node_for_every_child() {
    let mut random = Random::new(12);
    for _ in 0..150 {
        let puzzle = random_puzzle(&mut random, 700);
        let pendant = mostly_near_the_goal(&mut random, &puzzle);
        let options = Options {
            depth_limit: Some(random.int(0..=4) as u32),
            max_nodes: random.pick(&[12, 25, 1_000, 1_000]),
            method: Method::Search,
            ..random_options(&mut random)
        };
        let solver = Solver::new(puzzle.clone(), options.clone());
        let start = solver.start(pendant.clone());
        assert!(solver.record(&start, Strategy::Algebra, 10, 0).is_none());
        for strategy in searches() {
            let case = format!("{strategy} {puzzle:?} {pendant:?} {options:?}");
            let counts = outcome(&solver, &start, strategy).counts;
            let record = solver.record(&start, strategy, 10_000, usize::MAX);
            assert_eq!(counts.is_some(), record.is_some(), "{case}");
            let Some((counts, record)) = counts.zip(record) else { continue };
            let children = record.nodes.iter().filter(|node| node.parent.is_some());
            let recorded = [
                record.steps.len(),
                children.count(),
                record.final_frontier.as_ref().unwrap().len(),
            ];
            assert_eq!(
                recorded.map(|count| count as u128),
                [counts.expanded, counts.generated, counts.frontier],
                "{case}"
            );
            for step in &record.steps {
                assert_leads_there(&puzzle, &pendant, &record, step);
            }
            // Within a limit, a node is expanded only if it was waiting after the step before.
            for pair in record.steps.windows(2).filter(|pair| pair[0].limit == pair[1].limit) {
                let waiting = pair[0].frontier_nodes.as_ref().unwrap();
                assert_eq!(waiting.len(), pair[0].frontier_size, "{case}");
                assert!(waiting.contains(&pair[1].node), "{case}");
            }
            let first_three = solver.record(&start, strategy, 3, usize::MAX).unwrap().steps;
            assert_eq!(first_three, record.steps[..record.steps.len().min(3)], "{case}");
        }
    }
}

fn assert_leads_there(puzzle: &Puzzle, start: &[u8], record: &SearchRecord, step: &Step) {
    let node = record.node(step.node);
    let moves = record.moves(step.node);
    assert_eq!(moves.len(), step.depth as usize);
    match node.side {
        Side::Start => assert_eq!(puzzle.apply(start, &moves), puzzle.nth(node.state)),
        Side::Goal => assert!(puzzle.is_goal(&puzzle.apply(&puzzle.nth(node.state), &moves))),
    }
}
