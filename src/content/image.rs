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
        let (size, pixels) = ((self.size / 2).max(UVec2::ONE), self.rgba.as_chunks::<4>().0);
        let (width, mut rgba) =
            (self.size.x as usize, Vec::with_capacity(4 * size.element_product() as usize));
        // A side of one pixel is taken twice.
        let (across, down) = (usize::from(width > 1), if self.size.y > 1 { width } else { 0 });
        for y in 0..size.y as usize {
            let (upper, lower) =
                (&pixels[2 * y * width..][..width], &pixels[2 * y * width + down..][..width]);
            for (upper, lower) in upper.chunks_exact(1 + across).zip(lower.chunks_exact(1 + across))
            {
                let four = [upper[0], upper[across], lower[0], lower[across]];
                let mean = |channel: usize| {
                    (four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4
                };
                rgba.extend([0, 1, 2, 3].map(|channel| mean(channel) as u8));
            }
        }
        Self { size, rgba }
    }

    /// Itself, then halves down to one pixel.
    pub fn mipmaps(self) -> Vec<Self> {
        std::iter::successors(Some(self), |last| (last.size != UVec2::ONE).then(|| last.halved()))
            .collect()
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
