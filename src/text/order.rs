//! Natural sort order, used by every table and figure: numbers in text compare by value.

use std::cmp::Ordering;

/// Puts `1..4` before `1..10`, and `[-2 8]` before `[-1 11]`. Only identical strings are equal.
pub fn natural_cmp(a: &[u8], b: &[u8]) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let common_length = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    // The first difference may be in the middle of a number.
    let is_outside_number = |byte: &u8| !matches!(byte, b'0'..=b'9' | b'.' | b'-');
    let start = a[..common_length].iter().rposition(is_outside_number).map_or(0, |index| index + 1);
    tokens(a, start).cmp(tokens(b, start)).then_with(|| a.cmp(b))
}

/// The variants are in sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Token<'a> {
    BeforeDigits(u8),
    Negative(std::cmp::Reverse<Magnitude<'a>>),
    Positive(Magnitude<'a>),
    AfterDigits(u8),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Magnitude<'a> {
    digits: usize,
    integer: &'a [u8],
    fraction: &'a [u8],
}

fn tokens(text: &[u8], mut index: usize) -> impl Iterator<Item = Token<'_>> {
    let digits_at = |index: usize| {
        let rest = text.get(index..).unwrap_or_default();
        &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()]
    };
    std::iter::from_fn(move || {
        let byte = *text.get(index)?;
        // In `week-2`, the dash is not a minus sign.
        let is_negative = byte == b'-' && (index == 0 || !text[index - 1].is_ascii_alphanumeric());
        let digits = digits_at(index + usize::from(is_negative));
        if digits.is_empty() {
            index += 1;
            return Some(if byte < b'0' {
                Token::BeforeDigits(byte)
            } else {
                Token::AfterDigits(byte)
            });
        }
        index += usize::from(is_negative) + digits.len();
        let fraction = if text.get(index) == Some(&b'.') { digits_at(index + 1) } else { &[] };
        if !fraction.is_empty() {
            index += 1 + fraction.len();
        }
        let integer = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
        let magnitude = Magnitude { digits: integer.len(), integer, fraction };
        Some(if is_negative {
            Token::Negative(std::cmp::Reverse(magnitude))
        } else {
            Token::Positive(magnitude)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_text_sort_as_numbers() {
        for sorted in [
            &["-10..5", "-5..5", "1..4", "1..10", "2..3"][..],
            &["1x2", "1x10", "2x2"],
            &["[-10 1]", "[-2 8]", "[1 1 8]", "[1 1 11]", "[1 2]"],
            &["0.25", "0.5", "007", "7", "10"],
            &["", "Week", "week", "week-2", "week-10", "weeks"],
        ] {
            for pair in sorted.windows(2) {
                assert!(natural_cmp(pair[0].as_bytes(), pair[1].as_bytes()).is_lt(), "{pair:?}");
            }
        }
    }

    #[test]
    fn skipping_the_shared_start_changes_nothing() {
        let mut random = crate::testing::Random::new(2);
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| random.text(&["0", "1", "9", ".", "-", " ", "x"], 5));
            let [a, b] = [a.as_bytes(), b.as_bytes()];
            assert_eq!(natural_cmp(a, b), tokens(a, 0).cmp(tokens(b, 0)).then(a.cmp(b)));
        }
    }
}
