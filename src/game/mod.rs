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
mod handlers;
pub mod needs;
mod noise;
mod notebook;
mod particles;
mod performing;
mod picking;
mod picture;
mod player;
mod routines;
mod saving;
mod scenery;
mod screen;
mod sound;
mod steering;
#[cfg(test)]
mod tests;
mod transcript;
#[cfg(feature = "tools")]
mod workshop;
mod world;

use self::world::Dissolve;
use std::sync::Arc;

use glam::Vec2;

use self::debug::HotspotOverlayCache;
use self::director::Director;
use self::handlers::HandlerRunner;
use self::picture::Shown;
use self::player::{Gait, Unreachable};
use self::steering::Steering;
use self::transcript::Transcript;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::frame::{Frame, FrameLayer, Soundscape};
use crate::save::{Loss, Save};
use crate::stage::Stage;
use crate::stage::cutscene::PlayingCutscene;
use crate::story::host::Scripts;
use crate::story::plan::WalkPlan;
use crate::story::step::Choice;
use crate::story::{Action, Project, Story, Verb};
use crate::ui::input::{Button, Input};
use crate::ui::options::Options;
use crate::ui::{Intent, MenuPage, ShellRequest, Ui, UiData};

pub struct Game {
    director: Director,
    handlers: HandlerRunner,
    steering: Steering,
    pub ui: Ui,
    /// How far the film has played. It decides only which subtitle shows.
    pub film_seconds: f64,
    /// In a playtest, timers may run out only when it says so.
    pub holds_timers: bool,
    /// Those that the player has been shown.
    problems: Vec<Problem>,
    requests: Vec<ShellRequest>,
    overlay_cache: HotspotOverlayCache,
}

/// What a tick gives, beside the picture.
pub struct TickOutput {
    pub sound: Soundscape,
    pub requests: Vec<ShellRequest>,
    /// False if the game was paused, so that neither the tick nor its input touched the play.
    pub was_played: bool,
}

