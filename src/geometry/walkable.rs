//! The part of a walk area that a body of some radius can stand in, and its edge points. It is
//! for floors that do not cross.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;

use super::boundary::Boundary;
use super::edge_point::{EdgePoint, SMALLEST_RADIUS};
use super::grid::Grid;
use super::inset::{CLEARANCE, Inset};
use super::links::{self, Corners, Link};
use super::sight::{Cone, Visibility};
use super::{crossing, islands, nearest_on_segment, within};

#[derive(Debug)]
pub struct Walkable {
    pub boundary: Arc<Boundary>,
    pub radius: f64,
    pub edge_points: Vec<EdgePoint>,
    /// The boundary moved inwards by the radius. The nearest place to stand is always on one of
    /// these.
    pub rails: Vec<[DVec2; 2]>,
    rail_grid: Grid,
    /// Where rails cross: the tips of the area.
    pub nooks: Vec<DVec2>,
    pub(super) sight: Visibility,
    /// For each edge point, those that a shortest route can go on to, unless they are too many to
    /// list.
    pub(super) links: Vec<Option<Box<[Link]>>>,
    /// For each edge point, a number that it shares with all that can be reached from it.
    islands: Vec<usize>,
}

impl Walkable {
    pub fn new(boundary: Arc<Boundary>, radius: f64) -> Self {
        let radius = radius.max(SMALLEST_RADIUS);
        let inset = Inset::of(&boundary, radius);
        let rails: Vec<_> = inset.rails.iter().map(|rail| rail.map(|end| end.at)).collect();
        let mut edge_points: Vec<_> = inset.edge_points.iter().map(|(point, _)| *point).collect();
        edge_points.retain(|point| boundary.holds(point.position, radius * CLEARANCE));
        let positions: Vec<_> = edge_points.iter().map(|point| point.position).collect();
        let sight = Visibility::new(&boundary.planes, radius, &positions);
        let ((nooks, links, islands), rail_grid) = (Default::default(), Grid::new(&rails));
        let mut walkable =
            Self { boundary, radius, edge_points, rails, rail_grid, nooks, sight, links, islands };
        walkable.nooks = walkable.find_nooks();
        let corners = Corners {
            edge_points: &walkable.edge_points,
            sight: &walkable.sight,
            radius,
            plane_count: walkable.boundary.planes.len(),
            is_free: &|from, to| walkable.is_free(from, to),
        };
        let links = links::find(&corners);
        let islands = islands::find(&corners, &links);
        Self { links, islands, ..walkable }
    }

    fn find_nooks(&self) -> Vec<DVec2> {
        let mut nooks = Vec::new();
        for (index, rail) in self.rails.iter().enumerate() {
            let others = self.rail_grid.near(*rail, 0.0).filter(|&other| other > index);
            nooks.extend(
                others
                    .filter_map(|other| crossing(*rail, self.rails[other]))
                    .filter(|&point| self.holds(point)),
            );
        }
        nooks
    }

    /// Whether the body fits at a point.
    pub fn holds(&self, point: DVec2) -> bool {
        self.boundary.holds(point, self.radius * CLEARANCE)
    }

    /// Whether the body can go straight from one point that holds it to another.
    pub fn is_free(&self, from: DVec2, to: DVec2) -> bool {
        self.boundary.keeps_clear([from, to], self.radius * CLEARANCE)
    }

    /// The same, for many legs that fan out from one place. The plane that stopped the last is
    /// tried first.
    pub(super) fn is_free_past(
        &self,
        from: DVec2,
        to: DVec2,
        culprit: &mut Option<[DVec2; 2]>,
    ) -> bool {
        if culprit.is_some_and(|ends| within([from, to], ends, self.radius * CLEARANCE)) {
            return false;
        }
        self.boundary
            .plane_near([from, to], self.radius * CLEARANCE)
            .inspect(|plane| *culprit = Some(plane.ends))
            .is_none()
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
        let (island, mut culprit) = (self.island(start), None);
        self.nearest_where(target, |point| {
            self.is_free_past(start, point, &mut culprit)
                || (island.is_some() && self.island(point) == island)
        })
    }

    fn nearest_where(&self, point: DVec2, mut accept: impl FnMut(DVec2) -> bool) -> Option<DVec2> {
        if self.holds(point) && accept(point) {
            return Some(point);
        }
        // Most such points are against a wall, and the rail beside them is the answer.
        let reach = 2.0 * self.radius;
        let beside = self
            .rail_grid
            .near([point], reach)
            .map(|rail| nearest_on_segment(point, self.rails[rail]));
        let nearest =
            beside.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        if let Some(place) = nearest
            .filter(|&place| place.distance(point) <= reach && self.holds(place) && accept(place))
        {
            return Some(place);
        }
        let on_rails = self.rails.iter().map(|&rail| nearest_on_segment(point, rail));
        let places: Vec<_> = on_rails.chain(self.nooks.iter().copied()).collect();
        // Distances are never negative, so their bits sort as they do.
        let ranks = places.iter().map(|place| place.distance_squared(point).to_bits());
        let mut waiting: BinaryHeap<_> = ranks.zip(0..).map(Reverse).collect();
        let nearest_first = std::iter::from_fn(|| waiting.pop())
            .map(|Reverse((_, index)): Reverse<(u64, usize)>| places[index]);
        nearest_first.into_iter().find(|&place| self.holds(place) && accept(place))
    }

    /// None for a point that sees no edge point: its island is convex.
    pub(super) fn island(&self, point: DVec2) -> Option<usize> {
        let mut island = None;
        _ = self.sight.look(
            self.sight.eye(point),
            &Cone::ALL_ROUND,
            &mut { usize::MAX },
            |index, _| {
                island = self
                    .is_free(point, self.edge_points[index].position)
                    .then(|| self.islands[index]);
                if island.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        island
    }
}
