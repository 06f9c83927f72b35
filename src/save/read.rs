//! From a save, under the game's present names, to a story. Reading never fails: whatever an update
//! has taken away is kept aside, or replaced by the nearest thing that exists.

use glam::Vec3;

use super::edition::Edition;
use super::{
    Save, SavedActor, SavedEvent, SavedHandler, SavedPlace, SavedSound, SavedStep, SavedStory,
    SavedTarget,
};
use crate::content::set::Spot;
use crate::content::{Content, Start};
use crate::frame::Sound;
use crate::story::conversation::Conversation;
use crate::story::random::Random;
use crate::story::registry::{NameKind, Placement};
use crate::story::transaction::{Journal, JournalEntry, Picked};
use crate::story::{
    Action, Ending, Event, Fact, Project, PropChange, Story, Target, Verb, typing, untouched,
};

/// The mark and spot as the game now has them: a place on a mark follows the mark.
pub fn read_place(content: &Content, saved: &SavedPlace) -> (Option<String>, Spot) {
    let tame = |value: f32| if value.abs() < 1e6 { value } else { 0.0 };
    let spot =
        Spot { position: Vec3::from(saved.position.map(tame)), heading: tame(saved.heading) };
    let marked = content.scenes.get(&saved.scene).zip(saved.mark.as_ref());
    match marked.and_then(|(scene, mark)| scene.set.marks.get(mark)) {
        Some(&moved) if moved.position.distance(spot.position) > 0.05 => {
            (saved.mark.clone(), moved)
        }
        Some(_) => (saved.mark.clone(), spot),
        None => (None, spot),
    }
}

/// None for a verb that the game no longer has.
pub fn read_event(project: &Project, event: &SavedEvent) -> Option<Event> {
    let act = |verb, target, item| {
        let target = match target {
            SavedTarget::Hotspot(name) => Target::Hotspot(name),
            SavedTarget::Actor(name) => Target::Actor(name),
            SavedTarget::Item(name) => Target::Item(name),
        };
        Event::Act(Action { verb, target, item })
    };
    Some(match event.clone() {
        SavedEvent::Begin => Event::Begin,
        SavedEvent::Look(target) => act(Verb::Look, target, None),
        SavedEvent::Talk(target) => act(Verb::Talk, target, None),
        SavedEvent::Use { target, item } => act(Verb::Use, target, item),
        SavedEvent::Step(zone) => Event::Step { zone },
        SavedEvent::StepOff(zone) => Event::StepOff { zone },
        SavedEvent::Timer(name) => Event::Timer { name },
        SavedEvent::Choose(option) => Event::Choose { option },
        SavedEvent::Verb { verb, target } => {
            act(project.registry.verb_named(&verb).ok()?, target, None)
        }
        SavedEvent::Press { action, arguments } => Event::Press { action, arguments },
    })
}

pub fn read_journal(saved: &SavedHandler) -> Journal {
    let entry = |step| match step {
        SavedStep::Choice { step, picked, among, question } => JournalEntry {
            steps: step,
            picked: Some(Picked { index: picked, among, question }),
            typed: None,
        },
        SavedStep::Plain(steps) => JournalEntry { steps, picked: None, typed: None },
        SavedStep::Typed { step, typed } => JournalEntry {
            steps: step,
            picked: None,
            typed: Some(typing::tidied(&typed)).filter(|text| !text.is_empty()),
        },
    };
    Journal {
        entries: saved.journal.iter().cloned().map(entry).collect(),
        rolls: saved.rolls.clone(),
    }
}

