//! Skins a figure, once a frame for its picture, its light map and its shadow.

use glam::{Vec3, Vec3A, Vec4};

use crate::content::model::MeshPart;
use crate::frame::PosedModel;
use crate::geometry::beam::Beam;
use crate::geometry::bounds;
use crate::platform::jobs;

/// Triangles.
const WORTH_A_THREAD: usize = 3000;

pub struct Posed<'a> {
    pub figure: &'a PosedModel,
    pub parts: Vec<PosedPart<'a>>,
    /// A ball round it.
    pub center: Vec3,
    pub radius: f32,
}

pub struct PosedPart<'a> {
    /// Among the model's parts.
    pub index: usize,
    pub part: &'a MeshPart,
    /// The position and normal of each vertex, and the positions of the welded ones.
    pub surface: Vec<[Vec3; 2]>,
    pub welded: Vec<Vec3>,
    /// None for a surface with two sides.
    pub is_mirrored: Option<bool>,
    /// The triangles that do not turn their hidden side to the camera. A software rasteriser would
    /// shade their vertices to find that out.
    pub seen: Vec<[u32; 3]>,
}

impl<'a> Posed<'a> {
    /// `eye` is as a camera gives it.
    pub fn new(figure: &'a PosedModel, eye: Vec4) -> Self {
        let pose = |(index, part): (usize, &'a MeshPart)| {
            let surface = part.posed(&figure.palette, &figure.weights);
            let welded = part.welded.iter().map(|&vertex| surface[vertex as usize][0]).collect();
            let is_mirrored =
                || figure.palette[part.vertices[0].bindings[0] as usize].determinant() < 0.0;
            let is_mirrored = figure.model.materials[part.material].is_one_sided.then(is_mirrored);
            let is_seen = |triangle: &&[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| Vec3A::from(surface[vertex as usize][0]));
                let facing = (b - a).cross(c - a).dot(Vec3A::from_vec4(eye) - a * eye.w);
                is_mirrored.is_none_or(|is_mirrored| (facing < 0.0) == is_mirrored)
            };
            let seen = part.indices.as_chunks().0.iter().filter(is_seen).copied().collect();
            PosedPart { index, part, surface, welded, is_mirrored, seen }
        };
        let shown = figure.model.parts.iter().enumerate().filter(|(index, _)| figure.shown[*index]);
        let posed =
            Self { figure, parts: shown.map(pose).collect(), center: Vec3::ZERO, radius: 0.0 };
        let [low, high] = bounds(posed.points()).unwrap_or_default();
        Self { center: low.midpoint(high), radius: (low.distance(high) / 2.0).max(0.01), ..posed }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(|part| part.welded.iter().copied())
    }

    pub fn beam(&self, source: Vec4) -> Beam {
        Beam::new(source, self.center, self.points())
    }
}

/// Works on the figures side by side, where they are enough to repay waking other threads.
pub fn pose_all<'a, T: Send>(
    figures: &'a [PosedModel],
    pose: impl Fn(&'a PosedModel) -> T + Send + Sync,
) -> Vec<T> {
    let others = figures.iter().skip(1).map(|figure| figure.model.triangle_count());
    if others.sum::<usize>() < WORTH_A_THREAD {
        figures.iter().map(pose).collect()
    } else {
        jobs::map(figures, pose)
    }
}
