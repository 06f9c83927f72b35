//! Everything that a script can ask of the engine, and the answers.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::random::Random;
use super::registry::Trigger;
use super::step::{Step, StepRequest, check_cutscene};
use super::trace::Trace;
use super::{Project, Story};
use crate::content::problem::unknown;
use crate::content::{Content, Value};
use crate::frame::Sound;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rights {
    None,
    /// A `when=` condition.
    Read,
    /// Reads the story and acts on the stage.
    Routine,
    Handler,
}

/// What passes between engine and script beside the story itself.
#[derive(Debug, Default)]
pub struct Exchange {
    /// In: the option picked in the inline choice that has just ended.
    pub answer: Option<usize>,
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
    Sound(Sound),
    /// The actor is now exactly where the story says.
    Placed(String),
    /// A cutscene that nothing waits for.
    Cutscene(String),
    /// The scene was entered, perhaps from itself.
    Entered,
    /// The story just before a step moved someone in it, so that the stage starts them where they were.
    AboutToMove(Box<Story>),
    /// Seconds for the change of music or ambience just made.
    CrossFade(f32),
}

pub struct Access {
    pub project: Arc<Project>,
    pub story: Story,
    pub rights: Rights,
    pub exchange: Exchange,
    pub trace: Option<Trace>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Query(Query),
    Change(Change),
}

/// Where a `scene` is none, it is the current one.
#[derive(Debug, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Query {
    Variable {
        name: String,
    },
    Player,
    Scene,
    Shot,
    CurrentChapter,
    /// Of the items in an inventory.
    Count {
        actor: String,
    },
    /// Whether it is the solver that runs the handler.
    IsTraced,
    // These three only tell the solver something.
    Subject,
    Requires {
        is_met: bool,
    },
    Hint {
        steps: Vec<String>,
    },
    Inventory {
        actor: String,
    },
    Has {
        actor: String,
        item: String,
    },
    SceneOf {
        actor: String,
    },
    CanReach {
        actor: String,
        to: String,
    },
    Prop {
        scene: Option<String>,
        prop: String,
    },
    IsRunning {
        timer: String,
    },
    WasChosen {
        option: String,
    },
    Handler {
        trigger: Trigger,
        name: String,
    },
    Chapter {
        name: String,
    },
    /// Only checks the names.
    Destination {
        scene: String,
        mark: Option<String>,
    },
    Answer,
    // These are not mere reading, but a routine may do them.
    Begin {
        step: StepRequest,
    },
    Cutscene {
        id: String,
    },
    /// The script only asks whether the outcome is below `split`, if there is one.
    Roll {
        low: i64,
        high: i64,
        split: Option<i64>,
        moment: String,
    },
    Sound {
        path: String,
        volume: f32,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Variable {
        name: String,
        value: Value,
    },
    Add {
        name: String,
        by: i64,
    },
    FirstTime {
        key: String,
    },
    AddItem {
        actor: String,
        item: String,
    },
    RemoveItem {
        actor: String,
        item: String,
    },
    Prop {
        scene: Option<String>,
        prop: String,
        hidden: Option<bool>,
        state: Option<String>,
    },
    /// None leaves a close-up.
    Shot {
        name: Option<String>,
    },
    Enter {
        scene: String,
        mark: Option<String>,
    },
    Place {
        actor: String,
        scene: Option<String>,
        mark: Option<String>,
    },
    Remove {
        actor: String,
    },
    Follow {
        actor: String,
        leader: Option<String>,
    },
    Carry {
        actor: String,
        joint: String,
        load: Option<String>,
    },
    Pose {
        actor: String,
        clip: Option<String>,
    },
    Switch {
        actor: String,
    },
    Timer {
        name: String,
        seconds: Option<f32>,
    },
    Music {
        path: Option<String>,
        volume: f32,
        fade: f32,
    },
    Ambience {
        path: Option<String>,
        volume: f32,
        fade: f32,
    },
    /// Opens this menu inside those that lead to it; none closes the dialog.
    Menu {
        path: Vec<String>,
    },
    Chapter {
        name: String,
    },
    End {
        name: String,
        is_lost: bool,
    },
}

impl Access {
    /// An error is raised in the script, at the line that asked.
    pub fn serve(&mut self, request: Request) -> Result<Json, String> {
        let first = self.trace.as_ref().map_or(0, |trace| trace.entries.len());
        self.try_to_serve(request)
            .inspect_err(|_| self.trace.iter_mut().for_each(|trace| trace.unwrite(first)))
    }

    fn try_to_serve(&mut self, request: Request) -> Result<Json, String> {
        let project = self.project.clone();
        if let Some(trace) = self.trace.as_mut().filter(|_| self.rights != Rights::None) {
            trace.note(&project, &self.story, &request);
            if trace.is_spent() {
                return Err("the solver has seen enough of this handler".into());
            }
        }
        let acts = matches!(
            request,
            Request::Query(
                Query::Begin { .. }
                    | Query::Cutscene { .. }
                    | Query::Roll { .. }
                    | Query::Sound { .. }
            )
        );
        match (request, self.rights) {
            (_, Rights::None) => Err("this handler has been stopped, so it cannot reach the game".into()),
            (Request::Change(change), Rights::Handler) => self.change(&project, change),
            (Request::Change(_), Rights::Routine) => {
                Err("a routine may read the story but not change it; do this in a handler, such as a timer's".into())
            }
            (Request::Query(query), rights) if !acts || rights != Rights::Read => self.query(&project, query),
            _ => Err("a `when=` condition may only read the story; do this in a handler".into()),
        }
    }

