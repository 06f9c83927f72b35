//! The rules of the player's own actions: where they walk, what the way sets off, what stops them,
//! and what happens on arrival. The game animates a plan and the solver jumps along it, and both
//! ask here at each of those points.

use glam::Vec3;

use super::event::{Action, Event, Target, Verb};
use super::navigation::Navigation;
use super::places::{Destination, Place};
use super::project::Project;
use super::tracked::Story;

pub enum Plan {
    /// The action needs no walk.
    AtOnce(Action),
    Walk(WalkPlan),
}

#[derive(Clone, Debug)]
pub struct WalkPlan {
    pub to: Destination,
    /// What is done on arrival.
    pub action: Option<Action>,
}

/// What comes of reaching the end of a walk.
pub enum Arrival {
    /// The action, if there was one and it can still be done, has been queued.
    Done,
    /// The place to do it from has moved meanwhile.
    WalkOn(WalkPlan),
    Unreachable,
}

/// The player's ground, with the zones that can do anything.
pub fn navigation<'a>(project: &'a Project, story: &Story) -> Option<Navigation<'a>> {
    let is_live = |zone: &str| project.is_live_zone(story.scene(), zone);
    story.navigation(&project.content, story.player(), is_live)
}

/// None if the target is out of reach.
pub fn for_action(project: &Project, story: &Story, action: Action) -> Option<Plan> {
    if !needs_walk(project, story, &action) {
        return Some(Plan::AtOnce(action));
    }
    let to = destination_for(project, story, &action)?;
    Some(Plan::Walk(WalkPlan { to, action: Some(action) }))
}

/// A walk to a point of the ground, or to the nearest that can be stood on.
pub fn for_point(project: &Project, story: &Story, point: Vec3) -> Option<WalkPlan> {
    let area = story.walkable(&project.content, story.player())?;
    Some(WalkPlan { to: Destination::point(area.nearest(point)?), action: None })
}

pub fn destination_for(project: &Project, story: &Story, action: &Action) -> Option<Destination> {
    story.destination(&project.content, story.player(), &Place::Target(action.target.clone()))
}

fn needs_walk(Project { content, .. }: &Project, story: &Story, action: &Action) -> bool {
    let is_walked_to = match &action.target {
        _ if action.verb == Verb::Look => false,
        Target::Item(_) => false,
        Target::Hotspot(name) => story.current_scene(content).hotspots[name].needs_walk,
        Target::Actor(name) => name != story.player(),
    };
    is_walked_to
        && !story.current_shot(content).is_closeup
        && !story.current_scene(content).set.floors.is_empty()
}

/// Takes the player one leg further on a walk of their own. If they are then in other zones, that
/// queues the zones' events and cuts to their shot.
pub fn move_player(project: &Project, story: &mut Story, position: Vec3) {
    let player = story.player().to_owned();
    let before = story.spot_of(&player).position;
    if before == position {
        return;
    }
    story.shift_actor(&player, position, None);

    let Some(navigation) = navigation(project, story) else { return };
    let [left, entered] = [before, position].map(|point| navigation.zones_at(point));
    if left == entered {
        return;
    }
    for zone in left.iter().filter(|zone| !entered.contains(zone)) {
        story.push_event(Event::StepOff { zone: zone.clone() });
    }
    for zone in entered.iter().filter(|zone| !left.contains(zone)) {
        story.push_event(Event::Step { zone: zone.clone() });
    }
    story.take_zone_shot(&project.content);
}

/// Whether an action still has its target and its item. It need not be on screen any more: the way
/// to a hotspot may cut to a shot that it is not painted in.
pub fn is_possible(project: &Project, story: &Story, action: &Action) -> bool {
    let content = &project.content;
    let is_there = match &action.target {
        Target::Actor(name) => story.is_here(content, name),
        target => story.is_shown(content, story.scene(), target.name()),
    };
    is_there && action.item.as_ref().is_none_or(|item| story.has_item(story.player(), item))
}

/// Whether the player walks on after a handler that has neither awaited anything nor moved them.
/// `before` is its checkpoint.
pub fn walk_goes_on(
    project: &Project,
    before: &Story,
    story: &Story,
    action: Option<&Action>,
) -> bool {
    let is_free = story.ending().is_none()
        && story.player() == before.player()
        && !story.is_held_by_menu()
        && !story.current_shot(&project.content).is_closeup;
    let Some(action) = action else { return is_free };

    // A timer may run out anywhere on the way. If it takes the target off the screen, the player
    // stops, or else the action would happen in a story in which it could not be asked for.
    let has_lost_sight = matches!(before.queue().front(), Some(Event::Timer { .. }))
        && before.offers(project, &action.target)
        && !story.offers(project, &action.target);
    is_free && !has_lost_sight
}

/// Ends a walk whose last zone has been answered.
pub fn arrive(project: &Project, story: &mut Story, walk: WalkPlan) -> Arrival {
    let player = story.player().to_owned();
    if story.spot_of(&player).position == walk.to.position {
        story.shift_actor(&player, walk.to.position, walk.to.mark.clone());
    }
    // A handler may have changed things on the way.
    let Some(action) = walk.action.filter(|action| is_possible(project, story, action)) else {
        return Arrival::Done;
    };
    match destination_for(project, story, &action) {
        None => Arrival::Unreachable,
        Some(to) if to.beside.is_none() && to.position != walk.to.position => {
            Arrival::WalkOn(WalkPlan { to, action: Some(action) })
        }
        Some(_) => {
            story.push_event(Event::Act(action));
            Arrival::Done
        }
    }
}
