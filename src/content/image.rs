//! Pictures, in memory or named by their file.

use glam::UVec2;

pub const MAX_SIDE: u32 = 16_384;

/// sRGB pixels with straight alpha, row by row from the top.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub size: UVec2,
    pub rgba: Vec<u8>,
}

impl Image {
    pub fn from_fn(size: UVec2, mut pixel: impl FnMut(UVec2) -> [u8; 4]) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, rgba: places.flat_map(&mut pixel).collect() }
    }

    /// Half the size, each pixel the mean of four.
    pub fn halved(&self) -> Self {
        Self::from_fn((self.size / 2).max(UVec2::ONE), |at| {
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                .map(|offset| self.pixel((at * 2 + offset).min(self.size - 1)));
            std::array::from_fn(|channel| {
                ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8
            })
        })
    }

    pub fn pixel(&self, at: UVec2) -> [u8; 4] {
        self.rgba.as_chunks().0[at.y as usize * self.size.x as usize + at.x as usize]
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Image({})", self.size)
    }
}

/// A picture that is decoded only while it is on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageFile {
    pub path: std::sync::Arc<str>,
    pub size: UVec2,
}
