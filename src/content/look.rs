//! What a scene tells of how its pictures were made, so that actors can be drawn to match.

use std::sync::Arc;

use super::asset::Asset;
use super::bake::Bake;
use super::film::FilmTable;

#[derive(Debug)]
pub struct Look {
    /// None is plain sRGB.
    pub film: Option<Arc<Asset<FilmTable>>>,
    /// Multiplies all light on its way to the film.
    pub gain: f32,
    /// With none, the ambient light is guessed from the background.
    pub bake: Option<Arc<Asset<Bake>>>,
    /// Whether actors take each light's share from the set, and the ambient light's. If not, they
    /// cast one shadow, from the key light.
    pub has_soft_shadows: bool,
    /// Whether the author has named the key light.
    pub has_chosen_key: bool,
    pub mirrors: Vec<(String, Mirror)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// In sRGB, as a picture shows it where it hides all else.
    pub color: [u8; 3],
    /// For each metre.
    pub density: f32,
    /// Metres from the camera.
    pub start: f32,
}

impl Fog {
    /// The share of its light that something keeps at a distance from the camera.
    pub fn clearness(&self, distance: f32) -> f32 {
        libm::expf(-self.density * (distance - self.start).max(0.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// Metres along the camera's axis.
    pub distance: f32,
    /// The width of a point that is infinitely far away, in heights of the picture.
    pub blur: f32,
}

impl Focus {
    /// The same for a point at a depth.
    pub fn blur_at(&self, depth: f32) -> f32 {
        self.blur * (1.0 - self.distance / depth.max(0.01)).abs()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mirror {
    /// The share of the light that it reflects when seen straight on.
    pub reflectance: f32,
    pub roughness: f32,
}

/// How a picture joins what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blend {
    #[default]
    Normal,
    Add,
    Multiply,
    /// Each channel takes the lesser of the two.
    Darken,
}
