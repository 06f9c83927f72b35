//! How a view is lit: which of its lights matter, what stands in their way, and its ambient light.
//! All light here has been multiplied by the film's exposure.

use std::sync::Arc;

use glam::{U8Vec3, UVec3, Vec3};

use super::ambient::Ambient;
use crate::content::bake::{Irradiance, ProbeGrid};
use crate::content::film::undevelop;
use crate::content::light::{Light, LightKind};
use crate::frame::ShotView;
use crate::geometry::Triangle;
use crate::geometry::ray::Ray;

/// The length of the array in `world.wgsl`. Weaker lights than these are left off the set.
pub const MOST_LIGHTS: usize = 8;
/// The length of those in `actor.wgsl`.
pub const MOST_MAPPED: usize = 4;
/// Where the set lets a light reach less than this share of the places to stand, it may be boxed
/// in, as a bulb is by its lantern.
const LEAST_EXPOSURE: f32 = 0.05;
/// Metres round a bulb in which its lantern is looked for.
const LANTERN: f32 = 0.5;
/// A light with less than this share of the strongest gets no shadows of its own.
const LEAST_SHARE: f32 = 0.04;
/// A light whose radius is more than this share of its distance casts shadows that are too soft for
/// a stencil.
const SMALL_LIGHT: f32 = 0.015;
const MOST_STATIONS: usize = 16;

pub struct ShotLight {
    pub light: Light,
    /// The part of the set that keeps it off things.
    pub blockers: Arc<Vec<Triangle>>,
    /// The share of the places to stand that it reaches, and its mean strength there.
    pub exposure: f32,
    strength: f32,
    pub is_large: bool,
}

pub struct Lighting {
    /// Never empty. The first is the key light, which is black in a view that has none.
    pub lights: Vec<ShotLight>,
    /// How many, from the first on, have shadows of their own.
    pub mapped: usize,
    pub ambient: Ambient,
    pub grid: ProbeGrid,
    /// With the lamps that are on. A view with no bake has one.
    pub probes: Vec<Irradiance>,
    /// The light of fog that hides all else.
    pub fog: Vec3,
    /// The middle of the places to stand.
    pub middle: Vec3,
}

/// The share of some points that a light reaches past the triangles.
pub fn exposure(light: &Light, points: &[Vec3], triangles: &[Triangle]) -> f32 {
    let is_lit = |&&origin: &&Vec3| {
        let ray = Ray { origin, direction: light.line_from(origin) };
        ray.first_hit(triangles).is_none_or(|distance| distance * light.source().w >= 1.0)
    };
    points.iter().filter(is_lit).count() as f32 / points.len().max(1) as f32
}

/// Those that are in view, if any are.
fn stations(view: &ShotView) -> Vec<Vec3> {
    let is_seen =
        |point: &&Vec3| view.camera.planes().iter().all(|plane| plane.dot(point.extend(1.0)) > 0.0);
    let seen: Vec<_> = view.stations.iter().filter(is_seen).copied().collect();
    let all = if seen.is_empty() || !view.look.has_soft_shadows { &view.stations } else { &seen };
    let step = if view.look.has_soft_shadows { all.len() / MOST_STATIONS + 1 } else { 1 };
    all.iter().step_by(step).copied().collect()
}

impl ShotLight {
    /// One that nothing blocks.
    fn new(light: Light, stations: &[Vec3], middle: Vec3) -> Self {
        let strength = stations.iter().map(|&point| light.strength_at(point)).sum();
        let is_large = light.size > SMALL_LIGHT * light.line_from(middle).length();
        Self { light, blockers: Arc::default(), exposure: 1.0, strength, is_large }
    }

