//! PNG, JPEG and WebP files.

use std::io::Cursor;

use glam::UVec2;
use image::{DynamicImage, ImageFormat, ImageReader};

use crate::content::image::{Image, MAX_SIDE};

fn broken(error: impl std::fmt::Display) -> String {
    format!(
        "this picture cannot be read ({}); export it again as PNG, JPEG or WebP",
        error.to_string().trim_end_matches(['.', '\n'])
    )
}

/// Reads only the header.
pub fn measure(bytes: &[u8]) -> Result<UVec2, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
    reader.no_limits();
    let size = UVec2::from(reader.into_dimensions().map_err(broken)?);
    if size.max_element() > MAX_SIDE || size.min_element() == 0 {
        return Err(format!(
            "this picture is {}x{} px, and a side must be from 1 to {MAX_SIDE} px",
            size.x, size.y
        ));
    }
    Ok(size)
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let size = measure(bytes)?;
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
    reader.no_limits();
    let rgba = match reader.decode().map_err(broken)? {
        // The crate's own conversion takes longer than decoding does.
        DynamicImage::ImageRgb8(rgb) => {
            let opaque = |&[red, green, blue]: &[u8; 3]| [red, green, blue, 255];
            rgb.as_chunks().0.iter().map(opaque).collect::<Vec<_>>().into_flattened()
        }
        other => other.into_rgba8().into_raw(),
    };
    Ok(Image { size, rgba })
}

/// Drops the alpha channel, which a finished frame does not use.
pub fn encode(image: &Image, format: ImageFormat) -> Result<Vec<u8>, String> {
    let rgb: Vec<u8> = image
        .rgba
        .as_chunks::<4>()
        .0
        .iter()
        .flat_map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    let mut bytes = Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut bytes,
        &rgb,
        image.size.x,
        image.size.y,
        image::ColorType::Rgb8,
        format,
    )
    .map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

/// Each channel is filtered by itself, so colours should be premultiplied if there are clear parts.
pub fn resized(image: &Image, size: UVec2) -> Image {
    let pixels = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(
        image.size.x,
        image.size.y,
        &image.rgba[..],
    );
    let pixels = pixels.expect("an image has four bytes for each pixel");
    let rgba =
        image::imageops::resize(&pixels, size.x, size.y, image::imageops::FilterType::Triangle)
            .into_raw();
    Image { size, rgba }
}
