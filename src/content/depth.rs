//! How far away each point of a picture is.

use std::sync::Arc;

use glam::UVec2;

use super::asset::Asset;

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

/// A background's depth, as its file has it and with fewer texels for low quality. Where the file is
/// small the two are one.
#[derive(Clone, Debug)]
pub struct DepthLevels {
    pub fine: Arc<Asset<DepthMap>>,
    pub coarse: Arc<Asset<DepthMap>>,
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

    /// With a texel for each square of a side.
    pub fn thinned(&self, side: u32) -> Self {
        let size = self.size.map(|length| length.div_ceil(side));
        Self { size, codes: self.resampled(size, [UVec2::ZERO, size]) }
    }

    /// Of the map stretched over `size` texels, those from one corner up to another. Each is the one
    /// under its middle, since a mean would put a surface in the air at each edge.
    pub fn resampled(&self, size: UVec2, [first, end]: [UVec2; 2]) -> Vec<u16> {
        let middle = |index: u32, of: u32, whole: u32| (2 * index + 1) * whole / (2 * of);
        let columns = Vec::from_iter((first.x..end.x).map(|x| middle(x, size.x, self.size.x)));
        let mut codes = Vec::with_capacity((end - first).element_product() as usize);
        for y in (first.y..end.y).map(|y| middle(y, size.y, self.size.y)) {
            codes.extend(columns.iter().map(|&x| self.at(UVec2::new(x, y))));
        }
        codes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thinned_map_covers_the_same_picture_and_invents_no_depth() {
        let map = DepthMap { size: UVec2::new(7, 3), codes: (0..21).map(|it| 10 * it).collect() };
        let thinned = map.thinned(3);
        assert_eq!((thinned.size, thinned.codes), (UVec2::new(3, 1), vec![80, 100, 120]));
    }
}
