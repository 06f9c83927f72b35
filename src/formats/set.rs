//! A scene's set, from glTF: each node's name says what it is.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf::camera::Projection;
use gltf::khr_lights_punctual::Kind;
use serde::Deserialize;

use super::gltf_file::{GltfFile, PlacedNode};
use super::mesh::IndexedMesh;
use crate::content::asset::ReadFile;
use crate::content::composed;
use crate::content::light::{Falloff, Light, LightKind};
use crate::content::set::{Piece, Set, Solid, Solids, Spot};
use crate::content::switch::Switch;
use crate::geometry::Triangle;
use crate::geometry::camera::Lens;
use crate::geometry::floor::Floor;

/// glTF's lights are in lux and candela, and a background's white is one watt.
const LUMENS_PER_WATT: f32 = 683.0;
/// How the Blender add-on signs a set. Its lights are in the background unless they name a prop.
const ADD_ON: &str = "Footlight export";

/// What the `footlight` key of a light's or a node's extras may say, since glTF cannot.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    prop: Option<String>,
    state: Option<String>,
    /// Metres.
    radius: f32,
    /// Radians across a sun.
    angle: f32,
    falloff: Falloff,
    shadows: Option<bool>,
    seen: Option<bool>,
}

impl Extras {
    fn read(extras: &gltf::json::Extras, name: &str) -> Result<Self, String> {
        let all = extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
        let all: serde_json::Value = all.unwrap_or_default();
        let Some(own) = all.get("footlight") else { return Ok(Self::default()) };
        Self::deserialize(own).map_err(|error| {
            format!("the `footlight` extras of `{name}` cannot be read ({error}); mend them and export again")
        })
    }

    fn switch(&self, prop: &str) -> Switch {
        Switch { prop: composed(prop), state: self.state.as_deref().map(composed) }
    }
}

/// The linear colour of a white surface that faces a light of so many lux, or candela from 1 m. It
/// spreads what it gets over a hemisphere.
pub fn lit_color(color: Vec3, intensity: f32) -> Vec3 {
    color * intensity.max(0.0) / LUMENS_PER_WATT / PI
}

fn prop_of(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

/// Triangles and loose edges, in world space.
#[derive(Default)]
pub struct WorldMesh {
    pub triangles: Vec<Triangle>,
    pub lines: Vec<[Vec3; 2]>,
}

impl WorldMesh {
    pub fn add_node(&mut self, file: &GltfFile, placed: &PlacedNode) -> Result<(), String> {
        for primitive in placed.node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            self.add(&file.shape(&primitive)?, placed.world);
        }
        Ok(())
    }

    pub fn add(&mut self, shape: &IndexedMesh, world: Mat4) {
        let place = |index: u32| world.transform_point3(shape.positions[index as usize]);
        self.triangles.extend(shape.triangles.iter().map(|triangle| triangle.map(place)));
        self.lines.extend(shape.lines.iter().map(|line| line.map(place)));
    }
}

/// A node's name without the `.001` that Blender adds to copies. A program that quantizes a mesh
/// may move it to a child with no name, whose scale undoes that.
fn plain_name<'a>(placed: &PlacedNode<'a>, nodes: &[PlacedNode<'a>]) -> &'a str {
    let (node, parent) = (&placed.node, placed.parent.map(|parent| &nodes[parent].node));
    let of_mesh = node.mesh().and_then(|mesh| mesh.name().or(parent?.name()));
    let name = node.name().or(of_mesh).unwrap_or_default();
    name.rsplit_once('.')
        .filter(|(_, tail)| tail.len() >= 3 && tail.bytes().all(|b| b.is_ascii_digit()))
        .map_or(name, |(head, _)| head)
}

pub fn read(read: &ReadFile, path: &str) -> Result<(Set, Solids), String> {
    of_file(&GltfFile::open(read, path)?)
}

pub fn of_file(file: &GltfFile) -> Result<(Set, Solids), String> {
    let nodes = file.nodes()?;
    let is_exported = file.document.as_json().asset.generator.as_deref() == Some(ADD_ON);
    let (mut set, mut solids) = (Set::default(), Solids::default());
    let is_seen = |name: &&String| {
        !["_material", "_texture", "_animation"].iter().any(|word| name.contains(word))
    };
    set.ignored = file.ignored.iter().filter(is_seen).cloned().collect();
    for placed in &nodes {
        let (node, name) = (&placed.node, plain_name(placed, &nodes));
        // Of `gate` and its copy `gate.001`, the original counts.
        let is_original = node.name() == Some(name);
        if let Some(camera) =
            node.camera().filter(|_| is_original || !set.cameras.contains_key(name))
        {
            let name = node.name().map_or(camera.name().unwrap_or_default(), |_| name);
            set.cameras
                .insert(name.to_owned(), (placed.world, read_lens(&camera, placed.world, name)?));
            // Blender's own exporter gives an orthographic camera no shape that can be trusted.
            let aspect = if let Projection::Perspective(lens) = camera.projection() {
                lens.aspect_ratio()
            } else {
                None
            };
            set.aspects.extend(aspect.map(|aspect| (name.to_owned(), aspect)));
        }
        if let Some(light) = node.light().filter(|_| placed.is_visible) {
            let extras = Extras::read(light.extras(), name)?;
            let own_prop = Some(prop_of(name)).filter(|prop| !is_exported && !prop.is_empty());
            let switch = extras.prop.as_deref().or(own_prop).map(|prop| extras.switch(prop));
            set.lights.push(Light { switch, ..read_light(&light, name, placed.world, &extras) });
        }
        if node.mesh().is_some() {
            let mut mesh = WorldMesh::default();
            mesh.add_node(file, placed)?;
            if name == "walk" || name.ends_with(".walk") {
                add_surfaces(&mut set, file, placed)?;
            }
            // What is hidden is in no background, but a walk area is often hidden on purpose.
            if let Some(shape) = add_mesh(&mut set, name, mesh)?.filter(|_| placed.is_visible) {
                let extras = Extras::read(node.extras(), name)?;
                let switch = extras.switch(prop_of(name));
                set.solid_switches.push(switch.clone());
                solids.0.push(Solid {
                    switch,
                    shape: Arc::new(shape),
                    is_seen: extras.seen != Some(false),
                    casts_shadows: extras.shadows != Some(false),
                });
            }
        } else if node.camera().is_none()
            && node.light().is_none()
            && node.children().len() == 0
            && (is_original || !set.marks.contains_key(name))
        {
            let (position, forward) = (placed.world.w_axis.truncate(), placed.world.z_axis);
            set.marks.insert(
                name.to_owned(),
                Spot { position, heading: libm::atan2f(forward.x, forward.z) },
            );
        }
    }
    Ok((set, solids))
}

/// The names of the cameras and marks that two parts of a set both have.
pub fn clashes<'a>(
    first: &'a Set,
    second: &'a Set,
) -> impl Iterator<Item = (&'static str, &'a String)> {
    let cameras = second
        .cameras
        .keys()
        .filter(|name| first.cameras.contains_key(*name))
        .map(|name| ("camera", name));
    cameras.chain(
        second
            .marks
            .keys()
            .filter(|name| first.marks.contains_key(*name))
            .map(|name| ("mark", name)),
    )
}

