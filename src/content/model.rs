//! An actor's 3D model. Every vertex is skinned: a rigid mesh is bound wholly to its own node.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::image::Image;
use crate::geometry::silhouette::{Caster, weld_by};
use crate::geometry::skeleton::{Clip, Skeleton};

pub const MAX_TRIANGLES: usize = 2_000_000;
pub const MAX_JOINTS: usize = 1024;

#[derive(Debug)]
pub struct Model {
    pub skeleton: Skeleton,
    pub clips: Vec<Clip>,
    /// What vertices are bound to: a node, and the matrix from the mesh into that node's space.
    pub bindings: Vec<(usize, Mat4)>,
    /// How many nodes are joints of a skin.
    pub joint_count: usize,
    /// Whether a morph target opens its mouth.
    pub has_mouth: bool,
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
}

impl Model {
    /// The matrix of each binding, given the matrix of each node.
    pub fn palette(&self, nodes: &[Mat4]) -> Vec<Mat4> {
        self.bindings.iter().map(|&(node, inverse_bind)| nodes[node] * inverse_bind).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }

    /// The box round the shown parts at the start of a clip.
    pub fn bounds(&self, clip: Option<usize>, shown: &[bool]) -> [Vec3; 2] {
        let pose = self.skeleton.pose(clip.map(|clip| &self.clips[clip]), 0.0);
        let palette = self.palette(&self.skeleton.matrices(&pose, Mat4::IDENTITY));
        let parts = self.parts.iter().zip(shown).filter(|(_, shown)| **shown);
        crate::geometry::bounds(parts.flat_map(|(part, _)| part.posed(&palette))).unwrap_or_default()
    }
}

/// Triangles of one material.
#[derive(Debug)]
pub struct Part {
    pub node: usize,
    pub material: usize,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The vertices that differ in more than their looks, which `caster` indexes.
    welded: Vec<Vertex>,
    pub caster: Caster,
}

impl Part {
    pub fn new(node: usize, material: usize, vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let key = |v: &Vertex| (v.position.map(f32::to_bits), v.bindings, v.weights.map(f32::to_bits));
        let (welded, remap) = weld_by(vertices.iter().copied(), key);
        let caster = Caster::new(indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|i| remap[i as usize])));
        Self { node, material, vertices, indices, welded, caster }
    }

    /// Where the welded vertices are in a pose.
    pub fn posed(&self, palette: &[Mat4]) -> Vec<Vec3> {
        let skin = |vertex: &Vertex| {
            let pulls = vertex.bindings.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0.0);
            pulls
                .map(|(binding, weight)| palette[binding as usize].transform_point3(vertex.position.into()) * weight)
                .sum()
        };
        self.welded.iter().map(skin).collect()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero where the file gives none; the face's own normal is then used.
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    /// Linear, with the material's base colour multiplied in.
    pub color: [f32; 4],
    pub bindings: [u32; 4],
    pub weights: [f32; 4],
    /// How far it moves as the mouth opens.
    pub mouth: [f32; 3],
}

#[derive(Debug, Default)]
pub struct Material {
    pub texture: Option<Texture>,
    /// Linear light of its own in xyz; w is 1 for a material that ignores the lights.
    pub glow: Vec4,
    pub alpha: Alpha,
    pub is_one_sided: bool,
}

#[derive(Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    pub wrap: [Wrap; 2],
    pub is_pixelated: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Opaque,
    /// Cut away where alpha is below this.
    Mask(f32),
    Blend,
}
