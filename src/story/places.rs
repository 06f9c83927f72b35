//! Where actors are in the story, where they can get to, and which shot shows it.

use std::sync::Arc;

use glam::Vec3;

use super::event::{Event, Target};
use super::navigation::{Navigation, covering};
use super::state::{PropChange, Track};
use super::tracked::Story;
use crate::content::Content;
use crate::content::problem::unknown;
use crate::content::scene::{Scene, Shot};
use crate::content::set::{Piece, Spot};
use crate::frame::Sound;
use crate::geometry::floor::Floor;
use crate::geometry::ground;
use crate::geometry::route::Obstacle;
use crate::geometry::terrain::{ARMS_LENGTH, Terrain};

/// Metres of air left between two actors who talk.
const TALKING_GAP: f32 = 0.55;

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

/// Where a walk ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub position: Vec3,
    /// The way to face on arrival, if it matters.
    pub heading: Option<f32>,
    pub mark: Option<String>,
    /// The actor being walked up to, who may be elsewhere on the stage than in the story.
    pub beside: Option<String>,
    /// How near to them it ends, if that is nearer than to talk.
    pub gap: Option<f32>,
}

impl Destination {
    /// A bare point of a walk area.
    pub fn point(position: Vec3) -> Self {
        Self { position, heading: None, mark: None, beside: None, gap: None }
    }
}

/// How far apart the centres of two actors are when one has walked up to the other.
pub fn talking_distance(content: &Content, a: &str, b: &str) -> f32 {
    content.cast[a].radius + content.cast[b].radius + TALKING_GAP
}

/// Whether a place to stand is at the very point, whose height need only tell the storey.
fn is_at(area: &Terrain, place: Vec3, point: Vec3) -> bool {
    ground(place) == ground(point) && area.boundary.all_floors.shares_storey(point, place.y)
}

/// The camera.
impl Story {
    pub fn current_scene<'a>(&self, content: &'a Content) -> &'a Scene {
        &content.scenes[self.scene()]
    }

    pub fn current_shot<'a>(&self, content: &'a Content) -> &'a Shot {
        let scene = self.current_scene(content);
        scene.shots.iter().find(|shot| shot.name == self.shot()).unwrap_or(&scene.shots[0])
    }

    /// Cuts to a shot of the current scene, remembering the way back from a close-up.
    pub fn cut_to(&mut self, content: &Content, name: &str) -> Result<(), String> {
        let shot = self.current_scene(content).shot(name)?;
        let behind = if !shot.is_closeup {
            None
        } else if self.current_shot(content).is_closeup {
            self.shot_behind()
        } else {
            Some(self.shot())
        };
        self.set_shot(shot.name.clone(), behind.map(str::to_owned));
        Ok(())
    }

    /// Returns whether there was a close-up to leave.
    pub fn leave_closeup(&mut self) -> bool {
        let Some(behind) = self.shot_behind() else { return false };
        self.set_shot(behind.to_owned(), None);
        true
    }

    /// Turns the camera to a scene that the player is in.
    pub fn show_scene(&mut self, content: &Content, name: &str) {
        let scene = &content.scenes[name];
        let opening = scene.shots.iter().find(|shot| !shot.is_closeup).unwrap_or(&scene.shots[0]);
        self.set_scene(name);
        self.set_shot(opening.name.clone(), None);
        self.set_menus(Vec::new());
        self.set_conversation(None);
        self.queue_mut().retain(|event| matches!(event, Event::Timer { .. } | Event::Begin));
        for (track, wanted) in [(Track::Music, &scene.music), (Track::Ambience, &scene.ambience)] {
            if let Some(path) = wanted {
                let sound = (!path.is_empty()).then(|| Sound { path: path.clone(), volume: 1.0 });
                self.set_track(track, sound);
            }
        }
        self.take_zone_shot(content);
    }

    /// Cuts to the shot of the zone that the player stands in, if it has one.
    pub fn take_zone_shot(&mut self, content: &Content) {
        let scene = self.current_scene(content);
        let zones =
            self.open_zones(content, self.scene(), |zone| scene.zone_shots.contains_key(zone));
        let here = covering(scene.set.stack(), zones, self.spot_of(self.player()).position);
        let Some(shot) = here.first().map(|zone| scene.zone_shots[zone].clone()) else { return };
        if self.shot_behind().is_some() {
            self.set_shot(self.shot().to_owned(), Some(shot));
        } else {
            self.set_shot(shot, None);
        }
    }
}

