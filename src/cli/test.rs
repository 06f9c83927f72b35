//! `footlight test`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{report, say};
use crate::backend::audio;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::output;
use crate::tools::playtest::{Harness, Playtest, monkey, redraws, scratch_folder, thorough};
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
    /// Also play each one skipped, and saved and loaded at every step; all must end in the same
    /// story
    #[arg(long)]
    thorough: bool,
    /// Take this many random steps, in place of the playtests
    #[arg(long, value_name = "N", conflicts_with_all = ["files", "thorough"])]
    monkey: Option<u64>,
    /// The monkey's seed
    #[arg(long, value_name = "S", default_value_t = 1, requires = "monkey")]
    seed: u64,
    /// How `--thorough` has a fresh process finish a playtest.
    #[arg(long, hide = true, requires = "files")]
    take_over_after: Option<u32>,
    /// For the engine's own tests: every so many ticks, holds partial redraws against whole ones.
    #[arg(long, hide = true)]
    check_redraws: Option<std::num::NonZeroU64>,
}

// All that a packed game takes.
#[cfg(feature = "tools")]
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

#[cfg(feature = "tools")]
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
    let options = formats::LoadOptions {
        reading: LanguageSettings { text: arguments.lang.clone(), ..LanguageSettings::default() },
        checks_pictures: arguments.take_over_after.is_none(),
    };
    let scripts = runtime::open(&folder, &options)?;
    if arguments.take_over_after.is_none() {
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
    harness.tape = arguments.audio.is_some().then(Vec::new);
    harness.watcher = arguments.check_redraws.map(|period| redraws::watcher(period.get()));

    let outcome = match (arguments.monkey, arguments.take_over_after) {
        (Some(steps), _) => run_monkey(&mut harness, steps, arguments.seed)
            .inspect_err(|_| drop(scratch.map(tempfile::TempDir::keep))),
        (_, Some(line)) => thorough::take_over(&mut harness, &files[0], line).map(say),
        _ => run_all(&mut harness, &files, &arguments),
    };
    if let Some((file, tape)) = arguments.audio.zip(harness.tape) {
        let wav = audio::encode_wav(&tape).map_err(std::io::Error::other);
        wav.and_then(|bytes| output::generate(&file, &bytes))
            .map_err(|error| output::unwritable(&file, error))?;
    }
    outcome
}

fn run_monkey(harness: &mut Harness, steps: u64, seed: u64) -> Result<(), Vec<Problem>> {
    let tally = monkey::run(harness, steps, seed)?;
    say(format!(
        "ok   {steps} random steps in {} games, of which {} reached an ending",
        tally.games, tally.endings
    ));
    Ok(())
}

fn run_all(
    harness: &mut Harness,
    files: &[PathBuf],
    arguments: &TestArgs,
) -> Result<(), Vec<Problem>> {
    if files.is_empty() {
        return Err(Problem::in_file(
            harness.folder.display(),
            "this game loads, but has no playtests; write one in playtests/NAME.play",
        )
        .into());
    }
    let mut again: Vec<OsString> = vec!["test".into(), harness.folder.clone().into()];
    again.extend(arguments.lang.iter().map(|language| format!("--lang={language}").into()));
    let mut run = |file: &Path| {
        let playtest = Playtest::read(file)?;
        Ok::<_, Vec<Problem>>(if arguments.thorough {
            thorough::run(harness, &playtest, &again)
        } else {
            harness.run(&playtest)
        }?)
    };
    let mut failed = 0;
    for file in files {
        let outcome = run(file).inspect_err(|problems| report(problems));
        say(format!("{} {}", if outcome.is_ok() { "ok  " } else { "FAIL" }, file.display()));
        failed += usize::from(outcome.is_err());
    }
    say(format!("{} passed, {failed} failed", files.len() - failed));
    if failed == 0 { Ok(()) } else { Err(Vec::new()) }
}
