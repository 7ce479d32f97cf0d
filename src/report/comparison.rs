//! Several experiments of one kind, or the members of a family, side by side.

use super::family::{Family, Topic};
use super::kinds::subject_of;
use super::results::Results;
use crate::chart::Chart;
use crate::failure::Result;
use crate::format::Kind;
use crate::store::{Cell, CellType, Dialect, Rows, Schema, TableFile, Varied, path_in};
use crate::text::named::Named;

/// A table and a chart for each kind that has several experiments, and then for each family.
pub fn all<'a>(topics: &[Topic<'a>]) -> Result<Vec<(Comparison<'a>, Chart)>> {
    let mut comparisons = Vec::new();
    for &kind in Kind::ALL {
        let of_kind = |topic: &Topic<'a>| {
            topic.experiment().filter(|results| results.record.kind == kind.name())
        };
        let experiments = Vec::from_iter(topics.iter().filter_map(of_kind));
        if let [first, _, ..] = experiments[..] {
            let chart = subject_of(first)?.comparison_chart(&experiments)?;
            comparisons.push((Comparison::of_kind(kind, &experiments)?, chart));
        }
    }
    for topic in topics {
        if let Topic::Family(family) = *topic {
            comparisons.push((Comparison::of_family(family)?, family.chart()?));
        }
    }
    Ok(comparisons)
}

/// The summaries, behind the columns that tell the experiments apart.
pub struct Comparison<'a> {
    /// The family whose folder it is in.
    pub family: Option<&'a str>,
    pub schema: Schema,
    pub rows: Vec<Vec<Cell>>,
}

impl<'a> Comparison<'a> {
    pub fn of_kind(kind: Kind, experiments: &[&Results]) -> Result<Self> {
        let schema = Schema::new(&format!("{kind}_comparison"), &[("experiment", CellType::Text)]);
        let name = |results: &Results| vec![Cell { text: results.name().to_owned(), number: None }];
        Self { family: None, schema, rows: Vec::new() }.filled(experiments, name)
    }

    pub fn of_family(family: Family<'a>) -> Result<Self> {
        let members = Vec::from_iter(family.members);
        let taken = summary_of(members[0]).map_or(&[][..], |summary| &summary.columns);
        let mut schema = Schema::new("comparison", &[]);
        for (place, key) in family.keys().enumerate() {
            let values =
                members.iter().filter_map(|member| Some(&*member.record.varied.get(place)?.value));
            let prefix = if taken.iter().any(|column| column == key) { "input_" } else { "" };
            schema.push(&format!("{prefix}{key}"), type_of(values));
        }
        let types = schema.cell_types();
        let values = |member: &Results| {
            let cell = |(varied, &cell_type): (&Varied, &CellType)| {
                let number =
                    varied.value.parse::<f64>().ok().filter(|_| cell_type != CellType::Text);
                let places = number
                    .filter(|_| cell_type == CellType::Decimal)
                    .map(|number| format!("{number:.4}"));
                Cell { text: places.unwrap_or_else(|| varied.value.clone()), number }
            };
            member.record.varied.iter().zip(&types).map(cell).collect()
        };
        Self { family: Some(family.name), schema, rows: Vec::new() }.filled(&members, values)
    }

    fn filled(
        mut self,
        experiments: &[&Results],
        first_cells: impl Fn(&Results) -> Vec<Cell>,
    ) -> Result<Self> {
        let Some(summary) = summary_of(experiments[0]) else { return Ok(self) };
        for (column, cell_type) in summary.columns.iter().zip(summary.cell_types()) {
            self.schema.push(column, cell_type);
        }
        for results in experiments {
            let first = first_cells(results);
            self.schema.needs_bom |= first.iter().any(|cell| !cell.text.is_ascii());
            for file in results.summaries().filter(|file| file.schema.name == summary.name) {
                TableFile { schema: summary, ..file }.each_row(|cells| {
                    self.rows.push([&first, cells].concat());
                    Ok(())
                })?;
            }
        }
        Ok(self)
    }

    pub fn path(&self) -> String {
        path_in(self.family, &self.schema.file_name(1))
    }

    pub fn to_rows(&self, dialect: Dialect) -> Rows {
        let mut rows = Rows::new(dialect);
        for cells in &self.rows {
            cells.iter().for_each(|cell| cell.write(&mut rows));
            rows.end();
        }
        rows
    }
}

fn summary_of<'a>(results: &Results<'a>) -> Option<&'a Schema> {
    results.record.tables.iter().find(|table| table.name == "summary")
}

fn type_of<'v>(values: impl Iterator<Item = &'v str> + Clone) -> CellType {
    let is_decimal = |value: &str| {
        value.chars().all(|c| c.is_ascii_digit() || c == '.') && value.parse::<f64>().is_ok()
    };
    if values.clone().all(|value| value.parse::<i64>().is_ok()) {
        CellType::Whole
    } else if values.clone().all(is_decimal) {
        CellType::Decimal
    } else {
        CellType::Text
    }
}
