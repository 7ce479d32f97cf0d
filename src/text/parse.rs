//! Parsing of user input: integers, lookalike characters, and "did you mean" suggestions for misspelled names.

use std::borrow::Cow;
use std::num::IntErrorKind;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseIntegerError {
    #[error("{0:?} is not a whole number")]
    Invalid(String),
    #[error("{0} does not fit 64 bits")]
    TooLarge(String),
}

/// Reads `42`, `-42`, `−42`, `1_000` or Java's `42L`.
pub fn parse_integer(text: &str) -> Result<i64, ParseIntegerError> {
    let text = text.trim();
    let digits = text.strip_suffix(['L', 'l']).unwrap_or(text);
    let parsed =
        digits.parse().or_else(|_| digits.replace(['−', '–'], "-").replace('_', "").parse());
    parsed.map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            ParseIntegerError::TooLarge(excerpt(text))
        }
        _ => ParseIntegerError::Invalid(excerpt(text)),
    })
}

/// The start of a long text, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Replaces the lookalikes that keyboards and word processors substitute with ASCII, and removes
/// zero-width characters.
pub fn normalize_lookalikes(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('`') {
        return text.into();
    }
    let to_ascii = |c: char| match c {
        // The full-width forms are in ASCII's order.
        '！'..='～' => char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => Some('"'),
        '‘' | '’' | '`' | '´' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '【' => Some('['),
        '】' => Some(']'),
        '、' => Some(','),
        '。' => Some('.'),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
        _ => Some(c),
    };
    text.chars().filter_map(to_ascii).collect()
}

/// What textbooks and other programs call some of our names, with only letters and `*`.
const SYNONYMS: [(&str, &str); 9] = [
    ("bfs", "breadth breadthfirst"),
    ("dfs", "depthfirst"),
    ("dls", "depthlimited"),
    ("ids", "iddfs idfs dfid iterative iterativedeepening iterativedeepeningdepthfirst"),
    ("ucs", "uniform uniformcost dijkstra"),
    ("astar", "a*"),
    ("greedy", "gbfs bestfirst greedybestfirst"),
    ("bidirectional", "bibfs bidirectionalbfs"),
    ("spell_order", "moveorder"),
];

/// The known name of which `typed` is a synonym, a typo or a fragment. Names that merely look
/// alike, such as `idastar` and `astar`, do not match.
pub fn closest_match<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = excerpt(typed).to_lowercase();
    let letters = typed.replace(|c: char| !c.is_alphabetic() && c != '*', "");
    let letters = letters.trim_end_matches("search");
    let synonym =
        SYNONYMS.iter().find(|(_, others)| others.split(' ').any(|other| other == letters));
    let distance = |name: &str| {
        if synonym.is_some_and(|&(meant, _)| meant == name) {
            return Some(0);
        }
        let name = name.to_lowercase();
        let edits = strsim::osa_distance(&typed, &name);
        (is_typo(&typed, &name, edits) || is_word_prefix(&typed, &name)).then_some(edits)
    };
    let near = known.iter().filter_map(|&name| Some((distance(name)?, name)));
    near.min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
}

fn is_typo(typed: &str, name: &str, edits: usize) -> bool {
    match typed.chars().count() {
        // In a short name, a different letter makes a different abbreviation, such as `rbfs`.
        ..=4 => edits <= 1 && typed.chars().all(|letter| name.contains(letter)),
        5..=7 => edits <= 1,
        _ => edits <= 2,
    }
}

/// Whether `typed` is a prefix of `name` or of one of its words, ignoring a final `s` or `y`.
fn is_word_prefix(typed: &str, name: &str) -> bool {
    let stem = typed.strip_suffix(['s', 'y']).filter(|stem| stem.len() > 3).unwrap_or(typed);
    let starts_word = |(start, _): (usize, &str)| !name[..start].ends_with(char::is_alphanumeric);
    stem.len() > 2 && name.match_indices(stem).any(starts_word)
}

/// The hint for an unknown name: the closest match, if any, and all the choices.
pub fn format_choices(typed: &str, known: &[&str]) -> String {
    let all = known.join(", ");
    match closest_match(typed, known) {
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {all}"),
        None => format!("the choices are {all}"),
    }
}
