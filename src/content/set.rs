//! What a scene's glTF file holds: cameras, lights, marks, walk area, zones and hidden geometry.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::light::Light;
use super::problem::Problem;
use super::switch::Switch;
use crate::geometry::Triangle;
use crate::geometry::boundary::Boundary;
use crate::geometry::camera::Lens;
use crate::geometry::floor::Floor;
use crate::geometry::ray::Ray;
use crate::geometry::stack::Stack;
use crate::geometry::terrain::{Passage, Terrain};

/// Metres to the point that a ray into the sky is taken to mean.
const HORIZON: f32 = 200.0;
/// How many combinations of open floors and radius are kept before they are all forgotten.
const KEPT_AREAS: usize = 64;

/// Which floors, blocks and links are there, and the bits of a radius.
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
    /// The parts of its floors that have a material, whose name stands in for the prop's.
    pub surfaces: Vec<Piece<Floor>>,
    #[serde(skip)]
    pub links: Vec<Link>,
    /// Floors this far apart cross. With none, the highest always counts.
    #[serde(skip)]
    pub headroom: Option<f32>,
    /// The extensions of its file that are not read, but for those of materials, which no set shows.
    pub ignored: Vec<String>,
    #[serde(skip)]
    areas: Mutex<BTreeMap<AreaKey, Arc<Terrain>>>,
    #[serde(skip)]
    stack: OnceLock<Arc<Stack>>,
}

/// A ladder, or any other way between two marks that is not along the floor.
#[derive(Debug)]
pub struct Link {
    pub prop: String,
    pub ends: [Spot; 2],
    pub is_one_way: bool,
    pub clip: Option<String>,
    /// Metres a second.
    pub speed: f32,
    /// Where the files declare it.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read it"))]
    pub source: Problem,
}

/// A mesh, and the prop that it is shown and hidden with.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece<T> {
    pub prop: String,
    /// For one that moves with its prop, the state in which it is here.
    pub state: Option<String>,
    pub shape: Arc<T>,
}

impl<T> Piece<T> {
    pub fn new(prop: &str, shape: T) -> Self {
        Self { prop: prop.to_owned(), state: None, shape: Arc::new(shape) }
    }
}

/// A scene's hidden geometry.
#[derive(Debug, Default)]
pub struct Solids(pub Vec<Solid>);

#[derive(Clone, Debug)]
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
            || self.links.iter().any(|link| link.prop == prop)
    }

    /// All its floors, hidden or not.
    pub fn stack(&self) -> &Arc<Stack> {
        let floors = || self.floors.iter().map(|floor| floor.shape.clone()).collect();
        self.stack.get_or_init(|| Arc::new(Stack::surveyed(floors(), self.headroom)))
    }

    /// Whether a floor, block or zone lies at a point, on that point's own storey.
    pub fn covers(&self, piece: &Piece<Floor>, point: Vec3) -> bool {
        self.stack().covers(&piece.shape, crate::geometry::ground(point), point.y)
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
        is_shown: impl Fn(&Piece<Floor>) -> bool,
        level: f32,
    ) -> Vec3 {
        let floor = self.first_floor(ray, is_shown);
        let flat = Some((level - ray.origin.y) / ray.direction.y)
            .filter(|distance| (0.0..HORIZON).contains(distance));
        ray.at(floor.into_iter().chain(solid).reduce(f32::min).or(flat).unwrap_or(HORIZON))
    }

    /// The distance along a ray to the walk area.
    pub fn first_floor(&self, ray: Ray, is_shown: impl Fn(&Piece<Floor>) -> bool) -> Option<f32> {
        let floors = self.floors.iter().filter(|floor| is_shown(floor));
        ray.first_hit(floors.flat_map(|floor| &floor.shape.triangles))
    }

    /// Where a body of `radius` can walk with some of the floors, blocks and links.
    pub fn terrain(
        &self,
        has_floor: impl Fn(&Piece<Floor>) -> bool,
        has_block: impl Fn(&Piece<Floor>) -> bool,
        has_link: impl Fn(&str) -> bool,
        radius: f32,
    ) -> Arc<Terrain> {
        let open: Vec<_> = (self.floors.iter().map(has_floor))
            .chain(self.blocks.iter().map(has_block))
            .chain(self.links.iter().map(|link| has_link(&link.prop)))
            .collect();
        let mut areas = self.areas.lock().unwrap_or_else(PoisonError::into_inner);
        if areas.len() > KEPT_AREAS {
            areas.clear();
        }
        let build = |(open, _): &AreaKey| {
            let mut open = open.iter();
            let [floors, blocks] = [&self.floors, &self.blocks].map(|pieces| {
                let there = pieces.iter().zip(&mut open).filter(|(_, is_there)| **is_there);
                there.map(|(piece, _)| piece.shape.clone()).collect()
            });
            let mut passages = Vec::new();
            for (number, link) in
                self.links.iter().enumerate().filter(|_| open.next() == Some(&true))
            {
                let [from, to] = link.ends.map(|end| end.position);
                passages.push(Passage { number, ends: [from, to] });
                passages.extend((!link.is_one_way).then_some(Passage { number, ends: [to, from] }));
            }
            let boundary = Boundary::new(floors, blocks, self.stack().clone());
            Arc::new(Terrain::new(boundary, radius.into(), &passages))
        };
        areas.entry((open, radius.to_bits())).or_insert_with_key(build).clone()
    }

    /// With all that it has, for a lone mesh, whose floors never cross.
    #[cfg(feature = "tools")]
    pub fn flat_area(&self, radius: f32) -> crate::geometry::walkable::Walkable {
        let [floors, blocks] = [&self.floors, &self.blocks]
            .map(|pieces| pieces.iter().map(|piece| piece.shape.clone()).collect());
        let boundary = Boundary::new(floors, blocks, Arc::new(Stack::new(Vec::new(), None)));
        crate::geometry::walkable::Walkable::new(Arc::new(boundary), radius.into())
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
