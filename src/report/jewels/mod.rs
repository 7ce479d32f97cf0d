//! Jewels experiments in words and charts.

mod caveats;
mod charts;
mod comparison;
mod costs;
mod data;
mod findings;

pub use costs::times;

use self::data::JewelsData;
use super::built_in::BuiltIn;
use super::family_chart::Measure;
use super::kind_report::{KeyFinding, KindReport, Section};
use crate::failure::Result;
use crate::jewels::{Method, Strategy};
use crate::store::format::jewels::{GoalTests, SummaryRow};
use crate::table::Results;
use crate::table::{Catalog, Listing};
use crate::text::typed::excerpt;
use crate::text::words::{counted, grouped, listed};

pub struct Jewels;

impl KindReport for Jewels {
    fn section(&self, results: &Results) -> Result<Section> {
        let data = JewelsData::read(results)?;
        Ok(Section {
            settings: settings(&data),
            findings: findings::all(&data),
            charts: charts::all(&data),
        })
    }

    fn key_findings(&self, results: &Results, catalog: &Catalog) -> Result<Vec<KeyFinding>> {
        Ok(costs::key_findings(&JewelsData::read(results)?, catalog))
    }

    fn comparison(&self, experiments: &[&Results]) -> Result<BuiltIn> {
        let all = experiments.iter().map(|results| JewelsData::read(results));
        Ok(comparison::chart(&all.collect::<Result<Vec<_>>>()?))
    }

    fn measure(&self, members: &[Results]) -> Result<Measure> {
        Ok(comparison::measure(&members.iter().map(JewelsData::read).collect::<Result<Vec<_>>>()?))
    }

    fn headline(&self, results: &Results) -> Result<Listing> {
        let data = JewelsData::read(results)?;
        let length = data
            .commonest_length()
            .filter(|_| data.settings.strategies.iter().any(|own| own.is_informed()));
        let branching = |row: &SummaryRow| {
            let mut rows = data.branching.iter().filter(|own| Some(own.optimal_length) == length);
            rows.find(|own| own.strategy == row.strategy)?.branching_factor
        };
        Ok(Listing::of(&data.summary)
            .text("strategy", |row| Some(row.strategy.to_string()))
            .number("starts", |row| row.starts)
            .number("solved", |row| row.solved)
            .number("shortest", |row| row.optimal)
            .number("mean length", |row| row.mean_length)
            .number("mean expanded", |row| row.mean_expanded)
            .number("± margin", |row| row.mean_margin)
            .number("mean stored", |row| row.mean_stored)
            .number(
                &format!("branching factor at {}", counted(length.unwrap_or(0), "spell")),
                branching,
            )
            .finish())
    }
}

fn settings(data: &JewelsData) -> Vec<String> {
    let settings = &data.settings;
    let letters = settings.jewels.chars();
    let cycle =
        Vec::from_iter(letters.clone().chain(letters.take(1)).map(String::from)).join(" → ");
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
            data.scope(),
            listed(settings.strategies.iter().map(|it| format!("{it} ({})", it.nature().title)))
        ),
        "A node is a pendant that a search has reached. To expand it is to try every spell on it."
            .into(),
        format!(
            "{method} A real search gives up after generating {} nodes.",
            grouped(settings.max_nodes)
        ),
    ];
    if data.has(Strategy::Dls) {
        sentences
            .push(format!("dls goes no deeper than {}.", counted(settings.depth_limit, "spell")));
    }
    let informed =
        Vec::from_iter(settings.strategies.iter().filter(|strategy| strategy.is_informed()));
    if !informed.is_empty() {
        sentences.push(format!(
            "The heuristic of {} is “{}”.",
            listed(informed),
            settings.heuristic
        ));
    }
    if data.has(Strategy::Bfs) || data.has(Strategy::BfsTree) {
        let when = match settings.goal_test {
            GoalTests::Generate => {
                "Breadth-first searches test for the goal as each child is made."
            }
            GoalTests::Expand => {
                "Breadth-first searches test for the goal as a node leaves the frontier, so bfs \
                 counts exactly as ucs."
            }
            GoalTests::ByStrategy => {
                "bfs tests for the goal as each child is made; bfs-tree, as a node leaves the \
                 frontier."
            }
        };
        sentences.push(when.into());
    }
    sentences
}
