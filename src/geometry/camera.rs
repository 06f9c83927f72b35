//! A fixed camera and the mapping between the world and the pixels of its plate.

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::ray::Ray;

/// How deep an orthographic camera sees, in metres: far enough that no shadow volume is cut short.
const ORTHOGRAPHIC_DEPTH: f32 = 4000.0;
/// A nearer plane than this would leave 24 bits of depth too coarse for shadows across a street.
const NEAREST_PLANE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lens {
    Perspective { vertical_fov: f32, near: f32 },
    Orthographic { half_height: f32, near: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the camera's space, where it looks down -Z, to the world.
    pose: Mat4,
    lens: Lens,
    /// The size in pixels of the picture that the camera took.
    pub plate: Vec2,
    /// The lens shift: how far the view is moved right and up, in its own widths and heights.
    shift: Vec2,
    /// From the world to clip space. Depth is 1 at the near plane and falls to 0; a perspective
    /// camera has no far plane, which depth-fail shadows rely on.
    pub clip_from_world: Mat4,
}

impl Camera {
    pub fn new(pose: Mat4, lens: Lens, plate: Vec2) -> Self {
        let (_, rotation, position) = pose.to_scale_rotation_translation();
        let pose = Mat4::from_rotation_translation(rotation.normalize(), position);
        let aspect = plate.x / plate.y;
        let (focal, z, w) = match lens {
            Lens::Perspective { vertical_fov, near } => (
                libm::tanf(vertical_fov / 2.0).recip(),
                Vec4::NEG_W,
                Vec4::Z * near.max(NEAREST_PLANE),
            ),
            Lens::Orthographic { half_height, near } => {
                let offset = 1.0 + near / ORTHOGRAPHIC_DEPTH;
                (
                    half_height.recip(),
                    Vec4::Z / ORTHOGRAPHIC_DEPTH,
                    Vec4::new(0.0, 0.0, offset, 1.0),
                )
            }
        };
        let projection = Mat4::from_cols(Vec4::X * focal / aspect, Vec4::Y * focal, z, w);
        Self { pose, lens, plate, shift: Vec2::ZERO, clip_from_world: projection * pose.inverse() }
    }

    pub fn shifted(self, shift: Vec2) -> Self {
        let clip_from_world =
            Mat4::from_translation((-2.0 * shift).extend(0.0)) * self.clip_from_world;
        Self { shift: self.shift + shift, clip_from_world, ..self }
    }

    pub fn position(&self) -> Vec3 {
        self.pose.w_axis.truncate()
    }

    pub fn forward(&self) -> Vec3 {
        -self.pose.z_axis.truncate()
    }

    /// Metres along its axis.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.position()).dot(self.forward())
    }

    /// The metres that a plate pixel spans at a depth.
    pub fn pixel_size(&self, depth: f32) -> f32 {
        let half_height = match self.lens {
            Lens::Perspective { vertical_fov, .. } => libm::tanf(vertical_fov / 2.0) * depth,
            Lens::Orthographic { half_height, .. } => half_height,
        };
        2.0 * half_height / self.plate.y
    }

    /// Its position with w = 1 or, if it is orthographic, the direction towards it with w = 0.
    pub fn eye(&self) -> Vec4 {
        match self.lens {
            Lens::Perspective { .. } => self.pose.w_axis,
            Lens::Orthographic { .. } => self.pose.z_axis,
        }
    }

    /// What it sees is on the positive side of all these. The first stands just beyond the near
    /// plane, so that rounding leaves nothing that it cuts behind.
    pub fn planes(&self) -> [Vec4; 5] {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.clip_from_world.row(row));
        [(w - z) / (w - z).truncate().length() - Vec4::W * 1e-3, w + x, w - x, w + y, w - y]
    }

    /// The plate pixel at which a point shows, or none if it is behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.z <= clip.w).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.plate)
    }

    /// The ray through a plate pixel, with a direction of length 1.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let across = ((pixel - self.plate / 2.0) * Vec2::new(1.0, -1.0) + self.shift * self.plate)
            / (self.plate.y / 2.0);
        let (origin, direction) = match self.lens {
            Lens::Perspective { vertical_fov, .. } => {
                (Vec3::ZERO, (across * libm::tanf(vertical_fov / 2.0)).extend(-1.0))
            }
            Lens::Orthographic { half_height, .. } => {
                ((across * half_height).extend(0.0), Vec3::NEG_Z)
            }
        };
        Ray {
            origin: self.pose.transform_point3(origin),
            direction: self.pose.transform_vector3(direction).normalize(),
        }
    }
}

/// The pose of a camera at `eye` that looks at `target`, upright.
pub fn looking_at(eye: Vec3, target: Vec3) -> Mat4 {
    let back = (eye - target).normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Mat4::from_cols(
        right.extend(0.0),
        back.cross(right).extend(0.0),
        back.extend(0.0),
        eye.extend(1.0),
    )
}
