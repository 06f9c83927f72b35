//! `footlight play`.

use std::path::PathBuf;

use crate::backend::audio::Audio;
use crate::backend::load::{self, store};
use crate::content::language::Reading;
use crate::content::problem::Problem;
use crate::game::Game;
use crate::runtime::{self, Pace, Recorder, Runtime};
use crate::ui::Page;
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
    /// Play in this language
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
    #[cfg(feature = "tools")]
    #[command(flatten)]
    workshop: Workshop,
}

#[cfg(feature = "tools")]
#[derive(clap::Args)]
struct Workshop {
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
impl Workshop {
    fn open(
        self,
        folder: &std::path::Path,
        runtime: &mut Runtime,
    ) -> Result<Option<app::inspector::Inspector>, String> {
        use crate::tools::live::{Live, Preview};
        let preview = self.page.map(Preview::Page).or(self.cutscene.map(|id| Preview::Cutscene(id, None)));
        if !self.dev && preview.is_none() {
            return Ok(None);
        }
        runtime.autosaves = false;
        runtime.game.ui.reset();
        let mut live = Live::watch(folder)?;
        live.show(preview, runtime)?;
        Ok(Some(app::inspector::Inspector::new(live)))
    }
}

pub fn run(arguments: Arguments) -> Result<(), Vec<Problem>> {
    let folder = super::game_folder(arguments.game);
    let reading = Reading { text: arguments.lang.clone(), ..Reading::default() };
    let scripts = runtime::open(&folder, &load::Options { reading, ..Default::default() })?;
    super::warn(&scripts.book.content.warnings);
    let (chapter, scene) = (arguments.chapter.as_deref(), arguments.scene.as_deref());
    let story = story::begin(&scripts.book, chapter, scene).map_err(Problem::new)?;
    let saves = store::usual_folder(&scripts.book.content.id).map_err(Problem::new)?;
    let audio = Audio::on_device(&folder).inspect_err(|cause| {
        eprintln!("note: no sound device could be opened ({cause}), so the game plays without sound")
    });
    let is_silent = audio.is_err();
    let audio = audio.unwrap_or_else(|_| Audio::silent(&folder));
    let mut runtime = Runtime::new(&folder, Game::new(scripts, story), audio, saves, Pace::Live);
    let unwritable = |error| {
        Problem::in_file(
            arguments.record.clone().unwrap_or_default().display(),
            format!("the recording cannot be written: {error}"),
        )
    };
    if let Some(file) = &arguments.record {
        runtime.recorder = Some(Recorder::create(file).map_err(unwritable)?);
    }
    runtime.read_options(arguments.lang.clone());
    runtime.game.ui.reveals.blockout = arguments.blockout;
    runtime.game.ui.options.full_screen |= arguments.fullscreen;
    runtime.begin(chapter, scene).map_err(Problem::new)?;
    if chapter.or(scene).is_none() {
        runtime.game.open_page(Page::Title);
    }
    if is_silent {
        runtime.tell("No sound device was found, so the game plays without sound.", &[]);
    }
    #[cfg(feature = "tools")]
    let played = arguments.workshop.open(&folder, &mut runtime).and_then(|inspector| app::run(&mut runtime, inspector));
    #[cfg(not(feature = "tools"))]
    let played = app::run(&mut runtime);
    let recorded =
        runtime.recorder.take().map_or(Ok(()), |recorder| recorder.finish(&runtime.game)).map_err(unwritable);
    Ok(played.map_err(Problem::new).and(recorded)?)
}
