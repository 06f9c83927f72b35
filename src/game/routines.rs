//! Ambient life: loops that move actors on the stage while nothing else needs them.

use super::Game;
use super::handlers::Showing;
use crate::stage::RunningSteps;
use crate::story::access::{Exchange, Rights};
use crate::story::host::{HostCommand, Reply, TaskId};
use crate::story::step::Step;

#[derive(Default)]
pub struct RoutineState {
    /// Its actor is on stage and its condition holds.
    is_wanted: bool,
    /// It has raised an exception, and stays off until the stage is set again.
    is_broken: bool,
    task: Option<TaskId>,
    running_steps: RunningSteps,
    /// Its steps were cut short, and start again when the actor is free.
    is_paused: bool,
}

impl Game {
    pub(super) fn reset_routines(&mut self) {
        for task in std::mem::take(&mut self.routines).into_iter().filter_map(|state| state.task) {
            self.scripts.close(task);
        }
        self.routines.resize_with(self.project.registry.routines.len(), RoutineState::default);
    }

    /// Stops whatever routines are doing with an actor.
    pub(super) fn pause_routines(&mut self, actor: &str) {
        for index in 0..self.routines.len() {
            let is_used = self.routines[index]
                .running_steps
                .steps
                .iter()
                .any(|step| step.actor().is_some_and(|used| used == actor));
            if is_used || self.project.registry.routines[index].actor == actor {
                self.pause_routine(index);
            }
        }
    }

    fn pause_routine(&mut self, index: usize) {
        let state = &mut self.routines[index];
        if !std::mem::replace(&mut state.is_paused, true) {
            for actor in state.running_steps.steps.iter().filter_map(|step| step.actor()) {
                self.stage.halt(actor);
            }
        }
    }

    /// Works out which routines should run. Of several for one actor, the first whose condition holds does.
    pub(super) fn test_routines(&mut self) {
        let project = self.project.clone();
        let mut taken = Vec::new();
        for (index, routine) in project.registry.routines.iter().enumerate() {
            let is_here = self.story.is_here(&routine.actor)
                && routine.scene.as_ref().is_none_or(|scene| *scene == self.story.scene);
            let is_free = routine.actor != self.story.player
                && !taken.contains(&&routine.actor)
                && !self.routines[index].is_broken;
            let holds = if is_here && is_free {
                self.scripts.holds(routine.when, &mut self.story)
            } else {
                Ok(false)
            };
            self.routines[index].is_broken |= holds.is_err();
            self.routines[index].is_wanted =
                holds.map_err(|problem| self.report(problem)).unwrap_or(false);
            if self.routines[index].is_wanted {
                taken.push(&routine.actor);
            } else {
                self.stop_routine(index);
            }
        }
    }

    fn stop_routine(&mut self, index: usize) {
        self.pause_routine(index);
        self.routines[index].running_steps = RunningSteps::default();
        if let Some(task) = self.routines[index].task.take() {
            self.scripts.close(task);
        }
    }

    pub(super) fn run_routines(&mut self) {
        let project = self.project.clone();
        for (index, routine) in project.registry.routines.iter().enumerate() {
            let state = &self.routines[index];
            let approached = self
                .player_walk
                .as_ref()
                .and_then(|walk| walk.then.as_ref())
                .map(|action| action.target.name());
            let is_needed = |actor: &String| {
                self.engaged.contains(actor)
                    || self.cutscene.as_ref().is_some_and(|playing| {
                        playing.script.lines.iter().any(|line| line.actor == *actor)
                    })
                    || approached == Some(actor)
            };
            let gives_way = state
                .running_steps
                .steps
                .iter()
                .filter_map(Step::actor)
                .chain([&routine.actor])
                .any(is_needed);
            if !state.is_wanted || gives_way || self.is_play_stopped() {
                self.pause_routine(index);
            } else if state.is_paused {
                let steps = state.running_steps.steps.clone();
                self.routines[index].running_steps = self.perform(steps, Showing::Watched);
                self.routines[index].is_paused = false;
            } else if self.stage.is_done(&state.running_steps) {
                self.resume_routine(index, routine.function);
            } else {
                self.routines[index].running_steps.elapsed += 1;
            }
        }
    }

    fn resume_routine(&mut self, index: usize, function: usize) {
        let (task, command) = match self.routines[index].task.take() {
            Some(task) => (task, HostCommand::Resume { task }),
            None => {
                let task = self.scripts.new_task();
                (task, HostCommand::Loop { task, function })
            }
        };
        let mut exchange = Exchange { idle_random: self.idle_random, ..Exchange::default() };
        let mut reply = self.scripts.run(&command, &mut self.story, Rights::Routine, &mut exchange);
        self.idle_random = exchange.idle_random;
        let moves_player = |step: &Step| step.actor() == Some(&self.story.player);
        if exchange.steps.iter().any(moves_player) {
            let message =
                "this routine gives the player a step; only a handler may do that".to_owned();
            reply = Reply::Failed(self.project.registry.routines[index].source.problem(message));
        }
        if let Reply::Failed(problem) = reply {
            self.scripts.close(task);
            self.routines[index] = RoutineState { is_broken: true, ..RoutineState::default() };
            return self.report(problem);
        }
        self.apply(exchange.effects, Showing::Watched);
        self.routines[index].task = (reply == Reply::Waiting).then_some(task);
        self.routines[index].running_steps = self.perform(exchange.steps, Showing::Watched);
    }
}
