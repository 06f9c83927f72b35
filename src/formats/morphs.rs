//! A glTF mesh's morph targets.

use glam::Vec3;
use gltf::accessor::{DataType, Dimensions};

use super::gltf_file::{GltfFile, expect};
use crate::content::model::Morph;

/// The names that Blender and most other exporters give morph targets; one with none is called by
/// its number.
pub fn names(mesh: &gltf::Mesh) -> Vec<String> {
    let extras: serde_json::Value = mesh
        .extras()
        .as_ref()
        .and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default();
    let count =
        mesh.primitives().map(|primitive| primitive.morph_targets().len()).max().unwrap_or(0);
    (0..count)
        .map(|index| {
            extras["targetNames"][index].as_str().map_or_else(|| index.to_string(), str::to_owned)
        })
        .collect()
}

/// Whether a target opens the mouth: it has the name that the author gave, or with none a usual
/// one.
pub fn is_mouth(target: &str, named: Option<&str>) -> bool {
    let is_usual = || {
        ["mouthopen", "jawopen", "mouth"]
            .contains(&target.to_lowercase().replace(['_', ' ', '.', '-'], "").as_str())
    };
    named.map_or_else(is_usual, |name| name == target)
}

/// `first` is the place of the mesh's first target among the model's weights.
pub fn read(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    first: usize,
    vertices: usize,
) -> Result<Vec<Morph>, String> {
    let accessors = primitive
        .morph_targets()
        .flat_map(|target| [target.positions(), target.normals(), target.tangents()]);
    accessors
        .flatten()
        .try_for_each(|accessor| expect(&accessor, &[Dimensions::Vec3], &[DataType::F32]))?;
    let reader = primitive.reader(|buffer| file.buffer(buffer));
    let morphs =
        (first..).zip(reader.read_morph_targets()).map(|(weight, (positions, normals, _))| {
            let [positions, normals] = [positions, normals].map(|moves| {
                moves.into_iter().flatten().map(Vec3::from).chain(std::iter::repeat(Vec3::ZERO))
            });
            let moves = (0..vertices as u32)
                .zip(positions.zip(normals))
                .map(|(index, (position, normal))| (index, position, normal));
            Morph {
                weight,
                moves: moves
                    .filter(|(_, position, normal)| {
                        (position + normal).is_finite()
                            && (*position, *normal) != (Vec3::ZERO, Vec3::ZERO)
                    })
                    .collect(),
            }
        });
    Ok(morphs.collect())
}
