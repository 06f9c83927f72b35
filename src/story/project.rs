//! All that stays the same while a game is played.

use std::sync::OnceLock;

use super::registry::{Registry, Trigger};
use crate::content::Content;
use crate::content::problem::Problem;

/// A game's files, and what its scripts declare.
#[derive(Debug)]
pub struct Project {
    pub content: Content,
    pub registry: Registry,
    /// What a save remembers of its names. Rewind makes a save before every action.
    pub name_hashes: OnceLock<String>,
}

impl Project {
    pub fn new(content: Content, registry: Registry) -> Self {
        Self { content, registry, name_hashes: OnceLock::new() }
    }

    /// Fails if the scripts name something that the files lack.
    pub fn checked(mut content: Content, registry: Registry) -> Result<Self, Vec<Problem>> {
        let problems = super::registry_check::problems(&content, &registry);
        // A set is written in any order, and held in one.
        for (name, value, _) in
            content.chapters.iter_mut().flat_map(|chapter| &mut chapter.variables)
        {
            *value = registry.admit(name, value).unwrap_or(value.clone());
        }
        if problems.is_empty() { Ok(Self::new(content, registry)) } else { Err(problems) }
    }

    /// Whether walking into a zone or out of it can do anything: it has a shot or a handler.
    pub fn is_live_zone(&self, scene: &str, zone: &str) -> bool {
        let keys = [Trigger::Step, Trigger::StepOff]
            .map(|trigger| [(trigger, Some(zone)), (trigger, None)]);
        let mut bindings = keys
            .as_flattened()
            .iter()
            .flat_map(|&(trigger, target)| self.registry.bindings_for(trigger, target));
        let is_answered =
            bindings.any(|binding| binding.scene.as_ref().is_none_or(|own| own == scene));
        is_answered || self.content.scenes[scene].zone_shots.contains_key(zone)
    }
}
