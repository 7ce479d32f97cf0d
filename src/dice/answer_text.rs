//! Normalizes a submitted answer before it is parsed.

use crate::text::parse::parse_integer;

/// `23,850` as `23850`.
pub fn without_thousands_separators(text: &str) -> String {
    let mut pieces = text.split(',');
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
        if digits != 3 || !joined.ends_with(|c: char| c.is_ascii_digit()) {
            joined.push(',');
        }
        joined += piece;
    }
    joined
}

/// `5²` as `5^2`.
fn with_carets(text: &str) -> String {
    let superscript_digit = |c: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..).find_map(|(raised, digit)| (raised == c).then_some(digit))
    };
    let mut plain = String::new();
    let mut was_superscript = false;
    for character in text.chars() {
        let digit = (!character.is_ascii()).then(|| superscript_digit(character)).flatten();
        if digit.is_some() && !was_superscript {
            plain.push('^');
        }
        plain.push(digit.unwrap_or(character));
        was_superscript = digit.is_some();
    }
    plain
}

/// Whether every closing bracket has an opening one before it.
fn is_balanced(text: &str) -> bool {
    let step = |open: usize, c| {
        (open + usize::from("([{".contains(c))).checked_sub(usize::from(")]}".contains(c)))
    };
    text.chars().try_fold(0, step).is_some()
}

/// Strips any leading label and trailing decoration, and replaces operator words with symbols.
pub fn normalize_answer(answer: &str) -> String {
    const WORDS: [(&str, &str); 15] = [
        ("**", "^"),
        ("\\times", "*"),
        ("\\cdot", "*"),
        ("\\div", "/"),
        (" plus ", "+"),
        (" minus ", "-"),
        (" times ", "*"),
        (" divided by ", "/"),
        (" equals ", "="),
        (" is ", "="),
        ("->", ";"),
        ("→", ";"),
        (" and ", ";"),
        (" so ", ";"),
        (" then ", ";"),
    ];
    let label =
        answer.split_once(':').filter(|(label, _)| ["answer", "solution"].contains(&label.trim()));
    let answer = label.map_or(answer, |(_, rest)| rest).trim_end_matches(['✓', '✔', ' ']);
    // Only after the result can `!` not be a factorial, nor `.0` part of a die.
    let answer = match answer.rsplit_once('=') {
        Some((_, result))
            if parse_integer(result.trim_end_matches('!').trim_end_matches(".0")).is_ok() =>
        {
            answer.trim_end_matches('!').trim_end_matches(".0")
        }
        _ => answer,
    };
    // A program prints its steps as a list, perhaps of strings.
    const QUOTES: [char; 2] = ['\'', '"'];
    let inside =
        answer.trim().strip_prefix(['[', '(', '{']).and_then(|it| it.strip_suffix([']', ')', '}']));
    let list = inside.unwrap_or(answer).trim();
    let text = if list.starts_with(QUOTES) && list.ends_with(QUOTES) {
        list.replace(QUOTES, " ")
    } else if list.contains('=') && is_balanced(list) {
        list.to_owned()
    } else {
        answer.to_owned()
    };
    let replace_word = |text: String, (word, sign): &(&str, &str)| {
        if text.contains(word) { text.replace(word, sign) } else { text }
    };
    WORDS.iter().fold(with_carets(&text), replace_word)
}
