//! Opens a glTF file and checks what the `gltf` crate takes on trust. Models and sets both start
//! here.

mod accessors;
#[cfg(feature = "tools")]
mod compression;
mod extensions;
mod raw;

use std::collections::{BTreeSet, VecDeque};

use glam::{Mat4, Vec3};
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};

use self::raw::{Neighbours, RawFile};
use super::mesh::{IndexedMesh, Topology, too_many_triangles};
use crate::content::asset::ReadFile;
use crate::content::model::MAX_TRIANGLES;

const MAX_INSTANCES: usize = 200_000;

pub struct GltfFile<'a> {
    pub document: gltf::Document,
    /// The extensions that it uses and that are not read.
    pub ignored: Vec<String>,
    buffers: Vec<Vec<u8>>,
    neighbours: Neighbours<'a>,
    /// The paths of the files that it names.
    #[cfg(feature = "tools")]
    pub references: Vec<String>,
}

/// A node of the file's scene. Parents come before their children.
pub struct PlacedNode<'a> {
    pub node: gltf::Node<'a>,
    pub parent: Option<usize>,
    pub world: Mat4,
    /// Whether neither it nor a parent is hidden.
    pub is_visible: bool,
}

/// What an author is told of an extension that is not read.
pub fn ignoring(extension: &str) -> String {
    format!(
        "this file uses the glTF extension {extension}, which Footlight ignores, so it may not look as it did; export it without"
    )
}

fn neighbours<'a>(read: &'a ReadFile, path: &str) -> Neighbours<'a> {
    Neighbours { read, folder: path.rsplit_once('/').unwrap_or_default().0.to_owned() }
}

/// The file as an engine with no decompressors can read it. None if it can as it is.
#[cfg(feature = "tools")]
pub fn unpacked(read: &ReadFile, path: &str) -> Result<Option<Vec<u8>>, String> {
    let neighbours = neighbours(read, path);
    let mut raw = RawFile::parse(&read(path)?, &neighbours)?;
    compression::unpack(&mut raw, &neighbours)?.then(|| compression::to_glb(raw)).transpose()
}

pub fn broken(cause: impl std::fmt::Display) -> String {
    format!("this is not a valid glTF file ({cause}); export it again")
}

impl<'a> GltfFile<'a> {
    pub fn open(read: &'a ReadFile, path: &str) -> Result<Self, String> {
        let neighbours = neighbours(read, path);
        let mut raw = RawFile::parse(&read(path)?, &neighbours)?;
        #[cfg(feature = "tools")]
        let references = {
            let named =
                ["buffers", "images"].into_iter().flat_map(|list| raw::items(&raw.json[list]));
            named.filter_map(|item| neighbours.path_of(item["uri"].as_str()?).ok()).collect()
        };
        #[cfg(feature = "tools")]
        compression::unpack(&mut raw, &neighbours)?;
        let ignored = extensions::simplify(&mut raw)?;

        let json = serde_json::from_value(raw.json).map_err(broken)?;
        check_indices(&json).map_err(broken)?;
        let mut file = Self {
            document: gltf::Document::from_json(json).map_err(broken)?,
            ignored,
            buffers: raw.buffers,
            neighbours,
            #[cfg(feature = "tools")]
            references,
        };
        file.check_accessors()?;
        file.add_instances()?;
        file.check_triangles()?;
        Ok(file)
    }

    /// The bytes of a picture, in the file or beside it.
    pub fn image(&self, image: &gltf::Image) -> Result<Vec<u8>, String> {
        match image.source() {
            gltf::image::Source::View { view, .. } => self.view(&view).map(<[u8]>::to_vec),
            gltf::image::Source::Uri { uri, .. } => self.neighbours.fetch(uri),
        }
    }

