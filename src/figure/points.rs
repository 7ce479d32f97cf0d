//! Queries the table of points that a figure draws.

use std::collections::BTreeMap;

use super::keys::Figure;
use super::marks::{Form, Mark};
use super::palette::Palette;
use super::terms::{
    BIN_START, Role, Terms, common_words, is_text, key_count, share_label, table_like,
};
use super::{Expressions, geometry, zeros};
use crate::error::Result;
use crate::query::{
    Catalog, QueryMode, QueryOptions, Seeds, Select, SqlSource, Table, Term, Value, answer_sql,
    implicit_keys, is_unordered,
};
use crate::results::CellType;
use crate::table::Labels;
use crate::text::named::Named;

/// The series' column that says which of a list of `y` a point has.
const MEASURE: &str = "measure";

#[derive(Clone)]
pub struct Points {
    /// Its key columns identify the panel. A column's meaning is its axis label.
    pub(super) table: Table,
    pub(super) palette: Palette,
    /// The columns that would have made series, but have just one value.
    pub(super) constants: Vec<(String, Value)>,
    /// The usual reason why a role has no value.
    pub(super) why_empty: BTreeMap<Role, &'static str>,
    /// The label of each expression, if `y` is a list.
    pub(super) measures: Labels,
    /// Whether the order of the rows is deliberate, as in a user-defined table.
    pub(super) has_chosen_order: bool,
    /// Whether `x` numbers things that have no order, such as seeds.
    pub(super) has_unordered_x: bool,
}

/// The terms that the points are grouped by.
struct Grouping {
    panel: Vec<Term>,
    series: Vec<Term>,
    by: Vec<Term>,
    /// The panel or series terms that were added by default.
    implicit: Vec<Term>,
}

impl Figure {
    /// With [`QueryMode::Check`] the table has no rows.
    pub fn points(&self, options: QueryOptions) -> Result<Points> {
        self.query_points(options).map_err(|error| error.or_at(&self.location))
    }

    fn source(&self, options: QueryOptions) -> Result<Table> {
        match &self.sql {
            Some(sql) => answer_sql(sql, options),
            None => options.catalog.find_all(Expressions::all(&self.from)),
        }
    }

    fn query_points(&self, options: QueryOptions) -> Result<Points> {
        let from = self.source(options)?;
        let ys = Term::parse_list(Expressions::all(&self.y), &from)?;
        let each_y = ys.iter().cloned().map(Some).chain(ys.is_empty().then_some(None));
        let mut all = each_y.map(|y| Terms::new(self, &from, y)).collect::<Result<Vec<_>>>()?;
        // The default mark is a line or bars, depending on `x`, and both use the same query.
        let mark = self.resolve_mark(false);
        if self.mark.is_some() || self.colour.is_some() {
            self.check_keys(mark)?;
        }
        if all.len() > 1 && !mark.properties().accepts("series") {
            return Err(self.error("this `mark` has no series, so it takes one `y`; use `panel`"));
        }
        all.iter_mut().try_for_each(|terms| geometry::of(mark).complete_terms(terms))?;
        let groups = self.grouping(mark, &all)?;
        let tables = all.iter().map(|terms| self.select(mark, terms, &groups, options));
        let mut tables = tables.collect::<Result<Vec<_>>>()?;
        all.iter().try_for_each(Terms::check)?;
        self.check_guides()?;

        let mut points = Points::new(Table::default(), options.catalog);
        if mark == Mark::Line {
            for (terms, table) in all.iter().zip(&mut tables) {
                zeros::insert_zeros(table, terms, &points.palette.factors, options.catalog)?;
            }
        }
        points.table = tables[0].clone();
        for term in &groups.series {
            term.column(&from).inspect(|column| points.palette.add_alias(&column.name, &term.name));
        }
        let why_empty = |(&role, term): (&Role, &Term)| Some((role, from.why_empty(term)?));
        points.why_empty = all.iter().flat_map(|it| &it.roles).filter_map(why_empty).collect();
        points.has_chosen_order = from.kind.is_none();
        let x = all[0].required(Role::X)?;
        points.has_unordered_x =
            from.columns.iter().any(|column| is_unordered(column) && x.mentions(&column.name));
        if tables.len() > 1 {
            points.combine(&ys, &mut tables)?;
        }
        points.drop_constants(&groups)?;
        if options.mode == QueryMode::Answer {
            self.check_types(|role| is_text(&points.table, role))?;
            let answer = points.table.clone();
            points.table = geometry::of(mark).aggregate(&all[0], points.table)?;
            if self.share == Some(true) {
                points.table = self.shares(&points.table, &answer)?;
            }
        }
        Ok(points)
    }

