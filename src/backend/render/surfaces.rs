//! The set on a coarse grid, as `measure.rs` finds it, and the targets of that size.

use super::bindings::{INTEGERS, PICTURE, SAMPLER};
use super::sprites::SpriteTexture;

/// The bindings of `surfaces.wgsl`.
pub const SURFACES: [wgpu::BindingType; 4] = [INTEGERS, PICTURE, SAMPLER, PICTURE];

pub struct Surfaces {
    /// The bindings of `surfaces.wgsl`, with the picture and with the shade.
    pub with_picture: wgpu::BindGroup,
    pub with_shade: wgpu::BindGroup,
    /// The world, aimed at the grid.
    pub world: wgpu::BindGroup,
    /// Targets of the grid's size, for what actors take from the light and what they add.
    pub taken: SpriteTexture,
    pub added: SpriteTexture,
    /// Holds the first until it is softened.
    pub unsoftened: SpriteTexture,
}
