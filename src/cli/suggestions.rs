//! Suggests the intended command when one of its words is missing.

use clap::Command;

use crate::jewels::Puzzle;

/// `words` are the arguments after the program's name. Returns the completed command line.
pub fn suggest_command(program: &Command, words: &[String]) -> Option<String> {
    let first = words.first()?;
    let (group, rest) = match program.find_subcommand(first) {
        Some(group) => (Some(group), &words[1..]),
        None if first.to_lowercase().ends_with(".toml") => {
            return Some(command_line(&["run"], words));
        }
        None => (None, words),
    };
    let verb = rest.first()?;
    let owners: Vec<&Command> = program
        .get_subcommands()
        .filter(|command| command.find_subcommand(verb).is_some())
        .collect();
    let infer_group = |word: &String| program.find_subcommand(puzzle_of(word)?);
    let (group, verb, arguments) = match owners[..] {
        // `help` is in every group.
        _ if verb == "help" => return None,
        [] => (
            infer_group(verb)
                .filter(|command| group.is_none_or(|given| std::ptr::eq(given, *command)))?,
            "solve",
            rest,
        ),
        [only] => (only, verb.as_str(), &rest[1..]),
        _ => match rest[1..].iter().find_map(infer_group) {
            Some(group) => (group, verb.as_str(), &rest[1..]),
            None => {
                let each = owners.iter().map(|command| command_line(&[command.get_name()], rest));
                return Some(each.collect::<Vec<_>>().join(" or "));
            }
        },
    };
    Some(command_line(&[group.get_name(), verb], arguments))
}

/// The group of commands that takes such an argument.
fn puzzle_of(word: &str) -> Option<&'static str> {
    let is_pendant = word.chars().all(|c| c.is_ascii_uppercase() || c == '/') && word.len() > 3;
    if is_pendant || Puzzle::default().parse(word).is_ok() {
        Some("jewels")
    } else {
        word.parse::<i64>().is_ok().then_some("dice")
    }
}

fn command_line(command: &[&str], arguments: &[String]) -> String {
    let quoted = |word: &String| {
        if word.contains([' ', '(', '*', '|']) {
            format!(" \"{word}\"")
        } else {
            format!(" {word}")
        }
    };
    format!("`puzzlelab {}{}`", command.join(" "), arguments.iter().map(quoted).collect::<String>())
}
