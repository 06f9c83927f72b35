//! One tick of a sixtieth of a second: input in, and a picture and sounds out. The same inputs always
//! give the same ticks.

mod acting;
mod cutscenes;
mod debug;
mod handlers;
mod notebook;
mod picture;
mod player;
mod routines;
mod saving;
mod screen;
mod sound;
mod steering;
mod workshop;

use std::sync::Arc;

use self::handlers::RunningHandler;
use self::player::PlayerWalk;
use self::routines::RoutineState;
use crate::content::problem::Problem;
use crate::frame::{Sound, Soundscape};
use crate::stage::Stage;
use crate::stage::cutscene::PlayingCutscene;
use crate::story::host::Scripts;
use crate::story::random::Random;
use crate::story::step::Choice;
use crate::story::{Project, Story};
use crate::ui::input::Input;
use crate::ui::options::Options;
use crate::ui::{Intent, ShellRequest, Ui};

pub struct Game {
    pub project: Arc<Project>,
    pub story: Story,
    pub stage: Stage,
    pub ui: Ui,
    pub scripts: Scripts,
    /// Every line that has been presented.
    pub said: Vec<Said>,
    /// Those, and the ones that went unheard.
    pub log: Vec<Said>,
    pub cutscene: Option<PlayingCutscene>,
    /// How far the film has played. It decides only which subtitle shows.
    pub film_seconds: f64,
    /// In a playtest, timers may run out only when it says so.
    pub holds_timers: bool,
    conversation: acting::Conversation,
    running: Option<RunningHandler>,
    /// The options on screen, from a dialog or an inline choice; for a dialog, also their keys.
    menu: Vec<Choice>,
    menu_keys: Vec<String>,
    player_walk: Option<PlayerWalk>,
    steering: Option<steering::Steering>,
    routines: Vec<RoutineState>,
    idle_random: Random,
    /// The actors whose routines wait for the running handler or the open dialog.
    engaged: Vec<String>,
    /// Whether a handler has run since the menu and the routines' conditions were last worked out.
    is_stale: bool,
    wants_autosave: bool,
    cross_fade: f32,
    effects: Vec<Sound>,
    problems: Vec<Problem>,
    requests: Vec<ShellRequest>,
    /// What the picture keeps from frame to frame.
    overlay_cache: picture::HotspotOverlayCache,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Said {
    pub actor: String,
    pub text: String,
    pub line: Option<String>,
}

/// What a tick gives, beside the picture.
pub struct TickOutput {
    pub sound: Soundscape,
    pub requests: Vec<ShellRequest>,
    /// False if the game was paused, so that neither the tick nor its input touched the play.
    pub was_played: bool,
}

impl Game {
    pub fn new(scripts: Scripts, story: Story) -> Self {
        let project = scripts.project.clone();
        let mut game = Self {
            story: Story::default(),
            stage: Stage::default(),
            ui: Ui::new(&project.content, Options::default()),
            film_seconds: 0.0,
            holds_timers: false,
            steering: None,
            said: Vec::new(),
            log: Vec::new(),
            cutscene: None,
            conversation: acting::Conversation::default(),
            running: None,
            menu: Vec::new(),
            menu_keys: Vec::new(),
            player_walk: None,
            routines: Vec::new(),
            idle_random: Random::default(),
            engaged: Vec::new(),
            is_stale: true,
            wants_autosave: false,
            cross_fade: 1.5,
            effects: Vec::new(),
            problems: Vec::new(),
            requests: Vec::new(),
            overlay_cache: picture::HotspotOverlayCache::default(),
            scripts,
            project,
        };
        game.restart(story);
        game
    }

    /// Fades in on a new game.
    pub fn restart(&mut self, story: Story) {
        self.start_over(story);
        self.log.clear();
        self.ui.reset();
        self.stage.darkness = 1.0;
        self.stage.fade_in();
    }

    /// Drops all that is running, and sets the stage for another story.
    fn start_over(&mut self, story: Story) {
        if let Some(running) = self.running.take() {
            running.transaction.abandon(&mut self.scripts);
        }
        self.stop_cutscene();
        self.reset_routines();
        self.conversation = acting::Conversation::default();
        self.story = story;
        self.stage.reset(&self.project.content, &self.story);
        (self.player_walk, self.steering, self.is_stale, self.wants_autosave) =
            (None, None, true, false);
        self.menu.clear();
        self.engaged.clear();
        self.effects.clear();
    }

