//! The result of loading a config.

use std::path::PathBuf;

use crate::classroom::SelectionConfig;
use crate::dice::Face;
use crate::experiment::{DicePlan, JewelsPlan, Problem, ProblemsPlan};
use crate::figure::Figure;
use crate::jewels::Pendant;
use crate::results::format::ExperimentKind;
use crate::results::{Captions, OutputSettings, VariedSetting};
use crate::table::TableSpec;

pub struct Plan {
    pub title: String,
    /// The results folder, if the config names one.
    pub dir: Option<PathBuf>,
    pub output: OutputSettings,
    /// In file order.
    pub experiments: Vec<ExperimentPlan>,
    pub tables: Vec<TableSpec>,
    pub figures: Vec<Figure>,
    pub notices: Vec<String>,
}

pub struct ExperimentPlan {
    /// For a member of a family, `FAMILY/MEMBER`.
    pub name: String,
    pub varied: Vec<VariedSetting>,
    pub captions: Captions,
    /// Where the config defines it.
    pub location: String,
    /// Every setting, resolved.
    pub settings: toml::Table,
    /// Keys that trigger a rerun but that `settings` omits, as they were typed.
    pub unrecorded_keys: Vec<String>,
    pub kind: ExperimentKind,
    pub puzzle: PuzzlePlan,
    pub warnings: Vec<String>,
}

pub enum PuzzlePlan {
    Dice(DicePlan, SelectionConfig<Vec<Face>>),
    Jewels(JewelsPlan, SelectionConfig<Pendant>),
    Problems(ProblemsPlan, SelectionConfig<Problem>),
}
