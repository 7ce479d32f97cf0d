//! SQL that is valid, but does not mean what a spreadsheet's user would take it to. Each lint looks
//! at whole operands, so brackets, signs and the order of a comparison's sides hide nothing.

use std::ops::Range;

use super::groups::AGGREGATES;
use super::operands::{ARITHMETIC, bare, follows, is_at, operand, parts_of_case, starts_value};
use super::tokens::{Kind, Token, after_brackets, outermost, split_list, sql, text_of};
use crate::failure::Result;
use crate::store::CellType;
use crate::store::format::values_of_column;
use crate::table::source::{Column, Table};
use crate::text::typed::choices;

const COMPARISONS: &str = "= == <> != < <= > >=";
/// Reads text as a number or refuses it, where SQLite would take its first digits, or 0.
pub const AS_NUMBER: &str = "puzzlelab_number";
pub const IN_DOUBLE_QUOTES: &str = "a column's name goes in double quotes, or in none";

struct Statement<'a> {
    tokens: &'a [Token],
    tables: &'a [&'a Table],
}

/// Returns warnings, or fails where there can be no doubt. A column of text that is used as a
/// number is put into [`AS_NUMBER`].
pub fn lint(tokens: &mut Vec<Token>, tables: &[&Table]) -> Result<Vec<String>> {
    let warnings = (0..tokens.len()).filter_map(|place| counted_condition(tokens, place)).collect();
    let mut used_as_numbers = text_used_as_numbers(tokens, tables)?;
    used_as_numbers.sort_by_cached_key(|places| places.start);
    used_as_numbers.dedup();
    for places in used_as_numbers.into_iter().rev() {
        tokens.splice(places.end..places.end, sql(")"));
        tokens.splice(places.start..places.start, sql(&format!("{AS_NUMBER} (")));
    }
    Ok(warnings)
}

/// Checks every operand on the way.
fn text_used_as_numbers(tokens: &[Token], tables: &[&Table]) -> Result<Vec<Range<usize>>> {
    let statement = Statement { tokens, tables };
    let mut found = Vec::new();
    for place in (0..tokens.len()).filter(|&place| starts_value(tokens, place)) {
        if follows(tokens, place, ARITHMETIC) || follows(tokens, place, "||") {
            continue;
        }
        let value = operand(tokens, place);
        statement.check_constant(place, value)?;
        let end = place + value.len();
        let is_ordering =
            is_at(tokens, end + usize::from(is_at(tokens, end, "not")), "< <= > >= between");
        for start in compared_with(tokens, place, end)? {
            let other = operand(tokens, start);
            for (constant, start, other) in [(value, start, other), (other, place, value)] {
                statement.check_comparison(bare(constant), bare(other))?;
                let is_number =
                    is_constant(constant) && constant.iter().all(|it| it.kind != Kind::Text);
                if is_ordering && is_number && statement.is_text_column(other) {
                    found.push(start..start + other.len());
                }
            }
        }
        for term in terms_of_arithmetic(value) {
            match bare(&value[term.clone()]) {
                [text] if text.kind == Kind::Text => {
                    return Err(text.fail(format!(
                        "this is text, and the same in every row; {IN_DOUBLE_QUOTES}"
                    )));
                }
                column if statement.is_text_column(column) => {
                    found.push(place + term.start..place + term.end)
                }
                _ => {}
            }
        }
    }
    Ok(found)
}

/// The places of what an operand adds, multiplies and so on, if it does.
fn terms_of_arithmetic(value: &[Token]) -> Vec<Range<usize>> {
    let signs = Vec::from_iter(outermost(value).filter(|&place| value[place].is(ARITHMETIC)));
    let starts = [0].into_iter().chain(signs.iter().map(|sign| sign + 1));
    let terms = starts.zip(signs.iter().copied().chain([value.len()]));
    if signs.is_empty() { Vec::new() } else { terms.map(|(start, end)| start..end).collect() }
}