    fn grouping(&self, mark: Mark, all: &[Terms]) -> Result<Grouping> {
        let from = all[0].from;
        let list = |key| Term::parse_list(Expressions::all(key), from);
        let (mut panel, mut series, by) =
            (list(&self.panel)?, list(&self.series)?, list(&self.by)?);
        let mut implicit = Vec::new();
        if self.series.is_none() {
            let drawn = all.iter().flat_map(|terms| terms.roles.range(..Role::Text));
            let used = drawn.map(|(_, term)| term).chain(&panel).chain(&by);
            // A line or a bar shows one value per `x`, so seeds can be pooled only by aggregating.
            let can_pool =
                mark.form(false) == Form::Dots || all.iter().any(|terms| self.is_grouped(terms));
            let seeds = if can_pool { Seeds::Pooled } else { Seeds::Separate };
            implicit = implicit_keys(from, &used.collect::<Vec<_>>(), &[], seeds)?;
            let has_series = mark.properties().accepts("series");
            if has_series { &mut series } else { &mut panel }.extend(implicit.clone());
        }
        Ok(Grouping { panel, series, by, implicit })
    }

    fn is_grouped(&self, terms: &Terms) -> bool {
        self.by.is_some() || terms.roles.values().any(Term::is_aggregate)
    }

    /// The columns of the panels and the series, and then one for each role.
    fn select(
        &self,
        mark: Mark,
        terms: &Terms,
        groups: &Grouping,
        options: QueryOptions,
    ) -> Result<Table> {
        let keys = [&groups.panel[..], &groups.series].concat();
        let shown: Vec<_> = terms.roles.values().cloned().collect();
        let is_grouped = self.is_grouped(terms);
        let max_weight = if is_grouped { terms.from.max_weight()? } else { None };
        let in_first_order = [SqlSource::from("min(_rowid_)")];
        let mut select =
            Select { filter: Expressions::all(&self.r#where).first(), ..Select::default() };
        if is_grouped {
            let axes = shown.iter().take(2).filter(|term| !term.is_aggregate()).cloned();
            let axes: Vec<_> =
                axes.take(if mark.properties().is_categorical[1] { 2 } else { 1 }).collect();
            select.by = [&keys[..], if self.by.is_some() { &groups.by } else { &axes }].concat();
            select.show = shown.iter().chain(&max_weight).cloned().collect();
            // Categories keep the order of the source.
            if terms.from.column(&shown[0].name).is_some_and(|it| it.cell_type == CellType::Text) {
                select.sort = &in_first_order;
            }
        } else {
            select.show = [&keys[..], &shown].concat();
        }
        let mut table = select.run(terms.from, options)?;

        let first_role = keys.len().max(select.by.len());
        let after_roles = first_role + shown.len();
        let weights_differ = max_weight.is_some()
            && !matches!(
                table.constant_value(after_roles)?,
                Some(Value::Integer(1) | Value::Empty)
            );
        for (column, term) in table.columns.iter_mut().zip(&keys) {
            let suffix = if term.bin_width().is_some() { BIN_START } else { "" };
            column.meaning = Some(terms.label(term, false) + suffix);
            if Role::from_name(&column.name).is_some() {
                column.name.insert_str(0, "by_");
            }
        }
        for (column, (role, term)) in table.columns[first_role..].iter_mut().zip(&terms.roles) {
            let is_measure = matches!(role, Role::X | Role::Y | Role::Colour);
            column.name = role.to_string();
            column.meaning = Some(terms.label(term, weights_differ && is_measure));
        }
        let names_points = |&index: &usize| {
            table.columns[index].cell_type == CellType::Text
                && shown.iter().chain(&keys).all(|term| !term.equals(&select.by[index]))
        };
        let name = (keys.len()..first_role).find(names_points);
        if let Some(index) = name {
            table.columns[index].name = Role::Name.to_string();
        }
        let kept: Vec<_> = (0..keys.len()).chain(first_role..after_roles).chain(name).collect();
        let mut table = table.select_columns(&kept);
        (table.name, table.key_columns) = (self.name.clone(), groups.panel.len());
        Ok(table)
    }

    /// Converts each `y` to a percentage of its stack, or else of its series. A series' total comes
    /// from SQL's `answer`, so it includes rows that a range leaves out.
    fn shares(&self, table: &Table, answer: &Table) -> Result<Table> {
        let x = key_count(table);
        let total_key = |cells: &[Value]| match self.stack {
            Some(true) => [&cells[..table.key_columns], &cells[x..=x]].concat(),
            _ => cells[..x].to_vec(),
        };
        let mut totals: BTreeMap<Vec<Value>, f64> = BTreeMap::new();
        let parts = if self.stack == Some(true) { table } else { answer };
        parts.for_each_row(|cells| {
            let part = cells[x + 1].number().unwrap_or(0.0);
            if part < 0.0 {
                return Err(
                    self.error("`y` is below 0, so it is no share of a whole; remove `share`")
                );
            }
            *totals.entry(total_key(&cells)).or_default() += part;
            Ok(())
        })?;
        let mut shares = table_like(table, |shares| {
            table.for_each_row(|mut cells| {
                let total = totals[&total_key(&cells)];
                let part = cells[x + 1].number().filter(|_| total.is_finite());
                cells[x + 1] = part.map(|part| 100.0 * part / total).into();
                shares.add(&cells)
            })
        })?;
        shares.columns[x + 1].meaning = table.columns[x + 1].meaning.as_deref().map(share_label);
        Ok(shares)
    }
}

impl Terms<'_> {
    /// Checks the keys against the types of the source's columns, before any sweep.
    fn check(&self) -> Result<()> {
        let column = |role| self.roles.get(&role)?.column(self.from);
        if let Some(x) = column(Role::X) {
            self.figure.check_keys(self.figure.resolve_mark(x.cell_type == CellType::Text))?;
        }
        self.figure.check_types(|role| {
            column(role).is_some_and(|column| column.cell_type == CellType::Text)
        })
    }
}

impl Points {
    pub fn new(table: Table, catalog: &Catalog) -> Self {
        Self {
            table,
            palette: Palette { factors: catalog.factors() },
            constants: Vec::new(),
            why_empty: BTreeMap::new(),
            measures: Labels::default(),
            has_chosen_order: true,
            has_unordered_x: false,
        }
    }

