//! Standing and routes where floors cross.
//!
//! A shortest route is still a taut string that bends only at edge points. But a ground point no
//! longer says where one is, so a leg is tried by following the floor along it: it is free if it
//! meets no plane of the storey that it is on, and ends on the storey that it was meant for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;

use super::boundary::Boundary;
use super::edge_point::{EdgePoint, SMALLEST_RADIUS};
use super::grid::Grid;
use super::inset::{CLEARANCE, Inset};
use super::route::Obstacle;
use super::{Footing, crossing, nearest_on_segment};

/// Metres that one would go aside to stay on a point's own storey.
const OTHER_STOREY: f32 = 1.0;
/// How many ends of routes are remembered before they are all forgotten.
const KEPT_ENDS: usize = 4096;

#[derive(Debug)]
pub struct Storeys {
    boundary: Arc<Boundary>,
    radius: f64,
    pub edge_points: Vec<(EdgePoint, f32)>,
    pub rails: Vec<[Footing; 2]>,
    /// Where rails cross: the tips of the area.
    pub nooks: Vec<Footing>,
    /// For each edge point that a search has left from, those that it leads to.
    legs: Vec<OnceLock<Vec<usize>>>,
    /// The same for the ends of routes, by the bits of their positions. The solver asks of few, often.
    ends: Mutex<BTreeMap<[u32; 3], Arc<[usize]>>>,
}

/// How badly a place to stand does for a point. One on a wall or a table belongs to the floor below.
pub fn remoteness(point: Footing, place: Footing) -> f64 {
    let rise = place.level - point.level;
    let other_storey = (4.0 * (rise - 0.2)).max(0.5 * (-rise - 0.35)).clamp(0.0, OTHER_STOREY);
    place.at.distance(point.at) + f64::from(other_storey + 1e-3 * rise.abs())
}

fn on_rail(point: DVec2, [from, to]: [Footing; 2]) -> Footing {
    let at = nearest_on_segment(point, [from.at, to.at]);
    let share = (at.distance(from.at) / from.at.distance(to.at).max(1e-9)) as f32;
    Footing { at, level: from.level + (to.level - from.level) * share }
}

impl Storeys {
    pub fn new(boundary: Arc<Boundary>, radius: f64) -> Self {
        let radius = radius.max(SMALLEST_RADIUS);
        let Inset { rails, edge_points } = Inset::of(&boundary, radius);
        let ((nooks, legs), ends) = (Default::default(), Mutex::default());
        let mut area = Self { boundary, radius, rails, edge_points: Vec::new(), nooks, legs, ends };
        for (point, level) in edge_points {
            let place = area.holding(Footing { at: point.position, level });
            area.edge_points.extend(place.map(|place| (point, place.level)));
        }
        area.legs.resize_with(area.edge_points.len(), OnceLock::new);

        let lines: Vec<_> = area.rails.iter().map(|rail| rail.map(|end| end.at)).collect();
        let grid = Grid::new(&lines);
        for (index, &line) in lines.iter().enumerate() {
            for other in grid.near(line, 0.0).filter(|&other| other > index) {
                let tip = crossing(line, lines[other]).map(|at| on_rail(at, area.rails[index]));
                let tip = tip.and_then(|tip| area.holding(tip));
                area.nooks.extend(tip);
            }
        }
        area
    }

    /// The point on its floor, if the body fits there.
    pub fn holding(&self, point: Footing) -> Option<Footing> {
        let level = self.boundary.height_near(point)?;
        let fits = self.boundary.is_clear_at([point.at; 2], level, self.radius * CLEARANCE);
        fits.then_some(Footing { level, ..point })
    }

    /// The height at which the body arrives by going straight, with a share of its radius kept clear.
    pub fn go(&self, from: Footing, to: DVec2, clearance: f64) -> Option<f32> {
        let is_clear =
            |stretch, level| self.boundary.is_clear_at(stretch, level, self.radius * clearance);
        self.boundary.follow(from, to, is_clear)
    }

    pub fn is_free(&self, from: Footing, to: Footing) -> bool {
        self.go(from, to.at, CLEARANCE)
            .is_some_and(|end| self.boundary.is_one_storey(end, to.level))
    }

    /// The place to stand that does best for a point, of those that `accept` takes.
    pub fn nearest(&self, point: Footing, accept: impl Fn(Footing) -> bool) -> Option<Footing> {
        let here = self.holding(point).filter(|place| (place.level - point.level).abs() < 0.2);
        here.filter(|&place| accept(place)).or_else(|| {
            let levels = self.boundary.levels(point.at).into_iter();
            let on_rails = self.rails.iter().map(|&rail| on_rail(point.at, rail));
            let mut places: Vec<_> = (levels.map(|level| Footing { level, ..point }))
                .chain(on_rails)
                .chain(self.nooks.iter().copied())
                .collect();
            places.sort_by_cached_key(|&place| remoteness(point, place).to_bits());
            places.into_iter().filter_map(|place| self.holding(place)).find(|&place| accept(place))
        })
    }

