//! Ambient life: loops that move actors on the stage while nothing else needs them.

use super::cutscenes::CutscenePlayer;
use super::performing::{begin_steps, show_effect};
use super::transcript::Showing;
use super::world::World;
use crate::stage::RunningSteps;
use crate::story::context::{Caller, Exchange};
use crate::story::host::{HostCommand, Reply, TaskId};
use crate::story::random::Random;
use crate::story::registry::Routine;
use crate::story::step::Step;

#[derive(Default)]
pub struct Routines {
    /// One for each routine in the registry.
    states: Vec<RoutineState>,
    /// Their own chance, which is no part of the story.
    random: Random,
}

#[derive(Default)]
struct RoutineState {
    /// Its actor is on stage and its condition holds.
    is_wanted: bool,
    /// It has raised an exception, and stays off until the stage is set again.
    is_broken: bool,
    task: Option<TaskId>,
    running: RunningSteps,
    /// Its steps were cut short, and start again when the actor is free.
    is_paused: bool,
}

impl RoutineState {
    fn actors<'a>(&'a self, routine: &'a Routine) -> impl Iterator<Item = &'a String> {
        self.running.steps.iter().filter_map(Step::actor).chain([&routine.actor])
    }

    fn pause(&mut self, world: &mut World) {
        if !std::mem::replace(&mut self.is_paused, true) {
            for actor in self.running.steps.iter().filter_map(Step::actor) {
                world.stage.halt(actor);
            }
        }
    }

    fn stop(&mut self, world: &mut World) {
        self.pause(world);
        self.running = RunningSteps::default();
        if let Some(task) = self.task.take() {
            world.scripts.close(task);
        }
    }

    /// Runs the routine to its next steps, and begins them.
    fn resume(
        &mut self,
        world: &mut World,
        cutscenes: &mut CutscenePlayer,
        routine: &Routine,
        random: &mut Random,
    ) {
        let (task, command) = match self.task.take() {
            Some(task) => (task, HostCommand::Resume { task }),
            None => {
                let task = world.scripts.new_task();
                (task, HostCommand::Loop { task, function: routine.function })
            }
        };
        let mut exchange = Exchange { idle_random: *random, ..Exchange::default() };
        let mut reply =
            world.scripts.run(&command, &mut world.story, Caller::Routine, &mut exchange);
        *random = exchange.idle_random;

        if exchange.steps.iter().filter_map(Step::actor).any(|actor| actor == world.story.player())
        {
            let message = "this routine gives the player a step; only a handler may do that";
            reply = Reply::Failed(routine.source.problem(message.to_owned()));
        }
        if let Reply::Failed(problem) = reply {
            world.scripts.close(task);
            world.problems.push(problem);
            *self = Self { is_broken: true, ..Self::default() };
            return;
        }
        for effect in exchange.effects {
            show_effect(world, cutscenes, effect, Showing::Watched);
        }
        self.task = (reply == Reply::Waiting).then_some(task);
        self.running = begin_steps(world, cutscenes, exchange.steps, Showing::Watched);
    }
}

impl Routines {
    pub fn reset(&mut self, world: &mut World) {
        for task in self.states.drain(..).filter_map(|state| state.task) {
            world.scripts.close(task);
        }
        self.states.resize_with(world.project.registry.routines.len(), RoutineState::default);
    }

    /// Stops whatever routines are doing with an actor.
    pub fn pause(&mut self, world: &mut World, actor: &str) {
        let project = world.project.clone();
        for (state, routine) in self.states.iter_mut().zip(&project.registry.routines) {
            if state.actors(routine).any(|used| used == actor) {
                state.pause(world);
            }
        }
    }

    /// Works out which should run. Of several for one actor, the first whose condition holds does.
    pub fn test_conditions(&mut self, world: &mut World) {
        let project = world.project.clone();
        let mut taken = vec![world.story.player().to_owned()];
        for (state, routine) in self.states.iter_mut().zip(&project.registry.routines) {
            let may_run = !state.is_broken
                && !taken.contains(&routine.actor)
                && world.story.is_here(&project.content, &routine.actor)
                && routine.scene.as_ref().is_none_or(|scene| scene == world.story.scene());
            state.is_wanted = may_run
                && world.scripts.holds(routine.when, &mut world.story).unwrap_or_else(|problem| {
                    world.problems.push(problem);
                    state.is_broken = true;
                    false
                });
            if state.is_wanted {
                taken.push(routine.actor.clone());
            } else {
                state.stop(world);
            }
        }
    }

    /// `is_needed` tells the actors whom the player or a handler has taken.
    pub fn tick(
        &mut self,
        world: &mut World,
        cutscenes: &mut CutscenePlayer,
        is_needed: impl Fn(&str) -> bool,
    ) {
        let project = world.project.clone();
        for (state, routine) in self.states.iter_mut().zip(&project.registry.routines) {
            let gives_way =
                state.actors(routine).any(|actor| is_needed(actor) || cutscenes.has_speaker(actor));
            if !state.is_wanted || gives_way || cutscenes.stops_play() {
                state.pause(world);
            } else if state.is_paused {
                let steps = std::mem::take(&mut state.running.steps);
                state.running = begin_steps(world, cutscenes, steps, Showing::Watched);
                state.is_paused = false;
            } else if world.stage.is_done(&state.running) {
                state.resume(world, cutscenes, routine, &mut self.random);
            } else {
                state.running.elapsed += 1;
            }
        }
    }
}
