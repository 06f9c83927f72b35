//! Carries out a playtest's commands on a game with no window.

use std::path::{Path, PathBuf};

use super::script::{PlaytestCommand, PlaytestLine};
use super::{Watcher, state};
use crate::backend::render::Gpu;
use crate::content::problem::unknown;
use crate::content::{join_path, ticks};
use crate::game::Game;
use crate::platform::output;
use crate::runtime::Runtime;
use crate::save::Save;
use crate::story::random::Random;
use crate::story::{Action, Target};
use crate::ui::input::Input;

/// Seconds of game time for which a game may keep the player waiting before it counts as stuck.
const PATIENCE: f32 = 3600.0;
/// Outside handlers, ticks between the reloads of a `Reloaded` run.
const RELOAD_PERIOD: u64 = 37;

#[derive(Clone, Copy, PartialEq)]
pub enum RunMode {
    Watched,
    /// Every handler is skipped.
    Skipped,
    /// The game is saved and loaded after each line, at each step of a handler, and during walks.
    Reloaded,
    /// It is saved at those moments, and not loaded.
    Saved,
}

/// A moment at which another process can take a run over.
pub struct Handover {
    pub save: Save,
    /// The line that was being waited out.
    pub line: u32,
    pub slots: Vec<(String, Save)>,
}

pub struct Runner {
    pub runtime: Runtime,
    /// The first such moment in the middle of a handler, else the last.
    pub handover: Option<Handover>,
    pub watcher: Option<Watcher>,
    /// The lines whose walk a timer has called off.
    pub interrupted: Vec<u32>,
    /// Of a `Saved` run, each with its line.
    pub saves: Vec<(u32, Save)>,
    mode: RunMode,
    out: PathBuf,
    line: u32,
    /// The line being waited out, if nothing of it is left but the waiting.
    settling: Option<u32>,
    /// How far the handler and the cutscene had got on the last tick.
    last_step: (Option<usize>, Option<usize>),
}

impl Runner {
    pub fn new(runtime: Runtime, mode: RunMode, out: &Path) -> Self {
        Self {
            runtime,
            handover: None,
            watcher: None,
            interrupted: Vec::new(),
            saves: Vec::new(),
            mode,
            out: out.to_owned(),
            line: 0,
            settling: None,
            last_step: (None, None),
        }
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.runtime.game
    }

