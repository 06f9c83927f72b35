//! `footlight inspect`.

use std::path::PathBuf;

use crate::content::problem::Problem;
use crate::tools::inspect;

#[derive(clap::Subcommand)]
pub enum InspectArgs {
    /// A hotspot image: its colours, and the size of its quad-tree
    Hotspots { file: PathBuf },
    /// A walk area: its planes and edge points, or routes across it
    Boundary {
        file: PathBuf,
        /// Rows of start x, start z, goal x, goal z
        #[arg(long, value_name = "FILE.tsv")]
        routes: Option<PathBuf>,
        /// The walker's radius, in metres
        #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = radius)]
        radius: f32,
    },
    /// A catalogue: how many of its entries are translated
    Catalogue { file: PathBuf },
    /// A scene: where each shot sees each mark
    Scene { game: PathBuf, name: String },
    /// A model: its clips, joints and triangles
    Model {
        /// A model's file, or with --actor a game's folder
        file: PathBuf,
        /// Take this member of the cast, with the clips of their `animations`
        #[arg(long)]
        actor: Option<String>,
        /// Draw it
        #[arg(long, value_name = "FILE.png")]
        out: Option<PathBuf>,
        /// Pose it by this clip
        #[arg(long, requires = "out")]
        clip: Option<String>,
        /// How far into the clip
        #[arg(long, value_name = "SECONDS", default_value_t = 0.0, requires = "clip")]
        at: f32,
    },
    /// A video: its size and number of frames
    Video {
        file: PathBuf,
        /// The frame to draw, from 0
        #[arg(long, value_name = "N", default_value_t = 0, requires = "out")]
        frame: u64,
        /// Draw a frame, at its stored size
        #[arg(long, value_name = "FILE.png")]
        out: Option<PathBuf>,
    },
}

fn radius(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|radius| (0.0..=1e4).contains(radius))
        .ok_or("give a number of metres, 0 or more")
}

pub fn run(arguments: InspectArgs) -> Result<(), Vec<Problem>> {
    let results = match arguments {
        InspectArgs::Hotspots { file } => vec![inspect::hotspots(&file)?],
        InspectArgs::Boundary { file, routes, radius } => {
            inspect::boundary(&file, routes.as_deref(), radius)?
        }
        InspectArgs::Scene { game, name } => vec![inspect::scene(&game, &name)?],
        InspectArgs::Catalogue { file } => vec![inspect::catalogue(&file)?],
        InspectArgs::Model { file, actor, out, clip, at } => {
            let (out, moment) = (out.as_deref(), clip.as_deref().map(|clip| (clip, at)));
            vec![match actor {
                Some(actor) => inspect::actor(&file, &actor, out, moment)?,
                None => inspect::model(&file, out, moment)?,
            }]
        }
        InspectArgs::Video { file, frame, out } => {
            vec![inspect::video(&file, frame, out.as_deref())?]
        }
    };
    results.iter().for_each(super::say);
    Ok(())
}
