//! The chart of a family of experiments: one result against the first key that varies.

mod table;
#[cfg(test)]
mod tests;

use self::table::{Figure, Table};
use crate::chart::{
    Axis, BLUE, Bars, Block, Chart, Label, Line, MOST_LINES, MOST_PANELS, Pen, Place, Row, Scale,
};
use crate::text::words::{grouped, listed};

pub use self::table::{Member, Outcome};

/// Up to this many panels, each has one beneath it for the share solved.
const MOST_PAIRED_PANELS: usize = 4;
/// Up to this many points of a lone plot have their values written beside them.
const MOST_LABELLED_POINTS: usize = 12;

/// What the members of one kind of experiment are compared by.
pub struct Measure {
    /// Such as "Search cost".
    pub title: &'static str,
    pub axis: Axis,
    /// The key whose values are the outcomes' series, such as `strategies`.
    pub series_key: &'static str,
    /// What all the members have in common, in a few phrases.
    pub shared: Vec<String>,
    pub footnotes: Vec<String>,
}

/// The phrases that every member has.
pub fn shared<const N: usize>(mut members: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let mut phrases = Vec::from_iter(members.next().into_iter().flatten());
    members.for_each(|own| phrases.retain(|phrase| own.contains(phrase)));
    phrases
}

/// Reads one number of a figure.
type Reading = fn(&Figure) -> Option<f64>;

/// How the lines are shared out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    OnePlot,
    PanelPerSetting,
    PanelPerSeries,
    /// A panel per series, with the highest, median and lowest over the other keys.
    Extremes,
}

pub fn family_chart(name: &str, keys: &[String], members: &[Member], measure: Measure) -> Chart {
    let table = Table::new(keys, members, measure.series_key);
    let subtitle = match [measure.shared, table.constants.clone()].concat().join("; ") {
        shared if shared.is_empty() => name.to_owned(),
        shared => format!("{name}: {shared}"),
    };
    let mut chart =
        Chart::new("comparison", measure.title, subtitle, table.axis.clone(), measure.axis);
    chart.footnotes = measure.footnotes;
    chart.is_telling = table.figures.iter().filter(|figure| figure.value.is_some()).count() > 1;
    match &table.key {
        Some(key) => {
            chart.title += &format!(" against {key}");
            plot(&mut chart, &table);
        }
        None => list(&mut chart, &table),
    }
    chart
}

fn number(value: f64) -> String {
    grouped(if value < 1e4 { format!("{value:.2}") } else { format!("{value:.0}") })
}

/// Nothing varies, so there is only a bar for each series.
fn list(chart: &mut Chart, table: &Table) {
    let row = |figure: &Figure| {
        let mut text = figure.value.map_or("no result".into(), number);
        text.extend(figure.shortfall().map(|solved| format!(" (solved only {solved:.1}%)")));
        let series = &table.series[figure.series];
        let colour = series.pen.map_or(BLUE, |pen| pen.colour);
        Row { name: series.name.clone(), colour, value: figure.value, text }
    };
    chart.x = chart.y.clone();
    chart.set_rows(&Vec::from_iter(table.figures.iter().map(row)));
    chart.caption = "Each bar is one result of the only experiment.".into();
}

fn plot(chart: &mut Chart, table: &Table) {
    let series = table.series.len();
    let settings = table.settings.len();
    let layout = match (series, settings) {
        _ if series * settings <= MOST_LINES => Layout::OnePlot,
        (..=MOST_LINES, ..=MOST_PANELS) => Layout::PanelPerSetting,
        (_, ..=MOST_LINES) => Layout::PanelPerSeries,
        _ => Layout::Extremes,
    };
    let others = listed(&table.other_keys);
    chart.caption = match layout {
        Layout::OnePlot => "Each line is named at its end.".into(),
        Layout::PanelPerSetting => {
            format!("Each panel is one choice of {others}, on the same scale.")
        }
        Layout::PanelPerSeries | Layout::Extremes if series > 1 => {
            "The panels have the same scale.".into()
        }
        Layout::PanelPerSeries | Layout::Extremes => "The lines sum up the family.".into(),
    };
    if layout == Layout::Extremes {
        chart.footnotes.push(format!(
            "The {} choices of {others} are too many to draw: the lines give their highest, \
             median and lowest. comparison.csv has each.",
            grouped(settings)
        ));
    }
    if series > MOST_PANELS {
        chart.footnotes.push(format!(
            "These are {MOST_PANELS} of {series} panels, evenly spread. comparison.csv has the \
             rest."
        ));
    }
    let mut panels = panels_of(chart, table, layout, |figure| figure.value);
    // Bars must stand on zero.
    if series * settings == 1 && !table.is_numeric && chart.y.scale != Scale::SomePercent {
        panels.iter_mut().for_each(line_to_bars);
        chart.caption = "Each bar is one experiment.".into();
    } else if let [plot] = &mut panels[..] {
        label_points(plot);
    }
    let results = panels.len();
    let least_solved = table.figures.iter().filter_map(Figure::shortfall).reduce(f64::min);
    if panels.iter().flat_map(|panel| &panel.lines).any(|line| !line.hollow.is_empty()) {
        chart
            .footnotes
            .push("A hollow point leaves out starts that its strategy failed on.".into());
    }
    match least_solved {
        Some(_) if results <= MOST_PAIRED_PANELS => {
            let share = Chart {
                y: Axis::new("Solvable starts solved (%)", Scale::Percent),
                ..chart.panel("")
            };
            panels.extend(panels_of(&share, table, layout, |figure| figure.solved_percent));
            chart.caption += " Beneath is the share of the starts that was solved, not counting \
                              those known to have no solution.";
            chart.panels = panels;
            chart.panels_across = results;
        }
        _ => {
            chart.footnotes.extend(least_solved.map(|solved| {
                format!(
                    "The share of starts solved falls as low as {solved:.1}%. comparison.csv has \
                     each."
                )
            }));
            chart.set_panels(panels);
        }
    }
    let coincide = |panel: &Chart| {
        let lines = &panel.lines;
        (1..lines.len()).any(|n| lines[..n].iter().any(|line| line.points == lines[n].points))
    };
    if chart.panels.iter().any(coincide) {
        chart.footnotes.push("Where lines coincide, only the last shows.".into());
    }
}

