//! `footlight new`.

use std::path::PathBuf;

use super::say;
use crate::content::problem::Problem;
use crate::tools::new;

#[derive(clap::Subcommand)]
pub enum NewArgs {
    /// A small game, in a folder that is new or empty
    Game { dir: PathBuf },
    /// A scene, with the files that the game's nomenclature asks for
    Scene {
        game: PathBuf,
        #[arg(value_parser = name)]
        name: String,
        /// Makes it from this painting, with no set
        #[arg(long, value_name = "FILE")]
        picture: Option<PathBuf>,
    },
    /// A copy of one of the engine's screens, such as `title` or `inventory`, to change
    Screen { game: PathBuf, name: String },
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    is_plain.then(|| text.to_owned()).ok_or("use letters, digits, `_` and `-`")
}

pub fn run(arguments: NewArgs) -> Result<(), Vec<Problem>> {
    let (written, next) = match &arguments {
        NewArgs::Game { dir } => (new::game(dir)?, format!("footlight play {dir:?} --dev")),
        NewArgs::Screen { game, name } => {
            (new::screen(game, name)?, format!("footlight play {game:?} --dev"))
        }
        NewArgs::Scene { game, name, picture } => {
            let written = match picture {
                Some(picture) => new::painted_scene(game, name, picture)?,
                None => new::scene(game, name)?,
            };
            (written, format!("footlight play {game:?} --dev --scene {name:?}"))
        }
    };
    for file in written.iter().filter(|file| !file.starts_with("typings/")) {
        say(format!("wrote {file}"));
    }
    say(format!("to play it: {next}"));
    Ok(())
}
