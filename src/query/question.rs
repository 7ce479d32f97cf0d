//! A question in the keys of a config, and the `SELECT` that they make.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::across::spread;
use super::cache;
use super::catalog::Catalog;
use super::engine::{
    QueryMode, QueryOptions, {self},
};
use super::pooling::{Seeds, check_pooled, implicit_keys};
use super::source::Table;
use super::sql::{IN_DOUBLE_QUOTES, SqlSource, Statement, Term, Token, sort_terms, sql};
use super::value::Value;
use crate::error::Result;
use crate::results::Checksum;

/// What the statements that the keys make call their table.
const SOURCE: &str = "source";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<SqlSource>,
    #[serde(rename = "where")]
    pub filter: Option<SqlSource>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<SqlSource>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<SqlSource>,
    pub across: Option<SqlSource>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pooled: Vec<SqlSource>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sort: Vec<SqlSource>,
    pub limit: Option<u64>,
    /// A whole statement, in place of the other keys.
    pub sql: Option<SqlSource>,
}

/// One `SELECT` over one table.
#[derive(Default)]
pub struct Select<'a> {
    pub filter: Option<&'a SqlSource>,
    pub by: Vec<Term>,
    pub show: Vec<Term>,
    pub sort: &'a [SqlSource],
    pub limit: Option<u64>,
}

impl Question {
    /// The names of all the tables that it reads. What cannot be parsed reads none.
    pub fn sources(&self) -> Vec<String> {
        let expressions = self.filter.iter().chain(&self.across).chain(&self.by);
        let expressions = expressions.chain(&self.show).chain(&self.sort);
        let statements = expressions.flat_map(Statement::of_expressions);
        let mut names: Vec<String> = statements.flat_map(|mut it| it.resolve_alone()).collect();
        names.retain(|name| !name.eq_ignore_ascii_case(SOURCE));
        let whole = self.sql.as_ref().and_then(|it| Statement::parse(it.tokens().ok()?).ok());
        names.extend(whole.into_iter().flat_map(|mut it| it.resolve_alone()));
        names.extend(self.from.iter().map(|from| from.text.clone()));
        names.into_iter().map(|name| name.trim().replace('\\', "/")).collect()
    }

    /// Identifies its answer: the question, and the files that it reads as they now are.
    pub fn checksum(&self, catalog: &Catalog) -> Option<Checksum> {
        let tables: Vec<Table> =
            self.sources().iter().map(|name| catalog.find(name).ok()).collect::<Option<_>>()?;
        cache::checksum(&toml::to_string(self).ok()?, &tables.iter().collect::<Vec<_>>())
    }

    /// With [`Effort::Check`] it has no rows, and `None` says that its
    /// columns depend on them.
    pub fn answer(&self, options: QueryOptions) -> Result<Option<Table>> {
        if let Some(written) = &self.sql {
            return answer_sql(written, options).map(Some);
        }
        let from = options.catalog.find_all(&self.from)?;
        let by = Term::list(&self.by, &from)?;
        let across = Term::list(&self.across, &from)?;
        let is_grouped = by.len() + across.len() > 0;
        let mut show = Vec::new();
        for written in &self.show {
            let is_count = written.text.trim().eq_ignore_ascii_case("count(*)");
            show.extend(if is_count && is_grouped {
                vec![Term::count()]
            } else {
                Term::list([written], &from)?
            });
        }
        // Those of `by` are shown anyway.
        show.retain(|term| !by.iter().any(|key| key.equals(term) && key.name == term.name));
        if self.show.is_empty() {
            show = if is_grouped { vec![Term::count()] } else { Term::list([&"*".into()], &from)? };
        }
        check_names(by.iter().chain(&show))?;
        check_pooled(&from, &self.pooled)?;
        let mut added = Vec::new();
        // Looking for a second series in every row would take a sixth of the time.
        let may_pool = !(from.has_one_series && from.is_intact());
        if may_pool && (is_grouped || show.iter().any(Term::is_aggregate)) {
            let mentioning: Vec<&Term> = by.iter().chain(&across).chain(&show).collect();
            added = implicit_keys(&from, &mentioning, &self.pooled, Seeds::Pooled)?;
        }
        for key in &mut added {
            if by.iter().chain(&show).any(|term| term.name.eq_ignore_ascii_case(&key.name)) {
                key.name.insert_str(0, "by_");
            }
        }
        let Self { filter, sort, limit, .. } = self;
        let mut select = Select { filter: filter.as_ref(), by, show, sort, limit: *limit };
        match &across[..] {
            [] => select.run_apart(added, &from, options).map(Some),
            [across] => spread(select, added, across, &from, options),
            [_, second, ..] => Err(second.error(
                "`across` takes one expression; move the others to `by`, or join them like \
                 rules || ' ' || dice_count",
            )),
        }
    }
}

/// The answer to a whole statement.
pub fn answer_sql(sql: &SqlSource, options: QueryOptions) -> Result<Table> {
    engine::run(sql.tokens()?, None, options).map_err(|error| sql.locate(error))
}

fn check_names<'t>(terms: impl Iterator<Item = &'t Term>) -> Result<()> {
    let mut names = HashSet::new();
    terms.into_iter().find(|term| !names.insert(term.name.to_lowercase())).map_or(Ok(()), |term| {
        let cause =
            format!("two columns are called `{}`; give one another name with `as`", term.name);
        Err(term.error(cause))
    })
}

