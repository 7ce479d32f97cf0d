//! What the charts need of a dice experiment's tables, which may have millions of rows.

use std::collections::BTreeMap;

use crate::dice::Order;
use crate::failure::Result;
use crate::figure::Extras;
use crate::report::scope::spoken_ranges;
use crate::store::format::dice::{FaceRow, HistogramRow, Settings, SummaryRow, TargetRow};
use crate::table::Number;
use crate::table::Results;

pub struct DiceData<'a> {
    pub name: &'a str,
    pub settings: Settings,
    /// By dice count.
    pub summary: Vec<SummaryRow>,
    levels: BTreeMap<usize, Vec<Level>>,
    targets: BTreeMap<usize, Vec<Share>>,
    /// By position, for the most dice that have any sets: each face's mean difficulty.
    pub faces: Vec<Vec<Face>>,
}

/// One difficulty that occurs.
pub struct Level {
    pub unsolvable: u128,
    pub difficulty: f64,
    pub sets: f64,
}

/// A target, and the share of sets that make it.
#[derive(Clone, Copy)]
pub struct Share {
    pub of: i64,
    pub percent: f64,
    /// A share of one in millions is rounded to 0 too.
    pub is_never_made: bool,
}

impl Share {
    /// Its percentage, which is 0 only if no set makes the target.
    pub fn shade(self) -> f64 {
        if self.is_never_made { 0.0 } else { self.percent.max(1e-5) }
    }
}

/// The sets that have one face in one position.
#[derive(Clone, Copy)]
pub struct Face {
    pub face: i64,
    pub sets: f64,
    pub difficulty: Option<f64>,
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
                unsolvable: row.unsolvable_targets,
                difficulty: row.difficulty_pct.value().unwrap_or_default(),
                sets: row.sets as f64,
            });
            Ok(())
        })?;
        results.each(|row: TargetRow| {
            let share = Share {
                is_never_made: row.sets_solving == 0,
                of: row.target,
                percent: row.sets_solving_pct.value().unwrap_or_default(),
            };
            data.targets.entry(row.dice_count).or_default().push(share);
            Ok(())
        })?;
        if data.settings.game.order == Order::Fixed {
            data.read_faces(results)?;
        }
        // A spreadsheet may have sorted the rows otherwise.
        for levels in data.levels.values_mut() {
            levels.sort_by_key(|level| level.unsolvable);
        }
        for shares in data.targets.values_mut() {
            shares.sort_by_key(|share| share.of);
        }
        data.faces.iter_mut().for_each(|faces| faces.sort_by_key(|face| face.face));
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
                let difficulty = row.mean_difficulty_pct.value();
                faces.push(Face { face: row.face, sets: row.sets as f64, difficulty });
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

    /// The summaries of the counts that have any sets.
    pub fn filled(&self) -> Vec<&SummaryRow> {
        self.summary.iter().filter(|row| row.sets > 0).collect()
    }

    /// The target, if there is just one. Every set then has a difficulty of 0 or 100%.
    pub fn only_target(&self) -> Option<i64> {
        match self.targets.values().next()?[..] {
            [only] => Some(only.of),
            _ => None,
        }
    }

    /// Whether the sets were drawn or listed, and so are not all that there are.
    pub fn is_selection(&self) -> bool {
        let Settings { sets, coverage, .. } = &self.settings;
        coverage.is_sample() || coverage.from.is_some() || sets.is_some()
    }

    /// The words of a chart of this experiment, with the notes that hold for them all.
    pub fn extras(&self, title: impl Into<String>) -> Extras {
        let subtitle = format!("{}: {}", self.name, self.scope());
        Extras {
            title: title.into(),
            subtitle,
            notes: Vec::from_iter(self.filter_note()),
            ..Extras::default()
        }
    }

    /// The least difficulty with at least this share of a count's sets at or below it.
    pub fn quantile(&self, count: usize, share: f64) -> Option<f64> {
        let mut rest = share * self.levels(count).iter().map(|level| level.sets).sum::<f64>();
        let reached = self.levels(count).iter().find(|level| {
            rest -= level.sets;
            rest <= 0.0
        });
        reached.map(|level| level.difficulty)
    }

    pub fn filter_note(&self) -> Option<String> {
        let ranges = spoken_ranges(self.settings.difficulty.as_ref()?);
        Some(format!(
            "Only sets with a difficulty of {ranges}% were kept, so the figures do not describe \
             sets in general."
        ))
    }

    /// For a chart that counts different sets, if that is not how they come up in play.
    pub fn chance_note(rows: &[&SummaryRow]) -> Option<String> {
        let note = "Each different set counts once, though some are likelier";
        rows.iter().any(|row| is_weighted(row)).then(|| match rows {
            [row] => format!(
                "{note}. Counted by their chance, {}% of problems have no solution.",
                row.weighted_mean_difficulty_pct.figure()
            ),
            _ => format!("{note}."),
        })
    }

    pub fn scope(&self) -> String {
        let Settings { game, difficulty, sets, coverage, .. } = &self.settings;
        let condition = |ranges: &String| format!(" with difficulty {}%", spoken_ranges(ranges));
        let condition = difficulty.as_ref().map(condition).unwrap_or_default();
        coverage.scope("set", sets.as_deref(), &condition) + coverage.per_count(game)
    }
}

/// Whether counting sets by their chance changes the mean.
pub fn is_weighted(row: &SummaryRow) -> bool {
    row.weighted_mean_difficulty_pct != row.mean_difficulty_pct
}
