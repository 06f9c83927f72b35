//! What an actor wears, and where they stand to sit on a seat, to reach a thing or to give one.

use glam::Vec3;

use super::event::Target;
use super::places::{Destination, Place};
use super::tracked::Story;
use crate::content::set::Spot;
use crate::content::{Content, Role};

/// The share of an arm's length from which a thing is best reached.
const EASY_REACH: f32 = 0.75;
/// Metres further from a thing that someone will stand, to come at it from behind its mark.
const SIDESTEP: f32 = 0.16;
/// The least metres between the bodies of two who hand something over.
const GIVING_GAP: f32 = 0.25;
/// Metres, for a model whose limbs are not known.
const USUAL_LIMB: f32 = 0.4;

impl Story {
    /// An actor as they are dressed now. A save may name a costume that has gone.
    pub fn role<'a>(&self, content: &'a Content, actor: &str) -> &'a Role {
        let role = &content.cast[actor];
        self.costume_of(actor).and_then(|name| role.costumes.get(name)).unwrap_or(role)
    }

    /// A mark of the scene that an actor is in.
    pub fn mark_near(&self, content: &Content, actor: &str, mark: &str) -> Result<Spot, String> {
        let scene = self
            .scene_of(actor)
            .ok_or_else(|| format!("`{actor}` is in no scene; place them first"))?;
        content.scene(scene)?.mark(mark)
    }

    /// In front of a seat, with their back to it.
    pub fn place_before_seat(
        &self,
        content: &Content,
        actor: &str,
        seat: Spot,
    ) -> Option<Destination> {
        let role = &content.cast[actor];
        let ahead = seat.position + seat.facing() * limb(role, role.summary.rig.thigh_length);
        Some(Destination { heading: Some(seat.heading), ..self.place_near(content, actor, ahead)? })
    }

    /// Facing a thing, and from behind its mark as far as the floor allows.
    pub fn place_to_reach(
        &self,
        content: &Content,
        actor: &str,
        thing: Spot,
    ) -> Option<Destination> {
        let role = &content.cast[actor];
        let distance = EASY_REACH * limb(role, role.summary.rig.arm_length);
        let mut place = self.place_near(content, actor, thing.position)?;
        let away = (place.position - thing.position).with_y(0.0);
        if away.length() < distance {
            let back = thing.position + away.try_normalize().unwrap_or(-thing.facing()) * distance;
            place = self.place_near(content, actor, back).unwrap_or(place);
        }
        let place = self.turned_to_mark(content, actor, thing, (away, distance), place);
        let heading =
            Spot { position: place.position, heading: thing.heading }.heading_to(thing.position);
        Some(Destination { heading: Some(heading), ..place })
    }

    /// Moves a place round a thing, towards where its mark is reached from, for as long as it stays
    /// about as near. `away` is from the thing to the nearest place, and `distance` an easy reach.
    fn turned_to_mark(
        &self,
        content: &Content,
        actor: &str,
        thing: Spot,
        (away, distance): (Vec3, f32),
        mut place: Destination,
    ) -> Destination {
        let gap_of = |place: &Destination| (place.position - thing.position).with_y(0.0).length();
        let (least, behind) = (gap_of(&place), -thing.facing());
        let ways = (1..=4).filter_map(|step| {
            away.try_normalize()?.lerp(behind, step as f32 / 4.0).try_normalize()
        });
        let points = ways.map(|way| thing.position + way * (least + SIDESTEP));
        let sides = points.filter_map(|point| self.place_near(content, actor, point));
        let is_near = |side: &Destination| (least..least + SIDESTEP + 0.01).contains(&gap_of(side));
        if away.dot(behind) > 0.0 && away.dot(behind) < 0.9 * away.length() && least > distance {
            place = sides.take_while(is_near).last().unwrap_or(place);
        }
        place
    }

    /// Near enough to another actor for their hands to meet, with neither bending.
    pub fn place_to_give(&self, content: &Content, actor: &str, to: &str) -> Option<Destination> {
        let roles = [actor, to].map(|name| &content.cast[name]);
        let arms = roles.map(|role| limb(role, role.summary.rig.arm_length)).iter().sum::<f32>();
        let gap = arms.max(roles[0].radius + roles[1].radius + GIVING_GAP);
        let place = Place::Target(Target::Actor(to.to_owned()));
        self.destination_within(content, actor, &place, Some(gap))
    }

    /// The nearest that they can stand to a point, if they can get there and it is near.
    fn place_near(&self, content: &Content, actor: &str, point: Vec3) -> Option<Destination> {
        let place = self.walkable(content, actor)?.within_reach(point)?;
        self.can_reach(content, actor, place).then(|| Destination::point(place))
    }
}

fn limb(role: &Role, length: f32) -> f32 {
    if length > 0.0 { length * role.scale } else { USUAL_LIMB }
}
