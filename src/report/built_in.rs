//! The built-in charts: what each is, and which a results folder has.

use std::path::Path;

use super::family::Topic;
use super::kinds::report_of;
use crate::failure::{Failure, Result};
use crate::figure::{Extras, Figure, Mark, Rows};
use crate::store::format::Kind;
use crate::store::{Manifest, path_in};
use crate::table::{Labels, Results, TableWriter, Value, Written, quoted};
use crate::text::named::Named;
use crate::text::typed::{choices, excerpt};

/// More labelled bars than this go on in another column.
const MOST_ROWS: usize = 26;
pub const PERCENT: Option<[f64; 2]> = Some([0.0, 100.0]);
/// For `x_reach` or `y_reach`: the axis must reach 0.
pub const INCLUDE_ZERO: Option<[f64; 2]> = Some([0.0, 0.0]);

pub struct BuiltIn {
    /// The figure's name is also the name of its files.
    pub figure: Figure,
    /// How to read it.
    pub caption: String,
    /// If false, the chart's files are still written, but the report leaves it out.
    pub show_in_report: bool,
}

impl BuiltIn {
    pub fn new(
        name: impl Into<String>,
        caption: impl Into<String>,
        show_in_report: bool,
        figure: Figure,
    ) -> Self {
        // `None` would choose series automatically, as for a user's figure.
        let series = figure.series.or(Some(Vec::new()));
        let mut figure = Figure { name: name.into(), series, ..figure };
        if figure.mark == Some(Mark::Bars) && figure.extras.text.is_some() {
            figure.extras.fold = Some(MOST_ROWS);
        }
        Self { figure, caption: caption.into(), show_in_report }
    }
}

/// The value of a figure's key.
pub fn expression(text: impl AsRef<str>) -> Option<Written> {
    Some(text.as_ref().into())
}

pub fn expressions(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Vec<Written>> {
    texts.into_iter().map(expression).collect()
}

/// An experiment's table, as SQL names it.
pub fn table(experiment: &str, name: &str) -> String {
    quoted(&format!("{experiment}/{name}"))
}

pub fn select(sql: impl Into<String>) -> Option<Rows> {
    Some(Rows::Sql(sql.into()))
}

/// Rows that no one table has. A column comes with what an axis calls it.
pub fn computed_rows<const N: usize>(
    columns: [(&str, &str); N],
    rows: impl IntoIterator<Item = [Value; N]>,
) -> Result<Option<Rows>> {
    let mut table =
        TableWriter::new(columns.map(|(name, label)| (name.to_owned(), Some(label.to_owned()))));
    rows.into_iter().try_for_each(|row| table.add(&row))?;
    Ok(Some(Rows::Prepared(table.finish()?)))
}

/// Labels that only put values in this order.
pub fn in_order(names: impl IntoIterator<Item = impl ToString>) -> Labels {
    names.into_iter().map(|name| (name.to_string(), name.to_string())).collect()
}

/// A labelled bar for each experiment and number of dice. `missing` stands where there is no `y`.
pub fn bars_by_count(y: &str, label: &str, [unit, missing]: [&str; 2], extras: Extras) -> Figure {
    Figure {
        mark: Some(Mark::Bars),
        x: expression("experiment || ' (' || dice_count || if(dice_count = 1, ' die)', ' dice)')"),
        x_label: Some(String::new()),
        y: expression(format!("{y} as '{label}'")),
        extras: Extras {
            text: expression(format!("if({y} is null, '{missing}', '#{unit}')")),
            ..extras
        },
        ..Figure::default()
    }
}

/// The chart of each comparison table, in the order of [`comparisons`](crate::table::comparisons).
pub fn comparisons<'a>(topics: &[Topic<'a>]) -> Result<Vec<(Option<&'a str>, BuiltIn)>> {
    let mut charts = Vec::new();
    for &kind in Kind::ALL {
        let of_kind = |topic: &Topic<'a>| {
            topic.experiment().filter(|results| results.record.kind == kind.name())
        };
        let experiments = Vec::from_iter(topics.iter().filter_map(of_kind));
        if let [first, _, ..] = experiments[..] {
            charts.push((None, report_of(first)?.comparison(&experiments)?));
        }
    }
    for topic in topics {
        if let Topic::Family(family) = *topic {
            charts.push((Some(family.name), family.chart()?));
        }
    }
    Ok(charts)
}

/// The charts of the experiments in `all` that `wanted` accepts by name, and of the comparisons,
/// each with its path, without the extension.
pub fn with_paths(all: &[Results], wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Figure)>> {
    let topics = Topic::all(all);
    let mut charts = comparisons(&topics)?;
    for results in
        topics.iter().filter_map(|topic| topic.experiment()).filter(|it| wanted(it.name()))
    {
        let own = report_of(results)?.section(results)?.charts;
        charts.extend(own.into_iter().map(|chart| (Some(results.name()), chart)));
    }
    Ok(charts
        .into_iter()
        .map(|(folder, chart)| (path_in(folder, &chart.figure.name), chart.figure))
        .collect())
}

/// The built-in chart that a figure's `like` names.
pub fn find(dir: &Path, manifest: &Manifest, like: &Written) -> Result<Figure> {
    let wanted = like.text.trim().replace('\\', "/").to_lowercase();
    let wanted = [".svg", ".png", ".pdf"]
        .iter()
        .find_map(|ending| wanted.strip_suffix(ending))
        .unwrap_or(&wanted);
    let all = Results::shown(dir, manifest);
    let charts = with_paths(&all, |name| wanted.split('/').next() == Some(&name.to_lowercase()))?;
    if let Some((_, figure)) = charts.into_iter().find(|(path, _)| path.to_lowercase() == wanted) {
        return Ok(figure);
    }
    let all = Vec::from_iter(all.into_iter().map(Results::without_rows));
    let paths = Vec::from_iter(with_paths(&all, |_| true)?.into_iter().map(|(path, _)| path));
    let fix = match Vec::from_iter(paths.iter().map(String::as_str)) {
        paths if paths.is_empty() => "move that figure up".to_owned(),
        paths => choices(wanted, &paths),
    };
    let cause =
        format!("no figure above and no built-in chart is called `{}`", excerpt(&like.text));
    Err(like.locate(Failure::new(format!("{cause}; {fix}"))))
}
