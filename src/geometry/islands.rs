//! Sorts the edge points into islands, between which a body cannot walk.

use std::ops::ControlFlow;

use super::links::{Corners, Link};
use super::sight::Cone;

/// Steps of `Visibility::look` that reach a point's neighbours.
const GLANCE: usize = 48;

/// For each edge point, a number that it shares with all that can be reached from it.
pub fn find(area: &Corners, links: &[Option<Box<[Link]>>]) -> Vec<usize> {
    let count = area.edge_points.len();
    let mut groups = Groups { leaders: (0..count).collect(), sizes: vec![1; count] };
    for (from, links) in links.iter().enumerate() {
        for link in links.iter().flatten() {
            groups.join(from, link.to);
        }
    }
    let join_in_view = |groups: &mut Groups, from: usize, mut allowance: usize| {
        _ = area.sight.look(area.sight.eyes[from], &Cone::ALL_ROUND, &mut allowance, |to, _| {
            if groups.leader(from) != groups.leader(to)
                && (area.is_free)(area.edge_points[from].position, area.edge_points[to].position)
            {
                groups.join(from, to);
            }
            ControlFlow::Continue(())
        });
    };
    for from in 0..count {
        join_in_view(&mut groups, from, GLANCE);
    }
    // Whatever joins two groups has an end outside the largest, so only those points need a full
    // look.
    let largest = (0..count).max_by_key(|&point| groups.sizes[point]).unwrap_or(0);
    for from in 0..count {
        if groups.leader(from) != groups.leader(largest) {
            join_in_view(&mut groups, from, usize::MAX);
        }
    }
    (0..count).map(|point| groups.leader(point)).collect()
}

/// Disjoint sets.
struct Groups {
    leaders: Vec<usize>,
    sizes: Vec<usize>,
}

impl Groups {
    fn leader(&self, mut point: usize) -> usize {
        while self.leaders[point] != point {
            point = self.leaders[point];
        }
        point
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        if a != b {
            let (small, large) = if self.sizes[a] < self.sizes[b] { (a, b) } else { (b, a) };
            self.leaders[small] = large;
            self.sizes[large] += self.sizes[small];
        }
    }
}
