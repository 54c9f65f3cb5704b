//! The `pbrain-inarow` program.

fn main() -> std::process::ExitCode {
    inarow::brain_main()
}
