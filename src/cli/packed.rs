//! The command line of a packed game, which has none of the authors' tools.

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

use super::{play, say, test};
use crate::content::problem::Problem;
use crate::runtime::{hints, packed};
use crate::tools::pack::launcher;

/// Plays this game.
#[derive(Parser)]
#[command(
    name = "Footlight",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::ForPlayers,
    /// Add the game to the desktop's menu of applications, and do no more
    #[arg(long, exclusive = true)]
    add_to_menu: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(hide = true)]
    Play(play::ForPlayers),
    /// Run playtests, with no window or sound device, to see that the game works here
    Test(test::ForPlayers),
    #[command(name = hints::host::COMMAND, hide = true)]
    HintHost { game: PathBuf },
}

pub fn run(folder: &Path) -> Result<(), Vec<Problem>> {
    // SAFETY: only the `footlight` binary is ever packed, and it has started no thread yet.
    unsafe { packed::keep_to(folder) };
    let (arguments, game) = (CommandLine::parse(), folder.join(packed::GAME));
    if arguments.add_to_menu {
        say(format!("wrote {}", launcher::add_to_menu(folder)?.display()));
        return Ok(());
    }
    match arguments.command.unwrap_or(Command::Play(arguments.play)) {
        Command::Play(arguments) => play::run(arguments.packed(game)),
        Command::HintHost { .. } => hints::host::run(&game),
        Command::Test(arguments) => test::run(arguments.packed(game)),
    }
}
