//! The shortest route across a walk area.
//!
//! A shortest route among polygons is a taut string: it runs straight, and bends only where it
//! wraps round a corner. So the search is A* over the edge points, by legs that graze the corner at
//! each end. Most of those legs are links, known ahead to be free. The rest are found by looking:
//! from the two ends, from the ways round obstacles, and from an edge point that has too many links
//! to list. Such a leg is queued on trust and tried against the planes only when its turn comes,
//! which for most it never does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;
use std::ops::ControlFlow;

use glam::DVec2;

use super::edge_point::{EdgePoint, round_corner};
use super::links::IN_LINE;
use super::nearest_on_segment;
use super::sight::Cone;
use super::walkable::Walkable;

/// Up to this many edge points, offering them all is quicker than finding which can be seen.
const FEW_POINTS: usize = 128;
/// A goal that no more edge points than this lead to lies in a bay, and the search aims for those
/// instead.
const MOST_GATES: usize = 6;
/// How many edge points are followed to see whether a leg leads anywhere.
const LOOK_AHEAD: usize = 12;
/// Puts a leg that is yet to be tried behind links that are as short but for rounding.
const DOUBT: f64 = 1.0 + 1e-8;

/// Something round to keep a route's centre line out of, such as another actor.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub center: DVec2,
    pub radius: f64,
}

impl Obstacle {
    pub fn blocks(&self, from: DVec2, to: DVec2) -> bool {
        let gap_squared = nearest_on_segment(self.center, [from, to]).distance_squared(self.center);
        gap_squared < super::squared(self.radius * (1.0 - 1e-4))
    }

    pub(super) fn way_round(&self, start: DVec2) -> Vec<EdgePoint> {
        // A start that touches the obstacle is given a side of the polygon to leave along, either
        // way.
        let touch = (start - self.center)
            .try_normalize()
            .filter(|_| start.distance(self.center) < 1.02 * self.radius);
        round_corner(self.center, touch.unwrap_or(DVec2::X), TAU, self.radius)
    }
}

impl Walkable {
    /// The corners of the shortest route, ends included. Both ends must hold the body.
    pub fn route(&self, start: DVec2, goal: DVec2, obstacles: &[Obstacle]) -> Option<Vec<DVec2>> {
        if is_open(self, obstacles, start, goal, &mut None) {
            return Some(vec![start, goal]);
        }
        // A search that fails goes everywhere first.
        let are_joined =
            || self.island(start).is_some_and(|island| self.island(goal) == Some(island));
        if self.edge_points.len() > FEW_POINTS && !are_joined() {
            return None;
        }
        // An end that is nearer to a corner than its edge points are cannot graze them.
        let beside =
            2.0 * obstacles.iter().map(|obstacle| obstacle.radius).fold(self.radius, f64::max);
        let search = |beside| RouteSearch::new(self, start, goal, obstacles, beside).run();
        // Nor can a leg through a gap that is too tight to hold edge points, though the body just
        // fits.
        let points = search(beside)
            .or_else(|| (obstacles.is_empty() && are_joined()).then(|| search(f64::MAX))?)?;
        Some(self.straightened(points, obstacles))
    }

    /// Leaves out the corners that a route passes without turning.
    fn straightened(&self, mut points: Vec<DVec2>, obstacles: &[Obstacle]) -> Vec<DVec2> {
        let is_passed = |three: &[DVec2]| {
            nearest_on_segment(three[1], [three[0], three[2]]).distance(three[1])
                <= IN_LINE * self.radius
        };
        let mut from = 0;
        while from < points.len() {
            let passed = points[from..].windows(3).take_while(|three| is_passed(three)).count();
            if passed > 0
                && is_open(self, obstacles, points[from], points[from + passed + 1], &mut None)
            {
                points.drain(from + 1..=from + passed);
                from += 1;
            } else {
                from += passed + 1;
            }
        }
        points
    }
}

fn is_open(
    area: &Walkable,
    obstacles: &[Obstacle],
    from: DVec2,
    to: DVec2,
    culprit: &mut Option<[DVec2; 2]>,
) -> bool {
    !obstacles.iter().any(|obstacle| obstacle.blocks(from, to))
        && area.is_free_past(from, to, culprit)
}

/// Its nodes are numbered: the area's edge points, then the ways round obstacles, the goal and the
/// start.
struct RouteSearch<'a> {
    area: &'a Walkable,
    obstacles: &'a [Obstacle],
    detours: Vec<EdgePoint>,
    start: DVec2,
    goal: DVec2,
    /// Metres from an end within which a leg need not graze.
    beside: f64,
    looks_ahead: bool,
    /// The legs from an edge point to a detour or the goal, in order.
    exits: Vec<(usize, usize)>,
    /// If there are few, the nodes with a leg to the goal, each as its place and that leg's length.
    gates: Vec<(DVec2, f64)>,
    visits: Vec<Visit>,
    /// The ends of the plane that stopped the last leg.
    culprit: Option<[DVec2; 2]>,
    /// The least that a route by a leg can measure, the leg's end and its start. Lengths are never
    /// negative, so their bits sort as they do.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

