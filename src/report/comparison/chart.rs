//! The chart of a comparison: one result against the first key that varies.

use std::collections::HashSet;

use super::ComparisonGroup;
use crate::error::Result;
use crate::figure::{Figure, Log, MAX_LINES, MAX_PANELS, Mark};
use crate::query::{Catalog, ExperimentResults, column_label, quote_identifier};
use crate::report::chart_spec::{BuiltInChart, NARROW_AXIS, PERCENT, ZERO, ordered_labels};
use crate::report::kinds::metric_for;
use crate::report::metric::{Metric, Unit, needs_log_scale};
use crate::results::format::{EXPERIMENT_COLUMN, meaning_of_key};
use crate::results::{VariedSetting, record_path};
use crate::text::format::{join_list, pluralize, uncapitalize, with_thousands_separators};

/// Up to this many panels, each has one beneath it for the share solved.
const MAX_PAIRED_PANELS: usize = 4;
/// Up to this many difficulties are drawn as bars, even if a line could join them.
const FEW_BARS: usize = 4;
/// Lines that span fewer percentage points would leave most of a 0 to 100% axis empty.
const NARROW_SPAN: f64 = 50.0;

/// A key that distinguishes the members, with its value in each.
struct VariedKey<'a> {
    name: &'a str,
    /// Its column's name in SQL.
    column: String,
    values: Vec<&'a str>,
}

impl VariedKey<'_> {
    fn label(&self) -> String {
        column_label(self.name, Some(&meaning_of_key(self.name))).to_owned()
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        let number =
            |text: &&str| text.replace('_', "").parse().ok().filter(|it: &f64| it.is_finite());
        if self.name == EXPERIMENT_COLUMN.0 {
            None
        } else {
            self.values.iter().map(number).collect()
        }
    }

    /// Sorts boards by cell count and ranges by their ends, so that a value listed out of order
    /// makes no false peak. `None` for other values.
    fn sorted_by_size(&self) -> Option<Vec<&str>> {
        let pair = |text: &str, separator: &str| {
            let (first, second) = text.split_once(separator)?;
            Some((first.parse::<i64>().ok()?, second.parse::<i64>().ok()?))
        };
        let cells = |text| pair(text, "x").map(|(rows, columns)| (0, rows.saturating_mul(columns)));
        let sized = self.values.iter().map(|&text| Some((pair(text, "..").or(cells(text))?, text)));
        let mut sized = sized.collect::<Option<Vec<_>>>()?;
        sized.sort_by_key(|&(size, _)| size);
        Some(sized.into_iter().map(|(_, text)| text).collect())
    }

    /// A seed is a repeat, not a setting.
    fn is_seed(&self) -> bool {
        self.name == "seed"
    }

    /// Its numbers only name shuffles, so no trend runs through them.
    fn is_spell_order(&self) -> bool {
        self.name == "spell_order"
    }

    fn has_order(&self) -> bool {
        !self.is_seed()
            && !self.is_spell_order()
            && (self.numbers().is_some() || self.sorted_by_size().is_some())
    }
}