    /// Ends the game, and gives back its scripts for another.
    pub fn into_scripts(mut self) -> Scripts {
        self.start_over(self.story.clone());
        self.scripts.fixed_rolls.clear();
        self.scripts
    }

    pub fn tick(&mut self, input: Option<Input>) -> TickOutput {
        let was_paused = self.ui.is_paused();
        let has_asked = input.is_some_and(|input| self.take_input(input));
        let was_played = !was_paused && !self.ui.is_paused() && !has_asked;
        self.ui.tick(was_played);
        if was_played {
            self.update_ui();
            self.steer_player();
            self.stage.has_reduced_motion = self.ui.options.reduced_motion;
            self.direct_actors();
            self.stage.tick(&self.project.content, &self.story);
            self.run_cutscene();
            if self.running.is_none() && self.story.ending.is_none() && !self.is_play_stopped() {
                self.follow_player();
                if !self.holds_timers {
                    self.story.count_down();
                }
            }
            self.run_handlers();
            self.run_routines();
            self.update_ui();
            self.effects.extend(self.footsteps());
        }
        if self.ui.options.self_voicing {
            let project = self.project.clone();
            let screen = self.screen(&project.content);
            self.requests.extend(self.ui.narrate(&screen).map(ShellRequest::ReadAloud));
        }
        TickOutput {
            sound: self.soundscape(),
            requests: std::mem::take(&mut self.requests),
            was_played,
        }
    }

    fn update_ui(&mut self) {
        let (has_menu, carried) = (
            !self.menu().is_empty() || self.is_over(),
            &self.story.actors[&self.story.player].inventory,
        );
        self.ui.follow(has_menu, |item| carried.contains(item));
    }

    /// Returns whether the input was a request to the shell, and so no part of the play.
    fn take_input(&mut self, input: Input) -> bool {
        if input == Input::FilmEnded {
            self.stage.film = None;
        }
        let project = self.project.clone();
        let screen = self.screen(&project.content);
        let intent = self.ui.handle(input, &screen);
        let is_request = matches!(intent, Some(Intent::Ask(_)));
        match intent {
            Some(Intent::Ask(request)) => self.requests.push(request),
            Some(Intent::SkipLine) => self.skip_line(),
            Some(Intent::SkipAll) => self.skip(),
            Some(Intent::Choose(index)) => self.choose(index),
            Some(intent) => self.execute(intent),
            None => {}
        }
        is_request
    }

    /// The options that the player must pick from, if any.
    pub fn menu(&self) -> &[Choice] {
        if self.is_player_held() { &[] } else { &self.menu }
    }

    /// The story as it was before the running handler, or with none as it is.
    pub fn checkpoint(&self) -> &Story {
        self.running.as_ref().map_or(&self.story, |running| &running.transaction.checkpoint)
    }

    pub fn is_over(&self) -> bool {
        self.story.ending.is_some() && self.running.is_none() && !self.is_play_stopped()
    }

    /// Whether the player may click on the scene.
    pub fn accepts_actions(&self) -> bool {
        self.running.is_none()
            && self.story.queue.is_empty()
            && self.story.menus.is_empty()
            && self.story.ending.is_none()
            && !self.is_player_held()
    }

    /// Whether nothing more will happen, timers and routines aside, until the player acts.
    pub fn is_waiting(&self) -> bool {
        let is_still = self.player_walk.is_none()
            && self.stage.bodies.get(&self.story.player).is_none_or(|body| body.is_still());
        let is_choosing =
            !self.menu().is_empty() && (self.running.is_some() || self.story.queue.is_empty());
        self.ui.is_paused()
            || self.is_over()
            || is_choosing
            || (self.accepts_actions() && is_still && self.stage.darkness == 0.0)
    }

    /// All that has been reported since this was last asked.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    /// Shows the player a problem, such as a script's exception or a file that would not open.
    pub fn report(&mut self, problem: Problem) {
        self.ui.notify(problem.to_string());
        self.problems.push(problem);
    }
}
