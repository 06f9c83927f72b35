//! Plays one skeleton's clip on another of other proportions, units and rest pose.
//!
//! Each joint is turned in the world as far from its rest as its counterpart is. Before that the
//! limbs are laid along their counterparts, so a rest with its arms down takes a clip that was made
//! with them out. Only the hips move from their place, by a distance that suits their height.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::rig::{JointNames, SIDES};
use super::skeleton::{Channel, Clip, Interpolation, Property, Skeleton, Transform};

const SAMPLES_PER_SECOND: f32 = 30.0;
/// A longer clip is sampled more thinly.
const MOST_SAMPLES: usize = 3600;
/// Each bone of a limb, and the joint that it points at.
const BONES: [(&str, &str); 4] = [
    ("upperarm", "lowerarm"),
    ("lowerarm", "hand"),
    ("upperleg", "lowerleg"),
    ("lowerleg", "foot"),
];

pub struct Retargeting<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    /// The source's joint for each of the target's that has one.
    pub pairs: BTreeMap<usize, usize>,
    source_rest: Vec<Mat4>,
    /// For each paired joint, its turn in the world while its counterpart is at rest.
    matching_rest: BTreeMap<usize, Quat>,
    /// The target's hips, where they rest, and their height over that of the source's.
    hips: Option<(usize, Vec3, f32)>,
    /// Each foot that does not hang from its shin, with that shin and its place in the shin's space.
    loose_feet: Vec<(usize, usize, Vec3)>,
}

fn rotation(matrix: &Mat4) -> Quat {
    matrix.to_scale_rotation_translation().1.normalize()
}

