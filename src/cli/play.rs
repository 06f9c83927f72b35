//! `footlight play`.

use std::path::PathBuf;

use crate::backend::audio::Audio;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::files;
use crate::platform::{Platform, storage, terminal};
use crate::runtime::{self, Pace, Recorder, Runtime, crash};
use crate::{app, story};

#[derive(Default, clap::Args)]
pub struct PlayArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Start in this scene
    #[arg(long)]
    scene: Option<String>,
    /// Start in this chapter
    #[arg(long)]
    chapter: Option<String>,
    /// Show the hidden geometry in grey, in place of the backgrounds
    #[arg(long)]
    blockout: bool,
    #[command(flatten)]
    player: PlayerPlayArgs,
    #[cfg(feature = "tools")]
    #[command(flatten)]
    workshop: DevArgs,
    #[arg(skip)]
    is_packed: bool,
}

// All that a packed game takes.
#[derive(Default, clap::Args)]
pub struct PlayerPlayArgs {
    /// Play in this language
    #[arg(long)]
    lang: Option<String>,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    /// Write all that is played as a playtest
    #[arg(long, value_name = "FILE.play")]
    record: Option<PathBuf>,
}

impl PlayerPlayArgs {
    pub fn packed(self, game: PathBuf) -> PlayArgs {
        PlayArgs { game: Some(game), player: self, is_packed: true, ..PlayArgs::default() }
    }
}

#[cfg(feature = "tools")]
#[derive(Default, clap::Args)]
struct DevArgs {
    /// Show each saved file in the running game, and open the inspector with F12
    #[arg(long)]
    dev: bool,
    /// Hold the notebook open at this page. Implies --dev
    #[arg(long, value_name = "NAME")]
    page: Option<String>,
    /// Play this cutscene over and over. Implies --dev
    #[arg(long, value_name = "ID", conflicts_with = "page")]
    cutscene: Option<String>,
}

#[cfg(feature = "tools")]
impl DevArgs {
    fn open(
        self,
        folder: &std::path::Path,
        runtime: &mut Runtime,
    ) -> Result<Option<app::inspector::Inspector>, String> {
        use crate::tools::live::{LiveReload, Preview};
        let preview = self
            .page
            .map(|name| Preview::Page(name, [1.0; 4]))
            .or(self.cutscene.map(|id| Preview::Cutscene(id, None)));
        if !self.dev && preview.is_none() {
            return Ok(None);
        }
        runtime.autosaves = false;
        runtime.game.ui.reset();
        let mut live = LiveReload::watch(folder)?;
        live.show(preview, runtime)?;
        Ok(Some(app::inspector::Inspector::new(live)))
    }
}

pub fn run(arguments: PlayArgs) -> Result<(), Vec<Problem>> {
    let (folder, desktop) = (super::game_folder(arguments.game), app::Desktop::connect());
    let reading =
        LanguageSettings { text: arguments.player.lang.clone(), ..LanguageSettings::default() };
    let scripts = runtime::open(
        &files::folder(&folder),
        &formats::LoadOptions { reading, ..Default::default() },
    )?;
    super::warn(&scripts.project.content.warnings);
    let (chapter, scene) = (arguments.chapter.as_deref(), arguments.scene.as_deref());
    let story = story::begin(&scripts.project, chapter, scene).map_err(Problem::new)?;
    let saves = storage::usual_saves(&scripts.project.content.id).map_err(Problem::new)?;
    let platform = Platform::desktop(&folder, &saves);
    let mut audio = Audio::on_speakers(&platform.files);
    let opened = audio.connect().inspect_err(|cause| {
        terminal::note(format_args!(
            "no sound device could be opened ({cause}), so the game plays without sound"
        ))
    });
    let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Live);
    let unwritable = |error| {
        Problem::in_file(
            arguments.player.record.clone().unwrap_or_default().display(),
            format!("the recording cannot be written: {error}"),
        )
    };
    let recorder = Recorder::create(arguments.player.record.as_deref()).map_err(unwritable)?;
    crash::watch(&runtime.game.project().content, &saves, recorder.input_log());
    runtime.recorder = Some(recorder);
    runtime.read_options(arguments.player.lang.clone());
    runtime.read_profile();
    runtime.game.ui.has_debug_keys = !arguments.is_packed;
    runtime.game.ui.debug_layers.blockout = arguments.blockout;
    runtime.game.ui.options.full_screen |= arguments.player.fullscreen;
    runtime.begin(chapter, scene).map_err(Problem::new)?;
    if chapter.or(scene).is_none() {
        runtime.open_title();
    }
    if opened.is_err() {
        runtime.tell("No sound device was found, so the game plays without sound.", &[]);
    }
    #[cfg(feature = "tools")]
    let played = arguments
        .workshop
        .open(&folder, &mut runtime)
        .and_then(|inspector| app::run(desktop, &mut runtime, inspector));
    #[cfg(not(feature = "tools"))]
    let played = app::run(desktop, &mut runtime);
    // A game that was started from a menu has no terminal to say this in.
    if let Some(failure) = played.as_ref().err().filter(|_| arguments.is_packed) {
        crash::leave(format_args!("The game stopped: {failure}."));
    }
    let recorded = runtime
        .recorder
        .take()
        .map_or(Ok(()), |recorder| recorder.finish(&runtime.game))
        .map_err(unwritable);
    Ok(played.map_err(Problem::new).and(recorded)?)
}
