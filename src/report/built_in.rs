//! The built-in charts: what each is, and which a results folder has.

use std::path::Path;

use super::comparison::Compared;
use super::family::Topic;
use super::kind_report::report_of;
use crate::failure::{Failure, Result};
use crate::figure::{Expressions, Figure, marks};
use crate::store::{Manifest, path_in};
use crate::table::{Catalog, Labels, QueryOptions, Results, Select, Term, Written, answer_sql};
use crate::text::typed::{choices, excerpt};

/// For `x_reach` or `y_reach`.
pub const PERCENT: &[f64] = &[0.0, 100.0];
pub const ZERO: &[f64] = &[0.0];
pub const NARROW_AXIS: &str =
    "The axis covers only the difficulties that occur, not all of 0 to 100%.";

pub const BLUE: &str = "#0072b2";
pub const LIGHT_BLUE: &str = "#7fbbe0";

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
        mut figure: Figure,
    ) -> Self {
        figure.name = name.into();
        // No column makes series unless the chart says so.
        figure.series.get_or_insert(Expressions(Vec::new()));
        Self { figure: figure.tidy(true), caption: caption.into(), show_in_report }
    }
}

impl Figure {
    /// With more remarks, after those that it has.
    pub(super) fn remarking(mut self, more: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.remarks.get_or_insert_default().extend(more.into_iter().map(Into::into));
        self
    }

    /// A bar for each `x`, on its side, with the words that some SQL gives.
    pub(super) fn labelled_bars(self, x: &str, words: String) -> Self {
        self.mark(marks::BARS).x(x).x_label("").text(words)
    }
}

/// SQL for a column's number as text: grouped, and with few places.
pub fn spelled(column: &str) -> String {
    format!(
        "printf(if({column} >= 10000 or {column} = round({column}), '%,.0f', '%,.2f'), {column})"
    )
}

pub fn labels<const N: usize>(pairs: [(&str, &str); N]) -> Labels {
    pairs.into_iter().map(|(name, label)| (name.to_owned(), label.to_owned())).collect()
}

/// Labels that only put values in this order.
pub fn in_order(names: impl IntoIterator<Item = impl ToString>) -> Labels {
    names.into_iter().map(|name| (name.to_string(), name.to_string())).collect()
}

/// The charts of the comparisons and experiments whose folders `wanted` accepts, each with its
/// path, without the extension.
pub fn with_paths(
    all: &[Results],
    catalog: &Catalog,
    wanted: impl Fn(Option<&str>) -> bool,
) -> Result<Vec<(String, Figure)>> {
    let (topics, mut charts) = (Topic::all(all), Vec::new());
    let mut add = |folder, it: BuiltIn| charts.push((path_in(folder, &it.figure.name), it.figure));
    for compared in Compared::all(&topics).iter().filter(|it| wanted(it.family)) {
        add(compared.family, compared.chart(catalog)?);
    }
    for results in topics.iter().filter_map(|topic| topic.experiment()) {
        if wanted(Some(results.name())) {
            let own = report_of(results, catalog)?.charts()?;
            own.into_iter().for_each(|chart| add(Some(results.name()), chart));
        }
    }
    Ok(charts)
}

/// The built-in chart that a figure's `like` names, and its path.
pub fn find(dir: &Path, manifest: &Manifest, like: &Written) -> Result<(String, Figure)> {
    let wanted = like.text.trim().replace('\\', "/").to_lowercase();
    let mut stems = [".svg", ".png", ".pdf"].iter().filter_map(|it| wanted.strip_suffix(it));
    let wanted = stems.next().unwrap_or(&wanted);
    let folder = wanted.split_once('/').map(|(folder, _)| folder);
    let (all, catalog) = (Results::shown(dir, manifest), Catalog::new(dir, manifest, dir));
    let charts = with_paths(&all, &catalog, |it| it.map(str::to_lowercase).as_deref() == folder)?;
    if let Some(found) = charts.into_iter().find(|(path, _)| path.to_lowercase() == wanted) {
        return Ok(found);
    }
    let all = Vec::from_iter(all.into_iter().map(Results::without_rows));
    let charts = with_paths(&all, &catalog, |_| true)?;
    let fix = match Vec::from_iter(charts.iter().map(|(path, _)| path.as_str())) {
        paths if paths.is_empty() => "move that figure up".to_owned(),
        paths => choices(wanted, &paths),
    };
    let cause =
        format!("no figure above and no built-in chart is called `{}`", excerpt(&like.text));
    Err(like.locate(Failure::new(format!("{cause}; {fix}"))))
}

/// A user's figure with the keys that it takes from `[output]`, and from any built-in chart. That
/// chart's remarks then speak only of the strategies that `where` leaves.
pub fn completed(
    figure: &Figure,
    dir: &Path,
    manifest: &Manifest,
    options: QueryOptions,
) -> Result<Figure> {
    let (figure, catalog) = (figure.clone().within(&manifest.output), options.catalog);
    let Some(like) = &figure.like else { return Ok(figure) };
    let (path, mut model) = find(dir, manifest, like)?;
    let all = Results::shown(dir, manifest);
    let owner = all.iter().find(|it| path_in(Some(it.name()), &model.name) == path);
    if let (Some(results), Some(sql), [condition]) =
        (owner, &model.sql, Expressions::all(&figure.r#where))
        && !catalog.has_lost_any(&figure.sources())
        && let rows = answer_sql(sql, options)?
        && rows.column("strategy").is_some()
    {
        let by = Term::list([&"strategy".into()], &rows)?;
        let left = Select { filter: Some(condition), by, ..Select::default() }.run(&rows, options);
        let left = left.map_err(|it| it.within(&figure.place))?.all_rows()?;
        let names = Vec::from_iter(left.iter().map(|row| row[0].to_string()));
        let mut report = report_of(results, catalog)?;
        report.keep_only(&names);
        let same = report.charts()?.into_iter().find(|chart| chart.figure.name == model.name);
        model.remarks = same.and_then(|chart| chart.figure.remarks);
    }
    Ok(figure.over(model))
}
