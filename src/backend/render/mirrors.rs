//! The flat faces of a set that reflect actors.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec3, Vec4};

use super::areas::screen_bounds;
use super::sprites::SpriteTexture;
use crate::content::look;
use crate::frame::{Quality, ShotView};
use crate::geometry::Triangle;
use crate::geometry::beam::seen;
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

/// Each costs as much as the actors themselves.
const MOST_MIRRORS: [usize; 3] = [0, 2, 4];

pub struct Mirror {
    pub look: look::Mirror,
    /// The camera is on its positive side.
    pub plane: Vec4,
    pub triangles: Vec<Triangle>,
    /// The part of the plate that they cover.
    pub area: Rect,
    /// Where they are seen. It is drawn when an actor first shows in it.
    pub mask: Option<SpriteTexture>,
}

/// The largest first.
pub fn mirrors(view: &ShotView) -> Vec<Mirror> {
    let reflecting =
        view.solids.iter().filter(|solid| solid.is_seen && view.quality > Quality::Low);
    let mut all: Vec<_> = reflecting
        .filter_map(|solid| Mirror::new(solid.mirror?, &solid.shape, &view.camera))
        .collect();
    all.sort_by(|a, b| b.area.size().element_product().total_cmp(&a.area.size().element_product()));
    all.truncate(view.quality.pick(MOST_MIRRORS));
    all
}

impl Mirror {
    /// It is the plane of a mesh that shows the most of itself to the camera. Of a slab's two
    /// faces, that is the nearer.
    fn new(look: look::Mirror, mesh: &[Triangle], camera: &Camera) -> Option<Self> {
        let (eye, mut planes) = (camera.eye(), BTreeMap::<_, (Vec4, f32, Vec<Triangle>)>::new());
        for &[a, b, c] in mesh {
            let (normal, double_area) = (b - a).cross(c - a).normalize_and_length();
            let plane = normal.extend(-normal.dot(a));
            let plane = plane * plane.dot(eye).signum();
            let key = (plane * 50.0).round().as_ivec4().to_array();
            let (_, area, triangles) = planes.entry(key).or_insert((plane, 0.0, Vec::new()));
            *area += double_area;
            triangles.push([a, b, c]);
        }
        let largest = planes.values().map(|(_, area, _)| *area).fold(0.0, f32::max);
        let wide = planes.into_values().filter(|(_, area, _)| *area > 0.8 * largest);
        let height = |(plane, _, triangles): &(Vec4, f32, Vec<Triangle>)| {
            if eye.w == 0.0 { -plane.truncate().dot(triangles[0][0]) } else { plane.dot(eye) }
        };
        let (plane, _, triangles) = wide.min_by(|a, b| height(a).total_cmp(&height(b)))?;
        let corners = seen(&triangles, camera);
        let area = screen_bounds(camera, corners.into_iter(), 1.0)?;
        Some(Self { look, plane, triangles, area, mask: None })
    }

    /// From a point to its image.
    pub fn reflection(&self) -> Mat4 {
        let normal = self.plane.truncate();
        let turn = Mat3::IDENTITY
            - 2.0 * Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
        Mat4::from_mat3_translation(turn, -2.0 * self.plane.w * normal)
    }

    /// How much of the picture the image of a point takes the place of.
    pub fn opacity(&self, image: Vec3, eye: Vec4) -> f32 {
        let cosine =
            (eye.truncate() - image * eye.w).normalize_or_zero().dot(self.plane.truncate());
        let look::Mirror { reflectance, roughness } = self.look;
        let grazing = (1.0 - roughness).max(reflectance);
        let share = reflectance + (grazing - reflectance) * (1.0 - cosine.abs()).powi(5);
        // Pictures are mixed in sRGB, where a little light on a dark floor counts for more.
        share.powf(0.75)
    }
}
