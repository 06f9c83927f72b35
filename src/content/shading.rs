//! Works out, once for a model as it stands, what it keeps the ambient light from: its own hollows, and
//! through its blobs the set around it.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};

use super::film::linear;
use super::model::{Blob, Model};
use crate::geometry::openness::openness;
use crate::geometry::{Triangle, bounds};

pub const MOST_BLOBS: usize = 12;
/// The most triangles whose corners are all tried. A finer model has only some of them tried.
const MOST_TRIANGLES: usize = 150_000;
/// Triangles times directions.
const MOST_WORK: usize = 1_200_000;
const POINTS_OF_A_BLOB: usize = 12;

/// A third of a triangle, which stands for one corner. It is tried well inside, since the corner
/// itself may be buried in another part while nearly all of the triangle is in the open.
struct Sample {
    part: usize,
    vertex: usize,
    point: Vec3,
    normal: Vec3,
    area: f32,
}

impl Model {
    /// `clip` is the one whose first pose it mostly holds, and `shown` says of each part whether it
    /// is drawn.
    pub fn shade_itself(&mut self, clip: Option<usize>, shown: &[bool]) {
        let pose = self.skeleton.pose(clip.map(|clip| &self.clips[clip]), 0.0);
        let palette = &self.palette(&self.skeleton.matrices(&pose, Mat4::IDENTITY));
        let stride = self.triangle_count() / MOST_TRIANGLES + 1;
        let (mut casters, mut samples) = (Vec::<Triangle>::new(), Vec::new());
        for (number, part) in self.parts.iter().enumerate().filter(|(number, _)| shown[*number]) {
            let surface = part.posed(palette, &self.weights);
            let welded = |index: u32| surface[part.welded[index as usize] as usize][0];
            casters.extend(part.caster.triangles().map(|triangle| triangle.map(welded)));
            for triangle in part.indices.as_chunks::<3>().0.iter().step_by(stride) {
                let [a, b, c] = triangle.map(|index| surface[index as usize][0]);
                let (face, double_area) = (b - a).cross(c - a).normalize_and_length();
                let is_mirrored =
                    palette[part.vertices[0].bindings[0] as usize].determinant() < 0.0;
                for &vertex in triangle.iter().filter(|_| double_area.is_normal()) {
                    samples.push(Sample {
                        part: number,
                        vertex: vertex as usize,
                        point: surface[vertex as usize][0].midpoint((a + b + c) / 3.0),
                        normal: if is_mirrored { -face } else { face },
                        area: double_area / 6.0 * stride as f32,
                    });
                }
            }
        }

        let points: Vec<_> = samples.iter().map(|sample| [sample.point, sample.normal]).collect();
        let open = openness(&casters, &points, (MOST_WORK / (casters.len() + 1)).clamp(8, 48));
        if stride == 1 {
            self.open_vertices(&samples, &open);
        }

        // A shape's mean outline is a quarter of the area that can be seen from outside.
        let exposed = samples.iter().zip(&open).map(|(sample, open)| {
            let part = &self.parts[sample.part];
            let is_solid = !self.materials[part.material].is_blended() && part.lace.is_empty();
            (sample, sample.area * open.element_sum() * if is_solid { 1.0 } else { 0.5 })
        });
        let exposed: Vec<_> = exposed.filter(|(_, area)| *area > 0.0).collect();
        self.albedo = self.mean_color(&exposed);
        self.blobs = clusters(&exposed).iter().map(|members| self.blob(members, palette)).collect();
    }

    /// Vertices on either side of a texture's seam get the same.
    fn open_vertices(&mut self, samples: &[Sample], open: &[Vec2]) {
        let key = |model: &Self, sample: &Sample| {
            let vertex = &model.parts[sample.part].vertices[sample.vertex];
            (sample.part, [vertex.position, vertex.normal].map(|it| it.map(f32::to_bits)))
        };
        let mut sums = BTreeMap::<_, [Vec2; 2]>::new();
        for (sample, &open) in samples.iter().zip(open) {
            // What is buried cannot be seen, and must not darken what can.
            let weight = (open * 10.0).clamp(Vec2::splat(0.01), Vec2::ONE) * sample.area;
            let [sum, total] = sums.entry(key(self, sample)).or_default();
            (*sum, *total) = (*sum + open * weight, *total + weight);
        }
        for sample in samples {
            let [sum, total] = sums[&key(self, sample)];
            let open = sum / total;
            self.parts[sample.part].openness[sample.vertex] =
                if open.is_finite() { open } else { Vec2::ONE };
        }
    }

