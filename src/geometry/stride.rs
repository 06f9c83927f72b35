//! Measures a clip of walking or running: how fast it goes, and when each foot is on the ground.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::rig::Rig;
use super::skeleton::{Clip, Interpolation, Property, Skeleton};

const SAMPLES: usize = 240;
/// A foot is down while it goes backwards within this share of its rise from its lowest.
const LOW: f32 = 0.3;
/// Of the clip. A foot that is down for less has only brushed the ground.
const SHORTEST_CONTACT: f32 = 0.04;

/// Its lengths are the model's, and its times the clip's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    pub speed: f32,
    /// For the left foot and the right, in order. Both are empty if the feet are not known.
    pub contacts: [Vec<Contact>; 2],
}

/// A spell of one foot on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub down: f32,
    /// Past the clip's end, if it goes on into the next round.
    pub up: f32,
    /// Where the ankle is at those times.
    pub from: Vec3,
    pub to: Vec3,
}

/// Keeps a clip from travelling, since the engine moves the actor. Gives the way that it went.
pub fn hold_in_place(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip) -> Vec3 {
    let rest = skeleton.matrices(&skeleton.pose(Some(clip), 0.0), Mat4::IDENTITY);
    let (mut travel, seconds) = (Vec3::ZERO, clip.seconds);
    for channel in
        clip.channels.iter_mut().filter(|channel| channel.property == Property::Translation)
    {
        let parent = skeleton.nodes[channel.node]
            .parent
            .map_or(Mat4::from_quat(skeleton.turn), |parent| rest[parent]);
        let way = parent
            .transform_vector3((channel.sample(seconds) - channel.sample(0.0)).truncate())
            .with_y(0.0);
        let drift = (parent.inverse().transform_vector3(way) / seconds).extend(0.0);
        if way == Vec3::ZERO || !drift.is_finite() {
            continue;
        }
        let per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
        for (key, time) in channel.values.chunks_mut(per_key).zip(&channel.times) {
            for (place, value) in key.iter_mut().enumerate() {
                *value -= if place == per_key / 2 { drift * *time } else { drift };
            }
        }
        let carries_body =
            rig.hips.map_or(travel == Vec3::ZERO, |hips| skeleton.is_within(hips, channel.node));
        travel += if carries_body { way } else { Vec3::ZERO };
    }
    travel
}

/// `travel` is the way that the clip went before it was held in place. None if it is no walk.
pub fn measure(skeleton: &Skeleton, rig: &Rig, clip: &Clip, travel: Vec3) -> Option<Stride> {
    let step = Some(clip.seconds / SAMPLES as f32).filter(|step| *step > 0.0)?;
    let by_feet = rig.legs.and_then(|legs| {
        let poses: Vec<_> = (0..SAMPLES)
            .map(|n| skeleton.matrices(&skeleton.pose(Some(clip), n as f32 * step), Mat4::IDENTITY))
            .collect();
        let contacts = legs.map(|leg| {
            contacts(&Vec::from_iter(poses.iter().map(|pose| pose[leg[2]].w_axis.truncate())), step)
        });
        let all = || contacts.iter().flatten();
        let speed = all().map(|contact| contact.from.z - contact.to.z).sum::<f32>()
            / all().map(|contact| contact.up - contact.down).sum::<f32>();
        let is_walk =
            contacts.iter().all(|spells| !spells.is_empty()) && speed > 0.3 * rig.leg_length;
        is_walk.then_some(Stride { speed, contacts })
    });
    let size = skeleton
        .matrices(&skeleton.pose(None, 0.0), Mat4::IDENTITY)
        .iter()
        .map(|node| node.w_axis.y)
        .fold(0.0, f32::max);
    let speed = travel.z / clip.seconds;
    by_feet.or((speed > 0.1 * size).then(|| Stride { speed, contacts: Default::default() }))
}

/// `path` is an ankle's, through one round of a clip.
fn contacts(path: &[Vec3], step: f32) -> Vec<Contact> {
    let at = |n: usize| path[n % path.len()];
    let (low, high) = path
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)));
    let is_down = |n: usize| at(n).y <= low + LOW * (high - low) && at(n + 1).z < at(n).z;
    let mut found = Vec::new();
    for down in (0..path.len()).filter(|&n| is_down(n) && !is_down(n + path.len() - 1)) {
        let length = (down..down + path.len()).take_while(|&n| is_down(n)).count();
        if length as f32 >= SHORTEST_CONTACT * path.len() as f32 {
            found.push(Contact {
                down: down as f32 * step,
                up: (down + length) as f32 * step,
                from: at(down),
                to: at(down + length),
            });
        }
    }
    found
}
