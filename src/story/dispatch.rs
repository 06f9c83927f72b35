//! Which handler answers which event. The story is asked for its scene or chapter only where a
//! handler names one, so that most answers depend on neither.

use super::event::{Action, Event, Target};
use super::registry::{ANY_ITEM, Binding, Registry, Trigger};
use super::tracked::Story;
use crate::content::Content;

fn is_in_chapter(binding: &Binding, story: &Story) -> bool {
    binding.chapter.as_deref().is_none_or(|chapter| Some(chapter) == story.chapter())
}

impl Registry {
    /// The binding for exactly this target and item: the scene's before the game's, and within
    /// each, the chapter's own first. A scene's counts only if `allows_scene` says so.
    fn find(
        &self,
        story: &Story,
        (trigger, target, item): (Trigger, Option<&str>, Option<&str>),
        allows_scene: impl Fn() -> bool,
    ) -> Option<&Binding> {
        let applies = |binding: &&Binding| {
            binding.item.as_deref() == item
                && binding
                    .scene
                    .as_ref()
                    .is_none_or(|scene| scene == story.scene() && allows_scene())
                && is_in_chapter(binding, story)
        };
        let rank = |binding: &&Binding| (binding.scene.is_none(), binding.chapter.is_none());
        self.bindings_for(trigger, target).filter(applies).min_by_key(rank)
    }

    /// The handler for something with a name, else the fallback.
    pub fn named(&self, story: &Story, trigger: Trigger, name: &str) -> Option<&Binding> {
        if let Some(own) = self.find(story, (trigger, Some(name), None), || true) {
            return Some(own);
        }
        // A timer or a chapter concerns the whole game, wherever its handler is written.
        if matches!(trigger, Trigger::Timer | Trigger::Chapter) {
            let elsewhere = self
                .bindings_for(trigger, Some(name))
                .filter(|binding| is_in_chapter(binding, story));
            if let Some(own) = elsewhere.min_by_key(|binding| binding.chapter.is_none()) {
                return Some(own);
            }
        }
        self.find(story, (trigger, None, None), || true)
    }

    /// The handler written for this very action, with no fallback.
    pub fn own(&self, content: &Content, story: &Story, action: &Action) -> Option<&Binding> {
        let is_on_item = matches!(action.target, Target::Item(_));
        let find = |target: &str, item: Option<&str>| {
            // A scene's handler for its hotspot never answers for an item of the same name.
            let is_scenery = || {
                story.current_scene(content).hotspots.contains_key(target)
                    || content.cast.contains_key(target)
            };
            self.find(story, (action.verb.into(), Some(target), item), || {
                !(is_on_item && is_scenery())
            })
        };
        let target = action.target.name();
        let Some(item) = action.item.as_deref() else { return find(target, None) };
        let swapped = || if is_on_item { find(item, Some(target)) } else { None };
        find(target, Some(item)).or_else(swapped).or_else(|| find(target, Some(ANY_ITEM)))
    }

    pub fn answer(&self, content: &Content, story: &Story, event: &Event) -> Option<&Binding> {
        match event {
            Event::Act(action) => self.own(content, story, action).or_else(|| {
                let item = action.item.as_deref();
                let fallback = |item| self.find(story, (action.verb.into(), None, item), || true);
                [item, item.map(|_| ANY_ITEM), None].into_iter().find_map(fallback)
            }),
            Event::Step { zone } => self.named(story, Trigger::Step, zone),
            Event::StepOff { zone } => self.named(story, Trigger::StepOff, zone),
            Event::Timer { name } => self.named(story, Trigger::Timer, name),
            Event::Press { action, .. } => self.bindings_for(Trigger::Press, Some(action)).next(),
            Event::Begin | Event::Choose { .. } => None,
        }
    }
}
