//! Runs playtests on a game in a folder, and keeps what they leave in another.

use std::path::{Path, PathBuf};

use super::Playtest;
use super::runner::{Output, Runner};
#[cfg(feature = "tools")]
use super::trial::{RunMode, Trial, Watcher};
use crate::backend::audio::Audio;
use crate::backend::render::Gpu;
use crate::content::problem::Problem;
use crate::game::Game;
use crate::platform::{Platform, output};
use crate::runtime::{Pace, Runtime};
use crate::save::Profile;
use crate::story::Story;
use crate::story::host::Scripts;
use crate::ui::options::Options;

struct OutputFolder(PathBuf);

impl Output for OutputFolder {
    fn text(&mut self, file: &str, text: &str) -> Result<(), String> {
        let path = self.0.join(file);
        output::generate(&path, text.as_bytes())
            .map_err(|error| output::unwritable(&path, error).to_string())
    }

    fn screenshot(&mut self, file: &str, runtime: &mut Runtime) -> Result<(), String> {
        if runtime.renderer.is_none() {
            runtime.use_gpu(Gpu::headless()?)?;
        }
        runtime.draw()?;
        let renderer = runtime.renderer.as_ref().ok_or("nothing draws")?;
        output::write_png(&renderer.screenshot()?, &self.0.join(file))
    }
}

/// A loaded game that playtests are run on, one after another.
pub struct Harness {
    pub folder: PathBuf,
    /// Where screenshots, states and saves go.
    pub out: PathBuf,
    /// All that has been heard, if it is being kept.
    pub tape: Option<Vec<f32>>,
    pub pace: Pace,
    /// Those that each run starts with.
    pub options: Options,
    #[cfg(feature = "tools")]
    pub watcher: Option<Watcher>,
    /// The lines of the last run whose walk a timer called off.
    #[cfg(feature = "tools")]
    pub interrupted: Vec<u32>,
    /// For runs that never rewind.
    pub forgets_past: bool,
    pub new_game: Story,
    /// Whether the profile is read from `out`, and written there.
    pub keeps_profile: bool,
    /// The one that the last such run began with. Runs that save elsewhere begin with it too.
    profile: Profile,
    /// None only while a run has them.
    scripts: Option<Scripts>,
}

impl Harness {
    pub fn new(folder: &Path, out: &Path, scripts: Scripts, new_game: Story) -> Self {
        Self {
            folder: folder.to_owned(),
            out: out.to_owned(),
            tape: None,
            pace: Pace::Exact,
            options: Options::default(),
            #[cfg(feature = "tools")]
            watcher: None,
            #[cfg(feature = "tools")]
            interrupted: Vec::new(),
            forgets_past: false,
            new_game,
            keeps_profile: false,
            profile: Profile::default(),
            scripts: Some(scripts),
        }
    }

    pub fn run(&mut self, playtest: &Playtest) -> Result<(), Problem> {
        let mut runner = self.begin(&self.saves(), self.tape.is_some())?;
        let outcome = playtest.run_on(&mut runner, 0);
        self.end(runner);
        outcome
    }

    pub fn saves(&self) -> PathBuf {
        self.out.join("saves")
    }

    /// A new game whose saves go in `saves`.
    fn begin(&mut self, saves: &Path, is_heard: bool) -> Result<Runner, Problem> {
        let mut game = Game::new(self.take_scripts()?, self.new_game.clone());
        (game.ui.options, game.forgets_past) = (self.options.clone(), self.forgets_past);
        let platform = Platform::desktop(&self.folder, saves);
        let audio =
            if is_heard { Audio::on_tape(&platform.files) } else { Audio::silent(&platform.files) };
        game.set_profile(self.profile.clone());
        let mut runtime = Runtime::new(platform, game, audio, self.pace);
        if self.keeps_profile && saves == self.saves() {
            runtime.read_profile();
            self.profile = runtime.game.profile().clone();
        }
        let output = Box::new(OutputFolder(self.out.clone()));
        Ok(Runner {
            #[cfg(feature = "tools")]
            trial: Trial::watched_by(self.watcher.take()),
            ..Runner::new(runtime, output)
        })
    }

    fn end(&mut self, mut runner: Runner) {
        #[cfg(feature = "tools")]
        {
            self.watcher = runner.trial.watcher.take();
            self.interrupted = std::mem::take(&mut runner.trial.interrupted);
        }
        if let Some(tape) = &mut self.tape {
            tape.extend(runner.runtime.audio.take_tape());
        }
        self.scripts = Some(runner.into_scripts());
    }

    /// No playtest can be run until they are given back.
    pub fn take_scripts(&mut self) -> Result<Scripts, Problem> {
        self.scripts.take().ok_or_else(|| Problem::new("an earlier run has crashed"))
    }
}

#[cfg(feature = "tools")]
impl Harness {
    /// Gives `play` a new game whose saves go in `saves`.
    pub fn session<T>(
        &mut self,
        mode: RunMode,
        saves: &Path,
        play: impl FnOnce(&mut Runner) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let mut runner = self.begin(saves, self.tape.is_some() && mode == RunMode::Watched)?;
        runner.trial.mode = mode;
        let outcome = play(&mut runner);
        self.end(runner);
        outcome
    }

    pub fn give_scripts(&mut self, scripts: Scripts) {
        self.scripts = Some(scripts);
    }

    /// Adds a save from each step of a playtest, with its line, for as far as the playtest goes.
    pub fn collect_saves(
        &mut self,
        playtest: &Playtest,
        slots: &Path,
        saves: &mut Vec<(u32, crate::save::Save)>,
    ) -> Result<(), Problem> {
        self.session(RunMode::Saved, slots, |runner| {
            let outcome = playtest.run_on(runner, 0);
            saves.append(&mut runner.trial.saves);
            outcome
        })
    }
}

pub fn scratch_folder() -> Result<tempfile::TempDir, Problem> {
    let folder = tempfile::Builder::new().prefix("footlight-").tempdir();
    folder.map_err(|error| Problem::new(format!("no temporary folder could be made: {error}")))
}
