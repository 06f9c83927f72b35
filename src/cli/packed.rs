//! The command line of a packed game, which has none of the authors' tools.

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

use super::{play, say, test};
use crate::content::problem::{Problem, as_lines};
use crate::platform::{desktop_entry, process};
use crate::runtime::{hints, icon, packed};

/// Plays this game.
#[derive(Parser)]
#[command(
    name = "Footlight",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
struct PackedCommandLine {
    #[command(subcommand)]
    command: Option<PackedCommand>,
    #[command(flatten)]
    play: play::PlayerPlayArgs,
    /// Add the game to the desktop's menu of applications, and do no more
    #[arg(long, exclusive = true, hide = !cfg!(target_os = "linux"))]
    add_to_menu: bool,
}

#[derive(Subcommand)]
enum PackedCommand {
    #[command(hide = true)]
    Play(play::PlayerPlayArgs),
    /// Run playtests, with no window or sound device, to see that the game works here
    Test(test::PlayerTestArgs),
    #[command(name = hints::host::COMMAND, hide = true)]
    HintHost { game: PathBuf },
}

pub fn run(folder: &Path) -> Result<(), Vec<Problem>> {
    let (arguments, game) = (PackedCommandLine::parse(), folder.join(packed::GAME));
    if arguments.add_to_menu {
        say(format!("wrote {}", desktop_entry::add_to_menu(folder, icon::FILE)?.display()));
        return Ok(());
    }
    match arguments.command.unwrap_or(PackedCommand::Play(arguments.play)) {
        PackedCommand::Play(arguments) => play::run(arguments.packed(game))
            .inspect_err(|problems| process::alert("The game cannot go on", &as_lines(problems))),
        PackedCommand::HintHost { .. } => hints::host::run(&game),
        PackedCommand::Test(arguments) => test::run(arguments.packed(game)),
    }
}
