//! The shortest route across a walk area.
//!
//! A shortest route among polygons is a taut string: it runs straight, and bends only where it wraps
//! round a corner. So the search is A* over the edge points, and two of them are linked only if the line
//! between them grazes both corners and is free. The test of grazing is a few multiplications and throws
//! out nearly every pair before the dearer test against the planes. An edge point's links are worked
//! out when a search first leaves it, and kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use glam::DVec2;

use super::nearest_on_segment;
use super::walkable::{EdgePoint, Walkable, round_corner};

/// Something round to keep a route's centre line out of, such as another actor.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub center: DVec2,
    pub radius: f64,
}

impl Obstacle {
    pub fn blocks(&self, from: DVec2, to: DVec2) -> bool {
        nearest_on_segment(self.center, [from, to]).distance(self.center) < self.radius * (1.0 - 1e-4)
    }
}

fn grazes(point: &EdgePoint, line: DVec2) -> bool {
    line.perp_dot(point.tangents[0]) * line.perp_dot(point.tangents[1]) <= 1e-9 * line.length_squared()
}

impl Walkable {
    /// The corners of the shortest route, ends included. Both ends must hold the body.
    pub fn route(&self, start: DVec2, goal: DVec2, obstacles: &[Obstacle]) -> Option<Vec<DVec2>> {
        let unblocked = |from, to| !obstacles.iter().any(|obstacle| obstacle.blocks(from, to));
        let is_open = |from, to| unblocked(from, to) && self.is_free(from, to);
        if is_open(start, goal) {
            return Some(vec![start, goal]);
        }

        // Nodes: the edge points, then this search's own: the ways round obstacles, the goal, the start.
        let fixed = self.edge_points.len();
        let mut nodes: Vec<DVec2> = self.edge_points.iter().map(|point| point.position).collect();
        let detours = obstacles.iter().flat_map(|o| round_corner(o.center, DVec2::X, TAU, o.radius));
        nodes.extend(detours.map(|point| point.position).filter(|&point| self.holds(point)));
        nodes.extend([goal, start]);
        let (last, first) = (nodes.len() - 2, nodes.len() - 1);

        let mut best = vec![(f64::INFINITY, first); nodes.len()];
        let mut done = vec![false; nodes.len()];
        best[first].0 = 0.0;
        // Lengths are never negative, so their bits sort as they do.
        let mut open = BinaryHeap::from([Reverse((0, first))]);
        while let Some(Reverse((_, node))) = open.pop() {
            if node == last {
                let back = std::iter::successors(Some(last), |&node| (node != first).then(|| best[node].1));
                let mut points: Vec<_> = back.map(|node| nodes[node]).collect();
                points.reverse();
                return Some(points);
            }
            if std::mem::replace(&mut done[node], true) {
                continue;
            }
            let (linked, untried) =
                if node < fixed { (self.links_of(node), fixed..first) } else { (&[][..], 0..first) };
            for (next, is_linked) in linked.iter().map(|&next| (next, true)).chain(untried.map(|next| (next, false))) {
                let (from, to) = (nodes[node], nodes[next]);
                let length = best[node].0 + from.distance(to);
                if length < best[next].0 && if is_linked { unblocked(from, to) } else { is_open(from, to) } {
                    best[next] = (length, node);
                    open.push(Reverse(((length + to.distance(goal)).to_bits(), next)));
                }
            }
        }
        None
    }

    fn links_of(&self, index: usize) -> &[usize] {
        self.links[index].get_or_init(|| {
            let from = &self.edge_points[index];
            let is_link = |to: &EdgePoint| {
                let line = to.position - from.position;
                grazes(from, line) && grazes(to, line) && self.is_free(from.position, to.position)
            };
            (0..self.edge_points.len()).filter(|&other| other != index && is_link(&self.edge_points[other])).collect()
        })
    }

    /// Whether a route joins the places to stand nearest to two points.
    pub fn connects(&self, a: DVec2, b: DVec2) -> bool {
        self.nearest(a).zip(self.nearest(b)).is_some_and(|(a, b)| self.route(a, b, &[]).is_some())
    }
}

pub fn length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