/// Panels with the axes of `model`.
fn panels_of(model: &Chart, table: &Table, layout: Layout, read: Reading) -> Vec<Chart> {
    let all_series = 0..table.series.len();
    let all_settings = 0..table.settings.len();
    let line = |label: &str, pen: Pen, series: usize, setting: usize| {
        let figures = table
            .figures
            .iter()
            .filter(|figure| (figure.series, figure.setting) == (series, setting));
        Line {
            label: label.to_owned(),
            pen,
            points: figures.clone().filter_map(|figure| Some((figure.x, read(figure)?))).collect(),
            hollow: figures.filter(|figure| figure.is_partial()).map(|figure| figure.x).collect(),
        }
    };
    let own_pen = |series: usize| table.series[series].pen.unwrap_or(Pen::numbered(series));
    let panel = |title: &str, lines: Vec<Line>| Chart { lines, ..model.panel(title) };
    let shown = all_series.len().min(MOST_PANELS);
    let spread = (0..shown).map(|number| number * (all_series.len() - 1) / (shown - 1).max(1));
    match layout {
        Layout::OnePlot => {
            let mut plot = model.panel("");
            for series in all_series.clone() {
                for setting in all_settings.clone() {
                    let parts = [table.series[series].name.as_str(), &table.settings[setting]];
                    let label = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
                    let number = series * all_settings.len() + setting;
                    let pen = if all_settings.len() == 1 {
                        own_pen(series)
                    } else {
                        Pen::numbered(number)
                    };
                    plot.add(line(&label.join(", "), pen, series, setting));
                }
            }
            vec![plot]
        }
        Layout::PanelPerSetting => Vec::from_iter(all_settings.map(|setting| {
            let line =
                |series: usize| line(&table.series[series].name, own_pen(series), series, setting);
            panel(&table.settings[setting], all_series.clone().map(line).collect())
        })),
        Layout::PanelPerSeries => Vec::from_iter(spread.map(|series| {
            let pen = |setting| {
                if all_settings.len() == 1 { own_pen(series) } else { Pen::numbered(setting) }
            };
            let line =
                |setting: usize| line(&table.settings[setting], pen(setting), series, setting);
            panel(&table.series[series].name, all_settings.clone().map(line).collect())
        })),
        Layout::Extremes => Vec::from_iter(
            spread.map(|series| panel(&table.series[series].name, extremes(table, series, read))),
        ),
    }
}

fn extremes(table: &Table, series: usize, read: Reading) -> Vec<Line> {
    let figures = table.figures.iter().filter(|figure| figure.series == series);
    let mut points = Vec::from_iter(figures.filter_map(|figure| Some((figure, read(figure)?))));
    points.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.total_cmp(&b.1)));
    let line = |(number, (label, halves)): (usize, (&str, usize))| {
        let columns = points.chunk_by(|a, b| a.0.x == b.0.x);
        let chosen = Vec::from_iter(columns.map(|column| column[(column.len() - 1) * halves / 2]));
        let partial = chosen.iter().filter(|(figure, _)| figure.is_partial());
        Line {
            label: label.to_owned(),
            pen: Pen::numbered(number),
            points: chosen.iter().map(|&(figure, value)| (figure.x, value)).collect(),
            hollow: partial.map(|(figure, _)| figure.x).collect(),
        }
    };
    [("highest", 2), ("median", 1), ("lowest", 0)].into_iter().enumerate().map(line).collect()
}

/// One line over names would suggest a trend between them.
fn line_to_bars(panel: &mut Chart) {
    for Line { label, pen, points, .. } in std::mem::take(&mut panel.lines) {
        let blocks = points.iter().map(|&(x, y)| Block::bar(x, 0.7, y)).collect();
        panel.bars.push(Bars { label: None, colour: pen.colour, blocks });
        panel.labels = points.iter().map(value_label).collect();
        panel.title = label;
    }
}

/// Over names a slope means little, so a few points get their values.
fn label_points(plot: &mut Chart) {
    let mut points = Vec::from_iter(plot.lines.iter().flat_map(|line| line.points.iter().copied()));
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    if matches!(plot.x.scale, Scale::Names(_)) && points.len() <= MOST_LABELLED_POINTS {
        plot.labels = points.iter().map(value_label).collect();
    }
}

fn value_label(&at: &(f64, f64)) -> Label {
    Label { at, place: Place::Above, text: number(at.1) }
}
