//! One tick of a sixtieth of a second: input in, and a picture and sounds out. The same inputs
//! always give the same ticks.
//!
//! Each part owns its state and borrows the `World`. `Director` joins those that share the stage,
//! `HandlerRunner` drives it, and `Game` joins the two to the interface.

mod acting;
mod by_name;
mod cutscenes;
mod debug;
mod director;
mod figures;
#[cfg(feature = "tools")]
mod fitting;
mod handlers;
mod moves;
pub mod needs;
mod news;
mod noise;
mod notebook;
mod panes;
mod particles;
mod performing;
mod picking;
mod picture;
mod player;
mod rewind;
mod routines;
mod saving;
mod scenery;
mod screen;
mod sound;
mod steering;
#[cfg(test)]
mod tests;
mod transcript;
mod views;
#[cfg(not(web))]
mod wording;
#[cfg(feature = "tools")]
mod workshop;
mod world;

use self::world::Dissolve;
use std::sync::Arc;

use self::debug::HotspotOverlayCache;
use self::director::Director;
use self::handlers::HandlerRunner;
pub use self::moves::{PlayerMove, Turn};
use self::news::Belongings;
use self::picture::Shown;
pub use self::player::Gait;
use self::steering::Steering;
use self::transcript::Transcript;
use self::views::Views;
use crate::content::problem::Problem;
use crate::frame::{Frame, FrameLayer, Soundscape};
use crate::save::{Loss, Profile, Save};
use crate::stage::Stage;
use crate::stage::cutscene::PlayingCutscene;
use crate::story::host::Scripts;
use crate::story::step::Choice;
use crate::story::{Project, Story};
use crate::ui::options::Options;
use crate::ui::{MenuPage, ShellRequest, Ui};

pub struct Game {
    director: Director,
    handlers: HandlerRunner,
    steering: Steering,
    views: Views,
    belongings: Belongings,
    pub ui: Ui,
    /// How far the film has played. It decides only which subtitle shows.
    pub film_seconds: f64,
    /// In a playtest, timers may run out only when it says so.
    pub holds_timers: bool,
    /// Whether no moment is kept to rewind to, which spares a save before every action.
    pub forgets_past: bool,
    /// Those that the player has been shown.
    problems: Vec<Problem>,
    requests: Vec<ShellRequest>,
    overlay_cache: HotspotOverlayCache,
}

/// What a tick gives, beside the picture.
pub struct TickOutput {
    pub sound: Soundscape,
    pub requests: Vec<ShellRequest>,
}

/// Starting, ticking and drawing.
impl Game {
    pub fn new(scripts: Scripts, story: Story) -> Self {
        let mut game = Self {
            ui: Ui::new(&scripts.project.content, Options::default()),
            director: Director::new(scripts),
            handlers: HandlerRunner::default(),
            steering: Steering::default(),
            views: Views::default(),
            belongings: Belongings::default(),
            film_seconds: 0.0,
            holds_timers: false,
            forgets_past: false,
            problems: Vec::new(),
            requests: Vec::new(),
            overlay_cache: HotspotOverlayCache::default(),
        };
        game.restart(story);
        game
    }

    /// Fades in on a new game.
    pub fn restart(&mut self, story: Story) {
        self.handlers.start_over(&mut self.director, story);
        self.steering = Steering::default();
        self.ui.reset();
        self.note_belongings();
        let world = &mut self.director.world;
        world.past = Default::default();
        world.transcript.log.clear();
        world.stage.darkness = 1.0;
        world.stage.fade_in();
    }

    /// Ends the game, and gives back its scripts for another.
    pub fn into_scripts(mut self) -> Scripts {
        self.restart(self.story().clone());
        self.director.world.scripts.fixed_rolls.clear();
        self.director.world.scripts
    }

    pub fn tick(&mut self, Turn { player_move, is_played }: Turn) -> TickOutput {
        if player_move.is_some_and(|made| self.make(made).is_err()) {
            self.tell_unreachable();
        }
        self.ui.tick(is_played);
        if is_played {
            self.update_ui();
            self.play_tick();
            self.update_ui();
            self.announce();
            // A view that fails is reported even if nothing is drawn.
            for (id, _) in self.screens_up() {
                self.views.of_screen(&mut self.director.world, &id);
            }
        }
        self.show_problems();

        let mut sounds = std::mem::take(&mut self.director.world.sounds);
        sounds.clicks = self.ui.take_sounds();
        let lines = self.director.cutscenes.speech(&self.director.world);
        let is_held = self.cutscene().is_some_and(|playing| playing.is_held);
        let sound = sounds.into_soundscape(
            (self.story(), self.stage()),
            &self.shown(),
            &self.ui,
            &lines,
            is_held,
        );
        TickOutput { sound, requests: std::mem::take(&mut self.requests) }
    }

