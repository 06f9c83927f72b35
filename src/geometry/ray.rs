//! Rays against triangles and boxes.

use glam::Vec3;

use super::Triangle;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// Distances along the ray are in multiples of this vector.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far ahead the ray meets either side of a triangle.
    pub fn hit_triangle(self, [a, b, c]: Triangle) -> Option<f32> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let scale = ab.dot(p).recip();
        let (u, v, distance) =
            (from_a.dot(p) * scale, self.direction.dot(q) * scale, ac.dot(q) * scale);
        // A little slack, so that no ray slips through the seam between two triangles.
        (u >= -1e-5 && v >= -1e-5 && u + v <= 1.0 + 1e-5 && distance > 0.0).then_some(distance)
    }

    pub fn first_hit<'a>(self, triangles: impl IntoIterator<Item = &'a Triangle>) -> Option<f32> {
        triangles.into_iter().filter_map(|&triangle| self.hit_triangle(triangle)).reduce(f32::min)
    }

    pub fn hit_box(self, [low, high]: [Vec3; 2]) -> Option<f32> {
        let (a, b) = ((low - self.origin) / self.direction, (high - self.origin) / self.direction);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enter <= leave).then_some(enter)
    }
}
