//! The name of an experiment, table or figure, which must suit a file or folder on every system.

use std::collections::HashSet;

use crate::text::parse::excerpt;

const MAX_CHARACTERS: usize = 64;
/// The limit of common file systems. Only 64 characters of four bytes each exceed it.
const MAX_BYTES: usize = 255;

/// Validates the name and adds it to `taken`.
pub fn check(noun: &str, name: &str, taken: &mut HashSet<String>) -> Result<(), String> {
    // Many scripts join their letters with marks, which are neither letters nor digits.
    let is_allowed = |c: char| c.is_alphanumeric() || unicode_ident::is_xid_continue(c) || c == '-';
    if !(1..=MAX_CHARACTERS).contains(&name.chars().count())
        || name.len() > MAX_BYTES
        || !name.chars().all(is_allowed)
    {
        Err(format!(
            "{:?} cannot name this {noun}'s files; use 1 to {MAX_CHARACTERS} letters, digits, \
             - and _",
            excerpt(name)
        ))
    } else if is_windows_device(name) {
        Err(format!("Windows allows no file or folder called `{name}`; choose another name"))
    } else if !taken.insert(name.to_lowercase()) {
        Err(format!(
            "another {noun} is already called `{name}`, and the two would share their files; \
             choose another name"
        ))
    } else {
        Ok(())
    }
}

fn is_windows_device(name: &str) -> bool {
    matches!(
        name.to_lowercase().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_64_characters_of_any_script() {
        let check = |name: &str| check("table", name, &mut HashSet::new());
        for name in [&*"骰".repeat(64), "पासे_का_प्रयोग", "ลูกเต๋า", "e\u{301}te\u{301}-2"]
        {
            assert_eq!(check(name), Ok(()));
        }
        for name in [&*"a".repeat(65), "", "a b", "a.b", "a/b", "a\u{202E}b"] {
            assert!(check(name).unwrap_err().contains("cannot name"), "{name}");
        }
        assert!(check("CON").unwrap_err().starts_with("Windows"));
    }
}
