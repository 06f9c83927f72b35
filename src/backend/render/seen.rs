//! The hidden geometry that a camera sees, so that a pass over a part of the plate is given only
//! what lies there. A software rasteriser pays for every triangle, even outside its scissor.

use super::areas::screen_bounds;
use crate::geometry::Triangle;
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

/// Triangles, each with the part of the plate that it may touch. The nearest come first, which
/// spares the pixels that they hide.
pub struct Seen(Vec<(Triangle, Rect)>);

impl Seen {
    /// `margin` is in the plate's pixels.
    pub fn new(camera: &Camera, triangles: &[Triangle], margin: f32) -> Self {
        let place = |triangle: &Triangle| screen_bounds(camera, triangle.iter().copied(), margin);
        let mut all = Vec::from_iter(triangles.iter().filter_map(|it| Some((*it, place(it)?))));
        let depth = |[a, b, c]: Triangle| camera.depth_of(a + b + c);
        all.sort_by(|a, b| depth(a.0).total_cmp(&depth(b.0)));
        Self(all)
    }

    pub fn within(&self, area: Rect) -> Vec<Triangle> {
        let meeting = self.0.iter().filter(|(_, place)| place.intersection(area).is_some());
        meeting.map(|(triangle, _)| *triangle).collect()
    }
}
