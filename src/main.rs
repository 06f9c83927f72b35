//! The `footlight` command.

fn main() -> std::process::ExitCode {
    footlight::run()
}
