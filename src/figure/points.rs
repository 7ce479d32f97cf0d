//! From a figure to the table of the numbers that it draws.

use super::bins;
use super::spec::{Figure, Mark, Rows};
use crate::failure::Result;
use crate::store::CellType;
use crate::store::format::is_meaning_of_key;
use crate::table::{Effort, QueryOptions, Select, Table, Term, Written, label_of};

/// The columns that follow those of the panels and the series. The last three are only a built-in
/// chart's.
pub(super) const COLUMNS: [&str; 10] =
    ["x", "y", "low", "high", "colour", "q1", "q3", "text", "hollow", "beneath"];

/// Follows the name of a series or panel whose value is where a bin starts.
pub(super) const BIN_START: &str = " from";

pub struct Points {
    /// Its key columns are the panels'. A column's meaning is what an axis calls it.
    pub table: Table,
    /// The strategy of all the rows, if they have just one.
    pub strategy: Option<String>,
}

impl From<Table> for Points {
    fn from(table: Table) -> Self {
        Self { table, strategy: None }
    }
}

impl Figure {
    /// With [`Effort::Check`] the table has no rows.
    pub fn points(&self, options: QueryOptions) -> Result<Points> {
        self.ask(options).map_err(|failure| failure.within(&self.place))
    }

    fn source(&self, options: QueryOptions) -> Result<Table> {
        let mut rows = match &self.extras.rows {
            None => return options.catalog.find_all(self.from.as_deref().unwrap_or_default()),
            Some(Rows::Prepared(table)) => table.clone(),
            Some(Rows::Sql(sql)) => options.catalog.answer_own(sql, options)?,
        };
        // The report warns of edited summaries itself.
        rows.warnings.clear();
        Ok(rows)
    }

    fn ask(&self, options: QueryOptions) -> Result<Points> {
        let from = self.source(options)?;
        let list = |key: &Option<Vec<Written>>| Term::list(key.iter().flatten(), &from);
        let values = self.values(&from)?;
        let (mut panel, mut series, by) =
            (list(&self.panel)?, list(&self.series)?, list(&self.by)?);
        let mut defaults = Vec::new();
        if self.series.is_none() {
            let used = values.iter().map(|(_, term)| term).chain(&panel).chain(&by);
            defaults = default_series(&from, &Vec::from_iter(used))?;
            if self.mark() == Some(Mark::Heat) { &mut panel } else { &mut series }
                .extend(defaults.clone());
        }
        let keys = [&panel[..], &series].concat();
        let is_grouped = self.by.is_some() || values.iter().any(|(_, term)| term.is_aggregate());
        let axes = values.iter().take(2).map(|(_, term)| term).filter(|term| !term.is_aggregate());
        let by = match self.by {
            Some(_) => by,
            None => {
                axes.take(if self.mark() == Some(Mark::Heat) { 2 } else { 1 }).cloned().collect()
            }
        };
        let shown = values.iter().map(|(_, term)| term.clone());
        // Names stand in the order in which the source has them.
        let has_names =
            from.column(&values[0].1.name).is_some_and(|it| it.cell_type == CellType::Text);
        let sort = [Written::from("min(_rowid_)")];
        let mut select = Select { filter: self.filter.as_ref(), ..Select::default() };
        if is_grouped {
            (select.by, select.show) = ([&keys[..], &by].concat(), shown.collect());
            select.sort = if has_names { &sort } else { &[] };
        } else {
            select.show = keys.iter().cloned().chain(shown).collect();
        }
        let mut table = select.run(&from, options)?;
        let first_value = table.columns.len() - values.len();
        let mut kept = Vec::from_iter((0..keys.len()).chain(first_value..table.columns.len()));
        for (column, (name, term)) in table.columns[first_value..].iter_mut().zip(&values) {
            (column.name, column.meaning) = ((*name).into(), Some(self.label(term)));
        }
        let mut strategy = None;
        for (place, term) in keys.iter().enumerate() {
            let column = &mut table.columns[place];
            column.meaning = Some(self.label(term) + term.bin_width().map_or("", |_| BIN_START));
            if COLUMNS.contains(&&*column.name.to_lowercase()) {
                column.name.insert_str(0, "by_");
            }
            if defaults.iter().any(|default| default.equals(term))
                && let Some(only) = table.only_value(place)?
            {
                kept.retain(|&other| other != place);
                strategy = strategy.or((term.name == "strategy").then(|| only.to_string()));
            }
        }
        let mut table = table.with_columns(&kept);
        table.key_columns = kept.iter().filter(|&&place| place < panel.len()).count();
        table.name.clone_from(&self.name);
        if options.effort == Effort::Answer && self.mark == Some(Mark::Histogram) {
            self.check_numbers(&table)?;
            table = bins::binned(self, &table, values[0].1.bin_width())?;
        }
        self.check_terms(&from, &values)?;
        if self.is_built_in() {
            table.warnings.clear();
        }
        Ok(Points { table, strategy })
    }

