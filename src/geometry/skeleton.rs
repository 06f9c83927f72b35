//! Node hierarchies, animation clips and the poses that they give.

use glam::{Mat4, Quat, Vec3, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

#[derive(Debug)]
pub struct Node {
    pub name: String,
    /// Its number in its file.
    pub number: usize,
    /// Whether it is a joint of a skin, or in a file with no skin any node.
    pub is_joint: bool,
    /// Always earlier in the skeleton than its child.
    pub parent: Option<usize>,
    pub rest: Transform,
}

impl Node {
    /// One with no name is called by its number.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.number.to_string() } else { self.name.clone() }
    }
}

#[derive(Debug, Default)]
pub struct Skeleton {
    pub nodes: Vec<Node>,
    /// What has it face +Z.
    pub turn: Quat,
}

impl Skeleton {
    /// Whether a node is another, or hangs from it.
    pub fn is_within(&self, node: usize, root: usize) -> bool {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent).any(|node| node == root)
    }

    /// Each node's transform, relative to its parent, `seconds` into a clip; with no clip, at rest.
    pub fn pose(&self, clip: Option<&Clip>, seconds: f32) -> Vec<Transform> {
        let mut pose: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in clip
            .into_iter()
            .flat_map(|clip| &clip.channels)
            .filter(|channel| channel.property != Property::Weight)
        {
            let (value, node) = (channel.sample(seconds), &mut pose[channel.node]);
            match channel.property {
                Property::Translation => node.translation = value.truncate(),
                Property::Rotation => node.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
                Property::Scale | Property::Weight => node.scale = value.truncate(),
            }
        }
        pose
    }

    /// Each node's matrix in the space that `root` leads to.
    pub fn matrices(&self, pose: &[Transform], root: Mat4) -> Vec<Mat4> {
        self.adjusted_matrices(pose, root, |_, matrix| matrix)
    }

    /// The same, with `adjust` changing a node's matrix, and so those of all below it.
    pub fn adjusted_matrices(
        &self,
        pose: &[Transform],
        root: Mat4,
        adjust: impl Fn(usize, Mat4) -> Mat4,
    ) -> Vec<Mat4> {
        let root = root * Mat4::from_quat(self.turn);
        let mut matrices: Vec<Mat4> = Vec::with_capacity(pose.len());
        for (node, transform) in self.nodes.iter().zip(pose) {
            matrices.push(adjust(
                matrices.len(),
                node.parent.map_or(root, |parent| matrices[parent]) * transform.matrix(),
            ));
        }
        matrices
    }
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// Zero for a still pose.
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

impl Clip {
    /// Sets the weights of the morph targets that it animates.
    pub fn morph(&self, weights: &mut [f32], seconds: f32) {
        for channel in self.channels.iter().filter(|channel| channel.property == Property::Weight) {
            weights[channel.node] = channel.sample(seconds).x;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Of a morph target, whose place among the model's weights stands where the node would.
    Weight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the tangent in, the value, the tangent out.
    Cubic,
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty.
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Channel {
    pub fn sample(&self, seconds: f32) -> Vec4 {
        let value = |key: usize| {
            self.values[if self.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key }]
        };
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to) = (value(next - 1), value(next));
        let gap = self.times[next] - self.times[next - 1];
        let t = (seconds - self.times[next - 1]) / gap;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Property::Rotation) => {
                let [from, to] =
                    [from, to].map(|value| Quat::from_vec4(value.normalize_or(Vec4::W)));
                from.slerp(to, t).into()
            }
            (Interpolation::Linear, _) => from.lerp(to, t),
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) =
                    (self.values[next * 3 - 1] * gap, self.values[next * 3] * gap);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + leaving * t * (1.0 - t) * (1.0 - t)
                    - arriving * t * t * (1.0 - t)
            }
        }
    }
}
