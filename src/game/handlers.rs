//! Runs handlers one at a time, and has the stage show their steps, or jump to the end of them.

use super::{Game, Said};
use crate::stage::RunningSteps;
use crate::stage::body::Body;
use crate::story::access::Effect;
use crate::story::dialog::open_menu;
use crate::story::step::Step;
use crate::story::transaction::{Progress, Transaction};
use crate::story::{Action, Event, Target};
use crate::ui::ShellRequest;

pub struct RunningHandler {
    pub transaction: Transaction,
    running_steps: RunningSteps,
    is_skipping: bool,
    /// The option picked in the inline choice being awaited.
    answer: Option<usize>,
}

/// How a handler's steps are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Watched,
    /// At once. No line is presented and no effect is heard, but lines reach the log.
    Skipped,
    /// At once, by a load, leaving no trace.
    Replayed,
}

impl Game {
    pub(super) fn run_handlers(&mut self) {
        if let Some(running) = &mut self.running {
            running.running_steps.elapsed += 1;
        }
        loop {
            let showing = match self.running.as_ref() {
                Some(running)
                    if running.transaction.choices().is_some() && running.answer.is_none() =>
                {
                    break;
                }
                Some(running) if running.is_skipping => Showing::Skipped,
                Some(_) if self.cutscene.as_ref().is_some_and(|playing| playing.is_awaited) => {
                    break;
                }
                Some(running) if self.stage.is_done(&running.running_steps) => Showing::Watched,
                Some(_) => break,
                None if self.is_play_stopped()
                    || self.story.ending.is_some()
                    || self.story.queue.is_empty() =>
                {
                    break;
                }
                None => {
                    self.open_handler(&[]);
                    Showing::Watched
                }
            };
            self.advance(showing);
            self.show_steps(showing);
        }
        self.refresh_menu();
    }

    /// Takes a checkpoint for the event at the head of the queue. False if there is none.
    pub(super) fn open_handler(&mut self, old_rolls: &[i64]) -> bool {
        let Some(transaction) = Transaction::open(&mut self.scripts, &self.story, old_rolls) else {
            return false;
        };
        if let Some(Event::Act(Action { target: Target::Actor(actor), .. })) =
            self.story.queue.front()
        {
            self.engaged.push(actor.clone());
        }
        self.running = Some(RunningHandler {
            transaction,
            running_steps: RunningSteps::default(),
            is_skipping: false,
            answer: None,
        });
        true
    }

    /// Ends the steps on the stage, and runs the handler to its next ones without beginning them.
    pub(super) fn advance(&mut self, showing: Showing) {
        let Some(mut running) = self.running.take() else { return };
        if showing != Showing::Watched {
            for step in running.running_steps.steps.iter() {
                self.stage.finish(step);
            }
            // The turn to look at something is no step, but is over too.
            self.stage
                .bodies
                .get_mut(&self.story.player)
                .into_iter()
                .filter(|body| body.walk.is_none())
                .for_each(Body::arrive);
        }
        let (mut effects, player) = (Vec::new(), self.story.player.clone());
        let progress = running.transaction.advance(
            &mut self.scripts,
            &mut self.story,
            running.answer.take(),
            &mut effects,
        );
        self.is_stale = true;
        self.menu.clear();
        if player != self.story.player || matches!(progress, Progress::Waiting) {
            self.hold_player(&player);
        }
        self.apply(effects, showing);
        match progress {
            Progress::Waiting => self.running = Some(running),
            Progress::Committed => self.stage.fade_in(),
            Progress::RolledBack(problem) => {
                self.start_over(self.story.clone());
                self.report(problem);
            }
        }
    }

    pub(super) fn apply(&mut self, effects: Vec<Effect>, showing: Showing) {
        for effect in effects {
            match effect {
                Effect::Sound(sound) => {
                    self.effects.extend((showing == Showing::Watched).then_some(sound))
                }
                Effect::AboutToMove(before) => self.stage.follow(&self.project.content, &before),
                Effect::Cutscene(id) => {
                    self.stage.follow(&self.project.content, &self.story);
                    self.start_cutscene(&id, false, showing);
                }
                Effect::CrossFade(seconds) => self.cross_fade = seconds,
                Effect::Placed(actor) => self.lift(&actor),
                Effect::Entered => {
                    self.reset_routines();
                    self.stage.clear_bodies();
                    self.stage.fade_in();
                    (self.player_walk, self.wants_autosave) = (None, true);
                }
            }
        }
        self.stage.follow(&self.project.content, &self.story);
    }

