//! Joins a game to the backends. The window and the headless playtest both drive one of these.

pub mod confinement;
pub mod crash;
pub mod hints;
pub mod icon;
mod neighbours;
mod options;
#[cfg(packs)]
pub mod packed;
mod recorder;
mod reload;
mod saves;
mod videos;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::recorder::Recorder;
use self::videos::Videos;
use crate::backend::audio::Audio;
use crate::backend::load::store::Store;
use crate::backend::load::{self, picture};
use crate::backend::render::{Gpu, Renderer};
use crate::backend::speech::Speaker;
use crate::content::Content;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::game::Game;
use crate::platform::terminal;
use crate::story::Project;
use crate::story::begin;
use crate::story::host::{ScriptHost, Scripts};
use crate::story::random::Random;
use crate::story::registry::Registry;
use crate::ui::input::Input;
use crate::ui::{MenuPage, ShellRequest};

/// Reads a game's files and runs its scripts' declarations.
pub fn open(folder: &Path, options: &load::LoadOptions) -> Result<Scripts, Vec<Problem>> {
    start_scripts(folder, load::game(folder, options)?)
}

pub fn start_scripts(folder: &Path, content: Content) -> Result<Scripts, Vec<Problem>> {
    let (host, registry) = start_host(folder, &content)?;
    let problems = crate::story::registry_check::problems(&content, &registry);
    if problems.is_empty() {
        Ok(Scripts::new(Arc::new(Project { content, registry }), host))
    } else {
        Err(problems)
    }
}

/// What a game's scripts declare, whether or not it fits the content.
pub fn declarations(folder: &Path, content: &Content) -> Result<Registry, Vec<Problem>> {
    start_host(folder, content).map(|(_, registry)| registry)
}

#[cfg(feature = "python")]
fn start_host(
    folder: &Path,
    content: &Content,
) -> Result<(Box<dyn ScriptHost>, Registry), Vec<Problem>> {
    crate::backend::python::PythonHost::load(folder, content, |registry| {
        crate::story::registry_check::problems(content, registry).is_empty()
    })
    .map(|(host, registry)| (Box::new(host) as _, registry))
}

#[cfg(not(feature = "python"))]
fn start_host(_: &Path, _: &Content) -> Result<(Box<dyn ScriptHost>, Registry), Vec<Problem>> {
    terminal::note("this Footlight was built without Python, so the game's scripts do not run");
    Ok((Box::new(crate::story::host::NoScripts), Registry::default()))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// In step with the wall clock: what is not ready in time is left out.
    Live,
    /// As fast as it can, waiting for whatever is needed.
    Exact,
}

pub struct Runtime {
    pub game: Game,
    pub audio: Audio,
    pub store: Store,
    /// None until something has to be drawn.
    pub renderer: Option<Renderer>,
    pub recorder: Option<Recorder>,
    /// Whether a film that runs out tells the game so. In a replay the recording does.
    pub ends_films: bool,
    /// A playtest saves where it says so, and nowhere else. An author's trials must not push out
    /// their real saves.
    pub autosaves: bool,
    pub wants_to_quit: bool,
    /// All that a playtest would have read aloud.
    pub read_aloud: Vec<String>,
    /// None once it has turned out that there is no speech service.
    speaker: Option<Speaker>,
    /// The language that the game was opened in, and what the content was last made for.
    first_language: Option<String>,
    applied: LanguageSettings,
    folder: PathBuf,
    pace: Pace,
    videos: Videos,
    hints: Option<hints::HintSearch>,
    neighbours: neighbours::Neighbours,
    saving: Option<saves::PendingSave>,
}

impl Runtime {
    pub fn new(folder: &Path, game: Game, audio: Audio, saves: PathBuf, pace: Pace) -> Self {
        let (store, videos) = (Store { folder: saves }, Videos::new(folder, pace));
        let first_language = game.project().content.reading.text.clone();
        Self {
            applied: LanguageSettings {
                text: first_language.clone(),
                ..LanguageSettings::default()
            },
            first_language,
            read_aloud: Vec::new(),
            speaker: Some(Speaker::default()),
            game,
            audio,
            store,
            renderer: None,
            recorder: None,
            ends_films: true,
            autosaves: pace == Pace::Live,
            wants_to_quit: false,
            folder: folder.to_owned(),
            pace,
            videos,
            hints: None,
            neighbours: Default::default(),
            saving: None,
        }
    }

    pub fn use_gpu(&mut self, gpu: Gpu) -> Result<(), String> {
        let (folder, content) = (self.folder.clone(), &self.game.project().content);
        let renderer = Renderer::new(
            gpu,
            content.size,
            Arc::new(move |path| picture::read(&folder.join(path))),
        )?;
        let lights = content.scenes.values().map(|scene| scene.set.lights.len()).max();
        self.renderer.insert(renderer).expect_lights(lights.unwrap_or(0));
        Ok(())
    }

