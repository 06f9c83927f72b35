//! One shot of a scene: its camera, background, hotspot image and layers.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2};

use super::field::Field;
use super::hotspots;
use super::hotspots::PaintingSummary;
use super::layer::{self, LampTable, LayerTable, is_exported};
use super::look::{self, DepthTable, FocusTable, FogTable};
use super::table::{At, Color, Either, FilePath, Key, Named, table};
use crate::content::asset::Asset;
use crate::content::composed;
use crate::content::image::ImageFile;
use crate::content::perspective::Perspective;
use crate::content::problem::unknown;
use crate::content::scene::Shot;
use crate::content::set::Set;
use crate::geometry::camera::{Camera, Lens};
use crate::geometry::quadtree::QuadTree;
use crate::geometry::rect::Rect;

/// A picture that is no hotspot image at all has thousands.
const MOST_STRAYS: usize = 12;
const ANY_VIEW: (Mat4, Lens) = (Mat4::IDENTITY, Lens::Perspective { vertical_fov: 1.0, near: 0.1 });

table!(ShotTable {
    /// The camera of the set. By default the one that has the shot's name.
    camera: String,
    /// With none, the set is drawn in grey. One that is wider or higher than the game scrolls.
    background: ImageFile,
    /// A picture in which each hotspot is painted in its colour.
    hotspots: FilePath,
    /// Whether it is a close-up, which shows no actors and needs no camera.
    closeup: bool,
    /// The lens shift, in widths and heights of the picture.
    shift: Vec2 [-10, 10],
    /// Makes the background a painting, which needs no set.
    perspective: PerspectiveTable<'a>,
    /// For a painting, a picture that is white where actors may stand.
    floor: ImageFile,
    /// For a painting, the degrees to the viewer's right that the sun is, and those above the ground.
    sun: Vec2 [-180, 180],
    /// By default it is that of the painting's highlights.
    sun_color: Color,
    /// How far away each point of the background is. With none, the hidden geometry hides actors.
    depth: Either<FilePath, DepthTable<'a>>,
    /// The fog that actors stand in.
    fog: FogTable<'a>,
    /// The depth of field.
    focus: FocusTable<'a>,
    /// For each light that is switched, the background as it is with that on.
    lamps: Named<At<'a, LampTable<'a>>>,
    /// Pictures behind the actors, from back to front.
    underlays: Named<At<'a, LayerTable<'a>>>,
    /// Pictures in front of the actors, from back to front.
    overlays: Named<At<'a, LayerTable<'a>>>,
});

table!(PerspectiveTable {
    /// The row at which the ground would meet the sky. It may lie outside the picture. Required.
    horizon!: f32 [-1e5, 1e5],
    /// Any row of the ground. Required.
    foot!: f32 [-1e5, 1e5],
    /// How many pixels tall someone of 1.8 m is, who stands on that row. Required.
    height!: f32 [4, 1e5],
});

fn read_perspective(shot: &ShotTable, plate: Vec2) -> Option<Perspective> {
    let keys = [shot.floor.field, shot.sun.field, shot.sun_color.field];
    if let Some(stray) = keys.iter().flatten().next().filter(|_| !shot.perspective.is_given()) {
        return stray.fail("this is for a painting; add `perspective = { horizon = 300, foot = 900, height = 450 }`, with its own rows");
    }
    let (table, field) = (shot.perspective.as_ref()?, shot.perspective.field?);
    if let Some(stray) = shot.camera.field.or(shot.shift.field) {
        stray.fail_key("a painting's camera comes from its `perspective`; take this away");
    }
    if !shot.background.is_given() || !shot.floor.is_given() {
        return field.fail(
            "a painting needs a `background`, and a `floor` that is white where actors may stand",
        );
    }
    let (horizon, foot, height) = ((*table.horizon)?, (*table.foot)?, (*table.height)?);
    if foot < horizon + 1.0 {
        return table
            .foot
            .field?
            .fail("`foot` must be a row below the horizon, and rows count from the top");
    }
    Some(Perspective { horizon, foot, height, plate })
}

pub fn blockout(name: &str, (pose, lens): (Mat4, Lens), plate: Vec2) -> Shot {
    Shot {
        name: name.to_owned(),
        camera: Camera::new(pose, lens, plate),
        perspective: None,
        background: None,
        depth: None,
        fog: None,
        focus: None,
        lamps: Vec::new(),
        hotspot_map: None,
        hotspot_pixels: BTreeMap::new(),
        marker_pixels: BTreeMap::new(),
        underlays: Vec::new(),
        overlays: Vec::new(),
        is_closeup: false,
    }
}