    fn check_problems(problems: &[crate::content::problem::Problem]) -> Result<(), String> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
        }
    }

    fn tick(&mut self, input: Option<Input>) -> Result<(), String> {
        if self.mode == RunMode::Skipped {
            self.game().skip();
        }
        let was_on_the_way = self.game().is_player_on_the_way();
        Self::check_problems(&self.runtime.tick(input))?;
        if was_on_the_way && !self.game().is_player_on_the_way() && self.game().is_answering_timer()
        {
            self.interrupted.push(self.line);
        }
        self.watcher.iter_mut().try_for_each(|watch| watch(&mut self.runtime))?;
        let game = self.game();
        let step = (
            game.steps_done(),
            game.cutscene()
                .filter(|playing| !playing.is_awaited)
                .map(|playing| playing.lines_logged),
        );
        let is_due = std::mem::replace(&mut self.last_step, step) != step
            || (step == (None, None) && self.game().stage().clock.is_multiple_of(RELOAD_PERIOD));
        if is_due { self.reload() } else { Ok(()) }
    }

    /// Keeps a save, unless only the player's place or the timers have moved since the last.
    fn keep_save(&mut self) {
        let essence = |save: &Save| {
            let mut story = save.story.clone();
            for ticks in story.timers.values_mut() {
                *ticks = 0;
            }
            story.actors.entry(story.player.clone()).or_default().place = None;
            (story, save.handler.clone(), save.walk.clone(), save.cutscene.clone())
        };
        let save = self.game().save();
        if self.saves.last().is_none_or(|(_, last)| essence(last) != essence(&save)) {
            self.saves.push((self.line, save));
        }
    }

    fn reload(&mut self) -> Result<(), String> {
        if self.mode == RunMode::Saved {
            self.keep_save();
        }
        if self.mode != RunMode::Reloaded {
            return Ok(());
        }
        let save = Save::from_text(&self.game().save().to_text())?;
        // An item in hand and an open pause menu are no part of a save, but later clicks count on
        // them.
        self.runtime.reload(&save)?;
        let is_in_handler =
            |save: &Save| save.handler.as_ref().is_some_and(|handler| !handler.journal.is_empty());
        let is_self_contained =
            self.game().scripts_mut().fixed_rolls.is_empty() && self.game().ui.is_at_rest();
        if let Some(line) = self.settling.filter(|_| {
            is_self_contained
                && !self.handover.as_ref().is_some_and(|kept| is_in_handler(&kept.save))
        }) {
            self.handover = Some(Handover { save, line, slots: self.runtime.store.readable() });
        }
        Self::check_problems(&self.game().take_problems())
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
            game if !game.accepts_actions() => {
                Err(format!("a menu is open; `choose` one of {}", state::describe(game)["menu"]))
            }
            _ => Ok(()),
        }
    }

    pub fn run(&mut self, line: &PlaytestLine) -> Result<(), String> {
        self.line = line.number;
        self.execute(&line.command)?;
        // Looking at the game takes no time, so it leaves the game as the line before did.
        if matches!(
            line.command,
            PlaytestCommand::Expect(_)
                | PlaytestCommand::Screenshot(_)
                | PlaytestCommand::State(_)
                | PlaytestCommand::Recording
        ) {
            return Ok(());
        }
        if !line.returns_at_once {
            self.settling = Some(line.number);
            self.settle()?;
        }
        let outcome = self.reload();
        self.settling = None;
        outcome
    }

    fn execute(&mut self, command: &PlaytestCommand) -> Result<(), String> {
        let project = self.game().project().clone();
        match command {
            PlaytestCommand::Input(input) => return self.tick(Some(*input)),
            PlaytestCommand::Act { verb, target, item } => {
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
                game.act(Action {
                    verb: *verb,
                    target: game.target_named(target)?,
                    item: item.clone(),
                })?;
            }
            PlaytestCommand::Walk(mark) => {
                self.take_turn().and_then(|()| self.game().walk_to(mark))?
            }
            PlaytestCommand::WalkTo(point) => {
                self.take_turn().and_then(|()| self.game().walk_to_point(point.as_dvec2()))?
            }
            PlaytestCommand::Timers(are_on) => self.game().holds_timers = !are_on,
            PlaytestCommand::OpeningRoll(_) => {}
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
                    .or_else(|| menu.iter().position(|choice| choice.text == *wanted));
                let missing = || {
                    if menu.is_empty() {
                        "no menu is open".to_owned()
                    } else {
                        unknown("option", wanted, menu.iter().map(|choice| &choice.id))
                    }
                };
                let index = by_name.or_else(by_number).ok_or_else(missing)?;
                self.game().choose(index);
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
                self.game().skip();
            }
            PlaytestCommand::Settle => self.run_until(|game| {
                game.is_waiting()
                    && (game.cutscene().is_none()
                        || game.ui.is_paused()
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
            }
            PlaytestCommand::Recording => self.runtime.ends_films = false,
            // The other manners are judged by where they end: on the way they see fewer lines, at
            // other times.
            PlaytestCommand::Expect(_)
            | PlaytestCommand::Screenshot(_)
            | PlaytestCommand::State(_)
                if self.mode != RunMode::Watched => {}
            PlaytestCommand::Expect(expectation) => state::check(self.game(), expectation)?,
            PlaytestCommand::Screenshot(file) => self.screenshot(&self.output(file)?)?,
            PlaytestCommand::State(file) => {
                self.runtime.is_ready();
                let mut state = state::describe(self.game());
                state["read_aloud"] = self.runtime.read_aloud.clone().into();
                state["interface"] = state::interface(self.game());
                state["pages_held"] = self
                    .runtime
                    .renderer
                    .as_ref()
                    .map_or(0, |renderer| renderer.pages_held())
                    .into();
                let (path, text) = (self.output(file)?, format!("{state:#}\n"));
                output::generate(&path, text.as_bytes())
                    .map_err(|error| output::unwritable(&path, error).to_string())?;
            }
        }
        if matches!(
            command,
            PlaytestCommand::Act { .. }
                | PlaytestCommand::Choose(_)
                | PlaytestCommand::Skip
                | PlaytestCommand::Fire(_)
        ) {
            self.tick(None)?;
        }
        Self::check_problems(&self.game().take_problems())
    }

    fn output(&self, file: &str) -> Result<PathBuf, String> {
        let outside = |_| {
            format!(
                "`{file}` leaves the output folder; give a plain name, and `--out` for the folder"
            )
        };
        Ok(self.out.join(join_path("", file).map_err(outside)?))
    }

    fn screenshot(&mut self, path: &Path) -> Result<(), String> {
        if self.runtime.renderer.is_none() {
            self.runtime.use_gpu(Gpu::headless()?)?;
        }
        self.runtime.draw()?;
        self.runtime
            .renderer
            .iter()
            .try_for_each(|renderer| output::write_png(&renderer.screenshot()?, path))
    }
}
