//! Assigns a pen to each series.
//!
//! A value of one of the run's [`Factor`]s gets its pen from its position among all that factor's
//! values, whichever of them a figure shows. So it looks the same in every figure.

use std::collections::BTreeSet;

use super::marks::Form;
use super::style::{COLOUR_COUNT, Colour, Pen, SOFT_INK};
use crate::query::{Factor, Value};

/// More numbers than this get colours that show their order.
const MAX_UNORDERED: usize = 6;
/// Limits the series that share a colour and differ only in dashes or tint.
const MAX_VARIANTS: usize = 4;

#[derive(Clone, Default)]
pub struct Palette {
    pub factors: Vec<Factor>,
}

/// The values that identify a figure's series.
pub struct SeriesKeys<'a> {
    pub columns: &'a [&'a str],
    /// One row per series, with a value for each column.
    pub rows: &'a [Vec<Value>],
    /// For each series, its colour from the figure's `colours`.
    pub user_colours: &'a [Option<Colour>],
    pub form: Form,
    /// Whether its points are too small for markers.
    pub is_crowded: bool,
}

impl Palette {
    /// Lets a column be known by the name that `as` gives it.
    pub fn add_alias(&mut self, column: &str, alias: &str) {
        for Factor { columns, .. } in &mut self.factors {
            if columns.iter().any(|name| name == column) {
                columns.push(alias.to_owned());
            }
        }
    }

    /// The position of a value that is recognised in any column, such as a strategy.
    pub fn rank(&self, value: &Value) -> Option<usize> {
        let mut in_any_column = self.factors.iter().filter(|factor| factor.columns.is_empty());
        in_any_column.find_map(|factor| factor.position("", value))
    }

    pub fn pens(&self, groups: &SeriesKeys) -> Vec<Pen> {
        if let Some(pens) =
            self.factor_pens(groups).and_then(|pens| groups.make_distinguishable(pens))
        {
            return pens;
        }
        let values = groups.distinct_values(0);
        let is_scale = groups.columns.len() == 1 && is_gradient(&values);
        let pen = |(index, row): (usize, &Vec<Value>)| {
            let pen = if is_scale {
                gradient_pen(&values, values.partition_point(|value| *value < row[0]))
            } else {
                Pen::nth(index)
            };
            pen.coloured(groups.user_colours[index])
        };
        groups.rows.iter().enumerate().map(pen).collect()
    }

    /// One factor gives the colour and marker, and any other column the dashes or tint.
    fn factor_pens(&self, groups: &SeriesKeys) -> Option<Vec<Pen>> {
        let position = |factor: &Factor, column: usize, row: &[Value]| {
            factor.position(groups.columns[column], &row[column])
        };
        let pairs = self
            .factors
            .iter()
            .flat_map(|factor| (0..groups.columns.len()).map(move |column| (factor, column)));
        let (factor, main_column) = pairs
            .filter(|&(factor, column)| {
                groups.rows.iter().any(|row| position(factor, column, row).is_some())
            })
            .min_by_key(|&(_, column)| groups.distinct_values(column).len() == 1)?;

        // A value that the run lacks, as one from another folder may, takes a colour that is free.
        let used: Vec<_> =
            groups.rows.iter().filter_map(|row| position(factor, main_column, row)).collect();
        let is_free =
            |number: &usize| used.iter().all(|it| it % COLOUR_COUNT != number % COLOUR_COUNT);
        let mut unknown_values = groups.distinct_values(main_column);
        unknown_values
            .retain(|value| factor.position(groups.columns[main_column], value).is_none());
        let free = (factor.values.len()..).take(COLOUR_COUNT).filter(is_free);

        let rest = |row: &Vec<Value>| [&row[..main_column], &row[main_column + 1..]].concat();
        let needs_variants = groups.distinct_values(main_column).len() < groups.rows.len();
        let variants: BTreeSet<_> =
            groups.rows.iter().filter(|_| needs_variants).map(rest).collect();
        if variants.len() > MAX_VARIANTS {
            return None;
        }
        let pen = |(row, &user_colour): (&Vec<Value>, _)| {
            let pen = match (position(factor, main_column, row), is_gradient(&factor.values)) {
                (Some(index), true) => gradient_pen(&factor.values, index),
                (Some(index), false) => Pen::nth(index),
                (None, _) if is_gradient(&groups.distinct_values(main_column)) => return None,
                (None, _) => Pen::nth(
                    free.clone().nth(unknown_values.binary_search(&row[main_column]).ok()?)?,
                ),
            }
            .coloured(user_colour);
            let variant = variants.iter().position(|variant| *variant == rest(row));
            Some(variant.map_or(pen, |variant| pen.variant(variant, groups.form)))
        };
        groups.rows.iter().zip(groups.user_colours).map(pen).collect()
    }
}

impl SeriesKeys<'_> {
    /// The distinct values of a column, sorted.
    fn distinct_values(&self, column: usize) -> Vec<Value> {
        let values: BTreeSet<_> = self.rows.iter().filter_map(|row| row.get(column)).collect();
        values.into_iter().cloned().collect()
    }

    /// Neighbouring values of a large factor may look alike. Lines then get dashes. For other marks
    /// this returns `None`, and the caller falls back to the default pens.
    fn make_distinguishable(&self, pens: Vec<Pen>) -> Option<Vec<Pen>> {
        let are_confused = |a: &Pen, b: &Pen| match (self.form, a.colour_distance(*b)) {
            // Thin lines need a greater difference than areas do.
            (Form::Lines | Form::Outlines, ..80) => a.dashes == b.dashes,
            (Form::Dots, ..45) => self.is_crowded || a.marker == b.marker,
            (Form::Blocks, ..45) => true,
            _ => false,
        };
        let is_confused =
            |index: usize| pens[..index].iter().any(|earlier| are_confused(earlier, &pens[index]));
        let is_scale =
            (0..self.columns.len()).any(|column| is_gradient(&self.distinct_values(column)));
        if is_scale || !(1..pens.len()).any(is_confused) {
            return Some(pens);
        }
        let dashed =
            pens.into_iter().enumerate().map(|(index, pen)| pen.variant(index, Form::Lines));
        matches!(self.form, Form::Lines | Form::Outlines).then(|| dashed.collect())
    }
}

/// Whether these distinct values are many, and all numbers except perhaps an empty one.
fn is_gradient(values: &[Value]) -> bool {
    let numbers = values.strip_prefix(&[Value::Empty]).unwrap_or(values);
    numbers.len() > MAX_UNORDERED && numbers.iter().all(|value| value.number().is_some())
}

fn gradient_pen(values: &[Value], index: usize) -> Pen {
    Pen::ordered(index, values.len()).coloured((values[index] == Value::Empty).then_some(SOFT_INK))
}
