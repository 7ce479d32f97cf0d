//! A first pass over a figure's points: what panels, series and names there are, and which points
//! cannot be drawn.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::chart::span_of;
use super::points::COLUMNS;
use super::spec::{Figure, Mark};
use crate::failure::Result;
use crate::jewels::Strategy;
use crate::store::CellType;
use crate::table::{Table, TableWriter, Value};
use crate::text::named::Named;
use crate::text::words::{counted, grouped};

/// Of panels, of series, or of names on an axis. Far fewer fit, but these can be counted.
const MOST_DIFFERENT: usize = 200_000;

/// One row of the points.
pub struct Row {
    pub panel: Vec<Value>,
    pub series: Vec<Value>,
    values: [Value; COLUMNS.len()],
}

impl Row {
    pub fn get(&self, column: &str) -> &Value {
        &self.values[COLUMNS.iter().position(|name| *name == column).unwrap_or_default()]
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.get(column).number().filter(|number| number.abs() < 1e300)
    }

    pub fn pair(&self, [low, high]: [&str; 2]) -> Option<[f64; 2]> {
        span_of([self.number(low)?, self.number(high)?])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    Empty,
    NotPositive,
    OutOfRange,
}

/// Different values, each with its place in the chart.
#[derive(Default)]
pub struct Places(BTreeMap<Vec<Value>, usize>);

impl Places {
    fn note(&mut self, values: &[Value]) {
        if !self.0.contains_key(values) && self.0.len() <= MOST_DIFFERENT {
            self.0.insert(values.to_vec(), self.0.len());
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn of(&self, values: &[Value]) -> Option<usize> {
        self.0.get(values).copied()
    }

    pub fn in_order(&self) -> Vec<&[Value]> {
        let mut all = Vec::from_iter(&self.0);
        all.sort_by_key(|&(_, place)| place);
        all.into_iter().map(|(values, _)| &values[..]).collect()
    }

    fn sort(&mut self, order: impl Fn(&Value, &Value) -> Ordering) {
        let mut all = Vec::from_iter(self.in_order().into_iter().map(<[Value]>::to_vec));
        all.sort_by(|a, b| {
            a.iter().zip(b).map(|(a, b)| order(a, b)).fold(Ordering::Equal, Ordering::then)
        });
        self.0 = all.into_iter().zip(0..).collect();
    }

    /// Gives the missing numbers of a nearly unbroken run a place too, so that a gap shows as one.
    fn fill_gaps(&mut self) {
        let whole = |values: &Vec<Value>| {
            values[0].number().filter(|it| it.fract() == 0.0 && it.abs() < 1e15)
        };
        let Some(numbers) =
            self.0.keys().map(|it| Some(whole(it)? as i64)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let step = numbers.windows(2).map(|pair| pair[1] - pair[0]).fold(0, num_integer::gcd);
        if let [first, _, .., last] = numbers[..]
            && (last - first) / step < 2 * numbers.len() as i64
        {
            (first..last)
                .step_by(step as usize)
                .for_each(|number| self.note(&[Value::Whole(number)]));
        }
    }
}

pub struct Survey<'a> {
    pub figure: &'a Figure,
    pub table: &'a Table,
    pub mark: Mark,
    pub panels: Places,
    pub series: Places,
    /// For `x` and for `y`, if each value has a place of its own.
    pub names: [Option<Places>; 2],
    /// The least and greatest of the numbers that are drawn, for x and for y.
    pub spans: [Option<[f64; 2]>; 2],
    pub drawn: u64,
    left_out: BTreeMap<LeftOut, u64>,
    cut_bands: u64,
}

impl<'a> Survey<'a> {
    pub fn of(figure: &'a Figure, table: &'a Table) -> Result<Self> {
        figure.check_numbers(table)?;
        let has_text = table.column("x").is_some_and(|x| x.cell_type == CellType::Text);
        let mark = figure.mark_over(has_text);
        let has_names =
            [has_text || matches!(mark, Mark::Bars | Mark::Box | Mark::Heat), mark == Mark::Heat];
        let mut survey = Self {
            figure,
            table,
            mark,
            panels: Places::default(),
            series: Places::default(),
            names: has_names.map(|has| has.then(Places::default)),
            spans: [None; 2],
            drawn: 0,
            left_out: BTreeMap::new(),
            cut_bands: 0,
        };
        each_row(table, |row| {
            survey.note(row);
            Ok(())
        })?;
        let labelled = |value: &Value| figure.label_rank(&value.to_string());
        let strategy = |value: &Value| strategy_of(value).map(|it| it as usize);
        for places in [&mut survey.panels, &mut survey.series] {
            places.sort(|a, b| {
                (labelled(a), strategy(a), natural(a)).cmp(&(labelled(b), strategy(b), natural(b)))
            });
        }
        for names in survey.names.iter_mut().flatten() {
            if names.len() > MOST_DIFFERENT {
                let most = grouped(MOST_DIFFERENT);
                return Err(figure.fail(format!(
                    "an axis has more than {most} values to name; use bin(x, 10), or `where`"
                )));
            }
            names.fill_gaps();
            let rank = |value: &Value| {
                if let Value::Text(_) = value {
                    (labelled(value), Value::Empty)
                } else {
                    (0, value.clone())
                }
            };
            names.sort(|a, b| rank(a).cmp(&rank(b)));
        }
        Ok(survey)
    }

    fn note(&mut self, row: &Row) {
        self.panels.note(&row.panel);
        self.series.note(&row.series);
        let left_out = self.left_out(row);
        for (axis, column) in ["x", "y"].into_iter().enumerate() {
            let is_placed = self.fault(row, axis).is_none();
            if let Some(names) = self.names[axis].as_mut().filter(|_| is_placed) {
                names.note(std::slice::from_ref(row.get(column)));
            }
            let number = row.number(column).filter(|_| left_out.is_none());
            self.spans[axis] = span_of(self.spans[axis].into_iter().flatten().chain(number));
        }
        match left_out {
            // A built-in chart has its own words for what is missing.
            Some(LeftOut::Empty) if self.figure.is_built_in() => {}
            Some(reason) => *self.left_out.entry(reason).or_default() += 1,
            None => {
                self.drawn += 1;
                let mut ends = row.pair(["low", "high"]).into_iter().flatten();
                self.cut_bands += u64::from(ends.any(|end| self.fault_of(end, 1).is_some()));
            }
        }
    }

    /// Why a number has no place on an axis.
    pub fn fault_of(&self, number: f64, axis: usize) -> Option<LeftOut> {
        let range = [self.figure.x_range, self.figure.y_range][axis];
        let has_zero_step = self.figure.is_built_in() && number == 0.0;
        if self.figure.logs()[axis] && number <= 0.0 && !has_zero_step {
            return Some(LeftOut::NotPositive);
        }
        range
            .filter(|range| !(range.0[0]..=range.0[1]).contains(&number))
            .map(|_| LeftOut::OutOfRange)
    }

    /// Why a row's `x` or `y` has no place on its axis.
    pub fn fault(&self, row: &Row, axis: usize) -> Option<LeftOut> {
        let column = ["x", "y"][axis];
        match (row.get(column), row.number(column)) {
            (Value::Text(_), _) => None,
            (_, Some(number)) => self.fault_of(number, axis),
            (_, None) => Some(LeftOut::Empty),
        }
    }

    pub fn left_out(&self, row: &Row) -> Option<LeftOut> {
        let is_blank = self.mark == Mark::Heat && row.number("colour").is_none();
        self.fault(row, 0).or(self.fault(row, 1)).or(is_blank.then_some(LeftOut::Empty))
    }

    /// What is left out or cut off, in sentences that start in lower case.
    pub fn omissions(&self) -> Vec<String> {
        let all = self.drawn + self.left_out.values().sum::<u64>();
        let sentence = |(reason, &count): (&LeftOut, &u64)| {
            let why = match reason {
                LeftOut::Empty => "for an empty cell",
                LeftOut::NotPositive => "since a logarithmic axis has no place for 0 or less",
                LeftOut::OutOfRange => "as outside the range of an axis",
            };
            format!("it leaves out {} of {}, {why}", grouped(count), counted(all, "point"))
        };
        let cut = (self.cut_bands > 0).then(|| {
            format!(
                "at {}, a band, box or whisker is cut at the end of the axis, for a range or for a 0 on a logarithmic one",
                counted(self.cut_bands, "point")
            )
        });
        self.left_out.iter().map(sentence).chain(cut).collect()
    }

    /// The rows that are drawn, without the columns that only a built-in chart has.
    pub fn drawn_rows(&self) -> Result<Table> {
        let is_kept = |&place: &usize| !COLUMNS[7..].contains(&&*self.table.columns[place].name);
        let table = self
            .table
            .clone()
            .with_columns(&Vec::from_iter((0..self.table.columns.len()).filter(is_kept)));
        if self.left_out.is_empty() {
            return Ok(table);
        }
        let mut kept =
            TableWriter::new(table.columns.iter().map(|it| (it.name.clone(), it.meaning.clone())));
        let mut scan = table.scan();
        each_row(self.table, |row| {
            scan.advance()?;
            if self.left_out(row).is_none() { kept.add(&scan.values()) } else { Ok(()) }
        })?;
        let mut kept = kept.finish()?;
        (kept.name, kept.key_columns, kept.columns) =
            (table.name.clone(), table.key_columns, table.columns.clone());
        Ok(kept)
    }
}

/// The number of columns that the panels and the series have together.
pub fn key_count(table: &Table) -> usize {
    table.columns.iter().position(|column| column.name == "x").unwrap_or_default()
}

pub fn each_row(table: &Table, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let places = COLUMNS.map(|name| table.columns.iter().position(|column| column.name == name));
    let keys = key_count(table);
    let panels = table.key_columns.min(keys);
    let mut scan = table.scan();
    while scan.advance()? {
        visit(&Row {
            panel: (0..panels).map(|place| scan.value(place)).collect(),
            series: (panels..keys).map(|place| scan.value(place)).collect(),
            values: places.map(|place| place.map_or(Value::Empty, |place| scan.value(place))),
        })?;
    }
    Ok(())
}

pub fn strategy_of(value: &Value) -> Option<Strategy> {
    if let Value::Text(name) = value { Strategy::from_name(name) } else { None }
}

/// Sorts `1..6` before `1..12`.
fn natural(value: &Value) -> Vec<Value> {
    let Value::Text(text) = value else { return vec![value.clone()] };
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(String::from_utf8_lossy)
        .map(|run| run.parse().map_or_else(|_| Value::Text(run.into()), Value::Whole))
        .collect()
}
