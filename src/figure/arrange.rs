//! Rearranging a chart so that nothing in it hides anything else.

use super::chart::{Chart, Panel, Point, Scale, Series};
use super::spec::{Figure, Mark};

/// More lines than this in one plot are a tangle.
pub const MOST_LINES: usize = 7;
/// The most panels in a built-in chart.
pub const MOST_PANELS: usize = 12;
const MOST_FOLDS: usize = 3;
/// More panels than this cannot stand one above the other.
const MOST_STACKED: usize = 6;

impl Chart {
    /// Returns the notes that the arrangement calls for.
    pub fn arrange(&mut self, figure: &Figure) -> Vec<String> {
        let mut notes = Vec::new();
        let hollow = figure
            .extras
            .hollow
            .as_ref()
            .filter(|_| self.points().any(|it| it.is_hollow && it.y.is_some()));
        notes.extend(hollow.map(|(_, note)| (*note).to_owned()));
        if self.mark == Mark::Line {
            notes.extend(self.name_twins());
            let is_wide = figure.size.unwrap_or_default().millimetres()[0] >= 150.0;
            notes.extend((figure.is_built_in() && is_wide).then(|| self.untangle()).flatten());
        }
        let all = self.panels.len();
        if figure.is_built_in() && all > MOST_PANELS {
            let spread = (0..MOST_PANELS).map(|number| number * (all - 1) / (MOST_PANELS - 1));
            self.panels = spread.map(|place| self.panels[place].clone()).collect();
            notes.push(format!(
                "These are {MOST_PANELS} of {all} panels, evenly spread. The tables have the rest."
            ));
        }
        if figure.extras.has_own_heights && all > 1 {
            self.across = Some(if all > MOST_STACKED { self.panels.len().div_ceil(4) } else { 1 });
            notes.push(
                "The panels share the horizontal axis, but each has a height of its own.".into(),
            );
        }
        if let Some(most) = figure.extras.fold.filter(|_| all == 1) {
            self.fold(most);
        }
        notes
    }

    /// A line that would hide an earlier one exactly joins that line's label instead.
    fn name_twins(&mut self) -> Option<String> {
        let is_blank =
            |series: &Series| series.points.iter().all(|it| it.heights().next().is_none());
        let are_twins = |a: &Series, b: &Series| !is_blank(a) && a.points == b.points;
        let [Panel { series, .. }] = &mut self.panels[..] else {
            let has_twins = |Panel { series, .. }: &Panel| {
                (1..series.len())
                    .any(|place| series[..place].iter().any(|it| are_twins(it, &series[place])))
            };
            return self
                .panels
                .iter()
                .any(has_twins)
                .then(|| "Where lines coincide, only the last shows.".into());
        };
        for mut line in std::mem::take(series) {
            if let Some(twin) = series.iter_mut().find(|own| are_twins(own, &line)) {
                twin.label += &format!(" = {}", line.label);
                continue;
            }
            line.label += if is_blank(&line) { " (no data)" } else { "" };
            series.push(line);
        }
        None
    }

    /// If the lines are a tangle, gives each a panel, with the others in grey behind it.
    fn untangle(&mut self) -> Option<String> {
        let [all] = &self.panels[..] else { return None };
        let spread = all.series.len().div_ceil(2 * MOST_PANELS);
        let panel = |line: &Series| Panel {
            title: line.label.clone(),
            x: all.x.clone(),
            y: all.y.clone(),
            series: vec![line.clone()],
            backdrop: all.series.iter().step_by(spread).cloned().collect(),
        };
        self.panels =
            (all.series.len() > MOST_LINES).then(|| all.series.iter().map(panel).collect())?;
        Some("Each line has a panel, with the others in grey.".into())
    }

    /// Shares many names out among panels, so that each can be written.
    fn fold(&mut self, most: usize) {
        let whole = self.panels[0].clone();
        let Some(names) = whole.x.names().filter(|names| names.len() > most) else { return };
        let folds = names.len().div_ceil(most).min(MOST_FOLDS);
        let each = names.len().div_ceil(folds);
        let panel = |(number, some): (usize, &[String])| {
            let mut panel = whole.clone();
            let first = (number * each) as f64;
            panel.x.scale = Scale::Names([some, &vec![String::new(); each - some.len()]].concat());
            for series in &mut panel.series {
                series.points.retain(|point| (first..first + each as f64).contains(&point.x));
                series.points.iter_mut().for_each(|point: &mut Point| point.x -= first);
            }
            panel
        };
        self.across = Some(if self.has_rows() { folds } else { 1 });
        self.panels = names.chunks(each).enumerate().map(panel).collect();
    }

    /// Whether its bars each come with words, and so lie on their sides.
    pub fn has_rows(&self) -> bool {
        self.mark == Mark::Bars && self.points().any(|point| point.text.is_some())
    }
}
