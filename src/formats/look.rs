//! The keys that tell how a scene's pictures were made: film, bake, lights, depth, fog and focus.

use std::sync::Arc;

use glam::Vec3;

use super::depth::{self, DepthScale};
use super::field::Field;
use super::table::{At, Color, Either, FilePath, Key, table};
use super::{bake, picture, set};
use crate::content::asset::{Asset, ReadFile};
use crate::content::bake::Bake;
use crate::content::depth::DepthLevels;
use crate::content::film::{FilmTable, linear};
use crate::content::light::{CarriedLight, Flicker, LightKind};
use crate::content::look::{Focus, Fog, Mirror};
use crate::content::problem::unknown;
use crate::content::set::Set;
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

/// A depth map counts as one asset for each of these that it has.
const TEXELS_OF_AN_ASSET: u32 = 1 << 20;
/// The most that a depth image keeps at low quality.
const COARSE_ROWS: u32 = 1440;

table!(FilmKeys {
    /// A picture that gives the finished colour for any light. By default it is plain sRGB.
    table: FilePath,
    /// Stops by which all light is brightened first.
    exposure: f32 [-32, 32],
});

table!(DepthTable {
    /// A grey picture, best of 16 bits, or an OpenEXR file. Required.
    image!: FilePath,
    /// The metres that black stands for. An OpenEXR file that holds metres needs neither.
    near: f32 [0, 1e6],
    /// The metres that white stands for. Swap the two if white is near.
    far: f32 [0, 1e6],
    /// Whether distances are from the camera itself, as in a mist pass, and not along its axis.
    radial: bool,
});

table!(FogTable {
    /// As the background shows it where it hides all else. Required.
    color!: Color,
    /// For each metre. At 0.1, a third of an actor shows through 11 m of it. Required.
    density!: f32 [0, 100],
    /// Metres from the camera at which it begins.
    start: f32 [0, 1e6],
});

table!(FocusTable {
    /// Metres from the camera to what is sharp. Required.
    distance!: f32 [0, 1e6],
    /// How wide a point on the horizon is blurred, in heights of the picture. Required.
    blur!: f32 [0, 100],
});

table!(MirrorTable {
    /// The share of the light that it reflects straight on: 0.04 for water, 0.9 for a mirror, which is the default.
    reflectance: f32 [0, 1],
    /// From 0, the default, to 1. It blurs the reflection.
    roughness: f32 [0, 1],
});

table!(LightTable {
    /// Lux for a sun, and otherwise candela. It takes the place of the set's own, and keeps its colour.
    intensity: f32 [0, 1e9],
    /// Metres. The larger a lamp is, the softer are its shadows.
    radius: f32 [0, 1000],
    /// The same for a sun: the degrees that it fills of the sky.
    angle: f32 [0, 110],
    /// Whether it casts shadows.
    shadows: bool,
});

table!(CarriedLightTable {
    /// Candela, in the scene's units: Blender's 10 W is 540. Required.
    intensity!: f32 [0, 1e9],
    /// By default white.
    color: Color,
    /// Metres from the model's origin, as it is scaled in the game.
    at: Vec3 [-100, 100],
    /// Metres at which it has faded away. By default 5.
    range: f32 [0.1, 1000],
    /// The share of its light that it may lose as it flickers.
    flicker: f32 [0, 1],
    /// Changes a second. By default 8.
    flicker_rate: f32 [0.01, 60],
});

impl FogTable<'_> {
    pub fn fog(&self) -> Option<Fog> {
        let start = self.start.unwrap_or(0.0);
        Some(Fog { color: (*self.color)?.rgb(), density: (*self.density)?, start })
    }
}

impl FocusTable<'_> {
    pub fn focus(&self) -> Option<Focus> {
        Some(Focus { distance: (*self.distance)?, blur: (*self.blur)? })
    }
}

impl CarriedLightTable<'_> {
    pub fn light(&self) -> Option<CarriedLight> {
        Some(CarriedLight {
            offset: self.at.unwrap_or_default(),
            color: set::lit_color(
                linear(self.color.map_or([255; 3], Color::rgb)),
                (*self.intensity)?,
            ),
            range: self.range.unwrap_or(5.0),
            flicker: flicker(&self.flicker, &self.flicker_rate),
        })
    }
}

pub fn flicker(depth: &Key<f32>, rate: &Key<f32>) -> Flicker {
    Flicker { depth: depth.unwrap_or(0.0), rate: rate.unwrap_or(8.0) }
}

