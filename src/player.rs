//! The executable of a template, which `footlight pack` names after a game.

// A game opens no console of its own. It still prints to one that has started it.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    footlight::run()
}
