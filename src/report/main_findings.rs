//! The few findings that the report and the workbook open with.

use super::family::Topic;
use super::family_chart::Measure;
use super::kind_report::KeyFinding;
use super::kinds::report_of;
use crate::classroom::{AssignmentSummary, is_assignment};
use crate::failure::Result;
use crate::store::format::Kind;
use crate::store::{Varied, path_in};
use crate::table::{Catalog, Results};
use crate::text::named::Named;
use crate::text::words::{counted, grouped, uncapitalised};

const MOST_FINDINGS: usize = 5;

pub struct MainFinding {
    /// The experiment or family that it is about, unless it compares several.
    pub topic: Option<String>,
    pub text: String,
    /// The path of its chart, without the ending.
    pub chart: String,
}

/// Comparisons come first. Each topic then has its main finding before any has a second.
pub fn findings(topics: &[Topic], catalog: &Catalog) -> Result<Vec<MainFinding>> {
    let mut all = Vec::new();
    for kind in [Kind::Dice, Kind::Jewels] {
        let of_kind = topics
            .iter()
            .filter_map(|topic| topic.experiment())
            .filter(|it| it.record.kind == kind.name() && !is_assignment(it));
        if let experiments @ [first, _, ..] = &Vec::from_iter(of_kind.cloned())[..] {
            let range = report_of(first)?
                .measure(experiments)?
                .range(experiments, |it| format!("in {}", it.name()));
            all.extend(
                range.map(|text| (0, None, KeyFinding::new(text, &format!("{kind}_comparison")))),
            );
        }
    }
    for topic in topics.iter().take(MOST_FINDINGS) {
        let own = match *topic {
            Topic::Experiment(results) if is_assignment(results) => {
                vec![KeyFinding::new(AssignmentSummary::read(results, 0)?.counts().join(" "), "")]
            }
            Topic::Experiment(results) => report_of(results)?.key_findings(results, catalog)?,
            Topic::Family(family) => {
                Vec::from_iter(family.change()?.map(|text| KeyFinding::new(text, "comparison")))
            }
        };
        all.extend((1..).zip(own).map(|(rank, finding)| (rank, Some(topic.name()), finding)));
    }
    let mut places = Vec::from_iter(0..all.len());
    places.sort_by_key(|&place| all[place].0);
    places.truncate(MOST_FINDINGS);
    let kept = all.into_iter().enumerate().filter(|(place, _)| places.contains(place));
    let opening = |(_, (_, topic, finding)): (_, (_, Option<&str>, KeyFinding))| MainFinding {
        chart: path_in(topic, &finding.chart),
        topic: topic.map(String::from),
        text: finding.text,
    };
    Ok(kept.map(opening).collect())
}

impl super::family::Family<'_> {
    /// How much its result changes, in a sentence.
    pub fn change(self) -> Result<Option<String>> {
        let measure = report_of(&self.members[0])?.measure(self.members)?;
        Ok(measure.range(self.members, |member| {
            format!("with {}", Varied::spoken(&member.record.varied))
        }))
    }
}

impl Measure {
    /// Its least and its greatest value, in the series in which they are furthest apart.
    fn range(&self, members: &[Results], whose: impl Fn(&Results) -> String) -> Option<String> {
        let values = self.rows.iter().zip(members).flat_map(|(rows, member)| {
            rows.iter().map(move |(series, value)| (series, *value, member))
        });
        let mut values = Vec::from_iter(
            values.filter_map(|(series, value, member)| Some((series, value?, member))),
        );
        values.sort_by(|a, b| a.0.cmp(b.0).then(a.1.total_cmp(&b.1)));
        let all = Vec::from_iter(values.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1));
        // If no two members share a series, the series is what differs.
        let are_shared = !all.is_empty();
        let mut sorted = values.clone();
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        let all = if are_shared { all } else { vec![sorted.get(..).filter(|it| it.len() > 1)?] };
        let gap = |same: &&&[(_, f64, _)]| {
            if self.is_log {
                (same[same.len() - 1].1 + 1.0) / (same[0].1 + 1.0)
            } else {
                same[same.len() - 1].1 - same[0].1
            }
        };
        let [low, .., high] = all.iter().max_by(|a, b| gap(a).total_cmp(&gap(b)))? else {
            return None;
        };
        let series = |name: &String| {
            if self.series[0] == "dice_count" { counted(name, "die") } else { name.clone() }
        };
        let (noun, unit) = (
            uncapitalised(self.y[1].split([',', '(']).next()?.trim()),
            if self.y[1].ends_with("(%)") { "%" } else { "" },
        );
        let spelled = |value: f64| {
            grouped(if value < 1e3 { format!("{value:.2}") } else { format!("{value:.0}") })
        };
        let end = |&(name, value, member): &(&String, f64, &Results)| {
            format!(
                "{}{unit} {}{}",
                spelled(value),
                whose(member),
                if are_shared { String::new() } else { format!(" ({})", series(name)) }
            )
        };
        let subject = match (are_shared, all.len()) {
            (false, _) => format!("The {noun}"),
            (true, 1) => format!("For {}, the {noun}", series(low.0)),
            (true, _) => format!("For {}, where the change is largest, the {noun}", series(low.0)),
        };
        let size = if self.is_log {
            super::jewels::times(high.1, low.1)
        } else {
            format!(", a gap of {} points", spelled(high.1 - low.1))
        };
        let doubts = [
            (
                self.least_solved.is_some(),
                " A mean leaves out the starts that its search failed on.",
            ),
            (
                self.notes.iter().any(|note| note == super::scope::SAMPLE_NOTE),
                " These are estimates from samples.",
            ),
        ];
        let doubts = String::from_iter(
            doubts.into_iter().filter(|&(applies, _)| applies).map(|(_, doubt)| doubt),
        );
        Some(match low.1 == high.1 {
            true => format!("{subject} is {}{unit} throughout.{doubts}", spelled(low.1)),
            false => format!("{subject} runs from {} to {}{size}.{doubts}", end(low), end(high)),
        })
    }
}
