//! Lists a results folder's built-in charts, and resolves a figure's `like` against them.

use std::path::Path;

use super::chart_spec::BuiltInChart;
use super::comparison::ComparisonGroup;
use super::kinds::kind_report_for;
use super::topic::Topic;
use crate::error::{Error, Result};
use crate::figure::{Expressions, Figure};
use crate::query::{Catalog, ExperimentResults, QueryOptions, Select, SqlSource, Term, answer_sql};
use crate::results::{Manifest, record_path};
use crate::text::parse::{excerpt, format_choices};

/// The charts of the comparisons and experiments whose folders `wanted` accepts, each with its
/// path, without the extension.
pub fn with_paths(
    all: &[ExperimentResults],
    catalog: &Catalog,
    wanted: impl Fn(Option<&str>) -> bool,
) -> Result<Vec<(String, Figure)>> {
    let (topics, mut charts) = (Topic::all(all), Vec::new());
    let mut add = |folder, chart: BuiltInChart| {
        charts.push((record_path(folder, &chart.figure.name), chart.figure))
    };
    for group in ComparisonGroup::all(&topics).iter().filter(|group| wanted(group.family)) {
        add(group.family, group.chart(catalog)?);
    }
    for results in topics.iter().filter_map(|topic| topic.experiment()) {
        if wanted(Some(results.name())) {
            let built_in = kind_report_for(results, catalog)?.charts()?;
            built_in.into_iter().for_each(|chart| add(Some(results.name()), chart));
        }
    }
    Ok(charts)
}

/// The built-in chart that a figure's `like` names, and its path.
pub fn find_built_in_chart(
    dir: &Path,
    manifest: &Manifest,
    like: &SqlSource,
) -> Result<(String, Figure)> {
    let wanted = like.text.trim().replace('\\', "/").to_lowercase();
    let mut stems =
        [".svg", ".png", ".pdf"].iter().filter_map(|extension| wanted.strip_suffix(extension));
    let wanted = stems.next().unwrap_or(&wanted);
    let folder = wanted.split_once('/').map(|(folder, _)| folder);
    let (all, catalog) =
        (ExperimentResults::in_config(dir, manifest), Catalog::new(dir, manifest, dir));
    let charts = with_paths(&all, &catalog, |it| it.map(str::to_lowercase).as_deref() == folder)?;
    if let Some(found) = charts.into_iter().find(|(path, _)| path.to_lowercase() == wanted) {
        return Ok(found);
    }
    let all: Vec<_> = all.into_iter().map(ExperimentResults::without_rows).collect();
    let charts = with_paths(&all, &catalog, |_| true)?;
    let fix = match charts.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>() {
        paths if paths.is_empty() => "move that figure up".to_owned(),
        paths => format_choices(wanted, &paths),
    };
    let cause =
        format!("no figure above and no built-in chart is called `{}`", excerpt(&like.text));
    Err(like.locate(Error::new(format!("{cause}; {fix}"))))
}

/// Fills in a user-defined figure's keys from `[output]`, and from any built-in chart that `like`
/// names. That chart's remarks are rebuilt for only the strategies that pass `where`.
pub fn resolve_figure(
    figure: &Figure,
    dir: &Path,
    manifest: &Manifest,
    options: QueryOptions,
) -> Result<Figure> {
    let (figure, catalog) =
        (figure.clone().with_output_defaults(&manifest.output), options.catalog);
    let Some(like) = &figure.like else { return Ok(figure) };
    let (path, mut base) = find_built_in_chart(dir, manifest, like)?;
    let all = ExperimentResults::in_config(dir, manifest);
    let owner = all.iter().find(|it| record_path(Some(it.name()), &base.name) == path);
    if let (Some(results), Some(sql), [condition]) =
        (owner, &base.sql, Expressions::all(&figure.r#where))
        && !catalog.any_missing(&figure.sources())
        && let rows = answer_sql(sql, options)?
        && rows.column("strategy").is_some()
    {
        let by = Term::parse_list([&"strategy".into()], &rows)?;
        let remaining =
            Select { filter: Some(condition), by, ..Select::default() }.run(&rows, options);
        let remaining = remaining.map_err(|error| error.or_at(&figure.location))?.all_rows()?;
        let names: Vec<_> = remaining.iter().map(|row| row[0].to_string()).collect();
        let mut report = kind_report_for(results, catalog)?;
        report.retain_strategies(&names);
        let rebuilt = report.charts()?.into_iter().find(|chart| chart.figure.name == base.name);
        base.remarks = rebuilt.and_then(|chart| chart.figure.remarks);
    }
    Ok(figure.with_defaults_from(base))
}