pub fn read_story(project: &Project, save: &Save) -> Story {
    let (content, saved) = (&project.content, &save.story);
    let mut story = match &save.edition {
        Some(edition) => untouched_story(project, saved, edition),
        None => untouched_story_of_format_1(project, saved),
    };
    read_variables(project, &mut story, saved);
    for (name, value) in
        save.profile.iter().filter(|(name, _)| project.registry.profile.contains(*name))
    {
        if let Ok(value) = project.registry.admit(name, value) {
            story.state_mut().set_variable(name, value);
        }
    }
    read_props(&mut story, saved);
    if content.cast.contains_key(&saved.player) {
        story.set_player(&saved.player);
    }
    read_actors(content, &mut story, saved);

    if content.scenes.contains_key(&saved.scene) {
        let player = story.player().to_owned();
        if story.scene_of(&player) != Some(&saved.scene) {
            story.place(content, &player, &saved.scene, None);
        }
        story.show_scene(content, &saved.scene);
        for shot in saved.shot_behind.iter().chain([&saved.shot]) {
            // A shot that is gone leaves the one that the scene opens on.
            story.cut_to(content, shot).ok();
        }
        story.set_menus(saved.menus.clone());
        story.set_conversation(saved.conversation.as_ref().and_then(|held| {
            Conversation::at_options(&project.registry, &held.options, &held.rest)
        }));
    } else {
        let start = chapter_start(content, &story);
        story.enter(content, &start.scene, start.mark.as_deref());
    }

    read_screens(project, &mut story, saved);

    // A file that an update has renamed gives way to what the scene plays by itself.
    let read_sound = |sound: &Option<SavedSound>, usual: &Option<String>| {
        let SavedSound { file, volume } = sound.as_ref()?;
        let path = [file]
            .into_iter()
            .chain(usual)
            .find(|file| content.files.contains(*file))
            .unwrap_or(file);
        Some(Sound { path: path.clone(), volume: volume.clamp(0.0, 1.0) })
    };
    let queue = saved.queue.iter().filter_map(|event| read_event(project, event));
    let queue = queue.filter(|event| can_happen(content, &saved.scene, event));
    let (scene, lost) = (story.current_scene(content), &project.registry.manifest.lost_endings);
    let state = story.state_mut();
    // Format 1 does not say whether an ending was lost, but the scripts do.
    state.ending = saved
        .ending
        .clone()
        .map(|name| Ending { is_lost: saved.lost || lost.contains(&name), name });
    state.timers = saved.timers.clone();
    state.chosen = saved.chosen.clone();
    state.seen = saved.first_times.clone();
    state.queue = queue.collect();
    state.music = read_sound(&saved.music, &scene.music);
    state.ambience = read_sound(&saved.ambience, &scene.ambience);
    state.tint = saved.tint;
    state.random = Random(u64::from(saved.random[0]) << 32 | u64::from(saved.random[1]));
    story
}

/// All that the save says nothing about. If its chapter is gone, it is in the last one before that.
fn untouched_story(project: &Project, saved: &SavedStory, edition: &Edition) -> Story {
    let content = &project.content;
    let mut chapters = saved.chapters.clone();
    chapters.extend(saved.chapter.clone().filter(|chapter| chapters.last() != Some(chapter)));
    if !chapters.iter().any(|name| content.chapter(name).is_ok()) {
        // Chapters are new to this save. One that starts in a new scene is a prologue, which it
        // never played.
        let known = edition.known_names();
        let starts_in_an_old_scene = |start: &Start| known.contains(NameKind::Scene, &start.scene);
        let own = content
            .chapters
            .iter()
            .find(|chapter| chapter.start.as_ref().is_none_or(starts_in_an_old_scene));
        chapters.extend(own.or(content.chapters.first()).map(|chapter| chapter.name.clone()));
    }
    let mut story = untouched(project, &chapters);
    let is_held = |item: &String| saved.actors.values().any(|actor| actor.inventory.contains(item));
    for actor in story.state_mut().actors.values_mut() {
        actor.inventory.retain(|item| !is_held(item) && !saved.spent_items.contains(item));
    }
    for item in &saved.spent_items {
        story.history_mut().touch(Fact::Has(saved.player.clone(), item.clone()));
    }
    story
}

/// Format 1 holds only what differs from the start of the first chapter, and lists every inventory
/// whole.
fn untouched_story_of_format_1(project: &Project, saved: &SavedStory) -> Story {
    let content = &project.content;
    let mut story = untouched(project, &[]);
    if let Some(first) = content.chapters.first() {
        story.open_chapter(content, first);
        let player = story.player().to_owned();
        story.state_mut().actor_mut(&player).inventory.clear();
    }
    story.enter(content, &content.start.scene, content.start.mark.as_deref());
    // Nor does it list the chapters that were begun, so they are taken to be those up to its own.
    if let Some(own) =
        content.chapters.iter().position(|chapter| Some(&chapter.name) == saved.chapter.as_ref())
    {
        story.history_mut().chapters =
            content.chapters[..=own].iter().map(|chapter| chapter.name.clone()).collect();
        story.state_mut().chapter = saved.chapter.clone();
    }
    story
}

/// A value of another type than its variable's is set aside, until a migration takes it or the type
/// comes back.
fn read_variables(Project { registry, .. }: &Project, story: &mut Story, saved: &SavedStory) {
    for (name, value) in &saved.set_aside {
        match registry.admit(name, value) {
            Ok(value) => story.set_variable(name, value),
            Err(_) => _ = story.history_mut().set_aside.insert(name.clone(), value.clone()),
        }
    }
    for (name, value) in &saved.variables {
        match registry.admit(name, value) {
            Ok(value) => story.set_variable(name, value),
            Err(_) if story.variable(name).is_none() => story.set_variable(name, value.clone()),
            Err(_) => {
                story.history_mut().touched.remove(&Fact::Variable(name.clone()));
                story.history_mut().set_aside.insert(name.clone(), value.clone());
            }
        }
    }
}

