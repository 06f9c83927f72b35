//! Opens a glTF file and checks what the `gltf` crate takes on trust. Models and sets both start
//! here.

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};

use super::mesh::{IndexedMesh, Topology, too_many_triangles};
use crate::content::asset::ReadFile;
use crate::content::join_path;
use crate::content::model::MAX_TRIANGLES;
use crate::content::nesting;

/// Extensions that are read, or that a matte look can do without.
const KNOWN_EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_specular",
];

pub struct GltfFile<'a> {
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
    read: &'a ReadFile<'a>,
    /// The file's own folder within the game.
    folder: String,
}

/// A node of the file's scene. Parents come before their children.
pub struct PlacedNode<'a> {
    pub node: gltf::Node<'a>,
    pub parent: Option<usize>,
    pub world: Mat4,
}

pub fn broken(cause: impl std::fmt::Display) -> String {
    format!("this is not a valid glTF file ({cause}); export it again")
}

impl<'a> GltfFile<'a> {
    pub fn open(read: &'a ReadFile, path: &str) -> Result<Self, String> {
        let bytes = &read(path)?[..];
        if bytes.starts_with(b"glTF")
            && bytes.get(8..12).is_none_or(|length| {
                !(20..=bytes.len()).contains(
                    &(u32::from_le_bytes([length[0], length[1], length[2], length[3]]) as usize),
                )
            })
        {
            return Err(broken("it is cut short"));
        }
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let chunk = |length: &[u8; 4]| json[20..].get(..u32::from_le_bytes(*length) as usize);
        nesting::check_json(
            json.strip_prefix(b"glTF")
                .and_then(|rest| chunk(rest.get(8..)?.first_chunk()?))
                .unwrap_or(json),
        )?;
        let gltf::Gltf { document, mut blob } =
            gltf::Gltf::from_slice_without_validation(json).map_err(broken)?;
        let mut json = document.into_json();
        if let Some(name) = json
            .extensions_required
            .drain(..)
            .find(|name| !KNOWN_EXTENSIONS.contains(&name.as_str()))
        {
            return Err(format!(
                "this file requires the glTF extension {name}, which Footlight does not read; export it without"
            ));
        }
        check_indices(&json).map_err(broken)?;
        let document = gltf::Document::from_json(json).map_err(broken)?;
        let folder = path.rsplit_once('/').unwrap_or_default().0.to_owned();
        let mut file = Self { document, buffers: Vec::new(), read, folder };
        let load = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => {
                blob.take().ok_or_else(|| broken("its binary chunk is missing"))
            }
            gltf::buffer::Source::Uri(uri) => file.fetch(uri),
        };
        file.buffers = file.document.buffers().map(load).collect::<Result<_, _>>()?;
        file.check_sizes()?;
        Ok(file)
    }

    /// The bytes behind a `data:` URI or a relative path.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) =
            uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
        {
            return base64::engine::general_purpose::STANDARD.decode(data).map_err(broken);
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        (self.read)(&join_path(&self.folder, &name)?)
            .map_err(|cause| format!("it needs `{name}`, but {cause}"))
    }

    /// The path within the game of each file that `fetch` may be asked for.
    #[cfg(feature = "tools")]
    pub fn references(&self) -> Vec<String> {
        let json = self.document.as_json();
        let uris = json
            .buffers
            .iter()
            .flat_map(|buffer| &buffer.uri)
            .chain(json.images.iter().flat_map(|image| &image.uri));
        uris.filter_map(|uri| {
            join_path(&self.folder, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
                .ok()
        })
        .collect()
    }

    pub fn buffer(&self, buffer: gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Result<&[u8], String> {
        let bytes = self
            .buffer(view.buffer())
            .and_then(|bytes| bytes.get(view.offset()..)?.get(..view.length()));
        bytes.ok_or_else(|| broken("its data is cut short"))
    }

    fn check_sizes(&self) -> Result<(), String> {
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

    pub fn nodes(&self) -> Result<Vec<PlacedNode<'_>>, String> {
        let scene = self
            .document
            .default_scene()
            .or(self.document.scenes().next())
            .ok_or_else(|| broken("it has no scene"))?;
        let mut waiting: std::collections::VecDeque<_> =
            scene.nodes().map(|node| (node, None::<usize>)).collect();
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
            placed.push(PlacedNode { node, parent, world });
        }
        Ok(placed)
    }

    pub fn shape(&self, primitive: &gltf::Primitive) -> Result<IndexedMesh, String> {
        check_types(primitive)?;
        let reader = primitive.reader(|buffer| self.buffer(buffer));
        let positions: Vec<Vec3> =
            reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        let indices: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..positions.len() as u32).collect(), |i| i.into_u32().collect());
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

/// Fails unless an accessor holds one of `shapes` of one of `types`.
pub fn expect(
    accessor: &gltf::Accessor,
    shapes: &[Dimensions],
    types: &[DataType],
) -> Result<(), String> {
    let is_right = shapes.contains(&accessor.dimensions()) && types.contains(&accessor.data_type());
    is_right.then_some(()).ok_or_else(|| {
        broken(format!("accessor {} holds the wrong kind of value", accessor.index()))
    })
}

fn check_types(primitive: &gltf::Primitive) -> Result<(), String> {
    use DataType::{F32, U8, U16, U32};
    use Dimensions::{Scalar, Vec2, Vec3, Vec4};
    primitive.indices().map_or(Ok(()), |indices| expect(&indices, &[Scalar], &[U8, U16, U32]))?;
    primitive.attributes().try_for_each(|(semantic, accessor)| match semantic {
        Semantic::Positions | Semantic::Normals => expect(&accessor, &[Vec3], &[F32]),
        Semantic::TexCoords(_) => expect(&accessor, &[Vec2], &[F32, U8, U16]),
        Semantic::Colors(_) => expect(&accessor, &[Vec3, Vec4], &[F32, U8, U16]),
        Semantic::Joints(_) => expect(&accessor, &[Vec4], &[U8, U16]),
        Semantic::Weights(_) => expect(&accessor, &[Vec4], &[F32, U8, U16]),
        Semantic::Tangents | Semantic::Extras(_) => Ok(()),
    })
}