fn position(matrix: &Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

impl<'a> Retargeting<'a> {
    /// `given` pairs are the author's, and come before those that the names make.
    pub fn new(
        (source, theirs): (&'a Skeleton, &JointNames),
        (target, own): (&'a Skeleton, &JointNames),
        given: BTreeMap<usize, usize>,
    ) -> Self {
        let [source_rest, rest] = [source, target]
            .map(|skeleton| skeleton.matrices(&skeleton.pose(None, 0.0), Mat4::IDENTITY));
        let named = own.0.iter().filter_map(|(name, &joint)| Some((joint, *theirs.0.get(name)?)));
        let mut pairs: BTreeMap<_, _> =
            named.filter(|(_, from)| !given.values().any(|taken| taken == from)).collect();
        pairs.extend(given);

        let mut matching_rest = BTreeMap::new();
        let mut lays = vec![Quat::IDENTITY; rest.len()];
        for (joint, node) in target.nodes.iter().enumerate() {
            let is_foot = SIDES.iter().any(|side| own.get("foot", side) == Some(joint));
            lays[joint] =
                node.parent.filter(|_| !is_foot).map_or(Quat::IDENTITY, |parent| lays[parent]);
            let Some(&from) = pairs.get(&joint) else { continue };
            for (side, (bone, next)) in SIDES.iter().flat_map(|side| BONES.map(|bone| (side, bone)))
            {
                if own.get(bone, side) == Some(joint)
                    && let Some((&end, &their_end)) =
                        own.get(next, side).and_then(|end| pairs.get_key_value(&end))
                    && let Some(way) =
                        (position(&rest[end]) - position(&rest[joint])).try_normalize()
                    && let Some(wanted) = (position(&source_rest[their_end])
                        - position(&source_rest[from]))
                    .try_normalize()
                {
                    lays[joint] = Quat::from_rotation_arc(lays[joint] * way, wanted) * lays[joint];
                }
            }
            matching_rest.insert(joint, lays[joint] * rotation(&rest[joint]));
        }

        let height = |names: &JointNames, rest: &[Mat4], hips: usize| {
            let leg = ["upperleg", "lowerleg", "foot"]
                .map(|part| names.get(part, ".l").map(|joint| position(&rest[joint])));
            let [Some(hip), Some(knee), Some(ankle)] = leg else {
                return (None, position(&rest[hips]).y);
            };
            (Some(hip.distance(knee) + knee.distance(ankle)), position(&rest[hips]).y)
        };
        let hips = own.get("hips", "").and_then(|hips| {
            let ratio = match (
                height(own, &rest, hips),
                height(theirs, &source_rest, *pairs.get(&hips)?),
            ) {
                ((Some(own), _), (Some(theirs), _)) | ((_, own), (_, theirs)) => own / theirs,
            };
            Some((hips, position(&rest[hips]), if ratio.is_finite() { ratio } else { 1.0 }))
        });
        let loose = |side: &&str| {
            let (foot, shin) = (own.get("foot", side)?, own.get("lowerleg", side)?);
            (!target.is_within(foot, shin))
                .then(|| (foot, shin, rest[shin].inverse().transform_point3(position(&rest[foot]))))
        };
        let loose_feet = SIDES.iter().filter_map(loose).collect();
        Self { source, target, pairs, source_rest, matching_rest, hips, loose_feet }
    }

    /// Whether the two are one rig, so that a clip's own keys will do.
    fn is_same_rig(&self) -> bool {
        self.source.turn == self.target.turn
            && !self.pairs.is_empty()
            && self.pairs.iter().all(|(&joint, &from)| {
                let (own, theirs) = (&self.target.nodes[joint], &self.source.nodes[from]);
                let has_same_parent =
                    own.parent.and_then(|parent| self.pairs.get(&parent).copied())
                        == theirs
                            .parent
                            .filter(|parent| self.pairs.values().any(|paired| paired == parent));
                has_same_parent
                    && own.rest.matrix().abs_diff_eq(theirs.rest.matrix(), 1e-3)
                    && self.matching_rest[&joint].angle_between(rotation(&self.source_rest[from]))
                        < 0.01
            })
    }

    pub fn clip(&self, clip: &Clip) -> Clip {
        let channels = if self.is_same_rig() { self.copied(clip) } else { self.sampled(clip) };
        Clip { name: clip.name.clone(), seconds: clip.seconds, channels }
    }

    fn copied(&self, clip: &Clip) -> Vec<Channel> {
        let moves = clip.channels.iter().filter(|channel| channel.property != Property::Weight);
        let copy = |channel: &Channel| {
            let (&node, _) = self.pairs.iter().find(|(_, from)| **from == channel.node)?;
            Some(Channel { node, ..channel.clone() })
        };
        moves.filter_map(copy).collect()
    }

    fn sampled(&self, clip: &Clip) -> Vec<Channel> {
        let steps = ((clip.seconds * SAMPLES_PER_SECOND).ceil() as usize).min(MOST_SAMPLES);
        let times: Vec<_> =
            (0..=steps).map(|step| clip.seconds * step as f32 / steps.max(1) as f32).collect();
        let poses: Vec<_> = times.iter().map(|&seconds| self.pose(clip, seconds)).collect();
        let channel = |node: usize, property, value: fn(&Transform) -> Vec4| Channel {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: times.clone(),
            values: poses.iter().map(|pose| value(&pose[node])).collect(),
        };
        let turns = self
            .pairs
            .keys()
            .map(|&node| channel(node, Property::Rotation, |joint| joint.rotation.into()));
        let moved =
            self.hips.iter().map(|hips| hips.0).chain(self.loose_feet.iter().map(|foot| foot.0));
        turns
            .chain(moved.map(|node| {
                channel(node, Property::Translation, |joint| joint.translation.extend(0.0))
            }))
            .collect()
    }

    fn pose(&self, clip: &Clip, seconds: f32) -> Vec<Transform> {
        let source = self.source.matrices(&self.source.pose(Some(clip), seconds), Mat4::IDENTITY);
        let (mut pose, mut world) = (self.target.pose(None, 0.0), Vec::<Mat4>::new());
        let above = |world: &[Mat4], joint: usize| {
            self.target.nodes[joint]
                .parent
                .map_or(Mat4::from_quat(self.target.turn), |parent| world[parent])
        };
        for (joint, local) in pose.iter_mut().enumerate() {
            let parent = above(&world, joint);
            if let Some(&from) = self.pairs.get(&joint) {
                let turned = rotation(&source[from]) * rotation(&self.source_rest[from]).inverse();
                let wanted = rotation(&parent).inverse() * turned * self.matching_rest[&joint];
                local.rotation = if wanted.is_finite() { wanted } else { local.rotation };
                if let Some((_, rest, ratio)) =
                    self.hips.filter(|hips| hips.0 == joint && parent.determinant() != 0.0)
                {
                    let moved = position(&source[from]) - position(&self.source_rest[from]);
                    local.translation = parent.inverse().transform_point3(rest + moved * ratio);
                }
            }
            world.push(parent * local.matrix());
        }
        for &(foot, shin, place) in &self.loose_feet {
            pose[foot].translation =
                above(&world, foot).inverse().transform_point3(world[shin].transform_point3(place));
        }
        pose
    }
}
