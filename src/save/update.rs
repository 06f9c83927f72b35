//! Rewrites a save with the names that the game has now.

use std::collections::BTreeMap;

use super::renames::Renamer;
use super::{
    Save, SavedActor, SavedEvent, SavedPlace, SavedProp, SavedStep, SavedStory, SavedTarget,
    first_times,
};
use crate::story::registry::NameKind;

pub fn renamed(renamer: &Renamer, save: &Save) -> Save {
    let mut renamed = Save { story: story(renamer, &save.story), ..save.clone() };
    renamed.stage = keys(renamer, NameKind::Actor, &save.stage);
    for spot in renamed.stage.values_mut() {
        *spot = place(renamer, spot);
    }
    renamed.profile = keys(renamer, NameKind::Variable, &save.profile);
    for line in &mut renamed.log {
        line.actor = renamer.whole(NameKind::Actor, &line.actor);
    }
    if let Some(walk) = &mut renamed.walk {
        walk.then = walk.then.as_ref().map(|then| event(renamer, &walk.to.scene, then));
        walk.to = place(renamer, &walk.to);
    }
    for entry in renamed.handler.iter_mut().flat_map(|handler| &mut handler.journal) {
        let (SavedStep::Plain(steps)
        | SavedStep::Choice { step: steps, .. }
        | SavedStep::Typed { step: steps, .. }) = entry;
        *steps = steps.split(" + ").map(|one| step(renamer, one)).collect::<Vec<_>>().join(" + ");
    }
    renamed
}

/// Where two names become one, the value that was saved under that very name is the later, and
/// stays.
fn keys<T: Clone>(
    renamer: &Renamer,
    kind: NameKind,
    map: &BTreeMap<String, T>,
) -> BTreeMap<String, T> {
    let mut renamed = BTreeMap::new();
    for (old, value) in map {
        let new = renamer.whole(kind, old);
        if new == *old || !renamed.contains_key(&new) {
            renamed.insert(new, value.clone());
        }
    }
    renamed
}

fn story(renamer: &Renamer, saved: &SavedStory) -> SavedStory {
    let whole = |kind| move |name: &String| renamer.whole(kind, name);
    let shot = |name: &String| renamer.in_scene(NameKind::Shot, &saved.scene, name);
    let mut actors = keys(renamer, NameKind::Actor, &saved.actors);
    for saved in actors.values_mut() {
        *saved = actor(renamer, saved);
    }
    SavedStory {
        player: renamer.whole(NameKind::Actor, &saved.player),
        scene: renamer.whole(NameKind::Scene, &saved.scene),
        shot: shot(&saved.shot),
        shot_behind: saved.shot_behind.as_ref().map(shot),
        chapter: saved.chapter.as_ref().map(whole(NameKind::Chapter)),
        chapters: saved.chapters.iter().map(whole(NameKind::Chapter)).collect(),
        variables: keys(renamer, NameKind::Variable, &saved.variables),
        set_aside: keys(renamer, NameKind::Variable, &saved.set_aside),
        actors,
        spent_items: saved.spent_items.iter().map(whole(NameKind::Item)).collect(),
        props: props(renamer, saved),
        timers: keys(renamer, NameKind::Timer, &saved.timers),
        menus: saved.menus.iter().map(whole(NameKind::Option)).collect(),
        screens: saved.screens.iter().map(whole(NameKind::Screen)).collect(),
        shown_screens: keys(renamer, NameKind::Screen, &saved.shown_screens),
        chosen: saved.chosen.iter().map(whole(NameKind::Option)).collect(),
        first_times: first_times::carry_over(renamer, &saved.first_times),
        queue: saved.queue.iter().map(|queued| event(renamer, &saved.scene, queued)).collect(),
        ..saved.clone()
    }
}

fn props(renamer: &Renamer, saved: &SavedStory) -> BTreeMap<String, BTreeMap<String, SavedProp>> {
    let mut renamed = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (scene, props) in &saved.props {
        for (name, prop) in props {
            let trail = renamer.follow(NameKind::Prop, &[scene, name]);
            let state = prop
                .state
                .as_ref()
                .map(|state| renamer.follow(NameKind::State, &[scene, name, state]).own);
            let in_scene = renamed.entry(trail.scope().to_owned()).or_default();
            if trail.now == trail.saved || !in_scene.contains_key(&trail.own) {
                in_scene.insert(trail.own, SavedProp { hidden: prop.hidden, state });
            }
        }
    }
    renamed
}

fn actor(renamer: &Renamer, saved: &SavedActor) -> SavedActor {
    let other = |name: &String| renamer.whole(NameKind::Actor, name);
    SavedActor {
        place: saved.place.as_ref().map(|saved| place(renamer, saved)),
        inventory: saved.inventory.iter().map(|item| renamer.whole(NameKind::Item, item)).collect(),
        follows: saved.follows.as_ref().map(other),
        carries: saved.carries.iter().map(|(joint, load)| (joint.clone(), other(load))).collect(),
        ..saved.clone()
    }
}

fn place(renamer: &Renamer, saved: &SavedPlace) -> SavedPlace {
    SavedPlace {
        scene: renamer.whole(NameKind::Scene, &saved.scene),
        mark: saved.mark.as_ref().map(|mark| renamer.in_scene(NameKind::Mark, &saved.scene, mark)),
        ..saved.clone()
    }
}

/// `scene` is as the save has it.
fn event(renamer: &Renamer, scene: &str, saved: &SavedEvent) -> SavedEvent {
    let prop = |name: &String| renamer.in_scene(NameKind::Prop, scene, name);
    let item = |name: &String| renamer.whole(NameKind::Item, name);
    let target = |saved: &SavedTarget| match saved {
        SavedTarget::Hotspot(name) => SavedTarget::Hotspot(prop(name)),
        SavedTarget::Actor(name) => SavedTarget::Actor(renamer.whole(NameKind::Actor, name)),
        SavedTarget::Item(name) => SavedTarget::Item(item(name)),
    };
    match saved {
        SavedEvent::Begin => SavedEvent::Begin,
        SavedEvent::Look(at) => SavedEvent::Look(target(at)),
        SavedEvent::Talk(to) => SavedEvent::Talk(target(to)),
        SavedEvent::Use { target: on, item: used } => {
            SavedEvent::Use { target: target(on), item: used.as_ref().map(item) }
        }
        SavedEvent::Step(zone) => SavedEvent::Step(prop(zone)),
        SavedEvent::StepOff(zone) => SavedEvent::StepOff(prop(zone)),
        SavedEvent::Timer(name) => SavedEvent::Timer(renamer.whole(NameKind::Timer, name)),
        SavedEvent::Choose(option) => SavedEvent::Choose(renamer.whole(NameKind::Option, option)),
        SavedEvent::Verb { verb, target: on } => {
            SavedEvent::Verb { verb: verb.clone(), target: target(on) }
        }
        SavedEvent::Press { action, arguments } => {
            let (screen, own) = action.split_once('.').unwrap_or_default();
            let action = format!("{}.{own}", renamer.whole(NameKind::Screen, screen));
            SavedEvent::Press { action, arguments: arguments.clone() }
        }
    }
}

/// A step in a journal, such as `say wren`.
fn step(renamer: &Renamer, summary: &str) -> String {
    match summary.split_once(' ') {
        Some((kind, actor)) if kind != "cutscene" => {
            format!("{kind} {}", renamer.whole(NameKind::Actor, actor))
        }
        _ => summary.to_owned(),
    }
}
