//! A first pass over a figure's points. It finds and orders the panels, series and categories, and
//! counts the points that cannot be drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use super::Reach;
use super::categories::{Categories, MAX_CATEGORIES};
use super::chart::{finite_min_max, min_max};
use super::key_types::Log;
use super::keys::Figure;
use super::marks::{Form, Mark};
use super::points::Points;
use super::terms::{Role, is_text, key_count, table_like};
use crate::error::Result;
use crate::query::{Table, Value};
use crate::text::format::{pluralize, with_thousands_separators};
use crate::text::named::Named;

pub const AXES: [Role; 2] = [Role::X, Role::Y];

/// One row of the points.
#[derive(Default)]
pub struct PointRow {
    pub panel: Vec<Value>,
    pub series: Vec<Value>,
    values: [Value; Role::ALL.len()],
}

impl Index<Role> for PointRow {
    type Output = Value;

    fn index(&self, role: Role) -> &Value {
        &self.values[role as usize]
    }
}

impl PointRow {
    pub fn for_each(table: &Table, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let (keys, mut row, mut scan) = (key_count(table), Self::default(), table.scan());
        let panels = table.key_columns.min(keys);
        let role = |column: usize| Some((column, Role::from_name(&table.columns[column].name)?));
        let roles: Vec<_> = (keys..table.columns.len()).filter_map(role).collect();
        while scan.advance()? {
            row.panel = (0..panels).map(|column| scan.value(column)).collect();
            row.series = (panels..keys).map(|column| scan.value(column)).collect();
            roles.iter().for_each(|&(column, role)| row.values[role as usize] = scan.value(column));
            visit(&row)?;
        }
        Ok(())
    }

    pub fn number(&self, role: Role) -> Option<f64> {
        self[role].number().filter(|number| number.abs() < 1e300 || number.is_infinite())
    }

    pub fn pair(&self, low: Role, high: Role) -> Option<[f64; 2]> {
        min_max([self.number(low)?, self.number(high)?])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Empty,
    NotPositive,
    OutOfRange,
}

/// Accumulates one category's values in the `sort` column.
struct SortValues {
    first: Value,
    sum: f64,
    count: f64,
}

pub struct PointSummary<'a> {
    pub figure: &'a Figure,
    pub points: &'a Points,
    pub table: &'a Table,
    pub mark: Mark,
    pub form: Form,
    pub panels: Categories,
    pub series: Categories,
    /// The points' names and text labels.
    pub point_labels: Categories,
    /// For `x` and for `y`, if the axis is categorical.
    pub categories: [Option<Categories>; 2],
    /// The minimum and maximum that are drawn, for `x` and for `y`.
    pub spans: [Option<[f64; 2]>; 2],
    pub drawn_count: u64,
    pub omitted: BTreeMap<Omission, u64>,
    cut_bands: u64,
    /// The roles whose empty cells caused omissions.
    empty_roles: BTreeSet<Role>,
}

impl<'a> PointSummary<'a> {
    pub fn new(figure: &'a Figure, points: &'a Points) -> Result<Self> {
        let table = &points.table;
        let has_text = is_text(table, Role::X);
        let mark = figure.resolve_mark(has_text);
        // With no rows, nothing says whether `x` is text.
        if table.row_count() > 0 {
            figure.check_keys(mark)?;
        }
        figure.check_types(|role| is_text(table, role))?;
        let [is_categorical_x, is_categorical_y] = mark.properties().is_categorical;
        let mut summary = Self {
            figure,
            points,
            table,
            mark,
            form: mark.form(figure.stack == Some(true)),
            panels: Categories::default(),
            series: Categories::default(),
            point_labels: Categories::default(),
            categories: [has_text || is_categorical_x, is_categorical_y]
                .map(|has| has.then(Categories::default)),
            spans: [None; 2],
            drawn_count: 0,
            omitted: BTreeMap::new(),
            cut_bands: 0,
            empty_roles: BTreeSet::new(),
        };
        PointRow::for_each(table, |row| {
            summary.add_row(row);
            Ok(())
        })?;
        summary.sort_categories()?;
        Ok(summary)
    }

