//! `footlight pack`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{say, warn};
use crate::content::problem::Problem;
use crate::tools::pack::{self, Packer};
use crate::tools::target::Target;

#[derive(clap::Args)]
pub struct PackArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Where the folder and the archive go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The system to pack for. It may be given more than once [default: this one]
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<Target>,
    /// The folder of templates [default: templates, beside the executable or beside its folder]
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
}

pub fn run(arguments: PackArgs) -> Result<(), Vec<Problem>> {
    let mut targets = BTreeSet::from_iter(arguments.targets);
    if targets.is_empty() {
        targets.insert(Target::THIS_SYSTEM);
    }
    let templates = arguments.templates.unwrap_or_else(pack::usual_templates);
    let packer = Packer::prepare(&super::game_folder(arguments.game), &targets, &templates, warn)?;
    for file in &packer.left_out {
        say(format!("left out {file}"));
    }
    if !packer.left_out.is_empty() {
        say("to ship any of those, add it to `include` in game.toml");
    }
    for download in packer.downloads(&arguments.out) {
        let download = download?;
        for (path, bytes) in [download.folder, download.archive] {
            say(format!("wrote {} ({:.1} MB)", path.display(), bytes as f64 / 1e6));
        }
        if let Some(bytes) = download.bytes_before_title {
            say(format!("the page fetches {:.1} MB before its title", bytes as f64 / 1e6));
        }
        warn(&download.warnings);
    }
    Ok(())
}
