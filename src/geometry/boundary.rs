//! The edge of a walk area, as bounding planes.
//!
//! Floors may overlap, meet at T-junctions or have blocks standing on them. Rather than reason
//! about each case, every rim is cut wherever another touches it, and each piece is kept if the
//! ground a hair to one side can be stood on and the ground to the other cannot. Where floors cross,
//! that is asked of each storey, and a ceiling that comes too low is one more rim.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use super::floor::Floor;
use super::grid::Grid;
use super::stack::{HIGHEST_STEP, Stack};
use super::weld::{TOLERANCE, Weld};
use super::{Footing, crossing, nearest_on_segment, within};

/// Metres between the points at which a storey is followed along a line.
const STRIDE: f64 = 0.2;
/// How far to the side of an edge the ground is tried: past any crack that welding closes.
const PROBE: f64 = 2.0 * TOLERANCE;

/// An upright wall. The area lies on the side of `(ends[1] - ends[0]).perp()`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub ends: [DVec2; 2],
    /// The same ends as indices, equal where planes meet.
    pub(super) corners: [usize; 2],
    /// The floor's, beside each end.
    pub heights: [f32; 2],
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
    floors: Stack,
    /// Those that are hidden too, by which blocks and zones know their storeys.
    pub all_floors: Arc<Stack>,
    blocks: Vec<Arc<Floor>>,
    /// Of the planes, and of the rectangles round the blocks.
    grid: Grid,
    block_grid: Grid,
}

impl Boundary {
    /// The edge of all that `floors` cover and `blocks` do not.
    pub fn new(floors: Vec<Arc<Floor>>, blocks: Vec<Arc<Floor>>, all_floors: Arc<Stack>) -> Self {
        let floors = Stack::new(floors, all_floors.headroom);
        let rims = floors.floors().iter().chain(&blocks).flat_map(|floor| &floor.rim).copied();
        let (points, pieces) = cut(&rims.chain(floors.low_ceilings()).collect::<Vec<_>>());
        let block_grid = Grid::new(&blocks.iter().map(|mesh| mesh.rectangle()).collect::<Vec<_>>());
        let (planes, grid) = (Vec::new(), Grid::new::<2>(&[]));
        let mut boundary = Self { planes, floors, all_floors, blocks, grid, block_grid };
        for [a, b] in pieces {
            for corners in [[a, b], [b, a]] {
                let ends = corners.map(|corner| points[corner]);
                let plane = Plane { ends, corners, heights: [0.0; 2] };
                for level in boundary.levels(plane.center() + plane.direction() * PROBE) {
                    let wall = boundary.wall(plane, level);
                    boundary.planes.extend(wall);
                }
            }
        }
        boundary.grid =
            Grid::new(&boundary.planes.iter().map(|plane| plane.ends).collect::<Vec<_>>());
        boundary
    }

    /// The plane with its heights, if it bounds the floor that is at a level beside its middle.
    fn wall(&self, plane: Plane, level: f32) -> Option<Plane> {
        let beside = |share: f64, offset: f64| {
            plane.ends[0].lerp(plane.ends[1], share) + plane.direction() * offset
        };
        let middle = Footing { at: beside(0.5, PROBE), level };
        let own = |share: f64| self.follow(middle, beside(share, PROBE), |_, _| true);
        let beyond = self.floor(Footing { at: beside(0.5, -PROBE), level });
        let other = |share: f64| {
            let middle = Footing { at: beside(0.5, -PROBE), level: beyond? };
            self.follow(middle, beside(share, -PROBE), |_, _| true)
        };
        let is_cliff =
            |share| own(share).zip(other(share)).is_some_and(|(a, b)| (a - b).abs() > HIGHEST_STEP);
        let is_thin_block = || {
            [PROBE, -PROBE].iter().any(|offset| self.is_blocked(beside(0.5, offset / 8.0), level))
        };
        let is_wall =
            beyond.is_none() || is_thin_block() || [0.02, 0.5, 0.98].into_iter().any(is_cliff);
        is_wall
            .then(|| Plane { heights: [0.02, 0.98].map(|end| own(end).unwrap_or(level)), ..plane })
    }

