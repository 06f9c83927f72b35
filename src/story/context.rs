//! What a script call can reach, and what passes between engine and script beside the story.

use std::collections::VecDeque;
use std::sync::Arc;

use super::project::Project;
use super::random::Random;
use super::state::Track;
use super::step::Step;
use super::tracked::Story;
use crate::frame::Sound;

/// The kind of code that is running. Each call lists those that may make it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    Handler,
    Routine,
    /// A `when=` condition.
    Condition,
    View,
    Migration,
    /// A coroutine that is being dropped, whose `finally` blocks still run.
    Stopped,
}

/// The story, for as long as the engine has lent it to a script.
pub struct CallContext {
    pub project: Arc<Project>,
    pub story: Story,
    pub caller: Caller,
    pub exchange: Exchange,
}

#[derive(Debug, Default)]
pub struct Exchange {
    /// In: the option picked in the inline choice that has just ended.
    pub answer: Option<usize>,
    /// In: the text typed in answer to a question that takes any.
    pub typed: String,
    /// In: outcomes that the next rolls must have, if they can.
    pub fixed_rolls: VecDeque<i64>,
    /// A routine's own chance, which is no part of the story.
    pub idle_random: Random,
    /// Out: the steps begun.
    pub steps: Vec<Step>,
    pub effects: Vec<Effect>,
    pub rolls: Vec<i64>,
}

/// Something for the stage that does not follow from the story.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// With the mark, actor or hotspot that it comes from.
    Sound(Sound, Option<String>),
    /// The actor is now exactly where the story says.
    Placed(String),
    /// A cutscene that nothing waits for.
    Cutscene(String),
    /// The scene was entered, perhaps from itself.
    Entered,
    /// The story as it was, so that what has moved since starts from there.
    Before(Box<Story>),
    /// Seconds for the change that has just been made to a track.
    CrossFade(Track, f32),
    /// Ticks for the change that has just been made to the tint.
    TintFade(u32),
    /// Its ticks and its strength.
    Shake(u32, f32),
    /// The story whose picture fades into whatever follows, and the ticks that this takes.
    Dissolve(Box<Story>, u32),
    /// An achievement, which counts once its handler has ended well.
    Achieved(String),
    /// Nothing before this can be rewound to.
    NoReturn,
}

impl CallContext {
    /// Has the picture, as it is now, fade into whatever the script makes of it.
    pub fn dissolve(&mut self, ticks: u32) {
        if !self.story.is_traced() {
            self.exchange.effects.push(Effect::Dissolve(Box::new(self.story.clone()), ticks));
        }
    }

    /// Has the stage take up the story as it is, so that the script's next change is seen to happen.
    pub fn catch_up_stage(&mut self) {
        if !self.story.is_traced() {
            self.exchange.effects.push(Effect::Before(Box::new(self.story.clone())));
        }
    }

    /// Begins a step, which the script then awaits. A routine's moves actors on the stage alone.
    pub fn begin_step(&mut self, step: Step) -> Result<(), String> {
        let clashes = |other: &Step| {
            other.actor() == step.actor()
                && (other.summary() == step.summary()
                    || other.is_movement() && step.is_movement()
                    || other.awaits_answer() && step.awaits_answer())
        };
        if !matches!(step, Step::Wait { .. } | Step::Prop { .. })
            && self.exchange.steps.iter().any(clashes)
        {
            let summary = step.summary();
            return Err(format!(
                "`{summary}` clashes with another step in this `together`; await them in turn"
            ));
        }
        if self.caller != Caller::Routine {
            if step.is_movement() {
                self.catch_up_stage();
            }
            step.apply(&self.project.content, &mut self.story);
        }
        self.exchange.steps.push(step);
        Ok(())
    }
}
