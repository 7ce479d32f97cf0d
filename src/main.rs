//! The `puzzlelab` command.

fn main() -> std::process::ExitCode {
    puzzlelab::main()
}