    fn add_row(&mut self, row: &PointRow) {
        self.panels.insert(&row.panel);
        self.series.insert(&row.series);
        for words in [Role::Name, Role::Text].map(|role| &row[role]) {
            if let Value::Text(_) = words {
                self.point_labels.insert(std::slice::from_ref(words));
            }
        }
        let omission = self.omission(row);
        for (axis, role) in AXES.into_iter().enumerate() {
            if self.categories[axis].is_some()
                && self.axis_omission(row, axis).is_none()
                && let Some(names) = &mut self.categories[axis]
            {
                names.insert(std::slice::from_ref(&row[role]));
            }
            if omission.is_none() {
                let known = self.spans[axis].into_iter().flatten();
                self.spans[axis] = finite_min_max(known.chain(row.number(role)));
            }
        }
        match omission {
            Some(reason) if self.is_ignored_gap(reason) => {}
            Some(reason) => {
                *self.omitted.entry(reason).or_default() += 1;
                if reason == Omission::Empty {
                    let axis = (0..2).find(|&axis| self.axis_omission(row, axis) == Some(reason));
                    self.empty_roles.insert(axis.map_or(Role::Colour, |axis| AXES[axis]));
                }
            }
            None => {
                self.drawn_count += 1;
                let mut ends = row.pair(Role::Low, Role::High).into_iter().flatten();
                self.cut_bands += u64::from(ends.any(|end| self.number_omission(end, 1).is_some()));
            }
        }
    }

    /// In a tidy figure an empty cell is expected: it is not counted, and stays in the CSV file.
    fn is_ignored_gap(&self, reason: Omission) -> bool {
        reason == Omission::Empty && self.figure.tidy == Some(true)
    }

    fn sort_categories(&mut self) -> Result<()> {
        let (figure, Points { palette, has_chosen_order, .. }) = (self.figure, self.points);
        let labelled = |value: &Value| figure.label_rank(&value.to_string());
        for categories in [&mut self.panels, &mut self.series] {
            categories.sort(|value| (labelled(value), palette.rank(value), value.clone()));
        }
        for names in self.categories.iter_mut().flatten() {
            if names.len() > MAX_CATEGORIES {
                let max = with_thousands_separators(MAX_CATEGORIES);
                return Err(figure.error(format!(
                    "an axis has more than {max} values to name; use bin(x, 10), or `where`"
                )));
            }
            if figure.sort_key().is_none() {
                names.fill_gaps();
            }
            let is_by_size = !has_chosen_order && names.differ_only_in_digits();
            names.sort(|value| match value {
                Value::Text(_) if is_by_size => (labelled(value), value.clone()),
                Value::Text(_) => (labelled(value), Value::Empty),
                _ => (0, value.clone()),
            });
        }
        // Bins are a scale, and a scale runs upwards.
        if let Some(names) = self.categories[1].as_mut().filter(|_| figure.has_binned_y()) {
            names.sort(|value| std::cmp::Reverse(value.number().map(Value::from_f64)));
        }
        self.apply_sort_key()
    }

    /// A category sorts by the mean of its points, a stack by its total, and a stack of shares by
    /// its first share.
    fn apply_sort_key(&mut self) -> Result<()> {
        let Some(sort_key) = self.figure.sort_key() else { return Ok(()) };
        let Some(names) = &mut self.categories[0] else {
            return Err(self.figure.error(
                "`sort` orders names, but `x` has a scale of numbers; remove it, or use mark = \"bars\"",
            ));
        };
        let mut by_category: BTreeMap<Value, SortValues> = BTreeMap::new();
        PointRow::for_each(self.table, |row| {
            if row[sort_key.role] != Value::Empty {
                let first = SortValues { first: row[sort_key.role].clone(), sum: 0.0, count: 0.0 };
                let values = by_category.entry(row[Role::X].clone()).or_insert(first);
                values.sum += row.number(sort_key.role).unwrap_or(0.0);
                values.count += 1.0;
            }
            Ok(())
        })?;
        let is_stack = self.figure.stack == Some(true) && sort_key.role == Role::Y;
        let key = |name: &Value| {
            by_category.get(name).map(|SortValues { first, sum, count }| match first {
                Value::Text(_) => first.clone(),
                _ if is_stack && self.figure.share == Some(true) => first.clone(),
                _ if is_stack => Some(*sum).into(),
                _ => Some(sum / count).into(),
            })
        };
        if sort_key.is_descending {
            names.sort(|name| std::cmp::Reverse(key(name)));
        } else {
            names.sort(|name| (key(name).is_none(), key(name)));
        }
        Ok(())
    }

    /// Whether `x` has a meaningful order: numeric, or given by `labels`.
    pub fn is_ordered(&self) -> bool {
        !self.points.has_unordered_x
            && self.categories[0].as_ref().is_none_or(|names| {
                let all = names.in_order();
                let is_labelled = |name: &Value| {
                    self.figure.label_for(&name.to_string()).is_some()
                        && self.points.palette.rank(name).is_none()
                };
                names.differ_only_in_digits() && (all.is_sorted() || all.iter().rev().is_sorted())
                    || self.figure.sort_key().is_none() && all.iter().all(|it| is_labelled(&it[0]))
            })
    }

