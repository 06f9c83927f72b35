//! Shadow volumes for any mesh, open or closed.
//!
//! The textbook volume needs a closed mesh with two faces on every edge, and real models have
//! neither: capes are single sheets, necks are holes, and vertices are split along every seam. So
//! each triangle is taken as a caster in its own right, turned to face the light, with a closed
//! prism behind it. Where two prisms share a wall from opposite sides the walls cancel, so it is
//! enough to add up, for each edge, the directions in which its triangles run along it, and to draw
//! the wall that many times. What is left is the silhouette. The sum of closed prisms is closed
//! whatever the mesh was, so the stencil count is exact; welding only makes more walls cancel.
//!
//! Three things then make it cheap to draw. A closed shell needs only the triangles that face the
//! light. The silhouette is a set of loops, and a run of edges that is straight to within a pixel
//! gets one wall, with slivers to join it to the near cap. And where the far end lies below all
//! that it could shade, any surface across the loops will close it.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

/// Triangles over welded vertices, with the edges that they share.
#[derive(Debug, Default)]
pub struct Caster {
    faces: Vec<CasterFace>,
    /// The lower index first.
    edges: Vec<[u32; 2]>,
}

#[derive(Debug)]
struct CasterFace {
    corners: [u32; 3],
    /// The edges that start at each corner.
    sides: [u32; 3],
    /// Whether it belongs to a shell with no rim.
    is_closed: bool,
}

/// How a caster is drawn out.
pub struct Extrusion<F> {
    /// A position with w = 1, or the direction towards a sun with w = 0.
    pub light: Vec4,
    /// For a vertex and the way the light travels through it, the distances at which the volume
    /// starts and ends.
    pub span: F,
    /// Whether all the ends lie beyond one plane, and nothing that is shaded does.
    pub ends_flat: bool,
    /// How far a wall may stray from the silhouette: in metres for a sun, and otherwise in radians.
    pub tolerance: f32,
}

/// Triangles that enclose a shadow, wound anticlockwise from outside.
#[derive(Debug, Default)]
pub struct Volume {
    pub vertices: Vec<Vec3>,
    /// The caster's own triangles, which alone would stop all the light that it does.
    pub near_cap: Vec<[u32; 3]>,
    /// The edges that make walls, as their near and far vertices.
    pub walls: Vec<[u32; 4]>,
    pub rest: Vec<[u32; 3]>,
}

pub(super) fn wall_triangles([a, b, far_b, far_a]: [u32; 4]) -> [[u32; 3]; 2] {
    [[b, a, far_a], [b, far_a, far_b]]
}

