//! Rewords SQLite's errors for somebody who has never seen SQL.

use super::functions::{documented_names, signatures};
use super::tokens::{Token, TokenKind, text_of};
use crate::error::Error;
use crate::query::puzzles::{self, messages};
use crate::query::table::Table;
use crate::spreadsheet::column_key;
use crate::text::format::summarize_names;
use crate::text::parse::{closest_match, excerpt, format_choices};

pub const READ_ONLY_MESSAGE: &str = "a query can only read results; write one SELECT";

/// What spreadsheets and pandas call some things, and what to write here.
const TRANSLATIONS: [(&str, &str); 11] = [
    ("average", "mean(x)"),
    ("sumif sumifs", "sum(x) filter (where y > 5)"),
    ("averageif averageifs", "mean(x) filter (where y > 5)"),
    ("counta size", "count(x), or count(*) for every row"),
    ("nunique unique", "count(distinct x)"),
    ("std stddev sd var", "stdev(x)"),
    ("quantile quartile", "percentile(x, 25)"),
    ("corr correlation pearson", "correl(x, y)"),
    ("linest logest growth", "slope(y, x), or exp(slope(ln(y), x)) for a factor of growth"),
    ("log", "ln(x), log2(x) or log10(x)"),
    ("isblank isna isnull", "`x is null`"),
];

/// `index` is that of the token at which SQLite stopped, if known.
pub fn explain(
    sqlite_message: &str,
    index: Option<usize>,
    tokens: &[Token],
    tables: &[&Table],
) -> Error {
    let (kind, subject) = sqlite_message.split_once(": ").unwrap_or((sqlite_message, ""));
    let subject = subject.split(" - should this be").next().unwrap_or_default().trim_matches('"');
    let is_subject =
        |token: &Token| token.is_user_written() && token.unquoted().eq_ignore_ascii_case(subject);
    let index = index.or_else(|| tokens.iter().position(is_subject));
    let message = match (kind, index) {
        ("no such column", _) => {
            unknown_column(subject, &tokens[..index.unwrap_or(0)], tokens, tables)
        }
        ("no such function" | "not authorized to use function", _) => unknown_function(subject),
        ("ambiguous column name", _) => {
            format!("several tables have a column `{subject}`; say whose, as in a.{subject}")
        }
        _ if ["not authorized", "is prohibited", "may not be modified"]
            .iter()
            .any(|end| kind.ends_with(end)) =>
        {
            READ_ONLY_MESSAGE.into()
        }
        _ if let Some(function) = kind.strip_prefix("wrong number of arguments to function ") => {
            let name = function.trim_end_matches("()").to_lowercase();
            let usages =
                signatures().filter(|signature| signature.starts_with(&format!("{name}(")));
            let usages = usages.collect::<Vec<_>>().join(" or ");
            let fix = if usages.is_empty() {
                "count its commas".into()
            } else {
                format!("write {usages}")
            };
            format!("`{name}` has the wrong number of values in its brackets; {fix}")
        }
        _ if sqlite_message.contains("aggregate") && !sqlite_message.contains("HAVING") => {
            let function =
                index.and_then(|index| tokens.get(index)).filter(|token| token.is_name());
            let text =
                function.map_or("this".into(), |token| format!("`{}`", excerpt(&token.text)));
            format!(
                "{text} sums up many rows, so it cannot choose or group rows, or stand inside \
                 another such function; put it in one table's `show`, and read that table with \
                 another's `from`"
            )
        }
        ("row value misused", _) => "a comma cannot stand here; join conditions with `and`, write \
                                     numbers like 1000 and 0.5, and a list like x in (1, 2)"
            .into(),
        _ => format!("SQLite cannot run this: {}; correct the query", excerpt(sqlite_message)),
    };
    match index.and_then(|index| tokens.get(index)) {
        Some(token) => token.error(message),
        None => Error::new(message),
    }
}

