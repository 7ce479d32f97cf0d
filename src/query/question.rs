//! A query as a config states it, with `from`, `where`, `by` and `show`, or with `sql`.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::across::pivot;
use super::cache;
use super::catalog::Catalog;
use super::engine::{self, QueryMode, QueryOptions};
use super::pooling::{Seeds, check_pooled, implicit_keys};
use super::puzzles::messages;
use super::select::{SOURCE, Select};
use super::sql::{SqlSource, Statement, Term};
use super::table::Table;
use super::value::Value;
use crate::error::Result;
use crate::results::Checksum;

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

impl Question {
    /// The names of all the tables that it reads. SQL that does not parse is ignored.
    pub fn sources(&self) -> Vec<String> {
        let expressions = self.filter.iter().chain(&self.across).chain(&self.by);
        let expressions = expressions.chain(&self.show).chain(&self.sort);
        let statements = expressions.flat_map(Statement::parse_expressions);
        let mut names: Vec<String> =
            statements.flat_map(|mut statement| statement.resolve_without_tables()).collect();
        names.retain(|name| !name.eq_ignore_ascii_case(SOURCE));
        let statement = self.sql.as_ref().and_then(|sql| Statement::parse(sql.tokens().ok()?).ok());
        names.extend(
            statement.into_iter().flat_map(|mut statement| statement.resolve_without_tables()),
        );
        names.extend(self.from.iter().map(|from| from.text.clone()));
        names.into_iter().map(|name| name.trim().replace('\\', "/")).collect()
    }

    /// Identifies its answer: the question, and the files that it reads as they now are.
    pub fn checksum(&self, catalog: &Catalog) -> Option<Checksum> {
        let tables: Vec<Table> =
            self.sources().iter().map(|name| catalog.find(name).ok()).collect::<Option<_>>()?;
        cache::checksum(&toml::to_string(self).ok()?, &tables.iter().collect::<Vec<_>>())
    }

    /// In [`QueryMode::Check`] the answer has no rows, and is `None` if its columns depend on the
    /// rows.
    pub fn answer(&self, options: QueryOptions) -> Result<Option<Table>> {
        if let Some(source) = &self.sql {
            return answer_sql(source, options).map(Some);
        }
        let from = options.catalog.find_all(&self.from)?;
        let by = Term::parse_list(&self.by, &from)?;
        let across = Term::parse_list(&self.across, &from)?;
        let is_grouped = by.len() + across.len() > 0;
        let mut show = Vec::new();
        for source in &self.show {
            let is_count = source.text.trim().eq_ignore_ascii_case("count(*)");
            show.extend(if is_count && is_grouped {
                vec![Term::count()]
            } else {
                Term::parse_list([source], &from)?
            });
        }
        // Those of `by` are shown anyway.
        show.retain(|term| !by.iter().any(|key| key.equals(term) && key.name == term.name));
        if self.show.is_empty() {
            show = if is_grouped {
                vec![Term::count()]
            } else {
                Term::parse_list([&"*".into()], &from)?
            };
        }
        check_names(by.iter().chain(&show))?;
        check_pooled(&from, &self.pooled)?;
        let mut added = Vec::new();
        // Looking for a second series in every row would take a sixth of the time.
        let may_pool = !(from.has_single_series && from.is_intact());
        if may_pool && (is_grouped || show.iter().any(Term::is_aggregate)) {
            let terms: Vec<&Term> = by.iter().chain(&across).chain(&show).collect();
            added = implicit_keys(&from, &terms, &self.pooled, Seeds::Pooled)?;
        }
        for key in &mut added {
            if by.iter().chain(&show).any(|term| term.name.eq_ignore_ascii_case(&key.name)) {
                key.name.insert_str(0, "by_");
            }
        }
        let Self { filter, sort, limit, .. } = self;
        let mut select = Select { filter: filter.as_ref(), by, show, sort, limit: *limit };
        match &across[..] {
            [] => select.run_with_implicit_keys(added, &from, options).map(Some),
            [across] => pivot(select, added, across, &from, options),
            [_, second, ..] => Err(second.error(messages::SEVERAL_ACROSS)),
        }
    }
}

/// The answer to a whole statement.
pub fn answer_sql(sql: &SqlSource, options: QueryOptions) -> Result<Table> {
    engine::run(sql.tokens()?, None, options).map_err(|error| sql.locate(error))
}

fn check_names<'t>(mut terms: impl Iterator<Item = &'t Term>) -> Result<()> {
    let mut names = HashSet::new();
    terms.find(|term| !names.insert(term.name.to_lowercase())).map_or(Ok(()), |term| {
        let cause =
            format!("two columns are called `{}`; give one another name with `as`", term.name);
        Err(term.error(cause))
    })
}

impl Catalog<'_> {
    /// Runs built-in SQL whose answer fits in memory.
    pub fn query_rows(&self, sql: &str) -> Result<Vec<Vec<Value>>> {
        answer_sql(&sql.into(), QueryOptions::quiet(self, QueryMode::Answer))?.all_rows()
    }

    /// The table that a `from` key names. Several tables are concatenated.
    pub fn find_all(&self, from: &[SqlSource]) -> Result<Table> {
        let find =
            |source: &SqlSource| self.find(&source.text).map_err(|error| source.locate(error));
        let mut tables = from.iter().map(find).collect::<Result<Vec<_>>>()?;
        match tables.len() {
            0 | 1 => Ok(tables.pop().unwrap_or_default()),
            _ => Catalog::stack(tables).map_err(|(index, cause)| from[index].error(cause)),
        }
    }
}