/// With no set, which has then been reported, the shot is still checked. `colors` has each
/// hotspot's.
pub fn read(
    At { field, value: table }: &At<ShotTable>,
    set: Option<&Set>,
    size: UVec2,
    colors: &[(&str, u32)],
) -> Option<Shot> {
    let (is_closeup, background) = (table.closeup.unwrap_or(false), table.background.clone());
    let painting = read_painting(*field, &table.hotspots, colors);
    let camera_name = table.camera.as_deref().map_or_else(|| field.key.to_owned(), composed);

    // The background is scaled to just cover the screen. What is left over on one axis scrolls.
    let screen = size.as_vec2();
    let plate = background.as_ref().map_or(screen, |file| {
        (file.size.as_vec2() * (screen / file.size.as_vec2()).max_element()).round()
    });
    let export_scale = export_scale(table, painting.as_ref().map(|(map, _)| map.size), plate);
    if let Some(((map, _), field)) = painting.as_ref().zip(table.hotspots.field) {
        let stretch = map.size.as_vec2() / plate;
        if (stretch.x / stretch.y - 1.0).abs() > 0.01 {
            field.fail::<()>(format!(
                "this image is {}x{}, but the shot is {}x{}; paint it over the background",
                map.size.x, map.size.y, plate.x, plate.y
            ));
        }
    }
    let no_set = Set::default();
    let Set { cameras, aspects, .. } = set.unwrap_or(&no_set);
    let aspect = aspects
        .get(&camera_name)
        .filter(|aspect| (*aspect * plate.y / plate.x - 1.0).abs() > 0.01 && !is_closeup);
    if let Some((aspect, file)) = aspect.zip(background.as_ref()) {
        let (path, size) = (&file.path, file.size);
        let shape = format!(
            "the camera `{camera_name}` takes a picture {aspect:.2} times as wide as high, but {path} is {}x{}",
            size.x, size.y
        );
        table.background.field?.advise(format!("{shape}, so actors will not line up; render it again, or export the camera at that size"));
    }
    let view = match cameras.get(&camera_name) {
        Some(&view) => view,
        None if set.is_none()
            || table.perspective.is_given()
            || is_closeup && background.is_some() =>
        {
            ANY_VIEW
        }
        None => {
            field.fail::<()>(format!(
                "this shot needs a camera in the set, and {}",
                unknown("camera", &camera_name, cameras.keys())
            ));
            ANY_VIEW
        }
    };
    let mut shot = blockout(field.key, view, plate);
    if let Some((summary, map)) = painting {
        for (name, color) in colors {
            let on_plate =
                |pixel: &Vec2| ((*name).to_owned(), *pixel * plate / summary.size.as_vec2());
            shot.hotspot_pixels.extend(summary.middles.get(color).map(on_plate));
            shot.marker_pixels.extend(summary.markers.get(color).map(on_plate));
        }
        shot.hotspot_map = Some(map);
    }
    let perspective = read_perspective(table, plate);
    if perspective.is_none() && table.perspective.is_given() {
        return None;
    }
    let camera =
        perspective.map_or(shot.camera.shifted(table.shift.unwrap_or_default()), |it| it.camera());
    let lamps =
        table.lamps.entries().iter().filter_map(|lamp| layer::read_lamp(lamp, export_scale));
    let shot = Shot {
        depth: look::read_depth(&table.depth, &camera, Rect::sized(plate)),
        fog: table.fog.as_ref().and_then(FogTable::fog),
        focus: table.focus.as_ref().and_then(FocusTable::focus),
        lamps: lamps.collect(),
        camera,
        perspective,
        background,
        is_closeup,
        ..shot
    };
    let [underlays, overlays] = [&table.underlays, &table.overlays].map(|layers| {
        layers.entries().iter().filter_map(|it| layer::read(it, &shot, export_scale)).collect()
    });
    for layer in table.underlays.entries().iter().filter_map(|it| it.value.baseline.field) {
        layer.fail_key(
            "an underlay is behind everyone; to give it a `baseline`, make it an overlay",
        );
    }
    set.and(Some(Shot { underlays, overlays, ..shot }))
}

fn read_painting(
    shot: Field,
    key: &Key<FilePath>,
    colors: &[(&str, u32)],
) -> Option<(PaintingSummary, Arc<Asset<QuadTree>>)> {
    let (file, colors): (_, Vec<_>) =
        (key.path()?, colors.iter().map(|&(_, color)| color).collect());
    let name = format!("hotspots of {} in {}", shot.key, shot.file());
    let known = shot.reader.derive(&file, &name, &colors, |read| {
        Ok(hotspots::read(&read(&file)?, &colors)?.summary(&colors))
    })?;
    for (color, at) in known.value.strays.iter().take(MOST_STRAYS) {
        key.field?.advise(format!("{file} has the colour #{color:06x} at {}, {}, and no hotspot does; add one under [hotspots], or paint it out", at.x, at.y));
    }
    let map = Asset::new(known.files, move |read| Ok(hotspots::read(&read(&file)?, &colors)?.map));
    Some((known.value, map))
}

/// Plate pixels to each that the Blender add-on has rendered, since a game's size need not be its
/// exports'. An artist may have painted over one picture at another size, so if either fits the
/// plate the export does.
fn export_scale(table: &ShotTable, hotspots: Option<UVec2>, plate: Vec2) -> f32 {
    let background = table.background.as_ref().map(|file| file.size);
    let mut scales = Vec::new();
    for (size, field) in [(background, table.background.field), (hotspots, table.hotspots.field)] {
        if let Some(size) = size.filter(|_| field.is_some_and(is_exported)) {
            scales.push(plate.x / size.x as f32);
        }
    }
    scales.first().copied().filter(|_| !scales.contains(&1.0)).unwrap_or(1.0)
}
