//! Between the story and its saved form. Reading never fails: whatever an update has taken away is kept
//! aside, or replaced by the nearest thing that exists.

use std::collections::BTreeMap;

use glam::Vec3;

use super::renames::Names;
use super::{
    SavedActor, SavedEvent, SavedHandler, SavedPlace, SavedProp, SavedSound, SavedStep, SavedStory, SavedTarget,
};
use crate::content::Value;
use crate::content::set::Spot;
use crate::frame::Sound;
use crate::story::random::Random;
use crate::story::transaction::{Entry, Journal, Picked};
use crate::story::{Action, Actor, Book, Event, PropChange, Story, Target, Verb};

pub fn write_place(scene: &str, mark: Option<&String>, spot: Spot) -> SavedPlace {
    SavedPlace { scene: scene.to_owned(), mark: mark.cloned(), position: spot.position.into(), heading: spot.heading }
}

/// The scene, mark and spot as the game now has them: a place on a mark follows the mark.
pub fn read_place(book: &Book, saved: &SavedPlace) -> (String, Option<String>, Spot) {
    let scene = Names(book).scene(&saved.scene);
    let mark = saved.mark.as_ref().map(|mark| Names(book).mark(&scene, mark));
    let tame = |value: f32| if value.abs() < 1e6 { value } else { 0.0 };
    let spot = Spot { position: Vec3::from(saved.position.map(tame)), heading: tame(saved.heading) };
    let Some(known) = book.content.scenes.get(&scene) else { return (scene, mark, spot) };
    match mark.as_ref().and_then(|mark| known.set.marks.get(mark)) {
        Some(&moved) if moved.position.distance(spot.position) > 0.05 => (scene, mark, moved),
        Some(_) => (scene, mark, spot),
        None => (scene, None, spot),
    }
}

pub fn write_event(event: &Event) -> SavedEvent {
    match event.clone() {
        Event::Begin => SavedEvent::Begin,
        Event::Act(Action { verb, target, item }) => {
            let target = match target {
                Target::Hotspot(name) => SavedTarget::Hotspot(name),
                Target::Actor(name) => SavedTarget::Actor(name),
                Target::Item(name) => SavedTarget::Item(name),
            };
            match verb {
                Verb::Look => SavedEvent::Look(target),
                Verb::Talk => SavedEvent::Talk(target),
                Verb::Use => SavedEvent::Use { target, item },
            }
        }
        Event::Step { zone } => SavedEvent::Step(zone),
        Event::StepOff { zone } => SavedEvent::StepOff(zone),
        Event::Timer { name } => SavedEvent::Timer(name),
        Event::Choose { option } => SavedEvent::Choose(option),
    }
}

pub fn read_event(book: &Book, scene: &str, event: &SavedEvent) -> Event {
    let names = Names(book);
    let act = |verb, target: &SavedTarget, item: Option<&String>| {
        let target = match target {
            SavedTarget::Hotspot(name) => Target::Hotspot(names.prop(scene, name)),
            SavedTarget::Actor(name) => Target::Actor(names.actor(name)),
            SavedTarget::Item(name) => Target::Item(names.item(name)),
        };
        Event::Act(Action { verb, target, item: item.map(|item| names.item(item)) })
    };
    match event {
        SavedEvent::Begin => Event::Begin,
        SavedEvent::Look(target) => act(Verb::Look, target, None),
        SavedEvent::Talk(target) => act(Verb::Talk, target, None),
        SavedEvent::Use { target, item } => act(Verb::Use, target, item.as_ref()),
        SavedEvent::Step(zone) => Event::Step { zone: names.prop(scene, zone) },
        SavedEvent::StepOff(zone) => Event::StepOff { zone: names.prop(scene, zone) },
        SavedEvent::Timer(name) => Event::Timer { name: names.timer(name) },
        SavedEvent::Choose(option) => Event::Choose { option: names.option(option) },
    }
}

pub fn write_journal(journal: &Journal, has_target: bool) -> SavedHandler {
    let step = |Entry { steps, picked }: Entry| match picked {
        Some(Picked { index, among }) => SavedStep::Choice { step: steps, picked: index, among },
        None => SavedStep::Plain(steps),
    };
    SavedHandler {
        has_target,
        journal: journal.entries.iter().cloned().map(step).collect(),
        rolls: journal.rolls.clone(),
    }
}

pub fn read_journal(saved: &SavedHandler) -> Journal {
    let entry = |step| match step {
        SavedStep::Choice { step, picked, among } => {
            Entry { steps: step, picked: Some(Picked { index: picked, among }) }
        }
        SavedStep::Plain(steps) => Entry { steps, picked: None },
    };
    Journal { entries: saved.journal.iter().cloned().map(entry).collect(), rolls: saved.rolls.clone() }
}

