//! Changing scene and chapter: the order of the fades, the card, the move and the handlers.
//!
//! A transition runs inside the handler that asked for it, and calls other handlers on the way. So
//! the script holds it as a value, and hands it back to be taken one phase further.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::context::{CallContext, Effect};
use super::registry::{FunctionId, Trigger};
use super::step::Step;
use super::trace::TraceEntry;
use crate::content::{Chapter, ticks};

/// Seconds that a scene takes to fade out. The stage fades the next one in.
const FADE_SECONDS: f32 = 0.3;

#[derive(Serialize, Deserialize)]
pub struct Transition(VecDeque<Phase>);

#[derive(Serialize, Deserialize)]
enum Phase {
    LeaveHandler,
    FadeOut,
    /// For so many ticks.
    Dissolve(u32),
    Move {
        scene: String,
        mark: Option<String>,
    },
    OpenChapter(String),
    Card(String),
    /// With `enters`, the scene's `enter` handler follows.
    ChapterHandler {
        name: String,
        enters: bool,
    },
    /// It runs only if the player is still in this scene.
    EnterHandler(String),
}

/// What the script has to do before it asks again.
#[derive(Serialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub enum Order {
    /// Await the step that has been begun.
    Wait,
    /// Await a handler, if there is one. `home` is what `scene` means in it, if not the current.
    Run {
        function: Option<FunctionId>,
        home: Option<String>,
    },
    Done,
}

impl Transition {
    /// With `cross_fade`, which is in ticks, it does not go through black.
    pub fn to_scene(scene: String, mark: Option<String>, cross_fade: Option<u32>) -> Self {
        let fade = cross_fade.map_or(Phase::FadeOut, Phase::Dissolve);
        let enter = Phase::EnterHandler(scene.clone());
        Self([Phase::LeaveHandler, fade, Phase::Move { scene, mark }, enter].into())
    }

    pub fn to_chapter(chapter: &Chapter) -> Self {
        let (name, enters) = (&chapter.name, chapter.start.is_some());
        let mut phases = VecDeque::from([
            Phase::FadeOut,
            Phase::OpenChapter(name.clone()),
            Phase::Card(name.clone()),
            Phase::ChapterHandler { name: name.clone(), enters },
        ]);
        if enters {
            phases.push_front(Phase::LeaveHandler);
        }
        Self(phases)
    }

    /// The start of a new game, whose chapter is open and whose player is in place.
    pub fn opening(chapter: Option<&str>, scene: &str) -> Self {
        Self(match chapter.map(str::to_owned) {
            Some(name) => {
                [Phase::Card(name.clone()), Phase::ChapterHandler { name, enters: true }].into()
            }
            None => [Phase::EnterHandler(scene.to_owned())].into(),
        })
    }

    pub fn advance(&mut self, context: &mut CallContext) -> Result<Order, String> {
        let project = context.project.clone();
        let content = &project.content;
        while let Some(phase) = self.0.pop_front() {
            match phase {
                Phase::LeaveHandler => {
                    return Ok(handler(context, Trigger::Leave, context.story.scene()));
                }
                Phase::FadeOut => {
                    context.begin_step(Step::Fade { dark: true, ticks: ticks(FADE_SECONDS) })?;
                    return Ok(Order::Wait);
                }
                Phase::Dissolve(ticks) => context.dissolve(ticks),
                Phase::Move { scene, mark } => {
                    content.check_entry(&scene, mark.as_deref())?;
                    context.story.enter(content, &scene, mark.as_deref());
                    context.exchange.effects.push(Effect::Entered);
                }
                Phase::OpenChapter(name) => open_chapter(context, content.chapter(&name)?),
                Phase::Card(name) => {
                    if let Some(title) =
                        content.chapter(&name)?.title.clone().filter(|title| !title.is_empty())
                    {
                        context.begin_step(Step::Card { title })?;
                        return Ok(Order::Wait);
                    }
                }
                Phase::ChapterHandler { name, enters } => {
                    if enters {
                        self.0.push_front(Phase::EnterHandler(context.story.scene().to_owned()));
                    }
                    if let order @ Order::Run { function: Some(_), .. } =
                        handler(context, Trigger::Chapter, &name)
                    {
                        return Ok(order);
                    }
                }
                Phase::EnterHandler(scene) if scene == context.story.scene() => {
                    return Ok(handler(context, Trigger::Enter, &scene));
                }
                Phase::EnterHandler(_) => {}
            }
        }
        context.catch_up_stage();
        Ok(Order::Done)
    }
}

fn handler(context: &CallContext, trigger: Trigger, name: &str) -> Order {
    let story = &context.story;
    let Some(binding) = context.project.registry.named(story, trigger, name) else {
        return Order::Run { function: None, home: None };
    };
    story.note(TraceEntry::Handler(binding.function));
    let home = binding.scene.clone().filter(|scene| scene != story.scene());
    Order::Run { function: Some(binding.function), home }
}

/// With no start of its own, a chapter begins wherever its player is.
fn open_chapter(context: &mut CallContext, chapter: &Chapter) {
    let (content, story) = (&context.project.content, &mut context.story);
    story.open_chapter(content, chapter);
    let current = story.scene().to_owned();
    let own = story.scene_of(story.player()).filter(|scene| content.scenes.contains_key(*scene));
    match (&chapter.start, own.map(str::to_owned)) {
        (Some(start), _) => story.enter(content, &start.scene, start.mark.as_deref()),
        (None, Some(scene)) if scene == current => {}
        (None, Some(scene)) => story.show_scene(content, &scene),
        (None, None) => story.enter(content, &current, None),
    }
    context.exchange.effects.push(Effect::Entered);
}
