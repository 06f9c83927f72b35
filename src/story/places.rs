//! Where actors are in the story, and where they can get to.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::{Event, Story, Target};
use crate::content::Content;
use crate::content::problem::unknown;
use crate::content::set::{Piece, Spot};
use crate::frame::Sound;
use crate::geometry::floor::Floor;
use crate::geometry::ground;
use crate::geometry::route::Obstacle;
use crate::geometry::spline::Path;
use crate::geometry::walkable::Walkable;

/// Metres of air left between two actors who talk.
const TALKING_GAP: f32 = 0.55;

/// Metres from an actor's side within which a mark is as good as reached.
const ARMS_LENGTH: f64 = 0.5;

/// Where a walk ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub position: Vec3,
    /// The way to face on arrival, if it matters.
    pub heading: Option<f32>,
    pub mark: Option<String>,
    /// The actor being walked up to, who may be elsewhere on the stage than in the story.
    pub beside: Option<String>,
}

impl Story {
    /// Where an actor can walk in the scene that they are in.
    pub fn walkable(&self, content: &Content, actor: &str) -> Option<Arc<Walkable>> {
        let scene = self.actors.get(actor)?.scene.as_ref()?;
        let radius = content.cast.get(actor)?.radius;
        Some(
            content
                .scenes
                .get(scene)?
                .set
                .walkable(|prop| self.is_shown(content, scene, prop), radius),
        )
    }

    /// Puts an actor on a mark. With none, they take the mark of their own name or `start`, else the first.
    pub fn place(&mut self, content: &Content, actor: &str, scene: &str, mark: Option<&str>) {
        let marks = &content.scenes[scene].set.marks;
        let found = mark
            .into_iter()
            .chain([actor, "start"])
            .find_map(|name| marks.get_key_value(name))
            .or(marks.first_key_value());
        let state = self.move_actor(actor);
        state.scene = Some(scene.to_owned());
        state.spot = found.map(|(_, spot)| *spot).unwrap_or_default();
        state.mark = found.map(|(name, _)| name.clone());
        if found.is_none() {
            self.snap(content, actor);
        }
    }

    /// Moves an actor who is off the walk area to the nearest point on it.
    pub fn snap(&mut self, content: &Content, actor: &str) {
        let Some(area) = self.walkable(content, actor) else { return };
        let state = self.actor_mut(actor);
        let point = ground(state.spot.position);
        if let Some(nearest) = area.nearest(point) {
            state.spot.position = area.boundary.lift(nearest);
            state.mark = state.mark.take().filter(|_| nearest == point);
        }
    }

    /// Takes the player, and whoever follows them, to a scene.
    pub fn enter(&mut self, content: &Content, scene: &str, mark: Option<&str>) {
        let player = self.player.clone();
        let mut party = vec![player.clone()];
        while let Some(follower) = self.followers(content, &party).next() {
            party.push(follower);
        }
        for actor in &party {
            self.place(
                content,
                actor,
                scene,
                mark.or(self.actors[&player].mark.clone().filter(|_| *actor != player).as_deref()),
            );
        }
        self.show_scene(content, scene);
    }

    /// Those who follow one of `leaders`, in the same scene, and are not among them.
    fn followers(&self, content: &Content, leaders: &[String]) -> std::vec::IntoIter<String> {
        let follows = |name: &&String| {
            let actor = &self.actors[*name];
            let leader = actor.follows.as_ref().filter(|leader| leaders.contains(leader));
            !leaders.contains(name)
                && actor.scene.is_some()
                && leader.is_some_and(|leader| self.actors[leader].scene == actor.scene)
        };
        content.cast.keys().filter(follows).cloned().collect::<Vec<_>>().into_iter()
    }

    /// Brings each follower into their leader's region, if they can get there.
    pub fn gather_followers(&mut self, content: &Content, only_leader: Option<&String>) {
        for leader in
            content.cast.keys().filter(|leader| only_leader.is_none_or(|only| only == *leader))
        {
            for follower in self.followers(content, std::slice::from_ref(leader)) {
                let position = self.actors[leader].spot.position;
                if follower != self.player && self.can_reach(content, &follower, position) {
                    let state = self.actor_mut(&follower);
                    (state.spot.position, state.mark) = (position, None);
                }
            }
        }
    }

