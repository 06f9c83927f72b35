//! What the player can click on, and what a click means.

use super::event::{Action, Event, Target, Verb};
use super::project::Project;
use super::tracked::Story;

impl Story {
    /// The player's own figure gets in the way of nothing, unless a handler is written for it.
    pub fn is_clickable(&self, Project { content, registry, .. }: &Project, actor: &str) -> bool {
        let has_handler = || {
            registry.bindings.iter().any(|binding| {
                binding.target.as_deref() == Some(actor)
                    && binding.scene.as_ref().is_none_or(|scene| scene == self.scene())
            })
        };
        self.is_here(content, actor)
            && content.cast[actor].model.is_some()
            && !content.cast[actor].is_unclickable
            && !self.current_shot(content).is_closeup
            && (actor != self.player() || has_handler())
    }

    /// Whether the player could click on it now, scrolling aside.
    pub fn offers(&self, project: &Project, target: &Target) -> bool {
        let content = &project.content;
        match target {
            Target::Hotspot(name) => {
                self.current_shot(content).hotspot_pixels.contains_key(name)
                    && self.is_shown(content, self.scene(), name)
            }
            Target::Actor(name) => self.is_clickable(project, name),
            Target::Item(name) => {
                content.items.contains_key(name) && self.has_item(self.player(), name)
            }
        }
    }

    pub fn targets(&self, project: &Project) -> Vec<Target> {
        let content = &project.content;
        let mut targets = Vec::new();
        targets
            .extend(self.current_shot(content).hotspot_pixels.keys().cloned().map(Target::Hotspot));
        targets.extend(content.cast.keys().cloned().map(Target::Actor));
        targets.extend(self.items(content, self.player()).into_iter().cloned().map(Target::Item));
        targets.retain(|target| self.offers(project, target));
        targets
    }

    /// What a left click on a target does, with an item in hand or without.
    pub fn click_action(&self, project: &Project, target: Target, item: Option<String>) -> Action {
        let Project { content, registry, .. } = project;
        let action = |verb| Action { verb, target: target.clone(), item: None };
        let has_own = |verb| registry.own(content, self, &action(verb)).is_some();
        let is_answered =
            |verb| registry.answer(content, self, &Event::Act(action(verb))).is_some();
        let verb = match target {
            _ if item.is_some() => Verb::Use,
            Target::Item(_) => Verb::Use,
            Target::Actor(_) if !has_own(Verb::Talk) && has_own(Verb::Use) => Verb::Use,
            Target::Actor(_) => Verb::Talk,
            Target::Hotspot(_) if is_answered(Verb::Use) => Verb::Use,
            Target::Hotspot(_) => Verb::Look,
        };
        Action { verb, target, item }
    }

    /// The verbs that a click on a target offers, in a game where the player picks one. With none,
    /// the click does what `click_action` says.
    pub fn verbs_for(&self, project: &Project, target: &Target) -> Vec<Verb> {
        let Project { content, registry, .. } = project;
        if !registry.has_verb_menu() {
            return Vec::new();
        }
        let action = |verb| Action { verb, target: target.clone(), item: None };
        let mut verbs = Vec::from_iter(registry.all_verbs());
        let has_more = |verb: &Verb| {
            *verb > Verb::Use && registry.own(content, self, &action(*verb)).is_some()
        };
        if self.is_exit(project, target) && !verbs.iter().any(has_more) {
            return Vec::new();
        }
        verbs.retain(|&verb| registry.answer(content, self, &Event::Act(action(verb))).is_some());
        verbs
    }

    /// Whether using a target takes the player to another scene.
    pub fn is_exit(&self, Project { content, registry, .. }: &Project, target: &Target) -> bool {
        let Target::Hotspot(name) = target else { return false };
        self.current_scene(content).hotspots[name].is_exit.unwrap_or_else(|| {
            let action = Action { verb: Verb::Use, target: target.clone(), item: None };
            registry.own(content, self, &action).is_some_and(|binding| binding.goes)
        })
    }
}