    /// The place nearest to `target` that the body can walk to from `start`.
    pub fn nearest_reachable(&self, start: Footing, target: Footing) -> Option<Footing> {
        let nearest = self.nearest(target, |_| true)?;
        if self.route(start, nearest, &[]).is_some() {
            return Some(nearest);
        }
        let mut reached = self.legs_from_end(start).to_vec();
        let mut is_reached: Vec<_> =
            (0..self.edge_points.len()).map(|it| reached.contains(&it)).collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            let legs = self.legs_from(node).iter().copied();
            reached.extend(legs.filter(|&to| !std::mem::replace(&mut is_reached[to], true)));
            next += 1;
        }
        self.nearest(target, |place| {
            self.is_free(place, start) || reached.iter().any(|&node| self.is_leg(place, node))
        })
    }

    fn corner(&self, node: usize) -> Footing {
        let (point, level) = self.edge_points[node];
        Footing { at: point.position, level }
    }

    fn legs_from(&self, node: usize) -> &[usize] {
        let is_leg = |&other: &usize| {
            let [from, to] = [node, other].map(|node| &self.edge_points[node].0);
            let line = to.position - from.position;
            other != node
                && from.is_grazed_by(line)
                && to.is_grazed_by(line)
                && self.is_free(self.corner(node), self.corner(other))
        };
        self.legs[node].get_or_init(|| (0..self.edge_points.len()).filter(is_leg).collect())
    }

    /// Whether a shortest route may go straight between one of its ends and an edge point. An end
    /// that is nearer to a corner than its edge points are cannot graze them.
    fn is_leg(&self, end: Footing, node: usize) -> bool {
        let line = self.corner(node).at - end.at;
        (self.edge_points[node].0.is_grazed_by(line) || line.length() < 2.0 * self.radius)
            && self.is_free(end, self.corner(node))
    }

    /// In order.
    fn legs_from_end(&self, end: Footing) -> Arc<[usize]> {
        let mut ends = self.ends.lock().unwrap_or_else(PoisonError::into_inner);
        if ends.len() > KEPT_ENDS {
            ends.clear();
        }
        // As it is rounded, so that the answer does not depend on what was asked before.
        let end = end.position();
        let legs = || {
            (0..self.edge_points.len()).filter(|&it| self.is_leg(Footing::of(end), it)).collect()
        };
        ends.entry(end.to_array().map(f32::to_bits)).or_insert_with(legs).clone()
    }

    /// The corners of the shortest route, ends included. Both ends must hold the body. Each obstacle
    /// has the height of its floor.
    pub fn route(
        &self,
        start: Footing,
        goal: Footing,
        obstacles: &[(Obstacle, f32)],
    ) -> Option<Vec<Footing>> {
        let detours = obstacles.iter().flat_map(|&(obstacle, level)| {
            let around = obstacle.way_round(start.at).into_iter();
            around.filter_map(move |point| self.holding(Footing { at: point.position, level }))
        });
        let fixed = self.edge_points.len();
        let corners = (0..fixed).map(|node| self.corner(node));
        let nodes: Vec<_> = corners.chain(detours).chain([goal, start]).collect();
        let (last, first) = (nodes.len() - 2, nodes.len() - 1);
        let is_barred = |from: Footing, to: Footing| {
            obstacles.iter().any(|&(obstacle, level)| {
                obstacle.blocks(from.at, to.at)
                    && self
                        .boundary
                        .is_one_storey(on_rail(obstacle.center, [from, to]).level, level)
            })
        };

        if !is_barred(start, goal) && self.is_free(start, goal) {
            return Some(vec![start, goal]);
        }

        // A* in which a leg to or from a way round an obstacle is tried only when its turn comes.
        // Lengths are never negative, so their bits sort as they do.
        let [entries, exits] = [start, goal].map(|end| self.legs_from_end(end));
        let detours = fixed..last;
        let mut visits: Vec<Option<(f64, usize)>> = vec![None; nodes.len()];
        let mut queue = BinaryHeap::from([Reverse((0, first, first))]);
        while let Some(Reverse((_, node, from))) = queue.pop() {
            let is_known = !detours.contains(&node) && !detours.contains(&from);
            if visits[node].is_some()
                || is_barred(nodes[from], nodes[node]) && node != first
                || !is_known && !self.is_free(nodes[from], nodes[node])
            {
                continue;
            }
            let here = nodes[node].at;
            let length = visits[from].map_or(0.0, |(far, _)| far + nodes[from].at.distance(here));
            visits[node] = Some((length, from));
            if node == last {
                let before = |&node: &usize| Some(visits[node]?.1).filter(|_| node != first);
                let way: Vec<_> = std::iter::successors(Some(last), before).collect();
                return Some(way.into_iter().rev().map(|node| nodes[node]).collect());
            }
            let (listed, rest) = match node {
                _ if node == first => (&entries[..], fixed..last),
                _ if node >= fixed => (&[][..], 0..first),
                _ if exits.binary_search(&node).is_ok() => (self.legs_from(node), fixed..first),
                _ => (self.legs_from(node), fixed..last),
            };
            for next in listed.iter().copied().chain(rest).filter(|&it| visits[it].is_none()) {
                let least =
                    length + here.distance(nodes[next].at) + nodes[next].at.distance(goal.at);
                queue.push(Reverse((least.to_bits(), next, node)));
            }
        }
        None
    }
}
