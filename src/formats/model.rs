//! An actor's model, from glTF. An OBJ or OGRE file gives a plain grey shape.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Mat4, Quat, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::texture::{MagFilter, WrappingMode};

use super::gltf_file::{GltfFile, broken, expect};
use super::mesh::IndexedMesh;
use super::{morphs, picture};
use crate::content::asset::ReadFile;
use crate::content::image::Image;
use crate::content::model::{Alpha, MAX_JOINTS, Material, MeshPart, Model, Texture, Vertex, Wrap};
use crate::content::problem::unknown;
use crate::geometry::skeleton::{
    Channel, Clip, Interpolation, Node, Property, Skeleton, Transform,
};

const NO_TRIANGLES: &str = "this model has no triangles; export its meshes too";

/// `mouth` names the morph target that opens the mouth, if it has none of the usual names.
pub fn read(read: &ReadFile, path: &str, mouth: Option<&str>) -> Result<Model, String> {
    match super::bare_mesh::read(read, path) {
        Some(shape) => of_shape(shape?),
        None => of_file(&GltfFile::open(read, path)?, mouth),
    }
}

fn of_shape(IndexedMesh { positions, triangles, .. }: IndexedMesh) -> Result<Model, String> {
    let grey = Vertex {
        color: [0.6, 0.6, 0.6, 1.0],
        weights: Vec4::X.into(),
        ..bytemuck::Zeroable::zeroed()
    };
    let vertices = positions
        .into_iter()
        .map(|position| Vertex { position: position.into(), ..grey })
        .collect();
    let rest = Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
    let model = Model {
        skeleton: Skeleton { nodes: vec![Node { name: String::new(), parent: None, rest }] },
        bindings: vec![(0, Mat4::IDENTITY)],
        parts: vec![MeshPart::new(0, 0, vertices, triangles.into_flattened(), Vec::new())],
        materials: vec![Material::default()],
        ..Model::default()
    };
    if model.triangle_count() > 0 { Ok(model) } else { Err(NO_TRIANGLES.into()) }
}

pub fn of_file(file: &GltfFile, mouth: Option<&str>) -> Result<Model, String> {
    let joint_count = file
        .document
        .skins()
        .flat_map(|skin| skin.joints())
        .map(|joint| joint.index())
        .collect::<std::collections::BTreeSet<_>>()
        .len();
    if joint_count > MAX_JOINTS {
        return Err(format!(
            "this model has {joint_count} joints, and the limit is {MAX_JOINTS}; simplify its rig"
        ));
    }
    let nodes = file.nodes()?;
    // From the file's numbering of nodes to the skeleton's.
    let places: BTreeMap<usize, usize> =
        nodes.iter().enumerate().map(|(place, placed)| (placed.node.index(), place)).collect();

    let mut images = BTreeMap::new();
    let mut materials = file
        .document
        .materials()
        .map(|material| read_material(file, &material, &mut images))
        .collect::<Result<Vec<_>, _>>()?;
    materials.push(Material::default());
    let mut model = Model { joint_count, materials, ..Model::default() };
    // By the file's numbering of nodes: the joints of each skin among the bindings, and each node's
    // morph targets among the weights.
    let (mut skins, mut targets) = (BTreeMap::new(), BTreeMap::new());
    for (place, placed) in nodes.iter().enumerate() {
        let (translation, rotation, scale) = placed.node.transform().decomposed();
        let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        let rest = Transform { translation: translation.into(), rotation, scale: scale.into() };
        model.skeleton.nodes.push(Node {
            name: placed.node.name().unwrap_or_default().to_owned(),
            parent: placed.parent,
            rest,
        });
        let Some(mesh) = placed.node.mesh() else { continue };
        let own = model.bindings.len() as u32;
        model.bindings.push((place, Mat4::IDENTITY));
        if let Some(skin) = placed.node.skin().filter(|skin| !skins.contains_key(&skin.index())) {
            let first = model.bindings.len() as u32;
            model.bindings.extend(read_skin(file, &skin, &places)?);
            skins.insert(skin.index(), first..model.bindings.len() as u32);
        }
        let joints = placed.node.skin().map_or(0..0, |skin| skins[&skin.index()].clone());
        let (first, names, at_rest) = (
            model.weights.len(),
            morphs::names(&mesh),
            placed.node.weights().or(mesh.weights()).unwrap_or_default(),
        );
        model.weights.extend((0..names.len()).map(|target| {
            at_rest.get(target).copied().filter(|weight| weight.is_finite()).unwrap_or(0.0)
        }));
        model.mouth.extend(
            names
                .iter()
                .position(|name| morphs::is_mouth(name, mouth))
                .map(|target| first + target),
        );
        targets.insert(placed.node.index(), first..model.weights.len());
        for primitive in mesh.primitives() {
            let shape = file.shape(&primitive)?;
            if !shape.triangles.is_empty() {
                let vertices =
                    read_vertices(file, &primitive, &shape.positions, own, joints.clone())?;
                let morphs = morphs::read(file, &primitive, first, vertices.len())?;
                let material = primitive.material().index().unwrap_or(model.materials.len() - 1);
                model.parts.push(MeshPart::new(
                    place,
                    material,
                    vertices,
                    shape.triangles.into_flattened(),
                    morphs,
                ));
            }
        }
    }
    model.clips = file
        .document
        .animations()
        .map(|animation| read_clip(file, &animation, &places, &targets))
        .collect::<Result<_, _>>()?;
    if let Some(name) = mouth.filter(|_| model.mouth.is_empty()) {
        return Err(unknown(
            "morph target",
            name,
            file.document.meshes().flat_map(|mesh| morphs::names(&mesh)),
        ));
    }
    if model.parts.is_empty() { Err(NO_TRIANGLES.into()) } else { Ok(model) }
}