    /// What is new on the screen, for a player who has it read aloud.
    pub fn narrate(&mut self) -> Option<String> {
        if !self.ui.options.self_voicing {
            return None;
        }
        let project = self.project().clone();
        let screen = self.screen(&project.content);
        self.ui.narrate(&screen)
    }

    /// The assets that must be loaded before the next tick.
    pub fn needs_for_tick(&self) -> needs::Needs {
        if self.is_behind_title() { Vec::new() } else { needs::for_tick(&self.director.world) }
    }

    /// Whether the title has a picture of its own, and so can be shown before any scene is read.
    fn is_behind_title(&self) -> bool {
        self.ui.is_on_title() && self.project().content.theme.title_background.is_some()
    }

    /// Those that must be loaded before the next frame.
    pub fn needs_for_frame(&self) -> needs::Needs {
        if self.is_behind_title() {
            return Vec::new();
        }
        let mut assets = self.needs_for_tick();
        let staged = self.cutscene().and_then(PlayingCutscene::on_screen).map(|(story, _)| story);
        for story in staged.into_iter().chain([self.story()]) {
            assets.extend(needs::for_picture(&self.project().content, story, story.scene()));
        }
        let quality = self.ui.effort().quality;
        assets.extend(needs::for_shot(self.shown().shot, quality));
        if let Some(Dissolve { project, story, .. }) = &self.director.world.dissolve {
            assets.extend(needs::for_picture(&project.content, story, story.scene()));
            assets.extend(needs::for_shot(story.current_shot(&project.content), quality));
        }
        let cast = &self.project().content.cast;
        assets.extend(
            self.views.models().filter_map(|actor| Some(cast.get(actor)?.model.clone()? as _)),
        );
        assets
    }

    fn play_tick(&mut self) {
        let is_free = self.accepts_actions();
        if is_free && self.steering.would_start(self.ui.steering()) {
            self.set_off();
        }
        let director = &mut self.director;
        self.steering.tick(&mut director.world, &mut director.player, self.ui.steering(), is_free);
        director.world.stage.has_reduced_motion = self.ui.options.reduced_motion;
        director.tick_stage(self.handlers.activity());

        let mut walked = Ok(());
        if self.handlers.is_play_on(director) {
            walked = director.player.follow(&mut director.world);
            if !self.holds_timers {
                director.world.story.count_down();
            }
        }
        self.handlers.tick(director);
        if self.handlers.take_autosave(director) {
            self.requests.push(ShellRequest::Autosave);
        }
        director.tick_routines();

        let world = &mut director.world;
        let private_stage =
            director.cutscenes.playing.as_ref().and_then(PlayingCutscene::on_screen);
        let (story, stage) =
            private_stage.map_or((&world.story, &world.stage), |(story, stage)| (story, stage));
        world.sounds.add_footsteps(&world.project.content, story, stage);
        if walked.is_err() {
            self.tell_unreachable();
        }
    }

    pub fn frame(&mut self) -> Frame {
        let project = self.project().clone();
        let mut frame = picture::frame(&self.director, &mut self.ui, &mut self.overlay_cache);
        let screen = self.screen(&project.content);
        let drawn = self.ui.draw(&screen);
        frame.add_sprites(FrameLayer::Underlays, drawn.in_scene);
        frame.add_sprites(FrameLayer::Interface, drawn.over);
        frame.density = self.ui.density();
        frame
    }

    /// The scene alone, with no fade, notebook or interface.
    pub fn scene_frame(&self) -> Frame {
        self.shown().scene_frame(&self.ui)
    }

    pub fn open_page(&mut self, page: MenuPage) {
        self.requests.extend(self.ui.open(page));
    }

    /// Shows the player a problem, such as a file that would not open.
    pub fn report(&mut self, problem: Problem) {
        self.ui.notify(problem.to_string());
        self.problems.push(problem);
    }

    fn show_problems(&mut self) {
        for problem in std::mem::take(&mut self.director.world.problems) {
            self.report(problem);
        }
    }

