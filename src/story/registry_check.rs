//! Holds what the scripts declare against the game's files.

use std::collections::BTreeMap;

use super::names;
use super::registry::{ANY_ITEM, Binding, Placement, Registry, Trigger};
use crate::content::Content;
use crate::content::problem::{Problem, unknown};

/// Every name in the scripts' declarations that the game's files lack, and the reverse.
pub fn problems(content: &Content, registry: &Registry) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut firsts = BTreeMap::new();
    for binding in &registry.bindings {
        let Binding { trigger, target, item, scene, chapter, source, .. } = binding;
        let first = *firsts.entry((trigger, target, item, scene, chapter)).or_insert(source);
        if !std::ptr::eq(first, source) {
            let place = format!("{}:{}", first.file, first.line);
            problems
                .push(source.problem(format!(
                    "the handler at {place} already answers this; merge the two"
                )));
        }
        if let Err(message) = check_binding(binding, content) {
            problems.push(source.problem(message));
        }
    }
    for routine in &registry.routines {
        if let Err(message) = content.role(&routine.actor) {
            problems.push(routine.source.problem(message));
        }
    }
    problems.extend(names::problems(content, registry));
    for (to, _, source) in &registry.migrations {
        if *to > content.version {
            let message =
                format!("this migrates to version {to}; raise `version` in game.toml to match");
            problems.push(source.problem(message));
        }
    }
    for (name, value, line) in content.chapters.iter().flat_map(|chapter| &chapter.variables) {
        if let Err(message) = registry.admit(name, value) {
            problems.push(Problem::at("game.toml", *line, message));
        } else if registry.profile.contains(name) {
            let message = format!(
                "`{name}` outlasts a playthrough, so a chapter cannot set it; use `@on.chapter`"
            );
            problems.push(Problem::at("game.toml", *line, message));
        }
    }
    for (id, screen) in &registry.screens {
        if screen.view.is_none() {
            let message =
                format!("the screen `{id}` has no view; mark a function with `@{id}.view`");
            problems.push(screen.source.problem(message));
        }
        if let Placement::Scene { scene, shot, at: [left, top, width, height] } = &screen.placement
            && !content.unreadable_scenes.contains(scene)
        {
            let found = content.scene(scene).and_then(|scene| {
                let plate = shot
                    .as_ref()
                    .map_or(Ok(&scene.shots[0]), |shot| scene.shot(shot))?
                    .camera
                    .plate;
                let is_within =
                    left.min(*top) >= 0.0 && left + width <= plate.x && top + height <= plate.y;
                is_within.then_some(()).ok_or(format!(
                    "`at=` leaves the background, which is {} by {} pixels",
                    plate.x, plate.y
                ))
            });
            problems.extend(found.err().map(|message| screen.source.problem(message)));
        }
    }
    problems
}

fn check_binding(binding: &Binding, content: &Content) -> Result<(), String> {
    if let Some(chapter) = &binding.chapter {
        content.chapter(chapter)?;
    }
    if let Some(item) = binding.item.as_ref().filter(|item| *item != ANY_ITEM) {
        content.item(item)?;
    }
    let Some(target) = &binding.target else { return Ok(()) };
    let may_mean = |scene: &String| binding.scene.as_ref().is_none_or(|own| own == scene);
    if content.unreadable_scenes.iter().any(may_mean) {
        return Ok(());
    }

    let scenes = content.scenes.iter().filter(|(name, _)| may_mean(name));
    let (kind, known): (_, Vec<&String>) = match binding.trigger {
        Trigger::Look | Trigger::Use | Trigger::Talk | Trigger::Own(_) => {
            let hotspots = scenes.flat_map(|(_, scene)| scene.hotspots.keys());
            let known = hotspots.chain(content.cast.keys()).chain(content.items.keys());
            ("hotspot, actor or item", known.collect())
        }
        Trigger::Step | Trigger::StepOff => {
            let zones = scenes.flat_map(|(_, scene)| &scene.set.zones);
            ("zone", zones.map(|zone| &zone.prop).collect())
        }
        Trigger::Enter | Trigger::Leave => ("scene", scenes.map(|(name, _)| name).collect()),
        Trigger::Chapter => {
            ("chapter", content.chapters.iter().map(|chapter| &chapter.name).collect())
        }
        Trigger::Timer | Trigger::Press => return Ok(()),
    };
    if known.contains(&target) { Ok(()) } else { Err(unknown(kind, target, known)) }
}