impl<'a> ComparisonGroup<'a> {
    fn keys(&self) -> Vec<VariedKey<'_>> {
        if self.family.is_none() {
            let values = self.members.iter().map(ExperimentResults::name).collect();
            return vec![VariedKey {
                name: EXPERIMENT_COLUMN.0,
                column: EXPERIMENT_COLUMN.0.into(),
                values,
            }];
        }
        let summary = self.members[0].table("summary").unwrap_or_default();
        let varied = self.members[0].record.varied.iter().enumerate();
        let key = |(index, varied): (usize, &'a VariedSetting)| {
            let values = self
                .members
                .iter()
                .filter_map(|member| Some(&*member.record.varied.get(index)?.value));
            let column = quote_identifier(&summary.unused_name(&varied.key));
            VariedKey { name: &varied.key, column, values: values.collect() }
        };
        varied.map(key).collect()
    }

    pub fn chart(&self, catalog: &Catalog) -> Result<BuiltInChart> {
        let metric = metric_for(&self.members, catalog)?;
        let varies = |key: &VariedKey| key.values.iter().any(|it| *it != key.values[0]);
        let (mut keys, constants): (Vec<_>, Vec<_>) = self.keys().into_iter().partition(varies);
        keys.sort_by_key(VariedKey::is_seed);
        let title = match (self.family, keys.first()) {
            (None, _) => format!("{} in each experiment", metric.title),
            (_, Some(key)) => {
                let link = if key.has_order() { "against" } else { "by" };
                format!("{} {link} {}", metric.title, uncapitalize(&key.label()))
            }
            (_, None) => metric.title.to_owned(),
        };
        let rows = quote_identifier(&record_path(self.family, &self.name()));
        let figure = Figure::default()
            .sql(format!("select {} from {rows} where {}", metric.columns, metric.condition))
            .y(format!("{} as '{}'", metric.value, metric.label))
            .title(title)
            .subtitle(self.subtitle(&metric, &constants));
        // With one row each, that key and the series say the same thing.
        let has_one_each = metric.observations.iter().all(|rows| rows.len() <= 1);
        let is_series = |key: &VariedKey| key.name == metric.series_key() && has_one_each;
        let is_first_on_axis = keys.first().is_some_and(|first| !is_series(first));
        keys.retain(|key| !is_series(key));
        let (figure, caption) = metric.draw(figure, &keys, is_first_on_axis);
        let show_in_report = metric.values().count() > 1;
        Ok(BuiltInChart::new(
            self.name(),
            caption,
            show_in_report,
            figure.with_remarks(metric.notes),
        ))
    }

    fn subtitle(&self, metric: &Metric, constants: &[VariedKey]) -> String {
        let Some(family) = self.family else {
            let mut all = pluralize(self.members.len(), "experiment");
            if let keys @ [_, ..] = &self.differing_keys()[..] {
                all += &format!(" that differ in {}", join_list(keys));
            }
            let is_sampled =
                self.members.iter().zip(&metric.is_sampled).filter(|(_, is_sample)| **is_sample);
            return match is_sampled.map(|(member, _)| member.name()).collect::<Vec<_>>() {
                names if names.is_empty() => all,
                names if names.len() > 3 => {
                    format!("{all}, of which {} use a random sample", names.len())
                }
                names => format!("{all}; from a random sample: {}", join_list(names)),
            };
        };
        let constants = constants.iter().map(|key| format!("{}: {}", key.name, key.values[0]));
        let only = metric.all().take(usize::from(metric.series_count() == 1));
        let shared = only
            .map(|observation| observation.series.clone())
            .chain(metric.shared.iter().cloned())
            .chain(constants);
        match shared.collect::<Vec<_>>().join("; ") {
            shared if shared.is_empty() => family.to_owned(),
            shared => format!("{family}: {shared}"),
        }
    }
}