    /// Runs one tick. The problems that it returns have been shown to the player, and the game goes
    /// on.
    pub fn tick(&mut self, input: Option<Input>) -> Vec<Problem> {
        let has_film_ended =
            self.ends_films && self.videos.is_film_over() && !self.game.ui.is_paused();
        let input = input
            .or(self.game.ui.needs_release_event().then_some(Input::Rest))
            .or(has_film_ended.then_some(Input::FilmEnded));
        if let Some(recorder) = &mut self.recorder {
            recorder.begin_tick(input);
        }
        let output = self.game.tick(input);
        self.follow_blockout();
        if let Some(recorder) = &mut self.recorder {
            recorder.end_tick(output.was_played);
        }
        let mut problems = self.videos.follow_film(
            self.game.stage().film.as_ref(),
            output.was_played,
            &mut self.audio,
        );
        self.game.film_seconds = self.videos.film_seconds();
        problems.extend(self.audio.tick(&output.sound));
        for problem in problems {
            self.game.report(problem);
        }
        self.advance_save(false);
        for request in output.requests {
            self.run_request(request);
        }
        self.follow_hints();
        self.game.take_problems()
    }

    fn run_request(&mut self, request: ShellRequest) {
        if matches!(
            request,
            ShellRequest::ListSlots
                | ShellRequest::Autosave
                | ShellRequest::Save(_)
                | ShellRequest::Load(_)
                | ShellRequest::NewGame
        ) {
            self.advance_save(true);
        }
        let outcome = match request {
            ShellRequest::Quit => return self.quit(),
            ShellRequest::ListSlots => return self.game.ui.show_slots(self.list_slots()),
            ShellRequest::Options => return self.change_options(),
            ShellRequest::ReadAloud(text) => return self.speak(text),
            ShellRequest::NewGame => self.begin(None, None),
            ShellRequest::Title if !self.prepare_to_quit() => return,
            ShellRequest::Title => self.begin(None, None).map(|()| self.game.open_page(MenuPage::Title)),
            ShellRequest::Autosave if !self.autosaves => return,
            ShellRequest::Autosave => return self.begin_saving(self.store.next_autosave(), false),
            ShellRequest::Save(slot) => return self.begin_saving(&slot, true),
            ShellRequest::Load(slot) => self.load(&slot).map(|losses| match losses[..] {
                [] => self.tell("Loaded.", &[]),
                _ => {
                    self.tell("Loaded. Part of this save is no longer in the game, so a copy of it will be kept.", &[])
                }
            }),
        };
        outcome.unwrap_or_else(|failure| self.tell_failure(failure));
    }

    /// Ends the game, unless what has been played could not be saved.
    pub fn quit(&mut self) {
        self.wants_to_quit = self.wants_to_quit || self.prepare_to_quit();
    }

    fn tell_failure(&mut self, failure: String) {
        if self.pace == Pace::Live {
            terminal::log(&failure);
        }
        self.game.ui.notify(failure);
    }

    /// Shows one of the engine's own messages.
    pub fn tell(&mut self, message: &str, values: &[(&str, &str)]) {
        self.game.ui.notify(self.game.project().content.translations.menu_with(message, values));
    }

    fn speak(&mut self, text: String) {
        let language = &self.game.project().content.translations.language;
        if self.pace == Pace::Exact {
            self.read_aloud.push(text);
        } else if self.speaker.take_if(|speaker| !speaker.say(&text, language)).is_some() {
            self.tell("This system has no speech service.", &[]);
        }
    }

    /// Starts a new game. `chapter` and `scene` start it somewhere else, for authors.
    pub fn begin(&mut self, chapter: Option<&str>, scene: Option<&str>) -> Result<(), String> {
        let mut story = begin(self.game.project(), chapter, scene)?;
        if self.pace == Pace::Live {
            *story.random_mut() = Random(RandomState::new().hash_one(()));
        }
        self.game.restart(story);
        // A recording holds the game as it starts, chance and all.
        if self.recorder.is_some() { self.restore(&self.game.save()).map(drop) } else { Ok(()) }
    }

    /// Brings the renderer's canvas up to date, and says whether it changed. In live play the last
    /// picture stays until a new shot's files are decoded. An error is the device's.
    pub fn draw(&mut self) -> Result<bool, String> {
        let Some(renderer) = &mut self.renderer else { return Ok(false) };
        let frame = self.game.frame();
        if self.pace == Pace::Live {
            if let Some(pictures) =
                self.neighbours.pictures(self.game.project(), &self.game.story().state().scene)
            {
                renderer.expect(&pictures);
            }
            if !renderer.is_ready_for(&frame) {
                return Ok(false);
            }
        }
        let problems = self.videos.show(&frame, self.game.shown().clock, renderer);
        let has_changed = renderer.draw(frame)?;
        for letter in self.game.ui.take_missing_glyphs() {
            terminal::warning(format_args!(
                "no font has a glyph for `{letter}` (U+{:04X}); add one that does to `fonts.fallbacks` in theme.toml",
                letter as u32
            ));
        }
        for problem in problems.into_iter().chain(renderer.take_problems()) {
            self.game.report(problem);
        }
        Ok(has_changed)
    }

    #[cfg(all(feature = "bench", feature = "tools"))]
    pub fn is_loading(&mut self) -> bool {
        self.renderer.as_mut().is_some_and(|renderer| !renderer.has_drawn(&self.game.frame()))
    }

    #[cfg(all(feature = "bench", feature = "tools"))]
    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }
}