fn read_skin(
    file: &GltfFile,
    skin: &gltf::Skin,
    places: &BTreeMap<usize, usize>,
) -> Result<Vec<(usize, Mat4)>, String> {
    skin.inverse_bind_matrices()
        .map_or(Ok(()), |matrices| expect(&matrices, &[Dimensions::Mat4], &[DataType::F32]))?;
    let mut matrices = skin
        .reader(|buffer| file.buffer(buffer))
        .read_inverse_bind_matrices()
        .into_iter()
        .flatten();
    let bind = |joint: gltf::Node| {
        let place =
            places.get(&joint.index()).ok_or_else(|| broken("a joint is outside the scene"))?;
        Ok((
            *place,
            matrices.next().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array_2d(&matrix)),
        ))
    };
    skin.joints().map(bind).collect()
}

fn read_vertices(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    positions: &[Vec3],
    own: u32,
    joints: std::ops::Range<u32>,
) -> Result<Vec<Vertex>, String> {
    let reader = primitive.reader(|buffer| file.buffer(buffer));
    let surface = primitive.material().pbr_metallic_roughness();
    let base_color = Vec4::from(surface.base_color_factor());
    let (mut uv_set, mut uv_transform) =
        (surface.base_color_texture().map_or(0, |info| info.tex_coord()), Affine2::IDENTITY);
    if let Some(transform) = surface.base_color_texture().and_then(|info| info.texture_transform())
    {
        uv_set = transform.tex_coord().unwrap_or(uv_set);
        uv_transform = Affine2::from_scale_angle_translation(
            transform.scale().into(),
            -transform.rotation(),
            transform.offset().into(),
        );
    }
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
    let weights = reader.read_weights(0).into_iter().flat_map(|weights| weights.into_f32());
    let mut skinning =
        reader.read_joints(0).into_iter().flat_map(|joints| joints.into_u16()).zip(weights);
    let vertex = |position: &Vec3| {
        let (mut bindings, mut weights) = ([own; 4], Vec4::X);
        let pulls =
            skinning.next().map(|(pulling, shares)| (pulling, Vec4::from(shares).max(Vec4::ZERO)));
        if let Some((pulling, shares)) =
            pulls.filter(|(_, shares)| !joints.is_empty() && shares.element_sum().is_normal())
        {
            weights = shares / shares.element_sum();
            bindings = std::array::from_fn(|i| {
                joints.start + if weights[i] > 0.0 { u32::from(pulling[i]) } else { 0 }
            });
            if !bindings.iter().all(|binding| joints.contains(binding)) {
                return Err(broken("a vertex names a joint that its skin lacks"));
            }
        }
        Ok(Vertex {
            position: position.to_array(),
            normal: normals.next().unwrap_or_default(),
            uv: uv_transform.transform_point2(uvs.next().unwrap_or_default().into()).into(),
            color: (base_color * colors.next().map_or(Vec4::ONE, Vec4::from)).into(),
            bindings,
            weights: weights.into(),
        })
    };
    positions.iter().map(vertex).collect()
}

