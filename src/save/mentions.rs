//! The names under which a save keeps a player's progress.

use super::SavedStory;
use crate::story::registry::NameKind;

pub struct Mention<'a> {
    pub kind: NameKind,
    /// Its scopes, and then the name itself.
    pub parts: Vec<&'a str>,
}

/// Marks and shots are left out, since the nearest thing serves as well as one that is gone.
pub fn of(story: &SavedStory) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    let mut add = |kind, parts| mentions.push(Mention { kind, parts });
    add(NameKind::Scene, vec![&*story.scene]);
    if let Some(chapter) = &story.chapter {
        add(NameKind::Chapter, vec![chapter]);
    }
    for name in story.variables.keys() {
        add(NameKind::Variable, name.split('.').collect());
    }
    for (name, actor) in &story.actors {
        add(NameKind::Actor, vec![name]);
        if let Some(place) = &actor.place {
            add(NameKind::Scene, vec![&place.scene]);
        }
        for item in &actor.inventory {
            add(NameKind::Item, vec![item]);
        }
    }
    for (scene, props) in &story.props {
        add(NameKind::Scene, vec![scene]);
        for (name, prop) in props {
            add(NameKind::Prop, vec![scene, name]);
            if let Some(state) = &prop.state {
                add(NameKind::State, vec![scene, name, state]);
            }
        }
    }
    for screen in story.screens.iter().chain(story.shown_screens.keys()) {
        add(NameKind::Screen, vec![screen]);
    }
    for timer in story.timers.keys() {
        add(NameKind::Timer, vec![timer]);
    }
    for option in &story.chosen {
        add(NameKind::Option, option.split('.').collect());
    }
    mentions
}
