//! The uniforms of `world.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::lighting::{Lighting, MOST_LIGHTS};
use crate::content::light::{Light, LightKind};
use crate::frame::{Glow, ShotView};
use crate::geometry::rect::Rect;

/// Metres. A carried light is this large, so that the hand that holds it is not blinding.
const GLOW_RADIUS: f32 = 0.15;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightUniform {
    source: Vec4,
    color: Vec4,
    cone: Vec4,
    falloff: Vec4,
}

impl LightUniform {
    pub const DARK: Self =
        Self { source: Vec4::Y, color: Vec4::ZERO, cone: Vec4::W, falloff: Vec4::X };

    pub fn new(light: &Light, level: f32) -> Self {
        let plain = Self {
            source: light.source(),
            color: (light.color * level).extend(light.size),
            ..Self::DARK
        };
        match light.kind {
            LightKind::Point => plain,
            // The shader weakens a light for its size, as if it were a disc 1 m away.
            LightKind::Sun => {
                Self::with_color(plain, light.color * level * (1.0 + light.size * light.size))
            }
            LightKind::Spot { inner, outer, falloff } => Self {
                cone: (-light.direction).extend(-outer) / (inner - outer).max(1e-4),
                falloff: falloff.polynomial().extend(0.0),
                ..plain
            },
        }
    }

    fn with_color(self, color: Vec3) -> Self {
        Self { color: color.extend(self.color.w), ..self }
    }

    pub fn of_glow(glow: &Glow, gain: f32) -> Self {
        Self {
            source: glow.position.extend(1.0),
            color: (glow.color * gain).extend(GLOW_RADIUS),
            cone: Vec4::W,
            falloff: Vec4::X.with_w(glow.range.powi(-2)),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WorldUniform {
    clip_from_world: Mat4,
    eye: Vec4,
    depth_plane: Vec4,
    plate_from_pixel: Vec4,
    ray_origin: [Vec4; 3],
    ray_direction: [Vec4; 3],
    sky: Vec3,
    light_count: u32,
    ground: Vec3,
    mapped_count: u32,
    air: Vec4,
    lights: [LightUniform; MOST_LIGHTS],
}

/// A scale and then an offset, which take 0 and 1 to a rectangle's corners.
pub fn mapping(to: Rect) -> Vec4 {
    Vec4::new(to.size().x, to.size().y, to.min.x, to.min.y)
}

impl WorldUniform {
    /// It needs `aimed` before it is used.
    pub fn new(view: &ShotView, lighting: &Lighting) -> Self {
        let camera = &view.camera;
        let rays = [Vec2::X, Vec2::Y, Vec2::ZERO].map(|place| {
            let ray = camera.ray(place * camera.plate);
            let direction = ray.direction / ray.direction.dot(camera.forward());
            [ray.origin - direction * camera.depth_of(ray.origin), direction]
        });
        let columns = |part: usize| {
            let [across, down, corner] = rays.map(|ray| ray[part].extend(0.0));
            [across - corner, down - corner, corner]
        };

        let mut lights = [LightUniform::DARK; MOST_LIGHTS];
        for (index, (slot, it)) in lights.iter_mut().zip(&lighting.lights).enumerate() {
            // Nothing says where the set blocks one that has no shadows of its own.
            *slot = LightUniform::new(
                &it.light,
                if index < lighting.mapped { 1.0 } else { it.exposure },
            );
        }
        let (density, start) = view.look.fog.map_or((0.0, 0.0), |fog| (fog.density, fog.start));
        Self {
            clip_from_world: camera.clip_from_world,
            eye: camera.eye(),
            depth_plane: camera.forward().extend(camera.depth_of(Vec3::ZERO)),
            plate_from_pixel: Vec4::ZERO,
            ray_origin: columns(0),
            ray_direction: columns(1),
            sky: lighting.ambient.sky,
            light_count: lighting.lights.len().min(MOST_LIGHTS) as u32,
            ground: lighting.ambient.ground,
            mapped_count: lighting.mapped as u32,
            air: Vec4::new(density, start, 0.0, 0.0),
            lights,
        }
    }

    /// For a target of so many pixels that covers a part of the plate, which runs from 0 to 1.
    pub fn aimed(self, part: Rect, pixels: Vec2) -> Self {
        let shift = (1.0 - 2.0 * part.center()) / part.size();
        let crop = Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0))
            * Mat4::from_scale(part.size().recip().extend(1.0));
        Self {
            clip_from_world: crop * self.clip_from_world,
            plate_from_pixel: mapping(Rect::at(part.min, part.size() / pixels)),
            ..self
        }
    }

    /// As it is seen in a mirror, which turns the world by `reflection`.
    pub fn mirrored(self, reflection: Mat4) -> Self {
        Self {
            clip_from_world: self.clip_from_world * reflection,
            eye: reflection * self.eye,
            air: self.air.with_w(1.0),
            ..self
        }
    }
}
