//! The edge of a walk area, as bounding planes.
//!
//! Floors may overlap, meet at T-junctions or have blocks standing on them. Rather than reason
//! about each case, every rim is cut wherever another touches it, and each piece is kept if the
//! ground a hair to one side can be stood on and the ground to the other cannot.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::floor::Floor;
use super::grid::Grid;
use super::weld::{TOLERANCE, Weld};
use super::{crossing, nearest_on_segment, within};

/// Metres. Floors that meet with less than this between their heights are a step; with more, a
/// cliff.
const HIGHEST_STEP: f32 = 0.35;
/// How far to the side of an edge the ground is tried: past any crack that welding closes.
const PROBE: f64 = 2.0 * TOLERANCE;

/// An upright wall. The area lies on the side of `(ends[1] - ends[0]).perp()`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub ends: [DVec2; 2],
    /// The same ends as indices, equal where planes meet.
    pub(super) corners: [usize; 2],
}

impl Plane {
    pub fn center(&self) -> DVec2 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// Points into the area.
    pub fn direction(&self) -> DVec2 {
        self.along().perp()
    }

    /// Half the wall's length.
    pub fn radius(&self) -> f64 {
        self.ends[0].distance(self.ends[1]) / 2.0
    }

    pub(super) fn along(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).normalize()
    }
}

#[derive(Debug)]
pub struct Boundary {
    pub planes: Vec<Plane>,
    pub floors: Vec<Arc<Floor>>,
    blocks: Vec<Arc<Floor>>,
    /// Of the planes, and of the rectangles round the floors and the blocks.
    grid: Grid,
    floor_grid: Grid,
    block_grid: Grid,
}

impl Boundary {
    /// The edge of all that `floors` cover and `blocks` do not.
    pub fn new(floors: Vec<Arc<Floor>>, blocks: Vec<Arc<Floor>>) -> Self {
        let rims: Vec<_> =
            floors.iter().chain(&blocks).flat_map(|floor| floor.rim.iter().copied()).collect();
        let (points, pieces) = cut(&rims);
        let [floor_grid, block_grid] = [&floors, &blocks].map(|meshes| {
            Grid::new(&meshes.iter().map(|mesh| mesh.rectangle()).collect::<Vec<_>>())
        });
        let mut boundary = Self {
            planes: Vec::new(),
            floors,
            blocks,
            grid: Grid::new::<2>(&[]),
            floor_grid,
            block_grid,
        };
        for [a, b] in pieces {
            for corners in [[a, b], [b, a]] {
                let plane = Plane { ends: corners.map(|corner| points[corner]), corners };
                if boundary.bounds_area(&plane) {
                    boundary.planes.push(plane);
                }
            }
        }
        boundary.grid =
            Grid::new(&boundary.planes.iter().map(|plane| plane.ends).collect::<Vec<_>>());
        boundary
    }

    fn bounds_area(&self, plane: &Plane) -> bool {
        let sides = |share: f64| {
            let point = plane.ends[0].lerp(plane.ends[1], share);
            [PROBE, -PROBE].map(|offset| self.height(point + plane.direction() * offset))
        };
        let is_cliff =
            |share| matches!(sides(share), [Some(a), Some(b)] if (a - b).abs() > HIGHEST_STEP);
        let is_thin_block = || {
            let beside =
                [PROBE, -PROBE].map(|offset| plane.center() + plane.direction() * offset / 8.0);
            beside.into_iter().any(|point| self.is_blocked(point))
        };
        match sides(0.5) {
            [None, _] => false,
            [Some(_), None] => true,
            [Some(_), Some(_)] => is_thin_block() || [0.02, 0.5, 0.98].into_iter().any(is_cliff),
        }
    }

    /// The floor's height, where there is floor to stand on.
    pub fn height(&self, point: DVec2) -> Option<f32> {
        let heights = self
            .floor_grid
            .near([point], TOLERANCE)
            .filter_map(|index| self.floors[index].height(point));
        heights.reduce(f32::max).filter(|_| !self.is_blocked(point))
    }