/// Moving actors.
impl Story {
    /// False for a name that is no actor's.
    pub fn is_here(&self, content: &Content, actor: &str) -> bool {
        content.cast.contains_key(actor) && self.scene_of(actor) == Some(self.scene())
    }

    /// Puts an actor on a mark. With none, they take the mark of their own name or `start`, else
    /// the first.
    pub fn place(&mut self, content: &Content, actor: &str, scene: &str, mark: Option<&str>) {
        let marks = &content.scenes[scene].set.marks;
        let mut wanted = mark.into_iter().chain([actor, "start"]);
        match wanted.find_map(|name| marks.get_key_value(name)).or(marks.first_key_value()) {
            Some((name, spot)) => self.put_actor(actor, Some(scene), *spot, Some(name.clone())),
            None => {
                self.put_actor(actor, Some(scene), Spot::default(), None);
                self.snap(content, actor);
            }
        }
    }

    pub fn remove_actor(&mut self, actor: &str) {
        self.put_actor(actor, None, Spot::default(), None);
    }

    /// Moves an actor who is off the walk area to the nearest point on it.
    pub fn snap(&mut self, content: &Content, actor: &str) {
        let Some(area) = self.walkable(content, actor) else { return };
        let point = self.spot_of(actor).position;
        if let Some(nearest) = area.nearest(point) {
            let mark = self.mark_of(actor).filter(|_| is_at(&area, nearest, point));
            self.shift_actor(actor, nearest, mark.map(str::to_owned));
        }
    }

    /// Shows or hides a prop. Gives the actors who lost their floor by it, and have been moved.
    pub fn set_hidden(
        &mut self,
        content: &Content,
        scene: &str,
        prop: &str,
        is_hidden: bool,
    ) -> Result<Vec<String>, String> {
        let has_floor = |story: &Self, actor: &str| {
            let point = story.spot_of(actor).position;
            let area = story.walkable(content, actor);
            area.is_some_and(|area| area.height(point).is_some())
        };
        let mut standing = Vec::new();
        if content.scene(scene)?.set.is_ground(prop) {
            for actor in content.cast.keys() {
                if self.scene_of(actor) == Some(scene) && has_floor(self, actor) {
                    standing.push(actor.clone());
                }
            }
        }
        self.change_prop(
            content,
            scene,
            prop,
            PropChange { hidden: Some(is_hidden), state: None },
        )?;
        standing.retain(|actor| !has_floor(self, actor));
        for actor in &standing {
            self.snap(content, actor);
        }
        Ok(standing)
    }

    /// Takes the player, and whoever follows them, to a scene.
    pub fn enter(&mut self, content: &Content, scene: &str, mark: Option<&str>) {
        let player = self.player().to_owned();
        let followers = self.followers(content, &player);
        self.place(content, &player, scene, mark);
        let mark = self.mark_of(&player).map(str::to_owned);
        for (follower, _) in &followers {
            self.place(content, follower, scene, mark.as_deref());
        }
        self.show_scene(content, scene);
    }

    /// Those who follow an actor in the same scene, and those who follow them, each with their own
    /// leader. Leaders come before their followers.
    fn followers(&self, content: &Content, leader: &str) -> Vec<(String, String)> {
        let mut found: Vec<(String, String)> = Vec::new();
        let mut waiting = vec![leader];
        while let Some(ahead) = waiting.pop() {
            for actor in content.cast.keys() {
                let follows = self.leader_of(actor) == Some(ahead)
                    && actor != leader
                    && self.scene_of(actor).is_some()
                    && self.scene_of(actor) == self.scene_of(ahead);
                if follows {
                    found.push((actor.clone(), ahead.to_owned()));
                    waiting.push(actor);
                }
            }
        }
        found
    }

    /// Brings an actor's followers to where the actor is, if they can get there.
    pub fn gather_followers_of(&mut self, content: &Content, leader: &str) {
        for (follower, ahead) in self.followers(content, leader) {
            let position = self.spot_of(&ahead).position;
            if follower != self.player() && self.can_reach(content, &follower, position) {
                self.shift_actor(&follower, position, None);
            }
        }
    }

