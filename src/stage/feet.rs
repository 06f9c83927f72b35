//! Keeps each foot where it was put down, and takes steps to stop and to turn on the spot.
//!
//! It works from what has been measured of the clips, and never from the model, so a tick costs no
//! pose. `posture.rs` bends the legs to suit.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::animator::ease;
use crate::content::Role;
use crate::content::set::Spot;
use crate::geometry::stride::Contact;

/// The seconds that a step on the spot takes, and its height as a share of the leg.
const STEP_SECONDS: f32 = 0.19;
const STEP_HEIGHT: f32 = 0.09;
/// The metres and radians by which a foot may be out of place before it steps.
const SLACK: (f32, f32) = (0.015, 0.06);
/// The seconds in which a foot is taken from the clip, or given back to it.
const HANDOVER: f32 = 0.1;

/// Its places are the ankle's, and only their x and z count.
#[derive(Clone, Copy, Default)]
pub struct Foot {
    pub at: Vec3,
    pub heading: f32,
    /// From 0, where the clip has the foot, to 1, where `at` and `heading` do.
    pub hold: f32,
    /// What is added to the clip's place while it swings.
    pub offset: Vec3,
    /// The step that it is taking or has taken: where from, where to, and how far it has got.
    pub from: Vec3,
    pub to: Vec3,
    pub progress: f32,
    /// Metres that a step on the spot raises it.
    pub lift: f32,
    from_heading: f32,
    /// How far it was from the clip's place as it left the ground.
    lag: Vec3,
}

/// How a clip of walking is being played.
pub struct Pacing<'a> {
    pub contacts: &'a [Vec<Contact>; 2],
    /// How far into a round of it, and how long that is.
    pub seconds: f32,
    pub length: f32,
    /// In metres for each of the clip's seconds.
    pub speed: f32,
    /// How much longer the paces are than the clip's.
    pub stretch: f32,
}

#[derive(Clone, Default)]
pub struct Feet {
    pub each: [Foot; 2],
    /// Where the body was when they were last worked out. Anywhere else, it has jumped.
    spot: Option<Spot>,
    was_pacing: bool,
}

fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

fn in_world(role: &Role, spot: Spot, point: Vec3) -> Vec3 {
    spot.position + Quat::from_rotation_y(spot.heading) * point.with_y(0.0) * role.scale
}

impl Feet {
    fn standing(role: &Role, spot: Spot) -> Self {
        let foot = |point| {
            let at = in_world(role, spot, point);
            Foot { at, from: at, to: at, progress: 1.0, heading: spot.heading, ..Foot::default() }
        };
        Self { each: role.summary.rig.stance.map(foot), spot: Some(spot), was_pacing: false }
    }

    /// As they are under a body that is at a spot.
    pub fn under(&self, role: &Role, spot: Spot) -> Self {
        if self.spot == Some(spot) { self.clone() } else { Self::standing(role, spot) }
    }

