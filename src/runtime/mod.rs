//! Joins a game to the backends. The window and the headless playtest both drive one of these.

mod assets;
pub mod confinement;
pub mod controls;
#[cfg(not(web))]
pub mod crash;
pub mod gamepad;
mod governor;
pub mod hints;
#[cfg(not(web))]
pub mod icon;
mod motion;
mod neighbours;
mod opening;
mod options;
#[cfg(not(web))]
pub mod packed;
mod pictures;
mod profile;
#[cfg(not(web))]
mod recorder;
#[cfg(feature = "tools")]
mod reload;
mod saves;
pub mod store;
#[cfg(test)]
mod tests;
mod videos;

use std::collections::VecDeque;
use std::sync::Arc;

use self::assets::{Assets, fetch_all};
#[cfg(feature = "tools")]
pub use self::opening::declarations;
pub use self::opening::{open, start_scripts};
#[cfg(feature = "tools")]
pub use self::profile::PROFILE_FILE;
#[cfg(not(web))]
pub use self::recorder::Recorder;
use self::store::Store;
use self::videos::Videos;
use crate::backend::audio::Audio;
use crate::backend::render::Renderer;
use crate::backend::speech::Speaker;
use crate::content::image::ImageFile;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::frame::Soundscape;
use crate::game::{Game, PlayerMove};
use crate::platform::{Platform, terminal};
use crate::story::random::Random;
use crate::story::{Project, begin};
use crate::ui::input::Input;
use crate::ui::{MenuPage, ShellRequest};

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
    #[cfg(not(web))]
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
    /// As it was last read or written. None if it is not kept.
    kept_profile: Option<crate::save::Profile>,
    platform: Platform,
    assets: Assets,
    /// Each tick takes one.
    inputs: VecDeque<Input>,
    /// What waits for late bytes: the last tick's sound, and pictures to decode ahead.
    late_sound: Option<Soundscape>,
    late_pictures: Option<Vec<ImageFile>>,
    pace: Pace,
    videos: Videos,
    hints: Option<hints::HintSearch>,
    neighbours: neighbours::Neighbours,
    motion: motion::Motion,
    /// The tick that the looping videos on screen are at.
    shown_clock: u64,
    /// None in a playtest, whose pictures must not depend on the machine.
    governor: Option<governor::Governor>,
    saving: Option<saves::PendingSave>,
    /// Whether the last `draw` had to wait for files.
    is_picture_late: bool,
    pictures_drawn: u64,
    /// The story's scene when a picture was last brought up to date.
    drawn_scene: String,
}

