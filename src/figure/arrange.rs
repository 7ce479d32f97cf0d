//! Rearranging a chart so that nothing in it hides anything else.

use std::sync::Arc;

use super::chart::{Chart, NoteTopic, Panel, Scale, Series, Trend};
use super::keys::Figure;
use super::marks::Form;

/// More lines than this in one plot are hard to follow.
pub const MAX_LINES: usize = 7;
/// Applies to tidy figures only.
pub const MAX_PANELS: usize = 12;
/// Categories beyond this many, down the side or along the bottom, wrap into another panel.
const MAX_ROWS: usize = 26;
const MAX_COLUMNS: usize = 60;
const MAX_WRAPS: usize = 3;
/// More panels than this cannot stand one above the other.
const MAX_STACKED: usize = 6;

impl Chart {
    /// Also adds the notes that explain the arrangement.
    pub fn arrange(&mut self, figure: &Figure) {
        let is_line = self.form() == Form::Lines;
        if is_line {
            self.merge_identical_lines();
        }
        self.label_trends();
        if self.page.is_tidy {
            if is_line && self.page.size.millimetres()[0] >= 150.0 {
                self.split_lines_into_panels();
            }
            self.limit_panels();
            self.wrap_categories();
        }
        if figure.own_scales == Some(true) && self.panels.len() > 1 {
            let count = self.panels.len();
            self.grid_columns = Some(if count > MAX_STACKED { count.div_ceil(4) } else { 1 });
            let note = "The panels share the horizontal axis, but each has a height of its own.";
            self.notes.push(NoteTopic::Panels.note(note));
        }
    }

    /// A line that would exactly cover an earlier one is dropped, and added to that line's label.
    fn merge_identical_lines(&mut self) {
        let is_blank =
            |series: &Series| series.points.iter().all(|point| point.y_values().next().is_none());
        let are_identical = |a: &Series, b: &Series| !is_blank(a) && a.points == b.points;
        let [Panel { series, x, y, .. }] = &mut self.panels[..] else {
            let has_identical = |Panel { series, .. }: &Panel| {
                (1..series.len()).any(|index| {
                    series[..index].iter().any(|earlier| are_identical(earlier, &series[index]))
                })
            };
            if self.panels.iter().any(has_identical) {
                self.notes
                    .push(NoteTopic::Numbers.note("Where lines coincide, only the last shows."));
            }
            return;
        };
        for mut line in std::mem::take(series) {
            if let Some(identical) = series.iter_mut().find(|earlier| are_identical(earlier, &line))
            {
                identical.label += &format!(" = {}", line.label);
                identical.short_label += &format!(" = {}", line.short_label);
                continue;
            }
            let mut inside = line.points.iter().filter(|point| x.contains(point.x));
            if is_blank(&line) {
                line.rename(|name| format!("{name} (no data)"));
            } else if !inside.any(|point| point.y_values().any(|value| y.shows(value))) {
                line.rename(|name| format!("{name} (out of range)"));
            }
            series.push(line);
        }
    }

    fn label_trends(&mut self) {
        for Panel { title, series, .. } in &mut self.panels {
            for series in series {
                let Some(Trend { description, .. }) = series.trend.clone() else { continue };
                series.rename(|name| match [&**title, name] {
                    ["", ""] => description.clone(),
                    ["", only] | [only, ""] => format!("{only}: {description}"),
                    [title, name] => format!("{title}, {name}: {description}"),
                });
            }
        }
    }

    /// If there are too many lines, gives each a panel, with the others in grey behind it.
    fn split_lines_into_panels(&mut self) {
        let [only] = &self.panels[..] else { return };
        if only.series.len() <= MAX_LINES {
            return;
        }
        let lines = Arc::from(&only.series[..]);
        let panel = |line: &Series| Panel {
            title: line.label.clone(),
            x: only.x.clone(),
            y: only.y.clone(),
            series: vec![line.clone()],
            backdrop: Some(Arc::clone(&lines)),
            guides: Vec::new(),
        };
        self.panels = only.series.iter().map(panel).collect();
        self.notes.push(NoteTopic::Panels.note("Each line has a panel, with the others in grey."));
    }

    fn limit_panels(&mut self) {
        let count = self.panels.len();
        if count > MAX_PANELS {
            let spread = (0..MAX_PANELS).map(|number| number * (count - 1) / (MAX_PANELS - 1));
            self.panels = spread.map(|index| self.panels[index].clone()).collect();
            self.notes.push(NoteTopic::Panels.note(format!(
                "These are {MAX_PANELS} of {count} panels, evenly spread. The tables have the rest."
            )));
        }
    }

    /// Splits many categories among panels, so that each can be labelled. Evenly spaced numbers are
    /// not split, since a reader can infer the missing labels.
    fn wrap_categories(&mut self) {
        let [original] = &self.panels[..] else { return };
        let Some(names) = original.x.categories() else { return };
        let wraps =
            names.len().div_ceil(if self.has_labelled_bars { MAX_ROWS } else { MAX_COLUMNS });
        let rows = original.y.categories().map_or(1, <[String]>::len);
        let is_even = super::draw::category_axis::evenly_spaced(names).is_some();
        if wraps < 2
            || !self.has_labelled_bars && (is_even || wraps > MAX_WRAPS || wraps * rows > 18)
        {
            return;
        }
        let per_panel = names.len().div_ceil(wraps.min(MAX_WRAPS));
        let panel = |(number, names_of_panel): (usize, &[String])| {
            let mut panel = original.clone();
            let first = (number * per_panel) as f64;
            panel.x.scale = Scale::Categories(
                [names_of_panel, &vec![String::new(); per_panel - names_of_panel.len()]].concat(),
            );
            for series in &mut panel.series {
                series.points.retain(|point| (first..first + per_panel as f64).contains(&point.x));
            }
            panel.points_mut().for_each(|point| point.x -= first);
            panel
        };
        self.panels = names.chunks(per_panel).enumerate().map(panel).collect();
        self.grid_columns = Some(if self.has_labelled_bars { self.panels.len() } else { 1 });
    }
}
