//! A boundary moved inwards by a body's radius.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::DVec2;

use super::Footing;
use super::boundary::{Boundary, Plane};
use super::edge_point::{EdgePoint, round_corner};

/// The share of its radius that a body keeps from the planes. The rest is for rounding.
pub const CLEARANCE: f64 = 1.0 - 1e-4;

/// Some of it may lie too near to another plane.
pub struct Inset {
    /// The nearest place to stand is always on one of these.
    pub rails: Vec<[Footing; 2]>,
    /// Each with the height of its corner.
    pub edge_points: Vec<(EdgePoint, f32)>,
}

impl Inset {
    pub fn of(boundary: &Boundary, radius: f64) -> Self {
        let mut leaving: BTreeMap<usize, Vec<&Plane>> = BTreeMap::new();
        for plane in &boundary.planes {
            leaving.entry(plane.corners[0]).or_default().push(plane);
        }
        let (mut rails, mut edge_points) = (Vec::new(), Vec::new());
        for plane in &boundary.planes {
            let [start, level] = plane.heights;
            let inside = |end: usize| plane.ends[end] + plane.direction() * radius;
            rails.push([Footing { at: inside(0), level: start }, Footing { at: inside(1), level }]);
            // Of the planes that leave this corner, the next is the one that turns furthest towards
            // the area.
            let turn_to = |next: &&Plane| {
                if next.corners[1] == plane.corners[0] {
                    -PI
                } else {
                    plane.along().angle_to(next.along())
                }
            };
            let turn = leaving
                .get(&plane.corners[1])
                .into_iter()
                .flatten()
                .filter(|next| boundary.is_one_storey(next.heights[0], level))
                .map(turn_to)
                .reduce(f64::max)
                .unwrap_or(-PI);
            if turn < -1e-9 {
                let points = round_corner(plane.ends[1], plane.direction(), turn, radius);
                let first = plane.ends[1] + plane.direction() * radius;
                let last =
                    plane.ends[1] + DVec2::from_angle(turn).rotate(plane.direction()) * radius;
                let way: Vec<_> = [first]
                    .into_iter()
                    .chain(points.iter().map(|p| p.position))
                    .chain([last])
                    .collect();
                rails.extend(
                    way.windows(2).map(|pair| [pair[0], pair[1]].map(|at| Footing { at, level })),
                );
                edge_points.extend(points.into_iter().map(|point| (point, level)));
            }
        }
        Self { rails, edge_points }
    }
}
