//! An actor's model, from glTF. An OBJ or OGRE file gives a plain grey shape.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::accessor::Dimensions;
use gltf::mesh::Semantic;

use super::gltf_file::{GltfFile, broken};
use super::materials::TextureUse;
use super::mesh::IndexedMesh;
use super::{clips, materials, morphs};
use crate::content::asset::ReadFile;
use crate::content::lips;
use crate::content::material::Material;
use crate::content::model::{MAX_JOINTS, MeshPart, Model, Pull, Vertex};
use crate::content::problem::unknown;
use crate::geometry::skeleton::{Node, Skeleton, Transform};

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
        skeleton: Skeleton {
            nodes: vec![Node {
                name: String::new(),
                number: 0,
                is_joint: true,
                parent: None,
                rest,
            }],
            ..Skeleton::default()
        },
        bindings: vec![(0, Mat4::IDENTITY)],
        parts: vec![MeshPart::new(
            0,
            (0, &Material::default()),
            vertices,
            triangles.into_flattened(),
            Vec::new(),
            Vec::new(),
        )],
        materials: vec![Material::default()],
        ..Model::default()
    };
    if model.triangle_count() > 0 { Ok(model) } else { Err(NO_TRIANGLES.into()) }
}

/// Also gives the skeleton's number for each of the file's nodes.
pub fn skeleton(file: &GltfFile) -> Result<(Skeleton, BTreeMap<usize, usize>), String> {
    let joints: BTreeSet<_> =
        file.document.skins().flat_map(|skin| skin.joints()).map(|joint| joint.index()).collect();
    if joints.len() > MAX_JOINTS {
        return Err(format!(
            "this model has {} joints, and the limit is {MAX_JOINTS}; simplify its rig",
            joints.len()
        ));
    }
    let (mut skeleton, mut places) = (Skeleton::default(), BTreeMap::new());
    for placed in file.nodes()? {
        let ((translation, rotation, scale), number) =
            (placed.node.transform().decomposed(), placed.node.index());
        let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        places.insert(number, skeleton.nodes.len());
        skeleton.nodes.push(Node {
            name: placed.node.name().unwrap_or_default().to_owned(),
            number,
            is_joint: joints.is_empty() || joints.contains(&number),
            parent: placed.parent,
            rest: Transform { translation: translation.into(), rotation, scale: scale.into() },
        });
    }
    Ok((skeleton, places))
}

pub fn of_file(file: &GltfFile, mouth: Option<&str>) -> Result<Model, String> {
    let ((skeleton, places), nodes) = (skeleton(file)?, file.nodes()?);
    let joints = file.document.skins().flat_map(|skin| skin.joints());
    let joint_count = BTreeSet::from_iter(joints.map(|joint| joint.index())).len();

    let mut images = BTreeMap::new();
    let mut materials = file
        .document
        .materials()
        .map(|material| materials::read(file, &material, &mut images))
        .collect::<Result<Vec<_>, _>>()?;
    materials.push(Material::default());
    let mut model = Model {
        skeleton,
        joint_count,
        materials,
        ignored: file.ignored.clone(),
        ..Model::default()
    };
    // By the file's numbering of nodes: the joints of each skin among the bindings, and each node's
    // morph targets among the weights.
    let (mut skins, mut targets) = (BTreeMap::new(), BTreeMap::new());
    for (place, placed) in nodes.iter().enumerate() {
        let Some(mesh) = placed.node.mesh().filter(|_| placed.is_visible) else { continue };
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
        model.targets.extend(names);
        targets.insert(placed.node.index(), first..model.weights.len());
        for primitive in mesh.primitives() {
            let shape = file.shape(&primitive)?;
            if !shape.triangles.is_empty() {
                let mut vertices = read_vertices(file, &primitive, &shape.positions, own)?;
                let more_pulls = bind(file, &primitive, &mut vertices, joints.clone())?;
                let morphs = morphs::read(file, &primitive, first, vertices.len())?;
                let material = primitive.material().index().unwrap_or(model.materials.len() - 1);
                let looks = &model.materials[material];
                let triangles = shape.triangles.into_flattened();
                let mut part = MeshPart::new(
                    place,
                    (material, looks),
                    vertices,
                    triangles,
                    morphs,
                    more_pulls,
                );
                if looks.has_maps() {
                    part.map_uvs = read_map_uvs(file, &primitive, part.vertices.len())?;
                }
                model.parts.push(part);
            }
        }
    }
    model.clips = file
        .document
        .animations()
        .map(|animation| clips::read(file, &animation, &places, &targets))
        .collect::<Result<_, _>>()?;
    if let Some(name) = mouth.filter(|_| model.mouth.is_empty()) {
        return Err(unknown(
            "morph target",
            name,
            file.document.meshes().flat_map(|mesh| morphs::names(&mesh)),
        ));
    }
    model.lips = lips::shapes(&model.targets).filter(|_| mouth.is_none());
    model.blink = lips::blink(&model.targets);
    if model.parts.is_empty() { Err(NO_TRIANGLES.into()) } else { Ok(model) }
}