impl Metric {
    /// The column that distinguishes a member's rows.
    fn series_column(&self) -> &'static str {
        if self.unit == Unit::Nodes { "strategy" } else { "dice_count" }
    }

    /// The config's key that sets that column.
    fn series_key(&self) -> &'static str {
        if self.unit == Unit::Nodes { "strategies" } else { "count" }
    }

    fn series_count(&self) -> usize {
        self.all().map(|observation| &observation.series).collect::<HashSet<_>>().len()
    }

    /// Chooses a type of chart that suits the `keys`, and returns it with its caption. Only ordered
    /// values are joined by a line.
    fn draw(&self, figure: Figure, keys: &[VariedKey], is_first_on_axis: bool) -> (Figure, String) {
        let (x_key, others) = match keys {
            [first, others @ ..] if is_first_on_axis => (Some(first), others),
            _ => (None, keys),
        };
        let (rows, members) = (self.all().count(), self.observations.len());
        let is_ordered = x_key.map_or(self.unit != Unit::Nodes && rows > 1, VariedKey::has_order);
        let are_counts_joined = self.unit == Unit::Percent && rows > members.max(FEW_BARS);
        let max_bars = if self.unit == Unit::Nodes { 14 } else { 78 };
        match (x_key, keys) {
            (Some(key), [_]) if key.is_spell_order() && members > max_bars => self.box_plot(figure),
            _ if is_ordered => self.xy_plot(figure, x_key, others, true),
            (Some(key), [_]) if are_counts_joined && members > MAX_PANELS => {
                let cells = figure.x("dice_count").y(&*key.column).colour(&*self.value);
                (cells, "Each cell is a mean difficulty. Darker is harder.".into())
            }
            _ if are_counts_joined => self.xy_plot(figure, None, keys, true),
            (None, []) | (Some(_), [_]) if rows <= members.max(max_bars) => {
                self.bar_rows(figure, x_key)
            }
            _ => self.xy_plot(figure, x_key, others, false),
        }
    }

    /// A box for each strategy, over all the members.
    fn box_plot(&self, figure: Figure) -> (Figure, String) {
        let members = with_thousands_separators(self.observations.len());
        let figure = figure
            .mark(Mark::Boxes)
            .x("strategy")
            .series(Vec::<&str>::new())
            .log(Log::of(false, needs_log_scale(self.values())))
            .y_reach(ZERO)
            .with_remarks([format!("Each box is over {members} orders of spells.")]);
        (figure, format!("Each box shows how the {} spreads over the orders.", self.noun))
    }

    /// A labelled bar for each outcome.
    fn bar_rows(&self, mut figure: Figure, key: Option<&VariedKey>) -> (Figure, String) {
        let dice = "dice_count || if(dice_count = 1, ' die', ' dice')";
        let is_of_nodes = self.unit == Unit::Nodes;
        let x = match key {
            None if is_of_nodes => "strategy".into(),
            None => dice.into(),
            Some(key) if key.name != EXPERIMENT_COLUMN.0 && self.series_count() == 1 => {
                key.column.clone()
            }
            Some(key) if is_of_nodes => format!("{} || ': ' || strategy", key.column),
            Some(key) => format!("{} || ' (' || {dice} || ')'", key.column),
        };
        // In a family, the key says what a label would.
        if let Some(key) = key.filter(|key| is_of_nodes && key.name == EXPERIMENT_COLUMN.0) {
            let names =
                key.values.iter().zip(&self.observations).flat_map(|(value, observations)| {
                    observations.iter().map(move |observation| {
                        (
                            format!("{value}: {}", observation.series),
                            format!("{value}: {}", observation.label),
                        )
                    })
                });
            figure.labels = Some(names.collect());
        }
        let figure = figure
            .labelled_bars(&x, self.bar_text.clone())
            .series(if is_of_nodes && key.is_some() { vec!["strategy"] } else { vec![] })
            .log(Log::of(false, is_of_nodes && needs_log_scale(self.values())))
            .y_reach(if self.unit == Unit::Percent { PERCENT } else { ZERO });
        (figure, format!("Each row is one {}.", self.noun))
    }

    /// Plots the metric against `x_key`, or else against the series. The `others` become lines or
    /// panels, or are aggregated.
    fn xy_plot(
        &self,
        mut figure: Figure,
        x_key: Option<&VariedKey>,
        others: &[VariedKey],
        is_joined: bool,
    ) -> (Figure, String) {
        let [series, y] = [self.series_column(), &self.value];
        let series_count = if x_key.is_some() { self.series_count() } else { 1 };
        let setting =
            |member: usize| others.iter().map(|key| key.values.get(member)).collect::<Vec<_>>();
        let settings = (0..self.observations.len()).map(setting).collect::<HashSet<_>>().len();
        let series_columns: Vec<_> = x_key.map(|_| series).into_iter().collect();
        let columns: Vec<_> = others.iter().map(|key| &*key.column).collect();
        let are_repeats = matches!(others, [only] if only.is_seed());
        let is_aggregated = are_repeats
            || settings > MAX_PANELS
            || settings > MAX_LINES && series_count > MAX_LINES;
        let (lines, panel, panels) = match series_count {
            ..=MAX_LINES if are_repeats => (series_columns, vec![], 1),
            _ if is_aggregated => (vec![], series_columns, series_count),
            _ if series_count * settings <= MAX_LINES || x_key.is_none() => {
                ([series_columns, columns].concat(), vec![], 1)
            }
            ..=MAX_LINES => (series_columns, columns, settings),
            _ => (columns, series_columns, series_count),
        };
        if is_aggregated {
            let (choices, keys) =
                (with_thousands_separators(settings), join_list(others.iter().map(|it| it.name)));
            let band = [format!("min({y}) as 'the lowest'"), format!("max({y}) as 'the highest'")];
            figure = figure
                .y(format!("median({y}) as '{}'", self.label))
                .band(band.to_vec())
                .with_remarks([format!(
                    "Each point is the median of the {choices} choices of {keys}."
                )]);
        }
        let mut caption = format!("Each point or bar is one {}.", self.noun);
        if let Some(min_percent) = self.min_percent_solved() {
            let share = "100 * solved / solvable";
            let solved = if is_aggregated { format!("min({share})") } else { share.to_owned() };
            let is_beneath = panels <= MAX_PAIRED_PANELS;
            figure = with_share_solved(figure, &solved, min_percent, is_beneath);
            if is_beneath {
                caption += " Beneath is the share of the solvable starts that was solved.";
            }
        }
        let numbers = x_key.filter(|key| key.has_order()).and_then(VariedKey::numbers);
        let is_log_x = numbers.as_deref().is_some_and(needs_log_x);
        let x = match (x_key, numbers) {
            (Some(key), Some(_)) => {
                format!("cast(replace({}, '_', '') as numeric) as '{}'", key.column, key.label())
            }
            (Some(key), None) => key.column.clone(),
            (None, _) => series.to_owned(),
        };
        let order = match others {
            [only] if only.name == EXPERIMENT_COLUMN.0 => only.values.clone(),
            _ => x_key.and_then(VariedKey::sorted_by_size).unwrap_or_default(),
        };
        let span = self.values().fold(0.0, f64::max) - self.values().fold(100.0, f64::min);
        // A log axis has no zero, so over a narrow range it would magnify a small gap.
        let finished = self.all().filter(|it| !self.gave_up(it)).filter_map(|it| it.value);
        let is_narrow =
            finished.clone().fold(0.0, f64::max) < 2.0 * finished.fold(f64::INFINITY, f64::min);
        let figure = match self.unit {
            Unit::Percent if is_joined && span > 0.0 && span < NARROW_SPAN => {
                figure.with_remarks([NARROW_AXIS])
            }
            Unit::Percent => figure.y_reach(PERCENT),
            Unit::Rating | Unit::Nodes => figure.y_reach(ZERO),
        };
        let figure = figure
            .mark(if is_joined { Mark::Line } else { Mark::Bars })
            .x(x)
            .series(lines)
            .panel(panel)
            .labels(ordered_labels(order))
            .log(Log::of(is_log_x, self.unit == Unit::Nodes && !is_narrow));
        (figure, caption)
    }
}

/// Draws the share `solved` beneath the chart, or else remarks on its minimum.
fn with_share_solved(figure: Figure, solved: &str, min_percent: f64, is_beneath: bool) -> Figure {
    if is_beneath {
        return figure.beneath(format!("{solved} as 'Solvable starts solved (%)'"));
    }
    // Rounded down, so that it never reads as 100.
    let min_percent = (min_percent * 10.0).floor() / 10.0;
    figure.with_remarks([format!("The share of starts solved falls as low as {min_percent:.1}%.")])
}

fn needs_log_x(numbers: &[f64]) -> bool {
    let mut numbers = numbers.to_vec();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    matches!(numbers[..], [lowest, _, .., highest] if lowest >= 1.0 && numbers[(numbers.len() - 1) / 2] <= highest / 10.0)
}
