//! What the charts need of a dice experiment's tables, which may have millions of rows.

use std::collections::BTreeMap;

use crate::dice::Order;
use crate::failure::Result;
use crate::format::dice::{FaceRow, HistogramRow, Settings, SummaryRow, TargetRow};
use crate::report::number::Number;
use crate::report::results::Results;
use crate::report::scope::spoken_ranges;

pub struct DiceData<'a> {
    pub name: &'a str,
    pub settings: Settings,
    /// By dice count.
    pub summary: Vec<SummaryRow>,
    levels: BTreeMap<usize, Vec<Level>>,
    targets: BTreeMap<usize, Vec<Share>>,
    /// By position, for the most dice that have any sets: each face's mean difficulty.
    pub faces: Vec<Vec<Share>>,
}

/// One difficulty that occurs.
pub struct Level {
    pub unsolvable: f64,
    pub difficulty: f64,
    pub sets: f64,
}

/// A target or a face, and a percentage that goes with it.
#[derive(Clone, Copy)]
pub struct Share {
    pub of: i64,
    pub percent: Option<f64>,
}

impl<'a> DiceData<'a> {
    pub fn read_summary(results: &Results<'a>) -> Result<Self> {
        let mut summary: Vec<SummaryRow> = results.rows()?;
        summary.sort_by_key(|row| row.dice_count);
        Ok(Self {
            name: results.name(),
            settings: results.settings()?,
            summary,
            levels: BTreeMap::new(),
            targets: BTreeMap::new(),
            faces: Vec::new(),
        })
    }

    pub fn read(results: &Results<'a>) -> Result<Self> {
        let mut data = Self::read_summary(results)?;
        results.each(|row: HistogramRow| {
            data.levels.entry(row.dice_count).or_default().push(Level {
                unsolvable: row.unsolvable_targets as f64,
                difficulty: row.difficulty_pct.value().unwrap_or_default(),
                sets: row.sets as f64,
            });
            Ok(())
        })?;
        results.each(|row: TargetRow| {
            let share = Share { of: row.target, percent: row.sets_solving_pct.value() };
            data.targets.entry(row.dice_count).or_default().push(share);
            Ok(())
        })?;
        if data.settings.game.order == Order::Fixed {
            data.read_faces(results)?;
        }
        // A spreadsheet may have sorted the rows otherwise.
        for levels in data.levels.values_mut() {
            levels.sort_by(|a, b| a.unsolvable.total_cmp(&b.unsolvable));
        }
        for shares in data.targets.values_mut().chain(&mut data.faces) {
            shares.sort_by_key(|share| share.of);
        }
        Ok(data)
    }

    fn read_faces(&mut self, results: &Results) -> Result<()> {
        let with_sets = self.summary.iter().rfind(|row| row.sets > 0).map(|row| row.dice_count);
        let count =
            with_sets.or(self.settings.game.count.last().copied()).unwrap_or(1).clamp(1, 100);
        self.faces = vec![Vec::new(); count];
        results.each(|row: FaceRow| {
            let position = self.faces.get_mut(row.position.wrapping_sub(1));
            if let Some(faces) = position.filter(|_| row.dice_count == count) {
                faces.push(Share { of: row.face, percent: row.mean_difficulty_pct.value() });
            }
            Ok(())
        })
    }

    /// From easy to hard.
    pub fn levels(&self, count: usize) -> &[Level] {
        self.levels.get(&count).map_or(&[], Vec::as_slice)
    }

    /// Each target, ascending, with the share of sets that make it.
    pub fn targets(&self, count: usize) -> &[Share] {
        self.targets.get(&count).map_or(&[], Vec::as_slice)
    }

    pub fn scope(&self) -> String {
        let Settings { game, difficulty, sets, coverage, .. } = &self.settings;
        let condition = |ranges: &String| format!(" with difficulty {}%", spoken_ranges(ranges));
        let condition = difficulty.as_ref().map(condition).unwrap_or_default();
        let is_per_count = coverage.is_sample() && game.count.len() > 1;
        coverage.scope("set", sets.as_deref(), &condition)
            + if is_per_count { " per dice count" } else { "" }
    }
}
