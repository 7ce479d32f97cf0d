//! Rewrites arguments that clap would otherwise misread.

use std::ffi::OsString;

/// Replaces the hyphen of `-3,2`, `-5..5`, `-(2-8)` or `-K` with a minus sign, so that it is not
/// parsed as a flag.
pub fn escape_negative_numbers(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "dice") {
        for argument in &mut arguments {
            let number = argument.to_str().and_then(|text| text.strip_prefix('-')).filter(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit() || "([{（ AJQKajqk".contains(c))
            });
            if let Some(number) = number {
                *argument = format!("−{number}").into();
            }
        }
    }
    arguments
}

/// Makes `--wrap false` mean `--wrap=false`. A bare `--wrap` must not swallow the next argument.
pub fn join_boolean_values(mut arguments: Vec<OsString>) -> Vec<OsString> {
    arguments.dedup_by(|value, flag| {
        let joins = (flag == "--wrap" || flag == "--positive-steps")
            && (value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false"));
        if joins {
            flag.push("=");
            flag.push(value);
        }
        joins
    });
    arguments
}
