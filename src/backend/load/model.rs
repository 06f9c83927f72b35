//! An actor's model, from glTF.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Mat4, Quat, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::texture::{MagFilter, WrappingMode};

use super::gltf_file::{GltfFile, broken, expect};
use super::picture;
use crate::content::image::Image;
use crate::content::model::{Alpha, MAX_JOINTS, Material, Model, Part, Texture, Vertex, Wrap};
use crate::content::problem::unknown;
use crate::geometry::skeleton::{Channel, Clip, Interpolation, Node, Property, Skeleton, Transform};

/// The files that the model refers to must lie in `root`.
/// `mouth` names the morph target that opens the mouth, if it has none of the usual names.
pub fn read(path: &Path, root: &Path, mouth: Option<&str>) -> Result<Model, String> {
    let file = GltfFile::open(path, root)?;
    let joint_count = file
        .document
        .skins()
        .flat_map(|skin| skin.joints())
        .map(|joint| joint.index())
        .collect::<std::collections::BTreeSet<_>>()
        .len();
    if joint_count > MAX_JOINTS {
        return Err(format!("this model has {joint_count} joints, and the limit is {MAX_JOINTS}; simplify its rig"));
    }
    let nodes = file.nodes()?;
    // From the file's numbering of nodes to the skeleton's.
    let places: BTreeMap<usize, usize> =
        nodes.iter().enumerate().map(|(place, placed)| (placed.node.index(), place)).collect();

    let mut images = BTreeMap::new();
    let mut materials = file
        .document
        .materials()
        .map(|material| read_material(&file, &material, &mut images))
        .collect::<Result<Vec<_>, _>>()?;
    materials.push(Material::default());
    let clips =
        file.document.animations().map(|animation| read_clip(&file, &animation, &places)).collect::<Result<_, _>>()?;
    let mut model = Model {
        skeleton: Skeleton::default(),
        clips,
        bindings: Vec::new(),
        joint_count,
        has_mouth: false,
        parts: Vec::new(),
        materials,
    };

    let mut skins = BTreeMap::new();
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
            model.bindings.extend(read_skin(&file, &skin, &places)?);
            skins.insert(skin.index(), first..model.bindings.len() as u32);
        }
        let joints = placed.node.skin().map_or(0..0, |skin| skins[&skin.index()].clone());
        for primitive in mesh.primitives() {
            let shape = file.shape(&primitive)?;
            if !shape.triangles.is_empty() {
                let mut vertices = read_vertices(&file, &primitive, &shape.positions, own, joints.clone())?;
                model.has_mouth |= read_mouth(&file, &mesh, &primitive, mouth, &mut vertices)?;
                let material = primitive.material().index().unwrap_or(model.materials.len() - 1);
                model.parts.push(Part::new(place, material, vertices, shape.triangles.into_flattened()));
            }
        }
    }
    if let Some(name) = mouth.filter(|_| !model.has_mouth) {
        return Err(unknown("morph target", name, file.document.meshes().flat_map(|mesh| target_names(&mesh))));
    }
    if model.parts.is_empty() { Err("this model has no triangles; export its meshes too".into()) } else { Ok(model) }
}

/// The names that Blender and most other exporters give morph targets; one with none is called by its number.
fn target_names(mesh: &gltf::Mesh) -> Vec<String> {
    let extras: serde_json::Value =
        mesh.extras().as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    let count = mesh.primitives().map(|primitive| primitive.morph_targets().len()).max().unwrap_or(0);
    (0..count)
        .map(|index| extras["targetNames"][index].as_str().map_or_else(|| index.to_string(), str::to_owned))
        .collect()
}

/// Returns whether the primitive has the mouth's morph target.
fn read_mouth(
    file: &GltfFile,
    mesh: &gltf::Mesh,
    primitive: &gltf::Primitive,
    name: Option<&str>,
    vertices: &mut [Vertex],
) -> Result<bool, String> {
    let is_usual = |target: &str| {
        ["mouthopen", "jawopen", "mouth"].contains(&target.to_lowercase().replace(['_', ' ', '.', '-'], "").as_str())
    };
    let Some(index) = target_names(mesh).iter().position(|target| name.map_or(is_usual(target), |name| name == target))
    else {
        return Ok(false);
    };
    let accessors = primitive
        .morph_targets()
        .take(index + 1)
        .flat_map(|target| [target.positions(), target.normals(), target.tangents()]);
    accessors.flatten().try_for_each(|accessor| expect(&accessor, &[Dimensions::Vec3], &[DataType::F32]))?;
    let moves =
        primitive.reader(|buffer| file.buffer(buffer)).read_morph_targets().nth(index).and_then(|(moves, ..)| moves);
    vertices.iter_mut().zip(moves.into_iter().flatten()).for_each(|(vertex, moved)| vertex.mouth = moved);
    Ok(true)
}

