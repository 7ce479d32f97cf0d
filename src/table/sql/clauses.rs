//! The clauses of a `SELECT`, and the order of text in them.

use std::ops::Range;

use super::operands::bare;
use super::tokens::{Token, outermost, split_list, sql};

/// The collation that every column of text has.
pub const NATURAL: &str = "puzzlelab_natural";
const CLAUSES: &str = "from where group having window order limit";
/// SQLite sorts numbers faster with no collation.
const GIVING_NUMBERS: &str = "how_many different sum_of product_of bin round floor ceil abs mod";

/// Where the clauses of one `SELECT` are.
pub struct Select<'t> {
    tokens: &'t [Token],
    /// The keywords that start them, and then the end.
    marks: Vec<usize>,
}

impl<'t> Select<'t> {
    pub fn at(tokens: &'t [Token], start: usize) -> Self {
        let mut marks = vec![start];
        for place in outermost(&tokens[start..]).map(|place| start + place) {
            if tokens[place].is(") ; union except intersect") {
                return Self { tokens, marks: [marks, vec![place]].concat() };
            }
            let is_clause =
                tokens[place].is(CLAUSES) && !tokens[place - usize::from(place > 0)].is("distinct");
            if is_clause {
                marks.push(place);
            }
        }
        Self { tokens, marks: [marks, vec![tokens.len()]].concat() }
    }

    /// The places of a clause's tokens, without its keywords.
    pub fn places(&self, keyword: &str) -> Range<usize> {
        let found = self.marks.windows(2).find(|pair| self.tokens[pair[0]].is(keyword));
        let Some(&[start, end]) = found else { return 0..0 };
        let has_second_keyword = start + 1 < end && self.tokens[start + 1].is("by distinct all");
        start + 1 + usize::from(has_second_keyword)..end
    }

    pub fn clause(&self, keyword: &str) -> &'t [Token] {
        &self.tokens[self.places(keyword)]
    }

    /// The expression that a term of `GROUP BY` or `ORDER BY` stands for, if it is a column's number.
    pub fn numbered(&self, term: &[Token]) -> Option<&'t [Token]> {
        let [number] = term else { return None };
        let place = number.text.parse::<usize>().ok()?.checked_sub(1)?;
        Some(named(split_list(self.clause("select")).get(place)?).0)
    }

    /// Where its `HAVING` clause is, or would go.
    pub fn having(&self) -> Range<usize> {
        let first = |keywords| {
            let end = self.marks[self.marks.len() - 1];
            self.marks
                .iter()
                .copied()
                .find(|&at| at < end && self.tokens[at].is(keywords))
                .unwrap_or(end)
        };
        first("having window order limit")..first("window order limit")
    }
}

/// An expression and the name that `as` gives it.
pub fn named(term: &[Token]) -> (&[Token], Option<&Token>) {
    match term {
        [expression @ .., keyword, name] if keyword.is("as") => (expression, Some(name)),
        _ => (term, None),
    }
}

/// Gives [`NATURAL`] to whatever is grouped or sorted by that is no column, and so lacks it.
pub fn sort_naturally(tokens: &mut Vec<Token>, is_column: impl Fn(&Token) -> bool) {
    let mut ends = Vec::new();
    for start in (0..tokens.len()).filter(|&place| tokens[place].is("select")) {
        let select = Select::at(tokens, start);
        let shown = Vec::from_iter(split_list(select.clause("select")).into_iter().map(named));
        for clause in
            ["group", "order"].map(|it| select.places(it)).into_iter().filter(|it| !it.is_empty())
        {
            let mut place = clause.start;
            for term in split_list(&tokens[clause]) {
                let direction = outermost(term).find(|&at| term[at].is("asc desc nulls collate"));
                let key = &term[..direction.unwrap_or(term.len())];
                let aliased = shown.iter().find(|(_, alias)| matches!((key, alias), ([name], Some(alias)) if name.equals(alias)));
                let is_settled =
                    match bare(select.numbered(key).or(aliased.map(|it| it.0)).unwrap_or(key)) {
                        [name] => is_column(name) || name.is("_rowid_"),
                        [_, dot, name] if dot.is(".") => is_column(name),
                        call @ [name, ..] => {
                            name.is(GIVING_NUMBERS) && outermost(call).count() == 2
                        }
                        [] => true,
                    };
                if !is_settled {
                    ends.push(place + key.len());
                }
                place += term.len() + 1;
            }
        }
    }
    ends.sort_unstable();
    for &end in ends.iter().rev() {
        tokens.splice(end..end, sql(&format!("collate {NATURAL}")));
    }
}
