//! What the authors' tools do to a playtest as it runs: watch it, skip it, or save and load it at
//! every step.

use crate::content::problem::all_clear;
use crate::game::Game;
use crate::runtime::Runtime;
use crate::save::{Profile, Save};

/// Outside handlers, ticks between the reloads of a `Reloaded` run.
const RELOAD_PERIOD: u64 = 37;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RunMode {
    #[default]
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
    pub profile: Profile,
}

/// Called after each tick. An error fails the playtest.
pub type Watcher = Box<dyn FnMut(&mut Runtime) -> Result<(), String>>;

#[derive(Default)]
pub struct Trial {
    pub mode: RunMode,
    pub watcher: Option<Watcher>,
    /// The first such moment in the middle of a handler, else the last.
    pub handover: Option<Handover>,
    /// The lines whose walk a timer has called off.
    pub interrupted: Vec<u32>,
    /// Of a `Saved` run, each with its line.
    pub saves: Vec<(u32, Save)>,
    /// The last line that rewinds. No save holds the past, so no other process takes over before it.
    pub last_rewind: u32,
    line: u32,
    /// Whether nothing of the line is left but the waiting.
    is_settling: bool,
    was_on_the_way: bool,
    /// How far the handler and the cutscene had got on the last tick.
    last_step: (Option<usize>, Option<usize>),
}

impl Trial {
    pub fn watched_by(watcher: Option<Watcher>) -> Self {
        Self { watcher, ..Self::default() }
    }

    pub(super) fn begin_line(&mut self, line: u32) {
        self.line = line;
    }

    pub(super) fn begin_settling(&mut self) {
        self.is_settling = true;
    }

    pub(super) fn end_line(&mut self, runtime: &mut Runtime) -> Result<(), String> {
        let outcome = self.reload(runtime);
        self.is_settling = false;
        outcome
    }

    pub(super) fn before_tick(&mut self, game: &mut Game) {
        if self.mode == RunMode::Skipped {
            game.skip();
        }
        self.was_on_the_way = game.is_player_on_the_way();
    }

    pub(super) fn after_tick(&mut self, runtime: &mut Runtime) -> Result<(), String> {
        let game = &runtime.game;
        if self.was_on_the_way && !game.is_player_on_the_way() && game.is_answering_timer() {
            self.interrupted.push(self.line);
        }
        if let Some(watch) = &mut self.watcher {
            watch(runtime)?;
        }

        let game = &runtime.game;
        let unawaited = game.cutscene().filter(|playing| !playing.is_awaited);
        let step = (game.steps_done(), unawaited.map(|playing| playing.lines_logged));
        let is_due = std::mem::replace(&mut self.last_step, step) != step
            || (step == (None, None) && game.stage().clock.is_multiple_of(RELOAD_PERIOD));
        if is_due { self.reload(runtime) } else { Ok(()) }
    }

    /// Keeps a save, unless only the player's place or the timers have moved since the last.
    fn keep_save(&mut self, save: Save) {
        let essence = |save: &Save| {
            let mut story = save.story.clone();
            for ticks in story.timers.values_mut() {
                *ticks = 0;
            }
            story.actors.entry(story.player.clone()).or_default().place = None;
            (story, save.handler.clone(), save.walk.clone(), save.cutscene.clone())
        };
        if self.saves.last().is_none_or(|(_, last)| essence(last) != essence(&save)) {
            self.saves.push((self.line, save));
        }
    }

    fn reload(&mut self, runtime: &mut Runtime) -> Result<(), String> {
        if self.mode == RunMode::Saved {
            self.keep_save(runtime.game.save());
        }
        if self.mode != RunMode::Reloaded {
            return Ok(());
        }
        let save = Save::from_text(&runtime.game.save().to_text())?;
        // An item in hand and an open pause menu are no part of a save, but later clicks count on
        // them.
        runtime.reload(&save)?;

        let is_in_handler =
            |save: &Save| save.handler.as_ref().is_some_and(|handler| !handler.journal.is_empty());
        let is_self_contained = runtime.game.scripts_mut().fixed_rolls.is_empty()
            && runtime.game.ui.is_at_rest()
            && self.line >= self.last_rewind;
        let has_best = self.handover.as_ref().is_some_and(|kept| is_in_handler(&kept.save));
        if self.is_settling && is_self_contained && !has_best {
            self.handover = Some(Handover {
                save,
                line: self.line,
                slots: runtime.store.readable(),
                profile: runtime.game.profile().clone(),
            });
        }
        all_clear(&runtime.game.take_problems())
    }
}
