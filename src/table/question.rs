//! A question in the keys of a config, and the `SELECT` that they make.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::across::spread;
use super::catalog::Catalog;
use super::engine::{self, Effort, QueryOptions};
use super::source::Table;
use super::sql::{IN_DOUBLE_QUOTES, Kind, Term, Token, Written, has_aggregate, sort_terms, sql};
use super::value::Value;
use crate::failure::Result;

/// What the statements that the keys make call their table.
const SOURCE: &str = "source";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<Written>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<Written>,
    pub across: Option<Written>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sort: Vec<Written>,
    pub limit: Option<u64>,
    /// A whole statement, in place of the other keys.
    pub sql: Option<Written>,
}

/// One `SELECT` over one table.
#[derive(Default)]
pub struct Select<'a> {
    pub filter: Option<&'a Written>,
    pub by: Vec<Term>,
    pub show: Vec<Term>,
    pub sort: &'a [Written],
    pub limit: Option<u64>,
}

impl Question {
    /// The names of all the tables that it reads, and perhaps some other words.
    pub fn sources(&self) -> Vec<String> {
        let expressions = [&self.sql, &self.filter, &self.across].into_iter().flatten();
        let expressions = expressions.chain(&self.by).chain(&self.show).chain(&self.sort);
        let statements = expressions.filter_map(|written| written.tokens().ok());
        let tokens = statements.filter(|tokens| tokens.iter().any(|it| it.is("from in"))).flatten();
        let named = tokens.filter(|token| token.kind != Kind::Sign).map(|token| token.unquoted());
        self.from.iter().map(|from| from.text.trim().replace('\\', "/")).chain(named).collect()
    }

    /// With [`Effort::Check`] it has no rows, and `None` says that its
    /// columns depend on them.
    pub fn answer(&self, options: QueryOptions) -> Result<Option<Table>> {
        if let Some(written) = &self.sql {
            let answer = engine::run(written.tokens()?, None, options);
            return answer.map(Some).map_err(|failure| written.locate(failure));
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
        let Self { filter, sort, limit, .. } = self;
        let select = Select { filter: filter.as_ref(), by, show, sort, limit: *limit };
        match &across[..] {
            [] => {
                let mut answer = select.run(&from, options)?;
                // A count of nothing is still one row.
                let is_total = select.by.is_empty() && select.show.iter().any(Term::is_aggregate);
                let first = Select {
                    show: Term::list([&"1".into()], &from)?,
                    sort: &[],
                    limit: Some(1),
                    ..select
                };
                if is_total
                    && options.effort == Effort::Answer
                    && first.run(&from, options)?.rows() == 0
                {
                    answer.warnings.push("it sums up no rows; check the condition".into());
                }
                Ok(Some(answer))
            }
            [across] => spread(select, across, &from, options),
            [_, second, ..] => Err(second.tokens[0].fail(
                "`across` takes one expression; move the others to `by`, or join them like \
                 rules || ' ' || dice_count",
            )),
        }
    }
}

fn check_names<'t>(terms: impl Iterator<Item = &'t Term>) -> Result<()> {
    let mut names = HashSet::new();
    terms.into_iter().find(|term| !names.insert(term.name.to_lowercase())).map_or(Ok(()), |term| {
        let cause =
            format!("two columns are called `{}`; give one another name with `as`", term.name);
        Err(term.tokens[0].fail(cause))
    })
}

impl Catalog<'_> {
    /// The answer to some SQL of the program's own. A short one is kept, since a chart and a finding
    /// may both ask it of a long table.
    pub fn answer_own(&self, sql: &str, options: QueryOptions) -> Result<Table> {
        const MOST_ROWS_KEPT: u64 = 500;
        let kept = self.short_answers.borrow().get(sql).cloned();
        if options.effort == Effort::Answer
            && let Some(kept) = kept
        {
            return Ok(kept);
        }
        let answer = Question { sql: Some(sql.into()), ..Question::default() }
            .answer(options)?
            .unwrap_or_default();
        if options.effort == Effort::Answer && answer.rows() <= MOST_ROWS_KEPT {
            self.short_answers.borrow_mut().insert(sql.to_owned(), answer.clone());
        }
        Ok(answer)
    }

    /// The short answer to some SQL of the program's own.
    pub fn rows_of(&self, sql: &str) -> Result<Vec<Vec<Value>>> {
        self.answer_own(sql, QueryOptions::quiet(self, Effort::Answer))?.all_rows()
    }

    /// The table that a `from` key names. A list has the rows of each.
    pub fn find_all(&self, from: &[Written]) -> Result<Table> {
        let find = |written: &Written| self.find(&written.text).map_err(|it| written.locate(it));
        let mut tables = from.iter().map(find).collect::<Result<Vec<_>>>()?;
        match tables.len() {
            0 | 1 => Ok(tables.pop().unwrap_or_default()),
            _ => Catalog::stack(tables).map_err(|(place, cause)| from[place].fail(cause)),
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

    fn statement(&self, terms: &[Term], from: &Table) -> Result<Vec<Token>> {
        for Term { tokens, .. } in &self.by {
            if has_aggregate(tokens) {
                return Err(tokens[0]
                    .fail("this sums up many rows, so it cannot group them; move it to `show`"));
            }
            if matches!(&tokens[..], [alone] if !alone.is_name()) {
                return Err(
                    tokens[0].fail(format!("this is the same in every row; {IN_DOUBLE_QUOTES}"))
                );
            }
        }
        let listed = |items: Vec<Vec<Token>>| items.join(&sql(",")[..]);
        let named = |term: &Term| {
            let name = Token::naming(&term.name, &Written::default());
            [term.bracketed(), sql("as"), vec![name]].concat()
        };
        let mut tokens = [sql("select"), listed(terms.iter().map(named).collect())].concat();
        tokens.extend(sql(&format!("from {SOURCE}")));
        if let Some(filter) = self.filter {
            let condition = filter.tokens()?;
            if condition.is_empty() {
                return Err(filter.fail("the condition is empty; give one, or remove the key"));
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