pub fn join(mut set: Set, mut part: Set) -> Set {
    set.cameras.append(&mut part.cameras);
    set.aspects.append(&mut part.aspects);
    set.marks.append(&mut part.marks);
    set.lights.append(&mut part.lights);
    set.solid_switches.append(&mut part.solid_switches);
    set.floors.append(&mut part.floors);
    set.blocks.append(&mut part.blocks);
    set.zones.append(&mut part.zones);
    set.surfaces.append(&mut part.surfaces);
    set
}

fn add_surfaces(set: &mut Set, file: &GltfFile, placed: &PlacedNode) -> Result<(), String> {
    for primitive in placed.node.mesh().iter().flat_map(gltf::Mesh::primitives) {
        let Some(material) = primitive.material().name() else { continue };
        let mut mesh = WorldMesh::default();
        mesh.add(&file.shape(&primitive)?, placed.world);
        let floor = Floor::new(&mesh.triangles, &[]);
        set.surfaces.extend(floor.map(|floor| Piece::new(prop_of(material), floor)));
    }
    Ok(())
}

/// Adds a floor, block or zone. Any other mesh is given back, as hidden geometry.
fn add_mesh(set: &mut Set, name: &str, mesh: WorldMesh) -> Result<Option<Vec<Triangle>>, String> {
    let pieces = match name.rsplit_once('.').map(|(_, suffix)| suffix) {
        Some("walk") => &mut set.floors,
        None if name == "walk" => &mut set.floors,
        Some("block") => &mut set.blocks,
        Some("zone") => &mut set.zones,
        _ => return Ok(Some(mesh.triangles)),
    };
    let floor = Floor::new(&mesh.triangles, &mesh.lines).map_err(|cause| {
        format!("the mesh `{name}` is of no use: {cause}; mend it and export again")
    })?;
    pieces.push(Piece::new(prop_of(name), floor));
    Ok(None)
}

fn read_lens(camera: &gltf::Camera, pose: Mat4, name: &str) -> Result<Lens, String> {
    let (lens, is_sound) = match camera.projection() {
        Projection::Perspective(lens) => (
            Lens::Perspective { vertical_fov: lens.yfov(), near: lens.znear() },
            lens.yfov() > 0.0 && lens.yfov() < PI,
        ),
        Projection::Orthographic(lens) => {
            (Lens::Orthographic { half_height: lens.ymag(), near: lens.znear() }, lens.ymag() > 0.0)
        }
    };
    if is_sound && pose.determinant() != 0.0 {
        Ok(lens)
    } else {
        Err(format!("the camera `{name}` sees nothing; check its lens and its scale"))
    }
}

fn read_light(
    light: &gltf::khr_lights_punctual::Light,
    name: &str,
    pose: Mat4,
    extras: &Extras,
) -> Light {
    let kind = match light.kind() {
        Kind::Directional => LightKind::Sun,
        Kind::Point => LightKind::Point,
        Kind::Spot { inner_cone_angle, outer_cone_angle } => LightKind::Spot {
            inner: libm::cosf(inner_cone_angle),
            outer: libm::cosf(outer_cone_angle),
            falloff: extras.falloff,
        },
    };
    let size = match kind {
        LightKind::Sun => libm::tanf(extras.angle.clamp(0.0, 2.0) / 2.0),
        _ => extras.radius.clamp(0.0, 1000.0),
    };
    Light {
        name: name.to_owned(),
        kind,
        position: pose.w_axis.truncate(),
        direction: (-pose.z_axis.truncate()).normalize_or(Vec3::NEG_Y),
        color: lit_color(light.color().into(), light.intensity()),
        size,
        casts_shadows: extras.shadows != Some(false),
        switch: None,
    }
}