    /// Concatenates the tables of several `y` expressions, as one series each.
    fn combine(&mut self, ys: &[Term], tables: &mut [Table]) -> Result<()> {
        let x = key_count(&self.table);
        let meaning = |table: &Table| table.columns[x + 1].meaning.clone().unwrap_or_default();
        let labels: Vec<_> = tables.iter().map(meaning).collect();
        let have_duplicates =
            labels.iter().any(|it| labels.iter().filter(|&other| other == it).count() > 1);
        let label = |(y, label): (&Term, &String)| {
            (y.name.clone(), if have_duplicates { y.name.clone() } else { label.clone() })
        };
        self.measures = ys.iter().zip(&labels).map(label).collect();

        let indices: Vec<_> = (0..=x).chain(x..self.table.columns.len()).collect();
        let mut model = self.table.clone().select_columns(&indices);
        (model.columns[x].name, model.columns[x].meaning) = (MEASURE.into(), Some(String::new()));
        model.columns[x + 2].meaning = Some(common_words(&labels));
        model.warnings =
            tables.iter_mut().flat_map(|it| std::mem::take(&mut it.warnings)).collect();
        model.warnings.dedup();
        self.table = table_like(&model, |all| {
            ys.iter().zip(&*tables).try_for_each(|(y, table)| {
                table.for_each_row(|mut cells| {
                    cells.insert(x, y.name.as_str().into());
                    all.add(&cells)
                })
            })
        })?;
        Ok(())
    }

    /// Drops the implicit panel and series columns that have only one value.
    fn drop_constants(&mut self, groups: &Grouping) -> Result<()> {
        let keys: Vec<&Term> = groups.panel.iter().chain(&groups.series).collect();
        let is_implicit = |&index: &usize| groups.implicit.iter().any(|it| it.equals(keys[index]));
        let implicit: Vec<usize> = (0..keys.len()).filter(is_implicit).collect();
        let constants = self.table.drop_constants(&implicit)?.into_iter();
        self.constants =
            constants.map(|(index, value)| (keys[index].name.clone(), value)).collect();
        Ok(())
    }
}
