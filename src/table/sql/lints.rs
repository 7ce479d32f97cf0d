//! SQL that is valid, but does not mean what a spreadsheet's user would take it to.

use super::tokens::{Kind, Token, after_brackets, outermost, text_of};
use crate::failure::Result;
use crate::store::CellType;
use crate::store::format::values_of_column;
use crate::table::source::{Column, Table};
use crate::text::typed::choices;

const COMPARISONS: &str = "= == <> != < <= > >=";
const ARITHMETIC: &str = "+ - * / %";
/// Signs and keywords that end a comparison.
const BREAKS: &str = ", and or when then else end case select from where having on by limit";
pub const IN_DOUBLE_QUOTES: &str = "a column's name goes in double quotes, or in none";

/// A token among its neighbours.
struct Spot<'a> {
    tokens: &'a [Token],
    place: usize,
    tables: &'a [&'a Table],
}

/// Returns warnings, or fails where there can be no doubt.
pub fn lint(tokens: &[Token], tables: &[&Table]) -> Result<Vec<String>> {
    refuse_chains(tokens)?;
    let mut warnings = Vec::new();
    for (place, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_typed()) {
        let spot = Spot { tokens, place, tables };
        if token.is("null") && spot.is(-1, COMPARISONS) {
            return Err(
                token.fail("nothing equals an empty cell; write `is null`, or `is not null`")
            );
        }
        if let Some(cause) = spot
            .misused_constant()
            .or_else(|| spot.unlike_comparison())
            .or_else(|| spot.remainder_of_decimal())
        {
            return Err(token.fail(cause));
        }
        warnings.extend(spot.counted_condition().or_else(|| spot.text_in_arithmetic()));
    }
    Ok(warnings)
}

