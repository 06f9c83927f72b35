//! Carries out a playtest's commands on a game with no window.

use std::sync::Arc;

use super::script::{PlaytestCommand, PlaytestLine};
#[cfg(feature = "tools")]
use super::trial::{RunMode, Trial};
use super::{controls, state};
use crate::content::problem::{all_clear, unknown};
use crate::content::{join_path, ticks};
use crate::game::{Game, PlayerMove};
use crate::runtime::Runtime;
use crate::story::host::Scripts;
use crate::story::random::Random;
use crate::story::{Action, Project, Target};
use crate::ui::input::{Input, Key};

/// Seconds of game time for which a game may keep the player waiting before it counts as stuck.
const PATIENCE: f32 = 3600.0;

/// Where a playtest's screenshots and states go. A name is a path that stays within that place.
pub trait Output {
    fn text(&mut self, file: &str, text: &str) -> Result<(), String>;

    fn screenshot(&mut self, file: &str, runtime: &mut Runtime) -> Result<(), String>;
}

pub struct Runner {
    pub runtime: Runtime,
    #[cfg(feature = "tools")]
    pub trial: Trial,
    pub(super) output: Box<dyn Output>,
    /// As it was at the start. A run may change the language.
    pub(super) project: Arc<Project>,
}

impl Runner {
    pub fn new(runtime: Runtime, output: Box<dyn Output>) -> Self {
        Self {
            project: runtime.game.project().clone(),
            runtime,
            #[cfg(feature = "tools")]
            trial: Trial::default(),
            output,
        }
    }

    /// Ends the game, and gives back its scripts for another.
    pub fn into_scripts(self) -> Scripts {
        let mut scripts = self.runtime.game.into_scripts();
        scripts.project = self.project;
        scripts
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.runtime.game
    }

    fn tick(&mut self, input: Option<Input>) -> Result<(), String> {
        #[cfg(feature = "tools")]
        self.trial.before_tick(&mut self.runtime.game);
        all_clear(&self.runtime.tick(input))?;
        #[cfg(feature = "tools")]
        self.trial.after_tick(&mut self.runtime)?;
        Ok(())
    }

    fn run_until(&mut self, is_done: impl Fn(&Game) -> bool) -> Result<(), String> {
        for _ in 0..ticks(PATIENCE) {
            if is_done(&self.runtime.game) {
                return Ok(());
            }
            self.tick(None)?;
        }
        Err(format!(
            "the game is stuck: after {PATIENCE} seconds it still does not wait for the player"
        ))
    }

    pub fn settle(&mut self) -> Result<(), String> {
        self.run_until(Game::is_waiting)
    }

    /// Waits until the player could click on the scene.
    fn take_turn(&mut self) -> Result<(), String> {
        self.run_until(|game| game.accepts_actions() || game.is_waiting())?;
        match self.game() {
            game if game.is_over() => Err("the game has ended".into()),
            game if game.ui.is_paused() => {
                Err("the pause menu is open; close it with `key Esc`".into())
            }
            game if game.question().is_some() => {
                Err("a question waits; answer it with `type \"TEXT\"`".into())
            }
            game if game.menu().is_empty() && game.top_screen().is_some() => Err(format!(
                "the screen {} is open; `press` its controls, or go `back`",
                state::describe(game)["screen"]
            )),
            game if !game.accepts_actions() => {
                Err(format!("a menu is open; `choose` one of {}", state::describe(game)["menu"]))
            }
            _ => Ok(()),
        }
    }

    /// Waits until the player could use a screen, or answer a question.
    fn await_controls(&mut self) -> Result<&mut Game, String> {
        self.run_until(|game| {
            game.accepts_actions()
                || (game.accepts_presses() && game.top_screen().is_some())
                || game.is_waiting()
        })?;
        Ok(self.game())
    }

    /// Makes a move, and plays the tick that it takes.
    fn make(&mut self, player_move: PlayerMove) -> Result<(), String> {
        if !self.game().allows(&player_move) {
            return Err(match player_move {
                PlayerMove::Rewind => "there is nothing to rewind to",
                _ => "there is no close-up to leave, and no screen that the player may close",
            }
            .into());
        }
        self.runtime.note_move(&player_move);
        self.game().attempt(player_move)?;
        self.tick(None)
    }