fn unknown_column(name: &str, before: &[Token], tokens: &[Token], tables: &[&Table]) -> String {
    let mut names: Vec<_> =
        tables.iter().flat_map(|table| &table.columns).map(|column| column.name.clone()).collect();
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    let last_part = name.rsplit('.').next().unwrap_or_default();
    let is_meant = |header: &&String| column_key(header).starts_with(&column_key(last_part));
    if let Some(header) = tables
        .iter()
        .flat_map(|table| &table.private_columns)
        .filter(is_meant)
        .min_by_key(|header| header.len())
    {
        return format!(
            "the class list's column `{header}` is private, so the results leave it out; to read it, add keep = [{header:?}] to the experiment"
        );
    }
    let nearest = closest_match(last_part, &names.iter().map(String::as_str).collect::<Vec<_>>());
    // A generated statement aliases a plain column to itself: `(x) as x`.
    let is_alias = tokens.windows(4).any(|window| {
        window[2].is("as") && window[3].unquoted() == name && window[0].unquoted() != name
    });
    let list_start = before
        .iter()
        .rposition(|token| !token.is_name() && !token.is(",") && token.kind != TokenKind::Text);
    let takes_values = |token: &Token| token.is("in") || token.is(puzzles::FUNCTION_WITH_LITERAL);
    let is_value = before.last().is_some_and(|token| token.is("= == <> != like"))
        || list_start.is_some_and(|open| open > 0 && takes_values(&before[open - 1]));
    let name = excerpt(name);
    let guess = match nearest {
        _ if is_alias => {
            "a name that `as` gives can be sorted by, but here repeat its expression. ".into()
        }
        _ if !is_value && let Some(hint) = puzzles::value_as_column_hint(&name, &names) => {
            hint.into()
        }
        _ if let Some(full_name) = names
            .iter()
            .find(|column| column.contains(['/', ' ', '-', '(']) && column.starts_with(&*name)) =>
        {
            format!("for `{full_name}`, write it in double quotes. ")
        }
        Some(nearest) if is_value => format!("did you mean `{nearest}`, or the text '{name}'? "),
        Some(nearest) => format!("did you mean `{nearest}`? "),
        None if is_value => format!("text goes in single quotes, so write '{name}'. "),
        None => String::new(),
    };
    if names.is_empty() {
        format!("there is no column `{name}`; name a table, as in from \"pendant/starts\"")
    } else if guess.is_empty() {
        format!("there is no column `{name}`; the columns are {}", summarize_names(&names))
    } else {
        format!("there is no column `{name}`; {guess}The columns are {}", summarize_names(&names))
    }
}

fn unknown_function(name: &str) -> String {
    let lower = name.to_lowercase();
    let mut translations = TRANSLATIONS.iter().chain(&puzzles::TRANSLATIONS);
    let translation = translations.find(|(names, _)| names.split(' ').any(|alias| alias == lower));
    let mut known: Vec<_> = documented_names().collect();
    known.dedup();
    let fix = match translation {
        Some((_, translation)) => format!("write {translation}"),
        None => format_choices(name, &known),
    };
    format!("there is no function `{}`; {fix}", excerpt(name))
}

/// A syntax error, reported at the last token that the user wrote up to `index`.
pub fn unexpected_token(index: usize, tokens: &[Token]) -> Error {
    let last_written = tokens.iter().take(index + 1).rposition(Token::is_user_written);
    let Some(last_written) = last_written else {
        return Error::new("this is not valid SQL; correct the query");
    };
    let token = &tokens[last_written];
    let before = last_written
        .checked_sub(1)
        .map(|index| &tokens[index])
        .filter(|token| token.is_user_written());
    let fix = match before {
        _ if last_written < index && token.is("%") => {
            "write a percentage as a plain number, such as 50"
        }
        _ if last_written < index => {
            return token.error("something is missing after this; finish the expression");
        }
        None if token.is("=") => "an expression needs no = before it",
        _ if token.is("/") => "put a table's name in double quotes, as in from \"pendant/starts\"",
        Some(before) if before.is("top") => "write `limit 3` at the end",
        Some(before) if token.is(",") && before.kind == TokenKind::Number => {
            "write numbers like 1000 and 0.5"
        }
        _ if token.is("contains has includes") => messages::FIX_FOR_CONTAINS,
        _ if token.is(";") => "write commas between a function's values",
        _ if token.is("asc desc") => "it belongs under `sort`",
        _ if token.is("and or") => "write it between the conditions, as in x > 1 and y > 2",
        Some(before) if before.is("=") && token.is("< >") => "write <= or >=",
        _ if token.text.to_lowercase().ends_with("scending") => "write asc or desc",
        _ if token.is_name() => {
            "look for a missing comma, sign or `and`. To name a column write `as` before the \
             name, and put a name that has spaces in double quotes"
        }
        _ => "look for a missing or extra comma, sign or bracket",
    };
    token.error(format!("`{}` cannot stand here; {fix}", excerpt(&token.text)))
}

/// The error for a value that was found to vary within a group.
pub fn mixed_group_error(value: &[Token]) -> Error {
    let first = value.iter().find(|token| token.is_user_written()).unwrap_or(&value[0]);
    let text = match value {
        [open, inside @ .., _] if open.is("(") && !open.is_user_written() => inside,
        _ => value,
    };
    let text = if let [name] = text { name.unquoted() } else { text_of(text) };
    first.error(format!("`{text}` differs between the rows of a group, so it has no one value; say which you want, \
         such as mean({text}), min({text}) or max({text}), or group by it too. For the row with the least of something, \
         use `sort` and `limit`; for a share of a total, x / sum(x) over ()"
    ))
}