    /// All that has been reported since this was last asked.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.show_problems();
        std::mem::take(&mut self.problems)
    }

    /// The time and the thumbnail are left for the caller to add.
    pub fn save(&self) -> Save {
        let log = self.transcript().saved(self.handlers.lines_behind(&self.director));
        Save { log, ..saving::save(&self.director, &self.handlers) }
    }

    /// On an error, which says why the save is refused, the game goes on untouched.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Loss>, String> {
        let logged = self.transcript().log.len();
        let losses = self.resume(save)?;
        self.director.world.past = Default::default();
        let world = &mut self.director.world;
        world.transcript.restore(logged, &save.log);
        world.transcript.translate(&world.project.content.locale.translations);
        self.handlers.note_lines_behind(save.log.len());
        Ok(losses)
    }

    /// The same for a moment of this very playthrough, which keeps its log and its past.
    pub fn resume(&mut self, save: &Save) -> Result<Vec<Loss>, String> {
        let losses = saving::load(&mut self.director, &mut self.handlers, save)?;
        self.steering = Steering::default();
        self.note_belongings();
        Ok(losses)
    }

    pub fn profile(&self) -> &Profile {
        &self.director.world.profile
    }

    /// A running handler goes on with the values that it began with.
    pub fn set_profile(&mut self, profile: Profile) {
        let world = &mut self.director.world;
        if !self.handlers.is_running() {
            profile.write_into(&world.project, &mut world.story);
        }
        world.profile = profile;
    }

    /// Goes on from the same moment, once `change` has changed the scripts or their project.
    pub fn reload_with(&mut self, change: impl FnOnce(&mut Scripts)) -> Result<(), String> {
        let outcome = saving::reload(&mut self.director, &mut self.handlers, change);
        self.steering = Steering::default();
        self.views = Views::default();
        self.note_belongings();
        self.ui.restyle(&self.director.world.project.content);
        outcome
    }
}

/// Looking at the game.
impl Game {
    pub fn project(&self) -> &Arc<Project> {
        &self.director.world.project
    }

    pub fn scripts_mut(&mut self) -> &mut Scripts {
        &mut self.director.world.scripts
    }

    pub fn story(&self) -> &Story {
        &self.director.world.story
    }

    pub fn stage(&self) -> &Stage {
        &self.director.world.stage
    }

    pub fn transcript(&self) -> &Transcript {
        &self.director.world.transcript
    }

    pub fn cutscene(&self) -> Option<&PlayingCutscene> {
        self.director.cutscenes.playing.as_ref()
    }

    /// The shot, stage and framing on screen, which during a cutscene may not be the game's own.
    pub fn shown(&self) -> Shown<'_> {
        Shown::new(&self.director, &self.ui)
    }

    /// The options that the player must pick from, if any.
    pub fn menu(&self) -> &[Choice] {
        self.handlers.menu(&self.director)
    }

    /// The prompt of the question that the player must answer, if any.
    pub fn question(&self) -> Option<&String> {
        self.handlers.question(&self.director)
    }

    /// Whether a cutscene, a film or a chapter's card has the screen.
    fn is_cinematic(&self) -> bool {
        let (director, stage) = (&self.director, self.stage());
        stage.film.is_some()
            || stage.card.is_some()
            || director.holds_player()
            || director.cutscenes.is_awaited()
    }

    /// Whether the player may use a screen that is offered.
    pub fn accepts_presses(&self) -> bool {
        self.handlers.accepts_presses(&self.director)
    }

    /// The story as it was before the running handler, or with none as it is.
    pub fn checkpoint(&self) -> &Story {
        self.handlers.transaction().map_or(self.story(), |transaction| &transaction.checkpoint)
    }

    /// How many steps the running handler has finished; none if no handler runs.
    pub fn steps_done(&self) -> Option<usize> {
        self.handlers.transaction().map(|transaction| transaction.journal.entries.len())
    }

    #[cfg(feature = "tools")]
    pub fn is_answering_timer(&self) -> bool {
        self.handlers.is_running()
            && matches!(self.checkpoint().queue().front(), Some(crate::story::Event::Timer { .. }))
    }

    pub fn is_player_on_the_way(&self) -> bool {
        self.director.player.walk.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.handlers.is_game_over(&self.director)
    }

    /// Whether the player may click on the scene.
    pub fn accepts_actions(&self) -> bool {
        self.handlers.accepts_actions(&self.director)
    }

    /// Whether nothing more will happen, timers and routines aside, until the player acts.
    pub fn is_waiting(&self) -> bool {
        let (story, stage) = (self.story(), self.stage());
        let is_still = !self.is_player_on_the_way()
            && stage.bodies.get(story.player()).is_none_or(|body| body.is_still());
        let is_choosing =
            !self.menu().is_empty() && (self.handlers.is_running() || story.queue().is_empty());
        self.ui.is_paused()
            || self.is_over()
            || is_choosing
            || self.question().is_some()
            || (story.top_screen().is_some() && self.accepts_presses() && stage.darkness == 0.0)
            || (self.accepts_actions() && is_still && stage.darkness == 0.0)
    }
}
