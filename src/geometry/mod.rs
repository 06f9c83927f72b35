//! Maths with no knowledge of games: cameras, rays, the quad-tree, walk areas, routes, skeletons
//! and shadow volumes. World space is metres with +Y up; "ground" points are a world point's (x,
//! z).

pub mod beam;
pub mod book;
pub mod boundary;
pub mod camera;
mod edge_point;
pub mod floor;
pub mod floor_error;
mod grid;
mod inset;
mod islands;
pub mod limbs;
mod links;
pub mod openness;
mod outline;
pub mod quadtree;
pub mod ray;
pub mod rect;
pub mod relief;
pub mod retarget;
pub mod rig;
pub mod route;
#[cfg(test)]
mod shadow_tests;
mod sight;
pub mod silhouette;
pub mod skeleton;
pub mod spline;
pub mod stack;
mod storeys;
pub mod stride;
pub mod terrain;
#[cfg(test)]
mod terrain_tests;
#[cfg(test)]
mod tests;
pub mod tracing;
pub mod walkable;
mod weld;

use glam::{DVec2, Vec3};

/// Three corners in world space.
pub type Triangle = [Vec3; 3];

/// Where a world point stands on the ground plane.
pub fn ground(point: Vec3) -> DVec2 {
    DVec2::new(f64::from(point.x), f64::from(point.z))
}

/// A ground point, and about how high the floor is that is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub at: DVec2,
    pub level: f32,
}

impl Footing {
    pub fn of(point: Vec3) -> Self {
        Self { at: ground(point), level: point.y }
    }

    pub fn position(self) -> Vec3 {
        Vec3::new(self.at.x as f32, self.level, self.at.y as f32)
    }
}

/// `powi` may round differently from one target to another.
fn squared(value: f64) -> f64 {
    value * value
}

/// The smallest box round some points, as its lowest and highest corner.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.into_iter().map(|p| [p, p]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The point of the segment `a`-`b` that is nearest to `point`.
fn nearest_on_segment(point: DVec2, [a, b]: [DVec2; 2]) -> DVec2 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared == 0.0 {
        return a;
    }
    a + along * ((point - a).dot(along) / length_squared).clamp(0.0, 1.0)
}

/// Where two segments cross. Parallel segments never do.
pub fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let turn = (b - a).perp_dot(d - c);
    if turn.abs() < 1e-12 * (b - a).length() * (d - c).length() {
        return None;
    }
    let (s, t) = ((c - a).perp_dot(d - c) / turn, (c - a).perp_dot(b - a) / turn);
    ((0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t)).then(|| a + (b - a) * s)
}

/// Whether two segments come nearer to each other than `distance`.
fn within(first: [DVec2; 2], second: [DVec2; 2], distance: f64) -> bool {
    let near = |point: DVec2, other| {
        nearest_on_segment(point, other).distance_squared(point) < distance * distance
    };
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    (parts(first, second) && parts(second, first) && crossing(first, second).is_some())
        || first.iter().any(|&p| near(p, second))
        || second.iter().any(|&p| near(p, first))
}
