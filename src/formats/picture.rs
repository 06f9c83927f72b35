//! PNG, JPEG and WebP files, turned and coloured as their tags say.

use std::io::Cursor;

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::color_profile;
use crate::content::image::{Image, MAX_SIDE};

fn broken(error: impl std::fmt::Display) -> String {
    format!(
        "this picture cannot be read ({}); export it again as PNG, JPEG or WebP",
        error.to_string().trim_end_matches(['.', '\n'])
    )
}

/// Which of a file's tags count.
#[derive(Clone, Copy, PartialEq)]
pub enum Tags {
    All,
    /// For a picture whose colours are names, such as hotspots'.
    Orientation,
    /// For a texture, as glTF requires.
    None,
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(broken)?;
    check_size(decoder.dimensions().into())?;
    Ok(decoder)
}

pub fn check_size(size: UVec2) -> Result<(), String> {
    if size.max_element() > MAX_SIDE || size.min_element() == 0 {
        return Err(format!(
            "this picture is {}x{} px, and a side must be from 1 to {MAX_SIDE} px",
            size.x, size.y
        ));
    }
    Ok(())
}

/// Reads only the header.
pub fn measure(bytes: &[u8]) -> Result<UVec2, String> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    Ok(match decoder.orientation() {
        Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => UVec2::new(height, width),
        _ => UVec2::new(width, height),
    })
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    decode_with(bytes, Tags::All)
}

/// A tag that is damaged counts for nothing, as it does in the programs that made and showed it.
pub fn decode_with(bytes: &[u8], tags: Tags) -> Result<Image, String> {
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().ok().filter(|_| tags != Tags::None);
    let profile = if tags == Tags::All { decoder.icc_profile().ok().flatten() } else { None };
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    if let Some(converted) =
        profile.and_then(|profile| color_profile::to_srgb(&picture, &profile, bytes))
    {
        picture = converted.into();
    }
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));

    let size = UVec2::new(picture.width(), picture.height());
    let rgba = match picture {
        // The crate's own conversion takes longer than decoding does.
        DynamicImage::ImageRgb8(rgb) => {
            let opaque = |&[red, green, blue]: &[u8; 3]| [red, green, blue, 255];
            rgb.as_chunks().0.iter().map(opaque).collect::<Vec<_>>().into_flattened()
        }
        other => other.into_rgba8().into_raw(),
    };
    Ok(Image { size, rgba })
}

/// Sixteen bits a pixel, whatever the file has, and as it has them: no tag counts.
pub fn decode_grey(bytes: &[u8]) -> Result<(UVec2, Vec<u16>), String> {
    let picture = DynamicImage::from_decoder(open(bytes)?).map_err(broken)?;
    Ok((UVec2::new(picture.width(), picture.height()), picture.into_luma16().into_raw()))
}

/// With its alpha channel.
#[cfg(feature = "tools")]
pub fn encode_png(Image { size, rgba }: &Image) -> Result<Vec<u8>, String> {
    let (mut file, kind) = (Cursor::new(Vec::new()), image::ColorType::Rgba8);
    image::write_buffer_with_format(&mut file, rgba, size.x, size.y, kind, ImageFormat::Png)
        .map_err(|error| error.to_string())?;
    Ok(file.into_inner())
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
