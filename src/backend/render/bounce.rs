//! What a figure does to the light that bounces round a room, which was baked without it.
//!
//! Where its shadow lands, the set throws back less. That is why a person's legs are darker than a
//! bake alone would make them, and so is the wall beside them. The figure also throws back some
//! light of its own.

use std::f32::consts::PI;

use glam::Vec3;

use super::backdrop::Backdrop;
use super::light_view::LightView;
use super::lighting::exposure;
use super::posing::Posed;
use crate::content::bake::Irradiance;
use crate::content::light::Light;
use crate::geometry::ray::Ray;

pub const MOST_PATCHES: usize = 2;

/// A shadow, taken as a disc that gives off the light that it has lost.
pub struct DarkPatch {
    pub position: Vec3,
    pub normal: Vec3,
    /// Square metres.
    pub area: f32,
    /// The colour that it has lost, times its area.
    pub light: Vec3,
    /// The share of its light that this is.
    pub share: f32,
}

impl DarkPatch {
    pub fn loss_at(&self, point: Vec3) -> Irradiance {
        let line = self.position - point;
        let towards = line.normalize_or(-self.normal);
        let form = (-towards.dot(self.normal)).max(0.0) / (PI * line.length_squared() + self.area);
        Irradiance::of_light(towards, self.light * form)
    }
}

/// What a light gives the figure's middle, as far as the set lets it.
fn arriving(light: &Light, view: &LightView, posed: &Posed) -> Vec3 {
    let (center, radius) = (posed.center, posed.radius);
    let points = [-0.6, -0.45, -0.3, -0.15, 0.0, 0.15, 0.3, 0.45, 0.6]
        .map(|step| center + Vec3::new(0.3, 1.0, 0.3) * step * radius);
    light.color_at(center) * exposure(light, &points, &view.blockers)
}

/// Those of its strongest lights, each of whose views comes with the light's number. A scene with no bake has none.
pub fn dark_patches<'a>(
    backdrop: &Backdrop,
    posed: &Posed,
    views: impl Iterator<Item = (usize, &'a LightView)>,
) -> Vec<DarkPatch> {
    let (lighting, center) = (&backdrop.lighting, posed.center);
    let outline = PI * posed.blobs().map(|blob| blob.w).sum::<f32>();
    let patch = |(index, view): (usize, &LightView)| {
        let light = &lighting.lights[index].light;
        let ray = Ray { origin: center, direction: -light.line_from(center).normalize_or(Vec3::Y) };
        let hits = backdrop.triangles.iter().filter_map(|it| Some((ray.first_hit([it])?, it)));
        let (distance, &[a, b, c]) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (position, normal) = (ray.at(distance), (b - a).cross(c - a).normalize_or_zero());
        let normal = normal * -normal.dot(ray.direction).signum();

        // The set's colour is what a probe beside it gets from it, over all that falls on it.
        let probe = lighting.grid.sample(&lighting.probes, position + normal * 0.15);
        let falling = |light: &Light| {
            light.color_at(position)
                * light.line_from(position).normalize_or_zero().dot(normal).max(0.0)
        };
        let direct: Vec3 =
            lighting.lights[..lighting.mapped].iter().map(|it| falling(&it.light)).sum();
        let all = (probe.facing(normal) + direct).max(Vec3::splat(1e-6));
        let albedo = (probe.facing(-normal) / all).min(Vec3::splat(0.9));

        let (arriving, area) =
            (arriving(light, view, posed), outline / (-normal.dot(ray.direction)).max(0.25));
        let share = (arriving * outline / area / all).element_sum() / 3.0;
        Some(DarkPatch {
            position,
            normal,
            area,
            light: albedo * arriving * outline,
            share: share.min(1.0),
        })
    };
    let is_wanted = backdrop.view.look.bake.is_some() && outline > 0.0;
    views.take(if is_wanted { MOST_PATCHES } else { 0 }).filter_map(patch).collect()
}

/// The share of the ambient light that a figure takes from what is beside it. It gives back what its
/// colour does of all the light on it, so a pale actor in the sun takes little.
pub fn absorbed<'a>(
    backdrop: &Backdrop,
    posed: &Posed,
    views: impl Iterator<Item = (usize, &'a LightView)>,
    ambient: Irradiance,
) -> Vec3 {
    let lights =
        views.map(|(index, view)| arriving(&backdrop.lighting.lights[index].light, view, posed));
    // A ball gets a quarter of what a face does, and its underside about half of that.
    let direct = lights.sum::<Vec3>() / 8.0;
    let ambient = ambient.mean().max(Vec3::splat(1e-6));
    let own = posed.figure.model.albedo * (1.0 + direct / ambient);
    (1.0 - own).clamp(Vec3::ZERO, Vec3::ONE)
}