impl Volume {
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let walls = self.walls.iter().copied().flat_map(wall_triangles);
        self.near_cap.iter().chain(&self.rest).copied().chain(walls).collect()
    }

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
        for corners @ [a, b, c] in
            triangles.into_iter().filter(|[a, b, c]| a != b && b != c && c != a)
        {
            let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                *known.entry([from.min(to), from.max(to)]).or_insert_with_key(|&edge| {
                    caster.edges.push(edge);
                    caster.edges.len() as u32 - 1
                })
            });
            caster.faces.push(CasterFace { corners, sides, is_closed: false });
        }
        caster.find_closed_shells();
        caster
    }

    /// A shell is all that hangs together by edges. It is closed if each edge is run along as often
    /// each way.
    fn find_closed_shells(&mut self) {
        fn root(parents: &mut [u32], mut edge: u32) -> usize {
            while parents[edge as usize] != edge {
                parents[edge as usize] = parents[parents[edge as usize] as usize];
                edge = parents[edge as usize];
            }
            edge as usize
        }
        let mut parents: Vec<_> = (0..self.edges.len() as u32).collect();
        let (mut counts, mut has_rim) = (vec![0; parents.len()], vec![false; parents.len()]);
        for face in &self.faces {
            face.count_sides(1, &mut counts);
            let [first, others @ ..] = face.sides.map(|side| root(&mut parents, side));
            for other in others {
                parents[other] = first as u32;
            }
        }
        for (edge, count) in (0..).zip(counts) {
            has_rim[root(&mut parents, edge)] |= count != 0;
        }
        for face in self.faces.iter_mut() {
            face.is_closed = !has_rim[root(&mut parents, face.sides[0])];
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().map(|face| face.corners)
    }

    /// Those that alone would stop all the light that it does. `light` is as in `Extrusion`.
    pub fn facing(&self, positions: &[Vec3], light: Vec4) -> impl Iterator<Item = [u32; 3]> {
        let is_needed = move |face: &&CasterFace| !face.is_closed || face.faces(positions, light);
        self.faces.iter().filter(is_needed).map(|face| face.corners)
    }

    /// Adds this caster's volume.
    pub fn extrude(
        &self,
        positions: &[Vec3],
        how: &Extrusion<impl Fn(Vec3, Vec3) -> [f32; 2]>,
        volume: &mut Volume,
    ) {
        let base = volume.vertices.len() as u32;
        let (near, far) =
            (|index: u32| base + index, |index: u32| base + positions.len() as u32 + index);
        let to_light = |point: Vec3A| Vec3A::from_vec4(how.light) - point * how.light.w;
        let travels: Vec<_> =
            positions.iter().map(|&point| -to_light(point.into()).normalize_or(Vec3A::Y)).collect();
        for end in [0, 1] {
            let reach = |(&position, &travel): (&Vec3, &Vec3A)| {
                position + Vec3::from(travel) * (how.span)(position, travel.into())[end]
            };
            volume.vertices.extend(positions.iter().zip(&travels).map(reach));
        }
        let close =
            |rest: &mut Vec<[u32; 3]>, [a, b, c]: [u32; 3]| rest.push([far(a), far(c), far(b)]);

        let mut counts = vec![0; self.edges.len()];
        for face in &self.faces {
            let faces_light = face.faces(positions, how.light);
            if faces_light || !face.is_closed {
                face.count_sides(if faces_light { 1 } else { -1 }, &mut counts);
                let [a, b, c] = face.corners;
                let corners = if faces_light { [a, b, c] } else { [a, c, b] };
                volume.near_cap.push(corners.map(near));
                if !how.ends_flat {
                    close(&mut volume.rest, corners);
                }
            }
        }

        // Where a vertex is as the light sees it.
        let seen = |index: u32| {
            let (position, travel) =
                (Vec3A::from(positions[index as usize]), travels[index as usize]);
            if how.light.w == 0.0 { position.reject_from_normalized(travel) } else { travel }
        };
        for ring in self.rings(&counts) {
            let mut runs = Vec::from_iter(Some(0..ring.len() - 1));
            while let Some(run) = runs.pop() {
                let (a, b) = (ring[run.start], ring[run.end]);
                match farthest(&ring, run.clone(), seen).filter(|&(_, gap)| gap > how.tolerance) {
                    Some((corner, _)) => {
                        runs.extend([run.start..corner, corner..run.end]);
                        if how.ends_flat && a != b {
                            close(&mut volume.rest, [a, ring[corner], b]);
                        }
                    }
                    None => {
                        for pair in ring[run.start + 1..=run.end].windows(2) {
                            let sliver = [a, pair[1], pair[0]];
                            volume.rest.push(sliver.map(near));
                            if !how.ends_flat {
                                close(&mut volume.rest, sliver);
                            }
                        }
                        if a != b {
                            volume.walls.push([near(a), near(b), far(b), far(a)]);
                        }
                    }
                }
            }
        }
    }

    /// The silhouette's edges, each as often as it counts, joined into loops that end where they
    /// start.
    fn rings(&self, counts: &[i32]) -> Vec<Vec<u32>> {
        let mut steps = Vec::new();
        for (&[low, high], &count) in
            self.edges.iter().zip(counts).filter(|(_, count)| **count != 0)
        {
            steps.extend(
                (0..count.abs())
                    .map(|_| if count > 0 { (low, high, false) } else { (high, low, false) }),
            );
        }
        steps.sort_unstable();
        let mut rings = Vec::new();
        for first in 0..steps.len() {
            let (mut ring, mut next) =
                (vec![steps[first].0], Some(first).filter(|&first| !steps[first].2));
            // As many steps leave a vertex as reach it, so only the first can be a dead end.
            while let Some((_, to, is_taken)) = next.map(|index| &mut steps[index]) {
                let to = *to;
                *is_taken = true;
                ring.push(to);
                let leaving = steps.partition_point(|&(from, _, _)| from < to)..steps.len();
                next = leaving
                    .take_while(|&index| to != ring[0] && steps[index].0 == to)
                    .find(|&index| !steps[index].2);
            }
            if ring.len() > 1 {
                rings.push(ring);
            }
        }
        rings
    }
}

impl CasterFace {
    fn faces(&self, positions: &[Vec3], light: Vec4) -> bool {
        let [a, b, c] = self.corners.map(|index| Vec3A::from(positions[index as usize]));
        (b - a).cross(c - a).dot(Vec3A::from_vec4(light) - a * light.w) > 0.0
    }

    /// Adds `by` to each of its edges that it runs along upwards, and takes it from the others.
    fn count_sides(&self, by: i32, counts: &mut [i32]) {
        for i in 0..3 {
            counts[self.sides[i] as usize] +=
                if self.corners[i] < self.corners[(i + 1) % 3] { by } else { -by };
        }
    }
}

/// The vertex inside a run of a ring that is farthest from the line between its ends, and how far
/// that is.
fn farthest(ring: &[u32], run: Range<usize>, place: impl Fn(u32) -> Vec3A) -> Option<(usize, f32)> {
    let (from, line) = (place(ring[run.start]), place(ring[run.end]) - place(ring[run.start]));
    let scaled = line / line.length_squared().max(1e-20);
    let gap = |index: usize| {
        let offset = place(ring[index]) - from;
        (index, offset.distance_squared(line * offset.dot(scaled).clamp(0.0, 1.0)))
    };
    (run.start + 1..run.end)
        .map(gap)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, gap)| (index, gap.sqrt()))
}

/// Gives equal keys one index. Returns the first item of each kind, and each item's index among
/// those.
pub fn weld_by<T: Copy, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<u32>) {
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
