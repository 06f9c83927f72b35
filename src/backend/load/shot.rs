//! One shot of a scene: its camera, background, hotspot image and layers.

use std::collections::BTreeMap;

use glam::{Mat4, UVec2, Vec2};

use super::document::{Field, Table};
use super::hotspots;
use crate::content::problem::unknown;
use crate::content::scene::{Art, Hotspot, Layer, Shot};
use crate::content::set::Set;
use crate::geometry::camera::{Camera, Lens};

/// A picture that is no hotspot image at all has thousands.
const MOST_STRAYS: usize = 12;
const ANY_VIEW: (Mat4, Lens) = (Mat4::IDENTITY, Lens::Perspective { vertical_fov: 1.0, near: 0.1 });

pub fn blockout(name: &str, (pose, lens): (Mat4, Lens), plate: Vec2) -> Shot {
    Shot {
        name: name.to_owned(),
        camera: Camera::new(pose, lens, plate),
        background: None,
        hotspot_map: None,
        hotspot_pixels: BTreeMap::new(),
        underlays: Vec::new(),
        overlays: Vec::new(),
        is_closeup: false,
    }
}

/// With no set, which has then been reported, the shot is still checked.
pub fn read(field: &Field, set: Option<&Set>, size: UVec2, colors: &[u32]) -> Option<Shot> {
    let table = field.table();
    let is_closeup = table.flag("closeup").unwrap_or(false);
    let background = table.get("background").and_then(|background| background.image());
    let map_field = table.get("hotspots");
    let hotspot_map = map_field.and_then(|map| {
let file = map.path()?;
let painting = field.reader.open(&file, |path| hotspots::read(path, colors))?;
for (color, at) in painting.strays.iter().take(MOST_STRAYS) {
map.advise(format!("{file} has the colour #{color:06x} at {}, {}, and no hotspot does; add one under [hotspots], or paint it out", at.x, at.y));
}
Some(painting.map)
});
    let [underlays, overlays] = ["underlays", "overlays"]
        .map(|key| table.entries(key).iter().filter_map(read_layer).collect());
    let shift = table.get("shift").and_then(|shift| shift.pair(-10.0..=10.0)).unwrap_or_default();
    let camera_name = table.text("camera").unwrap_or_else(|| field.key.to_owned());

    // The background is scaled to just cover the screen. What is left over on one axis scrolls.
    let screen = size.as_vec2();
    let plate = background.as_ref().map_or(screen, |file| {
        (file.size.as_vec2() * (screen / file.size.as_vec2()).max_element()).round()
    });
    if let Some((map, field)) = hotspot_map.as_ref().zip(map_field) {
        let stretch = map.size.as_vec2() / plate;
        if (stretch.x / stretch.y - 1.0).abs() > 0.01 {
            field.fail::<()>(format!(
                "this image is {}x{}, but the shot is {}x{}; paint it over the background",
                map.size.x, map.size.y, plate.x, plate.y
            ));
        }
    }
    let cameras = &set?.cameras;
    let aspect = set?
        .aspects
        .get(&camera_name)
        .filter(|aspect| (*aspect * plate.y / plate.x - 1.0).abs() > 0.01 && !is_closeup);
    if let Some((aspect, file)) = aspect.zip(background.as_ref()) {
        let (path, size) = (&file.path, file.size);
        let shape = format!(
            "the camera `{camera_name}` takes a picture {aspect:.2} times as wide as high, but {path} is {}x{}",
            size.x, size.y
        );
        table
            .get("background")?
            .advise(format!("{shape}, so actors will not line up; render it again, or export the camera at that size"));
    }
    let view = match cameras.get(&camera_name) {
        Some(&view) => view,
        None if is_closeup && background.is_some() => ANY_VIEW,
        None => {
            field.fail::<()>(format!(
                "this shot needs a camera in the set, and {}",
                unknown("camera", &camera_name, cameras.keys())
            ));
            ANY_VIEW
        }
    };
    let plain = blockout(field.key, view, plate);
    Some(Shot {
        camera: plain.camera.shifted(shift),
        background,
        hotspot_map,
        underlays,
        overlays,
        is_closeup,
        ..plain
    })
}

fn read_layer(field: &Field) -> Option<Layer> {
    let table = field.table();
    let (prop, state) =
        (table.text("prop").unwrap_or_else(|| field.key.to_owned()), table.text("state"));
    let layer = read_art(field, &table, prop, state);
    if ["image", "frames", "video"].iter().all(|key| table.get(key).is_none()) && field.is_table() {
        return field
            .fail(format!("`{}` has no picture; give it `image`, `frames` or `video`", field.key));
    }
    layer
}

/// The keys that a layer and a prop's state share. Gives none where there is no picture.
pub fn read_art(
    field: &Field,
    table: &Table,
    prop: String,
    state: Option<String>,
) -> Option<Layer> {
    let at = table.get("at").and_then(|at| at.pair(-1e5..=1e5)).unwrap_or_default();
    let parallax = table.number("parallax", 0.0..=10.0).unwrap_or(1.0);
    let per_second = table.number("fps", 0.01..=60.0).unwrap_or(12.0);
    let art = match (table.get("image"), table.get("frames"), table.get("video")) {
        (None, None, None) => return None,
        (Some(image), None, None) => Art::Frames { frames: vec![image.image()?], per_second },
        (None, Some(list), None) => {
            let frames: Vec<_> = list.list().iter().map(Field::image).collect();
            if frames.is_empty() {
                return list.fail("`frames` needs at least one picture");
            }
            Art::Frames { frames: frames.into_iter().collect::<Option<_>>()?, per_second }
        }
        (None, None, Some(video)) => Art::Video(video.path()?),
        _ => return field.fail("give only one of `image`, `frames` and `video`"),
    };
    Some(Layer { prop, state, art, at, parallax })
}

/// Finds, for each hotspot painted in a shot, the pixel of its own that is nearest to its centre of
/// area.
pub fn locate_hotspots(shot: &mut Shot, hotspots: &BTreeMap<String, Hotspot>) {
    let Some(map) = &shot.hotspot_map else { return };
    let mut leaves: BTreeMap<u32, Vec<(Vec2, f32)>> =
        hotspots.values().map(|hotspot| (hotspot.color, Vec::new())).collect();
    map.for_each_leaf(|corner, size, color| {
        if let Some(leaves) = leaves.get_mut(&color) {
            leaves.push(((corner + size / 2).as_vec2() + 0.5, size.element_product() as f32));
        }
    });
    for (name, hotspot) in hotspots {
        let leaves = &leaves[&hotspot.color];
        let middle = leaves.iter().map(|&(center, area)| center * area).sum::<Vec2>()
            / leaves.iter().map(|leaf| leaf.1).sum::<f32>();
        let nearest = leaves
            .iter()
            .map(|leaf| leaf.0)
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        let pixel = nearest.map(|nearest| {
            if map.get(middle.as_uvec2()) == Some(hotspot.color) { middle } else { nearest }
        });
        shot.hotspot_pixels.extend(
            pixel.map(|pixel| (name.clone(), pixel * shot.camera.plate / map.size.as_vec2())),
        );
    }
}
