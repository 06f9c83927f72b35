//! How far away each point of a picture is.

use glam::UVec2;

/// The code of a point that shows nothing.
pub const NOTHING: u16 = u16::MAX;
/// Metres that take half of the codes. `depth.wgsl` has the same.
const HALF_WAY: f32 = 16.0;

#[derive(Debug)]
pub struct DepthMap {
    pub size: UVec2,
    /// Row by row.
    pub codes: Vec<u16>,
}

/// Of metres along the camera's axis. Codes are 0.4 mm apart at 5 m, and 4 mm at 50 m.
pub fn code(depth: f32) -> u16 {
    if depth.is_finite() && depth > 0.0 {
        (depth / (depth + HALF_WAY) * f32::from(NOTHING) + 0.5) as u16
    } else {
        NOTHING
    }
}

pub fn metres(code: u16) -> f32 {
    HALF_WAY * f32::from(code) / f32::from(NOTHING - code)
}

impl DepthMap {
    pub fn at(&self, texel: UVec2) -> u16 {
        let texel = texel.min(self.size - 1);
        self.codes[texel.y as usize * self.size.x as usize + texel.x as usize]
    }
}