/// The places of the operands that the one from `start` to `end` is compared with.
fn compared_with(tokens: &[Token], start: usize, end: usize) -> Result<Vec<usize>> {
    let is = |place, any| is_at(tokens, place, any);
    let sign = end + usize::from(is(end, "not"));
    Ok(match sign {
        _ if is(sign, COMPARISONS) => {
            let other = operand(tokens, sign + 1);
            // SQL reads `1 < x < 5` as `(1 < x) < 5`, which is always true.
            if is(sign + 1 + other.len(), COMPARISONS) {
                return Err(tokens[sign + 1 + other.len()].fail(
                    "two comparisons need `and` or `or` between them, as in 1 < x and x < 5",
                ));
            }
            for side in [&tokens[start..end], other] {
                if let [null] = bare(side)
                    && null.is("null")
                {
                    return Err(null
                        .fail("nothing equals an empty cell; write `is null`, or `is not null`"));
                }
            }
            vec![sign + 1]
        }
        _ if is(sign, "is") => {
            let words = tokens[sign..].iter().take_while(|it| it.is("is not distinct from"));
            vec![sign + words.count()]
        }
        _ if is(sign, "between") => vec![sign + 1, sign + operand(tokens, sign + 1).len() + 2],
        _ if is(sign, "in") && is(sign + 1, "(") => {
            let list = &tokens[sign + 2..after_brackets(tokens, sign + 1) - 1];
            let commas = outermost(list).filter(|&place| list[place].is(","));
            [sign + 2].into_iter().chain(commas.map(|comma| sign + 3 + comma)).collect()
        }
        _ if follows(tokens, start, "case") => parts_of_case(tokens, start - 1)
            .filter(|&part| is(part, "when"))
            .map(|when| when + 1)
            .collect(),
        _ => Vec::new(),
    })
}

fn is_constant(value: &[Token]) -> bool {
    value.iter().any(Token::is_typed) && !value.iter().any(Token::is_name)
}

