//! `footlight bench`, which the drivers in `benches/` call.

use std::path::PathBuf;

use crate::bench;
use crate::content::problem::Problem;

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// The size of each hotspot map, and the time of a look-up
    Hotspots { game: PathBuf },
}

pub fn run(arguments: Arguments) -> Result<(), Vec<Problem>> {
    super::say(match arguments {
        Arguments::Hotspots { game } => bench::hotspots::run(&game)?,
    });
    Ok(())
}