    fn query(
        &mut self,
        Project { content, registry }: &Project,
        query: Query,
    ) -> Result<Json, String> {
        let story = &self.story;
        let actor_named = |name: &str| content.role(name).map(|_| &story.actors[name]);
        Ok(match query {
            Query::Variable { name } => {
                json!(story.variables.get(&name).ok_or_else(|| unknown(
                    "variable",
                    &name,
                    registry.variables.keys()
                ))?)
            }
            Query::Player => json!(story.player),
            Query::Scene => json!(story.scene),
            Query::Shot => json!(story.shot),
            Query::CurrentChapter => json!(story.chapter),
            Query::IsTraced => json!(self.trace.is_some()),
            Query::Subject | Query::Requires { .. } | Query::Hint { .. } => Json::Null,
            Query::Count { actor } => {
                json!(
                    actor_named(&actor)?
                        .inventory
                        .iter()
                        .filter(|item| content.items.contains_key(*item))
                        .count()
                )
            }
            Query::Inventory { actor } => actor_named(&actor)?
                .inventory
                .iter()
                .filter(|item| content.items.contains_key(*item))
                .cloned()
                .collect(),
            Query::Has { actor, item } => {
                json!(content.item(&item).and(actor_named(&actor))?.inventory.contains(&item))
            }
            Query::SceneOf { actor } => json!(actor_named(&actor)?.scene),
            Query::CanReach { actor, to } => {
                actor_named(&actor)?;
                json!(
                    story
                        .destination(content, &actor, &story.place_named(content, &actor, &to)?)
                        .is_some()
                )
            }
            Query::Prop { scene, prop } => {
                let scene = scene.as_ref().unwrap_or(&story.scene);
                content.scene(scene)?.prop(&prop)?;
                json!({ "shown": story.is_shown(content, scene, &prop), "state": story.prop_state(content, scene, &prop) })
            }
            Query::IsRunning { timer } => json!(story.timers.contains_key(&timer)),
            Query::WasChosen { option } => json!(story.chosen.contains(&option)),
            Query::Handler { trigger, name } => {
                json!(
                    registry
                        .named(story, trigger, &name)
                        .map(|binding| (binding.function, &binding.scene))
                )
            }
            Query::Chapter { name } => {
                let chapter = content.chapter(&name)?;
                json!({ "title": chapter.title, "moves": chapter.start.is_some() })
            }
            Query::Destination { scene, mark } => {
                check_destination(content, &scene, mark.as_deref()).map(|()| Json::Null)?
            }
            Query::Answer => json!(self.exchange.answer),
            Query::Begin { step } => self.begin(content, step)?,
            Query::Cutscene { id } => {
                check_cutscene(content, story, &id)?;
                self.exchange.effects.push(Effect::Cutscene(id));
                Json::Null
            }
            Query::Roll { low, high, .. } => json!(self.roll(low, high)?),
            Query::Sound { path, volume } => {
                self.exchange.effects.push(Effect::Sound(sound(content, &path, volume)?));
                Json::Null
            }
        })
    }

    fn begin(&mut self, content: &Content, request: StepRequest) -> Result<Json, String> {
        let step = request.check(content, &self.story)?;
        let moves = |step: &Step| matches!(step, Step::Walk { .. } | Step::Face { .. });
        let clashes = |other: &Step| {
            other.actor() == step.actor()
                && (other.summary() == step.summary() || moves(other) && moves(&step))
        };
        if !matches!(step, Step::Wait { .. }) && self.exchange.steps.iter().any(clashes) {
            return Err(format!(
                "`{}` clashes with another step in this `together`; await them in turn",
                step.summary()
            ));
        }
        if self.rights == Rights::Handler {
            if moves(&step) && self.trace.is_none() {
                self.exchange.effects.push(Effect::AboutToMove(Box::new(self.story.clone())));
            }
            self.story.take_step(content, &step);
        } else if step.actor().is_none() && !matches!(step, Step::Wait { .. }) {
            return Err(format!(
                "a routine cannot `{}`; it may walk, face, play, say and wait",
                step.summary()
            ));
        }
        let arrives = !matches!(step, Step::Walk { to: None, .. });
        self.exchange.steps.push(step);
        Ok(json!(arrives))
    }

    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        let count = high
            .checked_sub(low)
            .and_then(|span| u64::try_from(span).ok())
            .ok_or("there is nothing to pick from")?
            + 1;
        if self.rights == Rights::Routine {
            return Ok(low + self.exchange.idle_random.below(count) as i64);
        }
        let rolled = low + self.story.random.below(count) as i64;
        let rolled = if self.trace.is_some() { low } else { rolled };
        let outcome = self
            .exchange
            .fixed_rolls
            .pop_front()
            .filter(|fixed| (low..=high).contains(fixed))
            .unwrap_or(rolled);
        self.exchange.rolls.push(outcome);
        Ok(outcome)
    }
}

pub(super) fn check_destination(
    content: &Content,
    scene: &str,
    mark: Option<&str>,
) -> Result<(), String> {
    let scene = content.scene(scene)?;
    mark.map(|mark| scene.mark(mark)).transpose().map(drop)
}

pub(super) fn sound(content: &Content, path: &str, volume: f32) -> Result<Sound, String> {
    if !(0.0..=1.0).contains(&volume) {
        return Err(format!("{volume} is no volume; give a number from 0 to 1"));
    }
    Ok(Sound { path: content.file(path)?, volume })
}
