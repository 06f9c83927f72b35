//! Takes a sun and a bake from a painting's colours.
//!
//! A painting does not tell light from paint. So its mean is taken for that of a usual day's scene
//! under the light that is wanted, and only half of any tint for the light's own.

use std::sync::Arc;

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::document::Reader;
use super::picture;
use super::shot::ShotTable;
use crate::content::asset::Asset;
use crate::content::bake::{Bake, CubeMap, Irradiance, ProbeGrid, Reflection};
use crate::content::film::linear;
use crate::content::light::Light;
use crate::content::perspective::{Perspective, sunlight};
use crate::content::set::Set;
use crate::geometry::bounds;

/// The patches that a painting is averaged into.
const PATCHES: UVec2 = UVec2::new(24, 14);
const PROBES: UVec3 = UVec3::new(24, 2, 24);
/// The mean brightness of a painting in which a white shirt would be white.
const DAYLIGHT: f32 = 0.2;
/// The shares of the light that come from the sun, and from all around.
const SUN: f32 = 0.65;
const AMBIENT: f32 = 0.5;
/// Degrees.
const USUAL_SUN: Vec2 = Vec2::new(50.0, 45.0);

fn brightness(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722)).max(1e-4)
}

fn tint(color: Vec3) -> Vec3 {
    (color / brightness(color)).min(Vec3::splat(2.5)).midpoint(Vec3::ONE)
}

fn mean(colors: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) =
        colors.fold((Vec3::ZERO, 0.0), |(sum, count), color| (sum + color, count + 1.0));
    sum / f32::max(count, 1.0)
}

/// Adds the sun to the set, and gives the rest of the light.
pub fn read(
    reader: &Reader,
    shot: &ShotTable,
    view: Perspective,
    set: &mut Set,
) -> Option<Arc<Asset<Bake>>> {
    let file = &shot.background.as_ref()?.path;
    let patches = reader.derive(file, "colours", &(), |read| {
        let small = picture::resized(&picture::decode(&read(file)?)?, PATCHES);
        let pixels = small.rgba.as_chunks::<4>().0.iter();
        Ok(pixels.map(|&[red, green, blue, _]| linear([red, green, blue])).collect::<Vec<_>>())
    });
    let patches = patches?.value;
    let whole = mean(patches.iter().copied());
    let level = libm::powf(brightness(whole) / DAYLIGHT, 0.6).clamp(0.12, 1.1);

    let mut ranked = patches.clone();
    ranked.sort_by(|a, b| brightness(*b).total_cmp(&brightness(*a)));
    let highlights = tint(mean(ranked.into_iter().take(patches.len() / 10)));
    let color = shot.sun_color.map_or(highlights * level * SUN, |color| linear(color.rgb()));
    let half = |side: usize| {
        let halves = patches.chunks(PATCHES.x as usize / 2).skip(side).step_by(2);
        brightness(mean(halves.flatten().copied()))
    };
    let angles = shot.sun.unwrap_or(USUAL_SUN.with_x(USUAL_SUN.x.copysign(half(1) - half(0))));
    let direction = sunlight(angles.with_y(angles.y.clamp(5.0, 90.0)));
    set.lights.push(Light { name: "sun".into(), size: 0.04, ..Light::sun(direction, color) });

    let corners = set.floors.iter().flat_map(|floor| floor.shape.triangles.iter().flatten());
    let (room, stations) = (bounds(corners.copied())?, set.stations());
    let sky = tint(whole) * level * AMBIENT;
    Some(Asset::new(Vec::new(), move |_| Ok(bake(&patches, view, sky, room, &stations))))
}

/// An actor dims where the floor is painted dark, and takes colour from below and from each side.
fn bake(
    patches: &[Vec3],
    view: Perspective,
    sky: Vec3,
    [low, high]: [Vec3; 2],
    stations: &[Vec3],
) -> Bake {
    let (camera, whole) = (view.camera(), mean(patches.iter().copied()));
    let color_at = |point: Vec3| {
        let share = camera.project(point).unwrap_or_default() / view.plate;
        let patch = (share * PATCHES.as_vec2()).as_uvec2().min(PATCHES - 1);
        patches[(patch.y * PATCHES.x + patch.x) as usize]
    };
    let usual_floor = mean(stations.iter().map(|station| color_at(station.with_y(0.0))));
    let step = ((high - low) / (PROBES - 1).as_vec3()).max(Vec3::splat(0.01)).with_y(2.0);
    let grid = ProbeGrid { origin: low, step, counts: PROBES };
    let probe = |index: u32| {
        let feet =
            low + step * UVec3::new(index % PROBES.x, 0, index / PROBES.x / PROBES.y).as_vec3();
        let floor = mean([-0.4, 0.0, 0.4].iter().map(|aside| color_at(feet + Vec3::X * *aside)));
        let dimming = libm::powf(brightness(floor) / brightness(usual_floor), 0.6).clamp(0.4, 1.5);
        let beside = |way: Vec3| {
            Irradiance::of_light(way, 0.4 * (color_at(feet + Vec3::Y + 1.5 * way) - whole))
        };
        Irradiance::between(sky * dimming, floor + 0.25 * sky * dimming)
            + beside(Vec3::X)
            + beside(Vec3::NEG_X)
    };

    // The faces of a cube are +X, -X, +Y, -Y, +Z and -Z, and the upper rows of a side come first.
    let texel = |index: usize| match index / 16 {
        2 => sky,
        3 => usual_floor,
        _ if index % 16 < 8 => whole.midpoint(sky),
        _ => usual_floor,
    };
    let levels = CubeMap { side: 4, texels: (0..6 * 16).map(texel).collect() }.levels();
    let reflection =
        Reflection { at: low.midpoint(high) + Vec3::Y, room: [low - 100.0, high + 100.0], levels };
    Bake {
        grid,
        probes: (0..PROBES.element_product()).map(probe).collect(),
        lamps: Vec::new(),
        reflection,
    }
}
