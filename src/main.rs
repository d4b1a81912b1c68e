//! The `marid` program.

fn main() -> std::process::ExitCode {
    marid::cli::main(std::env::args_os())
}
