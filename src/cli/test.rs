//! `footlight test`.

use std::path::PathBuf;

#[cfg(not(feature = "tools"))]
use super::playtests::run_all;
use crate::backend::audio;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::files;
use crate::platform::output;
use crate::playtest::{Harness, Playtest, scratch_folder};
use crate::{runtime, story};

#[derive(Default, clap::Args)]
pub struct TestArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// The playtests to run [default: all in the game's playtests folder]
    #[arg(value_name = "FILE.play")]
    files: Vec<PathBuf>,
    /// Where screenshots, states and saves go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play in this language
    #[arg(long)]
    lang: Option<String>,
    /// Start in this chapter
    #[arg(long)]
    chapter: Option<String>,
    /// Start in this scene
    #[arg(long)]
    scene: Option<String>,
    /// Write all that would be heard
    #[arg(long, value_name = "FILE.wav")]
    audio: Option<PathBuf>,
    /// Take screenshots at this quality [default: medium]
    #[arg(long, value_parser = ["low", "medium", "high"])]
    quality: Option<String>,
    #[cfg(feature = "tools")]
    #[command(flatten)]
    trials: super::trials::TrialArgs,
}

// All that a packed game takes.

#[derive(clap::Args)]
pub struct PlayerTestArgs {
    /// The playtests to run [default: the game's own]
    #[arg(value_name = "FILE.play")]
    files: Vec<PathBuf>,
    /// Where screenshots, states and saves go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play in this language
    #[arg(long)]
    lang: Option<String>,
    /// Write all that would be heard
    #[arg(long, value_name = "FILE.wav")]
    audio: Option<PathBuf>,
}

impl PlayerTestArgs {
    /// The game's own folder may come first, as it does for `footlight test`.
    pub fn packed(self, game: PathBuf) -> TestArgs {
        let Self { mut files, out, lang, audio } = self;
        if files.first().is_some_and(|first| first.canonicalize().ok() == game.canonicalize().ok())
        {
            files.remove(0);
        }
        TestArgs { game: Some(game), files, out, lang, audio, ..TestArgs::default() }
    }
}

pub fn run(arguments: TestArgs) -> Result<(), Vec<Problem>> {
    if let Some(file) = &arguments.audio {
        output::check_kind(file, "wav")?;
    }
    let folder = super::game_folder(arguments.game.clone());
    #[cfg(feature = "tools")]
    let is_first_process = !arguments.trials.takes_over();
    #[cfg(not(feature = "tools"))]
    let is_first_process = true;
    let options = formats::LoadOptions {
        reading: LanguageSettings { text: arguments.lang.clone(), ..LanguageSettings::default() },
        checks_pictures: is_first_process,
    };
    let scripts = runtime::open(&files::folder(&folder), &options)?;
    if is_first_process {
        super::warn(&scripts.project.content.warnings);
    }
    let new_game =
        story::begin(&scripts.project, arguments.chapter.as_deref(), arguments.scene.as_deref())
            .map_err(Problem::new)?;
    let in_game =
        scripts.project.content.files.iter().filter(|file| Playtest::is_a_games_own(file));
    let files = if arguments.files.is_empty() {
        in_game.map(|file| folder.join(file)).collect()
    } else {
        arguments.files.clone()
    };

    let (out, scratch) = match &arguments.out {
        Some(out) => (out.clone(), None),
        None => scratch_folder().map(|scratch| (scratch.path().to_owned(), Some(scratch)))?,
    };
    std::fs::create_dir_all(&out).map_err(|error| {
        Problem::in_file(out.display(), format!("this folder cannot be made: {error}"))
    })?;
    let mut harness = Harness::new(&folder, &out, scripts, new_game);
    if let Some(quality) = &arguments.quality {
        harness.options.set("quality", quality.as_str().into()).map_err(Problem::new)?;
    }
    harness.keeps_profile = scratch.is_none();
    harness.tape = arguments.audio.is_some().then(Vec::new);
    #[cfg(feature = "tools")]
    let (outcome, _scratch) =
        arguments.trials.run(&mut harness, &files, arguments.lang.as_deref(), scratch);
    #[cfg(not(feature = "tools"))]
    let (outcome, _scratch) = (run_all(&mut harness, &files, Harness::run), scratch);
    if let Some((file, tape)) = arguments.audio.zip(harness.tape) {
        let wav = audio::encode_wav(&tape).map_err(std::io::Error::other);
        wav.and_then(|bytes| output::generate(&file, &bytes))
            .map_err(|error| output::unwritable(&file, error))?;
    }
    outcome
}
