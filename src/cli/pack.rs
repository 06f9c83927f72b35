//! `footlight pack`.

use std::path::PathBuf;

use super::{say, warn};
use crate::content::problem::Problem;
use crate::platform::terminal;
use crate::tools::pack;

#[derive(clap::Args)]
pub struct PackArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Where the folder and the archive go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(arguments: PackArgs) -> Result<(), Vec<Problem>> {
    let packed = pack::run(&super::game_folder(arguments.game), &arguments.out, warn)?;
    for file in &packed.left_out {
        say(format!("left out {file}"));
    }
    if !packed.left_out.is_empty() {
        say("to ship any of those, add it to `include` in game.toml");
    }
    for (path, bytes) in [packed.folder, packed.archive] {
        say(format!("wrote {} ({:.1} MB)", path.display(), bytes as f64 / 1e6));
    }
    if cfg!(debug_assertions) {
        terminal::note(
            "the executable is a debug build, like this Footlight; for players, pack with a release build",
        );
    }
    Ok(())
}
