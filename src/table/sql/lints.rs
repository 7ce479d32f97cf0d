//! SQL that is valid, but does not mean what a spreadsheet's user would take it to.

use super::tokens::{Token, after_brackets, outermost, text_of};
use crate::failure::Result;
use crate::store::CellType;
use crate::table::source::Table;

const COMPARISONS: &str = "= == <> != < <= > >=";
/// Signs and keywords that end a comparison.
const BREAKS: &str = ", and or when then else end case select from where having on by limit";

/// Returns warnings, or fails where there can be no doubt.
pub fn lint(tokens: &[Token], tables: &[&Table]) -> Result<Vec<String>> {
    refuse_chains(tokens)?;
    let mut warnings = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let next = tokens.get(place + 1);
        let is_call = next.is_some_and(|next| next.is("("));
        if token.is("count") && is_call {
            let inside = &tokens[place + 2..after_brackets(tokens, place + 1) - 1];
            let has = |words| outermost(inside).any(|place| inside[place].is(words));
            if (has(COMPARISONS) || has("in like between is")) && !has("case distinct") {
                let text = text_of(inside);
                warnings.push(format!(
                    "count({text}) counts the rows for which this is false too; write sum({text}) \
                     for those for which it is true"
                ));
            }
        }
        let neighbours = [place.checked_sub(1).map(|before| &tokens[before]), next];
        let is_reckoned = neighbours.iter().flatten().any(|sign| sign.is("+ - * / %"));
        let mut columns =
            tables.iter().filter_map(|table| table.column(&token.unquoted())).peekable();
        if is_reckoned
            && token.is_name()
            && !is_call
            && columns.peek().is_some()
            && columns.all(|column| column.cell_type == CellType::Text)
        {
            warnings.push(format!(
                "`{}` holds text, which counts as 0 in arithmetic unless it starts with a number; \
                 use a column of numbers",
                token.unquoted()
            ));
        }
    }
    Ok(warnings)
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
