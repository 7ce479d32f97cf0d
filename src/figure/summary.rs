//! A first pass over a figure's points: what panels, series and names there are, in which order,
//! and which points cannot be drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use super::Reach;
use super::categories::{MAX_DIFFERENT, Places};
use super::chart::{finite_span, span_of};
use super::key_types::Log;
use super::keys::Figure;
use super::marks::{Form, Mark};
use super::points::Points;
use super::terms::{Role, is_text, key_count, refilled};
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
    pub fn each(table: &Table, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let (keys, mut row, mut scan) = (key_count(table), Self::default(), table.scan());
        let panels = table.key_columns.min(keys);
        let role = |place: usize| Some((place, Role::from_name(&table.columns[place].name)?));
        let roles = Vec::from_iter((keys..table.columns.len()).filter_map(role));
        while scan.advance()? {
            row.panel = (0..panels).map(|place| scan.value(place)).collect();
            row.series = (panels..keys).map(|place| scan.value(place)).collect();
            roles.iter().for_each(|&(place, role)| row.values[role as usize] = scan.value(place));
            visit(&row)?;
        }
        Ok(())
    }

    pub fn number(&self, role: Role) -> Option<f64> {
        self[role].number().filter(|number| number.abs() < 1e300 || number.is_infinite())
    }

    pub fn pair(&self, low: Role, high: Role) -> Option<[f64; 2]> {
        span_of([self.number(low)?, self.number(high)?])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    Empty,
    NotPositive,
    OutOfRange,
}

/// What the points of one name have in the column that `sort` goes by.
struct SortValues {
    first: Value,
    sum: f64,
    count: f64,
}

pub struct Survey<'a> {
    pub figure: &'a Figure,
    pub points: &'a Points,
    pub table: &'a Table,
    pub mark: Mark,
    pub form: Form,
    pub panels: Places,
    pub series: Places,
    /// What the points stand for, or have written at them.
    pub words: Places,
    /// For `x` and for `y`, if each value has a place of its own.
    pub names: [Option<Places>; 2],
    /// The least and greatest of the numbers that are drawn, for x and for y.
    pub spans: [Option<[f64; 2]>; 2],
    pub drawn: u64,
    pub left_out: BTreeMap<LeftOut, u64>,
    cut_bands: u64,
    /// Those whose empty cells leave points out.
    empty_roles: BTreeSet<Role>,
}

impl<'a> Survey<'a> {
    pub fn of(figure: &'a Figure, points: &'a Points) -> Result<Self> {
        let table = &points.table;
        let has_text = is_text(table, Role::X);
        let mark = figure.mark_over(has_text);
        // With no rows, nothing says whether `x` is text.
        if table.row_count() > 0 {
            figure.check_keys(mark)?;
        }
        figure.check_types(|role| is_text(table, role))?;
        let [x_places, y_places] = mark.nature().places;
        let mut survey = Self {
            figure,
            points,
            table,
            mark,
            form: mark.form(figure.stack == Some(true)),
            panels: Places::default(),
            series: Places::default(),
            words: Places::default(),
            names: [has_text || x_places, y_places].map(|has| has.then(Places::default)),
            spans: [None; 2],
            drawn: 0,
            left_out: BTreeMap::new(),
            cut_bands: 0,
            empty_roles: BTreeSet::new(),
        };
        PointRow::each(table, |row| {
            survey.note(row);
            Ok(())
        })?;
        survey.order()?;
        Ok(survey)
    }

    fn note(&mut self, row: &PointRow) {
        self.panels.note(&row.panel);
        self.series.note(&row.series);
        for words in [Role::Name, Role::Text].map(|role| &row[role]) {
            if let Value::Text(_) = words {
                self.words.note(std::slice::from_ref(words));
            }
        }
        let left_out = self.left_out(row);
        for (axis, role) in AXES.into_iter().enumerate() {
            if self.names[axis].is_some()
                && self.fault(row, axis).is_none()
                && let Some(names) = &mut self.names[axis]
            {
                names.note(std::slice::from_ref(&row[role]));
            }
            if left_out.is_none() {
                let known = self.spans[axis].into_iter().flatten();
                self.spans[axis] = finite_span(known.chain(row.number(role)));
            }
        }
        match left_out {
            Some(reason) if self.is_mere_gap(reason) => {}
            Some(reason) => {
                *self.left_out.entry(reason).or_default() += 1;
                if reason == LeftOut::Empty {
                    let axis = (0..2).find(|&axis| self.fault(row, axis) == Some(reason));
                    self.empty_roles.insert(axis.map_or(Role::Colour, |axis| AXES[axis]));
                }
            }
            None => {
                self.drawn += 1;
                let mut ends = row.pair(Role::Low, Role::High).into_iter().flatten();
                self.cut_bands += u64::from(ends.any(|end| self.fault_of(end, 1).is_some()));
            }
        }
    }

