//! Shadow volumes for any mesh, open or closed.
//!
//! The textbook volume needs a closed mesh with two faces on every edge, and real models have neither:
//! capes are single sheets, necks are holes, and vertices are split along every seam. So each triangle
//! is taken as a caster in its own right, turned to face the light, with a closed prism behind it. Where
//! two prisms share a wall from opposite sides the walls cancel, so it is enough to add up, for each
//! edge, the directions in which its triangles run along it, and to draw the wall that many times. What is
//! left is the silhouette. The sum of closed prisms is closed whatever the mesh was, so the stencil
//! count is exact; welding only makes more walls cancel.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

/// Triangles over welded vertices, with the edges that they share.
#[derive(Debug, Default)]
pub struct Caster {
    pub triangles: Vec<[u32; 3]>,
    /// The lower index first.
    edges: Vec<[u32; 2]>,
    /// For each triangle, the edges that start at each of its corners.
    sides: Vec<[u32; 3]>,
}

/// Triangles that enclose a shadow, wound anticlockwise from outside.
#[derive(Debug, Default)]
pub struct Volume {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// The edges that make walls, as their near and far vertices.
    walls: Vec<[u32; 4]>,
}

impl Volume {
    /// The edges of the walls, for showing the volume.
    pub fn outline(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.walls
            .iter()
            .flat_map(|&[a, b, c, d]| [[a, b], [b, c], [c, d]])
            .map(|edge| edge.map(|end| self.vertices[end as usize]))
    }
}

impl Caster {
    pub fn new(triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut caster = Self::default();
        let mut known = BTreeMap::new();
        for [a, b, c] in triangles.into_iter().filter(|[a, b, c]| a != b && b != c && c != a) {
            let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                *known.entry([from.min(to), from.max(to)]).or_insert_with_key(|&edge| {
                    caster.edges.push(edge);
                    caster.edges.len() as u32 - 1
                })
            });
            caster.triangles.push([a, b, c]);
            caster.sides.push(sides);
        }
        caster
    }

    /// Adds this caster's volume. `light` is a position with w = 1, or the direction towards a sun with
    /// w = 0. `span` gives, for a vertex and the way the light travels through it, the distances at which
    /// the volume starts and ends.
    pub fn extrude(&self, positions: &[Vec3], light: Vec4, span: impl Fn(Vec3, Vec3) -> [f32; 2], volume: &mut Volume) {
        let base = volume.vertices.len() as u32;
        let (near, far) = (|index: u32| base + index * 2, |index: u32| base + index * 2 + 1);
        let to_light = |point: Vec3| light.truncate() - point * light.w;
        for &position in positions {
            let travel = -to_light(position).normalize_or(Vec3::Y);
            volume.vertices.extend(span(position, travel).map(|distance| position + travel * distance));
        }
        let mut counts = vec![0i32; self.edges.len()];
        for (&corners, sides) in self.triangles.iter().zip(&self.sides) {
            let [a, b, c] = corners.map(|index| positions[index as usize]);
            let faces_light = (b - a).cross(c - a).dot(to_light(a)) > 0.0;
            for i in 0..3 {
                counts[sides[i] as usize] += if (corners[i] < corners[(i + 1) % 3]) == faces_light { 1 } else { -1 };
            }
            let [a, b, c] = if faces_light { corners } else { [corners[0], corners[2], corners[1]] };
            volume.indices.extend([near(a), near(b), near(c), far(a), far(c), far(b)]);
        }
        for (&[low, high], &count) in self.edges.iter().zip(&counts).filter(|(_, count)| **count != 0) {
            let (a, b) = if count > 0 { (low, high) } else { (high, low) };
            volume.walls.push([near(a), near(b), far(b), far(a)]);
            for _ in 0..count.abs() {
                volume.indices.extend([near(b), near(a), far(a), near(b), far(a), far(b)]);
            }
        }
    }
}

/// Gives equal keys one index. Returns the first item of each kind, and each item's index among those.
pub fn weld_by<T: Copy, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> (Vec<T>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), BTreeMap::new());
    let index = |item: T| {
        *known.entry(key(&item)).or_insert_with(|| {
            distinct.push(item);
            distinct.len() as u32 - 1
        })
    };
    let indices = items.into_iter().map(index).collect();
    (distinct, indices)
}