    /// Whether any floors cross.
    pub fn has_storeys(&self) -> bool {
        self.floors.headroom.is_some()
    }

    /// Whether two heights at about one place are on the same storey.
    pub fn is_one_storey(&self, a: f32, b: f32) -> bool {
        self.floors.headroom.is_none_or(|headroom| (a - b).abs() < headroom / 2.0)
    }

    /// The height of each floor that can be stood on at a point, from the top down.
    pub fn levels(&self, point: DVec2) -> Vec<f32> {
        let mut heights = self.floors.open_heights(point);
        heights.retain(|&height| !self.is_blocked(point, height));
        heights
    }

    /// The floor's height, where there is floor to stand on.
    fn floor(&self, Footing { at, level }: Footing) -> Option<f32> {
        let height = if self.has_storeys() {
            self.floors.open_height(at, level)
        } else {
            self.floors.highest(at)
        };
        height.filter(|&height| !self.is_blocked(at, height))
    }

    fn is_blocked(&self, point: DVec2, level: f32) -> bool {
        let mut near = self.block_grid.near([point], TOLERANCE);
        near.any(|index| self.all_floors.covers(&self.blocks[index], point, level))
    }

    /// The height at a point, or just beside it if it lies on an edge or in a crack.
    pub fn height_near(&self, point: Footing) -> Option<f32> {
        let offsets = [[0.0, 0.0], [1.0, 0.3], [-0.3, 1.0], [-1.0, -0.3], [0.3, -1.0]];
        let beside = |offset| Footing { at: point.at + DVec2::from(offset) * PROBE, ..point };
        offsets.into_iter().find_map(|offset| self.floor(beside(offset)))
    }

    /// The height at which a straight line along the floor ends. `accept` is asked of each stretch
    /// of it, with about its height.
    pub(super) fn follow(
        &self,
        from: Footing,
        to: DVec2,
        accept: impl Fn([DVec2; 2], f32) -> bool,
    ) -> Option<f32> {
        let count = if self.has_storeys() { (from.at.distance(to) / STRIDE) as u32 + 1 } else { 1 };
        let stride = |here: Footing, step: u32| {
            let at = from.at.lerp(to, f64::from(step) / f64::from(count));
            let level = self.height_near(Footing { at, ..here })?;
            accept([here.at, at], here.level.midpoint(level)).then_some(Footing { at, level })
        };
        Some((1..=count).try_fold(from, stride)?.level)
    }

    /// Whether no plane of one storey comes within `distance` of a short segment.
    pub(super) fn is_clear_at(&self, segment: [DVec2; 2], level: f32, distance: f64) -> bool {
        !self.grid.near(segment, distance).map(|index| &self.planes[index]).any(|plane| {
            let nearest = nearest_on_segment(segment[0].midpoint(segment[1]), plane.ends);
            let share = (nearest.distance(plane.ends[0]) / (2.0 * plane.radius())) as f32;
            let [first, last] = plane.heights;
            self.is_one_storey(first + (last - first) * share, level)
                && within(segment, plane.ends, distance)
        })
    }

    /// A point put on its floor, if it has one.
    pub fn settle(&self, point: Footing) -> Footing {
        Footing { level: self.height_near(point).unwrap_or(point.level), ..point }
    }
}

/// For a boundary with no storeys, where a ground point means one floor.
impl Boundary {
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
        let point = Footing { at: point, level: 0.0 };
        self.floor(point).is_some() || (self.height_near(point).is_some() && is_in_crack())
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
    pub fn lift(&self, at: DVec2) -> Footing {
        self.settle(Footing { at, level: 0.0 })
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
