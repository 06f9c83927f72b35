//! What a scene's glTF file holds: cameras, lights, marks, walk area, zones and hidden geometry.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Mat4, Vec3, Vec4};

use crate::geometry::Triangle;
use crate::geometry::boundary::Boundary;
use crate::geometry::camera::Lens;
use crate::geometry::floor::Floor;
use crate::geometry::ray::Ray;
use crate::geometry::walkable::Walkable;

/// Metres to the point that a ray into the sky is taken to mean.
const HORIZON: f32 = 200.0;
/// How many combinations of open floors and radius are kept before they are all forgotten.
const KEPT_AREAS: usize = 64;

/// Which floors and blocks are there, and the bits of a radius.
type AreaKey = (Vec<bool>, u32);

#[derive(Debug, Default)]
pub struct Set {
    pub cameras: BTreeMap<String, (Mat4, Lens)>,
    /// The width over the height of the picture that a camera takes, where its file says.
    pub aspects: BTreeMap<String, f32>,
    /// The first casts the shadows.
    pub lights: Vec<Light>,
    pub marks: BTreeMap<String, Spot>,
    pub solids: Vec<Piece<Vec<Triangle>>>,
    pub floors: Vec<Piece<Floor>>,
    pub blocks: Vec<Piece<Floor>>,
    pub zones: Vec<Piece<Floor>>,
    areas: Mutex<BTreeMap<AreaKey, Arc<Walkable>>>,
}

/// A mesh, and the prop that it is shown and hidden with.
#[derive(Debug)]
pub struct Piece<T> {
    pub prop: String,
    pub shape: Arc<T>,
}

impl Set {
    /// Whether showing or hiding a prop changes where actors can walk.
    pub fn is_ground(&self, prop: &str) -> bool {
        self.floors.iter().chain(&self.blocks).any(|piece| piece.prop == prop)
    }

    /// A few points at chest height where actors are likely to stand. Never empty.
    pub fn probes(&self) -> Vec<Vec3> {
        let triangles: Vec<_> =
            self.floors.iter().flat_map(|floor| &floor.shape.triangles).collect();
        let centers =
            triangles.iter().step_by(triangles.len() / 32 + 1).map(|&&[a, b, c]| (a + b + c) / 3.0);
        let points: Vec<_> = self
            .marks
            .values()
            .map(|spot| spot.position)
            .chain(centers)
            .map(|point| point + Vec3::Y)
            .collect();
        if points.is_empty() { vec![Vec3::Y] } else { points }
    }

    /// The point of the set that a ray from a camera lands on. `prefers_floor` looks through
    /// whatever stands in front of the walk area. Where there is nothing, the ground is taken to be
    /// flat at `level`.
    pub fn point_under(
        &self,
        ray: Ray,
        is_shown: impl Fn(&str) -> bool,
        level: f32,
        prefers_floor: bool,
    ) -> Vec3 {
        let floor = ray.first_hit(
            self.floors
                .iter()
                .filter(|floor| is_shown(&floor.prop))
                .flat_map(|floor| &floor.shape.triangles),
        );
        let solid = self.first_solid(ray, &is_shown).filter(|_| !prefers_floor || floor.is_none());
        let flat = Some((level - ray.origin.y) / ray.direction.y)
            .filter(|distance| (0.0..HORIZON).contains(distance));
        ray.at(floor.into_iter().chain(solid).reduce(f32::min).or(flat).unwrap_or(HORIZON))
    }

    pub fn first_solid(&self, ray: Ray, is_shown: impl Fn(&str) -> bool) -> Option<f32> {
        ray.first_hit(
            self.solids
                .iter()
                .filter(|solid| is_shown(&solid.prop))
                .flat_map(|solid| solid.shape.iter()),
        )
    }

    /// Where a body of `radius` can walk while the props that `is_shown` accepts are there.
    pub fn walkable(&self, is_shown: impl Fn(&str) -> bool, radius: f32) -> Arc<Walkable> {
        self.walkable_with(&is_shown, &is_shown, radius)
    }

    /// The same, with floors and blocks told apart.
    pub fn walkable_with(
        &self,
        has_floor: impl Fn(&str) -> bool,
        has_block: impl Fn(&str) -> bool,
        radius: f32,
    ) -> Arc<Walkable> {
        let open = self
            .floors
            .iter()
            .map(|floor| has_floor(&floor.prop))
            .chain(self.blocks.iter().map(|block| has_block(&block.prop)))
            .collect();
        let shapes = |pieces: &[Piece<Floor>], is_there: &dyn Fn(&str) -> bool| {
            pieces
                .iter()
                .filter(|piece| is_there(&piece.prop))
                .map(|piece| piece.shape.clone())
                .collect()
        };
        let mut areas = self.areas.lock().unwrap_or_else(PoisonError::into_inner);
        if areas.len() > KEPT_AREAS {
            areas.clear();
        }
        let build = || {
            Arc::new(Walkable::new(
                Arc::new(Boundary::new(
                    shapes(&self.floors, &has_floor),
                    shapes(&self.blocks, &has_block),
                )),
                radius.into(),
            ))
        };
        areas.entry((open, radius.to_bits())).or_insert_with(build).clone()
    }
}

/// A place and a direction to stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub position: Vec3,
    /// Radians about +Y; zero faces +Z.
    pub heading: f32,
}

impl Spot {
    pub fn facing(&self) -> Vec3 {
        Vec3::new(self.heading.sin(), 0.0, self.heading.cos())
    }

    /// The heading that looks from here at a point; unchanged if the point is right here.
    pub fn heading_to(&self, point: Vec3) -> f32 {
        let line = point - self.position;
        if line.x.hypot(line.z) < 1e-3 { self.heading } else { line.x.atan2(line.z) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub position: Vec3,
    /// The way the light travels, for a sun or a spot.
    pub direction: Vec3,
    /// The linear colour of a white surface that faces the light; for a point or spot, from 1 m
    /// away.
    pub color: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Sun,
    Point,
    /// The cosines of the angles at which the light starts to fade and is gone.
    Spot {
        inner: f32,
        outer: f32,
    },
}

impl Light {
    /// The position with w = 1 or, for a sun, the direction towards it with w = 0.
    pub fn source(&self) -> Vec4 {
        if self.kind == LightKind::Sun {
            (-self.direction).extend(0.0)
        } else {
            self.position.extend(1.0)
        }
    }

    /// How bright a white surface at `point` is when it faces the light.
    pub fn strength_at(&self, point: Vec3) -> f32 {
        let line = point - self.position;
        let falloff = match self.kind {
            LightKind::Sun => 1.0,
            LightKind::Spot { outer, .. }
                if line.normalize_or_zero().dot(self.direction) < outer =>
            {
                0.0
            }
            _ => line.length_squared().max(0.01).recip(),
        };
        self.color.element_sum() / 3.0 * falloff
    }
}