    /// Makes a child node of each instance that `EXT_mesh_gpu_instancing` gives a node.
    fn add_instances(&mut self) -> Result<(), String> {
        let mut instances = Vec::new();
        for node in self.document.nodes() {
            let Some(about) = node.extension_value("EXT_mesh_gpu_instancing") else { continue };
            let accessor =
                |name| self.document.accessors().nth(raw::index(&about["attributes"][name])?);
            let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |found| self.floats(&found));
            let (places, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
            let turns =
                accessor("ROTATION").map_or(Ok(Vec::new()), |found| self.fractions(&found))?;
            let count = places.len().max(scales.len()).max(turns.len());
            if instances.len() + count > MAX_INSTANCES {
                return Err(format!(
                    "this file has too many instances; the limit is {MAX_INSTANCES}"
                ));
            }
            let original = &self.document.as_json().nodes[node.index()];
            for number in 0..count {
                let instance = gltf::json::Node {
                    mesh: original.mesh,
                    name: original.name.clone(),
                    translation: places.get(number).copied(),
                    rotation: turns.get(number).copied().map(gltf::json::scene::UnitQuaternion),
                    scale: scales.get(number).copied(),
                    ..Default::default()
                };
                instances.push((node.index(), instance));
            }
        }
        if !instances.is_empty() {
            let mut json = self.document.as_json().clone();
            for (parent, instance) in instances {
                let child = json.push(instance);
                json.nodes[parent].mesh = None;
                json.nodes[parent].children.get_or_insert_default().push(child);
            }
            self.document = gltf::Document::from_json_without_validation(json);
        }
        Ok(())
    }

    fn view(&self, view: &gltf::buffer::View) -> Result<&[u8], String> {
        let bytes = self
            .buffers
            .get(view.buffer().index())
            .and_then(|bytes| bytes.get(view.offset()..)?.get(..view.length()));
        bytes.ok_or_else(|| broken("its data is cut short"))
    }

