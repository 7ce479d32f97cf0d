//! What each verdict earns.

use std::collections::BTreeMap;

use crate::results::Decimal;
use crate::spreadsheet::number;
use crate::text::parse::excerpt;
use crate::verdict::Verdict;

/// What the config gives for each verdict, in ten-thousandths.
#[derive(Default)]
pub struct Points(pub BTreeMap<Verdict, u64>);

impl Points {
    pub fn ten_thousandths(&self, verdict: Verdict) -> u64 {
        let default = match verdict {
            Verdict::Shortest | Verdict::Valid => 10_000,
            Verdict::Wrong | Verdict::Unreadable | Verdict::Missing => 0,
        };
        self.0.get(&verdict).copied().unwrap_or(default)
    }

    pub fn is_given(&self, verdict: Verdict) -> bool {
        self.0.contains_key(&verdict)
    }

    /// A config line with the current points, and `verdict` set to this value.
    pub fn line_with(&self, verdict: Verdict, ten_thousandths: u64) -> String {
        let mut all = self.0.clone();
        all.insert(verdict, ten_thousandths);
        let given: Vec<_> = all
            .iter()
            .map(|(name, &points)| format!("{name} = {}", format_points(points.into())))
            .collect();
        format!("points = {{ {} }}", given.join(", "))
    }

    /// A message if the `best` verdict earns less than a merely valid answer.
    pub fn inversion(&self, best: Verdict) -> Option<String> {
        let valid = self.ten_thousandths(Verdict::Valid);
        (valid > self.ten_thousandths(best)).then(|| {
            format!(
                "in `points`, `valid` earns more than `{best}`, which is the better answer; set \
                 `{best}` too, as in {}",
                self.line_with(best, valid)
            )
        })
    }

    pub fn to_manifest(&self) -> BTreeMap<Verdict, String> {
        let text = |points: u64| Decimal::from_ten_thousandths(points.into()).to_string();
        self.0.iter().map(|(&verdict, &points)| (verdict, text(points))).collect()
    }
}

pub fn format_points(ten_thousandths: u128) -> String {
    Decimal::from_ten_thousandths(ten_thousandths).to_trimmed_string()
}

/// In ten-thousandths.
pub fn parse_points(text: &str) -> Result<u64, String> {
    let points = number::value(text).filter(|points| (0.0..=1e6).contains(points));
    points.map(|points| (points * 10_000.0).round() as u64).ok_or_else(|| {
        format!(
            "{:?} is not a number of points from 0 to a million; give one, such as 0.5",
            excerpt(text)
        )
    })
}
