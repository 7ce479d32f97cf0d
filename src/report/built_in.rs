//! The built-in charts: which of them a results folder has.

use std::path::Path;

use super::chart_spec::BuiltIn;
use super::comparison::Compared;
use super::family::Topic;
use super::kinds::report_of;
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
    let mut add =
        |folder, it: BuiltIn| charts.push((record_path(folder, &it.figure.name), it.figure));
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
pub fn find(dir: &Path, manifest: &Manifest, like: &SqlSource) -> Result<(String, Figure)> {
    let wanted = like.text.trim().replace('\\', "/").to_lowercase();
    let mut stems = [".svg", ".png", ".pdf"].iter().filter_map(|it| wanted.strip_suffix(it));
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
    let all = ExperimentResults::in_config(dir, manifest);
    let owner = all.iter().find(|it| record_path(Some(it.name()), &model.name) == path);
    if let (Some(results), Some(sql), [condition]) =
        (owner, &model.sql, Expressions::all(&figure.r#where))
        && !catalog.any_missing(&figure.sources())
        && let rows = answer_sql(sql, options)?
        && rows.column("strategy").is_some()
    {
        let by = Term::parse_list([&"strategy".into()], &rows)?;
        let left = Select { filter: Some(condition), by, ..Select::default() }.run(&rows, options);
        let left = left.map_err(|it| it.or_at(&figure.place))?.all_rows()?;
        let names: Vec<_> = left.iter().map(|row| row[0].to_string()).collect();
        let mut report = report_of(results, catalog)?;
        report.keep_only(&names);
        let same = report.charts()?.into_iter().find(|chart| chart.figure.name == model.name);
        model.remarks = same.and_then(|chart| chart.figure.remarks);
    }
    Ok(figure.over(model))
}
