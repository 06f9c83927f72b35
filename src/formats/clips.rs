//! A glTF animation.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::gltf_file::{GltfFile, broken};
use crate::geometry::skeleton::{Channel, Clip, Interpolation, Property};

/// A clip with no name is called by its number, from 0. `places` has the skeleton's number for each
/// of the file's nodes, and `targets` the place of its morph targets among the weights.
pub fn read(
    file: &GltfFile,
    animation: &gltf::Animation,
    places: &BTreeMap<usize, usize>,
    targets: &BTreeMap<usize, std::ops::Range<usize>>,
) -> Result<Clip, String> {
    use gltf::animation::Property::{MorphTargetWeights, Rotation, Scale, Translation};
    let name = animation
        .name()
        .filter(|name| !name.is_empty())
        .map_or_else(|| animation.index().to_string(), str::to_owned);
    let mut clip = Clip { name, seconds: 0.0, channels: Vec::new() };
    for channel in animation.channels() {
        let sampler = channel.sampler();
        let output = sampler.output();
        let vectors = || -> Result<Vec<_>, String> {
            Ok(file.floats::<3>(&output)?.into_iter().map(|v| Vec3::from(v).extend(0.0)).collect())
        };
        let (property, values): (_, Vec<Vec4>) = match channel.target().property() {
            Translation => (Property::Translation, vectors()?),
            Scale => (Property::Scale, vectors()?),
            Rotation => (
                Property::Rotation,
                file.fractions::<4>(&output)?.into_iter().map(Vec4::from).collect(),
            ),
            MorphTargetWeights => (
                Property::Weight,
                file.fractions(&output)?.into_iter().map(|[w]| Vec4::splat(w)).collect(),
            ),
        };
        // Each key of a channel of weights has a value for every morph target.
        let node = channel.target().node().index();
        let moved = if property == Property::Weight {
            targets.get(&node).cloned()
        } else {
            places.get(&node).map(|&place| place..place + 1)
        };
        let Some(moved) = moved.filter(|moved| !moved.is_empty()) else { continue };
        let (interpolation, per_key) = match sampler.interpolation() {
            gltf::animation::Interpolation::Step => (Interpolation::Step, 1),
            gltf::animation::Interpolation::Linear => (Interpolation::Linear, 1),
            gltf::animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let times = file.floats::<1>(&sampler.input())?.into_flattened();
        let are_finite = times.iter().all(|time| time.is_finite())
            && values.iter().all(|value| value.is_finite());
        if times.is_empty()
            || !times.is_sorted()
            || !are_finite
            || values.len() != times.len() * per_key * moved.len()
        {
            return Err(broken(format!(
                "the keys of clip `{}` are incomplete or out of order",
                clip.name
            )));
        }
        clip.seconds = clip.seconds.max(times[times.len() - 1]);
        for node in moved.clone() {
            let values =
                values.iter().skip(node - moved.start).step_by(moved.len()).copied().collect();
            clip.channels.push(Channel {
                node,
                property,
                interpolation,
                times: times.clone(),
                values,
            });
        }
    }

    // Blender keeps an action's own frame numbers, so a clip may begin at any time. A channel with
    // one key says nothing of when.
    let moves = |channel: &&Channel| channel.times.len() > 1;
    let first_keys = clip.channels.iter().filter(moves).map(|channel| channel.times[0]);
    let start = first_keys.reduce(f32::min).unwrap_or(0.0);
    for time in clip.channels.iter_mut().flat_map(|channel| &mut channel.times) {
        *time -= start;
    }
    clip.seconds -= start;
    Ok(clip)
}
