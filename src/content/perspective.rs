//! The camera and the ground that a painting's horizon implies.
//!
//! The camera is level and its lens is shifted, so that what is upright stays upright, as painters
//! draw it. The ground is flat, at a height of 0.

use glam::{Mat4, Vec2, Vec3};

use super::set::Set;
use crate::geometry::camera::{Camera, Lens};
use crate::geometry::ground;

/// Metres: the figure by whom a painting is measured.
pub const FIGURE: f32 = 1.8;
/// Metres from the camera at which the ground ends.
const FURTHEST: f32 = 200.0;
/// Rows between the points at which a column is searched for floor.
const SEARCH: f32 = 4.0;

/// All in plate pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective {
    pub horizon: f32,
    /// A row below the horizon, and how tall the figure is who stands on it.
    pub foot: f32,
    pub height: f32,
    pub plate: Vec2,
}

impl Perspective {
    /// A painting does not tell it. This is a usual lens, or a longer one for a wide picture, whose
    /// edges would stretch actors, or for a view from high up, whose ground would have no depth.
    fn focal_length(&self) -> f32 {
        (1.3 * self.plate.y).max(0.7 * self.plate.x).max(2.0 * (self.plate.y - self.horizon))
    }

    fn eye_height(&self) -> f32 {
        FIGURE * (self.foot - self.horizon) / self.height
    }

    pub fn camera(&self) -> Camera {
        let vertical_fov = 2.0 * libm::atanf(self.plate.y / 2.0 / self.focal_length());
        let pose = Mat4::from_translation(Vec3::Y * self.eye_height());
        Camera::new(pose, Lens::Perspective { vertical_fov, near: 0.1 }, self.plate)
            .shifted(Vec2::Y * (self.horizon / self.plate.y - 0.5))
    }

    /// The highest row that the ground reaches.
    pub fn top_row(&self) -> f32 {
        self.horizon + self.focal_length() * self.eye_height() / FURTHEST
    }

    /// Metres from the camera to the ground at a row.
    pub fn depth_at(&self, row: f32) -> f32 {
        self.focal_length() * self.eye_height() / (row.max(self.top_row()) - self.horizon)
    }

    /// The point that shows at a pixel, and lies at a depth.
    pub fn point(&self, pixel: Vec2, depth: f32) -> Vec3 {
        let across = Vec2::new(pixel.x - self.plate.x / 2.0, self.horizon - pixel.y);
        (across * depth / self.focal_length() + Vec2::Y * self.eye_height()).extend(-depth)
    }

    pub fn ground(&self, pixel: Vec2) -> Vec3 {
        self.point(pixel, self.depth_at(pixel.y)).with_y(0.0)
    }

    /// Whatever is painted at a pixel is taken to stand on the first floor below it.
    pub fn floor_under(&self, pixel: Vec2, set: &Set) -> Vec3 {
        let first = pixel.y.max(self.top_row());
        let rows =
            (0..).map(|step| first + step as f32 * SEARCH).take_while(|row| *row < self.plate.y);
        let mut points = rows.map(|row| self.ground(pixel.with_y(row)));
        let is_floor = |point: &Vec3| set.floors.iter().any(|it| it.shape.covers(ground(*point)));
        let beside = if pixel.y > self.top_row() { pixel } else { pixel.with_y(self.foot) };
        points.find(is_floor).unwrap_or(self.ground(beside))
    }
}

/// The way that sunlight travels. It comes from some degrees to the right of the viewer, and some
/// above the ground.
pub fn sunlight(angles: Vec2) -> Vec3 {
    let [(across, towards), (up, level)] =
        angles.to_array().map(|it| libm::sincosf(it.to_radians()));
    -Vec3::new(across * level, up, towards * level)
}

#[test]
fn the_figure_is_as_tall_as_the_painter_said() {
    for horizon in [-900.0, 300.0, 700.0] {
        let view =
            Perspective { horizon, foot: 900.0, height: 450.0, plate: Vec2::new(2400.0, 1080.0) };
        let feet = view.ground(Vec2::new(300.0, 900.0));
        let [sole, crown] =
            [feet, feet + Vec3::Y * FIGURE].map(|at| view.camera().project(at).unwrap());
        assert!(
            sole.distance(Vec2::new(300.0, 900.0)) + crown.distance(Vec2::new(300.0, 450.0)) < 0.01
        );
    }
}
