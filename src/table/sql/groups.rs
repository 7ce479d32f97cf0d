//! The rule that what is no aggregate has one value in each group.
//!
//! SQLite would silently take such a value from some row. So each grouped `SELECT` gets a `HAVING`
//! clause that stops the query at the first group in which one of them has two values.

use super::clauses::{Select, named};
use super::tokens::{Token, after_brackets, split_list, sql, text_of};
use crate::failure::{Failure, Result};

/// An aggregate: whether its argument differs between the rows.
pub const TWO_VALUES: &str = "puzzlelab_two_values";
/// Stops the query, and reports its argument.
pub const REFUSE: &str = "puzzlelab_refuse";

pub(super) const AGGREGATES: &str = "count sum avg mean geomean stdev margin percentile median \
    correl slope intercept rsq group_concat string_agg";

/// The place after the aggregate that starts at `place`, if one does.
fn after_aggregate(tokens: &[Token], place: usize) -> Option<usize> {
    let is_at = |place: usize, word| tokens.get(place).is_some_and(|token| token.is(word));
    if !is_at(place + 1, "(") {
        return None;
    }
    let mut end = after_brackets(tokens, place + 1);
    let has_one_argument = || split_list(&tokens[place + 2..end - 1]).len() == 1;
    if !(is_at(place, AGGREGATES) || is_at(place, "min max") && has_one_argument()) {
        return None;
    }
    if is_at(end, "filter") && is_at(end + 1, "(") {
        end = after_brackets(tokens, end + 1);
    }
    (!is_at(end, "over")).then_some(end)
}

/// Whether `column` is named, but only inside aggregates that name none of the `others`.
pub fn is_only_summed_up(tokens: &[Token], column: &str, others: &[&str]) -> bool {
    let names = |tokens: &[Token], names: &[&str]| {
        tokens.iter().any(|it| it.is_name() && names.contains(&&*it.unquoted().to_lowercase()))
    };
    let mut rest = Vec::new();
    let mut place = 0;
    while place < tokens.len() {
        let end = after_aggregate(tokens, place).filter(|&end| !names(&tokens[place..end], others));
        if end.is_none() {
            rest.push(tokens[place].clone());
        }
        place = end.unwrap_or(place + 1);
    }
    names(tokens, &[column]) && !names(&rest, &[column])
}

fn is_subquery(tokens: &[Token]) -> bool {
    matches!(tokens, [open, first, ..] if open.is("(") && first.is("select with"))
}

/// Whether the expression sums up rows. Aggregates inside a subquery do not count.
pub fn has_aggregate(tokens: &[Token]) -> bool {
    let mut place = 0;
    while place < tokens.len() && after_aggregate(tokens, place).is_none() {
        place =
            if is_subquery(&tokens[place..]) { after_brackets(tokens, place) } else { place + 1 };
    }
    place < tokens.len()
}

/// The largest pieces of an expression that may vary within a group: columns and calls that are in
/// no aggregate and are not grouped by. Some are only keywords.
fn loose_values<'t>(tokens: &'t [Token], keys: &[&[Token]]) -> Vec<&'t [Token]> {
    let mut values = Vec::new();
    let mut place = 0;
    while place < tokens.len() {
        let rest = &tokens[place..];
        let is_at = |place: usize, word| rest.get(place).is_some_and(|token| token.is(word));
        let is_key = |key: &&&[Token]| {
            key.len() <= rest.len()
                && key.iter().zip(rest).all(|(a, b)| a.equals(b))
                && !is_at(key.len(), "( .")
        };
        let key = keys.iter().filter(is_key).map(|key| key.len()).max();
        let length = match rest[0].is_name() {
            _ if is_subquery(rest) => after_brackets(rest, 0),
            true if is_at(1, "(") => after_brackets(rest, 1),
            true if is_at(1, ".") => rest.len().min(3),
            _ => 1,
        };
        place += if let Some(length) = after_aggregate(rest, 0).or(key) {
            length
        } else if has_aggregate(&rest[..length]) || is_at(length, "over filter") || is_at(0, "over")
        {
            1
        } else if is_at(0, "as") {
            2
        } else {
            if length > 1 || rest[0].is_name() {
                values.push(&rest[..length]);
            }
            length
        };
    }
    values
}

