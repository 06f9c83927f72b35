//! `footlight bench`, which the drivers in `benches/` call.

use std::path::PathBuf;

use crate::bench;
use crate::content::problem::Problem;

#[derive(clap::Subcommand)]
pub enum BenchArgs {
    /// The time of each frame, with actors walking in circles
    Frame(bench::frame::FrameBench),
    /// The size of each hotspot map, and the time of a look-up
    Hotspots { game: PathBuf },
    /// The time that a walk area takes to get ready, and that routes across it take
    Routes {
        file: PathBuf,
        /// A JSON list of starts and goals; by default they are drawn by chance
        #[arg(long)]
        ends: Option<PathBuf>,
        #[arg(long, default_value_t = 0.0)]
        radius: f32,
    },
    /// The time that a game takes to open
    Opening { game: PathBuf },
    /// The memory held after each change of scene in a playtest
    Memory { game: PathBuf, playtest: PathBuf },
    /// The main thread's share of saves and loads along a playtest
    Saves { game: PathBuf, playtest: PathBuf },
    /// The time of each frame of a playtest, in a window
    Walkthrough(bench::walkthrough::WalkthroughBench),
    /// A video, decoded or shown
    #[command(subcommand)]
    Video(bench::video::VideoBench),
}

pub fn run(arguments: BenchArgs) -> Result<(), Vec<Problem>> {
    super::say(match arguments {
        BenchArgs::Frame(task) => bench::frame::run(&task)?,
        BenchArgs::Hotspots { game } => bench::hotspots::run(&game)?,
        BenchArgs::Routes { file, ends, radius } => {
            bench::routes::run(&file, ends.as_deref(), radius)?
        }
        BenchArgs::Opening { game } => bench::scenes::opening(&game)?,
        BenchArgs::Memory { game, playtest } => bench::scenes::memory(&game, &playtest)?,
        BenchArgs::Saves { game, playtest } => bench::scenes::saves(&game, &playtest)?,
        BenchArgs::Walkthrough(task) => bench::walkthrough::run(&task)?,
        BenchArgs::Video(task) => bench::video::run(&task).map_err(Problem::new)?,
    });
    Ok(())
}