impl Spot<'_> {
    fn at(&self, distance: isize) -> Option<&Token> {
        self.tokens.get(self.place.checked_add_signed(distance)?)
    }

    fn is(&self, distance: isize, any: &str) -> bool {
        self.at(distance).is_some_and(|token| token.is(any))
    }

    fn column(&self, token: &Token) -> Option<&Column> {
        self.tables.iter().find_map(|table| table.column(&token.unquoted()))
    }

    /// Whether an expression ends before that token.
    fn ends(&self, distance: isize) -> bool {
        self.at(distance).is_none()
            || self.is(distance, BREAKS)
            || self.is(distance, ") as asc desc group order")
    }

    fn misused_constant(&self) -> Option<String> {
        let token = self.at(0).filter(|token| matches!(token.kind, Kind::Text | Kind::Number))?;
        let is_reckoned = self.is(-1, ARITHMETIC) || self.is(1, ARITHMETIC);
        let names_column = |distance| {
            self.at(distance).is_some_and(|it| it.kind == Kind::Number && self.column(it).is_some())
        };
        let clause = self.tokens[..self.place]
            .iter()
            .rfind(|it| it.is("by select from where having limit ("));
        match token.kind {
            _ if self.is(-1, "or") && self.ends(1) => Some(
                "each side of `or` needs a comparison of its own; write it like x in (2, 3)".into(),
            ),
            Kind::Text
                if is_reckoned
                    || self.is(-1, "by ,")
                        && self.ends(1)
                        && clause.is_some_and(|it| it.is("by")) =>
            {
                Some(format!("this is text, and the same in every row; {IN_DOUBLE_QUOTES}"))
            }
            Kind::Text if self.column(token).is_some() && self.is_no_text_expected() => {
                Some(format!("this is text, not the column; {IN_DOUBLE_QUOTES}"))
            }
            // `across` makes columns such as `5` and `6`.
            Kind::Number
                if names_column(0)
                    && (self.is(1, ARITHMETIC) && names_column(2) && self.is(-1, "( , select")
                        || self.is(-1, "(")
                            && self.is(1, ")")
                            && self.is(-2, "sum mean median min max")) =>
            {
                Some(format!(
                    "this is a number; for the column write \"{0}\", and for the number {0}.0",
                    token.text
                ))
            }
            _ => None,
        }
    }

    /// Whether it is compared with anything but a column of text, or is all that a sum is given.
    fn is_no_text_expected(&self) -> bool {
        let is_text_column = |it: &Token| {
            it.is_name() && self.column(it).is_none_or(|column| column.cell_type == CellType::Text)
        };
        let is_compared = |side: isize| {
            self.is(side, COMPARISONS)
                && self.at(2 * side).is_some_and(|it| !is_text_column(it) && !it.is(")"))
        };
        is_compared(-1)
            || is_compared(1)
            || self.is(1, "between is")
            || self.is(-1, "(") && self.is(1, ")") && self.is(-2, "min max count")
    }

    /// A constant that the column beside it can never hold.
    fn unlike_comparison(&self) -> Option<String> {
        let token = self.at(0).filter(|token| matches!(token.kind, Kind::Text | Kind::Number))?;
        let list = self.tokens[..self.place]
            .iter()
            .rev()
            .take_while(|it| it.is(",") || it.kind == token.kind)
            .count() as isize;
        let distance = match self.is(-1, COMPARISONS) {
            true if self.ends(1) => -2,
            false if self.is(-list - 1, "(") && self.is(-list - 2, "in") => -list - 3,
            _ => return None,
        };
        let name = self.at(distance).filter(|it| {
            it.is_name() && !self.is(distance - 1, "||") && !self.is(distance - 1, ARITHMETIC)
        })?;
        let is_alias = self
            .tokens
            .windows(2)
            .any(|it| it[0].is("as") && it[0].is_typed() && it[1].equals(name));
        let Column { name, cell_type, meaning } = self.column(name).filter(|_| !is_alias)?;
        let (text, known) = (token.unquoted(), values_of_column(name));
        match (token.kind, cell_type) {
            _ if meaning.is_none() => None,
            (Kind::Number, CellType::Text) if name == "dice" => {
                Some("`dice` holds text such as '[1 2 3]'; for their number write dice_count, and for a face how_many(dice, 1)".into())
            }
            (Kind::Text, CellType::Whole | CellType::Decimal) if text.trim().parse::<f64>().is_err() && self.tables.iter().any(|it| it.kind.is_some()) => {
                Some(format!("`{name}` holds numbers; write a range like {name} between 2 and 4, and an empty cell like {name} is null"))
            }
            (Kind::Text, _) if name == "dice" && !text.starts_with('[') => Some("dice are written like '[1 2 3]'".into()),
            (Kind::Text, _) if name == "start" && text.contains(['/', ' ']) => Some("a pendant is written without slashes or spaces, like 'DREREDEDR'".into()),
            (Kind::Text, _) if !known.is_empty() && !known.contains(&&*text) && self.tables.iter().all(|it| it.kind.is_some()) => {
                Some(format!("`{name}` is never this; {}", choices(&text, &known)))
            }
            _ => None,
        }
    }

    /// SQL's `%` drops the fractions of both sides first.
    fn remainder_of_decimal(&self) -> Option<String> {
        let is_decimal = |it: &Token| match it.kind {
            Kind::Number => it.text.parse::<f64>().is_ok_and(|number| number.fract() != 0.0),
            _ => {
                it.is_name() && self.column(it).is_some_and(|it| it.cell_type == CellType::Decimal)
            }
        };
        (self.is(0, "%") && [-1, 1].into_iter().any(|side| self.at(side).is_some_and(is_decimal)))
            .then(|| "% is the remainder of whole numbers; for decimals write mod(x, 2)".into())
    }

    fn counted_condition(&self) -> Option<String> {
        let end = (self.is(0, "count") && self.is(1, "("))
            .then(|| after_brackets(self.tokens, self.place + 1))?;
        let inside = &self.tokens[self.place + 2..end - 1];
        let has = |words| outermost(inside).any(|place| inside[place].is(words));
        ((has(COMPARISONS) || has("in like between is")) && !has("case distinct")).then(|| {
            let text = text_of(inside);
            format!("count({text}) counts the rows for which this is false too; write sum({text}) for those for which it is true")
        })
    }

    fn text_in_arithmetic(&self) -> Option<String> {
        let name = self.at(0).filter(|it| it.is_name() && !self.is(1, "("))?.unquoted();
        let mut columns = self.tables.iter().filter_map(|table| table.column(&name)).peekable();
        let is_text =
            columns.peek().is_some() && columns.all(|column| column.cell_type == CellType::Text);
        (is_text && (self.is(-1, ARITHMETIC) || self.is(1, ARITHMETIC))).then(|| {
            format!("`{name}` holds text, which counts as 0 in arithmetic unless it starts with a number; use a column of numbers")
        })
    }
}

/// SQL reads `1 < x < 5` as `(1 < x) < 5`, which is always true.
fn refuse_chains(tokens: &[Token]) -> Result<()> {
    // For each open bracket, whether a comparison is under way.
    let mut comparing = vec![false];
    for token in tokens {
        if token.is("(") {
            comparing.push(false);
        } else if token.is(")") {
            comparing.pop();
        } else if let Some(is_comparing) = comparing.last_mut() {
            if token.is(COMPARISONS) && std::mem::replace(is_comparing, true) {
                return Err(token.fail(
                    "two comparisons need `and` or `or` between them, as in 1 < x and x < 5",
                ));
            }
            *is_comparing &= !token.is(BREAKS);
        }
    }
    Ok(())
}
