//! Coarser forms of a mesh part, for where it is small on screen and for its shadow.
//!
//! Each form uses some of the part's own vertices, so one skinning serves them all. Borders stay
//! where they are, so that no crack opens between two parts.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, Workspace, optimize_vertex_cache,
    simplify_with_attributes,
};

use super::forms::{Detail, Forms};
use super::model::{MeshPart, Model, Vertex};
use crate::geometry::bounds;
use crate::geometry::silhouette::{Caster, weld_by};

/// Each form aims at this share of the triangles of the one before.
const STEP: f32 = 0.62;
const FEWEST_TRIANGLES: usize = 48;
/// A form is made from one with up to so many times its triangles, and strays that much further.
const LONGEST_LEAP: usize = 8;
/// The shares of a part's size that a change of 1 counts for.
const PULL: f32 = 0.04;
const BLEND: f32 = 0.1;
const NORMAL: f32 = 0.01;
const COLOR: f32 = 0.03;
const OPENNESS: f32 = 0.01;
const MOST_FOR_UV: f32 = 4.0;
/// The simplifier multiplies such a change by the width that it is spread over, which is about this
/// share of the part.
const USUAL_SPAN: f32 = 0.08;

impl Model {
    /// Comes after `shade_itself`, whose shading the forms keep.
    pub fn simplify(&mut self) {
        for part in &mut self.parts {
            let is_textured = self.materials[part.material].texture.is_some();
            part.detail = Detail::new(part, is_textured);
        }
        let mut reaches = BTreeMap::new();
        for vertex in self.parts.iter().flat_map(|part| &part.vertices) {
            let point = Vec3::from(vertex.position);
            for (&binding, _) in vertex.bindings.iter().zip(vertex.weights).filter(|it| it.1 > 0.0)
            {
                let [low, high] = reaches.entry(binding as usize).or_insert([point; 2]);
                (*low, *high) = (low.min(point), high.max(point));
            }
        }
        self.reaches = reaches.into_iter().collect();
    }
}

impl MeshPart {
    /// The indices of a surface that strays by no more than some metres in a pose.
    pub fn surface_within(&self, metres: f32, palette: &[Mat4]) -> &[u32] {
        self.detail.surfaces.within(metres / self.detail.scale(palette)).unwrap_or(&self.indices)
    }

    /// The same for what stops the light: some vertices, and a caster that indexes those.
    pub fn outline_within(&self, metres: f32, palette: &[Mat4]) -> (&[u32], &Caster) {
        match self.detail.outlines.within(metres / self.detail.scale(palette)) {
            Some((vertices, caster)) => (vertices, caster),
            None => (&self.welded, &self.caster),
        }
    }
}

impl Detail {
    fn new(part: &MeshPart, is_textured: bool) -> Self {
        let positions: Vec<_> = part.vertices.iter().map(|vertex| vertex.position).collect();
        let [low, high] = bounds(positions.iter().map(|&point| point.into())).unwrap_or_default();
        let size = (high - low).max_element().max(f32::MIN_POSITIVE);
        let drifts = part.drifts();
        // What makes two vertices move apart.
        let motion = |index: usize| {
            let vertex = &part.vertices[index];
            // Where the weights change evenly a limb still bends in a curve, as this does.
            let blend = vertex.weights.iter().map(|weight| weight * weight).sum::<f32>();
            let [pull, drift] = [pulls(vertex) * PULL, drifts[index] / size];
            pull.to_array().into_iter().chain(drift.to_array()).chain([blend * BLEND])
        };

        let uv = if is_textured { (uv_length(part) / size).min(MOST_FOR_UV) } else { 0.0 };
        let looks = |index: usize| {
            let vertex = &part.vertices[index];
            let maps = part.map_uvs.get(index).map_or(Vec2::ZERO, |uvs| uvs.iter().sum());
            motion(index)
                .chain(vertex.normal.map(|it| it * NORMAL))
                .chain(vertex.color.map(|it| it * COLOR))
                .chain([part.openness[index].x * OPENNESS])
                .chain((Vec2::from(vertex.uv) * uv + maps / 4.0).to_array())
        };
        let looks: Vec<_> = (0..positions.len()).flat_map(looks).collect();
        let surfaces = forms(&part.indices, &positions, &looks);

        let welded = || part.welded.iter().map(|&vertex| vertex as usize);
        let solid: Vec<_> = part.caster.triangles().flatten().collect();
        let points: Vec<_> = welded().map(|index| positions[index]).collect();
        let outline = |(error, indices): (f32, Vec<u32>)| {
            let (used, indices) = weld_by(indices, |&index| index);
            let vertices = used.iter().map(|&index| part.welded[index as usize]).collect();
            (error, (vertices, Caster::new(indices.as_chunks().0.iter().copied())))
        };
        let outlines = forms(&solid, &points, &welded().flat_map(motion).collect::<Vec<_>>());

        let pulling = part.vertices.iter().map(|vertex| vertex.bindings[0]);
        Self {
            surfaces: Forms(surfaces),
            outlines: Forms(outlines.into_iter().map(outline).collect()),
            bindings: weld_by(pulling, |&binding| binding).0,
        }
    }
}

/// Each binding has a direction of its own, so this changes wherever the weights do. It keeps the
/// rings of an elbow that is straight at rest.
fn pulls(vertex: &Vertex) -> Vec3 {
    const SPREAD: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let way = |binding: u32| ((SPREAD * (binding + 1) as f32).fract() - 0.5).normalize_or_zero();
    vertex.bindings.iter().zip(vertex.weights).map(|(&binding, share)| way(binding) * share).sum()
}