    fn is_blocked(&self, point: DVec2) -> bool {
        self.block_grid.near([point], TOLERANCE).any(|index| self.blocks[index].covers(point))
    }

    /// The height at a point, or just beside it if it lies on an edge or in a crack.
    pub fn height_near(&self, point: DVec2) -> Option<f32> {
        let offsets = [[0.0, 0.0], [1.0, 0.3], [-0.3, 1.0], [-1.0, -0.3], [0.3, -1.0]];
        offsets.into_iter().find_map(|offset| self.height(point + DVec2::from(offset) * PROBE))
    }

    /// Whether a point is on the floor, or over a crack in it that the planes take no notice of.
    pub fn contains(&self, point: DVec2) -> bool {
        let is_in_crack = || {
            let gap = |plane: &&Plane| nearest_on_segment(point, plane.ends).distance(point);
            let nearest = self
                .grid
                .near([point], 2.0 * PROBE)
                .map(|index| &self.planes[index])
                .filter(|plane| gap(plane) < 2.0 * PROBE)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            nearest.is_none_or(|plane| plane.direction().dot(point - plane.ends[0]) > 0.0)
        };
        self.height(point).is_some() || (self.height_near(point).is_some() && is_in_crack())
    }

    /// Whether a point is on the floor, with no plane within `distance`.
    pub(super) fn holds(&self, point: DVec2, distance: f64) -> bool {
        let is_near = |index: usize| {
            nearest_on_segment(point, self.planes[index].ends).distance_squared(point)
                < distance * distance
        };
        !self.grid.near([point], distance).any(is_near) && self.contains(point)
    }

    /// A ground point lifted onto the floor.
    pub fn lift(&self, point: DVec2) -> Vec3 {
        Vec3::new(point.x as f32, self.height_near(point).unwrap_or(0.0), point.y as f32)
    }

    /// Whether no plane comes within `distance` of a segment.
    pub fn keeps_clear(&self, segment: [DVec2; 2], distance: f64) -> bool {
        self.plane_near(segment, distance).is_none()
    }

    /// Any plane that does.
    pub(super) fn plane_near(&self, segment: [DVec2; 2], distance: f64) -> Option<&Plane> {
        let (from, line) = (segment[0], segment[1] - segment[0]);
        let reach = distance * line.length();
        self.grid.near(segment, distance).map(|index| &self.planes[index]).find(|plane| {
            // Most planes lie wholly to one side, which is quick to see.
            let [a, b] = plane.ends.map(|end| line.perp_dot(end - from));
            !((a > reach) & (b > reach) | (a < -reach) & (b < -reach))
                && within(segment, plane.ends, distance)
        })
    }
}

/// Cuts segments where they cross or touch, giving welded points and distinct pairs of them.
fn cut(segments: &[[DVec2; 2]]) -> (Vec<DVec2>, BTreeSet<[usize; 2]>) {
    let grid = Grid::new(segments);
    let mut weld = Weld::default();
    let ends: Vec<[usize; 2]> =
        segments.iter().map(|segment| segment.map(|end| weld.index(end))).collect();
    let mut pieces = BTreeSet::new();
    for (index, &segment) in segments.iter().enumerate() {
        let mut stops = ends[index].to_vec();
        for other in grid.near(segment, TOLERANCE).filter(|&other| other != index) {
            let touches =
                |end: DVec2, line| nearest_on_segment(end, line).distance(end) <= TOLERANCE;
            let before = stops.len();
            stops.extend(
                (0..2).filter(|&i| touches(segments[other][i], segment)).map(|i| ends[other][i]),
            );
            if stops.len() == before && !segment.iter().any(|&end| touches(end, segments[other])) {
                stops.extend(crossing(segment, segments[other]).map(|point| weld.index(point)));
            }
        }
        let progress = |stop: usize| weld.points[stop].dot(segment[1] - segment[0]);
        stops.sort_by(|&a, &b| progress(a).total_cmp(&progress(b)).then(a.cmp(&b)));
        stops.dedup();
        pieces.extend(stops.windows(2).map(|pair| [pair[0].min(pair[1]), pair[0].max(pair[1])]));
    }
    (weld.points, pieces)
}
