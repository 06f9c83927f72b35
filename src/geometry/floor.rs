//! One mesh seen from above: what ground it covers, how high it is there, and where it ends.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::floor_error::{FloorError, MAX_DISTANCE, MAX_EDGES};
use super::grid::Grid;
use super::weld::Weld;
use super::{Triangle, bounds, ground, outline};

#[derive(Debug, Serialize, Deserialize)]
pub struct Floor {
    pub triangles: Vec<Triangle>,
    /// The edges that lack a welded triangle on one side: all the places where the floor might end.
    pub rim: Vec<[DVec2; 2]>,
    grid: Grid,
}

impl Floor {
    /// Takes a filled mesh of either winding or, failing that, outlines given as lines or upright
    /// walls.
    pub fn new(triangles: &[Triangle], lines: &[[Vec3; 2]]) -> Result<Self, FloorError> {
        if !triangles
            .iter()
            .flatten()
            .chain(lines.iter().flatten())
            .all(|p| p.is_finite() && p.abs().max_element() <= MAX_DISTANCE)
        {
            return Err(FloorError::OutOfRange);
        }
        let lies_flat = |&[a, b, c]: &Triangle| {
            let normal = (b - a).as_dvec3().cross((c - a).as_dvec3());
            normal.y.abs() > 1e-3 * normal.length()
        };
        let mut flat: Vec<Triangle> = triangles.iter().copied().filter(lies_flat).collect();
        if flat.is_empty() {
            if lines.len() > MAX_EDGES {
                return Err(FloorError::TooManyEdges(lines.len()));
            }
            let walls = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            flat = outline::fill(&lines.iter().copied().chain(walls).collect::<Vec<_>>())?;
        }
        let rim = rim(&flat);
        match rim.len() {
            0 => Err(FloorError::Empty),
            count if count > MAX_EDGES => Err(FloorError::TooManyEdges(count)),
            _ => Ok(Self {
                grid: Grid::new(&flat.iter().map(|t| t.map(ground)).collect::<Vec<_>>()),
                triangles: flat,
                rim,
            }),
        }
    }

    /// The same floor, moved.
    pub fn moved(&self, by: Mat4) -> Result<Self, FloorError> {
        let moved = |triangle: &Triangle| triangle.map(|corner| by.transform_point3(corner));
        Self::new(&self.triangles.iter().map(moved).collect::<Vec<_>>(), &[])
    }

    /// Those that may share ground with another triangle, each once.
    pub(super) fn triangles_near(
        &self,
        other: &Triangle,
    ) -> impl Iterator<Item = &Triangle> + use<'_> {
        let near: BTreeSet<_> = self.grid.near(other.map(ground), 0.0).collect();
        near.into_iter().map(|index| &self.triangles[index])
    }

    /// The height of each triangle over a ground point.
    pub(super) fn heights(&self, point: DVec2) -> impl Iterator<Item = f32> {
        let on_triangle = move |index: usize| {
            let triangle = self.triangles[index];
            let [a, b, c] = triangle.map(|corner| ground(corner) - point);
            let weights = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
            let area: f64 = weights.iter().sum();
            let height = || (0..3).map(|i| (weights[i] / area) as f32 * triangle[i].y).sum();
            weights.iter().all(|weight| weight / area >= -1e-9).then(height)
        };
        self.grid.near([point], 0.0).filter_map(on_triangle)
    }

    /// The corners, in order, of the smallest upright rectangle round it.
    pub(super) fn rectangle(&self) -> [DVec2; 4] {
        let [low, high] =
            bounds(self.triangles.iter().flatten().copied()).unwrap_or_default().map(ground);
        [low, low.with_x(high.x), high, low.with_y(high.y)]
    }

    pub fn covers(&self, point: DVec2) -> bool {
        self.heights(point).next().is_some()
    }
}

fn rim(triangles: &[Triangle]) -> Vec<[DVec2; 2]> {
    let mut weld = Weld::default();
    // A corner is its place on the ground and its height in centimetres, so that a cliff is no
    // seam.
    let mut sides: BTreeMap<[(usize, i32); 2], [bool; 2]> = BTreeMap::new();
    for triangle in triangles {
        let corners = triangle.map(|p| (weld.index(ground(p)), (p.y * 100.0).round() as i32));
        let [a, b, c] = corners.map(|(index, _)| weld.points[index]);
        let area = (b - a).perp_dot(c - a);
        for i in (0..3).filter(|_| area != 0.0) {
            let (from, to) = (corners[i], corners[(i + 1) % 3]);
            sides.entry([from.min(to), from.max(to)]).or_default()
                [usize::from((from < to) == (area > 0.0))] = true;
        }
    }
    let one_sided = sides.into_iter().filter(|(_, sides)| *sides != [true; 2]);
    one_sided.map(|(ends, _)| ends.map(|(index, _)| weld.points[index])).collect()
}