    /// Says whether a foot has landed.
    pub fn pace(&mut self, role: &Role, spot: Spot, pacing: &Pacing) -> bool {
        let mut has_landed = false;
        for (foot, contacts) in self.each.iter_mut().zip(pacing.contacts) {
            let since = |time: f32| (pacing.seconds - time).rem_euclid(pacing.length);
            let Some(last) = contacts.iter().min_by(|a, b| since(a.down).total_cmp(&since(b.down)))
            else {
                continue;
            };
            let next = contacts
                .iter()
                .max_by(|a, b| since(a.down).total_cmp(&since(b.down)))
                .unwrap_or(last);
            let stretched = |contact: &Contact| {
                Vec3::Z * (contact.from.z - contact.to.z) / 2.0 * (pacing.stretch - 1.0)
            };
            let landing = |contact: &Contact, early: f32| {
                in_world(role, spot, contact.from + stretched(contact))
                    + spot.facing() * pacing.speed * early
            };

            let is_down = since(last.down) < last.up - last.down;
            if is_down {
                if foot.progress < 1.0 {
                    (foot.at, foot.heading) = (landing(last, -since(last.down)), spot.heading);
                    has_landed = true;
                }
                (foot.to, foot.progress, foot.hold, foot.offset, foot.lift) =
                    (foot.at, 1.0, 1.0, Vec3::ZERO, 0.0);
                continue;
            }
            let (swung, left) = (since(last.up), pacing.length - since(next.down));
            if foot.progress >= 1.0 || !self.was_pacing {
                let clips = in_world(role, spot, last.to) - spot.facing() * pacing.speed * swung;
                (foot.from, foot.from_heading) = (foot.at, foot.heading);
                foot.lag = if self.was_pacing { (foot.at - clips).with_y(0.0) } else { Vec3::ZERO };
            }
            foot.progress = (swung / (swung + left)).min(0.999);
            let share = ease(foot.progress);
            foot.offset = foot
                .lag
                .lerp(Quat::from_rotation_y(spot.heading) * stretched(next) * role.scale, share);
            foot.at = in_world(role, spot, last.to.lerp(next.from, share)) + foot.offset;
            foot.heading =
                foot.from_heading + turn_between(foot.from_heading, spot.heading) * share;
            (foot.to, foot.hold, foot.lift) = (landing(next, left), 0.0, 0.0);
        }
        (self.spot, self.was_pacing) = (Some(spot), true);
        has_landed
    }

    /// Brings them under a body that stands or turns, one at a time.
    pub fn stand(&mut self, role: &Role, spot: Spot, seconds: f32) {
        let homes = role.summary.rig.stance.map(|point| in_world(role, spot, point));
        let misfit = |foot: &Foot, home: Vec3| {
            let turned = turn_between(foot.heading, spot.heading).abs();
            ((foot.at - home).with_y(0.0).length() / SLACK.0).max(turned / SLACK.1)
        };
        let misfits = [0, 1].map(|side| misfit(&self.each[side], homes[side]));
        let is_any_up = self.each.iter().any(|foot| foot.progress < 1.0);
        let worst = usize::from(misfits[1] > misfits[0]);
        for (side, foot) in self.each.iter_mut().enumerate() {
            let is_cut_short = self.was_pacing && foot.progress < 1.0;
            if is_cut_short || (!is_any_up && side == worst && misfits[side] > 1.0) {
                (foot.from, foot.from_heading, foot.progress) = (foot.at, foot.heading, 0.0);
            }
            if foot.progress < 1.0 {
                foot.progress = (foot.progress + seconds / STEP_SECONDS).min(1.0);
                let share = ease(foot.progress);
                (foot.to, foot.at) = (homes[side], foot.from.lerp(homes[side], share));
                foot.heading =
                    foot.from_heading + turn_between(foot.from_heading, spot.heading) * share;
                foot.lift = 4.0
                    * share
                    * (1.0 - share)
                    * STEP_HEIGHT
                    * role.summary.rig.leg_length
                    * role.scale;
            }
            let is_settled = !is_any_up && misfits[worst] <= 1.0 && self.spot == Some(spot);
            foot.hold = if is_settled {
                foot.hold - seconds / HANDOVER / 3.0
            } else {
                foot.hold + seconds / HANDOVER
            };
            // A foot that stood where the clip has it is held at once.
            foot.hold = if is_settled || is_cut_short || foot.progress < 1.0 {
                foot.hold.clamp(0.0, 1.0)
            } else {
                1.0
            };
            foot.offset *= 1.0 - foot.hold;
        }
        (self.spot, self.was_pacing) = (Some(spot), false);
    }

    /// Gives them back to the clip, as for a gesture.
    pub fn release(&mut self, role: &Role, spot: Spot, seconds: f32) {
        let before = std::mem::replace(self, Self::standing(role, spot));
        for (foot, was) in self.each.iter_mut().zip(before.each) {
            foot.hold = (was.hold - seconds / HANDOVER).max(0.0);
            foot.at = if foot.hold > 0.0 { was.at } else { foot.at };
        }
    }
}
