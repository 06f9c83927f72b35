//! All that a save can refer to by name, and the renames and removals that a game declares.

use std::collections::BTreeSet;

use super::conversation::is_yarns;
use super::registry::{NameKind, Registry, Trigger};
use crate::content::Content;
use crate::content::problem::{Problem, unknown};

/// Each name is whole, as in `yard.crate.open` for a state.
pub type Names = BTreeSet<(NameKind, String)>;

pub fn all(content: &Content, registry: &Registry) -> Names {
    let mut names = Names::new();
    let mut add = |kind, name: &str| names.insert((kind, name.to_owned()));
    for (scene_name, scene) in &content.scenes {
        add(NameKind::Scene, scene_name);
        for (prop_name, prop) in &scene.props {
            add(NameKind::Prop, &format!("{scene_name}.{prop_name}"));
            for state in &prop.states {
                add(NameKind::State, &format!("{scene_name}.{prop_name}.{state}"));
            }
        }
        for mark in scene.set.marks.keys() {
            add(NameKind::Mark, &format!("{scene_name}.{mark}"));
        }
        for shot in &scene.shots {
            add(NameKind::Shot, &format!("{scene_name}.{}", shot.name));
        }
    }
    // Yarn's options go by their lines' ids, which need no renames.
    for (menu, options) in registry.menus.iter().filter(|(menu, _)| !is_yarns(menu)) {
        add(NameKind::Option, menu);
        for option in options {
            add(NameKind::Option, &option.key);
        }
    }
    for binding in &registry.bindings {
        if let (Trigger::Timer, Some(timer)) = (binding.trigger, &binding.target) {
            add(NameKind::Timer, timer);
        }
    }
    for key in &registry.first_times {
        add(NameKind::FirstTime, key);
        add(NameKind::FirstTime, key.split_once('@').map_or(key, |(function, _)| function));
    }
    names.extend(registry.variables.keys().map(|name| (NameKind::Variable, name.clone())));
    names.extend(registry.screens.keys().map(|name| (NameKind::Screen, name.clone())));
    names.extend(content.cast.keys().map(|name| (NameKind::Actor, name.clone())));
    names.extend(content.items.keys().map(|name| (NameKind::Item, name.clone())));
    names.extend(content.chapters.iter().map(|chapter| (NameKind::Chapter, chapter.name.clone())));
    names
}

/// Whether a name as an author writes it, with or without its scope, can mean this whole name.
pub fn can_mean(written: &str, whole: &str) -> bool {
    whole.strip_suffix(written).is_some_and(|scope| scope.is_empty() || scope.ends_with('.'))
}

/// The renames that lead nowhere. Such a slip would lose a player's progress without a word.
pub fn problems(content: &Content, registry: &Registry) -> Vec<Problem> {
    if registry.renames.is_empty() {
        return Vec::new();
    }
    let names = all(content, registry);
    let in_game =
        || names.iter().filter(|(kind, _)| *kind != NameKind::FirstTime).map(|(_, name)| name);
    let earlier = || registry.renames.iter().map(|rename| &rename.old).chain(&registry.removals);
    let mut problems = Vec::new();
    for rename in &registry.renames {
        // Nothing declares the keys that `first_time` is given.
        if rename.kind == Some(NameKind::FirstTime) {
            continue;
        }
        // A declaration may stay as it was written when its scope is renamed or removed later.
        let mut scopes = rename.new.match_indices('.').map(|(end, _)| &rename.new[..end]);
        let is_earlier =
            |name: &str| earlier().any(|old| can_mean(name, old) || can_mean(old, name));
        if !is_earlier(&rename.new)
            && !scopes.any(is_earlier)
            && !in_game().any(|name| can_mean(&rename.new, name))
        {
            problems.push(rename.source.problem(unknown(
                "name in the game like",
                &rename.new,
                in_game(),
            )));
        } else if !rename.old.contains('.') && registry.variables.contains_key(&rename.new) {
            problems.push(
                rename
                    .source
                    .problem("write both names with their class, as in `Story.name`".into()),
            );
        }
    }
    problems
}