/// How long a side of the texture is on the mesh.
fn uv_length(part: &MeshPart) -> f32 {
    let total = |place: fn(&Vertex) -> Vec3| {
        let area = |indices: &[u32; 3]| {
            let [a, b, c] = indices.map(|index| place(&part.vertices[index as usize]));
            (b - a).cross(c - a).length()
        };
        part.indices.as_chunks().0.iter().map(area).sum::<f32>()
    };
    (total(|vertex| vertex.position.into()) / total(|vertex| Vec2::from(vertex.uv).extend(0.0)))
        .sqrt()
}

/// `attributes` has the same count for each position, in shares of the mesh's size. A mesh that the
/// simplifier refuses has no forms, and so is always drawn whole.
fn forms(indices: &[u32], positions: &[[f32; 3]], attributes: &[f32]) -> Vec<(f32, Vec<u32>)> {
    let (count, mut workspace) = (attributes.len() / positions.len().max(1), Workspace::default());
    // One that is the same everywhere would only take time.
    let varies = |at: usize| attributes[at..].iter().step_by(count).any(|it| *it != attributes[at]);
    let weights: Vec<_> = (0..count).map(|at| f32::from(varies(at)) / USUAL_SPAN).collect();
    let mut simplified = |source: &[u32], target_index_count| {
        let options = SimplifyOptions::LOCK_BORDER | SimplifyOptions::ERROR_ABSOLUTE;
        let mesh = simplify_with_attributes(
            source,
            Positions::from_packed(positions),
            Attributes::from_interleaved(attributes, positions.len(), count, count, 0).ok()?,
            &weights,
            None,
            SimplifySettings { target_index_count, target_error: f32::MAX.sqrt(), options },
            &mut workspace,
        )
        .ok()?;
        let ordered = optimize_vertex_cache(&mesh.indices, positions.len(), &mut workspace).ok()?;
        Some((mesh.error, ordered))
    };

    let mut forms: Vec<(f32, Vec<u32>)> = Vec::new();
    loop {
        let last = forms.last().map_or(indices.len(), |(_, indices)| indices.len());
        let target = (last as f32 * STEP) as usize;
        let all = forms.iter().map(|(error, indices)| (*error, &indices[..]));
        let is_near = |(_, source): &(f32, &[u32])| source.len() <= LONGEST_LEAP * target;
        let source = [(0.0, indices)].into_iter().chain(all).find(is_near);
        let form =
            source.filter(|_| target >= 3 * FEWEST_TRIANGLES).and_then(|(before, source)| {
                simplified(source, target).map(|(error, indices)| (before + error, indices))
            });
        match form.filter(|(_, indices)| indices.len() <= last.midpoint(target)) {
            Some(form) => forms.push(form),
            None => return forms,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::material::Material;

    fn bending(x: f32) -> f32 {
        (x * 5.0 + 0.5).clamp(0.0, 1.0)
    }

    /// A straight tube along X from -1 to 1, whose right half has a binding of its own.
    fn arm() -> Model {
        const STEPS: u32 = 40;
        let vertex = |index: u32| {
            let x = (index / STEPS) as f32 / STEPS as f32 * 2.0 - 1.0;
            let normal =
                Vec2::from_angle((index % STEPS) as f32 / STEPS as f32 * std::f32::consts::TAU);
            let share = bending(x);
            Vertex {
                position: [x, normal.x / 10.0, normal.y / 10.0],
                normal: [0.0, normal.x, normal.y],
                uv: [0.0; 2],
                color: [1.0; 4],
                bindings: [0, 1, 0, 0],
                weights: [1.0 - share, share, 0.0, 0.0],
            }
        };
        let quad = |at: u32| {
            let next = at - at % STEPS + (at + 1) % STEPS;
            [at, next, at + STEPS, next, next + STEPS, at + STEPS]
        };
        let (material, vertices) =
            (Material::default(), (0..STEPS * (STEPS + 1)).map(vertex).collect());
        let indices = (0..STEPS * STEPS).flat_map(quad).collect();
        let parts =
            vec![MeshPart::new(0, (0, &material), vertices, indices, Vec::new(), Vec::new())];
        Model { parts, materials: vec![material], ..Model::default() }
    }

    #[test]
    fn an_arm_that_is_straight_at_rest_keeps_its_elbow() {
        let mut model = arm();
        model.simplify();
        let (part, bent) = (&model.parts[0], [Mat4::IDENTITY, Mat4::from_rotation_z(1.5)]);
        let (posed, surface) = (part.posed(&bent, &[]), part.surface_within(0.004, &bent));
        assert!(surface.len() < part.indices.len() / 4, "{}", surface.len());
        for triangle in surface.as_chunks::<3>().0 {
            let middle = triangle.iter().map(|&it| posed[it as usize][0]).sum::<Vec3>() / 3.0;
            let corners = triangle.map(|it| Vec3::from(part.vertices[it as usize].position));
            let at_rest = corners.iter().sum::<Vec3>() / 3.0;
            let due = at_rest.lerp(bent[1].transform_point3(at_rest), bending(at_rest.x));
            assert!(middle.distance(due) < 0.04, "{at_rest} goes to {middle}, and not to {due}");
        }
    }
}
