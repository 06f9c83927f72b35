//! The part of a walk area that a body of some radius can stand in, and its edge points.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::boundary::{Boundary, Plane};
use super::grid::Grid;
use super::{crossing, nearest_on_segment};

/// A radius of zero is taken as this. One test of distance then serves every radius, and a route that
/// grazes an edge needs no special case.
const SMALLEST_RADIUS: f64 = 2e-5;
/// The most that a route turns at one edge point. The points then lie within 2% of the radius.
const TURN_PER_POINT: f64 = PI / 8.0;

/// A place where a shortest route may turn: a corner of the boundary, pushed out by the radius.
#[derive(Clone, Copy, Debug)]
pub struct EdgePoint {
    pub position: DVec2,
    /// The directions in which the way round the corner arrives and leaves.
    pub(super) tangents: [DVec2; 2],
}

#[derive(Debug)]
pub struct Walkable {
    pub boundary: Arc<Boundary>,
    pub radius: f64,
    pub edge_points: Vec<EdgePoint>,
    /// The boundary moved inwards by the radius. The nearest place to stand is always on one of these.
    rails: Vec<[DVec2; 2]>,
    /// Where rails cross: the tips of the area.
    nooks: Vec<DVec2>,
    /// For each edge point, those that a shortest route can go on to. Filled as routes ask.
    pub(super) links: Vec<OnceLock<Vec<usize>>>,
    /// For each edge point, a number that it shares with all that can be reached from it.
    islands: OnceLock<Vec<usize>>,
}

impl Walkable {
    pub fn new(boundary: Arc<Boundary>, radius: f64) -> Self {
        let radius = radius.max(SMALLEST_RADIUS);
        let mut leaving: BTreeMap<usize, Vec<&Plane>> = BTreeMap::new();
        for plane in &boundary.planes {
            leaving.entry(plane.corners[0]).or_default().push(plane);
        }
        let (mut rails, mut edge_points) = (Vec::new(), Vec::new());
        for plane in &boundary.planes {
            rails.push(plane.ends.map(|end| end + plane.direction() * radius));
            // Of the planes that leave this corner, the next is the one that turns furthest towards the area.
            let turn_to = |next: &&Plane| {
                if next.corners[1] == plane.corners[0] { -PI } else { plane.along().angle_to(next.along()) }
            };
            let turn =
                leaving.get(&plane.corners[1]).into_iter().flatten().map(turn_to).reduce(f64::max).unwrap_or(-PI);
            if turn < -1e-9 {
                let points = round_corner(plane.ends[1], plane.direction(), turn, radius);
                let first = plane.ends[1] + plane.direction() * radius;
                let last = plane.ends[1] + DVec2::from_angle(turn).rotate(plane.direction()) * radius;
                let way: Vec<_> = [first].into_iter().chain(points.iter().map(|p| p.position)).chain([last]).collect();
                rails.extend(way.windows(2).map(|pair| [pair[0], pair[1]]));
                edge_points.extend(points);
            }
        }
        let mut walkable = Self {
            boundary,
            radius,
            edge_points: Vec::new(),
            rails,
            nooks: Vec::new(),
            links: Vec::new(),
            islands: OnceLock::new(),
        };
        edge_points.retain(|point| walkable.holds(point.position));
        walkable.links = vec![OnceLock::new(); edge_points.len()];
        walkable.edge_points = edge_points;
        walkable.nooks = walkable.find_nooks();
        walkable
    }

    fn find_nooks(&self) -> Vec<DVec2> {
        let grid = Grid::new(&self.rails);
        let mut nooks = Vec::new();
        for (index, rail) in self.rails.iter().enumerate() {
            let others = grid.near(rail, 0.0).filter(|&other| other > index);
            nooks.extend(
                others.filter_map(|other| crossing(*rail, self.rails[other])).filter(|&point| self.holds(point)),
            );
        }
        nooks
    }

    /// Whether the body fits at a point.
    pub fn holds(&self, point: DVec2) -> bool {
        self.boundary.contains(point) && self.is_free(point, point)
    }

    /// Whether the body can go straight from one point that holds it to another.
    pub fn is_free(&self, from: DVec2, to: DVec2) -> bool {
        self.boundary.keeps_clear([from, to], self.radius * (1.0 - 1e-4))
    }

    /// The nearest point at which the body fits. None only if it fits nowhere.
    pub fn nearest(&self, point: DVec2) -> Option<DVec2> {
        self.nearest_where(point, |_| true)
    }

    /// The point nearest to `target` that the body can walk to from `start`.
    pub fn nearest_reachable(&self, start: DVec2, target: DVec2) -> Option<DVec2> {
        let (start, nearest) = (self.nearest(start)?, self.nearest(target)?);
        if self.route(start, nearest, &[]).is_some() {
            return Some(nearest);
        }
        let island = self.island(start);
        self.nearest_where(target, |point| {
            self.is_free(start, point) || (island.is_some() && self.island(point) == island)
        })
    }

    fn nearest_where(&self, point: DVec2, accept: impl Fn(DVec2) -> bool) -> Option<DVec2> {
        if self.holds(point) && accept(point) {
            return Some(point);
        }
        let on_rails = self.rails.iter().map(|&rail| nearest_on_segment(point, rail));
        let mut places: Vec<_> =
            on_rails.chain(self.nooks.iter().copied()).map(|p| (p.distance_squared(point), p)).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.into_iter().map(|(_, place)| place).find(|&place| self.holds(place) && accept(place))
    }

    /// None for a point that sees no edge point: its island is convex.
    fn island(&self, point: DVec2) -> Option<usize> {
        let islands = self.islands.get_or_init(|| {
            let mut islands = vec![0; self.edge_points.len()];
            let mut unclaimed: Vec<usize> = (0..islands.len()).collect();
            while let Some(seed) = unclaimed.pop() {
                let mut waiting = vec![seed];
                while let Some(index) = waiting.pop() {
                    islands[index] = seed;
                    let from = self.edge_points[index].position;
                    waiting.extend(
                        unclaimed.extract_if(.., |other| self.is_free(from, self.edge_points[*other].position)),
                    );
                }
            }
            islands
        });
        self.edge_points
            .iter()
            .position(|edge_point| self.is_free(point, edge_point.position))
            .map(|index| islands[index])
    }
}

/// The corners of a polygon that stands just outside an arc, which starts towards `outward` and sweeps `turn`.
pub(super) fn round_corner(center: DVec2, outward: DVec2, turn: f64, radius: f64) -> Vec<EdgePoint> {
    let is_point = radius <= SMALLEST_RADIUS;
    let count = (turn.abs() / if is_point { PI / 2.0 } else { TURN_PER_POINT } - 1e-6).ceil().max(1.0);
    let step = turn / count;
    let towards = |steps: f64| DVec2::from_angle(step * steps).rotate(outward);
    let point = |index: usize| EdgePoint {
        position: center + towards(index as f64 + 0.5) * radius / (step / 2.0).cos(),
        tangents: [towards(index as f64).perp(), towards(index as f64 + 1.0).perp()],
    };
    (0..count as usize).map(point).collect()
}