    /// The same for every leader, if anything has happened that may have parted them.
    pub fn gather_followers(&mut self, content: &Content) {
        if !self.take_stale_followers()
            || content.cast.keys().all(|it| self.leader_of(it).is_none())
        {
            return;
        }
        for leader in content.cast.keys() {
            self.gather_followers_of(content, leader);
        }
        self.take_stale_followers();
    }
}

/// Where actors can get to.
impl Story {
    /// Where an actor can walk in the scene that they are in.
    pub fn walkable(&self, content: &Content, actor: &str) -> Option<Arc<Terrain>> {
        let radius = content.cast.get(actor)?.radius;
        let scene = self.scene_of(actor)?;
        let set = &content.scenes.get(scene)?.set;
        let is_there = |piece: &Piece<Floor>| self.has_piece(content, scene, piece);
        Some(set.terrain(is_there, is_there, |link| self.is_shown(content, scene, link), radius))
    }

    /// Whether a floor or a block of a scene is there now.
    pub fn has_piece(&self, content: &Content, scene: &str, piece: &Piece<Floor>) -> bool {
        self.is_shown(content, scene, &piece.prop)
            && (piece.state.is_none()
                || piece.state.as_ref() == self.prop_state(content, scene, &piece.prop))
    }

    /// The ground that an actor stands on, with the open zones that `counts` accepts.
    pub fn navigation<'a>(
        &self,
        content: &'a Content,
        actor: &str,
        counts: impl Fn(&str) -> bool,
    ) -> Option<Navigation<'a>> {
        let area = self.walkable(content, actor)?;
        Some(Navigation { area, zones: self.open_zones(content, self.scene_of(actor)?, counts) })
    }

    fn open_zones<'a>(
        &self,
        content: &'a Content,
        scene: &str,
        counts: impl Fn(&str) -> bool,
    ) -> Vec<&'a Piece<Floor>> {
        let zones = content.scenes[scene].set.zones.iter();
        zones
            .filter(|zone| counts(&zone.prop) && self.is_shown(content, scene, &zone.prop))
            .collect()
    }

    pub fn can_reach(&self, content: &Content, actor: &str, point: Vec3) -> bool {
        let start = self.spot_of(actor).position;
        self.walkable(content, actor).is_some_and(|area| area.connects(start, point))
    }

    /// What a name means as a place in an actor's scene: a mark, else an actor, else a hotspot.
    pub fn place_named(&self, content: &Content, actor: &str, name: &str) -> Result<Place, String> {
        let Some(scene_name) = self.scene_of(actor) else {
            return Err(format!("`{actor}` is in no scene; place them first"));
        };
        let scene = content.scene(scene_name)?;
        let is_actor = content.cast.contains_key(name);
        // An actor who stands on a mark of their own name is walked up to, not onto.
        let is_taken = || is_actor && name != actor && self.stands_on(name, scene_name, name);
        if scene.set.marks.contains_key(name) && !is_taken() {
            Ok(Place::Mark(name.to_owned()))
        } else if is_actor {
            Ok(Place::Target(Target::Actor(name.to_owned())))
        } else if scene.hotspots.contains_key(name) {
            Ok(Place::Target(Target::Hotspot(name.to_owned())))
        } else {
            let known =
                scene.set.marks.keys().chain(content.cast.keys()).chain(scene.hotspots.keys());
            Err(unknown("mark, actor or hotspot", name, known))
        }
    }

    /// The player's place is only a region, so they count as standing on no mark.
    fn stands_on(&self, actor: &str, scene: &str, mark: &str) -> bool {
        actor != self.player()
            && self.scene_of(actor) == Some(scene)
            && self.mark_of(actor) == Some(mark)
    }

    /// The point to look at to face a place in an actor's scene, if it has one.
    pub fn position_of(&self, content: &Content, actor: &str, place: &Place) -> Option<Vec3> {
        let scene_name = self.scene_of(actor)?;
        let scene = content.scenes.get(scene_name)?;
        match place {
            Place::Mark(name) => scene.set.marks.get(name).map(|spot| spot.position),
            Place::Target(Target::Hotspot(name)) => scene.hotspots.get(name)?.position,
            Place::Target(Target::Actor(name)) => {
                let is_there =
                    content.cast.contains_key(name) && self.scene_of(name) == Some(scene_name);
                is_there.then(|| self.spot_of(name).position)
            }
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
        self.destination_within(content, actor, place, None)
    }

    /// With a `gap`, a walk to an actor ends so far from them, and on no mark.
    pub(super) fn destination_within(
        &self,
        content: &Content,
        actor: &str,
        place: &Place,
        gap: Option<f32>,
    ) -> Option<Destination> {
        let scene_name = self.scene_of(actor)?;
        let scene = content.scenes.get(scene_name)?;
        let area = self.walkable(content, actor)?;
        let (mark, beside) = match place {
            Place::Mark(name) => (Some(name), None),
            Place::Target(Target::Hotspot(name)) => {
                (scene.hotspots.get(name)?.stand.as_ref(), None)
            }
            Place::Target(Target::Actor(name)) => {
                let post = scene.actors.get(name).zip(scene.actor_stands.get(name));
                let kept = post
                    .filter(|(post, _)| gap.is_none() && self.stands_on(name, scene_name, post));
                (kept.map(|(_, stand)| stand), Some(name.clone()))
            }
            Place::Target(Target::Item(_)) => return None,
        };
        let spot = mark.map(|mark| scene.set.marks[mark]);
        let wanted = match spot {
            Some(spot) => spot.position,
            None => self.position_of(content, actor, place)?,
        };

        let mut nearest = area.nearest(wanted)?;
        if mark
            .is_some_and(|mark| self.is_cut_off(content, scene_name, (mark, place), &area, nearest))
        {
            return None;
        }
        let start = self.spot_of(actor);
        if let (Some(other), None) = (&beside, mark) {
            let (_, path) = area.route(start.position, nearest, &[])?;
            let radius = gap.unwrap_or_else(|| talking_distance(content, actor, other)).into();
            let mut length = path.length_short_of(Obstacle { center: ground(wanted), radius });
            // Of someone who is on no mark the story knows only the region, so the walk ends in
            // that.
            if actor == self.player()
                && other != actor
                && self.mark_of(other).is_none()
                && self.leader_of(other).is_none()
            {
                let legs = self.navigation(content, actor, |_| true)?.legs(&path);
                length = legs[1..].last().map_or(length, |last| length.max(last.foothold()));
            }
            nearest = area.along(&path, length);
        } else if !area.connects(start.position, nearest) {
            return None;
        }

        let there = Spot { position: nearest, heading: start.heading };
        let is_exact = is_at(&area, nearest, wanted);
        let heading =
            spot.map(|spot| spot.heading).or((!is_exact).then(|| there.heading_to(wanted)));
        let mark = if is_exact { mark.cloned() } else { None };
        Some(Destination { position: there.position, heading, mark, beside, gap })
    }

    /// Whether the nearest place to stand will not do for a mark.
    ///
    /// It does for a mark on a wall, or inside the thing that it is named for. It does not for one
    /// far from any floor, on a raised bridge, under another prop, or down too narrow a passage.
    fn is_cut_off(
        &self,
        content: &Content,
        scene_name: &str,
        (mark, place): (&str, &Place),
        area: &Terrain,
        nearest: Vec3,
    ) -> bool {
        let scene = &content.scenes[scene_name];
        let (set, point) = (&scene.set, scene.set.marks[mark].position);
        let gap = ground(nearest).distance(ground(point)) - area.radius;
        let is_there = |piece: &&Piece<Floor>| self.has_piece(content, scene_name, piece);

        let floors = Vec::from_iter(set.floors.iter().filter(|floor| set.covers(floor, point)));
        if floors.is_empty() {
            // Whoever uses a thing only has to come as near to it as the floor allows.
            let is_for_a_thing =
                matches!(place, Place::Target(_)) || scene.hotspots.contains_key(mark);
            return gap > ARMS_LENGTH && !is_for_a_thing;
        }
        let blocks = set.blocks.iter().filter(|block| set.covers(block, point)).filter(is_there);
        let blocks: Vec<_> = blocks.map(|block| block.prop.as_str()).collect();
        let is_under_another = blocks.iter().any(|&block| block != mark && block != place.name());
        !floors.iter().any(is_there)
            || !set.stack().shares_storey(point, nearest.y)
            || is_under_another
            || (blocks.is_empty() && gap > ARMS_LENGTH)
    }
}
