//! Brings a picture that has an ICC profile to sRGB, which the engine draws in.

use image::{DynamicImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransferCharacteristics, TransformOptions};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::content::image::MAX_SIDE;

/// None if the picture is right as it is, or the profile is damaged or of another kind than it.
pub fn to_srgb(picture: &DynamicImage, profile: &[u8], file: &[u8]) -> Option<RgbaImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let rgba = match profile.color_space {
        DataColorSpace::Rgb if is_srgb(&profile) => return None,
        // A profile may spread the values so thinly that eight bits would show as bands.
        DataColorSpace::Rgb if picture.color().bytes_per_pixel() > 4 => {
            convert_deep(&profile, &picture.to_rgba16())?
        }
        DataColorSpace::Rgb => convert(&profile, Layout::Rgba, &picture.to_rgba8())?,
        DataColorSpace::Gray if !picture.color().has_color() => {
            convert(&profile, Layout::GrayAlpha, &picture.to_luma_alpha8())?
        }
        DataColorSpace::Cmyk => convert_inks(&profile, &inks(file)?)?,
        _ => return None,
    };
    RgbaImage::from_raw(picture.width(), picture.height(), rgba)
}

fn convert(profile: &ColorProfile, layout: Layout, values: &[u8]) -> Option<Vec<u8>> {
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options).ok()?;
    let mut rgba = vec![0; values.len() / layout.channels() * 4];
    transform.transform(values, &mut rgba).ok()?;
    Some(rgba)
}

fn convert_deep(profile: &ColorProfile, values: &[u16]) -> Option<Vec<u8>> {
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, options);
    let mut rgba = vec![0; values.len()];
    transform.ok()?.transform(values, &mut rgba).ok()?;
    Some(rgba.into_iter().map(|value| ((u32::from(value) + 128) / 257) as u8).collect())
}

/// The darkest that the inks can print becomes black, as paint programs show it.
fn convert_inks(profile: &ColorProfile, inks: &[u8]) -> Option<Vec<u8>> {
    // moxcms calls any four channels RGBA.
    let darkest = convert(profile, Layout::Rgba, &[255; 4])?[..3].iter().copied().max()?;
    let light = |level: u8| TransferCharacteristics::Srgb.linearize(f64::from(level) / 255.0);
    let stretched: Vec<_> = (0..=255)
        .map(|level| (light(level) - light(darkest)).max(0.0) / (1.0 - light(darkest)))
        .map(|light| (TransferCharacteristics::Srgb.gamma(light) * 255.0).round() as u8)
        .collect();
    let mut rgba = convert(profile, Layout::Rgba, inks)?;
    for pixel in rgba.as_chunks_mut().0 {
        let [red, green, blue, _] = pixel.map(|level| stretched[usize::from(level)]);
        *pixel = [red, green, blue, 255];
    }
    Some(rgba)
}

/// Paint programs embed many profiles that are sRGB. Converting from one would only cost time and
/// add rounding, so that a layer no longer matched its background.
fn is_srgb(profile: &ColorProfile) -> bool {
    let levels = [0, 16, 64, 128, 192, 255];
    let mut probes = Vec::new();
    for red in levels {
        for green in levels {
            probes.extend(levels.map(|blue| [red, green, blue, 255]));
        }
    }
    let probes = probes.as_flattened();
    convert(profile, Layout::Rgba, probes)
        .is_some_and(|after| after.iter().zip(probes).all(|(new, old)| new.abs_diff(*old) <= 2))
}

/// How much cyan, magenta, yellow and black each pixel of a JPEG file has. The `image` crate gives
/// only a rough RGB of them.
fn inks(file: &[u8]) -> Option<Vec<u8>> {
    let side = MAX_SIDE as usize;
    let options =
        DecoderOptions::default().set_max_width(side).set_max_height(side).set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().ok()?;
    let stored = decoder.input_colorspace().filter(|space| space.num_components() == 4)?;
    decoder.set_options(options.jpeg_set_out_colorspace(stored));
    let mut values = decoder.decode().ok()?;
    // Adobe's programs, and all others after them, store each ink upside down.
    for pixel in values.as_chunks_mut().0 {
        let [first, second, third, black] = *pixel;
        *pixel = if stored == ColorSpace::YCCK {
            let [luma, blue, red] = [first, second, third].map(f32::from);
            let (blue, red) = (blue - 128.0, red - 128.0);
            let [cyan, magenta, yellow] = [1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue]
                .map(|chroma| (luma + chroma).round() as u8);
            [cyan, magenta, yellow, !black]
        } else {
            [!first, !second, !third, !black]
        };
    }
    Some(values)
}
