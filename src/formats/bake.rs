//! `light.bake`, as the Blender add-on writes it. `docs/look.md` describes the format.

use glam::{UVec3, Vec3};
use serde::Deserialize;

use crate::content::bake::{Bake, CubeMap, Irradiance, ProbeGrid, Reflection};
use crate::content::composed;
use crate::content::switch::Switch;

const SIGNATURE: &[u8] = b"FOOTBAKE";
const FORMAT: u32 = 1;
const MOST_PROBES: u64 = 16_384;
/// Brighter than this would overflow a half-precision texture.
const BRIGHTEST: f32 = 60_000.0;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Deserialize)]
struct Header {
    origin: Vec3,
    step: Vec3,
    counts: UVec3,
    lamps: Vec<Switch>,
    reflection: ReflectionHeader,
}

#[derive(Deserialize)]
struct ReflectionHeader {
    side: usize,
    at: Vec3,
    r#box: [Vec3; 2],
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!("this bake cannot be read ({cause}); export the scene again")
}

fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.strip_prefix(SIGNATURE)?.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

pub fn read(bytes: &[u8]) -> Result<Bake, String> {
    let (header, body) = split(bytes).ok_or_else(|| broken("it does not begin as one does"))?;
    let Version { format } = serde_json::from_slice(header).map_err(broken)?;
    if format != FORMAT {
        return Err(format!(
            "this bake has format {format}, and this engine reads {FORMAT}; update the engine"
        ));
    }
    let Header { origin, step, counts, lamps, reflection } =
        serde_json::from_slice(header).map_err(broken)?;
    if counts.max_element() > 128
        || !(1..=MOST_PROBES).contains(&counts.as_u64vec3().element_product())
    {
        return Err(broken(format!("it must have from 1 to {MOST_PROBES} probes, and 128 a side")));
    }
    let ReflectionHeader { side, at, r#box: room } = reflection;
    let places = [origin, step, at, room[0], room[1]];
    if step.min_element() <= 0.0 || places.iter().any(|place| place.abs().max_element() > 1e7) {
        return Err(broken("its probes are at no place"));
    }
    if !(8..=128).contains(&side) || !side.is_power_of_two() {
        return Err(broken("its reflection's side must be a power of two from 8 to 128"));
    }

    let probe_count = counts.element_product() as usize;
    let color_count = 9 * probe_count as u64 * (1 + lamps.len() as u64) + 6 * (side * side) as u64;
    if body.len() as u64 != 12 * color_count {
        return Err(broken("its length does not fit its header"));
    }
    let values: Vec<_> =
        body.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    if !values.iter().all(|value| value.is_finite()) {
        return Err(broken("some of its light is no number"));
    }

    let limit = Vec3::splat(BRIGHTEST);
    let colors: Vec<_> =
        values.as_chunks().0.iter().map(|&color| Vec3::from(color).clamp(-limit, limit)).collect();
    let (grids, texels) = colors.split_at(colors.len() - 6 * side * side);
    let mut grids = grids
        .as_chunks()
        .0
        .chunks(probe_count)
        .map(|grid| grid.iter().copied().map(Irradiance).collect());
    let compose = |Switch { prop, state }| Switch {
        prop: composed(&prop),
        state: state.as_deref().map(composed),
    };
    Ok(Bake {
        grid: ProbeGrid { origin, step, counts },
        probes: grids.next().unwrap_or_default(),
        lamps: lamps.into_iter().map(compose).zip(grids).collect(),
        reflection: Reflection {
            at,
            room,
            levels: CubeMap { side, texels: texels.to_vec() }.levels(),
        },
    })
}
