//! Defines the terms that the main findings use.

use std::collections::HashSet;

use crate::jewels::Strategy;
use crate::text::format::join_list;
use crate::text::named::Named;

pub const NODE: &str =
    "A node is a pendant that a search has reached. To expand it is to try every spell on it.";

/// Each word, and the sentence that explains it.
const TERMS: [(&str, &str); 5] = [
    ("difficulty", "A set’s difficulty is the share of the targets that it cannot make."),
    ("weighted", "A mean weighted by chance counts each set as often as it comes up in play."),
    ("rating", "Each further point of a rating halves the chance of stumbling on a solution."),
    ("start", "A start is a pendant to be solved."),
    ("node", NODE),
];

/// Such as "bfs (breadth-first)".
pub fn with_title(strategy: &Strategy) -> String {
    format!("{strategy} ({})", strategy.properties().title)
}

/// Explains the terms that these texts use, and no others.
pub fn explain<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let words: HashSet<&str> =
        texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '-')).collect();
    let is_used = |word: &str| words.contains(word) || words.contains(&*format!("{word}s"));
    let mut sentences: Vec<String> =
        TERMS.iter().filter(|(word, _)| is_used(word)).map(|&(_, it)| it.to_owned()).collect();
    let strategies =
        join_list(Strategy::ALL.iter().filter(|it| is_used(it.name())).map(with_title));
    if !strategies.is_empty() {
        sentences.push(format!("Strategies named below: {strategies}."));
    }
    sentences.join(" ")
}
