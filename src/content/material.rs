//! What a surface of a model is made of, in glTF's metallic-roughness terms.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::image::Image;

/// Its base colour's factor is in the vertices.
#[derive(Debug)]
pub struct Material {
    pub texture: Option<Texture>,
    /// For normals, for metalness and roughness, for occlusion, and for its own light.
    pub maps: [Option<Texture>; 4],
    pub metallic: f32,
    pub roughness: f32,
    /// What it reflects when seen straight on, where it is no metal.
    pub reflectance: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Linear light of its own.
    pub glow: Vec3,
    pub is_unlit: bool,
    /// The share of the light that goes through it, as through glass, where it would be scattered.
    pub transmission: f32,
    pub alpha: Alpha,
    pub is_one_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            texture: None,
            maps: Default::default(),
            metallic: 0.0,
            roughness: 1.0,
            reflectance: 0.04,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            glow: Vec3::ZERO,
            is_unlit: false,
            transmission: 0.0,
            alpha: Alpha::Opaque,
            is_one_sided: false,
        }
    }
}

#[derive(Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    pub wrap: [Wrap; 2],
    pub is_pixelated: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut away where alpha is below this.
    Mask(f32),
    Blend,
}

/// What a triangle does to the light that meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    Solid,
    Holed,
    Clear,
}

impl Texture {
    pub fn texel(&self, uv: Vec2) -> [u8; 4] {
        let wrapped = |axis: usize| match self.wrap[axis] {
            Wrap::Repeat => uv[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => uv[axis],
        };
        let size = self.image.size;
        self.image
            .pixel((Vec2::new(wrapped(0), wrapped(1)) * size.as_vec2()).as_uvec2().min(size - 1))
    }
}

impl Material {
    pub fn has_maps(&self) -> bool {
        self.maps.iter().any(Option::is_some)
    }

    /// Whether what is behind it shows through, rather than through its holes.
    pub fn is_blended(&self) -> bool {
        self.alpha == Alpha::Blend || self.transmission > 0.0
    }

    /// The alpha from which it casts a shadow.
    pub fn shadow_cutoff(&self) -> f32 {
        match self.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Mask(cutoff) => cutoff,
            Alpha::Blend => 0.5,
        }
    }

    /// Each corner has its place in the texture, and its own alpha.
    pub fn opacity(&self, corners: [(Vec2, f32); 3]) -> Opacity {
        const MOST_STEPS: f32 = 16.0;
        if self.transmission * (1.0 - self.metallic) > 0.5 {
            return Opacity::Clear;
        }
        if self.alpha == Alpha::Opaque {
            return Opacity::Solid;
        }

        let [a, b, c] = corners.map(|(uv, alpha)| uv.extend(alpha));
        let span = (a.max(b).max(c) - a.min(b).min(c)).truncate();
        let texels = self.texture.as_ref().map_or(Vec2::ZERO, |it| it.image.size.as_vec2() * span);
        let steps = texels.max_element().clamp(2.0, MOST_STEPS) as u32;
        let (mut has_solid, mut has_hole) = (false, false);
        for (row, column) in (0..steps).flat_map(|row| (0..steps - row).map(move |it| (row, it))) {
            let [along, across] =
                [row, column].map(|step| (step as f32 + 1.0 / 3.0) / steps as f32);
            let point = a + (b - a) * along + (c - a) * across;
            let texel = self.texture.as_ref().map_or(255, |it| it.texel(point.truncate())[3]);
            let is_solid = point.z * f32::from(texel) / 255.0 >= self.shadow_cutoff();
            (has_solid, has_hole) = (has_solid || is_solid, has_hole || !is_solid);
        }
        match (has_solid, has_hole) {
            (true, true) => Opacity::Holed,
            (true, false) => Opacity::Solid,
            (false, _) => Opacity::Clear,
        }
    }
}
