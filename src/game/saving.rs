//! Saving at any moment, and loading by replaying the journal.

use std::collections::BTreeMap;

use super::director::Director;
use super::handlers::HandlerRunner;
use super::player::Gait;
use super::transcript::Showing;
use super::world::World;
use crate::content::set::Spot;
use crate::save::read::{read_event, read_journal, read_place, read_story};
use crate::save::write::{write_event, write_journal, write_place};
use crate::save::{self, Loss, OpenedSave, Save, SavedCutscene, SavedPlace, SavedWalk};
use crate::stage::cutscene::PlayingCutscene;
use crate::story::host::Scripts;
use crate::story::plan::{self, WalkPlan};
use crate::story::{Event, Project, Story};

/// The time and the thumbnail are left for the caller to add.
pub fn save(director: &Director, handlers: &HandlerRunner) -> Save {
    let (world, transaction) = (&director.world, handlers.transaction());
    let checkpoint = transaction.map_or(&world.story, |transaction| &transaction.checkpoint);
    let walk = director.player.walk.as_ref().map(|(WalkPlan { to, action }, gait)| {
        let spot = Spot { position: to.position, heading: to.heading.unwrap_or(0.0) };
        SavedWalk {
            to: write_place(world.story.scene(), to.mark.as_deref(), spot),
            run: *gait == Gait::Run,
            then: action.clone().map(|action| write_event(&world.project, &Event::Act(action))),
        }
    });
    let has_target = has_own_handler(&world.project, checkpoint);
    Save {
        handler: transaction.map(|transaction| write_journal(&transaction.journal, has_target)),
        stage: places_off_the_story(world),
        walk,
        cutscene: director.cutscenes.playing.as_ref().and_then(write_cutscene),
        ..Save::of(&world.project, checkpoint)
    }
}

/// Where each actor stands who is not where the story has them.
fn places_off_the_story(World { story, stage, .. }: &World) -> BTreeMap<String, SavedPlace> {
    let mut places = BTreeMap::new();
    for (name, body) in &stage.bodies {
        let home = story.spot_of(name);
        if body.spot != home {
            let mark = if home.position == body.spot.position { story.mark_of(name) } else { None };
            places.insert(name.clone(), write_place(story.scene(), mark, body.spot));
        }
    }
    places
}

/// One that a handler awaits is a step of that handler's, and starts again with it.
fn write_cutscene(playing: &PlayingCutscene) -> Option<SavedCutscene> {
    let line = playing.script.lines.iter().find(|line| playing.tick < line.span.end);
    let is_spent = line.is_none() && !playing.script.lines.is_empty();
    if playing.is_awaited || is_spent {
        return None;
    }
    Some(SavedCutscene { id: playing.id.clone(), line: line.map(|line| line.id.clone()) })
}

/// Whether the first event in a story's queue has a handler that is no fallback.
fn has_own_handler(Project { content, registry, .. }: &Project, story: &Story) -> bool {
    let binding = story.queue().front().and_then(|event| registry.answer(content, story, event));
    binding.is_some_and(|binding| binding.target.is_some())
}

/// On an error, which says why the save is refused, the game goes on untouched.
pub fn load(
    director: &mut Director,
    handlers: &mut HandlerRunner,
    save: &Save,
) -> Result<Vec<Loss>, String> {
    let OpenedSave { mut story, mut save, losses } = save::open(&mut director.world.scripts, save)?;
    // An update has taken the handler away, and a fallback must not answer in its place.
    let has_handler = has_own_handler(&director.world.project, &story);
    if save.handler.take_if(|handler| handler.has_target && !has_handler).is_some() {
        story.queue_mut().pop_front();
    }

    handlers.start_over(director, story.clone());
    // A handler reads the profile again as it was then.
    if save.handler.is_some() {
        director.world.story = story.clone();
    }
    if save.handler.as_ref().is_none_or(|saved| handlers.replay(director, &read_journal(saved))) {
        restore_places(&mut director.world, &save.stage);
        if let Some(walk) = &save.walk
            && !handlers.is_running()
        {
            restore_walk(director, walk);
        }
        if let Some(cutscene) = &save.cutscene {
            director.cutscenes.resume(&mut director.world, &cutscene.id, cutscene.line.as_ref());
        }
        handlers.show_steps(director, Showing::Watched);
    } else {
        handlers.start_over(director, story);
    }
    handlers.refresh(director);
    Ok(losses)
}

/// Goes on from the same moment, by way of a save, once `change` has changed the scripts or their
/// project.
pub fn reload(
    director: &mut Director,
    handlers: &mut HandlerRunner,
    change: impl FnOnce(&mut Scripts),
) -> Result<(), String> {
    let (mut saved, logged) = (save(director, handlers), director.world.transcript.log.len());
    handlers.start_over(director, director.world.story.clone());
    change(&mut director.world.scripts);
    let project = director.world.scripts.project.clone();
    director.world.project = project.clone();

    saved.game = project.content.id.clone();
    saved.version = saved.version.min(project.content.version);
    let loaded = load(director, handlers, &saved).map(drop);
    if loaded.is_err() {
        handlers.start_over(director, read_story(&project, &saved));
    }
    director.world.transcript.log.truncate(logged);
    director.world.transcript.translate(&project.content.locale.translations);
    loaded
}

/// Puts actors back where they really stood, as far as the story still allows.
fn restore_places(world: &mut World, places: &BTreeMap<String, SavedPlace>) {
    for (name, place) in places.iter().filter(|(_, place)| place.scene == world.story.scene()) {
        let Some(body) = world.stage.bodies.get_mut(name) else { continue };
        let (_, spot) = read_place(&world.project.content, place);
        if body.spot.position == spot.position {
            body.spot = spot;
        } else if let Some(point) = body.area.nearest(spot.position)
            && body.area.connects(point, body.spot.position)
        {
            body.spot = Spot { position: point, ..spot };
        }
    }
}

fn restore_walk(director: &mut Director, saved: &SavedWalk) {
    let World { project, story, .. } = &director.world;
    if saved.to.scene != story.scene() {
        return;
    }
    let walk = if let Some(Event::Act(action)) =
        saved.then.as_ref().and_then(|event| read_event(project, event))
    {
        plan::destination_for(project, story, &action)
            .map(|to| WalkPlan { to, action: Some(action) })
    } else {
        let (mark, spot) = read_place(&project.content, &saved.to);
        plan::for_point(project, story, spot.position).map(|mut walk| {
            (walk.to.heading, walk.to.mark) = (mark.is_some().then_some(spot.heading), mark);
            walk
        })
    };
    if let Some(walk) = walk {
        let gait = if saved.run { Gait::Run } else { Gait::Walk };
        // If an update has closed the way, the player stands where they were.
        let world = &mut director.world;
        if director.player.start(world, walk, gait).is_ok()
            && let Some(body) = world.stage.bodies.get_mut(world.story.player())
        {
            // They had begun to get up.
            body.seat = None;
        }
    }
}
