//! What a scene's glTF file holds: cameras, lights, marks, walk area, zones and hidden geometry.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::light::Light;
use super::switch::Switch;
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

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Set {
    pub cameras: BTreeMap<String, (Mat4, Lens)>,
    /// The width over the height of the picture that a camera takes, where its file says.
    pub aspects: BTreeMap<String, f32>,
    /// The key light comes first.
    pub lights: Vec<Light>,
    pub marks: BTreeMap<String, Spot>,
    /// What each piece of hidden geometry comes and goes with. The meshes are an asset of the scene.
    pub solid_switches: Vec<Switch>,
    pub floors: Vec<Piece<Floor>>,
    pub blocks: Vec<Piece<Floor>>,
    pub zones: Vec<Piece<Floor>>,
    /// The extensions of its file that are not read, but for those of materials, which no set shows.
    pub ignored: Vec<String>,
    #[serde(skip)]
    areas: Mutex<BTreeMap<AreaKey, Arc<Walkable>>>,
}

/// A mesh, and the prop that it is shown and hidden with.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece<T> {
    pub prop: String,
    pub shape: Arc<T>,
}

/// A scene's hidden geometry.
#[derive(Debug, Default)]
pub struct Solids(pub Vec<Solid>);

#[derive(Debug)]
pub struct Solid {
    pub switch: Switch,
    pub shape: Arc<Vec<Triangle>>,
    /// False for one that is in no picture and only keeps light out, as a fourth wall does.
    pub is_seen: bool,
    pub casts_shadows: bool,
}

impl Solids {
    /// The distance along a ray to the nearest that is seen.
    pub fn first_hit(&self, ray: Ray, is_on: impl Fn(&Switch) -> bool) -> Option<f32> {
        let shown = self.0.iter().filter(|solid| solid.is_seen && is_on(&solid.switch));
        ray.first_hit(shown.flat_map(|solid| solid.shape.iter()))
    }

    /// The triangles that may come within `reach` of a point.
    pub fn near(&self, point: Vec3, reach: f32, is_on: impl Fn(&Switch) -> bool) -> Vec<[Vec3; 3]> {
        let shown = self.0.iter().filter(|solid| solid.is_seen && is_on(&solid.switch));
        let is_near = |&&[a, b, c]: &&[Vec3; 3]| {
            a.min(b).min(c).cmple(point + reach).all() && a.max(b).max(c).cmpge(point - reach).all()
        };
        shown.flat_map(|solid| solid.shape.iter()).filter(is_near).copied().collect()
    }
}

impl Set {
    /// Whether showing or hiding a prop changes where actors can walk.
    pub fn is_ground(&self, prop: &str) -> bool {
        self.floors.iter().chain(&self.blocks).any(|piece| piece.prop == prop)
    }

    /// A few points at chest height where actors are likely to stand. Never empty.
    pub fn stations(&self) -> Vec<Vec3> {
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

    /// The point of the set that a ray from a camera lands on, given the distance at which it meets
    /// hidden geometry. Where there is nothing, the ground is taken to be flat at `level`.
    pub fn point_under(
        &self,
        ray: Ray,
        solid: Option<f32>,
        is_shown: impl Fn(&str) -> bool,
        level: f32,
    ) -> Vec3 {
        let floor = self.first_floor(ray, is_shown);
        let flat = Some((level - ray.origin.y) / ray.direction.y)
            .filter(|distance| (0.0..HORIZON).contains(distance));
        ray.at(floor.into_iter().chain(solid).reduce(f32::min).or(flat).unwrap_or(HORIZON))
    }

    /// The distance along a ray to the walk area.
    pub fn first_floor(&self, ray: Ray, is_shown: impl Fn(&str) -> bool) -> Option<f32> {
        let floors = self.floors.iter().filter(|floor| is_shown(&floor.prop));
        ray.first_hit(floors.flat_map(|floor| &floor.shape.triangles))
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub position: Vec3,
    /// Radians about +Y; zero faces +Z.
    pub heading: f32,
}

impl Spot {
    pub fn facing(&self) -> Vec3 {
        Vec3::new(libm::sinf(self.heading), 0.0, libm::cosf(self.heading))
    }

    /// The heading that looks from here at a point; unchanged if the point is right here.
    pub fn heading_to(&self, point: Vec3) -> f32 {
        let line = point - self.position;
        if libm::hypotf(line.x, line.z) < 1e-3 {
            self.heading
        } else {
            libm::atan2f(line.x, line.z)
        }
    }
}
