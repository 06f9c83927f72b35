//! Joins a game to the backends. The window and the headless playtest both drive one of these.

mod recorder;
mod saves;
mod videos;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::recorder::Recorder;
use self::videos::Videos;
use crate::backend::audio::Audio;
use crate::backend::load::store::Store;
use crate::backend::load::{self, picture};
use crate::backend::render::{Gpu, Renderer};
use crate::content::Content;
use crate::content::problem::Problem;
use crate::frame::Frame;
use crate::game::Game;
use crate::story::Book;
use crate::story::host::{ScriptHost, Scripts};
use crate::story::registry::Registry;
use crate::ui::{Errand, Input};

/// Reads a game's files and runs its scripts' declarations.
pub fn open(folder: &Path, options: &load::Options) -> Result<Scripts, Vec<Problem>> {
    let content = load::game(folder, options)?;
    let (host, registry) = start_host(folder, &content)?;
    let problems = registry.problems(&content);
    if problems.is_empty() { Ok(Scripts::new(Arc::new(Book { content, registry }), host)) } else { Err(problems) }
}

#[cfg(feature = "python")]
fn start_host(folder: &Path, content: &Content) -> Result<(Box<dyn ScriptHost>, Registry), Vec<Problem>> {
    crate::backend::python::PythonHost::load(folder, content).map(|(host, registry)| (Box::new(host) as _, registry))
}

#[cfg(not(feature = "python"))]
fn start_host(_: &Path, _: &Content) -> Result<(Box<dyn ScriptHost>, Registry), Vec<Problem>> {
    eprintln!("note: this Footlight was built without Python, so the game's scripts do not run");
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
    pub wants_to_quit: bool,
    folder: PathBuf,
    pace: Pace,
    videos: Videos,
}

impl Runtime {
    pub fn new(folder: &Path, game: Game, audio: Audio, saves: PathBuf, pace: Pace) -> Self {
        let (store, videos) = (Store { folder: saves }, Videos::new(folder, pace));
        Self {
            game,
            audio,
            store,
            renderer: None,
            recorder: None,
            ends_films: true,
            wants_to_quit: false,
            folder: folder.to_owned(),
            pace,
            videos,
        }
    }

    pub fn use_gpu(&mut self, gpu: Gpu) -> Result<(), String> {
        let folder = self.folder.clone();
        self.renderer = Some(Renderer::new(
            gpu,
            self.game.book.content.size,
            Box::new(move |path| picture::read(&folder.join(path))),
        )?);
        Ok(())
    }

    /// Runs one tick. The problems that it returns have been shown to the player, and the game goes on.
    pub fn tick(&mut self, input: Option<Input>) -> Vec<Problem> {
        let input = input.or((self.ends_films && self.videos.is_film_over()).then_some(Input::FilmEnded));
        let output = self.game.tick(input);
        if let Some(recorder) = self.recorder.as_mut().filter(|_| output.was_played) {
            recorder.tick(input);
        }
        let mut problems = self.videos.follow_film(self.game.stage.film.as_ref(), &self.audio);
        problems.extend(self.audio.tick(&output.sound));
        problems.into_iter().for_each(|problem| self.game.report(problem));
        for errand in output.errands {
            self.run_errand(errand);
        }
        self.game.take_problems()
    }

    fn run_errand(&mut self, errand: Errand) {
        let notice = match errand {
            Errand::Quit => return self.wants_to_quit = true,
            Errand::ListSlots => return self.game.ui.slots = self.list_slots(),
            // A playtest saves where it says so, and nowhere else.
            Errand::Autosave if self.pace == Pace::Exact => return,
            Errand::Autosave => self.save(self.store.next_autosave()).map(|()| None),
            Errand::Save(slot) => self.save(&slot).map(|()| Some("Saved.")),
            Errand::Load(slot) => self.load(&slot).map(|()| Some("Loaded.")),
        };
        match notice {
            Ok(done) => done.into_iter().for_each(|done| self.game.ui.notify(done.into())),
            Err(failure) => {
                if self.pace == Pace::Live {
                    eprintln!("{failure}");
                }
                self.game.ui.notify(failure);
            }
        }
    }

    /// Brings the renderer's canvas up to date, and says whether it changed. An error is the device's.
    pub fn draw(&mut self) -> Result<bool, String> {
        let frame = self.game.frame();
        self.draw_frame(frame)
    }

    fn draw_frame(&mut self, frame: Frame) -> Result<bool, String> {
        let Some(renderer) = &mut self.renderer else { return Ok(false) };
        let problems = self.videos.show(&frame, self.game.stage.clock, renderer);
        let has_changed = renderer.draw(frame)?;
        problems.into_iter().chain(renderer.take_problems()).for_each(|problem| self.game.report(problem));
        Ok(has_changed)
    }
}