/// The shortest way to a node that is known to be open.
#[derive(Clone, Copy)]
struct Visit {
    length: f64,
    from: u32,
    is_done: bool,
    has_exit: bool,
}

impl<'a> RouteSearch<'a> {
    fn new(
        area: &'a Walkable,
        start: DVec2,
        goal: DVec2,
        obstacles: &'a [Obstacle],
        beside: f64,
    ) -> Self {
        let detours = obstacles.iter().flat_map(|obstacle| obstacle.way_round(start));
        let detours: Vec<_> = detours.filter(|point| area.holds(point.position)).collect();
        let unvisited =
            Visit { length: f64::INFINITY, from: u32::MAX, is_done: false, has_exit: false };
        let visits = vec![unvisited; area.edge_points.len() + detours.len() + 2];
        let (exits, gates, queue) = (Vec::new(), Vec::new(), BinaryHeap::with_capacity(FEW_POINTS));
        let looks_ahead = area.edge_points.len() > FEW_POINTS && beside < f64::MAX;
        let mut search = Self {
            area,
            obstacles,
            detours,
            start,
            goal,
            beside,
            looks_ahead,
            exits,
            gates,
            visits,
            culprit: None,
            queue,
        };

        let (fixed, mut exits) = (area.edge_points.len(), Vec::with_capacity(FEW_POINTS));
        search.legs_from_end(goal, |node| exits.push((node, search.goal_node())));
        if fixed > FEW_POINTS {
            let mut culprit = None;
            let places = exits.iter().map(|&(node, _)| search.position(node));
            let gates = places.filter(|&place| is_open(area, obstacles, place, goal, &mut culprit));
            let gates: Vec<_> =
                gates.take(MOST_GATES + 1).map(|place| (place, place.distance(goal))).collect();
            search.gates = if gates.len() <= MOST_GATES { gates } else { Vec::new() };
        }
        for (node, detour) in (fixed..).zip(&search.detours) {
            search.legs_from(detour.position, &detour.cones(), |other| exits.push((other, node)));
        }
        exits.sort_unstable();
        for &(node, _) in exits.iter() {
            search.visits[node].has_exit = true;
        }
        Self { exits, ..search }
    }

    fn goal_node(&self) -> usize {
        self.visits.len() - 2
    }

    fn position(&self, node: usize) -> DVec2 {
        let detour = || self.detours.get(node - self.area.edge_points.len());
        let end = || if node == self.goal_node() { self.goal } else { self.start };
        self.area.edge_points.get(node).or_else(detour).map_or_else(end, |point| point.position)
    }

    /// Gives each node that a leg from the start or the goal might end at.
    fn legs_from_end(&self, end: DVec2, mut found: impl FnMut(usize)) {
        let (points, sight) = (&self.area.edge_points, &self.area.sight);
        let mut offer = |node: usize, point: &EdgePoint| {
            let line = point.position - end;
            if point.is_grazed_by(line) || line.length_squared() < self.beside * self.beside {
                found(node);
            }
        };
        if points.len() <= FEW_POINTS {
            for (node, point) in points.iter().enumerate() {
                offer(node, point);
            }
        } else {
            sight.look_at_all(sight.eye(end), &Cone::ALL_ROUND, |node, _| {
                offer(node, &points[node])
            });
        }
        for (node, point) in (points.len()..).zip(&self.detours) {
            offer(node, point);
        }
    }

    /// Gives each node that a leg from a detour might end at.
    fn legs_from(&self, place: DVec2, cones: &[Cone], mut found: impl FnMut(usize)) {
        let (points, sight) = (&self.area.edge_points, &self.area.sight);
        sight.look_at_all(sight.eye(place), cones, |node, line| {
            if points[node].is_grazed_by(line) {
                found(node);
            }
        });
        let grazed = (points.len()..)
            .zip(&self.detours)
            .filter(|(_, to)| to.is_grazed_by(to.position - place));
        for (node, _) in grazed {
            found(node);
        }
    }

    fn run(mut self) -> Option<Vec<DVec2>> {
        let (goal, start) = (self.goal_node(), self.goal_node() + 1);
        self.visits[start].length = 0.0;
        let mut legs = Vec::with_capacity(FEW_POINTS);
        self.legs_from_end(self.start, |node| legs.push(node));
        for node in legs.drain(..) {
            self.offer(start, node);
        }
        while let Some(Reverse((_, node, from))) = self.queue.pop() {
            let node = node as usize;
            if !self.arrive(from as usize, node) {
                continue;
            }
            if node == goal {
                let before =
                    |&node: &usize| (node != start).then(|| self.visits[node].from as usize);
                let mut points: Vec<_> =
                    std::iter::successors(Some(goal), before).map(|n| self.position(n)).collect();
                points.reverse();
                return Some(points);
            }
            self.leave(node, &mut legs);
            for next in legs.drain(..) {
                self.offer(node, next);
            }
        }
        None
    }

