//! Caveats on the node counts, shared by the charts' footnotes and the findings. Each appears only
//! where the experiment's settings and results support it.

use super::JewelsReport;
use crate::jewels::Board;
use crate::jewels::Strategy::{self, Algebra, Bfs, BfsTree, Dfs, Dls, Ids, Ucs};
use crate::results::Decimal;
use crate::results::format::jewels::{GoalTestSetting, SummaryRow};
use crate::table::Number;
use crate::text::format::{join_list, pluralize, with_thousands_separators};

pub const EARLY: &str = "as each child is made";
pub const LATE: &str = "as a node leaves the frontier";
pub const ALGEBRA: &str =
    "algebra has no nodes to count: it solves the puzzle as a system of equations.";

/// What a chart shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Expanded,
    Stored,
    Length,
}

impl Quantity {
    pub fn mean(self, row: &SummaryRow) -> Option<Decimal> {
        match self {
            Self::Expanded => row.mean_expanded,
            Self::Stored => row.mean_stored,
            Self::Length => row.mean_length,
        }
    }

    fn verb(self) -> &'static str {
        if self == Self::Stored { "stores" } else { "expands" }
    }
}

/// The most important first: what the chart leaves out, and then why its lines differ.
pub fn footnotes(jewels: &JewelsReport, quantity: Quantity) -> Vec<String> {
    let explanations = match quantity {
        Quantity::Expanded => vec![
            ids_against_bfs_tree(jewels).or_else(|| bfs_against_bfs_tree(jewels, quantity)),
            ucs_against_bfs(jewels, quantity),
            tree_repeats(jewels, quantity),
            longer_solutions(jewels),
        ],
        Quantity::Stored => vec![
            dfs_repeats(jewels),
            tree_repeats(jewels, quantity),
            bfs_against_bfs_tree(jewels, quantity),
            ucs_against_bfs(jewels, quantity),
        ],
        Quantity::Length => vec![],
    };
    let algebra = (quantity != Quantity::Length && jewels.has(Algebra)).then(|| ALGEBRA.to_owned());
    exclusion_notes(jewels)
        .into_iter()
        .chain(explanations)
        .chain([algebra, depth_limit(jewels)])
        .flatten()
        .collect()
}

pub fn findings(jewels: &JewelsReport) -> impl Iterator<Item = String> {
    let explanations = [
        ids_against_bfs_tree(jewels).map(|brief| {
            format!(
                "{brief} So it expands nodes as deep as the goal, which ids never does. With \
             goal_test = \"generate\" it would expand no more than ids."
            )
        }),
        ucs_against_bfs(jewels, Quantity::Expanded),
        bfs_against_bfs_tree(jewels, Quantity::Expanded),
        tree_repeats(jewels, Quantity::Expanded),
        dfs_repeats(jewels),
        jewels.has(Algebra).then(|| ALGEBRA.to_owned()),
    ];
    explanations.into_iter().chain(exclusion_notes(jewels)).chain([depth_limit(jewels)]).flatten()
}

/// Some searches gave up at `max_nodes`, but others, being derived, went past it.
pub fn unequal_limits(jewels: &JewelsReport) -> Option<String> {
    let cells = Board::parse(&jewels.settings.board).ok()?.cells() as u128;
    let went_past = |row: &&SummaryRow| {
        // Every expansion but the last makes a child for each cell; those of ids-ordered make fewer.
        let children = if row.strategy == Strategy::IdsOrdered { 1 } else { cells };
        let generated = row.max_expanded.unwrap_or(0).saturating_sub(1).saturating_mul(children);
        generated > jewels.settings.max_nodes.into()
    };
    let names: Vec<_> = jewels.searches().filter(went_past).map(|row| row.strategy).collect();
    (!names.is_empty() && jewels.summary.iter().any(|row| row.limit > 0)).then(|| {
        format!(
            "The limit of nodes did not stop {}, whose counts are derived. For a fair contest, set \
             method = \"search\".",
            join_list(names)
        )
    })
}

/// Describes how many more nodes `costlier` takes than `cheaper`, if it takes more. Gives a number
/// only if both means are over the same starts.
pub fn gap(
    jewels: &JewelsReport,
    quantity: Quantity,
    costlier: Strategy,
    cheaper: Strategy,
) -> Option<String> {
    let rows = [jewels.summary_of(costlier)?, jewels.summary_of(cheaper)?];
    let more = quantity.mean(rows[0]).value()?;
    let less = quantity.mean(rows[1]).value()?;
    if rows.iter().any(|row| jewels.gave_up_count(row) > 0) {
        return Some(format!(
            "On the same start, {costlier} {} more nodes than {cheaper}",
            quantity.verb()
        ));
    }
    let amount = match more / less {
        _ if more <= less => return None,
        ratio @ 1.01..1.995 => format!("{:.0}% more nodes than", (ratio - 1.0) * 100.0),
        ratio @ 1.995..1e6 => {
            format!("{} times as many nodes as", with_thousands_separators(format!("{ratio:.1}")))
        }
        _ => "more nodes than".to_owned(),
    };
    Some(format!("On average, {costlier} {} {amount} {cheaper}", quantity.verb()))
}