    fn check_accessors(&self) -> Result<(), String> {
        let fits = |view: &gltf::buffer::View, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let end = count
                .checked_sub(1)
                .and_then(|last| last.checked_mul(stride)?.checked_add(offset)?.checked_add(size));
            let fits = stride >= size && end.is_some_and(|end| end <= view.length());
            self.view(view).and_then(|_| {
                fits.then_some(()).ok_or_else(|| broken("an accessor overruns its data"))
            })
        };
        for accessor in self.document.accessors() {
            if accessor.count() > MAX_TRIANGLES * 3 {
                return Err(too_many_triangles(accessor.count() / 3));
            }
            if accessor.count() == 0 {
                return Err(broken("an accessor is empty"));
            }
            if let Some(view) = accessor.view() {
                fits(&view, accessor.offset(), accessor.count(), accessor.size())?;
            }
            if let Some(sparse) = accessor.sparse() {
                let (indices, values) = (sparse.indices(), sparse.values());
                fits(
                    &indices.view(),
                    indices.offset(),
                    sparse.count(),
                    indices.index_type().size(),
                )?;
                fits(&values.view(), values.offset(), sparse.count(), accessor.size())?;
            }
        }
        Ok(())
    }

    fn check_triangles(&self) -> Result<(), String> {
        let primitives =
            self.document.nodes().filter_map(|node| node.mesh()).flat_map(|mesh| mesh.primitives());
        let corners = |primitive: gltf::Primitive| {
            let count = primitive
                .indices()
                .or(primitive.get(&Semantic::Positions))
                .map_or(0, |a| a.count());
            if matches!(primitive.mode(), Mode::TriangleStrip | Mode::TriangleFan) {
                3 * count.saturating_sub(2)
            } else {
                count
            }
        };
        let count = primitives.map(corners).sum::<usize>() / 3;
        if count > MAX_TRIANGLES { Err(too_many_triangles(count)) } else { Ok(()) }
    }

    /// Those of the file's own choice of scene, or of the first that has any. A file with no scene
    /// is taken whole.
    fn roots(&self) -> Vec<gltf::Node<'_>> {
        let mut scenes = self.document.default_scene().into_iter().chain(self.document.scenes());
        if let Some(scene) = scenes.find(|scene| scene.nodes().len() > 0) {
            return scene.nodes().collect();
        }
        let children = self.document.nodes().flat_map(|node| node.children());
        let children: BTreeSet<_> = children.map(|child| child.index()).collect();
        self.document.nodes().filter(|node| !children.contains(&node.index())).collect()
    }

    pub fn nodes(&self) -> Result<Vec<PlacedNode<'_>>, String> {
        let mut waiting: VecDeque<_> =
            self.roots().into_iter().map(|node| (node, None::<usize>)).collect();
        let (mut placed, mut seen) =
            (Vec::<PlacedNode>::new(), vec![false; self.document.nodes().len()]);
        while let Some((node, parent)) = waiting.pop_front() {
            let world = parent.map_or(Mat4::IDENTITY, |parent| placed[parent].world)
                * Mat4::from_cols_array_2d(&node.transform().matrix());
            if std::mem::replace(&mut seen[node.index()], true) || !world.is_finite() {
                return Err(broken(format!(
                    "node {} has two parents, or no finite place",
                    node.index()
                )));
            }
            waiting.extend(node.children().map(|child| (child, Some(placed.len()))));
            let visibility = node.extension_value("KHR_node_visibility");
            let is_visible = visibility.is_none_or(|about| about["visible"] != false)
                && parent.is_none_or(|parent| placed[parent].is_visible);
            placed.push(PlacedNode { node, parent, world, is_visible });
        }
        Ok(placed)
    }

    pub fn shape(&self, primitive: &gltf::Primitive) -> Result<IndexedMesh, String> {
        let positions = primitive.get(&Semantic::Positions).map(|found| self.floats::<3>(&found));
        let positions: Vec<_> =
            positions.transpose()?.into_iter().flatten().map(Vec3::from).collect();
        let indices = match primitive.indices() {
            Some(accessor) => self.integers::<1>(&accessor)?.into_flattened(),
            None => (0..positions.len() as u32).collect(),
        };
        if indices.iter().any(|&index| index as usize >= positions.len())
            || !positions.iter().all(|position| position.is_finite())
        {
            return Err(broken("a mesh has a vertex that is missing or not a number"));
        }
        let mut shape = IndexedMesh { positions, ..IndexedMesh::default() };
        let topology = match primitive.mode() {
            Mode::Triangles => Topology::Triangles,
            Mode::TriangleStrip => Topology::TriangleStrip,
            Mode::TriangleFan => Topology::TriangleFan,
            Mode::Lines => Topology::Lines,
            Mode::LineStrip => Topology::LineStrip,
            Mode::LineLoop => Topology::LineLoop,
            Mode::Points => Topology::Points,
        };
        shape.add(&indices, topology);
        Ok(shape)
    }
}

/// The references that the crate follows without checking, some while it validates.
fn check_indices(json: &gltf::json::Root) -> Result<(), &'static str> {
    let attributes = json
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    if attributes.into_iter().any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err("a mesh names an accessor that is not there");
    }
    let mut targets = json
        .animations
        .iter()
        .flat_map(|animation| &animation.channels)
        .map(|channel| &channel.target);
    if targets
        .any(|target| target.node.value() >= json.nodes.len() || target.path == Checked::Invalid)
    {
        return Err("an animation moves something that is not there");
    }
    if json.images.iter().any(|image| {
        if image.buffer_view.is_some() { image.mime_type.is_none() } else { image.uri.is_none() }
    }) {
        return Err("an image has no source or no type");
    }
    let lacks_lens = |camera: &gltf::json::Camera| match camera.type_ {
        Checked::Valid(gltf::json::camera::Type::Perspective) => camera.perspective.is_none(),
        _ => camera.orthographic.is_none(),
    };
    if json.cameras.iter().any(lacks_lens) { Err("a camera has no lens") } else { Ok(()) }
}