fn read_skin(
    file: &GltfFile,
    skin: &gltf::Skin,
    places: &BTreeMap<usize, usize>,
) -> Result<Vec<(usize, Mat4)>, String> {
    skin.inverse_bind_matrices().map_or(Ok(()), |matrices| expect(&matrices, &[Dimensions::Mat4], &[DataType::F32]))?;
    let mut matrices = skin.reader(|buffer| file.buffer(buffer)).read_inverse_bind_matrices().into_iter().flatten();
    let bind = |joint: gltf::Node| {
        let place = places.get(&joint.index()).ok_or_else(|| broken("a joint is outside the scene"))?;
        Ok((*place, matrices.next().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array_2d(&matrix))))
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
    if let Some(transform) = surface.base_color_texture().and_then(|info| info.texture_transform()) {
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
    let mut skinning = reader.read_joints(0).into_iter().flat_map(|joints| joints.into_u16()).zip(weights);
    let vertex = |position: &Vec3| {
        let (mut bindings, mut weights) = ([own; 4], Vec4::X);
        let pulls = skinning.next().map(|(pulling, shares)| (pulling, Vec4::from(shares).max(Vec4::ZERO)));
        if let Some((pulling, shares)) =
            pulls.filter(|(_, shares)| !joints.is_empty() && shares.element_sum().is_normal())
        {
            weights = shares / shares.element_sum();
            bindings = std::array::from_fn(|i| joints.start + if weights[i] > 0.0 { u32::from(pulling[i]) } else { 0 });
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
            mouth: [0.0; 3],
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
            (None, gltf::image::Source::View { view, .. }) => picture::decode(file.view(&view)?).map(Arc::new),
            (None, gltf::image::Source::Uri { uri, .. }) => picture::decode(&file.fetch(uri)?).map(Arc::new),
        };
        let image = image.map_err(|cause| format!("texture {}: {cause}", source.index()))?;
        images.insert(source.index(), image.clone());
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        Ok::<_, String>(Texture { image, wrap, is_pixelated: sampler.mag_filter() == Some(MagFilter::Nearest) })
    };
    // Without its texture, the factor of a textured glow would light up the whole surface.
    let glow = if material.emissive_texture().is_some() { Vec3::ZERO } else { material.emissive_factor().into() };
    Ok(Material {
        texture: material.pbr_metallic_roughness().base_color_texture().map(read_texture).transpose()?,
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
fn read_clip(file: &GltfFile, animation: &gltf::Animation, places: &BTreeMap<usize, usize>) -> Result<Clip, String> {
    use DataType::{F32, I8, I16, U8, U16};
    let name =
        animation.name().filter(|name| !name.is_empty()).map_or_else(|| animation.index().to_string(), str::to_owned);
    let mut clip = Clip { name, seconds: 0.0, channels: Vec::new() };
    for channel in animation.channels() {
        let sampler = channel.sampler();
        expect(&sampler.input(), &[Dimensions::Scalar], &[F32])?;
        match channel.target().property() {
            gltf::animation::Property::MorphTargetWeights => continue,
            gltf::animation::Property::Rotation => {
                expect(&sampler.output(), &[Dimensions::Vec4], &[F32, I8, U8, I16, U16])?
            }
            _ => expect(&sampler.output(), &[Dimensions::Vec3], &[F32])?,
        }
        let reader = channel.reader(|buffer| file.buffer(buffer));
        let widen = |value: [f32; 3]| Vec3::from(value).extend(0.0);
        let (property, values): (_, Vec<Vec4>) = match reader.read_outputs() {
            Some(ReadOutputs::Translations(values)) => (Property::Translation, values.map(widen).collect()),
            Some(ReadOutputs::Scales(values)) => (Property::Scale, values.map(widen).collect()),
            Some(ReadOutputs::Rotations(values)) => (Property::Rotation, values.into_f32().map(Vec4::from).collect()),
            _ => continue,
        };
        let (interpolation, per_key) = match sampler.interpolation() {
            gltf::animation::Interpolation::Step => (Interpolation::Step, 1),
            gltf::animation::Interpolation::Linear => (Interpolation::Linear, 1),
            gltf::animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
        let are_finite = times.iter().all(|time| time.is_finite()) && values.iter().all(|value| value.is_finite());
        if times.is_empty() || !times.is_sorted() || !are_finite || values.len() != times.len() * per_key {
            return Err(broken(format!("the keys of clip `{}` are incomplete or out of order", clip.name)));
        }
        clip.seconds = clip.seconds.max(times[times.len() - 1]);
        if let Some(&node) = places.get(&channel.target().node().index()) {
            clip.channels.push(Channel { node, property, interpolation, times, values });
        }
    }
    Ok(clip)
}
