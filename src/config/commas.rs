//! A comma between digits may separate two numbers, group thousands or be a decimal mark.

use crate::text::parse::excerpt;

/// What a comma can be inside a number of the kind being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommaRole {
    Thousands,
    DecimalMark,
}

#[derive(Debug, PartialEq, Eq)]
pub enum CommaReading {
    List,
    /// One number or range. Holds it with the commas normalized.
    SingleNumber(String),
    /// Probably a list. Holds the warning.
    LikelyList(String),
    /// Holds the error message.
    Ambiguous(String),
}

/// Classifies the commas of a word without spaces, such as `1..1,000`.
pub fn classify(word: &str, role: CommaRole) -> CommaReading {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_one_number = |end: &str| {
        let groups: Vec<_> = end.trim_start_matches(['-', '−']).split(',').collect();
        match role {
            CommaRole::Thousands => {
                groups.iter().all(|group| is_digits(group))
                    && (groups.len() == 1 || groups[0].len() <= 3)
                    && groups[1..].iter().all(|group| group.len() == 3)
            }
            CommaRole::DecimalMark => {
                groups.len() <= 2
                    && groups.iter().all(|group| is_digits(group.trim_end_matches('%')))
            }
        }
    };
    let ends: Vec<_> = word.split("..").collect();
    let pieces: Vec<_> = word.split(',').collect();
    // Nobody lists `000`, or a range that ends where it begins or before.
    let is_padded = |piece: &&str| is_padded_group(piece.split("..").next().unwrap_or_default());
    let is_invalid_range = |piece: &&str| {
        let number = |end: &str| end.parse::<i64>().ok();
        let ends = piece.split_once("..").and_then(|(first, last)| number(first).zip(number(last)));
        ends.is_some_and(|(first, last)| first >= last)
    };
    let cannot_be_list = pieces[1..].iter().any(is_padded) || pieces.iter().any(is_invalid_range);
    let joined = word.replace(',', if role == CommaRole::Thousands { "" } else { "." });
    let advice = || {
        format!(
            "write \"{}\" if the comma is part of a number, or \"{}\" for a list",
            excerpt(&joined),
            excerpt(&word.replace(',', ", "))
        )
    };
    let ambiguous =
        || CommaReading::Ambiguous(format!("{:?} is ambiguous; {}", excerpt(word), advice()));
    if pieces.len() == 1 {
        CommaReading::List
    } else if ends.len() > 2 || !ends.iter().all(|end| is_one_number(end)) {
        if pieces[1..].iter().any(is_padded) { ambiguous() } else { CommaReading::List }
    } else if cannot_be_list {
        CommaReading::SingleNumber(joined)
    } else if ends.len() == 2 || (role == CommaRole::DecimalMark && pieces[1].len() == 1) {
        ambiguous()
    } else if role == CommaRole::Thousands && pieces[0].len() == 3 {
        CommaReading::List
    } else {
        CommaReading::LikelyList(format!("{:?} is read as a list; {}", excerpt(word), advice()))
    }
}

/// Whether these digits, such as `000` or `050`, can only be the end of a longer number.
pub fn is_padded_group(digits: &str) -> bool {
    digits.len() == 3 && digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_is_read_as_meant_or_questioned() {
        let reading = |word: &str, role| match classify(word, role) {
            CommaReading::List => "list".to_owned(),
            CommaReading::SingleNumber(joined) => joined,
            CommaReading::LikelyList(_) => "warns".to_owned(),
            CommaReading::Ambiguous(_) => "refused".to_owned(),
        };
        for (word, expected) in [
            ("1..1,000", "1..1000"),
            ("1..1,500", "1..1500"),
            ("1,200..1,300", "1200..1300"),
            ("-1,000..1,000,000", "-1000..1000000"),
            ("1..2,500", "refused"),
            ("5,10,1,000", "refused"),
            ("1,500", "warns"),
            ("100,200", "list"),
            ("1..10,25,50,75,100", "list"),
            ("1,1,2,3", "list"),
        ] {
            assert_eq!(reading(word, CommaRole::Thousands), expected, "{word}");
        }
        for (word, expected) in [
            ("90,5..95", "refused"),
            ("90..95,5", "refused"),
            ("90,5", "refused"),
            ("0,75..1,25", "0.75..1.25"),
            ("25,50", "warns"),
            ("10..20,30..40", "list"),
            ("12.5,25", "list"),
        ] {
            assert_eq!(reading(word, CommaRole::DecimalMark), expected, "{word}");
        }
    }
}
