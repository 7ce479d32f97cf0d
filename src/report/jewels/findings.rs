//! What a jewels experiment found, in sentences.

use super::caveats;
use super::data::JewelsData;
use crate::jewels::{BOUNDS_CONDITIONS, Board};
use crate::report::kind_report::{Finding, Picture};
use crate::store::format::jewels::SummaryRow;
use crate::table::Number;
use crate::text::words::{counted, grouped, listed};

/// A larger board is not drawn jewel by jewel.
const MOST_CELLS_DRAWN: usize = 400;

pub fn all(data: &JewelsData) -> Vec<Finding> {
    let sentences = means(data)
        .into_iter()
        .chain(caveats::findings(data))
        .chain(branching(data))
        .chain(lengths(data));
    sentences.map(Finding::from).chain(hardest(data)).collect()
}

fn means(data: &JewelsData) -> Option<String> {
    let mean = |row: &SummaryRow| {
        let margin =
            row.mean_margin.map_or(String::new(), |margin| format!(" ± {}", margin.figure()));
        Some(format!(
            "{} expands {}{margin} and stores {}",
            row.strategy,
            row.mean_expanded?.figure(),
            row.mean_stored?.figure()
        ))
    };
    let means = Vec::from_iter(data.searches().filter_map(mean));
    let is_skewed = data.searches().any(|row| row.strategy.is_tree_search())
        && data.solved_by_length().len() > 1;
    let doubt = if is_skewed {
        " A few deep starts make up most of a tree search’s mean, so a typical start costs it far less."
    } else {
        ""
    };
    (!means.is_empty())
        .then(|| format!("Mean nodes for a solved start: {}.{doubt}", means.join("; ")))
}

fn branching(data: &JewelsData) -> Vec<String> {
    let commonest = data.commonest_length();
    let rows = data.branching.iter().filter(|row| Some(row.optimal_length) == commonest);
    let factors = Vec::from_iter(rows.filter_map(|row| {
        Some(format!("{:.2} for {}", row.branching_factor.value()?, row.strategy))
    }));
    let factors = commonest.filter(|_| !factors.is_empty()).map(|length| {
        format!(
            "On starts that need {}, the commonest length, the effective branching factor is {}. A \
             full tree of that depth with that many children per node has as many nodes as the \
             search generates. branching.csv has every length.",
            counted(length, "spell"),
            listed(factors)
        )
    });
    let bounds = data.branching.iter().any(|row| row.expanded_at_least.is_some()).then(|| {
        format!(
            "branching.csv also bounds the nodes that another right program may expand. \
             {BOUNDS_CONDITIONS}"
        )
    });
    factors.into_iter().chain(bounds).collect()
}

fn lengths(data: &JewelsData) -> impl Iterator<Item = String> {
    data.summary.iter().filter(|row| row.optimal < row.solved).map(|row| {
        format!(
            "{} gave a solution known to be shortest for only {} of the {} that it solved. Its \
             solutions average {} spells.",
            row.strategy,
            grouped(row.optimal),
            counted(row.solved, "start"),
            row.mean_length.figure()
        )
    })
}

fn hardest(data: &JewelsData) -> Vec<Finding> {
    let Some(best) = data.most_successful().filter(|row| row.solved > 0) else {
        return vec!["No start was solved.".to_owned().into()];
    };
    let solved = data.by_length(best.strategy).filter(|row| row.solved > 0);
    let deepest = solved.max_by_key(|row| row.optimal_length).and_then(|row| {
        let spells = counted(row.optimal_length?, "spell");
        Some(Finding {
            text: format!(
                "No solved start needs more than {spells}, and that many is the fewest for {}.",
                counted(row.solved, "start")
            ),
            pictures: Vec::from_iter(picture(data, spells, row.example.as_deref())),
        })
    });
    let costliest = |row: &SummaryRow| {
        let label = format!("{}: {}", row.strategy, row.max_expanded.figure());
        picture(data, label, row.hardest.as_deref())
    };
    let pictures = Vec::from_iter(data.searches().filter_map(costliest));
    let hardest = (!pictures.is_empty()).then(|| Finding {
        text: "The hardest pendant for each search, with the nodes expanded:".into(),
        pictures,
    });
    deepest.into_iter().chain(hardest).collect()
}

fn picture(data: &JewelsData, label: String, letters: Option<&str>) -> Option<(String, Picture)> {
    let pendant = Picture::Pendant {
        letters: letters.filter(|letters| letters.len() <= MOST_CELLS_DRAWN)?.to_uppercase(),
        columns: Board::parse(&data.settings.board).ok()?.columns,
        cycle: data.settings.jewels.clone(),
    };
    Some((label, pendant))
}
