//! The expressions under `by`, `show` and `sort`, with the names and meanings of their columns.

use super::lints::IN_DOUBLE_QUOTES;
use super::tokens::{Kind, Token, Written, outermost, split_list, sql, text_of};
use crate::failure::Result;
use crate::store::{Across, Origin};
use crate::table::source::{Column, Table, in_words, label_of};
use crate::text::words::uncapitalised;

#[derive(Clone)]
pub struct Term {
    /// At least one.
    pub tokens: Vec<Token>,
    pub name: String,
    pub meaning: Option<String>,
    /// Whether `as` gave it its name.
    pub is_named: bool,
}

impl Term {
    /// An item may hold several terms, with commas between them. `*` stands for every column.
    pub fn list<'w>(
        items: impl IntoIterator<Item = &'w Written>,
        from: &Table,
    ) -> Result<Vec<Self>> {
        let mut terms = Vec::new();
        for written in items {
            let of_column = |column: &Column| Self {
                tokens: vec![Token::naming(&column.name, written)],
                name: column.name.clone(),
                meaning: column.meaning.clone(),
                is_named: false,
            };
            // So a column called `3` or `Last name` needs no quotes.
            if let Some(column) = from.column(written.text.trim()) {
                terms.push(of_column(column));
                continue;
            }
            for piece in pieces(written)? {
                match (&piece[..], from.column(&text_of(&piece))) {
                    ([star], _) if star.is("*") => terms.extend(from.columns.iter().map(of_column)),
                    (_, Some(column)) => terms.push(of_column(column)),
                    _ => terms.push(Self::new(piece, from)?),
                }
            }
        }
        Ok(terms)
    }

    /// The number of rows, even where a column is called `count(*)`.
    pub fn count() -> Self {
        let meaning = Some("Rows: how many there are.".to_owned());
        Self { tokens: sql("count ( * )"), name: "count(*)".into(), meaning, is_named: false }
    }

    fn new(mut tokens: Vec<Token>, from: &Table) -> Result<Self> {
        let keyword = outermost(&tokens).find(|&place| place > 0 && tokens[place].is("as"));
        let alias = match keyword.map(|place| tokens.split_off(place)).as_deref() {
            None => None,
            Some([_, name]) if name.kind != Kind::Sign && !name.unquoted().trim().is_empty() => {
                Some(name.unquoted().trim().to_owned())
            }
            Some(rest) => {
                return Err(rest[0].fail(
                    "`as` takes one name; put a name of several words in single quotes, as in \
                     mean(expanded) as 'Mean nodes'",
                ));
            }
        };
        let column = column_of(&tokens, from).map(|column| column.name.clone());
        let is_named = alias.is_some();
        let name = alias.or(column).unwrap_or_else(|| text_of(&tokens));
        Ok(Self { meaning: meaning_of(&tokens, from), name, tokens, is_named })
    }

    pub fn one(written: &Written, from: &Table) -> Result<Self> {
        let [term] = Self::list([written], from)?.try_into().map_err(|_| {
            written.fail("this takes one expression; for several lines, use `series`")
        })?;
        Ok(term)
    }

    /// Its header in plain English. A name that `as` gave is the user's own word for it.
    pub fn words(&self) -> String {
        match &self.meaning {
            Some(meaning) if !self.is_named => label_of(&self.name, Some(meaning)).to_owned(),
            _ => in_words(&self.name),
        }
    }

    pub(in crate::table) fn origin(&self, across: Option<Across>) -> Origin {
        Origin { shown: self.name.clone(), words: self.words(), across }
    }

    pub fn is_aggregate(&self) -> bool {
        super::has_aggregate(&self.tokens)
    }

    pub fn mentions(&self, column: &str) -> bool {
        let is_call = |place: usize| self.tokens.get(place + 1).is_some_and(|next| next.is("("));
        let mut tokens = self.tokens.iter().enumerate();
        tokens.any(|(place, it)| {
            it.is_name() && it.unquoted().eq_ignore_ascii_case(column) && !is_call(place)
        })
    }

    /// The column that it is, if it is just one.
    pub fn column<'t>(&self, from: &'t Table) -> Option<&'t Column> {
        column_of(&self.tokens, from)
    }

    /// The width, if it is `bin(x, width)`.
    pub fn bin_width(&self) -> Option<f64> {
        let [function, .., comma, width, _] = &self.tokens[..] else { return None };
        let is_bin = function.is("bin") && comma.is(",") && outermost(&self.tokens).count() == 2;
        if is_bin { width.text.parse().ok() } else { None }
    }

    pub fn bracketed(&self) -> Vec<Token> {
        [&sql("("), &self.tokens[..], &sql(")")].concat()
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.tokens.len() == other.tokens.len()
            && self.tokens.iter().zip(&other.tokens).all(|(a, b)| a.equals(b))
    }
}