/// Adds the guards, and returns the values that [`REFUSE`] numbers. `is_valid` tells whether SQLite
/// accepts a statement, which is how keywords are told from columns.
pub fn guard_groups(
    tokens: &mut Vec<Token>,
    is_valid: impl Fn(&[Token]) -> bool,
) -> Result<Vec<Vec<Token>>> {
    let mut guarded = Vec::new();
    // From the last, so that the places of the others stay as they are.
    for start in (0..tokens.len()).rev() {
        if !tokens[start].is("select") {
            continue;
        }
        let select = Select::at(tokens, start);
        let [shown, group, having, order] =
            ["select", "group", "having", "order"].map(|it| select.clause(it));
        if group.is_empty() && !has_aggregate(shown) {
            continue;
        }
        let terms = Vec::from_iter(split_list(shown).into_iter().map(named));
        if let Some(star) = terms.iter().filter_map(|(term, _)| term.last()).find(|it| it.is("*")) {
            return Err(star.fail("a group has many rows, so name the columns in place of *"));
        }
        let keys = split_list(group).into_iter().map(|term| select.numbered(term).unwrap_or(term));
        let keys = Vec::from_iter(keys.filter(|key| !key.is_empty()));
        let is_alias = |term: &&[Token]| {
            let mut aliases = terms.iter().filter_map(|(_, alias)| *alias);
            term.first().is_some_and(|first| aliases.any(|alias| alias.equals(first)))
                && term[1..].iter().all(|token| token.is("asc desc nulls first last"))
        };
        let sorted = split_list(order).into_iter().filter(|term| !is_alias(term));
        let results = terms.iter().map(|(term, _)| *term).chain(sorted);
        let place = select.having();
        let with =
            |clause: &[Token]| [&tokens[..place.start], clause, &tokens[place.end..]].concat();
        let mut guards = |terms: &mut dyn Iterator<Item = &[Token]>| {
            let mut cases = Vec::new();
            for term in terms {
                // What has no aggregate is judged whole, as `x > 5` may have one value where x has many.
                let mut values = loose_values(term, &keys);
                let test =
                    |value: &[Token]| [&sql(TWO_VALUES), &sql("("), value, &sql(")")].concat();
                let works =
                    |value: &[Token]| is_valid(&with(&[sql("having"), test(value)].concat()));
                if !values.is_empty() && !has_aggregate(term) && works(term) {
                    values = vec![term];
                }
                for value in values.into_iter().filter(|value| works(value)) {
                    let refusal = sql(&format!("then {REFUSE} ( {} )", guarded.len()));
                    cases.extend([sql("when"), test(value), refusal].concat());
                    guarded.push(value.to_vec());
                }
            }
            cases
        };
        let [before, after] = [guards(&mut [having].into_iter()), guards(&mut { results })];
        if before.len() + after.len() > 0 {
            let condition = if having.is_empty() { &sql("1") } else { having };
            let kept = [&sql("when not ifnull ( ("), condition, &sql(") , 0 ) then 0")].concat();
            *tokens = with(&[sql("having case"), before, kept, after, sql("else 1 end")].concat());
        }
    }
    Ok(guarded)
}

/// The error for a value that was found to vary within a group.
pub fn mixed_group(value: &[Token]) -> Failure {
    let typed = value.iter().find(|token| token.is_typed()).unwrap_or(&value[0]);
    let text = match value {
        [open, inside @ .., _] if open.is("(") && !open.is_typed() => inside,
        _ => value,
    };
    let text = if let [name] = text { name.unquoted() } else { text_of(text) };
    typed.fail(format!(
        "`{text}` differs between the rows of a group, so it has no one value; say which you want, \
         such as mean({text}), min({text}) or max({text}), or group by it too. For the row with the least of something, \
         use `sort` and `limit`; for a share of a total, x / sum(x) over ()"
    ))
}