    /// In a tidy figure an empty cell is no fault: it is not counted, and stays in the CSV file.
    fn is_mere_gap(&self, reason: LeftOut) -> bool {
        reason == LeftOut::Empty && self.figure.tidy == Some(true)
    }

    fn order(&mut self) -> Result<()> {
        let (figure, Points { palette, has_chosen_order, .. }) = (self.figure, self.points);
        let labelled = |value: &Value| figure.label_rank(&value.to_string());
        for places in [&mut self.panels, &mut self.series] {
            places.sort(|value| (labelled(value), palette.rank(value), value.clone()));
        }
        for names in self.names.iter_mut().flatten() {
            if names.len() > MAX_DIFFERENT {
                let most = with_thousands_separators(MAX_DIFFERENT);
                return Err(figure.fail(format!(
                    "an axis has more than {most} values to name; use bin(x, 10), or `where`"
                )));
            }
            if figure.sorting().is_none() {
                names.fill_gaps();
            }
            let is_by_size = !has_chosen_order && names.holds_numbers();
            names.sort(|value| match value {
                Value::Text(_) if is_by_size => (labelled(value), value.clone()),
                Value::Text(_) => (labelled(value), Value::Empty),
                _ => (0, value.clone()),
            });
        }
        // Bins are a scale, and a scale runs upwards.
        if let Some(names) = self.names[1].as_mut().filter(|_| figure.has_binned_y()) {
            names.sort(|value| std::cmp::Reverse(value.number().map(Value::from_f64)));
        }
        self.follow_sort()
    }

    /// Several points of one name count by their mean, a stack by its total, and a stack of shares
    /// by its first.
    fn follow_sort(&mut self) -> Result<()> {
        let Some(sorting) = self.figure.sorting() else { return Ok(()) };
        let Some(names) = &mut self.names[0] else {
            return Err(self.figure.fail(
                "`sort` orders names, but `x` has a scale of numbers; remove it, or use mark = \"bars\"",
            ));
        };
        let mut all: BTreeMap<Value, SortValues> = BTreeMap::new();
        PointRow::each(self.table, |row| {
            if row[sorting.role] != Value::Empty {
                let first = SortValues { first: row[sorting.role].clone(), sum: 0.0, count: 0.0 };
                let values = all.entry(row[Role::X].clone()).or_insert(first);
                values.sum += row.number(sorting.role).unwrap_or(0.0);
                values.count += 1.0;
            }
            Ok(())
        })?;
        let is_stack = self.figure.stack == Some(true) && sorting.role == Role::Y;
        let key = |name: &Value| {
            all.get(name).map(|SortValues { first, sum, count }| match first {
                Value::Text(_) => first.clone(),
                _ if is_stack && self.figure.share == Some(true) => first.clone(),
                _ if is_stack => Some(*sum).into(),
                _ => Some(sum / count).into(),
            })
        };
        match sorting.is_descending {
            true => names.sort(|name| std::cmp::Reverse(key(name))),
            false => names.sort(|name| (key(name).is_none(), key(name))),
        }
        Ok(())
    }

    /// Whether `x` runs in an order of its own: of size, or one that `labels` gives.
    pub fn is_ordered(&self) -> bool {
        !self.points.is_over_seeds
            && self.names[0].as_ref().is_none_or(|names| {
                let all = names.in_order();
                let is_labelled = |name: &Value| {
                    self.figure.label_for(&name.to_string()).is_some()
                        && self.points.palette.rank(name).is_none()
                };
                names.holds_numbers() && (all.is_sorted() || all.iter().rev().is_sorted())
                    || self.figure.sorting().is_none() && all.iter().all(|it| is_labelled(&it[0]))
            })
    }

