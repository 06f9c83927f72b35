//! The command line. Results go to standard output and problems to standard error.

#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "tools")]
mod check;
#[cfg(feature = "tools")]
mod inspect;
#[cfg(feature = "tools")]
mod locale;
#[cfg(feature = "tools")]
mod new;
#[cfg(feature = "tools")]
mod pack;
mod packed;
mod play;
mod playtests;
#[cfg(feature = "tools")]
mod solve;
mod test;
#[cfg(feature = "tools")]
mod trials;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::content::problem::Problem;
use crate::platform::terminal::say;
use crate::platform::{process, terminal};
use crate::runtime::hints;

/// Plays and tests point-and-click adventures. With no command, it plays.
#[derive(Parser)]
#[command(name = "footlight", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play a game in a window
    Play(play::PlayArgs),
    /// Run playtests, with no window or sound device
    Test(test::TestArgs),
    /// List every problem of a game, each with its file, line and remedy
    #[cfg(feature = "tools")]
    Check(check::CheckArgs),
    /// Prove that a game can be finished, or find its dead ends
    #[cfg(feature = "tools")]
    Solve(solve::SolveArgs),
    /// Write a game or a scene that plays at once
    #[cfg(feature = "tools")]
    #[command(subcommand)]
    New(new::NewArgs),
    /// Gather a game's texts into locale/LANG.po, and its lines into a recording script
    #[cfg(feature = "tools")]
    Locale(locale::LocaleArgs),
    /// Write the folder and the archive that a player downloads
    #[cfg(feature = "tools")]
    Pack(pack::PackArgs),
    /// Show what the engine makes of one file, as JSON
    #[cfg(feature = "tools")]
    #[command(subcommand)]
    Inspect(inspect::InspectArgs),
    #[command(name = hints::host::COMMAND, hide = true)]
    HintHost { game: PathBuf },
    /// Time one part of the engine, and print JSON
    #[cfg(feature = "bench")]
    #[command(subcommand, hide = true)]
    Bench(bench::BenchArgs),
}

/// Runs the `footlight` command with this process's arguments.
///
/// Call it before any other thread is started. The status is 0 if all is well, 1 if the game, a file or an expectation is at fault, and 2 for
/// wrong usage.
pub fn run() -> ExitCode {
    // SAFETY: `main` calls this first, so no other thread has been started.
    unsafe {
        process::prepare();
        crate::runtime::packed::keep_to_own_libraries();
    }
    crate::platform::log::start();
    tracing::info!("{}", crate::BUILD);
    if let Some(folder) = crate::runtime::packed::folder() {
        return status(packed::run(&folder));
    }
    let arguments = CommandLine::parse();
    let outcome = match arguments.command.unwrap_or(CliCommand::Play(arguments.play)) {
        CliCommand::Play(arguments) => play::run(arguments),
        CliCommand::HintHost { game } => hints::host::run(&game),
        #[cfg(feature = "tools")]
        CliCommand::Locale(arguments) => locale::run(arguments),
        #[cfg(feature = "tools")]
        CliCommand::Pack(arguments) => pack::run(arguments),
        #[cfg(feature = "tools")]
        CliCommand::Check(arguments) => check::run(arguments),
        #[cfg(feature = "tools")]
        CliCommand::Solve(arguments) => solve::run(arguments),
        #[cfg(feature = "tools")]
        CliCommand::New(arguments) => new::run(arguments),
        CliCommand::Test(arguments) => test::run(arguments),
        #[cfg(feature = "tools")]
        CliCommand::Inspect(arguments) => inspect::run(arguments),
        #[cfg(feature = "bench")]
        CliCommand::Bench(arguments) => bench::run(arguments),
    };
    status(outcome)
}

fn status(outcome: Result<(), Vec<Problem>>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(problems) => {
            report(&problems);
            ExitCode::FAILURE
        }
    }
}

fn report(problems: &[Problem]) {
    for problem in problems {
        terminal::error(format_args!("{problem:#}"));
    }
}

fn warn(warnings: &[Problem]) {
    for warning in warnings {
        terminal::warning(format_args!("{warning:#}"));
    }
}

/// The folder given, else `game_data` here or beside the executable.
fn game_folder(given: Option<PathBuf>) -> PathBuf {
    let here = PathBuf::from("game_data");
    let beside = std::env::current_exe().ok().map(|program| program.with_file_name("game_data"));
    given.or(beside.filter(|beside| !here.is_dir() && beside.is_dir())).unwrap_or(here)
}
