//! Where each particle of an emitter is at a moment. Each lives over and over, and each life follows
//! from its number alone, so nothing is simulated and nothing is saved.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use super::noise;
use super::scenery::Scenery;
use crate::content::particles::{Emitter, ParticleKind};
use crate::frame::Particle;
use crate::geometry::rect::Rect;
use crate::ui::options::Options;

/// The share of their number and of their speed that reduced motion leaves.
const CALM: f32 = 0.25;
/// In screen pixels. A smaller one is drawn at this size and fainter, or it would sparkle.
const LEAST_RADIUS: f32 = 1.0;

/// A particle in the world.
struct Speck {
    position: Vec3,
    /// Where it has just been.
    tail: Vec3,
    /// These multiply the emitter's.
    radius: f32,
    opacity: f32,
}

/// `age` runs from 0 to 1. `start` is in the emitter's box, and `chance` is its own.
fn speck(emitter: &Emitter, start: Vec3, age: f32, chance: Vec4) -> Speck {
    let (seconds, top) = (age * emitter.life, emitter.bounds[1].y);
    let sway = |rate: f32| {
        let angles =
            chance.truncate() * TAU + seconds * rate * (0.6 + chance.w) * Vec3::new(1.0, 0.7, 1.3);
        angles.map(libm::sinf)
    };
    let (travel, scatter) = (emitter.velocity * seconds, (chance.truncate() - 0.5) * 2.0);
    // It lands where it was meant to, however far the wind takes it.
    let fallen = start.with_y(top) + travel - (emitter.velocity * emitter.life).with_y(0.0);
    let (position, streak, radius, opacity) = match emitter.kind {
        ParticleKind::Rain => (fallen, 0.035, 1.0, 0.5 + chance.w / 2.0),
        ParticleKind::Snow => {
            (fallen + sway(1.2).with_y(0.0) * 0.2, 0.0, 0.5 + chance.w, (age * 8.0).min(1.0))
        }
        ParticleKind::Smoke => {
            let position = start + travel + (scatter * 0.05 * seconds + sway(0.9) * 0.15 * age);
            (position, 0.0, 0.6 + 3.0 * age, (age * 8.0).min(1.0) * (1.0 - age) * (1.0 - age))
        }
        ParticleKind::Sparks => {
            let flight = travel * (0.5 + chance.w) * (1.0 - age / 3.0)
                + scatter.with_y(0.0) * 0.35 * seconds;
            (start + flight + sway(7.0) * 0.05 * age, 0.025, 1.0, 1.0 - age * age)
        }
        ParticleKind::Dust => {
            (start + travel + sway(0.3) * 0.12, 0.0, 0.5 + chance.w, 4.0 * age * (1.0 - age))
        }
    };
    Speck { position, tail: position - emitter.velocity * streak, radius, opacity }
}

/// Those that are on the screen.
pub fn of(emitter: &Emitter, scenery: &Scenery, clock: u64, options: &Options) -> Vec<Particle> {
    let calm = if options.reduced_motion { CALM } else { 1.0 };
    let share = scenery.quality.pick([0.4, 1.0, 1.0]) * calm;
    let lives = noise::seconds(clock) * f64::from(calm / emitter.life);
    let (camera, framing) = (&scenery.shot.camera, scenery.framing);
    let screen = Rect::sized(scenery.content.size.as_vec2());
    let (seed, [low, high]) = (noise::seed(&emitter.switch.prop), emitter.bounds);
    let is_smoke = emitter.kind == ParticleKind::Smoke;

    let particle = |index: u64| {
        // Births are spread evenly, whichever of them the options leave out.
        let time = lives + (index as f64 * 0.618_033_988_749_895).fract();
        let [place, chance] =
            [0, 1].map(|draw| noise::four(seed.wrapping_add(time as u64), 2 * index + draw));
        let speck =
            speck(emitter, low + (high - low) * place.truncate(), time.fract() as f32, chance);
        let project = |point: Vec3| Some(framing.point(camera.project(point)?));
        let ends: [Vec2; 2] = [project(speck.position)?, project(speck.tail)?];
        let (metres, depth) = (emitter.radius * speck.radius, camera.depth_of(speck.position));
        let radius = metres / camera.pixel_size(depth) * framing.zoom;

        let thinning = (radius / LEAST_RADIUS).min(1.0);
        let fog = scenery.shot.fog.map_or(1.0, |fog| fog.clearness(depth));
        // One that brushes the lens would fill the screen.
        let nearness = ((depth - 0.3) / 0.7).clamp(0.0, 1.0);
        let alpha = emitter.opacity * speck.opacity * thinning * fog * nearness;
        let adds = matches!(emitter.kind, ParticleKind::Sparks | ParticleKind::Dust);
        let particle = Particle {
            serial: seed.wrapping_add((time as u64) << 24 | index),
            ends,
            radius: radius.max(LEAST_RADIUS),
            depth,
            softness: metres.max(0.02),
            shape: if is_smoke { 1.0 + 20.0 * place.w + time.fract() as f32 } else { 0.0 },
            color: emitter.color.extend(if adds { 0.0 } else { 1.0 }) * alpha,
        };
        (alpha > 0.002 && particle.bounds().intersection(screen).is_some()).then_some(particle)
    };
    (0..(emitter.count as f32 * share).ceil() as u64).filter_map(particle).collect()
}
