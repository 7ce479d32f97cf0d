//! A jewels experiment's settings, in sentences.

use super::JewelsReport;
use crate::jewels::{Method, SpellOrder, Strategy};
use crate::report::glossary;
use crate::results::format::jewels::GoalTestSetting;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::parse::excerpt;

pub fn describe(jewels: &JewelsReport) -> Vec<String> {
    let settings = &jewels.settings;
    let letters = settings.jewels.chars();
    let cycle =
        letters.clone().chain(letters.take(1)).map(String::from).collect::<Vec<_>>().join(" → ");
    let wrap = if settings.wrap { " whose opposite edges are joined" } else { "" };
    let goal = match settings.goal.as_str() {
        "any" => "all jewels equal, of any kind".to_owned(),
        letter if letter.len() == 1 => format!("every jewel {letter}"),
        pattern => format!("the pattern {}", excerpt(pattern)),
    };
    let method = match settings.method {
        Method::Auto => "Counts are derived exactly where they can be, and otherwise searched.",
        Method::Search => "Every search is really run.",
    };
    let mut sentences = vec![
        format!(
            "A {} board{wrap}. A spell advances a cell and its edge neighbours along {cycle}. The \
             goal is {goal}.",
            settings.board
        ),
        format!(
            "The experiment covers {}, with {}.",
            jewels.scope(),
            join_list(settings.strategies.iter().map(glossary::with_title))
        ),
        glossary::NODE.into(),
        format!(
            "{method} A real search gives up after generating {} nodes.",
            with_thousands_separators(settings.max_nodes)
        ),
    ];
    if settings.spell_order != SpellOrder::READING {
        sentences.push(format!(
            "Searches try the spells in the order “{}”.",
            excerpt(&settings.spell_order)
        ));
    }
    if jewels.has(Strategy::Dls) {
        sentences
            .push(format!("dls goes no deeper than {}.", pluralize(settings.depth_limit, "spell")));
    }
    let informed: Vec<_> =
        settings.strategies.iter().filter(|strategy| strategy.is_informed()).collect();
    if !informed.is_empty() {
        sentences.push(format!(
            "The heuristic of {} is “{}”.",
            join_list(informed),
            settings.heuristic
        ));
    }
    if jewels.has(Strategy::Bfs) || jewels.has(Strategy::BfsTree) {
        let when = match settings.goal_test {
            GoalTestSetting::Generate => {
                "Breadth-first searches test for the goal as each child is made."
            }
            GoalTestSetting::Expand => {
                "Breadth-first searches test for the goal as a node leaves the frontier, so bfs \
                 counts exactly as ucs."
            }
            GoalTestSetting::ByStrategy => {
                "bfs tests for the goal as each child is made; bfs-tree, as a node leaves the \
                 frontier."
            }
        };
        sentences.push(when.into());
    }
    sentences
}
