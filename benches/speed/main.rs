//! Times whole runs of puzzlelab beside plain programs and beside each other, and prints the
//! ratios. Every run's answer is checked.
//!
//! `cargo bench` runs everything; `cargo bench -- bfs` runs the rows whose names contain `bfs`.

mod against_baselines;
mod answers;
mod baselines;
mod grid;
mod measure;
mod own_tables;
mod questions;
mod ratios;
mod run;
mod threads;
mod works;

use baselines::Baseline;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("--baseline") => println!("{}", Baseline::named(&arguments[1]).run()),
        Some("--as-parent-of") => measure::act_as_parent(&arguments[1..]),
        // `cargo test --all-targets` runs this too, without the flag.
        _ if !arguments.iter().any(|argument| argument == "--bench") => {}
        _ => {
            let is_wanted = |name: &str| {
                arguments
                    .iter()
                    .filter(|word| !word.starts_with('-'))
                    .all(|word| name.contains(word))
            };
            against_baselines::print(&is_wanted);
            threads::print(&is_wanted);
            ratios::print(&is_wanted);
            grid::print(&is_wanted);
            questions::print(&is_wanted);
            own_tables::print(&is_wanted);
            questions::print_figures(&is_wanted);
        }
    }
}