    /// Why a number has no place on an axis.
    pub fn fault_of(&self, number: f64, axis: usize) -> Option<LeftOut> {
        let figure = self.figure;
        if number.is_infinite() {
            return None;
        }
        if number <= 0.0 && figure.logs()[axis] {
            let mut reach = Reach::all([&figure.x_reach, &figure.y_reach][axis]);
            if number < 0.0 || !reach.any(|it| it == 0.0) {
                return Some(LeftOut::NotPositive);
            }
        }
        let is_outside = |[low, high]: [f64; 2]| number < low || number > high;
        figure.ranges()[axis].is_some_and(is_outside).then_some(LeftOut::OutOfRange)
    }

    /// Why a row's `x` or `y` has no place on its axis.
    pub fn fault(&self, row: &PointRow, axis: usize) -> Option<LeftOut> {
        match (&row[AXES[axis]], row.number(AXES[axis])) {
            (Value::Text(_), _) => None,
            (_, Some(number)) => self.fault_of(number, axis),
            (_, None) => Some(LeftOut::Empty),
        }
    }

    pub fn left_out(&self, row: &PointRow) -> Option<LeftOut> {
        let is_cut_instead = self.form.has_height() && self.names[1].is_none();
        let y = match self.fault(row, 1) {
            Some(LeftOut::OutOfRange) if is_cut_instead => None,
            Some(LeftOut::Empty) if is_cut_instead && row[Role::Text] != Value::Empty => None,
            Some(LeftOut::Empty)
                if self.form == Form::Lines && row.pair(Role::Low, Role::High).is_some() =>
            {
                None
            }
            fault => fault,
        };
        self.fault(row, 0).or(y).or_else(|| self.colour_fault(row))
    }

    pub fn colour_fault(&self, row: &PointRow) -> Option<LeftOut> {
        self.names[1].as_ref()?;
        match row.number(Role::Colour) {
            None => Some(LeftOut::Empty),
            Some(0.0) if self.figure.zero.as_ref().is_some_and(|it| !it.is_empty()) => None,
            Some(..=0.0) if self.figure.log == Some(Log::Colour) => Some(LeftOut::NotPositive),
            Some(_) => None,
        }
    }

    pub fn meaning(&self, role: Role) -> String {
        self.table.column(role.name()).and_then(|it| it.meaning.clone()).unwrap_or_default()
    }

    fn about_empty_cells(&self) -> String {
        let name = |&role: &Role| match self.meaning(role) {
            meaning if meaning.is_empty() => role.to_string(),
            meaning => format!("“{meaning}”"),
        };
        let names = self.empty_roles.iter().map(name).collect::<Vec<_>>().join(" or ");
        let why = self.empty_roles.iter().find_map(|role| self.points.why_empty.get(role));
        format!("with no value for {names}{}", why.map_or(String::new(), |why| format!(" ({why})")))
    }

    /// What is left out or cut off, in sentences that start in lower case.
    pub fn omissions(&self) -> Vec<String> {
        let all = self.drawn + self.left_out.values().sum::<u64>();
        let sentence = |(reason, &count): (&LeftOut, &u64)| {
            let why = match reason {
                LeftOut::Empty => &self.about_empty_cells(),
                LeftOut::NotPositive => "since a logarithmic scale has no place for 0 or less",
                LeftOut::OutOfRange => "as outside the range of an axis",
            };
            format!(
                "it leaves out {} of {}, {why}",
                with_thousands_separators(count),
                pluralize(all, "point")
            )
        };
        let cut = (self.cut_bands > 0).then(|| {
            format!(
                "at {}, a band, box or whisker is cut at the end of the axis, for a range or for a 0 on a logarithmic one",
                pluralize(self.cut_bands, "point")
            )
        });
        self.left_out.iter().map(sentence).chain(cut).collect()
    }

    /// The rows that are drawn, for the figure's CSV file. That of a built-in chart has only its
    /// numbers.
    pub fn drawn_rows(&self) -> Result<Table> {
        let first_unsaved = if self.figure.like.is_some() { Role::Text } else { Role::Name };
        let columns = &self.table.columns;
        let is_saved = |&place: &usize| {
            Role::from_name(&columns[place].name).is_none_or(|role| role < first_unsaved)
        };
        let saved = Vec::from_iter((0..columns.len()).filter(is_saved));
        let table = self.table.clone().select_columns(&saved);
        if self.left_out.is_empty() {
            return Ok(table);
        }
        let mut scan = table.scan();
        let mut kept = refilled(&table, |kept| {
            PointRow::each(self.table, |row| {
                scan.advance()?;
                if self.left_out(row).is_none_or(|it| self.is_mere_gap(it)) {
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