fn ucs_against_bfs(jewels: &JewelsReport, quantity: Quantity) -> Option<String> {
    if jewels.settings.goal_test == GoalTestSetting::Expand {
        return (jewels.has(Bfs) && jewels.has(Ucs))
            .then(|| format!("bfs tests for the goal {LATE} here, so it counts exactly as ucs."));
    }
    let gap = gap(jewels, quantity, Ucs, Bfs)?;
    Some(format!("{gap} only because it tests for the goal later."))
}

/// Testing early, bfs-tree expands the levels above the goal's parent once and that level as far
/// as the parent. ids expands all those in its last two rounds alone.
fn ids_against_bfs_tree(jewels: &JewelsReport) -> Option<String> {
    let gap = gap(jewels, Quantity::Expanded, BfsTree, Ids)?;
    (jewels.settings.goal_test != GoalTestSetting::Generate)
        .then(|| format!("{gap} only because it tests for the goal later."))
}

fn bfs_against_bfs_tree(jewels: &JewelsReport, quantity: Quantity) -> Option<String> {
    gap(jewels, quantity, BfsTree, Bfs)?;
    (jewels.settings.goal_test == GoalTestSetting::ByStrategy).then(|| {
        format!("bfs-tree also differs from bfs in testing for the goal {LATE}, not {EARLY}.")
    })
}

fn pendants(jewels: &JewelsReport) -> Option<u128> {
    let cells = Board::parse(&jewels.settings.board).ok()?.cells();
    (jewels.settings.jewels.len() as u128).checked_pow(cells.try_into().ok()?)
}

fn dfs_repeats(jewels: &JewelsReport) -> Option<String> {
    let max = jewels.summary_of(Dfs)?.max_stored.filter(|&max| max > 1)?;
    Some(match pendants(jewels).filter(|&pendants| max > pendants) {
        Some(pendants) => format!(
            "dfs stores up to {} nodes, though there are only {} states: its stack keeps repeats.",
            with_thousands_separators(max),
            with_thousands_separators(pendants)
        ),
        None => "The stack of dfs keeps repeats, and each counts as a node stored.".to_owned(),
    })
}

fn tree_repeats(jewels: &JewelsReport, quantity: Quantity) -> Option<String> {
    let pendants = pendants(jewels)?;
    let max = |row: &SummaryRow| {
        if quantity == Quantity::Stored { row.max_stored } else { row.max_expanded }
    };
    let rows = jewels.searches().filter(|row| row.strategy.is_tree_search());
    let names: Vec<_> =
        rows.filter(|row| max(row) > Some(pendants)).map(|row| row.strategy).collect();
    let verb = quantity.verb().trim_end_matches('s');
    (!names.is_empty()).then(|| {
        format!(
            "{} can {verb} more nodes than the {} states, as a tree search keeps repeated states.",
            join_list(names),
            with_thousands_separators(pendants)
        )
    })
}

fn longer_solutions(jewels: &JewelsReport) -> Option<String> {
    (!jewels.suboptimal.is_empty() && jewels.summary.len() > 1)
        .then(|| longer_than_shortest(&jewels.suboptimal))
}

pub fn longer_than_shortest(strategies: &[Strategy]) -> String {
    format!(
        "Cheaper need not be better: {} found longer solutions than the shortest.",
        join_list(strategies)
    )
}

/// Describes the depth limit, if it cut off no start.
fn depth_limit(jewels: &JewelsReport) -> Option<String> {
    let limit = pluralize(jewels.settings.depth_limit, "spell");
    jewels.summary_of(Dls).is_some_and(|row| row.cutoff == 0).then(|| {
        format!("dls goes no deeper than {limit}, and takes the first solution that it meets within that limit.")
    })
}

/// The starts that enter no mean, or that make one infinite.
fn exclusion_notes(jewels: &JewelsReport) -> [Option<String>; 4] {
    let depth = jewels.summary_of(Dls).filter(|row| row.cutoff > 0).map(|row| {
        let limit = pluralize(jewels.settings.depth_limit, "spell");
        let loss = match row.solved {
            0 => ", and solved no start within that limit".to_owned(),
            _ => format!(
                ", so it ran out of depth on {} of {}",
                with_thousands_separators(row.cutoff),
                pluralize(row.starts, "start")
            ),
        };
        format!("dls goes no deeper than {limit}{loss}.")
    });
    let at_limit =
        |row: &SummaryRow| row.limit.min(jewels.gave_up_count(row).saturating_sub(row.cutoff));
    let gave_up = jewels.summary.iter().filter(|row| at_limit(row) > 0);
    let gave_up =
        join_list(gave_up.map(|row| {
            format!("{} on {}", row.strategy, with_thousands_separators(at_limit(row)))
        }));
    let nodes = (!gave_up.is_empty()).then(|| {
        let noun = if jewels.has_unsolvable() { "solvable start" } else { "start" };
        format!(
            "Searches gave up at their limit of nodes: {gave_up} of {}.",
            pluralize(jewels.solvable, noun)
        )
    });
    let unsolvable = jewels.has_unsolvable().then(|| {
        let [unsolvable, starts] =
            [jewels.starts() - jewels.solvable, jewels.starts()].map(with_thousands_separators);
        format!("Starts with no solution: {unsolvable} of {starts}. They enter no mean.")
    });
    [depth, nodes, unequal_limits(jewels), unsolvable]
}
