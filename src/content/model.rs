//! An actor's 3D model. Every vertex is skinned: a rigid mesh is bound wholly to its own node.

use serde::{Deserialize, Serialize};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec3A};

use super::forms::Detail;
use super::lips::{Blend, SHAPES};
use super::material::{Material, Opacity};
use crate::geometry::rig::Rig;
use crate::geometry::silhouette::{Caster, weld_by};
use crate::geometry::skeleton::{Clip, Skeleton};
use crate::geometry::stride::Stride;

pub const MAX_TRIANGLES: usize = 2_000_000;
pub const MAX_JOINTS: usize = 1024;

#[derive(Debug, Default)]
pub struct Model {
    pub skeleton: Skeleton,
    pub clips: Vec<Clip>,
    /// What vertices are bound to: a node, and the matrix from the mesh into that node's space.
    pub bindings: Vec<(usize, Mat4)>,
    /// How many nodes are joints of a skin.
    #[cfg_attr(
        not(any(feature = "tools", web)),
        expect(dead_code, reason = "only the tools read it")
    )]
    pub joint_count: usize,
    /// The weight at rest of each morph target of each node, and which of them open the mouth.
    pub weights: Vec<f32>,
    pub mouth: Vec<usize>,
    /// The name of each of those targets, and which of them shape the lips and shut the eyes.
    pub targets: Vec<String>,
    pub lips: Option<[Blend; SHAPES]>,
    pub blink: Blend,
    pub parts: Vec<MeshPart>,
    pub materials: Vec<Material>,
    /// The extensions of its file that are not read.
    pub ignored: Vec<String>,
    /// What stands in for it where it keeps ambient light off the set.
    pub blobs: Vec<Blob>,
    /// Each binding that pulls on some vertex, and the box round those at rest.
    pub reaches: Vec<(usize, [Vec3; 2])>,
    /// The mean of its linear colours.
    pub albedo: Vec3,
}

/// A piece of a model's surface, taken as a ball.
#[derive(Debug)]
pub struct Blob {
    /// The part and vertex of some points whose mean is its middle. Never empty.
    pub points: Vec<(usize, usize)>,
    /// Where the first point's first binding has a scale of 1.
    pub radius: f32,
}

/// What the rules know of a model, which is all that can be asked while it is not loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelSummary {
    pub clips: Vec<ClipSummary>,
    /// The name of each node, and its parent.
    pub nodes: Vec<(String, Option<usize>)>,
    /// The node of each part.
    pub parts: Vec<usize>,
    /// Whether a morph target opens the mouth.
    pub has_mouth: bool,
    pub targets: Vec<String>,
    pub ignored: Vec<String>,
    pub rig: Rig,
    /// For each file of clips, the joints that it moves and that the model has none for.
    pub unmatched: Vec<(String, Vec<String>)>,
}