    pub fn run(&mut self, line: &PlaytestLine) -> Result<(), String> {
        #[cfg(feature = "tools")]
        self.trial.begin_line(line.number);
        self.execute(&line.command)?;
        // Looking at the game takes no time, so it leaves the game as the line before did.
        if matches!(
            line.command,
            PlaytestCommand::Expect(_)
                | PlaytestCommand::Screenshot(_)
                | PlaytestCommand::State(_)
                | PlaytestCommand::Joints { .. }
                | PlaytestCommand::Recording
                | PlaytestCommand::OpeningRoll(_)
        ) {
            return Ok(());
        }
        if !line.returns_at_once {
            #[cfg(feature = "tools")]
            self.trial.begin_settling();
            self.settle()?;
        }
        #[cfg(feature = "tools")]
        self.trial.end_line(&mut self.runtime)?;
        Ok(())
    }

    fn execute(&mut self, command: &PlaytestCommand) -> Result<(), String> {
        let project = self.game().project().clone();
        match command {
            PlaytestCommand::Input(input) => return self.tick(Some(input.clone())),
            PlaytestCommand::Act { verb, target, item, gait } => {
                let verb = project.registry.verb_named(verb)?;
                self.take_turn()?;
                let game = self.game();
                if let Some(item) = item
                    .as_ref()
                    .filter(|item| !game.story().offers(&project, &Target::Item((*item).clone())))
                {
                    return project
                        .content
                        .item(item)
                        .and(Err(format!("the player does not have `{item}`")));
                }
                let action =
                    Action { verb, target: game.target_named(target)?, item: item.clone() };
                self.make(PlayerMove::Act(action, *gait))?;
            }
            PlaytestCommand::Walk(mark, gait) => {
                self.take_turn().and_then(|()| self.game().walk_to(mark, *gait))?
            }
            &PlaytestCommand::WalkTo(point, height, gait) => self
                .take_turn()
                .and_then(|()| self.game().attempt(PlayerMove::Walk(point, height, gait)))?,
            PlaytestCommand::Press(id, number) => {
                match controls::press(self.await_controls()?, id, *number)? {
                    Some(press) => self.make(press)?,
                    None => self.tick(Some(Input::Press(id.clone())))?,
                }
            }
            PlaytestCommand::Type(text, field) => {
                let typing = controls::typing(self.await_controls()?, text, field.as_deref())?;
                self.make(typing)?
            }
            PlaytestCommand::Drag(from, to) => {
                let drag = controls::drag(self.await_controls()?, from, to)?;
                self.make(drag)?
            }
            PlaytestCommand::Move(PlayerMove::Back) if self.game().ui.is_paused() => {
                self.tick(Some(Input::Key(Key("Esc"))))?
            }
            PlaytestCommand::Move(player_move) => {
                match player_move {
                    PlayerMove::Back => _ = self.await_controls()?,
                    PlayerMove::Step(_) => self.take_turn()?,
                    _ => {}
                }
                self.make(player_move.clone())?
            }
            PlaytestCommand::Steer(way) => self.game().ui.steer(*way),
            PlaytestCommand::Arrive => {
                self.run_until(|game| !game.is_player_on_the_way() || game.is_waiting())?
            }
            PlaytestCommand::Tips => self.game().ui.teach(),
            PlaytestCommand::Profile(profile) => self.game().set_profile(profile.clone()),
            PlaytestCommand::Timers(are_on) => self.game().holds_timers = !are_on,
            PlaytestCommand::OpeningRoll(_) => {}
            PlaytestCommand::Start if self.game().stage().clock > 0 => {
                return Err("the game has started already; move `start` to the top, after any `opening-roll`".into());
            }
            PlaytestCommand::Start => self.tick(None)?,
            PlaytestCommand::Choose(wanted) => {
                self.settle()?;
                let menu = self.game().menu();
                let by_number = || {
                    wanted
                        .parse::<usize>()
                        .ok()
                        .and_then(|number| number.checked_sub(1))
                        .filter(|&index| index < menu.len())
                };
                let by_name = menu
                    .iter()
                    .position(|choice| choice.id == *wanted)
                    .or_else(|| menu.iter().position(|choice| choice.text == *wanted))
                    .or_else(|| {
                        menu.iter().position(|choice| choice.line.as_ref() == Some(wanted))
                    });
                let missing = || {
                    if menu.is_empty() {
                        "no menu is open".to_owned()
                    } else {
                        unknown("option", wanted, menu.iter().map(|choice| &choice.id))
                    }
                };
                let index = by_name.or_else(by_number).ok_or_else(missing)?;
                self.make(PlayerMove::Choose(index))?;
            }
            PlaytestCommand::Place { actor, mark } => self.game().place(actor, mark)?,
            PlaytestCommand::Wait(ticks) => (0..*ticks).try_for_each(|_| self.tick(None))?,
            PlaytestCommand::Skip => {
                // After `use door &` the player is still on the way, and what is to be skipped has
                // yet to start.
                self.run_until(|game| {
                    game.steps_done().is_some()
                        || !game.accepts_actions() && game.cutscene().is_some()
                        || game.is_waiting()
                })?;
                self.make(PlayerMove::SkipAll)?;
            }
            PlaytestCommand::Settle => self.run_until(|game| {
                game.is_waiting()
                    && (game.cutscene().is_none()
                        || game.ui.is_paused()
                        || game.question().is_some()
                        || game.steps_done().is_some() && !game.menu().is_empty())
            })?,
            PlaytestCommand::Save(slot) => self.runtime.save(slot)?,
            PlaytestCommand::Load(slot) => drop(self.runtime.load(slot)?),
            PlaytestCommand::Restore(save) => drop(self.runtime.restore(save)?),
            PlaytestCommand::Ui(is_on) => self.game().ui.is_on = *is_on,
            PlaytestCommand::Option(name, value) => {
                let is_language = name == "text_language" && !value.is_null();
                if is_language && !project.content.languages.iter().any(|code| value == code) {
                    return Err(unknown(
                        "language",
                        value.as_str().unwrap_or_default(),
                        &project.content.languages,
                    ));
                }
                self.game().ui.options.set(name, value.clone())?;
                self.runtime.apply_options();
            }
            PlaytestCommand::Open(page) => {
                self.game().open_page(page.clone());
                self.tick(None)?;
            }
            PlaytestCommand::Seed(seed) => *self.game().story_mut().random_mut() = Random(*seed),
            PlaytestCommand::Roll(outcome) => {
                self.game().scripts_mut().fixed_rolls.push_back(*outcome)
            }
            PlaytestCommand::Fire(name) => {
                self.run_until(|game| game.steps_done().is_none() || game.is_waiting())?;
                if !self.game().story_mut().fire_timer(name) {
                    return Err(format!("the timer `{name}` is not running"));
                }
                self.tick(None)?;
            }
            PlaytestCommand::Recording => self.runtime.ends_films = false,
            // The other manners are judged by where they end: on the way they see fewer lines, at
            // other times.
            #[cfg(feature = "tools")]
            PlaytestCommand::Expect(_)
            | PlaytestCommand::Screenshot(_)
            | PlaytestCommand::State(_)
            | PlaytestCommand::Joints { .. }
                if self.trial.mode != RunMode::Watched => {}
            PlaytestCommand::Expect(expectation) => state::check(self.game(), expectation)?,
            PlaytestCommand::Screenshot(file) => {
                self.output.screenshot(&within_output(file)?, &mut self.runtime)?
            }
            PlaytestCommand::Joints { actor, file } => {
                project.content.role(actor)?;
                self.runtime.load_picture();
                let game = &self.runtime.game;
                let joints = game
                    .shown()
                    .joints(actor, &game.ui)
                    .ok_or_else(|| format!("`{actor}` has no body in this scene"))?;
                let text = format!(
                    "{:#}\n",
                    serde_json::json!(std::collections::BTreeMap::from_iter(joints))
                );
                self.output.text(&within_output(file)?, &text)?;
            }
            PlaytestCommand::State(file) => {
                let text = format!("{:#}\n", self.state());
                self.output.text(&within_output(file)?, &text)?;
            }
        }
        all_clear(&self.game().take_problems())
    }

    /// What the `state` command writes.
    pub fn state(&mut self) -> serde_json::Value {
        self.runtime.is_ready();
        let mut state = state::describe(self.game());
        state["read_aloud"] = self.runtime.read_aloud.clone().into();
        state["interface"] = state::interface(self.game());
        state["pages_held"] =
            self.runtime.renderer.as_ref().map_or(0, |renderer| renderer.pages_held()).into();
        state
    }
}

fn within_output(file: &str) -> Result<String, String> {
    join_path("", file).map_err(|_| {
        format!("`{file}` leaves the output folder; give a plain name, and `--out` for the folder")
    })
}