    /// A set that lets hardly any of a light through may be wrong about it. With a bake, only a
    /// lantern round a bulb is doubted, since the sun may really be shut out of a room.
    fn block(&mut self, set: &Arc<Vec<Triangle>>, stations: &[Vec3], is_baked: bool) {
        let light = &self.light;
        if !light.casts_shadows {
            return;
        }
        (self.blockers, self.exposure) = (set.clone(), exposure(light, stations, set));
        if self.exposure < LEAST_EXPOSURE && !is_baked {
            (self.blockers, self.exposure) = (Arc::default(), 1.0);
        } else if self.exposure < LEAST_EXPOSURE && light.kind != LightKind::Sun {
            let is_far = |triangle: &&Triangle| {
                triangle.iter().any(|corner| corner.distance(light.position) > LANTERN + light.size)
            };
            self.blockers = Arc::new(set.iter().filter(is_far).copied().collect());
            self.exposure = exposure(light, stations, &self.blockers);
        }
        // Some of it may still get in between the places that were tried.
        self.strength *= self.exposure.max(LEAST_EXPOSURE);
    }
}

impl Lighting {
    pub fn new(view: &ShotView, ambient: Ambient) -> Self {
        let (look, stations) = (&view.look, stations(view));
        let middle = stations.iter().sum::<Vec3>() / stations.len().max(1) as f32;
        let exposed = |light: &Light| Light { color: light.color * look.gain, ..light.clone() };
        let mut lights: Vec<_> =
            view.lights.iter().map(|it| ShotLight::new(exposed(it), &stations, middle)).collect();
        if lights.is_empty() {
            let dark = Light { casts_shadows: false, ..Light::sun(Vec3::NEG_Y, Vec3::ZERO) };
            lights.push(ShotLight::new(dark, &stations, middle));
        }

        let casting = view.solids.iter().filter(|solid| solid.casts_shadows);
        let set = Arc::new(casting.flat_map(|solid| solid.shape.iter().copied()).collect());
        let (is_baked, mut mapped) = (look.bake.is_some(), 1);
        if look.has_soft_shadows {
            let by_strength = |a: &ShotLight, b: &ShotLight| b.strength.total_cmp(&a.strength);
            let free = usize::from(look.has_chosen_key);
            lights[free..].sort_by(by_strength);
            let count = lights.len().min(2 * MOST_LIGHTS);
            for light in &mut lights[..count] {
                light.block(&set, &stations, is_baked);
            }
            lights[free.min(count)..count].sort_by(by_strength);
            let least = lights.iter().map(|it| it.strength).fold(0.0, f32::max) * LEAST_SHARE;
            let most = view.quality.pick([1, 3, MOST_MAPPED]);
            mapped +=
                lights[1..].iter().take(most - 1).take_while(|it| it.strength > least).count();
        } else {
            lights[0].block(&set, &stations, is_baked);
        }
        for light in &mut lights {
            light.is_large &= look.has_soft_shadows && view.quality.pick([false, true, true]);
        }

        let (grid, probes) = probes(view, ambient);
        let fog = look
            .fog
            .map(|fog| undevelop(look.film.as_deref(), U8Vec3::from(fog.color).as_vec3() / 255.0));
        Self { lights, mapped, ambient, grid, probes, fog: fog.unwrap_or_default(), middle }
    }

    pub fn key(&self) -> &ShotLight {
        &self.lights[0]
    }
}

fn probes(view: &ShotView, ambient: Ambient) -> (ProbeGrid, Vec<Irradiance>) {
    let Some(bake) = &view.look.bake else {
        let grid = ProbeGrid { origin: Vec3::ZERO, step: Vec3::ONE, counts: UVec3::ONE };
        return (grid, vec![Irradiance::between(ambient.sky, ambient.ground)]);
    };
    let mut probes = bake.probes.clone();
    for ((_, added), _) in
        bake.lamps.iter().zip(&view.look.are_lamps_on).filter(|(_, is_on)| **is_on)
    {
        for (probe, &added) in probes.iter_mut().zip(added) {
            *probe = *probe + added;
        }
    }
    (bake.grid, probes.into_iter().map(|probe| probe * view.look.gain).collect())
}
