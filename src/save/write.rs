//! From a story to its saved form, which holds all that the playthrough has touched.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    SavedActor, SavedEvent, SavedHandler, SavedPlace, SavedProp, SavedSound, SavedStep, SavedStory,
    SavedTarget,
};
use crate::content::set::Spot;
use crate::frame::Sound;
use crate::story::trace::Fact;
use crate::story::transaction::{Journal, JournalEntry, Picked};
use crate::story::{Action, Event, Project, Story, Target, Verb};

pub fn write_place(scene: &str, mark: Option<&String>, spot: Spot) -> SavedPlace {
    SavedPlace {
        scene: scene.to_owned(),
        mark: mark.cloned(),
        position: spot.position.into(),
        heading: spot.heading,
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

pub fn write_journal(journal: &Journal, has_target: bool) -> SavedHandler {
    let step = |JournalEntry { steps, picked }: JournalEntry| match picked {
        Some(Picked { index, among, question }) => {
            SavedStep::Choice { step: steps, picked: index, among, question }
        }
        None => SavedStep::Plain(steps),
    };
    SavedHandler {
        has_target,
        journal: journal.entries.iter().cloned().map(step).collect(),
        rolls: journal.rolls.clone(),
    }
}

/// A fact is left out only if nothing has touched it and loading would give it its value anyway.
pub fn write_story(project: &Project, story: &Story) -> SavedStory {
    let untouched = Story::untouched(project, &story.history.chapters);
    let mut variables = story.variables.clone();
    variables.retain(|name, value| {
        story.history.has_touched(Fact::Variable(name.clone()))
            || untouched.variables.get(name) != Some(value)
    });
    let write_sound = |sound: &Option<Sound>| {
        sound.clone().map(|Sound { path, volume }| SavedSound { file: path, volume })
    };
    SavedStory {
        player: story.player.clone(),
        scene: story.scene.clone(),
        shot: story.shot.clone(),
        shot_behind: story.shot_behind.clone(),
        chapter: story.chapter.clone(),
        chapters: story.history.chapters.clone(),
        ending: story.ending.clone(),
        variables,
        set_aside: story.history.set_aside.clone(),
        actors: write_actors(story, &untouched),
        spent_items: spent_items(story, &untouched),
        props: write_props(project, story),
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

fn write_actors(story: &Story, untouched: &Story) -> BTreeMap<String, SavedActor> {
    let mut actors = BTreeMap::new();
    for (name, actor) in &story.actors {
        let at_first = untouched.actors.get(name).map(|first| (&first.scene, first.spot));
        let has_moved = *name == story.player
            || story.history.has_touched(Fact::Whereabouts(name.clone()))
            || at_first != Some((&actor.scene, actor.spot));
        let mut saved = SavedActor {
            inventory: actor.inventory.clone(),
            follows: actor.follows.clone(),
            carries: actor.carries.clone(),
            pose: actor.pose.clone(),
            ..SavedActor::default()
        };
        if has_moved {
            saved.place = actor
                .scene
                .as_ref()
                .map(|scene| write_place(scene, actor.mark.as_ref(), actor.spot));
            saved.off_stage = actor.scene.is_none();
        }
        if saved != SavedActor::default() {
            actors.insert(name.clone(), saved);
        }
    }
    actors
}

fn spent_items(story: &Story, untouched: &Story) -> BTreeSet<String> {
    let mut items: BTreeSet<_> =
        untouched.actors.values().flat_map(|actor| actor.inventory.clone()).collect();
    for fact in &story.history.touched {
        if let Fact::Has(_, item) = fact {
            items.insert(item.clone());
        }
    }
    items.retain(|item| !story.actors.values().any(|actor| actor.inventory.contains(item)));
    items
}

fn write_props(project: &Project, story: &Story) -> BTreeMap<String, BTreeMap<String, SavedProp>> {
    let mut props = BTreeMap::<String, BTreeMap<String, SavedProp>>::new();
    for fact in &story.history.touched {
        let (Fact::Hidden(scene, name) | Fact::State(scene, name)) = fact else { continue };
        let saved = props.entry(scene.clone()).or_default().entry(name.clone()).or_default();
        if matches!(fact, Fact::Hidden(..)) {
            saved.hidden = Some(!story.is_shown(&project.content, scene, name));
        } else {
            // A state that the game no longer has goes back into the save as it came.
            let changed =
                story.props.get(scene).and_then(|changes| changes.get(name)?.state.as_ref());
            saved.state = changed.or(story.prop_state(&project.content, scene, name)).cloned();
        }
    }
    props
}
