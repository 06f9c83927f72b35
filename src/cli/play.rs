//! `footlight play`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use crate::backend::audio::Audio;
use crate::backend::load::{self, store};
use crate::content::problem::Problem;
use crate::game::Game;
use crate::runtime::{self, Pace, Recorder, Runtime};
use crate::story::random::Random;
use crate::{app, story};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Start in this scene
    #[arg(long)]
    scene: Option<String>,
    /// Start in this chapter
    #[arg(long)]
    chapter: Option<String>,
    /// Take voices from voice/LANG, and lines from locale/LANG.po
    #[arg(long)]
    lang: Option<String>,
    /// Show the hidden geometry in grey, in place of the backgrounds
    #[arg(long)]
    blockout: bool,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    /// Write all that is played as a playtest
    #[arg(long, value_name = "FILE.play")]
    record: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<(), Vec<Problem>> {
    let folder = super::game_folder(arguments.game);
    let scripts =
        runtime::open(&folder, &load::Options { language: arguments.lang.as_deref(), checks_pictures: false })?;
    let mut story =
        story::begin(&scripts.book, arguments.chapter.as_deref(), arguments.scene.as_deref()).map_err(Problem::new)?;
    story.random = Random(RandomState::new().hash_one(()));
    let saves = store::usual_folder(&scripts.book.content.id).map_err(Problem::new)?;
    let mut game = Game::new(scripts, story);
    game.ui.reveals.blockout = arguments.blockout;

    let audio = Audio::on_device(&folder).unwrap_or_else(|cause| {
        eprintln!("note: no sound device could be opened ({cause}), so the game plays without sound");
        game.ui.notify("No sound device was found, so the game plays without sound.".into());
        Audio::silent(&folder)
    });
    let mut runtime = Runtime::new(&folder, game, audio, saves, Pace::Live);
    let unwritable = |error| {
        Problem::in_file(
            arguments.record.clone().unwrap_or_default().display(),
            format!("the recording cannot be written: {error}"),
        )
    };
    if let Some(file) = &arguments.record {
        runtime.recorder = Some(Recorder::create(file).map_err(unwritable)?);
        // The recording opens with the game as it starts, chance and all.
        runtime.restore(&runtime.game.save()).map_err(Problem::new)?;
    }
    let played = app::run(&mut runtime, arguments.fullscreen).map_err(Problem::new);
    let recorded =
        runtime.recorder.take().map_or(Ok(()), |recorder| recorder.finish(&runtime.game)).map_err(unwritable);
    Ok(played.and(recorded)?)
}
