//! What the player can do. The game and the solver both ask here.

use super::{Action, Project, Story, Target, Verb};

impl Story {
    /// The player's own figure gets in the way of nothing, unless a handler is written for it.
    pub fn is_clickable(&self, Project { content, registry }: &Project, actor: &str) -> bool {
        let is_for_actor = |binding: &super::registry::Binding| {
            binding.target.as_deref() == Some(actor)
                && binding.scene.as_ref().is_none_or(|scene| *scene == self.scene)
        };
        self.is_here(actor)
            && content.cast.get(actor).is_some_and(|role| role.model.is_some())
            && !self.current_shot(content).is_closeup
            && (actor != self.player || registry.bindings.iter().any(is_for_actor))
    }

    /// Whether the player could click on it now, scrolling aside.
    pub fn offers(&self, project: &Project, target: &Target) -> bool {
        let content = &project.content;
        match target {
            Target::Hotspot(name) => {
                self.current_shot(content).hotspot_pixels.contains_key(name)
                    && self.is_shown(content, &self.scene, name)
            }
            Target::Actor(name) => self.is_clickable(project, name),
            Target::Item(name) => self.inventory(content).any(|held| held == name),
        }
    }

    pub fn targets(&self, project: &Project) -> Vec<Target> {
        let hotspots =
            self.current_shot(&project.content).hotspot_pixels.keys().cloned().map(Target::Hotspot);
        let others = project
            .content
            .cast
            .keys()
            .cloned()
            .map(Target::Actor)
            .chain(self.inventory(&project.content).cloned().map(Target::Item));
        hotspots.chain(others).filter(|target| self.offers(project, target)).collect()
    }

    /// What a left click does, with nothing in hand.
    pub fn verb_for(&self, project: &Project, target: &Target) -> Verb {
        let has = |verb| {
            project
                .registry
                .own(&project.content, self, &Action { verb, target: target.clone(), item: None })
                .is_some()
        };
        match target {
            Target::Item(_) => Verb::Use,
            Target::Actor(_) if has(Verb::Talk) || !has(Verb::Use) => Verb::Talk,
            _ if has(Verb::Use) => Verb::Use,
            _ => Verb::Look,
        }
    }

    /// Whether the player walks up to the target before its handler runs.
    pub fn needs_walk(&self, Project { content, .. }: &Project, action: &Action) -> bool {
        let scene = self.current_scene(content);
        match &action.target {
            _ if action.verb == Verb::Look
                || self.current_shot(content).is_closeup
                || scene.set.floors.is_empty() =>
            {
                false
            }
            Target::Hotspot(name) => scene.hotspots[name].needs_walk,
            Target::Actor(name) => *name != self.player,
            Target::Item(_) => false,
        }
    }
}
