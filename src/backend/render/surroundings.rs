//! The `Surroundings` of `actor.wgsl`: the light that one figure is drawn in.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::backdrop::Backdrop;
use super::figure::Figure;
use super::light_map::FigureMaps;
use super::light_view::MapUniform;
use super::lighting::MOST_MAPPED;
use super::world::LightUniform;
use crate::content::bake::Irradiance;
use crate::frame::Glow;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Surroundings {
    lights: [LightUniform; MOST_MAPPED],
    maps: [MapUniform; MOST_MAPPED],
    ambient: [[Vec4; 7]; 2],
    low_height: f32,
    rise: f32,
    gain: f32,
    roughest: f32,
    fog: Vec4,
    /// Where it was taken, the corners of its room, and its tint with the depth of the shadow.
    reflection: [Vec4; 4],
    shadow: Vec4,
}

fn harmonics(Irradiance(terms): Irradiance) -> [Vec4; 7] {
    let channel = |first: [Vec3; 4], channel: usize| Vec4::from(first.map(|term| term[channel]));
    let linear = [terms[1], terms[2], terms[3], terms[0] - terms[8]];
    let square = [terms[4], terms[5], terms[6], terms[7]];
    let [r, g, b] = [0, 1, 2].map(|index| [channel(linear, index), channel(square, index)]);
    [r[0], g[0], b[0], r[1], g[1], b[1], (3.0 * terms[8]).extend(0.0)]
}

impl Surroundings {
    /// It also gives how many lights it has. Carried lights take the places that the set's leave,
    /// the nearest first, and the rest join the ambient light.
    pub fn new(
        backdrop: &Backdrop,
        figure: &Figure,
        maps: &FigureMaps,
        glows: &[Glow],
    ) -> (Self, usize) {
        let (look, lighting, center) =
            (&backdrop.view.look, &backdrop.lighting, figure.posed.center);
        let mapped = lighting.lights[..lighting.mapped].iter();
        let mut lights: Vec<_> =
            mapped.map(|it| LightUniform::new(&it.light, figure.level(&it.light))).collect();

        let mut near: Vec<_> = figure.near(glows).collect();
        near.sort_by(|a, b| a.position.distance(center).total_cmp(&b.position.distance(center)));
        let mut ambient = figure.ambient;
        for glow in near {
            if lights.len() < backdrop.view.quality.pick([1, MOST_MAPPED, MOST_MAPPED]) {
                lights.push(LightUniform::of_glow(glow, look.gain));
                continue;
            }
            for (point, sum) in &mut ambient {
                let (towards, distance) = (glow.position - *point).normalize_and_length();
                let reach = (1.0 - (distance / glow.range).powi(2)).max(0.0);
                *sum = *sum
                    + Irradiance::of_light(
                        towards,
                        glow.color * look.gain * (reach / distance.max(0.4)).powi(2),
                    );
            }
        }

        let mut surroundings = Self {
            lights: std::array::from_fn(|index| {
                lights.get(index).copied().unwrap_or(LightUniform::DARK)
            }),
            maps: maps.on_figure,
            ambient: ambient.map(|(_, light)| harmonics(light)),
            low_height: ambient[0].0.y,
            rise: (ambient[1].0.y - ambient[0].0.y).max(0.01).recip(),
            gain: look.gain,
            fog: Vec4::W,
            ..Self::zeroed()
        };
        if let Some(fog) = look.fog {
            let clearness = fog.clearness(center.distance(backdrop.view.camera.position()));
            surroundings.fog = (lighting.fog * (1.0 - clearness)).extend(clearness);
        }
        if let Some(bake) = &look.bake {
            // One picture serves the whole room, and every lamp, by taking the colour of the light
            // where the figure is.
            let reflection = &bake.reflection;
            let here = (ambient[0].1 + ambient[1].1).mean() / 2.0;
            let there = bake.grid.sample(&bake.probes, reflection.at).mean();
            let tint = here / there.max(Vec3::splat(1e-9));
            surroundings.reflection = [reflection.at, reflection.room[0], reflection.room[1], tint]
                .map(|it| it.extend(0.0));
            // Its key shadow and the dark under it are taken as one disc between the two.
            let feet = center.with_y(figure.posed.bounds[0].y);
            let key = figure.dark_patches.first().filter(|patch| patch.normal.y > 0.7);
            let (towards, share) =
                key.map_or((Vec3::ZERO, 0.0), |patch| (patch.position - feet, patch.share));
            let radius = 0.8 * figure.posed.radius;
            let middle = feet + towards.with_y(0.0).clamp_length_max(radius / 2.0) * share;
            surroundings.shadow = middle.extend(radius.powi(-2));
            surroundings.reflection[3].w = 0.45 + 0.4 * share;
            surroundings.roughest = (reflection.levels.len() - 1) as f32;
        }
        (surroundings, lights.len())
    }
}
