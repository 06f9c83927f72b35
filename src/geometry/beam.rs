//! The rays from a light or an eye that pass near a figure, and the parts of a set that lie in
//! them.

use glam::{Vec3, Vec3A, Vec4};

use super::Triangle;
use super::camera::{Camera, looking_at};

/// Each plane has a unit normal, and keeps the points on its positive side.
#[derive(Clone)]
pub struct Beam {
    source: Vec4,
    /// Four sides, then a plane before the figure and one beyond it. None if the source is in among
    /// the figure.
    planes: Option<[Vec4; 6]>,
}

impl Beam {
    /// `source` is a position with w = 1, or the direction towards it with w = 0. `center` is amid
    /// the points.
    pub fn new(source: Vec4, center: Vec3, points: impl Iterator<Item = Vec3>) -> Self {
        let origin = if source.w == 0.0 { center + source.truncate() } else { source.truncate() };
        let pose = looking_at(origin, center);
        let (local, axis) = (pose.inverse(), -pose.z_axis.truncate());
        let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for point in points {
            let point = local.transform_point3a(point.into());
            let depth = -point.z;
            let measure = if source.w == 0.0 { point } else { point / depth }.with_z(depth);
            (low, high) = (low.min(measure), high.max(measure));
        }
        let plane = |normal: Vec3, offset: f32| {
            normal.extend(offset - normal.dot(origin)) / normal.length()
        };
        let side = |across: Vec4, least: f32| {
            if source.w == 0.0 {
                plane(across.truncate(), -least)
            } else {
                plane(across.truncate() - axis * least, 0.0)
            }
        };
        let planes = [
            side(pose.x_axis, low.x),
            side(-pose.x_axis, -high.x),
            side(pose.y_axis, low.y),
            side(-pose.y_axis, -high.y),
            plane(axis, -low.z),
            plane(-axis, high.z),
        ];
        let is_apart =
            (source.w == 0.0 || low.z > 1e-3) && planes.iter().all(|plane| plane.is_finite());
        Self { source, planes: is_apart.then_some(planes) }
    }

    /// The parts of the triangles that may come between the source and the figure, or within
    /// `margin` of that.
    pub fn blockers(&self, triangles: &[Triangle], margin: f32) -> Vec<Triangle> {
        let planes = self
            .planes
            .iter()
            .flat_map(|planes| [0, 1, 2, 3, 5].map(|index| planes[index] + Vec4::W * margin));
        let mut parts = Vec::new();
        clip(triangles, &planes.collect::<Vec<_>>(), |_, corners| {
            parts.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
        });
        parts
    }

    /// The corners of the parts of the triangles that the figure's shadow may fall on, and a camera
    /// see it on.
    pub fn receivers(&self, triangles: &[Triangle], camera: &Camera) -> Vec<Vec3> {
        let planes: Vec<_> = self
            .planes
            .iter()
            .flat_map(|planes| &planes[..5])
            .copied()
            .chain(camera.planes())
            .collect();
        let mut points = Vec::new();
        clip(triangles, &planes, |&[a, b, c], corners| {
            let side =
                |source: Vec4| (b - a).cross(c - a).dot(source.truncate() - a * source.w) > 0.0;
            if side(self.source) == side(camera.eye()) {
                points.extend(corners);
            }
        });
        points
    }

    /// How far apart two rays are that meet a point's pixel and the next. It is in metres for a
    /// source with no position, and otherwise in radians.
    pub fn grain(&self, point: Vec3, camera: &Camera) -> f32 {
        let metres = camera.pixel_size(camera.depth_of(point)).abs();
        if self.source.w == 0.0 {
            metres
        } else {
            metres / point.distance(self.source.truncate()).max(1e-3)
        }
    }
}

/// Corners that take in all of the triangles that lies in a ball, and that a camera can see.
pub fn seen_in_ball(
    triangles: &[Triangle],
    center: Vec3,
    radius: f32,
    camera: &Camera,
) -> Vec<Vec3> {
    let (mut points, view) = (Vec::new(), camera.planes());
    for triangle @ &[a, b, c] in triangles {
        if a.min(b).min(c).cmpgt(center + radius).any()
            || a.max(b).max(c).cmplt(center - radius).any()
        {
            continue;
        }
        // The ball meets the triangle's plane in a disc, which is cut out as an octagon.
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let (height, (across, up)) = (normal.dot(center - a), normal.any_orthonormal_pair());
        if height.abs() < radius {
            let reach = (radius * radius - height * height).sqrt();
            let ways = [across, up, (across + up).normalize(), (across - up).normalize()];
            let sides = ways
                .into_iter()
                .flat_map(|way| [way, -way])
                .map(|way| way.extend(reach - way.dot(center)));
            clip(
                std::slice::from_ref(triangle),
                &sides.chain(view).collect::<Vec<_>>(),
                |_, corners| points.extend(corners),
            );
        }
    }
    points
}

/// The corners of the parts of the triangles that a camera can see.
pub fn seen(triangles: &[Triangle], camera: &Camera) -> Vec<Vec3> {
    let mut points = Vec::new();
    clip(triangles, &camera.planes(), |_, corners| points.extend(corners));
    points
}

/// Gives each triangle that the planes leave something of, and the corners of what they leave.
pub(super) fn clip(
    triangles: &[Triangle],
    planes: &[Vec4],
    mut found: impl FnMut(&Triangle, &[Vec3]),
) {
    let height = |plane: Vec4, point: Vec3| plane.dot(point.extend(1.0));
    let (mut corners, mut kept) = (Vec::new(), Vec::new());
    for triangle in triangles {
        if planes.iter().any(|&plane| triangle.iter().all(|&corner| height(plane, corner) < 0.0)) {
            continue;
        }
        corners.clear();
        corners.extend(triangle);
        for &plane in planes {
            for (index, &from) in corners.iter().enumerate() {
                let ends = [from, corners[(index + 1) % corners.len()]]
                    .map(|end: Vec3| (end, height(plane, end)));
                if ends[0].1 >= 0.0 {
                    kept.push(from);
                }
                if (ends[0].1 >= 0.0) != (ends[1].1 >= 0.0) {
                    // Always from the inner end, so that two triangles cut their shared edge at the
                    // very same point.
                    let [(inner, above), (outer, below)] =
                        if ends[0].1 >= 0.0 { ends } else { [ends[1], ends[0]] };
                    kept.push(inner.lerp(outer, above / (above - below)));
                }
            }
            std::mem::swap(&mut corners, &mut kept);
            kept.clear();
        }
        if corners.len() >= 3 {
            found(triangle, &corners);
        }
    }
}
