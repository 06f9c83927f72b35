//! Makes BGRA of a video's frame on the processor.
//!
//! The `yuv` crate's own filter takes each chroma sample to lie on a corner of its four pixels. The
//! shader and ffmpeg have it in their middle, so the chroma is enlarged here.

use glam::Mat2;
use yuv::{YuvPlanarImage, YuvRange, YuvStandardMatrix};

use crate::frame::{VideoPlane, VideoPlanes};

/// None unless the frame is upright and has its chroma at half size.
pub fn to_pixels(frame: &VideoPlanes, pixels: &mut Vec<u8>) -> Option<()> {
    let [luma, chroma @ ..] = frame.planes;
    if frame.stored_from_shown != Mat2::IDENTITY || chroma[0].size != (luma.size + 1) / 2 {
        return None;
    }
    let range = if frame.is_full_range { YuvRange::Full } else { YuvRange::Limited };
    let matrix = YuvStandardMatrix::Custom(frame.weights[0], frame.weights[1]);
    let (width, half) = (luma.size.x, chroma[0].size.x as usize);
    let (mut sums, mut rows) = (vec![0; half + 2], [0, 1].map(|_| vec![0; 2 * half]));
    pixels.resize(4 * luma.size.element_product() as usize, 0);
    for (y, out) in (0..).zip(pixels.chunks_mut(4 * width as usize)) {
        for (plane, row) in chroma.iter().zip(&mut rows) {
            enlarge(plane, y, &mut sums, row);
        }
        let planes = YuvPlanarImage {
            y_plane: row_of(&luma, y),
            y_stride: width,
            u_plane: &rows[0][..width as usize],
            u_stride: width,
            v_plane: &rows[1][..width as usize],
            v_stride: width,
            width,
            height: 1,
        };
        yuv::yuv444_to_bgra(&planes, out, 4 * width, range, matrix).ok()?;
    }
    Some(())
}

fn row_of<'a>(plane: &VideoPlane<'a>, y: u32) -> &'a [u8] {
    &plane.bytes[(y.min(plane.size.y - 1) * plane.bytes_per_row) as usize..]
        [..plane.size.x as usize]
}

/// Fills row `y` of a plane at twice its size: three parts of the nearest sample to one of the next,
/// each way. `sums` has room for one more sample at each end.
fn enlarge(plane: &VideoPlane, y: u32, sums: &mut [u16], row: &mut [u8]) {
    let other = if y.is_multiple_of(2) { (y / 2).saturating_sub(1) } else { y / 2 + 1 };
    for ((sum, &near), &far) in
        sums[1..].iter_mut().zip(row_of(plane, y / 2)).zip(row_of(plane, other))
    {
        *sum = 3 * u16::from(near) + u16::from(far);
    }
    let last = sums.len() - 1;
    (sums[0], sums[last]) = (sums[1], sums[last - 1]);
    let neighbours = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
    for (pair, ((left, own), right)) in row.as_chunks_mut().0.iter_mut().zip(neighbours) {
        *pair = (((3 * own + left + 8) >> 4) | ((3 * own + right + 8) >> 4) << 8).to_le_bytes();
    }
}