fn read_skin(
    file: &GltfFile,
    skin: &gltf::Skin,
    places: &BTreeMap<usize, usize>,
) -> Result<Vec<(usize, Mat4)>, String> {
    let matrices = skin.inverse_bind_matrices().map(|accessor| file.floats::<16>(&accessor));
    let mut matrices = matrices.transpose()?.into_iter().flatten();
    let bind = |joint: gltf::Node| {
        let place =
            places.get(&joint.index()).ok_or_else(|| broken("a joint is outside the scene"))?;
        Ok((
            *place,
            matrices.next().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array(&matrix)),
        ))
    };
    skin.joints().map(bind).collect()
}

fn read_vertices(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    positions: &[Vec3],
    own: u32,
) -> Result<Vec<Vertex>, String> {
    let material = primitive.material();
    let base_color = Vec4::from(material.pbr_metallic_roughness().base_color_factor());
    let normals = primitive.get(&Semantic::Normals).map(|accessor| file.floats(&accessor));
    let uvs = TextureUse::base_color(&material).map(|used| used.uvs(file, primitive));
    let colors: Vec<_> = match primitive.get(&Semantic::Colors(0)) {
        Some(accessor) if accessor.dimensions() == Dimensions::Vec3 => {
            let colors = file.fractions::<3>(&accessor)?.into_iter();
            colors.map(|color| Vec3::from(color).extend(1.0)).collect()
        }
        Some(accessor) => file.fractions::<4>(&accessor)?.into_iter().map(Vec4::from).collect(),
        None => Vec::new(),
    };
    let (mut normals, mut uvs, mut colors) = (
        normals.transpose()?.into_iter().flatten(),
        uvs.transpose()?.into_iter().flatten(),
        colors.into_iter(),
    );
    let vertex = |position: &Vec3| Vertex {
        position: position.to_array(),
        normal: normals.next().unwrap_or_default(),
        uv: uvs.next().unwrap_or_default().into(),
        color: (base_color * colors.next().unwrap_or(Vec4::ONE)).into(),
        bindings: [own; 4],
        weights: Vec4::X.into(),
    };
    Ok(positions.iter().map(vertex).collect())
}

fn read_map_uvs(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    count: usize,
) -> Result<Vec<[Vec2; 4]>, String> {
    let (material, mut all) = (primitive.material(), vec![[Vec2::ZERO; 4]; count]);
    for (map, used) in TextureUse::maps(&material).into_iter().enumerate() {
        let Some(used) = used else { continue };
        for (vertex, uv) in all.iter_mut().zip(used.uvs(file, primitive)?) {
            vertex[map] = uv;
        }
    }
    Ok(all)
}

/// Binds vertices to a skin, whose `joints` are among the model's bindings. Gives the pulls
/// beyond a vertex's first four, up to the last vertex that has any.
fn bind(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    vertices: &mut [Vertex],
    joints: Range<u32>,
) -> Result<Vec<Vec<Pull>>, String> {
    let mut sets = Vec::new();
    while let Some(named) = primitive.get(&Semantic::Joints(sets.len() as u32))
        && let Some(weights) = primitive.get(&Semantic::Weights(sets.len() as u32))
        && !joints.is_empty()
    {
        sets.push((file.integers::<4>(&named)?, file.fractions::<4>(&weights)?));
    }

    let (mut more, mut pulls) = (Vec::new(), Vec::new());
    for (index, vertex) in vertices.iter_mut().enumerate() {
        pulls.clear();
        for (named, weights) in &sets {
            let four = named
                .get(index)
                .into_iter()
                .flatten()
                .zip(weights.get(index).into_iter().flatten());
            pulls.extend(four.filter(|(_, weight)| **weight > 0.0).map(|(&joint, &weight)| Pull {
                binding: joints.start.saturating_add(joint),
                weight,
            }));
        }
        let total: f32 = pulls.iter().map(|pull| pull.weight).sum();
        if !total.is_normal() {
            continue;
        }
        if !pulls.iter().all(|pull| joints.contains(&pull.binding)) {
            return Err(broken("a vertex names a joint that its skin lacks"));
        }
        for pull in &mut pulls {
            pull.weight /= total;
        }
        vertex.bindings =
            std::array::from_fn(|n| pulls.get(n).map_or(joints.start, |pull| pull.binding));
        vertex.weights = std::array::from_fn(|n| pulls.get(n).map_or(0.0, |pull| pull.weight));
        if pulls.len() > 4 {
            more.resize(index, Vec::new());
            more.push(pulls[4..].to_vec());
        }
    }
    Ok(more)
}