    /// The mark, or `None` if that depends on whether `x` is a number.
    fn mark(&self) -> Option<Mark> {
        self.mark.or(self.colour.as_ref().map(|_| Mark::Heat))
    }

    /// The mark, once it is known whether `x` holds text.
    pub(super) fn mark_over(&self, is_text: bool) -> Mark {
        self.mark().unwrap_or(if is_text { Mark::Bars } else { Mark::Line })
    }

    /// The expression for each of [`COLUMNS`] that is used, in that order.
    fn values(&self, from: &Table) -> Result<Vec<(&'static str, Term)>> {
        let one = |written: Option<&Written>| written.map(|it| Term::one(it, from)).transpose();
        let lacks = |key: &str, example: &str| {
            self.fail(format!("it needs `{key}`, such as {key} = \"{example}\""))
        };
        let x = one(self.x.as_ref())?.ok_or_else(|| lacks("x", "dice_count"))?;
        let mut y = one(self.y.as_ref())?;
        let mut colour = one(self.colour.as_ref())?;
        let mut band = Term::list(self.band.iter().flatten(), from)?;
        let mut quartiles = [None, None];
        let has_band = !band.is_empty();
        let misfit = match self.mark() {
            _ if has_band && band.len() != 2 => {
                Some("`band` takes a low and a high expression, such as [\"min(x)\", \"max(x)\"]")
            }
            Some(Mark::Histogram | Mark::Box | Mark::Heat) if has_band => {
                Some("this `mark` takes no `band`; remove one of the two")
            }
            Some(Mark::Heat) if self.series.as_ref().is_some_and(|it| !it.is_empty()) => {
                Some("a heat map has no series; use `panel`")
            }
            Some(mark) if colour.is_some() && mark != Mark::Heat => {
                Some("`colour` is for mark = \"heat\"; for a colour for each value, use `series`")
            }
            Some(Mark::Histogram | Mark::Box)
                if self.by.is_some()
                    || [Some(&x), y.as_ref()].into_iter().flatten().any(Term::is_aggregate) =>
            {
                Some(
                    "this `mark` sums up the rows itself; give plain columns, with no mean(…) and no `by`, or sum up in a [table] first",
                )
            }
            _ => None,
        };
        misfit.map_or(Ok(()), |cause| Err(self.fail(cause)))?;
        match (self.mark(), &y) {
            (Some(Mark::Points | Mark::Box | Mark::Heat), None) => {
                return Err(lacks("y", "difficulty_pct"));
            }
            (Some(Mark::Heat), _) => colour = colour.or_else(|| Some(self.count(from))),
            (Some(Mark::Box), Some(of)) => {
                band = vec![of.inside("min", ""), of.inside("max", "")];
                quartiles = ["25", "75"].map(|share| Some(of.inside("percentile", share)));
                y = Some(of.inside("median", ""));
            }
            (Some(Mark::Histogram), Some(weight)) => y = Some(weight.inside("sum", "")),
            (_, None) => y = Some(self.count(from)),
            _ => {}
        }
        let [q1, q3] = quartiles;
        let extras = &self.extras;
        let (text, beneath) = (one(extras.text.as_ref())?, one(extras.beneath.as_ref())?);
        let hollow = one(extras.hollow.as_ref().map(|(condition, _)| condition))?;
        let terms =
            [Some(x), y, band.first().cloned(), band.pop(), colour, q1, q3, text, hollow, beneath];
        Ok(COLUMNS.into_iter().zip(terms).filter_map(|(name, term)| Some((name, term?))).collect())
    }

