//! A renderer's depth image: a grey picture of any bit depth, or OpenEXR.

use std::io::Cursor;

use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use glam::{UVec2, Vec2};

use super::picture;
use crate::content::depth::{DepthMap, NOTHING, code};
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

const EXR_SIGNATURE: [u8; 4] = [0x76, 0x2f, 0x31, 0x01];
/// What renderers call the channel, or the layer that it is in, the likeliest first.
const EXR_NAMES: [&str; 4] = ["z", "depth", "zdepth", "vrayzdepth"];

/// How a picture's values stand for distances.
#[derive(Clone, Copy)]
pub struct DepthScale {
    /// The metres at 0 and at 1. With none, the values are metres.
    pub range: Option<[f32; 2]>,
    /// Where distances are from the camera itself rather than along its axis: that, and the part of
    /// its plate that the picture covers.
    pub radial: Option<(Camera, Rect)>,
}

pub fn is_exr(bytes: &[u8]) -> bool {
    bytes.starts_with(&EXR_SIGNATURE)
}

fn broken(error: impl std::fmt::Display) -> String {
    format!("this depth image cannot be read ({error}); export it again as 16-bit PNG or OpenEXR")
}

fn exr_values(bytes: &[u8]) -> Result<(UVec2, Vec<f32>), String> {
    let about = exr::meta::MetaData::read_from_buffered(bytes, false).map_err(broken)?;
    let size_of = |size: exr::math::Vec2<usize>| {
        UVec2::from([size.0, size.1].map(|side| u32::try_from(side).unwrap_or(u32::MAX)))
    };
    let mut values = 0;
    for header in &about.headers {
        picture::check_size(size_of(header.layer_size))?;
        values += header.layer_size.area() as u64 * header.channels.list.len() as u64;
    }
    if values > 1 << 28 {
        return Err("this image has more than 268 million values; export its depth alone".into());
    }

    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.all_layers().all_attributes().non_parallel();
    let image = reader.from_buffered(Cursor::new(bytes)).map_err(broken)?;
    let mut channels: Vec<(String, UVec2, &FlatSamples)> = Vec::new();
    for layer in &image.layer_data {
        let prefix = layer.attributes.layer_name.as_ref().map(|name| format!("{name}."));
        for channel in &layer.channel_data.list {
            let name = format!("{}{}", prefix.as_deref().unwrap_or_default(), channel.name);
            channels.push((name.to_lowercase(), size_of(layer.size), &channel.sample_data));
        }
    }
    channels.retain(|(name, ..)| name.rsplit('.').next() != Some("a"));

    // A normal or a position has a Z too, but only within a layer.
    let is_called = |name: &str, wanted: &str| {
        name == wanted || wanted != "z" && name.split('.').any(|word| word == wanted)
    };
    let named =
        EXR_NAMES.iter().find_map(|wanted| channels.iter().find(|it| is_called(&it.0, wanted)));
    let is_grey = channels.windows(2).all(|pair| pair[0].2 == pair[1].2);
    let Some((_, size, samples)) = named.or(channels.first().filter(|_| is_grey)) else {
        return Err("this image has no channel called Z or Depth, and is not grey; render it with its depth pass".into());
    };
    if samples.len() as u64 != size.as_u64vec2().element_product() {
        return Err(broken("its channel is subsampled"));
    }
    Ok((*size, samples.values_as_f32().collect()))
}

pub fn read(bytes: &[u8], scale: DepthScale) -> Result<DepthMap, String> {
    let metres = |value: f32| match scale.range {
        Some([black, white]) => {
            // A renderer clamps all that lies beyond the range to its far end.
            let is_beyond = if white > black { value >= 1.0 } else { value <= 0.0 };
            if is_beyond { f32::INFINITY } else { (black + (white - black) * value).max(1e-3) }
        }
        None => value,
    };
    let mut map = if is_exr(bytes) {
        let (size, values) = exr_values(bytes)?;
        DepthMap { size, codes: values.into_iter().map(|value| code(metres(value))).collect() }
    } else {
        let (size, mut codes) = picture::decode_grey(bytes)?;
        let table: Vec<_> =
            (0..=u16::MAX).map(|level| code(metres(f32::from(level) / 65535.0))).collect();
        for level in &mut codes {
            *level = table[usize::from(*level)];
        }
        DepthMap { size, codes }
    };
    if let Some((camera, place)) = scale.radial {
        straighten(&mut map, &camera, place);
    }
    Ok(map)
}