    /// Why a number cannot be drawn on an axis, if it cannot.
    pub fn number_omission(&self, number: f64, axis: usize) -> Option<Omission> {
        let figure = self.figure;
        if number.is_infinite() {
            return None;
        }
        if number <= 0.0 && figure.log_axes()[axis] {
            let mut reach = Reach::all([&figure.x_reach, &figure.y_reach][axis]);
            if number < 0.0 || !reach.any(|it| it == 0.0) {
                return Some(Omission::NotPositive);
            }
        }
        let is_outside = |[low, high]: [f64; 2]| number < low || number > high;
        figure.ranges()[axis].is_some_and(is_outside).then_some(Omission::OutOfRange)
    }

    /// Why a row's `x` or `y` cannot be drawn, if it cannot.
    pub fn axis_omission(&self, row: &PointRow, axis: usize) -> Option<Omission> {
        match (&row[AXES[axis]], row.number(AXES[axis])) {
            (Value::Text(_), _) => None,
            (_, Some(number)) => self.number_omission(number, axis),
            (_, None) => Some(Omission::Empty),
        }
    }

    pub fn omission(&self, row: &PointRow) -> Option<Omission> {
        let is_cut_instead = self.form.has_height() && self.categories[1].is_none();
        let y = match self.axis_omission(row, 1) {
            Some(Omission::OutOfRange) if is_cut_instead => None,
            Some(Omission::Empty) if is_cut_instead && row[Role::Text] != Value::Empty => None,
            Some(Omission::Empty)
                if self.form == Form::Lines && row.pair(Role::Low, Role::High).is_some() =>
            {
                None
            }
            other => other,
        };
        self.axis_omission(row, 0).or(y).or_else(|| self.colour_omission(row))
    }

    pub fn colour_omission(&self, row: &PointRow) -> Option<Omission> {
        self.categories[1].as_ref()?;
        match row.number(Role::Colour) {
            None => Some(Omission::Empty),
            Some(0.0) if self.figure.zero.as_ref().is_some_and(|it| !it.is_empty()) => None,
            Some(..=0.0) if self.figure.log == Some(Log::Colour) => Some(Omission::NotPositive),
            Some(_) => None,
        }
    }

    pub fn meaning(&self, role: Role) -> String {
        self.table.column(role.name()).and_then(|it| it.meaning.clone()).unwrap_or_default()
    }

    fn describe_empty_cells(&self) -> String {
        let name = |&role: &Role| match self.meaning(role) {
            meaning if meaning.is_empty() => role.to_string(),
            meaning => format!("“{meaning}”"),
        };
        let names = self.empty_roles.iter().map(name).collect::<Vec<_>>().join(" or ");
        let why = self.empty_roles.iter().find_map(|role| self.points.why_empty.get(role));
        format!("with no value for {names}{}", why.map_or(String::new(), |why| format!(" ({why})")))
    }

    /// What is left out or cut off, in sentences that start in lower case.
    pub fn omission_warnings(&self) -> Vec<String> {
        let total = self.drawn_count + self.omitted.values().sum::<u64>();
        let sentence = |(reason, &count): (&Omission, &u64)| {
            let why = match reason {
                Omission::Empty => &self.describe_empty_cells(),
                Omission::NotPositive => "since a logarithmic scale has no place for 0 or less",
                Omission::OutOfRange => "as outside the range of an axis",
            };
            format!(
                "it leaves out {} of {}, {why}",
                with_thousands_separators(count),
                pluralize(total, "point")
            )
        };
        let cut = (self.cut_bands > 0).then(|| {
            format!(
                "at {}, a band, box or whisker is cut at the end of the axis, for a range or for a 0 on a logarithmic one",
                pluralize(self.cut_bands, "point")
            )
        });
        self.omitted.iter().map(sentence).chain(cut).collect()
    }

    /// The rows that are drawn, for the figure's CSV file. A figure based on a built-in chart saves
    /// only the numeric roles.
    pub fn drawn_rows(&self) -> Result<Table> {
        let first_unsaved = if self.figure.like.is_some() { Role::Text } else { Role::Name };
        let columns = &self.table.columns;
        let is_saved = |&column: &usize| {
            Role::from_name(&columns[column].name).is_none_or(|role| role < first_unsaved)
        };
        let saved: Vec<_> = (0..columns.len()).filter(is_saved).collect();
        let table = self.table.clone().select_columns(&saved);
        if self.omitted.is_empty() {
            return Ok(table);
        }
        let mut scan = table.scan();
        let mut kept = table_like(&table, |kept| {
            PointRow::for_each(self.table, |row| {
                scan.advance()?;
                if self.omission(row).is_none_or(|it| self.is_ignored_gap(it)) {
                    kept.add(&scan.values())
                } else {
                    Ok(())
                }
            })
        })?;
        kept.columns.clone_from(&table.columns);
        Ok(kept)
    }
}