    /// Takes an actor off the stage, to be put back where the story has them.
    pub(super) fn lift(&mut self, actor: &str) {
        self.pause_routines(actor);
        self.stage.lift(actor);
        self.player_walk = self.player_walk.take().filter(|_| actor != self.story.player);
    }

    /// Begins on the stage what the handler now awaits.
    pub(super) fn show_steps(&mut self, showing: Showing) {
        let Some(mut running) = self.running.take() else { return };
        // A choice is the player's to make, and what follows it is watched.
        let is_choice = running.transaction.choices().is_some();
        running.is_skipping &= !is_choice;
        let steps = running.transaction.steps.clone();
        for actor in steps.iter().flat_map(|step| step.actor().into_iter().chain(step.partner())) {
            self.pause_routines(actor);
            if !self.engaged.contains(actor) {
                self.engaged.push(actor.clone());
            }
        }
        for step in &steps {
            match step {
                Step::Say { actor, .. } => self.conversation.hear(actor),
                Step::Face { actor, .. } => self.conversation.posed.push(actor.clone()),
                _ => {}
            }
        }
        running.running_steps = self.perform(steps, showing);
        self.running = Some(running);
    }

    pub(super) fn perform(&mut self, steps: Vec<Step>, showing: Showing) -> RunningSteps {
        for step in &steps {
            self.stage.begin(&self.project.content, &self.story, step);
            match step {
                Step::Say { actor, text, id, .. } if showing != Showing::Replayed => {
                    let said = Said { actor: actor.clone(), text: text.clone(), line: id.clone() };
                    if showing == Showing::Watched {
                        self.said.push(said.clone());
                    }
                    self.log.push(said);
                }
                Step::Cutscene { id } => self.start_cutscene(id, true, showing),
                _ => {}
            }
        }
        RunningSteps { steps, elapsed: 0 }
    }

    pub(super) fn refresh_menu(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut problems = Vec::new();
        (self.menu_keys, self.menu) = match &self.running {
            Some(running) => {
                (Vec::new(), running.transaction.choices().unwrap_or_default().to_vec())
            }
            None if self.is_play_stopped()
                || self.story.ending.is_some()
                || !self.story.queue.is_empty() =>
            {
                Default::default()
            }
            None => {
                open_menu(&mut self.scripts, &mut self.story, &mut problems).into_iter().unzip()
            }
        };
        for problem in problems {
            self.report(problem);
        }
        if !self.menu.is_empty() {
            self.hold_player(&self.story.player.clone());
        }
        if self.running.is_none() && self.story.menus.is_empty() {
            self.engaged.clear();
            self.conversation = Default::default();
        }
        if self.running.is_none()
            && self.story.ending.is_none()
            && std::mem::take(&mut self.wants_autosave)
        {
            self.requests.push(ShellRequest::Autosave);
        }
        self.test_routines();
    }

    /// Picks an option of the menu on screen, if it has one with this index.
    pub fn choose(&mut self, index: usize) {
        let count = self.menu().len();
        match &mut self.running {
            _ if index >= count => return,
            Some(running) => running.answer = Some(index),
            None => {
                self.story.queue.push_back(Event::Choose { option: self.menu_keys[index].clone() })
            }
        }
        self.menu.clear();
    }

    pub(super) fn answer_with(&mut self, answer: Option<usize>) {
        if let Some(running) = &mut self.running {
            running.answer = answer;
        }
    }

    /// Finishes the running handler on the next tick, or takes it as far as its next choice. It also ends a
    /// cutscene, unless that only plays beside the handler.
    pub fn skip(&mut self) {
        if self.running.is_none()
            || self.is_player_held()
            || self.cutscene.as_ref().is_some_and(|playing| playing.is_awaited)
        {
            self.stop_cutscene();
        }
        if let Some(running) =
            self.running.as_mut().filter(|running| running.transaction.choices().is_none())
        {
            running.is_skipping = true;
        }
    }

    pub(super) fn skip_line(&mut self) {
        self.skip_cutscene_line();
        let steps = self.running.iter().flat_map(|running| &running.running_steps.steps);
        for step in steps.filter(|step| {
            matches!(step, Step::Say { .. } | Step::Video { .. } | Step::Card { .. })
        }) {
            self.stage.finish(step);
        }
    }

    /// Whether a timer's handler is running.
    pub fn is_answering_timer(&self) -> bool {
        self.running.is_some()
            && matches!(self.checkpoint().queue.front(), Some(Event::Timer { .. }))
    }

    /// How many steps the running handler has finished; none if no handler runs.
    pub fn steps_done(&self) -> Option<usize> {
        self.running.as_ref().map(|running| running.transaction.journal.entries.len())
    }
}
