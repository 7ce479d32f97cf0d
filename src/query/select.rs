//! Builds and runs one `SELECT` over one table.

use super::engine::{self, QueryMode, QueryOptions};
use super::sql::{QUOTING_HINT, SqlSource, Term, Token, sort_terms, sql};
use super::table::Table;
use crate::error::Result;

/// The name of the input table in generated statements.
pub(super) const SOURCE: &str = "source";

#[derive(Default)]
pub struct Select<'a> {
    pub filter: Option<&'a SqlSource>,
    pub by: Vec<Term>,
    pub show: Vec<Term>,
    pub sort: &'a [SqlSource],
    pub limit: Option<u64>,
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

    /// Like [`Self::run`], but first groups by each of the `added` keys that has several values.
    pub(super) fn run_with_implicit_keys(
        &mut self,
        mut added: Vec<Term>,
        from: &Table,
        options: QueryOptions,
    ) -> Result<Table> {
        let is_total = self.by.is_empty() && self.show.iter().any(Term::is_aggregate);
        let is_check = options.mode == QueryMode::Check;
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
        let explicit_keys = std::mem::take(&mut self.by);
        self.by = [&added[..], &explicit_keys].concat();
        let mut answer = self.run(from, options)?;
        if is_check {
            // Which keys remain depends on the rows. Another table may name any of them, but `*`
            // must not rely on them.
            answer.columns[..added.len()].iter_mut().for_each(|column| column.is_hidden = true);
            return Ok(answer);
        }
        let has_no_rows = is_total
            && if added.is_empty() {
                self.reads_no_row(from, options)?
            } else {
                answer.row_count() == 0
            };
        if self.limit.is_none() {
            drop_constants(&mut answer, &mut added)?;
        }
        answer.implicit_key_columns = added.len();
        self.by = [added, explicit_keys].concat();
        if has_no_rows {
            // An aggregate over no rows still gives one row.
            answer = self.run(from, options)?;
            answer.warnings.push("it sums up no rows; check the condition".into());
        }
        Ok(answer)
    }

    fn reads_no_row(&self, from: &Table, options: QueryOptions) -> Result<bool> {
        let show = Term::parse_list([&"1".into()], from)?;
        let first = Select { filter: self.filter, show, limit: Some(1), ..Select::default() };
        Ok(first.run(from, options)?.row_count() == 0)
    }

    fn statement(&self, terms: &[Term], from: &Table) -> Result<Vec<Token>> {
        for key in &self.by {
            if key.is_aggregate() {
                return Err(
                    key.error("this sums up many rows, so it cannot group them; move it to `show`")
                );
            }
            if key.is_literal() {
                return Err(key.error(format!("this is the same in every row; {QUOTING_HINT}")));
            }
        }
        let comma_separated = |items: Vec<Vec<Token>>| items.join(&sql(",")[..]);
        let aliased = |term: &Term| {
            let name = Token::identifier_at(&term.name, &SqlSource::default());
            [term.parenthesized_tokens(), sql("as"), vec![name]].concat()
        };
        let mut tokens =
            [sql("select"), comma_separated(terms.iter().map(aliased).collect())].concat();
        tokens.extend(sql(&format!("from {SOURCE}")));
        if let Some(filter) = self.filter {
            let condition = filter.tokens()?;
            if condition.is_empty() {
                return Err(filter.error("the condition is empty; give one, or remove the key"));
            }
            tokens.extend([sql("where ("), condition, sql(")")].concat());
        }
        let keys: Vec<_> = (1..=self.by.len()).map(|position| sql(&position.to_string())).collect();
        if !keys.is_empty() {
            tokens.extend([sql("group by"), comma_separated(keys.clone())].concat());
        }
        // Ties keep their order: that of the groups, or of the rows.
        let is_ungrouped = keys.is_empty() && !terms.iter().any(Term::is_aggregate);
        let tie_breakers = if is_ungrouped { vec![sql("_rowid_")] } else { keys };
        let order = [sort_terms(self.sort, terms, from)?, tie_breakers].concat();
        if !order.is_empty() {
            tokens.extend([sql("order by"), comma_separated(order)].concat());
        }
        tokens.extend(self.limit.into_iter().flat_map(|rows| sql(&format!("limit {rows}"))));
        Ok(tokens)
    }
}