impl Runtime {
    pub fn new(platform: Platform, mut game: Game, audio: Audio, pace: Pace) -> Self {
        game.ui.has_transitions = pace == Pace::Live;
        let (store, videos) = (Store(platform.saves.clone()), Videos::new(&platform, pace));
        let first_language = game.project().content.locale.reading.text.clone();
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
            #[cfg(not(web))]
            recorder: None,
            ends_films: true,
            autosaves: pace == Pace::Live,
            wants_to_quit: false,
            kept_profile: None,
            platform,
            assets: Assets::default(),
            inputs: VecDeque::new(),
            late_sound: None,
            late_pictures: None,
            pace,
            videos,
            hints: None,
            neighbours: Default::default(),
            motion: Default::default(),
            shown_clock: 0,
            governor: None,
            saving: None,
            is_picture_late: false,
            pictures_drawn: 0,
            drawn_scene: String::new(),
        }
    }

    /// Loads what the next tick needs. False while some of its bytes are late.
    pub fn is_ready(&mut self) -> bool {
        if let Some(sound) =
            self.late_sound.take_if(|sound| fetch_all(&self.platform, sound.files()))
        {
            for problem in self.audio.tick(&sound) {
                self.game.report(problem);
            }
        }
        let has_assets = self.assets.require(&self.platform, self.game.needs_for_tick());
        for problem in std::mem::take(&mut self.assets.problems) {
            self.game.report(problem);
        }
        // Nothing on the title is timed by its music, so that comes in when it has arrived.
        has_assets && (self.late_sound.is_none() || self.game.ui.is_on_title())
    }

    /// Runs one tick, unless it is not ready; its input then waits for the next. The problems that
    /// it returns have been shown to the player, and the game goes on.
    pub fn tick(&mut self, input: Option<Input>) -> Vec<Problem> {
        self.inputs.extend(input);
        if !self.is_ready() {
            return Vec::new();
        }
        let input = self.inputs.pop_front();
        self.motion.ticks += 1;

        let has_film_ended =
            self.ends_films && self.videos.is_film_over() && !self.game.ui.is_paused();
        let input = input
            .or(self.game.ui.needs_release_event().then_some(Input::Rest))
            .or(has_film_ended.then_some(Input::FilmEnded));
        let turn = self.game.interpret(input);
        let is_played = turn.is_played;
        #[cfg(not(web))]
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_played) {
            recorder.begin_tick(turn.player_move.as_ref(), &self.game);
        }
        turn.player_move.iter().for_each(|made| self.note_move(made));
        let output = self.game.tick(turn);
        self.follow_blockout();
        #[cfg(not(web))]
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_played) {
            recorder.end_tick(self.game.is_player_on_the_way());
        }
        let problems =
            self.videos.follow_film(self.game.stage().film.as_ref(), is_played, &mut self.audio);
        self.game.film_seconds = self.videos.film_seconds();

        for problem in problems {
            self.game.report(problem);
        }
        #[cfg(web)]
        crate::backend::video::set_film_volume(output.sound.film_volume);
        self.late_sound = Some(output.sound);
        // What is read aloud may be under the pointer, in a scene that has just been entered.
        if self.is_ready()
            && let Some(text) = self.game.narrate()
        {
            self.speak(text);
        }
        self.advance_save(false);
        for request in output.requests {
            self.run_request(request);
        }
        self.follow_hints();
        self.game.take_problems()
    }

    /// Called before a move is made. A film that has ended must not end one that a rewind starts.
    pub fn note_move(&mut self, player_move: &PlayerMove) {
        if *player_move == PlayerMove::Rewind {
            self.videos.forget_film();
        }
    }

    /// Follows F4 in a game that has blockout files.
    fn follow_blockout(&mut self) {
        let (project, is_wanted) =
            (self.game.project().clone(), self.game.ui.debug_layers.blockout);
        if !project.content.counterparts.is_empty() && project.content.is_blockout != is_wanted {
            let swapped =
                Project::new(project.content.with_blockouts(is_wanted), project.registry.clone());
            self.videos.forget_film();
            self.game
                .reload_with(|scripts| scripts.project = Arc::new(swapped))
                .unwrap_or_else(|cause| self.game.report(Problem::new(cause)));
        }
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
            ShellRequest::Profile => return self.keep_profile(),
            ShellRequest::Achieved(_) if self.pace == Pace::Exact => return,
            ShellRequest::Achieved(id) => return self.game.tell_of_achievement(&id),
            ShellRequest::NewGame => self.begin(None, None).map(|()| self.game.ui.teach()),
            ShellRequest::Title if !self.prepare_to_quit() => return,
            ShellRequest::Title => self.begin(None, None).map(|()| self.open_title()),
            ShellRequest::Autosave if !self.autosaves => return,
            ShellRequest::Autosave => return self.begin_saving(self.store.next_autosave(), false),
            ShellRequest::Save(slot) => {
                #[cfg(not(web))]
                if let Some(recorder) = &mut self.recorder {
                    recorder.save(&slot);
                }
                return self.begin_saving(&slot, true);
            }
            ShellRequest::Load(slot) => self.load(&slot).map(|losses| match losses[..] {
                [] => self.tell("Loaded.", &[]),
                _ => {
                    self.tell("Loaded. Part of this save is no longer in the game, so a copy of it will be kept.", &[])
                }
            }),
        };
        outcome.unwrap_or_else(|failure| self.tell_failure(failure));
    }

    pub fn open_title(&mut self) {
        if let Some(request) = self.game.ui.open(MenuPage::Title) {
            self.run_request(request);
        }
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
        self.game
            .ui
            .notify(self.game.project().content.locale.translations.menu_with(message, values));
    }

    fn speak(&mut self, text: String) {
        let language = &self.game.project().content.locale.translations.language;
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
            *story.random_mut() = Random(jiff::Timestamp::now().as_nanosecond() as u64);
        }
        self.game.restart(story);
        // A recording holds the game as it starts, chance and all.
        #[cfg(not(web))]
        if self.recorder.is_some() {
            self.restore(&self.game.save())?;
        }
        Ok(())
    }

    #[cfg(feature = "bench")]
    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }
}
