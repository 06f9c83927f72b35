//! From a story to its saved form, which holds all that the playthrough has touched.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    SavedActor, SavedConversation, SavedEvent, SavedHandler, SavedPlace, SavedProp, SavedSound,
    SavedStep, SavedStory, SavedTarget,
};
use crate::content::Value;
use crate::content::set::Spot;
use crate::frame::Sound;
use crate::story::transaction::{Journal, JournalEntry, Picked};
use crate::story::{Action, Event, Fact, Project, Story, Target, Verb, untouched};

pub fn write_place(scene: &str, mark: Option<&str>, spot: Spot) -> SavedPlace {
    SavedPlace {
        scene: scene.to_owned(),
        mark: mark.map(str::to_owned),
        position: spot.position.into(),
        heading: spot.heading,
    }
}

pub fn write_event(project: &Project, event: &Event) -> SavedEvent {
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
                Verb::Own(_) => {
                    SavedEvent::Verb { verb: project.registry.verb_id(verb).to_owned(), target }
                }
            }
        }
        Event::Step { zone } => SavedEvent::Step(zone),
        Event::StepOff { zone } => SavedEvent::StepOff(zone),
        Event::Timer { name } => SavedEvent::Timer(name),
        Event::Choose { option } => SavedEvent::Choose(option),
        Event::Press { action, arguments } => SavedEvent::Press { action, arguments },
    }
}

pub fn write_journal(journal: &Journal, has_target: bool) -> SavedHandler {
    let step = |JournalEntry { steps, picked, typed }: JournalEntry| match (picked, typed) {
        (Some(Picked { index, among, question }), _) => {
            SavedStep::Choice { step: steps, picked: index, among, question }
        }
        (None, Some(typed)) => SavedStep::Typed { step: steps, typed },
        (None, None) => SavedStep::Plain(steps),
    };
    SavedHandler {
        has_target,
        journal: journal.entries.iter().cloned().map(step).collect(),
        rolls: journal.rolls.clone(),
    }
}

pub fn write_profile(Project { registry, .. }: &Project, story: &Story) -> BTreeMap<String, Value> {
    let values =
        registry.profile.iter().map(|name| (name.clone(), story.state().variables[name].clone()));
    values.filter(|(name, value)| registry.variables[name] != *value).collect()
}

/// A fact is left out only if nothing has touched it and loading would give it its value anyway.
pub fn write_story(project: &Project, story: &Story) -> SavedStory {
    let untouched = untouched(project, &story.history().chapters);
    let all = story.state().variables.iter();
    let mut variables: BTreeMap<_, _> =
        all.map(|(name, value)| (name.clone(), value.clone())).collect();
    variables.retain(|name, value| {
        let is_changed = story.history().has_touched(Fact::Variable(name.clone()))
            || untouched.state().variables.get(name) != Some(value);
        is_changed && !project.registry.profile.contains(name)
    });
    let switched = story.state().switched_screens.iter();
    let shown_screens =
        switched.map(|id| (id.clone(), story.is_screen_open(project, id))).collect();
    let write_sound = |sound: &Option<Sound>| {
        sound.clone().map(|Sound { path, volume }| SavedSound { file: path, volume })
    };
    SavedStory {
        player: story.state().player.clone(),
        scene: story.state().scene.clone(),
        shot: story.state().shot.clone(),
        shot_behind: story.state().shot_behind.clone(),
        chapter: story.state().chapter.clone(),
        chapters: story.history().chapters.clone(),
        ending: story.ending().map(|ending| ending.name.clone()),
        lost: story.ending().is_some_and(|ending| ending.is_lost),
        variables,
        set_aside: story.history().set_aside.clone(),
        actors: write_actors(story, &untouched),
        spent_items: spent_items(story, &untouched),
        props: write_props(project, story),
        timers: story.state().timers.clone(),
        menus: story.state().menus.clone(),
        conversation: story.state().conversation.as_ref().map(|held| SavedConversation {
            options: held.options(&project.registry),
            rest: held.rest.clone(),
        }),
        screens: story.state().screens.clone(),
        screen_over_dialog: story.state().is_screen_over_dialog,
        shown_screens,
        chosen: story.state().chosen.clone(),
        first_times: story.state().seen.clone(),
        queue: story.state().queue.iter().map(|event| write_event(project, event)).collect(),
        music: write_sound(&story.state().music),
        ambience: write_sound(&story.state().ambience),
        tint: story.state().tint,
        random: [(story.state().random.0 >> 32) as u32, story.state().random.0 as u32],
    }
}

fn write_actors(story: &Story, untouched: &Story) -> BTreeMap<String, SavedActor> {
    let mut actors = BTreeMap::new();
    for (name, actor) in &story.state().actors {
        let at_first = untouched.state().actors.get(name).map(|first| (&first.scene, first.spot));
        let has_moved = *name == story.state().player
            || story.history().has_touched(Fact::Whereabouts(name.clone()))
            || at_first != Some((&actor.scene, actor.spot));
        let mut saved = SavedActor {
            inventory: actor.inventory.clone(),
            follows: actor.follows.clone(),
            carries: actor.carries.clone(),
            pose: actor.pose.clone(),
            seat: actor.seat.clone(),
            costume: actor.costume.clone(),
            expression: actor.expression.clone(),
            ..SavedActor::default()
        };
        if has_moved {
            saved.place = actor
                .scene
                .as_ref()
                .map(|scene| write_place(scene, actor.mark.as_deref(), actor.spot));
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
        untouched.state().actors.values().flat_map(|actor| actor.inventory.clone()).collect();
    for fact in &story.history().touched {
        if let Fact::Has(_, item) = fact {
            items.insert(item.clone());
        }
    }
    items.retain(|item| !story.state().actors.values().any(|actor| actor.inventory.contains(item)));
    items
}

fn write_props(project: &Project, story: &Story) -> BTreeMap<String, BTreeMap<String, SavedProp>> {
    let mut props = BTreeMap::<String, BTreeMap<String, SavedProp>>::new();
    for fact in &story.history().touched {
        let (Fact::Hidden(scene, name) | Fact::State(scene, name)) = fact else { continue };
        let saved = props.entry(scene.clone()).or_default().entry(name.clone()).or_default();
        if matches!(fact, Fact::Hidden(..)) {
            saved.hidden = Some(!story.is_shown(&project.content, scene, name));
        } else {
            // A state that the game no longer has goes back into the save as it came.
            let changed = story
                .state()
                .props
                .get(scene)
                .and_then(|changes| changes.get(name)?.state.as_ref());
            saved.state = changed.or(story.prop_state(&project.content, scene, name)).cloned();
        }
    }
    props
}
