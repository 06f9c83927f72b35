//! Skins a figure, once a pose for its picture, its light map and its shadow.

use std::sync::Arc;

use glam::{Vec3, Vec3A, Vec4};

use crate::content::material::Material;
use crate::content::model::{MeshPart, Model};
use crate::frame::PosedModel;
use crate::geometry::beam::Beam;
use crate::geometry::bounds;
use crate::geometry::camera::Camera;
use crate::geometry::silhouette::Caster;
use crate::platform::jobs;

/// Triangles.
const WORTH_A_THREAD: usize = 3000;

pub struct Posed {
    pub figure: PosedModel,
    pub parts: Vec<PosedPart>,
    /// A box and a ball round it.
    pub bounds: [Vec3; 2],
    pub center: Vec3,
    pub radius: f32,
    /// The metres by which the surface that is drawn may stray.
    tolerance: f32,
}

pub struct PosedPart {
    model: Arc<Model>,
    /// Among the model's parts.
    pub index: usize,
    /// The position and normal of each vertex, and the positions of the welded ones.
    pub surface: Vec<[Vec3; 2]>,
    pub welded: Vec<Vec3>,
    /// Of the box round it.
    pub middle: Vec3,
    /// Whether its pose turns it inside out.
    pub is_mirrored: bool,
    /// What `seen_from` gives for the camera.
    pub seen: Vec<[u32; 3]>,
}

impl PosedPart {
    pub fn part(&self) -> &MeshPart {
        &self.model.parts[self.index]
    }

    pub fn material(&self) -> &Material {
        &self.model.materials[self.part().material]
    }
}

/// It is greater for a point that is nearer to an eye.
pub fn nearness(eye: Vec4, point: Vec3) -> f32 {
    if eye.w == 0.0 { point.dot(eye.truncate()) } else { -point.distance_squared(eye.truncate()) }
}

impl Posed {
    /// Its surface may stray by `tolerance` of the plate's pixels.
    pub fn new(figure: &PosedModel, camera: &Camera, tolerance: f32) -> Self {
        let pose = |(index, part): (usize, &MeshPart)| {
            let surface = part.posed(&figure.palette, &figure.weights);
            let welded: Vec<_> =
                part.welded.iter().map(|&vertex| surface[vertex as usize][0]).collect();
            let is_mirrored =
                figure.palette[part.vertices[0].bindings[0] as usize].determinant() < 0.0;
            let [low, high] = bounds(welded.iter().copied()).unwrap_or_default();
            let (model, middle) = (figure.model.0.clone(), low.midpoint(high));
            PosedPart { model, index, surface, welded, middle, is_mirrored, seen: Vec::new() }
        };
        let shown = figure.model.parts.iter().enumerate().filter(|(index, _)| figure.shown[*index]);
        let parts: Vec<_> = shown.map(pose).collect();
        let points = parts.iter().flat_map(|part| part.welded.iter().copied());
        let [low, high] = bounds(points).unwrap_or_default();
        let (center, radius) = (low.midpoint(high), (low.distance(high) / 2.0).max(0.01));
        let tolerance =
            tolerance * camera.pixel_size((camera.depth_of(center) - radius / 2.0).max(0.0));
        let figure = figure.clone();
        let mut posed = Self { figure, parts, bounds: [low, high], center, radius, tolerance };
        for index in 0..posed.parts.len() {
            posed.parts[index].seen = posed.seen_from(&posed.parts[index], camera.eye());
        }
        posed
    }

    /// The triangles of a part that do not turn their hidden side to an eye. A software rasteriser would shade
    /// their vertices to find that out. Those that blend come farthest first.
    pub fn seen_from(&self, posed: &PosedPart, eye: Vec4) -> Vec<[u32; 3]> {
        let indices = posed.part().surface_within(self.tolerance, &self.figure.palette);
        let material = posed.material();
        let corners = |triangle: &[u32; 3]| {
            triangle.map(|vertex| Vec3A::from(posed.surface[vertex as usize][0]))
        };
        let is_seen = |triangle: &&[u32; 3]| {
            let [a, b, c] = corners(triangle);
            let facing = (b - a).cross(c - a).dot(Vec3A::from_vec4(eye) - a * eye.w);
            !material.is_one_sided || (facing < 0.0) == posed.is_mirrored
        };
        let mut seen: Vec<_> = indices.as_chunks().0.iter().filter(is_seen).copied().collect();
        if material.is_blended() {
            let middle = |triangle: &[u32; 3]| {
                Vec3::from(corners(triangle).into_iter().sum::<Vec3A>() / 3.0)
            };
            seen.sort_by(|a, b| nearness(eye, middle(a)).total_cmp(&nearness(eye, middle(b))));
        }
        seen
    }

    /// For each part, a caster that strays by no more than some metres, and its positions.
    pub fn outlines<'a>(&'a self, metres: f32) -> Vec<(&'a Caster, Vec<Vec3>)> {
        let outline = |posed: &'a PosedPart| {
            let (vertices, caster) = posed.part().outline_within(metres, &self.figure.palette);
            (caster, vertices.iter().map(|&vertex| posed.surface[vertex as usize][0]).collect())
        };
        self.parts.iter().map(outline).collect()
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(|part| part.welded.iter().copied())
    }

    pub fn has_lace(&self) -> bool {
        self.parts.iter().any(|posed| !posed.part().lace.is_empty())
    }

    /// The middle of each of its model's blobs, with the square of its radius.
    pub fn blobs(&self) -> impl Iterator<Item = Vec4> {
        let PosedModel { model, palette, .. } = &self.figure;
        model.blobs.iter().map(|blob| {
            let point = |&(part, vertex): &(usize, usize)| {
                self.parts
                    .iter()
                    .find(|posed| posed.index == part)
                    .map_or(self.center, |posed| posed.surface[vertex][0])
            };
            let middle = blob.points.iter().map(point).sum::<Vec3>() / blob.points.len() as f32;
            middle.extend((blob.radius * model.scale_at(blob.points[0], palette)).powi(2))
        })
    }

    pub fn beam(&self, source: Vec4) -> Beam {
        Beam::new(source, self.center, self.points())
    }
}

/// Works on the figures side by side, where they are enough to repay waking other threads.
pub fn pose_all<T: Send>(
    figures: &[&PosedModel],
    pose: impl Fn(&PosedModel) -> T + Send + Sync,
) -> Vec<T> {
    let others = figures.iter().skip(1).map(|figure| figure.model.triangle_count());
    if others.sum::<usize>() < WORTH_A_THREAD {
        figures.iter().map(|figure| pose(figure)).collect()
    } else {
        jobs::map(figures, |figure| pose(figure))
    }
}
