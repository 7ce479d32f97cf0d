//! Pieces of sentences that the findings of every kind share.

use crate::text::format::with_thousands_separators;
use crate::text::parse::excerpt;

pub const SAMPLE_NOTE: &str = "A mean from a sample is an estimate, so a small gap may be chance.";

/// A suffix such as " (one of 4 that tie)". Empty if there is no tie.
pub fn tie_note(all: u64) -> String {
    if all > 1 {
        format!(" (one of {} that tie)", with_thousands_separators(all))
    } else {
        String::new()
    }
}

/// The sentences whose conditions hold.
pub fn notes_if<const N: usize>(sentences: [(bool, &str); N]) -> Vec<String> {
    sentences.into_iter().filter(|&(applies, _)| applies).map(|(_, it)| it.to_owned()).collect()
}

pub fn ranges_in_words(ranges: &str) -> String {
    excerpt(&ranges.replace("..", " to "))
}

/// A phrase such as ", 45 times as many". Empty if the two numbers are close.
pub fn ratio_phrase(larger: f64, smaller: f64) -> String {
    match larger / smaller {
        ratio @ 1.05..10.0 => format!(", {ratio:.1} times as many"),
        ratio if ratio >= 10.0 && ratio.is_finite() => {
            format!(", {} times as many", with_thousands_separators(ratio.round()))
        }
        _ => String::new(),
    }
}