impl ModelSummary {
    /// By its whole name or else, in any case, by what follows a prefix such as `Armature|`.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        let names = || self.clips.iter().map(|clip| &clip.name);
        let is_ending = |whole: &String| {
            whole.rsplit('|').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        names().position(|whole| whole == name).or_else(|| names().position(is_ending))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipSummary {
    pub name: String,
    pub seconds: f32,
    /// Only the clips for walking and running are measured.
    pub stride: Option<Stride>,
}

impl Model {
    pub fn summary(&self) -> ModelSummary {
        let clip = |clip: &Clip| ClipSummary {
            name: clip.name.clone(),
            seconds: clip.seconds,
            stride: None,
        };
        ModelSummary {
            clips: self.clips.iter().map(clip).collect(),
            nodes: self.skeleton.nodes.iter().map(|node| (node.label(), node.parent)).collect(),
            parts: self.parts.iter().map(|part| part.node).collect(),
            has_mouth: !self.mouth.is_empty() || self.lips.is_some(),
            targets: self.targets.clone(),
            ignored: self.ignored.clone(),
            ..ModelSummary::default()
        }
    }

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
        crate::geometry::bounds(
            parts
                .flat_map(|(part, _)| part.posed(&palette, &self.weights))
                .map(|[position, _]| position),
        )
        .unwrap_or_default()
    }
}

/// Triangles of one material.
#[derive(Debug)]
pub struct MeshPart {
    pub node: usize,
    pub material: usize,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    morphs: Vec<Morph>,
    /// By vertex, the pulls beyond its own four. It ends at the last vertex that has any.
    more_pulls: Vec<Vec<Pull>>,
    /// One of each group of vertices that differ only in their looks. `caster` indexes this.
    pub welded: Vec<u32>,
    /// The triangles that stop all light.
    pub caster: Caster,
    /// Those that a texture cuts holes in.
    pub lace: Vec<[u32; 3]>,
    /// By vertex, where it is in each of its material's maps. Empty if that has none.
    pub map_uvs: Vec<[Vec2; 4]>,
    /// By vertex, the share of its surroundings that the model leaves open to its front and back.
    pub openness: Vec<Vec2>,
    /// Whether every vertex has a normal, and they point out of the front of their triangles on the
    /// whole.
    pub has_sound_normals: bool,
    pub(super) detail: Detail,
}

/// A binding, and its share in where a vertex goes.
#[derive(Clone, Copy, Debug)]
pub struct Pull {
    pub binding: u32,
    pub weight: f32,
}

/// How a morph target moves a part.
#[derive(Debug)]
pub struct Morph {
    /// Its place among the model's weights.
    pub weight: usize,
    /// For each vertex that it moves: the vertex, and what is added to its position and its normal.
    pub moves: Vec<(u32, Vec3, Vec3)>,
}

/// For each vertex a sum of its moves, which differs between two that the morph targets part.
fn drifts(count: usize, morphs: &[Morph]) -> Vec<Vec3> {
    let mut drifts = vec![Vec3::ZERO; count];
    for (number, morph) in (0..).zip(morphs) {
        for &(index, way, _) in morph.moves.iter() {
            drifts[index as usize] += way * (1.0 + number as f32 / morphs.len() as f32);
        }
    }
    drifts
}

impl MeshPart {
    pub fn new(
        node: usize,
        (material, looks): (usize, &Material),
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
        morphs: Vec<Morph>,
        more_pulls: Vec<Vec<Pull>>,
    ) -> Self {
        // Lips that touch at rest must not be welded shut.
        let drifts = drifts(vertices.len(), &morphs);
        let key = |&index: &u32| {
            let (v, drift) = (&vertices[index as usize], drifts[index as usize].to_array());
            let more = more_pulls.get(index as usize).into_iter().flatten();
            (
                [v.position, drift].map(|point| point.map(f32::to_bits)),
                v.bindings,
                v.weights.map(f32::to_bits),
                more.map(|pull| (pull.binding, pull.weight.to_bits())).collect::<Vec<_>>(),
            )
        };
        let (welded, remap) = weld_by(0..vertices.len() as u32, key);
        let (mut solid, mut lace) = (Vec::new(), Vec::new());
        for &triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| &vertices[index as usize]);
            match looks.opacity(corners.map(|corner| (corner.uv.into(), corner.color[3]))) {
                Opacity::Solid => solid.push(triangle.map(|index| remap[index as usize])),
                Opacity::Holed => lace.push(triangle),
                Opacity::Clear => {}
            }
        }
        let (mut area, mut reversed_area) = (0.0, 0.0);
        for corners in indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|triangle| triangle.map(|index| &vertices[index as usize]))
        {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            let front = (b - a).cross(c - a);
            let is_reversed = corners.iter().all(|corner| front.dot(corner.normal.into()) < 0.0);
            area += front.length();
            reversed_area += if is_reversed { front.length() } else { 0.0 };
        }
        let has_sound_normals = reversed_area <= area / 100.0
            && vertices.iter().all(|vertex| vertex.normal != [0.0; 3]);
        Self {
            node,
            material,
            openness: vec![Vec2::ONE; vertices.len()],
            vertices,
            indices,
            morphs,
            more_pulls,
            welded,
            caster: Caster::new(solid),
            lace,
            map_uvs: Vec::new(),
            has_sound_normals,
            detail: Detail::default(),
        }
    }

    pub(super) fn drifts(&self) -> Vec<Vec3> {
        drifts(self.vertices.len(), &self.morphs)
    }

    /// None where the weights leave it as it is.
    fn morphed(&self, weights: &[f32]) -> Option<Vec<Vertex>> {
        let mut vertices = None;
        for morph in self.morphs.iter().filter(|morph| weights[morph.weight] != 0.0) {
            let (vertices, weight) =
                (vertices.get_or_insert_with(|| self.vertices.clone()), weights[morph.weight]);
            for &(index, position, normal) in &morph.moves {
                let vertex: &mut Vertex = &mut vertices[index as usize];
                vertex.position = (Vec3::from(vertex.position) + position * weight).into();
                vertex.normal = (Vec3::from(vertex.normal) + normal * weight).into();
            }
        }
        vertices
    }

    /// The position of each vertex in a pose, and its normal, which may be of any length and point
    /// either way.
    pub fn posed(&self, palette: &[Mat4], weights: &[f32]) -> Vec<[Vec3; 2]> {
        let morphed = self.morphed(weights);
        let skin = |(number, vertex): (usize, &Vertex)| {
            let pull =
                |index: usize| palette[vertex.bindings[index] as usize] * vertex.weights[index];
            let mut blend = pull(0) + pull(1) + pull(2) + pull(3);
            for more in self.more_pulls.get(number).into_iter().flatten() {
                blend += palette[more.binding as usize] * more.weight;
            }
            // The cofactors turn a normal rightly under uneven scale.
            let [x, y, z] = [blend.x_axis, blend.y_axis, blend.z_axis].map(Vec3A::from_vec4);
            let normal = y.cross(z) * vertex.normal[0]
                + z.cross(x) * vertex.normal[1]
                + x.cross(y) * vertex.normal[2];
            [blend.transform_point3a(vertex.position.into()).into(), normal.into()]
        };
        morphed.as_ref().unwrap_or(&self.vertices).iter().enumerate().map(skin).collect()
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
}