    /// Turns the camera to a scene that the player is in.
    pub fn show_scene(&mut self, content: &Content, name: &str) {
        let scene = &content.scenes[name];
        self.scene = name.to_owned();
        self.shot = scene
            .shots
            .iter()
            .find(|shot| !shot.is_closeup)
            .unwrap_or(&scene.shots[0])
            .name
            .clone();
        self.shot_behind = None;
        self.menus.clear();
        self.queue.retain(|event| matches!(event, Event::Timer { .. } | Event::Begin));
        for (playing, wanted) in
            [(&mut self.music, &scene.music), (&mut self.ambience, &scene.ambience)]
        {
            if let Some(path) = wanted {
                *playing =
                    Some(Sound { path: path.clone(), volume: 1.0 }).filter(|_| !path.is_empty());
            }
        }
        self.take_zone_shot(content);
    }

    /// The open zones of the current scene that hold a point.
    pub fn zones_at<'a>(&self, content: &'a Content, point: DVec2) -> Vec<&'a String> {
        let zones = self.current_scene(content).set.zones.iter();
        let open = zones.filter(|zone| {
            zone.shape.covers(point) && self.is_shown(content, &self.scene, &zone.prop)
        });
        let mut names: Vec<_> = open.map(|zone| &zone.prop).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Queues the events for the player's walking from some zones into others, and takes their shot.
    pub fn cross_zones(&mut self, content: &Content, left: &[&String], entered: &[&String]) {
        if left != entered {
            self.queue.extend(
                left.iter()
                    .filter(|zone| !entered.contains(zone))
                    .map(|&zone| Event::StepOff { zone: zone.clone() }),
            );
            self.queue.extend(
                entered
                    .iter()
                    .filter(|zone| !left.contains(zone))
                    .map(|&zone| Event::Step { zone: zone.clone() }),
            );
            self.take_zone_shot(content);
        }
    }

    /// Cuts to the shot of the zone that the player stands in, if it has one.
    pub fn take_zone_shot(&mut self, content: &Content) {
        let zones = self.zones_at(content, ground(self.actors[&self.player].spot.position));
        if let Some(shot) =
            zones.into_iter().find_map(|zone| self.current_scene(content).zone_shots.get(zone))
        {
            *self.shot_behind.as_mut().unwrap_or(&mut self.shot) = shot.clone();
        }
    }

    pub fn can_reach(&self, content: &Content, actor: &str, point: Vec3) -> bool {
        self.walkable(content, actor).is_some_and(|area| {
            area.connects(ground(self.actors[actor].spot.position), ground(point))
        })
    }

    /// What a name means as a place in an actor's scene: a mark, else an actor, else a hotspot.
    pub fn place_named(&self, content: &Content, actor: &str, name: &str) -> Result<Place, String> {
        let Some(scene_name) = &self.actors[actor].scene else {
            return Err(format!("`{actor}` is in no scene; place them first"));
        };
        let scene = content.scene(scene_name)?;
        // An actor who stands on a mark of their own name is walked up to, not onto.
        if scene.set.marks.contains_key(name)
            && (name == actor
                || self.actors.get(name).is_none_or(|other| other.mark.as_deref() != Some(name)))
        {
            Ok(Place::Mark(name.to_owned()))
        } else if content.cast.contains_key(name) {
            Ok(Place::Target(Target::Actor(name.to_owned())))
        } else if scene.hotspots.contains_key(name) {
            Ok(Place::Target(Target::Hotspot(name.to_owned())))
        } else {
            Err(unknown(
                "mark, actor or hotspot",
                name,
                scene.set.marks.keys().chain(content.cast.keys()).chain(scene.hotspots.keys()),
            ))
        }
    }

    /// The point to look at to face a place in an actor's scene, if it has one.
    pub fn position_of(&self, content: &Content, actor: &str, place: &Place) -> Option<Vec3> {
        let scene = content.scenes.get(self.actors[actor].scene.as_ref()?)?;
        match place {
            Place::Mark(name) => scene.set.marks.get(name).map(|spot| spot.position),
            Place::Target(Target::Hotspot(name)) => scene.hotspots.get(name)?.position,
            Place::Target(Target::Actor(name)) => self
                .actors
                .get(name)
                .filter(|other| other.scene == self.actors[actor].scene)
                .map(|other| other.spot.position),
            Place::Target(Target::Item(_)) => None,
        }
    }

    /// Where an actor stands on walking to a place; none if they cannot get there.
    pub fn destination(
        &self,
        content: &Content,
        actor: &str,
        place: &Place,
    ) -> Option<Destination> {
        let scene_name = self.actors[actor].scene.as_ref()?;
        let scene = content.scenes.get(scene_name)?;
        let area = self.walkable(content, actor)?;
        let (mark, beside) = match place {
            Place::Mark(name) => (Some(name), None),
            Place::Target(Target::Hotspot(name)) => {
                (scene.hotspots.get(name)?.stand.as_ref(), None)
            }
            Place::Target(Target::Actor(name)) => {
                let other = self.actors.get(name)?;
                let is_at_post = other.scene.as_ref() == Some(scene_name)
                    && other.mark.as_ref() == scene.actors.get(name);
                let stand = scene.actor_stands.get(name).filter(|_| is_at_post);
                (stand, Some(name.clone()))
            }
            Place::Target(Target::Item(_)) => return None,
        };
        let spot = mark.map(|mark| scene.set.marks[mark]);
        let wanted =
            spot.map(|spot| spot.position).or_else(|| self.position_of(content, actor, place))?;
        let point = ground(wanted);

        let nearest = area.nearest(point)?;
        if mark.is_some_and(|mark| {
            self.is_cut_off(
                content,
                scene_name,
                [mark, place.name()],
                point,
                nearest.distance(point) - area.radius,
            )
        }) {
            return None;
        }
        let route =
            area.route(area.nearest(ground(self.actors[actor].spot.position))?, nearest, &[])?;
        let nearest = beside.as_ref().filter(|_| mark.is_none()).map_or(nearest, |other| {
            let path = Path::smooth(&route, &area);
            path.at(path.length_short_of(Obstacle {
                center: point,
                radius: talking_distance(content, actor, other).into(),
            }))
        });
        let there = Spot {
            position: area.boundary.lift(nearest),
            heading: self.actors[actor].spot.heading,
        };
        let heading =
            spot.map(|spot| spot.heading).or((nearest != point).then(|| there.heading_to(wanted)));
        Some(Destination {
            position: there.position,
            heading,
            mark: mark.filter(|_| nearest == point).cloned(),
            beside,
        })
    }

    /// A mark may lie on a wall, or inside the thing that it is named for, and then the nearest point will
    /// do. It will not for one on a raised bridge, under another prop, or down a passage that is too narrow.
    fn is_cut_off(
        &self,
        content: &Content,
        scene: &str,
        own_names: [&str; 2],
        point: DVec2,
        out_of_reach: f64,
    ) -> bool {
        let set = &content.scenes[scene].set;
        let is_shown = |piece: &&Piece<Floor>| self.is_shown(content, scene, &piece.prop);
        let floors: Vec<_> = set.floors.iter().filter(|floor| floor.shape.covers(point)).collect();
        let blocks: Vec<_> =
            set.blocks.iter().filter(|block| block.shape.covers(point)).filter(is_shown).collect();
        let is_under_another = blocks.iter().any(|block| !own_names.contains(&block.prop.as_str()));
        !floors.is_empty()
            && (!floors.iter().any(is_shown)
                || is_under_another
                || (blocks.is_empty() && out_of_reach > ARMS_LENGTH))
    }
}

/// Somewhere to walk to or to face.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Mark(String),
    Target(Target),
}

impl Place {
    fn name(&self) -> &str {
        match self {
            Self::Mark(name) => name,
            Self::Target(target) => target.name(),
        }
    }
}

/// How far apart the centres of two actors are when one has walked up to the other.
pub fn talking_distance(content: &Content, a: &str, b: &str) -> f32 {
    content.cast[a].radius + content.cast[b].radius + TALKING_GAP
}
