//! What an actor wears, and where they stand to sit on a seat or to reach a thing.

use glam::Vec3;

use super::places::Destination;
use super::tracked::Story;
use crate::content::set::Spot;
use crate::content::{Content, Role};

/// The share of an arm's length from which a thing is best reached.
const EASY_REACH: f32 = 0.75;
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

    /// Facing a thing. Where there is floor under it, they come from behind its mark.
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
        let heading =
            Spot { position: place.position, heading: thing.heading }.heading_to(thing.position);
        Some(Destination { heading: Some(heading), ..place })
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