    /// Whether a leg is the first open one into a node, and so ends the shortest way there.
    fn arrive(&mut self, from: usize, node: usize) -> bool {
        if self.visits[node].is_done {
            return false;
        }
        if self.visits[node].from as usize != from {
            let (a, b) = (self.position(from), self.position(node));
            let is_dead_end = self.looks_ahead && !self.leads_on(node, b - a, &mut { LOOK_AHEAD });
            if is_dead_end || !is_open(self.area, self.obstacles, a, b, &mut self.culprit) {
                return false;
            }
            (self.visits[node].length, self.visits[node].from) =
                (self.visits[from].length + a.distance(b), from as u32);
        }
        self.visits[node].is_done = true;
        true
    }

    /// False if every taut way on from a node soon ends, as it does in a bay that the goal is not
    /// in. A leg past hundreds of bays is dear to try against the planes, and there is such a leg
    /// into each of them.
    fn leads_on(&self, node: usize, arrival: DVec2, allowance: &mut usize) -> bool {
        let (points, sight) = (&self.area.edge_points, &self.area.sight);
        let Some(cone) = points.get(node).and_then(|point| point.cone_after(arrival)) else {
            return true;
        };
        let here = points[node].position;
        let is_exit = |to| {
            cone.holds(self.position(to) - here) || self.position(to).distance(here) < self.beside
        };
        if *allowance == 0 || self.exits_of(node).any(is_exit) {
            return true;
        }
        *allowance -= 1;
        if let Some(links) = &self.area.links[node] {
            let mut legs = links.iter().map(|link| (link.to, points[link.to].position - here));
            return legs
                .any(|(next, line)| cone.holds(line) && self.leads_on(next, line, allowance));
        }
        let ahead = sight.look(sight.eyes[node], &[cone], &mut { 4 * LOOK_AHEAD }, |next, line| {
            let is_way = next != node
                && points[next].is_grazed_by(line)
                && self.leads_on(next, line, allowance);
            if is_way { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        ahead.is_break()
    }

    fn exits_of(&self, node: usize) -> impl Iterator<Item = usize> {
        let first = self.visits[node]
            .has_exit
            .then(|| self.exits.partition_point(|&(from, _)| from < node));
        let exits = &self.exits[first.unwrap_or(self.exits.len())..];
        exits.iter().take_while(move |&&(from, _)| from == node).map(|&(_, to)| to)
    }

    /// Queues a node's links, and adds to `legs` the ends of its other legs.
    fn leave(&mut self, node: usize, legs: &mut Vec<usize>) {
        let (area, here, visit) = (self.area, self.position(node), self.visits[node]);
        legs.extend(self.exits_of(node));
        match area.links.get(node) {
            Some(Some(links)) => {
                for link in links {
                    let length = visit.length + link.length;
                    if length < self.visits[link.to].length && !self.visits[link.to].is_done {
                        let there = area.edge_points[link.to].position;
                        if !self.obstacles.iter().any(|obstacle| obstacle.blocks(here, there)) {
                            (self.visits[link.to].length, self.visits[link.to].from) =
                                (length, node as u32);
                            self.enqueue(node, link.to, length, there);
                        }
                    }
                }
            }
            Some(None) => {
                let (point, arrival) =
                    (&area.edge_points[node], here - self.position(visit.from as usize));
                let cones =
                    point.cone_after(arrival).map_or(point.cones().to_vec(), |cone| vec![cone]);
                area.sight.look_at_all(area.sight.eyes[node], &cones, |next, line| {
                    if area.edge_points[next].is_grazed_by(line) {
                        legs.push(next);
                    }
                });
            }
            None => self.legs_from(here, &self.detours[node - area.links.len()].cones(), |next| {
                legs.push(next)
            }),
        }
    }

    /// Queues a leg that is not yet known to be open.
    fn offer(&mut self, from: usize, node: usize) {
        if !self.visits[node].is_done {
            let there = self.position(node);
            let length = self.visits[from].length + self.position(from).distance(there) * DOUBT;
            if length < self.visits[node].length {
                self.enqueue(from, node, length, there);
            }
        }
    }

    fn enqueue(&mut self, from: usize, node: usize, length: f64, there: DVec2) {
        let by_gate =
            self.gates.iter().map(|&(gate, rest)| there.distance(gate) + rest).reduce(f64::min);
        let rest = if node == self.goal_node() {
            0.0
        } else {
            by_gate.unwrap_or_else(|| there.distance(self.goal))
        };
        self.queue.push(Reverse(((length + rest).to_bits(), node as u32, from as u32)));
    }
}

#[cfg(any(test, feature = "tools"))]
pub fn length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