impl Statement<'_> {
    fn column_called(&self, token: &Token) -> Option<&Column> {
        self.tables.iter().find_map(|table| table.column(&token.unquoted()))
    }

    /// The column that an operand is, unless `as` has given its name to something else.
    fn column(&self, value: &[Token]) -> Option<&Column> {
        let name = match value {
            [name] => name,
            [_, dot, name] if dot.is(".") => name,
            _ => return None,
        };
        let mut pairs = self.tokens.windows(2);
        let is_alias = pairs.any(|it| it[0].is("as") && it[0].is_typed() && it[1].equals(name));
        if name.is_name() && !is_alias { self.column_called(name) } else { None }
    }

    fn is_text_column(&self, value: &[Token]) -> bool {
        self.column(bare(value)).is_some_and(|column| column.cell_type == CellType::Text)
    }

    /// A constant where something that differs from row to row was meant.
    fn check_constant(&self, place: usize, value: &[Token]) -> Result<()> {
        let (tokens, end) = (self.tokens, place + value.len());
        let constants = Vec::from_iter(value.iter().filter(|it| it.kind != Kind::Sign));
        let (true, Some(first)) = (is_constant(value), constants.first()) else { return Ok(()) };
        let is_compared =
            is_at(tokens, end, COMPARISONS) || is_at(tokens, end, "is in not between like glob");
        let is_alone_before_or =
            follows(tokens, place, "( , where having when on") && is_at(tokens, end, "or");
        if follows(tokens, place, "or") && !is_compared || is_alone_before_or {
            return Err(first.fail(
                "each side of `or` needs a comparison of its own; write it like x in (2, 3)",
            ));
        }
        let clause =
            tokens[..place].iter().rfind(|it| it.is("by select from where having limit ("));
        let is_key =
            follows(tokens, place, "by ,") && clause.is_some_and(|it| it.is("by")) && !is_compared;
        let is_argument_of = |any| follows(tokens, place, "(") && follows(tokens, place - 1, any);
        let is_summed_up =
            is_argument_of(AGGREGATES) || is_argument_of("min max") && is_at(tokens, end, ")");
        let is_reckoned = constants.len() > 1 && split_list(bare(value)).len() == 1;
        let names_columns = constants.iter().all(|it| self.column_called(it).is_some());
        match first.kind {
            Kind::Text if is_key || is_summed_up && names_columns => {
                Err(first.fail(format!("this is text, not the column; {IN_DOUBLE_QUOTES}")))
            }
            // `across` makes columns such as `5` and `6`.
            Kind::Number
                if names_columns && (is_summed_up || is_reckoned) && !is_argument_of("count") =>
            {
                let number = &first.text;
                Err(first.fail(format!(
                    "this is a number; for the column write \"{number}\", and for the number {number}.0"
                )))
            }
            _ => Ok(()),
        }
    }

    /// A constant that the other side of its comparison can never be.
    fn check_comparison(&self, constant: &[Token], other: &[Token]) -> Result<()> {
        let (true, Some(token)) = (is_constant(constant), constant.last()) else { return Ok(()) };
        let is_text = constant.len() == 1 && token.kind == Kind::Text;
        let may_be_text = |(place, it): (usize, &Token)| match self.column_called(it) {
            _ if is_at(other, place + 1, "(") || it.is("null") => false,
            Some(column) if it.is_name() => column.cell_type == CellType::Text,
            _ => it.is_name() || it.kind == Kind::Text,
        };
        let is_text_expected = !is_constant(other) && other.iter().enumerate().any(may_be_text);
        if is_text && self.column_called(token).is_some() && !is_text_expected {
            return Err(token.fail(format!("this is text, not the column; {IN_DOUBLE_QUOTES}")));
        }
        let Some(Column { name, cell_type, meaning: Some(_), .. }) = self.column(other) else {
            return Ok(());
        };
        let is_stored = self.tables.iter().all(|table| table.kind.is_some());
        let (text, known) = (token.unquoted(), values_of_column(name));
        Err(token.fail(match &**name {
            "dice" if *cell_type == CellType::Text && !is_text => {
                "`dice` holds text such as '[1 2 3]'; for their number write dice_count, and for a face how_many(dice, 1)".into()
            }
            _ if !is_text => return Ok(()),
            "dice" if !is_spelled_as_dice(&text) => "dice are written like '[1 2 3]'".into(),
            "start" if !text.chars().all(char::is_alphanumeric) => {
                "a pendant is written without slashes or spaces, like 'DREREDEDR'".into()
            }
            _ if is_stored && *cell_type != CellType::Text && text.trim().parse::<f64>().is_err() => {
                format!("`{name}` holds numbers; write a range like {name} between 2 and 4, and \
                     an empty cell like {name} is null")
            }
            _ if is_stored && !known.is_empty() && !known.contains(&&*text) => {
                format!("`{name}` is never this; {}", choices(&text, &known))
            }
            _ => return Ok(()),
        }))
    }
}

fn is_spelled_as_dice(text: &str) -> bool {
    let faces = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_face = |face: &str| face.parse::<i64>().is_ok_and(|number| number.to_string() == face);
    faces.is_some_and(|faces| faces.split(' ').all(is_face))
}

fn counted_condition(tokens: &[Token], place: usize) -> Option<String> {
    if !is_at(tokens, place, "count") || !is_at(tokens, place + 1, "(") {
        return None;
    }
    let inside = bare(&tokens[place + 1..after_brackets(tokens, place + 1)]);
    let has = |words| outermost(inside).any(|place| inside[place].is(words));
    let is_condition = has(COMPARISONS) || has("in like glob between is and or not");
    (is_condition && !has("case distinct select")).then(|| {
        let text = text_of(inside);
        format!(
            "count({text}) counts the rows for which this is false too; write sum({text}) for \
             those for which it is true"
        )
    })
}