fn read_material(
    file: &GltfFile,
    material: &gltf::Material,
    images: &mut BTreeMap<usize, Arc<Image>>,
) -> Result<Material, String> {
    let read_texture = |info: gltf::texture::Info| {
        let (source, sampler) = (info.texture().source(), info.texture().sampler());
        let image = match (images.get(&source.index()), source.source()) {
            (Some(image), _) => Ok(image.clone()),
            (None, gltf::image::Source::View { view, .. }) => {
                picture::decode(file.view(&view)?).map(Arc::new)
            }
            (None, gltf::image::Source::Uri { uri, .. }) => {
                picture::decode(&file.fetch(uri)?).map(Arc::new)
            }
        };
        let image = image.map_err(|cause| format!("texture {}: {cause}", source.index()))?;
        images.insert(source.index(), image.clone());
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        Ok::<_, String>(Texture {
            image,
            wrap,
            is_pixelated: sampler.mag_filter() == Some(MagFilter::Nearest),
        })
    };
    // Without its texture, the factor of a textured glow would light up the whole surface.
    let glow = if material.emissive_texture().is_some() {
        Vec3::ZERO
    } else {
        material.emissive_factor().into()
    };
    Ok(Material {
        texture: material
            .pbr_metallic_roughness()
            .base_color_texture()
            .map(read_texture)
            .transpose()?,
        glow: glow.extend(material.unlit().into()),
        is_one_sided: !material.double_sided(),
        alpha: match material.alpha_mode() {
            gltf::material::AlphaMode::Opaque => Alpha::Opaque,
            gltf::material::AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
            gltf::material::AlphaMode::Blend => Alpha::Blend,
        },
    })
}

/// A clip with no name is called by its number, from 0.
fn read_clip(
    file: &GltfFile,
    animation: &gltf::Animation,
    places: &BTreeMap<usize, usize>,
    targets: &BTreeMap<usize, std::ops::Range<usize>>,
) -> Result<Clip, String> {
    use DataType::{F32, I8, I16, U8, U16};
    let name = animation
        .name()
        .filter(|name| !name.is_empty())
        .map_or_else(|| animation.index().to_string(), str::to_owned);
    let mut clip = Clip { name, seconds: 0.0, channels: Vec::new() };
    for channel in animation.channels() {
        let sampler = channel.sampler();
        expect(&sampler.input(), &[Dimensions::Scalar], &[F32])?;
        match channel.target().property() {
            gltf::animation::Property::MorphTargetWeights => {
                expect(&sampler.output(), &[Dimensions::Scalar], &[F32, I8, U8, I16, U16])?
            }
            gltf::animation::Property::Rotation => {
                expect(&sampler.output(), &[Dimensions::Vec4], &[F32, I8, U8, I16, U16])?
            }
            _ => expect(&sampler.output(), &[Dimensions::Vec3], &[F32])?,
        }
        let reader = channel.reader(|buffer| file.buffer(buffer));
        let widen = |value: [f32; 3]| Vec3::from(value).extend(0.0);
        let (property, values): (_, Vec<Vec4>) = match reader.read_outputs() {
            Some(ReadOutputs::Translations(values)) => {
                (Property::Translation, values.map(widen).collect())
            }
            Some(ReadOutputs::Scales(values)) => (Property::Scale, values.map(widen).collect()),
            Some(ReadOutputs::Rotations(values)) => {
                (Property::Rotation, values.into_f32().map(Vec4::from).collect())
            }
            Some(ReadOutputs::MorphTargetWeights(values)) => {
                (Property::Weight, values.into_f32().map(Vec4::splat).collect())
            }
            None => continue,
        };
        // Each key of a channel of weights has a value for every morph target.
        let node = channel.target().node().index();
        let moved = if property == Property::Weight {
            targets.get(&node).cloned()
        } else {
            places.get(&node).map(|&place| place..place + 1)
        };
        let Some(moved) = moved.filter(|moved| !moved.is_empty()) else { continue };
        let (interpolation, per_key) = match sampler.interpolation() {
            gltf::animation::Interpolation::Step => (Interpolation::Step, 1),
            gltf::animation::Interpolation::Linear => (Interpolation::Linear, 1),
            gltf::animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
        let are_finite = times.iter().all(|time| time.is_finite())
            && values.iter().all(|value| value.is_finite());
        if times.is_empty()
            || !times.is_sorted()
            || !are_finite
            || values.len() != times.len() * per_key * moved.len()
        {
            return Err(broken(format!(
                "the keys of clip `{}` are incomplete or out of order",
                clip.name
            )));
        }
        clip.seconds = clip.seconds.max(times[times.len() - 1]);
        for node in moved.clone() {
            let values =
                values.iter().skip(node - moved.start).step_by(moved.len()).copied().collect();
            clip.channels.push(Channel {
                node,
                property,
                interpolation,
                times: times.clone(),
                values,
            });
        }
    }
    Ok(clip)
}
