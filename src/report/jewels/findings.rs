//! The detailed findings of a jewels experiment. The key findings are in `costs.rs`.

use super::{JewelsReport, caveats};
use crate::error::Result;
use crate::jewels::{BOUNDS_CONDITIONS, Board, Strategy};
use crate::report::kind_report::{Finding, Illustration};
use crate::results::format::jewels::SummaryRow;
use crate::table::Number;
use crate::text::format::{join_list, pluralize, with_thousands_separators};

/// A tree search whose hardest start costs this many times its mean is said to be skewed.
const SKEWED_RATIO: f64 = 10.0;
/// A larger board is not drawn jewel by jewel.
const MAX_CELLS_DRAWN: usize = 400;

pub fn all(jewels: &JewelsReport) -> Result<Vec<Finding>> {
    let sentences = means(jewels)
        .into_iter()
        .chain(caveats::findings(jewels))
        .chain(branching(jewels)?)
        .chain(lengths(jewels));
    Ok(sentences.map(Finding::from).chain(hardest(jewels)?).collect())
}

fn means(jewels: &JewelsReport) -> Option<String> {
    let mean = |row: &SummaryRow| {
        let margin =
            row.mean_margin.map_or(String::new(), |margin| format!(" ± {}", margin.format_short()));
        if jewels.gave_up_count(row) > 0 {
            let starts = pluralize(jewels.gave_up_count(row), "start");
            return Some(format!("{} gave up on {starts}, so its means are ∞", row.strategy));
        }
        Some(format!(
            "{} expands {}{margin} and stores {}",
            row.strategy,
            row.mean_expanded?.format_short(),
            row.mean_stored?.format_short()
        ))
    };
    let means: Vec<_> = jewels.searches().filter_map(mean).collect();
    let skew = |row: &SummaryRow| {
        let ratio = row.max_expanded.value()? / row.mean_expanded.value().filter(|&it| it > 0.0)?;
        (row.strategy.is_tree_search() && jewels.gave_up_count(row) == 0 && ratio >= SKEWED_RATIO).then(|| {
            let (name, ratio) = (row.strategy, with_thousands_separators(ratio.round()));
            format!(" Deep starts raise a tree search’s mean: the hardest costs {name} {ratio} times its mean.")
        })
    };
    let caveat = jewels.searches().find_map(skew).unwrap_or_default();
    (!means.is_empty())
        .then(|| format!("Mean nodes for a solvable start: {}.{caveat}", means.join("; ")))
}

fn branching(jewels: &JewelsReport) -> Result<Vec<String>> {
    let rows = jewels.branching_factors()?;
    let factors: Vec<_> = rows
        .iter()
        .filter(|row| row.strategy != Strategy::Algebra)
        .filter_map(|row| {
            Some(format!("{:.2} for {}", row.branching_factor.value()?, row.strategy))
        })
        .collect();
    let factors = (!factors.is_empty()).then(|| {
        format!(
            "On starts that need {}, the commonest length, the effective branching factor is {}. A \
             full tree of that depth with that many children per node has as many nodes as the \
             search generates. branching.csv has every length.",
            pluralize(rows[0].optimal_length, "spell"),
            join_list(factors)
        )
    });
    let bounds = rows.iter().any(|row| row.expanded_at_least.is_some()).then(|| {
        format!(
            "branching.csv also bounds the nodes that another right program may expand. \
             {BOUNDS_CONDITIONS}"
        )
    });
    Ok(factors.into_iter().chain(bounds).collect())
}

fn lengths(jewels: &JewelsReport) -> impl Iterator<Item = String> {
    jewels.summary.iter().filter(|row| row.optimal < row.solved).map(|row| {
        format!(
            "{} gave a solution known to be shortest for only {} of the {} that it solved. Its \
             solutions average {} spells.",
            row.strategy,
            with_thousands_separators(row.optimal),
            pluralize(row.solved, "start"),
            row.mean_length.format_short()
        )
    })
}

fn hardest(jewels: &JewelsReport) -> Result<Vec<Finding>> {
    if jewels.summary.iter().all(|row| row.solved == 0) {
        return Ok(vec!["No start was solved.".to_owned().into()]);
    }
    let deepest = jewels.tables.query(&format!(
        "select optimal_length, solved, example from {} where solved > 0 and optimal_length is not null
         order by 1 desc, 2 desc, _rowid_ limit 1",
        jewels.tables.sql_name("by_length")
    ))?;
    let deepest = deepest.iter().map(|[length, starts, example]| {
        let (spells, starts) = (pluralize(length, "spell"), pluralize(starts, "start"));
        Finding {
            text: format!(
                "The deepest of the solved starts need {spells}: {starts}, such as this."
            ),
            pictures: picture(jewels, spells, Some(&example.to_string())).into_iter().collect(),
        }
    });
    let costliest = |row: &SummaryRow| {
        let label = format!("{}: {}", row.strategy, row.max_expanded.format_short());
        picture(jewels, label, row.hardest.as_deref())
    };
    let finished = jewels.searches().filter(|row| jewels.gave_up_count(row) == 0);
    let pictures: Vec<_> = finished.filter_map(costliest).collect();
    let is_partial = jewels.searches().any(|row| jewels.gave_up_count(row) > 0);
    let which = if is_partial { " that never gave up" } else { "" };
    let hardest = (!pictures.is_empty()).then(|| Finding {
        text: format!("The hardest pendant for each search{which}, with the nodes expanded:"),
        pictures,
    });
    Ok(deepest.chain(hardest).collect())
}

fn picture(
    jewels: &JewelsReport,
    label: String,
    letters: Option<&str>,
) -> Option<(String, Illustration)> {
    let pendant = Illustration::Pendant {
        letters: letters.filter(|letters| letters.len() <= MAX_CELLS_DRAWN)?.to_uppercase(),
        columns: Board::parse(&jewels.settings.board).ok()?.columns,
        cycle: jewels.settings.jewels.clone(),
    };
    Some((label, pendant))
}