/// Starting, ticking and drawing.
impl Game {
    pub fn new(scripts: Scripts, story: Story) -> Self {
        let mut game = Self {
            ui: Ui::new(&scripts.project.content, Options::default()),
            director: Director::new(scripts),
            handlers: HandlerRunner::default(),
            steering: Steering::default(),
            film_seconds: 0.0,
            holds_timers: false,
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
        let world = &mut self.director.world;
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

    pub fn tick(&mut self, input: Option<Input>) -> TickOutput {
        let was_paused = self.ui.is_paused();
        let has_asked = input.is_some_and(|input| self.take_input(input));
        let was_played = !was_paused && !self.ui.is_paused() && !has_asked;
        self.ui.tick(was_played);
        if was_played {
            self.update_ui();
            self.play_tick();
            self.update_ui();
        }
        self.show_problems();

        let project = self.project().clone();
        let sounds = std::mem::take(&mut self.director.world.sounds);
        let lines = self.director.cutscenes.speech(&self.director.world);
        let is_held = self.cutscene().is_some_and(|playing| playing.is_held);
        let sound = sounds.into_soundscape(
            &project.content,
            self.story(),
            self.stage(),
            &self.ui,
            &lines,
            is_held,
        );
        TickOutput { sound, requests: std::mem::take(&mut self.requests), was_played }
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
        assets.extend(needs::for_shot(self.shown().shot));
        if let Some(Dissolve { project, story, .. }) = &self.director.world.dissolve {
            assets.extend(needs::for_picture(&project.content, story, story.scene()));
            assets.extend(needs::for_shot(story.current_shot(&project.content)));
        }
        assets
    }

    fn play_tick(&mut self) {
        let (is_free, director) = (self.accepts_actions(), &mut self.director);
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
        let stage = private_stage.map_or(&world.stage, |(_, stage)| stage);
        world
            .sounds
            .add_footsteps(stage, &world.story.current_scene(&world.project.content).footsteps);
        self.tell_if_unreachable(walked);
    }

    fn update_ui(&mut self) {
        let (has_menu, story) =
            (!self.menu().is_empty() || self.is_over(), &self.director.world.story);
        self.ui.follow(has_menu, |item| story.has_item(story.player(), item));
    }

    /// Returns whether the input was no part of the play, as a request to the shell is not.
    fn take_input(&mut self, input: Input) -> bool {
        if input == Input::FilmEnded {
            self.director.world.stage.film = None;
        }
        let project = self.project().clone();
        let screen = self.screen(&project.content);
        let Some(intent) = self.ui.handle(input, &screen) else {
            return matches!(input, Input::Finger(_));
        };

        let (is_free, director) = (self.accepts_actions(), &mut self.director);
        let mut outcome = Ok(());
        match intent {
            Intent::Ask(request) => {
                self.requests.push(request);
                return true;
            }
            Intent::SkipLine => self.handlers.skip_line(director),
            Intent::SkipAll => self.handlers.skip(director),
            Intent::Choose(index) => self.handlers.choose(director, index),
            _ if !is_free => {}
            Intent::Click { at, button, item } => {
                outcome = click(director, at, self.ui.finger(), button, item)
            }
            Intent::Look(target) => {
                outcome = director.act(Action { verb: Verb::Look, target, item: None }, Gait::Walk);
            }
            Intent::Use { target, item } => {
                let action = director.world.story.click_action(&project, target, item);
                outcome = director.act(action, Gait::Walk);
            }
            Intent::Step(way) => steering::step(&mut director.world, &mut director.player, way),
            Intent::LeaveCloseup => {
                director.world.story.leave_closeup();
                director.world.sync_stage();
            }
        }
        self.tell_if_unreachable(outcome);
        false
    }

    fn tell_if_unreachable(&mut self, outcome: Result<(), Unreachable>) {
        if outcome.is_err() {
            let words = &self.director.world.project.content.locale.translations;
            self.ui.notify(words.menu("There is no way to get there.").into());
        }
    }

    pub fn frame(&mut self) -> Frame {
        let project = self.project().clone();
        let mut frame = picture::frame(&self.director, &mut self.ui, &mut self.overlay_cache);
        let screen = self.screen(&project.content);
        frame.add_sprites(FrameLayer::Interface, self.ui.draw(&screen));
        frame.density = self.ui.density();
        frame
    }

    /// The scene alone, with no fade, notebook or interface.
    pub fn scene_frame(&self) -> Frame {
        self.shown().scene_frame(&self.ui)
    }

    pub fn screen<'a>(&self, content: &'a Content) -> UiData<'a> {
        screen::describe(content, &self.director, &self.handlers, &self.ui, self.film_seconds)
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
        saving::save(&self.director, &self.handlers)
    }

    /// On an error, which says why the save is refused, the game goes on untouched.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Loss>, String> {
        let losses = saving::load(&mut self.director, &mut self.handlers, save)?;
        self.steering = Steering::default();
        Ok(losses)
    }

    /// Goes on from the same moment, once `change` has changed the scripts or their project.
    pub fn reload_with(&mut self, change: impl FnOnce(&mut Scripts)) -> Result<(), String> {
        let outcome = saving::reload(&mut self.director, &mut self.handlers, change);
        self.steering = Steering::default();
        self.ui.restyle(&self.director.world.project.content);
        outcome
    }
}

fn click(
    director: &mut Director,
    at: Vec2,
    finger: u32,
    button: Button,
    item: Option<String>,
) -> Result<(), Unreachable> {
    let world = &mut director.world;
    let gait = if button == Button::Double { Gait::Run } else { Gait::Walk };
    let Some(target) = picking::target_near(world, at, finger) else {
        let may_walk =
            button != Button::Right && !world.story.current_shot(&world.project.content).is_closeup;
        if may_walk && let Some(to) = picking::ground_at(world, at) {
            director.player.start(world, WalkPlan { to, action: None }, gait).ok();
        }
        return Ok(());
    };

    let mut action = world.story.click_action(&world.project, target, item);
    if button == Button::Right {
        action.verb = Verb::Look;
    }
    let leaves_at_once = gait == Gait::Run
        && (action.verb, &action.item) == (Verb::Use, &None)
        && world.story.is_exit(&world.project, &action.target);
    director.act(action, gait)?;
    if leaves_at_once {
        director.player.skip(&mut director.world);
    }
    Ok(())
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
            || (self.accepts_actions() && is_still && stage.darkness == 0.0)
    }
}