    fn mean_color(&self, exposed: &[(&Sample, f32)]) -> Vec3 {
        let (mut sum, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
        for &(sample, area) in exposed.iter().step_by(exposed.len() / 2000 + 1) {
            let part = &self.parts[sample.part];
            let (vertex, texture) =
                (&part.vertices[sample.vertex], &self.materials[part.material].texture);
            let [red, green, blue, _] =
                texture.as_ref().map_or([255; 4], |it| it.texel(vertex.uv.into()));
            sum += linear([red, green, blue]) * Vec3::from_slice(&vertex.color) * area;
            total += area;
        }
        sum / total
    }

    fn blob(&self, members: &[(&Sample, f32)], palette: &[Mat4]) -> Blob {
        let area: f32 = members.iter().map(|(_, area)| area).sum();
        let (mut points, mut passed) = (Vec::new(), 0.0);
        for (sample, own) in members {
            passed += own / area * POINTS_OF_A_BLOB as f32;
            while passed > points.len() as f32 + 0.5 {
                points.push((sample.part, sample.vertex));
            }
        }
        if points.is_empty() {
            points.push((members[0].0.part, members[0].0.vertex));
        }
        let radius =
            (area / (4.0 * std::f32::consts::PI)).sqrt() / self.scale_at(points[0], palette);
        Blob { points, radius: if radius.is_finite() { radius } else { 0.0 } }
    }

    /// How much a pose enlarges the surface at a vertex of a part.
    pub fn scale_at(&self, (part, vertex): (usize, usize), palette: &[Mat4]) -> f32 {
        let binding = self.parts[part].vertices[vertex].bindings[0];
        libm::cbrtf(palette[binding as usize].determinant().abs())
    }
}

/// Groups samples by k-means. Near the ground the groups are smaller, since there the set comes
/// close enough to tell one foot from the other. None is empty.
fn clusters<'a>(exposed: &[(&'a Sample, f32)]) -> Vec<Vec<(&'a Sample, f32)>> {
    let Some([low, high]) = bounds(exposed.iter().map(|(sample, _)| sample.point)) else {
        return Vec::new();
    };
    let nearness = |point: Vec3| 1.0 / (0.15 + (point.y - low.y) / low.distance(high).max(1e-9));
    let some: Vec<_> = exposed.iter().step_by(exposed.len() / 1500 + 1).collect();
    let nearest = |middles: &[Vec3], point: Vec3| {
        let distances = middles.iter().map(|middle| middle.distance(point)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 1.0))
    };

    let mut middles = Vec::new();
    for _ in 0..MOST_BLOBS {
        let need = |point: Vec3| nearest(&middles, point).1 * nearness(point).sqrt();
        let points = some.iter().map(|(sample, _)| (sample.point, need(sample.point)));
        middles.extend(points.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point));
    }
    for _ in 0..8 {
        let mut sums = vec![(Vec3::ZERO, 0.0); middles.len()];
        for (sample, area) in &some {
            let (sum, total) = &mut sums[nearest(&middles, sample.point).0];
            let weight = area * nearness(sample.point);
            (*sum, *total) = (*sum + sample.point * weight, *total + weight);
        }
        middles = sums
            .iter()
            .filter(|(_, total)| *total > 0.0)
            .map(|&(sum, total)| sum / total)
            .collect();
    }

    let mut groups = vec![Vec::new(); middles.len().max(1)];
    for &(sample, area) in exposed {
        groups[nearest(&middles, sample.point).0].push((sample, area));
    }
    groups.retain(|group| !group.is_empty());
    groups
}