    /// The number of rows, which it calls by what they are.
    fn count(&self, from: &Table) -> Term {
        let noun = match from.kind.as_ref().map(|(_, table)| table.as_str()) {
            Some("sets") => "Sets.",
            Some("starts") => "Starts.",
            Some("problems") => "Problems.",
            _ => "Rows.",
        };
        Term { meaning: Some(noun.into()), ..Term::count() }
    }

    /// What an axis or a key calls an expression.
    fn label(&self, term: &Term) -> String {
        let usual = label_of(&term.name, term.meaning.as_deref().filter(|_| !term.is_named));
        self.label_for(&term.name).unwrap_or(usual).to_owned()
    }

    /// Refuses what the source's columns show to be impossible, before any sweep.
    fn check_terms(&self, from: &Table, values: &[(&str, Term)]) -> Result<()> {
        let is_text =
            |term: &Term| term.column(from).is_some_and(|it| it.cell_type == CellType::Text);
        self.check_types(|name| values.iter().any(|(own, term)| *own == name && is_text(term)))
    }

    pub(super) fn check_numbers(&self, points: &Table) -> Result<()> {
        self.check_types(|name| {
            points.column(name).is_some_and(|it| it.cell_type == CellType::Text)
        })
    }

    fn check_types(&self, is_text: impl Fn(&str) -> bool) -> Result<()> {
        let mark = self.mark_over(is_text("x"));
        let [log_x, log_y] = self.logs();
        let has_zero =
            |range: Option<super::Range>| range.is_none_or(|it| it.0[0] <= 0.0 && it.0[1] >= 0.0);
        let is_positive = |range: Option<super::Range>| range.is_none_or(|it| it.0[0] > 0.0);
        let has_places = matches!(mark, Mark::Bars | Mark::Box | Mark::Heat);
        let faults = [
            (
                mark != Mark::Heat && is_text("y"),
                "`y` holds text; give a number, or swap `x` and `y`",
            ),
            (
                ["low", "high", "colour"].into_iter().any(&is_text),
                "`band` and `colour` take numbers, not text; for a colour for each name, use `series`",
            ),
            (
                is_text("x") && (log_x || self.x_range.is_some() || mark == Mark::Histogram),
                "`x` holds text, so it has no logarithm, range or histogram; use mark = \"bars\", and `where` to keep some",
            ),
            (
                is_text("y") && self.y_range.is_some(),
                "`y` holds text, so it has no range; use `where` to keep some",
            ),
            (
                has_places && log_x || mark == Mark::Heat && log_y,
                "this `mark` gives each value a place of its own, so that axis cannot be logarithmic; change `log`",
            ),
            (
                self.diagonal == Some(true)
                    && (is_text("x") || !matches!(mark, Mark::Line | Mark::Points)),
                "`diagonal` needs points or a line, with numbers on both axes; remove it, or change `mark` or `x`",
            ),
            (
                matches!(mark, Mark::Bars | Mark::Histogram) && !log_y && !has_zero(self.y_range),
                "bars start at zero, so `y_range` must hold 0; widen it, or use mark = \"points\"",
            ),
            (
                log_x && !is_positive(self.x_range) || log_y && !is_positive(self.y_range),
                "a logarithmic axis has no 0; start its range above it, such as at 1",
            ),
        ];
        faults
            .into_iter()
            .find(|(applies, _)| *applies)
            .map_or(Ok(()), |(_, cause)| Err(self.fail(cause)))
    }
}

/// The columns that tell a source's rows apart and are not `used`, so that nothing is averaged
/// together by accident.
fn default_series(from: &Table, used: &[&Term]) -> Result<Vec<Term>> {
    // A family that varies these says the same thing twice.
    const TWINS: [[&str; 2]; 2] = [["strategies", "strategy"], ["count", "dice_count"]];
    let is_used = |name: &str| used.iter().any(|term| term.mentions(name));
    let columns = from.columns.iter().filter(|column| {
        let name = &*column.name;
        let is_twin = TWINS.iter().any(|&[key, own]| {
            name == key && from.column(own).is_some() || name == own && is_used(key)
        });
        let tells_apart = ["experiment", "strategy", "dice_count"].contains(&name)
            || column.meaning.as_deref().is_some_and(is_meaning_of_key);
        tells_apart && !is_twin && !is_used(name)
    });
    Term::list(&Vec::from_iter(columns.map(|column| Written::from(&*column.name))), from)
}