/// From distances along each ray to depths along the camera's axis.
fn straighten(map: &mut DepthMap, camera: &Camera, place: Rect) {
    let (width, step) = (map.size.x as usize, place.size() / map.size.as_vec2());
    for (index, found) in map.codes.iter_mut().enumerate().filter(|(_, found)| **found != NOTHING) {
        let texel = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
        let cosine = camera.ray(place.min + texel * step).direction.dot(camera.forward());
        *found = code(crate::content::depth::metres(*found) * cosine);
    }
}

#[cfg(test)]
mod tests {
    use exr::prelude::{AnyChannel, AnyChannels, Image, WritableImage};
    use glam::Mat4;

    use super::*;
    use crate::content::depth::metres;
    use crate::geometry::camera::Lens;

    const METRES: DepthScale = DepthScale { range: None, radial: None };

    fn exr_file(channels: &[(&str, [f32; 3])]) -> Vec<u8> {
        let channel = |&(name, values): &(&str, [f32; 3])| {
            AnyChannel::new(name, FlatSamples::F32(values.into()))
        };
        let image =
            Image::from_channels((3, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
        let mut file = Cursor::new(Vec::new());
        image.write().non_parallel().to_buffered(&mut file).unwrap();
        file.into_inner()
    }

    #[test]
    fn each_renderers_channel_is_found() {
        let (depths, other) = ([2.0, 7.5, 1e10], [0.1, 0.2, 0.3]);
        for channels in [
            &[("R", other), ("Z", depths)][..],
            &[("View.Normal.Z", other), ("View.Depth.Z", depths), ("View.Combined.R", other)],
            &[("A", other), ("R", depths), ("G", depths), ("B", depths)],
        ] {
            assert_eq!(
                read(&exr_file(channels), METRES).unwrap().codes,
                [code(2.0), code(7.5), NOTHING]
            );
        }
        let colors = exr_file(&[("R", other), ("G", depths)]);
        assert!(read(&colors, METRES).unwrap_err().contains("no channel called Z"));
        assert!(read(&colors[..colors.len() - 9], METRES).is_err());
    }

    #[test]
    fn a_damaged_file_is_refused_or_read_whole() {
        let sound = exr_file(&[("R", [0.1, 0.2, 0.3]), ("Z", [1.0, 2.0, 3.0])]);
        for (index, byte) in
            (0..sound.len()).flat_map(|index| [0, 1, 0x7f, 0xff].map(|byte| (index, byte)))
        {
            let mut file = sound.clone();
            file[index] = byte;
            if let Ok(map) = read(&file, METRES) {
                assert_eq!(map.codes.len() as u32, map.size.element_product());
            }
        }
    }

    #[test]
    fn a_range_may_run_either_way() {
        let file = exr_file(&[("Z", [0.0, 0.25, 1.0])]);
        let codes =
            |range| read(&file, DepthScale { range: Some(range), radial: None }).unwrap().codes;
        assert_eq!(codes([2.0, 10.0]), [code(2.0), code(4.0), NOTHING]);
        assert_eq!(codes([10.0, 2.0]), [NOTHING, code(8.0), code(2.0)]);
    }

    #[test]
    fn distances_from_the_camera_become_depths() {
        let lens = Lens::Perspective { vertical_fov: 2.0 * libm::atanf(0.5), near: 0.1 };
        let camera = Camera::new(Mat4::IDENTITY, lens, Vec2::new(3.0, 1.0));
        let scale = DepthScale { range: None, radial: Some((camera, Rect::sized(camera.plate))) };
        let slant = 5.0 * 2f32.sqrt();
        let map = read(&exr_file(&[("Z", [slant, 5.0, slant])]), scale).unwrap();
        assert!(map.codes.iter().all(|&found| (metres(found) - 5.0).abs() < 0.002), "{map:?}");
    }
}