/// What to sort by. A term that is the name of one of the answer's columns becomes its number.
pub fn sort_terms(items: &[Written], answer: &[Term], from: &Table) -> Result<Vec<Vec<Token>>> {
    let named = |text: &str, written: &Written| {
        let (name, direction) = match text.trim().rsplit_once(' ') {
            Some((name, end)) if ["asc", "desc"].contains(&&*end.to_lowercase()) => {
                (name.trim(), end)
            }
            _ => (text.trim(), "asc"),
        };
        let place = answer.iter().position(|term| term.name.eq_ignore_ascii_case(name));
        let column = || Some(vec![Token::naming(&from.column(name)?.name, written)]);
        let name = place.map(|place| sql(&(place + 1).to_string())).or_else(column)?;
        Some([name, sql(direction)].concat())
    };
    let mut terms = Vec::new();
    for written in items {
        if let Some(term) = named(&written.text, written) {
            terms.push(term);
            continue;
        }
        for piece in pieces(written)? {
            let is_constant = matches!(piece[0].kind, Kind::Text | Kind::Number)
                && piece[1..].iter().all(|token| token.is("asc desc"));
            terms.push(match named(&text_of(&piece), written) {
                None if is_constant => {
                    return Err(
                        piece[0].fail(format!("this is the same in every row; {IN_DOUBLE_QUOTES}"))
                    );
                }
                named => named.unwrap_or(piece),
            });
        }
    }
    // An empty cell is no least value: a spreadsheet sorts it last.
    for term in terms.iter_mut().filter(|term| !term.iter().any(|token| token.is("nulls"))) {
        term.extend(sql("nulls last"));
    }
    Ok(terms)
}

/// The tokens between its commas.
fn pieces(written: &Written) -> Result<Vec<Vec<Token>>> {
    let tokens = written.tokens()?;
    for place in outermost(&tokens).filter(|&place| place > 0 && tokens[place].is(",")) {
        if let Some([before, comma, after]) = tokens.get(place - 1..place + 2)
            && [before, after].iter().all(|token| token.kind == Kind::Number)
            && !after.follows_space
        {
            return Err(comma.fail("a number has no comma here; write 1000, or 0.5"));
        }
    }
    let pieces = split_list(&tokens);
    if pieces.iter().any(|piece| piece.is_empty()) {
        return Err(written.fail("an expression is missing; give one, or remove the key or comma"));
    }
    Ok(pieces.into_iter().map(<[Token]>::to_vec).collect())
}

fn column_of<'t>(tokens: &[Token], from: &'t Table) -> Option<&'t Column> {
    let [name] = tokens else { return None };
    if name.is_name() { from.column(&name.unquoted()) } else { None }
}

/// Plain English for a column, or for a function of one.
fn meaning_of(tokens: &[Token], from: &Table) -> Option<String> {
    if let Some(column) = column_of(tokens, from) {
        return column.meaning.clone();
    }
    let [function, open, inside @ .., _] = tokens else { return None };
    if !open.is("(") || outermost(tokens).count() != 2 {
        return None;
    }
    let arguments = split_list(inside);
    let second = arguments.get(1).map(|tokens| text_of(tokens));
    let function = function.text.to_lowercase();
    if function == "count" && text_of(inside) == "*" {
        return Term::count().meaning;
    }
    let label_of_argument = |place: usize| {
        let tokens = arguments.get(place)?;
        let meaning =
            meaning_of(tokens, from).map(|meaning| label_of("", Some(&meaning)).to_owned());
        meaning.or_else(|| Some(in_words(&column_of(tokens, from)?.name)))
    };
    let label = &*label_of_argument(0)?;
    // Two columns that `across` made differ only in its value.
    let pair = |between: &str| {
        let side =
            |place: usize| match column_of(arguments.get(place)?, from).and_then(Column::across) {
                Some(value) => Some(value.to_owned()),
                None => label_of_argument(place).map(|label| uncapitalised(&label)),
            };
        Some(format!("{} {between} {}", side(0)?, side(1)?))
    };
    let of = uncapitalised(label);
    let is_dice = label == "Dice";
    let label = match (&*function, second) {
        ("bin" | "round" | "floor" | "ceil" | "sorted", _) => label.to_owned(),
        ("mean" | "avg", None) => format!("Mean {of}"),
        ("mean", Some(_)) => format!("Weighted mean {of}"),
        ("median", None) => format!("Median {of}"),
        ("median", Some(_)) => format!("Weighted median {of}"),
        ("geomean", None) => format!("Geometric mean of {of}"),
        ("stdev", None) => format!("Standard deviation of {of}"),
        ("stdev", Some(_)) => format!("Weighted standard deviation of {of}"),
        ("margin", None) => format!("Margin of error of mean {of}"),
        ("percentile", Some(share)) if arguments.len() > 2 => {
            format!("Weighted percentile {share} of {of}")
        }
        ("percentile", Some(share)) => format!("Percentile {share} of {of}"),
        ("correl", Some(_)) => format!("Correlation of {}", pair("and")?),
        ("slope", Some(_)) => format!("Slope of {}", pair("against")?),
        ("intercept", Some(_)) => format!("Intercept of {}", pair("against")?),
        ("rsq", Some(_)) => format!("R² of {}", pair("against")?),
        ("min", None) => format!("Minimum {of}"),
        ("max", None) => format!("Maximum {of}"),
        ("sum", None) => format!("Total {of}"),
        ("how_many", Some(face)) if is_dice => format!("Dice that show {face}"),
        ("how_many", Some(jewel)) => format!("Jewels that are {}", jewel.trim_matches('\'')),
        ("different", None) => format!("Different {}", if is_dice { "faces" } else { "jewels" }),
        ("sum_of", None) => "Sum of the dice".to_owned(),
        ("product_of", None) => "Product of the dice".to_owned(),
        _ => return None,
    };
    Some(label + ".")
}