pub fn write_story(book: &Book, story: &Story) -> SavedStory {
    let blank = Story::blank(book);
    let write_actor = |(name, actor): (&String, &Actor)| {
        let at_first = blank.actors.get(name).filter(|_| *name != story.player);
        let is_unmoved = at_first.is_some_and(|first| (&first.scene, first.spot) == (&actor.scene, actor.spot));
        let saved = SavedActor {
            place: actor
                .scene
                .as_ref()
                .filter(|_| !is_unmoved)
                .map(|scene| write_place(scene, actor.mark.as_ref(), actor.spot)),
            off_stage: actor.scene.is_none() && at_first.is_none_or(|first| first.scene.is_some()),
            inventory: actor.inventory.clone(),
            follows: actor.follows.clone(),
            carries: actor.carries.clone(),
            pose: actor.pose.clone(),
        };
        (saved != SavedActor::default()).then(|| (name.clone(), saved))
    };
    let write_props = |changes: &BTreeMap<String, PropChange>| {
        changes
            .iter()
            .map(|(prop, change)| (prop.clone(), SavedProp { hidden: change.hidden, state: change.state.clone() }))
            .collect()
    };
    let write_sound =
        |sound: &Option<Sound>| sound.clone().map(|Sound { path, volume }| SavedSound { file: path, volume });
    SavedStory {
        player: story.player.clone(),
        scene: story.scene.clone(),
        shot: story.shot.clone(),
        shot_behind: story.shot_behind.clone(),
        chapter: story.chapter.clone(),
        ending: story.ending.clone(),
        variables: story
            .variables
            .clone()
            .into_iter()
            .filter(|(name, value)| blank.variables.get(name) != Some(value))
            .collect(),
        actors: story.actors.iter().filter_map(write_actor).collect(),
        props: story.props.iter().map(|(scene, changes)| (scene.clone(), write_props(changes))).collect(),
        timers: story.timers.clone(),
        menus: story.menus.clone(),
        chosen: story.chosen.clone(),
        first_times: story.seen.clone(),
        queue: story.queue.iter().map(write_event).collect(),
        music: write_sound(&story.music),
        ambience: write_sound(&story.ambience),
        random: [(story.random.0 >> 32) as u32, story.random.0 as u32],
    }
}

/// The saved variables under their present names and, for migrations that ask so, their old ones.
pub fn read_variables(book: &Book, saved: &SavedStory) -> BTreeMap<String, Value> {
    let renamed = saved.variables.iter().map(|(name, value)| (Names(book).variable(name), value.clone()));
    renamed.chain(saved.variables.clone()).collect()
}

pub fn read_story(book: &Book, saved: &SavedStory) -> Story {
    let (content, names) = (&book.content, Names(book));
    let mut story = Story::blank(book);
    for (name, value) in &saved.variables {
        let name = names.variable(name);
        if story.variables.get(&name).is_none_or(|default| default.type_name() == value.type_name()) {
            story.variables.insert(name, value.clone());
        }
    }
    for (scene, props) in &saved.props {
        let scene = names.scene(scene);
        let change = |(name, prop): (&String, &SavedProp)| {
            (names.prop(&scene, name), PropChange { hidden: prop.hidden, state: prop.state.clone() })
        };
        let changes: Vec<_> = props.iter().map(change).collect();
        story.props.entry(scene).or_default().extend(changes);
    }
    for (name, saved) in &saved.actors {
        read_actor(book, &mut story, &names.actor(name), saved);
    }
    story.player =
        Some(names.actor(&saved.player)).filter(|player| content.cast.contains_key(player)).unwrap_or(story.player);
    story.chapter = saved
        .chapter
        .as_ref()
        .map(|chapter| names.chapter(chapter))
        .or(content.chapters.first().map(|first| first.name.clone()));

    let scene = names.scene(&saved.scene);
    if content.scenes.contains_key(&scene) {
        if story.actors[&story.player].scene.as_ref() != Some(&scene) {
            story.place(content, &story.player.clone(), &scene, None);
        }
        story.show_scene(content, &scene);
        for shot in saved.shot_behind.iter().chain([&saved.shot]) {
            // A shot that is gone leaves the one that the scene opens on.
            story.cut_to(content, &names.shot(&scene, shot)).ok();
        }
    } else {
        story.enter(content, &content.start.scene, content.start.mark.as_deref());
    }

    // A file that an update has renamed gives way to what the scene plays by itself.
    let read_sound = |sound: &Option<SavedSound>, usual: &Option<String>| {
        let SavedSound { file, volume } = sound.as_ref()?;
        let path = [file].into_iter().chain(usual).find(|file| content.files.contains(*file)).unwrap_or(file);
        Some(Sound { path: path.clone(), volume: volume.clamp(0.0, 1.0) })
    };
    let is_same_scene = story.scene == scene;
    Story {
        ending: saved.ending.clone(),
        timers: saved.timers.iter().map(|(name, &ticks)| (names.timer(name), ticks)).collect(),
        menus: saved.menus.iter().filter(|_| is_same_scene).map(|menu| names.option(menu)).collect(),
        chosen: saved.chosen.iter().map(|option| names.option(option)).collect(),
        seen: saved.first_times.iter().map(|key| names.first_time(key)).collect(),
        queue: saved.queue.iter().map(|event| read_event(book, &scene, event)).collect(),
        music: read_sound(&saved.music, &story.current_scene(content).music),
        ambience: read_sound(&saved.ambience, &story.current_scene(content).ambience),
        random: Random(u64::from(saved.random[0]) << 32 | u64::from(saved.random[1])),
        ..story
    }
}

fn read_actor(book: &Book, story: &mut Story, name: &str, saved: &SavedActor) {
    let names = Names(book);
    let leader = saved.follows.as_ref().map(|leader| names.actor(leader));
    let actor = story.actor_mut(name);
    actor.inventory.clear();
    for item in saved.inventory.iter().map(|item| names.item(item)) {
        if !actor.inventory.contains(&item) {
            actor.inventory.push(item);
        }
    }
    actor.follows = leader.filter(|leader| leader != name);
    actor.carries = saved.carries.iter().map(|(joint, load)| (joint.clone(), names.actor(load))).collect();
    actor.pose = saved.pose.clone();
    actor.scene = actor.scene.take().filter(|_| !saved.off_stage);
    if let Some(place) = &saved.place {
        let (scene, mark, spot) = read_place(book, place);
        // One who stands on a mark may be off the walk area on purpose.
        let is_loose = mark.is_none();
        (actor.scene, actor.mark, actor.spot) = (Some(scene), mark, spot);
        if is_loose {
            story.snap(&book.content, name);
        }
    }
}
