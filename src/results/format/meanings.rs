//! What each column means, in the words of the comment on its field.
//!
//! A meaning reads "Label." or "Label: explanation.". A field with no comment means what the first
//! documented field of that name does, in its own kind of experiment if there is one.

use super::assignment::{DealCells, MarkCells, QUESTION, ReviewRow, ScoreCells};
use super::{ExperimentKind, dice, jewels, problems};
use crate::jewels::{Status, Strategy};
use crate::results::{Record, TableDescription};
use crate::text::named::Named;

/// The column that identifies the experiment, and its meaning.
pub const EXPERIMENT_COLUMN: (&str, &str) =
    ("experiment", "Experiment: the one that the row comes from.");

const VARIED_SUFFIX: &str = "which the family varies.";

const ASSIGNMENT: [TableDescription; 4] = [
    DealCells::DESCRIPTION,
    MarkCells::DESCRIPTION,
    ScoreCells::DESCRIPTION,
    ReviewRow::DESCRIPTION,
];

fn descriptions(kind: ExperimentKind) -> impl Iterator<Item = &'static TableDescription> {
    let of_kind: &[TableDescription] = match kind {
        ExperimentKind::Dice => &[
            dice::SetRow::DESCRIPTION,
            dice::AnswerRow::DESCRIPTION,
            dice::SummaryRow::DESCRIPTION,
            dice::HistogramRow::DESCRIPTION,
            dice::TargetRow::DESCRIPTION,
            dice::FaceRow::DESCRIPTION,
        ],
        ExperimentKind::Problems => &[
            problems::ProblemRow::DESCRIPTION,
            problems::SummaryRow::DESCRIPTION,
            problems::HistogramRow::DESCRIPTION,
            problems::TargetRow::DESCRIPTION,
            problems::KeyRow::DESCRIPTION,
        ],
        ExperimentKind::Jewels => &[
            jewels::StartRow::DESCRIPTION,
            jewels::TimingRow::DESCRIPTION,
            jewels::SummaryRow::DESCRIPTION,
            jewels::LengthRow::DESCRIPTION,
            jewels::EffortRow::DESCRIPTION,
            jewels::BranchingRow::DESCRIPTION,
            jewels::KeyRow::DESCRIPTION,
        ],
    };
    of_kind.iter().chain(&ASSIGNMENT)
}

/// What a row of the table stands for.
pub fn meaning_of_table(kind: ExperimentKind, table: &str) -> Option<&'static str> {
    descriptions(kind)
        .find(|description| description.table == table)
        .map(|description| description.rows.trim())
}

/// `None` for a column that was carried along from a user's file.
pub fn meaning_of_column(kind: ExperimentKind, table: &str, column: &str) -> Option<String> {
    let of_table = descriptions(kind).find(|description| description.table == table)?;
    let comment = |description: &TableDescription| {
        description.columns.iter().find(|(name, _)| *name == column).copied()
    };
    let die = column.strip_prefix("die_").and_then(|number| number.parse::<u32>().ok());
    let is_added = match (kind, table) {
        (ExperimentKind::Dice, dice::SetRow::TABLE) if let Some(number) = die => {
            return Some(format!("Die {number}: its face; empty if the set has fewer dice."));
        }
        (ExperimentKind::Jewels, jewels::StartRow::TABLE) => column == "verdict",
        (_, DealCells::TABLE | MarkCells::TABLE) => match kind {
            ExperimentKind::Dice => [QUESTION, "dice"].contains(&column),
            ExperimentKind::Problems => [QUESTION, "dice", "target"].contains(&column),
            ExperimentKind::Jewels => [QUESTION, "start"].contains(&column),
        },
        _ => false,
    };
    if !is_added {
        comment(of_table)?;
    }
    let kinds = [kind].into_iter().chain(ExperimentKind::ALL.iter().copied());
    let comments = [of_table].into_iter().chain(kinds.flat_map(descriptions)).filter_map(comment);
    comments.map(|(_, text)| text.trim()).find(|text| !text.is_empty()).map(String::from)
}

/// For the column of a key that a family varies.
pub fn meaning_of_key(key: &str) -> String {
    let label = match key {
        "count" => "Dice in a set",
        "rules" => "Rules",
        "faces" => "Faces of a die",
        "pool" => "Pool of numbers",
        "order" => "Order of the dice",
        "use" => "Dice to use",
        "positive_steps" => "Positive steps only",
        "difficulty" => "Difficulty kept (%)",
        "jewels" => "Cycle of jewels",
        "wrap" => "Edges wrap round",
        "depth_limit" => "Depth limit (spells)",
        "max_nodes" => "Limit of nodes generated",
        "goal_test" => "When the goal is tested",
        "spell_order" => "Order of spells",
        "optimal_length" => "Shortest solutions kept (spells)",
        "from" => "File",
        "sample" => "Size of the sample",
        "seed" => "Random seed",
        _ => &crate::text::format::capitalize(&key.replace('_', " ")),
    };
    format!("{label}: the value of `{key}`, {VARIED_SUFFIX}")
}

pub fn is_meaning_of_key(meaning: &str) -> bool {
    meaning.ends_with(VARIED_SUFFIX)
}

/// The possible values of an enum column; empty for any other.
pub fn values_of_column(column: &str) -> Vec<&'static str> {
    match column {
        "strategy" => Strategy::ALL.iter().map(|strategy| strategy.name()).collect(),
        "status" => Status::ALL.iter().map(|status| status.name()).collect(),
        _ => Vec::new(),
    }
}