/// A screen that has gone, or is now of the other kind, is as in a new game.
fn read_screens(project: &Project, story: &mut Story, saved: &SavedStory) {
    let is_modal =
        |id: &String| Some(project.registry.screens.get(id)?.placement == Placement::Modal);
    let modal = saved.screens.iter().filter(|id| is_modal(id) == Some(true)).map(|id| (id, &true));
    let others = saved.shown_screens.iter().filter(|(id, _)| is_modal(id) == Some(false));
    for (id, is_open) in modal.chain(others) {
        story.set_screen(project, id, *is_open).ok();
    }
    story.set_open_screens(story.open_screens().to_vec(), saved.screen_over_dialog);
}

fn read_props(story: &mut Story, saved: &SavedStory) {
    for (scene, props) in &saved.props {
        for (name, prop) in props {
            let change = PropChange { hidden: prop.hidden, state: prop.state.clone() };
            story.history_mut().touch_prop(scene, name, &change);
            story.state_mut().props.entry(scene.clone()).or_default().insert(name.clone(), change);
        }
    }
}

fn read_actors(content: &Content, story: &mut Story, saved: &SavedStory) {
    for (name, actor) in &saved.actors {
        read_belongings(story, name, actor);
        match &actor.place {
            None if actor.off_stage => story.remove_actor(name),
            None => {}
            Some(place) if content.scenes.contains_key(&place.scene) => {
                let (mark, spot) = read_place(content, place);
                story.put_actor(name, Some(&place.scene), spot, mark);
                // One who stands on a mark may be off the walk area on purpose.
                if story.mark_of(name).is_none() {
                    story.snap(content, name);
                }
                // Whoever sits follows their seat, if an update has moved it.
                let seat =
                    actor.seat.as_ref().and_then(|seat| story.mark_near(content, name, seat).ok());
                if let Some(place) =
                    seat.and_then(|seat| story.place_before_seat(content, name, seat))
                {
                    story.shift_actor(name, place.position, None);
                    story.set_seat(name, actor.seat.clone());
                }
            }
            // Their scene is gone. They stay where the scene files put them, unless that is
            // nowhere, or they belong with the player.
            Some(place) => {
                let is_with_player = *name == saved.player
                    || (actor.follows.is_some() && place.scene == saved.scene);
                if is_with_player || story.scene_of(name).is_none() {
                    let start = chapter_start(content, story);
                    story.place(
                        content,
                        name,
                        &start.scene,
                        start.mark.as_deref().filter(|_| is_with_player),
                    );
                }
            }
        }
    }
}

fn read_belongings(story: &mut Story, name: &str, saved: &SavedActor) {
    // What an update has added to a chapter's inventory comes after the rest.
    let added = std::mem::take(&mut story.state_mut().actor_mut(name).inventory);
    for item in saved.inventory.iter().chain(&added) {
        story.give_item(name, item);
    }
    let actor = story.state_mut().actor_mut(name);
    actor.follows = saved.follows.clone().filter(|leader| leader != name);
    actor.carries = saved.carries.clone();
    actor.pose = saved.pose.clone();
    (actor.costume, actor.expression) = (saved.costume.clone(), saved.expression.clone());
}

/// Where the latest chapter that has a start of its own began, else the game.
fn chapter_start<'a>(content: &'a Content, story: &Story) -> &'a Start {
    let mut chapters = story.history().chapters.iter().rev();
    chapters.find_map(|name| content.chapter(name).ok()?.start.as_ref()).unwrap_or(&content.start)
}

/// An event in a scene or on a thing that is gone would otherwise reach a handler that was never
/// meant for it.
fn can_happen(content: &Content, scene: &str, event: &Event) -> bool {
    match event {
        Event::Begin | Event::Timer { .. } | Event::Press { .. } => true,
        _ if !content.scenes.contains_key(scene) => false,
        Event::Act(Action { target, item, .. }) => {
            target.shown(content, scene).is_some()
                && item.as_ref().is_none_or(|item| content.items.contains_key(item))
        }
        Event::Step { zone } | Event::StepOff { zone } => {
            content.scenes[scene].props.contains_key(zone)
        }
        Event::Choose { .. } => true,
    }
}