/// A handle to a file that is known to decode.
fn checked<T>(key: &Key<FilePath>, decode: fn(&[u8]) -> Result<T, String>) -> Option<Arc<Asset<T>>>
where
    T: 'static,
{
    let file = key.path()?;
    let known = key
        .field?
        .reader
        .derive(&file, "soundness", &(), |read| decode(&read(&file)?).map(drop))?;
    Some(Asset::new(known.files, move |read| decode(&read(&file)?)))
}

pub fn read_film(key: &Key<FilePath>) -> Option<Arc<Asset<FilmTable>>> {
    checked(key, |bytes| FilmTable::new(&picture::decode_with(bytes, picture::Tags::None)?))
}

pub fn read_bake(key: &Key<FilePath>) -> Option<Arc<Asset<Bake>>> {
    checked(key, bake::read)
}

/// `place` is the part of the camera's plate that it covers.
pub fn read_depth(
    key: &Key<Either<FilePath, DepthTable>>,
    camera: &Camera,
    place: Rect,
) -> Option<DepthLevels> {
    let field = key.field?;
    let (file, ends, is_radial) = match key.as_ref()? {
        Either::First(file) => (file.0.clone(), [None; 2], false),
        Either::Second(table) => {
            (table.image.path()?, [*table.near, *table.far], *table.radial == Some(true))
        }
    };
    let known = field.reader.derive(&file, "depth", &(), |read| {
        let bytes = read(&file)?;
        Ok((
            depth::read(&bytes, DepthScale { range: None, radial: None })?.size,
            depth::is_exr(&bytes),
        ))
    })?;
    let (size, holds_metres) = known.value;
    let range = match ends {
        [Some(near), Some(far)] if near != far => Some([near, far]),
        [None, None] if holds_metres => None,
        _ => {
            return field.fail(
                "say what distances this image's black and white stand for, as in { image = \"depth.png\", near = 1, far = 30 }",
            );
        }
    };

    let (stretch, shape) = (size.as_vec2() / place.size(), place.size());
    if (stretch.x / stretch.y - 1.0).abs() > 0.01 + 2.0 / shape.min_element() {
        field.advise(format!(
            "{file} is {}x{}, but its picture is {:.0}x{:.0}, so it is stretched; render the two alike",
            size.x, size.y, shape.x, shape.y
        ));
    }
    let scale = DepthScale { range, radial: is_radial.then_some((*camera, place)) };
    let level = |side: u32| {
        let (file, texels) = (file.clone(), size.element_product() / side.pow(2));
        let weight = texels.div_ceil(TEXELS_OF_AN_ASSET) as usize;
        Asset::weighing(weight, known.files.clone(), move |read: &ReadFile| {
            let map = depth::read(&read(&file)?, scale)?;
            Ok(if side > 1 { map.thinned(side) } else { map })
        })
    };
    let (fine, side) = (level(1), size.y.div_ceil(COARSE_ROWS));
    Some(DepthLevels { coarse: if side > 1 { level(side) } else { fine.clone() }, fine })
}

pub fn read_mirror(
    At { field, value: table }: &At<MirrorTable>,
    set: &Set,
) -> Option<(String, Mirror)> {
    if !has_name(*field, "mesh of the set called", set.solid_switches.iter().map(|it| &it.prop)) {
        return None;
    }
    let mirror = Mirror {
        reflectance: table.reflectance.unwrap_or(0.9),
        roughness: table.roughness.unwrap_or(0.0),
    };
    Some((field.key.to_owned(), mirror))
}

pub fn read_light(At { field, value: table }: &At<LightTable>, set: &mut Set) {
    has_name(*field, "light", set.lights.iter().map(|light| &light.name));
    for light in set.lights.iter_mut().filter(|light| light.name == field.key) {
        let angle = table.angle.map(|degrees| libm::tanf(degrees.to_radians() / 2.0));
        let (size, stray, remedy) = match light.kind {
            LightKind::Sun => {
                (angle, table.radius.field, "a sun has no `radius`; give it an `angle`")
            }
            _ => (
                *table.radius,
                table.angle.field,
                "only a sun has an `angle`; give this a `radius`",
            ),
        };
        if let Some(stray) = stray {
            stray.fail_key(remedy);
        }
        if let Some(intensity) = *table.intensity {
            let hue = light.color / light.color.max_element();
            light.color = set::lit_color(if hue.is_finite() { hue } else { Vec3::ONE }, intensity);
        }
        light.size = size.unwrap_or(light.size);
        light.casts_shadows = table.shadows.unwrap_or(light.casts_shadows);
    }
}

/// Reports a table whose key is none of the `known` names.
fn has_name<'a>(field: Field, kind: &str, known: impl Iterator<Item = &'a String> + Clone) -> bool {
    let is_known = known.clone().any(|name| name == field.key);
    if !is_known {
        field.fail_key(unknown(kind, field.key, known));
    }
    is_known
}
