//! The light of a room as its renderer saw it: all but what comes straight from the set's lights.

use std::ops::{Add, Mul};

use glam::{UVec3, Vec3};

use super::film::corners;
use super::switch::Switch;

/// The colour of a white, matte surface for each way that it may face. These are the factors of
/// 1, x, y, z, xy, yz, xz, x² - z² and 3y² - 1: the first nine spherical harmonics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Irradiance(pub [Vec3; 9]);

fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, x * z, x * x - z * z, 3.0 * y * y - 1.0]
}

impl Irradiance {
    /// Of one colour from above, and another from below.
    pub fn between(sky: Vec3, ground: Vec3) -> Self {
        let mut terms = [Vec3::ZERO; 9];
        (terms[0], terms[2]) = (sky.midpoint(ground), (sky - ground) / 2.0);
        Self(terms)
    }

    /// Of a light in one direction, which gives `color` to a surface that faces it.
    pub fn of_light(towards: Vec3, color: Vec3) -> Self {
        // The series of a cosine that is cut off at zero.
        const SECOND: f32 = 5.0 / 16.0;
        const FACTORS: [f32; 9] = [
            0.25,
            0.5,
            0.5,
            0.5,
            3.0 * SECOND,
            3.0 * SECOND,
            3.0 * SECOND,
            0.75 * SECOND,
            0.25 * SECOND,
        ];
        let terms = basis(towards);
        Self(std::array::from_fn(|index| color * terms[index] * FACTORS[index]))
    }

    pub fn facing(&self, normal: Vec3) -> Vec3 {
        let terms = self.0.iter().zip(basis(normal));
        terms.map(|(&factor, term)| factor * term).sum::<Vec3>().max(Vec3::ZERO)
    }

    /// Over all directions.
    pub fn mean(&self) -> Vec3 {
        self.0[0].max(Vec3::ZERO)
    }
}

impl Add for Irradiance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Mul<f32> for Irradiance {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|term| term * factor))
    }
}

/// Where the probes stand.
#[derive(Clone, Copy, Debug)]
pub struct ProbeGrid {
    pub origin: Vec3,
    pub step: Vec3,
    pub counts: UVec3,
}

impl ProbeGrid {
    /// `probes` has one for each point of the grid. Outside it, the nearest count.
    pub fn sample(&self, probes: &[Irradiance], point: Vec3) -> Irradiance {
        let around = corners((point - self.origin) / self.step, self.counts);
        around.fold(Irradiance::default(), |sum, (index, weight)| sum + probes[index] * weight)
    }
}

#[derive(Debug)]
pub struct Bake {
    pub grid: ProbeGrid,
    /// With every switched light off. X runs fastest, then Y.
    pub probes: Vec<Irradiance>,
    /// What each switched light adds.
    pub lamps: Vec<(Switch, Vec<Irradiance>)>,
    pub reflection: Reflection,
}

/// All that can be seen from one point.
#[derive(Debug)]
pub struct Reflection {
    pub at: Vec3,
    /// The box of the room that it shows.
    pub room: [Vec3; 2],
    /// Sharpest first. Each is half as wide as the one before, and for a rougher surface.
    pub levels: Vec<CubeMap>,
}

/// The faces +X, -X, +Y, -Y, +Z and -Z, each row by row.
#[derive(Clone, Debug)]
pub struct CubeMap {
    pub side: usize,
    pub texels: Vec<Vec3>,
}

impl CubeMap {
    /// The way to a texel's middle, as far as the cube's face.
    fn line_to(&self, index: usize) -> Vec3 {
        let [u, v] = [index % self.side, index / self.side % self.side]
            .map(|step| (2 * step + 1) as f32 / self.side as f32 - 1.0);
        Vec3::from(match index / self.side / self.side {
            0 => [1.0, -v, -u],
            1 => [-1.0, -v, u],
            2 => [u, 1.0, v],
            3 => [u, -1.0, -v],
            4 => [u, -v, 1.0],
            _ => [-u, -v, -1.0],
        })
    }

    fn halved(&self) -> Self {
        let side = self.side / 2;
        let mean = |index: usize| {
            let first = index / side * 2 * self.side + index % side * 2;
            [0, 1, self.side, self.side + 1]
                .map(|step| self.texels[first + step])
                .iter()
                .sum::<Vec3>()
                / 4.0
        };
        Self { side, texels: (0..6 * side * side).map(mean).collect() }
    }

    /// As a surface of some roughness reflects it when seen straight on.
    fn blurred(&self, roughness: f32) -> Self {
        let ways: Vec<_> = (0..self.texels.len())
            .map(|index| {
                let (way, length) = self.line_to(index).normalize_and_length();
                (way, (length * length * length).recip())
            })
            .collect();
        let width = roughness * roughness * roughness * roughness;
        let blur = |&(normal, _): &(Vec3, f32)| {
            let (mut sum, mut total) = (Vec3::ZERO, 0.0);
            for (&(way, solid_angle), &texel) in ways.iter().zip(&self.texels) {
                let cosine = normal.dot(way);
                let spread = (1.0 + cosine) / 2.0 * (width - 1.0) + 1.0;
                let weight = cosine.max(0.0) * solid_angle / (spread * spread);
                (sum, total) = (sum + texel * weight, total + weight);
            }
            sum / total
        };
        Self { side: self.side, texels: ways.iter().map(blur).collect() }
    }

    /// Itself, then halves down to a side of 4, which is for a roughness of 1. A level is for the
    /// roughness 4 / side. The widest are sharp enough that halving them is blur enough.
    pub fn levels(self) -> Vec<Self> {
        let halves =
            std::iter::successors(Some(self), |last| (last.side > 4).then(|| last.halved()));
        let blur =
            |map: Self| if map.side <= 16 { map.blurred(4.0 / map.side as f32) } else { map };
        halves.map(blur).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lights_harmonics_are_within_a_tenth_of_its_cosine() {
        let towards = Vec3::new(0.3, -0.5, 0.8).normalize();
        let irradiance = Irradiance::of_light(towards, Vec3::ONE);
        let cube = CubeMap { side: 6, texels: Vec::new() };
        for normal in (0..216).map(|index| cube.line_to(index).normalize()) {
            let error = irradiance.facing(normal).x - normal.dot(towards).max(0.0);
            assert!(error.abs() < 0.1, "{error} facing {normal}");
        }
    }

    #[test]
    fn the_roughest_level_is_what_a_matte_surface_gets() {
        let mut map = CubeMap { side: 16, texels: Vec::new() };
        let is_sky = |index| f32::from(map.line_to(index).y > 0.0);
        map.texels = (0..6 * 256).map(|index| Vec3::splat(is_sky(index))).collect();
        let roughest = map.levels().pop().unwrap();
        for (index, texel) in roughest.texels.iter().enumerate() {
            let wanted = 0.5 + roughest.line_to(index).normalize().y / 2.0;
            assert!((texel.x - wanted).abs() < 0.02, "{texel} for {wanted}");
        }
    }
}
