//! Renders a figure's points as SVG, and collects the warnings about them.

use super::chart::{Chart, Panel, Point};
use super::draw::canvas::RenderedSvg;
use super::font::Fonts;
use super::key_types::Log;
use super::keys::Figure;
use super::page::Page;
use super::points::Points;
use super::summary::PointSummary;
use super::terms::Role;
use super::{geometry, layout};
use crate::error::Result;
use crate::query::Table;
use crate::results::ChartSize;
use crate::table::NO_ROWS_WARNING;
use crate::text::format::pluralize;
use crate::text::named::Named;
use crate::text::parse::excerpt;

pub struct RenderedFigure {
    pub svg: String,
    pub chart: Chart,
    /// The numbers that are drawn, with the warnings about them.
    pub table: Table,
}

/// A user-defined figure and its picture.
pub struct UserFigure {
    pub figure: Figure,
    pub drawn: RenderedFigure,
}

impl Chart {
    /// The plot alone, laid out for a phone's screen, if it fits.
    pub fn narrow_svg(&self, fonts: &Fonts) -> Option<String> {
        let columns = if self.has_labelled_bars {
            1
        } else {
            self.grid_columns.unwrap_or(self.panels.len()).clamp(1, 2)
        };
        let rows = self.panels.len().div_ceil(columns) as f64;
        let row_height = match self.panels.first()?.x.categories() {
            Some(names) if self.has_labelled_bars => 7.0 * names.len() as f64,
            _ if rows > 1.0 => 28.0,
            _ => 56.0,
        };
        let size = ChartSize::Millimetres([85.0, (20.0 + rows * row_height).min(500.0)]);
        let page = Page::new(&Figure::default().size(size).grey(self.page.is_grey).tidy(true));

        let plot = Self {
            title: String::new(),
            subtitle: String::new(),
            footnotes: 0,
            grid_columns: Some(columns),
            page,
            ..self.clone()
        };
        fonts.portable_svg(&layout::to_svg(&plot, fonts).ok()?.svg).ok()
    }
}

impl Figure {
    pub fn draw(&self, points: &Points, fonts: &Fonts) -> Result<RenderedFigure> {
        let figure = self.clone().with_default_labels(&points.measures);
        let summary = PointSummary::new(&figure, points)?;
        let mut chart = figure.build_chart(&summary)?;
        let mut warnings = [points.table.warnings.clone(), summary.omission_warnings()].concat();
        warnings.extend(match points.table.row_count() {
            0 => vec![NO_ROWS_WARNING.into()],
            _ => summary.unused_name_warnings(),
        });
        if figure.trend == Some(true) && chart.points().any(Point::has_infinity) {
            warnings.push(
                "a series with a point at ∞ has no trend; keep the rest with where = \"solved_by_all\"".into(),
            );
        }
        warnings
            .extend(figure.add_guides(&mut chart).map_err(|error| error.or_at(&self.location))?);
        if points.table.column(Role::Beneath.name()).is_some() {
            figure.add_beneath(&mut chart, points)?;
        }
        summary.add_notes(&mut chart);
        let RenderedSvg { svg, unplaced_labels } =
            layout::to_svg(&chart, fonts).map_err(|error| error.or_at(&self.location))?;
        warnings.extend(unplaced_labels.first().map(|first| {
            format!(
                "it has no room to write {}, such as {:?}; shorten `text`, keep fewer points, or \
                 choose a larger `size`",
                pluralize(unplaced_labels.len(), "text"),
                excerpt(first)
            )
        }));
        warnings.extend(self.latex_warning());
        let mut table = summary.drawn_rows()?;
        table.warnings = warnings.iter().map(|it| format!("figure.{}: {it}", self.name)).collect();
        Ok(RenderedFigure { svg, chart, table })
    }

    fn build_chart(&self, summary: &PointSummary) -> Result<Chart> {
        let mut chart = summary.chart()?;
        chart.has_labelled_bars =
            summary.has_labelled_categories() && chart.mark.properties().may_be_horizontal;
        chart.arrange(self);
        geometry::of(chart.mark).add_labels(&mut chart);
        Ok(chart)
    }

    /// Adds a row of panels that plot the column `beneath` instead of `y`.
    fn add_beneath(&self, chart: &mut Chart, points: &Points) -> Result<()> {
        let mut table = points.table.clone();
        for column in &mut table.columns {
            match Role::from_name(&column.name) {
                Some(Role::Y | Role::Low | Role::High | Role::Text) => column.name.insert(0, '_'),
                Some(Role::Beneath) => column.name = Role::Y.to_string(),
                _ => {}
            }
        }
        let mut lower = self.clone().log(Log::of(self.log_axes()[0], false)).y_reach(&[0.0][..]);
        (lower.y_range, lower.y_label, lower.trend) = (None, None, None);
        let points = Points { table, ..points.clone() };
        let lower = lower.build_chart(&PointSummary::new(&lower, &points)?)?;
        chart.grid_columns = Some(chart.panels.len().max(1));
        let upper: Vec<_> = chart.panels.iter().map(|panel| panel.x.clone()).collect();
        let xs = upper.into_iter().cycle();
        chart
            .panels
            .extend(lower.panels.into_iter().zip(xs).map(|(panel, x)| Panel { x, ..panel }));
        Ok(())
    }
}