impl Catalog<'_> {
    /// The short answer to some SQL of the program's own.
    pub fn rows_of(&self, sql: &str) -> Result<Vec<Vec<Value>>> {
        answer_sql(&sql.into(), QueryOptions::quiet(self, QueryMode::Answer))?.all_rows()
    }

    /// The table that a `from` key names. A list has the rows of each.
    pub fn find_all(&self, from: &[SqlSource]) -> Result<Table> {
        let find = |written: &SqlSource| self.find(&written.text).map_err(|it| written.locate(it));
        let mut tables = from.iter().map(find).collect::<Result<Vec<_>>>()?;
        match tables.len() {
            0 | 1 => Ok(tables.pop().unwrap_or_default()),
            _ => Catalog::stack(tables).map_err(|(place, cause)| from[place].error(cause)),
        }
    }
}

impl Select<'_> {
    /// The answer has the columns of `by`, and then those of `show`.
    pub fn run(&self, from: &Table, options: QueryOptions) -> Result<Table> {
        let terms = [&self.by[..], &self.show].concat();
        let mut answer = engine::run(self.statement(&terms, from)?, Some((SOURCE, from)), options)?;
        for (column, term) in answer.columns.iter_mut().zip(terms) {
            column.origin = Some(term.origin(None));
            (column.name, column.meaning) = (term.name, term.meaning);
        }
        answer.key_columns = self.by.len();
        Ok(answer)
    }

    /// As [`Self::run`], with those of the `added` keys that have several values put before `by`.
    pub(super) fn run_apart(
        &mut self,
        mut added: Vec<Term>,
        from: &Table,
        options: QueryOptions,
    ) -> Result<Table> {
        let is_total = self.by.is_empty() && self.show.iter().any(Term::is_aggregate);
        let is_check = options.effort == QueryMode::Check;
        let drop_constants = |answer: &mut Table, added: &mut Vec<Term>| {
            let indices: Vec<usize> = (0..added.len()).collect();
            let constants = answer.drop_constants(&indices)?;
            constants.iter().rev().for_each(|&(index, _)| drop(added.remove(index)));
            Result::<()>::Ok(())
        };
        // A limit would hide some of the values.
        if self.limit.is_some() && !is_check && !added.is_empty() {
            let values = Select { filter: self.filter, by: added.clone(), ..Select::default() };
            drop_constants(&mut values.run(from, options)?, &mut added)?;
        }
        let asked = std::mem::take(&mut self.by);
        self.by = [&added[..], &asked].concat();
        let mut answer = self.run(from, options)?;
        if is_check {
            // Only the rows will tell which stay. Another table may name any, but not count on it.
            answer.columns[..added.len()].iter_mut().for_each(|column| column.is_hidden = true);
            return Ok(answer);
        }
        let has_no_rows = match added.is_empty() {
            true => is_total && self.reads_no_row(from, options)?,
            false => is_total && answer.rows() == 0,
        };
        if self.limit.is_none() {
            drop_constants(&mut answer, &mut added)?;
        }
        answer.added_columns = added.len();
        self.by = [added, asked].concat();
        if has_no_rows {
            // A count of nothing is still one row.
            answer = self.run(from, options)?;
            answer.warnings.push("it sums up no rows; check the condition".into());
        }
        Ok(answer)
    }

    fn reads_no_row(&self, from: &Table, options: QueryOptions) -> Result<bool> {
        let show = Term::list([&"1".into()], from)?;
        let first = Select { filter: self.filter, show, limit: Some(1), ..Select::default() };
        Ok(first.run(from, options)?.rows() == 0)
    }

    fn statement(&self, terms: &[Term], from: &Table) -> Result<Vec<Token>> {
        for key in &self.by {
            if key.is_aggregate() {
                return Err(
                    key.error("this sums up many rows, so it cannot group them; move it to `show`")
                );
            }
            if key.is_literal() {
                return Err(key.error(format!("this is the same in every row; {IN_DOUBLE_QUOTES}")));
            }
        }
        let listed = |items: Vec<Vec<Token>>| items.join(&sql(",")[..]);
        let named = |term: &Term| {
            let name = Token::naming(&term.name, &SqlSource::default());
            [term.bracketed(), sql("as"), vec![name]].concat()
        };
        let mut tokens = [sql("select"), listed(terms.iter().map(named).collect())].concat();
        tokens.extend(sql(&format!("from {SOURCE}")));
        if let Some(filter) = self.filter {
            let condition = filter.tokens()?;
            if condition.is_empty() {
                return Err(filter.error("the condition is empty; give one, or remove the key"));
            }
            tokens.extend([sql("where ("), condition, sql(")")].concat());
        }
        let keys = Vec::from_iter((1..=self.by.len()).map(|place| sql(&place.to_string())));
        if !keys.is_empty() {
            tokens.extend([sql("group by"), listed(keys.clone())].concat());
        }
        // Ties keep their order: that of the groups, or of the rows.
        let is_of_rows = keys.is_empty() && !terms.iter().any(Term::is_aggregate);
        let ties = if is_of_rows { vec![sql("_rowid_")] } else { keys };
        let order = [sort_terms(self.sort, terms, from)?, ties].concat();
        if !order.is_empty() {
            tokens.extend([sql("order by"), listed(order)].concat());
        }
        tokens.extend(self.limit.into_iter().flat_map(|rows| sql(&format!("limit {rows}"))));
        Ok(tokens)
    }
}
